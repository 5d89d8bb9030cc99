"""A table's body: its columns, and its rows with their wrapped names joined."""

import re
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from ltmm.reports.pdf.geometry import Rule, Span, WordRun, nearest, overlap, rules_between
from ltmm.reports.pdf.lines import TextLine, stand_apart
from ltmm.reports.pdf.prose import UsualStyle, join_text, would_have_fitted
from ltmm.reports.pdf.wording import ends_in_month, is_figure, starts_mid_sentence

# Distances are in heights of the font.
SHARED_HEIGHT = -0.25  # Lines that overlap so far are one row, whose cells are centred on each other.
WRAP_GAP = 0.35  # The lines of one cell are no further apart.
_PADDING = 0.12  # Where rows are further apart than this, the lines of one cell are closer than rows.

_UNFINISHED = re.compile(
    r"(?i)(?:\b(?:and|or|of|to|for|from|in|on|at|by|with|the|a|per|before|after|under|attributable)"
    r"|[,&/–—-])$"
)


class BodyRow(NamedTuple):
    name: WordRun | None
    values: dict[int, WordRun]
    """By column."""


class Body(NamedTuple):
    columns: list[Span]
    """Without the row names' own."""
    rows: list[BodyRow]


def _cells(line: TextLine) -> list[WordRun]:
    """Words with a stretched or doubled space between them are one cell."""
    cells = line.runs[:1]
    for run in line.runs[1:]:
        last = cells[-1]
        if len(cells) == 1 and not is_figure(run.text) and not stand_apart(last, run):
            cells[-1] = last.joined(run)
        else:
            cells.append(run)
    return cells


def _split_names(lines: list[TextLine]) -> list[tuple[WordRun | None, list[WordRun]]]:
    """Each line's name and values. A name starts to the left of every value that follows a name."""
    rows = [_cells(line) for line in lines]
    values_start = min((cells[1].left for cells in rows if len(cells) > 1), default=float("inf"))
    leftmost = min(cells[0].left for cells in rows)
    named = any(not is_figure(cells[0].text) for cells in rows)
    split: list[tuple[WordRun | None, list[WordRun]]] = []
    for first, *rest in rows:
        if is_figure(first.text):
            is_name = named and first.right < values_start and first.left < (leftmost + values_start) / 2
        else:
            is_name = first.left < values_start - first.height or first.left <= leftmost
        split.append((first, rest) if is_name else (None, [first, *rest]))
    return split


def _columns(rows: list[list[WordRun]]) -> list[Span]:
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


def _placed(cells: list[WordRun], columns: list[Span]) -> dict[int, WordRun]:
    if len(cells) == len(columns):
        return dict(enumerate(cells))
    placed: dict[int, WordRun] = {}
    for cell in cells:
        position = nearest(cell, columns)
        placed[position] = placed[position].joined(cell) if position in placed else cell
    return placed


def _extent(row: BodyRow) -> WordRun:
    return reduce(WordRun.joined, [*filter(None, [row.name]), *row.values.values()])


def _has_figures(row: BodyRow) -> bool:
    return any(is_figure(run.text) for run in row.values.values())


def goes_on(first: WordRun, second: WordRun) -> bool:
    """Whether the wording shows that two lines are one phrase."""
    unclosed = first.text.count("(") > first.text.count(")")
    unfinished = unclosed or ends_in_month(first.text) or bool(_UNFINISHED.search(first.text))
    return unfinished or starts_mid_sentence(second.text.removeprefix("(")) or second.text.startswith("($")


class _Wrapping(NamedTuple):
    """What tells the lines of one row from two rows."""

    margin: float
    """Where the names' column ends."""
    row_gap: float
    """The least that is usual between two rows, in points."""
    rules: list[Rule]

    def _name_wraps(self, first: WordRun, second: WordRun) -> bool:
        """Whether a line without figures is the start of the next one's name, and not a heading over it."""
        if first.text.endswith(":"):
            return False
        if goes_on(first, second):
            return True
        if first.emphasis != second.emphasis or first.text.isupper() != second.text.isupper():
            return False
        if any(overlap(rule, second) > 0 for rule in rules_between(self.rules, first.middle, second.middle)):
            return False
        is_padded = self.row_gap > _PADDING * second.height
        if is_padded and second.top - first.bottom > self.row_gap - _PADDING * second.height / 2:
            return False
        return not would_have_fitted(first, second, self.margin)

    def is_one_row(self, above: BodyRow, below: BodyRow) -> bool:
        """Each is one line of the table."""
        upper, lower = _extent(above), _extent(below)
        gap = (lower.top - upper.bottom) / lower.height
        if gap < SHARED_HEIGHT:
            return True
        if gap > WRAP_GAP or (_has_figures(above) and _has_figures(below)):
            return False
        if above.name and below.name:
            if not above.values:
                return self._name_wraps(above.name, below.name)
            return not _has_figures(below) and goes_on(above.name, below.name)
        if not above.values:
            return True  # The figures stand under their name.
        shared = above.values.keys() & below.values.keys()
        if _has_figures(below):
            return bool(shared)
        return not below.name and any(goes_on(above.values[i], below.values[i]) for i in shared)


def _stacked(above: WordRun, below: WordRun, style: UsualStyle) -> WordRun:
    # The first line's left edge is the row's indentation.
    return above.joined(below)._replace(text=join_text(above.text, below.text, style), left=above.left)


def _merged(above: BodyRow, below: BodyRow, style: UsualStyle) -> BodyRow:
    values = above.values | below.values
    for i in above.values.keys() & below.values.keys():
        upper, lower = above.values[i], below.values[i]
        values[i] = _stacked(upper, lower, style)
    name = _stacked(above.name, below.name, style) if above.name and below.name else above.name or below.name
    return BodyRow(name, values)


def _clash(above: BodyRow, below: BodyRow) -> bool:
    shared = above.values.keys() & below.values.keys()
    return any(is_figure(above.values[i].text) or is_figure(below.values[i].text) for i in shared)


def read_body(lines: list[TextLine], rules: list[Rule], style: UsualStyle) -> Body:
    split = _split_names(lines)
    columns = _columns([values for _, values in split])
    gaps = [
        below.whole.top - above.whole.bottom
        for above, below in pairwise(lines)
        if above.figures and below.figures
    ]
    wrapping = _Wrapping(columns[0].left, min(gaps, default=0.0), rules)
    printed = [BodyRow(name, _placed(cells, columns)) for name, cells in split]
    rows = printed[:1]
    for above, below in pairwise(printed):
        if not _clash(rows[-1], below) and wrapping.is_one_row(above, below):
            rows[-1] = _merged(rows[-1], below, style)
        else:
            rows.append(below)
    return Body(columns, rows)
