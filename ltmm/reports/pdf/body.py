"""A table's body: its columns, and its rows with their wrapped names joined."""

import re
from typing import NamedTuple

from ltmm.reports.pdf.geometry import Run, Span, overlap
from ltmm.reports.pdf.lines import Line, is_figure, stand_apart
from ltmm.reports.pdf.prose import Style, join_text, would_have_fitted

# Distances are in heights of the font.
_SHARED_HEIGHT = -0.25  # Lines that overlap so far are one row, whose cells are centred on each other.
_WRAP_GAP = 0.35  # The lines of one cell are no further apart.

_UNFINISHED = re.compile(
    r"(?i)(?:\b(?:and|or|of|to|for|from|in|on|at|by|with|the|a|per|before|after|under|net of|attributable)|[,&/–—-])$"
)


class Row(NamedTuple):
    name: Run | None
    values: dict[int, Run]
    """By column."""


class Body(NamedTuple):
    columns: list[Span]
    """Without the row names' own."""
    rows: list[Row]


def _cells(line: Line) -> list[Run]:
    """Words with a stretched or doubled space between them are one cell."""
    cells = line.runs[:1]
    for run in line.runs[1:]:
        last = cells[-1]
        worded = not is_figure(last.text) and not is_figure(run.text)
        if worded and len(cells) == 1 and not stand_apart(last, run):
            cells[-1] = last.joined(run)
        else:
            cells.append(run)
    return cells


def _split_names(lines: list[Line]) -> list[tuple[Run | None, list[Run]]]:
    """Each line's name and values. A name starts to the left of every value that follows a name."""
    rows = [_cells(line) for line in lines]
    values_start = min((cells[1].left for cells in rows if len(cells) > 1), default=float("inf"))
    leftmost = min(cells[0].left for cells in rows)
    named = any(not is_figure(cells[0].text) for cells in rows)
    split: list[tuple[Run | None, list[Run]]] = []
    for first, *rest in rows:
        if is_figure(first.text):
            is_name = named and first.right < values_start and first.left < (leftmost + values_start) / 2
        else:
            is_name = first.left < values_start - first.height or first.left <= leftmost
        split.append((first, rest) if is_name else (None, [first, *rest]))
    return split


def _columns(rows: list[list[Run]]) -> list[Span]:
    """The fullest rows lay the columns down, and the others widen them or add to them."""
    columns: list[Span] = []
    for cells in sorted(rows, key=len, reverse=True):
        for cell in cells:
            met = [
                i for i, column in enumerate(columns) if column.left < cell.right and cell.left < column.right
            ]
            if not met:
                columns.append(Span(cell.left, cell.right))
            elif len(met) == 1:
                column = columns[met[0]]
                columns[met[0]] = Span(min(column.left, cell.left), max(column.right, cell.right))
    return sorted(columns)


def _placed(cells: list[Run], columns: list[Span]) -> dict[int, Run]:
    if len(cells) == len(columns):
        return dict(enumerate(cells))
    placed: dict[int, Run] = {}
    for cell in cells:
        overlaps = [overlap(cell, column) for column in columns]
        position = overlaps.index(max(overlaps))
        placed[position] = placed[position].joined(cell) if position in placed else cell
    return placed


def _extent(row: Row) -> tuple[float, float]:
    runs = [*filter(None, [row.name]), *row.values.values()]
    return min(run.top for run in runs), max(run.bottom for run in runs)


def _wraps(first: Run, second: Run, margin: float) -> bool:
    """Whether a line without figures is the start of the next one's name, and not a heading over it."""
    if second.top - first.bottom > _WRAP_GAP * second.height or first.text.endswith(":"):
        return False
    if (
        second.text[0].islower()
        or _UNFINISHED.search(first.text)
        or first.text.count("(") > first.text.count(")")
    ):
        return True
    if first.emphasised != second.emphasised or first.text.isupper() != second.text.isupper():
        return False
    return not would_have_fitted(first, second, margin)


def _is_one_row(above: Row, below: Row, last_line: Run | None, margin: float) -> bool:
    if any(
        is_figure(above.values[i].text) and is_figure(below.values[i].text)
        for i in above.values.keys() & below.values.keys()
    ):
        return False
    (_, bottom), (top, lowest) = _extent(above), _extent(below)
    gap = (top - bottom) / (lowest - top)
    if gap < _SHARED_HEIGHT:
        return True
    if not (last_line and below.name):
        return False
    if not above.values:
        return _wraps(last_line, below.name, margin)
    # The figures stand on the name's first line.
    goes_on = below.name.text[0].islower() or _UNFINISHED.search(last_line.text)
    return not below.values and gap < _WRAP_GAP and bool(goes_on)


def _stacked(above: Run | None, below: Run | None, style: Style) -> Run | None:
    if not (above and below):
        return above or below
    # The first line's left edge is the row's indentation.
    return above.joined(below)._replace(text=join_text(above.text, below.text, style), left=above.left)


def read_body(lines: list[Line], style: Style) -> Body:
    split = _split_names(lines)
    columns = _columns([values for _, values in split])
    margin = columns[0].left
    rows: list[Row] = []
    last_line = None
    for name, cells in split:
        row = Row(name, _placed(cells, columns))
        if rows and _is_one_row(rows[-1], row, last_line, margin):
            above = rows.pop()
            values = above.values | row.values
            for i in above.values.keys() & row.values.keys():
                values[i] = above.values[i].joined(row.values[i])
            row = Row(_stacked(above.name, name, style), values)
        rows.append(row)
        last_line = name
    return Body(columns, rows)
