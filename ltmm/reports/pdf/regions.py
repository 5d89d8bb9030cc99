"""Which of a column's lines are tables: where each one's headers begin, and where its rows end."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ltmm.quantities.amounts import is_year
from ltmm.reports.pdf.geometry import Run, Span, overlap
from ltmm.reports.pdf.headers import names_period
from ltmm.reports.pdf.lines import Line, is_figure, stand_apart

# Distances are in heights of the font.
_WIDEST_ROW_GAP = 3.0  # Tables leave a blank row or two between their sections.
_WIDEST_HEADER_GAP = 1.6  # And at most one between their headers.
_CENTRED = 1.0
_SHARED_HEIGHT = -0.2
_USUAL_COLUMN = 7.0
_UNEVEN = 2.0  # Times the step between a row's figures.
_MOST_LABELS = 8  # Lines without figures in a row: a few headings, and a long name that wraps.
_MOST_HEADERS = 12
_SENTENCE_WORDS = 8
_PROSE_SHARE = 0.6  # Of the column's width. No header is both so wide and so far left.

_UNITS = re.compile(r"(?i)\b(?:thousands|millions|billions)\b")
_NOTE_NUMBER = re.compile(r"\(\d{1,2}\)|\d{1,2}\.")


class Region(NamedTuple):
    headers: list[Line]
    body: list[Line]


def _gap(above: Line, below: Line) -> float:
    return (below.whole.top - above.whole.bottom) / min(above.whole.height, below.whole.height)


def _is_row(line: Line) -> bool:
    """A line of figures. Headers have a few too, such as the days of dates or the marks of notes."""
    if not line.figures:
        return False
    figures = [run.text for run in line.runs[1:] if is_figure(run.text)]
    others = len(line.runs) - 1 - len(figures)
    dated = sum(is_year(run.text) for run in line.runs)
    return not (all(map(_NOTE_NUMBER.fullmatch, figures)) and dated > 1 and others >= len(figures))


def _figures_start(line: Line) -> float:
    """A number at the line's start is a name, or the end of one, unless figures follow at the same pace."""
    first, *rest = [run for run in line.runs if is_figure(run.text)]
    if first is line.runs[0] and rest:
        pace = (
            (rest[-1].right - rest[0].right) / (len(rest) - 1)
            if len(rest) > 1
            else _USUAL_COLUMN * first.height
        )
        if rest[0].right - first.right > _UNEVEN * pace:
            return rest[0].left
    return first.left


def _is_split(line: Line) -> bool:
    return any(map(stand_apart, line.runs, line.runs[1:]))


def _is_prose(line: Line, figures_start: float, column: Span) -> bool:
    """Text that runs from the names' side on over the figures."""
    whole = line.whole
    if whole.right <= figures_start or whole.left >= figures_start:
        return False
    if _is_split(line):
        return any(run.right - run.left > _PROSE_SHARE * (column.right - column.left) for run in line.runs)
    return whole.left < (column.left + figures_start) / 2


def _is_label(line: Line, figures_start: float) -> bool:
    return line.whole.right <= figures_start


def _is_sentence(line: Line) -> bool:
    text = line.whole.text
    return text.count(" ") >= _SENTENCE_WORDS and text.endswith((".", "follows:"))


def _is_data(line: Line, above: Line, figures_start: float) -> bool:
    """A row without an amount: `Maturity | 2031 | 2029`, `Rate | 1% - 3% | n/a`, or a cell's second line."""
    values = [run.text for run in line.runs if run.right > figures_start]
    if len(values) == 1 and is_figure(values[0]):
        return True
    if any(map(names_period, values)) or _gap(above, line) > _CENTRED:
        return False
    named = len(values) < len(line.runs)
    return named and all(re.search(r"\d|(?i:^n/?[am]$)|^\W+$", value) for value in values)


