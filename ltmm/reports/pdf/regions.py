"""Which of a column's lines are tables: where each one's headers begin, and where its rows end."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ltmm.quantities.amounts import is_year
from ltmm.reports.pdf.body import SHARED_HEIGHT, WRAP_GAP, goes_on
from ltmm.reports.pdf.geometry import Span, WordRun, overlap
from ltmm.reports.pdf.lines import TextLine, is_close_set, stand_apart
from ltmm.reports.pdf.wording import is_figure, names_period

# Distances are in heights of the font.
_WIDEST_ROW_GAP = 3.0  # Tables leave a blank row or two between their sections.
_WIDEST_HEADER_GAP = 1.6  # And at most one between their headers.
_NEXT_ROW = 1.0  # Less than this is padding, and not a blank row.
_IN_LINE = 1.0  # Edges or centres that are meant to agree differ by no more than a bracket and a `%`.
_USUAL_COLUMN = 7.0  # Its width, for a row with too few figures to show it.
_UNEVEN = 2.0  # Times the step between a row's figures.

_MOST_LABELS = 16  # Lines without figures in a row: a few headings, and a class of stock with all its terms.
_MOST_WIDE_LABELS = 3  # Of them, those that reach over the figures. More are a paragraph.
_MOST_HEADERS = 12  # Lines. A narrow column may have a word on each.
_MOST_CORNER_LINES = 2  # That stand alone between two lines of headers.
_MOST_IN_PROSE = 2  # Figures that stand alone in a justified line, as in `Note 4 –`.
_SENTENCE_WORDS = 8  # Something shorter with a full stop may be a name.
_PROSE_SHARE = 0.6  # Of the column's width. No header is so wide.

_NOTE_NUMBER = re.compile(r"\(\d{1,2}\)")
_SENTENCE_END = re.compile(r"(?:\b[a-z\d]+\)?\.|\b(?:follows|following|below)\b.*:)$")  # Not `Inc.`
_DATUM = re.compile(r"\d|(?i:^n/?[am]$)|^\W+$")


class Region(NamedTuple):
    headers: list[TextLine]
    body: list[TextLine]


def _gap(above: TextLine, below: TextLine) -> float:
    return (below.whole.top - above.whole.bottom) / min(above.whole.height, below.whole.height)


def _figures(line: TextLine) -> list[WordRun]:
    return [run for run in line.runs if is_figure(run.text)]


def _is_row(line: TextLine) -> bool:
    """A line of figures, other than years with the numbers of their footnotes."""
    if not line.figures:
        return False
    years = sum(is_year(run.text) for run in line.runs)
    return years < 2 or not all(_NOTE_NUMBER.fullmatch(run.text) for run in _figures(line))


def _figures_start(row: TextLine) -> float:
    """A number at a row's start is its name, or the end of it, unless figures follow at the same pace."""
    first, *rest = _figures(row)
    if first is not row.runs[0] or not rest:
        return first.left
    step = (rest[-1].right - rest[0].right) / (len(rest) - 1) if rest[1:] else _USUAL_COLUMN * first.height
    return rest[0].left if rest[0].right - first.right > _UNEVEN * step else first.left


def _is_split(line: TextLine) -> bool:
    return any(map(stand_apart, line.runs, line.runs[1:]))


def _is_sentence(line: TextLine) -> bool:
    return line.whole.text.count(" ") >= _SENTENCE_WORDS and bool(_SENTENCE_END.search(line.whole.text))


def _meets(run: WordRun, others: list[WordRun]) -> bool:
    return any(overlap(run, other) > 0 for other in others)


def _resumes(row: TextLine, last_row: TextLine, between: TextLine) -> bool:
    """Whether a table goes on after wide text. After a sentence, one column in line may be chance."""
    figures, ends = _figures(row), [figure.right for figure in _figures(last_row)]
    has_as_many_columns = len(figures) > 1 and len(figures) == len(ends)
    if _SENTENCE_END.search(between.whole.text) and not has_as_many_columns:
        return False
    return all(any(abs(run.right - end) < _IN_LINE * run.height for end in ends) for run in figures)


class _Sides(NamedTuple):
    """A table's two sides: its names, and its figures."""

    column: Span
    figures_start: float

    def is_label(self, line: TextLine) -> bool:
        return line.whole.right <= self.figures_start

    def is_wide(self, line: TextLine) -> bool:
        """Text that runs from the names' side on over the figures."""
        if self.is_label(line):
            return False
        if _is_split(line):
            widest = _PROSE_SHARE * (self.column.right - self.column.left)
            crossing = [run for run in line.runs if run.left < self.figures_start < run.right]
            return any(run.right - run.left > widest for run in crossing)
        return line.whole.left < (self.column.left + self.figures_start) / 2

    def values(self, line: TextLine) -> list[WordRun]:
        return [run for run in line.runs if run.right > self.figures_start]

    def is_data(self, line: TextLine, above: TextLine) -> bool:
        """A row with no amount that stands apart, such as `Rate | 1% - 3% | n/a`, or a bare total."""
        texts = [run.text for run in self.values(line)]
        if len(texts) == 1 and is_figure(texts[0]):
            return True
        if any(map(names_period, texts)) or _gap(above, line) > _NEXT_ROW:
            return False
        return len(texts) < len(line.runs) and all(map(_DATUM.search, texts))

    def is_wrapped_cell(self, line: TextLine, above: TextLine, rows: list[TextLine]) -> bool:
        """Words among the figures that are another line of a cell in one of the rows beside them."""
        if any(max(_gap(row, line), _gap(line, row)) < SHARED_HEIGHT for row in rows):
            return True
        cells = self.values(line)
        if _gap(above, line) > _NEXT_ROW or any(names_period(cell.text) for cell in cells):
            return False
        worded = [run for row in rows for run in self.values(row) if not is_figure(run.text)]
        return all(_meets(cell, worded) and not _meets(cell, _figures(rows[0])) for cell in cells)


