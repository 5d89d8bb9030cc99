"""A candidate program as numbers: its shape, its result, and how well its operands fit the question."""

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
from ltmm.data.words import Role, readings, split_words, stems
from ltmm.models.features import SIZES, Features
from ltmm.program.language import OPERATORS, Program, Result, parse, reference

_LINKS = ("of", "to", "from", "in", "and", "between", "for", "by", "than", "over", "is", "was", "were", "are")
_CUES = stems(split_words("total net balance beginning end thereafter other less due current", Role.QUESTION))
_OWN = 14 + len(_CUES)
_PAIR = 13


class Source(NamedTuple):
    """A place on the page that an operand may come from."""

    fact: int
    word: int
    column: int
    year: int
    size: float
    covers: frozenset[str]
    """The question's stems in its row name and column header, or in the words around it."""
    kind: int
    score: float
    fit: float
    features: tuple[float, ...]


def shape(program: Program) -> tuple[str, list[Key]]:
    """The program with the page's operands numbered, as in `subtract 0 1 divide #0 1`, and those operands."""
    operands: list[Key] = []
    parts = []
    for step in program:
        parts.append(step.operator)
        for text in step.operands or (step.left,):
            if step.operands and (reference(text) is not None or text.startswith("const_")):
                parts.append(text)
                continue
            key = operand_key(text) if step.operands else text
            operands += [key] * (key not in operands)
            parts.append(str(operands.index(key)))
    return " ".join(parts), operands