def _body_end(lines: list[Line], first: int, column: Span) -> int:
    figures_start = _figures_start(lines[first])
    last, last_row = first, lines[first]
    for i in range(first + 1, len(lines)):
        line = lines[i]
        if _gap(lines[i - 1], line) > _WIDEST_ROW_GAP or i - last > _MOST_LABELS:
            break
        if _is_row(line):
            last, last_row, figures_start = i, line, min(figures_start, _figures_start(line))
        elif _is_label(line, figures_start):
            if _is_sentence(line):
                break
        elif _is_prose(line, figures_start, column):
            # A long heading within the table may reach over the figures, but not a paragraph.
            followed = i + 1 < len(lines) and (
                _is_row(lines[i + 1]) or _is_label(lines[i + 1], figures_start)
            )
            if _is_sentence(line) or not followed:
                break
        elif _is_data(line, lines[i - 1], figures_start):
            last = i
        elif _is_wrapped_cell(lines, i, last_row, figures_start):
            last = i
        else:
            break
    # The last row's name may go on below its figures.
    while last + 1 < len(lines) and _is_label(lines[last + 1], figures_start):
        below = lines[last + 1]
        if _gap(lines[last], below) > (0.3 if below.whole.text[0].islower() else -0.2):
            break
        last += 1
    return last + 1


def _is_wrapped_cell(lines: list[Line], i: int, last_row: Line, figures_start: float) -> bool:
    """Words among the figures that are another line of a row's cell, and not a new header."""
    line, following = lines[i], lines[i + 1 : i + 2]
    if _is_row(lines[i - 1]) and _gap(lines[i - 1], line) < _SHARED_HEIGHT:
        return True
    if any(_is_row(below) and _gap(line, below) < _SHARED_HEIGHT for below in following):
        return True
    cells = [run for run in line.runs if run.right > figures_start]
    if _gap(lines[i - 1], line) > _CENTRED or any(names_period(cell.text) for cell in cells):
        return False
    worded = [
        run
        for row in [last_row, *filter(_is_row, following)]
        for run in row.runs[1:]
        if not is_figure(run.text)
    ]
    figures = [run for run in last_row.runs if is_figure(run.text)]
    return all(_meets(cell, worded) and not _meets(cell, figures) for cell in cells)


def _meets(run: Run, others: list[Run]) -> bool:
    return any(overlap(run, other) > 0 for other in others)


def _is_title(line: Line, figures: Span, column: Span) -> bool:
    """Centred on the page, not over the figures."""
    whole = line.whole
    if _is_split(line):
        return False
    off_page, off_figures = abs(whole.centre - column.centre), abs(whole.centre - figures.centre)
    return (
        off_page < _CENTRED * whole.height
        and off_page < off_figures
        and not (names_period(whole.text) and whole.left >= figures.left)
    )


def _region_start(lines: list[Line], floor: int, first: int, end: int, column: Span) -> tuple[int, int]:
    """Where the headers start, and where the body does: its first lines may be headings without figures."""
    rows = [line for line in lines[first:end] if _is_row(line)]
    figures = Span(min(map(_figures_start, rows)), max(line.whole.right for line in rows))
    body = first
    while body > floor and first - body < _MOST_LABELS:
        line = lines[body - 1]
        if _gap(line, lines[body]) > _WIDEST_ROW_GAP or _is_sentence(line):
            break
        long_label = (
            _is_prose(line, figures.left, column)
            and body - 1 > floor
            and _is_split(lines[body - 2])
            and not _is_prose(lines[body - 2], figures.left, column)
        )
        if not (long_label or (_is_label(line, figures.left) and not _is_split(line))):
            break
        body -= 1
    start = body
    for i in range(body - 1, max(floor, body - _MOST_HEADERS) - 1, -1):
        line = lines[i]
        widest = _WIDEST_ROW_GAP if i == body - 1 else _WIDEST_HEADER_GAP
        if _gap(line, lines[i + 1]) > widest or _is_prose(line, figures.left, column):
            break
        if _is_label(line, figures.left) and not _is_split(line):
            if _gap(line, lines[i + 1]) > 0.3 or start - i > 2:
                break
        elif _is_title(line, figures, column):
            break
        else:
            start = i
    if start == body:
        # With no headers above them, only the labels that stand close are the table's.
        body = first
        while body > start and _gap(lines[body - 1], lines[body]) < _CENTRED:
            body -= 1
        start = body
    return start, body


def find_regions(lines: list[Line], column: Span) -> Iterator[list[Line] | Region]:
    """The tables, and the stretches of prose between them."""
    done = i = 0
    while i < len(lines):
        if not _is_row(lines[i]):
            i += 1
            continue
        end = _body_end(lines, i, column)
        start, body = _region_start(lines, done, i, end, column)
        if start > done:
            yield lines[done:start]
        yield Region(lines[start:body], lines[body:end])
        done = i = end
    if done < len(lines):
        yield lines[done:]
