"""Entities, cost centres and classes, and the wholes that must not be added to them."""

import pytest


def entity(sales, wages, unit="£"):
    return f"""{unit}|Q1 2025|Q2 2025;Revenue|{sales}|{sales + 20}
        Wages|{wages}|{wages + 5};Rent|{wages // 4}|{wages // 4}"""


SITES = {"Leeds": entity(500, 160), "York": entity(300, 120), "Hull": entity(210, 80)}


def test_sheets_are_entities(check):
    check(
        SITES,
        {
            "What was York's revenue in Q2?": 320,
            "What was total revenue across all sites in Q1?": 1010,
            "Which site had the lowest wages in Q1?": "Hull",
            "Which company had the highest revenue in Q1?": "Leeds",
            "Wages plus rent for York in Q1?": 150,
            "What were York wages and rent combined in Q1?": 150,
            "What share of Q1 revenue came from Leeds?": 500 / 1010,
            "What were York's wages as a percent of revenue in Q1?": 0.4,
            "What is the gap between Leeds and York wages in Q1?": 40,
            "What was Derby's revenue in Q1?": None,
        },
    )


def test_a_part_that_is_once_the_sum_of_the_others_by_chance_is_still_a_part(check):
    check(SITES | {"Leeds": entity(900, 200)}, {"Which site had the highest wages in Q1?": "Leeds"})


@pytest.mark.parametrize("name", ["Group", "Northwold", "Northwold Consolidated"])
def test_a_group_under_any_name_is_the_whole(check, name):
    group = "£|Q1 2025|Q2 2025;Revenue|930|985;Wages|360|375;Rent|90|90"
    check(
        {name: group} | SITES,
        {"What was total revenue in Q1?": 930, "Which site had the highest revenue in Q1?": "Leeds"},
    )


def test_a_group_with_eliminations_in_every_account_is_not_surely_added(check):
    group = "£|Q1 2025|Q2 2025;Revenue|930|985;Wages|340|355;Rent|83|83"
    check({"Northwold": group} | SITES, {"What was total revenue in Q1?": None})


def test_eliminations_count_in_the_sum_and_are_no_option(check):
    eliminations = "£|Q1 2025|Q2 2025;Revenue|-80|-85;Wages|0|0;Rent|-10|-10"
    check(
        SITES | {"Eliminations": eliminations},
        {"What was total revenue in Q1?": 930, "Which site had the lowest revenue in Q1?": "Hull"},
    )


@pytest.mark.parametrize("subtotal", ["Aggregated", "Total", "Combined"])
def test_a_consolidation_in_columns(check, subtotal):
    rows = f"""Consolidation 2025;TEUR|Austria|Poland|Italy|{subtotal}|Eliminations|Group
        Third-party revenue|510|310|220|1040|0|1040
        Intercompany revenue|70|90|10|170|-170|0
        Total revenue|580|400|230|1210|-170|1040
        EBIT|58|60|11|129|-9|120
        Employees (FTE, not in TEUR)|29|18|9|56|0|56"""
    check(
        rows,
        {
            "What was total revenue in 2025?": 1040e3,
            "What was EBIT before eliminations?": 129e3,
            "Which company had the lowest EBIT?": "Italy",
            "Which company had the highest EBIT margin?": "Poland",
            "What was Poland's external revenue?": 310e3,
            "How many employees does Austria have?": 29,
        },
    )


def test_classes_with_a_total_and_what_has_none(check):
    def year(more):
        return f"""|Boarding|Clinic|Not Specified|TOTAL
            Income|{300 + more}|{700 + more}|5|{1005 + 2 * more}
            Rent|{40 + more}|90|12|{142 + more}
            Utilities|{11 + more}|25|3|{39 + more}"""

    check(
        {"2025": year(10), "2024": year(0)},
        {
            "What was the whole practice's rent in 2024?": 142,
            "Rent plus utilities for boarding in 2024?": 51,
            "How much rent had no class assigned in 2025?": 12,
            "Which class had the lowest income in 2025?": "Boarding",
        },
    )


CENTRES = {
    "codes": """Expenditure, July 2025;CC|Account|Actual|Budget
        110|Home Support;|>Wages|180|170;|>Fuel|15|10;|>Rent|18|15;|Total Home Support|213|195;
        120|Day Programs;|>Wages|80|85;|>Fuel|4|5;|>Rent|12|9;|Total Day Programs|96|99;
        |Total expenditure|309|294""",
    "headings": """Expenditure, July 2025;|Actual|Budget
        Cost centre 110 Home Support;>Wages|180|170;>Fuel|15|10;>Rent|18|15;Total|213|195
        Cost centre 120 Day Programs;>Wages|80|85;>Fuel|4|5;>Rent|12|9;Total|96|99
        Total expenditure|309|294""",
    "columns": """Expenditure, July 2025;|110 Home Support||120 Day Programs;|Actual|Budget|Actual|Budget
        Wages|180|170|80|85;Fuel|15|10|4|5;Rent|18|15|12|9;Total|213|195|96|99""",
}


@pytest.mark.parametrize("layout", CENTRES)
def test_cost_centres(check, layout):
    check(
        CENTRES[layout],
        {
            "What was the wages budget for cost centre 120?": 85,
            "What did Home Support spend on fuel?": 15,
            "How much went on fuel across all cost centres?": 19,
            "What did Day Programs spend in total?": 96,
            "Which cost centre is most overspent?": "110 Home Support",
            "What proportion of our spend was Day Programs?": 96 / 309,
            "What percent of Home Support's budget is wages?": 170 / 195,
        },
    )


def test_currencies_are_never_added(check):
    check(
        {"US": entity(500, 200, "$000"), "UK": entity(300, 120, "£000"), "Germany": entity(210, 80, "TEUR")},
        {
            "What was UK revenue in Q1?": 300e3,
            "What was total group revenue in Q1?": None,
            "What was total group revenue in Q1 in US dollars?": None,
            "What was Germany's revenue in Q1 in dollars?": None,
            "Which entity had the highest revenue in Q1?": None,
        },
    )


@pytest.mark.parametrize("names", [("Low", "High"), ("Plan v1", "Plan v2")])
def test_versions_are_never_added(check, names):
    check(dict(zip(names, SITES.values(), strict=False)), {"What is total revenue in Q1?": None})


def test_sheets_that_repeat_most_figures_are_not_surely_added(check):
    check({"Anna": entity(500, 160), "Ben": entity(540, 160)}, {"What is total revenue in Q1?": None})


def test_a_department_may_be_called_sales(check):
    rows = """2025|Jan|Feb|Mar
        Marketing;>Salaries|30|30|33;>Software|4|5|5;Total Marketing|34|35|38
        Sales;>Salaries|50|52|52;>Software|7|7|8;>Travel|9|11|14;Total Sales|66|70|74
        Total opex|100|105|112"""
    check(
        rows,
        {
            "What were total salaries in March?": 85,
            "What did Sales spend on software in Q1?": 22,
            "What did Marketing spend on travel in March?": None,
        },
    )


def test_parts_may_run_down(check):
    projects = """Project|Revenue||Cost;|Actual|Budget|Actual|Budget
        Alder|510|500|400|380;Birch|220|260|150|170;Cedar|330|300|310|240;Total|1060|1060|860|790"""
    check(projects, {"Which project is most over budget on cost?": "Cedar", "Birch's actual revenue?": 220})
    segments = """Revenue by segment|Q1 24|Q2 24
        Industrial|410|420;Consumer|220|215;Eliminations|-21|-22;Group|609|613"""
    check(segments, {"Which segment had the lowest revenue in Q2?": "Consumer"})
