"""What users stored with format version 1 must keep opening. Never make the archive again."""

import json
import zipfile
from pathlib import Path

import pytest

from ltmm import Ensemble, LtmmError, Pipeline, Results, evaluate, load_config, read_examples
from ltmm.pipeline.run import Run


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """A run of every kind of member on synthetic data, with its encoder, and both kinds of export."""
    with zipfile.ZipFile(Path(__file__).parent / "stored" / "version-1.zip") as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return Path()


@pytest.mark.parametrize("model", ["run", "exported", "compact"])
def test_models_give_the_answers_that_they_gave(stored, model):
    hardware = load_config("run/config.yaml").hardware
    found = Ensemble(model, hardware).predict(read_examples("data/test.json"))
    assert [winner.program for winner in found] == json.loads(Path("expected.json").read_text())[model]


def test_the_run_is_found_finished_and_can_be_analysed(stored):
    before = Run(Path("run")).read().entries
    metrics = Pipeline(load_config("run/config.yaml"), "data", "run").run()
    assert Run(Path("run")).read().entries == before
    assert evaluate("run/predictions.json", "data/test.json").items() <= metrics["test"].items()
    assert len(Results("run", "test").questions) == metrics["test"]["questions"]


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
