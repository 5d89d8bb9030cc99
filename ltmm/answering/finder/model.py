"""The finder: a log-linear choice among a query's candidate lines and `absent`."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ltmm.answering.finder.features import TOTAL, Features, RowNames, figure_features, line_features
from ltmm.answering.finder.index import Index
from ltmm.answering.finder.lines import Line, Stems
from ltmm.answering.finder.query import Query
from ltmm.answering.language.words import NEUTRAL
from ltmm.files import read_versioned
from ltmm.quantities.periods import Period
from ltmm.quantities.units import Kind
from ltmm.reports.figures import Figure

BUNDLED = Path(__file__).with_name("finder.json")
# Features are worked out for so many rows and sentences, chosen by a rough count of words.
_ROWS, _SENTENCES = 100, 30
_PERCENTAGES = (Kind.PERCENT, Kind.POINTS)
_MONEY = (Kind.MONEY, Kind.PER_SHARE)
# A rounded figure stands for an exact one only if it is this close too.
_CLOSE = 0.03


class Candidate(NamedTuple):
    line: Line
    figure: Figure
    probability: float


def resolution(figure: Figure) -> float:
    """What the last printed digit stands for."""
    printed = abs(figure.value) * (100 if figure.unit.kind in _PERCENTAGES else 1 / figure.unit.scale)
    places = len(f"{printed:.6f}".rstrip("0").partition(".")[2])
    return 10.0**-places * (0.01 if figure.unit.kind in _PERCENTAGES else figure.unit.scale)


def rounds_to(value: float, figure: Figure) -> bool:
    difference = abs(abs(value) - abs(figure.value))
    return difference <= 0.55 * resolution(figure)


def agree(first: Figure, second: Figure) -> bool:
    """Whether two figures are one amount, whatever their signs and however they are rounded."""
    difference = abs(abs(first.value) - abs(second.value))
    if not difference:
        return True
    is_close = difference <= _CLOSE * abs(first.value)
    return is_close and (rounds_to(first.value, second) or rounds_to(second.value, first))


def mode(query: Query, line: Line | None) -> str:
    """Each has weights of its own."""
    has_words = bool(query.words or query.loose)
    asked = "words" if not query.term else "term and words" if has_words else "term"
    return f"{asked}, {'row' if line is None or line.row else 'sentence'}"


def _rough_fit(query: Query, line: Line, index: Index) -> float:
    asked = query.words | query.loose
    own = line.name | line.column
    fit = len(asked & own) + 0.5 * len(asked & line.heading)
    explained = asked | query.hints | query.said | index.own_words
    if query.term:
        named = [name for name in query.term.stem_sets if name <= own | line.heading]
        fit += 2 * bool(named)
        explained = explained.union(*named)
    in_statement = bool(line.row and line.item.statement)  # type: ignore[union-attr]
    return fit + in_statement - 0.7 * math.log1p(len(own - explained))


def _fits_kind(query: Query, line: Line) -> bool:
    wanted, kind = query.kind or (query.term.kind if query.term else None), line.first.unit.kind
    if wanted is None or (wanted == Kind.RATIO and kind in _PERCENTAGES):
        return True
    # A sentence marks its money as such.
    if not line.row and wanted in _MONEY and kind not in _MONEY:
        return False
    return (wanted in _PERCENTAGES) == (kind in _PERCENTAGES)


def candidate_lines(query: Query, index: Index, known: RowNames) -> list[Line]:
    """The likeliest of the lines that have all of the query's `words`, and a name of its term."""
    needed = query.words or query.loose or query.hints - NEUTRAL
    if query.term:
        names: Iterable[Stems] = query.term.stem_sets
        rows = set().union(*map(index.rows_with, [*names, *known]))
        sentences = set().union(*(set.intersection(*map(index.sentences_with, name)) for name in names))
        if query.words:
            sentences |= set.intersection(*map(index.sentences_with, query.words))
    else:
        rows = set().union(*(index.by_name.get(stem, ()) for stem in needed | query.loose))
        sentences = set().union(*map(index.sentences_with, needed | query.loose))
    if query.words:
        rows = index.rows_with(query.words) & rows if query.term else index.rows_with(query.words)

    def shared(position: int) -> tuple[int, int]:
        asked = query.words | query.loose | query.hints
        return -sum(position in index.sentences_with(stem) for stem in asked), position

    in_prose = (line for position in sorted(sentences, key=shared)[: 4 * _SENTENCES] for line in index.sentence_lines(position))
    found = []
    for lines, count in ((index.rows[position] for position in sorted(rows)), _ROWS), (in_prose, _SENTENCES):
        fitting = [
            line for line in lines if _fits_kind(query, line) and (line.row or all(map(line.has, query.words)))
        ]
        if len(fitting) > count:
            fitting.sort(key=lambda line: -_rough_fit(query, line, index))
        found += fitting[:count]
    return found


