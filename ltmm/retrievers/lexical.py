"""A LightGBM retriever on word overlap. It shortlists facts for the neural retrievers.

It is cheap enough to cross-validate, so it also gives the training questions scores from a model that
never saw their pages. The other models draw their distractors from those.
"""

from pathlib import Path

import numpy as np
from sklearn.model_selection import GroupKFold

from ltmm.boosting import Booster, boost, load_booster
from ltmm.config import LexicalSettings
from ltmm.data.example import Dataset, Example, page_groups
from ltmm.data.facts import render
from ltmm.data.scores import FactScores
from ltmm.errors import LtmmError
from ltmm.files import write_text
from ltmm.retrievers.lexical_features import FEATURE_NAMES, features

_PARAMETERS = {
    "objective": "binary",
    "learning_rate": 0.07,
    "num_leaves": 47,
    "min_data_in_leaf": 30,
    "feature_fraction": 0.4,
    "lambda_l2": 10,
    "max_bin": 63,
}


def _score(model: Booster, examples: list[Example], rows: list[np.ndarray]) -> list[FactScores]:
    filled = [matrix for matrix in rows if len(matrix)]
    logits = iter(np.asarray(model.predict(np.vstack(filled), raw_score=True)).tolist() if filled else [])
    return [{fact.key: round(next(logits), 4) for fact in render(e.page).items} for e in examples]


class LexicalRetriever:
    def __init__(self, model: Booster) -> None:
        self.model = model

    @classmethod
    def fit(
        cls, data: Dataset, settings: LexicalSettings, seed: int, start: "LexicalRetriever | None" = None
    ) -> tuple["LexicalRetriever", list[FactScores]]:
        """The retriever, and out-of-fold scores for the questions that it was fitted on."""
        rows = [features(example) for example in data.examples]
        gold = [
            np.array([fact.key in label.facts for fact in render(example.page).items], bool)
            for example, label in zip(data.examples, data.labels, strict=True)
        ]
        groups = page_groups(data.examples)
        if len({group for group, marks in zip(groups, gold, strict=True) if marks.any()}) < settings.folds:
            raise LtmmError(
                f"training needs at least {settings.folds} pages with supporting facts; "
                "add some, or lower lexical.folds"
            )

        def train(chosen: list[int]) -> Booster:
            matrix = np.vstack([rows[i] for i in chosen if len(rows[i])])
            targets = np.concatenate([gold[i] for i in chosen])
            return boost(
                matrix,
                targets,
                settings.trees,
                seed,
                _PARAMETERS,
                start.model if start else None,
                feature_name=list(FEATURE_NAMES),
            )

        scores: dict[int, FactScores] = {}
        for fit, held in GroupKFold(settings.folds).split(groups, groups=groups):
            found = _score(train(fit), [data.examples[i] for i in held], [rows[i] for i in held])
            scores.update(zip(held, found, strict=True))
        everything = list(range(len(rows)))
        return cls(train(everything)), [scores[i] for i in everything]

    def predict(self, examples: list[Example]) -> list[FactScores]:
        return _score(self.model, examples, [features(example) for example in examples])

    def save(self, folder: Path) -> None:
        write_text(folder / "model.txt", self.model.model_to_string())

    @classmethod
    def load(cls, folder: Path) -> "LexicalRetriever":
        return cls(load_booster(folder / "model.txt"))
