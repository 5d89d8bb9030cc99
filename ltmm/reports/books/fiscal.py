"""The fiscal year of a workbook, as its titles state it or its months show it."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import filterfalse, pairwise

from ltmm.quantities.amounts import SUM_TOLERANCE
from ltmm.quantities.periods import Calendar
from ltmm.quantities.phrases import Phrase
from ltmm.reports.books.labels import Reach, SheetLabel
from ltmm.reports.books.months import respelled, sheet_phrases
from ltmm.reports.books.sheet_table import SheetTable
from ltmm.reports.books.timeline import finest_length, period_of
from ltmm.reports.books.titles import Titles, title_phrases

_FISCAL = re.compile(r"(?i)\b(?:fiscal|financial year|fy|fy\d+)\b")
_ENDS = re.compile(
    r"(?i)(?:\byear[- ]?end(?:s|ed|ing)?|\byear to(?= \d)|\bf?ye|\by/e|\bfy ?\d* ends?)\b(?: on| in| is)?\W*"
)
_STARTS = re.compile(r"(?i)\b(?:year|fy ?\d*) (?:starts|starting|begins|beginning)\b(?: on| in)?\W*")
_ROLLS = re.compile(r"(?i)\b(?:rolling|trailing|last|next|past|[tl]tm)\b")
_COUNTS_MONTHS = re.compile(r"(?i)\bmonths (?:to|end)")
_SPLIT_YEAR = re.compile(r"(?<![\d/.-])(?:20)?[1-4]\d[/–-](?:20)?[1-4]\d(?![\d/.-])")
_FIRST_DAYS = 7
_MARCH = 3
_SHORTEST_YEAR_SO_FAR = 4


def _month_after(words: re.Pattern[str], text: str) -> Phrase | None:
    match = words.search(text)
    found = sheet_phrases(text[match.end() :], numbered=False) if match else []
    return found[0] if found and found[0].month and not found[0].start else None


def _before(month: int, months: int = 1) -> int:
    return (month - months - 1) % 12 + 1


def _stated(title: str) -> Calendar | None:
    [text] = respelled([title])
    found = sheet_phrases(text, numbered=False)
    whole = next((p for p in found if p.month and p.length == 12 and _FISCAL.search(text)), None)
    if (end := _month_after(_ENDS, text) or whole) and end.month:
        overruns = end.day and end.day <= _FIRST_DAYS
        calendar = Calendar(_before(end.month) if overruns else end.month)
        name = next((p.year for p in found if p.fiscal and not p.month), None)
        by_start = calendar.last_month != 12 and end.year and name == end.year - 1
        return calendar._replace(named_by_start=bool(by_start))
    start = _month_after(_STARTS, text)
    return Calendar(_before(start.month)) if start and start.month else None


def _numbered_by_titles(titles: Titles) -> Calendar | None:
    """As `Q2` in one title and `30 September` in another show."""
    found = [phrase for text in titles.all for phrase in title_phrases(text)]
    numbers = {phrase.fiscal_month for phrase in found if phrase.fiscal_month}
    months = {phrase.month for phrase in found if phrase.month}
    if len(numbers) != 1 or len(months) != 1 or not any(phrase.fiscal for phrase in found):
        return None
    return Calendar(_before(months.pop(), numbers.pop()))


def _spanned_by_titles(titles: Titles, has_timeline: bool) -> Calendar | None:
    """`8 months to 30 November` is the year so far. Columns of months may be any run of them."""
    for text in filterfalse(_ROLLS.search, titles.all):
        for phrase in title_phrases(text):
            if phrase.month and phrase.length and _SHORTEST_YEAR_SO_FAR <= phrase.length <= 12:
                last = _before(phrase.month, phrase.length)
                is_counted = bool(_COUNTS_MONTHS.search(text)) and last % 3 == 0
                if is_counted or (phrase.length == 12 and not has_timeline):
                    return Calendar(last)
    return None


def _adds_up_to_date(sheet: SheetTable) -> bool:
    """Whether a year to date is the sum of the months that come before it, in the first line of figures."""
    rows = [row.amounts for row in sheet.table.rows]
    amounts = [row[0] for row in rows] if sheet.runs_down else rows[0]
    sums: dict[Hashable, float] = defaultdict(float)
    for label, amount in zip(sheet.along, amounts, strict=True):
        value, key = float(amount.digits) if amount else 0.0, (label.scenario, label.series)
        if label.reach is Reach.YEAR_TO_DATE:
            return bool(value) and math.isclose(sums[key], value, rel_tol=SUM_TOLERANCE)
        if label.length == 1:
            sums[key] += value
    return False


def _opened_by_months(sheet: SheetTable) -> Calendar | None:
    """The first month opens a year that they add up to, or whose name shows that it is not the calendar's."""
    dated = [label.phrase for label in sheet.along if label.phrase and label.length == 1]
    months = [phrase.month for phrase in dated if phrase.month]
    if len(set(months)) < 2 or any((later - earlier) % 12 > 1 for earlier, later in pairwise(months)):
        return None
    name = sheet.year.year if sheet.year and sheet.year.fiscal else None
    is_split = name and (any(map(_SPLIT_YEAR.search, sheet.titles.all)) or dated[0].year == name - 1)
    return Calendar(_before(months[0])) if is_split or _adds_up_to_date(sheet) else None


