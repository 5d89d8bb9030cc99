"""What a question's words ask for, and the report's own words for the same things."""

import re
from collections.abc import Sequence, Set
from functools import lru_cache

from ltmm.data.words import Role, split_words, stems, years
from ltmm.errors import LtmmError

MAX_QUESTION_CHARACTERS = 1000
# Each line names one thing in several ways.
_SYNONYMS = """
revenue, sales, turnover
net income, net profit, net earnings, profit after tax
operating income, operating profit, income from operations
eps, earnings per share
r&d, research and development
sg&a, selling general and administrative
cogs, cost of goods sold, cost of sales, cost of revenue
capex, capital expenditures
opex, operating expenses
employees, staff, headcount, people
shareholders, stockholders
expenses, costs, spending
debt, borrowings
stores, shops
q1, first quarter
q2, second quarter
q3, third quarter
q4, fourth quarter
"""
_GROUPS = [line.split(", ") for line in _SYNONYMS.strip().splitlines()]


@lru_cache(maxsize=2**12)
def stems_of(text: str) -> frozenset[str]:
    return frozenset(stems(split_words(text, Role.QUESTION)))


def _pattern(phrase: str) -> re.Pattern[str]:
    return re.compile(rf"\b{'[ ,-]+'.join(map(re.escape, phrase.removesuffix('s').split()))}s?\b")


_PATTERNS = {phrase: _pattern(phrase) for group in _GROUPS for phrase in group}
CALCULATION = stems_of(
    "percent percentage change increase decrease grow grew growth rise rose fall fell drop dropped decline "
    "difference ratio portion proportion fraction average mean sum combined together plus minus higher "
    "lower larger smaller greater more less exceed highest lowest largest smallest maximum minimum range "
    "margin rate return roi per add added compared versus vs variation fluctuation excluding without "
    "including cumulative relative cagr if assuming up down remaining gap next based outperform"
)
"""Words that ask for arithmetic, unless they are part of a figure's name."""
FILLER = stems_of(
    "company firm group business total net amount value figure number much many year fiscal fy end ended "
    "during report reported million thousand billion dollars came come went go there tell me show give all "
    "level over under between than about"
)
_NO_NUMBER = re.compile(
    r"(?:in |for |during )?(?:who|whom|whose|why|where|when|which|what (?:year|quarter))\b"
)
_YES_OR_NO = re.compile(r"(?:^|, )(?:is|are|was|were|did|do|does|has|have|had|will)\b")
_OPERATION = re.compile(
    r"\b(?:percent(?:age)? (?:change|increase|decrease)|what percent(?:age)?|growth rate)\b"
)
_PERCENT = re.compile(
    r"percent|%|\b(?:portion|proportion|fraction|margin|rate|return|roi|how fast)\b|\bshare of\b"
)


def check_questions(questions: Sequence[str]) -> None:
    for n, question in enumerate(questions, 1):
        if not isinstance(question, str) or not question.strip():
            raise LtmmError(f"question {n}: is empty, or is not text")
        if len(question) > MAX_QUESTION_CHARACTERS:
            raise LtmmError(f"question {n}: is longer than the limit of {MAX_QUESTION_CHARACTERS} characters")


class Question:
    def __init__(self, text: str) -> None:
        self.text = text
        """In the model's form."""
        self.stems = stems_of(text)
        self.years = sorted(set(years(split_words(text, Role.QUESTION))))
        self.searched = stems_of(_OPERATION.sub(" ", text))
        """The stems without phrases that only name the arithmetic."""
        self.subject = self.stems - CALCULATION - FILLER
        """The stems that say which figures are meant, numbers among them."""
        self.yes_or_no = bool(_YES_OR_NO.search(text)) and not self.has("what|how")
        self.wants_a_number = not _NO_NUMBER.match(text)
        self.wants_percent = bool(_PERCENT.search(text)) and not self.has("ratio")
        self.compares = self.yes_or_no or self.has(
            "how many times|how much .* (?:over|under|above|below)(?! the)"
        )
        plainly = self.compares or len(self.years) > 1 or "%" in text or self.has("share of")
        plainly |= bool(self.stems & CALCULATION)
        self.only_totals = not plainly and self.has("total|and")
        """Whether the only sign of arithmetic is a word that many names have too."""
        self.may_need_arithmetic = plainly or self.only_totals

    def has(self, words: str) -> bool:
        return bool(re.search(rf"\b(?:{words})\b", self.text))

    def variants(self) -> list["Question"]:
        """The question itself, and with each phrase that has synonyms put in another way."""
        reworded = (
            _PATTERNS[phrase].sub(other, self.text)
            for group in _GROUPS
            for phrase in group
            if _PATTERNS[phrase].search(self.text)
            for other in group
        )
        return [self, *map(Question, dict.fromkeys(text for text in reworded if text != self.text))]

    def in_the_words_of(self, *vocabularies: Set[str]) -> "Question":
        """Replace each phrase that has a synonym in an earlier vocabulary than any that has the phrase."""
        text = self.text
        for group in _GROUPS:
            if phrase := next((p for p in group if _PATTERNS[p].search(text)), None):
                known = (
                    p
                    for words in vocabularies
                    for p in (phrase, *group)
                    if stems_of(p) and stems_of(p) <= words
                )
                if (other := next(known, phrase)) != phrase:
                    text = _PATTERNS[phrase].sub(other, text)
        return Question(text)
