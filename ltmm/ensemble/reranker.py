"""The reranker: LightGBM checks each of the vote's candidates against the question and the page.

Without folds, it learns from a generator's candidates for the training questions, or from the composer's. The
generator has seen those questions, so its probabilities there mean nothing and are not a feature. They join
the trees' scores only afterwards, with weights fitted on validation data.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from ltmm.boosting import Booster, boost, load_booster
from ltmm.config import RerankerSettings
from ltmm.data.example import Dataset, Example, Label
from ltmm.data.scores import Candidate, FactScores
from ltmm.ensemble.composer.hints import Hints
from ltmm.ensemble.composer.model import Composer
from ltmm.ensemble.described import DescribedList, TreeColumns, describe
from ltmm.ensemble.lists import CandidateLists, contested, fit_weights
from ltmm.ensemble.vote import FALLBACK
from ltmm.errors import LtmmError
from ltmm.files import read_versioned, write_text, write_versioned
from ltmm.program.compare import signature
from ltmm.program.language import Result, parse

_PARAMETERS = {
    "learning_rate": 0.07,
    "num_leaves": 63,
    "extra_trees": True,
    "feature_fraction": 0.3,
    "lambda_l2": 5,
    "max_bin": 63,
    "feature_pre_filter": False,
}
# The composer's programs that join the vote's, and the share that is added so that one without votes can win.
_COMPOSED, _UNVOTED_SHARE = 32, 1e-3


class Balance(NamedTuple):
    """The weights of the vote's log-share, and of the trees' score."""

    vote: float
    trees: float


_EVEN = Balance(vote=0.5, trees=0.5)


class Judged(NamedTuple):
    """One question's candidates, with [candidates, the vote's opinion and the trees']."""

    candidates: list[Candidate]
    opinions: np.ndarray

    @classmethod
    def by_program(cls, candidates: list[Candidate], trees: np.ndarray) -> "Judged":
        voted = np.log([candidate.probability + 1e-9 for candidate in candidates])
        return cls(candidates, np.column_stack([voted, trees]))

    @classmethod
    def by_answer(cls, candidates: list[Candidate], trees: np.ndarray) -> "Judged":
        """Each answer is written as its first program, which is the vote's if the vote has one."""
        groups: dict[Result, list[int]] = defaultdict(list)
        for position, candidate in enumerate(candidates):
            groups[candidate.answer].append(position)
        shares = np.array([sum(candidates[i].probability for i in group) for group in groups.values()])
        pooled = [np.logaddexp.reduce(trees[group]) for group in groups.values()]
        firsts = [candidates[group[0]] for group in groups.values()]
        return cls(firsts, np.column_stack([np.log(shares + _UNVOTED_SHARE), pooled]))

    def ranked(self, weights: Balance) -> list[Candidate]:
        if self.candidates == [FALLBACK]:
            return self.candidates
        shares = softmax(self.opinions @ weights)
        order = np.argsort(-shares, kind="stable")
        return [self.candidates[i]._replace(probability=float(shares[i])) for i in order]


def _right(lists: Sequence[list[Candidate]], labels: Sequence[Label]) -> list[list[bool]]:
    pairs = zip(lists, labels, strict=True)
    return [[candidate.answer == label.answer for candidate in found] for found, label in pairs]


def _fitted_weights(judged: list[Judged], labels: list[Label], prior: Balance) -> Balance:
    right = _right([own.candidates for own in judged], labels)
    return Balance(*fit_weights([own.opinions for own in judged], right, prior))


def _extended(example: Example, given: list[Candidate], hints: Hints | None, count: int) -> list[Candidate]:
    """The given candidates, and then those of the composer that they lack."""
    if hints is None:
        return given
    real = [candidate for candidate in given if candidate != FALLBACK]
    known = {signature(parse(candidate.program)) for candidate in real}
    composed = hints.programs(example.page.table, count)
    return real + [new for new in composed if signature(parse(new.program)) not in known] or [FALLBACK]


def _described(
    examples: list[Example],
    scores: list[FactScores],
    voted: list[list[Candidate]],
    hints: Sequence[Hints | None],
) -> list[DescribedList]:
    return [
        describe(example, own_scores, _extended(example, given, own_hints, _COMPOSED), own_hints)
        for example, own_scores, given, own_hints in zip(examples, scores, voted, hints, strict=True)
    ]


def _hints(
    composer: Composer | None, examples: list[Example], scores: list[FactScores]
) -> Sequence[Hints | None]:
    return composer.hints(examples, scores) if composer else [None] * len(examples)


