import json
import random
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import ltmm

WRONG = "add(const_1, const_9)"


@pytest.fixture
def outside(sample, load, tmp_path):
    """Writes a system's predictions for dev and test: `answer` gets each record, and gives its fields."""

    def outside(name, answer, parts=("dev", "test"), data=sample):
        records = [record for part in parts for record in load(data / f"{part}.json")]
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("".join(json.dumps({"id": r["id"]} | answer(r)) + "\n" for r in records))
        return tmp_path / name

    return outside


def gold(record):
    return {"program": record["qa"]["program"]}


def right_at(rate, seed):
    dice = random.Random(seed)
    return lambda record: gold(record) if dice.random() < rate else {"program": f"add({seed}.5, 0.123)"}


def test_the_manuals_blend(manual, ltmm_command, desk, finished, outside, small, lean, load):
    shutil.copytree(finished, "checkpoints/seed0")
    ltmm.Pipeline(ltmm.load_config("demo", [*lean, "seed=1"]), small, "checkpoints/seed1").run()
    outside(
        "llm.jsonl",
        gold,
        (
            "train",
            "dev",
            "test",
        ),
        small,
    )
    printed = ltmm_command(manual("workbench", "sh")[2])
    metrics = load("checkpoints/blend/metrics.json")
    assert metrics["valid"]["questions"] == len(load(finished / "split.json")["valid"])
    assert metrics["sources"]["llm.jsonl"]["adds"]["interval"][0] > 0
    assert "checkpoints/seed1" in printed
    assert ltmm.evaluate("checkpoints/blend/predictions.json", small / "test.json")["execution_accuracy"] == 1
    with zipfile.ZipFile("checkpoints/blend/submission.zip") as archive:
        assert archive.read("predictions.json") == Path("checkpoints/blend/predictions.json").read_bytes()

    assert not Path("checkpoints/blend/private_test").exists()
    before = Path("checkpoints/blend/predictions.json").read_text()
    ltmm.blend(["checkpoints/seed0", "checkpoints/seed1"], "checkpoints/blend")
    assert len(load("checkpoints/blend/private_test/predictions.json")) == 8
    assert Path("checkpoints/blend/superseded/1/predictions.json").read_text() == before


def test_unlike_sources_beat_each_one_and_noise_adds_nothing(outside, sample, tmp_path):
    sources = [outside(f"{n}.jsonl", right_at(rate, n)) for n, rate in enumerate([0.7, 0.7, 0.7, 0])]
    metrics = ltmm.blend(sources, tmp_path / "blend", sample)
    found = list(metrics["sources"].values())
    assert metrics["valid"]["execution_accuracy"] > max(one["alone"]["execution_accuracy"] for one in found)
    assert found[3]["weight"] < min(one["weight"] for one in found[:3]) / 2
    assert found[3]["adds"]["difference"] == 0


def test_a_sure_source_overrules_one_without_probabilities(outside, sample, tmp_path):
    dice = random.Random(0)

    def knows_when(record):
        if dice.random() < 0.6:
            return gold(record) | {"probability": 0.95}
        return {
            "candidates": [
                {"program": WRONG, "probability": 0.1},
                {"program": "add(1, 1)", "probability": 0.1},
            ]
        }

    sources = [outside("sure.jsonl", knows_when), outside("plain.jsonl", right_at(0.7, 1))]
    metrics = ltmm.blend(sources, tmp_path / "blend", sample)
    alone = [found["alone"]["execution_accuracy"] for found in metrics["sources"].values()]
    assert metrics["valid"]["execution_accuracy"] > max(alone) + 0.1


def test_unreadable_programs_are_counted_and_the_submission_stays_valid(outside, sample, tmp_path, caplog):
    sources = [
        outside("a.jsonl", lambda _: {"predicted": "I cannot tell."}),
        outside("b.json", lambda _: {"predicted": None}),
    ]
    metrics = ltmm.blend(sources, tmp_path / "blend", sample)
    alone = metrics["sources"][str(sources[0])]["alone"]
    assert alone["invalid"] == len(alone["invalid_reasons"]) == 80
    assert "expected operation(a, b) at 'I cannot tell.'" in caplog.text
    assert ltmm.evaluate(tmp_path / "blend/predictions.json", sample / "test.json")["invalid"] == 0


