"""A candidate program as numbers: its shape, its result, and how well its operands fit the question.

Stored trees take the features by position, so their order may not change. NaN means `does not apply`.
"""

import math
from collections import defaultdict
from itertools import product
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from ltmm.data.example import Example
from ltmm.data.match import Match
from ltmm.data.operands import Key, operand_key
from ltmm.data.scores import Candidate, FactScores
from ltmm.data.shapes import shape
from ltmm.data.words import NO_SCALE, Role, around, readings, stems, stems_by_word
from ltmm.generators.options import ROW_KIND
from ltmm.models.categories import WordFeatures
from ltmm.models.features import Features
from ltmm.program.language import OPERATORS, Program, Result, parse

_LINKS = ("of", "to", "from", "in", "and", "between", "for", "by", "than", "over", "is", "was", "were", "are")
_CUES = stems_by_word("total net balance beginning end thereafter other less due current")
# What a number in a sentence is mostly stands before it.
_WORDS_BEFORE, _WORDS_AFTER = 10, 5
# The logit of a fact that the retrievers left off their shortlist: all but impossible.
_UNSCORED = -10.0
# In choosing among an operand's places, these are added to the fact's logit. The first is for each unit of
# weight of the question's stems that describe the place, the second for standing in line with a neighbour.
_COVER_BONUS, _IN_LINE_BONUS = 0.5, 2
# A number such as 1 may stand all over a page, and each place takes time to describe.
_PLACES_TRIED, _PLACES_KEPT = 20, 2
# Keeps logarithms and ratios finite at zero.
_TINY = 1e-6


class ProgramFeatures(NamedTuple):
    """Of the whole candidate. Its weights are `Match.weigh` of the question's stems that the page has."""

    steps: int
    operands: int
    facts: int
    answer_digits_on_page: float
    last_operand_is_largest: bool
    first_operator: int
    last_operator: int
    log_answer: float
    answer_is_yes_or_negative: bool
    question_numbers_used: int
    question_amounts_unused: int
    covered_share: float
    uncovered_weight: float
    weight_outside_facts: float
    asked_years_unused: int
    unasked_years_used: int
    years_used: int
    columns_used: int
    lowest_used_score: float
    highest_unused_score: float


class OperandMatch(NamedTuple):
    """How well the place of an operand suits the question."""

    kind: int
    score: float
    score_above_top: float
    covered_weight: float
    fact_overlap: float
    unshared_fact_stems: int


class OperandSetting(NamedTuple):
    """What describes an operand's place, and how its number compares with the others of its fact."""

    unshared_column_stems: int
    fuzzy_overlap: float
    link_to_subject: float
    link_to_year: float
    is_whole: bool
    year_to_page: float
    larger_amounts_in_fact: int
    amounts_in_fact: int


class PairFeatures(NamedTuple):
    """Of two operands. A gap is the left one's value minus the right one's."""

    fact_gap: int
    column_gap: float
    year_gap: float
    log_size_gap: float
    weight_only_left: float
    weight_only_right: float
    weight_of_both: float
    gap_in_question: float
    score_gap: float
    same_kind: bool
    common_fact_stems: int
    relative_difference: float
    both_rows_or_both_sentences: bool


OPERAND_NAMES = (
    *OperandMatch._fields,
    *(f"says_{word}" for word in _CUES),
    *OperandSetting._fields,
    *WordFeatures._fields,
)
FEATURE_NAMES: tuple[str, ...] = (
    *ProgramFeatures._fields,
    *(f"{operand}_{name}" for operand in ("first", "second", "last") for name in OPERAND_NAMES),
    *(f"{pair}_{name}" for pair in ("first_to_second", "first_to_last") for name in PairFeatures._fields),
)
NO_OPERAND = (np.nan,) * len(OPERAND_NAMES)
_NO_PAIR = (np.nan,) * len(PairFeatures._fields)


class Source(NamedTuple):
    """A place on the page that an operand may come from."""

    fact: int
    word: int
    column: int
    year: int
    size: float
    covers: frozenset[str]
    """The question's stems in its row name and column header, or in the words around it."""
    cover: float
    """Their weight."""
    kind: int
    scale: int
    score: float
    fit: float
    features: tuple[float, ...]
    """The values of `OPERAND_NAMES`."""


def _joint_fit(pair: tuple[Source, Source]) -> float:
    first, second = pair
    same_column = first.column != 0 and first.column == second.column
    in_line = first.fact == second.fact or same_column
    return first.fit + second.fit + (_IN_LINE_BONUS if in_line else 0)


