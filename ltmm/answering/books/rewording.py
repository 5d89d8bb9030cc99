"""A question in the words that one workbook has for its periods, its parts and its accounts."""

import re

from ltmm.answering.books.naming import as_cash, as_movement
from ltmm.answering.books.series import Book
from ltmm.answering.books.wholes import BEFORE_ELIMINATIONS
from ltmm.answering.books.words import CASES, COSTS, INCOME, SYNONYMS, UNASSIGNED
from ltmm.answering.companies import Company
from ltmm.answering.finder.lines import content
from ltmm.answering.language.words import NEUTRAL
from ltmm.quantities.periods import Period
from ltmm.quantities.phrases import MONTHS

_NUMBERED_MONTH = re.compile(r"(?i)\b(?:p|period |month )(0?[1-9]|1[0-2])\b(?! months)")
_UNASSIGNED = re.compile(
    r"(?i)\b(?:(?:had|has|have|with) no|without an?) (?:class|department|cost cent(?:re|er)|location)"
    r"(?: assigned)?|\bun(?:assigned|allocated|classified|classed|specified)\b"
    r"|\bnot (?:assigned|allocated|classified)(?: to an? \w+)?"
)
_THE_WHOLE = re.compile(r"(?i)\b(?:whole|entire) (?!year|quarter|month|half|period|time|of\b|f[iy])([a-z]+)")
# `Cash in March` is a balance.
_IN_OR_OUT = re.compile(r"(?i)\btotal cash in\b|\bcash in(?= (?:for|in|during|over)\b|\W*$)|\bcash out\b")
_BASE = re.compile(r"(?i)\bbase\b(?=\W*$|,)")
# Each with the wording that the readers know.
_WORDINGS = {
    r"\b(?:before|pre|gross of)[- ](?:\w+ )?eliminations?\b": f"for {BEFORE_ELIMINATIONS}",
    r"\b(?:after|post|net of)[- ](?:\w+ )?eliminations?\b": "for the group",
    r"\bmore do we (?:still )?(?:need|have) to \w+ (?:.* )?to (?:hit|reach|meet|make)\b": "is left of",
    r"\blos[et] to\b": "have in",
    r"\b(?:sell|sold) to\b": "have revenue from",
    r"\b(?:have|has|leaves?) (?-i:us)\b": "have",
    r"\bof (?:(?:all|our|the|total) )+spend(?:ing)?\b(?! on)": "of total costs",
    r"(?<=largest|biggest) (?:single )?cost\b(?! of| cent)": " expense",
}


def _with_synonyms(text: str, book: Book) -> str:
    """`Payroll` stands in for the wages, and `Payroll taxes` does not."""
    names = {words for one in book.series for words in (one.name, one.line.heading, one.part_words)}

    def is_a_name(way: str) -> bool:
        words = content(way)
        others = (name - words - NEUTRAL - COSTS - INCOME for name in names if words <= name)
        return any(all(map(str.isdigit, rest)) for rest in others)

    for ways in SYNONYMS:
        said = re.search(rf"(?i)\b(?:{'|'.join(ways)})\b", text)
        if said and not any(content(said[0]) <= name for name in names):
            own = {content(way): way for way in reversed(ways) if is_a_name(way)}
            text = text.replace(said[0], own.popitem()[1]) if len(own) == 1 else text
    return text


def reworded(text: str, company: Company) -> str:
    book = company.book
    if not book:
        return text

    def month(match: re.Match[str]) -> str:
        if content(match[0]) & book.by_word.keys() - content("period month"):
            return match[0]
        return f"in {MONTHS[company.calendar.month_of(Period(0, int(match[1])))[1] - 1].title()}"

    def whole(match: re.Match[str]) -> str:
        """`The whole practice` is the group, and `the whole clinic` one of its parts."""
        return match[0] if content(match[1]) & book.by_word.keys() else "group"

    for wording, usual in _WORDINGS.items():
        text = re.sub(wording, usual, text, flags=re.IGNORECASE)
    if any(series.label == "Closing cash" for series in book.series):
        text = as_cash(text)
    if any(one.line.label.lower().endswith(("cash in", "cash out")) for one in book.series):
        text = _IN_OR_OUT.sub(lambda match: as_movement(match[0]), text)
    if book.step == 1:
        text = _NUMBERED_MONTH.sub(month, text)
    if unassigned := next((part for part in book.parts if content(part) & UNASSIGNED), None):
        # A `not` in its name would negate the question.
        text = _UNASSIGNED.sub(f"in {unassigned.split()[-1]}", text)
    if any(content(part) & CASES for part in book.parts):
        text = _BASE.sub("base case", text)
    return _with_synonyms(_THE_WHOLE.sub(whole, text) if book.parts else text, book)
