import json
import shutil

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from ltmm import LtmmError, Pipeline, Results, load_config, report
from ltmm.analysis.verdict import verdict
from ltmm.cli import main
from ltmm.data.example import Example, Label, Page
from ltmm.data.match import Match
from ltmm.data.scores import Candidate
from ltmm.program.execute import execute
from ltmm.program.language import parse

HOSTILE = "=<script>document.title = 'ran'</script> "
RATE = "subtract(120, 70), divide(#0, 70)"


@pytest.mark.parametrize(
    ("predicted", "gold", "expected"),
    [
        ("divide(120, 70), subtract(#0, const_1)", RATE, "right"),
        (RATE, "subtract(120, 55)", "inexpressible gold"),
        (RATE, "divide(33, 120)", "retrieval miss"),
        (RATE + ", multiply(#1, const_100)", RATE, "scale"),
        ("subtract(120, 70)", RATE, "operator"),
        ("subtract(70, 120), divide(#0, 120)", RATE, "order"),
        ("subtract(120, 65), divide(#0, 65)", RATE, "operand"),
    ],
)
def test_verdicts(predicted, gold, expected):
    match = Match(Example("a", "why ?", Page((), (("sales", "120", "70", "65"), ("rent", "33")), ())))
    winner = Candidate(predicted, execute(parse(predicted), ()), 1.0)
    label = Label(parse(gold), execute(parse(gold), ()), frozenset())
    assert verdict(winner, label, match, match.facts[:1]) == expected


@pytest.fixture(scope="module")
def hostile(small, tmp_path_factory):
    """A run whose validation questions start like a formula and hold a script."""
    data = shutil.copytree(small, tmp_path_factory.mktemp("hostile") / "data")
    records = json.loads((data / "dev.json").read_text())
    for record in records:
        record["qa"]["question"] = HOSTILE + record["qa"]["question"]
    (data / "dev.json").write_text(json.dumps(records))
    settings = ["split.method=official", "generator.epochs=1", "reranker.enabled=false", "retriever.epochs=1"]
    Pipeline(load_config("demo", settings), data, data.with_name("run")).run("train")
    return data.with_name("run")


def test_the_csv_has_a_row_per_question_and_agrees_with_the_metrics(run):
    main(["report", str(run), "--split", "test"])
    rows = pd.read_csv(run / "report" / "test.csv")
    metrics = json.loads((run / "metrics.json").read_text())["test"]
    assert len(rows) == metrics["questions"]
    assert (rows["verdict"] == "right").mean() == pytest.approx(metrics["execution_accuracy"])
    assert {"facts", "lstm", "numbers_only", "transformer", "vote", "gold program"} <= set(rows)


def test_refusals(hostile, small, tmp_path):
    for arguments, message in [
        ((tmp_path,), "has no results for valid"),
        ((hostile, "test"), "has no results for test"),
        ((hostile, "valid", small), "is not the data that"),
    ]:
        with pytest.raises(LtmmError, match=message):
            Results(*arguments)


def test_a_formula_stays_text_in_the_csv(hostile):
    assert pd.read_csv(report(hostile)[1])["question"].str.startswith(f"'{HOSTILE}").all()


def test_the_page_filters_its_errors_in_a_browser(hostile):
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    errors, requests = Results(hostile).errors, []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report(hostile)[0].as_uri())
        shown = page.locator("details:visible")
        assert shown.count() == len(errors)
        page.select_option("[name=steps]", "1")
        assert 0 < shown.count() == (errors["steps"] == "1").sum() < len(errors)
        page.fill("[name=search]", "no such words")
        assert (shown.count(), page.inner_text("output")) == (0, "0 shown")
        assert page.title() != "ran"
    assert len(requests) == 1
