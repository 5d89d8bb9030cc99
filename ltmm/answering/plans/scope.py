"""What a name inherits from its question, and how the parts of the resolver call it back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from ltmm.answering.companies import Company
from ltmm.answering.finder.lines import Stems
from ltmm.answering.language.formula import Formula
from ltmm.answering.language.glossary import Term
from ltmm.answering.plans.plan import Found
from ltmm.quantities.periods import Period, Week
from ltmm.quantities.units import Kind
from ltmm.reports.books.scenarios import Scenario
from ltmm.reports.figures import Sentence, Statement, Table

AskedPeriods = Sequence[Period | None]


@dataclass(frozen=True)
class Scope:
    """What a name inherits from the question, and from the metric whose formula it stands in."""

    company: Company
    words: Stems = frozenset()
    loose: Stems = frozenset()
    hints: Stems = frozenset()
    statement: Statement | None = None
    within: tuple[Term, ...] = ()
    asked: str = ""
    """How the question put the outermost of those."""
    beside: frozenset[Table | Sentence] = frozenset()
    """Where the other side of an operation was found."""
    days: int | None = None
    """Of a period, if the question says."""
    closing_balances: bool = False
    """Whether the question wants those, where a metric usually has averages."""
    scenario: Scenario | None = None
    at_end: bool = False
    """Whether the question speaks of a day, and not of a span."""
    weeks: tuple[Week, ...] = ()
    """In a workbook of weeks, those that stand in for the period."""


class Resolve(Protocol):
    def __call__(
        self, formula: Formula, periods: AskedPeriods, scope: Scope, kind: Kind | None = None
    ) -> Found:
        """A formula's value in each period. `kind` is what it must be."""
