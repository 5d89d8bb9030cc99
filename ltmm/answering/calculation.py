"""The one executor: arithmetic on figures, in ones, with units that convert or refuse.

A calculation is a tree of quantities. It is also written out as a program in FinQA's language, whose numbers
are in the units that the report prints.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import reduce

from ltmm.program.language import ARITHMETIC, CONSTANTS, Program, Step
from ltmm.quantities.units import MONEY, PERCENTAGES, Kind, Unit
from ltmm.reports.figures import Figure

FRACTIONS = (*PERCENTAGES, Kind.RATIO)


class CannotCalculate(ValueError):
    """Its message completes `No answer:`."""


@dataclass(frozen=True, eq=False)
class Quantity:
    value: float
    """In ones. A comparison gives 1 for yes and 0 for no."""
    unit: Unit
    figure: Figure | None = None
    operator: str | None = None
    operands: tuple["Quantity", ...] = ()

    @property
    def is_constant(self) -> bool:
        return self.figure is None and all(operand.is_constant for operand in self.operands)

    @property
    def printed(self) -> float:
        return self.value / self.unit.scale


def constant(value: float, kind: Kind = Kind.NUMBER) -> Quantity:
    return Quantity(value, Unit(kind))


def of_figure(figure: Figure, value: float | None = None) -> Quantity:
    """`value` replaces the printed one where a cost counts by its size, or a loss as negative."""
    return Quantity(figure.value if value is None else value, figure.unit, figure)


def as_kind(quantity: Quantity, kind: Kind) -> Quantity:
    return replace(quantity, unit=quantity.unit._replace(kind=kind))


def _without_a_hundred(quantity: Quantity) -> Quantity:
    """A percentage is kept as a fraction, so the `* 100` of its definition is already in its unit."""
    if quantity.operator not in ("multiply", "divide"):
        return quantity
    left, right = quantity.operands
    for factor, other in ((left, right), (right, left)) if quantity.operator == "multiply" else ():
        if factor.is_constant and factor.value == 100:
            return other
    plain = _without_a_hundred(left)
    return quantity if plain is left else apply(quantity.operator, plain, right)


def as_result(quantity: Quantity, kind: Kind | None) -> Quantity:
    """A quotient as the percentage, days or amount per share that its definition says it is."""
    quantity = _without_a_hundred(quantity) if kind == Kind.PERCENT else quantity
    is_open = quantity.unit.kind in (Kind.RATIO, Kind.NUMBER) or kind == Kind.PER_SHARE
    if kind in (Kind.PERCENT, Kind.DAYS, Kind.PER_SHARE) and quantity.operator and is_open:
        return as_kind(quantity, kind)
    return quantity


def rescaled(quantity: Quantity, scale: int) -> Quantity:
    """The same amount in another scale, with the step that converts it."""
    unit = quantity.unit._replace(scale=scale)
    if scale == quantity.unit.scale or (quantity.is_constant and not quantity.operands):
        return replace(quantity, unit=unit)
    operator = "multiply" if scale < quantity.unit.scale else "divide"
    factor = max(scale, quantity.unit.scale) / min(scale, quantity.unit.scale)
    return Quantity(quantity.value, unit, None, operator, (quantity, constant(factor)))


def _in_one_scale(left: Quantity, right: Quantity) -> tuple[Quantity, Quantity]:
    scale = min((side.unit.scale for side in (left, right) if not side.is_constant), default=1)
    return rescaled(left, scale), rescaled(right, scale)


def _family(kind: Kind) -> Kind:
    return Kind.RATIO if kind in FRACTIONS else Kind.MONEY if kind in MONEY else kind


def _unit_of_sum(operator: str, left: Quantity, right: Quantity) -> Unit:
    known = [side.unit for side in (left, right) if side.unit.kind != Kind.NUMBER]
    if len({_family(unit.kind) for unit in known}) > 1:
        raise CannotCalculate(f"it would mix {known[0].kind} with {known[1].kind}")
    if operator == "subtract" and [unit.kind for unit in known] == [Kind.PERCENT, Kind.PERCENT]:
        return Unit(Kind.POINTS)
    return (known[0] if known else left.unit)._replace(currency=left.unit.currency or right.unit.currency)


def _unit_of_product(left: Unit, right: Unit) -> Unit:
    kinds = {left.kind, right.kind}
    if Kind.NUMBER in kinds and len(kinds) > 1:
        [kind] = kinds - {Kind.NUMBER}
    elif Kind.PER_SHARE in kinds and kinds & {Kind.COUNT}:
        kind = Kind.MONEY
    else:
        kind = min(kinds, key=lambda kind: (kind in (*FRACTIONS, Kind.NUMBER), kind not in MONEY, kind.value))
    return Unit(kind, left.currency or right.currency, left.scale * right.scale)


def _quotient(top: Quantity, bottom: Quantity) -> tuple[Quantity, Quantity, Unit]:
    if (bottom.is_constant and bottom.unit.kind == Kind.NUMBER) or (
        bottom.unit.kind in FRACTIONS and top.unit.kind not in FRACTIONS
    ):
        return top, bottom, top.unit
    if top.unit.kind in PERCENTAGES and bottom.unit.kind == Kind.MONEY:
        raise CannotCalculate("it would divide a percentage by money")
    if top.unit.kind == Kind.MONEY and bottom.unit.kind == Kind.PER_SHARE:
        return top, bottom, Unit(Kind.COUNT, scale=top.unit.scale)
    top, bottom = _in_one_scale(top, bottom)
    if top.unit.kind in MONEY and bottom.unit.kind == Kind.COUNT:
        return top, bottom, Unit(Kind.MONEY, top.unit.currency)
    stays_in_days = top.unit.kind == Kind.DAYS and bottom.unit.kind != Kind.DAYS
    return top, bottom, Unit(Kind.DAYS if stays_in_days else Kind.RATIO)


def apply(operator: str, left: Quantity, right: Quantity) -> Quantity:
    """One of the program language's arithmetic operations."""
    if "greater" in (left.operator, right.operator):
        raise CannotCalculate("a yes or no is not a number")
    if left.unit.currency and right.unit.currency and left.unit.currency != right.unit.currency:
        raise CannotCalculate(f"it would mix {left.unit.currency} with {right.unit.currency}")
    for one, other in (left, right), (right, left):
        if one.figure and one.unit.kind == Kind.PER_SHARE and not one.unit.currency and other.unit.currency:
            raise CannotCalculate(f"it would mix {other.unit.currency} with pence or cents per share")
    if operator == "multiply":
        unit = _unit_of_product(left.unit, right.unit)
    elif operator == "divide":
        left, right, unit = _quotient(left, right)
    elif operator == "exp":
        left, right, unit = rescaled(left, 1), rescaled(right, 1), Unit(Kind.RATIO)
    else:
        left, right = _in_one_scale(left, right)
        unit = _unit_of_sum(operator, left, right)
    try:
        result = ARITHMETIC[operator](left.value, right.value)
    except ZeroDivisionError:
        raise CannotCalculate("it would divide by zero") from None
    except OverflowError:
        result = math.inf
    if isinstance(result, str):
        return Quantity(float(result == "yes"), Unit(), None, operator, (left, right))
    if isinstance(result, complex) or not math.isfinite(result):
        raise CannotCalculate("the result is not a real number")
    return Quantity(result, unit, None, operator, (left, right))


