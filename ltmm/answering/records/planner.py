"""Each kind of query as a plan."""

from dataclasses import replace
from functools import partial

import numpy as np

from ltmm.answering import calculation
from ltmm.answering.calculation import FRACTIONS, Quantity, apply, constant
from ltmm.answering.language.formula import Constant
from ltmm.answering.plans.choices import ranked
from ltmm.answering.plans.plan import Found, NotFound, Plan, Support
from ltmm.answering.plans.resolver import of_number
from ltmm.answering.question.requests import ChoiceRequest, Comparison, Request
from ltmm.answering.records.columns import Labels
from ltmm.answering.records.conditions import OneOf
from ltmm.answering.records.evaluator import ListEvaluator, Subjects, check_different
from ltmm.answering.records.groups import Groups
from ltmm.answering.records.queries import (
    Alternatives,
    Census,
    Detail,
    Equality,
    Existence,
    ListQuery,
    Pick,
    Spread,
)
from ltmm.answering.records.senses import Aggregate
from ltmm.answering.records.subject import Subject, Unread, shared
from ltmm.answering.records.timeline import day_name
from ltmm.quantities.units import Kind, is_same_currency

# A `which` shows so many of the things that it compared.
_SHOWN = 5
_HALF_A_CENT = 0.005


def _in_order(found: dict[str, Quantity], wants_largest: bool) -> list[tuple[str, Quantity]]:
    first, *others = {quantity.unit: quantity for quantity in found.values()}.values()
    for other in others:
        apply("subtract", first, other)  # Refuses units that cannot be compared.
    return sorted(found.items(), key=lambda pair: pair[1].value, reverse=wants_largest)


def _chosen(choice: ChoiceRequest, found: dict[str, Quantity], counts_zero: bool = False) -> Plan:
    shown = _in_order(found, choice.wants_largest)[: max(choice.rank + 1, _SHOWN)]
    return ranked(choice, {name: partial(Found, [quantity]) for name, quantity in shown}, counts_zero)


