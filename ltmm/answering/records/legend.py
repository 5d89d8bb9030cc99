"""The marks that stand for a question's words.

A mark is a capital and a number, such as `V3`, so that patterns can tell values from columns, and so that the
reader of questions takes no word of a name for an operation.

    V  a condition on rows       N  a column of numbers, or a term     R  what a row is called
    C  a column of text          F  a word for money, such as `spend`  S  a month, quarter or year as such
    D  a column of dates         A  a count, an average or an extreme  X  a number or a currency
"""

import re
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ltmm.answering.language.glossary import Term
from ltmm.answering.records.columns import AmountColumn, Labels
from ltmm.answering.records.senses import Aggregate, Flow, Noun, Sense, TimeUnit
from ltmm.answering.records.timeline import TimeColumn
from ltmm.quantities.amounts import Amount
from ltmm.quantities.phrases import Phrase

MARK = re.compile(r"\b[A-Z]\d+\b")
PERIOD = re.compile(r"@p\d+")
_LETTERS: dict[type, str] = {Labels: "C", TimeColumn: "D", AmountColumn: "N", Term: "N", Flow: "F"}
_LETTERS |= {Noun: "R", TimeUnit: "S", Aggregate: "A", Amount: "X"}
T = TypeVar("T")


def marks(text: str, letters: str = "VCDNFARSX") -> list[str]:
    return [mark for mark in MARK.findall(text) if mark[0] in letters]


def dropping(text: str, *dropped: str | None) -> str:
    return " ".join(token for token in text.split() if token not in dropped)


@dataclass(eq=False)
class Legend:
    """What the marks of a question, and of those that it follows up, stand for."""

    senses: list[Sense] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    periods: list[Phrase] = field(default_factory=list)

    def mark(self, sense: Sense, words: str = "") -> str:
        if isinstance(sense, str):
            return sense
        self.senses.append(sense)
        self.words.append(words)
        return f"{_LETTERS.get(type(sense), 'V')}{len(self.senses) - 1}"

    def period(self, phrase: Phrase) -> str:
        self.periods.append(phrase)
        return f"@p{len(self.periods) - 1}"

    def __getitem__(self, mark: str) -> Any:
        """Its letter says of which type the sense is."""
        return self.periods[int(mark[2:])] if mark[0] == "@" else self.senses[int(mark[1:])]

    def found(self, text: str, kind: type[T]) -> dict[str, T]:
        """A text's marks of one type, with their senses."""
        return {mark: self[mark] for mark in marks(text) if isinstance(self[mark], kind)}

    def said(self, token: str) -> str:
        return self.words[int(token[1:])] if MARK.fullmatch(token) else token.replace("_", " ")

    def copy(self) -> "Legend":
        return Legend(list(self.senses), list(self.words), list(self.periods))
