"""Where a sheet has a list of records, judged by its header and a sample of its rows."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ltmm.quantities.amounts import is_year
from ltmm.quantities.units import CURRENCY, SCALE
from ltmm.reports.dates import is_only_period
from ltmm.reports.layout import MAX_COLUMNS
from ltmm.reports.records.days import Order, month_headers, read_day
from ltmm.reports.records.kinds import TOTAL, Holds, cell_holds, column_holds, text_of, words_of
from ltmm.reports.stored import Sheet

LONGEST_STATEMENT = 200
"""Of more rows than this, nearly any plain list is one of records."""
_MOST_TITLE_ROWS = 30
_SAMPLE_ROWS = 300
_FEWEST_RECORDS = 3
_MOSTLY = 0.75
_SUBJECT = re.compile(
    r"(?i)\b(?:employee|staff|person|name|customer|client|vendor|supplier|payee|merchant|donor|member|tenant"
    r"|rep|salesperson|product|sku|project|store|property|invoice|order|asset|ticker|security|deal)\b"
)
_CATEGORY = re.compile(
    r"(?i)\b(?:category|department|dept|team|cost cent(?:er|re)|region|country|state|city|branch|site|office"
    r"|location|channel|campaign|fund|program(?:me)?|expense)\b"
)
_RESULT = re.compile(
    r"(?i)(?:gross|operating|net|pre-?tax)(?: operating)? "
    r"(?:profit|income|margin|loss|result|earnings|assets)\b"
    r"|ebit(?:da?)?\b|profit (?:before|after|for)\b|total (?:assets|liabilities|equity)\b"
)
# An aged list may have no header over its names.
_AGED = re.compile(r"(?i)\bag(?:ed|e?ing)\b")
_AGE = re.compile(r"(?i)^\d\d? ?[-–] ?\d{2,3}\b")
_WEEK = re.compile(r"(?i)(?:week|wk)\W*(?:no|number)?\.?|(?:week|wk)\W*\d\d?")
_FEWEST_AGES = 2
_OF_MONEY = re.compile(rf"(?:{CURRENCY}) ?(?:{SCALE}|['’]?000s?)?")
# A roll-forward repeats the names of its movements from year to year.
_ROLLS_FORWARD = re.compile(r"(?i)(?:opening|beginning|closing|ending) balance|balances?\b.*\b(?:at|as of)\b")

RawRow = list[object]


class Area(NamedTuple):
    """The place of a list in its sheet, counted from 0."""

    start: int
    """Where its titles may begin."""
    header: int
    end: int
    """The row after its last."""
    width: int
    records: int
    """About how many it has."""


def _filled(row: RawRow) -> int:
    return len(row) - row.count(None)


def _at(row: RawRow, column: int) -> object:
    return row[column] if column < len(row) else None


def _names_subjects(header: str) -> bool:
    return bool(_SUBJECT.search(words_of(header))) and "account" not in header.lower()


def _is_all_words(row: RawRow) -> bool:
    return _filled(row) > 1 and all(cell_holds(value) in (Holds.TEXT, None) for value in row)


def _has_months_across(row: RawRow) -> bool:
    """`Customer, Jan, Feb, Mar` heads a list, where `Account, Jan, Feb, Mar` heads a statement."""
    first = next((text_of(value) for value in row if value is not None), "")
    return _names_subjects(first) and bool(month_headers(map(text_of, row)))


def _header(rows: list[RawRow], start: int) -> int | None:
    """The widest row of words above the first full row that has a date or an amount."""
    top = list(islice((r for r in range(start, len(rows)) if _filled(rows[r]) > 1), _MOST_TITLE_ROWS))
    usual = Counter(_filled(rows[r]) for r in top).most_common(1)
    best = None
    for r in top:
        if not (_is_all_words(rows[r]) or _has_months_across(rows[r])):
            if 2 * _filled(rows[r]) > usual[0][0] and (best is not None or _filled(rows[r]) >= usual[0][0]):
                break
        elif _filled(rows[r]) >= _MOSTLY * usual[0][0] and (
            best is None or _filled(rows[r]) > _filled(rows[best])
        ):
            best = r
    return best


def _width(rows: list[RawRow], header: int) -> int:
    """Up to an empty column with a shorter table beside it, such as a summary."""
    names = rows[header]
    body = [row for row in rows[header + 1 : header + 1 + _SAMPLE_ROWS] if _filled(row) > 1]
    lower = body[len(body) // 2 :]
    named = [c for c, name in enumerate(names) if name is not None]
    for c in range(named[0], named[-1]):
        is_gap = names[c] is None and all(_at(row, c) is None for row in body)
        if is_gap and not any(_filled(row[c:]) for row in lower):
            return c
    return named[-1] + 1


def _valued(row: RawRow) -> set[int]:
    """Its columns that hold dates or amounts."""
    return {c for c, value in enumerate(row) if cell_holds(value) in (Holds.DATES, Holds.AMOUNTS)}


def _opens_table(rows: list[RawRow], r: int, width: int) -> bool:
    """A header names each value under it, as a group's heading or a record without its amount does not."""
    row = rows[r][:width]
    if _filled(row) > 2 and all(is_only_period(text_of(value)) for value in row[1:] if value is not None):
        return True
    if not _is_all_words(row) or TOTAL.search(text_of(row[0])):
        return False
    below = _valued(next((other[:width] for other in rows[r + 1 : r + 5] if _filled(other) > 1), []))
    return bool(below) and all(_at(row, c) is not None for c in below)


