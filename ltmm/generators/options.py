"""What a decoder can point at: the language's symbols, then the context's distinct values and rows.

A value may be mentioned several times. It is one option, and its probability is the sum over its mentions.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ltmm.data.operands import ALWAYS_CONSTANT, CONSTANT_OF, Key, operand_key
from ltmm.data.words import Word, readings
from ltmm.program.grammar import MAX_STEPS, SYMBOLS
from ltmm.program.language import COMMUTATIVE, CONSTANTS, END, NONE, Program, Step, prune, reference

ROW_KIND = 4
"""Follows the four kinds of `readings`."""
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
                place = (fact, word.column, word.number.year, abs(word.number.value))
                for kind, text in readings(word):
                    self.mentions.append(
                        Mention(self._option(operand_key(text), text), offset + start, kind, *place)
                    )

    def add_row(self, name: str, token: int, fact: int) -> None:
        self.mentions.append(Mention(self._option(name, name), token, ROW_KIND, fact, 0, 0, 0.0))

    def encode(self, program: Program) -> list[int] | None:
        """The options that write a gold program, or None if they cannot."""
        steps = []
        for step in prune(program):
            keys = [o if reference(o) is not None else operand_key(o) for o in step.operands]
            if step.operands:
                operands = [
                    SYMBOL.get(k) if isinstance(k, str) and k[:1] == "#" else self._number(k) for k in keys
                ]
            else:
                operands = [self._index.get(step.left), SYMBOL[NONE]]
            found = [option for option in operands if option is not None]
            if len(found) < 2:
                return None
            if step.operator in COMMUTATIVE:
                # One order to learn: results, then the page's numbers as they come, then constants.
                found.sort(
                    key=lambda option: (SYMBOLS[option] in CONSTANTS if option < len(SYMBOLS) else 0, option)
                )
            steps.append([SYMBOL[step.operator], *found])
        if len(steps) > MAX_STEPS or any(step[0] == SYMBOL["greater"] for step in steps[:-1]):
            return None
        return [option for step in steps for option in step] + [SYMBOL[END]]

    def _number(self, key: Key) -> int | None:
        return None if isinstance(key, str) else self._index.get(key)

    def decode(self, chosen: Sequence[int]) -> Program:
        """The program that whole steps of options write."""
        texts = [self.texts[option] for option in chosen]
        return prune(tuple(Step(*texts[start : start + 3]) for start in range(0, len(texts), 3)))
