"""A list of records as a DataFrame."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from ltmm.errors import LtmmError
from ltmm.quantities.units import Unit, currency_of
from ltmm.reports.decimals import decimal_mark
from ltmm.reports.layout import MAX_LIST_CELLS, Listing, Problem, check_limit
from ltmm.reports.records.columns import ParsedAmounts, RawColumn
from ltmm.reports.records.days import Order, month_headers, needs_order, proven_orders
from ltmm.reports.records.finding import Area
from ltmm.reports.records.kinds import NOTHING, Holds, cell_holds, text_of
from ltmm.reports.records.measures import measured
from ltmm.reports.records.months import measure_in, months_down
from ltmm.reports.records.rows import fill_down, sort_rows
from ltmm.reports.stored import Sheet, column_letters
from ltmm.reports.wording import Stated, note_on_units, stated_units

_MOST_TITLES = 6
_DEBIT_OR_CREDIT = re.compile(r"(?i)\W{0,2}[\d,. ]+[.,]\d\d ?[dc]r\.?")
_GROUPED_BY = re.compile(r"(?i)\bby (?!(?:\w+ )?date\b)([a-z]+)|\b(ledger)\b")


def _columns(sheet: Sheet, area: Area) -> list[RawColumn]:
    """Those that hold anything."""
    rows = range(area.header + 1, area.end)
    check_limit(area.records * area.width, MAX_LIST_CELLS, "cells in a list")
    check_limit(len(rows) * area.width, 4 * MAX_LIST_CELLS, "cells in a list, with the empty ones")
    cells = np.full((len(rows), area.width), None, object)
    for n, row in enumerate(sheet.rows[rows.start : rows.stop]):
        if row:
            cells[n, : len(row)] = row[: area.width]
    headers = map(text_of, sheet.rows[area.header][: area.width])
    columns = (RawColumn(header, c, rows, cells[:, c]) for c, header in enumerate(headers))
    return [column for column in columns if column.filled.any()]


def _take_units_row(columns: list[RawColumn]) -> dict[RawColumn, str]:
    """Empty a first row that only gives the columns' units, and return these."""
    firsts = {column: column.text_at(0) for column in columns if column.filled[0]}
    units = {
        column: text
        for column, text in firsts.items()
        if column.holds is Holds.AMOUNTS and cell_holds(text) is Holds.TEXT
    }
    if not units or any(re.search("[1-9]", text) for text in firsts.values()):
        return {}
    for column in columns:
        column.filled[0], column.codes[0] = False, -1
    return units


def _lines(rows: Iterable[list[object]]) -> list[str]:
    return [line for row in rows if (line := " ".join(filter(None, map(text_of, row))))]


def _mark(sheet: Sheet, columns: list[RawColumn]) -> str:
    marks = {mark: text for column in columns for mark, text in column.marks().items()}
    return decimal_mark(marks, Counter(), sheet.semicolons)


def _order(column: RawColumn, dated: list[RawColumn], rows: np.ndarray) -> Order:
    """Its own dates settle it, and then those of the list's other columns."""
    texts = [column.day_texts[code] for code in np.unique(column.codes[rows & column.filled])]
    doubtful = next(filter(needs_order, dict.fromkeys(texts)), None)
    proven = proven_orders(column.header, set(texts))
    if len(proven) > 1:
        raise LtmmError(
            f"{proven[Order.DAY_FIRST]} has the day first and {proven[Order.MONTH_FIRST]} the month"
        )
    if doubtful and not proven:
        proven = {
            o: text
            for other in dated
            for o, text in proven_orders(other.header, set(other.day_texts)).items()
        }
        if len(proven) != 1:
            raise LtmmError(f"nothing shows whether {doubtful} has the day or the month first")
    return next(iter(proven), Order.DAY_FIRST)


def _misfits(column: RawColumn, unread: np.ndarray, place: str) -> Iterator[Problem]:
    """The cells of a column of dates or amounts that hold something else."""
    positions = np.flatnonzero(unread & column.filled).tolist()
    texts = ((n, column.text_at(n)) for n in positions)
    misfits = [(n, text) for n, text in texts if not NOTHING.fullmatch(text.strip("-–—"))]
    if misfits:
        (position, text), more = misfits[0], len(misfits) - 1
        yield Problem(
            f"{place}, row {column.rows[position] + 1}: {text[:40]!r} in column {column.header!r} is not "
            f"{'a date' if column.holds is Holds.DATES else 'an amount'}, and counts as empty"
            + (f", as do {more:,} more" if more else "")
        )


