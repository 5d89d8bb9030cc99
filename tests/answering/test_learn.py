"""`python -m ltmm.answering.learn`, which makes the files of the finder, the search and the chooser."""

import json
import subprocess
import sys

import pytest

import ltmm
from ltmm.answering import learn
from ltmm.answering.cases import Case, read_cases
from ltmm.answering.chooser import Chooser
from ltmm.answering.network import Network
from ltmm.answering.search.model import hits_for, ranked


def run(*arguments):
    command = [sys.executable, "-m", "ltmm.answering.learn", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_finder_learns_row_names_from_tags(tagged_filings, tmp_path):
    learn.finder(tmp_path / "finder.json", tagged_filings)
    learnt = json.loads((tmp_path / "finder.json").read_text())
    assert learnt["filings"] == 2
    assert list(learnt["row_names"]["gross profit"].values()) == [2]
    assert learnt["weights"]


def test_a_folder_without_tagged_filings_is_named(tmp_path):
    done = run("finder", tmp_path / "finder.json", tmp_path)
    assert done.returncode == 1
    assert done.stderr.strip() == f"ltmm: error: {tmp_path}: holds no HTML filing with inline XBRL"
    assert not (tmp_path / "finder.json").exists()


@pytest.fixture
def questions(tmp_path):
    known = {
        "What was revenue in 2024?": [5000e6],
        "What was gross profit in 2023?": [1480e6],
        "What was the gross margin in 2024?": [0.4],
        "What were Robotics sales in 2023?": [900e6],
        "What was the change in inventories in 2024?": [100e6],
        "What was the net income of Robotics in 2024?": [],
        "What was deferred revenue in 2024?": [],
    }
    cases = [
        {"files": ["harbor-2024.html"], "question": text, "accept": accept} for text, accept in known.items()
    ]
    (path := tmp_path / "questions.jsonl").write_text("\n".join(map(json.dumps, cases)))
    return path


def test_a_learnt_search_ranks_the_answer_first(annual, filings, questions, tmp_path):
    learn.search(tmp_path / "search.json", questions=[questions], folders=[filings])
    network = Network.from_stored(json.loads((tmp_path / "search.json").read_text()))
    found = hits_for(ltmm.Analyst().question(annual, "What were Robotics sales in 2023?"))
    assert len(found) > 3
    assert ranked(found, network)[0].figure.value == 900e6


def test_the_search_needs_printed_answers(tmp_path):
    with pytest.raises(ltmm.LtmmError, match="add more questions"):
        learn.search(tmp_path / "search.json")


def test_a_fitted_chooser_answers_its_questions(annual, filings, questions, tmp_path, no_generator):
    learn.chooser(tmp_path / "chooser.json", questions=[questions], folders=[filings])
    learnt = json.loads((tmp_path / "chooser.json").read_text())
    assert learnt["questions"] == len(questions.read_text().splitlines())
    analyst = ltmm.Analyst()
    analyst.chooser = Chooser.from_stored(learnt)
    assert ltmm.ask(annual, "What was revenue in 2024?", model=analyst).value == 5000e6


def test_the_chooser_needs_questions(tmp_path):
    (questions := tmp_path / "questions.jsonl").write_text("\n")
    for given in [], [questions]:
        with pytest.raises(ltmm.LtmmError, match="question"):
            learn.chooser(tmp_path / "chooser.json", questions=given)


@pytest.mark.parametrize("line", ["{", '{"files": ["absent.csv"], "question": "Sales?", "accept": []}'])
def test_a_bad_case_is_named_by_its_line(tmp_path, line):
    (questions := tmp_path / "questions.jsonl").write_text(f"\n{line}")
    with pytest.raises(ltmm.LtmmError, match=r"questions\.jsonl: line 2"):
        list(read_cases(questions))


@pytest.mark.parametrize(
    ("accept", "value", "is_right"),
    [
        ([1000.0], 1001.0, True),
        ([1000.0], 1010.0, False),
        ([1000.0], -1000.0, False),
        ([1000.0], None, False),
        ([], None, True),
        ([], 0.0, False),
        (["Europe"], "Total Europe segment", True),
        (["Europe"], "Asia", False),
        (["no"], "no", True),
        (["no"], "yes", False),
        (["yes"], "no", False),
    ],
)
def test_what_counts_as_right(accept, value, is_right):
    assert Case(files=[], question="?", accept=accept).is_right(value, value) == is_right
