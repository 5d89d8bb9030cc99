"""Finding the tables in a grid: where each begins and ends, and which rows are titles and headers."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from ltmm.errors import LtmmError
from ltmm.quantities.amounts import is_amount, is_year
from ltmm.quantities.phrases import phrases
from ltmm.reports.cells import has_figures, is_figure, mended
from ltmm.reports.columns import DATED, AlignedTable, line_up, names_periods
from ltmm.reports.layout import MAX_COLUMNS, Cell, Grid, GridRow, Paragraph, Problem
from ltmm.reports.wording import is_only_units

TABLE_TITLE = "title of a table"
"""The style of a heading that stands inside a grid."""
_HEADER_ROWS = 8


def _texts(row: GridRow) -> list[str]:
    return [cell.text for cell in row]


def _starts_header(rows: list[GridRow]) -> bool:
    first = next((row for row in rows if row), [])
    return len(first) > 1 and not has_figures(first)


def _sections(rows: list[GridRow]) -> Iterator[list[GridRow]]:
    """Split where a new header follows figures. The lone cells before it go with it, as its titles."""
    start, left, last_figures, gap = 0, 0, -1, False
    tops = list(takewhile(lambda row: not has_figures(row), rows[:_HEADER_ROWS]))
    for i, row in enumerate(rows):
        if has_figures(row) or (last_figures >= 0 and len(row) == 1 and is_figure(row[0])):
            left = min(left, row[0].end) if last_figures >= 0 else row[0].end
            last_figures, gap = i, False
        elif not row:
            gap = True
        elif last_figures >= 0 and (len(row) > 1 or DATED.search(row[0].text)):
            unnamed = row[0].start >= left
            values = row if unnamed else row[1:]
            apart = gap or i > last_figures + 1
            # `Rent | 2000 | 2000` names no years.
            dated = (
                bool(values)
                and names_periods(values)
                and (unnamed or len(set(_texts(values))) > 1 or len(values) == 1)
            )
            repeats_header = len(values) > 1 and any(
                _texts(values) == _texts(top)[-len(values) :] for top in tops
            )
            followed = any(map(has_figures, rows[i + 1 : i + 5]))
            worded = len(row) > 1 and not any(is_amount(cell.text) for cell in values)
            # A lone date over more of the same columns only heads its rows.
            only_heads = len(row) == 1 and not gap and not _starts_header(rows[i + 1 : i + 3])
            if (
                followed
                and not only_heads
                and ((dated and (unnamed or apart or worded)) or (worded and (gap or repeats_header)))
            ):
                yield rows[start : last_figures + 1]
                start, last_figures = last_figures + 1, -1
    yield rows[start:]


def _side_by_side(rows: list[GridRow]) -> list[list[GridRow]]:
    """Split at an empty column that has figures to its left, and names and more figures to its right."""
    used = {cell.start: cell.end for row in rows for cell in row}
    body = [row for row in rows if has_figures(row)]
    for (_, end), (start, _) in pairwise(sorted(used.items()) if len(used) <= MAX_COLUMNS else []):
        if end < start and not any(cell.start < start < cell.end for row in rows for cell in row):
            right = [[cell for cell in row if cell.start >= start] for row in body]
            named = [row for row in right if has_figures(row) and re.match(r"[^\W\d]{3}", row[0].text)]
            left = [[cell for cell in row if cell.start < start] for row in rows]
            if len(named) > max(sum(map(bool, right)) // 2, 1) and any(map(has_figures, left)):
                return [left, *_side_by_side([[cell for cell in row if cell.start >= start] for row in rows])]
    return [rows]


def _header_length(rows: list[GridRow]) -> int:
    """How many rows come before the first that has data."""
    figures = next((i for i, row in enumerate(rows) if has_figures(row)), len(rows))
    left = min(row[0].end for row in rows[figures:] or rows)
    length = widest = 0
    dated = False
    for i, row in enumerate(rows[:figures]):
        values = row if row[0].start >= left else row[1:]
        parts_of_year = is_year(row[0].text) and all(
            phrases(c.text) and not is_amount(c.text) for c in values
        )
        if len(values) < len(row) and values and length:
            repeats = row[0] in rows[i - 1] or all(cell in rows[i - 1] for cell in values)  # They span rows.
            leads_to_dates = not dated and any(names_periods(below[1:]) for below in rows[i:figures])
            completes = repeats or len(values) > widest or leads_to_dates or parts_of_year
            if not (
                completes or is_only_units(row[0].text) or all(is_only_units(cell.text) for cell in values)
            ):
                break
        # `2023 | 2000` is a row of data if other rows are named by years, and else a header without a corner.
        years_down = length or any(is_year(below[0].text) for below in rows[i + 1 : i + 2])
        is_data = years_down and is_year(row[0].text) and len(values) < len(row) and not parts_of_year
        is_data = is_data and not all(is_only_units(cell.text) for cell in values)
        if values and not is_data:
            length, widest, dated = i + 1, max(widest, len(values)), dated or names_periods(values)
    return length


def _names_first(rows: list[GridRow]) -> list[GridRow]:
    """Move the row names to the front if they stand after the figures."""
    body = [row for row in rows if len(row) > 1 and any(map(is_figure, row))]
    if not body or not all(
        all(is_amount(c.text) for c in row[:-1]) and not is_amount(row[-1].text) for row in body
    ):
        return rows
    start = min(row[-1].start for row in body)
    return [
        [row[-1]._replace(start=-1, end=0), *row[:-1]] if row and row[-1].start >= start else row
        for row in rows
    ]


def _as_text(rows: list[GridRow]) -> list[Paragraph]:
    return [Paragraph(" ".join(cell.text for cell in row)) for row in rows]


def _as_titles(rows: list[GridRow]) -> list[Paragraph]:
    return [
        text._replace(heading=not text.text.endswith((".", ":")), style=TABLE_TITLE)
        for text in _as_text(rows)
    ]


def _turned(rows: list[GridRow]) -> list[GridRow]:
    """A row of names over a row of figures is a list of named figures."""
    if len(rows) != 2 or len(rows[0]) != len(rows[1]) or len(rows[0]) > MAX_COLUMNS:
        return rows
    names, figures = rows
    if any(DATED.search(cell.text) or is_amount(cell.text) for cell in names) or not all(
        map(is_figure, figures)
    ):
        return rows
    return [
        [name._replace(start=0, end=1), figure._replace(start=1, end=2)]
        for name, figure in zip(names, figures, strict=True)
    ]


def _with_name_column(rows: list[GridRow]) -> list[GridRow]:
    """One row of figures under dated headers may have no name, and its first figure is then none."""
    if len(rows) < 2 or any(map(has_figures, rows[:-1])):
        return rows
    header, figures = rows[-2:]
    if len(figures) < 2 or len(header) != len(figures):
        return rows
    if not DATED.search(header[0].text) or not all(map(is_figure, figures)):
        return rows
    start = min(header[0].start, figures[0].start)
    return [*rows[:-1], [Cell("", start - 1, start), *figures]]


def _with_title_first(section: list[GridRow]) -> list[GridRow]:
    """A line on units that has a gap above it and a title right below it is of that title's table."""
    first = next((i for i, row in enumerate(section) if row), 0)
    pair = section[first : first + 2]
    if first and list(map(len, pair)) == [1, 1] and is_only_units(pair[0][0].text):
        return [*reversed(pair), *section[first + 2 :]]
    return section


