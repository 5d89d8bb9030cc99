"""Figures and plans that stand for rows of a list. Every answer imports this, so it loads no pandas."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ltmm.answering.calculation import figures
from ltmm.answering.plans.plan import TIED, Plan, Support, flagged
from ltmm.reports.figures import Figure, Records

if TYPE_CHECKING:
    import numpy as np

WHOLE_LIST = "records: a total of the whole list"
"""The flag of a plan whose question says nothing of rows."""


@dataclass(eq=False, slots=True, kw_only=True)
class Tally(Figure):
    records: Records = field(repr=False)
    what: str
    """As in `sum of Amount`."""
    column: str | None
    filters: tuple[str, ...]
    count: int
    """Of its rows."""
    positions: Callable[[], "np.ndarray"] = field(repr=False)
    """Those of its rows in the list. Only the few figures that are shown need them."""
    when: str | None = None

    @property
    def rows(self) -> str:
        """As in `37 rows where Region is “West”`."""
        if self.count == 1:
            rows = f"row {self.records.frame.index[self.positions()[0]]}"
        else:
            rows = f"{self.count:,} rows" if self.filters else f"all {self.count:,} rows"
        return f"{rows} where {' and '.join(self.filters)}" if self.filters else rows

    def excerpt(self, most: int) -> list[tuple[int, list[str]]]:
        """Its first rows as text, each after its number in the file."""
        frame = self.records.frame.iloc[self.positions()[:most]]

        def shown(value: object) -> str:
            return f"{value:,.12g}" if isinstance(value, float) else str(value).removesuffix(" 00:00:00")

        cells = frame.astype(object).where(frame.notna(), "")
        return [(number, list(map(shown, row))) for number, *row in cells.itertuples()]


@dataclass(eq=False)
class RecordsPlan(Plan):
    notes: list[str] = field(default_factory=list)
    """For the working: what was left out or counted otherwise, and why the answer is unsure."""

    @property
    def yields_to_a_statement(self) -> bool:
        """`Revenue in 2024` is the income statement's, if the report has one beside its list of invoices."""
        return not self.support.flags.isdisjoint([TIED, WHOLE_LIST])

    def doubt(self, reason: str) -> None:
        """Make it unsure, whatever the chooser's weights."""
        self.notes = list(dict.fromkeys([*self.notes, f"Unsure, as {reason}."]))
        self.support += flagged(TIED)

    def rival(self, other: Plan) -> None:
        self.doubt("the question can be read in another way")
        self.support += Support(rivals=tuple(figures(other.result)))
