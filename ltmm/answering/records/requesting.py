"""Marked text as requests and comparisons, by the reader of questions."""

import re
from collections.abc import Iterable

from ltmm.answering.language.formula import Arithmetic, names
from ltmm.answering.question import cues
from ltmm.answering.question.comparisons import differences, yes_or_no
from ltmm.answering.question.requests import Comparison, Request, RequestReader
from ltmm.answering.records.aggregates import Aggregates
from ltmm.answering.records.legend import marks
from ltmm.answering.records.patterns import IS_SHARE, MOVES
from ltmm.answering.records.rates import Rates
from ltmm.answering.records.senses import Flow
from ltmm.answering.records.subject import Unread

_DIVIDES = re.compile(rf"{IS_SHARE.pattern}|\b(?:per|ratio|divided|times|multiple)\b|/")
_TWO_SIDES = re.compile(r"\b(?:than|between|versus|exceed\w*|ahead of|behind|against|compared?)\b")
_VERSUS = re.compile(r"(?:\bdifference )?(.*) (?:versus|against|compared? (?:to|with)) ")


def _is_whole(reading: Request | Comparison, text: str) -> bool:
    """Whether it has every mark, and divides only where the question does."""
    sides = [reading] if isinstance(reading, Request) else [reading.left, reading.right]
    formulas = [side.measure for side in sides if isinstance(side, Request)]
    used = {token for formula in formulas if formula for name in names(formula) for token in name.tokens}
    divides = any(isinstance(formula, Arithmetic) and formula.operator == "divide" for formula in formulas)
    return all(formulas) and used >= set(marks(text)) and (not divides or bool(_DIVIDES.search(text)))


class Requester:
    def __init__(self, aggregates: Aggregates, reader: RequestReader) -> None:
        self.aggregates, self.reader = aggregates, reader

    def with_amount(self, text: str) -> str:
        """A text that names nothing is about the list's main column."""
        return text if marks(text) else f"{text} {self.aggregates.legend.mark(Flow('any', 'amount'))}"

    def request(self, text: str) -> Request:
        text = Rates(text, self.aggregates.legend, self.aggregates.ledger).rewritten()
        text = self.aggregates.as_share(self.aggregates.marked(text))
        text = self.with_amount(text) if cues.TOTAL.search(text) else text
        text = text if MOVES.search(text) else re.sub(r"\bover\b(?! @p)", "for", text)
        for request in self.reader.requests(text):
            if _is_whole(request, text):
                return request
        raise Unread("the question does not say what is to be worked out")

    def _first(self, found: Iterable[Comparison], text: str) -> Comparison | None:
        return next((comparison for comparison in found if _is_whole(comparison, text)), None)

    def yes_or_no(self, text: str) -> Comparison | None:
        text = self.aggregates.marked(text)
        return self._first(yes_or_no(text, self.reader), text)

    def difference(self, text: str) -> Comparison | None:
        if not _TWO_SIDES.search(text):
            return None
        text = self.aggregates.marked(text)
        if " than " not in text and not MOVES.search(text.replace("difference", "")):
            text = _VERSUS.sub(r"\1 than ", text)
        return self._first(differences(text, self.reader), text)
