"""Years that are no fiscal period to look up: that of the report to use, and a calendar year."""

import re

from ltmm.answering.companies import Company
from ltmm.answering.question.marking import Marks
from ltmm.quantities.periods import Period

_EDITION = re.compile(
    r"\b(?:as )?(?:(?:originally|first) )?(?:(?:reported|shown|stated) )?"
    r"(?:according to|based on|per|in|from|using) (?:the |its )?(?:FY ?|fiscal )?(?P<year>\d{4}) "
    r"(?:annual report|report|accounts|filing|financial statements|(?:form )?(?:10-?K|20-?F))\b",
    re.IGNORECASE,
)
_CALENDAR_YEAR = re.compile(r"\b(?:the )?(?:calendar(?:[ -]year)? |CY ?)(\d{4})\b", re.IGNORECASE)
_PART_OF_A_YEAR = re.compile(r"\b(?:Q[1-4]|H[12]|quarter|half|months?)\b", re.IGNORECASE)


def _as_of(company: Company, year: int) -> Company:
    """With only its annual report for that year, if that is among several."""
    own = [one for one in company.indexes if (end := one.document.period) and end[:2] == Period(year)[:2]]
    is_narrower = 0 < len(own) < len(company.indexes)
    return Company(company.name, own, company.tickers, company.is_a_file) if is_narrower else company


def take_edition(text: str, marks: Marks) -> str:
    """Leave `marks` only the report that the question names, and give the rest of the question."""
    editions = list(_EDITION.finditer(text))
    if len(editions) != 1:
        return text
    narrowed = [_as_of(company, int(editions[0]["year"])) for company in marks.companies]
    if narrowed == marks.companies:
        return text
    marks.companies = narrowed
    return _EDITION.sub(" ", text).lstrip(" ,")


def with_calendar_years(text: str, marks: Marks) -> str:
    """As twelve months, for a company whose own year ends in another month."""
    is_the_fiscal_year = all(company.calendar.last_month == 12 for company in marks.companies)
    if is_the_fiscal_year or any(company.book for company in marks.companies) or _PART_OF_A_YEAR.search(text):
        return text
    return _CALENDAR_YEAR.sub(r"the twelve months ended December 31, \1", text)
