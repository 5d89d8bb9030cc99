"""An arithmetic expression as a FinQA program."""

import ast
from collections.abc import Callable
from functools import reduce

from ltmm.program.language import Program, Step

_OPERATORS = {ast.Add: "add", ast.Sub: "subtract", ast.Mult: "multiply", ast.Div: "divide", ast.Pow: "exp"}
# Characters. No real formula comes near, and a longer text could exhaust the parser.
_LONGEST = 1000


class NotConverted(Exception):
    """A question that is not converted. The message is the reason that it is counted under."""


def to_program(expression: str, value: Callable[[str], str] = str) -> Program:
    """The steps in post-order. `value` gives the operand for each number or name."""
    steps: list[Step] = []
    expression = expression.strip()

    def step(operator: str, left: str, right: str) -> str:
        steps.append(Step(operator, left, right))
        return f"#{len(steps) - 1}"

    def call(name: str, operands: list[str]) -> str:
        if name in ("SUM", "AVERAGE") and operands:
            total = reduce(lambda left, right: step("add", left, right), operands)
            return total if name == "SUM" else step("divide", total, str(len(operands)))
        if name in ("MIN", "MAX") and len(operands) == 1:
            return operands[0]
        raise NotConverted(f"beyond the language: the function {name}")

    def walk(node: ast.expr) -> str:
        match node:
            case ast.Constant(int() | float()) | ast.Name():
                return value(expression[node.col_offset : node.end_col_offset])
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                return step(_OPERATORS[type(operator)], walk(left), walk(right))
            case ast.UnaryOp(ast.UAdd(), operand):
                return walk(operand)
            case ast.UnaryOp(ast.USub(), operand):
                inner = walk(operand)
                is_literal = isinstance(operand, ast.Constant) or (
                    isinstance(operand, ast.Name) and operand.id[0] == "_"
                )
                return f"-{inner}".removeprefix("--") if is_literal else step("multiply", inner, "-1")
            case ast.Call(ast.Name(name), arguments, []):
                return call(name.upper(), list(map(walk, arguments)))
        raise NotConverted("the formula is not arithmetic")

    if len(expression) > _LONGEST or not expression.isascii():
        raise NotConverted("the formula is not arithmetic")
    try:
        walk(ast.parse(expression, mode="eval").body)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise NotConverted("the formula is not arithmetic") from error
    if not steps:
        raise NotConverted("only looks a figure up")
    return tuple(steps)
