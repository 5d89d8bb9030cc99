import json
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import ltmm
from ltmm.data.finqa import read_dataset


def bare(record):
    page = {key: record[key] for key in ("pre_text", "table", "post_text")}
    return page | {key: record["qa"][key] for key in ("question", "program")}


@pytest.fixture
def labels(desk, sample, load):
    """Other pages than the finished run's, with nothing but questions and programs."""
    Path("labels.jsonl").write_text("\n".join(json.dumps(bare(r)) for r in load(sample / "test.json")[-24:]))
    return Path("labels.jsonl")


def test_the_answer_and_the_facts_are_derived(manual, sample, load, write, tmp_path):
    (tmp_path / "one.jsonl").write_text(manual("workbench", "json")[0])
    data = read_dataset(tmp_path / "one.jsonl")
    assert (data.examples[0].id, data.labels[0].answer, data.labels[0].facts) == ("one-1", 0.5, {"table_1"})
    derived = read_dataset(write(list(map(bare, load(sample / "dev.json")))))
    assert derived.labels == read_dataset(sample / "dev.json").labels


def test_the_manuals_fine_tuning_of_the_bundled_model(bundled, manual, ltmm_command, labels, load):
    train, _ = manual("workbench", "sh")[3].splitlines()
    # One step of Muon on roberta-base would take as long as the rest of this test.
    quicker = "generator.epochs=1 generator.optimizer=adamw generator.beam=3 reranker.candidates=3"
    ltmm_command(train.replace("train", f"train {quicker}", 1))
    split, metrics = load("checkpoints/tuned/split.json"), load("checkpoints/tuned/metrics.json")
    assert (len(split["train"]), len(split["valid"])) == (16, 8)
    assert metrics["valid"]["generators"]["lstm"]["execution_accuracy"] >= 0.5  # Untrained, it gets none.
    assert load("checkpoints/tuned/model.json")["seen_in_validation"] == 0


@pytest.mark.parametrize("source", ["run", "export"])
def test_starting_from_a_run_or_an_export(finished, labels, load, source):
    model = finished if source == "run" else Path("export")
    if source == "export":
        ltmm.export(finished, model)
    frozen = ["start_from=" + str(model), "epochs=1", "frozen_epochs=1"]
    overrides = [f"{family}.{setting}" for family in ("retriever", "generator") for setting in frozen]
    members = ["retrievers.mine.kind=contextual", "generators.transformer.beam=3", "generators.lstm=null"]
    config = ltmm.load_config("finetune", [*overrides, *members, "lexical.trees=2", "reranker.trees=2"])
    ltmm.Pipeline(config, labels, "tuned").run("train")
    for ours, theirs in ("mine", "contextual"), ("transformer", "transformer"):
        after, before = (
            load_file(f"tuned/models/{ours}/model.safetensors"),
            load_file(finished / f"models/{theirs}/model.safetensors"),
        )
        assert all(torch.equal(after[name], before[name]) for name in before if name.startswith("encoder."))
    assert ltmm.load_config("tuned/config.yaml").generators["transformer"].width == 64
    old, new = (ltmm.Ensemble(folder).members for folder in (finished, "tuned"))
    for name in "lexical", "reranker":
        assert new[name].model.model.num_trees() == old[name].model.model.num_trees() + 2


def test_validation_that_the_start_has_seen_is_named_and_not_blended(finished, small, tmp_path, caplog):
    overrides = [
        f"generator.start_from={finished}",
        "generator.epochs=1",
        "generator.beam=2",
        "split.method=official",
    ]
    ltmm.Pipeline(
        ltmm.load_config("finetune", [*overrides, "reranker.enabled=false"]), small, tmp_path / "tuned"
    ).run()
    assert "has trained on" in caplog.text
    with pytest.raises(ltmm.LtmmError, match="started from a model that trained on"):
        ltmm.blend([tmp_path / "tuned", finished], tmp_path / "blend")


@pytest.mark.parametrize(
    ("override", "goal", "cause"),
    [
        (
            "generator.start_from=bundel",
            "train",
            "must name an earlier member, `bundled`, a run or an export",
        ),
        ("generator.start_from=data", "train", "data: is not a finished run"),
        ("retrievers.prompt.start_from=bundled", "train", "has no prompt retriever"),
        ("split.method=official", "split", "has no dev.json"),
        ("seed=0", "submit", "has no test.json to predict"),
    ],
)
def test_refusals(labels, override, goal, cause):
    with pytest.raises(ltmm.LtmmError, match=cause):
        ltmm.Pipeline(ltmm.load_config("finetune", [override]), labels, "tuned").run(goal)


@pytest.mark.parametrize(
    ("program", "typed", "answer"),
    [
        ("subtract(1,200, 1,000)", 200, 200),
        ("subtract($1200, $1000)", 200, 200),
        ("divide(1000, 1200)", 0.83, 0.83333),
        ("divide(1000, 1200)", 1000 / 1200, 0.83333),
        ("greater(1200, 1000)", True, "yes"),
        ("divide(1000, 1200)", 83, 83),
    ],
)
def test_a_typed_answer_agrees_with_its_program_or_is_named(write, caplog, program, typed, answer):
    table = [["", "2019", "2018"], ["Sales", "$1,200", "$1,000"]]
    [label] = read_dataset(
        write([{"table": table, "question": "Sales?", "program": program, "exe_ans": typed}])
    ).labels
    assert (label.answer, label.facts) == (answer, {"table_1"})
    assert ("which has 83.0 for 0.83333" in caplog.text) == (typed == 83) == bool(caplog.text)


def test_the_source_is_another_run_and_is_needed_only_for_training(run, small, load, caplog):
    def tune(folder, goal, **options):
        overrides = [
            f"generator.start_from={run}",
            "generator.epochs=1",
            "generator.beam=2",
            "split.method=official",
        ]
        return ltmm.Pipeline(
            ltmm.load_config("finetune", [*overrides, "reranker.enabled=false"]), small, folder, **options
        ).run(goal)

    with pytest.raises(ltmm.LtmmError, match="cannot start from itself"):
        tune(run, "train", redo=True)
    (run / "model.json").write_text('{"version": 1, "final": "reranker"}')  # As ltmm 0.1.0 wrote it.
    tune(run.parent / "tuned", "train")
    assert load(run.parent / "tuned/model.json")["seen_in_validation"] > 0
    run.rename(run.parent / "moved")
    assert tune(run.parent / "tuned", "submit")["test"]["questions"] == 24
