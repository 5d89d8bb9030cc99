"""The blend: each source's probability of an answer, as a logarithm, times that source's weight.

A mean of probabilities would let a source that gives none, and so seems certain, overrule all the others or
none of them. In logarithms its choice is worth a fixed bonus, which a sure enough rival can outweigh.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from ltmm.data.scores import Candidate
from ltmm.ensemble.lists import fit_weights
from ltmm.ensemble.vote import FALLBACK
from ltmm.program.language import Result

# Added to every probability, so that no source can veto an answer by leaving it out.
_FLOOR = 0.02
_PRIOR_WEIGHT = 0.5


class Pool(NamedTuple):
    """One question's distinct answers."""

    candidates: list[Candidate]
    """Each answer, written as the likeliest of its programs."""
    opinions: np.ndarray  # [answers, sources]; 0 where a source does not give the answer.

    @classmethod
    def of(cls, lists: Sequence[list[Candidate]]) -> "Pool":
        """From each source's candidates."""
        likeliest: dict[Result, Candidate] = {}
        for candidate in sorted((one for found in lists for one in found), key=lambda one: -one.probability):
            likeliest.setdefault(candidate.answer, candidate)
        row = {answer: position for position, answer in enumerate(likeliest)}
        probabilities = np.zeros((max(len(row), 1), len(lists)))
        for source, found in enumerate(lists):
            for candidate in found:
                probabilities[row[candidate.answer], source] += candidate.probability
        return cls(list(likeliest.values()) or [FALLBACK], np.log1p(probabilities / _FLOOR))

    def ranked(self, weights: Sequence[float]) -> list[Candidate]:
        shares = softmax(self.opinions @ weights)
        order = np.argsort(-shares, kind="stable")
        return [self.candidates[i]._replace(probability=float(shares[i])) for i in order]


def fit_blend(pools: Sequence[Pool], answers: Sequence[Result]) -> list[float]:
    pairs = zip(pools, answers, strict=True)
    right = [[candidate.answer == answer for candidate in pool.candidates] for pool, answer in pairs]
    sources = pools[0].opinions.shape[1]
    return fit_weights([pool.opinions for pool in pools], right, [_PRIOR_WEIGHT] * sources)


def cross_validated(
    pools: Sequence[Pool], answers: Sequence[Result], folds: Sequence[int]
) -> list[list[Candidate]]:
    """Each question ranked by weights that were fitted on the other folds."""
    weights = {}
    for fold in set(folds):
        others = [i for i, own in enumerate(folds) if own != fold]
        weights[fold] = fit_blend([pools[i] for i in others], [answers[i] for i in others])
    return [pool.ranked(weights[fold]) for pool, fold in zip(pools, folds, strict=True)]
