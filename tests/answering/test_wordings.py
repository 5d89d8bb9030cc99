"""The many ways to word a calculation. The figures are in synthetic_filings.py."""

import pytest
from synthetic_filings import HARBOR, filing, rows_of, table

import ltmm
from ltmm.answering.plans.doubts import MISREAD

pytestmark = pytest.mark.usefixtures("no_generator")

NOTES = {
    "Note 6. Lease Obligations": """
        Current lease obligations | $40 | $35
        Noncurrent lease obligations | 210 | 190
    """,
    "Note 7. Net Sales by Product": """
        Lumex Medical | $300 | $250
        Lumex Industrial | 450 | 350
        Corvax | 4,250 | 3,400
        Total net sales | $5,000 | $4,000
    """,
}


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    path = tmp_path_factory.mktemp("notes") / "notes.html"
    tables = (
        table(title, "(in millions)", ["Year Ended December 31,"], [2024, 2023], rows_of(text))
        for title, text in NOTES.items()
    )
    path.write_text(filing(HARBOR, "10-K", "December 31, 2024", *tables), encoding="utf-8")
    return ltmm.read_report(path)


@pytest.fixture(scope="module")
def both(filings):
    return ltmm.read_report([filings / "harbor-2024.html", filings / "juniper.html"])


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What were lease obligations, current and non-current, in 2024?", 250e6),
        ("Total lease obligations for 2023, both current and noncurrent?", 225e6),
        ("What were 2024 sales of Lumex, medical and industrial combined?", 750e6),
        ("Lumex, medical and industrial together, was what share of 2023 net sales?", 0.15),
    ],
)
def test_a_list_after_its_noun(check, notes, question, value):
    check(notes, question, value)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("For 2024, take Robotics sales less Robotics operating income, and divide by those sales.", 0.85),
        ("Robotics operating income as a percentage of its segment sales in 2023?", 0.08),
        (
            "Define the load as R&D divided by loaded profit, where loaded profit is operating income "
            "plus that R&D. What was it in 2024?",
            400 / 1400,
        ),
    ],
)
def test_a_name_may_point_at_another(check, annual, question, value):
    check(annual, question, value)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What was 2024 sales growth leaving out Robotics?", 3500 / 3100 - 1),
        ("What were net sales in 2024, leaving out Services?", 4250e6),
        ("Take Robotics out. How fast did the rest of sales grow in 2024?", 3500 / 3100 - 1),
        ("Japan is shrinking. Remove it from net sales and tell me the 2024 growth rate.", 4350 / 3320 - 1),
        ("Add R&D back to operating income. What was the growth in 2024?", 1400 / 940 - 1),
        ("If we add back only R&D, what was the 2024 operating margin?", 0.28),
        ("What was the 2024 operating margin before R&D expense?", 0.28),
        ("2024 operating cash flow after deducting dividends paid?", 686e6),
        ("What was 2024 net income, adding back interest expense?", 818e6),
        ("Combine Sensors and Robotics for 2024 and give me their blended operating margin.", 775 / 4250),
    ],
)
def test_an_adjusted_figure(check, annual, question, value):
    check(annual, question, value)


