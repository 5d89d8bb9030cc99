import gzip
import json
import subprocess
import sys

import pytest

from ltmm import LtmmError, evaluate
from ltmm.cli import main
from ltmm.data.example import Label
from ltmm.data.finqa import read_dataset
from ltmm.evaluation.metrics import judge, retrieval, wilson_interval

RIGHT = ["subtract(", "120", "80", ")", "EOF"]


def test_agrees_with_the_official_scorer(finqa):
    data = read_dataset(finqa / "dev.json.gz") + read_dataset(finqa / "test.json.gz")
    gold = {e.id: (e.page.table, label) for e, label in zip(data.examples, data.labels, strict=True)}
    with gzip.open(finqa / "scorer_cases.jsonl.gz") as file:
        cases = list(map(json.loads, file))
    assert len(cases) == 3963
    for case in cases:
        official = (case["result"], case["execution_correct"], case["program_correct"])
        assert judge(case["predicted"], *gold[case["id"]])[:3] == official, case


def test_evaluate_counts_invalid_programs_apart(record, write, capsys):
    longer = record["qa"] | {"program": "subtract(120, 80), divide(#0, 80)", "exe_ans": 0.5}
    gold = write([record | {"id": key} for key in "abc"] + [record | {"id": "d", "qa": longer}], "gold.json")
    answers = {"a": RIGHT, "b": ["add(", "20", "20", ")", "EOF"], "c": ["add(", "EOF"], "d": RIGHT}
    predictions = write([{"id": key, "predicted": tokens} for key, tokens in answers.items()])
    main(["evaluate", str(predictions), str(gold), "--json"])
    scores = json.loads(capsys.readouterr().out)
    assert (scores["execution_accuracy"], scores["program_accuracy"], scores["invalid"]) == (0.5, 0.25, 1)
    assert {steps: s["execution_accuracy"] for steps, s in scores["by_steps"].items()} == {"1": 2 / 3, "2": 0}


@pytest.mark.parametrize(
    ("ids", "cause"), [("a", "missing.*'b'"), ("abc", "unknown.*'c'"), ("aba", "3.*repeated")]
)
def test_evaluate_refuses_other_ids(record, write, ids, cause):
    gold = write([record | {"id": key} for key in "ab"], "gold.json")
    with pytest.raises(LtmmError, match=cause):
        evaluate(write([{"id": key, "predicted": RIGHT} for key in ids]), gold)


def test_evaluate_does_not_import_torch(record, write):
    files = [write([{"id": record["id"], "predicted": RIGHT}]), write([record], "gold.json")]
    code = "import sys, ltmm.cli; ltmm.cli.main(); sys.exit('torch' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, "evaluate", *files], capture_output=True, text=True)
    assert done.returncode == 0
    assert "100.00" in done.stdout


def test_recall_and_precision():
    scores = [{"a": 2.0, "b": 1.0, "c": -1.0, "d": -2.0, "e": -3.0, "f": -4.0}]
    labels = [Label((), 0.0, frozenset("ad"))]
    assert retrieval(scores, labels) == {
        "recall@3": 0.5,
        "precision@3": 1 / 3,
        "recall@5": 1,
        "precision@5": 0.4,
    }
    assert set(retrieval(scores, labels, positive_only=True).values()) == {0.5}


def test_wilson_interval():
    assert wilson_interval(0.5, 100) == pytest.approx([0.4038, 0.5962], abs=1e-4)


def test_evaluate_says_why_programs_do_not_count(record, write, caplog):
    gold = write([record], "gold.json")
    with pytest.raises(LtmmError, match=r"record 1 .*predicted is missing"):
        evaluate(write([{"id": record["id"], "output": "subtract(120, 80)"}]), gold)
    assert evaluate(write([{"id": record["id"], "predicted": ["minus(", *RIGHT[1:]]}]), gold)["invalid"] == 1
    assert "id 'a-1': unknown operation 'minus'" in caplog.text
