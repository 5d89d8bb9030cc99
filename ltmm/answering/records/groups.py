"""A request's value for each value of a column, or for each period."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ltmm.answering.calculation import CannotCalculate, Quantity
from ltmm.answering.language.formula import FigureName
from ltmm.answering.plans.plan import NotFound
from ltmm.answering.question.requests import CHANGES, Request
from ltmm.answering.records.columns import Labels
from ltmm.answering.records.conditions import OneOf
from ltmm.answering.records.evaluator import ListEvaluator, Subjects
from ltmm.answering.records.queries import Group
from ltmm.answering.records.senses import TimeUnit
from ltmm.answering.records.subject import Unread
from ltmm.answering.records.summary import Mixed
from ltmm.answering.records.timeline import Window
from ltmm.answering.records.valuer import GroupMember
from ltmm.answering.records.windows import Almanac

Attempts = Iterator[tuple[str, Callable[[], Quantity]]]
# Of more groups than this, only the extremes of a sum are made into figures.
_MANY_GROUPS = 100


class Groups:
    def __init__(self, evaluator: ListEvaluator, request: Request, subjects: Subjects) -> None:
        self.evaluator, self.valuer, self.ledger = evaluator, evaluator.valuer, evaluator.ledger
        self.request, self.subjects, self.subject = request, subjects, next(iter(subjects.values()))
        self.is_change = request.operation in CHANGES

    def _is_simple(self) -> bool:
        is_one_name = isinstance(self.request.measure, FigureName) and not self.is_change
        return is_one_name and self.valuer.is_simple(self.subject, self.evaluator.when(self.request.timing))

    def _codes(self, column: Labels, extremes: int | None) -> Iterable[int]:
        """The values of a column that the chosen rows have."""
        if self._is_simple():
            summary = self.valuer.summary(self.subject, self.evaluator.when(self.request.timing), column)
            table = summary.table.drop(-1, errors="ignore")
            if extremes and len(table) > _MANY_GROUPS and len(summary.units) == 1:
                return {*table.nlargest(extremes).index, *table.nsmallest(extremes).index}
            return table.index.tolist()
        mask = np.ones(len(self.ledger), dtype=bool)
        for condition in self.subject.conditions:
            if isinstance(condition, OneOf) and not condition.is_optional:
                mask &= condition.mask()
        return sorted(set(np.unique(column.codes[mask]).tolist()) - {-1} - column.meaning("whole"))

    def _of_column(self, column: Labels, extremes: int | None) -> Attempts:
        over = partial(self.evaluator.over, self.request, self.subjects, self.evaluator.periods(self.request))
        for code in self._codes(column, extremes):
            yield column.values[code], partial(over, GroupMember(column, code))

    def _as_column(self, span: TimeUnit, windows: list[Window]) -> Labels:
        """Hundreds of days are grouped at once, and not chosen one by one."""
        days = Almanac.of(self.evaluator.timeline).timeline.ends
        firsts, lasts = (np.array([window[side] for window in windows]) for side in (0, 1))
        codes = np.searchsorted(firsts, days, side="right") - 1
        return Labels(
            f"the {span.name}", np.where(days <= lasts[codes], codes, -1), [one.name for one in windows]
        )

    def _of_periods(self, span: TimeUnit, extremes: int | None, takes_partial: bool) -> Attempts:
        evaluator, timing = self.evaluator, self.request.timing
        over, almanac = partial(evaluator.over, self.request, self.subjects), Almanac.of(evaluator.timeline)
        when = evaluator.when(replace(timing, months_back=0, length=0) if self.is_change else timing)
        are_whole = self.is_change or self.ledger.is_periodic or not takes_partial
        windows = self.valuer.windows(span, when, self.subject, are_whole)
        is_of_rows = not (self.valuer.is_level(self.subject) or self.ledger.running_balance)
        if len(windows) > _MANY_GROUPS and self._is_simple() and is_of_rows:
            yield from self._of_column(self._as_column(span, windows), extremes)
            return
        for window in windows:
            if not self.is_change:
                yield window.name, partial(over, [(window,)])
                continue
            earlier = almanac.earlier(window, 12 if evaluator.is_yearly else window.months or 1)
            if almanac.timeline.covers(earlier):
                yield window.name, partial(over, [(earlier,), (window,)])

    def values(
        self, group: Group, extremes: int | None = None, takes_partial: bool = False
    ) -> dict[str, Quantity]:
        """By name. One that has no such figure, as a new customer has no growth, drops out.

        With `extremes`, those beyond so many of the largest and smallest may too. `takes_partial` lets in
        a period of which the list has only a part.
        """
        if isinstance(group, Labels):
            attempts = self._of_column(group, extremes)
        else:
            attempts = self._of_periods(group, extremes, takes_partial)
        found, failure = {}, None
        for name, attempt in attempts:
            try:
                found[name] = attempt()
            except (Unread, Mixed):
                raise
            except (NotFound, CannotCalculate) as error:
                failure = failure or error
        if not found:
            raise failure or NotFound("the list has nothing to choose from")
        return found
