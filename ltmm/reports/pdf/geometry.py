"""Places on a page that has been turned until its text is upright. Here y grows downwards, as one reads."""

from bisect import bisect
from typing import NamedTuple

import numpy as np

from ltmm.reports.layout import Box


class WordRun(NamedTuple):
    """Words on one line with no more than a space between them."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    emphasis: str = ""
    """`bold`, `italic` or both, if it is so from end to end."""

    @property
    def height(self) -> float:
        """The font's, from ascender to descender. Most distances are measured in it."""
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    def joined(self, other: "WordRun", separator: str = " ") -> "WordRun":
        return WordRun(
            self.text + separator + other.text,
            min(self.left, other.left),
            min(self.top, other.top),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
            self.emphasis if other.emphasis else "",
        )


class Span(NamedTuple):
    """A stretch across the page."""

    left: float
    right: float

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2


class Rule(NamedTuple):
    """A line drawn across the page, or an edge of a shaded band."""

    y: float
    left: float
    right: float
    shading: bool = False


def rules_between(rules: list[Rule], top: float, bottom: float) -> list[Rule]:
    """`rules` are sorted from the top down."""
    return rules[bisect(rules, (top,)) : bisect(rules, (bottom,))]


def overlap(first: WordRun | Span | Rule, second: WordRun | Span | Rule) -> float:
    """The width that they share, or minus the gap between them."""
    return min(first.right, second.right) - max(first.left, second.left)


def nearest(run: WordRun, columns: list[Span]) -> int:
    overlaps = [overlap(run, column) for column in columns]
    return overlaps.index(max(overlaps))


class Frame(NamedTuple):
    """How a page's own coordinates, the upright ones and those that a viewer shows are related."""

    page: int
    crop: tuple[float, float, float, float]
    """Left, bottom, right and top, in the page's own coordinates."""
    text_turns: int
    """The clockwise quarter turns that make the text upright."""
    shown_turns: int
    """Those that a viewer makes."""

    def size(self, turns: int) -> tuple[float, float]:
        left, bottom, right, top = self.crop
        return (top - bottom, right - left) if turns % 2 else (right - left, top - bottom)

    def upright(self, boxes: np.ndarray) -> np.ndarray:
        """Rows of left, top, right and bottom, from the page's own coordinates."""
        crop_left, _, _, crop_top = self.crop
        left, right = boxes[:, 0] - crop_left, boxes[:, 2] - crop_left
        top, bottom = crop_top - boxes[:, 1], crop_top - boxes[:, 3]
        for turn in range(self.text_turns):
            _, height = self.size(turn)
            left, top, right, bottom = height - bottom, left, height - top, right
        return np.stack([left, top, right, bottom], axis=1)

    def box(self, run: WordRun) -> Box:
        """Where a viewer shows the run."""
        left, top, right, bottom = run.left, run.top, run.right, run.bottom
        for turn in range((self.shown_turns - self.text_turns) % 4):
            _, height = self.size(self.text_turns + turn)
            left, top, right, bottom = height - bottom, left, height - top, right
        _, height = self.size(self.shown_turns)
        return Box(self.page, left, height - bottom, right, height - top)
