"""A formula's `average`, `change`, `growth` and `prior`, which each need two periods for one."""

from functools import partial

from ltmm.answering.calculation import Quantity, apply, growth, mean
from ltmm.answering.language.formula import Function
from ltmm.answering.plans.plan import Found, NotFound, best_of
from ltmm.answering.plans.scope import AskedPeriods, Resolve, Scope
from ltmm.quantities.periods import Period

# What the opening balance counts for as the base of a growth, and a year earlier as that of anything.
_GROWTH_FROM_THE_OPENING, _FROM_A_YEAR_EARLIER = 0.5, 0.9


def _applied(name: str, values: list[Quantity]) -> Quantity:
    if name == "prior":
        return values[0]
    if name == "growth":
        return growth(values[0], values[-1])
    return apply("subtract", values[-1], values[0]) if name == "change" else mean(values)


def between(function: Function, spans: list[list[Period]], scope: Scope, resolve: Resolve) -> Found:
    """For each list of periods, the function of the operand's values in them."""
    spans = [span[:1] if function.name == "prior" else span for span in spans]
    needed = list(dict.fromkeys(period for span in spans for period in span))
    found = resolve(function.operand, needed, scope)
    values = dict(zip(needed, found.quantities, strict=True))
    return Found(
        [_applied(function.name, [values[period] for period in span]) for span in spans], found.support
    )


def since_the_start(function: Function, ends: AskedPeriods, scope: Scope, resolve: Resolve) -> Found:
    """A balance is compared with the period's opening one, and a flow with that of a year earlier."""
    if not all(ends):
        raise NotFound("the report gives no dates to compare")
    openings = [[end.earlier(end.length or 12)._replace(length=0), end] for end in ends if end]
    years = [[end.earlier(12), end] for end in ends if end]
    weights = _GROWTH_FROM_THE_OPENING if function.name == "growth" else 1.0, _FROM_A_YEAR_EARLIER
    return best_of(
        (partial(between, function, spans, scope, resolve), weight)
        for spans, weight in zip((openings, years), weights, strict=True)
    )
