"""What becomes of given candidates. No model runs here."""

import lxml.html
import pytest

from ltmm import Analyst, read_report
from ltmm.answering.analyst import Reading
from ltmm.answering.answer import Answers
from ltmm.answering.search import Index
from ltmm.answering.wording import Question
from ltmm.data.scores import Candidate
from ltmm.generators.confidence import Confidence
from ltmm.pipeline.models import BUNDLED, CONFIDENCE
from ltmm.reports.model_form import for_model

TEXT = """Debt was $1.2 billion. The company bought back 1.5 million shares for $96 million.

(in millions)
                 2024      2023      2022
Sales            $120      $100       $90
Other income     (36)        20         —
Rent                8         8         2
Tax rate        21.5%     19.0%     18.0%
"""


def answer(question, *programs, text=TEXT):
    """The programs are in falling order of probability."""
    analyst, report = Analyst.__new__(Analyst), read_report(text=text)
    analyst.confidence = Confidence.load(BUNDLED / CONFIDENCE)
    candidates = [Candidate(program, 0.0, 0.7 * 0.3**i) for i, program in enumerate(programs)]
    pages = Index(report).search(Question(for_model(question)), 2, 0)
    return analyst.answer(report, question, [Reading(*page, {}, candidates) for page in pages])


@pytest.mark.parametrize(
    ("question", "program", "value", "text"),
    [
        ("What was the change in other income from 2023 to 2024?", "subtract(36, 20)", -56, "−$56 million"),
        ("What was the change in other income from 2022 to 2023?", "subtract(20, 0)", 20, "$20 million"),
        ("How did the tax rate change in 2024?", "subtract(21.5, 19.0)", 0.025, "2.5 percentage points"),
        (
            "What percent of sales was rent in 2023?",
            "divide(8, const_100), multiply(#0, const_100)",
            0.08,
            "8%",
        ),
        (
            "What was the growth of sales in 2024?",
            "subtract(120, const_100), divide(#0, const_100)",
            0.2,
            "20%",
        ),
        ("What was average rent in 2022 and 2023?", "add(8, const_2), divide(#0, const_2)", 5, "$5 million"),
        ("What was the average price of the shares?", "divide(96, 1.5)", 64, "$64"),
        ("What was the ratio of sales to rent in 2024?", "divide(120, 8)", 15, "15"),
        ("What were the highest sales?", "table_max(sales, none)", 120, "$120 million"),
        ("Were sales higher in 2024 than in 2022?", "greater(120, 90)", "yes", "Yes"),
    ],
)
def test_values_and_units(question, program, value, text):
    found = answer(question, program)
    assert (found.answer, found.text) == (value, text)


def test_every_number_is_traced_to_its_own_cell():
    found = answer("What was the change in rent from 2023 to 2024?", "subtract(8, 8)")
    assert {(fact.row, fact.column) for fact in found.facts} == {("Rent", "2024"), ("Rent", "2023")}
    found = answer("What was the growth of sales in 2024?", "subtract(120, const_100), divide(#0, const_100)")
    assert [(fact.text, fact.column) for fact in found.facts] == [("$120", "2024"), ("$100", "2023")]
    assert found.steps == ("120 − 100 = 20", "20 ÷ 100 = 0.2")


