"""What a question may ask of a list, besides a request or a comparison."""

from dataclasses import dataclass

from ltmm.answering.question.requests import ChoiceRequest, Comparison, Request
from ltmm.answering.records.columns import Labels
from ltmm.answering.records.conditions import Beyond, OneOf
from ltmm.answering.records.senses import TimeUnit
from ltmm.answering.records.timeline import TimeColumn

Group = Labels | TimeUnit


@dataclass(frozen=True)
class Pick:
    """`Which`, among the values of a column or among periods."""

    choice: ChoiceRequest
    group: Group
    gives_value: bool = False
    """Whether the chosen one's figure is asked for, and not its name."""
    claimed: OneOf | None = None
    """In a question for yes or no, the one that is said to be it."""


@dataclass(frozen=True)
class Alternatives:
    """`Which`, among things that the question lists. A period has no name yet."""

    options: tuple[tuple[str | None, ChoiceRequest], ...]


@dataclass(frozen=True)
class Census:
    """For how many values of a column, or periods, a figure passes some thresholds."""

    request: Request
    group: Group
    thresholds: tuple[Beyond, ...]
    asks_if_all: bool = False
    """Whether it asks if all pass, and not how many do."""


@dataclass(frozen=True)
class Detail:
    """The one text or date that the chosen rows have in a column."""

    request: Request
    column: Labels | TimeColumn


@dataclass(frozen=True)
class Existence:
    """Whether a count is above nothing."""

    count: Request | Census


@dataclass(frozen=True)
class Spread:
    """How far the figure of the best is from that of the worst."""

    first: Pick
    second: Pick


@dataclass(frozen=True)
class Equality:
    """Whether a difference is nothing."""

    difference: Comparison


ListQuery = Request | Comparison | Pick | Alternatives | Census | Detail | Existence | Equality | Spread
