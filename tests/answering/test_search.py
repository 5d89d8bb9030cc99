"""The search, which ranks printed figures by all of a question's words."""

import pytest
from synthetic_filings import MILLIONS, filing, rows_of, table

import ltmm

pytestmark = pytest.mark.usefixtures("no_generator")

INCOME = """
Total revenues | $8,430 | $7,560
Cost of revenues | 4,410 | 4,120
Operating income | 1,680 | 1,250
Interest expense | (140) | (130)
Net income | $1,220 | $870
"""
ACCRUALS = """
Customer rebates accrued | $2,347 | $1,912
Warranty reserve | 186 | 171
Dealer floor plan incentives | 94 | 77
Accounts receivable, net | 1,150 | 1,010
"""
PROSE = """<h3>Note 8. Commitments</h3>
<p>As of December 31, 2024, unconditional obligations to buy castings from foundries came to $415 million.</p>
<p>As of December 31, 2024, rebates accrued for customers of our dealers were $2.3 billion.</p>"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    parts = (
        table(
            "CONSOLIDATED STATEMENTS OF INCOME",
            MILLIONS,
            ["Year Ended December 31,"],
            [2024, 2023],
            rows_of(INCOME),
        ),
        table("Note 5. Other balances", MILLIONS, ["December 31,"], [2024, 2023], rows_of(ACCRUALS)),
        PROSE,
    )
    path = tmp_path_factory.mktemp("search") / "alder.html"
    path.write_text(
        filing(("Alder Flow Inc.", "ALDF"), "10-K", "December 31, 2024", *parts), encoding="utf-8"
    )
    return ltmm.read_report(path)


def searched(report, question):
    return [plan.value for plan in ltmm.Analyst().attempt(report, question).plans if plan.is_searched]


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How large were the unconditional purchase obligations for castings at the end of 2024?", 415e6),
        ("What had been set aside for dealer floor plan incentive programs at the end of 2023?", 77e6),
    ],
)
def test_a_figure_is_found_without_some_of_the_words(report, question, value):
    assert searched(report, question)[0] == value


def test_a_rounded_figure_gives_way_to_the_tables(check, report):
    check(report, "What were rebates accrued for customers of our dealers at the end of 2024?", 2347e6)


@pytest.mark.parametrize(
    "question",
    [
        "What was interest income in 2024?",
        "What was the allowance on accounts receivable in 2024?",
        "What was the growth in the Brazil warranty reserve in 2024, by percent?",
    ],
)
def test_a_row_does_not_stand_in_for_what_the_report_lacks(report, question):
    assert ltmm.ask(report, question).value is None


def test_a_standard_line_of_a_statement_needs_no_search(report):
    assert not searched(report, "What was net income in 2024?")
    assert searched(report, "What was the warranty reserve in 2024?")[0] == 186e6
