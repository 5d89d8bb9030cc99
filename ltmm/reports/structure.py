"""Finding the tables in a grid, with their headers, row names and sections.

Cells are lined up by the positions that they cover, so merged cells, a filing's spacer columns and text
aligned with spaces all take one path.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ltmm.errors import LtmmError
from ltmm.reports.amounts import CURRENCY, is_amount, is_year, without_notes
from ltmm.reports.layout import MAX_COLUMNS, Cell, Paragraph, check_limit

Row = list[Cell]
_OPENS = re.compile(rf"(?:{CURRENCY}|\(| ){{1,4}}")
_CLOSES = re.compile(r"[)% ]{1,4}|[*†‡]{1,3}|\([a-z]\)")
_DATED = re.compile(r"(?<!\d)(?:19[5-9]|20[0-6])\d(?!\d)|\b(?i:fy|q[1-4]) ?'?\d{0,2}\b")
_ONLY_UNITS = re.compile(r"(?i)\(?(?:\W{0,3}|\w+ )in (?:thousands|millions|billions)\b.*|\(unaudited\)")


class Line(NamedTuple):
    name: str
    cells: list[Cell | None]
    section: str = ""
    """The heading that the row stands under."""


class Parts(NamedTuple):
    header: list[str]
    """The row names' column first."""
    lines: list[Line]


def _glued(row: Row) -> Row:
    """Filings give `$`, `)` and `%` cells of their own."""
    glued: Row = []
    for cell in row:
        last = glued[-1] if glued else None
        closes = last and _CLOSES.fullmatch(cell.text) and is_amount(last.text) and not is_year(last.text)
        if last and (closes or (_OPENS.fullmatch(last.text) and is_amount(last.text + cell.text))):
            glued[-1] = Cell(last.text + cell.text, last.start, cell.end, last.stored or cell.stored)
        else:
            glued.append(cell)
    return glued


def _has_figures(row: Row) -> bool:
    return any(is_amount(cell.text) and not is_year(cell.text) for cell in row[1:])


def _names_periods(cells: Row) -> bool:
    """Bare numbers such as 1985 and 2040 are amounts, unless they are close enough to be a table's years."""
    years = [int(cell.text[:4]) for cell in cells if is_year(cell.text)]
    close = all(abs(first - second) <= 5 for first, second in pairwise(years))
    return close and 2 * sum(bool(_DATED.search(cell.text)) for cell in cells) > len(cells)


def _sections(rows: list[Row]) -> Iterator[list[Row]]:
    """Split where a new header follows figures. The lone cells before it go with it, as its titles."""
    start, left, last_figures, gap = 0, 0, -1, False
    for i, row in enumerate(rows):
        if _has_figures(row) or (last_figures >= 0 and len(row) == 1 and is_amount(row[0].text)):
            left = min(left, row[0].end) if last_figures >= 0 else row[0].end
            last_figures, gap = i, False
        elif not row:
            gap = True
        elif last_figures >= 0 and (len(row) > 1 or _DATED.search(row[0].text)):
            unnamed = row[0].start >= left
            values = row if unnamed else row[1:]
            apart = gap or i > last_figures + 1
            dated = bool(values) and _names_periods(values)
            followed = any(map(_has_figures, rows[i + 1 : i + 5]))
            worded = len(row) > 1 and not any(is_amount(cell.text) for cell in values)
            if followed and ((dated and (unnamed or apart or worded)) or (gap and worded)):
                yield rows[start : last_figures + 1]
                start, last_figures = last_figures + 1, -1
    yield rows[start:]