def _may_be_a_year(value: float) -> bool:
    return 1950 < value < 2060


class Evidence:
    def __init__(self, example: Example, scores: FactScores) -> None:
        self.match = match = Match(example)
        self._features, self._scores = Features(match), scores
        self._rows: dict[int, list[WordFeatures]] = {}
        self._sources: dict[Key, list[Source]] = {}
        self._places: dict[Key, list[tuple[int, int, int]]] = defaultdict(list)
        for position, fact in enumerate(match.facts):
            if fact.name is not None:
                self._places[fact.name].append((position, 0, ROW_KIND))
            for i, word in enumerate(fact.words):
                if word.number and word.role != Role.COLUMN_LABEL:
                    for kind, text in readings(word):
                        self._places[operand_key(text)].append((position, i, kind))
        self._asked = {operand_key(text) for word in match.words if word.number for _, text in readings(word)}
        self._on_page = frozenset().union(*match.shared)
        numbers = (key for key in self._places if not isinstance(key, str))
        self._rounded = {(round(value, 4), is_percent) for value, is_percent in numbers}
        self._text = " ".join(match.sequence)
        self._top = max(scores.values(), default=0.0)

    def _link(self, found: frozenset[str]) -> float:
        """The small word that leads up to these stems in the question: `of` a whole, `from` a year."""
        link = 0
        for word in self.match.words:
            if word.stem in found:
                return link
            if word.text in _LINKS:
                link = 1 + _LINKS.index(word.text)
        return np.nan

    def _printed(self, answer: Result) -> float:
        """The digits to which the page itself prints this answer, as it often does a change or a share."""
        if isinstance(answer, str):
            return 0
        size, digits = abs(answer), 0
        for places in 0, 1, 2:
            # The key of `12.5%` holds 0.125, which has two places more. The answer may be either number.
            spellings = (
                (round(size, places), False),
                (round(size / 100, places + 2), True),
                (round(size, places + 2), True),
            )
            for value, is_percent in spellings:
                if (value, is_percent) in self._rounded:
                    digits = max(digits, len(f"{value:g}".strip("0.")))
        return digits

    def _source(self, position: int, index: int, kind: int) -> Source:
        match = self.match
        fact, shared = match.facts[position], match.shared[position]
        word = fact.words[index]
        if position not in self._rows:
            self._rows[position] = self._features.of_fact(position)
        nearby = stems(around(fact.words, index, _WORDS_BEFORE, _WORDS_AFTER))
        column = match.page.columns[word.column] if word.column else frozenset()
        covers = shared.intersection(nearby) if fact.row is None else shared | (match.stems & column)
        year, size = (word.number.year, abs(word.number.value)) if word.number else (0, 0.0)
        covers |= match.stems & {str(year)}
        score = self._scores.get(fact.key, _UNSCORED)
        siblings = [
            abs(other.number.value) for other in fact.words if other.number and not other.number.is_year
        ]
        subject = nearby if fact.row is None else fact.subject
        covered_weight = match.weigh(covers)
        suitability = OperandMatch(
            kind=kind,
            score=score,
            score_above_top=score - self._top,
            covered_weight=covered_weight,
            fact_overlap=match.overlap[position],
            unshared_fact_stems=len(fact.stems - shared),
        )
        cues = [stem in subject for stem in _CUES.values()]
        setting = OperandSetting(
            unshared_column_stems=len(column - match.stems),
            fuzzy_overlap=fuzz.partial_ratio(" ".join(subject), self._text),
            link_to_subject=self._link(frozenset(stem for stem in covers & shared if stem.isalpha())),
            link_to_year=self._link(frozenset([str(year)])),
            is_whole=size % 1 == 0,
            year_to_page=year - match.page.latest_year if year else np.nan,
            larger_amounts_in_fact=sum(other > size for other in siblings),
            amounts_in_fact=len(siblings),
        )
        return Source(
            fact=position,
            word=index,
            column=word.column,
            year=year,
            size=size,
            covers=covers,
            cover=covered_weight,
            kind=kind,
            scale=word.number.scale if word.number else NO_SCALE,
            score=score,
            fit=score + _COVER_BONUS * covered_weight,
            features=(*suitability, *cues, *setting, *self._rows[position][index]),
        )

    def places(self, key: Key) -> list[Source]:
        """The few likeliest places of an operand."""
        if key not in self._sources:
            found = (self._source(*place) for place in self._places.get(key, [])[:_PLACES_TRIED])
            self._sources[key] = sorted(found, key=lambda source: -source.fit)[:_PLACES_KEPT]
        return self._sources[key]

    def times_printed(self, key: Key) -> int:
        return len(self._places.get(key, ()))

    def _first_in_question(self, found: frozenset[str]) -> float:
        for place, stem in enumerate(self.match.sequence):
            if stem in found:
                return place
        return np.nan

    def _pair(self, left: Source, right: Source) -> PairFeatures:
        match = self.match
        left_fact, right_fact = match.facts[left.fact], match.facts[right.fact]
        only_left, only_right = left.covers - right.covers, right.covers - left.covers
        return PairFeatures(
            fact_gap=left.fact - right.fact,
            column_gap=left.column - right.column if left.column and right.column else np.nan,
            year_gap=left.year - right.year if left.year and right.year else np.nan,
            log_size_gap=math.log10((left.size + _TINY) / (right.size + _TINY)),
            weight_only_left=match.weigh(only_left),
            weight_only_right=match.weigh(only_right),
            weight_of_both=match.weigh(left.covers & right.covers),
            gap_in_question=self._first_in_question(only_left) - self._first_in_question(only_right),
            score_gap=left.score - right.score,
            same_kind=left.kind == right.kind,
            common_fact_stems=len(left_fact.stems & right_fact.stems),
            relative_difference=abs(left.size - right.size) / (max(left.size, right.size) + _TINY),
            both_rows_or_both_sentences=(left_fact.row is None) == (right_fact.row is None),
        )

    def sources(self, operands: list[Key]) -> list[Source | None]:
        """Where each operand most likely stands."""
        places = [self.places(key) for key in operands]
        # Of two places for one number, take the one that shares a row or a column with its neighbour.
        chosen: list[Source | None] = [found[0] if found else None for found in places]
        if len(places) > 1 and places[0] and places[1]:
            chosen[:2] = max(product(places[0], places[1]), key=_joint_fit)
        return chosen

    def _of_program(
        self, program: Program, answer: Result, operands: list[Key], sources: list[Source]
    ) -> ProgramFeatures:
        match = self.match
        covered = frozenset().union(*(source.covers for source in sources))
        in_facts = covered.union(*(match.shared[source.fact] for source in sources))
        asked_years, used_years = set(match.years), {source.year for source in sources} - {0}
        used_facts = {match.facts[source.fact].key for source in sources}
        unused_scores = [score for key, score in self._scores.items() if key not in used_facts]
        unused_numbers = [float(key[0]) for key in self._asked.difference(operands)]
        sizes = [source.size for source in sources]
        return ProgramFeatures(
            steps=len(program),
            operands=len(operands),
            facts=len(used_facts),
            answer_digits_on_page=self._printed(answer),
            last_operand_is_largest=bool(sizes) and sizes[-1] == max(sizes),
            first_operator=OPERATORS.index(program[0].operator),
            last_operator=OPERATORS.index(program[-1].operator),
            log_answer=np.nan if isinstance(answer, str) else math.log10(abs(answer) + _TINY),
            answer_is_yes_or_negative=answer == "yes" if isinstance(answer, str) else answer < 0,
            question_numbers_used=len(self._asked.intersection(operands)),
            question_amounts_unused=sum(not _may_be_a_year(value) for value in unused_numbers),
            covered_share=match.weigh(covered) / max(match.weigh(self._on_page), _TINY),
            uncovered_weight=match.weigh(self._on_page - covered),
            weight_outside_facts=match.weigh(self._on_page - in_facts),
            asked_years_unused=len(asked_years - used_years),
            unasked_years_used=len(used_years - asked_years),
            years_used=len(used_years),
            columns_used=len({source.column for source in sources}),
            lowest_used_score=min([source.score for source in sources], default=np.nan),
            highest_unused_score=max(unused_scores, default=np.nan),
        )

    def features(
        self, program: Program, answer: Result, operands: list[Key], chosen: list[Source | None]
    ) -> list[float]:
        """The values of `FEATURE_NAMES`, given the program's operands and their `sources`."""
        sources = [source for source in chosen if source]
        first = chosen[0] if chosen else None
        second = chosen[1] if len(chosen) > 1 else None
        last = chosen[-1] if len(chosen) > 2 else None
        row: list[float] = list(self._of_program(program, answer, operands, sources))
        for source in first, second, last:
            row += source.features if source else NO_OPERAND
        for other in second, last:
            row += self._pair(first, other) if first and other else _NO_PAIR
        return row

    def describe(self, candidate: Candidate) -> tuple[str, list[float]]:
        """The candidate's shape, and its features."""
        program = parse(candidate.program)
        name, operands = shape(program)
        return name, self.features(program, candidate.answer, operands, self.sources(operands))
