"""Runs gathered into lines, each split where a table's cells would be."""

import re
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from operator import attrgetter

from ltmm.quantities.amounts import is_amount
from ltmm.quantities.units import CURRENCY
from ltmm.reports.pdf.geometry import WordRun, overlap
from ltmm.reports.pdf.marks import MARK, is_attached, is_mark, is_raised, is_small_mark
from ltmm.reports.pdf.wording import BULLET, ends_in_month, is_figure

# Distances are in heights of the font.
_SAME_LINE = 0.42  # A superscript is nearer to its line's middle, and half a line's step is further.
_LARGEST_NEIGHBOUR = 1.6  # A title or a dropped capital must not draw the lines beside it into one.
_TOUCHING = 0.1  # Well under a space.
_CELL_GAP = 0.9  # Justified prose seldom stretches a space so far.
_WIDEST_STRETCH = 2.0  # And never so far.
_JUSTIFIED_WORDS = 4  # So many words in lower case, each on its own, are not a table's cells.
_SIGN_GAP = 2.0  # A `%` or `)` in a cell of its own is still this near its figure.
_LONGEST_TIGHT_RUN = 90  # Characters. It saves testing prose.

_OPENING = re.compile(rf"(?:{CURRENCY}|[( ]){{1,4}}")
_CLOSING = re.compile(r"[)% ]{1,4}|(?:pts?|bps|pp)\.?")
_NOTE = re.compile(r"[*†‡]{1,3}|(?:\([a-z]\),? ?)+")
# In a tight table only a space parts `1,594 $ 996`, or `(12.5) 1,300`.
_TIGHT_FIGURES = re.compile(r"(?<=[\d)%—–]) (?=[$£¥]|\(?\d+[,.]\d|[—–])")
_DATE = r"[A-Z][a-z]{2,8}\.? \d\d?\b,?"
_HEADER_PERIOD = re.compile(
    rf"(?:\w+ (?i:months|weeks) (?i:ended)(?: {_DATE})?|{_DATE})(?: \d{{4}})?|\d{{4}}"
)
_DAY = re.compile(r"[0-3]?\d,?")


@dataclass(slots=True)
class TextLine:
    runs: list[WordRun]
    whole: WordRun
    """All of them as one."""
    figures: int
    """How many of the runs are amounts that stand apart, as in a table."""


def _split_cells(run: WordRun) -> list[WordRun]:
    """Part a run that is nothing but several figures or periods, with no more than a space between them."""
    if len(run.text) > _LONGEST_TIGHT_RUN or " " not in run.text:
        return [run]
    if is_figure(run.text) and not _OPENING.fullmatch(run.text[-1]):  # Spaces may group digits: `1 234,5`.
        return [run]
    parts = _TIGHT_FIGURES.split(run.text)
    if len(parts) < 2 or not all(is_figure(part) or _OPENING.fullmatch(part) for part in parts):
        parts = _HEADER_PERIOD.findall(run.text)
        if len(parts) < 2 or " ".join(parts) != run.text:
            return [run]
    step = (run.right - run.left) / len(run.text)  # Digits are equally wide, and letters nearly so.
    runs, left = [], run.left
    for part in parts:
        runs.append(run._replace(text=part, left=left, right=left + step * len(part)))
        left += step * (len(part) + 1)
    return runs


def _cleaned(runs: list[WordRun]) -> list[WordRun]:
    """From left to right, without footnote marks or text that is drawn twice to look bold."""
    runs.sort(key=attrgetter("left"))
    kept: list[WordRun] = []
    for run in runs:
        last = kept[-1] if kept else None
        if last and run.left < last.right and run.centre < last.right and run.text in last.text:
            kept[-1] = last._replace(emphasis="bold")
        elif not is_mark(run, runs):
            kept += _split_cells(run)
        elif last and is_attached(run, last) and not is_figure(last.text):
            kept[-1] = last._replace(right=run.right)  # The words after the mark follow on.
    return kept


def _attached(runs: list[WordRun]) -> list[WordRun]:
    """Give each `$`, `)` and `%` to its figure, and rejoin what was drawn in pieces."""
    cells = runs[:1]
    for run in runs[1:]:
        last = cells[-1]
        gap = (run.left - last.right) / last.height
        after_figure = is_figure(last.text)
        opens = _OPENING.fullmatch(last.text) and is_amount(last.text + run.text)
        closes = after_figure and gap < _SIGN_GAP and _CLOSING.fullmatch(run.text)
        in_word = gap < _TOUCHING and (run.text[0].isalpha() or not after_figure)
        if opens or closes or (in_word and not _OPENING.fullmatch(run.text)):
            cells[-1] = last.joined(run, "")
        elif BULLET.fullmatch(last.text):
            cells[-1] = last.joined(run)
        elif not (after_figure and gap < _CELL_GAP and _NOTE.fullmatch(run.text)):
            cells.append(run)
    return cells


def stand_apart(first: WordRun, second: WordRun) -> bool:
    return second.left - first.right > _CELL_GAP * first.height


def is_close_set(runs: list[WordRun]) -> bool:
    """Whether the gaps could all be spaces, stretched to justify the line."""
    return all(run.left - before.right < _WIDEST_STRETCH * run.height for before, run in pairwise(runs))


def _line(runs: list[WordRun]) -> TextLine:
    whole = reduce(WordRun.joined, runs)
    lone_words = sum(run.text.isalpha() and run.text.islower() for run in runs)
    if lone_words >= _JUSTIFIED_WORDS and is_close_set(runs):
        return TextLine([whole], whole, 0)
    figures = sum(
        is_figure(run.text) and (stand_apart(before, run) or is_figure(before.text))
        for before, run in pairwise(runs)
    )
    return TextLine(runs, whole, figures)


def _lift_days(above: list[WordRun], below: list[WordRun]) -> None:
    """Where `Ended June 30` wraps before its day, give the day back to its month: it is no figure."""
    for i, month in enumerate(above):
        if ends_in_month(month.text):
            for day in below:
                close = day.top - month.bottom < month.height and overlap(day, month) > 0
                if close and _DAY.fullmatch(day.text):
                    above[i] = month.joined(day)
                    below.remove(day)
                    break


def _is_level(upper: WordRun, lower: WordRun) -> bool:
    if upper.middle > lower.top and is_small_mark(upper, lower):
        return True
    smaller, larger = sorted((upper.height, lower.height))
    return lower.middle - upper.middle < _SAME_LINE * min(larger, _LARGEST_NEIGHBOUR * smaller)


def gather_lines(runs: list[WordRun]) -> list[TextLine]:
    """From the top down, in whatever order the runs were drawn."""
    groups: list[list[WordRun]] = []
    anchor = None
    for run in sorted(runs, key=attrgetter("middle")):
        if anchor and _is_level(anchor, run):
            groups[-1].append(run)
            if is_raised(anchor, run) and MARK.fullmatch(anchor.text):
                anchor = run
        else:
            groups.append([run])
            anchor = run
    rows = [_attached(_cleaned(group)) if len(group) > 1 else _split_cells(group[0]) for group in groups]
    for above, below in pairwise(rows):
        _lift_days(above, below)
    return [_line(row) for row in rows if row]
