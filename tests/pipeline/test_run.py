import json
import shutil
import zipfile

import pytest
import torch
from forked import run_script
from safetensors.torch import load_file

from ltmm import LtmmError, Pipeline, evaluate, load_config
from ltmm.cli import main
from ltmm.pipeline.run import Run


@pytest.fixture
def again(quick, small, run):
    """Runs the pipeline in the finished run's folder, and returns the stages that it made."""

    def again(*overrides, data=small, redo=False):
        before = {
            name: (run / name).stat().st_mtime_ns for name in Run(run).read().entries if (run / name).exists()
        }
        Pipeline(load_config("demo", [*quick, *overrides]), data, run, redo).run()
        return {
            name for name in Run(run).read().entries if (run / name).stat().st_mtime_ns != before.get(name)
        }

    return again


def edited(small, tmp_path, split, change):
    folder = shutil.copytree(small, tmp_path / "data")
    records = json.loads((folder / f"{split}.json").read_text())
    for record in records:
        change(record)
    (folder / f"{split}.json").write_text(json.dumps(records))
    return folder


def test_what_a_run_holds(finished, small, quick):
    metrics = json.loads((finished / "metrics.json").read_text())
    scores = evaluate(finished / "predictions.json", small / "test.json")
    assert scores.items() <= metrics["test"].items()
    assert scores["invalid"] == 0
    assert len(list(finished.glob("models/*/model.safetensors"))) == 6
    assert not list(finished.rglob("*.ckpt"))
    assert load_config(finished / "config.yaml") == load_config("demo", quick)
    for folder, count in (finished, 24), (finished / "private_test", 8):
        with zipfile.ZipFile(folder / "submission.zip") as archive:
            assert archive.read("predictions.json") == (folder / "predictions.json").read_bytes()
            assert len(json.loads(archive.read("predictions.json"))) == count


def test_finished_stages_are_skipped(again):
    assert again() == set()


def test_changed_settings_are_refused_and_then_kept_aside(again, run, finished):
    with pytest.raises(LtmmError, match=r"models/lstm: epochs was 2 and is now 1.*--redo"):
        again("generators.lstm.epochs=1")
    assert (run / "config.yaml").read_text() == (finished / "config.yaml").read_text()

    made = again("generators.lstm.epochs=1", redo=True)
    assert {name for name in made if name.startswith("models")} == {
        "models/lstm",
        "models/vote",
        "models/reranker",
    }
    for name in "models/lstm/model.safetensors", "predictions.json", "metrics.json", "config.yaml":
        assert (run / "superseded" / "1" / name).read_bytes() == (finished / name).read_bytes()


def test_a_new_member_retrains_no_other(again):
    made = again("generators.extra.kind=lstm")
    assert {name for name in made if name.startswith("models")} == {
        "models/extra",
        "models/vote",
        "models/reranker",
    }


def test_a_warm_start_begins_with_its_source_and_depends_on_it(again, run):
    warm = "generators.extra={kind: transformer, start_from: lstm, frozen_epochs: 2}"
    again(warm)
    source, started = (load_file(run / "models" / name / "model.safetensors") for name in ("lstm", "extra"))
    assert all(torch.equal(source[name], started[name]) for name in source if name.startswith("encoder."))
    assert "models/extra" in again(warm, "generators.lstm.epochs=1", redo=True)


def test_overwritten_predictions_are_not_submitted(again, run, finished):
    shutil.copy(run / "private_test" / "predictions.json", run / "predictions.json")
    assert again() == {"predictions.json", "submission.zip"}
    assert (run / "predictions.json").read_text() == (finished / "predictions.json").read_text()


def test_asking_for_the_split_leaves_the_models_alone(run, finished, small):
    Pipeline(load_config("demo"), small, run, redo=True).run("split")
    for name in "stages.json", "config.yaml":
        assert (run / name).read_text() == (finished / name).read_text()


def test_a_mistyped_encoder_is_found_before_any_training(small, tmp_path):
    config = load_config("demo", [f"generators.transformer.encoder={tmp_path}/absent"])
    with pytest.raises(LtmmError, match="absent: cannot be loaded"):
        Pipeline(config, small, tmp_path).run()
    assert not (tmp_path / "models").exists()


def test_changed_data_is_refused(again, small, tmp_path):
    with pytest.raises(LtmmError, match="train and dev data was"):
        again(data=edited(small, tmp_path, "train", lambda record: record["qa"].update(exe_ans=1)))


def test_an_edited_split_is_not_paired_with_old_models(again, run):
    split = json.loads((run / "split.json").read_text())
    split["train"].append(split["valid"].pop())
    (run / "split.json").write_text(json.dumps(split))
    with pytest.raises(LtmmError, match=r"split\.json has changed"):
        again()


def test_someone_elses_files_are_not_overwritten(small, tmp_path):
    for name in "predictions.json", "config.yaml", "metrics.json":
        folder = tmp_path / name
        folder.mkdir()
        (folder / name).write_text("mine")
        with pytest.raises(LtmmError, match=name):
            Pipeline(load_config("demo"), small, folder).run()
        assert (folder / name).read_text() == "mine"


def test_two_runs_cannot_share_a_folder(again, run):
    with Run(run).locked(), pytest.raises(LtmmError, match="another ltmm is running"):
        again()


def test_no_test_label_reaches_any_stage(finished, small, quick, tmp_path):
    data = edited(
        small, tmp_path, "test", lambda record: record.update(qa={"question": record["qa"]["question"]})
    )
    metrics = Pipeline(load_config("demo", quick), data, tmp_path / "blind").run()
    assert "test" not in metrics
    for path in [finished / "split.json", finished / "predictions.json", *finished.glob("outputs/*/*.json")]:
        assert (tmp_path / "blind" / path.relative_to(finished)).read_text() == path.read_text()


KILLED = """
import os, signal
from ltmm.cli import main
from ltmm.generators.transformer import TransformerGenerator

def die(self, *arguments):
    if self.current_epoch == 1:
        os.kill(os.getpid(), signal.{name})

TransformerGenerator.on_train_batch_end = die
main()
"""


@pytest.mark.parametrize(("sent", "status"), [("SIGKILL", -9), ("SIGTERM", 143), ("SIGINT", 130)])
def test_a_killed_run_resumes_to_the_same_weights(run, finished, small, quick, caplog, sent, status):
    shutil.rmtree(run / "models" / "transformer")
    command = ["submit", *quick, "--profile=demo", f"--data={small}", f"--run={run}"]
    assert run_script(KILLED.format(name=sent), *command).status == status

    resume = run / "models" / "transformer" / "resume.ckpt"
    whole = resume.read_bytes()
    resume.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(SystemExit, match=r"resume\.ckpt: is damaged"):
        main(command)
    resume.write_bytes(whole)

    main(command)
    assert "epoch 2/2" in caplog.text
    assert "epoch 1/2" not in caplog.text
    for name in "models/transformer/model.safetensors", "predictions.json":
        assert (run / name).read_bytes() == (finished / name).read_bytes()


def test_the_paper_profile_runs(small, tmp_path):
    sizes = ["encoder=tiny", "epochs=2", "frozen_epochs=1", "max_tokens=128"]
    overrides = [f"{family}.{size}" for family in ("retriever", "generator") for size in sizes]
    Pipeline(load_config("paper", [*overrides, "generator.width=32"]), small, tmp_path).run()
    assert evaluate(tmp_path / "predictions.json", small / "test.json")["invalid"] == 0
    assert (
        "lexical" not in json.loads((tmp_path / "models" / "stacker" / "model.json").read_text())["members"]
    )
