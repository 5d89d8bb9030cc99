"""A program as a shape and the page's operands that fill it."""

from collections.abc import Sequence
from functools import cache
from itertools import permutations

from ltmm.data.operands import ALWAYS_CONSTANT, CONSTANT_OF, Key, operand_key
from ltmm.program.compare import signature
from ltmm.program.language import COMMUTATIVE, NONE, TABLE, Program, Step, prune, reference

# More operands have too many orders to try, so they are taken as the page has them.
_MOST_PERMUTED = 4


def _is_from_page(operand: str) -> bool:
    return reference(operand) is None and not operand.startswith("const_")


def shape(program: Program) -> tuple[str, list[Key]]:
    """The program with the page's operands numbered, as in `subtract 0 1 divide #0 1`, and those operands."""
    operands: list[Key] = []
    parts = []
    for step in program:
        parts.append(step.operator)
        for text in step.operands or (step.left,):
            if step.operands and not _is_from_page(text):
                parts.append("".join(text.split()))
                continue
            key = operand_key(text) if step.operands else text
            if key not in operands:
                operands.append(key)
            parts.append(str(operands.index(key)))
    return " ".join(parts), operands


def _usual_spelling(operand: str) -> str:
    constant = CONSTANT_OF.get(operand_key(operand), "")
    return constant if constant in ALWAYS_CONSTANT else operand


def _place_in_step(operand: str) -> tuple[int, int]:
    """Results come first, then the page's numbers, then constants."""
    if (step := reference(operand)) is not None:
        return 0, step
    return (1 if _is_from_page(operand) else 2), 0


def standard(program: Program) -> Program:
    """The same calculation, written so that its usual variants have one shape."""
    steps = []
    for step in prune(program):
        operands = list(map(_usual_spelling, step.operands))
        if step.operator in COMMUTATIVE:
            operands.sort(key=_place_in_step)
        steps.append(Step(step.operator, *operands) if operands else step)
    return tuple(steps)


def fill(name: str, operands: Sequence[str]) -> Program:
    """The program of that shape with these operands."""
    parts = iter(operands[int(part)] if part.isdigit() else part for part in name.split())
    return tuple(
        Step(operator, next(parts), NONE if operator in TABLE else next(parts)) for operator in parts
    )


@cache
def slots(name: str) -> tuple[bool, ...]:
    """For each operand that the shape takes from the page, whether it is a row."""
    parts = name.split()
    rows = {parts[i + 1] for i, part in enumerate(parts) if part in TABLE}
    return tuple(number in rows for number in dict.fromkeys(filter(str.isdigit, parts)))


@cache
def operators(name: str) -> tuple[str, ...]:
    return tuple(step.operator for step in fill(name, [NONE] * len(slots(name))))


@cache
def orders(name: str) -> list[tuple[int, ...]]:
    """The orders of its operands that give different calculations."""
    positions = tuple(range(len(slots(name))))
    if len(positions) > _MOST_PERMUTED:
        return [positions]
    distinct: dict[int, tuple[int, ...]] = {}
    for order in permutations(positions):
        distinct.setdefault(signature(fill(name, [f"operand {position}" for position in order])), order)
    return list(distinct.values())
