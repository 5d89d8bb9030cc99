"""Each kind of query as a plan."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from ltmm.answering import calculation
from ltmm.answering.calculation import FRACTIONS, CannotCalculate, Quantity, apply, constant
from ltmm.answering.language.formula import Name, Number
from ltmm.answering.plans.choices import ranked
from ltmm.answering.plans.plan import Found, NotFound, Plan, Support
from ltmm.answering.plans.resolver import of_number
from ltmm.answering.question.requests import CHANGES, Choice, Comparison, Request
from ltmm.answering.records.columns import Labels
from ltmm.answering.records.conditions import OneOf
from ltmm.answering.records.evaluator import Evaluator, Part, Subjects, check_different
from ltmm.answering.records.queries import Census, Detail, Equality, Existence, Group, Listed, Pick, Query
from ltmm.answering.records.selection import is_same_currency
from ltmm.answering.records.senses import Aggregate
from ltmm.answering.records.subject import Subject, Unread, shared
from ltmm.answering.records.timeline import day_name

# A `which` shows so many of the things that it compared.
_SHOWN = 5
# Of more groups than this, only the extremes are made into figures.
_MANY_GROUPS = 500
_HALF_A_CENT = 0.005


class Planner:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator, self.ledger = evaluator, evaluator.ledger
        self.winner: OneOf | None = None
        self.subjects: list[Subject] = []

    def _subjects(self, request: Request) -> Subjects:
        found = self.evaluator.subjects(request)
        self.subjects += found.values()
        return found

    def _request(self, request: Request, subjects: Subjects | None = None) -> Quantity:
        return self.evaluator.over(
            request, subjects or self._subjects(request), self.evaluator.periods(request)
        )

    def _comparison(self, comparison: Comparison) -> Quantity:
        left, right = comparison.left, comparison.right
        if isinstance(right, Number):
            first, second = self._request(left), of_number(right)
            if (
                right.value
                and right.is_percent != (first.unit.kind in FRACTIONS)
                and first.unit.kind != calculation.Kind.RATIO
            ):
                raise Unread("the threshold is not of the figure's kind")
        else:
            ours, theirs = self._subjects(left), self._subjects(right)
            differ = self.evaluator.periods(left) != self.evaluator.periods(right)
            one, other = next(iter(ours)), next(iter(theirs))
            ours[one], theirs[other] = shared(ours[one], theirs[other], self.ledger, False, differ)
            first, second = self._request(left, ours), self._request(right, theirs)
            check_different(first, second)
            timeline, windows = (
                self.evaluator.timeline,
                (*self.evaluator.periods(left), *self.evaluator.periods(right)),
            )
            if (
                differ
                and timeline
                and timeline.is_dense
                and not all(timeline.covers(own) for when in windows for own in when)
            ):
                self.evaluator.doubts.append("the list has only a part of one of the periods")
        if comparison.operator == "growth" and first.unit.kind not in FRACTIONS:
            return calculation.growth(second, first)
        operator = "greater" if comparison.operator == "greater" else "subtract"
        return apply(operator, second, first) if comparison.is_reversed else apply(operator, first, second)

    def _codes(self, request: Request, subjects: Subjects, group: Labels, rank: int) -> Iterable[int]:
        """The values of a column that the chosen rows have. With a `rank`, only those that may have it."""
        evaluator, subject = self.evaluator, next(iter(subjects.values()))
        periods = evaluator.periods(request)
        is_simple = isinstance(request.measure, Name) and len(periods) == 1 and evaluator.is_simple(subject)
        if is_simple:
            summary = evaluator.summary(subject, periods[0], group)
            table = summary.table.drop(-1, errors="ignore")
            if rank and len(table) > _MANY_GROUPS and len(summary.units) == 1:
                return {*table.nlargest(rank + _SHOWN).index, *table.nsmallest(rank + _SHOWN).index}
            return table.index.tolist()
        mask = np.ones(len(self.ledger), dtype=bool)
        for condition in subject.conditions:
            if isinstance(condition, OneOf) and not condition.is_optional:
                mask &= condition.mask()
        return sorted(set(np.unique(group.codes[mask]).tolist()) - {-1} - group.meaning("whole"))

    def _attempts(
        self, request: Request, group: Group, rank: int, wants_largest: bool
    ) -> dict[str, Callable[[], Quantity]]:
        evaluator, subjects = self.evaluator, self._subjects(request)
        if isinstance(group, Labels):
            periods = evaluator.periods(request)
            codes = self._codes(request, subjects, group, rank)
            return {
                group.values[code]: partial(evaluator.over, request, subjects, periods, Part(group, code))
                for code in codes
            }
        is_change = request.operation in CHANGES
        when = evaluator.when(
            replace(request.timing, months_back=0, length=0) if is_change else request.timing
        )
        are_whole = is_change or not wants_largest or self.ledger.is_periodic
        windows = evaluator.windows(group, when, next(iter(subjects.values())), are_whole)
        if not is_change:
            return {
                window.name: partial(evaluator.over, request, subjects, [(window,)]) for window in windows
            }
        almanac = evaluator.almanac
        pairs = (
            (almanac.earlier(window, 12 if evaluator.is_yearly else window.months or 1), window)
            for window in windows
        )
        return {
            later.name: partial(evaluator.over, request, subjects, [(earlier,), (later,)])
            for earlier, later in pairs
            if almanac.timeline.covers(earlier)
        }

    def _each(self, attempts: dict[str, Callable[[], Quantity]]) -> dict[str, Quantity]:
        """One that has no such figure, as a new customer has no growth, drops out."""
        found, failures = {}, list[NotFound | CannotCalculate]()
        for name, attempt in attempts.items():
            try:
                found[name] = attempt()
            except (NotFound, CannotCalculate) as failure:
                if isinstance(failure, Unread) or "would mix" in str(failure):
                    raise
                failures.append(failure)
        if not found:
            raise next(iter(failures), NotFound("the list has nothing to choose from"))
        return found

    def _chosen(self, choice: Choice, found: dict[str, Quantity]) -> Plan:
        order = sorted(found, key=lambda name: found[name].value, reverse=choice.wants_largest)
        shown = order[: choice.rank + _SHOWN - 1]
        for quantity in {quantity.unit: quantity for quantity in found.values()}.values():
            apply("subtract", found[order[0]], quantity)  # Refuses units that cannot be compared.
        return ranked(choice, {name: partial(Found, [found[name]]) for name in shown})

    def _pick(self, pick: Pick) -> Plan:
        choice, group = pick.choice, pick.group
        found = self._each(
            self._attempts(choice.request, group, 0 if pick.claimed else choice.rank, choice.wants_largest)
        )
        if pick.gives_value:
            order = sorted(found.items(), key=lambda pair: pair[1].value, reverse=choice.wants_largest)
            if len(order) < choice.rank or len({quantity.unit.currency for _, quantity in order}) > 1:
                raise NotFound("the list has nothing to choose from")
            return Plan(order[choice.rank - 1][1], Support(), compared=order[:_SHOWN])
        plan = self._chosen(choice, found)
        if isinstance(group, Labels):
            self.winner = OneOf(group, frozenset([group.values.index(plan.name or "")]))
        if pick.claimed is None:
            return plan
        name = pick.claimed.column.values[min(pick.claimed.codes)]
        if name not in found or choice.rank > 1:
            raise NotFound(f"the list has no such figure for {name}")
        rival = next(quantity for other, quantity in plan.compared if other != name)
        sides = (found[name], rival) if choice.wants_largest else (rival, found[name])
        return Plan(apply("greater", *sides), Support(), compared=plan.compared)

    def _listed(self, listed: Listed) -> Plan:
        found = {}
        for name, choice in listed.options:
            found[name or self.evaluator.periods(choice.request)[-1][0].name] = self._request(choice.request)
        return self._chosen(choice, found)

    def _census(self, census: Census) -> Plan:
        found = self._each(self._attempts(census.request, census.group, 0, False))
        currencies = {quantity.unit.currency for quantity in found.values()}
        for threshold in census.thresholds:
            is_other = threshold.currency and not all(
                is_same_currency(threshold.currency, own) for own in currencies
            )
            if threshold.value and (len(currencies) > 1 or is_other):
                raise NotFound("it would compare amounts in different currencies")
        values = np.array([quantity.value for quantity in found.values()])
        passes = np.all([threshold.holds(values) for threshold in census.thresholds], axis=0)
        passing = [pair for pair, is_passing in zip(found.items(), passes, strict=True) if is_passing]
        limits = " and ".join(str(replace(threshold, column=None)) for threshold in census.thresholds)
        self.evaluator.notes.append(f"For {len(passing):,} of {len(found):,}, {limits}.")
        shown = sorted(passing or found.items(), key=lambda pair: -pair[1].value)[:_SHOWN]
        return Plan(constant(len(passing), calculation.Kind.COUNT), Support(), compared=shown)

    def _detail(self, detail: Detail) -> Plan:
        subjects, column = self._subjects(detail.request), detail.column
        subject, when = next(iter(subjects.values())), self.evaluator.when(detail.request.timing)
        if (
            len(subjects) > 1
            or subject.aggregate
            or not (subject.conditions or when)
            or not self.evaluator.is_simple(subject)
        ):
            raise Unread("an answer is one number or name, and not a list of them")
        summary = self.evaluator.summary(replace(subject, aggregate=Aggregate("count")), when)
        if isinstance(column, Labels):
            found = [column.values[code] for code in np.unique(column.codes[summary.rows]) if code >= 0]
        else:
            found = [day_name(day) for day in np.unique(column.ends[summary.rows]) if not np.isnat(day)]
        if len(found) != 1:
            raise NotFound(
                f"{len(found):,} values of {column.name} fit, and an answer is one"
                if found
                else f"no row that fits has a {column.name}"
            )
        if isinstance(column, Labels):
            self.winner = OneOf(column, frozenset([column.values.index(found[0])]))
        return Plan(summary.quantity(), Support(), name=found[0])

    def plan(self, query: Query) -> Plan:
        """Raises NotFound or CannotCalculate."""
        match query:
            case Request():
                return Plan(self._request(query), Support())
            case Comparison():
                return Plan(self._comparison(query), Support())
            case Existence(request):
                return Plan(apply("greater", self._request(request), constant(0)), Support())
            case Equality(difference):
                gap = calculation.size(self._comparison(difference))
                return Plan(apply("greater", constant(_HALF_A_CENT), gap), Support())
            case Pick():
                return self._pick(query)
            case Listed():
                return self._listed(query)
            case Census():
                return self._census(query)
            case Detail():
                return self._detail(query)
