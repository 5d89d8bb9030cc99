"""A question's candidates as rows for the reranker's trees."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ltmm.data.example import Example
from ltmm.data.scores import Candidate, FactScores
from ltmm.data.shapes import shape, standard
from ltmm.ensemble.composer.hints import HintFeatures, Hints
from ltmm.ensemble.composer.wording import phrases
from ltmm.ensemble.evidence import FEATURE_NAMES, Evidence
from ltmm.program.language import parse

_SHAPES, _WORDS = 40, 80
# The composer's lists are longer and more varied, so its trees can use more.
_COMPOSED_SHAPES, _PHRASES = 60, 240


class DescribedList(NamedTuple):
    candidates: list[Candidate]
    words: frozenset[str]
    shapes: list[str]
    features: np.ndarray

    def shortened(self, count: int, voted: int) -> "DescribedList":
        """So many of the `voted` candidates, which stand first, and as many of the composer's."""
        positions = range(len(self.candidates))
        kept = [*positions[:voted][:count], *positions[voted:][:count]]
        candidates, shapes = [self.candidates[i] for i in kept], [self.shapes[i] for i in kept]
        return DescribedList(candidates, self.words, shapes, self.features[kept])


def describe(
    example: Example, scores: FactScores, candidates: list[Candidate], hints: Hints | None
) -> DescribedList:
    """`hints` are the composer's, if there is one."""
    evidence = Evidence(example, scores)
    if hints is None:
        described = list(map(evidence.describe, candidates))
        opening = {word.text for word in evidence.match.words[:2]}
        words = frozenset(filter(str.isalpha, evidence.match.stems | opening))
    else:
        described = [_with_hints(candidate, evidence, hints) for candidate in candidates]
        words = phrases(evidence.match)
    features = np.array([row for _, row in described], np.float32)
    return DescribedList(candidates, words, [name for name, _ in described], features)


def _with_hints(candidate: Candidate, evidence: Evidence, hints: Hints) -> tuple[str, list[float]]:
    program = standard(parse(candidate.program))
    name, operands = shape(program)
    sources = evidence.sources(operands)
    own = evidence.features(program, candidate.answer, operands, sources)
    return name, [*own, *hints.describe(name, operands, sources)]


@dataclass
class TreeColumns:
    """The shapes that have a category of their own, and the questions' words that have a column."""

    shapes: list[str]
    words: list[str]

    @classmethod
    def commonest(cls, lists: Sequence[DescribedList], right: np.ndarray, composed: bool) -> "TreeColumns":
        all_shapes = (name for question in lists for name in question.shapes)
        shapes = Counter(name for name, is_right in zip(all_shapes, right, strict=True) if is_right)
        words = Counter(word for question in lists for word in sorted(question.words))
        return cls(
            [name for name, _ in shapes.most_common(_COMPOSED_SHAPES if composed else _SHAPES)],
            [word for word, _ in words.most_common(_PHRASES if composed else _WORDS)],
        )

    def names(self, composed: bool) -> list[str]:
        hints = HintFeatures._fields if composed else ()
        return ["shape", *FEATURE_NAMES, *hints, *(f"asks_{word}" for word in self.words)]

    def matrix(self, lists: Sequence[DescribedList]) -> np.ndarray:
        number = {name: n for n, name in enumerate(self.shapes, 1)}
        blocks = []
        for question in lists:
            asked = np.array([word in question.words for word in self.words], np.float32)
            kinds = np.array([number.get(name, 0) for name in question.shapes], np.float32)
            blocks.append(np.column_stack([kinds, question.features, np.tile(asked, (len(kinds), 1))]))
        return np.vstack(blocks)
