"""Which columns a header stands over.

The rule under it shows that, where there is one. Otherwise a row's headers share the columns out so that each
is centred over its own, and as few as possible are left without one.
"""

from itertools import pairwise
from typing import NamedTuple

from ltmm.reports.pdf.geometry import Rule, Span, WordRun, nearest, overlap, rules_between
from ltmm.reports.pdf.wording import names_period

# Distances are in heights of the font.
_RULE_BELOW = 0.8  # A cell's padding puts its border no further under its text.
_FLUSH = 0.7  # A cell's padding, and the room for a closing bracket.
_RULE_JOINT = 0.8  # Points. The pieces of one rule are no further apart.
_OFF_CENTRE_COST = 5.0  # Per column's width. One more column is not worth being a fifth of one off centre.
_FLUSH_COST = 0.5  # A header that is centred over its columns is likelier than one set to their right.
_CUT_COST = 1.5  # For ending within a lower header, which only a note such as `(unaudited)` allows.
_WIDTH_COST = 0.01  # It settles ties for groups of equal size.
_WIDEST_HEADER = 30  # Columns. It bounds the search.


class Header(NamedTuple):
    run: WordRun
    columns: range


def _underline(run: WordRun, row: list[WordRun], rules: list[Rule], height: float) -> Span | None:
    """The border under this header and no other. A rule as wide as the words only underlines them."""
    under = rules_between(rules, run.bottom - height / 2, run.bottom + _RULE_BELOW * height)
    joined: list[Span] = []
    for piece in sorted(Span(rule.left, rule.right) for rule in under if not rule.shading):
        if joined and piece.left - joined[-1].right < _RULE_JOINT:
            joined[-1] = Span(joined[-1].left, max(joined[-1].right, piece.right))
        else:
            joined.append(piece)
    for span in joined:
        if [other for other in row if span.left < other.centre < span.right] == [run]:
            is_border = span.right - span.left > run.right - run.left + height / 2
            offset = min(
                abs(span.centre - run.centre), abs(span.right - run.right), abs(span.left - run.left)
            )
            return span if is_border and offset < height else None
    return None


def _even_groups(row: list[WordRun], columns: list[Span], below: list[Header]) -> list[range] | None:
    """`2023 2022 2023 2022` under two headers is two groups, however these are aligned."""
    lowest = sorted((h for h in below if len(h.columns) == 1), key=lambda header: header.columns.start)
    texts = [header.run.text for header in lowest] if below else [""] * len(columns)
    size, uneven = divmod(len(texts), len(row))
    if len(row) < 2 or uneven or texts != texts[:size] * len(row) or (below and len(set(texts)) < 2):
        return None
    positions = [header.columns.start for header in lowest] if below else range(len(columns))
    groups = [range(positions[i], positions[i + size - 1] + 1) for i in range(0, len(texts), size)]
    fit = all(nearest(run, columns) in group for run, group in zip(row, groups, strict=True))
    return groups if fit else None


