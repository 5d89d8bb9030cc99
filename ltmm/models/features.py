"""Match features: small categories per word that tell a model how the word relates to the question.

A small encoder takes many epochs to learn to compare strings, years and magnitudes. These are given.
"""

import math
from bisect import bisect
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ltmm.data.match import Match
from ltmm.data.words import Number, Role, Word, around, stems
from ltmm.models.categories import (
    MAGNITUDES,
    MOST_LATER_YEARS,
    MOST_NEARBY_MATCHES,
    NEGATIVE,
    NOT_APPLICABLE,
    QUARTERS,
    SCORE_EDGES,
    SIZES,
    ColumnMatch,
    ColumnPosition,
    FactMatch,
    InQuestion,
    NumberKind,
    RowPosition,
    WordFeatures,
    YearToQuestion,
)

OFFSETS = np.cumsum([0, *SIZES.values()])[:-1]
"""Where each feature begins in the one table that embeds all the categories."""
CATEGORIES = sum(SIZES.values())
ROLE = WordFeatures._fields.index("role")
RETRIEVER_SCORE = WordFeatures._fields.index("retriever_score")

# What a number is mostly stands before it.
_WORDS_BEFORE, _WORDS_AFTER = 8, 3
# By the number of facts that overlap more: the categories for under half, half and all of the fact's stems.
_FACT_MATCHES = (
    (FactMatch.BEST_UNDER_HALF, FactMatch.BEST_HALF, FactMatch.BEST_ALL),
    (FactMatch.SECOND_UNDER_HALF, FactMatch.SECOND_HALF, FactMatch.SECOND_ALL),
    (FactMatch.LOWER_UNDER_HALF, FactMatch.LOWER_HALF, FactMatch.LOWER_ALL),
)


class ColumnFeatures(NamedTuple):
    match: int = NOT_APPLICABLE
    position: int = NOT_APPLICABLE
    place_in_question: int = NOT_APPLICABLE


_NO_COLUMN = ColumnFeatures()


def score_category(logit: float) -> int:
    return 1 + bisect(SCORE_EDGES, logit)


