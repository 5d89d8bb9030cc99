"""Rates that a list does not print, as quotients: `cancellation rate`, `selling price`, `hourly cost`."""

import re

import numpy as np

from ltmm.answering.records.columns import AmountColumn
from ltmm.answering.records.conditions import OneOf
from ltmm.answering.records.derived import with_tax
from ltmm.answering.records.legend import dropping
from ltmm.answering.records.patterns import BY_A_MEASURE
from ltmm.answering.records.rewriting import Rewriter
from ltmm.answering.records.senses import Flow, Noun
from ltmm.answering.records.words import WORTH, key

_RATE = re.compile(r"\b(?P<part>[VN]\d+)(?: [RD]\d+| through)? rate\b")
_ASKING = ("what", "is", "was", "the", "our")


class Rates(Rewriter):
    def _per(self, unit: AmountColumn) -> str:
        money = Flow("in", "sales") if self.ledger.side == "in" else Flow("any", "amount")
        return f"{self.legend.mark(money)} per {self.legend.mark(unit)}"

    def _price(self, unit: AmountColumn) -> str:
        named = [mark for mark, one in self.legend.found(self.text, AmountColumn).items() if one is unit]
        return f"{self._per(unit)} {dropping(self.text, 'price', 'average', 'per', *named, *_ASKING)}"

    def _value_of_one(self, match: re.Match[str]) -> str:
        """Where a column counts the orders, the `average order value` is no average of that column."""
        unit = self.legend[match["unit"]]
        is_counted = isinstance(unit, AmountColumn) and unit.may_be_counted
        return self._per(unit) if is_counted and key(self.legend[match["flow"]].word) in WORTH else match[0]

    def _spent_by_customers(self, match: re.Match[str]) -> str:
        """In a list of sales, `spend per order` is not the company's."""
        unit, word = self.legend[match["unit"]], self.legend[match["flow"]].word
        is_theirs = word == "spend" and self.ledger.side == "in" and "we" not in self.text.split()
        return self._per(unit) if is_theirs and isinstance(unit, AmountColumn) else match[0]

    def _charged(self, match: re.Match[str]) -> str:
        """The `rate per kg` is money."""
        unit = self.legend[match["unit"]]
        return self._per(unit) if isinstance(unit, AmountColumn) else match[0]

    def _hourly(self, match: re.Match[str]) -> str:
        hours, amounts = self.ledger.hours, self.legend[match["mark"]]
        if not hours or getattr(amounts, "is_rate", False):
            return match[0]
        return f"{match['mark']} per {self.legend.mark(hours)}"

    def _base_of(self, part: AmountColumn) -> AmountColumn | None:
        """Conversions are some of the clicks, and those some of the impressions."""
        if part.says("tax"):
            return with_tax(self.ledger, part, is_gross=False)
        if not part.may_be_counted:
            return (self.ledger.amount_saying("gross") if part.says("discount") else None) or self.ledger.main
        counts = (one for one in self.ledger.amounts if one.may_be_counted and not one.is_rate)
        larger = [one for one in counts if np.nansum(one.values) > np.nansum(part.values)]
        if self.ledger.quantity in larger:
            return self.ledger.quantity
        return min(larger, key=lambda one: np.nansum(one.values), default=None)

    def _rows_around(self, part: OneOf, measure: str | None) -> str:
        """The `win rate` is of what was decided, and the `billable rate` of hours."""
        decided, hours = part.column.meaning("decided"), self.ledger.hours
        among = self.legend.mark(OneOf(part.column, decided)) if part.codes < decided else ""
        if not measure and hours and part.column.says("of time"):
            measure = self.legend.mark(hours)
        return f"{among} {measure}" if measure else f"count {among} {self.legend.mark(Noun(), 'rows')}"

    def _share(self, rate: re.Match[str]) -> str:
        """The `cancellation rate` is a share of the rows, and the `scrap rate` one of what was made."""
        part, rest = self.legend[rate["part"]], dropping(self.text.replace(rate[0], " "), *_ASKING)
        if isinstance(part, OneOf):
            measure = BY_A_MEASURE.search(rest)
            whole, rest = (
                self._rows_around(part, measure["mark"] if measure else None),
                BY_A_MEASURE.sub(" ", rest),
            )
        elif isinstance(part, AmountColumn) and (base := self._base_of(part)):
            whole = self.legend.mark(base)
        else:
            return self.text
        return " ".join(f"{rate['part']} as a percent of {whole} {rest}".split())

    def rewritten(self) -> str:
        if "price" in self.text.split() and self.ledger.quantity:
            return self._price(self.ledger.quantity)
        self.rewrite(r"\baverage (?P<unit>N\d+) (?P<flow>F\d+)", self._value_of_one)
        self.rewrite(r"\b(?P<flow>F\d+) per (?P<unit>N\d+)", self._spent_by_customers)
        self.rewrite(r"\brate per (?P<unit>N\d+)", self._charged)
        self.rewrite(r"\bhourly (?P<mark>[NF]\d+)", self._hourly)
        rate = _RATE.search(self.text)
        return self._share(rate) if rate else self.text
