"""How rare each word is in a document, and the lines that have the most of some words."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import islice, takewhile

import numpy as np

from ltmm.answering.finder.index import Index
from ltmm.answering.finder.lines import Line, Stems

_ROWS, _SENTENCES = 120, 12
# A word of a table's title or caption counts for this much of one in the row or column.
_NEAR = 0.6
# Of two rows that have the same words of a question, the shorter comes first.
_COST_OF_A_WORD = 0.05
_SHORTEST_BEGINNING, _MOST_RELATIVES = 4, 4


class Concordance:
    def __init__(self, index: Index) -> None:
        self.index = index
        self._rarities: dict[str, float] = {}
        self._presences: dict[str, tuple[np.ndarray, np.ndarray]] = {}

    @cached_property
    def _stems(self) -> list[str]:
        return sorted(self.index.stems)

    @cached_property
    def _lengths(self) -> np.ndarray:
        return np.log1p([len(line.name) + len(line.column) for line in self.index.rows])

    def rarity(self, stem: str) -> float:
        """From near 0 for a word of every table and sentence, to 1 for one of none."""
        if stem not in self._rarities:
            index = self.index
            tables = {index.rows[position].item for position in index.rows_with([stem])}
            count, most = len(tables) + len(index.sentences_with(stem)), len(index.document.items) + 10
            self._rarities[stem] = 1 - math.log1p(count) / math.log(most)
        return self._rarities[stem]

    def relatives(self, stem: str) -> list[str]:
        """The document's stems that begin with this one, or that it begins with: `expir` and `expiri`."""
        if len(stem) < _SHORTEST_BEGINNING and self.index.knows(stem):
            return []
        following = islice(self._stems, bisect_left(self._stems, stem), None)
        longer = list(takewhile(lambda other: other.startswith(stem), following))
        shorter = (stem[:length] for length in range(_SHORTEST_BEGINNING, len(stem)))
        if len(longer) > _MOST_RELATIVES:
            longer = []
        return [*longer, *filter(self.index.knows, shorter)]

    def _presence(self, stem: str) -> np.ndarray:
        """For each line of a table, how much the stem counts."""
        if stem not in self._presences:
            own = self.index.by_name.get(stem, set())
            near = self.index.rows_with([stem]) - own
            self._presences[stem] = np.fromiter(own, np.int32), np.fromiter(near, np.int32)
        presence = np.zeros(len(self.index.rows), np.float32)
        for positions, value in zip(self._presences[stem], (1, _NEAR), strict=True):
            presence[positions] = value
        return presence

    def lines(self, words: Iterable[tuple[Iterable[Stems], float]]) -> list[Line]:
        """Those with the most of the words' weight. Each word comes in its forms, of which one will do."""
        of_rows, of_sentences = np.zeros(len(self.index.rows)), Counter[int]()
        for forms, weight in words:
            known = [form for form in forms if all(map(self.index.knows, form))]
            if not known:
                continue
            of_rows += weight * np.max([np.min(list(map(self._presence, form)), 0) for form in known], 0)
            having = (set.intersection(*map(self.index.sentences_with, form)) for form in known)
            of_sentences.update(dict.fromkeys(sorted(set().union(*having)), weight))
        best = np.argsort(_COST_OF_A_WORD * self._lengths - of_rows, kind="stable")[:_ROWS]
        sentences = (position for position, _ in of_sentences.most_common(_SENTENCES))
        return [
            *(self.index.rows[position] for position in best if of_rows[position]),
            *(line for position in sentences for line in self.index.sentence_lines(position)),
        ]
