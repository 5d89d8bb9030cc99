"""Lining up one table's cells in columns, and giving each column its header and each row its name.

Cells are lined up by the positions that they cover, so merged cells, a filing's spacer columns and text
aligned with spaces all take one path.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from ltmm.errors import LtmmError
from ltmm.quantities.amounts import is_amount, is_year, without_notes
from ltmm.quantities.phrases import YEAR, phrases
from ltmm.reports.groups import heads_one_column, over_groups
from ltmm.reports.layout import MAX_COLUMNS, Cell, GridRow, check_limit
from ltmm.reports.wording import is_only_units

GridRange = tuple[int, int]
DATED = re.compile(rf"(?<!\d){YEAR}(?!\d)|\b(?i:fy|q[1-4]) ?'?(?:\d\d[ABEFP]|\d{{0,2}})\b")
_PERIOD_TITLE = re.compile(r"(?i)(?:fiscal )?(?:year|fy|quarter|qtr|month|week|period)")
_PERIOD_NUMBER = re.compile(r"[0-5]?\d|20\d\d[01]\d")
_CODE = re.compile(r"(?!(?:19|20)\d\d$)\d{3}[\d.-]*")
_DOT_LEADER = re.compile(r"(?: \.|\.{2})[. ]*$")
_CONTINUES = re.compile(r"\(?[a-z]+(?![A-Za-z])")
_BREAKS_OFF = re.compile(r"(?:,|(?<!^[Cc]ash)(?<!^[Mm]oney) (?:and|or|of|to|in|for|from|by|on|the|before))$")
_CROSS_REFERENCE = re.compile(r"(?<=\S) ?\((?:[Ss]ee )?[Nn]otes? [\dA-Z][^()]{0,20}\)")
_PLACEHOLDER = re.compile(r"(?i)n[./ ]?[am]\.?|[*x.]{1,3}|#[a-z/0]+[!?]?")


class AlignedRow(NamedTuple):
    name: str
    cells: list[Cell | None]
    """All None for a heading."""
    indent: float = 0.0
    when: str = ""
    """The parts of its name that stand in a column of periods."""


class AlignedTable(NamedTuple):
    header: list[str]
    """The row names' column first."""
    lines: list[AlignedRow]
    levels: list[list[str]]
    """The parts of each value column's header, top down."""


def names_periods(cells: GridRow) -> bool:
    """Bare numbers such as 1985 and 2040 are amounts, unless they are close enough to be a table's years."""
    years = [int(cell.text[:4]) for cell in cells if is_year(cell.text)]
    close = all(abs(first - second) <= 5 for first, second in pairwise(years))
    return close and 2 * sum(bool(DATED.search(cell.text)) for cell in cells) > len(cells)


def _overlap(cell: Cell, column: GridRange) -> int:
    """Negative for the distance between them."""
    return min(cell.end, column[1]) - max(cell.start, column[0])


def _columns(body: list[GridRow]) -> list[GridRange]:
    """The ranges that the body's cells stand in. A cell across several widens none."""
    ranges = {(cell.start, cell.end) for row in body for cell in row}
    columns: list[GridRange] = []
    for start, end in sorted(ranges, key=lambda found: (found[1] - found[0], found)):
        met = [column for column in columns if column[0] < end and start < column[1]]
        if len(met) == 1:
            columns[columns.index(met[0])] = min(start, met[0][0]), max(end, met[0][1])
        elif not met:
            columns.append((start, end))
            check_limit(len(columns), MAX_COLUMNS, "columns in a table")
    return sorted(columns)


def _texts_over(row: GridRow, columns: list[GridRange]) -> list[str]:
    """A period that stands over the gap between two columns heads the nearer one, if that has no header."""
    texts = [next((cell.text for cell in row if _overlap(cell, column) > 0), "") for column in columns]
    for cell in row:
        if columns and cell.text not in texts and phrases(cell.text) and cell.start <= columns[-1][1]:
            nearest = max(range(len(columns)), key=lambda i: _overlap(cell, columns[i]))
            texts[nearest] = texts[nearest] or cell.text
    return texts


