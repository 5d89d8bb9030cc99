"""The period of each figure of a table.

A row that is named by a date comes first, then the last dated heading above it, then the column's header.
What they leave open comes from the text over the row names, and then from the caption.
"""

import re
from itertools import pairwise

from ltmm.quantities.amounts import is_amount
from ltmm.quantities.periods import Period, Periods
from ltmm.quantities.phrases import Phrase, without_periods
from ltmm.reports.columns import AlignedRow
from ltmm.reports.dater import Dater, instant_before
from ltmm.reports.dates import (
    BALANCE,
    CHANGE,
    CLOSING,
    OPENING,
    VINTAGE,
    header_phrase,
    is_only_period,
    row_phrase,
)
from ltmm.reports.figures import Table

_TERMS = re.compile(r"(?i)\b(?:rate|coupon|principal|face|line|par value|authorized)\b")
_SHARE_OF = re.compile(r"(?i)(?:%|percent(?:age)?) (?:of|to)\b")
_PRIOR_YEAR = re.compile(r"(?i)(?:prior|previous|last)[- ]year|[pl]y")
_OTHER_TIME = re.compile(r"(?i)\b(?:prior|previous|next(?= )|inception|to[- ]date|thereafter)\b")
_LONGEST_SPAN = 12


def _at_edge(span: Period | None, name: str) -> Period | None:
    """The start or the end of a span, if a name such as `Beginning balance` asks for it."""
    if span and OPENING.search(name):
        return instant_before(span, span.length or span.month)
    return span._replace(length=0) if span and CLOSING.search(name) else span


def _under(header: str, period: Period | None) -> Period | None:
    """A header without a date of its own may still say that it is not of the period around it."""
    if period and not header_phrase(header):
        if _PRIOR_YEAR.fullmatch(header):
            return period.earlier(12) if period.year else None
        if _OTHER_TIME.search(header) and not (CHANGE.search(header) or VINTAGE.search(header)):
            return None
    return _at_edge(period, header)


def _are_opening_and_closing(first: Phrase, last: Phrase) -> bool:
    are_dates = all(phrase.day and not phrase.length for phrase in (first, last))
    return are_dates and (first.year, first.month) < (last.year, last.month)


def _repeat(headers: list[str], size: int, times: int) -> bool:
    """Whether they are some groups of the same words, but for their periods."""
    words = [without_periods(header).split() for header in headers]
    return times > 1 and words == words[:size] * times


def _led_by(column: Phrase | None, leader: Phrase | None) -> Phrase | None:
    """A column's own date stands, though it may lack the year that its leader has for the same day."""
    if not column or not (column.year or column.day):
        return leader
    is_same_day = leader and not column.year and (column.month, column.day) == (leader.month, leader.day)
    return leader if is_same_day else column


