"""A program of the model as a calculation on figures.

The model computes with numbers as they are printed, and so has steps that only convert: `× 100` for a
percentage, `× 1000` for a scale. Each result is therefore worked out twice, as the model's number and as a
quantity. A step that only brings the first to what the second is already changes no value.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from ltmm.answering.calculation import (
    FRACTIONS,
    CannotCalculate,
    Quantity,
    apply,
    as_kind,
    constant,
    figures,
    growth,
    in_order,
    mean,
    of_figure,
    rescaled,
    total,
)
from ltmm.answering.finder.lines import Line
from ltmm.answering.generator.excerpt import Excerpt
from ltmm.answering.plans.signs import as_named, counted
from ltmm.program.execute import number, trace
from ltmm.program.language import InvalidProgram, Program, Step, reference
from ltmm.quantities.amounts import Amount, prose_amounts
from ltmm.quantities.units import SCALE_WORDS, Kind, Unit
from ltmm.reports.figures import Figure

_HUNDRED = 100
_SCALES = (1, *SCALE_WORDS)
# Far decimals move the model's numbers a little; a conversion moves them by a factor of ten at least.
_SAME = 0.01
_OVER_A_ROW: dict[str, Callable[[list[Quantity]], Quantity]] = {
    "table_sum": total,
    "table_average": mean,
    "table_max": lambda row: max(row, key=lambda quantity: quantity.value),
    "table_min": lambda row: min(row, key=lambda quantity: quantity.value),
}


class Translation(NamedTuple):
    result: Quantity
    constants: list[float]
    """The numbers that it takes from neither a figure nor the question."""
    excerpt: Excerpt

    @property
    def figures(self) -> list[Figure]:
        return list(figures(self.result))

    @property
    def lines(self) -> list[Line]:
        return list(dict.fromkeys(self.excerpt.lines[figure] for figure in self.figures))


def _of_amount(amount: Amount) -> Quantity:
    if amount.percent:
        return constant(float(amount.digits) / _HUNDRED, Kind.PERCENT)
    kind = Kind.MONEY if amount.currency else Kind.NUMBER
    return Quantity(amount.times(amount.scale), Unit(kind, amount.currency, amount.scale))


def _is_a_number(quantity: Quantity) -> bool:
    """Neither a figure nor a result."""
    return quantity.figure is None and not quantity.operands


def _is_bare(quantity: Quantity) -> bool:
    return _is_a_number(quantity) and quantity.unit == Unit()


def _is_a_change_from(change: Quantity, base: Quantity) -> bool:
    """The base of an index is a constant, as in `(152 - 100) / 100`."""
    if change.operator != "subtract":
        return False
    taken = change.operands[1]
    is_same = (taken.figure, taken.operator, taken.operands) == (base.figure, base.operator, base.operands)
    return is_same and taken.printed == base.printed


def _beside(bare: Quantity, other: Quantity) -> Quantity:
    """A bare number that is added to a figure is in that figure's units: 100 beside 35% is 100%."""
    if not _is_bare(bare):
        return bare
    if other.unit.kind in FRACTIONS:
        return constant(1, Kind.PERCENT) if bare.value == _HUNDRED else bare
    return Quantity(bare.value * other.unit.scale, other.unit)


def _is_by_size(quantity: Quantity) -> bool:
    return quantity.figure is not None and quantity.figure.value < 0 < quantity.value


def _added_to(term: Quantity, other: Quantity) -> Quantity:
    """A deduction counts by its size, except in a sum with rows of its table that are none."""
    if not (term.figure and _is_by_size(term)):
        return term
    beside = (part for part in in_order(other) if part.figure and part.figure.item is term.figure.item)
    is_netted = any(part.figure and part.figure.value > 0 for part in beside)
    return of_figure(term.figure) if is_netted else term


def _converted(quantity: Quantity, step: Step, factor: float, result: float) -> Quantity | None:
    """The quantity in the form that a step gives it, or None if the step is arithmetic."""
    if factor != _HUNDRED and factor not in SCALE_WORDS:
        return None
    is_fraction = quantity.unit.kind in FRACTIONS
    if is_fraction and factor == _HUNDRED and step.operator == "multiply":
        return as_kind(quantity, Kind.PERCENT) if quantity.unit.kind == Kind.RATIO else quantity
    for scale in (1,) if is_fraction else _SCALES:
        if math.isclose(abs(result), abs(quantity.value) / scale, rel_tol=_SAME):
            return rescaled(quantity, scale)
    return None


class _Translator:
    def __init__(self, excerpt: Excerpt, question: str) -> None:
        self.excerpt, self.question = excerpt, question
        self.stated = {
            abs(float(amount.digits)): _of_amount(amount) for *_, amount in prose_amounts(question)
        }
        self.results: list[Quantity] = []
        self.constants: list[float] = []

    def _of_figure(self, figure: Figure) -> Quantity:
        """The model drops signs and `%` at will, so only its choice of figure counts."""
        return counted(self.excerpt.lines[figure], figure)

    def _literal(self, operand: str) -> Quantity:
        written = number(operand.removesuffix("%"))
        if figure := self.excerpt.figures.get(abs(written)):
            return self._of_figure(figure)
        if written in self.stated:
            return self.stated[written]
        return constant(number(operand), Kind.PERCENT if operand.endswith("%") else Kind.NUMBER)

    def _operand(self, operand: str) -> Quantity:
        earlier = reference(operand)
        return self._literal(operand) if earlier is None else self.results[earlier]

    def _over_a_row(self, step: Step) -> Quantity:
        row = [self._of_figure(figure) for figure in self.excerpt.rows.get(step.left, ())]
        if not row:
            raise CannotCalculate("the row has no figures")
        return _OVER_A_ROW[step.operator](row)

    def _arithmetic(self, step: Step, result: float | str) -> Quantity:
        left, right = map(self._operand, step.operands)
        if step.operator == "multiply" and _is_bare(left):
            left, right = right, left
        is_scaling = step.operator in ("multiply", "divide") and _is_bare(right) and not _is_bare(left)
        if is_scaling and (converted := _converted(left, step, right.value, float(result))):
            return converted
        numbers = (side for side in (left, right) if _is_a_number(side) and side not in self.stated.values())
        self.constants += [side.value for side in numbers]
        if step.operator in ("add", "subtract", "greater"):
            left, right = _beside(left, right), _beside(right, left)
        if step.operator == "add":
            left, right = _added_to(left, right), _added_to(right, left)
        if step.operator == "divide" and _is_a_change_from(left, right):
            later, earlier = left.operands
            return growth(*as_named([earlier, later], self.question))
        return apply(step.operator, left, right)

    def translate(self, program: Program) -> Translation:
        for step, result in zip(program, trace(program, self.excerpt.example.page.table), strict=True):
            self.results.append(self._arithmetic(step, result) if step.operands else self._over_a_row(step))
        return Translation(self.results[-1], self.constants, self.excerpt)


def translate(program: Program, excerpt: Excerpt, question: str) -> Translation | None:
    """None if the executor refuses it, or it uses no figure."""
    try:
        translation = _Translator(excerpt, question).translate(program)
    except (CannotCalculate, InvalidProgram):
        return None
    return None if translation.result.is_constant else translation
