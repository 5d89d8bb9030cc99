"""A network with one small layer, which chooses among candidates and `absent` by their named features."""

from dataclasses import dataclass
from typing import Any

import numpy as np

NamedFeatures = dict[str, float]


def as_matrix(rows: list[NamedFeatures], columns: dict[str, int]) -> np.ndarray:
    matrix = np.zeros((len(rows), len(columns)), np.float32)
    for row, features in zip(matrix, rows, strict=True):
        for name, value in features.items():
            if value and name in columns:
                row[columns[name]] = value
    return matrix


def _written(numbers: np.ndarray) -> str:
    return " ".join(f"{number:.3f}" for number in numbers.tolist())


@dataclass(eq=False)
class Network:
    columns: dict[str, int]
    """Each feature's row in `weights`."""
    weights: np.ndarray
    """[features, 1 + hidden]. The first column adds to the score directly."""
    output: np.ndarray
    """[hidden]"""

    def inputs(self, candidates: list[NamedFeatures]) -> np.ndarray:
        """[candidates, 1 + hidden]. Those of two sets of features add up."""
        return as_matrix(candidates, self.columns) @ self.weights

    def probabilities(self, inputs: np.ndarray, preferences: list[float] | float = 0.0) -> list[float]:
        """`absent` has the score 0, and what these leave of 1. `preferences` add to the scores."""
        scores = inputs[:, 0] + np.maximum(inputs[:, 1:], 0) @ self.output
        odds = np.exp(scores.astype(float) + preferences)
        return (odds / (1 + odds.sum())).tolist()

    def stored(self) -> dict[str, Any]:
        weights = dict(zip(self.columns, map(_written, self.weights), strict=True))
        return {"weights": weights, "output": _written(self.output)}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "Network":
        return cls(
            {name: row for row, name in enumerate(stored["weights"])},
            np.array([row.split() for row in stored["weights"].values()], np.float32),
            np.array(stored["output"].split(), np.float32),
        )