class Evidence:
    def __init__(self, example: Example, scores: FactScores) -> None:
        self.match = match = Match(example)
        self._features, self._scores = Features(match), scores
        self._rows: dict[int, list[tuple[int, ...]]] = {}
        self._sources: dict[Key, list[Source]] = {}
        self._places: dict[Key, list[tuple[int, int, int]]] = defaultdict(list)
        for position, fact in enumerate(match.facts):
            if fact.name is not None:
                self._places[fact.name].append((position, 0, 4))
            for i, word in enumerate(fact.words):
                if word.number and word.role != Role.COLUMN_LABEL:
                    for kind, text in readings(word):
                        self._places[operand_key(text)].append((position, i, kind))
        self._asked = {operand_key(text) for word in match.words if word.number for _, text in readings(word)}
        self._on_page = frozenset().union(*match.shared)
        self._rounded = {(round(key[0], 4), key[1]) for key in self._places if not isinstance(key, str)}
        self._text = " ".join(match.sequence)
        self._top = max(scores.values(), default=0.0)

    def _link(self, found: frozenset[str]) -> float:
        """The small word that leads up to these stems in the question: `of` a whole, `from` a year."""
        link = 0
        for word in self.match.words:
            if word.stem in found:
                return link
            link = _LINKS.index(word.text) + 1 if word.text in _LINKS else link
        return np.nan

    def _printed(self, answer: Result) -> float:
        """The digits to which the page itself prints this answer, as it often does a change or a share."""
        if isinstance(answer, str):
            return 0
        sizes = ((abs(answer), False), (abs(answer) / 100, True), (abs(answer), True))
        found = (
            (round(size, places + 2 * percent), percent) for size, percent in sizes for places in (0, 1, 2)
        )
        return max((len(f"{key[0]:g}".strip("0.")) for key in found if key in self._rounded), default=0)

    def _source(self, position: int, index: int, kind: int) -> Source:
        match = self.match
        fact, shared = match.facts[position], match.shared[position]
        word = fact.words[index]
        if position not in self._rows:
            self._rows[position] = self._features.of_fact(position)
        around = stems(fact.words[max(index - 10, 0) : index + 6])
        column = match.page.columns[word.column] if word.column else frozenset()
        covers = shared.intersection(around) if fact.row is None else shared | (match.stems & column)
        year, size = (word.number.year, abs(word.number.value)) if word.number else (0, 0.0)
        covers |= match.stems & {str(year)}
        score = self._scores.get(fact.key, -10.0)
        siblings = [
            abs(other.number.value) for other in fact.words if other.number and not other.number.is_year
        ]
        own = (
            kind,
            score,
            score - self._top,
            match.weigh(covers),
            match.overlap[position],
            len(fact.stems - shared),
            *(cue in (fact.stems if fact.row is not None else around) for cue in _CUES),
            len(column - match.stems),
            fuzz.partial_ratio(" ".join(fact.subject if fact.row is not None else around), self._text),
            self._link(frozenset(stem for stem in covers & shared if stem.isalpha())),
            self._link(frozenset([str(year)])),
            size % 1 == 0,
            year - match.page.latest_year if year else np.nan,
            sum(other > size for other in siblings),
            len(siblings),
        )
        fit = score + 0.5 * match.weigh(covers)
        return Source(
            position,
            index,
            word.column,
            year,
            size,
            covers,
            kind,
            score,
            fit,
            (*own, *self._rows[position][index]),
        )

    def places(self, key: Key) -> list[Source]:
        """The few likeliest places of an operand."""
        if key not in self._sources:
            found = (self._source(*place) for place in self._places.get(key, [])[:20])
            self._sources[key] = sorted(found, key=lambda source: -source.fit)[:2]
        return self._sources[key]

    def _pair(self, first: Source, second: Source) -> list[float]:
        dated = first.year and second.year
        sequence = self.match.sequence
        only = [
            [i for i, s in enumerate(sequence) if s in a.covers - b.covers]
            for a, b in ((first, second), (second, first))
        ]
        return [
            first.fact - second.fact,
            first.column - second.column if first.column and second.column else np.nan,
            first.year - second.year if dated else np.nan,
            math.log10((first.size + 1e-6) / (second.size + 1e-6)),
            self.match.weigh(first.covers - second.covers),
            self.match.weigh(second.covers - first.covers),
            self.match.weigh(first.covers & second.covers),
            only[0][0] - only[1][0] if all(only) else np.nan,
            first.score - second.score,
            first.kind == second.kind,
            len(self.match.facts[first.fact].stems & self.match.facts[second.fact].stems),
            abs(first.size - second.size) / (max(first.size, second.size) + 1e-6),
            self.match.facts[first.fact].key[:2] == self.match.facts[second.fact].key[:2],
        ]

    def sources(self, operands: list[Key]) -> list[Source | None]:
        """Where each operand most likely stands."""
        places = [self.places(key) for key in operands]
        # Of two places for one number, take the one that shares a row or a column with its neighbour.
        chosen: list[Source | None] = [found[0] if found else None for found in places]
        if len(places) > 1 and places[0] and places[1]:
            chosen[:2] = max(
                product(places[0], places[1]),
                key=lambda p: (
                    p[0].fit + p[1].fit + 2 * (p[0].fact == p[1].fact or 0 < p[0].column == p[1].column)
                ),
            )
        return chosen

    def describe(self, candidate: Candidate) -> tuple[str, list[float]]:
        """The candidate's shape, and its features."""
        match, program = self.match, parse(candidate.program)
        name, operands = shape(program)
        chosen = self.sources(operands)
        sources = [source for source in chosen if source]
        covered = frozenset().union(*(source.covers for source in sources))
        in_facts = covered.union(*(match.shared[source.fact] for source in sources))
        used_years = {source.year for source in sources} - {0}
        scores = [source.score for source in sources]
        used = {match.facts[source.fact].key for source in sources}
        answer = candidate.answer
        row: list[float] = [
            len(program),
            len(operands),
            len(used),
            self._printed(answer),
            max((source.size for source in sources), default=0) == (sources[-1].size if sources else 1),
            OPERATORS.index(program[0].operator),
            OPERATORS.index(program[-1].operator),
            np.nan if isinstance(answer, str) else math.log10(abs(answer) + 1e-6),
            answer == "yes" if isinstance(answer, str) else answer < 0,
            sum(key in self._asked for key in operands),
            sum(1 for key in self._asked.difference(operands) if not 1950 < float(key[0]) < 2060),
            match.weigh(covered) / max(match.weigh(self._on_page), 1e-6),
            match.weigh(self._on_page - covered),
            match.weigh(self._on_page - in_facts),
            len(set(match.years) - used_years),
            len(used_years - set(match.years)),
            len(used_years),
            len({source.column for source in sources}),
            min(scores, default=np.nan),
            max((score for key, score in self._scores.items() if key not in used), default=np.nan),
        ]
        slots = (
            [*chosen[:2], chosen[-1] if len(chosen) > 2 else None]
            if len(chosen) > 1
            else [*chosen, None, None, None][:3]
        )
        for source in slots:
            row += source.features if source else [np.nan] * (_OWN + len(SIZES))
        for first, second in (slots[0], slots[1]), (slots[0], slots[2]):
            row += self._pair(first, second) if first and second else [np.nan] * _PAIR
        return name, row
