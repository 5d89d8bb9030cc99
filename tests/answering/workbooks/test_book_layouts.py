"""Layouts in which a figure's period or scenario stands apart from its row and column."""

import pytest

STACKED = {
    "Revenue budget in February?": 22,
    "Revenue against budget in Q1?": -6,
    "Rent in March last year?": 5,
    "Which account is furthest over budget?": "Rent",
    "Did we beat budget on rent?": "no",
}


@pytest.mark.parametrize("indent", ["", ">"])
@pytest.mark.parametrize("actual", ["", ";>Actual"])
def test_scenarios_under_an_account_are_its_own(check, indent, actual):
    rows = (
        f"Revenue{actual}|10|20|30;>Budget|11|22|33;>Last year|5|15|25;>Variance|-1|-2|-3;"
        f"Rent{actual}|3|4|5;>Budget|2|3|4;>Last year|1|2|5;>Variance|1|1|1"
    )
    check(f"2025;|Jan|Feb|Mar;{rows.replace('>', indent)}", STACKED)


def test_a_budget_under_several_costs_is_not_that_of_the_last(check):
    check("2025;|Jan|Feb|Mar;Rent|3|4|5;Travel|1|2|3;Budget|5|7|9", {"Travel budget in March?": None})


@pytest.mark.parametrize("note", ["* forecast", "* = estimate", "Note: * March is a forecast"])
def test_a_footnote_makes_a_month_a_forecast(check, note):
    check(
        f"Trading 2025;|Jan|Feb|Mar*;Revenue|10|20|35;Rent|1|2|3;;{note}",
        {"Revenue year to date?": 30, "Actual revenue in March?": None, "Revenue in March?": 35},
    )


def test_a_footnote_that_only_mentions_the_forecast_makes_none(check):
    check(
        "Trading 2025;|Jan|Feb|Mar*;Revenue|10|20|30;Rent|1|2|3;;* includes a sale above forecast",
        {"Revenue year to date?": 60},
    )


def test_totals_between_weeks_across_keep_their_periods(check):
    check(
        "Weekly trading 2025;|Wk 14|Wk 15|April total|Wk 18|Wk 19|May total;"
        "Sales|10|20|30|40|50|90;Wages|1|2|3|4|5|9",
        {"Sales in April?": 30, "Sales in May?": 90, "Sales in week 18?": 40},
    )


def test_last_year_under_a_band_of_so_many_months_is_a_year_earlier(check):
    check(
        "Income statement, September 2025;|Year to date (9 months)|Year to date (9 months)|"
        "Year to date (9 months);|Actual|Budget|Prior yr;Sales|120|110|100;Rent|12|11|10",
        {"By what percent did YTD sales grow versus last year?": 0.2},
    )


def test_rows_between_two_balances_are_movements(check):
    check(
        "Client trust account 2025;|Jan|Feb|Mar;Balance b/f|100|120|150;Lodged by clients|30|50|10;"
        "Paid to suppliers|-10|-20|-5;Balance c/f|120|150|155",
        {
            "Lodged by clients in Q1?": 90,
            "How much was in the client trust account at the end of February?": 150,
        },
    )


def test_unmerged_bands_of_unlike_widths_reach_their_columns(check):
    check(
        "September 2025;|Month|||YTD|||Full year;|Actual|Budget|Var|Actual|Budget|Var|Budget;"
        "Sales|100|110|-10|900|880|20|1200;Travel|5|8|3|40|60|20|80",
        {"Sales budget year to date?": 880, "Sales budget for September?": 110},
    )
