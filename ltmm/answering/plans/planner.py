"""Each reading of a question as a plan: its operation over periods, its comparison, or its choice."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from ltmm.answering import calculation
from ltmm.answering.calculation import FRACTIONS, CannotCalculate, Quantity, apply, constant
from ltmm.answering.companies import Company
from ltmm.answering.finder.lines import Stems
from ltmm.answering.finder.model import Finder
from ltmm.answering.finder.rounding import rounds_to
from ltmm.answering.language.formula import Name, Number, names, with_names
from ltmm.answering.language.words import NEUTRAL, stems, stems_of, tokens
from ltmm.answering.plans.definitions import with_definitions
from ltmm.answering.plans.doubts import doubts, is_other_sort
from ltmm.answering.plans.parts import likeliest_parts
from ltmm.answering.plans.plan import Found, NotFound, Plan, Support, flagged
from ltmm.answering.plans.resolver import Resolver, Scope, best_of
from ltmm.answering.question.marking import unjoined
from ltmm.answering.question.reader import Question
from ltmm.answering.question.requests import Choice, Comparison, Operation, Reading, Request
from ltmm.answering.question.timing import Clock, Timing
from ltmm.quantities.periods import Period
from ltmm.quantities.units import Kind

_CHANGES = (Operation.CHANGE, Operation.GROWTH, Operation.COMPOUND_GROWTH)
# Each later way to read a question's time counts for this much of the one before.
_LESS_LIKELY = 0.5
_ORDINALS = ("first", "second", "third", "fourth")
_SETS_TRIED, _LONGEST_RUN = 4, 12


def _period_name(period: Period) -> str:
    if period.length == 3 and period.month % 3 == 0:
        return f"{_ORDINALS[period.month // 3 - 1].capitalize()} quarter of {period.year} (Q{period.month // 3})"
    return str(period.year if period.length == 12 else period)


def _without_rounded(plans: list[Plan]) -> list[Plan]:
    """A calculation stands in for a printed figure that only rounds it, and is confirmed by it."""
    printed = [plan for plan in plans if plan.result.figure and plan.result.unit.kind in FRACTIONS and not plan.name]
    for plan in plans:
        for other in printed:
            if plan.result.operator and other.result.figure and rounds_to(plan.result.value, other.result.figure):
                plan.support += flagged("confirmed")
                plans = [kept for kept in plans if kept is not other]
    return plans


class Planner:
    def __init__(self, question: Question, finder: Finder) -> None:
        self.question, self.marks = question, question.marks
        glossary = with_definitions(question)
        self.resolver = Resolver(self.marks, glossary, finder)

    def _scope(self, company: Company) -> Scope:
        brief = self.question.brief
        return Scope(company, hints=frozenset(stems([*brief.hints, *self.marks.company_words])), statement=brief.instructions.statement)

    def _companies(self, request: Request) -> list[Company]:
        if request.companies:
            return [self.marks.companies[number] for number in request.companies]
        whole = [company for company in self.marks.companies if not company.is_a_file]
        if len(whole) > 1:
            listed = ", ".join(company.name or "the other files" for company in whole)
            raise NotFound(f"the question does not say which company it is about: {listed}")
        return whole

    def _over(self, request: Request, company: Company, periods: list[Period] | list[None]) -> Found:
        if request.measure is None:
            raise NotFound("the question names no figure")
        resolve = partial(self.resolver.formula, request.measure, periods, self._scope(company))
        # What grows or is summed is an amount, even where the report prints its growth beside it.
        kinds = [request.kind] if request.kind or request.operation == Operation.VALUE else [Kind.NUMBER, None]
        found = best_of((partial(resolve, kind), _LESS_LIKELY**rank) for rank, kind in enumerate(kinds))
        values, operation = found.quantities, request.operation
        if operation == Operation.COMPOUND_GROWTH and periods[0] and periods[-1]:
            result = calculation.compound_growth(values[0], values[-1], periods[-1].months_after(periods[0]) / 12)
        elif operation == Operation.GROWTH and values[-1].unit.kind != Kind.PERCENT:
            result = calculation.growth(values[0], values[-1])
        elif operation in _CHANGES:
            result = apply("subtract", values[-1], values[0])
        elif operation in (Operation.HIGHEST, Operation.LOWEST):
            result = (max if operation == Operation.HIGHEST else min)(values, key=lambda quantity: quantity.value)
        else:
            result = calculation.mean(values) if operation == Operation.AVERAGE else calculation.total(values)
        return Found([result], found.support)

    def _shown(self, request: Request, company: Company, like: Period | None) -> list[Period]:
        """The run of periods, up to the latest, for which the report has the measure."""
        plain, run = replace(request, operation=Operation.VALUE), list[Period]()
        for back in range(_LONGEST_RUN if like else 0):
            assert like
            period = like.earlier(back * (like.length or 12))
            try:
                if self._over(plain, company, [period]).support.weakest < 0.3:
                    break
            except NotFound:
                break
            run.insert(0, period)
        return run

    def _periods(self, request: Request, company: Company) -> Iterator[tuple[list[Period] | list[None], str]]:
        """Alternatives, likeliest first, each with a flag for the chooser."""
        clock, timing = Clock(company.calendar, company.latest), request.timing
        if request.operation in _CHANGES:
            is_compound = request.operation == Operation.COMPOUND_GROWTH
            if is_compound and len(timing.phrases) < 2 and not timing.count:
                run = self._shown(request, company, next(iter(clock.single(timing)), None))
                yield from [([run[0], run[-1]], "all periods shown")] if len(run) > 1 else []
            yield from ((list(pair), "") for pair in clock.pairs(timing, is_compound))
        elif request.operation == Operation.VALUE:
            yield from (([period], "") for period in clock.single(timing))
            if len(timing.phrases) > 1 and self.question.brief.definitions + self.question.brief.background:
                first = replace(timing, phrases=timing.phrases[:1])
                yield from (([period], "first period only") for period in clock.single(first))
            if not timing.phrases and not timing.months_back and (isinstance(request.measure, Name) or not company.latest):
                yield [None], "any period"
        elif series := clock.series(timing):
            yield from ((periods, "") for periods in series)
        elif timing.phrases and request.operation == Operation.AVERAGE:
            # Of a balance, over one period.
            closing = [period._replace(length=0) for period in clock.single(timing)[:1]]
            yield from (([end.earlier(clock.single(timing)[0].length), end], "average balance") for end in closing)
        elif len(run := self._shown(request, company, next(iter(clock.single(timing)), None))) > 1:
            yield run, "all periods shown"

    def _for_company(self, request: Request, company: Company) -> Found:
        def attempt(periods: list[Period] | list[None], flags: list[str]) -> Found:
            return self._over(request, company, periods).given(flagged(*filter(None, flags)))

        alternatives = list(self._periods(request, company))
        if not alternatives:
            raise NotFound("the question's periods do not fit what it asks for")
        return best_of(
            (partial(attempt, periods, [flag, "second choice of period" * bool(rank)]), _LESS_LIKELY**rank)
            for rank, (periods, flag) in enumerate(alternatives)
        )

    def request(self, request: Request) -> Found:
        """For several companies, their sum."""
        found = [self._for_company(request, company) for company in self._companies(request)]
        support = sum((one.support for one in found), flagged(*request.flags, f"operation {request.operation}"))
        return Found([calculation.total([one.quantities[0] for one in found])], support)

    def _comparison(self, comparison: Comparison) -> Plan:
        left = self.request(comparison.left)
        if isinstance(comparison.right, Number):
            kind = Kind.PERCENT if comparison.right.is_percent else Kind.NUMBER
            right = Found([constant(comparison.right.value, kind)])
        else:
            right = self.request(comparison.right)
        first, second = left.quantities[0], right.quantities[0]
        if set(calculation.figures(first)) == set(calculation.figures(second)):
            raise NotFound("the two sides of the comparison lead to one figure")
        if comparison.operator == "growth" and first.unit.kind not in FRACTIONS:
            result = calculation.growth(second, first)
        else:
            operator = "greater" if comparison.operator == "greater" else "subtract"
            result = apply(operator, second, first) if comparison.is_reversed else apply(operator, first, second)
        return Plan(result, left.support + right.support + flagged(f"comparison {comparison.operator}"))

    def _of_part(self, request: Request, name: str, dropped: Stems = frozenset()) -> Request:
        """The request for one part. In a share, the whole stays as it is."""
        if request.measure is None:
            return replace(request, measure=Name(tuple(tokens(name))))
        first, part = next(names(request.measure)), frozenset(stems_of(name)) - NEUTRAL

        def narrowed(one: Name) -> Name:
            is_whole = one is not first and "share" in request.flags and not {"its", "own"}.intersection(one.tokens)
            kept = tuple(token for token in one.tokens if not dropped.intersection(stems([token])))
            return one if is_whole else Name(kept, one.borrowed if one is not first else (), part)

        return replace(request, measure=with_names(request.measure, narrowed))

    def _options(self, choice: Choice) -> Iterator[tuple[dict[str, Callable[[], Found]], float]]:
        """Sets of things to choose from, each with how well it fits the question."""
        request = choice.request
        if choice.among == "companies":
            whole = [number for number, company in enumerate(self.marks.companies) if not company.is_a_file]
            own = {n: replace(request, companies=(n,)) for n in (request.companies if len(request.companies) > 1 else whole)}
            yield {self.marks.companies[n].name: partial(self.request, one) for n, one in own.items()}, 0.0
            return
        company = self._companies(request)[0]
        if choice.among == "names":
            written = {" ".join(tokens(label)): label for label in sorted(company.indexes[0].labels)}
            spoken = [" ".join(unjoined(option.split())).removeprefix("the ") for option in choice.options]
            yield {written.get(name, name): partial(self.request, self._of_part(request, name)) for name in spoken}, 0.0
        elif choice.among == "periods":
            length = 3 if "quarter" in choice.options[0] else 12
            clock, plain = Clock(company.calendar, company.latest), replace(request, timing=Timing())
            end = next(iter(clock.single(replace(request.timing, length=length, count=0))), None)
            like = end and end._replace(length=length)
            periods = next(iter(clock.series(request.timing)), None) or self._shown(plain, company, like)
            if length == 3 and end and request.timing.phrases and len(request.timing.phrases) == 1:
                periods = [period for period in periods if period.year == end.year]
            spans = {p: [p.earlier(12), p] if request.operation in _CHANGES else [p] for p in periods}
            if request.operation in _CHANGES and not request.timing.phrases:
                spans.pop(periods[0] if periods else None, None)  # type: ignore[arg-type]
            yield {_period_name(p): partial(self._over, request, company, span) for p, span in spans.items()}, 0.0
        else:
            assert request.measure
            options = self.resolver.options(next(names(request.measure)), self._scope(company))
            measure = options[0].query if options else None
            sort = frozenset(stems(unjoined(choice.options[0].split())))
            for parts, fit in likeliest_parts(company.indexes[0], sort, choice.count, measure)[:_SETS_TRIED]:
                dropped = measure.words | measure.loose if measure and measure.term else frozenset()
                yield {part: partial(self.request, self._of_part(request, part, dropped)) for part in parts}, fit

    def _choice(self, choice: Choice) -> Plan:
        plans: list[tuple[float, Plan]] = []
        failure: Exception = NotFound("the report lists nothing to choose from")
        for options, fit in self._options(choice):
            if plans and fit <= max(score for score, _ in plans):
                break
            try:
                found = {name: attempt() for name, attempt in options.items()}
            except (NotFound, CannotCalculate) as error:
                failure = error
                continue
            compared = [(name, one.quantities[0]) for name, one in found.items()]
            compared.sort(key=lambda pair: pair[1].value, reverse=choice.wants_largest)
            distinct = {frozenset(calculation.figures(quantity)) for _, quantity in compared}
            if len(distinct) < max(len(compared), 2) or compared[0][1].value == compared[1][1].value:
                continue
            apply("subtract", compared[0][1], compared[-1][1])  # Refuses units that cannot be compared.
            moved = [quantity for _, quantity in compared if (quantity.value > 0) == choice.wants_largest]
            if choice.only_one and len(moved) != 1:
                failure = NotFound(f"{len(moved)} of {', '.join(found)} did")
                continue
            support = sum((one.support for one in found.values()), flagged(f"choice among {choice.among}"))
            typical = math.prod(one.support.weakest for one in found.values()) ** (1 / len(found))
            support = replace(support, probabilities=(typical,), rivals=())
            plans.append((fit + 2 * math.log(typical), Plan(compared[0][1], support, None, compared[0][0], compared)))
        if not plans:
            raise failure
        return max(plans, key=lambda pair: pair[0])[1]

    def plan(self, reading: Reading) -> Plan:
        """Raises NotFound or CannotCalculate."""
        if isinstance(reading, Request):
            found = self.request(reading)
            plan = Plan(found.quantities[0], found.support)
        else:
            plan = self._comparison(reading) if isinstance(reading, Comparison) else self._choice(reading)
        if plan.result.is_constant:
            raise NotFound("the question names no figure")
        if is_other_sort(plan, self.question):
            raise NotFound("the report has figures for this, but not in the form that is asked for")
        return replace(plan, reading=reading, features=doubts(plan, self.question))

    def plans(self) -> tuple[list[Plan], list[NotFound | CannotCalculate]]:
        """A plan for each reading that has one, and why the others have none."""
        plans, failures = [], list[NotFound | CannotCalculate]()
        for reading in self.question.readings:
            try:
                plans.append(self.plan(reading))
            except (NotFound, CannotCalculate) as failure:
                failures.append(failure)
        return _without_rounded(plans), failures
