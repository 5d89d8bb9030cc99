"""A candidate program tied to the report: the figure behind each operand, and the unit of each result."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ltmm.answering.excerpt import Excerpt, Figure
from ltmm.data.facts import Fact
from ltmm.generators.evidence import Evidence, Source
from ltmm.generators.options import Key, operand_key
from ltmm.program.execute import number, trace
from ltmm.program.language import Answer, InvalidProgram, Program, Step, reference

_SCALE_STEPS = {"const_1000": 1, "const_1000000": 2, "const_1000000000": 3}
_HUNDRED = "const_100"


class Unit(NamedTuple):
    kind: str = "amount"
    """`amount`, `percent`, `points` between two percentages, or `ratio`."""
    currency: str = ""
    scale: int = 0


class Operand(NamedTuple):
    text: str
    """As the program has it."""
    figure: Figure | None = None
    fact: int | None = None
    """The position of the figure's fact."""


class Line(NamedTuple):
    """A step. A table operation has each of its row's cells as an operand."""

    step: Step
    operands: list[Operand]


def literal(figure: Figure) -> str:
    return figure.amount.digits + "%" * figure.amount.percent


def _is_a_figure(constant: str, program: Program, mentions_scale: bool) -> bool:
    """The model writes 1, 2, 3, 100 and 1000 as constants even where it means a cell with that value."""
    for step in program:
        if constant in step.operands:
            other = step.right if step.left == constant else step.left
            added = step.operator in ("add", "subtract", "greater")
            with_result = reference(other) is not None
            if added and not (constant == "const_1" and (with_result or other.endswith("%"))):
                return True
            if step.left == constant or not (with_result or constant == "const_1" or mentions_scale):
                return True
    return False


@dataclass
class Working:
    excerpt: Excerpt
    lines: list[Line]

    @classmethod
    def look_up(cls, excerpt: Excerpt, figure: Figure, fact: int) -> "Working":
        operands = [Operand(literal(figure), figure, fact), Operand("const_1")]
        return cls(excerpt, [Line(Step("multiply", literal(figure), "const_1"), operands)])

    @classmethod
    def of(cls, program: Program, excerpt: Excerpt, evidence: Evidence) -> "Working":
        """FinQA's programs drop signs and `%` at will, and some end with `× 100`. Those are put right."""
        if len(program) > 1 and program[-1].operator == "multiply" and _HUNDRED in program[-1].operands:
            if f"#{len(program) - 2}" in program[-1].operands and program[-2].operator != "multiply":
                program = program[:-1]
        facts, scaled = evidence.match.facts, excerpt.question.has("thousands?|millions?|billions?")
        texts = dict.fromkeys(text for step in program for text in step.operands if reference(text) is None)
        from_page = [t for t in texts if not t.startswith("const_") or _is_a_figure(t, program, scaled)]
        sources = dict(zip(from_page, evidence.sources(list(map(operand_key, from_page))), strict=True))
        used: Counter[Key] = Counter()

        def located(text: str, step: Step) -> Operand:
            source: Source | None = sources.get(text)
            # The 2 that an average divides by is not the cell that happens to hold a 2.
            if not source or (
                text in ("const_1", "const_2", "const_3")
                and step.operator in ("multiply", "divide")
                and text == step.right
                and (text == "const_1" or reference(step.left) is not None)
            ):
                return Operand(text)
            if step.operator in ("add", "subtract"):
                # One value twice, as in a year without change, is two figures.
                places = [
                    source,
                    *(
                        p
                        for p in evidence.places(operand_key(text))
                        if p.fact == source.fact and p.word != source.word
                    ),
                ]
                source = places[min(used[operand_key(text)], len(places) - 1)]
                used[operand_key(text)] += 1
            figure = excerpt.figure(facts[source.fact], source.word)
            return Operand(
                literal(figure) if figure and text.startswith("const_") else text, figure, source.fact
            )

        lines = []
        for step in program:
            if step.operands:
                operands = [located(text, step) for text in step.operands]
            else:
                position = next(i for i, fact in enumerate(facts) if fact.name == step.left)
                operands = [
                    Operand(literal(f), f, position) for f in excerpt.figures(facts[position]).values()
                ]
            lines.append(Line(step, operands))
        return cls(excerpt, _restored(lines))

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
            units.append(_result_unit(step, operands, found, self.excerpt.question.has("per")))
        return units


def _restored(lines: list[Line]) -> list[Line]:
    """Give figures back their `%`, and their signs unless only their sizes are compared."""
    operands = [o for line in lines for o in line.operands]
    in_hundredths = any(o.text == _HUNDRED for o in operands)
    figures = [o for o in operands if o.figure]
    all_sizes = len(figures) > 1 and all(
        literal(o.figure).startswith("-") and not o.text.startswith("-") for o in figures if o.figure
    )
    one_series = len({o.fact for o in figures}) == 1

    def restored(operand: Operand, step: Step) -> Operand:
        if not operand.figure:
            return operand
        text = (
            operand.text if in_hundredths else operand.text.rstrip("%") + "%" * operand.figure.amount.percent
        )
        # Costs printed in brackets may be subtracted, or set against a total, by their size.
        by_size = all_sizes or (not one_series and step.operator in ("subtract", "divide", "multiply"))
        negative = literal(operand.figure).startswith("-") and not by_size
        return operand._replace(text=f"-{text.lstrip('-')}" if negative else text)

    mended = []
    for step, found in lines:
        found = [restored(operand, step) for operand in found]
        mended.append(
            Line(Step(step.operator, found[0].text, found[1].text) if step.operands else step, found)
        )
    return mended


def operand_unit(operand: Operand) -> Unit | None:
    """None for a constant, or a number from the question."""
    if operand.text.endswith("%"):
        return Unit("percent")
    return (
        Unit("amount", operand.figure.amount.currency, operand.figure.amount.scale)
        if operand.figure
        else None
    )


def _result_unit(step: Step, operands: list[Operand], units: list[Unit | None], per: bool) -> Unit:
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
    counted = (
        top.currency
        and not bottom.currency
        and (per or bool(operands[1].figure and operands[1].figure.sentence))
    )
    if len(scales) > 1 and (top.scale < bottom.scale or not counted):
        raise InvalidProgram("it mixes units")
    return Unit("amount", top.currency, max(top.scale - bottom.scale, 0)) if counted else Unit("ratio")
