"""Rows of values, as workbooks, delimited files and DataFrames hold them, read into tables and records."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice

from ltmm.reports.layout import MAX_CELLS, Block, Cell, Grid, LeftOut, Listing, check_limit
from ltmm.reports.records.days import numbered_day
from ltmm.reports.records.finding import LONGEST_STATEMENT, find_lists
from ltmm.reports.records.kinds import text_of
from ltmm.reports.stored import Sheet, column_letters, stored_cell

_MOST_LISTS = 100
_OUTSIDE_LISTS = "cells that are not in a list of records with a header"
_MOST_NAMED_RANGES = 5


def _grid(sheet: Sheet) -> Grid:
    check_limit(sum(len(row) - row.count(None) for row in sheet.rows), MAX_CELLS, _OUTSIDE_LISTS)
    rows: dict[int, list[Cell]] = defaultdict(list)
    count = 0
    for r, values in enumerate(sheet.rows):
        for c, value in enumerate(values):
            if value is None:
                continue
            last_row, last_column = sheet.merged.get((r, c), (r, c))
            style = sheet.style(r, c)
            cell = stored_cell(value, c, last_column + 1, style.number_format)
            if not cell.text:
                continue
            address = f"{column_letters(c)}{r + 1}" if sheet.name else ""
            cell = cell._replace(address=address, indent=cell.indent + style.indent)
            covered = range(r, min(last_row + 1, len(sheet.rows)))
            check_limit(count := count + len(covered), MAX_CELLS, _OUTSIDE_LISTS)
            for row in covered:
                rows[row].append(cell)
    # A hidden row is no gap, which could part one table from the next.
    shown = (r for r in range(max(rows, default=-1) + 1) if r not in sheet.hidden_rows)
    ordered = [sorted(rows.get(r, []), key=lambda cell: cell.start) for r in shown]
    if sheet.hidden_columns:
        ordered = _closed_up(ordered, sheet.hidden_columns)
    return Grid(ordered, sheet.place, sheet.semicolons, sheet=sheet.name, is_sheet=True)


def _restore_header_dates(sheet: Sheet) -> None:
    """A header that lost its format has Excel's counts of days, such as 45657, for the ends of months."""
    header = next((row for row in sheet.rows if len(row) - row.count(None) > 1), [])
    days = {c: numbered_day(text_of(value)) for c, value in enumerate(header) if c and value is not None}
    dates = [day for day in days.values() if day]
    is_series = len(dates) == len(days) > 1 and len(set(dates)) == len(dates)
    if is_series and any(all((day + timedelta(after)).day == 1 for day in dates) for after in (0, 1)):
        for c, day in days.items():
            header[c] = day


def _closed_up(rows: list[list[Cell]], hidden: frozenset[int]) -> list[list[Cell]]:
    """With the cells where they are seen, as if the hidden columns were not there."""
    edges = {edge for row in rows for cell in row for edge in (cell.start, cell.end)}
    seen = {edge: edge - sum(column < edge for column in hidden) for edge in edges}
    return [[cell._replace(start=seen[cell.start], end=seen[cell.end]) for cell in row] for row in rows]


def _runs(numbers: list[int]) -> list[tuple[int, int]]:
    """The first and last of each run of consecutive numbers."""
    members = set(numbers)
    firsts = (n for n in numbers if n - 1 not in members)
    lasts = (n for n in numbers if n + 1 not in members)
    return list(zip(firsts, lasts, strict=True))


def _said_to_be_hidden(what: str, numbers: list[int], place: str) -> LeftOut:
    def name(number: int) -> str:
        return column_letters(number) if what == "column" else str(number + 1)

    runs = [name(first) if first == last else f"{name(first)}–{name(last)}" for first, last in _runs(numbers)]
    if len(numbers) == 1:
        return LeftOut(f"{place}: {what} {runs[0]} is hidden")
    if len(runs) > _MOST_NAMED_RANGES:
        return LeftOut(f"{place}: {len(numbers):,} {what}s are hidden, from {what} {name(numbers[0])} on")
    return LeftOut(f"{place}: {what}s {', '.join(runs)} are hidden")


def _empty_hidden(sheet: Sheet) -> Iterator[LeftOut]:
    """Only what held something is mentioned."""
    for (top, left), (bottom, right) in list(sheet.merged.items()):
        # A merged cell is seen as long as any part of it is.
        r = next((r for r in range(top, bottom + 1) if r not in sheet.hidden_rows), len(sheet.rows))
        c = next((c for c in range(left, right + 1) if c not in sheet.hidden_columns), None)
        if (r, c) != (top, left) and r < len(sheet.rows) and c is not None and left < len(sheet.rows[top]):
            sheet.rows[r] += [None] * (c + 1 - len(sheet.rows[r]))
            sheet.rows[r][c], sheet.rows[top][left] = sheet.rows[top][left], None
            sheet.merged[r, c] = bottom, right
            sheet.styles.setdefault(c, {})[r] = sheet.style(top, left)
    rows = sorted(r for r in sheet.hidden_rows if r < len(sheet.rows) and sheet.rows[r])
    for r in rows:
        sheet.rows[r] = []
    if rows:
        yield _said_to_be_hidden("row", rows, sheet.place)
    width = max(map(len, sheet.rows), default=0)
    columns = set()
    for c in (c for c in sheet.hidden_columns if c < width):
        for row in sheet.rows:
            if c < len(row) and row[c] is not None:
                row[c] = None
                columns.add(c)
    if columns:
        yield _said_to_be_hidden("column", sorted(columns), sheet.place)


def read_lists(sheet: Sheet) -> tuple[list[Block], Sheet]:
    """Its lists of records, and what is left of it to be read as tables."""
    blocks: list[Block] = []
    rest = list(sheet.rows)
    areas = list(islice(find_lists(sheet), _MOST_LISTS + 1))
    if len(areas) > _MOST_LISTS:
        return blocks, sheet  # A sum over some of them would pass for the whole.
    for area in areas:
        from ltmm.reports.records.reading import read_list  # It imports pandas.

        blocks += read_list(sheet, area)
        if area.records > LONGEST_STATEMENT:
            for r in range(area.header, area.end):
                beside = rest[r][area.width :]
                rest[r] = [None] * area.width + beside if beside.count(None) < len(beside) else []
    return blocks, sheet._replace(rows=rest)


def read_sheet(sheet: Sheet) -> list[Block]:
    left_out = list(_empty_hidden(sheet))
    _restore_header_dates(sheet)
    lists, rest = read_lists(sheet)
    return [_grid(rest), *lists, *left_out]


def lists_in(grid: Grid, above: list[str]) -> list[Listing]:
    """Of a document's table, if it is a plain list. `above` is the text that leads up to it."""
    if any(cell.end - cell.start > 1 or cell.tag or cell.box for row in grid.rows for cell in row):
        return []
    rows: list[list[object]] = []
    for cells in grid.rows:
        texts = {cell.start: cell.text for cell in cells}
        rows.append([texts.get(c) for c in range(max(texts, default=-1) + 1)])
    blocks, _ = read_lists(Sheet(rows, grid.place, {}, {}, above=tuple(above)))
    return [block for block in blocks if isinstance(block, Listing)]
