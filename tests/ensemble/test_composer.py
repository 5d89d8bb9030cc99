import json
from dataclasses import replace

import numpy as np
import pytest

import ltmm
from ltmm.config import RerankerSettings
from ltmm.data.example import Dataset, Example, Page
from ltmm.data.operands import operand_key
from ltmm.data.scores import Candidate
from ltmm.ensemble.composer.hints import Hints
from ltmm.ensemble.composer.model import Composer
from ltmm.ensemble.reranker import Balance, Judged, Reranker
from ltmm.ensemble.vote import FALLBACK
from ltmm.evaluation.metrics import candidate_accuracy
from ltmm.program.language import parse

COMPOSING = RerankerSettings(compose=True, trees=40, candidates=8)
GENERATOR_ALONE = [
    *(f"retrievers.{name}=null" for name in ("baseline", "prompt", "contextual")),
    *(f"generators.{name}=null" for name in ("numbers_only", "transformer")),
    "generator.epochs=1",
    "split.method=official",
]


def first(task, count):
    data, scores, *_ = task
    return Dataset(data.examples[:count], data.labels[:count]), scores[:count]


@pytest.fixture(scope="module")
def reranker(task):
    data, scores = first(task, 240)
    return Reranker.fit(data, scores, [[] for _ in scores], COMPOSING, seed=0)


def test_answers_what_no_generator_proposed_and_reloads(reranker, task, tmp_path):
    _, _, valid, scores = task
    voted = [[Candidate("add(const_1, const_9)", 10.0, 1.0)] for _ in scores]
    calibrated = replace(reranker)
    calibrated.calibrate(valid, scores, voted)
    ranked = calibrated.predict(valid.examples, scores, voted)
    assert candidate_accuracy(ranked, valid)["execution_accuracy"] > 0.8
    calibrated.save(tmp_path)
    assert Reranker.load(tmp_path).predict(valid.examples, scores, voted) == ranked

    (tmp_path / "shapes.safetensors").write_bytes(b"damaged")
    with pytest.raises(ltmm.LtmmError, match=r"shapes\.safetensors: cannot be loaded"):
        Reranker.load(tmp_path)


def test_a_training_questions_hints_come_from_models_that_did_not_see_it(task):
    data, scores = first(task, 60)
    data.examples[0] = replace(data.examples[0], question="a wording that no other has")
    data.labels[0] = replace(data.labels[0], program=parse("exp(7, 5)"))
    composer, out_of_fold = Composer.fit(data, scores, seed=0)
    [seen] = composer.hints(data.examples[:1], scores[:1])
    assert out_of_fold[0].shapes["exp 0 1"] < 0.5 < seen.shapes["exp 0 1"]


def test_the_likeliest_shape_gets_the_likeliest_operands_and_every_program_runs():
    logits = {"120": 3.0, "0": 1.0, "80": 2.0}
    texts = {operand_key(text): text for text in logits}
    shapes = {"divide 0 1": 0.9, "add 0 1": 0.09, "table_sum 0": 0.01}
    hints = Hints(shapes, texts, {key: logits[text] for key, text in texts.items()})
    programs = [candidate.program for candidate in hints.programs([], count=99)]
    assert programs[:3] == ["divide(120, 80)", "divide(80, 120)", "divide(0, 120)"]
    assert len(programs) == 4 + 3
    assert len(hints.programs([], count=2)) == 2


def test_programs_of_one_answer_pool_their_scores_under_the_votes_spelling():
    candidates = [Candidate("a", 1.0, 0.5), Candidate("b", 2.0, 0.5), Candidate("c", 2.0, 0.0)]
    ranked = Judged.by_answer(candidates, np.zeros(3)).ranked(Balance(vote=1, trees=1))
    assert [(found.program, round(found.probability, 2)) for found in ranked] == [("b", 0.67), ("a", 0.33)]


@pytest.mark.parametrize(
    ("text", "has_a_program"),
    [((), False), (("no figures here .",), False), ((" , ".join(map(str, range(5000, 9000))),), True)],
)
def test_pages_with_no_numbers_or_with_thousands(reranker, text, has_a_program):
    example = Example("odd", "what was the change?", Page(text, (), ()))
    [found] = reranker.predict([example], [{"text_0": 1.0} if text else {}], [[FALLBACK]])
    assert (found != [FALLBACK]) == has_a_program


def test_one_shape_is_enough_and_too_few_pages_are_named(task):
    data, scores = first(task, 40)
    same = Dataset(data.examples, [replace(label, program=label.program[:1]) for label in data.labels])
    chosen = [i for i, label in enumerate(same.labels) if label.program[0].operator == "subtract"]
    one_shape = same.select([same.examples[i].id for i in chosen])
    _, hints = Composer.fit(one_shape, [scores[i] for i in chosen], seed=0)
    assert all(own.shapes["subtract 0 1"] > 0.5 for own in hints)
    with pytest.raises(ltmm.LtmmError, match="at least 4 pages"):
        Composer.fit(*first(task, 3), seed=0)
    unfounded = [replace(label, program=parse("add(0.123, 0.456)")) for label in data.labels]
    with pytest.raises(ltmm.LtmmError, match="too few of the programs' operands"):
        Composer.fit(Dataset(data.examples, unfounded), scores, seed=0)


def test_it_is_turned_on_in_a_finished_run_exported_and_trained_on(submit, run, small, tmp_path):
    assert submit("reranker.compose=true") == {"reranker"}
    ltmm.export(run, tmp_path / "export")
    ltmm.predict(small / "test.json", tmp_path / "export", tmp_path / "out.json")
    assert (tmp_path / "out.json").read_text() == (run / "predictions.json").read_text()

    starting = [*GENERATOR_ALONE, f"generator.start_from={tmp_path / 'export'}"]
    with pytest.raises(ltmm.LtmmError, match=r"set reranker\.compose=true"):
        ltmm.Pipeline(ltmm.load_config("demo", starting), small, tmp_path / "tuned").run("train")
    assert not (tmp_path / "tuned" / "models").exists()
    config = ltmm.load_config("demo", [*starting, "reranker.compose=true"])
    ltmm.Pipeline(config, small, tmp_path / "tuned").run("train")
    old, new = (ltmm.Ensemble(folder).members["reranker"].model for folder in (run, tmp_path / "tuned"))
    assert new.model.num_trees() > old.model.num_trees()
    assert new.composer.shapes.shapes == old.composer.shapes.shapes


def test_with_folds(small, tmp_path):
    settings = [*GENERATOR_ALONE, "split.method=kfold", "split.folds=2", "reranker.compose=true"]
    figures = ltmm.Pipeline(ltmm.load_config("demo", settings), small, tmp_path).run()["valid"]["generators"]
    assert figures["reranker"]["execution_accuracy"] > figures["vote"]["execution_accuracy"] + 0.2
    assert json.loads((tmp_path / "models/reranker/model.json").read_text())["composes"]
