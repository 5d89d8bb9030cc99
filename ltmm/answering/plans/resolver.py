"""A formula's value in some periods, for one company."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, permutations

from ltmm.answering.books.look_up import BookLookUp
from ltmm.answering.calculation import (
    FRACTIONS,
    CannotCalculate,
    Quantity,
    apply,
    as_kind,
    constant,
    figures,
    growth,
    mean,
    total,
)
from ltmm.answering.companies import Company
from ltmm.answering.finder.lines import Stems
from ltmm.answering.finder.model import Finder
from ltmm.answering.finder.query import Query
from ltmm.answering.finder.rounding import agree, rounds_to
from ltmm.answering.language.formula import Arithmetic, Formula, Function, Name, Number
from ltmm.answering.language.glossary import Glossary, Term
from ltmm.answering.language.words import NEUTRAL, ORDINARY, stem, stems, stems_of
from ltmm.answering.plans.look_up import LIKELY, LookUp
from ltmm.answering.plans.plan import Found, NotFound, Support, flagged
from ltmm.answering.plans.queries import Option, Queries
from ltmm.answering.plans.schedules import FALLING_DUE, falling_due
from ltmm.answering.plans.shares import part_beside, stand_together, whole_beside
from ltmm.answering.question.arithmetic import listed
from ltmm.answering.question.marking import Marks, numbers_of, unjoined
from ltmm.answering.question.timing import Clock, Timing
from ltmm.quantities.periods import Period
from ltmm.quantities.units import MONEY, Kind
from ltmm.reports.books.scenarios import Scenario
from ltmm.reports.figures import Figure, Sentence, Statement, Table

Periods = Sequence[Period | None]
_DAYS_IN_A_YEAR = 365
# Definitions may refer to others only so deep.
_DEEPEST = 6
# What an item's formula, and each further formula of a term, counts for against the one before.
_COMPUTED_ITEM, _NEXT_FORMULA = 0.5, 0.6
# The prior of `A and B` as a sum, against a row of that name.
_AS_A_LIST, _ONE_ROW_FOR_A_LIST = 0.85, 0.3
# Of two ways to read a name, the one that a table has is preferred.
_FROM_PROSE = 0.7
# Values further apart than this are unlikely to be one metric under two definitions.
_SAME_METRIC = 0.15
_NEARLY_AS_SURE, _MUCH_SURER = 0.15, 0.3
# A measure with these words is the company's own, and no standard formula gives it.
_SEGMENT, _REPORTED = (frozenset(stems_of(word)) for word in ("segment", "reported"))
_OWN_MEASURE = frozenset(stems_of("adjusted core underlying"))


@dataclass(frozen=True)
class Scope:
    """What a name inherits from the question, and from the metric whose formula it stands in."""

    company: Company
    words: Stems = frozenset()
    loose: Stems = frozenset()
    hints: Stems = frozenset()
    statement: Statement | None = None
    within: tuple[Term, ...] = ()
    asked: str = ""
    """How the question put the outermost of those."""
    beside: frozenset[Table | Sentence] = frozenset()
    """Where the other side of an operation was found."""
    days: int | None = None
    """Of a period, if the question says."""
    closing_balances: bool = False
    """Whether the question wants those, where a metric usually has averages."""
    scenario: Scenario | None = None
    at_end: bool = False


def best_of(attempts: Iterable[tuple[Callable[[], Found], float]]) -> Found:
    """The attempt whose weight times probability is greatest. If all fail, the first one's error."""
    best, best_score, failure = None, 0.0, None
    for attempt, weight in attempts:
        if weight <= best_score:
            continue
        try:
            found = attempt()
        except (NotFound, CannotCalculate) as error:
            failure = failure or error
            continue
        score = weight * found.support.weakest * (_FROM_PROSE if "from prose" in found.support.flags else 1)
        if score > best_score:
            best, best_score = found, score
    if best is None:
        raise failure or NotFound("the question names no figure")
    return best


def of_number(number: Number) -> Quantity:
    return constant(number.value, Kind.PERCENT if number.is_percent else Kind.NUMBER)


