"""Questions about one filing, whose figures are in conftest.py."""

import pytest

import ltmm

pytestmark = pytest.mark.usefixtures("no_generator")


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What were net sales in 2024?", 5000e6),
        ("What was Harbor's revenue in 2023?", 4000e6),
        ("HRBR turnover FY22", 3200e6),
        ("What was net income?", 768e6),
        ("What was gross profit in 2022?", 1120e6),
        ("What was operating income in 2024?", 1000e6),
        ("What was goodwill at the end of 2024?", 1500e6),
        ("What were inventories as of December 31, 2023?", 700e6),
        ("What were accounts receivable in 2024?", 700e6),
        ("FY24 capex?", 420e6),
        ("How much did the company spend on R&D in 2023?", 340e6),
        ("How much was spent on buybacks in 2024?", 176e6),
        ("What was diluted EPS in 2024?", 3.84),
        ("What were basic earnings per share in 2023?", 2.03),
        ("How many diluted shares were there in 2024?", 200e6),
        ("What was other income in 2023?", -20e6),
        ("What were Robotics sales in 2024?", 1500e6),
        ("What was the operating income of the Sensors segment in 2023?", 390e6),
        ("What was revenue in Japan in 2024?", 650e6),
        ("What was the net income of the equity method investee in 2024?", 31e6),
        ("What was advertising expense in 2024?", 85e6),
        ("How many employees does Harbor have?", 12_400),
    ],
)
def test_a_look_up_takes_the_consolidated_figure_unless_a_part_is_named(check, annual, question, value):
    assert len(check(annual, question, value).facts) == 1


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("What was deferred revenue in 2024?", "deferred revenue"),
        ("What were restructuring charges in 2024?", "restructuring"),
        ("What was revenue in China in 2024?", "china"),
        ("What were Software segment sales in 2024?", "software"),
        ("What was the net income of Robotics in 2024?", "robotics"),
        ("What was the gross margin in Europe in 2024?", "europe"),
        ("What was Microsoft's revenue in 2024?", "microsoft"),
        ("What was revenue in 2019?", "2019"),
        ("What will revenue be in 2026?", "2026"),
        ("What were total assets in 2022?", "2022"),
        ("What was revenue in Q3 2024?", "q3"),
        ("What was revenue growth in 2022?", "2021"),
        ("What was the change in pension obligations from 2022 to 2024?", "pension"),
        ("Why did sales increase?", "only a number"),
        ("Who is the CEO?", "ceo"),
    ],
)
def test_what_is_absent_is_refused_by_name(annual, question, named):
    answer = ltmm.ask(annual, question)
    assert (answer.answer, answer.value, answer.program, answer.facts) == (None, None, None, ()), str(answer)
    assert named in answer.reason.lower()
    assert f"No answer: {answer.reason}" in str(answer)


@pytest.mark.parametrize("question", ["What was revenue in 2019?", "What was revenue in China in 2024?"])
def test_a_refusal_names_the_nearest_figures(annual, question):
    answer = ltmm.ask(annual, question)
    assert {fact.value for fact in answer.alternatives} & {5000, 4000, 3200}
    assert "Nearest:" in str(answer)


