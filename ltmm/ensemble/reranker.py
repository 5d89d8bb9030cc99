"""The reranker: LightGBM checks each of the vote's candidates against the question and the page.

Without folds, it learns from a generator's candidates for the training questions. The generator has seen
those, so its probabilities there mean nothing and are not a feature. They join the trees' scores only
afterwards, with weights fitted on validation data.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from ltmm.boosting import Booster, boost, load_booster
from ltmm.config import RerankerSettings
from ltmm.data.example import Dataset, Example
from ltmm.data.scores import Candidate, FactScores
from ltmm.ensemble.evidence import FEATURE_NAMES, Evidence
from ltmm.ensemble.lists import CandidateLists, contested, fit_weights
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


class Balance(NamedTuple):
    """The weights of the vote's log-share, and of the trees' score."""

    vote: float
    trees: float


_EVEN = Balance(vote=0.5, trees=0.5)


class DescribedList(NamedTuple):
    """One question's candidates."""

    words: frozenset[str]
    shapes: list[str]
    features: np.ndarray


def _describe(example: Example, scores: FactScores, candidates: list[Candidate]) -> DescribedList:
    evidence = Evidence(example, scores)
    shapes, rows = zip(*map(evidence.describe, candidates), strict=True)
    opening = {word.text for word in evidence.match.words[:2]}
    return DescribedList(evidence.match.stems | opening, list(shapes), np.array(rows, np.float32))


def _right(data: Dataset, candidates: list[list[Candidate]]) -> list[list[bool]]:
    pairs = zip(candidates, data.labels, strict=True)
    return [[candidate.answer == label.answer for candidate in found] for found, label in pairs]


def _matrix(described: list[DescribedList], shapes: list[str], words: list[str]) -> np.ndarray:
    number = {shape: n for n, shape in enumerate(shapes, 1)}
    blocks = []
    for question in described:
        asked = np.array([word in question.words for word in words], np.float32)
        kinds = np.array([number.get(shape, 0) for shape in question.shapes], np.float32)
        blocks.append(np.column_stack([kinds, question.features, np.tile(asked, (len(kinds), 1))]))
    return np.vstack(blocks)


def _vocabulary(described: list[DescribedList], lists: CandidateLists) -> tuple[list[str], list[str]]:
    """The commonest shapes of right programs, and the commonest words of questions."""
    all_shapes = (shape for question in described for shape in question.shapes)
    shapes = Counter(shape for shape, right in zip(all_shapes, lists.right, strict=True) if right)
    words = Counter(word for question in described for word in sorted(question.words) if word.isalpha())
    return [shape for shape, _ in shapes.most_common(_SHAPES)], [
        word for word, _ in words.most_common(_WORDS)
    ]