def _split_by_titles(titles: Titles) -> Calendar | None:
    """`September 2025` lies in `2025/26`, so that is no calendar year. Most such years end in March."""
    split = (phrase for text in filter(_SPLIT_YEAR.search, titles.all) for phrase in title_phrases(text))
    names = {phrase.year for phrase in split if phrase.fiscal}
    for phrase in (phrase for text in titles.all for phrase in title_phrases(text)):
        if (phrase.month or 0) > _MARCH and phrase.year:
            fiscal_year = phrase.year if phrase.fiscal else phrase.year + 1
            if fiscal_year in names:
                return Calendar(_MARCH)
    return None


def _under_quarters(labels: list[SheetLabel]) -> Iterator[int]:
    """By the month with which one band such as `Q1` gives way to the next."""
    banded = [(one.quarter, one.phrase.month) for one in labels if one.quarter and one.phrase]
    for (quarter, month), (following, _) in pairwise(banded):
        is_whole = len({own for band, own in banded if band == quarter}) == 3
        if month and is_whole and quarter % 12 + 3 == following:
            yield _before(month, quarter)


def _last_months(labels: list[SheetLabel], is_fiscal: bool) -> Iterator[int]:
    """By `P01` over `Oct`, by a quarter's total after its months, by years, or by a fiscal year's months."""
    months: list[int] = []
    step = finest_length(labels) or 1
    yield from _under_quarters(labels)
    for label in labels:
        if label.phrase and label.phrase.month and label.numbered:
            yield _before(label.phrase.month, label.numbered)
        if label.phrase and label.phrase.month and label.length == step:
            if months[-1:] != [label.phrase.month]:
                months.append(label.phrase.month)
        elif label.phrase and label.phrase.month and label.length == 12 and len(labels) > 2:
            yield label.phrase.month
        elif label.phrase and label.phrase.fiscal_month and label.length == len(months) == 3 * step:
            yield _before(max(months, key=lambda month: (month - months[0]) % 12), label.phrase.fiscal_month)
    is_fiscal = is_fiscal or any(label.names_fiscal_year for label in labels)
    ascends = len(months) > 1 and _before(months[1], step) == months[0]
    if is_fiscal and months and step * len(months) % 12 == 0:
        yield months[-1] if ascends else months[0]
    elif is_fiscal and ascends and step * len(months) < 12 and min(months) != months[0]:
        yield _before(months[0], step)


def _is_named_by_start(calendar: Calendar, labels: list[SheetLabel], year: Phrase | None) -> bool | None:
    """None if no fiscal year's name stands with dated months."""
    names = {label.year.year for label in labels if label.year and label.year.fiscal}
    names = names or ({year.year} if year and year.fiscal else set())
    dated = [label.phrase for label in labels if label.phrase and label.phrase.month and label.phrase.year]
    by_end = {period_of(p, Calendar(calendar.last_month)).year for p in dated if not p.fiscal}
    if not names or len(names) != len(by_end):
        return None
    return {name - 1 for name in by_end} == names


def _hinted(sheets: list[SheetTable]) -> Iterator[Calendar | None]:
    """The surest hints first."""
    yield from (_numbered_by_titles(sheet.titles) for sheet in sheets)
    yield from map(_opened_by_months, sheets)
    spanned = {_spanned_by_titles(sheet.titles, sheet.has_timeline) for sheet in sheets} - {None}
    if len(spanned) == 1:
        yield from spanned
    yield from (_split_by_titles(sheet.titles) for sheet in sheets)


def find_fiscal_year(texts: list[str], sheets: list[SheetTable]) -> Calendar | None:
    sides = [(sheet.along, sheet.year) for sheet in sheets]
    stated = list(filter(None, map(_stated, texts)))
    shown = (
        Calendar(month)
        for labels, year in sides
        for month in _last_months(labels, bool(year and year.fiscal))
    )
    calendar = max(stated, key=lambda found: found.named_by_start, default=None) or next(shown, None)
    if calendar and calendar.last_month != 12 and not calendar.named_by_start:
        by_start = any(_is_named_by_start(calendar, labels, year) for labels, year in sides)
        return calendar._replace(named_by_start=by_start)
    return calendar or next(filter(None, _hinted(sheets)), None)