@pytest.mark.parametrize(
    ("question", "slip", "sound"),
    [
        (
            "What were average sales from 2022 to 2024?",
            "add(120, 100), add(#0, 90), add(#1, const_3), divide(#2, const_2)",
            "add(120, 100), add(#0, 90), divide(#1, const_3)",
        ),
        (
            "What were average sales from 2022 to 2024?",
            "add(120, 90), divide(#0, const_2)",
            "table_average(sales, none)",
        ),
        (
            "What were average sales in 2023 and 2024?",
            "table_average(sales, none)",
            "add(120, 100), divide(#0, const_2)",
        ),
        ("What was the change in sales from 2022 to 2024?", "subtract(90, 120)", "subtract(120, 90)"),
        ("What was the change in sales from 2022 to 2024?", "subtract(120, 100)", "subtract(120, 90)"),
        (
            "What was the ratio of debt to sales in 2024?",
            "divide(1.2, 120)",
            "multiply(1.2, const_1000), divide(#0, 120)",
        ),
        (
            "What was the percent change in sales in 2023?",
            "subtract(100, 90)",
            "subtract(100, 90), divide(#0, 90)",
        ),
        ("Did sales grow in 2023?", "subtract(100, 90)", "greater(100, 90)"),
    ],
)
def test_a_slip_loses_to_a_less_likely_sound_program(question, slip, sound):
    assert answer(question, slip, sound).program == sound


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What were sales in 2022?", 90),
        ("What was revenue in 2023?", 100),
        ("What was the tax rate in 2024?", 0.215),
    ],
)
def test_a_look_up_gets_its_figure_whatever_the_model_computes(question, value):
    found = answer(question, "subtract(120, 90), divide(#0, 90)")
    assert (found.answer, found.steps) == (value, ())


@pytest.mark.parametrize(
    "question",
    [
        "What was goodwill in 2024?",
        "What were sales in 2019?",
        "What was the change in sales from 2018 to 2019?",
        "What was the change in pension obligations from 2022 to 2024?",
        "What were sales in Q4 2024?",
        "What was the CAGR of sales from 2022 to 2024?",
        "Why did sales increase?",
    ],
)
def test_no_answer(question):
    found = answer(question, "subtract(120, 90)", "multiply(120, const_1)")
    assert found.to_dict() == {
        "question": question,
        "answer": None,
        "program": None,
        "facts": [],
        "confidence": 0,
    }


def test_a_change_from_a_loss_to_a_profit_is_a_rise():
    question = "What was the percentage change in net income from 2023 to 2024?"
    found = answer(
        question, "subtract(50, -20), divide(#0, -20)", text="    2024   2023\nNet income   50   (20)"
    )
    assert found.text == "350%"


@pytest.mark.parametrize(
    "text",
    [
        "Item\tThree months 2024\tSix months 2024\nRevenue\t12\t25",
        "Europe\n\nItem\t2024\nRevenue\t12\n\nAsia\n\nItem\t2024\nRevenue\t25",
    ],
)
def test_an_ambiguous_look_up_is_unsure_and_names_the_other_figure(text):
    found = answer("What was revenue in 2024?", "multiply(12, const_1)", text=text)
    assert found.is_doubtful
    assert {found.answer, *(fact.value for fact in found.alternatives)} == {12, 25}


def test_the_page_is_found_among_many_tables_and_rows():
    tables = [f"Note {n}\n\n    2024   2023\nItem number {n}   {n}.5   7\n\nFiller text." for n in range(100)]
    rows = "".join(f"Branch {n}    {n}.25    3\n" for n in range(500))
    text = "\n\n".join([*tables[:50], f"Offices\n\n      2024    2023\n{rows}", *tables[50:]])
    assert answer("What was branch 417 in 2024?", text=text).answer == 417.25


def test_a_reports_text_stays_text_in_the_page():
    hostile = TEXT.replace("Rent ", "Rent <script>alert(1)</script> ").replace(
        "Debt", "<img src=x onerror=a()>Debt"
    )
    answers = Answers([answer("What was <b>rent</b> in 2022?", "multiply(2, const_1)", text=hostile)])
    answers.append(answer("What was the price per share?", "divide(96, 1.5)", text=hostile))
    for html in answers.to_html(), answers._repr_html_():
        page = lxml.html.fromstring(html)
        assert not page.xpath("//script | //img | //b | //*[@src] | //a[not(starts-with(@href, '#'))]")
        assert "<script>alert(1)</script>" in page.text_content()
        assert {"1.5 million", "$96 million"} <= {mark.text for mark in page.iter("mark")}