def total(quantities: Sequence[Quantity]) -> Quantity:
    return reduce(lambda so_far, quantity: apply("add", so_far, quantity), quantities)


def mean(quantities: Sequence[Quantity]) -> Quantity:
    return apply("divide", total(quantities), constant(len(quantities)))


def negated(quantity: Quantity) -> Quantity:
    if quantity.figure:
        return replace(quantity, value=-quantity.value)
    return apply("multiply", quantity, constant(-1))


def size(quantity: Quantity) -> Quantity:
    return quantity if quantity.value >= 0 else negated(quantity)


def growth(earlier: Quantity, later: Quantity) -> Quantity:
    """Against the size of the earlier value, so that a smaller loss is a rise."""
    return as_kind(apply("divide", apply("subtract", later, earlier), size(earlier)), Kind.PERCENT)


def compound_growth(earlier: Quantity, later: Quantity, years: float) -> Quantity:
    if min(earlier.value, later.value) <= 0:
        raise CannotCalculate("compound growth needs two positive values")
    factor = apply("exp", apply("divide", later, earlier), apply("divide", constant(1), constant(years)))
    return as_kind(apply("subtract", factor, constant(1)), Kind.PERCENT)


def in_order(quantity: Quantity) -> list[Quantity]:
    """Every quantity of the calculation once, each after its operands."""
    seen: dict[Quantity, None] = {}

    def visit(current: Quantity) -> None:
        if current not in seen:
            for operand in current.operands:
                visit(operand)
            seen[current] = None

    visit(quantity)
    return list(seen)


def figures(quantity: Quantity) -> Iterator[Figure]:
    yield from dict.fromkeys(part.figure for part in in_order(quantity) if part.figure)


def _literal(quantity: Quantity) -> str:
    is_percent = quantity.unit.kind in PERCENTAGES
    number = 100 * quantity.printed if is_percent else quantity.printed
    digits = f"{Decimal(f'{number + 0.0:.13g}'):f}"
    if is_percent:
        return f"{digits}%"
    name = "const_m1" if number == -1 else f"const_{digits}"
    return name if quantity.figure is None and name in CONSTANTS else digits


def program(quantity: Quantity) -> Program:
    """A figure alone is multiplied by one, as a program needs a step."""
    if not quantity.operator:
        return (Step("multiply", _literal(quantity), "const_1"),)
    steps = [part for part in in_order(quantity) if part.operator]
    references = {part: f"#{index}" for index, part in enumerate(steps)}
    return tuple(
        Step(str(part.operator), *(references.get(operand) or _literal(operand) for operand in part.operands))
        for part in steps
    )
