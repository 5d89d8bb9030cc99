"""A formula's value in some periods, for one company."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import combinations

from ltmm.answering.books.look_up import BookLookUp
from ltmm.answering.books.sharing import completed, items_sharing, sides_sharing
from ltmm.answering.calculation import (
    FRACTIONS,
    Quantity,
    as_result,
    constant,
    total,
)
from ltmm.answering.companies import Company
from ltmm.answering.finder.model import Finder
from ltmm.answering.finder.query import Query
from ltmm.answering.language.formula import Arithmetic, Constant, FigureName, Formula, Function
from ltmm.answering.language.glossary import Glossary
from ltmm.answering.language.words import NEUTRAL, ORDINARY, stem, stems
from ltmm.answering.plans.functions import between, since_the_start
from ltmm.answering.plans.look_up import LookUp
from ltmm.answering.plans.operators import joined, repeats
from ltmm.answering.plans.plan import Found, NotFound, Support, best_of, flagged
from ltmm.answering.plans.queries import Option, Queries, telling_words
from ltmm.answering.plans.schedules import falling_due
from ltmm.answering.plans.scope import AskedPeriods, Scope
from ltmm.answering.plans.shares import share
from ltmm.answering.plans.terms import OWN_MEASURE, as_item, as_metric, by_formula
from ltmm.answering.question.arithmetic import listed
from ltmm.answering.question.marking import Marks, numbers_of, unjoined
from ltmm.answering.question.timing import Clock, Timing
from ltmm.answering.search.operands import searched_name
from ltmm.quantities.periods import Period
from ltmm.quantities.units import MONEY, Kind

_DAYS_IN_A_YEAR = 365
# The prior of `A and B` as a sum, against a row of that name.
_AS_A_LIST, _ONE_ROW_FOR_A_LIST = 0.85, 0.3
# The prior of what the search finds for a name, against what the finder does.
_BY_SEARCH = 0.6


def of_number(number: Constant) -> Quantity:
    return constant(number.value, Kind.PERCENT if number.is_percent else Kind.NUMBER)


def _as_asked(name: FigureName, scope: Scope) -> str:
    """For a refusal: the name from its first telling word to its last, with what it is needed for."""
    found = [token for token in name.tokens if token[0].isalnum()]
    telling = [position for position, token in enumerate(found) if stem(token) and token not in ORDINARY]
    words = unjoined(found[telling[0] : telling[-1] + 1] if telling else found)
    return f"“{' '.join(words)}”" + (f", which {scope.asked} needs," if scope.within else "")


def _doubted(attempt: Callable[[], Found], doubt: Support) -> Found:
    return attempt().given(doubt)


def _of_kind(query: Query, kind: Kind, glossary: Glossary) -> Query:
    """A term knows its own kind, unless a percentage or a count of it is asked for."""
    if kind == Kind.COUNT and query.term is glossary.named("share repurchases"):
        return query._replace(term=glossary.named("number of shares repurchased"))
    return query if kind == Kind.NUMBER and (query.term or query.kind) else query._replace(kind=kind)


class Resolver:
    def __init__(self, marks: Marks, glossary: Glossary, finder: Finder) -> None:
        self.marks, self.glossary, self.finder = marks, glossary, finder
        self._look_ups: dict[Company, LookUp] = {}

    def look_up(self, company: Company) -> LookUp:
        if company not in self._look_ups:
            book, finder = company.book, self.finder
            self._look_ups[company] = BookLookUp(company, finder, book) if book else LookUp(company, finder)
        return self._look_ups[company]

    def options(self, name: FigureName, scope: Scope) -> list[Option]:
        queries = Queries(scope.company, self.glossary, self.finder, self.marks.proper)
        revenue = self.glossary.named("revenue")
        return [
            option._replace(
                query=option.query._replace(
                    words=option.query.words
                    | scope.words - (OWN_MEASURE if option.query.term is revenue else frozenset()),
                    loose=option.query.loose | scope.loose,
                    hints=option.query.hints | scope.hints,
                    statement=scope.statement or option.query.statement,
                    beside=scope.beside,
                    scenario=scope.scenario,
                    at_end=scope.at_end,
                    weeks=scope.weeks,
                )
            )
            for option in queries.of_name(name)
        ]

    def _query(self, option: Option, periods: AskedPeriods, scope: Scope, what: str) -> Found:
        query, term = option.query, option.query.term
        printed = partial(self.look_up(scope.company).find, query, periods, what)
        inner = replace(scope, asked=scope.asked or what)
        computed = partial(by_formula, query, periods, inner, self.glossary, self.formula)
        # In `capex is capex plus leases`, a question's definition means the printed line that it redefines.
        if not (term and term.definitions) or (term.parsed and term in scope.within):
            found = printed()
        elif term.is_users:
            found = computed()
        else:
            found = as_metric(query, printed, computed) if term.is_metric else as_item(printed, computed)
        return found.given(flagged(option.flag)) if option.flag else found

    def _own_periods(self, name: FigureName, periods: AskedPeriods, scope: Scope) -> list[Period]:
        timing = Timing(tuple(self.marks.periods[n] for n in numbers_of(" ".join(name.tokens), "p")))
        if not any(
            phrase.year or phrase.month or phrase.fiscal_month or phrase.length for phrase in timing.phrases
        ):
            return []  # `Year-end` is that of the period asked for.
        clock = Clock(scope.company.calendar, periods[-1] or scope.company.latest)
        return next(iter(clock.series(timing)), clock.single(timing)[:1]) if timing else []

    def _name(self, name: FigureName, periods: AskedPeriods, scope: Scope, kind: Kind | None = None) -> Found:
        if name.tokens == ("days",):
            lengths = ((period.length if period else 0) or 12 for period in periods)
            return Found([constant(scope.days or _DAYS_IN_A_YEAR * length / 12) for length in lengths])
        name = completed(name, scope.company.book) if scope.company.book else name
        scope = replace(scope, words=scope.words | name.part)
        if companies := numbers_of(" ".join(name.tokens), "c"):
            scope = replace(scope, company=self.marks.companies[companies[0]])
        if own := self._own_periods(name, periods, scope):
            periods = [own[-1]] * len(periods)
        if due := falling_due(telling_words(name), periods, scope.company):
            return due
        what = _as_asked(name, scope)
        options = self.options(name, scope)
        # A segment with nothing else stands for its revenue only as something that grows or has a share.
        options = [option for option in options if option.flag != "assumes revenue" or kind == Kind.NUMBER]
        if kind:
            options = [
                option._replace(query=_of_kind(option.query, kind, self.glossary)) for option in options
            ]
        if kind == Kind.COUNT:
            options = [
                option for option in options if not (option.query.term and option.query.term.kind in MONEY)
            ]
        attempts = [(partial(self._query, option, periods, scope, what), option.prior) for option in options]
        if not self.glossary.named(" ".join(name.tokens)) and (items := listed(name)):
            weight, doubt = self._as_one_figure(items, scope)
            attempts = [(partial(_doubted, attempt, doubt), weight * prior) for attempt, prior in attempts]
            attempts.append((partial(self._sum, items, periods, scope, kind), _AS_A_LIST))
        if not (scope.company.book or scope.within or self.glossary.named(" ".join(name.tokens))):
            attempts.append((partial(searched_name, name, periods, scope, self.marks, kind), _BY_SEARCH))
        return best_of(sorted(attempts, key=lambda attempt: -attempt[1]))

    def _as_one_figure(self, items: list[FigureName], scope: Scope) -> tuple[float, Support]:
        """Terms that are listed are each a line of their own, unless the report has one row for them."""
        words = [frozenset(stems(unjoined(item.tokens))) - NEUTRAL for item in items]
        are_distinct = all(one.isdisjoint(other) for one, other in combinations(words, 2))
        all_words = frozenset().union(*words)
        if are_distinct and any(label >= all_words for label in scope.company.indexes[0].label_stems):
            return 1.0, Support()
        named = (self.glossary.occurrences(unjoined(item.tokens)) for item in items)
        terms = sum(any(not one.is_verb for one in own) for own in named)
        return _ONE_ROW_FOR_A_LIST if terms > 1 else 1.0, flagged("one figure for a list")

    def _sum(self, items: list[FigureName], periods: AskedPeriods, scope: Scope, kind: Kind | None) -> Found:
        amount = None if kind == Kind.PERCENT else kind or Kind.NUMBER
        items = items_sharing(items, scope.company.book) if scope.company.book else items
        found = [self._name(item, periods, scope, amount) for item in items]
        if any(
            repeats(first.quantities[-1], second.quantities[-1]) for first, second in combinations(found, 2)
        ):
            raise NotFound("the question's names lead to one figure")
        totals = [total(quantities) for quantities in zip(*(one.quantities for one in found), strict=True)]
        return Found(totals, sum((one.support for one in found), flagged("list as a sum")))

    def _function(self, function: Function, periods: AskedPeriods, scope: Scope) -> Found:
        operand = function.operand
        if function.name == "optional":
            return self.formula(operand, periods, scope)
        if function.name == "part":
            quotient = self.formula(operand, periods, scope, Kind.PERCENT)
            return Found([quantity.operands[0] for quantity in quotient.quantities], quotient.support)
        own = self._own_periods(operand, periods, scope) if isinstance(operand, FigureName) else []
        if own and isinstance(operand, FigureName):
            operand = replace(
                operand, tokens=tuple(token for token in operand.tokens if not token.startswith("@p"))
            )
        function = replace(function, operand=operand)
        if len(own) > 1:
            return between(function, [own] * len(periods), scope, self.formula)
        return since_the_start(function, own * len(periods) or periods, scope, self.formula)

    def _arithmetic(
        self, formula: Arithmetic, periods: AskedPeriods, scope: Scope, kind: Kind | None
    ) -> Found:
        if scope.company.book and not scope.within:
            formula = sides_sharing(formula, scope.company.book)
        plainly = partial(joined, formula, periods, scope, kind, self.glossary, self.formula)
        is_a_share = formula.operator == "divide" and kind == Kind.PERCENT and not scope.company.book
        return share(formula, periods, scope, self.formula, plainly) if is_a_share else plainly()

    def formula(
        self, formula: Formula, periods: AskedPeriods, scope: Scope, kind: Kind | None = None
    ) -> Found:
        """`kind` is what the result must be."""
        match formula:
            case Constant():
                return Found([of_number(formula)] * len(periods))
            case FigureName():
                found = self._name(formula, periods, scope, kind)
            case Function():
                found = self._function(formula, periods, scope)
            case Arithmetic():
                found = self._arithmetic(formula, periods, scope, kind)
        if kind == Kind.PERCENT and found.quantities[-1].unit.kind not in FRACTIONS:
            raise NotFound("no percentage was found for this")
        return Found([as_result(quantity, kind) for quantity in found.quantities], found.support)
