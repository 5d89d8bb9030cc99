"""What a question may say of the rows that it means."""

import operator
from dataclasses import dataclass, replace

import numpy as np

from ltmm.answering.records.columns import AmountColumn, Codes, Labels
from ltmm.answering.records.timeline import TimeColumn, Window

_MOST_LISTED = 6
COMPARISONS = {">": operator.gt, "≥": operator.ge, "<": operator.lt, "≤": operator.le, "≠": operator.ne}
COMPARISONS["="] = operator.eq
_OPPOSITES = {">": "≤", "≥": "<", "<": "≥", "≤": ">", "=": "≠", "≠": "="}


@dataclass(frozen=True)
class OneOf:
    column: Labels
    codes: Codes
    is_negated: bool = False
    is_optional: bool = False
    """Whether it only lets these rows in, as `including voided bills` does."""

    def mask(self) -> np.ndarray:
        return self.column.has(self.codes) != self.is_negated

    def negated(self) -> "OneOf":
        return OneOf(self.column, self.codes, not self.is_negated)

    @property
    def listed(self) -> str:
        names = [f"“{self.column.values[code]}”" for code in sorted(self.codes)[:_MOST_LISTED]]
        others = len(self.codes) - len(names)
        return " or ".join(names) + (f" or {others:,} more" if others else "")

    def __str__(self) -> str:
        has_every_value = len(self.codes) > 1 and len(self.codes) == len(self.column.values)
        if has_every_value and (self.is_negated or (self.column.codes < 0).any()):
            return f"{self.column.name} is {'empty' if self.is_negated else 'not empty'}"
        return f"{self.column.name} is {'not ' if self.is_negated else ''}{self.listed}"


def any_of(column: Labels) -> OneOf:
    return OneOf(column, frozenset(range(len(column.values))))


def undated(timeline: TimeColumn) -> OneOf:
    """The rows that have no date in a column."""
    return OneOf(
        Labels(timeline.name, np.isnat(timeline.ends).astype(int), ["given", "empty"]), frozenset([1])
    )


@dataclass(frozen=True)
class Beyond:
    """A threshold."""

    column: AmountColumn | None
    """None for whatever the question measures."""
    sign: str
    value: float
    currency: str = ""
    is_percent: bool = False

    def holds(self, values: np.ndarray) -> np.ndarray:
        # Rounded, so that a sum of cents is not above itself.
        return COMPARISONS[self.sign](np.round(values, 6), self.value) & ~np.isnan(values)

    def negated(self) -> "Beyond":
        return replace(self, sign=_OPPOSITES[self.sign])

    def __str__(self) -> str:
        limit = f"{100 * self.value:.12g}%" if self.is_percent else f"{self.currency}{self.value:,.12g}"
        return f"{self.column.name if self.column else 'it'} {self.sign} {limit}"


@dataclass(frozen=True)
class During:
    """Days that hold for the whole question, as those of `before March` do."""

    window: Window
    is_negated: bool = False

    def negated(self) -> "During":
        return During(self.window, not self.is_negated)


@dataclass(frozen=True)
class Top:
    """`The three largest customers`, by whatever the question measures."""

    column: Labels
    count: int
    wants_largest: bool


@dataclass(frozen=True)
class Newest:
    """The last row by date, or the first."""

    is_reversed: bool = False


Condition = OneOf | Beyond | During | Top | Newest