def _as_asked(name: Name, scope: Scope) -> str:
    """For a refusal: the name from its first telling word to its last, with what it is needed for."""
    found = [token for token in name.tokens if token[0].isalnum()]
    telling = [position for position, token in enumerate(found) if stem(token) and token not in ORDINARY]
    words = unjoined(found[telling[0] : telling[-1] + 1] if telling else found)
    return f"“{' '.join(words)}”" + (f", which {scope.asked} needs," if scope.within else "")


def _repeats(first: Quantity, second: Quantity) -> bool:
    """Whether the second has only figures that the first has, though perhaps from another place."""
    used, added = list(figures(first)), list(figures(second))

    def is_used(figure: Figure) -> bool:
        elsewhere = (
            other for other in used if other.item is not figure.item and other.period == figure.period
        )
        return figure in used or any(figure.value and agree(figure, other) for other in elsewhere)

    return bool(added) and all(map(is_used, added))


def _stands_apart(whole: Quantity, part: Quantity) -> bool:
    """Whether a balance sheet lists them side by side, so that the first already leaves the second out."""
    if not (whole.figure and part.figure and isinstance(table := whole.figure.item, Table)):
        return False
    if table is not part.figure.item or table.statement != Statement.BALANCE_SHEET:
        return False
    row, other = (table.rows[figure.position[0]] for figure in (whole.figure, part.figure))
    includes = row.is_total and part.figure.position < whole.figure.position
    return not includes and row.name not in other.headings


def _telling(formula: Formula) -> Stems:
    """The stems of a name that has no period or company of its own, and none for anything else."""
    if not isinstance(formula, Name) or any(token[0] == "@" for token in formula.tokens):
        return frozenset()
    return frozenset(stems(word for word in unjoined(formula.tokens) if word not in ORDINARY)) | formula.part


def _on_its_own(formula: Formula) -> Formula:
    """A name with words of its own borrows none."""
    return replace(formula, borrowed=()) if isinstance(formula, Name) and _telling(formula) else formula