def _fit_composer(
    data: Dataset, scores: list[FactScores], settings: RerankerSettings, seed: int, start: "Reranker | None"
) -> tuple[Composer | None, Sequence[Hints | None]]:
    """Trees that grow on keep their composer, whose hints are their features."""
    if settings.compose and not start:
        return Composer.fit(data, scores, seed)
    composer = start.composer if start else None
    return composer, _hints(composer, data.examples, scores)


@dataclass
class Reranker:
    model: Booster
    columns: TreeColumns
    weights: Balance
    composer: Composer | None

    @classmethod
    def _train(
        cls,
        described: list[DescribedList],
        labels: list[Label],
        composer: Composer | None,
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
        lists, composed = (
            CandidateLists(_right([own.candidates for own in described], labels)),
            bool(composer),
        )
        columns = start.columns if start else TreeColumns.commonest(described, lists.right, composed)
        model = boost(
            columns.matrix(described),
            lists.right,
            trees,
            seed,
            _PARAMETERS | {"objective": lists.objective},
            start.model if start else None,
            feature_name=columns.names(composed),
            categorical_feature=["shape"],
        )
        return cls(model, columns, start.weights if start else _EVEN, composer)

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
        composer, hints = _fit_composer(data, scores, settings, seed, start)
        questions = zip(data.examples, candidates, hints, strict=True)
        lists = [_extended(example, given, own, settings.candidates) for example, given, own in questions]
        chosen = contested(_right(lists, data.labels))
        described = [describe(data.examples[i], scores[i], lists[i], hints[i]) for i in chosen]
        return cls._train(described, [data.labels[i] for i in chosen], composer, settings.trees, seed, start)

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
        composer, hints = _fit_composer(data, scores, settings, seed, start)
        described = _described(data.examples, scores, candidates, hints)
        pairs = zip(described, candidates, strict=True)
        heads = [own.shortened(settings.candidates, len(voted)) for own, voted in pairs]
        usable = contested(_right([own.candidates for own in heads], data.labels))

        def train(without: int | None) -> "Reranker":
            chosen = [i for i in usable if folds[i] != without]
            labels = [data.labels[i] for i in chosen]
            return cls._train([heads[i] for i in chosen], labels, composer, settings.trees, seed, start)

        by_question: dict[int, Judged] = {}
        for fold in sorted(set(folds)):
            held = [i for i, own in enumerate(folds) if own == fold]
            by_question.update(
                zip(held, train(without=fold)._score([described[i] for i in held]), strict=True)
            )
        judged = [by_question[i] for i in range(len(folds))]
        reranker = train(without=None)
        reranker.weights = _fitted_weights(judged, data.labels, reranker.weights)
        return reranker, [own.ranked(reranker.weights) for own in judged]

    def _score(self, described: list[DescribedList]) -> list[Judged]:
        lists = [own.candidates for own in described]
        trees = np.asarray(self.model.predict(self.columns.matrix(described)))
        judge = Judged.by_answer if self.composer else Judged.by_program
        return list(map(judge, lists, np.split(trees, np.cumsum(list(map(len, lists)))[:-1])))

    def _judge(
        self, examples: list[Example], scores: list[FactScores], candidates: list[list[Candidate]]
    ) -> list[Judged]:
        return self._score(_described(examples, scores, candidates, _hints(self.composer, examples, scores)))

    def calibrate(self, valid: Dataset, scores: list[FactScores], candidates: list[list[Candidate]]) -> None:
        """Fit the two weights on questions that neither the generators nor the trees trained on."""
        judged = self._judge(valid.examples, scores, candidates)
        self.weights = _fitted_weights(judged, valid.labels, self.weights)

    def predict(
        self, examples: list[Example], scores: list[FactScores], candidates: list[list[Candidate]]
    ) -> list[list[Candidate]]:
        return [own.ranked(self.weights) for own in self._judge(examples, scores, candidates)]

    def save(self, folder: Path) -> None:
        write_text(folder / "model.txt", self.model.model_to_string())
        stored = asdict(self.columns) | {"weights": self.weights, "composes": bool(self.composer)}
        write_versioned(folder / "model.json", stored)
        if self.composer:
            self.composer.save(folder)

    @classmethod
    def load(cls, folder: Path) -> "Reranker":
        stored = read_versioned(folder / "model.json", "shapes", "words", "weights")
        return cls(
            load_booster(folder / "model.txt"),
            TreeColumns(stored["shapes"], stored["words"]),
            Balance(*stored["weights"]),
            Composer.load(folder) if stored.get("composes") else None,
        )