def test_sources_that_trained_on_anothers_validation_are_refused(
    finished, outside, small, lean, load, tmp_path
):
    other = tmp_path / "other"
    ltmm.Pipeline(
        ltmm.load_config("demo", [*lean, "split.method=random", "retrievers.baseline=null"]), small, other
    ).run()
    on_dev = outside("dev.jsonl", gold, data=small)
    everything = outside("theirs/all.jsonl", gold, ("train", "dev", "test"), small).parent
    (everything / "split.json").write_text(
        json.dumps({"train": [r["id"] for r in load(small / "train.json")]})
    )
    for source in other, on_dev, everything:
        with pytest.raises(ltmm.LtmmError, match=r"has trained on \d+ of the validation questions of"):
            ltmm.blend([finished, source], tmp_path / "blend")
    assert not (tmp_path / "blend").exists()


def test_answers_to_declared_training_questions_are_ignored(outside, sample, load, tmp_path):
    sources = [outside(f"{name}/all.jsonl", gold, ("train", "dev", "test")).parent for name in "ab"]
    (sources[0] / "split.json").write_text(
        json.dumps({"train": [r["id"] for r in load(sample / "train.json")]})
    )
    assert ltmm.blend(sources, tmp_path / "blend", sample)["valid"]["questions"] == 80
    (sources[0] / "split.json").write_text('{"train": ["1", "2"]}')
    with pytest.raises(ltmm.LtmmError, match="none of its ids"):
        ltmm.blend(sources, tmp_path / "blend", sample)


def test_a_records_own_program_counts_and_repeated_samples_add_up(outside, sample, tmp_path):
    sources = [
        outside("own.jsonl", lambda record: gold(record) | {"candidates": [WRONG, "add(1, 1)"]}),
        outside("samples.jsonl", lambda record: {"candidates": [WRONG] + [gold(record)] * 3}),
    ]
    metrics = ltmm.blend(sources, tmp_path / "blend", sample)
    assert [found["alone"]["execution_accuracy"] for found in metrics["sources"].values()] == [1, 1]


def test_refusals(finished, run, outside, sample, tmp_path):
    whole, short = outside("whole.jsonl", gold), outside("short.jsonl", gold)
    short.write_text("".join(short.read_text().splitlines(keepends=True)[:-1]))
    for sources, folder, cause in [
        ([whole], "blend", "two or more sources"),
        ([whole, whole], "blend", "each given once"),
        ([whole, short], "blend", r"short.jsonl: 1 id\(s\) of test missing"),
        ([whole, outside("test.jsonl", gold, ["test"])], "blend", "answers no question of train or dev"),
        ([whole, outside("dev.jsonl", gold, ["dev"])], "blend", "no test set is answered by every source"),
        (
            [whole, outside("big.jsonl", lambda r: gold(r) | {"probability": 80})],
            "blend",
            "record 1 .*probability",
        ),
        ([whole, tmp_path / "absent"], "blend", "absent: cannot be read"),
        ([whole, finished], "blend", "is not the data that"),
        ([whole, finished], run, "something other than a blend"),
        ([whole, finished], tmp_path, "something other than a blend"),
    ]:
        with pytest.raises(ltmm.LtmmError, match=cause):
            ltmm.blend(sources, tmp_path / folder, sample)


def test_blending_imports_no_torch(finished, run, tmp_path):
    code = "import sys, ltmm.cli; ltmm.cli.main(); sys.exit('torch' in sys.modules)"
    command = [sys.executable, "-c", code, "blend", finished, run, "--run", tmp_path / "blend"]
    assert subprocess.run(command).returncode == 0
