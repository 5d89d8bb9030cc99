import numpy as np
import pytest

from ltmm.config import LexicalSettings
from ltmm.data.example import Dataset, Label
from ltmm.data.scores import top_facts
from ltmm.ensemble.stacker import Stacker
from ltmm.evaluation.metrics import retrieval
from ltmm.retrievers.contextual import windows
from ltmm.retrievers.lexical import LexicalRetriever


@pytest.mark.parametrize(
    ("count", "starts"), [(3, [0]), (8, [0]), (9, [0, 4]), (12, [0, 4]), (17, [0, 4, 8, 12])]
)
def test_windows_of_eight_step_by_four_to_the_end(count, starts):
    assert windows(list(range(count)), 8) == [list(range(start, min(start + 8, count))) for start in starts]


def test_the_lexical_retriever_learns(task):
    _, _, valid, scores = task
    assert retrieval(scores, valid.labels)["recall@3"] > 0.95


def test_training_scores_do_not_depend_on_their_own_pages_labels(task):
    data, scores, _, _ = task
    wrong = [Label(label.program, label.answer, frozenset({"text_0"})) for label in data.labels[:4]]
    _, changed = LexicalRetriever.fit(
        Dataset(data.examples, wrong + data.labels[4:]), LexicalSettings(trees=20), 0
    )
    assert changed[:4] == scores[:4]
    assert changed[4:] != scores[4:]


def test_the_stacker_trusts_the_better_member(tmp_path):
    random, keys = np.random.default_rng(0), "abcdefgh"
    labels = [Label((), 0.0, frozenset(random.choice(list(keys), 1))) for _ in range(200)]
    scores = {
        name: [{key: signal * (key in label.facts) + random.normal() for key in keys} for label in labels]
        for name, signal in {"lexical": 0, "good": 5}.items()
    }
    Stacker.fit(["lexical", "good"], scores, labels).save(tmp_path)
    stacked = retrieval(Stacker.load(tmp_path).predict(scores), labels, positive_only=True)
    assert min(stacked.values()) > 0.95


def test_stack_positive_keeps_at_least_the_best():
    assert top_facts({"a": -2.0, "b": -1.0}, 3, positive_only=True) == ["b"]
