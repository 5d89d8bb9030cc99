"""Leaving out the rows and columns that a sheet's author hid, and saying so."""

from bisect import bisect_left
from collections.abc import Iterator

from ltmm.reports.layout import Cell, LeftOut
from ltmm.reports.stored import Sheet, column_letters

_MOST_NAMED_RANGES = 5


def closed_up(rows: list[list[Cell]], hidden: frozenset[int]) -> list[list[Cell]]:
    """With the cells where they are seen, as if the hidden columns were not there."""
    edges = {edge for row in rows for cell in row for edge in (cell.start, cell.end)}
    in_order = sorted(hidden)
    seen = {edge: edge - bisect_left(in_order, edge) for edge in edges}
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


def empty_hidden(sheet: Sheet) -> Iterator[LeftOut]:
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