def _read_section(section: list[GridRow]) -> Iterator[Paragraph | AlignedTable]:
    filled = _with_name_column(_turned(_names_first([row for row in section if row])))
    last = max((i for i, row in enumerate(filled) if len(row) > 1), default=-1)
    while last + 1 < len(filled) and last >= 0 and is_amount(filled[last + 1][0].text):
        last += 1
    table = filled[: last + 1]
    if not any(is_amount(cell.text) for row in table[1:] or table for cell in row[1:]):
        yield from _as_text(filled)
        return
    length = min(_header_length(table), len(table) - 1)
    left = min(row[0].end for row in table[length:])
    is_title = [
        (len(row) == 1 and row[0].start < left) or i < length - _HEADER_ROWS
        for i, row in enumerate(table[:length])
    ]
    # Without a header, all but the last of the lone cells at the top are titles.
    while not length and len(table[0]) == 1 and (len(table[1]) == 1 or not table[0][0].text.endswith(":")):
        yield from _as_titles([table.pop(0)])
    yield from _as_titles([row for row, title in zip(table, is_title, strict=False) if title])
    header = [row for row, title in zip(table, is_title, strict=False) if not title]
    yield line_up(header, table[length:])
    yield from _as_text(filled[last + 1 :])


def find_tables(grid: Grid) -> Iterator[Paragraph | AlignedTable | Problem]:
    """The grid's tables in order, with the titles and notes around them as paragraphs."""
    for side in _side_by_side(mended(grid.rows, grid.is_sheet)):
        for section in _sections(side):
            try:
                yield from _read_section(_with_title_first(section))
            except LtmmError as error:
                yield Problem(f"{grid.place}: {error}")