def _unused(name: str, taken: Iterable[str]) -> str:
    names = set(taken)
    return next(
        new for n in range(1, len(names) + 2) if (new := f"{name} {n}" if n > 1 else name) not in names
    )


def _group_name(columns: list[RawColumn], is_record: np.ndarray, titles: list[str]) -> str:
    """From a header that stands over nothing but the headings, or a title such as `Sales by Customer`."""
    if columns[0].header and not columns[0].filled[is_record].any():
        return columns[0].header
    said = _GROUPED_BY.search(" ".join(titles))
    name = (said[1] or "account").capitalize() if said else "Group"
    return "Group" if name in (column.header for column in columns) else name


def _stated(titles: list[str], notes: list[str]) -> Stated:
    stated = Stated()
    for said in [*map(stated_units, reversed(titles)), *map(note_on_units, notes)]:
        stated = stated.filled_from(said)
    return stated


def _read(sheet: Sheet, area: Area) -> Iterator[Listing | Problem]:
    columns = _columns(sheet, area)
    units_row = _take_units_row(columns)
    mark = _mark(sheet, [column for column in columns if column.holds is Holds.AMOUNTS])
    amounts = {column: column.as_amounts(sheet, mark) for column in columns if column.holds is Holds.AMOUNTS}
    is_record, groups = sort_rows(sheet, columns, [found.values for found in amounts.values()])
    if not is_record.any():
        return
    numbers = np.flatnonzero(is_record) + area.header + 2
    titles = [*sheet.above, *_lines(sheet.rows[area.start : area.header])][-_MOST_TITLES:]
    notes = _lines(row for row in sheet.rows[numbers[-1] : numbers[-1] + _MOST_TITLES])
    stated, subject = _stated(titles, notes), " ".join([*titles, sheet.name])
    months = month_headers(column.header for column in amounts)

    data: dict[str, np.ndarray] = {}
    units: dict[str, Unit] = {}
    added: dict[str, np.ndarray] = {}
    group = _group_name(columns, is_record, titles)
    for name, headings in zip([group, f"Parent {group.lower()}"], groups, strict=False):
        added[name] = np.where(headings == "", None, headings)[is_record]  # type: ignore[call-overload]
    for column in (column for column in columns if column.filled[is_record].any()):
        is_of_names = not data and column.holds is Holds.TEXT
        unnamed = "Name" if is_of_names else f"Column {column_letters(column.number)}"
        name = _unused(column.header or unnamed, data)
        if groups and column not in amounts:
            column.holds = column.judged(is_record)  # Headings may have hidden that it holds dates.
        if column in amounts:
            own = ParsedAmounts(*(part[is_record] for part in amounts[column]))
            header = measure_in(subject) if column.header in months else column.header
            data[name], units[name] = measured(f"{header} {units_row.get(column, '')}".strip(), own, stated)
            yield from _misfits(column, is_record & np.isnan(amounts[column].values), sheet.place)
            if len(set(own.signs) - {"", "%"}) > 1 and not units[name].currency:
                added.setdefault(
                    "Currency", np.array([currency_of(sign) or None for sign in own.signs], object)
                )
        elif column.holds is Holds.DATES:
            try:
                dates = column.as_dates(
                    _order(column, [c for c in columns if c.holds is Holds.DATES], is_record)
                )
            except LtmmError as error:
                yield Problem(f"{sheet.place}, column {name!r}: {error}; write its dates as in 2024-01-31")
                continue
            data[name] = dates[is_record]
            yield from _misfits(column, is_record & np.isnat(dates), sheet.place)
        elif _DEBIT_OR_CREDIT.fullmatch(text := column.text_at(int(is_record.argmax()))):
            yield Problem(
                f"{sheet.place}, column {name!r}: banks and ledgers give {text!r} opposite signs; "
                "write minus signs, or put debits and credits in two columns"
            )
        else:
            data[name] = column.as_text()[is_record]
    frame = pd.DataFrame(data, index=numbers)
    fill_down(frame)
    for name, values in added.items():
        if name.lower() not in map(str.lower, data) or name != "Currency":
            frame[_unused(name, frame.columns)] = values
    if not months:
        yield Listing(frame, units, " ".join(titles), sheet.name)
    elif down := months_down(frame, units, subject):
        yield Listing(down[0], {measure_in(subject): down[1]}, " ".join(titles), sheet.name)


def read_list(sheet: Sheet, area: Area) -> list[Listing | Problem]:
    try:
        return list(_read(sheet, area))
    except LtmmError as error:
        return [Problem(f"{sheet.place}: {error}")]
