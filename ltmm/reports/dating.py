"""The period of each figure of a table.

A row that is named by a date comes first, then the last dated heading above it, then the column's header.
What they leave open comes from the text over the row names, and then from the caption.
"""

import re
from itertools import pairwise

from ltmm.quantities.amounts import is_amount
from ltmm.quantities.periods import YEAR_TO_DATE, Calendar, Period
from ltmm.quantities.phrases import Phrase
from ltmm.reports.columns import Line
from ltmm.reports.dates import (
    BALANCE,
    CHANGE,
    CLOSING,
    OPENING,
    VINTAGE,
    header_phrase,
    is_only_period,
    period_phrases,
    row_phrase,
)
from ltmm.reports.figures import Statement, Table

_AS_OF = re.compile(r"(?i)\b(?:as of|as at|at)\W*$")
_TERMS = re.compile(r"(?i)\b(?:rate|coupon|principal|face|line|par value|authorized)\b")
_LONGEST_SPAN = 12

Periods = list[Period | None]


def complete(phrase: Phrase, calendar: Calendar, current: Period | None) -> Period | None:
    """The period that a phrase names in a report on the `current` one. None if it leaves too much open."""
    _, _, year, month, length = calendar.mention(phrase)
    if month is None and (length in (3, YEAR_TO_DATE) or phrase.trailing):
        if not current or (length == 3 and current.length != 3):
            return None
        month = current.month
    if length == YEAR_TO_DATE:
        length = month
    if length is None:
        length = 1 if phrase.month else 12
    return Period(year or 0, month or 12, length)


def _at_edge(span: Period | None, name: str) -> Period | None:
    """The start or the end of a span, if a name such as `Beginning balance` asks for it."""
    if span and OPENING.search(name):
        return span.earlier(span.length or span.month)._replace(length=0)
    return span._replace(length=0) if span and CLOSING.search(name) else span


class _Dater:
    """Completes the phrases of one table from its corner and caption."""

    def __init__(self, table: Table, columns: list[Phrase | None]) -> None:
        self.calendar, self.current = table.document.calendar, table.document.period
        self.statement = table.statement
        self.corner = period_phrases(table.header[0])
        self.caption = period_phrases(table.caption) or period_phrases(table.title)
        self.as_of = any(_AS_OF.search(table.caption[: phrase.start][-10:]) for phrase in self.caption)
        dates = {column.month for column in columns if column and column.day and not column.length}
        self.by_quarter = len(dates) >= 3 and "quarter" in f"{table.title} {table.caption}".lower()
        years = {phrase.year for phrase in [*columns, *self.corner] if phrase and phrase.is_bare_year}
        interim = self.current if self.current and self.current.month != 12 else None
        # In an interim report, `2024` beside `2023` is some part of the year.
        self.part_years = bool(interim and interim.year in years and interim.year + 1 not in years)
        self.rolls_forward = any(OPENING.search(row.name) for row in table.rows)
        self._known: dict[Phrase, Period | None] = {}

    def is_future(self, phrase: Phrase | None) -> bool:
        if not (phrase and phrase.year and self.current):
            return False
        _, _, year, month, _ = self.calendar.mention(phrase)
        return (year or 0, month or 0) > self.current[:2]

    def _filled(self, phrase: Phrase, context: tuple[Phrase, ...], is_caption: bool) -> Phrase:
        """With what all the fitting phrases of a caption or corner agree on."""
        fitting = [
            other
            for other in context
            if (not phrase.month or other.month in (None, phrase.month))
            and (not phrase.length or other.length in (None, phrase.length) or not phrase.year)
            and not self.is_future(other)
        ]
        fitting = [other for other in fitting if phrase.year and other.year == phrase.year] or fitting
        names_year = bool(phrase.year) and phrase.is_bare_year
        years = {other.year for other in fitting} - {None}
        if len(years) == 1 and not phrase.year:
            phrase = phrase._replace(year=years.pop())
        parts = [other._replace(year=None) for other in fitting if not other.is_bare_year]
        if is_caption and phrase.day and (self.as_of or not all(other.length for other in parts)):
            return phrase  # A caption often names spans beside the dates of the balances.
        lengths = {other.length for other in parts}
        if len({(other.month, other.fiscal_month) for other in parts}) != 1:
            return phrase
        if len(lengths) > 1 and lengths != {None, 12} and not phrase.length:
            return phrase
        if is_caption and names_year:
            if (self.calendar.mention(parts[0]).month or 0) % 3:
                return phrase  # The date of some event.
            # Such a year's last days fall in the next calendar year.
            phrase = phrase._replace(
                fiscal=phrase.fiscal or self.calendar.named_by_start or self.calendar.last_month == 12
            )
        return phrase.filled_from(parts[0])

    def _period(self, phrase: Phrase) -> Period | None:
        if self.by_quarter and phrase.day:
            phrase = phrase._replace(length=phrase.length or 3)
        if not self.is_future(phrase):
            phrase = self._filled(phrase, self.corner, is_caption=False)
            phrase = self._filled(phrase, self.caption, is_caption=True)
        if self.part_years and phrase.is_bare_year:
            if not self.rolls_forward:
                return None
            phrase = phrase._replace(length=YEAR_TO_DATE)
        period = complete(phrase, self.calendar, self.current)
        if not period or (not period.year and (phrase.is_bare_year or self.current)):
            return None
        if self.statement is Statement.BALANCE_SHEET:
            return period._replace(length=0)
        if self.statement in (Statement.INCOME, Statement.CASH_FLOW) and period[1:] == (12, 0):
            return period if phrase.instant else period._replace(length=12)
        return period

    def period(self, *sources: Phrase | None) -> Period | None:
        """From the phrases that bear on a cell, the nearest first."""
        phrase = Phrase()
        for source in filter(None, sources):
            if not (phrase.day and phrase.year):
                phrase = phrase.filled_from(source)
        if phrase not in self._known:
            self._known[phrase] = self._period(phrase)
        return self._known[phrase]

    def balances(self, row: Phrase, spans: Periods, years: list[int | None]) -> Periods:
        """The instants of a row such as `Balance at January 1`, which may have its year from the columns."""
        row = row._replace(instant=True)
        if row.year:
            return [self.period(row)] * len(spans)
        month = self.calendar.mention(row).month or 12
        found: Periods = []
        for span, year in zip(spans, years, strict=True):
            if span:
                months_back = (span.month - month) % 12 or (12 if row.day == 1 else 0)
                found.append(span.earlier(months_back)._replace(length=0))
            else:
                found.append(self.period(row._replace(year=year)) if year else None)
        return found


