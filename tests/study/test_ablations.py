import json
from collections import defaultdict

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from ltmm import LtmmError, Pipeline, compare, load_config
from ltmm.cli import main
from ltmm.data.finqa import read_dataset
from ltmm.data.predictions import predictions_text
from ltmm.evaluation.significance import paired_bootstrap
from ltmm.pipeline.run import Run
from ltmm.program.language import parse
from ltmm.split import select, training_data
from ltmm.study.ablations import ablations
from ltmm.study.experiment import Experiment


def test_the_default_study_runs_and_resumes(small, tmp_path):
    other = tmp_path / "abroad.json"
    other.write_bytes((small / "dev.json").read_bytes())
    config = load_config("demo", ["generator.epochs=1"])
    first = ablations(config, small, tmp_path / "run", others=[other], only=["none"])
    finished = Run(tmp_path / "run").read().entries
    report = ablations(config, small, tmp_path / "run", others=[other])
    assert finished.items() < Run(tmp_path / "run").read().entries.items()
    assert "pvn_compaqt" in report and "pvn_compaqt" not in first and "abroad" in report
    assert (tmp_path / "run" / "tables.md").read_text() == report
    with pytest.raises(LtmmError, match="epochs was 1 and is now 8"):
        ablations(load_config("demo"), small, tmp_path / "run", others=[other])


def test_a_mistyped_study_is_refused_before_training(small, tmp_path):
    (tmp_path / "study.yaml").write_text("experiments: {a: {generator: {epoch: 1}}}")
    with pytest.raises(LtmmError, match=r"study\.yaml: epoch is not a known setting"):
        ablations(load_config("demo"), small, tmp_path / "run", tmp_path / "study.yaml")


def test_the_bootstrap_is_paired():
    first = np.arange(400) % 2
    second = first.copy()
    second[:24:2] = 1  # Three points, which is well within either system's own interval.
    found = paired_bootstrap(first, second)
    assert found["difference"] == 0.03
    assert found["interval"] == pytest.approx([0.015, 0.047], abs=0.004)
    assert found["p_value"] < 0.01
    assert paired_bootstrap(first, 1 - first)["p_value"] == paired_bootstrap(first, first)["p_value"] == 1


def test_compare(sample, tmp_path, capsys):
    gold = read_dataset(sample / "dev.json")
    right = {example.id: label.program for example, label in zip(gold.examples, gold.labels, strict=True)}
    short = {key: program if len(program) == 1 else parse("add(0, 0)") for key, program in right.items()}
    (tmp_path / "a.json").write_text(predictions_text(short))
    (tmp_path / "b.json").write_text(predictions_text(right))
    paths = tmp_path / "a.json", tmp_path / "b.json", sample / "dev.json"
    assert [compare(*paths)[steps]["program"]["difference"] for steps in ("1", "2", "3+")] == [0, 1, 1]
    main(["compare", *map(str, paths)])
    assert "+100.00" in capsys.readouterr().out


def pages_by_sequence(data):
    pages = defaultdict(set)
    for example, label in zip(data.examples, data.labels, strict=True):
        pages[tuple(step.operator for step in label.program)].add(example.page)
    return pages


@pytest.mark.parametrize(("settings", "shots"), [([], 5), (["split.shots=0"], 0)])
def test_training_sees_a_held_out_sequence_on_a_few_other_pages(sample, tmp_path, settings, shots):
    pipeline = Pipeline(load_config("demo", ["split.method=compositional", *settings]), sample, tmp_path)
    split = pipeline.run("split")
    train = pages_by_sequence(training_data(pipeline.sources, split, 200, 0))
    valid = pages_by_sequence(select(pipeline.sources, split["valid"]))
    assert len(split["held_out"]) == len(valid) > 0
    assert set().union(*valid) <= set().union(*train)
    for sequence, pages in valid.items():
        assert len(train[sequence]) == shots < len(pages)
        assert pages.isdisjoint(train[sequence])


def test_a_compositional_split_of_the_first_release_is_kept(sample, tmp_path):
    def split(*settings):
        config = load_config("demo", ["split.method=compositional", *settings])
        return Pipeline(config, sample, tmp_path).run("split")

    first = split("split.shots=0")
    assert "shots" not in Run(tmp_path).read().entries["split.json"]["settings"]
    assert split() == first
    with pytest.raises(LtmmError, match="shots was None and is now 5"):
        split("split.shots=5")