class ListPlanner:
    def __init__(self, evaluator: ListEvaluator) -> None:
        self.evaluator, self.ledger = evaluator, evaluator.ledger
        self.winner: OneOf | None = None
        """The value that a `which` chose, for a follow-up's `they`."""
        self.subjects: list[Subject] = []

    def _subjects(self, request: Request) -> Subjects:
        found = self.evaluator.subjects(request)
        self.subjects += found.values()
        return found

    def _request(self, request: Request, subjects: Subjects | None = None) -> Quantity:
        return self.evaluator.over(
            request, subjects or self._subjects(request), self.evaluator.periods(request)
        )

    def _sides(self, left: Request, right: Request | Constant) -> tuple[Quantity, Quantity]:
        if isinstance(right, Constant):
            first = self._request(left)
            kind = first.unit.kind
            if right.value and kind != Kind.RATIO and right.is_percent != (kind in FRACTIONS):
                raise Unread("the threshold is not of the figure's kind")
            return first, of_number(right)
        ours, theirs = self._subjects(left), self._subjects(right)
        periods = self.evaluator.periods(left), self.evaluator.periods(right)
        one, other, differ = next(iter(ours)), next(iter(theirs)), periods[0] != periods[1]
        ours[one], theirs[other] = shared(ours[one], theirs[other], self.ledger, False, differ)
        self.evaluator.check_covered(window for side in periods for when in side for window in when if differ)
        first, second = self._request(left, ours), self._request(right, theirs)
        check_different(first, second)
        return first, second

    def _comparison(self, comparison: Comparison) -> Quantity:
        first, second = self._sides(comparison.left, comparison.right)
        if comparison.operator == "growth" and first.unit.kind not in FRACTIONS:
            return calculation.growth(second, first)
        operator = "greater" if comparison.operator == "greater" else "subtract"
        return apply(operator, second, first) if comparison.is_reversed else apply(operator, first, second)

    def _claimed(self, choice: ChoiceRequest, value: OneOf, found: dict[str, Quantity]) -> Plan:
        """Whether one is ahead of the best of the others."""
        name, order = value.column.values[min(value.codes)], _in_order(found, choice.wants_largest)
        if name not in found or len(found) < 2 or choice.rank > 1:
            raise NotFound(f"the list has nothing to compare {name} with")
        rival = next(quantity for other, quantity in order if other != name)
        sides = (found[name], rival) if choice.wants_largest else (rival, found[name])
        return Plan(apply("greater", *sides), Support(), compared=order[:_SHOWN])

    def _pick(self, pick: Pick) -> Plan:
        choice, group = pick.choice, pick.group
        groups = Groups(self.evaluator, choice.request, self._subjects(choice.request))
        found = groups.values(group, None if pick.claimed else choice.rank + _SHOWN, choice.wants_largest)
        if pick.claimed:
            return self._claimed(choice, pick.claimed, found)
        if pick.gives_value and len(found) >= choice.rank:
            order = _in_order(found, choice.wants_largest)
            return Plan(order[choice.rank - 1][1], Support(), compared=order[:_SHOWN])
        admits_a_tie = any(one.aggregate and one.aggregate.admits_a_tie for one in self.subjects)
        plan = _chosen(choice, found, admits_a_tie)
        if isinstance(group, Labels):
            self.winner = OneOf(group, frozenset([group.values.index(plan.name or "")]))
        return plan

    def _listed(self, listed: Alternatives) -> Plan:
        found = {}
        for name, choice in listed.options:
            period = " and ".join(one.name for one in self.evaluator.periods(choice.request)[-1])
            found[name or period] = self._request(choice.request)
        return _chosen(choice, found)

    def _census(self, census: Census) -> Plan:
        found = Groups(self.evaluator, census.request, self._subjects(census.request)).values(census.group)
        order = _in_order(found, wants_largest=True)
        unit = order[0][1].unit
        for threshold in census.thresholds:
            if threshold.currency and not is_same_currency(threshold.currency, unit.currency):
                raise NotFound(f"the list is in {unit.currency}, and currencies are not converted")
        values = np.array([quantity.value for _, quantity in order])
        passes = np.all([threshold.holds(values) for threshold in census.thresholds], axis=0)
        passing = [pair for pair, is_passing in zip(order, passes, strict=True) if is_passing]
        limits = " and ".join(str(replace(threshold, column=None)) for threshold in census.thresholds)
        self.evaluator.notes.append(f"For {len(passing):,} of {len(found):,}, {limits}.")
        result = constant(len(passing), Kind.COUNT)
        if census.asks_if_all:
            result = apply("greater", result, constant(len(found) - 1))
        return Plan(result, Support(), compared=(passing or order)[:_SHOWN])

    def _detail(self, detail: Detail) -> Plan:
        column, valuer = detail.column, self.evaluator.valuer
        when = self.evaluator.when(detail.request.timing)
        subject, *others = self._subjects(detail.request).values()
        is_plain = not (others or subject.aggregate) and valuer.is_simple(subject, when)
        is_told = any(one.column is column for one in subject.chosen)
        if is_told or not (is_plain and (subject.conditions or subject.measures or when)):
            raise Unread("an answer is one number or name, and not a list of them")
        summary = valuer.summary(replace(subject, aggregate=Aggregate("count")), when)
        if isinstance(column, Labels):
            codes = [code for code in np.unique(column.codes[summary.rows]).tolist() if code >= 0]
            found, self.winner = [column.values[code] for code in codes], OneOf(column, frozenset(codes))
        else:
            found = [day_name(day) for day in np.unique(column.ends[summary.rows]) if not np.isnat(day)]
        if len(found) != 1:
            raise NotFound(f"{len(found):,} values of {column.name} fit the question, and an answer is one")
        return Plan(summary.quantity(), Support(), name=found[0])

    def plan(self, query: ListQuery) -> Plan:
        """Raises NotFound or CannotCalculate."""
        match query:
            case Request():
                return Plan(self._request(query), Support())
            case Comparison():
                return Plan(self._comparison(query), Support())
            case Existence(count):
                found = self.plan(count)
                return replace(found, result=apply("greater", found.result, constant(0)))
            case Spread(first, second):
                gap = apply("subtract", self._pick(first).result, self._pick(second).result)
                return Plan(gap, Support())
            case Equality(difference):
                gap = calculation.size(self._comparison(difference))
                return Plan(apply("greater", constant(_HALF_A_CENT), gap), Support())
            case Pick():
                return self._pick(query)
            case Alternatives():
                return self._listed(query)
            case Census():
                return self._census(query)
            case Detail():
                return self._detail(query)
