import gzip
import json

import pytest

import ltmm

FORMS = [
    ["subtract(", "120", "80", ")", "divide(", "#0", "80", ")", "EOF"],
    ["subtract(", 120, 80, ")", "divide(", "#0", 80, ")"],
    ["subtract(120, 80)", "divide(#0, 80)"],
    ["subtract(120, 80)", "divide(#0, 80)", "EOF"],
    ["divide(subtract(120, 80), 80)"],
    "subtract(120, 80), divide(#0, 80)",
    "subtract(120,80)\ndivide(#0,80)\n",
    "subtract( 120 80 ) divide( #0 80 ) EOF",
    "`Divide(Subtract($120, $80), $80)`",
    "```python\nsubtract(120, 80), divide(#0, 80).\n```",
]


@pytest.fixture
def gold(record, write):
    qa = record["qa"] | {"program": "subtract(120, 80), divide(#0, 80)", "exe_ans": 0.5}
    return write([record | {"id": str(n), "qa": qa} for n in range(len(FORMS))], "gold.json")


@pytest.mark.parametrize("name", ["list.json", "lines.jsonl", "lines.json", "lines.jsonl.gz"])
def test_every_form_in_every_file(gold, tmp_path, name):
    records = [{"id": n, "predicted": form} for n, form in enumerate(FORMS)]
    text = (
        json.dumps(records)
        if name == "list.json"
        else "\ufeff" + "\r\n".join(map(json.dumps, records)) + "\n\n"
    )
    (tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.endswith("gz") else text.encode())
    scores = ltmm.evaluate(tmp_path / name, gold)
    assert scores["execution_accuracy"] == scores["program_accuracy"] == 1


def test_an_unreadable_program_is_invalid_with_its_reason(gold, write, ltmm_command):
    reasons = {
        "The answer is 50%.": "expected operation(a, b) at 'The answer is 50%.'",
        "divide(subtract(120, 80), 80": "expected `)` after two operands of divide at the end",
        "minus(120, 80)": "unknown operation 'minus'",
        "divide(#0, 80)": "#0 is used before it is computed",
        "add(1,200,300)": "1,200,300 can be split into operands in several ways",
        "add(" * 1000: "calls are nested more than 50 deep",
        "add(10,200,30)": "10,200,30 can be split into operands in several ways",
        "": "the program has no steps",
        None: "there is no program",
        0.5: "expected text or a list of tokens or steps, not 0.5",
    }
    bad = write([{"id": n, "program": program} for n, program in enumerate(reasons)], "bad.json")
    scores = json.loads(ltmm_command("ltmm evaluate --json", bad, gold))
    assert scores["invalid"] == len(reasons)
    assert list(scores["invalid_reasons"].values()) == list(reasons.values())
    good = write([{"id": n, "predicted": form} for n, form in enumerate(FORMS)])
    assert ltmm.compare(bad, good, gold)["all"]["execution"]["difference"] == 1


def test_the_manuals_records(manual, record, write, tmp_path):
    [lines] = [block for block in manual("formats", "json") if "candidates" in block]
    (tmp_path / "theirs.jsonl").write_text(lines)
    ids = [json.loads(line)["id"] for line in lines.splitlines()]
    gold = write([record | {"id": key} for key in ids])
    assert ltmm.evaluate(tmp_path / "theirs.jsonl", gold)["execution_accuracy"] == 1


def test_a_broken_line_is_named(gold, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": 0, "predicted": "add(1, 2)"}\n{"id": 1, "predicted": add}\n')
    with pytest.raises(ltmm.LtmmError, match=r"a\.jsonl: not valid JSON: .*line 2"):
        ltmm.evaluate(tmp_path / "a.jsonl", gold)


def test_a_failed_call_costs_only_its_question(gold, write):
    records = [
        {"id": n, "predicted": FORMS[0], "candidates": None, "probability": float("nan")}
        for n in range(len(FORMS))
    ]
    scores = ltmm.evaluate(write([{"id": 0, "error": "rate limit"}, *records[1:]]), gold)
    assert scores["invalid_reasons"] == {"0": "there is no program"}