def _are_opening_and_closing(first: Phrase, last: Phrase) -> bool:
    are_dates = all(phrase.day and not phrase.length for phrase in (first, last))
    return are_dates and (first.year, first.month) < (last.year, last.month)


def _column_phrases(headers: list[str]) -> list[Phrase | None]:
    """A date over a total also dates the parts beside it, as in `December 31, 2024 | Level 1 | Level 2`."""
    columns = [header_phrase(header) for header in headers]
    dated = [n for n, column in enumerate(columns) if column and column.year]
    if not dated:
        return columns
    first, last = columns[0], columns[-1]
    if dated == [0, len(columns) - 1] != [0, 1] and first and last and _are_opening_and_closing(first, last):
        return [first._replace(instant=True), *columns[1:-1], last._replace(instant=True)]
    size = len(columns) // len(dated)
    distinct = {column._replace(start=0, end=0) for column in columns if column and column.year}
    if len(distinct) == 1 and not distinct.pop().length:
        leaders = [dated[0]] * len(columns)
    elif dated == list(range(0, len(columns), size)) and len(dated) > 1:
        leaders = [n - n % size for n in range(len(columns))]
    else:
        return columns
    return [
        column if column and (column.year or column.day) else columns[leader]
        for column, leader in zip(columns, leaders, strict=True)
    ]


def _date_changes(periods: Periods, headers: list[str]) -> Periods:
    """A column of changes that follows two periods is of the later one."""
    dated = list(periods)
    compared: list[Period] = []
    after_change = False
    for column, (period, header) in enumerate(zip(periods, headers, strict=True)):
        if CHANGE.search(header) and not ((own := header_phrase(header)) and own.year):
            if len(set(compared)) == 2:
                dated[column] = max(compared)
            after_change = True
        elif period:
            compared = [period] if after_change else [*compared, period]
            after_change = False
    return dated


def _date_movements(rows: list[Periods], balances: list[int], undated: set[int]) -> None:
    """A row between two balances covers the time between them."""
    for opening, closing in pairwise(balances):
        between = undated.intersection(range(opening + 1, closing))
        for column, (start, end) in enumerate(zip(rows[opening], rows[closing], strict=True)):
            if start and end and 0 < end.months_after(start) <= _LONGEST_SPAN:
                for row in between:
                    rows[row][column] = end._replace(length=end.months_after(start))


