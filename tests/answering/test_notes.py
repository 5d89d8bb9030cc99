"""Questions whose figures a filing spreads over its notes, or leaves for the reader to add up."""

import pytest
from synthetic_filings import MILLIONS, filing, rows_of, table

import ltmm
from ltmm.answering.analyst import Analyst
from ltmm.answering.chooser import features

pytestmark = pytest.mark.usefixtures("no_generator")

INCOME = """
Product revenues | $6,120 | $5,410
Service revenues | 2,310 | 2,150
Total revenues | 8,430 | 7,560
Cost of product revenues | 3,170 | 2,930
Cost of service revenues | 1,240 | 1,190
Research and development | 910 | 820
Selling, general and administrative | 1,430 | 1,370
Operating income | 1,680 | 1,250
Interest expense | (140) | (130)
Income before income taxes | 1,540 | 1,120
Provision for income taxes | 320 | 250
Net income | $1,220 | $870
"""
BALANCE = """
Current assets:
Cash and cash equivalents | $1,310 | $940
Marketable securities | 460 | 380
Accounts receivable, net | 1,150 | 1,010
Inventories:
&nbsp;&nbsp;&nbsp;&nbsp;Raw materials | 340 | 310
&nbsp;&nbsp;&nbsp;&nbsp;Finished goods | 520 | 450
Total current assets | 3,780 | 3,090
Property and equipment, net | 2,870 | 2,640
Goodwill | 3,150 | 3,270
Total assets | $9,800 | $9,000
Current liabilities:
Accounts payable | $730 | $690
Current portion of long-term debt | 250 | 410
Total current liabilities | 980 | 1,100
Long-term debt, less current portion | 2,920 | 2,780
Total stockholders' equity | 5,830 | 5,060
Noncontrolling interests | 70 | 60
Total liabilities and equity | $9,800 | $9,000
"""
CASH_FLOW = """
Operating activities:
Net income | $1,220 | $870
Depreciation and amortization | 390 | 360
Stock-based compensation | 215 | 184
Gain on sale of a business | (65) | (12)
Net cash provided by operating activities | 1,760 | 1,402
Investing activities:
Purchases of property and equipment | (620) | (540)
Capitalized software | (85) | (71)
Net cash used in investing activities | (705) | (611)
"""
COMPENSATION = """
Cost of revenues | $37 | $31
Research and development | 102 | 88
Selling, general and administrative | 76 | 65
Total stock-based compensation | $215 | $184
"""
PRETAX = """
United States | $930 | $720
Foreign | 610 | 400
Income before income taxes | $1,540 | $1,120
"""
PRODUCTS = """
Pumps | $4,050 | $3,310
Valves | 2,070 | 2,100
Maintenance | 2,310 | 2,150
Total revenues | $8,430 | $7,560
"""
MATURITIES = """<h3>Note 7. Debt</h3><p>Principal payments on our debt are due as follows (in millions):</p>
<table><tr><td>2025</td><td>$250</td></tr><tr><td>2026</td><td>675</td></tr>
<tr><td>2027</td><td>1,125</td></tr><tr><td>Thereafter</td><td>1,120</td></tr><tr><td>Total</td><td>$3,170</td></tr></table>"""
PEOPLE = """<h3>Employees</h3><p>As of December 31, 2024, we had 21,500 employees,
including 9,400 in manufacturing, 5,200 in sales and marketing and 3,100 in research and development.</p>"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    def note(title, text, span="Year Ended December 31,"):
        return table(title, MILLIONS, [span], [2024, 2023], rows_of(text))

    parts = (
        PEOPLE,
        note("CONSOLIDATED STATEMENTS OF INCOME", INCOME),
        note("CONSOLIDATED BALANCE SHEETS", BALANCE, "December 31,"),
        note("CONSOLIDATED STATEMENTS OF CASH FLOWS", CASH_FLOW),
        note("Note 3. Revenue by product", PRODUCTS),
        MATURITIES,
        note("Note 9. Stock-based compensation", COMPENSATION),
        note("Note 11. Income taxes", PRETAX),
    )
    path = tmp_path_factory.mktemp("notes") / "alder.html"
    path.write_text(
        filing(("Alder Flow Inc.", "ALDF"), "10-K", "December 31, 2024", *parts), encoding="utf-8"
    )
    return ltmm.read_report(path)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What share of 2024 stock-based compensation was in R&D?", 102 / 215),
        ("What was R&D as a percentage of revenue in 2024?", 910 / 8430),
        ("What proportion of 2024 pre-tax income was foreign?", 610 / 1540),
        ("What was the US share of 2023 income before income taxes?", 720 / 1120),
    ],
)
def test_a_part_comes_from_the_table_that_breaks_its_whole_down(check, report, question, value):
    check(report, question, value)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What was cost of sales in 2024?", 4410e6),
        ("What was the gross margin in 2024?", 4020 / 8430),
        ("What were total inventories at the end of 2024?", 860e6),
        ("What was finished goods inventory at the end of 2024?", 520e6),
    ],
)
def test_a_total_that_is_not_printed_is_added_up(check, report, question, value):
    check(report, question, value)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What was total stockholders' equity excluding noncontrolling interests in 2024?", 5830e6),
        ("Add the current portion of long-term debt to long-term debt, less current portion.", 3170e6),
        (
            "Net cash at FY24: cash and cash equivalents plus marketable securities, less goodwill",
            -1380e6,
        ),
        (
            "Take net cash provided by operating activities, divide by total revenues and multiply by 365.",
            365 * 1760 / 8430,
        ),
        ("What was ROE for 2024 on average equity?", 1220 / 5445),
        ("What was DSO in 2024? Use year-end receivables and a 360-day year.", 360 * 1150 / 8430),
        ("Strip out Pumps. By what percent did the rest grow in 2024?", 4380 / 4250 - 1),
        ("How much less was spent on capex in 2023 than in 2024?", 80e6),
        ("Did Pumps outsell Valves in 2024?", "yes"),
    ],
)
def test_a_formula_is_read_as_its_writer_meant_it(report, question, value):
    answer = ltmm.ask(report, question)
    assert answer.value == (value if isinstance(value, str) else pytest.approx(value)), str(answer)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How large was the gain on sale of a business in 2024?", 65e6),
        ("What was capitalized software in 2024?", 85e6),
        ("What was net cash used in investing activities in 2024?", -705e6),
        ("How much debt principal is due in 2026?", 675e6),
        ("How many employees are in sales and marketing?", 5200),
    ],
)
def test_a_figure_means_what_its_place_says(check, report, question, value):
    check(report, question, value)


@pytest.mark.parametrize(
    "question",
    [
        "What was revenue in Q4 2024?",
        "How much debt principal is due in 2031?",
        "What was revenue in 2024 in euros?",
    ],
)
def test_a_near_figure_does_not_stand_in(report, question):
    assert ltmm.ask(report, question).value is None


@pytest.mark.parametrize(
    ("question", "plain", "doubt"),
    [
        ("How much goodwill did Alder add in its deals?", "What was goodwill?", "a balance for a deed"),
        (
            "What was revenue in 2024? Use goodwill too.",
            "What was revenue in 2024?",
            "terms left in instructions",
        ),
        (
            "What was operational revenue growth, by percent?",
            "What was revenue growth, by percent?",
            "a sort of growth left over",
        ),
    ],
)
def test_a_plan_that_leaves_a_part_of_the_question_out_is_doubted(report, question, plain, doubt):
    analyst = Analyst()

    def doubts(text):
        plans = analyst.attempt(report, text).plans
        return [features(plan, plans, False, analyst.chooser.expectations).get(doubt, 0) for plan in plans]

    assert any(doubts(question))
    assert doubts(plain) and not any(doubts(plain))
    assert analyst.chooser.weights[doubt] < 0