def _side_by_side(rows: list[Row]) -> list[list[Row]]:
    """Split at an empty column that has figures to its left, and names and more figures to its right."""
    used = {cell.start: cell.end for row in rows for cell in row}
    body = [row for row in rows if _has_figures(row)]
    for (_, end), (start, _) in pairwise(sorted(used.items()) if len(used) <= MAX_COLUMNS else []):
        if end < start and not any(cell.start < start < cell.end for row in rows for cell in row):
            right = [[cell for cell in row if cell.start >= start] for row in body]
            named = [row for row in right if _has_figures(row) and re.match(r"[^\W\d]{3}", row[0].text)]
            left = [[cell for cell in row if cell.start < start] for row in rows]
            if len(named) > max(sum(map(bool, right)) // 2, 1) and any(map(_has_figures, left)):
                return [left, *_side_by_side([[cell for cell in row if cell.start >= start] for row in rows])]
    return [rows]


def _overlap(cell: Cell, column: tuple[int, int]) -> int:
    """Negative for the distance between them."""
    return min(cell.end, column[1]) - max(cell.start, column[0])


def _columns(body: list[Row]) -> list[tuple[int, int]]:
    """The ranges that the body's cells stand in. A cell across several widens none."""
    ranges = {(cell.start, cell.end) for row in body for cell in row}
    columns: list[tuple[int, int]] = []
    for start, end in sorted(ranges, key=lambda found: (found[1] - found[0], found)):
        met = [column for column in columns if column[0] < end and start < column[1]]
        if len(met) == 1:
            columns[columns.index(met[0])] = min(start, met[0][0]), max(end, met[0][1])
        elif not met:
            columns.append((start, end))
            check_limit(len(columns), MAX_COLUMNS, "columns in a table")
    return sorted(columns)


def _header_length(rows: list[Row]) -> int:
    """How many rows come before the first that has data."""
    figures = next((i for i, row in enumerate(rows) if _has_figures(row)), len(rows))
    left = min(row[0].end for row in rows[figures:] or rows)
    length = widest = 0
    dated = False
    for i, row in enumerate(rows[:figures]):
        values = row if row[0].start >= left else row[1:]
        if len(values) < len(row) and values and length:
            completes = len(values) > widest or (_names_periods(values) and not dated)
            if not (completes or _ONLY_UNITS.fullmatch(row[0].text)):
                break
        if values and not (is_year(row[0].text) and len(values) < len(row) and is_amount(values[0].text)):
            length, widest, dated = i + 1, max(widest, len(values)), dated or _names_periods(values)
    return length


def _spread(row: Row, columns: list[tuple[int, int]], below: list[str]) -> list[str]:
    """A header row's text over each column. `below` is what the rows under it gave."""
    if len(row) == len(columns):
        return [cell.text for cell in row]
    texts = [next((cell.text for cell in row if _overlap(cell, column) > 0), "") for column in columns]
    filled = [i for i, text in enumerate(texts) if text]
    if not any(below) or len(filled) != len(row) or not row:
        return texts
    # A merged cell, saved in a format that has none, stands over one column of its group.
    size, uneven = divmod(len(columns), len(row))
    if not uneven and all(position // size == group for group, position in enumerate(filled)):
        return [row[i // size].text for i in range(len(columns))]
    if len({below[i] for i in filled}) == 1 < len(filled) or _names_periods(row) or filled == [0]:
        for i in range(filled[0] + 1, len(texts)):
            texts[i] = texts[i] or texts[i - 1]
    return texts


def _name_columns(grid: list[list[Cell | None]]) -> int:
    """How many columns name the rows: those before the first with figures."""
    for count, column in enumerate(zip(*grid, strict=True)):
        texts = [cell.text for cell in column if cell]
        figures = sum(is_amount(text) and not is_year(text) for text in texts)
        if count and (2 * figures > len(texts) or (figures and all(map(is_amount, texts)))):
            return count
    return 1


def _with_sections(lines: list[Line]) -> list[Line]:
    """Drop the headings, and give their words to the rows that cannot be told apart without them."""
    counts = Counter(line.name.lower() for line in lines if any(line.cells))
    named, section = [], ""
    for line in lines:
        if not any(line.cells):
            section = line.name.rstrip(": ")
            continue
        name = line.name
        vague = counts[name.lower()] > 1 or name.lower() in ("", "basic", "diluted", "other", "net")
        if section and (vague or (_DATED.search(section) and not name.lower().startswith("total"))):
            name = f"{section}: {name or 'total'}"
        named.append(Line(name, line.cells, section))
        if not line.name or line.name.lower().startswith("total"):
            section = ""
    return named


def _parts(header_rows: list[Row], body: list[Row]) -> Parts:
    columns = _columns([row for row in body if len(row) > 1] or body)
    nearest: dict[tuple[int, int], int] = {}
    grid: list[list[Cell | None]] = []
    for row in body:
        grid.append([None] * len(columns))
        for cell in row:
            if cell[1:3] not in nearest:
                overlaps = [min(_overlap(cell, column), 1) for column in columns]
                nearest[cell[1:3]] = overlaps.index(max(overlaps))
            heading = len(row) == 1 and not is_amount(cell.text)
            position = 0 if heading else nearest[cell[1:3]]
            if there := grid[-1][position]:
                if is_amount(there.text) and is_amount(cell.text):
                    raise LtmmError(
                        f"row {row[0].text!r}: {there.text} and {cell.text} are in one column; line them up"
                    )
                cell = there._replace(text=f"{there.text} {cell.text}")
            grid[-1][position] = cell
    names = _name_columns(grid)
    corner, header = [], [""] * (len(columns) - names)
    stacked: list[list[str]] = [[] for _ in header]
    for row in reversed(header_rows):
        # In aligned text a long row name may reach under a header, so only the last `len(header)` cells count.
        over = [
            cell
            for cell in row
            if cell.start >= columns[names - 1][1]
            or (any(_overlap(cell, c) > 0 for c in columns[names : names + 1]) and cell.start > columns[0][0])
        ]
        corner += [cell.text for cell in reversed(row) if cell not in over]
        for texts, text in zip(stacked, _spread(over, columns[names:], header), strict=True):
            texts.append(without_notes(text))
        header = [" ".join(dict.fromkeys(filter(None, reversed(texts)))) for texts in stacked]
    lines = [
        Line(" ".join(without_notes(cell.text) for cell in row[:names] if cell), row[names:]) for row in grid
    ]
    return Parts([" ".join(dict.fromkeys(reversed(corner))), *header], _with_sections(lines))


def _as_text(rows: list[Row]) -> list[Paragraph]:
    return [Paragraph(" ".join(cell.text for cell in row)) for row in rows]


def find_tables(rows: list[Row]) -> Iterator[Paragraph | Parts]:
    """The grid's tables in order, with the titles and notes around them as paragraphs."""
    for side in _side_by_side(list(map(_glued, rows))):
        for section in _sections(side):
            filled = [row for row in section if row]
            last = max((i for i, row in enumerate(filled) if len(row) > 1), default=-1)
            while last + 1 < len(filled) and last >= 0 and is_amount(filled[last + 1][0].text):
                last += 1
            table = filled[: last + 1]
            if not any(is_amount(cell.text) for row in table[1:] or table for cell in row[1:]):
                yield from _as_text(filled)
                continue
            length = min(_header_length(table), len(table) - 1)
            left = min(row[0].end for row in table[length:])
            is_title = [len(row) == 1 and row[0].start < left for row in table[:length]]
            # Without a header, all but the last of the lone cells at the top are titles.
            while (
                not length
                and len(table[0]) == 1
                and (len(table[1]) == 1 or not table[0][0].text.endswith(":"))
            ):
                yield from _as_text([table.pop(0)])
            yield from _as_text([row for row, title in zip(table, is_title, strict=False) if title])
            header = [row for row, title in zip(table, is_title, strict=False) if not title]
            yield _parts(header, table[length:])
            yield from _as_text(filled[last + 1 :])