@pytest.mark.parametrize(
    ("metric", "value"),
    [
        ("gross margin", 0.4),
        ("operating margin", 0.2),
        ("net margin", 768 / 5000),
        ("EBITDA", 1250e6),
        ("EBITDA margin", 0.25),
        ("effective tax rate", 0.2),
        ("return on assets", 768 / 5600),
        ("ROE", 768 / 3200),
        ("free cash flow", 458e6),
        ("dividend payout ratio", 0.25),
        ("working capital", 1200e6),
        ("current ratio", 2),
        ("quick ratio", 1600 / 1200),
        ("total debt", 1500e6),
        ("net debt", 600e6),
        ("debt to equity ratio", 1500 / 3420),
        ("interest coverage", 20),
        ("inventory turnover", 4),
        ("DSO", 365 * 630 / 5000),
        ("cash conversion cycle", 365 * (750 / 3000 + 630 / 5000 - 600 / 3000)),
        ("revenue per employee", 5000e6 / 12_400),
        ("Robotics operating margin", 0.15),
    ],
)
def test_a_metric_shows_its_definition(check, annual, metric, value):
    assert check(annual, f"What was the {metric} in 2024?", value).definitions


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What was the change in net sales from 2023 to 2024?", 1000e6),
        ("How much did net income increase between 2022 and 2024?", 544e6),
        ("What was the change in other income from 2022 to 2023?", -25e6),
        ("By how much did interest expense rise in 2024?", 10e6),
        ("By what percent did revenue grow in 2024?", 0.25),
        ("What was the percentage change in Japan's sales in 2024?", -30 / 680),
        ("What was the growth in free cash flow in 2024?", 458 / 165 - 1),
        ("By how many percentage points did gross margin change in 2024?", 0.03),
        ("What was the revenue CAGR from 2022 to 2024?", 0.25),
        ("What was the 2-year CAGR of net income?", (768 / 224) ** 0.5 - 1),
        ("What share of 2024 sales came from Europe?", 0.25),
        ("What was R&D as a percentage of revenue in 2024?", 0.08),
        ("What was the ratio of goodwill to total assets in 2024?", 0.25),
        ("What was total capex from 2022 to 2024?", 990e6),
        ("What was total capex over the last three years?", 990e6),
        ("What was average net income in 2023 and 2024?", 586.5e6),
        ("What was the average operating margin from 2022 to 2024?", 0.15),
        ("What were Europe and Japan sales combined in 2024?", 1900e6),
        ("How much higher were Sensors sales than Robotics sales in 2024?", 1250e6),
        ("What was revenue excluding Services in 2024?", 4250e6),
        ("What was the highest capex from 2022 to 2024?", 420e6),
        ("Did revenue grow in 2024?", "yes"),
        ("Did sales in Japan increase in 2024?", "no"),
        ("Did gross margin decline in 2024?", "no"),
        ("Was capex greater than dividends paid in 2024?", "yes"),
        ("Was net income above $1 billion in 2024?", "no"),
        ("Was the current ratio below 2.5 in 2024?", "yes"),
        ("Which segment had the highest sales in 2024?", "Sensors"),
        ("Which segment grew fastest in 2024?", "Robotics"),
        ("Which segment had the highest operating margin in 2024?", "Services"),
        ("Which region had the lowest sales in 2024?", "Japan"),
        ("Which was larger in 2024, goodwill or inventories?", "Goodwill"),
        ("In which year was interest expense lowest?", "2023"),
        ("In how many years did revenue exceed $3.5 billion?", 2),
        ("How many segments had sales above $1 billion in 2024?", 2),
    ],
)
def test_operations(check, annual, question, value):
    check(annual, question, value)


@pytest.mark.parametrize(
    ("question", "right"),
    [
        ("What was the allowance on accounts receivable in 2024?", None),
        ("What was interest income in 2024?", None),
        ("What was adjusted EBITDA in 2024?", None),
        ("What were Sensors sales in Europe in 2024?", None),
        ("What was revenue in euros in 2024?", None),
        ("What was revenue in December 2024?", None),
        ("What were revenue and net income in 2024?", None),
        ("What was revenue per day in 2024?", 5000e6 / 366),
        ("What was revenue in the year before 2024?", 4000e6),
        ("What is half of net income?", 384e6),
        ("What share of revenue is not from Sensors?", 0.45),
        ("What share of revenue growth in 2024 came from Robotics?", 0.6),
        ("Did revenue not grow in 2024?", "no"),
    ],
)
def test_a_word_that_changes_the_question_is_never_dropped(annual, question, right):
    answer = ltmm.ask(annual, question)
    if isinstance(right, float):
        right = pytest.approx(right, rel=0.01)
    assert answer.value in (None, right) or answer.is_doubtful, str(answer)


def test_the_largest_of_some_rows_is_not_their_total(annual):
    answer = ltmm.ask(annual, "What was the largest current asset in 2024?")
    assert answer.value in (None, 900e6, "Cash and cash equivalents") or answer.is_doubtful, str(answer)


def test_a_which_question_shows_the_figures_that_it_compared(annual):
    answer = ltmm.ask(annual, "Which segment had the highest sales in 2024?")
    assert {fact.value for fact in answer.facts} == {2750, 1500, 750}


