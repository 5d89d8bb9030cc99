"""The stacker: a logistic regression on the retrievers' scores, fitted where none of them trained."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from ltmm.data.example import Label
from ltmm.data.scores import FactScores
from ltmm.errors import LtmmError
from ltmm.files import read_versioned, write_versioned


def _features(keys: list[str], members: list[FactScores]) -> np.ndarray:
    """Two columns per member: its score, and whether the fact was on its shortlist at all."""
    columns = [column for m in members for column in ([m.get(k, 0.0) for k in keys], [k in m for k in keys])]
    return np.array(columns, float).T


@dataclass
class Stacker:
    members: list[str]
    coefficients: list[float]
    intercept: float

    @classmethod
    def fit(cls, members: list[str], scores: dict[str, list[FactScores]], labels: list[Label]) -> "Stacker":
        """`scores` holds each member's scores, and the lexical ones, which name every fact."""
        pages = [list(page) for page in scores["lexical"]]
        gold = [key in label.facts for keys, label in zip(pages, labels, strict=True) for key in keys]
        if len(set(gold)) < 2:
            raise LtmmError("the stacker needs both supporting and other facts in the validation questions")
        rows = [_features(keys, [scores[name][i] for name in members]) for i, keys in enumerate(pages)]
        model = LogisticRegression(max_iter=1000).fit(np.vstack(rows), gold)
        return cls(members, model.coef_[0].tolist(), float(model.intercept_[0]))

    def predict(self, scores: dict[str, list[FactScores]]) -> list[FactScores]:
        stacked = []
        for i, page in enumerate(scores["lexical"]):
            rows = _features(list(page), [scores[name][i] for name in self.members])
            logits = rows @ self.coefficients + self.intercept
            stacked.append(dict(zip(page, logits.round(4).tolist(), strict=True)))
        return stacked

    def save(self, folder: Path) -> None:
        write_versioned(folder / "model.json", asdict(self), indent=1)

    @classmethod
    def load(cls, folder: Path) -> "Stacker":
        return cls(**read_versioned(folder / "model.json"))
