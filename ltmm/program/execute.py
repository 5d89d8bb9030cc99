"""Running a program by the rules of FinQA's official scorer."""

import math
from collections.abc import Sequence

from ltmm.program.language import ARITHMETIC, TABLE, InvalidProgram, Program, Result, reference

TableText = Sequence[Sequence[str]]


def number(operand: str) -> float:
    """The value of a literal: `5%` is 0.05 and `const_m1` is -1."""
    text = operand.replace(",", "")
    if text.startswith("const_"):
        text = "-1" if text == "const_m1" else text.removeprefix("const_")
    try:
        value = float(text.replace("%", "")) / 100 if "%" in text else float(text)
    except ValueError:
        raise InvalidProgram(f"{operand!r} is not a number") from None
    return _finite(value)


def _finite(value: float) -> float:
    if isinstance(value, complex) or not math.isfinite(value):
        raise InvalidProgram("a value is not a finite real number")
    return value


def _cells(row: Sequence[str]) -> list[float]:
    """A row's numbers. Each cell is read up to its first bracket."""
    if len(row) < 2 or "(" in row[0] or ")" in row[0]:
        raise InvalidProgram(f"row {row[0]!r} has no cells, or brackets in its name")
    return [number(cell.replace("$", "").split("(")[0]) for cell in row[1:]]


def usable_rows(table: TableText) -> dict[str, int]:
    """The rows that a table operation can name, with their positions. The last of two namesakes wins."""
    usable = {}
    for name, index in {row[0]: index for index, row in enumerate(table) if row}.items():
        try:
            _cells(table[index])
        except InvalidProgram:
            continue
        # The official scorer splits steps at these characters, and strips the name.
        if name and name == name.strip() and not set(name) & set(",#|"):
            usable[name] = index
    return usable


def trace(program: Program, table: TableText) -> list[Result]:
    """Each step's result. Raises InvalidProgram."""
    results: list[Result] = []

    def value(operand: str) -> float:
        index = reference(operand)
        result = number(operand) if index is None else results[index]
        if isinstance(result, str):
            raise InvalidProgram(f"{operand} is a yes or no, not a number")
        return result

    for step in program:
        try:
            if step.operator in TABLE:
                row = next((row for row in reversed(table) if row and row[0] == step.left), None)
                if row is None:
                    raise InvalidProgram(f"the table has no row {step.left!r}")
                result: Result = TABLE[step.operator](_cells(row))
            else:
                result = ARITHMETIC[step.operator](value(step.left), value(step.right))
        except ArithmeticError as error:
            raise InvalidProgram(f"{step.operator} fails: {error}") from None
        results.append(result if isinstance(result, str) else _finite(result))
    return results


def execute(program: Program, table: TableText) -> Result:
    """The program's result, rounded to five places, or `yes` or `no`. Raises InvalidProgram."""
    result = trace(program, table)[-1]
    return result if isinstance(result, str) else round(result, 5)
