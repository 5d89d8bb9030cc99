"""A subject's rows as one number, or as one for each value of a column."""

from functools import cached_property, partial

import numpy as np
import pandas as pd

from ltmm.answering.calculation import CannotCalculate, Quantity, of_figure
from ltmm.answering.plans.plan import NotFound
from ltmm.answering.records.columns import AmountColumn, Labels
from ltmm.answering.records.conditions import OneOf
from ltmm.answering.records.ledger import Ledger
from ltmm.answering.records.measures import measured
from ltmm.answering.records.names import term_of
from ltmm.answering.records.selection import Selector
from ltmm.answering.records.subject import Subject, Unread
from ltmm.answering.records.tally import Tally
from ltmm.answering.records.timeline import TimeColumn
from ltmm.answering.records.windows import When
from ltmm.answering.records.words import HEADERS, key
from ltmm.quantities.units import PERCENTAGES, Kind, Unit, is_same_currency

_WORDS = {"sum": "sum", "mean": "average", "median": "median", "max": "largest", "min": "smallest"}
# A column of percentages with no value above this holds fractions.
_LARGEST_FRACTION = 1.5


class Mixed(CannotCalculate):
    """The rows are in several currencies or units."""


class Summary:
    def __init__(
        self, subject: Subject, when: When, by: Labels | None, ledger: Ledger, timeline: TimeColumn | None
    ) -> None:
        self.ledger, self.when, self.by, self.timeline = ledger, when, by, timeline
        self.measured = measured(subject, ledger, by)
        self.subject, self.amounts = self.measured.subject, self.measured.amounts
        self.selection = Selector(self.measured, ledger, timeline, by).select(when)
        self.rows = self.selection.rows
        self.how = subject.aggregate.name if subject.aggregate else "sum"
        # A supplier's `lead time` is its usual one.
        if self.how == "sum" and self.amounts and self.amounts.is_rate and not subject.is_total:
            self.how = (
                "mean" if self.amounts.unit.kind == Kind.DAYS and not self.amounts.says("late") else "sum"
            )
        if self.how == "count" and self.amounts:
            self.rows = self.rows[self.amounts.values[self.rows] != 0]
            self.selection.filters.append(f"{self.amounts.name} ≠ 0")
        self.groups = by.codes[self.rows] if by else np.zeros(len(self.rows), dtype=int)
        self.name = self.amounts.name if self.amounts else ""

    @cached_property
    def unit_of_count(self) -> Labels | None:
        """What is counted or averaged, where that is no row: a customer, an order of several lines."""
        subject, ledger = self.subject, self.ledger
        if subject.aggregate and isinstance(subject.aggregate.per, Labels):
            return subject.aggregate.per
        if self.selection.is_level and subject.is_over_time and self.timeline and not ledger.is_position:
            return Labels.of(self.timeline.name, pd.Series(self.timeline.ends))
        is_typed = any(one.column.says("type") for one in subject.chosen) and not ledger.accounts
        is_document = subject.noun.column if subject.noun else is_typed or self.how == "count"
        document = ledger.document
        is_person = document and document.says("person") and self.how != "count"
        return document if is_document and document and not document.is_unique and not is_person else None

    @cached_property
    def _row_units(self) -> np.ndarray | None:
        """For each row, the position of its unit."""
        column = self.ledger.unit_column
        return (
            column.codes[self.rows]
            if column and self.amounts and self.ledger.takes_row_units(self.amounts)
            else None
        )

    @property
    def _is_named_a_percentage(self) -> bool:
        """`Churn %`, in a column of values that has no unit."""
        names, is_bare = self.selection.metrics, self.amounts and self.amounts.unit.kind != Kind.PERCENT
        return bool(names and is_bare) and all("percent" in key(name) for name in names)

    def _with_reversals(self, values: np.ndarray) -> np.ndarray:
        """Credit notes count against the rest, however their sign is printed."""
        assert self.ledger.reversals
        (column, codes), undated = self.ledger.reversals, self.selection.undated
        is_reversal = column.has(codes)
        if not ((undated & ~is_reversal).any() and (undated & is_reversal).any()):
            return values
        if not (values < 0).any():
            values = np.where(is_reversal, -values, values)
        if (is_reversal[self.rows] & (values[self.rows] < 0)).any() and self.how != "max":
            self.measured.notes.append(f"Rows whose {OneOf(column, codes)} count as negative.")
            if self.how == "min":
                self.measured.doubts.append("the smallest is negative")
        return values

    def _may_be_a_loss(self, amounts: AmountColumn) -> bool:
        """Revenue and costs are negative only by a ledger's convention."""
        ledger = self.ledger
        if self.selection.is_level or amounts is ledger.running_balance or amounts.says("signed"):
            return True
        terms = [term_of(name, ledger.glossary) for name in self.selection.metrics or [amounts.name]]
        return ledger.is_periodic and not all(
            one and (one.sign == "cost" or one.name == "revenue") for one in terms
        )

    def _signed(self, amounts: AmountColumn) -> np.ndarray:
        """Money that only goes one way counts by its size."""
        values = amounts.values
        if self.ledger.reversals and not (amounts.is_rate or self.ledger.accounts):
            values = self._with_reversals(values)
        own = values[self.selection.undated]
        is_one_way = len(own) > 1 and not ((own > 0).any() or self._may_be_a_loss(amounts))
        if (self.measured.by_size or is_one_way) and np.nansum(own) < 0:
            first, minus, second = self.name.partition(" − ")
            self.name = f"{second} − {first}" if minus else f"{self.name}, by size"
            return -values
        return values

    @cached_property
    def values(self) -> np.ndarray:
        """Of the rows, in ones."""
        assert self.amounts
        values = self._signed(self.amounts)[self.rows]
        if self._is_named_a_percentage and self._row_units is None:
            values = values / self.amounts.unit.scale
            return values / 100 if (abs(values) > _LARGEST_FRACTION).any() else values
        if self._row_units is None:
            return values
        units = [*self.ledger.row_units, Unit()]
        is_percent = np.array([unit.kind == Kind.PERCENT for unit in units])[self._row_units]
        if self.amounts.unit.kind != Kind.PERCENT and (abs(values[is_percent]) > _LARGEST_FRACTION).any():
            values = np.where(is_percent, values / 100, values)
        scales = np.array([unit.scale for unit in units])[self._row_units]
        return values * scales if self.amounts.unit.scale == 1 else values

    @cached_property
    def is_rate(self) -> bool:
        named = any(HEADERS["ratio"].within(key(name)) for name in self.selection.metrics)
        kinds = {unit.kind for unit in self.units}
        return bool(self.amounts and self.amounts.is_rate) or named or not kinds.isdisjoint(PERCENTAGES)

    def _last_balances(self) -> pd.Series:
        """A running balance after the last row, of each of the bank's accounts."""
        accounts = next(iter(self.ledger.saying("account")), None)
        if any(one.column is not accounts for one in self.subject.chosen):
            raise NotFound("the list's balance is that of all its rows, and not of some of them")
        dates = self.timeline.ends if self.timeline else np.arange(len(self.ledger))
        is_opening = self.subject.direction == "opening"
        order = self.rows if (dates[0] <= dates[-1]) != is_opening else self.rows[::-1]
        lasts = pd.Series(order).groupby(accounts.codes[order] if accounts else np.zeros(len(order))).last()
        kept = np.isin(self.rows, lasts)
        self.rows, self.groups = self.rows[kept], self.groups[kept]
        self.selection.filters.append("it is the first" if is_opening else "it is the last")
        return pd.Series(self.values).groupby(self.groups).sum()

    def _weights(self) -> AmountColumn:
        weights = self.ledger.quantity if self.amounts and self.amounts.is_price else self.ledger.main
        if weights is None or weights is self.amounts:
            raise NotFound("the list has nothing to weight the average by")
        return weights

    @cached_property
    def table(self) -> pd.Series:
        """By group."""
        inner = self.unit_of_count
        if self.how == "count":
            codes = inner.codes[self.rows] if inner else self.rows
            return pd.Series(np.where(codes < 0, np.nan, codes)).groupby(self.groups).nunique()
        if self.how == "sum" and (
            self.amounts is self.ledger.running_balance or self.subject.direction == "opening"
        ):
            return self._last_balances()
        values = pd.Series(self.values)
        if self.how == "weighted":
            weights = pd.Series(self._weights().values[self.rows])
            return (values * weights).groupby(self.groups).sum() / weights.groupby(self.groups).sum()
        if self.how == "sum" and self.is_rate:
            alike = values.groupby(self.groups).agg(["min", "max"])
            if (alike["min"] != alike["max"]).any():
                name = self.selection.metrics[0] if self.selection.metrics else self.name
                raise Unread(f"“{name}” differs from row to row, and does not add up; ask for its average")
            return alike["min"]
        if inner and self.how != "sum" and not self.is_rate:
            return values.groupby([self.groups, inner.codes[self.rows]]).sum().groupby(level=0).agg(self.how)
        return values.groupby(self.groups).agg(self.how)

    @cached_property
    def counts(self) -> dict[int, int]:
        codes, counts = np.unique(self.groups, return_counts=True)
        return dict(zip(codes.tolist(), counts.tolist(), strict=True))

    def _units_of(self, codes: np.ndarray | None) -> list[Unit]:
        if self.how == "count" or not self.amounts:
            return [Unit(Kind.COUNT)]
        if codes is None or not len(codes):
            return [Unit(Kind.PERCENT) if self._is_named_a_percentage else self.amounts.unit]
        units = [*self.ledger.row_units, Unit()]
        return list(dict.fromkeys(units[code]._replace(scale=1) for code in np.unique(codes)))

    @cached_property
    def units(self) -> list[Unit]:
        return self._units_of(self._row_units)

    def _unit(self, group: int) -> Unit:
        units = self.units
        if len(units) > 1 and self._row_units is not None:
            units = self._units_of(self._row_units[self.groups == group])
        if len(units) > 1:
            first, second, *_ = (unit.currency or str(unit.kind) for unit in units)
            raise Mixed(f"it would mix {first} with {second}, and currencies are not converted")
        asked, unit = self.subject.currency, units[0]
        if asked and not is_same_currency(asked, unit.currency):
            raise NotFound(f"the list is in {unit.currency}, and currencies are not converted")
        return Unit(Kind.COUNT) if self._is_of_people else unit

    @cached_property
    def _is_of_people(self) -> bool:
        """A headcount is no money, whatever the header of the column of values says."""
        terms = (term_of(name, self.ledger.glossary) for name in self.selection.metrics)
        return any(term and term.kind == Kind.COUNT for term in terms)

    def _what(self, count: int) -> str:
        inner = self.unit_of_count
        if self.how == "count":
            return f"count of different values of {inner.name}" if inner else "count"
        if self.how == "weighted":
            return f"average of {self.name}, weighted by {self._weights().name}"
        if count == 1 or (self.how == "sum" and self.is_rate):
            return self.name
        per = f" per {inner.name}" if inner and self.how != "sum" and not self.is_rate else ""
        return f"{_WORDS[self.how]} of {self.name}{per}"

    def positions(self, group: int) -> np.ndarray:
        """With the largest first, or the smallest, if that is what is asked for."""
        is_own = self.groups == group
        if self.how not in ("max", "min"):
            return self.rows[is_own]
        return self.rows[is_own][
            np.argsort(self.values[is_own] * (-1 if self.how == "max" else 1), kind="stable")
        ]

    @cached_property
    def _by_group(self) -> dict[int, float]:
        return self.table.to_dict()

    def quantity(self, group: int = 0) -> Quantity:
        value, count = self._by_group.get(group), self.counts.get(group, 0)
        filters = [
            *self.selection.filters,
            *([f"{self.by.name} is “{self.by.values[group]}”"] if self.by else []),
        ]
        if value is None:
            is_missing = self.ledger.metric or (self.selection.is_level and not self.ledger.is_position)
            is_zero = self.how == "count" or (self.how == "sum" and not (self.is_rate or is_missing))
            if not is_zero:
                raise NotFound(f"the list has no row where {' and '.join(filters) or 'this is given'}")
            if not self.selection.undated.any() and self.how == "sum":
                self.measured.doubts.append("no row of any date fits")
        elif not np.isfinite(value):
            raise NotFound(f"the {self._what(count)} has no value")
        value, unit = round(float(value or 0), 8), self._unit(group)
        inner = self.unit_of_count
        tally = Tally(
            text="",
            value=value,
            unit=unit,
            period=None,
            item=self.ledger.table,
            position=(0, 0),
            records=self.ledger.records,
            what=self._what(count),
            column=(inner.name if inner else None) if self.how == "count" else self.name,
            filters=tuple(dict.fromkeys(filters)),
            count=count,
            positions=partial(self.positions, group),
            when=" and ".join(window.name for window in self.when) or None,
        )
        return of_figure(tally)