@dataclass
class Reranker:
    model: Booster
    shapes: list[str]
    words: list[str]
    weights: Balance

    @classmethod
    def _train(
        cls,
        described: list[DescribedList],
        right: list[list[bool]],
        trees: int,
        seed: int,
        start: "Reranker | None",
    ) -> "Reranker":
        if not described and start:
            return replace(start)
        if not described:
            raise LtmmError(
                "the reranker has no right and wrong programs to compare; set reranker.enabled=false"
            )
        lists = CandidateLists(right)
        shapes, words = (start.shapes, start.words) if start else _vocabulary(described, lists)
        model = boost(
            _matrix(described, shapes, words),
            lists.right,
            trees,
            seed,
            _PARAMETERS | {"objective": lists.objective},
            start.model if start else None,
            feature_name=["shape", *FEATURE_NAMES, *(f"asks_{word}" for word in words)],
            categorical_feature=["shape"],
        )
        return cls(model, shapes, words, start.weights if start else _EVEN)

    @classmethod
    def fit(
        cls,
        data: Dataset,
        scores: list[FactScores],
        candidates: list[list[Candidate]],
        settings: RerankerSettings,
        seed: int,
        start: "Reranker | None" = None,
    ) -> "Reranker":
        """Grow the trees, after any that `start` has. `calibrate` then fits the weights."""
        right = _right(data, candidates)
        chosen = contested(right)
        described = [_describe(data.examples[i], scores[i], candidates[i]) for i in chosen]
        return cls._train(described, [right[i] for i in chosen], settings.trees, seed, start)

    @classmethod
    def fit_on_folds(
        cls,
        data: Dataset,
        scores: list[FactScores],
        candidates: list[list[Candidate]],
        folds: Sequence[int],
        settings: RerankerSettings,
        seed: int,
        start: "Reranker | None" = None,
    ) -> tuple["Reranker", list[list[Candidate]]]:
        """From out-of-fold lists and each question's fold: the reranker, and those lists reranked.

        Each list is reranked by trees that did not see its fold, and the weights are fitted on that.
        """
        described = list(map(_describe, data.examples, scores, candidates))
        right, kept = _right(data, candidates), settings.candidates
        usable = contested([own[:kept] for own in right])

        def train(without: int | None) -> "Reranker":
            chosen = [i for i in usable if folds[i] != without]
            lists = [described[i] for i in chosen]
            heads = [DescribedList(one.words, one.shapes[:kept], one.features[:kept]) for one in lists]
            return cls._train(heads, [right[i][:kept] for i in chosen], settings.trees, seed, start)

        by_question: dict[int, np.ndarray] = {}
        for fold in sorted(set(folds)):
            held = [i for i, own in enumerate(folds) if own == fold]
            found = train(without=fold)._opinions([described[i] for i in held], [candidates[i] for i in held])
            by_question.update(zip(held, found, strict=True))
        opinions = [by_question[i] for i in range(len(folds))]
        reranker = train(without=None)
        reranker.weights = Balance(*fit_weights(opinions, right, reranker.weights))
        return reranker, list(map(reranker._reordered, candidates, opinions))

    def _opinions(
        self, described: list[DescribedList], candidates: list[list[Candidate]]
    ) -> list[np.ndarray]:
        """For each question, [candidates, the vote's and the trees']."""
        trees = np.asarray(self.model.predict(_matrix(described, self.shapes, self.words)))
        voted = np.log([candidate.probability + 1e-9 for found in candidates for candidate in found])
        return np.split(np.column_stack([voted, trees]), np.cumsum(list(map(len, candidates)))[:-1])

    def calibrate(self, valid: Dataset, scores: list[FactScores], candidates: list[list[Candidate]]) -> None:
        """Fit the two weights on questions that neither the generators nor the trees trained on."""
        opinions = self._opinions(list(map(_describe, valid.examples, scores, candidates)), candidates)
        self.weights = Balance(*fit_weights(opinions, _right(valid, candidates), self.weights))

    def _reordered(self, found: list[Candidate], opinions: np.ndarray) -> list[Candidate]:
        if found == [FALLBACK]:
            return found
        shares = softmax(opinions @ self.weights)
        return [found[i]._replace(probability=float(shares[i])) for i in np.argsort(-shares, kind="stable")]

    def predict(
        self, examples: list[Example], scores: list[FactScores], candidates: list[list[Candidate]]
    ) -> list[list[Candidate]]:
        opinions = self._opinions(list(map(_describe, examples, scores, candidates)), candidates)
        return list(map(self._reordered, candidates, opinions))

    def save(self, folder: Path) -> None:
        write_text(folder / "model.txt", self.model.model_to_string())
        write_versioned(
            folder / "model.json", {"shapes": self.shapes, "words": self.words, "weights": self.weights}
        )

    @classmethod
    def load(cls, folder: Path) -> "Reranker":
        stored = read_versioned(folder / "model.json", "shapes", "words", "weights")
        weights = Balance(*stored["weights"])
        return cls(load_booster(folder / "model.txt"), stored["shapes"], stored["words"], weights)