def _are_first_lines(row: GridRow, columns: list[GridRange], below: list[str]) -> bool:
    """A table that was laid out with care merges what it means to. Other words only start a long header."""
    is_laid_out = all(left[1] < right[0] for left, right in pairwise(columns)) or all(
        end - start > 1 for start, end in columns
    )
    says_when = any(phrases(cell.text) or is_only_units(cell.text) for cell in row)
    return is_laid_out and not says_when and not all(map(phrases, below))


def _spread(row: GridRow, columns: list[GridRange], below: list[str]) -> list[str]:
    """A header row's text over each column. `below` is what the rows under it gave."""
    if len(row) == len(columns):
        return [cell.text for cell in row]
    texts = _texts_over(row, columns)
    if not any(below) or all(heads_one_column(cell.text, below) for cell in row):
        return texts
    # A year does not spread to the columns that have a year of their own.
    if all(is_year(cell.text) for cell in row) and all(
        bool(text) != is_year(under.partition(" ")[0]) for text, under in zip(texts, below, strict=True)
    ):
        return texts
    size, uneven = divmod(len(columns), len(row))
    by_group = [] if uneven else [row[i // size].text for i in range(len(columns))]
    # Where the headers below repeat once for each cell, they show the groups better than the cells' places.
    if len(row) > 1 and all(below) and len(set(below)) == size and below == below[:size] * len(row):
        return by_group
    filled = [i for i, text in enumerate(texts) if text]
    if len(filled) != len(row):
        return texts
    if _are_first_lines(row, columns, below):
        return texts
    # A merged cell, saved in a format that has none, stands over one column of its group.
    if spread := over_groups(texts, below):
        return spread
    if by_group and all(position // size == group for group, position in enumerate(filled)):
        return by_group
    if not any(below[i] for i in filled) and names_periods(row):
        return texts  # Years with nothing under them head one column each.
    head_alike_columns = len(filled) > 1 and len({below[i] for i in filled}) == 1
    if head_alike_columns or names_periods(row) or filled == [0]:
        for i in range(filled[0] + 1, len(texts)):
            texts[i] = texts[i] or texts[i - 1]
    return texts


def _unwrapped(lines: list[AlignedRow]) -> list[AlignedRow]:
    """Join the names that run over several rows."""
    joined: list[AlignedRow] = []
    for line in lines:
        above = joined[-1] if joined and not any(joined[-1].cells) else None
        is_open = above and above.name[:1].isupper() and not above.name.endswith(":")
        if above and is_open and (_CONTINUES.match(line.name) or _BREAKS_OFF.search(above.name)):
            joined[-1] = AlignedRow(f"{above.name} {line.name}", line.cells, above.indent)
        else:
            joined.append(line)
    return joined


def _place(row: GridRow, columns: list[GridRange], nearest: dict[GridRange, int]) -> list[Cell | None]:
    if len(row) == len(columns):
        return list(row)
    placed: list[Cell | None] = [None] * len(columns)
    for cell in row:
        if cell[1:3] not in nearest:
            overlaps = [min(_overlap(cell, column), 1) for column in columns]
            nearest[cell[1:3]] = overlaps.index(max(overlaps))
        is_heading = len(row) == 1 and not is_amount(cell.text)
        position = 0 if is_heading else nearest[cell[1:3]]
        if there := placed[position]:
            if is_amount(there.text) and is_amount(cell.text):
                raise LtmmError(
                    f"row {row[0].text!r}: {there.text} and {cell.text} are in one column; line them up"
                )
            cell = there._replace(text=f"{there.text} {cell.text}")
        placed[position] = cell
    return placed


def _may_count_periods(text: str) -> bool:
    return not is_amount(text) or is_year(text) or bool(_PERIOD_NUMBER.fullmatch(text))


def _name_columns(grid: list[list[Cell | None]], titles: list[str]) -> int:
    """How many columns name the rows: those before the first of figures, other than a `Quarter`."""
    for count, column in list(enumerate(zip(*grid, strict=True)))[1:]:
        texts = [cell.text for cell in column if cell and not _PLACEHOLDER.fullmatch(cell.text)]
        figures = sum(is_amount(text) and not is_year(text) for text in texts)
        numeric = 2 * figures >= len(texts) or ((figures or titles[count]) and all(map(is_amount, texts)))
        numbers_periods = _PERIOD_TITLE.fullmatch(titles[count]) and all(map(_may_count_periods, texts))
        if numeric and not numbers_periods:
            return count
    return 1


def _name(cell: Cell, title: str) -> str:
    """Under `Quarter`, a 2 means nothing alone."""
    bare = _PERIOD_TITLE.fullmatch(title) and cell.text.isdigit() and not is_year(cell.text)
    if bare:
        return f"{title} {cell.text}"
    return without_notes(_CROSS_REFERENCE.sub("", _DOT_LEADER.sub("", cell.text)))


def _header(rows: list[GridRow], columns: list[GridRange], names: int) -> tuple[str, list[list[str]]]:
    """The text over the row names, and the texts over each column of values."""
    values = columns[names:]
    corner: list[str] = []
    stacked: list[list[str]] = [[] for _ in values]
    header = [""] * len(values)
    for row in reversed(rows):
        # In aligned text, a long row name may reach under the first header.
        over = [
            c
            for c in row
            if c.start >= columns[names - 1][1]
            or (c.start > columns[0][0] and values and _overlap(c, values[0]) > 0)
        ]
        if len(row) > 1 and len(row) == len(values) and all(DATED.search(cell.text) for cell in row):
            over = row  # It has no cell over the row names.
        corner += [cell.text for cell in reversed(row) if cell not in over]
        for texts, text in zip(stacked, _spread(over, values, header), strict=True):
            texts.append(without_notes(text))
        header = [" ".join(dict.fromkeys(filter(None, reversed(texts)))) for texts in stacked]
    levels = [list(dict.fromkeys(filter(None, reversed(texts)))) for texts in stacked]
    return " ".join(dict.fromkeys(reversed(corner))), levels


def line_up(header_rows: list[GridRow], body: list[GridRow]) -> AlignedTable:
    columns = _columns([row for row in body if len(row) > 1] or body)
    longest, left = max(map(len, body)), min(row[0].end for row in body)
    headed = max(
        (sum(cell.start >= left or is_year(cell.text) for cell in row) for row in header_rows), default=0
    )
    header_fits_full_rows = headed > 0 and longest == headed + 1
    if header_fits_full_rows and len(columns) > longest:
        # Figures typed out of line: the full rows show the columns.
        full = zip(*(row for row in body if len(row) == longest), strict=True)
        columns = [(min(cell.start for cell in cells), max(cell.end for cell in cells)) for cells in full]
    nearest: dict[GridRange, int] = {}
    grid = [_place(row, columns, nearest) for row in body]
    titles = [
        next((c.text for row in header_rows[-1:] for c in row if _overlap(c, column) > 0), "")
        for column in columns
    ]
    names = _name_columns(grid, titles)
    lines = []
    group = None
    # An account's code is its own, and not that of the total under it.
    has_codes = 2 * sum(bool(row[0] and _CODE.fullmatch(row[0].text)) for row in grid) > len(grid)
    for row in grid:
        when = [
            _name(cell, title)
            for cell, title in zip(row[:names], titles, strict=False)
            if cell and names > 1 and (_PERIOD_TITLE.fullmatch(title) or (not title and is_year(cell.text)))
        ]
        # A name is printed once beside the rows of its years or regions.
        continues_group = when or (names > 1 and row[1] and any(row[names:]) and not has_codes)
        group = row[0] = row[0] or (group if continues_group else None)
        name = " ".join(_name(cell, title) for cell, title in zip(row[:names], titles, strict=False) if cell)
        indent = next((cell.indent for cell in row[:names] if cell), 0.0)
        lines.append(AlignedRow(name, row[names:], indent, " ".join(when)))
    corner, levels = _header(header_rows, columns, names)
    return AlignedTable([corner, *map(" ".join, levels)], _unwrapped(lines), levels)
