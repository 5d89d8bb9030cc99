"""Rows of values, as workbooks, delimited files and DataFrames hold them, read into tables and records."""

from bisect import bisect
from collections import defaultdict
from datetime import timedelta
from itertools import islice

from ltmm.reports.books.centred import with_names_first
from ltmm.reports.hidden import closed_up, empty_hidden
from ltmm.reports.layout import MAX_CELLS, Block, Cell, Grid, Listing, check_limit
from ltmm.reports.records.days import numbered_day
from ltmm.reports.records.finding import LONGEST_STATEMENT, find_lists
from ltmm.reports.records.kinds import text_of
from ltmm.reports.stored import Sheet, column_letters, stored_cell

_MOST_LISTS = 100
_OUTSIDE_LISTS = "cells that are not in a list of records with a header"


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
        ordered = closed_up(ordered, sheet.hidden_columns)
    return Grid(with_names_first(ordered), sheet.place, sheet.semicolons, sheet=sheet.name, is_sheet=True)


def _restore_header_dates(sheet: Sheet) -> None:
    """A header that lost its format has Excel's counts of days, such as 45657, for the ends of months."""
    header = next((row for row in sheet.rows if len(row) - row.count(None) > 1), [])
    days = {c: numbered_day(text_of(value)) for c, value in enumerate(header) if c and value is not None}
    dates = [day for day in days.values() if day]
    is_series = len(days) > 1 and len(dates) == len(days) and len(set(dates)) == len(dates)
    if is_series and any(all((day + timedelta(after)).day == 1 for day in dates) for after in (0, 1)):
        for c, day in days.items():
            header[c] = day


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
    left_out = list(empty_hidden(sheet))
    _restore_header_dates(sheet)
    lists, rest = read_lists(sheet)
    return [_grid(rest), *lists, *left_out]


def _in_columns(rows: list[list[Cell]]) -> list[list[Cell]]:
    """Text that is lined up with spaces has a new column after each gap that runs through all its rows."""
    starts, reached = [], -1
    for start, end in sorted({(cell.start, cell.end) for row in rows if len(row) > 1 for cell in row}):
        if start > reached:
            starts.append(start)
        reached = max(reached, end)
    numbered = ([(max(bisect(starts, cell.start) - 1, 0), cell) for cell in row] for row in rows)
    return [[cell._replace(start=c, end=c + 1) for c, cell in row] for row in numbered]


def lists_in(grid: Grid, above: list[str]) -> list[Listing]:
    """Of a document's table, if it is a plain list. `above` is the text that leads up to it."""
    lines = _in_columns(grid.rows) if grid.by_characters else grid.rows
    if any(cell.end - cell.start > 1 or cell.tag or cell.box for row in lines for cell in row):
        return []
    rows: list[list[object]] = []
    for cells in lines:
        texts = {cell.start: cell.text for cell in cells}
        if len(texts) < len(cells):
            return []  # Two cells of a badly aligned text share a column.
        rows.append([texts.get(c) for c in range(max(texts, default=-1) + 1)])
    blocks, _ = read_lists(Sheet(rows, grid.place, {}, {}, above=tuple(above)))
    return [block for block in blocks if isinstance(block, Listing)]
