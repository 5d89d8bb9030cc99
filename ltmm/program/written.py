"""Programs as other systems and people write them: tokens, whole steps, one string, or nested calls."""

import re
from typing import Any

from ltmm.program.language import (
    END,
    NONE,
    TABLE,
    InvalidProgram,
    Program,
    Step,
    checked,
    from_tokens,
    reference,
)

MAX_CHARACTERS = 5_000
_MAX_DEPTH = 50
_CALL = re.compile(r"\s*([A-Za-z_]+)\s*\(")
_CLOSE = re.compile(r"\s*\)")
_BETWEEN_OPERANDS = re.compile(r"\s*,|\s+")
_BETWEEN_STEPS = re.compile(r"[\s,;.]*")
_ENDING = re.compile(rf"(?:{END}[\s,;]*)?")
_CODE_FENCE = re.compile(r"```\w*\n|`")
# `5,300` is one number, unless it is all that a call holds.
_GROUPED = re.compile(r"\s*(-?\$? ?-?[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?(?: ?%)?)")
_PLAIN = re.compile(r"\s*((?:\$ )?[^\s,()]+(?: %)?)")
_THREE_PARTS = re.compile(r"\s*([-$0-9.%]+(?:,[-$0-9.%]+){2,})\s*\)")
_ROW = re.compile(rf"((?:[^()]|\([^()]*\))*?)(?:[,\s]\s*{NONE}\s*)?\)", re.IGNORECASE)


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.position = text, 0
        self.steps: list[Step] = []
        self.results: list[str] = []
        """Of the outermost calls, which are what `#n` counts in the text."""

    def take(self, pattern: re.Pattern[str], expected: str) -> re.Match[str]:
        match = pattern.match(self.text, self.position)
        if not match:
            rest = self.text[self.position : self.position + 30].strip()
            raise InvalidProgram(f"expected {expected} at {repr(rest) if rest else 'the end'}")
        self.position = match.end()
        return match

    def literal(self, is_first: bool) -> str:
        if is_first and (run := _THREE_PARTS.match(self.text, self.position)):
            raise InvalidProgram(f"{run[1]} can be split into operands in several ways")
        grouped = _GROUPED.match(self.text, self.position)
        is_one_number = grouped and not (is_first and _CLOSE.match(self.text, grouped.end()))
        operand = re.sub(r"[$, ]", "", self.take(_GROUPED if is_one_number else _PLAIN, "an operand")[1])
        if (step := reference(operand)) is None:
            return operand
        if step >= len(self.results):
            raise InvalidProgram(f"{operand} is used before it is computed")
        return self.results[step]

    def operand(self, depth: int, is_first: bool) -> str:
        return self.call(depth + 1) if _CALL.match(self.text, self.position) else self.literal(is_first)

    def call(self, depth: int) -> str:
        """Adds the call's steps, and returns the reference to its result."""
        if depth > _MAX_DEPTH:
            raise InvalidProgram(f"calls are nested more than {_MAX_DEPTH} deep")
        operator = self.take(_CALL, "operation(a, b)")[1].lower()
        if operator in TABLE:
            left, right = self.take(_ROW, "a row's name")[1].strip(), NONE
        else:
            left = self.operand(depth, is_first=True)
            self.take(_BETWEEN_OPERANDS, f"a second operand of {operator}")
            right = self.operand(depth, is_first=False)
            self.take(_CLOSE, f"`)` after two operands of {operator}")
        self.steps.append(Step(operator, left, right))
        return f"#{len(self.steps) - 1}"

    def program(self) -> Program:
        while not _ENDING.fullmatch(self.text, self.position):
            self.results.append(self.call(depth=0))
            self.take(_BETWEEN_STEPS, "a comma")
        return checked(self.steps)


def read_program(written: Any) -> Program:
    """Raises InvalidProgram. A list of tokens is taken strictly, as FinQA's scorer takes it."""
    if isinstance(written, list) and all(type(part) in (str, int, float) for part in written):
        parts = list(map(str, written))
        if not parts or not (_CALL.match(parts[0]) and ")" in parts[0]):
            return from_tokens(parts)
        written = ", ".join(parts)
    if written is None:
        raise InvalidProgram("there is no program")
    if not isinstance(written, str):
        raise InvalidProgram(f"expected text or a list of tokens or steps, not {str(written)[:30]}")
    if len(written) > MAX_CHARACTERS:
        raise InvalidProgram(f"the program has more than {MAX_CHARACTERS:,} characters")
    return _Reader(" ".join(_CODE_FENCE.sub(" ", written).replace("−", "-").split())).program()