def figure_for(line: Line, period: Period | None, index: Index) -> Figure | None:
    """Without a period, the latest. An undated figure is taken to be of the period that its document is on."""
    if period is None:
        return line.figures.get(None) or line.figures[max(filter(None, line.figures))]
    current = index.document.period
    is_current = current is None or period[:2] == current[:2]
    return line.at(period) or (line.figures.get(None) if is_current else None)


def _is_whole(query: Query, line: Line, index: Index) -> bool:
    """Whether it is a total that has the query's words and no others."""
    if not line.row or not (line.row.is_total or TOTAL & (line.name | line.column)):
        return False
    asked = query.words | query.loose
    explained = asked.union(index.own_words, *(query.term.stem_sets if query.term else ()))
    return line.name | line.column <= explained and all(map(line.names, asked))


def dated_features(
    query: Query, lines: Iterable[Line], period: Period | None, index: Index
) -> list[tuple[Line, Figure, Features]]:
    """The lines that have a figure for the period."""
    found = [(line, figure) for line in lines if (figure := figure_for(line, period, index))]
    # The whole is larger than its parts, which stand under the same name elsewhere, or beside it in its table.
    by_name: dict[Stems, float] = defaultdict(float)
    wholes: dict[object, float] = defaultdict(float)
    for line, figure in found:
        by_name[line.name - NEUTRAL] = max(by_name[line.name - NEUTRAL], abs(figure.value))
        if _is_whole(query, line, index):
            wholes[line.item] = max(wholes[line.item], abs(figure.value))
    dated = []
    for line, figure in found:
        features = figure_features(query, figure, index)
        features["largest of its name"] = abs(figure.value) == by_name[line.name - NEUTRAL]
        features["less than a whole in its table"] = abs(figure.value) < wholes[line.item]
        dated.append((line, figure, features))
    return dated


@dataclass(eq=False)
class Finder:
    weights: dict[str, dict[str, float]]
    """By mode and feature. `absent` has the score 0."""
    row_names: dict[str, RowNames]
    everyday: frozenset[str]
    """Words that filings use in their prose, and seldom to name a row."""
    common: frozenset[str]
    """Words that many filings have, and that are therefore no misspelling."""

    def known_names(self, query: Query) -> RowNames:
        return self.row_names.get(query.term.name, {}) if query.term else {}

    def _score(self, query: Query, line: Line, features: Features) -> float:
        weights = self.weights[mode(query, line)]
        return sum(weights.get(name, 0.0) * value for name, value in features.items() if value)

    def score_lines(self, query: Query, index: Index) -> dict[Line, float]:
        """The part of each candidate's score that does not depend on the period."""
        known = self.known_names(query)
        lines = candidate_lines(query, index, known)
        return {line: self._score(query, line, line_features(query, line, index, known)) for line in lines}

    def rank(self, query: Query, scores: dict[Line, float], period: Period | None, index: Index) -> list[Candidate]:
        """Likeliest first. What the probabilities leave of 1 is that of `absent`."""
        odds = [
            (line, figure, math.exp(scores[line] + self._score(query, line, features)))
            for line, figure, features in dated_features(query, scores, period, index)
        ]
        total = 1 + sum(value for *_, value in odds)
        ranked = [Candidate(line, figure, value / total) for line, figure, value in odds]
        return sorted(ranked, key=lambda candidate: -candidate.probability)


@cache
def bundled_finder(path: Path = BUNDLED) -> Finder:
    stored = read_versioned(path)
    row_names: dict[str, RowNames] = {
        term: {frozenset(name.split()): count for name, count in names.items()}
        for term, names in stored["row_names"].items()
    }
    return Finder(stored["weights"], row_names, *(frozenset(stored[key].split()) for key in ("everyday", "common")))
