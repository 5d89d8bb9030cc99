import json

import pytest

from ltmm import Ensemble, LtmmError, predict, read_examples
from ltmm.cli import main
from ltmm.ensemble import saved
from ltmm.program.execute import execute
from ltmm.program.language import from_tokens


def test_deleting_every_label_changes_no_prediction(finished, small, write, tmp_path):
    records = json.loads((small / "test.json").read_text())
    bare = write([record | {"qa": {"question": record["qa"]["question"]}} for record in records])
    for source in small / "test.json", bare:
        main(["predict", str(source), "--model", str(finished), "--output", str(tmp_path / "out.json")])
        assert (tmp_path / "out.json").read_text() == (finished / "predictions.json").read_text()


def test_chunks_keep_the_order(finished, small, monkeypatch):
    ensemble, examples = Ensemble(finished), read_examples(small / "test.json")
    separately = ensemble.predict(examples[:12]) + ensemble.predict(examples[12:])
    monkeypatch.setattr(saved, "CHUNK", 12)
    assert ensemble.predict(examples) == separately


def test_odd_pages_all_get_a_valid_program(finished, record, write, tmp_path, caplog):
    changes = {
        "ragged": {"table": [["", "2019"], ["a"], [], ["b", "1", "2", "3"]]},
        "no table": {"table": []},
        "empty cells": {"table": [[], [""]]},
        "no numbers": {"table": [["name", "city"]], "pre_text": ["nothing to count ."]},
        "nothing": {"table": [], "pre_text": []},
        "long": {"pre_text": ["the change in sales was 12.5 and " * 400] * 20, "table": []},
        "long question": {"qa": {"question": "what about sales ? " * 100}},
        "no words": {"qa": {"question": "\u200b\x00"}},
        "cut character": {"pre_text": ["sales \ud83d rose 5"]},
        "special tokens": {"pre_text": ["[MASK] [SEP] <mask> 5 \ud7ff 売上 😀"]},
    }
    records = [record | change | {"id": name} for name, change in changes.items()]
    with caplog.at_level("INFO", "ltmm"):
        predict(write(records), finished, tmp_path / "out.json")
    predictions = json.loads((tmp_path / "out.json").read_text())
    assert [prediction["id"] for prediction in predictions] == list(changes)
    for prediction, source in zip(predictions, records, strict=True):
        execute(from_tokens(prediction["predicted"]), source["table"])
    assert "facts cut: " in caplog.text
    assert "questions cut: 1" in caplog.text
    for source in records:
        predict(write([source]), finished, tmp_path / "out.json")


def test_only_predictions_are_overwritten(finished, record, write):
    source, other = write([record]), write([record], "gold.json")
    for output in source, other:
        with pytest.raises(LtmmError, match="name another file"):
            predict(source, finished, output)
        assert json.loads(output.read_text()) == [record]


def test_an_unfinished_or_damaged_run_is_named(run, tmp_path):
    with pytest.raises(LtmmError, match="not a finished run"):
        Ensemble(tmp_path)
    weights = run / "models" / "lstm" / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:5000])
    with pytest.raises(LtmmError, match=r"lstm/model\.safetensors: cannot be loaded"):
        Ensemble(run)


def test_errors_reach_the_user_as_one_line(finished, tmp_path):
    with pytest.raises(
        SystemExit, match=r"^ltmm: error: absent\.json: cannot be read: No such file or directory$"
    ):
        main(["predict", "absent.json", "--model", str(finished), "--output", str(tmp_path / "out.json")])