def _end(sheet: Sheet, header: int, width: int) -> int:
    """Where, after a gap, another header opens another table."""
    names = sheet.rows[header][:width]
    after_gap = False
    for r in range(header + 1, len(sheet.rows)):
        row = sheet.rows[r]
        if not row:
            after_gap = after_gap or r not in sheet.hidden_rows
        elif after_gap and _filled(row[:width]) > 1:
            after_gap = False
            if row[:width] != names and _opens_table(sheet.rows, r, width):
                while _filled(sheet.rows[r - 1]) < 2:
                    r -= 1
                return r
    return len(sheet.rows)


def _is_series(dates: list[object]) -> bool:
    """Whether each row has a month of its own, as in a statement with its periods down the side."""
    months = (
        {str(read_day(text_of(value), order) or n)[:7] for n, value in enumerate(dates)} for order in Order
    )
    return any(len(own) == len(dates) for own in months)


def _is_weekly(headers: list[str], columns: list[list[object]]) -> bool:
    """Whether each row is a numbered week, and at most says besides whether it is actual or forecast."""
    rest = [
        column
        for header, column in zip(headers, columns, strict=True)
        if len(set(column)) < len(column) or not any(map(_WEEK.fullmatch, [header, text_of(column[0])]))
    ]
    return len(rest) < len(columns) and all(len(set(column)) <= 2 for column in rest)


def _gives_units(column: list[object]) -> bool:
    """Whether it says that some rows are money or percentages and others not, as in a scorecard."""
    texts = list(map(text_of, column))
    has_money = any(map(_OF_MONEY.fullmatch, texts))
    return "%" in texts or (has_money and not all(_OF_MONEY.fullmatch(one) or one.isupper() for one in texts))


def _are_records(headers: list[str], rows: list[RawRow], count: int, title: str) -> bool:
    body = [row for row in rows if not any(TOTAL.search(text_of(value)) for value in row[:2])]
    if len(body) < _FEWEST_RECORDS:
        return False
    # Headers that repeat stand under bands, as `Actual` and `Budget` do under each department.
    repeated = [name for name, times in Counter(filter(None, headers)).items() if times > 1]
    if len(repeated) > 1 and not all(headers) and count <= LONGEST_STATEMENT:
        return False
    columns = [[value for row in body if (value := _at(row, c)) is not None] for c in range(len(headers))]
    kinds = [column_holds(header, column) for header, column in zip(headers, columns, strict=True)]
    if not {Holds.AMOUNTS, Holds.DATES} & set(kinds):
        return count > LONGEST_STATEMENT
    if any(kind is Holds.AMOUNTS and not header for header, kind in zip(headers, kinds, strict=True)):
        return False
    # What tells one record from another. A column of comments is mostly empty, and a group's name may be.
    keys = [
        c
        for c, kind in enumerate(kinds)
        if kind is not Holds.AMOUNTS and columns[c]
        if len(columns[c]) >= _MOSTLY * len(body) or kind is Holds.DATES or not c
    ]
    repeats = {c: len(set(columns[c])) <= _MOSTLY * len(columns[c]) for c in keys}
    dates = [c for c in keys if kinds[c] is Holds.DATES]
    if dates:
        others = [c for c in keys if c not in dates]
        if (
            _is_weekly([headers[c] for c in others], [columns[c] for c in others])
            and count <= LONGEST_STATEMENT
        ):
            return False
        return len(keys) > 1 or count > LONGEST_STATEMENT or not _is_series(columns[dates[0]])
    naming = [c for c in keys if not _gives_units(columns[c])]
    has_a_name_and_units = len(naming) == 1 and len(keys) > 1
    if has_a_name_and_units and not repeats[naming[0]] and count <= LONGEST_STATEMENT:
        return False
    names = [text_of(value).lower() for c in keys for value in columns[c]]
    if any(times == 1 and _RESULT.match(name) for name, times in Counter(names).items()):
        return False
    if count <= LONGEST_STATEMENT and len(keys) == 1 and any(map(_ROLLS_FORWARD.match, names)):
        return False
    if len(keys) != 1:
        return bool(keys) or count > LONGEST_STATEMENT
    has_subtotals = len(rows) - len(body) > 1
    header = headers[keys[0]]
    if sum(bool(_AGE.search(name)) for name in headers) >= _FEWEST_AGES and _AGED.search(title):
        return True
    are_alike = repeats[keys[0]] or count > LONGEST_STATEMENT or _CATEGORY.search(words_of(header))
    return _names_subjects(header) or bool(header and are_alike and not has_subtotals)


def _is_by_period(sheet: Sheet, header: int, width: int) -> bool:
    """Whether its columns are periods, by their headers or by the rows above those."""
    *above, own = (row[:width] for row in sheet.rows[max(header - 2, 0) : header + 1])
    is_dated = sum(is_only_period(text_of(value)) for value in own) > 1
    is_under_years = any(sum(is_year(text_of(value)) for value in row[1:]) > 1 for row in above)
    return is_under_years or (is_dated and not _has_months_across(own))


def find_lists(sheet: Sheet) -> Iterator[Area]:
    """Top down. Each table that is no list is passed over."""
    start = 0
    while (header := _header(sheet.rows, start)) is not None:
        width = _width(sheet.rows, header)
        end = _end(sheet, header, width)
        headers = [text_of(value) for value in sheet.rows[header][:width]]
        if width <= MAX_COLUMNS and not _is_by_period(sheet, header, width):
            body = [row for row in sheet.rows[header + 1 : end] if _filled(row) > 1]
            sample = [row[:width] for row in body[:: len(body) // _SAMPLE_ROWS + 1]]
            title = " ".join(text_of(value) for row in sheet.rows[start:header] for value in row)
            if _are_records(headers, [row for row in sample if _filled(row) > 1], len(body), title):
                yield Area(start, header, end, width, len(body))
        start = max(end, header + 1)
