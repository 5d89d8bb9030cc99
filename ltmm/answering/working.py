"""A program whose operands are figures of the report, with the value and the unit of each step."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ltmm.answering.excerpt import Excerpt, Figure
from ltmm.answering.operands import Line, Operand
from ltmm.answering.wording import Question
from ltmm.program.execute import trace
from ltmm.program.language import Answer, InvalidProgram, Program, Step, reference

_SCALE_STEPS = {"const_1000": 1, "const_1000000": 2, "const_1000000000": 3}


class Unit(NamedTuple):
    kind: str = "amount"
    """`amount`, `percent`, `points` between two percentages, or `ratio`."""
    currency: str = ""
    scale: int = 0


@dataclass
class Working:
    excerpt: Excerpt
    lines: list[Line]

    @classmethod
    def look_up(cls, excerpt: Excerpt, figure: Figure, fact: int) -> "Working":
        operands = [Operand(figure.literal, figure, fact), Operand("const_1")]
        return cls(excerpt, [Line(Step("multiply", figure.literal, "const_1"), operands)])

    @cached_property
    def program(self) -> Program:
        return tuple(line.step for line in self.lines)

    @cached_property
    def results(self) -> list[Answer]:
        return trace(self.program, self.excerpt.example.page.table)

    @cached_property
    def figures(self) -> list[Figure]:
        return list(dict.fromkeys(o.figure for line in self.lines for o in line.operands if o.figure))

    @property
    def facts(self) -> list[int]:
        return [o.fact for line in self.lines for o in line.operands if o.fact is not None]

    @property
    def is_look_up(self) -> bool:
        first = self.program[0]
        return (
            len(self.program) == 1
            and first.operator in ("multiply", "divide")
            and "const_1" in first.operands
        )

    @cached_property
    def units(self) -> list[Unit]:
        """Raises InvalidProgram where a step mixes units, as in adding millions to billions."""
        units: list[Unit] = []
        for step, operands in self.lines:
            found = [units[i] if (i := reference(o.text)) is not None else operand_unit(o) for o in operands]
            units.append(_result_unit(step, operands, found, self.excerpt.question))
        return units


def operand_unit(operand: Operand) -> Unit | None:
    """None for a constant, or a number from the question."""
    if operand.text.endswith("%"):
        return Unit("percent")
    return (
        Unit("amount", operand.figure.amount.currency, operand.figure.amount.scale)
        if operand.figure
        else None
    )


def _result_unit(step: Step, operands: list[Operand], units: list[Unit | None], question: Question) -> Unit:
    known = [unit for unit in units if unit]
    amounts = [unit for unit in known if unit.kind == "amount"]
    currency = next((unit.currency for unit in amounts if unit.currency), "")
    scales = {unit.scale for unit in amounts} - {0}
    if step.operator == "exp" or not known:
        return Unit("ratio" if known else "amount")
    if step.operator not in ("multiply", "divide"):
        if len(scales) > 1 or 0 < len(amounts) < len(known):
            raise InvalidProgram("it mixes units")
        if amounts:
            return Unit("amount", currency, max(scales, default=0))
        points = step.operator == "subtract" and [unit.kind for unit in known] == ["percent"] * 2
        return Unit("points") if points else known[0]
    if len(known) == 1:
        shift = max(_SCALE_STEPS.get(operand.text, 0) for operand in operands)
        scale = known[0].scale + (shift if step.operator == "divide" else -shift * bool(known[0].scale))
        return (
            known[0]._replace(scale=max(scale, 0))
            if units[0] or step.operator == "multiply"
            else Unit("ratio")
        )
    if len(amounts) < 2:
        return (
            amounts[0] if amounts and (step.operator == "multiply" or known[0] in amounts) else Unit("ratio")
        )
    top, bottom = amounts
    if step.operator == "multiply":
        return Unit("amount", currency, min(top.scale + bottom.scale, 4))
    # Money over a count of shares, shops or people is money.
    in_prose = bool(operands[1].figure and operands[1].figure.sentence) and not question.wants_percent
    counted = top.currency and not bottom.currency and (question.has("per") or in_prose)
    if len(scales) > 1 and (top.scale < bottom.scale or not counted):
        raise InvalidProgram("it mixes units")
    return Unit("amount", top.currency, max(top.scale - bottom.scale, 0)) if counted else Unit("ratio")
