"""From a measure's values in several periods or scenarios to the one number that is asked for."""

from collections.abc import Sequence

from ltmm.answering import calculation
from ltmm.answering.calculation import FRACTIONS, Quantity, apply, as_kind, figures
from ltmm.answering.plans.plan import A_COST, A_LEVEL, FROM_A_BOOK, Found, NotFound, Support
from ltmm.answering.plans.scope import AskedPeriods
from ltmm.answering.plans.signs import as_named
from ltmm.answering.question.requests import CHANGES, Operation, Request
from ltmm.answering.question.scenarios import Variance
from ltmm.quantities.units import Kind


def variance_of(own: Found, base: Found, scenario: str, variance: Variance) -> Found:
    pairs = list(zip(own.quantities, base.quantities, strict=True))
    first, second = scenario.lower(), variance.against.lower()
    if all(set(figures(one)) == set(figures(other)) for one, other in pairs):
        raise NotFound(f"there is no {second} to compare with for this period")
    if variance.form == "left" or (variance.is_favourable and A_COST in own.support.flags):
        pairs, first, second = [(planned, spent) for spent, planned in pairs], second, first
    if variance.form == "share":
        values = [as_kind(apply("divide", *pair), Kind.PERCENT) for pair in pairs]
        formula = f"{first} / {second}"
    elif variance.form == "percent" and own.quantities[0].unit.kind not in FRACTIONS:
        values = [calculation.growth(planned, value) for value, planned in pairs]
        formula = f"({first} - {second}) / {second}"
    else:
        values, formula = [apply("subtract", *pair) for pair in pairs], f"{first} - {second}"
    support = Support(flags=frozenset(["a variance"]), definitions=(f"variance = {formula}",))
    return Found(values, own.support + base.support + support)


def _is_a_flow(found: Found) -> bool:
    has_a_span = any(figure.period and figure.period.length for figure in figures(found.quantities[-1]))
    return has_a_span and A_LEVEL not in found.support.flags


def contribution(earlier: Quantity, later: Quantity) -> Quantity:
    """Of two shares: the part's change over the whole's."""
    if not earlier.operator == later.operator == "divide":
        raise NotFound("the question does not name both a part and its whole")
    moves = (apply("subtract", *pair) for pair in zip(later.operands, earlier.operands, strict=True))
    return as_kind(apply("divide", *moves), Kind.PERCENT)


def _change(operation: Operation, found: Found, periods: AskedPeriods, question: str) -> Quantity:
    earlier, later = found.quantities[0], found.quantities[-1]
    if operation == Operation.COMPOUND_GROWTH and periods[0] and periods[-1]:
        return calculation.compound_growth(earlier, later, periods[-1].months_after(periods[0]) / 12)
    if operation == Operation.CONTRIBUTION:
        return contribution(earlier, later)
    is_rate = operation == Operation.GROWTH or (operation == Operation.GROWN and _is_a_flow(found))
    if is_rate and later.unit.kind != Kind.PERCENT:
        return calculation.growth(*as_named([earlier, later], question))
    return apply("subtract", later, earlier)


def _average(found: Found, periods: AskedPeriods, step: int) -> Quantity:
    """With a `step`, one period's value is spread over its months or quarters."""
    values = found.quantities
    if not (step and periods[0] and len(periods) == 1):
        return calculation.mean(values)
    if values[0].unit.kind in FRACTIONS or not _is_a_flow(found):
        raise NotFound("only what adds up can be spread over months or quarters")
    return apply("divide", values[0], calculation.constant(periods[0].length / step))


def _are_ratios(values: Sequence[Quantity]) -> bool:
    return all(value.operator == "divide" and value.unit.kind in FRACTIONS for value in values)


def _sum(found: Found) -> Quantity:
    """Ratios do not add up. Over several periods, one is the ratio of the totals."""
    values = found.quantities
    if len(values) > 1 and FROM_A_BOOK in found.support.flags and not _is_a_flow(found):
        raise NotFound("a balance does not add up over time")
    if len(values) > 1 and _are_ratios(values):
        totals = map(calculation.total, zip(*(value.operands for value in values), strict=True))
        return as_kind(apply("divide", *totals), values[-1].unit.kind)
    if len(values) > 1 and FROM_A_BOOK in found.support.flags and values[-1].unit.kind in FRACTIONS:
        raise NotFound("a rate does not add up over time")
    return calculation.total(values)


def result_of(request: Request, found: Found, periods: AskedPeriods, question: str) -> Quantity:
    """`found` has the request's measure in each of the periods."""
    operation = request.operation
    if operation in CHANGES:
        return _change(operation, found, periods, question)
    if operation in (Operation.HIGHEST, Operation.LOWEST):
        extreme = max if operation == Operation.HIGHEST else min
        return extreme(found.quantities, key=lambda quantity: quantity.value)
    return _average(found, periods, request.timing.step) if operation == Operation.AVERAGE else _sum(found)
