"""The reranker: LightGBM checks each of the vote's candidates against the question and the page.

It learns from a generator's candidates for the training questions. The generator has seen those, so its
probabilities there mean nothing and are not a feature. They join the trees' scores only afterwards, with
weights fitted on validation data.
"""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from ltmm.boosting import Booster, boost, load_booster
from ltmm.config import RerankerSettings
from ltmm.data.example import Dataset, Example
from ltmm.data.scores import Candidate, FactScores
from ltmm.ensemble.evidence import Evidence
from ltmm.ensemble.vote import FALLBACK
from ltmm.errors import LtmmError
from ltmm.files import read_versioned, write_text, write_versioned

_PARAMETERS = {
    "learning_rate": 0.07,
    "num_leaves": 63,
    "extra_trees": True,
    "feature_fraction": 0.3,
    "lambda_l2": 5,
    "max_bin": 63,
    "feature_pre_filter": False,
}
_SHAPES, _WORDS = 40, 80


class Described(NamedTuple):
    """One question's candidates."""

    words: frozenset[str]
    shapes: list[str]
    features: np.ndarray


def _describe(example: Example, scores: FactScores, candidates: list[Candidate]) -> Described:
    evidence = Evidence(example, scores)
    shapes, rows = zip(*map(evidence.describe, candidates), strict=True)
    opening = {word.text for word in evidence.match.words[:2]}
    return Described(evidence.match.stems | opening, list(shapes), np.array(rows, np.float32))


class Lists:
    """Candidates of many questions laid end to end, and which of them give the right answer."""

    def __init__(self, right: list[list[bool]]) -> None:
        sizes = list(map(len, right))
        self.right = np.concatenate(right)
        self.starts, self.question = np.cumsum([0, *sizes[:-1]]), np.repeat(range(len(sizes)), sizes)

    def shares(self, scores: np.ndarray) -> np.ndarray:
        """A softmax within each list."""
        weights = np.exp(scores - np.maximum.reduceat(scores, self.starts)[self.question])
        return weights / np.add.reduceat(weights, self.starts)[self.question]

    def loss(self, scores: np.ndarray) -> float:
        """Minus the log-probability of each list's right candidates together."""
        return float(-np.log(np.add.reduceat(self.shares(scores) * self.right, self.starts) + 1e-12).sum())

    def objective(self, scores: np.ndarray, _: object) -> tuple[np.ndarray, np.ndarray]:
        """That loss's gradient and curvature."""
        shares = self.shares(scores)
        return shares - self.shares(np.where(self.right, scores, -np.inf)), np.maximum(
            shares * (1 - shares), 1e-4
        )


def _marks(data: Dataset, candidates: list[list[Candidate]]) -> dict[int, list[bool]]:
    """Which candidates are right, for the questions that have both a right and a wrong one."""
    marks = (
        [c.answer == label.answer for c in found]
        for found, label in zip(candidates, data.labels, strict=True)
    )
    return {i: right for i, right in enumerate(marks) if any(right) and not all(right)}


def _matrix(described: list[Described], shapes: list[str], words: list[str]) -> np.ndarray:
    number = {shape: n for n, shape in enumerate(shapes, 1)}
    blocks = []
    for question in described:
        asked = np.tile(
            np.array([word in question.words for word in words], np.float32), (len(question.shapes), 1)
        )
        kinds = np.array([number.get(shape, 0) for shape in question.shapes], np.float32)
        blocks.append(np.column_stack([kinds, question.features, asked]))
    return np.vstack(blocks)


@dataclass
class Reranker:
    model: Booster
    shapes: list[str]
    words: list[str]
    weights: list[float]
    """Of the vote's log-share, and of the trees' score."""

    @classmethod
    def fit(
        cls,
        data: Dataset,
        scores: list[FactScores],
        candidates: list[list[Candidate]],
        settings: RerankerSettings,
        seed: int,
    ) -> "Reranker":
        """Grow the trees. The vote decides alone until `calibrate` is called."""
        marks = _marks(data, candidates)
        if not marks:
            raise LtmmError(
                "the reranker has no right and wrong programs to compare; set reranker.enabled=false"
            )
        described = [_describe(data.examples[i], scores[i], candidates[i]) for i in marks]
        lists = Lists(list(marks.values()))
        all_shapes = (shape for question in described for shape in question.shapes)
        right_shapes = Counter(shape for shape, right in zip(all_shapes, lists.right, strict=True) if right)
        common_words = Counter(
            word for question in described for word in sorted(question.words) if word.isalpha()
        )
        shapes = [shape for shape, _ in right_shapes.most_common(_SHAPES)]
        words = [word for word, _ in common_words.most_common(_WORDS)]
        parameters = _PARAMETERS | {"objective": lists.objective}
        matrix = _matrix(described, shapes, words)
        return cls(
            boost(matrix, lists.right, settings.trees, seed, parameters, categorical_feature=[0]),
            shapes,
            words,
            [1, 0],
        )

    def _opinions(
        self, examples: list[Example], scores: list[FactScores], candidates: list[list[Candidate]]
    ) -> list[np.ndarray]:
        """For each question, [candidates, the vote's and the trees']."""
        matrix = _matrix(list(map(_describe, examples, scores, candidates)), self.shapes, self.words)
        voted = np.log([candidate.probability + 1e-9 for found in candidates for candidate in found])
        opinions = np.column_stack([voted, np.asarray(self.model.predict(matrix))])
        return np.split(opinions, np.cumsum(list(map(len, candidates)))[:-1])

    def calibrate(self, valid: Dataset, scores: list[FactScores], candidates: list[list[Candidate]]) -> None:
        """Fit the two weights on questions that neither the generators nor the trees trained on."""
        if marks := _marks(valid, candidates):
            everything = self._opinions(valid.examples, scores, candidates)
            opinions, lists = np.vstack([everything[i] for i in marks]), Lists(list(marks.values()))
            # The small penalty keeps the weights finite when every list can be put right.
            found = minimize(lambda w: lists.loss(opinions @ w) + w @ w, [0.5, 0.5], bounds=[(0, None)] * 2)
            self.weights = found.x.round(4).tolist()

    def predict(
        self, examples: list[Example], scores: list[FactScores], candidates: list[list[Candidate]]
    ) -> list[list[Candidate]]:
        reranked = []
        for found, opinions in zip(candidates, self._opinions(examples, scores, candidates), strict=True):
            shares = softmax(opinions @ self.weights)
            order = np.argsort(-shares, kind="stable")
            reranked.append(
                found
                if found == [FALLBACK]
                else [found[i]._replace(probability=float(shares[i])) for i in order]
            )
        return reranked

    def save(self, folder: Path) -> None:
        write_text(folder / "model.txt", self.model.model_to_string())
        write_versioned(
            folder / "model.json", {"shapes": self.shapes, "words": self.words, "weights": self.weights}
        )

    @classmethod
    def load(cls, folder: Path) -> "Reranker":
        return cls(load_booster(folder / "model.txt"), **read_versioned(folder / "model.json"))
