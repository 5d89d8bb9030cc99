"""A request's value: its measure in the periods that it may mean, and its operation over them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ltmm.answering import calculation
from ltmm.answering.books.series import Book
from ltmm.answering.calculation import FRACTIONS, CannotCalculate, apply
from ltmm.answering.companies import Company
from ltmm.answering.finder.model import Finder
from ltmm.answering.language.formula import Name
from ltmm.answering.language.words import stems
from ltmm.answering.plans.definitions import with_definitions
from ltmm.answering.plans.plan import A_COST, A_LEVEL, Found, NotFound, Support, flagged
from ltmm.answering.plans.resolver import Periods, Resolver, Scope, best_of
from ltmm.answering.plans.signs import as_named
from ltmm.answering.question import cues
from ltmm.answering.question.reader import Question
from ltmm.answering.question.requests import CHANGES, Operation, Request
from ltmm.answering.question.scenarios import Variance
from ltmm.answering.question.timing import Clock, Timing, split
from ltmm.quantities.periods import Period
from ltmm.quantities.units import Kind
from ltmm.reports.books.scenarios import Scenario

# Each later way to read a question's time counts for this much of the one before.
_LESS_LIKELY = 0.5
# A run of periods goes back while the finder gives a figure this probability, and no further than this.
_STILL_SHOWN, _LONGEST_RUN = 0.3, 12


class Evaluator:
    def __init__(self, question: Question, finder: Finder) -> None:
        self.question, self.marks = question, question.marks
        self.resolver = Resolver(self.marks, with_definitions(question), finder)

    def scope(self, company: Company, request: Request) -> Scope:
        brief = self.question.brief
        return Scope(
            company,
            hints=frozenset(stems([*brief.hints, *self.marks.company_words])),
            statement=brief.instructions.statement,
            days=brief.instructions.days,
            closing_balances=brief.instructions.closing_balances,
            scenario=request.scenario,
            at_end=any(
                phrase.instant or (phrase.day and not phrase.length) for phrase in request.timing.phrases
            ),
        )

    def clock(self, request: Request, company: Company) -> Clock:
        is_planned = request.scenario not in (None, Scenario.ACTUAL)
        return Clock(company.calendar, company.latest, is_planned)

    def companies(self, request: Request) -> list[Company]:
        if request.companies:
            return [self.marks.companies[number] for number in request.companies]
        whole = [company for company in self.marks.companies if not company.is_a_file]
        if len(whole) > 1:
            listed = ", ".join(company.name or "the other files" for company in whole)
            raise NotFound(f"the question does not say which company it is about: {listed}")
        return whole

    def _measured(self, request: Request, company: Company, periods: Periods) -> Found:
        if request.measure is None:
            raise NotFound("the question names no figure")
        resolve = partial(self.resolver.formula, request.measure, periods, self.scope(company, request))
        # What grows or is summed is an amount, even where the report prints its growth beside it.
        kinds = (
            [request.kind] if request.kind or request.operation == Operation.VALUE else [Kind.NUMBER, None]
        )
        return best_of((partial(resolve, kind), _LESS_LIKELY**rank) for rank, kind in enumerate(kinds))

    def _variance(self, request: Request, variance: Variance, company: Company, periods: Periods) -> Found:
        request = replace(request, measure=request.measure or Name(("total",)))
        own = self._measured(request, company, periods)
        base = self._measured(replace(request, scenario=variance.against), company, periods)
        pairs = list(zip(own.quantities, base.quantities, strict=True))
        if all(set(calculation.figures(one)) == set(calculation.figures(other)) for one, other in pairs):
            raise NotFound(f"there is no {variance.against.lower()} to compare with for this period")
        first, second = str(request.scenario).lower(), variance.against.lower()
        if variance.is_favourable and A_COST in own.support.flags:
            pairs, first, second = [(planned, spent) for spent, planned in pairs], second, first
        if variance.form == "share":
            values = [calculation.as_kind(apply("divide", *pair), Kind.PERCENT) for pair in pairs]
            formula = f"{first} / {second}"
        elif variance.form == "percent" and own.quantities[0].unit.kind not in FRACTIONS:
            values = [calculation.growth(planned, value) for value, planned in pairs]
            formula = f"({first} - {second}) / {second}"
        else:
            values, formula = [apply("subtract", *pair) for pair in pairs], f"{first} - {second}"
        support = Support(flags=frozenset(["a variance"]), definitions=(f"variance = {formula}",))
        return Found(values, own.support + base.support + support)

    def over(self, request: Request, company: Company, periods: list[Period] | list[None]) -> Found:
        if request.variance:
            found = self._variance(request, request.variance, company, periods)
        else:
            found = self._measured(request, company, periods)
        values, operation = found.quantities, request.operation
        is_flow = any(figure.period and figure.period.length for figure in calculation.figures(values[-1]))
        is_flow = is_flow and A_LEVEL not in found.support.flags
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
        elif (
            operation in (Operation.VALUE, Operation.SUM) and len(values) > 1 and not is_flow and company.book
        ):
            raise NotFound("a balance does not add up over time")
        elif (
            operation in (Operation.VALUE, Operation.SUM)
            and len(values) > 1
            and all(value.operator == "divide" and value.unit.kind in FRACTIONS for value in values)
        ):
            # Ratios do not add up. Over several periods, one is the ratio of the totals.
            totals = map(calculation.total, zip(*(value.operands for value in values), strict=True))
            result = calculation.as_kind(apply("divide", *totals), values[-1].unit.kind)
        elif (
            operation == Operation.AVERAGE
            and (step := request.timing.step)
            and periods[0]
            and len(periods) == 1
        ):
            if values[0].unit.kind in FRACTIONS or not is_flow:
                raise NotFound("only what adds up can be spread over months or quarters")
            result = apply("divide", values[0], calculation.constant(periods[0].length / step))
        else:
            result = calculation.mean(values) if operation == Operation.AVERAGE else calculation.total(values)
        return Found([result], found.support)

    def _in_the_book(self, request: Request, company: Company, book: Book, length: int) -> list[Period]:
        """Every month, quarter or year that has the measure in full."""
        scenarios = [request.scenario] if request.scenario in book.scenarios else book.scenarios
        ends = {
            period for scenario in scenarios for period in book.periods[scenario] if not period.month % length
        }
        found = []
        for period in sorted({end._replace(length=length) for end in ends}):
            with suppress(NotFound, CannotCalculate):
                flags = self.over(replace(request, timing=Timing()), company, [period]).support.flags
                is_planned = "a forecast, unasked" in flags and length < 12
                found += [] if is_planned or "the period is not over" in flags else [period]
        return found

    def within(self, request: Request, company: Company, length: int) -> list[Period]:
        """The months or quarters with figures: of the period that the request names, or else all."""
        timing = replace(request.timing, step=0)
        spans = self.clock(request, company).single(timing)
        if not spans:
            return []
        run = self.shown(request, company, spans[0]._replace(length=length))
        return [period for period in run if period in split(spans[0], length)] if timing else run

    def shown(self, request: Request, company: Company, like: Period | None) -> list[Period]:
        """The run of periods, up to the latest, for which the report has the measure."""
        plain, run = replace(request, operation=Operation.VALUE), list[Period]()
        if like is None:
            return run
        if company.book:
            return self._in_the_book(plain, company, company.book, like.length or 12)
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
        clock, timing = self.clock(request, company), request.timing
        if timing.step and request.operation == Operation.VALUE and company.book:
            return
        if timing.step and request.operation not in (*CHANGES, Operation.VALUE):
            yield from [(run, "")] if len(run := self.within(request, company, timing.step)) > 1 else []
            spans = clock.single(timing)[:1] if request.operation == Operation.AVERAGE else []
            yield from (([span], "spread evenly") for span in spans if span.length > timing.step)
        elif (
            request.scenario == Scenario.FORECAST
            and timing.count > 1
            and company.latest
            and not timing.phrases
        ):
            ahead = [company.latest.earlier(-timing.length * step) for step in range(1, timing.count + 1)]
            yield [period._replace(length=timing.length) for period in ahead], ""
        elif request.operation in CHANGES:
            is_compound = request.operation == Operation.COMPOUND_GROWTH
            if is_compound and len(timing.phrases) < 2 and not timing.count:
                run = self.shown(request, company, next(iter(clock.single(timing)), None))
                yield from [([run[0], run[-1]], "all periods shown")] if len(run) > 1 else []
            yield from ((list(pair), "") for pair in clock.pairs(timing, is_compound))
        elif request.operation == Operation.VALUE and timing.count > 1 and timing.length > 1:
            yield from ((periods, "summed over its periods") for periods in clock.series(timing))
        elif request.operation == Operation.VALUE:
            # `Total sales`, of a table of months or quarters, is their sum.
            is_loose = (
                company.latest
                and company.latest.length < 12
                and not (company.tickers or company.book)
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
        elif company.book and (run := self.within(request, company, company.book.step)) and len(run) > 1:
            yield run, "all periods shown" * (not timing)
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