def _quotient(part: Found | None, whole: Found | None) -> Found:
    if not (part and whole):
        raise NotFound("no table has both the part and its whole")
    pairs = zip(part.quantities, whole.quantities, strict=True)
    return Found([apply("divide", *pair) for pair in pairs], part.support + whole.support)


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

    def options(self, name: Name, scope: Scope) -> list[Option]:
        queries = Queries(scope.company, self.glossary, self.finder, self.marks.proper)
        revenue = self.glossary.named("revenue")
        return [
            option._replace(
                query=option.query._replace(
                    words=option.query.words
                    | scope.words - (_OWN_MEASURE if option.query.term is revenue else frozenset()),
                    loose=option.query.loose | scope.loose,
                    hints=option.query.hints | scope.hints,
                    statement=scope.statement or option.query.statement,
                    beside=scope.beside,
                    scenario=scope.scenario,
                    at_end=scope.at_end,
                )
            )
            for option in queries.of_name(name)
        ]

    def _computed(self, query: Query, term: Term, periods: Periods, scope: Scope) -> Found:
        if term in scope.within or len(scope.within) >= _DEEPEST:
            raise NotFound(f"the definition of {term.name} goes round in a circle")
        if query.words & _OWN_MEASURE and not term.is_users and term.kind == Kind.MONEY:
            raise NotFound(f"the report does not print {scope.asked}, and no standard formula gives it")
        if query.said >= _SEGMENT and not (query.words or term.is_metric):
            raise NotFound(f"the report does not print {scope.asked}")
        # In `revenue per employee on headcount`, the last word only repeats the formula.
        namings = (name for operand in self.glossary.operands(term) for name in operand.stem_sets)
        repeated = (
            frozenset().union(*(name for name in namings if len(name) == 1)) if term.is_metric else set()
        )
        inner = replace(
            scope, words=query.words - repeated, loose=query.loose - repeated, within=(*scope.within, term)
        )

        def by(formula: Formula, text: str, is_first: bool) -> Found:
            found = self.formula(formula, periods, inner)
            quantities = [as_result(quantity, term.kind) for quantity in found.quantities]
            if term.kind in (*FRACTIONS, Kind.DAYS) and quantities[-1].unit.kind == Kind.MONEY:
                raise CannotCalculate(f"the formula for {term.name} gives money")
            flags = frozenset(
                ["own definition" if term.is_users else "metric" if term.is_metric else "computed item"]
            )
            flags |= frozenset([] if is_first else ["a term's second formula"])
            return Found(
                quantities,
                Support((), flags, (f"{term.name} = {text}",), (), query.said, frozenset([term.name]))
                + found.support,
            )

        ways = list(zip(term.formulas, term.definitions, strict=True))
        if scope.closing_balances:
            ways = [(formula, text) for formula, text in ways if "average " not in text] or ways
        return best_of(
            (partial(by, formula, text, not rank), _NEXT_FORMULA**rank)
            for rank, (formula, text) in enumerate(ways)
        )

    def _metric(
        self, query: Query, term: Term, printed: Callable[[], Found], computed: Callable[[], Found]
    ) -> Found:
        """By its formula, unless the company prints another value under that very name."""
        try:
            found = computed()
        except (NotFound, CannotCalculate) as error:
            if term.is_users:
                raise
            try:
                return printed().given(flagged("printed metric"))
            except NotFound:
                raise error from None
        try:
            shown = None if term.is_users else printed()
        except NotFound:
            shown = None
        if shown is None or shown.support.weakest < LIKELY:
            return found
        pairs = list(zip(found.quantities, shown.quantities, strict=True))
        if all(own.figure and rounds_to(quantity.value, own.figure) for quantity, own in pairs):
            sure = max(shown.support.weakest, found.support.probability)
            return Found(
                found.quantities,
                replace(found.support, probabilities=(sure,), rivals=()) + flagged("confirmed"),
            )
        is_close = math.isclose(*(quantity.value for quantity in pairs[-1]), rel_tol=_SAME_METRIC)
        is_named = "named as asked" in shown.support.flags
        if query.hints >= _REPORTED or shown.support.weakest > found.support.weakest + (
            -_NEARLY_AS_SURE if is_close or is_named else _MUCH_SURER
        ):
            return shown.given(flagged("printed metric", "formula disagrees"))
        return found.given(
            Support((), frozenset(["print disagrees"]), (), tuple(figures(shown.quantities[-1])))
        )

    def _query(self, option: Option, periods: Periods, scope: Scope, what: str) -> Found:
        query, term = option.query, option.query.term
        printed = partial(self.look_up(scope.company).find, query, periods, what)
        # In `count leases as capex, beside the capex itself`, a definition uses the line that it defines.
        if term and term.definitions and not (term.is_users and term in scope.within):
            computed = partial(
                self._computed, query, term, periods, replace(scope, asked=scope.asked or what)
            )
            if term.is_metric or term.is_users:
                found = self._metric(query, term, printed, computed)
            else:
                found = best_of([(printed, 1.0), (computed, _COMPUTED_ITEM)])
        else:
            found = printed()
        return found.given(flagged(option.flag)) if option.flag else found

    def _own_periods(self, name: Name, periods: Periods, scope: Scope) -> list[Period]:
        timing = Timing(tuple(self.marks.periods[n] for n in numbers_of(" ".join(name.tokens), "p")))
        if not any(
            phrase.year or phrase.month or phrase.fiscal_month or phrase.length for phrase in timing.phrases
        ):
            return []  # `Year-end` is that of the period asked for.
        clock = Clock(scope.company.calendar, periods[-1] or scope.company.latest)
        return next(iter(clock.series(timing)), clock.single(timing)[:1]) if timing else []

    def _name(self, name: Name, periods: Periods, scope: Scope, kind: Kind | None = None) -> Found:
        if name.tokens == ("days",):
            lengths = ((period.length if period else 0) or 12 for period in periods)
            return Found([constant(scope.days or _DAYS_IN_A_YEAR * length / 12) for length in lengths])
        scope = replace(scope, words=scope.words | name.part)
        if companies := numbers_of(" ".join(name.tokens), "c"):
            scope = replace(scope, company=self.marks.companies[companies[0]])
        if own := self._own_periods(name, periods, scope):
            periods = [own[-1]] * len(periods)
        [period, *others], latest = periods, scope.company.latest
        if period and latest and not others and period.year > latest.year and _telling(name) & FALLING_DUE:
            with suppress(NotFound):
                return falling_due(_telling(name), period, scope.company.indexes[0])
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
            # Terms that are listed are each a line of their own, unless the report has one row for them.
            words = [frozenset(stems(unjoined(item.tokens))) - NEUTRAL for item in items]
            is_one_row = not any(one <= other for one, other in permutations(words, 2)) and any(
                label.issuperset(frozenset().union(*words)) for label in scope.company.indexes[0].label_stems
            )
            terms = [
                item
                for item in items
                if any(not one.is_verb for one in self.glossary.occurrences(unjoined(item.tokens)))
            ]
            weight = _ONE_ROW_FOR_A_LIST if len(terms) > 1 and not is_one_row else 1.0
            attempts = [(attempt, weight * prior) for attempt, prior in attempts]
            attempts.append((partial(self._sum, items, periods, scope, kind), _AS_A_LIST))
        return best_of(sorted(attempts, key=lambda attempt: -attempt[1]))

    def _sum(self, items: list[Name], periods: Periods, scope: Scope, kind: Kind | None) -> Found:
        amount = None if kind == Kind.PERCENT else kind or Kind.NUMBER
        found = [self._name(item, periods, scope, amount) for item in items]
        if any(
            _repeats(first.quantities[-1], second.quantities[-1]) for first, second in combinations(found, 2)
        ):
            raise NotFound("the question's names lead to one figure")
        totals = [total(quantities) for quantities in zip(*(one.quantities for one in found), strict=True)]
        return Found(totals, sum((one.support for one in found), flagged("list as a sum")))

    def _function(self, function: Function, periods: Periods, scope: Scope) -> Found:
        operand = function.operand
        if function.name == "optional":
            return self.formula(operand, periods, scope)
        if function.name == "part":
            share = self.formula(operand, periods, scope, Kind.PERCENT)
            return Found([quantity.operands[0] for quantity in share.quantities], share.support)
        own = self._own_periods(operand, periods, scope) if isinstance(operand, Name) else []
        if own and isinstance(operand, Name):
            operand = replace(
                operand, tokens=tuple(token for token in operand.tokens if not token.startswith("@p"))
            )
        ends = [own[0] if own else period for period in periods]
        if len(own) > 1:
            return self._between(function.name, operand, [list(own)] * len(periods), scope)
        if not all(ends):
            raise NotFound("the report gives no dates to compare")
        # A balance is compared with the period's opening one, and a flow with that of a year earlier.
        openings = [[end.earlier(end.length or 12)._replace(length=0), end] for end in ends if end]
        years = [[end.earlier(12), end] for end in ends if end]
        return best_of(
            (partial(self._between, function.name, operand, spans, scope), weight)
            for spans, weight in ((openings, 0.5 if function.name == "growth" else 1.0), (years, 0.9))
        )

    def _between(self, name: str, operand: Formula, spans: list[list[Period]], scope: Scope) -> Found:
        needed = list(
            dict.fromkeys(period for span in spans for period in (span[:1] if name == "prior" else span))
        )
        found = self.formula(operand, needed, scope)
        values = dict(zip(needed, found.quantities, strict=True))
        if name == "prior":
            return Found([values[span[0]] for span in spans], found.support)
        if name == "growth":
            return Found([growth(values[span[0]], values[span[-1]]) for span in spans], found.support)
        if name == "change":
            return Found(
                [apply("subtract", values[span[-1]], values[span[0]]) for span in spans], found.support
            )
        return Found([mean([values[period] for period in span]) for span in spans], found.support)

    def _excluding(self, whole: Found, part: Found) -> str:
        whole_terms, part_terms = (
            [self.glossary.terms[name] for name in side.support.terms] for side in (whole, part)
        )
        if not any(term.sign == "profit" or term.statement == Statement.CASH_FLOW for term in whole_terms):
            return "subtract"
        if part_terms and all(term.sign == "cost" for term in part_terms):
            return "subtract" if all(term.sign == "cost" for term in whole_terms) else "add"
        if part.support.terms == whole.support.terms:
            return "subtract"
        raise NotFound("it is not clear whether what is to be left out raised the figure or lowered it")

    def _arithmetic(self, formula: Arithmetic, periods: Periods, scope: Scope) -> Found:
        # What is divided is an amount, even where the report prints its percentage beside it.
        kind = Kind.NUMBER if formula.operator == "divide" else None
        left = self.formula(formula.left, periods, scope, kind)
        is_optional = isinstance(formula.right, Function) and formula.right.name == "optional"
        try:
            beside = frozenset(figure.item for figure in figures(left.quantities[-1]))
            right = self.formula(formula.right, periods, replace(scope, beside=beside), kind)
        except NotFound:
            if not is_optional:
                raise
            return left
        repeats = _repeats(left.quantities[-1], right.quantities[-1])
        # A part of a statement's line is in that statement too.
        is_elsewhere = "in a statement" in left.support.flags - right.support.flags
        if is_optional and (repeats or is_elsewhere):
            return left
        if is_optional and right.support.weakest < LIKELY:
            return left.given(Support((1 - right.support.weakest,)))
        if repeats and _repeats(right.quantities[-1], left.quantities[-1]) and formula.operator != "multiply":
            raise NotFound("the question's two names lead to one figure")
        if formula.operator == "exclude" and _stands_apart(left.quantities[-1], right.quantities[-1]):
            return left.given(Support(explained=right.support.explained, terms=right.support.terms))
        operator = self._excluding(left, right) if formula.operator == "exclude" else formula.operator
        pairs = zip(left.quantities, right.quantities, strict=True)
        return Found([apply(operator, *pair) for pair in pairs], left.support + right.support)

    def _by_its_whole(self, quotient: Arithmetic, periods: Periods, scope: Scope) -> Found:
        """The whole first, and then the part in a table that prints it."""
        whole = self.formula(_on_its_own(quotient.right), periods, scope, Kind.NUMBER)
        return _quotient(part_beside(_telling(quotient.left), whole.quantities, scope.company.indexes), whole)

    def _by_its_part(self, quotient: Arithmetic, periods: Periods, scope: Scope) -> Found:
        if not _telling(quotient.right):
            raise NotFound("the question names no whole")
        part = self.formula(quotient.left, periods, scope, Kind.NUMBER)
        return _quotient(part, whole_beside(_telling(quotient.right), part.quantities, scope.company.indexes))

    def _share(self, quotient: Arithmetic, periods: Periods, scope: Scope) -> Found:
        """From a table that has both part and whole, unless it sets a line item against revenue."""
        beside = [
            (partial(way, quotient, periods, scope), 1.0) for way in (self._by_its_whole, self._by_its_part)
        ]
        try:
            found = self._arithmetic(quotient, periods, scope)
        except (NotFound, CannotCalculate) as error:
            try:
                return best_of(beside)
            except (NotFound, CannotCalculate):
                raise error from None
        top, bottom = (list(figures(side)) for side in found.quantities[-1].operands)
        indexes = scope.company.indexes
        if all(any(stand_together(one, other, indexes) for other in bottom) for one in top):
            return found.given(flagged("part printed with its whole"))
        if "revenue" in found.support.terms and len(found.support.terms) > 1:
            return found.given(flagged("an item against revenue"))
        is_of_the_company = all(isinstance(one.item, Table) and one.item.statement for one in bottom)
        try:
            return best_of(beside[:1] if is_of_the_company else beside)
        except (NotFound, CannotCalculate):
            return found.given(flagged("part far from its whole"))

    def formula(self, formula: Formula, periods: Periods, scope: Scope, kind: Kind | None = None) -> Found:
        """`kind` is what the result must be."""
        match formula:
            case Number():
                return Found([of_number(formula)] * len(periods))
            case Name():
                found = self._name(formula, periods, scope, kind)
            case Function():
                found = self._function(formula, periods, scope)
            case Arithmetic("divide") if kind == Kind.PERCENT and not scope.company.book:
                found = self._share(formula, periods, scope)
            case Arithmetic():
                found = self._arithmetic(formula, periods, scope)
        if kind == Kind.PERCENT and found.quantities[-1].unit.kind not in FRACTIONS:
            raise NotFound("no percentage was found for this")
        return Found([as_result(quantity, kind) for quantity in found.quantities], found.support)


def as_result(quantity: Quantity, kind: Kind | None) -> Quantity:
    """A quotient as the percentage, days or amount per share that its definition says it is."""
    is_open = quantity.unit.kind in (Kind.RATIO, Kind.NUMBER) or kind == Kind.PER_SHARE
    if kind in (Kind.PERCENT, Kind.DAYS, Kind.PER_SHARE) and quantity.operator and is_open:
        return as_kind(quantity, kind)
    return quantity
