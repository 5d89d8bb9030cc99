"""A calculation that may answer a question, with what speaks for and against it."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from ltmm.answering.calculation import CannotCalculate, Quantity
from ltmm.answering.question.requests import Reading
from ltmm.reports.figures import Figure

TIED = "tied with another figure"
"""The flag of a plan that can be no more than an even guess."""
SEARCHED = "found by the search"
FROM_A_BOOK, A_COST, A_LEVEL = "from a workbook", "a cost", "a level"
# Of two ways to read a name, the one that a table has is preferred.
_FROM_PROSE = 0.7
_SURELY_FOUND = 0.8


class NotFound(Exception):
    """Its message completes `No answer:`."""

    def __init__(self, reason: str, nearest: Iterable[Figure] = ()) -> None:
        super().__init__(reason)
        self.nearest = tuple(nearest)


@dataclass(frozen=True)
class Support:
    probabilities: tuple[float, ...] = ()
    """The finder's, one for each line that it had to find."""
    flags: frozenset[str] = frozenset()
    """Each is a feature of the chooser."""
    definitions: tuple[str, ...] = ()
    rivals: tuple[Figure, ...] = ()
    """Other figures that the question fits nearly as well."""
    explained: frozenset[str] = frozenset()
    """The question's stems that the figures account for."""
    terms: frozenset[str] = frozenset()

    def __add__(self, other: "Support") -> "Support":
        return Support(
            self.probabilities + other.probabilities,
            self.flags | other.flags,
            tuple(dict.fromkeys(self.definitions + other.definitions)),
            tuple(dict.fromkeys(self.rivals + other.rivals)),
            self.explained | other.explained,
            self.terms | other.terms,
        )

    @property
    def probability(self) -> float:
        return math.prod(self.probabilities)

    @property
    def weakest(self) -> float:
        return min(self.probabilities, default=1.0)


def flagged(*flags: str) -> Support:
    return Support(flags=frozenset(flags))


@dataclass(frozen=True)
class Found:
    """A quantity for each period that was asked for."""

    quantities: list[Quantity]
    support: Support = Support()

    def given(self, support: Support) -> "Found":
        return Found(self.quantities, self.support + support)


def best_of(attempts: Iterable[tuple[Callable[[], Found], float]]) -> Found:
    """The attempt whose weight times probability is greatest. If all fail, the first one's error."""
    best, best_score, failure = None, 0.0, None
    for attempt, weight in attempts:
        if weight <= best_score:
            continue
        try:
            found = attempt()
        except (NotFound, CannotCalculate) as error:
            failure = failure or error
            continue
        score = weight * found.support.weakest * (_FROM_PROSE if "from prose" in found.support.flags else 1)
        if score > best_score:
            best, best_score = found, score
    if best is None:
        raise failure or NotFound("the question names no figure")
    return best


@dataclass(eq=False)
class Plan:
    result: Quantity
    support: Support
    reading: Reading | None = None
    name: str | None = None
    """The answer to a `which`. `result` is then that one's value."""
    compared: list[tuple[str, Quantity]] = field(default_factory=list)
    features: dict[str, float] = field(default_factory=dict)
    """More for the chooser than `support` holds."""
    is_generated: bool = False
    wording: frozenset[str] = frozenset()
    """The question's, from which the chooser expects a sort of answer."""

    @property
    def is_searched(self) -> bool:
        return SEARCHED in self.support.flags

    @property
    def is_plain(self) -> bool:
        """Whether it answers all of the question with standard terms, so that a search would add nothing."""
        is_standard = bool(self.support.terms) and "no term" not in self.support.flags
        is_whole = not self.features.get("words left over")
        is_stated = not self.support.flags.isdisjoint(["in a statement", "metric"])
        return is_standard and is_whole and is_stated and self.support.weakest >= _SURELY_FOUND

    @property
    def value(self) -> float | str:
        if self.result.operator == "greater":
            return "yes" if self.result.value else "no"
        return self.name or self.result.value

    @property
    def printed(self) -> float | str:
        """The value in the report's own units, rounded as the program language does."""
        return self.value if isinstance(self.value, str) else round(self.result.printed, 5)
