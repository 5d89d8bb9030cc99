"""Formulas over named figures. One grammar reads the glossary's, and those that a question spells out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import lark

_GRAMMAR = r"""
?sum: product
    | sum "+" product -> add
    | sum "-" product -> subtract
    | sum "^" product -> exclude
?product: atom
    | product "*" atom -> multiply
    | product "/" atom -> divide
?atom: NUMBER -> number
    | PHRASE -> name
    | "(" sum ")"
    | "[" sum "]" -> optional
    | FUNCTION atom -> function

NUMBER.3: /\d+(\.\d+)?( percent)?(?= *([-+*\/^)\]]|$))/
FUNCTION.2: /(average|prior|change in|change|growth)(?= +[^-+*\/)\] ])/
PHRASE: /[^-+*\/^()\[\] ][^-+*\/^()\[\]]*/
%ignore " "
"""


@dataclass(frozen=True)
class FigureName:
    tokens: tuple[str, ...]
    borrowed: tuple[str, ...] = ()
    """A neighbour's tokens, which may complete it: `revenue` for `Europe` in `Europe and Asia revenue`."""
    part: frozenset[str] = frozenset()
    """The stems of a segment, region or product that it is narrowed to."""

    @property
    def marks(self) -> list[str]:
        """The tokens that stand for a period or a company of its own."""
        return [token for token in self.tokens if token[0] == "@"]


@dataclass(frozen=True)
class Constant:
    value: float
    is_percent: bool = False
    scale: int = 1
    """That of the word which it was written with."""


@dataclass(frozen=True)
class Arithmetic:
    operator: str
    """As in the program language, or `exclude`: take a part from a total, or add a cost back to a profit."""
    left: "Formula"
    right: "Formula"


@dataclass(frozen=True)
class Function:
    name: str
    """`optional`; `part`, of a quotient; or of the opening and closing value: `average`, `change`, `growth`,
    and `prior`, which is the first."""
    operand: "Formula"


Formula = FigureName | Constant | Arithmetic | Function


class InvalidFormula(ValueError):
    """Text that is no formula."""


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, start="sum", parser="lalr")


def _formula(tree: lark.Tree) -> Formula:
    first = tree.children[0]
    if tree.data == "name":
        return FigureName(tuple(str(first).split()))
    if tree.data == "number":
        digits, _, percent = str(first).partition(" ")
        return Constant(float(digits) / 100, True) if percent else Constant(float(digits))
    operands = [_formula(child) for child in tree.children if isinstance(child, lark.Tree)]
    if tree.data == "optional":
        return Function("optional", *operands)
    if tree.data == "function":
        return Function(str(first).split()[0], *operands)
    return Arithmetic(str(tree.data), *operands)


def parse_formula(text: str) -> Formula:
    """Read tokens joined by spaces, such as `( revenue - cost of sales ) / average total assets`."""
    try:
        return _formula(_parser().parse(text))
    except lark.UnexpectedInput as error:
        is_before_the_end = isinstance(error, lark.UnexpectedToken) and error.token.type != "$END"
        rest = text[error.pos_in_stream :] if is_before_the_end else ""
        raise InvalidFormula(f"cannot be read at {rest[:30]!r}" if rest else "is incomplete") from error
    except RecursionError as error:
        raise InvalidFormula("has too many parts") from error


def names(formula: Formula) -> Iterator[FigureName]:
    match formula:
        case FigureName():
            yield formula
        case Arithmetic(_, left, right):
            yield from names(left)
            yield from names(right)
        case Function(_, operand):
            yield from names(operand)


def with_names(formula: Formula, change: Callable[[FigureName], Formula]) -> Formula:
    match formula:
        case FigureName():
            return change(formula)
        case Arithmetic(operator, left, right):
            return Arithmetic(operator, with_names(left, change), with_names(right, change))
        case Function(name, operand):
            return Function(name, with_names(operand, change))
    return formula
