"""The composer's two models. They are cross-validated, so that training questions get honest hints too."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.model_selection import GroupKFold

from ltmm.boosting import Booster, boost, load_booster
from ltmm.data.example import Dataset, Example, page_groups
from ltmm.data.match import Match
from ltmm.data.scores import FactScores
from ltmm.data.shapes import shape, standard
from ltmm.ensemble.composer.hints import Hints
from ltmm.ensemble.composer.offers import FEATURE_NAMES, Offers, offers
from ltmm.ensemble.composer.wording import ShapeModel, common_shapes, terms
from ltmm.ensemble.evidence import Evidence
from ltmm.errors import LtmmError
from ltmm.files import write_text

_FOLDS, _TREES = 4, 250
_PARAMETERS = {
    "objective": "binary",
    "learning_rate": 0.07,
    "num_leaves": 47,
    "min_data_in_leaf": 30,
    "feature_fraction": 0.4,
    "lambda_l2": 10,
    "max_bin": 63,
}
_OPERAND_TREES = "operands.txt"


def _terms(examples: list[Example], scores: list[FactScores]) -> list[list[str]]:
    return list(map(terms, map(Match, examples), scores))


def _offers(
    examples: list[Example], scores: list[FactScores], shapes: list[dict[str, float]]
) -> list[Offers]:
    return list(map(offers, map(Evidence, examples, scores), scores, shapes))


def _hints(trees: Booster, shapes: list[dict[str, float]], offered: list[Offers]) -> Iterator[Hints]:
    matrix = np.vstack([own.features for own in offered])
    logits = iter(np.asarray(trees.predict(matrix, raw_score=True)).tolist() if len(matrix) else [])
    for probabilities, own in zip(shapes, offered, strict=True):
        yield Hints(probabilities, own.texts, {key: next(logits) for key in own.texts})


@dataclass
class Composer:
    shapes: ShapeModel
    operands: Booster

    @classmethod
    def fit(cls, data: Dataset, scores: list[FactScores], seed: int) -> tuple["Composer", list[Hints]]:
        """The composer, and out-of-fold hints for the questions that it was fitted on."""
        gold = [shape(standard(label.program)) for label in data.labels]
        known, questions = common_shapes([name for name, _ in gold]), _terms(data.examples, scores)
        groups, everything = page_groups(data.examples), range(len(gold))
        if not known or len(set(groups)) < _FOLDS:
            raise LtmmError(f"reranker.compose needs programs over the numbers of at least {_FOLDS} pages")
        folds = list(GroupKFold(_FOLDS).split(groups, groups=groups))

        def fit_shapes(chosen: Sequence[int]) -> ShapeModel:
            return ShapeModel.fit([questions[i] for i in chosen], [gold[i][0] for i in chosen], known, seed)

        shapes: dict[int, dict[str, float]] = {}
        for seen, held in folds:
            shapes.update(zip(held, fit_shapes(seen).predict([questions[i] for i in held]), strict=True))
        offered = _offers(data.examples, scores, [shapes[i] for i in everything])

        def fit_operands(chosen: Sequence[int]) -> Booster:
            is_used = np.array([key in gold[i][1] for i in chosen for key in offered[i].texts])
            if not is_used.any():
                raise LtmmError("reranker.compose finds too few of the programs' operands on their pages")
            matrix = np.vstack([offered[i].features for i in chosen])
            return boost(matrix, is_used, _TREES, seed, _PARAMETERS, feature_name=list(FEATURE_NAMES))

        hints: dict[int, Hints] = {}
        for seen, held in folds:
            found = _hints(fit_operands(seen), [shapes[i] for i in held], [offered[i] for i in held])
            hints.update(zip(held, found, strict=True))
        return cls(fit_shapes(everything), fit_operands(everything)), [hints[i] for i in everything]

    def hints(self, examples: list[Example], scores: list[FactScores]) -> list[Hints]:
        shapes = self.shapes.predict(_terms(examples, scores))
        return list(_hints(self.operands, shapes, _offers(examples, scores, shapes)))

    def save(self, folder: Path) -> None:
        self.shapes.save(folder)
        write_text(folder / _OPERAND_TREES, self.operands.model_to_string())

    @classmethod
    def load(cls, folder: Path) -> "Composer":
        return cls(ShapeModel.load(folder), load_booster(folder / _OPERAND_TREES))
