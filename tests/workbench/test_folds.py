import json
import shutil
from pathlib import Path

import pytest

import ltmm

FOLDS = ["split.method=kfold", "split.folds=3"]


@pytest.fixture(scope="module")
def folded(small, lean, tmp_path_factory):
    folder = tmp_path_factory.mktemp("folded")
    ltmm.Pipeline(ltmm.load_config("demo", [*lean, *FOLDS]), small, folder).run()
    return folder


@pytest.fixture
def again(folded, small, lean, tmp_path):
    """Runs the pipeline on a copy, at `again.run`."""

    def again(*overrides, goal="submit", **options):
        return ltmm.Pipeline(
            ltmm.load_config("demo", [*lean, *FOLDS, *overrides]), small, again.run, **options
        ).run(goal)

    again.run = shutil.copytree(folded, tmp_path / "run")
    return again


def trained_at(run):
    return {
        str(path.relative_to(run)): path.stat().st_mtime_ns
        for path in run.glob("folds/*/models/*/member.json")
    }


def test_every_question_is_answered_by_the_fold_that_held_out_its_page(folded, small, load):
    examples = ltmm.read_examples(small / "train.json") + ltmm.read_examples(small / "dev.json")
    folds = load(folded / "split.json")["folds"]
    assert sorted(key for fold in folds for key in fold) == sorted(example.id for example in examples)
    for number, ids in enumerate(folds):
        own = folded / "folds" / str(number)
        trained = set(load(own / "split.json")["train"])
        assert not {e.page for e in examples if e.id in trained} & {e.page for e in examples if e.id in ids}
        for member in "lexical", "baseline", "lstm":
            joined = load(folded / f"outputs/valid/{member}.json")["outputs"]
            assert {key: joined[key] for key in ids} == load(own / f"outputs/valid/{member}.json")["outputs"]
    metrics = load(folded / "metrics.json")["valid"]
    assert metrics["questions"] == len(examples) == len(ltmm.Results(folded).questions)
    assert load(folded / "models/vote/model.json")["weights"] == {
        "lstm": max(metrics["generators"]["lstm"]["execution_accuracy"], 1e-6)
    }


def test_a_test_question_gets_the_mean_of_the_folds(folded, small, load):
    example = ltmm.read_examples(small / "test.json")[0]
    by_fold = [ltmm.Ensemble(folded / "folds" / str(n)).outputs([example])["lexical"][0] for n in range(3)]
    mean = {key: sum(scores[key] for scores in by_fold) / 3 for key in by_fold[0]}
    assert by_fold[0] != by_fold[1]
    assert load(folded / "outputs/test/lexical.json")["outputs"][example.id] == pytest.approx(mean, abs=1e-4)

    ensemble = ltmm.Ensemble(folded)
    outputs = ensemble.outputs([example])
    best = outputs["lstm"][0][0]
    lists = [fold.predict([example], outputs)[0] for fold in ensemble.members["lstm"].folds]
    shares = [one.probability for found in lists for one in found if one.program == best.program]
    assert best.probability == pytest.approx(sum(shares) / 3, rel=1e-3)


def test_the_run_and_its_export_predict_as_the_submission(folded, small, tmp_path):
    ltmm.export(folded, tmp_path / "export")
    for model in folded, tmp_path / "export":
        ltmm.predict(small / "test.json", model, tmp_path / "out.json")
        assert (tmp_path / "out.json").read_text() == (folded / "predictions.json").read_text()


def test_a_fold_from_another_machine_is_not_trained_again(manual, ltmm_command, desk, folded, lean):
    whole, one = (block.strip() for block in manual("workbench", "sh")[:2])
    settings = ["--profile=demo", "--data=data/sample"]
    ltmm_command(one.replace("train", f"train {' '.join(map(repr, lean))}"), *settings)
    run = Path("checkpoints/folds")
    assert [path.name for path in run.iterdir()] == ["folds"]
    for number in "02":
        shutil.copytree(folded / "folds" / number, run / "folds" / number)
    before = trained_at(run)
    ltmm_command(whole.replace("submit", f"submit {' '.join(map(repr, lean))}"), *settings)
    assert trained_at(run) == before
    assert (run / "predictions.json").read_text() == (folded / "predictions.json").read_text()


def test_a_fold_that_was_trained_again_is_joined_again(again):
    with pytest.raises(ltmm.LtmmError, match="folds/0/models/lstm: warmup was"):
        again("generator.warmup=0.1")
    again("generator.warmup=0.1", "split.fold=2", goal="train", redo=True)
    with pytest.raises(ltmm.LtmmError, match="folds/2/models/lstm: has changed since the folds were joined"):
        ltmm.Ensemble(again.run)
    before = trained_at(again.run)
    again("generator.warmup=0.1", redo=True)
    made = {name for name, time in trained_at(again.run).items() if time != before[name]}
    assert made == {f"folds/{n}/models/{name}/member.json" for n in (0, 1) for name in ("lstm", "vote")}
    assert ltmm.Ensemble(again.run).final == "reranker"


def test_edited_folds_are_followed_and_checked(again, load):
    split = load(again.run / "split.json")
    split["folds"][0].append(split["folds"][1][0])
    (again.run / "split.json").write_text(json.dumps(split))
    with pytest.raises(ltmm.LtmmError, match="is in its folds twice"):
        again()
    split["folds"][1].pop(0)
    (again.run / "split.json").write_text(json.dumps(split))
    with pytest.raises(ltmm.LtmmError, match="its questions was"):
        again()
    dropped = split["folds"][2].pop()
    (again.run / "split.json").write_text(json.dumps(split))
    own = again("split.fold=0", goal="split", redo=True)
    assert set(own["valid"]) == set(split["folds"][0])
    assert dropped not in own["train"]


def test_a_fold_must_exist():
    with pytest.raises(ltmm.LtmmError, match="must be from 0 to 2"):
        ltmm.load_config("demo", [*FOLDS, "split.fold=3"])


def test_folds_blend_with_a_run_of_any_split(folded, finished, tmp_path, load):
    metrics = ltmm.blend([folded, finished], tmp_path / "blend")
    assert metrics["valid"]["questions"] == len(load(finished / "split.json")["valid"])


def test_an_interrupted_retraining_leaves_no_old_fold(again, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("ltmm.pipeline.builders.Builders.fit_member", interrupt)
    with pytest.raises(KeyboardInterrupt):
        again(retrain=["lstm"])
    assert not list(again.run.glob("folds/*/models/lstm"))
    assert not (again.run / "model.json").exists()
