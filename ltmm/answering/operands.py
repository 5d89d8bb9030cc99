"""Finding the report's figure behind each operand of a program."""

import re
from collections import Counter
from typing import NamedTuple

from ltmm.answering.excerpt import Excerpt, Figure
from ltmm.generators.evidence import Evidence
from ltmm.generators.options import operand_key
from ltmm.program.language import Program, Step, reference

_HUNDRED = "const_100"
_SCALING = ("multiply", "divide")
_COST = re.compile(
    r"(?i)^(?!.*(?:income|gain|benefit)).*(?:cost|expen|purchas|payment|dividend|depreciation)"
)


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


def _as_fraction(program: Program) -> Program:
    """Some of FinQA's percentages end with a step of `× 100`, and most do not."""
    *before, last = program
    by_hundred = last.operator == "multiply" and set(last.operands) == {_HUNDRED, f"#{len(before) - 1}"}
    return tuple(before) if by_hundred and before[-1].operator != "multiply" else program


def _may_be_a_figure(text: str, step: Step, program: Program, mentions_scale: bool) -> bool:
    """The model writes 1, 2, 3, 100 and 1000 as constants, even where it means a cell with that value."""
    if not text.startswith("const_"):
        return reference(text) is None
    other = step.right if step.left == text else step.left
    earlier = reference(other)
    if step.operator not in _SCALING:
        return text != "const_1" or (earlier is None and not other.endswith("%"))
    if earlier is not None:  # Only as the base of a change. Otherwise it is a count or a unit.
        return program[earlier].operator == "subtract" and text in program[earlier].operands
    return text == step.left or not (text == "const_1" or mentions_scale)


def _restored(lines: list[Line]) -> list[Line]:
    """FinQA's programs drop `%` and signs at will. Put them back, unless only sizes are meant."""
    figures = [(o, o.figure) for line in lines for o in line.operands if o.figure]
    summed = (o.figure for line in lines if line.step.operator not in _SCALING for o in line.operands)
    # With a 100 in the program, or a `%` on only some of what is added, the plain numbers are right.
    as_printed = len({figure.amount.percent for figure in summed if figure}) > 1
    as_printed |= any(o.text == _HUNDRED for line in lines for o in line.operands)
    all_negative = len(figures) > 1 and all(figure.literal[0] == "-" for _, figure in figures)
    all_sizes = all_negative and not any(operand.text[0] == "-" for operand, _ in figures)
    one_series = len({o.fact for o, _ in figures}) == 1 and (
        figures[0][1].row is not None or len({f.year for _, f in figures}) > 1
    )

    def restored(operand: Operand, step: Step) -> Operand:
        if not operand.figure:
            return operand
        text = operand.text if as_printed else operand.text.rstrip("%") + "%" * operand.figure.amount.percent
        negative = operand.figure.literal[0] == "-"
        # The base of a change from a loss, and a cost set against a total, count by their size.
        if step.operator == "divide" and negative and not all_negative:
            is_base = reference(step.left) is not None and one_series
            if is_base or (not one_series and _COST.search(operand.figure.row or "")):
                return operand._replace(text=text.lstrip("-"))
        by_size = all_sizes or (not one_series and step.operator in ("subtract", *_SCALING))
        return operand._replace(text=f"-{text.lstrip('-')}" if negative and not by_size else text)

    mended = []
    for step, operands in lines:
        if step.operands:
            operands = [restored(operand, step) for operand in operands]
            step = Step(step.operator, operands[0].text, operands[1].text)
        mended.append(Line(step, operands))
    return mended


def locate(program: Program, excerpt: Excerpt, evidence: Evidence) -> list[Line]:
    program, facts = _as_fraction(program), evidence.match.facts
    scaled = excerpt.question.has("thousands?|millions?|billions?")
    wanted = [
        (t, step) for step in program for t in step.operands if _may_be_a_figure(t, step, program, scaled)
    ]
    texts = list(dict.fromkeys(text for text, _ in wanted))
    sources = dict(zip(texts, evidence.sources(list(map(operand_key, texts))), strict=True))
    used: Counter[str] = Counter()

    def located(text: str, step: Step) -> Operand:
        source = sources[text] if (text, step) in wanted else None
        if not source:
            return Operand(text)
        if step.operator in ("add", "subtract"):
            # One value twice, as in a year without change, is two figures.
            beside = (p for p in evidence.places(operand_key(text)) if p.fact == source.fact)
            places = [source, *(place for place in beside if place.word != source.word)]
            source = places[min(used[text], len(places) - 1)]
            used[text] += 1
        figure = excerpt.figure(facts[source.fact], source.word)
        return Operand(figure.literal if figure and text.startswith("const_") else text, figure, source.fact)

    def whole_row(name: str) -> list[Operand]:
        position = next(i for i, fact in enumerate(facts) if fact.name == name)
        return [Operand(f.literal, f, position) for f in excerpt.figures(facts[position]).values()]

    return _restored(
        [
            Line(step, [located(text, step) for text in step.operands] or whole_row(step.left))
            for step in program
        ]
    )
