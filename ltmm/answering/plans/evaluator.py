"""A request's value: its measure in the periods that it may mean, and its operation over them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ltmm.answering import calculation
from ltmm.answering.calculation import FRACTIONS, CannotCalculate, apply
from ltmm.answering.companies import Company
from ltmm.answering.finder.model import Finder
from ltmm.answering.language.formula import Name
from ltmm.answering.language.words import stems
from ltmm.answering.plans.definitions import with_definitions
from ltmm.answering.plans.plan import Found, NotFound, flagged
from ltmm.answering.plans.resolver import Resolver, Scope, best_of
from ltmm.answering.plans.signs import as_named
from ltmm.answering.question import cues
from ltmm.answering.question.reader import Question
from ltmm.answering.question.requests import CHANGES, Operation, Request
from ltmm.answering.question.timing import Clock
from ltmm.quantities.periods import Period
from ltmm.quantities.units import Kind

# Each later way to read a question's time counts for this much of the one before.
_LESS_LIKELY = 0.5
# A run of periods goes back while the finder gives a figure this probability, and no further than this.
_STILL_SHOWN, _LONGEST_RUN = 0.3, 12


class Evaluator:
    def __init__(self, question: Question, finder: Finder) -> None:
        self.question, self.marks = question, question.marks
        self.resolver = Resolver(self.marks, with_definitions(question), finder)

    def scope(self, company: Company) -> Scope:
        brief = self.question.brief
        return Scope(
            company,
            hints=frozenset(stems([*brief.hints, *self.marks.company_words])),
            statement=brief.instructions.statement,
            days=brief.instructions.days,
            closing_balances=brief.instructions.closing_balances,
        )

    def companies(self, request: Request) -> list[Company]:
        if request.companies:
            return [self.marks.companies[number] for number in request.companies]
        whole = [company for company in self.marks.companies if not company.is_a_file]
        if len(whole) > 1:
            listed = ", ".join(company.name or "the other files" for company in whole)
            raise NotFound(f"the question does not say which company it is about: {listed}")
        return whole

    def over(self, request: Request, company: Company, periods: list[Period] | list[None]) -> Found:
        if request.measure is None:
            raise NotFound("the question names no figure")
        resolve = partial(self.resolver.formula, request.measure, periods, self.scope(company))
        # What grows or is summed is an amount, even where the report prints its growth beside it.
        kinds = (
            [request.kind] if request.kind or request.operation == Operation.VALUE else [Kind.NUMBER, None]
        )
        found = best_of((partial(resolve, kind), _LESS_LIKELY**rank) for rank, kind in enumerate(kinds))
        values, operation = found.quantities, request.operation
        is_flow = any(figure.period and figure.period.length for figure in calculation.figures(values[-1]))
        is_rate = operation == Operation.GROWTH or (operation == Operation.GROWN and is_flow)
        if operation == Operation.COMPOUND_GROWTH and periods[0] and periods[-1]:
            result = calculation.compound_growth(
                values[0], values[-1], periods[-1].months_after(periods[0]) / 12
            )
        elif operation == Operation.CONTRIBUTION:
            if not all(value.operator == "divide" for value in values):
                raise NotFound("the question does not name both a part and its whole")
            moves = (
                apply("subtract", *pair) for pair in zip(values[-1].operands, values[0].operands, strict=True)
            )
            result = calculation.as_kind(apply("divide", *moves), Kind.PERCENT)
        elif is_rate and values[-1].unit.kind != Kind.PERCENT:
            result = calculation.growth(*as_named([values[0], values[-1]], self.question.brief.core))
        elif operation in CHANGES:
            result = apply("subtract", values[-1], values[0])
        elif operation in (Operation.HIGHEST, Operation.LOWEST):
            result = (max if operation == Operation.HIGHEST else min)(
                values, key=lambda quantity: quantity.value
            )
        elif operation == Operation.SUM and all(
            value.operator == "divide" and value.unit.kind in FRACTIONS for value in values
        ):
            # Ratios do not add up. Over several periods, one is the ratio of the totals.
            totals = map(calculation.total, zip(*(value.operands for value in values), strict=True))
            result = calculation.as_kind(apply("divide", *totals), values[-1].unit.kind)
        else:
            result = calculation.mean(values) if operation == Operation.AVERAGE else calculation.total(values)
        return Found([result], found.support)

    def shown(self, request: Request, company: Company, like: Period | None) -> list[Period]:
        """The run of periods, up to the latest, for which the report has the measure."""
        plain, run = replace(request, operation=Operation.VALUE), list[Period]()
        if like is None:
            return run
        for back in range(_LONGEST_RUN):
            period = like.earlier(back * (like.length or 12))
            try:
                if self.over(plain, company, [period]).support.weakest < _STILL_SHOWN:
                    break
            except (NotFound, CannotCalculate):
                break
            run.insert(0, period)
        return run

    def _periods(self, request: Request, company: Company) -> Iterator[tuple[list[Period] | list[None], str]]:
        """Alternatives, likeliest first, each with a flag for the chooser."""
        clock, timing = Clock(company.calendar, company.latest), request.timing
        if request.operation in CHANGES:
            is_compound = request.operation == Operation.COMPOUND_GROWTH
            if is_compound and len(timing.phrases) < 2 and not timing.count:
                run = self.shown(request, company, next(iter(clock.single(timing)), None))
                yield from [([run[0], run[-1]], "all periods shown")] if len(run) > 1 else []
            yield from ((list(pair), "") for pair in clock.pairs(timing, is_compound))
        elif request.operation == Operation.VALUE:
            # `Total sales`, of a table of months or quarters, is their sum.
            is_loose = (
                company.latest
                and company.latest.length < 12
                and not company.tickers
                and not company.indexes[0].in_statements
            )
            if is_loose and not timing and cues.TOTAL.search(self.question.brief.core.replace("_", " ")):
                run = [
                    period
                    for period in self.shown(request, company, company.latest)
                    if company.latest and period.year == company.latest.year
                ]
                yield from [(run, "all periods shown")] if len(run) > 1 else []
            yield from (([period], "") for period in clock.single(timing))
            if len(timing.phrases) > 1 and self.question.brief.definitions + self.question.brief.background:
                first = replace(timing, phrases=timing.phrases[:1])
                yield from (([period], "first period only") for period in clock.single(first))
            if (
                not timing.phrases
                and not timing.months_back
                and (isinstance(request.measure, Name) or not company.latest)
            ):
                yield [None], "any period"
        elif series := clock.series(timing):
            yield from ((periods, "") for periods in series)
        elif timing.phrases and request.operation == Operation.AVERAGE:
            # Of a balance, over one period.
            closing = [period._replace(length=0) for period in clock.single(timing)[:1]]
            yield from (
                ([end.earlier(clock.single(timing)[0].length), end], "average balance") for end in closing
            )
        elif (
            not timing.phrases
            and len(run := self.shown(request, company, next(iter(clock.single(timing)), None))) > 1
        ):
            yield run, "all periods shown"

    def _for_company(self, request: Request, company: Company) -> Found:
        def attempt(periods: list[Period] | list[None], flag: str, rank: int) -> Found:
            flags = [flag] if flag else []
            if rank > 0:
                flags.append("second choice of period")
            return self.over(request, company, periods).given(flagged(*flags))

        alternatives = list(self._periods(request, company))
        if not alternatives:
            raise NotFound("the question's periods do not fit what it asks for")
        return best_of(
            (partial(attempt, periods, flag, rank), _LESS_LIKELY**rank)
            for rank, (periods, flag) in enumerate(alternatives)
        )

    def request(self, request: Request) -> Found:
        """For several companies, their sum."""
        found = [self._for_company(request, company) for company in self.companies(request)]
        support = sum(
            (one.support for one in found), flagged(*request.flags, f"operation {request.operation}")
        )
        return Found([calculation.total([one.quantities[0] for one in found])], support)
