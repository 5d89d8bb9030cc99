"""A table's headers: which lines are one cell, and how the cells stand above each other."""

import re
from typing import NamedTuple

from ltmm.quantities.amounts import is_year
from ltmm.quantities.units import PLURAL_SCALE
from ltmm.reports.pdf.geometry import Rule, Span, WordRun, nearest, overlap, rules_between
from ltmm.reports.pdf.lines import TextLine
from ltmm.reports.pdf.prose import UsualStyle, join_text
from ltmm.reports.pdf.spanning import Header, place_headers
from ltmm.reports.pdf.wording import names_period

# Distances are in heights of the font.
_ALIGNED = 0.5  # The lines of one cell share a centre or an edge, but for a space or a footnote's mark.
_LINE_GAP = 0.45  # They may each be a row of the table, with its padding.
_SAME_ROW = 0.6  # The cells of one row end this nearly level.
_DOUBLE_SPACE = 0.6  # Or one that does not break, which some fonts draw wide.
_CENTRED = 1.5  # The first column starts further left than its figures show.

_UNITS = re.compile(rf"(?i)\(.*\b{PLURAL_SCALE}\b.*\)")


class Headers(NamedTuple):
    corner: WordRun | None
    """What stands over the row names."""
    rows: list[list[Header]]


def _heads_years(run: WordRun, year: WordRun, line: list[WordRun], years: list[WordRun]) -> bool:
    """`December 31,` over the middle one of three years is not just that one's first line."""
    position = years.index(year)
    bare = [
        other
        for other in years[max(position - 1, 0) : position + 2]
        if is_year(other.text) and not any(overlap(above, other) > 0 for above in line)
    ]
    return is_year(year.text) and len(bare) >= (1 if names_period(run.text) else 2)


def _is_first_line(run: WordRun, under: WordRun, rules: list[Rule]) -> bool:
    offset = min(abs(run.centre - under.centre), abs(run.right - under.right), abs(run.left - under.left))
    heads_words = names_period(run.text) and under.text[0].isalpha() and not names_period(under.text)
    widest = _LINE_GAP / 2 if heads_words else _LINE_GAP  # A period is likelier to span the columns.
    if offset > _ALIGNED * run.height or under.top - run.bottom > widest * run.height:
        return False
    between = rules_between(rules, run.middle, under.middle)
    return not any(overlap(rule, run) > 0 and not rule.shading for rule in between)


def _cells(lines: list[list[WordRun]], rules: list[Rule], style: UsualStyle) -> list[WordRun]:
    """Join the lines of each cell, from the bottom up."""
    cells: dict[WordRun, WordRun] = {}  # By the first line so far.
    for line in reversed(lines):
        near = sorted(
            (top for top in cells if top.top - line[0].bottom < top.height), key=lambda top: top.left
        )
        for run in line:
            met = [top for top in near if overlap(run, top) > 0 and top in cells]
            if (
                len(met) == 1
                and _is_first_line(run, met[0], rules)
                and not _heads_years(run, met[0], line, near)
            ):
                rest = cells.pop(met[0])
                cells[run] = run.joined(rest)._replace(text=join_text(run.text, rest.text, style))
            else:
                cells[run] = run
    return list(cells.values())


def _rows(cells: list[WordRun], height: float) -> list[list[WordRun]]:
    """From the bottom up."""
    rows: list[list[WordRun]] = []
    for cell in sorted(cells, key=lambda cell: -cell.bottom):
        if rows and rows[-1][0].bottom - cell.bottom < _SAME_ROW * height:
            rows[-1].append(cell)
        else:
            rows.append([cell])
    return [sorted(row, key=lambda cell: cell.left) for row in rows]


def _levels(headers: list[Header]) -> list[list[Header]]:
    """From the top down, each header just above those that it covers. `headers` come from the bottom up."""
    levels: list[dict[range, WordRun]] = []
    heights: dict[int, int] = {}
    for run, columns in headers:
        level = max(heights.get(column, 0) for column in columns)
        if level and columns in levels[level - 1]:  # Two over the very same columns are one.
            levels[level - 1][columns] = run.joined(levels[level - 1][columns])
            continue
        if level == len(levels):
            levels.append({})
        levels[level][columns] = run
        heights |= dict.fromkeys(columns, level + 1)
    return [
        [Header(level[columns], columns) for columns in sorted(level, key=min)] for level in reversed(levels)
    ]


def _phrases(runs: list[WordRun], columns: list[Span]) -> list[WordRun]:
    """Rejoin the words of a header that has a wide space in it."""
    phrases = runs[:1]
    for run in runs[1:]:
        last = phrases[-1]
        together = run.text[0].islower() or nearest(last, columns) == nearest(run, columns)
        if together and run.left - last.right < _DOUBLE_SPACE * run.height:
            phrases[-1] = last.joined(run)
        else:
            phrases.append(run)
    return phrases


def _is_table_note(line: TextLine, columns: list[Span], at_top: bool) -> bool:
    """Units that are the whole table's, and not those of the columns that they happen to stand over."""
    if len(line.runs) > 1 or not _UNITS.fullmatch(line.whole.text):
        return False
    middle = Span(columns[0].left, columns[-1].right).centre
    return at_top or abs(line.whole.centre - middle) < _CENTRED * line.whole.height


def read_headers(
    lines: list[TextLine], columns: list[Span], names: Span, rules: list[Rule], style: UsualStyle
) -> Headers:
    boundary = (names.right + columns[0].left) / 2
    corner: WordRun | None = None
    over_values: list[list[WordRun]] = []
    for line in lines:
        over_names = [
            run
            for run in line.runs
            if run.centre < boundary and (run.right < columns[0].left or run.left < names.left + run.height)
        ]
        if _is_table_note(line, columns, at_top=line is lines[0]):
            over_names = line.runs
        for run in over_names:
            corner = corner.joined(run) if corner else run
        if rest := line.runs[len(over_names) :]:
            over_values.append(_phrases(rest, columns))
    if not over_values:
        return Headers(corner, [])
    height = over_values[-1][0].height
    rows = _rows(_cells(over_values, rules, style), height)
    return Headers(corner, _levels(place_headers(rows, columns, rules, height)))
