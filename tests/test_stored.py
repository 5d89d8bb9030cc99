"""What users stored with format version 1 must keep opening. Never make the archives again."""

import json
import zipfile
from pathlib import Path

import pytest

from ltmm import Ensemble, LtmmError, Pipeline, Results, blend, evaluate, load_config, read_examples
from ltmm.pipeline.run import Run


def unpack(name, folder, monkeypatch):
    with zipfile.ZipFile(Path(__file__).parent / "stored" / name) as archive:
        archive.extractall(folder)
    monkeypatch.chdir(folder)


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """A run of every kind of member on synthetic data, with its encoder, and both kinds of export."""
    unpack("version-1.zip", tmp_path, monkeypatch)


@pytest.fixture
def stored_folds(tmp_path, monkeypatch):
    """A run of two folds on the same data, its export, and its blend with `outside.jsonl`."""
    unpack("folds-1.zip", tmp_path, monkeypatch)


@pytest.fixture
def stored_composer(tmp_path, monkeypatch):
    """A run on the same data whose reranker composes, and its export."""
    unpack("composer-1.zip", tmp_path, monkeypatch)


def assert_answers_as_before(model):
    hardware = load_config("run/config.yaml").hardware
    found = Ensemble(model, hardware).predict(read_examples("data/test.json"))
    assert [winner.program for winner in found] == json.loads(Path("expected.json").read_text())[model]


@pytest.mark.parametrize("model", ["run", "exported", "compact"])
def test_models_give_the_answers_that_they_gave(stored, model):
    assert_answers_as_before(model)


@pytest.mark.parametrize("model", ["run", "exported"])
@pytest.mark.parametrize("archive", ["stored_folds", "stored_composer"])
def test_folds_and_the_composer_give_the_answers_that_they_gave(archive, model, request):
    request.getfixturevalue(archive)
    assert_answers_as_before(model)


@pytest.mark.parametrize("archive", ["stored", "stored_folds", "stored_composer"])
def test_the_run_is_found_finished_and_can_be_analysed(archive, request):
    request.getfixturevalue(archive)
    folders = [Path("run"), *Path("run").glob("folds/*")]
    before = [Run(folder).read().entries for folder in folders]
    metrics = Pipeline(load_config("run/config.yaml"), "data", "run").run()
    assert [Run(folder).read().entries for folder in folders] == before
    assert evaluate("run/predictions.json", "data/test.json").items() <= metrics["test"].items()
    assert len(Results("run", "test").questions) == metrics["test"]["questions"]


def test_a_blend_is_known_as_one_and_is_kept_when_another_replaces_it(stored_folds):
    before = Path("blend/blend.json").read_text()
    assert json.loads(before)["version"] == 1
    blend(["run", Path("outside.jsonl").rename("renamed.jsonl")], "blend")
    [kept] = Path("blend").glob("superseded/*/blend.json")
    assert kept.read_text() == before
    weights = json.loads(Path("blend/blend.json").read_text())["weights"].values()
    assert list(weights) == pytest.approx(list(json.loads(before)["weights"].values()), abs=0.01)


def test_every_format_of_ours_has_a_version(stored):
    theirs = {"predictions.json", "config.json", "tokenizer.json", "tokenizer_config.json"}
    ours = [
        path for name in ("run", "compact") for path in Path(name).rglob("*.json") if path.name not in theirs
    ]
    assert {json.loads(path.read_text())["version"] for path in ours} == {1}
    Path("exported/model.json").write_text('{"version": 2}')
    with pytest.raises(LtmmError, match="has format version 2"):
        Ensemble("exported")
    with pytest.raises(LtmmError, match="version"):
        load_config("run/config.yaml", ["version=2"])


@pytest.mark.parametrize("by", ["config.yaml", "command line"])
def test_a_run_whose_seed_drew_its_split_is_found_finished(stored, by):
    for path, seed in (Path("run/stages.json"), '"seed": '), (Path("run/config.yaml"), "seed: "):
        path.write_text(path.read_text().replace(f"{seed}0", f"{seed}7"))
    Path("own.yaml").write_text(Path("run/config.yaml").read_text().replace("version: 1", ""))
    config = load_config("run/config.yaml" if by == "config.yaml" else "own.yaml")
    assert config.split.seed == (7 if by == "config.yaml" else 0)
    before = Run(Path("run")).read().entries
    Pipeline(config, "data", "run").run()
    assert Run(Path("run")).read().entries == before
    with pytest.raises(LtmmError, match="seed was 7 and is now 0"):
        Pipeline(load_config("own.yaml", ["split.seed=0"]), "data", "run").run()


def test_recorded_answers_to_the_probe_still_hold(stored):
    """If this fails, the change would make every stored model refuse to load."""
    answers = json.loads((Path(__file__).parent / "stored" / "probes-1.json").read_text())
    for name, answer in answers.items():
        Path("exported/models", name, ".probe.json").write_text(json.dumps({"version": 1, "answer": answer}))
    assert Ensemble("exported").members.keys() == answers.keys()
    Path("exported/models/lstm/.probe.json").write_text('{"version": 1, "answer": {"add(1, 2)": 0}}')
    with pytest.raises(LtmmError, match="its code no longer computes"):
        Ensemble("exported")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("stages.json", {}),
        ("stages.json", {"stages": []}),
        ("stages.json", {"stages": {"model.json": {"seconds": 1}}}),
        *((name, {}) for name in ("origin.json", "split.json", "metrics.json", "confidence.json")),
    ],
)
def test_a_damaged_file_of_a_run_is_named(stored, name, content):
    Path("run", name).write_text(json.dumps({"version": 1, **content}))
    with pytest.raises(LtmmError, match=f"{name}: is damaged"):
        len(Results("run").questions)
