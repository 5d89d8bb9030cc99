"""Footnotes' marks, which would pass for figures or spoil them."""

import re

from ltmm.reports.pdf.geometry import WordRun, overlap

MARK = re.compile(r"(?:\(\w{1,2}\)|\[\w{1,2}\]|\d{1,2}(?!\d)|[a-z](?![a-z])|[*†‡,() ])++")

_SAME_HEIGHT = 0.2  # Points. Some producers raise a mark and leave it its size.
# In heights of the font beside the mark.
_LONE_MARK_HEIGHT = 0.75  # One that touches no text must be this small, or it may be a figure.
_RAISED = 0.15  # A smaller font on the same baseline ends higher too, but by less.
_ATTACHED = 0.6  # A space or two.


def is_raised(run: WordRun, beside: WordRun) -> bool:
    no_larger = run.height < beside.height + _SAME_HEIGHT
    return no_larger and beside.bottom - run.bottom > _RAISED * beside.height


def is_attached(run: WordRun, beside: WordRun) -> bool:
    return -overlap(run, beside) < _ATTACHED * beside.height


def is_small_mark(run: WordRun, beside: WordRun) -> bool:
    return run.height < _LONE_MARK_HEIGHT * beside.height and bool(MARK.fullmatch(run.text))


def is_mark(run: WordRun, line: list[WordRun]) -> bool:
    if not MARK.fullmatch(run.text):
        return False
    others = [other for other in line if other is not run]
    if any(is_raised(run, other) and is_attached(run, other) for other in others):
        return True
    # A mark that wrapped onto a line of its own, or that opens its footnote.
    worded = [other for other in others if not MARK.fullmatch(other.text)]
    return bool(worded) and all(is_small_mark(run, other) for other in worded)