@pytest.mark.parametrize(
    "question",
    [
        "Add the flood charge back to 2023 operating income. What was operating income growth in 2024?",
        "Strip out Drones. How fast did the rest of net sales grow in 2024?",
        "Remove the lawsuit provision from expenses. What would the 2024 operating margin have been?",
    ],
)
def test_an_adjustment_that_cannot_be_made_is_not_skipped(annual, question):
    assert ltmm.ask(annual, question).value is None


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What was Q1 2024 net income, working back from the six-month total?", 145e6),
        ("Net sales in the January-March quarter of 2024?", 1100e6),
        ("What was gross profit in the first two quarters of 2024?", 897e6),
        ("What percent of first-half 2024 net sales was earned in Q2 2024?", 1200 / 2300),
        ("First-half net sales, 2024 minus 2023?", 440e6),
        ("Q2 2024 sales growth, with no currency adjustment?", 0.25),
    ],
)
def test_periods_and_remarks_on_how_to_derive_them(check, filings, question, value):
    check(filings / "harbor-q2.html", question, value)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Total capex over the three fiscal years 2022 to 2024?", 990e6),
        ("Dividends plus buybacks across 2023 and 2024 combined?", 543e6),
        ("How much goodwill has Harbor taken on since December 31, 2023?", 100e6),
        ("Of the net sales added between 2022 and 2024, what percent came from Robotics?", 860 / 1800),
        ("How many times interest expense was operating income in 2024?", 20),
        ("Add up dividends and buybacks for 2024. By how much did they exceed R&D?", -32e6),
    ],
)
def test_sums_changes_and_multiples(check, annual, question, value):
    check(annual, question, value)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        (
            "Our desk uses gross orders, which is net sales plus the change in inventories between the two "
            "balance sheets. What do you get for 2024?",
            5100e6,
        ),
        ("Divide net debt (total debt less cash) by EBIT (pretax income plus interest expense).", 600 / 1010),
        (
            "Give me 2024 net debt to EBITDA, with net debt as long-term debt less cash and EBITDA as "
            "net income plus D&A.",
            480 / 1018,
        ),
        (
            "The bank uses an acid test of cash plus receivables, over total assets. Run it for 2024.",
            1600 / 6000,
        ),
        (
            "What was the incremental gross margin in 2024, meaning the rise in gross profit over the rise "
            "in net sales?",
            0.52,
        ),
        (
            "Define drop-through as the change in operating income divided by the change in net sales. "
            "What was it from 2022 to 2024?",
            680 / 1800,
        ),
        ("Days of goodwill for 2024, using goodwill over net sales and a 360-day year?", 108),
        ("What was DSO for 2024 on year-end receivables?", 365 * 700 / 5000),
        ("For 2024, use capex as the numerator and operating cash flow as the denominator.", 420 / 878),
        (
            "For 2024, express dividends plus buybacks, both as paid, as a percentage of net income.",
            368 / 768,
        ),
        ("What was the 2024 score, taking revenue growth plus operating margin?", 0.45),
        ("For Robotics, divide 2024 operating income by net sales.", 0.15),
        ("What was the 2024 cushion, i.e. gross profit less R&D, over net sales?", 0.32),
    ],
)
def test_ways_to_define(check, annual, question, value):
    check(annual, question, value)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Capex soared. By what percent, 2024 over 2023?", 420 / 310 - 1),
        ("How reliant is Harbor on Europe? Share of 2024 net sales, please.", 0.25),
        ("I keep an eye on SG&A. What was capex in 2023?", 310e6),
        ("Spending check: capex as a percent of 2024 net sales.", 0.084),
        ("Robotics had a fine year. What was the segment's operating margin in 2024?", 0.15),
    ],
)
def test_the_subject_may_be_in_another_sentence(check, annual, question, value):
    check(annual, question, value)


def test_its_in_a_follow_up_is_the_earlier_part(check, annual):
    sales = ltmm.ask(annual, "What were Services sales in 2023?")
    check(annual, "And its operating income?", 138e6, after=sales)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Harbor's 2024 gross margin minus Juniper's fiscal 2025 gross margin, in percentage points?", 0.1),
        ("How many points separate Harbor's 2024 gross margin from Juniper's in fiscal 2025?", 0.1),
        ("What is the gap, in points, between Harbor's and Juniper's gross margin?", 0.1),
        ("How far above Juniper's fiscal 2025 gross margin was Harbor's 2024 gross margin?", 0.1),
        ("Harbor's 2024 versus Juniper's fiscal 2025: how much more net income did Harbor earn?", 738e6),
        ("How many times larger was Harbor's 2024 revenue than Juniper's fiscal 2025 revenue?", 5000 / 820),
        ("Add Harbor's and Juniper's inventories. What is the total?", 950e6),
    ],
)
def test_two_companies(check, both, question, value):
    check(both, question, value)