def _body_end(lines: list[TextLine], first: int, column: Span) -> int:
    last, last_row = first, lines[first]
    wide: list[TextLine] = []  # The lines since the last row that could be prose.
    sides = _Sides(column, _figures_start(last_row))
    for i in range(first + 1, len(lines)):
        above, line = lines[i - 1], lines[i]
        if _gap(above, line) > _WIDEST_ROW_GAP or i - last > _MOST_LABELS or len(wide) > _MOST_WIDE_LABELS:
            break
        if _is_row(line):
            if wide and not _resumes(line, last_row, wide[-1]):
                break
            last, last_row, wide = i, line, []
            sides = _Sides(column, min(sides.figures_start, _figures_start(line)))
        elif sides.is_label(line) or sides.is_wide(line):
            ends_prose = _is_sentence(line) or (wide and _SENTENCE_END.search(line.whole.text))
            if sides.is_wide(line) or ends_prose:
                wide.append(line)
        elif not wide and (
            sides.is_data(line, above)
            or sides.is_wrapped_cell(line, above, [last_row, *filter(_is_row, lines[i + 1 : i + 2])])
        ):
            last = i
        else:
            break
    # The last row's name may go on below its figures.
    for below in lines[last + 1 :]:
        widest = WRAP_GAP if goes_on(lines[last].runs[0], below.whole) else SHARED_HEIGHT
        if not sides.is_label(below) or _gap(lines[last], below) > widest:
            break
        last += 1
    return last + 1


def _under_headers(lines: list[TextLine], floor: int, i: int, sides: _Sides) -> bool:
    """Whether one of the lines just above this one has several cells over the figures."""
    above = lines[max(floor, i - _MOST_CORNER_LINES) : i]
    return any(_is_split(line) and sides.values(line) and not sides.is_wide(line) for line in above)


def _body_start(lines: list[TextLine], floor: int, first: int, sides: _Sides) -> int:
    """Before its first figures, the body may have headings and the first lines of a name."""
    start = first
    while start > max(floor, first - _MOST_LABELS):
        line = lines[start - 1]
        if _gap(line, lines[start]) > _WIDEST_ROW_GAP or _is_sentence(line):
            break
        if not (
            sides.is_label(line) or (sides.is_wide(line) and _under_headers(lines, floor, start - 1, sides))
        ):
            break
        start -= 1
    return start


def _is_title(line: TextLine, figures: Span, column: Span) -> bool:
    """Centred on the page, not over the figures."""
    whole = line.whole
    if _is_split(line) or (names_period(whole.text) and whole.left >= figures.left):
        return False
    off_page, off_figures = abs(whole.centre - column.centre), abs(whole.centre - figures.centre)
    return off_page < _IN_LINE * whole.height and off_page < off_figures


def _headers_start(lines: list[TextLine], floor: int, body: int, sides: _Sides, figures: Span) -> int:
    start = body
    for i in reversed(range(max(floor, body - _MOST_HEADERS), body)):
        line, gap = lines[i], _gap(lines[i], lines[i + 1])
        if gap > (_WIDEST_ROW_GAP if i == body - 1 else _WIDEST_HEADER_GAP) or sides.is_wide(line):
            break
        if sides.is_label(line) and not _is_split(line):
            if gap > WRAP_GAP or start - i > _MOST_CORNER_LINES:
                break
        elif _is_title(line, figures, sides.column) and not _under_headers(lines, floor, i, sides):
            break
        else:
            start = i
    return start


def find_regions(lines: list[TextLine], column: Span) -> Iterator[list[TextLine] | Region]:
    """The tables, and the stretches of prose between them."""
    done = 0
    for first, line in enumerate(lines):
        if first < done or not _is_row(line):
            continue
        end = _body_end(lines, first, column)
        rows = list(filter(_is_row, lines[first:end]))
        if len(rows) == 1 and is_close_set(line.runs) and len(_figures(line)) <= _MOST_IN_PROSE:
            continue
        figures = Span(min(map(_figures_start, rows)), max(row.whole.right for row in rows))
        sides = _Sides(column, figures.left)
        body = _body_start(lines, done, first, sides)
        start = _headers_start(lines, done, body, sides, figures)
        if start == body:  # With no headers above them, only the labels that stand close are the table's.
            apart = [i + 1 for i in range(body, first) if _gap(lines[i], lines[i + 1]) > _NEXT_ROW]
            body = max(apart, default=body)
            while body < first and lines[body].whole.text[0].islower():  # The end of the paragraph above.
                body += 1
            start = body
        if start > done:
            yield lines[done:start]
        yield Region(lines[start:body], lines[body:end])
        done = end
    if done < len(lines):
        yield lines[done:]
