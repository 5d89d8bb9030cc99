"""How a question matches its page. The lexical retriever and the neural models' features both read this."""

import math
from collections import Counter
from functools import cached_property
from itertools import pairwise

from ltmm.data.example import Example
from ltmm.data.facts import RowStyle, render
from ltmm.data.words import Role, split_words, stems, years

# Gentle, since a long sentence that has the question's words is often the right one.
_DISCOUNT_POWER = 0.25


class Match:
    def __init__(self, example: Example, style: RowStyle = "compact") -> None:
        self.example = example
        self.page = render(example.page, style)
        self.facts = self.page.items
        self.words = split_words(example.question, Role.QUESTION)
        self.sequence = stems(self.words)
        self.stems = frozenset(self.sequence)
        self.bigrams = frozenset(pairwise(self.sequence))
        self.years = sorted(set(years(self.words)))

    @cached_property
    def positions(self) -> dict[str, int]:
        return {fact.key: position for position, fact in enumerate(self.facts)}

    @cached_property
    def shared(self) -> list[frozenset[str]]:
        """The question's stems in each fact."""
        return [fact.stems & self.stems for fact in self.facts]

    @cached_property
    def weights(self) -> dict[str, float]:
        """How rare each of the question's stems is on this page: a smoothed inverse frequency by fact."""
        counts = Counter(stem for shared in self.shared for stem in shared)
        return {stem: math.log(1 + (len(self.facts) + 1) / (counts[stem] + 0.5)) for stem in self.stems}

    def weigh(self, found: frozenset[str]) -> float:
        # Exact summation, as a set's order differs from one process to the next.
        return math.fsum(self.weights[stem] for stem in found)

    @cached_property
    def overlap(self) -> list[float]:
        """Each fact's weighted overlap with the question, discounted for the words that do not match."""
        return [
            self.weigh(shared) * (len(shared) / max(len(fact.stems), 1)) ** _DISCOUNT_POWER
            for fact, shared in zip(self.facts, self.shared, strict=True)
        ]

    @cached_property
    def column_shared(self) -> list[frozenset[str]]:
        """The question's stems in each column's header, without those that every header has."""
        columns = self.page.columns[1:]
        everywhere = frozenset.intersection(*columns) if len(columns) > 1 else frozenset()
        return [frozenset(), *(column & (self.stems - everywhere) for column in columns)]
