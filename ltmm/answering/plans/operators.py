"""Two sides of a formula joined, unless they are one figure or the first already leaves the second out."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ltmm.answering.calculation import Quantity, apply, figures
from ltmm.answering.finder.rounding import agree
from ltmm.answering.language.formula import Arithmetic, Function, with_names
from ltmm.answering.language.glossary import Glossary
from ltmm.answering.plans.look_up import LIKELY
from ltmm.answering.plans.plan import Found, NotFound, Support
from ltmm.answering.plans.scope import AskedPeriods, Resolve, Scope
from ltmm.quantities.units import Kind
from ltmm.reports.figures import Figure, Statement, Table


def repeats(first: Quantity, second: Quantity) -> bool:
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


def _comes_after(whole: Found, part: Quantity) -> bool:
    """Free cash flow is before dividends already: the statement lists them under all that it is made of."""
    used = list(figures(whole.quantities[-1]))
    own = part.figure
    if not (own and isinstance(own.item, Table) and own.item.statement == Statement.CASH_FLOW):
        return False
    return all(figure.item is own.item and figure.position < own.position for figure in used)


def _other_than(first: Quantity, resolve_alone: Callable[[], Found]) -> Found:
    """The second side once more, without the words that it borrowed from the first."""
    with suppress(NotFound):
        found = resolve_alone()
        if not repeats(first, found.quantities[-1]):
            return found
    raise NotFound("the question's two names lead to one figure")


def _excluding(whole: Found, part: Found, glossary: Glossary) -> str:
    """A cost that is left out of a profit is added back."""
    whole_terms, part_terms = (
        [glossary.terms[name] for name in side.support.terms] for side in (whole, part)
    )
    if not any(term.sign == "profit" or term.statement == Statement.CASH_FLOW for term in whole_terms):
        return "subtract"
    if part_terms and all(term.sign == "cost" for term in part_terms):
        return "subtract" if all(term.sign == "cost" for term in whole_terms) else "add"
    if part.support.terms == whole.support.terms:
        return "subtract"
    raise NotFound("it is not clear whether what is to be left out raised the figure or lowered it")


def joined(
    formula: Arithmetic,
    periods: AskedPeriods,
    scope: Scope,
    kind: Kind | None,
    glossary: Glossary,
    resolve: Resolve,
) -> Found:
    operator = formula.operator
    # What is divided is an amount, even where the report prints its percentage beside it.
    are_amounts = operator == "divide" or (operator == "exclude" and kind == Kind.NUMBER)
    kind = Kind.NUMBER if are_amounts else None
    left = resolve(formula.left, periods, scope, kind)
    is_optional = isinstance(formula.right, Function) and formula.right.name == "optional"
    try:
        beside = frozenset(figure.item for figure in figures(left.quantities[-1]))
        right = resolve(formula.right, periods, replace(scope, beside=beside), kind)
    except NotFound:
        if not is_optional:
            raise
        return left
    first, second = left.quantities[-1], right.quantities[-1]
    # A part of a statement's line is in that statement too.
    is_elsewhere = "in a statement" in left.support.flags - right.support.flags
    if is_optional and (repeats(first, second) or is_elsewhere):
        return left
    if is_optional and right.support.weakest < LIKELY:
        return left.given(Support((1 - right.support.weakest,)))
    if repeats(first, second) and repeats(second, first) and operator != "multiply":
        alone = with_names(formula.right, lambda name: replace(name, borrowed=()))
        right = _other_than(first, partial(resolve, alone, periods, scope, kind))
    elif operator == "exclude" and (_stands_apart(first, second) or _comes_after(left, second)):
        return left.given(Support(explained=right.support.explained, terms=right.support.terms))
    operator = _excluding(left, right, glossary) if operator == "exclude" else operator
    pairs = zip(left.quantities, right.quantities, strict=True)
    return Found([apply(operator, *pair) for pair in pairs], left.support + right.support)
