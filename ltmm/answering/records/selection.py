"""The rows that a subject means, with what is left out unless the question asks for it."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ltmm.answering.plans.plan import NotFound
from ltmm.answering.records.columns import AmountColumn, Labels
from ltmm.answering.records.conditions import Beyond, During, Newest, OneOf
from ltmm.answering.records.ledger import Ledger
from ltmm.answering.records.measures import Measured
from ltmm.answering.records.subject import Unread
from ltmm.answering.records.timeline import TimeColumn, Window, day_name, window_of
from ltmm.answering.records.windows import When
from ltmm.answering.records.words import HEADERS, key
from ltmm.quantities.units import PERCENTAGES, is_same_currency


@dataclass
class SelectedRows:
    rows: np.ndarray
    """Positions in the list."""
    undated: np.ndarray
    """Whether each row would be among them in some period."""
    filters: list[str] = field(default_factory=list)
    is_level: bool = False
    """Whether the numbers are balances at a date."""
    metrics: list[str] = field(default_factory=list)
    """In long-format data, what the numbers are."""


class Selector:
    def __init__(
        self, measured: Measured, ledger: Ledger, timeline: TimeColumn | None, by: Labels | None
    ) -> None:
        self.measured, self.subject, self.ledger = measured, measured.subject, ledger
        self.timeline, self.by = timeline, by
        self.mask = np.ones(len(ledger), dtype=bool)
        self.filters: list[str] = []

    def _keep(self, mask: np.ndarray, text: str) -> None:
        self.mask = self.mask & mask
        self.filters.append(text)

    def _threshold(self, threshold: Beyond) -> None:
        ledger = self.ledger
        column = threshold.column or self.measured.amounts or ledger.main
        if threshold.currency and column and not (column.is_money or column.is_price):
            column = ledger.main
        if column is None or (threshold.value and threshold.is_percent != (column.unit.kind in PERCENTAGES)):
            raise Unread("the question does not say which column its threshold is for")
        if ledger.takes_row_units(column) and ledger.unit_column:
            used = {
                ledger.row_units[code].currency for code in np.unique(ledger.unit_column.codes[self.mask])
            }
            if len(used) > 1 and threshold.currency in used:
                own = frozenset(
                    n for n, unit in enumerate(ledger.row_units) if unit.currency == threshold.currency
                )
                self._keep(ledger.unit_column.has(own), str(OneOf(ledger.unit_column, own)))
                self.measured.doubts.append("rows in other currencies are left out, and not converted")
            elif len(used) > 1 or (threshold.currency and used - {threshold.currency}):
                raise NotFound(f"it would compare amounts in {' and '.join(sorted(used))} with one threshold")
        elif threshold.currency and not is_same_currency(threshold.currency, column.unit.currency):
            raise NotFound(f"the list is in {column.unit.currency}, and currencies are not converted")
        values, document = column.values, self.subject.noun and self.subject.noun.column
        if document and not (document.is_unique or column.is_rate or ledger.accounts):
            # An order is over a threshold if its lines together are.
            values = (
                pd.Series(np.where(self.mask, values, 0)).groupby(document.codes).transform("sum").to_numpy()
            )
            column = replace(column, name=f"{column.name} per {document.name}")
        is_negative = not (values[self.mask] > 0).any() and threshold.value > 0
        by_size = not threshold.column and (self.measured.by_size or is_negative or ledger.directions)
        self._keep(
            threshold.holds(abs(values) if by_size else values), str(replace(threshold, column=column))
        )

    def _is_named(self, column: Labels, codes: frozenset[int]) -> bool:
        """Whether the question asks for such rows, or for one row whatever it is."""
        conditions = [one for one in self.subject.conditions if isinstance(one, OneOf) and not one.is_negated]
        is_one = any(
            one.column is self.ledger.document or one.column.is_unique for one in self.subject.chosen
        )
        return is_one or any(one.column is column and one.codes & codes for one in conditions)

    def _leave_out(self, column: Labels, codes: frozenset[int], why: str) -> bool:
        """Whether there were any to leave out."""
        if not codes or self._is_named(column, codes) or not (self.mask & column.has(codes)).any():
            return False
        excluded = OneOf(column, codes, is_negated=True)
        self._keep(excluded.mask(), str(excluded))
        self.measured.notes.append(f"Rows whose {column.name} is {excluded.listed} are left out, {why}.")
        return True

    def _refused(self, column: Labels) -> None:
        """A claim that was rejected was made, and was not spent."""
        refused = OneOf(column, column.meaning("refused"))
        if self.subject.direction in ("in", "out"):
            self._leave_out(column, refused.codes, "as no money moved")
        elif (self.mask & refused.mask()).any() and not self._is_named(column, refused.codes):
            self.measured.notes.append(f"Rows whose {column.name} is {refused.listed} are included.")

    def _defaults(self, is_dated: bool) -> None:
        ledger, spoken = self.ledger, {one.column for one in self.subject.chosen}
        # A subscription that was cancelled later did start.
        is_of_starts = (
            is_dated and self.timeline and self.timeline.says("since") and len(ledger.timelines) > 1
        )
        for column in dict.fromkeys([*ledger.statuses, *ledger.saying("type")]):
            if column is not self.by and not (is_of_starts and ledger.is_standing(ledger.main)):
                self._leave_out(column, column.meaning("void"), "as the question does not ask for them")
                self._refused(column)
        for column in [] if is_dated else ledger.statuses:
            if column is not self.by and self._leave_out(
                column, column.meaning("ended"), "as they have ended"
            ):
                self.measured.doubts.append("the question does not say whether what has ended counts")
        if (scenario := ledger.scenario) and scenario not in spoken and scenario is not self.by:
            actual = OneOf(scenario, scenario.meaning("actual"))
            self._keep(actual.mask(), str(actual))
        for column in ledger.labels if ledger.is_periodic or ledger.metric else []:
            whole = OneOf(column, column.meaning("whole"))
            if whole.codes and column not in spoken:
                is_divided = column is self.by or any(
                    getattr(one, "column", None) is column for one in self.subject.conditions
                )
                if is_divided or not (self.mask & whole.mask()).any():
                    self._leave_out(column, whole.codes, "as they are totals of the others")
                else:
                    self._keep(whole.mask(), str(whole))

    def _metrics(self) -> list[str]:
        metric = self.ledger.metric
        if metric is None or self.subject.how("count"):
            return []
        names = [metric.values[code] for code in np.unique(metric.codes[self.mask]) if code >= 0]
        is_narrowed = any(
            one.column is metric
            or len(np.unique(metric.codes[one.mask()])) * 2 <= len(metric.values) + 1
            or one.column is self.ledger.kinds
            for one in self.subject.chosen
        )
        if len(names) > 1 and not is_narrowed:
            if self.by is not metric:
                raise Unread(f"the question does not say which {metric.name} it is about")
            self.measured.doubts.append(f"each {metric.name} is another kind of figure")
        return names

    def _is_level(self, amounts: AmountColumn | None, metrics: list[str]) -> bool:
        if self.ledger.is_position:
            return True
        if amounts is None or self.timeline is None or self.subject.how("count"):
            return False
        levels = set(map(self.ledger.is_level, metrics or [amounts.name]))
        if len(levels) > 1:
            raise NotFound("it would mix balances with amounts for a period")
        return levels.pop()

    def _check(self, window: Window, timeline: TimeColumn) -> None:
        timeline.check(window)
        if self.ledger.is_position:
            is_listed = window.last in timeline.ends if window.is_instant else timeline.holds(window).any()
            if not is_listed:
                raise NotFound(f"the list does not say how this stood on {window.name}")
            if window.last is None or window.last <= timeline.last:
                return
        covered = f"list covers {timeline.whole.name}"
        if timeline.covers(window) or not (timeline.is_dense or window.is_instant):
            return
        if self.ledger.is_periodic or (window.is_instant and not self.ledger.is_open_items):
            raise NotFound(f"the {covered}, and not all of {window.name}")
        self.measured.notes.append(f"The {covered}, and not all of {window.name}.")
        is_year_so_far = window.months == 12 and window.first is not None and window.first >= timeline.first
        if not (is_year_so_far or window.is_instant or self.subject.how("max", "min", "mean", "median")):
            self.measured.doubts.append("only a part of the period is in the list")

    def _one_length(self, timeline: TimeColumn) -> None:
        """A year's row and its quarters' rows are the same money."""
        if not timeline.step:
            return
        lengths = np.unique(timeline.lengths[self.mask & ~np.isnat(timeline.ends)])
        if len(lengths) > 1:
            months = {
                own: own * len(np.unique(timeline.ends[self.mask & (timeline.lengths == own)]))
                for own in lengths
            }
            length = max(reversed(lengths), key=months.__getitem__)
            self._keep(timeline.lengths == length, f"a row is for {length} months")

    def _close(self, when: When, timeline: TimeColumn, names: list[str]) -> None:
        """A balance is that of the last date."""
        if len(when) > 1:
            raise NotFound("balances do not add up over time")
        # One who is missing from the last of several statements owes nothing.
        is_whole = self.ledger.is_position and not when
        dates = timeline.ends if is_whole else timeline.ends[self.mask]
        is_opening = (
            any(HEADERS["opening"].within(key(name)) for name in names) and when and not when[0].is_instant
        )
        if len(np.unique(dates)) > 1:
            day = np.nanmin(dates) if is_opening else np.nanmax(dates)
            self._keep(timeline.ends == day, f"the date is {day_name(day)}")
            self.measured.notes.append("A balance is taken at one date, and is not added up over time.")

    def _check_complete(self, when: When, timeline: TimeColumn, is_level: bool) -> None:
        """In figures by period, a missing row is a missing figure."""
        ends = np.unique(timeline.ends[self.mask])
        for window in when:
            if not len(ends) or (is_level and window.last not in ends):
                raise NotFound(f"the list has no row for this in {window.name}")
            if ends[-1] == timeline.latest and window.last is not None and window.last > ends[-1]:
                raise NotFound(
                    f"the list has actual figures to {day_name(ends[-1])}, and not for all of {window.name}"
                )
        months = len(ends) * timeline.lengths[self.mask].max(initial=0)
        if not is_level and months < sum(window.months for window in when):
            self.measured.notes.append("Some of the period has no row for this.")
            if self.ledger.metric:
                self.measured.doubts.append("figures may be missing")

    def _unnamed(self, timeline: TimeColumn) -> When:
        """Of figures by year, a question that names none means the latest, unless it asks for a total."""
        if self.subject.aggregate or self.subject.is_total or timeline.whole.months <= 12:
            return ()
        if timeline.step == 12:
            return (window_of(timeline.period_at(timeline.latest, 12), timeline.calendar),)
        self.measured.doubts.append("the question names no period, and the list has several years")
        return ()

    def _within(self, when: When, timeline: TimeColumn, is_level: bool) -> None:
        ledger = self.ledger
        is_balance = self.subject.direction == "balance" or self.measured.amounts is ledger.running_balance
        is_cumulative = is_balance and not (ledger.is_open_items or self.subject.aggregate)
        if is_cumulative:
            when = tuple(
                Window(None, window.last, day_name(window.last), True) for window in when if window.last
            )
        inside = np.any([timeline.holds(window) for window in when], axis=0)
        is_past = ledger.is_periodic or (self.mask & ~inside).any()
        if when[0].is_instant and is_past and not (is_level or is_cumulative):
            raise NotFound(f"the list does not say how this stood on {when[0].name}")
        word = "up to" if when[0].is_instant else "on" if when[0].first == when[0].last else "in"
        self._keep(inside, f"{timeline.name} is {word} {' or '.join(window.name for window in when)}")

    def _dated(self, when: When, is_level: bool) -> None:
        bounds = [one for one in self.subject.conditions if isinstance(one, During)]
        timeline = self.timeline
        if timeline is None:
            return
        is_yearly = self.ledger.is_periodic and timeline.step == 12 and not self.subject.how("count")
        if (self.ledger.metric or is_yearly) and not (when or bounds or is_level):
            when = self._unnamed(timeline)
        for window in (*when, *(bound.window for bound in bounds)):
            self._check(window, timeline)
        for bound in bounds:
            text = f"{timeline.name} is {'not in ' if bound.is_negated else ''}{bound.window.name}"
            self._keep(timeline.holds(bound.window) != bound.is_negated, text)
        if when:
            self._within(when, timeline, is_level)
        self._one_length(timeline)

    def _newest(self, is_reversed: bool) -> None:
        if self.timeline is None:
            raise NotFound("the list has no dates or periods")
        dates = self.timeline.ends[self.mask]
        if len(dates) and not np.isnat(dates).all():
            day = np.nanmin(dates) if is_reversed else np.nanmax(dates)
            self._keep(self.timeline.ends == day, f"{self.timeline.name} is {day_name(day)}")
            document = self.ledger.document or self.ledger.each_row
            if (
                not self.ledger.is_periodic
                and len(np.unique(document.codes[self.mask])) > 1
                and self.by is None
            ):
                self.measured.doubts.append("more than one row has that date")

    def select(self, when: When) -> SelectedRows:
        subject, amounts, timeline = self.subject, self.measured.amounts, self.timeline
        for condition in subject.conditions:
            if isinstance(condition, OneOf) and not condition.is_optional:
                self._keep(condition.mask(), str(condition))
        self._defaults(bool(when))
        metrics = self._metrics()
        is_level, undated = self._is_level(amounts, metrics), self.mask
        self._dated(when, is_level)
        if timeline and self.ledger.is_periodic and not subject.how("count"):
            self._check_complete(when, timeline, is_level)
        if timeline and is_level and (self.ledger.is_position or not subject.is_over_time):
            self._close(when, timeline, metrics or [amounts.name if amounts else ""])
        for condition in subject.conditions:
            if isinstance(condition, Beyond):
                self._threshold(condition)
        for condition in subject.conditions:
            if isinstance(condition, Newest):
                self._newest(condition.is_reversed)
        if amounts is not None:
            self.mask = self.mask & ~np.isnan(amounts.values)
        return SelectedRows(
            np.flatnonzero(self.mask), undated, list(dict.fromkeys(self.filters)), is_level, metrics
        )