@pytest.mark.parametrize(
    ("question", "value"),
    [
        (
            "What was 2024 free cash flow, defined as operating cash flow minus capex minus dividends paid?",
            266e6,
        ),
        ("What is the FY2024 ROA? ROA is defined as: net income / total assets.", 0.128),
        (
            "Define the quick ratio as (current assets - inventories) / current liabilities. "
            "What was it in 2023?",
            1170 / 1100,
        ),
        ("What was the burden in 2024, where burden = (R&D + SG&A) / gross profit?", 0.5),
        ("What is (net income + depreciation and amortization) / revenue for 2024?", 1018 / 5000),
    ],
)
def test_a_questions_own_definition_wins(check, annual, question, value):
    check(annual, question, value)


@pytest.mark.parametrize(
    ("question", "value", "text"),
    [
        (
            "You are a credit analyst who is new to the company. Using only the cash flow statement, what is "
            "Harbor's FY2024 capital expenditure? Answer in USD billions.",
            420e6,
            "$0.42 billion",
        ),
        (
            "We are preparing a note for the investment committee. Based on the balance sheet, what was the "
            "FY2023 current ratio? Round your answer to two decimal places.",
            1.7,
            "1.70",
        ),
        ("What was the 2024 net margin? Give it as a percentage with one decimal place.", 0.1536, "15.4%"),
        ("What was 2024 net income, in thousands?", 768e6, "$768,000 thousand"),
        ("By how many basis points did the operating margin improve in 2024?", 0.05, "500 basis points"),
    ],
)
def test_a_brief_may_set_the_scene_and_ask_for_a_unit_or_rounding(check, annual, question, value, text):
    assert check(annual, question, value).text == text


@pytest.mark.parametrize(
    ("files", "question", "value"),
    [
        ("q3", "What was revenue in Q3 2024?", 1300e6),
        ("q3", "What was revenue?", 1300e6),
        ("q3", "What was net income in the third quarter of 2023?", 114e6),
        ("q3", "What was net income for the three months ended September 30, 2024?", 210e6),
        ("q3", "What was revenue in the first nine months of 2024?", 3600e6),
        ("q3", "What is year-to-date operating income?", 690e6),
        ("q3", "What was revenue in the same quarter a year ago?", 1040e6),
        ("q3", "By what percent did Q3 revenue grow from a year ago?", 0.25),
        ("q3", "What was the gross margin in 3Q24?", 0.41),
        ("q3", "What was revenue in the first half of 2024?", 2300e6),
        ("q2", "What was H1 2023 net income?", 166e6),
        ("q2", "What was revenue in Q1 2024?", 1100e6),
        ("q3 2024", "What was revenue in Q4 2024?", 1400e6),
        ("q2 2024", "What was revenue in the second half of 2024?", 2700e6),
        ("q2 q3", "By what percent did revenue grow from Q2 2024 to Q3 2024?", 100 / 1200),
    ],
)
def test_parts_of_a_year(check, filings, files, question, value):
    check([filings / f"harbor-{name}.html" for name in files.split()], question, value)


@pytest.mark.parametrize("period", ["Q4 2024", "Q1 2024", "Q3 2022", "the full year 2023", "September 2024"])
def test_a_quarter_never_stands_in_for_another_period(filings, period):
    assert ltmm.ask(filings / "harbor-q3.html", f"What was revenue in {period}?").value is None


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What was revenue in fiscal 2025?", 820e6),
        ("What was revenue for the year ended January 31, 2024?", 800e6),
        ("What was FY23 gross margin?", 0.28),
        ("What was net income in FY2024?", -15e6),
        ("What was inventory at January 31, 2025?", 150e6),
        ("What was the percentage change in net income in fiscal 2025?", 3),
    ],
)
def test_a_fiscal_year_that_ends_in_january(check, filings, question, value):
    check(filings / "juniper.html", question, value)


@pytest.mark.parametrize(
    ("question", "value", "pages"),
    [
        ("What was Harbor's revenue in 2023?", 4000e6, {2}),
        ("What was diluted EPS in 2024?", 3.84, {2}),
        ("What were inventories in 2024?", 800e6, {3}),
        ("What was free cash flow in 2022?", 160e6, {4}),
        ("What was the asset turnover in 2024?", 5000 / 5600, {2, 3}),
    ],
)
def test_a_pdf_is_cited_by_page(check, annual_pdf, question, value, pages):
    facts = check(annual_pdf, question, value).facts
    assert {(fact.file, fact.page) for fact in facts} == {("harbor.pdf", page) for page in pages}
