"""A term's value: as the report prints it, or by one of its formulas."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ltmm.answering.calculation import FRACTIONS, CannotCalculate, Quantity, as_result, figures
from ltmm.answering.finder.query import Query
from ltmm.answering.finder.rounding import rounds_to
from ltmm.answering.language.formula import Formula
from ltmm.answering.language.glossary import Glossary, Term
from ltmm.answering.language.words import stems_of
from ltmm.answering.plans.look_up import LIKELY
from ltmm.answering.plans.plan import Found, NotFound, Support, best_of, flagged
from ltmm.answering.plans.scope import AskedPeriods, Resolve, Scope
from ltmm.quantities.units import Kind

# A measure with these words is the company's own, and no standard formula gives it.
OWN_MEASURE = frozenset(stems_of("adjusted core underlying"))
_SEGMENT, _REPORTED = (frozenset(stems_of(word)) for word in ("segment", "reported"))
_CONTINUING = frozenset(stems_of("continuing operations"))
# Definitions may refer to others only so deep.
_DEEPEST = 6
# What an item's formula, and each further formula of a term, counts for against the one before.
_COMPUTED_ITEM, _NEXT_FORMULA = 0.5, 0.6
# From this probability on, a line of a statement goes before a formula for it.
_STATED = 0.3
# Values further apart than this are unlikely to be one metric under two definitions.
_SAME_METRIC = 0.15
_NEARLY_AS_SURE, _MUCH_SURER = 0.15, 0.3

Way = Callable[[], Found]


def _scope_of_formulas(query: Query, term: Term, scope: Scope, glossary: Glossary) -> Scope:
    """In `revenue per employee on headcount`, the last word narrows nothing: it repeats the formula."""
    namings = (name for operand in glossary.operands(term) for name in operand.stem_sets)
    repeated = {word for name in namings if len(name) == 1 and term.is_metric for word in name}
    # Only some of a statement's lines say that they are from continuing operations.
    general = _CONTINUING if query.words >= _CONTINUING else frozenset()
    return replace(
        scope,
        words=query.words - repeated - general,
        loose=query.loose - repeated,
        hints=scope.hints | general,
        within=(*scope.within, term),
    )


def _has_no_base(ratio: Quantity) -> bool:
    return ratio.operator == "divide" and ratio.operands[1].value < 0


def by_formula(
    query: Query, periods: AskedPeriods, scope: Scope, glossary: Glossary, resolve: Resolve
) -> Found:
    term = query.term
    assert term
    if term in scope.within or len(scope.within) >= _DEEPEST:
        raise NotFound(f"the definition of {term.name} goes round in a circle")
    is_own_measure = query.words & OWN_MEASURE and not term.is_users and term.kind == Kind.MONEY
    is_of_the_segments = query.said >= _SEGMENT and not (query.words or term.is_metric)
    if is_own_measure or is_of_the_segments:
        raise NotFound(f"the report does not print {scope.asked}, and no standard formula gives it")
    inner = _scope_of_formulas(query, term, scope, glossary)
    sort = "own definition" if term.is_users else "metric" if term.is_metric else "computed item"

    def by(formula: Formula, text: str, is_first: bool) -> Found:
        found = resolve(formula, periods, inner)
        quantities = [as_result(quantity, term.kind) for quantity in found.quantities]
        if term.kind in (*FRACTIONS, Kind.DAYS) and quantities[-1].unit.kind == Kind.MONEY:
            raise CannotCalculate(f"the formula for {term.name} gives money")
        if not term.is_users and term.name.startswith("return on") and any(map(_has_no_base, quantities)):
            raise CannotCalculate(f"{term.name} means nothing when what it divides by is negative")
        own = Support(
            flags=frozenset([sort] if is_first else [sort, "a term's second formula"]),
            definitions=(f"{term.name} = {text}",),
            explained=query.said,
            terms=frozenset([term.name]),
        )
        return Found(quantities, own + found.support)

    ways = list(zip(term.formulas, term.definitions, strict=True))
    if scope.closing_balances:
        ways = [(formula, text) for formula, text in ways if "average " not in text] or ways
    return best_of(
        (partial(by, formula, text, not rank), _NEXT_FORMULA**rank)
        for rank, (formula, text) in enumerate(ways)
    )


def as_item(printed: Way, computed: Way) -> Found:
    """As printed, unless its formula is much surer and no statement has just that line."""
    found = best_of([(printed, 1.0), (computed, _COMPUTED_ITEM)])
    if "computed item" in found.support.flags:
        with suppress(NotFound):
            stated = printed()
            flags = stated.support.flags
            if (
                "in a statement" in flags
                and "row says more" not in flags
                and stated.support.weakest >= _STATED
            ):
                return stated
    return found


def as_metric(query: Query, printed: Way, computed: Way) -> Found:
    """By its formula, unless the company prints another value under that very name."""
    try:
        found = computed()
    except (NotFound, CannotCalculate) as error:
        try:
            return printed().given(flagged("printed metric"))
        except NotFound:
            raise error from None
    try:
        shown = printed()
    except NotFound:
        return found
    if shown.support.weakest < LIKELY:
        return found
    pairs = list(zip(found.quantities, shown.quantities, strict=True))
    if all(own.figure and rounds_to(quantity.value, own.figure) for quantity, own in pairs):
        sure = max(shown.support.weakest, found.support.probability)
        confirmed = replace(found.support, probabilities=(sure,), rivals=()) + flagged("confirmed")
        return Found(found.quantities, confirmed)
    is_close = math.isclose(*(quantity.value for quantity in pairs[-1]), rel_tol=_SAME_METRIC)
    lead = -_NEARLY_AS_SURE if is_close or "named as asked" in shown.support.flags else _MUCH_SURER
    if query.hints >= _REPORTED or shown.support.weakest > found.support.weakest + lead:
        return shown.given(flagged("printed metric", "formula disagrees"))
    rivals = tuple(figures(shown.quantities[-1]))
    return found.given(Support(flags=frozenset(["print disagrees"]), rivals=rivals))