class Features:
    """The features of one question's words, and of each of its facts' words."""

    def __init__(self, match: Match) -> None:
        self.match = match

    def of_question(self) -> list[WordFeatures]:
        match = self.match
        in_rows: set[str] = set()
        in_text: set[str] = set()
        for position, (fact, shared) in enumerate(zip(match.facts, match.shared, strict=True)):
            if position != match.page.header:
                (in_text if fact.row is None else in_rows).update(shared)
        in_headers = frozenset().union(*match.page.columns)

        def where_on_page(stem: str) -> int:
            if stem in in_headers:
                return InQuestion.IN_ROWS_AND_HEADERS if stem in in_rows else InQuestion.IN_HEADERS
            if stem in in_rows:
                return InQuestion.IN_ROWS
            return InQuestion.ONLY_IN_TEXT if stem in in_text else InQuestion.NOT_ON_PAGE

        return [
            WordFeatures(
                role=1 + word.role,
                in_question=where_on_page(word.stem) if word.stem else NOT_APPLICABLE,
                place_in_question=self._stem_places.get(word.stem, NOT_APPLICABLE),
                **(self._of_number(word.number, match.years) if word.number else {}),
            )
            for word in match.words
        ]

    def of_fact(self, position: int) -> list[WordFeatures]:
        match = self.match
        fact, shared = match.facts[position], match.shared[position]
        paired = {stem for pair in pairwise(stems(fact.words)) if pair in match.bigrams for stem in pair}
        fact_years = sorted({_year(word.number) for word in fact.words if word.number} - {0})
        fact_match, row_position = self._fact_match(position), self._row_position(fact.row)
        fact_place = self._place(frozenset(stem for stem in shared if stem.isalpha()) or shared)

        def of_word(index: int, word: Word) -> WordFeatures:
            column = self._columns[word.column] if word.column else _NO_COLUMN
            in_question = InQuestion.ALONE if word.stem in match.stems else NOT_APPLICABLE
            nearby_matches = NOT_APPLICABLE
            if word.role == Role.SENTENCE and word.number:
                nearby = frozenset(stems(around(fact.words, index, _WORDS_BEFORE, _WORDS_AFTER)))
                nearby_matches = 1 + min(len(shared & nearby), MOST_NEARBY_MATCHES)
                place = self._place(nearby)
            elif word.role == Role.SENTENCE:
                place = self._stem_places.get(word.stem, NOT_APPLICABLE)
            elif word.role in (Role.COLUMN_LABEL, Role.HEADER):
                place = column.place_in_question
            else:
                place = fact_place
            return WordFeatures(
                role=1 + word.role,
                in_question=InQuestion.IN_A_PAIR if word.stem in paired else in_question,
                column_match=column.match,
                column_position=column.position,
                place_in_question=place,
                nearby_matches=nearby_matches,
                fact_match=fact_match,
                row_position=row_position,
                **(self._of_number(word.number, fact_years) if word.number else {}),
            )

        return [of_word(index, word) for index, word in enumerate(fact.words)]

    @cached_property
    def _places(self) -> dict[str, float]:
        """How far into the question each stem last stands, from 0 to under 1."""
        return {stem: i / len(self.match.sequence) for i, stem in enumerate(self.match.sequence)}

    def _place(self, found: frozenset[str]) -> int:
        """In which quarter of the question these stems stand: a part is mostly named before its whole."""
        places = sorted(self._places[stem] for stem in found & self.match.stems)
        return 1 + int(QUARTERS * sum(places) / len(places)) if places else NOT_APPLICABLE

    @cached_property
    def _stem_places(self) -> dict[str, int]:
        return {stem: 1 + int(QUARTERS * place) for stem, place in self._places.items()}

    @cached_property
    def _columns(self) -> list[ColumnFeatures]:
        headers, shared_stems = self.match.page.columns, self.match.column_shared
        # Of two headers with as many of the question's stems, the shorter matches better.
        strengths = [
            len(shared) + len(shared) / max(len(header), 1)
            for shared, header in zip(shared_stems, headers, strict=True)
        ]
        return [
            ColumnFeatures(
                match=_column_match(strengths[column], strengths),
                position=_column_position(column, header, last=len(headers) - 1),
                place_in_question=self._place(shared_stems[column]),
            )
            for column, header in enumerate(headers)
        ]

    @cached_property
    def _best_overlaps(self) -> tuple[list[float], list[float]]:
        """The two highest among the rows, and among the sentences."""
        of_rows: list[float] = []
        of_sentences: list[float] = []
        for position, (fact, overlap) in enumerate(zip(self.match.facts, self.match.overlap, strict=True)):
            if position != self.match.page.header:
                (of_sentences if fact.row is None else of_rows).append(overlap)
        return sorted(of_rows)[-2:], sorted(of_sentences)[-2:]

    def _fact_match(self, position: int) -> int:
        fact, overlap = self.match.facts[position], self.match.overlap[position]
        if not overlap:
            return FactMatch.NONE
        best_rows, best_sentences = self._best_overlaps
        rivals = best_sentences if fact.row is None else best_rows
        under_half, half, whole = _FACT_MATCHES[sum(rival > overlap for rival in rivals)]
        covered = len(self.match.shared[position]) / len(fact.stems)
        if covered == 1:
            return whole
        return half if covered >= 0.5 else under_half

    def _row_position(self, row: int | None) -> int:
        if row is None:
            return NOT_APPLICABLE
        if row == self.match.page.rows - 1:
            return RowPosition.LAST
        return min(RowPosition.FIRST + row, RowPosition.LATER)

    def _of_number(self, number: Number, fact_years: list[int]) -> dict[str, int]:
        """The fields of `WordFeatures` that only a number has."""
        year, kind = _year(number), _number_kind(number)
        later_years = len(fact_years) - bisect(fact_years, year)
        return {
            "number_kind": NEGATIVE + kind if number.value < 0 else kind,
            "magnitude": NOT_APPLICABLE if number.is_year else _magnitude(number),
            "year_to_question": _year_to_question(year, self.match.years) if year else NOT_APPLICABLE,
            "year_rank": 1 + min(later_years, MOST_LATER_YEARS) if year else NOT_APPLICABLE,
            "scale": number.scale,
            "total": number.is_total,
        }


def _column_match(strength: float, strengths: list[float]) -> int:
    if not strength:
        return ColumnMatch.NONE
    if strength < max(strengths):
        return ColumnMatch.WEAKER
    return ColumnMatch.BEST if strengths.count(strength) == 1 else ColumnMatch.TIED_FOR_BEST


def _column_position(column: int, header: frozenset[str], last: int) -> int:
    """Column 0 holds the rows' names, so column 1 is the first."""
    if last == 1:
        return ColumnPosition.ONLY
    if "total" in header:
        return ColumnPosition.TOTAL
    if column == 1:
        return ColumnPosition.FIRST
    return ColumnPosition.LAST if column == last else ColumnPosition.MIDDLE


def _year(number: Number) -> int:
    return int(number.value) if number.is_year else number.year


def _number_kind(number: Number) -> int:
    if number.is_year:
        return NumberKind.YEAR
    if number.percent:
        return NumberKind.PERCENT
    if number.currency:
        return NumberKind.MONEY
    return NumberKind.FRACTIONAL if abs(number.value) % 1 > 0 else NumberKind.WHOLE


def _magnitude(number: Number) -> int:
    half_powers_of_ten = math.floor(2 * math.log10(abs(number.value) + 1e-9))
    above_a_tenth = half_powers_of_ten + 2
    return 1 + min(max(above_a_tenth, 0), MAGNITUDES - 1)


def _year_to_question(year: int, asked: list[int]) -> int:
    if not asked:
        return YearToQuestion.NONE_ASKED
    earliest, latest = asked[0], asked[-1]
    if year == latest:
        return YearToQuestion.THE_ONLY_ONE if len(asked) == 1 else YearToQuestion.LATEST
    if year == earliest:
        return YearToQuestion.EARLIEST
    if year > latest:
        return YearToQuestion.AFTER
    if year > earliest:
        return YearToQuestion.BETWEEN
    return YearToQuestion.JUST_BEFORE if year == earliest - 1 else YearToQuestion.LONG_BEFORE