def test_extra_files_are_trained_on_and_never_validated_on(small, tmp_path, record, write):
    members = ["retrievers.baseline=null", "retrievers.prompt=null", "retrievers.contextual=null"]
    settings = [
        *members,
        "generator.epochs=1",
        "generators.transformer=null",
        "generators.numbers_only.kind=tagop",
    ]
    Pipeline(
        load_config("demo", [*settings, f"extra_train=[{write([record])}]"]), small, tmp_path / "run"
    ).run()
    assert (
        record["id"] in json.loads((tmp_path / "run/models/lexical/train_scores.json").read_text())["outputs"]
    )
    assert record["id"] not in (tmp_path / "run" / "split.json").read_text()
    with pytest.raises(LtmmError, match="is in another file too"):
        Pipeline(load_config("demo", [f"extra_train=[{small}/test.json]"]), small, tmp_path / "leak")


def test_the_study_trains_the_profiles_kind_of_generator(small, tmp_path, caplog):
    study = tmp_path / "study.yaml"
    study.write_text("experiments: {plain: {questions: 8}, aligned: {loss: compaqt, questions: 8}}")
    config = load_config(
        "demo", ["generator.epochs=1", "generators.lstm=null", "generators.numbers_only=null"]
    )
    ablations(config, small, tmp_path / "run", study)
    kinds = {name: entry["settings"]["kind"] for name, entry in Run(tmp_path / "run").read().entries.items()}
    assert kinds == {"plain.0": "transformer"}
    assert "Leaving out aligned" in caplog.text
    with pytest.raises(LtmmError, match="compaqt needs the model lstm, pvn or tagop, not transformer"):
        ablations(config, small, tmp_path / "run", study, only=["aligned"])


def test_a_study_of_the_first_release_with_another_seed_is_finished(small, tmp_path):
    (tmp_path / "study.yaml").write_text("experiments: {a: {questions: 8, split: compositional}}")
    places = small, tmp_path / "run", tmp_path / "study.yaml"
    as_then = ["split.seed=7", "split.shots=0"]
    first = ablations(load_config("demo", ["generator.epochs=1", "seed=7", *as_then]), *places)
    settings = Run(tmp_path / "run").read().entries["a.0"]["settings"]
    assert not {"split.seed", "split.shots"} & settings.keys()
    assert not {"seed", "shots"} & settings["split settings"].keys()
    assert ablations(load_config("demo", ["generator.epochs=1", "seed=7"]), *places) == first


def test_experiments_train_on_from_an_earlier_one(small, tmp_path):
    study = tmp_path / "study.yaml"
    study.write_text("""
        generator: {epochs: 1, beam: 1}
        experiments:
          first: {questions: 8, seeds: [5]}
          unasked: {}
          idle: {start_from: first, questions: 8, baseline: first, generator: {encoder_lr: 1e-12}}
    """)
    report = ablations(load_config("demo"), small, tmp_path / "run", study, only=["idle"])
    assert set(Run(tmp_path / "run").read().entries) == {"first.5", "idle.0"}
    first, idle = (load_file(tmp_path / "run" / name / "model.safetensors") for name in ("first.5", "idle.0"))
    name = "encoder.model.encoder.layer.0.output.dense.weight"
    torch.testing.assert_close(idle[name], first[name])
    assert "The same for 3+ steps" in report


@pytest.mark.parametrize(
    ("experiments", "cause"),
    [
        ("{a: {start_from: b}, b: {}}", "must name an earlier experiment"),
        ("{a: {}, b: {start_from: a, split: adversarial}}", "needs the same split"),
        ("{a: {}, b: {start_from: a, generator: {width: 16}}}", "needs the same width"),
    ],
)
def test_a_start_that_does_not_fit_is_refused(small, tmp_path, experiments, cause):
    (tmp_path / "study.yaml").write_text(f"experiments: {experiments}")
    with pytest.raises(LtmmError, match=cause):
        ablations(load_config("demo"), small, tmp_path / "run", tmp_path / "study.yaml")


def test_an_experiment_replaces_only_the_countercomp_settings_that_it_names():
    config = load_config("demo", ["countercomp.margin=0.5"])
    experiment = Experiment(loss="countercomp", weight=0.1, normalize=False)
    [callback] = experiment.callbacks(config.generators["lstm"], config)
    assert (callback.settings.weight, callback.settings.normalize) == (0.1, False)
    assert callback.settings.margin == 0.5