class _Layout:
    """The columns as a row of headers finds them."""

    def __init__(self, columns: list[Span], below: list[Header], height: float) -> None:
        self.columns, self.below, self.height = list(columns), below, height
        for run, covered in below:
            if len(covered) == 1:
                column = self.columns[covered.start]
                self.columns[covered.start] = Span(min(column.left, run.left), max(column.right, run.right))
        steps = sorted(second.right - first.right for first, second in pairwise(columns))
        self.step = max(steps[len(steps) // 2] if steps else 0.0, height)
        self.uncut = {column for header in below for column in header.columns[1:]}
        """The columns that share a header with the one to their left."""

    def _is_beside(self, run: WordRun, other: WordRun) -> bool:
        return min(run.bottom, other.bottom) - max(run.top, other.top) > self.height / 2

    def _claimed(self, higher: list[WordRun]) -> set[int]:
        """The bare columns whose own header, such as `Change`, is set higher than the years beside it."""
        headed = {header.columns.start for header in self.below if len(header.columns) == 1}
        worded = [run for run in higher if not names_period(run.text)]
        met = [[i for i, column in enumerate(self.columns) if overlap(run, column) > 0] for run in worded]
        return {columns[0] for columns in met if len(columns) == 1} - headed

    def choices(self, run: WordRun, higher: list[WordRun]) -> list[range]:
        """The ranges around the run that reach no header beside it."""
        own = nearest(run, self.columns)
        beside = {c for other, covered in self.below if self._is_beside(run, other) for c in covered}
        beside |= {nearest(other, self.columns) for other in higher if self._is_beside(run, other)}
        beside |= self._claimed(higher)
        start, stop = max(own - _WIDEST_HEADER // 2, 0), min(own + _WIDEST_HEADER // 2, len(self.columns))
        start = max([start, *(column + 1 for column in beside if column < own)])
        stop = min([stop, *(column for column in beside if column > own)])
        # A short header may stand nearer to the column beside its own.
        starts, stops = range(start, min(own + 2, stop)), range(max(own, start + 1), stop + 1)
        return [range(i, j) for i in starts for j in stops if i < j]

    def score(self, run: WordRun, covered: range) -> float:
        first, last = self.columns[covered[0]], self.columns[covered[-1]]
        # Figures stand at the right of their cells, so the first cell starts anywhere up to a step before.
        earliest = max(first.right - self.step, self.columns[covered[0] - 1].right if covered[0] else 0.0)
        centres = Span(min(earliest, first.left), last.right).centre, Span(first.left, last.right).centre
        cost = _OFF_CENTRE_COST * max(centres[0] - run.centre, run.centre - centres[1], 0.0) / self.step
        if abs(run.right - last.right) < _FLUSH * self.height:
            heads_others = any(header.columns[-1] == covered[-1] for header in self.below)
            if (heads_others and names_period(run.text)) or nearest(run, self.columns) == covered[0]:
                cost = min(cost, _FLUSH_COST)
        cuts = sum(edge in self.uncut for edge in (covered.start, covered.stop))
        return len(covered) - cost - _CUT_COST * cuts - _WIDTH_COST * len(covered) ** 2


def _best_division(options: list[list[tuple[range, float]]]) -> list[range] | None:
    """One range for each header, in order and apart, with the highest total score."""
    best: dict[int, tuple[float, list[range]]] = {0: (0.0, [])}  # By the first column that is still free.
    for choices in options:
        reached: dict[int, tuple[float, list[range]]] = {}
        for covered, score in choices:
            for free, (total, ranges) in best.items():
                is_better = covered.stop not in reached or total + score > reached[covered.stop][0]
                if free <= covered.start and is_better:
                    reached[covered.stop] = total + score, [*ranges, covered]
        best = reached
    return max(best.values(), key=lambda found: found[0])[1] if best else None


def _by_nearest(row: list[WordRun], columns: list[Span]) -> list[Header]:
    """For more headers than there are columns to give them: some are words of one cell."""
    cells: dict[int, WordRun] = {}
    for run in row:
        own = nearest(run, columns)
        cells[own] = cells[own].joined(run) if own in cells else run
    return [Header(run, range(own, own + 1)) for own, run in cells.items()]


def _place_row(row: list[WordRun], higher: list[WordRun], layout: _Layout, rules: list[Rule]) -> list[Header]:
    columns = layout.columns
    if len(row) == len(columns):
        return [Header(run, range(i, i + 1)) for i, run in enumerate(row)]
    groups = _even_groups(row, columns, layout.below)
    options = []
    for i, run in enumerate(row):
        rule = _underline(run, row, rules, layout.height)
        ruled = [c for c, column in enumerate(columns) if rule and rule.left < column.centre < rule.right]
        if ruled:
            choices = [range(ruled[0], ruled[-1] + 1)]
        else:
            choices = [groups[i]] if groups else layout.choices(run, higher)
        options.append([(covered, layout.score(run, covered)) for covered in choices])
    ranges = _best_division(options)
    return list(map(Header, row, ranges)) if ranges else _by_nearest(row, columns)


def place_headers(
    rows: list[list[WordRun]], columns: list[Span], rules: list[Rule], height: float
) -> list[Header]:
    """`rows` come from the bottom up, and `height` is that of one of their lines."""
    placed: list[Header] = []
    for i, row in enumerate(rows):
        higher = [run for above in rows[i + 1 :] for run in above]
        placed += _place_row(row, higher, _Layout(columns, placed, height), rules)
    return placed
