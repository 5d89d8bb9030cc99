"""Runs gathered into lines, each split where a table's cells would be."""

import re
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter

from ltmm.quantities.amounts import CURRENCY, is_amount, is_year
from ltmm.reports.pdf.geometry import Run
from ltmm.reports.pdf.words import is_mark

# Distances are in heights of the font.
_SAME_LINE = (
    0.42  # A superscript is nearer than this to its line's middle, and half a line's step is further.
)
_TOUCHING = 0.1
_CELL_GAP = 0.9  # Justified prose seldom stretches a space so far.
_SIGN_GAP = 2.0  # A `%` or `)` in a cell of its own is still this near its figure.
_LONGEST_FIGURE = 30  # Characters. It saves testing prose.

_OPENING = re.compile(rf"(?:{CURRENCY}|[( ]){{1,4}}")
_CLOSING = re.compile(r"[)% ]{1,4}|(?:pts?|bps|pp)\.?")
_NOTE = re.compile(r"[*†‡]{1,3}|(?:\([a-z]\),? ?)+")
# In a tight table only a space parts `1,594 $ 996`, or `(12.5) 1,300`.
_TIGHT_FIGURES = re.compile(r"(?<=[\d)%—–]) (?=[$£¥]|\(?\d+[,.]\d|[—–])")
_BULLET = re.compile(r"[•◦▪■□●○·‣➢►✓\ue000-\uf8ff]")


@dataclass(slots=True)
class Line:
    runs: list[Run]
    whole: Run
    """All of them as one."""
    figures: int
    """How many of the runs are amounts that stand apart, as in a table."""


@lru_cache(maxsize=2**12)
def _is_figure(text: str) -> bool:
    return is_amount(text) and not is_year(text)


def is_figure(text: str) -> bool:
    return len(text) <= _LONGEST_FIGURE and _is_figure(text)


def starts_with_bullet(text: str) -> bool:
    return bool(_BULLET.match(text))


def _split_figures(run: Run) -> list[Run]:
    """Part a run that is nothing but several figures. Digits are equally wide, so counting them will do."""
    parts = _TIGHT_FIGURES.split(run.text) if len(run.text) <= 3 * _LONGEST_FIGURE else []
    if len(parts) < 2 or not all(is_figure(part) or _OPENING.fullmatch(part) for part in parts):
        return [run]
    step = (run.right - run.left) / len(run.text)
    runs, left = [], run.left
    for part in parts:
        runs.append(run._replace(text=part, left=left, right=left + step * len(part)))
        left += step * (len(part) + 1)
    return runs


def _cleaned(runs: list[Run]) -> list[Run]:
    """From left to right, without footnote marks or text that is drawn twice to look bold."""
    runs.sort(key=attrgetter("left"))
    main = max(runs, key=lambda run: len(run.text) * run.height**2)
    kept: list[Run] = []
    for run in runs:
        if kept and run.centre < kept[-1].right and run.text in kept[-1].text:
            kept[-1] = kept[-1]._replace(emphasised=True)
        elif not is_mark(run, kept[-1] if kept else main):
            kept += _split_figures(run)
    return kept


def _attached(runs: list[Run]) -> list[Run]:
    """Give each `$`, `)` and `%` to its figure, and rejoin what was drawn in pieces."""
    cells = runs[:1]
    for run in runs[1:]:
        last = cells[-1]
        gap = (run.left - last.right) / last.height
        opens = _OPENING.fullmatch(last.text) and is_amount(last.text + run.text)
        closes = gap < _SIGN_GAP and _CLOSING.fullmatch(run.text) and is_figure(last.text)
        if opens or closes:
            cells[-1] = last.joined(run, " " if run.text[0].isalpha() else "")
        elif gap < _SIGN_GAP and _NOTE.fullmatch(run.text) and is_figure(last.text) and gap < _CELL_GAP:
            continue
        elif gap < _TOUCHING and not (is_figure(last.text) or _OPENING.fullmatch(run.text)):
            cells[-1] = last.joined(run, "")
        elif _BULLET.fullmatch(last.text):
            cells[-1] = last.joined(run)
        else:
            cells.append(run)
    return cells


def stand_apart(first: Run, second: Run) -> bool:
    return second.left - first.right > _CELL_GAP * first.height


def _line(runs: list[Run]) -> Line:
    runs = _attached(_cleaned(runs)) if len(runs) > 1 else _split_figures(runs[0])
    whole, figures = runs[0], 0
    for before, run in zip(runs, runs[1:], strict=False):
        whole = whole.joined(run)
        figures += is_figure(run.text) and (stand_apart(before, run) or is_figure(before.text))
    return Line(runs, whole, figures)


def gather_lines(runs: list[Run]) -> list[Line]:
    """From the top down, in whatever order the runs were drawn."""
    groups: list[list[Run]] = []
    anchor = None
    for run in sorted(runs, key=attrgetter("middle")):
        if anchor and run.middle - anchor.middle < _SAME_LINE * max(run.height, anchor.height):
            groups[-1].append(run)
            if is_mark(anchor, run):
                anchor = run
        else:
            groups.append([run])
            anchor = run
    return [_line(group) for group in groups]
