"""Encoders from the hub, in a cache that the tests fill, with the network off."""

import json

import huggingface_hub
import pytest
import transformers

from ltmm import LtmmError, load_config
from ltmm.config import RetrieverSettings
from ltmm.models.encoder import Encoder
from ltmm.retrievers.baseline import BaselineRetriever

SETTINGS = RetrieverSettings(kind="baseline", encoder="someone/encoder")


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Makes new weights the cache's current revision, and returns their folder."""
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    repository = tmp_path / "hub" / "models--someone--encoder"

    def publish(revision):
        tiny, folder = (
            Encoder(load_config("demo").retrievers["baseline"]),
            repository / "snapshots" / revision,
        )
        transformers.AutoModel.from_config(tiny.model.config).save_pretrained(folder)
        tiny.vocabulary.tokenizer.save_pretrained(folder)
        (repository / "refs").mkdir(exist_ok=True)
        (repository / "refs" / "main").write_text(revision)
        return folder

    return publish


def test_a_compact_export_names_the_revision_that_it_was_trained_from(publish, tmp_path):
    publish("a" * 40)
    BaselineRetriever(SETTINGS).save(tmp_path / "run")
    publish("b" * 40)
    for source, target in ("run", "compact"), ("compact", "again"):
        BaselineRetriever.load(SETTINGS, tmp_path / source).save_compact(tmp_path / target)
        assert json.loads((tmp_path / target / "base.json").read_text())["revision"] == "a" * 40


def test_a_compact_export_refuses_an_encoder_folder_that_has_changed(publish, tmp_path):
    settings = SETTINGS.model_copy(update={"encoder": str(publish("a" * 40))})
    BaselineRetriever(settings).save(tmp_path / "run")
    publish("a" * 40)
    with pytest.raises(LtmmError, match="has changed since the model was trained"):
        BaselineRetriever.load(settings, tmp_path / "run").save_compact(tmp_path / "compact")


def test_offline_the_missing_download_is_named(publish, tmp_path):
    weights = publish("a" * 40) / "model.safetensors"
    BaselineRetriever(SETTINGS).save_compact(tmp_path / "compact")
    weights.unlink()
    with pytest.raises(LtmmError, match="not in this machine's cache, and could not be downloaded"):
        BaselineRetriever.load(SETTINGS, tmp_path / "compact")
    with pytest.raises(LtmmError, match="not in this machine's cache"):
        BaselineRetriever(SETTINGS.model_copy(update={"encoder": "someone/else"}))
