"""Candidates of many questions laid end to end, and weights that put the right ones first."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

_LEAST_CURVATURE = 1e-4


class CandidateLists:
    def __init__(self, right: Sequence[Sequence[bool]]) -> None:
        """For each question, which of its candidates give the right answer."""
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
        shares_among_right = self.shares(np.where(self.right, scores, -np.inf))
        return shares - shares_among_right, np.maximum(shares * (1 - shares), _LEAST_CURVATURE)


def contested(right: Sequence[Sequence[bool]]) -> list[int]:
    """The questions that have both a right and a wrong candidate. The others can teach no order."""
    return [i for i, own in enumerate(right) if any(own) and not all(own)]


def fit_weights(
    opinions: Sequence[np.ndarray], right: Sequence[Sequence[bool]], prior: Sequence[float]
) -> list[float]:
    """Weights, none negative, for the columns of each question's [candidates, opinions].

    A small pull towards `prior` keeps them finite when every list can be put right.
    """
    if not (chosen := contested(right)):
        return list(prior)
    matrix, lists = np.vstack([opinions[i] for i in chosen]), CandidateLists([right[i] for i in chosen])

    def loss(weights: np.ndarray) -> float:
        return lists.loss(matrix @ weights) + np.square(weights - prior).sum()

    return minimize(loss, prior, bounds=[(0, None)] * len(prior)).x.round(4).tolist()
