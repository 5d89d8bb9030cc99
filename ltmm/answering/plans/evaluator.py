"""A request's value: its measure in the periods that it may mean, and its operation over them."""

from dataclasses import replace
from functools import partial

from ltmm.answering import calculation
from ltmm.answering.books.running import so_far_and_whole
from ltmm.answering.books.weekly import is_weekly, over_weeks
from ltmm.answering.companies import Company
from ltmm.answering.finder.model import Finder
from ltmm.answering.language.formula import FigureName
from ltmm.answering.language.losses import is_a_loss
from ltmm.answering.language.words import stems
from ltmm.answering.plans.definitions import with_definitions
from ltmm.answering.plans.operations import result_of, variance_of
from ltmm.answering.plans.periods import Alternative, Diary
from ltmm.answering.plans.plan import Found, NotFound, best_of, flagged
from ltmm.answering.plans.resolver import Resolver
from ltmm.answering.plans.scope import AskedPeriods, Scope
from ltmm.answering.plans.signs import as_a_loss
from ltmm.answering.question.reader import Question
from ltmm.answering.question.requests import Operation, Request
from ltmm.answering.question.timing import Clock, Timing
from ltmm.quantities.units import Kind

# Each later way to read a question's time counts for this much of the one before.
_LESS_LIKELY = 0.5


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
            weeks=request.weeks.spans[0] if request.weeks and request.weeks.spans else (),
            at_end=any(
                phrase.instant or (phrase.day and not phrase.length) for phrase in request.timing.phrases
            ),
        )

    def companies(self, request: Request) -> list[Company]:
        if request.companies:
            return [self.marks.companies[number] for number in request.companies]
        whole = [company for company in self.marks.companies if not company.is_a_file]
        if len(whole) > 1:
            listed = ", ".join(company.name or "the other files" for company in whole)
            raise NotFound(f"the question does not say which company it is about: {listed}")
        return whole

    def _measured(self, request: Request, company: Company, periods: AskedPeriods) -> Found:
        if request.measure is None:
            raise NotFound("the question names no figure")
        resolve = partial(self.resolver.formula, request.measure, periods, self.scope(company, request))
        # What grows or is summed is an amount, even where the report prints its growth beside it.
        kinds = (
            [request.kind] if request.kind or request.operation == Operation.VALUE else [Kind.NUMBER, None]
        )
        return best_of((partial(resolve, kind), _LESS_LIKELY**rank) for rank, kind in enumerate(kinds))

    def _as_losses(self, found: Found) -> Found:
        terms = (self.resolver.glossary.terms[name] for name in found.support.terms)
        is_signed = any(term.sign == "profit" or term.name.endswith("cash flow") for term in terms)
        return Found([as_a_loss(quantity, is_signed) for quantity in found.quantities], found.support)

    def over(self, company: Company, request: Request, periods: AskedPeriods) -> Found:
        """The request's one value, from its measure in these periods."""
        if variance := request.variance:
            request = replace(request, measure=request.measure or FigureName(("total",)))
            so_far = whole = periods
            if variance.is_running:
                spans = (so_far_and_whole(period, request.timing, company.latest) for period in periods)
                so_far, whole = zip(*spans, strict=True)
            if variance.when is not None:
                clock = Clock(company.calendar, company.latest)
                whole = clock.single(Timing((self.marks.periods[variance.when],)))[:1] * len(periods)
            own = self._measured(request, company, so_far)
            base = self._measured(replace(request, scenario=variance.against), company, whole)
            found = variance_of(own, base, str(request.scenario), variance)
        else:
            found = self._measured(request, company, periods)
            found = self._as_losses(found) if request.by_size and is_a_loss(request.measure) else found
        return Found([result_of(request, found, periods, self.question.brief.core)], found.support)

    def diary(self, request: Request, company: Company) -> Diary:
        return Diary(request, company, partial(self.over, company))

    def _for_company(self, request: Request, company: Company) -> Found:
        def attempt(alternative: Alternative, rank: int) -> Found:
            flags = filter(None, [alternative.flag, "second choice of period" if rank else ""])
            return self.over(company, request, alternative.periods).given(flagged(*flags))

        if company.book and is_weekly(request, company.book):
            return over_weeks(request, company.book, partial(self.over, company, periods=[None]))
        alternatives = list(self.diary(request, company).alternatives(self.question.brief))
        if not alternatives:
            raise NotFound("the question's periods do not fit what it asks for")
        return best_of(
            (partial(attempt, one, rank), _LESS_LIKELY**rank) for rank, one in enumerate(alternatives)
        )

    def request(self, request: Request) -> Found:
        """For several companies, their sum."""
        found = [self._for_company(request, company) for company in self.companies(request)]
        support = sum(
            (one.support for one in found), flagged(*request.flags, f"operation {request.operation}")
        )
        return Found([calculation.total([one.quantities[0] for one in found])], support)