def test_who_spends_the_larger_share(both):
    answer = ltmm.ask(both, "Who put a bigger share of revenue into SG&A, Harbor or Juniper?")
    assert "Juniper" in answer.value


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Which of Sensors, Robotics and Services grew sales fastest in 2024?", "Robotics"),
        ("Among the segments, which had the lowest sales in 2024?", "Services"),
        ("Which was largest in 2024: inventories, goodwill, or accounts payable?", "Goodwill"),
    ],
)
def test_ways_to_list_what_is_chosen_from(check, annual, question, value):
    check(annual, question, value)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Top-selling segment in 2024?", "Sensors"),
        ("Highest-margin segment in 2024?", "Services"),
        ("Segment with the smallest operating income in 2023?", "Robotics"),
        ("No. 2 region by sales in 2024?", "Europe"),
        ("Peak year for interest expense, 2022-24?", "2024"),
        ("Best sales growth by segment in 2024 - which one?", "Robotics"),
        ("Of Sensors, Robotics and Services, which had the highest operating income in 2024?", "Sensors"),
    ],
)
def test_a_choice_without_its_which(check, annual, question, value):
    check(annual, question, value)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Working capital positive in 2024?", "yes"),
        ("Did Harbor buy back any stock in 2024?", "yes"),
        ("Was 2024 net income enough to pay the dividends?", "yes"),
        ("What share of 2024 revenue did not come from Sensors?", 0.45),
        ("What do R&D and interest expense add up to in 2024?", 450e6),
        ("By how much did 2024 net income exceed the same period in 2023?", 363e6),
        ("What was the 2024 return on average total assets?", 768 / 5600),
        ("With no adjustments, what was the 2024 tax rate?", 0.2),
        ("How much cash did Harbor return through dividends and buybacks in 2024?", 368e6),
    ],
)
def test_terse_and_roundabout_wordings(check, annual, question, value):
    check(annual, question, value)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("We like Sensors and Robotics. What were their combined sales in 2024?", 4250e6),
        ("Robotics is new. What was that segment's operating income in 2023?", 72e6),
        ("We class R&D and interest expense as fixed costs. What did they total in 2024?", 450e6),
        ("I worry about R&D and SG&A. What were they in total in 2024?", 1000e6),
        ("We like Robotics and Services. What did those two segments earn in 2024?", 450e6),
        ("Europe has been weak. What were sales in the region in 2024?", 1250e6),
        ("I'm building a model of Robotics. What were sales in 2024?", 1500e6),
        ("Goodwill worries me. What percentage of total assets is it in 2024?", 0.25),
    ],
)
def test_a_pronoun_stands_for_what_was_named_before(check, annual, question, value):
    check(annual, question, value)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("I use cash plus receivables over total assets as the cushion. What was it in 2024?", 1600 / 6000),
        ("Compute the quick ratio as cash, inventories and receivables over current liabilities.", 2),
        ("What is the quick ratio if I count only cash plus inventories against total assets?", 1700 / 6000),
        (
            "I define debt as long-term debt plus accounts payable and equity as shareholders' equity. "
            "What was debt-to-equity in 2024?",
            2030 / 3420,
        ),
        (
            "We watch net debt to EBITDA. Take net debt as long-term debt less cash, and EBITDA as net "
            "income plus D&A. What do you get for 2024?",
            480 / 1018,
        ),
    ],
)
def test_a_definition_ends_where_its_formula_does(check, annual, question, value):
    check(annual, question, value)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Harbor vs Juniper: dollar gap in revenue?", 4180e6),
        (
            "Compare Harbor's 2023 with Juniper's fiscal 2025. By how much did Harbor's "
            "sales exceed Juniper's?",
            3180e6,
        ),
    ],
)
def test_two_companies_that_are_set_against_each_other_are_not_added(check, both, question, value):
    check(both, question, value)


@pytest.mark.parametrize(
    ("question", "sign"),
    [
        ("What was the average net income in 2024?", "an unasked average over time"),
        ("We like Sensors, and also Robotics. What were their sales?", "a plural left over"),
        ("Gross margin rose in 2024. What was it in dollars?", "the sentence that asks left over"),
        ("What was R&D per sale in 2024?", "a pure ratio for `per`"),
        ("What was 2024 interest coverage on an EBITDA basis?", "a metric's basis left over"),
        ("What was 2024 net debt, ignoring short-term debt?", "a metric's basis left over"),
        ("What was the two-year increase in net income through 2024?", "a span of years left over"),
    ],
)
def test_a_rare_sign_of_a_misreading_counts_with_the_others(annual, question, sign):
    plans = ltmm.Analyst().attempt(annual, question).plans
    assert any(plan.features.get(sign) and plan.features[MISREAD] for plan in plans)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What was revenue in 2024? Sensors only.", 2750e6),
        ("Just Robotics. What was operating income in 2024?", 225e6),
        ("What was revenue in 2024? Exclude Services.", 4250e6),
        ("What was revenue in 2024 (excluding Services)?", 4250e6),
        ("What was R&D in 2024? As a percentage of sales, please.", 0.08),
        ("What was total debt at the end of 2024, net of cash?", 600e6),
        ("What was 2024 operating income, before R&D?", 1400e6),
        ("What was the 2024 gross margin in dollars?", 2000e6),
    ],
)
def test_an_afterthought_is_part_of_the_question(check, annual, question, value):
    check(annual, question, value)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Did sales growth accelerate in 2024?", "no"),
        ("Did net income growth slow in 2024?", "no"),
        ("How much more did revenue grow in 2024 than in 2023, in dollars?", 200e6),
        ("How did the Robotics share of sales change in 2024?", 0.075),
        ("Did SG&A as a share of sales improve in 2024?", "yes"),
        ("Did net income double between 2022 and 2024?", "yes"),
        ("Was more than half of 2024 revenue from Sensors?", "yes"),
        ("By how much did 2024 revenue exceed $4.5 billion?", 500e6),
        ("How far was the 2024 gross margin above 35%?", 0.05),
    ],
)
def test_moves_of_rates_and_thresholds(check, annual, question, value):
    check(annual, question, value)


@pytest.mark.parametrize(
    "question",
    [
        "Did both Europe and Japan grow in 2024?",
        "Is Robotics the most profitable segment?",
        "What was the operating margin of the fastest-growing segment in 2024?",
        "What was the interest rate on long-term debt?",
        "What was the market value of equity in 2024?",
        "What was the inventory write-off in 2024?",
    ],
)
def test_a_simpler_question_is_not_answered_instead(annual, question):
    assert ltmm.ask(annual, question).value is None
