"""What a decoder can point at: the language's symbols, then the context's distinct values and rows.

A value may be mentioned several times. It is one option, and its probability is the sum over its mentions.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ltmm.data.operands import ALWAYS_CONSTANT, CONSTANT_OF, Key, operand_key
from ltmm.data.words import WITHOUT_PERCENT, WITHOUT_SIGN, Word, readings
from ltmm.program.grammar import MAX_STEPS, STEP_LENGTH, SYMBOLS
from ltmm.program.language import COMMUTATIVE, CONSTANTS, END, NONE, Program, Step, prune, reference

ROW_KIND = WITHOUT_PERCENT + WITHOUT_SIGN + 1
"""Follows the last kind of `readings`."""
SYMBOL = {symbol: index for index, symbol in enumerate(SYMBOLS)}
_CONSTANT = {key: SYMBOL[constant] for key, constant in CONSTANT_OF.items()}


class Mention(NamedTuple):
    option: int
    token: int
    kind: int
    fact: int
    column: int
    year: int
    size: float


def _operand_order(option: int) -> tuple[bool, int]:
    """One order to learn: results, then the page's numbers as they come, then constants."""
    is_constant = option < len(SYMBOLS) and SYMBOLS[option] in CONSTANTS
    return is_constant, option


class Options:
    def __init__(self) -> None:
        self.texts = list(SYMBOLS)
        self.mentions: list[Mention] = []
        self._index = dict(_CONSTANT)

    def _option(self, key: Key, text: str) -> int:
        option = self._index.setdefault(key, len(self.texts))
        if option == len(self.texts):
            self.texts.append(text)
        elif option < len(SYMBOLS) and SYMBOLS[option] not in ALWAYS_CONSTANT:
            self.texts[option] = text
        return option

    def add_words(
        self, words: Sequence[Word], starts: Sequence[int], offset: int, length: int, fact: int
    ) -> None:
        """Offer the numbers among the first `length` tokens of a piece that begins at `offset`."""
        for word, start in zip(words, starts, strict=True):
            if word.number and start < length:
                year, size = word.number.year, abs(word.number.value)
                for kind, text in readings(word):
                    option = self._option(operand_key(text), text)
                    self.mentions.append(Mention(option, offset + start, kind, fact, word.column, year, size))

    def add_row(self, name: str, token: int, fact: int) -> None:
        option = self._option(name, name)
        self.mentions.append(Mention(option, token, ROW_KIND, fact, column=0, year=0, size=0.0))

    def encode(self, program: Program) -> list[int] | None:
        """The options that write a gold program, or None if they cannot."""
        steps = []
        for step in prune(program):
            if step.operands:
                operands = [self._operand(text) for text in step.operands]
            else:
                operands = [self._index.get(step.left), SYMBOL[NONE]]
            found = [option for option in operands if option is not None]
            if len(found) < 2:
                return None
            if step.operator in COMMUTATIVE:
                found.sort(key=_operand_order)
            steps.append([SYMBOL[step.operator], *found])
        if len(steps) > MAX_STEPS or any(step[0] == SYMBOL["greater"] for step in steps[:-1]):
            return None
        return [option for step in steps for option in step] + [SYMBOL[END]]

    def _operand(self, text: str) -> int | None:
        if reference(text) is not None:
            return SYMBOL.get(text)
        key = operand_key(text)
        return None if isinstance(key, str) else self._index.get(key)

    def decode(self, chosen: Sequence[int]) -> Program:
        """The program that whole steps of options write."""
        texts = [self.texts[option] for option in chosen]
        starts = range(0, len(texts), STEP_LENGTH)
        return prune(tuple(Step(*texts[start : start + STEP_LENGTH]) for start in starts))