def _column_phrases(headers: list[str]) -> list[Phrase | None]:
    """A date over a total also dates the parts beside it, as in `December 31, 2024 | Level 1 | Level 2`."""
    columns = [header_phrase(header) for header in headers]
    dated = [n for n, column in enumerate(columns) if column and column.year]
    if not dated:
        return columns
    first, last = columns[0], columns[-1]
    if (
        len(columns) > 2
        and dated == [0, len(columns) - 1]
        and first
        and last
        and _are_opening_and_closing(first, last)
    ):
        return [first._replace(instant=True), *columns[1:-1], last._replace(instant=True)]
    size = len(columns) // len(dated)
    distinct = {column._replace(start=0, end=0) for column in columns if column and column.year}
    for n in range(1, len(columns)):
        if n not in dated and n - 1 in dated and _SHARE_OF.search(headers[n]):
            columns[n] = columns[n - 1]
    if len(distinct) == 1 and not distinct.pop().length:
        leaders = [dated[0]] * len(columns)
    elif dated == list(range(0, len(columns), size)) and len(dated) > 1:
        leaders = [n - n % size for n in range(len(columns))]
    elif dated == list(range(dated[0], len(columns), size)) and _repeat(headers, size, len(dated)):
        leaders = [dated[n // size] for n in range(len(columns))]
    else:
        return columns
    return [_led_by(column, columns[leader]) for column, leader in zip(columns, leaders, strict=True)]


def _date_changes(periods: Periods, headers: list[str]) -> Periods:
    """A column of changes that follows two periods, or leads from one to an earlier, is of the later one."""
    dated = list(periods)
    compared: list[Period] = []
    after_change = False
    for column, (period, header) in enumerate(zip(periods, headers, strict=True)):
        is_change = CHANGE.search(header) or (after_change and header == "%")
        if is_change and not ((own := header_phrase(header)) and own.year):
            following = next((other for other in periods[column + 1 :] if other and other.year), None)
            is_between = len(set(compared)) == 1 and following and following < compared[0]
            if len(set(compared)) == 2 or is_between:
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


def _date_parts_of_totals(table: Table, rows: list[Periods], balances: list[int]) -> None:
    """Rows that add up to a dated total, with no opening balance among them, are of its date."""
    for previous, total in pairwise([-1, *balances]):
        goes_back = previous < 0 or all(
            start and end and end <= start for start, end in zip(rows[previous], rows[total], strict=True)
        )
        if goes_back and table.rows[total].is_total and not any(map(any, rows[previous + 1 : total])):
            rows[previous + 1 : total] = [list(rows[total]) for _ in range(previous + 1, total)]


def _date_balance_columns(spans: Periods, headers: list[str]) -> Periods:
    """In `Balance at January 1 | Additions | Balance at June 30`, the middle covers the time between."""
    dated = list(spans)
    edges = sorted({0, len(spans) - 1, *(n for n, header in enumerate(headers) if header_phrase(header))})
    for opening, closing in pairwise(edges):
        first, last = spans[opening], spans[closing]
        if first and last and not first.length and not last.length:
            months = last.months_after(first)
            between = range(opening + 1, closing)
            # Inside a wider table, the columns between two dates may only be their parts.
            is_whole = len(edges) == 2
            if 0 < months <= _LONGEST_SPAN and (is_whole or not any(spans[n] for n in between)):
                dated[opening + 1 : closing] = [last._replace(length=months)] * len(between)
    return dated


def _date_beside_balances(periods: Periods, headers: list[str], current: Period | None) -> Periods:
    """A rate or a principal beside the balances is as of the report's own. Vintages are of their total's."""
    now = current and current._replace(length=0)
    first = next(filter(None, periods), None)
    dated = []
    for n, (period, header) in enumerate(zip(periods, headers, strict=True)):
        if not period and now in periods and (not header or _TERMS.search(header)):
            period = now
        elif not period and first and not first.length and VINTAGE.search(header):
            period = first
        elif not period and header.lower() == "total" and n > 1 and periods[n - 1] == periods[n - 2]:
            period = periods[n - 1]
        dated.append(period)
    return dated


def _date_rest_of_schedule(rows: list[Periods], current: Period | None) -> list[Periods]:
    """In a schedule of later years, `Thereafter` and `Total` are what stands open at the report's date."""
    years = {period.year for row in rows for period in row if period and period.length}
    if not current or sum(year > current.year for year in years) < 2:
        return rows
    return [[period or current._replace(length=0) for period in row] for row in rows]


def find_periods(table: Table, lines: list[AlignedRow], lead: tuple[str, ...]) -> list[Periods]:
    """For each line with cells, the period of each. `lead` is the text since the table before."""
    headers = table.header[1:]
    columns = _column_phrases(headers)
    dater = Dater(table, columns, lead)
    years = [column and column.year for column in columns]
    vintages = any(VINTAGE.search(text) for text in [table.header[0], *(line.name for line in lines[:2])])

    def across(*sources: Phrase | None) -> Periods:
        periods = [
            _under(header, dater.period(*sources, column))
            for column, header in zip(columns, headers, strict=True)
        ]
        periods = _date_changes(_date_balance_columns(periods, headers), headers)
        return _date_beside_balances(periods, headers, dater.current)

    def dating_phrase(line: AlignedRow, is_heading: bool) -> Phrase | None:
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
    _date_parts_of_totals(table, rows, balances)
    return _date_rest_of_schedule(rows, dater.current)
