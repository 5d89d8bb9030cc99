"""A table's headers: which columns each stands over, and which lines are one cell.

The rule under a header shows its columns where there is one. Otherwise the header is taken to be centred
over them.
"""

import re
from typing import NamedTuple

from ltmm.reports.pdf.geometry import Rule, Run, Span, overlap, rules_between
from ltmm.reports.pdf.lines import Line

# Distances are in heights of the font.
_RULE_BELOW = 0.7  # A cell's padding puts its border no further under its text.
_ALIGNED = 0.25  # The lines of one cell share a centre or an edge this closely.
_OFF_CENTRE = 1.5  # A cell is wider than its figures by an unknown amount, so centres match only roughly.
_RULE_JOINT = 0.8  # Points. Pieces of one rule are no further apart.

_PERIOD = re.compile(
    r"(?i)\b(?:(?:19|20)\d\d|ended|ending|months|weeks|quarters?|years?|fiscal|as of"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d\d?)\b"
)


class Header(NamedTuple):
    run: Run
    first: int
    last: int
    """The columns that it covers, both included."""


class Headers(NamedTuple):
    corner: Run | None
    """What stands over the row names."""
    rows: list[list[Header]]


def names_period(text: str) -> bool:
    return bool(_PERIOD.search(text))


def _underline(run: Run, line: list[Run], rules: list[Rule]) -> Span | None:
    """The rule under this header and no other."""
    under = rules_between(rules, run.middle, run.bottom + _RULE_BELOW * run.height)
    pieces = sorted(Span(rule.left, rule.right) for rule in under if not rule.shading)
    joined: list[Span] = []
    for piece in pieces:
        if joined and piece.left - joined[-1].right < _RULE_JOINT:
            joined[-1] = Span(joined[-1].left, max(joined[-1].right, piece.right))
        else:
            joined.append(piece)
    for span in joined:
        holds = span.left - run.height / 2 < run.left and run.right < span.right + run.height / 2
        if holds and not any(span.left < other.centre < span.right for other in line if other is not run):
            return span
    return None


def _nearest(run: Run | Span, columns: list[Span]) -> int:
    overlaps = [overlap(run, column) for column in columns]
    return overlaps.index(max(overlaps))


def _in_order(runs: list[Run], columns: list[Span]) -> list[int]:
    """Each run's own column. Figures stand at the right of their cells, so a header's is seldom to its left."""
    if len(runs) == len(columns):
        return list(range(len(runs)))
    return [_nearest(run, columns) for run in runs]


def _is_wrapped(run: Run, under: Run) -> bool:
    """Whether the run is the line above another in the same cell."""
    close = under.top - run.bottom < _ALIGNED * run.height
    offset = min(abs(run.centre - under.centre), abs(run.right - under.right), abs(run.left - under.left))
    return close and offset < _ALIGNED * run.height


def _centred_range(
    run: Run, own: int, low: int, high: int, columns: list[Span], below: list[Header]
) -> tuple[int, int]:
    """The widest range of columns within `low` and `high` that the run is centred over."""
    cuts = {i for header in below for i in range(header.first + 1, header.last + 1)}
    ranges = [
        (first, last)
        for first in range(low, own + 1)
        for last in range(own, high + 1)
        if first not in cuts and last + 1 not in cuts
    ]
    touched = [i for i in range(low, high + 1) if overlap(run, columns[i]) > run.height / 2] or [own]
    ranges = [(first, last) for first, last in ranges if first <= touched[0] and touched[-1] <= last]

    def offset(found: tuple[int, int]) -> float:
        return abs(Span(columns[found[0]].left, columns[found[1]].right).centre - run.centre) / run.height

    centred = [found for found in ranges if offset(found) < _OFF_CENTRE]
    if centred:
        return max(centred, key=lambda found: (found[1] - found[0], -offset(found)))
    return min(ranges, key=offset, default=(own, own))


def _repeating_groups(count: int, below: list[Header], columns: int) -> list[tuple[int, int]] | None:
    """`2023 2022 2023 2022` under two headers is two groups, however these are aligned."""
    size, uneven = divmod(len(below), count)
    texts = [header.run.text for header in below]
    if uneven or size < 2 or count < 2 or texts != texts[:size] * count or len(set(texts)) < 2:
        return None
    return [(below[i].first, below[i + size - 1].last) for i in range(0, len(below), size)]


