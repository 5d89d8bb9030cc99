"""The ten operations, the constants, and a program's two written forms.

A program is a sequence of steps `operator(left, right)`. An operand is a number, a constant, the result
`#n` of an earlier step, or, for a table operation, a row name followed by `none`.
"""

import operator
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

Result = float | str

ARITHMETIC: dict[str, Callable[[float, float], Result]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "exp": operator.pow,
    "greater": lambda left, right: "yes" if left > right else "no",
}


def _total(cells: list[float]) -> float:
    # Left to right, as the official scorer did: since Python 3.12 `sum` rounds differently.
    total = 0.0
    for cell in cells:
        total += cell
    return total


TABLE: dict[str, Callable[[list[float]], float]] = {
    "table_sum": _total,
    "table_average": lambda cells: _total(cells) / len(cells),
    "table_max": max,
    "table_min": min,
}
OPERATORS = (*ARITHMETIC, *TABLE)
COMMUTATIVE = ("add", "multiply")
CONSTANTS = (*(f"const_{n}" for n in (*range(1, 11), *(10**p for p in (2, 3, 4, 5, 6, 7, 9)))), "const_m1")
END = "EOF"
NONE = "none"


class InvalidProgram(ValueError):
    """A program that cannot be parsed or run."""


class Step(NamedTuple):
    operator: str
    left: str
    right: str

    @property
    def operands(self) -> tuple[str, ...]:
        """The numbers and results that the step reads. A table operation reads none."""
        return () if self.operator in TABLE else (self.left, self.right)


Program = tuple[Step, ...]

_STEP = re.compile(r"\s*(\w+)\s*\(([^()]*),([^,()]*)\)\s*(?:,|$)")
_REFERENCE = re.compile(r"#([0-9]{1,6})")


def reference(operand: str) -> int | None:
    """The step that `#n` refers to, or None for any other operand."""
    match = _REFERENCE.fullmatch(operand)
    return int(match[1]) if match else None


def checked(steps: Sequence[Step]) -> Program:
    if not steps:
        raise InvalidProgram("the program has no steps")
    for index, step in enumerate(steps):
        if step.operator not in OPERATORS:
            raise InvalidProgram(f"unknown operation {step.operator!r}")
        for operand in step.operands:
            target = reference(operand)
            if target is not None and target >= index:
                raise InvalidProgram(f"{operand} is used before it is computed")
    return tuple(steps)


def parse(text: str) -> Program:
    """Read the form of FinQA's labels: `subtract(5, 4), divide(#0, 4)`."""
    text, steps, position = text.strip(), [], 0
    while position < len(text):
        match = _STEP.match(text, position)
        if not match:
            raise InvalidProgram(f"expected operation(a, b) at {text[position : position + 30]!r}")
        steps.append(Step(match[1], match[2].strip(), match[3].strip()))
        position = match.end()
    return checked(steps)


def unparse(program: Program) -> str:
    return ", ".join(f"{step.operator}({step.left}, {step.right})" for step in program)


def from_tokens(tokens: Sequence[str]) -> Program:
    """Read the form of a submission: four tokens a step. Without the final `EOF`, no step is lost."""
    tokens = [token.strip() for token in tokens]
    if tokens[-1:] == [END]:
        tokens.pop()
    steps = []
    for start in range(0, len(tokens), 4):
        step = tokens[start : start + 4]
        if len(step) < 4 or not step[0].endswith("(") or step[3] != ")":
            raise InvalidProgram(f"step {start // 4} is not four tokens: 'operation(', a, b, ')'")
        steps.append(Step(step[0][:-1], step[1], step[2]))
    return checked(steps)


def to_tokens(program: Program) -> list[str]:
    return [token for step in program for token in (f"{step.operator}(", step.left, step.right, ")")] + [END]


def prune(program: Program) -> Program:
    """Remove the steps that the last one does not depend on. They can crash the official scorer."""
    used: set[int | None] = {len(program) - 1}
    for index in reversed(range(len(program))):
        if index in used:
            used.update(map(reference, program[index].operands))
    kept = [index for index in range(len(program)) if index in used]
    renamed = {f"#{old}": f"#{new}" for new, old in enumerate(kept)}
    return tuple(Step(*(renamed.get(token, token) for token in program[index])) for index in kept)
