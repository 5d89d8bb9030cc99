"""Actuals, budgets and forecasts, wherever a workbook names them."""

import pytest

LAYOUTS = {
    "sheets": {
        "Actual": "|Jan-25|Feb-25|Mar-25;Sales|110|120|135;Rent|21|22|26",
        "Budget": "|Jan-25|Feb-25|Mar-25;Sales|100|125|130;Rent|20|20|20",
    },
    "paired columns": """|Jan-25||Feb-25||Mar-25;|Actual|Plan|Actual|Plan|Actual|Plan
        Sales|110|100|120|125|135|130;Rent|21|20|22|20|26|20""",
    "plain amounts": f"""|Jan 2025|||Feb 2025|||Mar 2025
        {"|Amount|Budget Amount|Amount Over Budget" * 3}
        Sales|110|100|10|120|125|-5|135|130|5;Rent|21|20|1|22|20|2|26|20|6""",
    "blocks of rows": """|Jan-25|Feb-25|Mar-25;Approved budget;>Sales|100|125|130;>Rent|20|20|20
        Actuals;>Sales|110|120|135;>Rent|21|22|26""",
    "a row of scenarios": """|Jan-25|Feb-25|Mar-25|Apr-25;BUDGET;>Sales|100|125|130|140;>Rent|20|20|20|20;
        ACTUAL / FORECAST|Act|Act|Act|Fcst;>Sales|110|120|135|150;>Rent|21|22|26|27""",
    "a column of scenarios": """Account|Scenario|Jan-25|Feb-25|Mar-25
        Sales|Budget|100|125|130;Sales|Actual|110|120|135;Rent|Budget|20|20|20;Rent|Actual|21|22|26""",
    "months down": """Month|Sales||Rent;|Actual|Budget|Actual|Budget
        Jan-25|110|100|21|20;Feb-25|120|125|22|20;Mar-25|135|130|26|20""",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_answers(check, layout):
    check(
        LAYOUTS[layout],
        {
            "What were sales in February?": 120,
            "What was the sales budget for Q1?": 355,
            "What was the variance to budget on rent in Q1?": 9,
            "Did sales beat budget in February?": "no",
            "In which month did sales fall furthest short of budget?": "February 2025",
            "What were actual sales in April?": None,
        },
    )


def test_a_forecast_goes_on_from_the_actuals(check):
    check(LAYOUTS["a row of scenarios"], {"What is the rent forecast for January to April?": 96})


def test_a_share_of_the_budget_is_no_variance(check):
    rows = "2025|Actual|Budget;Rent|210|200;Wages|590|600;Total costs|800|800;Sales|990|900"
    check(
        rows,
        {
            "What percent of the total costs budget is rent?": 0.25,
            "What percent of the rent budget was spent?": 1.05,
        },
    )


def test_costs_in_brackets_are_over_budget_when_they_are_larger(check):
    rows = "2025|Actual|Budget;Sales|990|900;Freight|-130|-100;Timber|-410|-450;Operating profit|450|350"
    check(rows, {"Was freight over budget?": "yes", "Was timber over budget?": "no"})


def test_which_chooses_within_the_section_that_it_names(check):
    rows = """2025|Actual|Budget
        Direct costs;>Materials|900|700;>Labour|410|400;Total direct costs|1310|1100
        Overheads;>Energy|130|100;>Insurance|45|50;Total overheads|175|150
        Programmes;>Water|300|360;>Schools|200|210;Total programmes|500|570"""
    check(
        rows,
        {
            "Which overhead is furthest over budget?": "Energy",
            "Which cost is furthest over budget?": "Materials",
            "Which programme was furthest under budget?": "Water",
        },
    )


def test_what_is_left_sets_the_actuals_so_far_against_the_whole_budget(check):
    rows = """June 2025;|Actual YTD|Budget YTD|Full year budget
        Sales|480|500|1100;Wages|210|200|420"""
    sheets = {
        "Actual": "2025|Q1|Q2;Sales|230|250;Wages|100|110",
        "Budget": "2025|Q1|Q2|Q3|Q4;Sales|240|260|290|310;Wages|100|100|110|110",
    }
    for book in rows, sheets:
        check(
            book,
            {
                "How much of the wages budget is left for the year?": 210,
                "What percent of the annual sales budget have we achieved so far?": 480 / 1100,
                "How much more do we need to sell to hit the full-year sales budget?": 620,
                "What percent of the wages budget is left?": None,
            },
        )