def _date_terms(table: Table, rows: list[Periods], balances: list[int]) -> None:
    """Rows that add up to a dated total, with no opening balance among them, are of its date."""
    for previous, total in pairwise([-1, *balances]):
        goes_back = previous < 0 or all(
            start and end and end <= start for start, end in zip(rows[previous], rows[total], strict=True)
        )
        if goes_back and table.rows[total].is_total and not any(map(any, rows[previous + 1 : total])):
            rows[previous + 1 : total] = [list(rows[total]) for _ in range(previous + 1, total)]


def _date_balance_columns(spans: Periods, headers: list[str]) -> Periods:
    """In `Balance at January 1 | Additions | Balance at June 30`, the middle covers the time between."""
    first, last = spans[0], spans[-1]
    if len(spans) < 3 or not first or not last or first.length or last.length:
        return spans
    months = last.months_after(first)
    if not 0 < months <= _LONGEST_SPAN or any(map(header_phrase, headers[1:-1])):
        return spans
    return [first, *[last._replace(length=months)] * (len(spans) - 2), last]


def _date_terms_of_debt(periods: Periods, headers: list[str], current: Period | None) -> Periods:
    """A rate or a principal that stands beside the balances is as of the report's own."""
    now = current and current._replace(length=0)
    if now not in periods:
        return periods
    return [
        period or (now if _TERMS.search(header) else None)
        for period, header in zip(periods, headers, strict=True)
    ]


def find_periods(table: Table, lines: list[Line]) -> list[Periods]:
    """For each line with cells, the period of each."""
    headers = table.header[1:]
    columns = _column_phrases(headers)
    dater = _Dater(table, columns)
    years = [column and column.year for column in columns]
    vintages = any(VINTAGE.search(text) for text in [table.header[0], *(line.name for line in lines[:2])])

    def across(*sources: Phrase | None) -> Periods:
        periods = [_at_edge(dater.period(*sources, c), h) for c, h in zip(columns, headers, strict=True)]
        periods = _date_changes(_date_balance_columns(periods, headers), headers)
        return _date_terms_of_debt(periods, headers, dater.current)

    def dating_phrase(line: Line, is_heading: bool) -> Phrase | None:
        """When a loan was made or falls due does not date what is owed on it."""
        phrase = row_phrase(line.when or line.name, is_heading)
        if not phrase or (phrase.is_bare_year and vintages):
            return None
        if not any(years) or phrase.length or not phrase.year:
            return phrase
        if phrase.day:
            is_own = is_only_period(line.name) or BALANCE.search(line.name) or not is_heading
            return phrase if is_own and not dater.is_future(phrase) else None
        is_due = phrase.is_bare_year and dater.is_future(phrase) and len(set(years)) == 1
        return phrase if is_due else None

    rows: list[Periods] = []
    balances: list[int] = []
    undated: set[int] = set()
    section, spans = None, across()
    itemised: Periods | None = None  # The instants of a balance whose parts follow it.
    for line in lines:
        is_heading = not any(cell and is_amount(cell.text) for cell in line.cells)
        own = dating_phrase(line, is_heading)
        is_balance = own and (own.instant or own.day) and not own.length
        if is_heading:
            itemised = None
            if own and is_balance and BALANCE.search(line.name):
                itemised = dater.balances(own, spans, years)
            if own and not dater.is_future(own) and not (itemised and any(years)):
                section, spans = own, across(own)
        if not any(line.cells):
            continue
        if own and is_balance:
            balances.append(len(rows))
            periods = dater.balances(own, spans, years)
        elif itemised:
            balances.append(len(rows))
            periods = list(itemised)
            itemised = None if table.rows[len(rows)].is_total or not line.name else itemised
        elif own:
            periods = across(own, section)
        else:
            periods = [_at_edge(span, line.name) for span in spans]
            if periods == spans:
                undated.add(len(rows))
        rows.append(periods)
    _date_movements(rows, balances, undated)
    _date_terms(table, rows, balances)
    current = dater.current
    if current and any(
        period and period.year > current.year and period.length for row in rows for period in row
    ):
        # The rest of a schedule of maturities is what stands open at the report's date.
        return [[period or current._replace(length=0) for period in row] for row in rows]
    return rows
