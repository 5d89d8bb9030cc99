"""Match features: small categories per word that tell a model how the word relates to the question.

A small encoder takes many epochs to learn to compare strings, years and magnitudes. These are given.
"""

import math
from bisect import bisect
from functools import cached_property
from itertools import pairwise

import numpy as np

from ltmm.data.match import Match
from ltmm.data.words import Number, Role, Word, stems

# Each feature's number of categories. Category 0 always means that the feature does not apply.
SIZES = {
    "role": 7,
    "in_question": 8,
    "column_match": 5,
    "column_position": 6,
    "place_in_question": 5,
    "number_kind": 11,
    "magnitude": 16,
    "year_to_question": 9,
    "year_rank": 5,
    "scale": 4,
    "total": 2,
    "nearby_matches": 6,
    "fact_match": 11,
    "row_position": 5,
    "retriever_score": 9,
}
OFFSETS = np.cumsum([0, *SIZES.values()])[:-1]
CATEGORIES = sum(SIZES.values())
ROLE, RETRIEVER_SCORE = 0, len(SIZES) - 1
_NOT_A_NUMBER = (0,) * 7


def score_category(logit: float) -> int:
    return 1 + bisect((-4.5, -3, -2, -1, 0, 1.5, 3), logit)


class Features:
    """The features of one question's words, and of each of its facts' words, in the order of SIZES."""

    def __init__(self, match: Match) -> None:
        self.match = match

    def of_question(self) -> list[tuple[int, ...]]:
        match = self.match
        in_rows: set[str] = set()
        in_text: set[str] = set()
        for position, (fact, shared) in enumerate(zip(match.facts, match.shared, strict=True)):
            if position != match.page.header:
                (in_text if fact.row is None else in_rows).update(shared)
        in_headers = frozenset().union(*match.page.columns)
        rows = []
        for word in match.words:
            found = 3 + (word.stem in in_rows) + 2 * (word.stem in in_headers)
            where = 0 if not word.stem else 7 if found == 3 and word.stem not in in_text else found
            number = self._number(word.number, match.years, 0) if word.number else _NOT_A_NUMBER
            rows.append((1, where, 0, 0, self._place(frozenset([word.stem])), *number, 0, 0, 0))
        return rows

    def of_fact(self, position: int) -> list[tuple[int, ...]]:
        match = self.match
        fact, shared = match.facts[position], match.shared[position]
        content = stems(fact.words)
        paired = {s for pair in pairwise(content) if pair in match.bigrams for s in pair}
        fact_years = sorted({_year(word.number) for word in fact.words if word.number} - {0})
        whole = (self._fact_match(position), self._row_position(fact.row), 0)
        fact_place = self._place(frozenset(stem for stem in shared if stem.isalpha()) or shared)
        rows = []
        for i, word in enumerate(fact.words):
            in_question = (word.stem in match.stems) + (word.stem in paired)
            *column, place = self._columns[word.column] if word.column else (0, 0, 0)
            number: tuple[int, ...] = _NOT_A_NUMBER
            if word.number:
                near = shared.intersection(stems(fact.words[max(i - 8, 0) : i + 4]))
                nearby = 1 + min(len(near), 4) if word.role == Role.SENTENCE else 0
                number = self._number(word.number, fact_years, nearby)
            if word.role != Role.COLUMN_LABEL and word.role != Role.HEADER:
                place = fact_place if word.role != Role.SENTENCE else self._word_place(word, fact.words, i)
            rows.append((word.role + 1, in_question, *column, place, *number, *whole))
        return rows

    @cached_property
    def _places(self) -> dict[str, float]:
        return {stem: i / len(self.match.sequence) for i, stem in enumerate(self.match.sequence)}

    def _place(self, found: frozenset[str]) -> int:
        """In which quarter of the question these stems stand: a part is mostly named before its whole."""
        places = sorted(self._places[stem] for stem in found & self.match.stems)
        return 1 + int(4 * sum(places) / len(places)) if places else 0

    def _word_place(self, word: Word, words: tuple[Word, ...], i: int) -> int:
        around = words[max(i - 8, 0) : i + 4] if word.number else (word,)
        return self._place(frozenset(stems(around))) if word.stem else 0

    @cached_property
    def _columns(self) -> list[tuple[int, int, int]]:
        """Per column: its match (none, weaker, tied or best), its position, and its place in the question."""
        match = self.match
        sizes = [
            len(shared) + len(shared) / max(len(column), 1)
            for shared, column in zip(match.column_shared, match.page.columns, strict=True)
        ]
        best = max(sizes)
        grades = [1 if not size else 2 if size < best else 3 + (sizes.count(best) == 1) for size in sizes]
        last = len(sizes) - 1
        positions = [
            1 if last == 1 else 2 if "total" in column else 3 if c == 1 else 4 + (c == last)
            for c, column in enumerate(match.page.columns)
        ]
        return list(zip(grades, positions, map(self._place, match.column_shared), strict=True))

    @cached_property
    def _best_overlaps(self) -> tuple[list[float], list[float]]:
        """The two highest among the rows, and among the sentences."""
        found: tuple[list[float], list[float]] = [], []
        for position, (fact, overlap) in enumerate(zip(self.match.facts, self.match.overlap, strict=True)):
            if position != self.match.page.header:
                found[fact.row is None].append(overlap)
        return sorted(found[0])[-2:], sorted(found[1])[-2:]

    def _fact_match(self, position: int) -> int:
        """How much of the fact the question covers, and whether it is the best or second of its kind."""
        match = self.match
        fact, overlap = match.facts[position], match.overlap[position]
        if not overlap:
            return 1
        better = sum(value > overlap for value in self._best_overlaps[fact.row is None])
        covered = len(match.shared[position]) / len(fact.stems)
        return 2 + 3 * better + (covered >= 0.5) + (covered == 1)

    def _row_position(self, row: int | None) -> int:
        return 0 if row is None else 1 if row == self.match.page.rows - 1 else 2 + min(row, 2)

    def _number(self, number: Number, fact_years: list[int], nearby: int) -> tuple[int, ...]:
        size, year, asked = abs(number.value), _year(number), self.match.years
        kind = 1 if number.is_year else 2 if number.percent else 3 if number.currency else 4 + (size % 1 > 0)
        magnitude = 0 if number.is_year else 1 + min(max(math.floor(2 * math.log10(size + 1e-9)) + 2, 0), 14)
        if not year or not asked:
            relation = 1 if year else 0
        elif year in (asked[0], asked[-1]):
            relation = 2 if len(asked) == 1 else 3 + (year == asked[-1])
        else:
            relation = 5 if year > asked[-1] else 6 if year > asked[0] else 7 + (year == asked[0] - 1)
        rank = 1 + min(len(fact_years) - bisect(fact_years, year), 3) if year else 0
        return kind + 5 * (number.value < 0), magnitude, relation, rank, number.scale, number.is_total, nearby


def _year(number: Number) -> int:
    return int(number.value) if number.is_year else number.year
