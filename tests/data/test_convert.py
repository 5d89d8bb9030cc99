import json
import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ltmm import LtmmError
from ltmm.convert.formulas import to_program
from ltmm.convert.run import convert
from ltmm.data.finqa import read_dataset
from ltmm.program.execute import execute
from ltmm.program.language import unparse

NUMBERS = st.integers(1, 99).map(str)
EXPRESSIONS = st.recursive(
    NUMBERS,
    lambda parts: (
        st.builds("({}{}{})".format, parts, st.sampled_from("+-*"), parts) | parts.map("(-{})".format)
    ),
    max_leaves=6,
)


@given(EXPRESSIONS, NUMBERS)
def test_a_program_computes_its_expression(expression, divisor):
    text = f"{expression}/{divisor}"
    assert execute(to_program(text), ()) == pytest.approx(eval(text), abs=1e-5)


def converted(source, path):
    counts = convert(source, path, path.with_name("out.json"))
    return counts, read_dataset(path.with_name("out.json"))


def tatqa(**question):
    table = [
        ["", "2019", "2018"],
        ["Sales", "$ 1,250", "$1,000"],
        ["Loss", "(13)", "(26)"],
        ["Rate", "2.5%", "1.5%"],
    ]
    question = {"uid": "q", "question": "What?", "answer_type": "arithmetic", "scale": ""} | question
    paragraphs = [{"order": 1, "text": "Debt was $60.3 million and cash $32,137 thousand."}]
    return [{"table": {"table": table}, "paragraphs": paragraphs, "questions": [question]}]


@pytest.mark.parametrize(
    ("derivation", "answer", "scale", "program"),
    [
        ("($1,250-$1,000)/$1,000", 25, "percent", "subtract(1250, const_1000), divide(#0, const_1000)"),
        ("(1,250/1,000) * 100", 125, "percent", "divide(1250, const_1000)"),
        ("2.5 - 1.5", 1, "percent", "subtract(2.5%, 1.5%)"),
        ("2.5% * 1,250", 31.25, "", "multiply(2.5%, 1250)"),
        ("-13-(-26)", 13, "", "subtract(-13, -26)"),
        ("1,250 + (13)", 1237, "", "add(1250, -13)"),
        ("-[13 + 26] / 2", -19.5, "", "add(13, 26), multiply(#0, const_m1), divide(#1, const_2)"),
        ("60.3 million + 32,137 thousand", 92437, "thousand", "multiply(60.3, const_1000), add(#0, 32137)"),
    ],
)
def test_tatqas_conventions(write, derivation, answer, scale, program):
    _, data = converted("tatqa", write(tatqa(derivation=derivation, answer=answer, scale=scale)))
    assert (data.examples[0].id, unparse(data.labels[0].program)) == ("q", program)
    assert data.labels[0].facts


def test_what_is_left_out_is_counted_and_nothing_is_overwritten(write):
    path = write(
        [
            *tatqa(derivation="1,250-1,000", answer=250),
            *tatqa(uid="wrong", derivation="1,250-1,000", answer=251),
            *tatqa(uid="span", answer_type="span"),
            *tatqa(uid="long", derivation="+".join(["13"] * 12), answer=156),
            *tatqa(uid="code", derivation="exit()", answer=1),
        ]
    )
    counts, _ = converted("tatqa", path)
    assert sorted(counts.values()) == [1] * 5
    assert counts["the formula does not give the answer"] == counts["beyond the language: more than 10 steps"]
    with pytest.raises(LtmmError, match="exists already"):
        convert("tatqa", path, path)
    with pytest.raises(LtmmError, match="question 1: is not in the format of multihiertt: 'qa' is missing"):
        convert("multihiertt", path, path.with_name("other.json"))


def test_hitabs_cells_are_found_through_its_map(tmp_path):
    texts = [
        ["", "men", ""],
        ["", "2018", "2019"],
        ["north", "4.5", "5.5"],
        ["east", "..", "7"],
        ["south", "11", "12"],
    ]
    merged = [{"first_row": 0, "last_row": 0, "first_column": 1, "last_column": 2}]
    (tmp_path / "tables" / "raw").mkdir(parents=True)
    (tmp_path / "tables/raw/t.json").write_text(
        json.dumps({"title": "a", "texts": texts, "merged_regions": merged})
    )
    sample = {"id": "a", "table_id": "t", "question": "how many?", "answer": [-10.0]}
    sample |= {"answer_formulas": ["=C6-SUM(B6:B8)"], "reference_cells_map": {"B6": "(2, 1)", "C6": "(2, 2)"}}
    (tmp_path / "dev.jsonl").write_text(json.dumps(sample))
    _, data = converted("hitab", tmp_path / "dev.jsonl")
    assert unparse(data.labels[0].program) == "add(4.5, 11), subtract(5.5, #0)"
    assert data.examples[0].page.table[0] == ("", "men 2018", "men 2019")
    assert data.labels[0].facts == {"table_1", "table_3"}


def test_the_published_files(finqa, tmp_path):
    with tarfile.open(finqa.parent / "hitab" / "hitab.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    for source, path, least in [
        ("tatqa", finqa.parent / "tatqa" / "tatqa_dataset_dev.json.gz", 0.95 * 718),
        ("hitab", tmp_path / "hitab" / "dev_samples.jsonl", 0.85 * 212),
        ("multihiertt", finqa.parent / "multihiertt" / "dev_50.json.gz", 40),
    ]:
        assert convert(source, path, tmp_path / f"{source}.json")["converted"] >= least
        data = read_dataset(tmp_path / f"{source}.json")
        assert [execute(label.program, ()) for label in data.labels] == [
            label.answer for label in data.labels
        ]
