import numpy as np
import pytest

from ltmm.config import RerankerSettings
from ltmm.data.scores import Candidate
from ltmm.ensemble.lists import CandidateLists
from ltmm.ensemble.reranker import Balance, Reranker
from ltmm.ensemble.vote import FALLBACK
from ltmm.evaluation.metrics import candidate_accuracy
from ltmm.program.execute import execute
from ltmm.program.language import Step, unparse


def proposals(data, right_share):
    """The gold program, after one with its first operands swapped or another operation."""
    lists = []
    for example, label in zip(data.examples, data.labels, strict=True):
        (operator, left, right), *rest = label.program
        other = {"add": "subtract", "table_average": "table_max"}.get(operator)
        wrong = (Step(other, left, right) if other else Step(operator, right, left), *rest)
        shares = {wrong: 1 - right_share, label.program: right_share}
        lists.append([Candidate(unparse(p), execute(p, example.page.table), s) for p, s in shares.items()])
    return lists


def test_overrules_a_vote_that_validation_shows_to_be_wrong(task, tmp_path):
    data, scores, valid, valid_scores = task
    reranker = Reranker.fit(data, scores, proposals(data, 0.5), RerankerSettings(trees=60), seed=0)
    voted = proposals(valid, 0.3)

    def accuracy(model):
        return candidate_accuracy(model.predict(valid.examples, valid_scores, voted), valid)[
            "execution_accuracy"
        ]

    reranker.weights = Balance(vote=1, trees=0)
    assert accuracy(reranker) == 0
    reranker.calibrate(valid, valid_scores, voted)
    reranker.save(tmp_path)
    assert accuracy(Reranker.load(tmp_path)) == accuracy(reranker) > 0.95
    assert reranker.predict(valid.examples[:1], valid_scores[:1], [[FALLBACK]]) == [[FALLBACK]]


def test_the_objective_is_the_losss_gradient():
    lists, scores = CandidateLists([[True, False, True], [False, True]]), np.array([0.3, 1.0, -0.5, 2.0, 0.1])
    slopes = [(lists.loss(scores + 1e-6 * step) - lists.loss(scores)) / 1e-6 for step in np.eye(5)]
    assert lists.objective(scores, None)[0] == pytest.approx(slopes, abs=1e-4)