def _place_line(runs: list[Run], columns: list[Span], below: list[Header], rules: list[Rule]) -> list[Header]:
    """`below` holds the topmost header so far over each column."""
    own = _in_order(runs, columns)
    if len(runs) == len(columns):
        return [Header(run, i, i) for i, run in enumerate(runs)]
    ranges: dict[int, tuple[int, int]] = {}
    for i, run in enumerate(runs):
        rule = _underline(run, runs, rules)
        ruled = [c for c, column in enumerate(columns) if rule and rule.left < column.centre < rule.right]
        under = next((header for header in below if header.first <= own[i] <= header.last), None)
        if (
            rule
            and ruled
            and rule.right - rule.left > run.right - run.left + run.height / 2
            and abs(rule.centre - run.centre) < _OFF_CENTRE * run.height
        ):
            ranges[i] = ruled[0], ruled[-1]
        elif under and not rule and _is_wrapped(run, under.run) and not _spans_years(run, under, below, runs):
            ranges[i] = under.first, under.last
    groups = _repeating_groups(len(runs), below, len(columns))
    if groups and all(first <= column <= last for column, (first, last) in zip(own, groups, strict=True)):
        ranges = dict(enumerate(groups))
    placed: list[Header] = []
    for i, run in enumerate(runs):
        if i not in ranges:
            low = min(placed[-1].last + 1, own[i]) if placed else 0
            after = ranges[i + 1][0] if i + 1 in ranges else own[i + 1] if i + 1 < len(runs) else len(columns)
            ranges[i] = _centred_range(run, own[i], low, max(after - 1, own[i]), columns, below)
            if not below and len(runs) > 1:
                ranges[i] = _leaf_range(i, runs, own, columns)
        first, last = ranges[i]
        if placed and first <= placed[-1].last:
            before = placed.pop()
            run, first, last = before.run.joined(run), min(first, before.first), max(last, before.last)
        placed.append(Header(run, first, last))
    return placed


def _leaf_range(i: int, runs: list[Run], own: list[int], columns: list[Span]) -> tuple[int, int]:
    """A year may stand over an amount and its percentage."""
    size, uneven = divmod(len(columns), len(runs))
    if not uneven and all(column // size == group for group, column in enumerate(own)):
        return i * size, (i + 1) * size - 1
    return own[i], own[i]


def _spans_years(run: Run, under: Header, below: list[Header], line: list[Run]) -> bool:
    """`December 31,` centred over three years is not just the middle one's first line."""
    position = below.index(under)
    neighbours = below[max(position - 1, 0) : position + 2]
    free = [
        header
        for header in neighbours
        if not any(overlap(other, header.run) > 0 for other in line if other is not run)
    ]
    return len(free) == 3 and all(re.fullmatch(r"(?:19|20)\d\d", header.run.text) for header in free)


def read_headers(lines: list[Line], columns: list[Span], names_end: float, rules: list[Rule]) -> Headers:
    corner: Run | None = None
    levels: list[list[Header]] = []
    tops: dict[int, tuple[int, Header]] = {}
    for line in reversed(lines):
        runs = [run for run in line.runs if run.centre > names_end or run.right > columns[0].left]
        for run in reversed(line.runs[: len(line.runs) - len(runs)]):
            corner = run.joined(corner) if corner else run
        below = list(dict.fromkeys(header for _, (_, header) in sorted(tops.items())))
        for header in _place_line(runs, columns, below, rules) if runs else []:
            covered = [tops[i] for i in range(header.first, header.last + 1) if i in tops]
            level = max((level for level, _ in covered), default=-1) + 1
            if covered and covered[0][1][1:] == header[1:] and len(set(covered)) == 1:
                level, under = covered[0]
                levels[level].remove(under)
                header = header._replace(run=header.run._replace(text=f"{header.run.text} {under.run.text}"))
            if level == len(levels):
                levels.append([])
            levels[level].append(header)
            tops |= dict.fromkeys(range(header.first, header.last + 1), (level, header))
    return Headers(corner, [sorted(level, key=lambda header: header.first) for level in reversed(levels)])
