"""Pages set in columns of text, cut into parts that each read from the top down."""

from collections import Counter
from itertools import groupby

from ltmm.reports.pdf.geometry import Run
from ltmm.reports.pdf.lines import Line, gather_lines

_FEWEST_LINES = 3  # That must share a column's left edge, and that must flow on in it.
_PROSE_WORDS = 4  # On a line of the narrowest column. Fewer are a label.
_NARROWEST_COLUMN = 100  # Points.
_EDGE_SLACK = 2  # Points by which the lines of a column may start apart.
_NARROWEST_GUTTER = 6  # Points.


def _edges(lines: list[Line]) -> list[int]:
    """Where many runs of words start well into the page, the commonest first."""
    left = min(line.whole.left for line in lines) + _NARROWEST_COLUMN
    right = max(line.whole.right for line in lines) - _NARROWEST_COLUMN
    starts = Counter(
        round(run.left)
        for line in lines
        for run in line.runs
        if left < run.left < right and run.text[0].isalpha()
    )
    return [edge for edge, count in starts.most_common() if count >= _FEWEST_LINES]


def _crosses(line: Line, edge: int) -> bool:
    return any(run.left < edge - _EDGE_SLACK and run.right > edge - _NARROWEST_GUTTER for run in line.runs)


def _is_prose(lines: list[Line]) -> bool:
    """Sentences flow from line to line, and no figures stand beside them."""
    flowing = [line for line in lines if line.whole.text[0].islower() and not line.figures]
    return sum(line.whole.text.count(" ") + 1 >= _PROSE_WORDS for line in flowing) >= _FEWEST_LINES


def _is_table(lines: list[Line]) -> bool:
    """With row names of its own."""
    return sum(bool(line.figures) and line.runs[0].text[0].isalpha() for line in lines) >= _FEWEST_LINES


def _columns(band: list[Line], edge: int) -> list[list[Line]] | None:
    """The two sides of a gutter, unless it is only the gap between a table's columns."""
    if (
        sum(run.text[0].islower() and run.text.count(" ") > 1 for line in band for run in line.runs)
        < _FEWEST_LINES
    ):
        return None
    sides: tuple[list[Run], list[Run]] = [], []
    for line in band:
        for run in line.runs:
            sides[run.left >= edge - _EDGE_SLACK].append(run)
    left, right = map(gather_lines, sides)
    if _is_prose(left) and (_is_prose(right) or _is_table(right)):
        return [left, right]
    return [left, right] if _is_table(left) and _is_prose(right) else None


def in_reading_order(lines: list[Line]) -> list[list[Line]]:
    if not lines:
        return []
    for edge in _edges(lines):
        done = 0
        for crossed, group in groupby(lines, key=lambda line: _crosses(line, edge)):
            band = list(group)
            if not crossed and (columns := _columns(band, edge)):
                parts = [lines[:done], *columns, lines[done + len(band) :]]
                return [column for part in parts for column in in_reading_order(part)]
            done += len(band)
    return [lines]
