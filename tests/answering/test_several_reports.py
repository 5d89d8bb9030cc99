"""Several filings at once, and questions that follow up an answer."""

import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import ltmm
from ltmm.cli import main

pytestmark = pytest.mark.usefixtures("no_generator")


@pytest.fixture(scope="module")
def everything(filings):
    return ltmm.read_report(filings)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What was Harbor's revenue in 2024?", 5000e6),
        ("What was HRBR revenue in 2021?", 2500e6),
        ("What was Juniper Outfitters' revenue in fiscal 2024?", 800e6),
        ("JNPO total assets FY25", 410e6),
        ("What was Harbor's revenue in Q4 2024?", 1400e6),
        ("What was Harbor's TTM revenue at Q3 2024?", 4700e6),
        ("What was Harbor's revenue CAGR from 2021 to 2024?", 2 ** (1 / 3) - 1),
        ("What was Harbor's asset turnover in 2023?", 4000 / 4950),
        ("How much higher was Harbor's revenue than Juniper's in fiscal 2024?", 4200e6),
        ("Did Juniper have a higher gross margin than Harbor in fiscal 2024?", "no"),
    ],
)
def test_a_folder_tells_companies_apart_by_name_or_ticker(check, everything, question, value):
    check(everything, question, value)


def test_which_company(everything):
    assert "Harbor" in ltmm.ask(everything, "Which company had the higher gross margin in fiscal 2024?").value


@pytest.mark.parametrize("question", ["What was revenue in 2024?", "What was Juniper's goodwill in 2024?"])
def test_one_company_never_answers_for_another(everything, question):
    answer = ltmm.ask(everything, question)
    assert answer.value is None or answer.is_doubtful, str(answer)


@pytest.mark.parametrize("years", [(2023, 2024), (2024, 2023)])
def test_a_later_filing_supersedes_an_earlier_one(check, filings, years):
    paths = [filings / f"harbor-{year}.html" for year in years]
    check(filings / "harbor-2023.html", "What was net income in 2023?", 445e6)
    assert check(paths, "What was net income in 2023?", 405e6).facts[0].file == "harbor-2024.html"
    assert check(paths, "What was net income in 2021?", 112e6).facts[0].file == "harbor-2023.html"


def test_a_restated_figure_is_not_the_one_first_reported(everything):
    answer = ltmm.ask(everything, "What was Harbor's 2023 net income as originally reported?")
    assert answer.value in (445e6, None) or answer.is_doubtful, str(answer)


def test_the_command_takes_a_folder_or_further_files(filings, capsys):
    others = [f"--with={filings / name}" for name in ("harbor-q3.html", "juniper.html")]
    for report, *options in [filings], [filings / "harbor-2024.html", *others]:
        main(["ask", str(report), "Harbor's Q4 2024 net income?", "JNPO FY25 revenue?", *options, "--json"])
        assert [answer["value"] for answer in json.loads(capsys.readouterr().out)] == [238e6, 820e6]


@pytest.mark.parametrize(
    ("earlier", "question", "value"),
    [
        (["What was revenue in 2024?"], "And in 2023?", 4000e6),
        (["What was revenue in 2023?"], "What about net income?", 405e6),
        (["What was revenue in 2023?"], "And the year before?", 3200e6),
        (["What was revenue in 2023?"], "And in Europe?", 1020e6),
        (["What was revenue in 2024?"], "By what percent did it grow?", 0.25),
        (["What was R&D in 2024?"], "As a percentage of revenue?", 0.08),
        (["What were Sensors sales in 2023?"], "And Robotics?", 900e6),
        (["What was revenue growth in 2024?"], "And net income?", 768 / 405 - 1),
        (["What was gross margin in 2024?", "And in 2022?"], "What about operating margin?", 0.1),
        (["What was revenue in 2019?"], "And in 2022?", 3200e6),
        (["What were Robotics sales in 2022?"], "What was net income in 2024?", 768e6),
    ],
)
def test_a_follow_up(check, annual, earlier, question, value):
    answer = None
    for asked in earlier:
        answer = ltmm.ask(annual, asked, after=answer)
    check(annual, question, value, after=answer)


def test_a_follow_up_keeps_or_changes_the_company(check, everything):
    first = ltmm.ask(everything, "What was Juniper's revenue in fiscal 2024?")
    check(everything, "And in fiscal 2023?", 750e6, after=first)
    check(everything, "And Harbor's?", 5000e6, after=first)


def test_a_follow_up_needs_an_answer_about_the_same_report(annual, filings):
    assert ltmm.ask(annual, "And in 2023?").value is None
    with pytest.raises(ltmm.LtmmError, match=r"an answer about harbor-2024\.html"):
        ltmm.ask(filings / "juniper.html", "And in 2023?", after=ltmm.ask(annual, "Revenue?"))


def test_the_prompt_follows_up_and_outlives_a_bad_question(filings, monkeypatch, capsys):
    lines = ["What was revenue in 2024?", "", "a" * 1001, "And in 2023?", "quit", "And in 2022?"]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
    main(["ask", str(filings / "harbor-2024.html")])
    out, err = capsys.readouterr()
    headlines = [line.split(" (confidence")[0].strip() for line in out.splitlines() if "(confidence" in line]
    assert headlines == ["$5,000 million", "$4,000 million"]
    assert "longer than the limit" in err


def test_the_prompt_prints_a_line_of_json_for_each_question(filings, monkeypatch, capsys, tmp_path):
    monkeypatch.setattr("sys.stdin", io.StringIO("Net income in 2024?\r\nAnd in 2019?\r\nAnd in 2022?"))
    main(["ask", str(filings / "harbor-2024.html"), "--json", "--html", str(tmp_path / "a.html")])
    assert [json.loads(line)["value"] for line in capsys.readouterr().out.splitlines()] == [
        768e6,
        None,
        224e6,
    ]
    assert "Q3. And in 2022?" in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_threads_get_the_answers_that_one_caller_gets(filings):
    subjects = [
        "revenue",
        "ROE",
        "capex",
        "Europe sales",
        "DSO",
        "EBITDA",
        "backlog",
        "EPS",
        "debt",
        "goodwill",
    ]
    questions = [f"What was Harbor's {subject} in {year}?" for subject in subjects for year in (2023, 2024)]
    # Each has its own report, so that the threads meet while its indexes are still being built.
    alone, shared = ltmm.read_report(filings), ltmm.read_report(filings)
    with ThreadPoolExecutor(20) as pool:
        together = list(pool.map(lambda question: ltmm.ask(shared, question), questions))
    assert together == [ltmm.ask(alone, question) for question in questions]
    assert together[0].value == 4000e6
