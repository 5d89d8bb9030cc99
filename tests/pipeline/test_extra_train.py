import json
import shutil

import pytest

from ltmm import LtmmError, Pipeline, load_config

LEAN = [
    *(f"retrievers.{name}=null" for name in ("baseline", "prompt", "contextual")),
    *(f"generators.{name}=null" for name in ("numbers_only", "transformer")),
    "generator.epochs=1",
    "reranker.enabled=false",
    "split.method=official",
]


def first(path):
    return json.loads(path.read_text())[0]


def within_a_longer_report(record):
    """As MultiHiertt has FinQA's pages: in other spelling, among other pages, with rows as sentences."""
    header, *rows = record["table"]
    sentences = [f"{name.title()}: {header[1]} is {a}; {header[2]} is {b}." for name, a, b in rows]
    table = [["", "2020"], *([f"other {n}", f"{n},123"] for n in range(1, 30))]
    return record | {"pre_text": [text.replace("$ ", "$") for text in sentences], "table": table}


def test_copies_of_validation_and_test_pages_are_not_trained_on(small, record, write, tmp_path):
    extra = [record, first(small / "train.json") | {"id": "a training page"}]
    for name in "dev", "test", "private_test":
        original = first(small / f"{name}.json") | {"qa": record["qa"]}
        extra += [original | {"id": name}, within_a_longer_report(original) | {"id": f"long {name}"}]
    pipeline = Pipeline(
        load_config("demo", [*LEAN, f"extra_train=[{write(extra)}]"]), small, tmp_path / "run"
    )
    pipeline.run("train")
    trained = json.loads((tmp_path / "run/models/lexical/train_scores.json").read_text())["outputs"].keys()
    assert trained & {found["id"] for found in extra} == {record["id"], "a training page"}


def test_a_new_test_set_may_not_hold_a_page_that_was_trained_on(small, record, write, tmp_path):
    config = load_config("demo", [*LEAN, f"extra_train=[{write([record])}]"])
    Pipeline(config, small, tmp_path / "run").run("train")
    data = shutil.copytree(small, tmp_path / "data")
    (data / "test.json").write_text(json.dumps([record | {"id": "copy"}]))
    with pytest.raises(LtmmError, match="extra_train without test pages was"):
        Pipeline(config, data, tmp_path / "run").run()
