"""Pages set in columns of text, cut into parts that each read from the top down."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from ltmm.reports.pdf.lines import TextLine, gather_lines
from ltmm.reports.pdf.wording import is_figure

_FEWEST_LINES = 3  # That must share a column's left edge, and that must flow on in it.
_PROSE_WORDS = 4  # On a line of the narrowest column. Fewer are a label.
_NARROWEST_COLUMN = 100  # Points.
_EDGE_SLACK = 2  # Points by which the lines of a column may start apart.
_NARROWEST_GUTTER = 6  # Points.
_BLANK = 0.8  # Heights of the font. So much white across both columns may be their end.


def _edges(lines: list[TextLine]) -> list[int]:
    """Where many runs of words start well into the page, the commonest first."""
    left = min(line.whole.left for line in lines) + _NARROWEST_COLUMN
    right = max(line.whole.right for line in lines) - _NARROWEST_COLUMN
    runs = (run for line in lines for run in line.runs)
    starts = Counter(round(run.left) for run in runs if left < run.left < right and run.text[0].isalpha())
    return [edge for edge, count in starts.most_common() if count >= _FEWEST_LINES]


def _flows_on(text: str) -> bool:
    """Whether it is the middle of a sentence."""
    return text[0].islower() and text.count(" ") + 1 >= _PROSE_WORDS


def _flowing(lines: list[TextLine]) -> int:
    return sum(_flows_on(run.text) for line in lines for run in line.runs)


def _crosses(line: TextLine, edge: int) -> bool:
    """With its words, or as a row whose name is on one side and whose figures are on the other."""
    left = [run for run in line.runs if run.left < edge - _EDGE_SLACK]
    if not left:
        return False
    if left[-1].right > edge - _NARROWEST_GUTTER:
        return True
    right = line.runs[len(left) :]
    is_prose = left[-1].right > edge - _NARROWEST_COLUMN / 2 and left[-1].text.count(" ") >= _PROSE_WORDS
    return bool(right) and is_figure(right[0].text) and not is_prose


def _bands(lines: list[TextLine], edge: int) -> Iterator[tuple[int, int]]:
    """The stretches of lines that leave a gutter free, less any heading or headers of what comes next."""
    start = 0
    for crossed, group in groupby(lines, key=lambda line: _crosses(line, edge)):
        end = start + len(list(group))
        if not crossed:
            blanks = [
                i
                for i in range(start + 1, end)
                if lines[i].whole.top - lines[i - 1].whole.bottom > _BLANK * lines[i].whole.height
            ]
            leads_on = blanks and end < len(lines) and not _flowing(lines[blanks[-1] : end])
            yield start, blanks[-1] if leads_on else end
        start = end


def _is_prose(lines: list[TextLine]) -> bool:
    """Sentences flow from line to line, and no figures stand beside them."""
    return sum(_flows_on(line.whole.text) and not line.figures for line in lines) >= _FEWEST_LINES


def _is_table(lines: list[TextLine]) -> bool:
    """With row names of its own."""
    return sum(bool(line.figures) and line.runs[0].text[0].isalpha() for line in lines) >= _FEWEST_LINES


def _are_staggered(band: list[TextLine], edge: int) -> bool:
    """Whether both sides have rows of figures, at heights of their own."""
    starts = [[run.left for run in line.runs if is_figure(run.text)] for line in band if line.figures]
    left = sum(figures[-1] < edge for figures in starts)
    right = sum(figures[0] >= edge for figures in starts)
    both = len(starts) - left - right
    return min(left, right) >= max(both, _FEWEST_LINES)


def _columns(band: list[TextLine], edge: int) -> list[list[TextLine]] | None:
    """The two sides of a gutter, unless it is only the gap between a table's columns.

    Two tables whose rows are level stay one grid, for whoever reads the grid to part.
    """
    staggered = _are_staggered(band, edge)
    if _flowing(band) < _FEWEST_LINES and not staggered:
        return None
    runs = [run for line in band for run in line.runs]
    sides = [
        gather_lines([run for run in runs if run.left < edge - _EDGE_SLACK]),
        gather_lines([run for run in runs if run.left >= edge - _EDGE_SLACK]),
    ]
    stand_alone = all(_is_prose(side) or _is_table(side) for side in sides)
    return sides if stand_alone and (staggered or any(map(_is_prose, sides))) else None


def in_reading_order(lines: list[TextLine]) -> list[list[TextLine]]:
    if not lines:
        return []
    for edge in _edges(lines):
        for start, end in _bands(lines, edge):
            if columns := _columns(lines[start:end], edge):
                parts = [lines[:start], *columns, lines[end:]]
                return [column for part in parts for column in in_reading_order(part)]
    return [lines]
