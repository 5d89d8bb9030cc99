"""The finder: a network chooses among a query's candidate lines and `absent`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary, proxy

import numpy as np

from ltmm.answering.finder.candidates import candidate_lines, dated_features
from ltmm.answering.finder.features import RowNames, line_features
from ltmm.answering.finder.index import Index
from ltmm.answering.finder.lines import Line
from ltmm.answering.finder.query import Query
from ltmm.answering.language.words import stems_of
from ltmm.answering.network import Network
from ltmm.files import read_versioned
from ltmm.quantities.periods import Period
from ltmm.reports.figures import Figure

BUNDLED = Path(__file__).with_name("finder.json")
# Tags say nothing of how a question was put, so these are set, and not learnt.
_BESIDE, _AS_ASKED, _OTHER_BASIS, _EVERY_PERIOD = 0.7, 1.0, -2.0, 1.0
# So many queries of a document keep their candidates, as most formulas share a few terms.
_REMEMBERED = 64
_BASES = frozenset(stems_of("basic diluted"))


class FigureCandidate(NamedTuple):
    line: Line
    figure: Figure
    probability: float


def _preference(query: Query, line: Line, index: Index) -> float:
    """For the table of the figure it is set against, the question's very name, and all of its periods."""
    said = query.said - index.own_words
    name = line.name - index.own_words
    is_as_asked = len(name) > 1 and (name == said or (not said and name <= query.hints))
    lacks_basis = not all(map(line.names, said & _BASES))
    has_every_period = len(query.periods) > 1 and all(map(line.at, query.periods))
    return (
        _BESIDE * (line.item in query.beside)
        + _AS_ASKED * is_as_asked
        + _OTHER_BASIS * lacks_basis
        + _EVERY_PERIOD * has_every_period
    )


@dataclass(eq=False)
class Finder:
    network: Network
    row_names: dict[str, RowNames]
    everyday: frozenset[str]
    """Words that filings use in their prose, and seldom to name a row."""
    common: frozenset[str]
    """Words that many filings have, and that are therefore no misspelling."""
    _remembered: WeakKeyDictionary[Index, Callable[[Query], dict[Line, np.ndarray]]] = field(
        default_factory=WeakKeyDictionary
    )

    def lines(self, query: Query, index: Index) -> dict[Line, np.ndarray]:
        """Each candidate, with the part of the network's input that does not depend on the period."""
        if index not in self._remembered:
            self._remembered[index] = lru_cache(_REMEMBERED)(partial(self._lines, index=proxy(index)))
        return self._remembered[index](query)

    def _lines(self, query: Query, index: Index) -> dict[Line, np.ndarray]:
        known = self.row_names.get(query.term.name, {}) if query.term else {}
        lines = candidate_lines(query, index, known)
        features = [line_features(query, line, index, known) for line in lines]
        return dict(zip(lines, self.network.inputs(features), strict=True))

    def rank(
        self, query: Query, lines: dict[Line, np.ndarray], period: Period | None, index: Index
    ) -> list[FigureCandidate]:
        """Likeliest first. `absent` has the probability that these leave of 1."""
        dated = dated_features(query, lines, period, index)
        if not dated:
            return []
        inputs = self.network.inputs([features for _, _, features in dated])
        inputs += np.stack([lines[line] for line, _, _ in dated])
        preferences = [_preference(query, line, index) for line, _, _ in dated]
        probabilities = self.network.probabilities(inputs, preferences)
        ranked = [
            FigureCandidate(line, figure, p)
            for (line, figure, _), p in zip(dated, probabilities, strict=True)
        ]
        return sorted(ranked, key=lambda candidate: -candidate.probability)


@cache
def bundled_finder() -> Finder:
    stored = read_versioned(BUNDLED)
    row_names: dict[str, RowNames] = {
        term: {frozenset(name.split()): count for name, count in names.items()}
        for term, names in stored["row_names"].items()
    }
    return Finder(
        Network.from_stored(stored),
        row_names,
        frozenset(stored["everyday"].split()),
        frozenset(stored["common"].split()),
    )
