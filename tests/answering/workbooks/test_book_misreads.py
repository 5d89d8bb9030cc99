"""Ordinary sheets whose figures are easily taken at the wrong scale, sign or period."""

import pytest
from synthetic_workbooks import write_workbook

import ltmm

INCOME = "|2024|2025;Revenue|500|600;Net income|50|60"


def test_decimals_leave_an_amount_its_scale(check):
    check(
        "£000;|2024|2025;Revenue|1200.5|1400.5;Cost of sales|700.25|800.25;"
        "Gross profit|500.25|600.25;Rent|40|42.75",
        {"Gross profit in 2025?": 600_250, "Rent in 2025?": 42_750, "Gross margin in 2025?": 600.25 / 1400.5},
    )


def test_a_statements_scale_does_not_reach_the_salaries_below_it(check):
    check(
        f"Income statement ($ in millions);{INCOME};;Executive pay|2024|2025;CEO salary|250000|275000",
        {"CEO salary in 2025?": 275_000, "Revenue in 2025?": 600e6},
    )


def test_units_over_a_title_are_not_those_of_the_table_before(check):
    check(
        "Office costs;|2024|2025;Rent|25000|27500;Cleaning|2000|2100;;"
        f"$ in millions;Income statement;{INCOME}",
        {"Rent in 2025?": 27_500, "Revenue in 2025?": 600e6},
    )


def test_bare_noughts_under_a_table_are_its_scale(check):
    check(f"{INCOME};;(000s)", {"Revenue in 2025?": 600e3})


def test_rates_take_no_scale(check):
    check(
        f"$ in millions;{INCOME};Occupancy|80|85;Churn rate|4|5;Revenue run rate|520|640;Purchase price|7|9",
        {"Occupancy in 2025?": 85, "Revenue run rate in 2025?": 640e6, "Purchase price in 2025?": 9e6},
    )


@pytest.mark.parametrize("heads", ["22.00", "22.50"])
def test_people_take_no_scale_for_having_decimals(tmp_path, heads):
    rows = "| | 2024 | 2025 |\n|---|---|---|\n| Revenue | 1,200.00 | 1,400.00 |"
    rows += f"\n| Headcount | 20.00 | {heads} |"
    (path := tmp_path / "accounts.md").write_text(f"£000\n\n{rows}", encoding="utf-8")
    assert ltmm.ask(path, "Headcount in 2025?").value == float(heads)


@pytest.mark.parametrize("unknown", ["#REF!", "#DIV/0!", "#N/A", "tbc"])
def test_an_unknown_month_is_not_zero(check, unknown):
    check(
        f"|Jan-25|Feb-25|Mar-25;Revenue|100|{unknown}|120;Rent|1|1|1;Repairs|4||5",
        {"Revenue in Q1 2025?": None, "Revenue in March 2025?": 120, "Repairs in Q1 2025?": 9},
    )


@pytest.mark.parametrize("form", ["01{name}2025", "2025-0{number}-01T09:00:00Z", "0{number}.2025"])
def test_months_as_databases_export_them(tmp_path, form):
    months = (form.format(name=name, number=n) for n, name in enumerate(["Jan", "Feb", "Mar", "Apr"], 1))
    (path := tmp_path / "accounts.csv").write_text(
        f"Account,{','.join(months)}\nSales,7,8,9,11\nRent,4,4,4,4"
    )
    assert ltmm.ask(path, "Sales in Q1 2025?").value == 24


def test_costs_count_by_their_size_in_each_scenario(check):
    months = "|Jan-25|Feb-25|Mar-25"
    check(
        {
            "Actual": f"{months};Revenue|100|110|120;Premises|-10|-10|-12;Travel|-5|-6|-7",
            "Budget": f"{months};Revenue|120|120|120;Premises|11|11|11;Travel|6|6|6",
        },
        {
            "Did travel rise from January to March 2025?": "yes",
            "Premises against budget in March 2025?": 1,
            "Did we beat budget on premises in Q1 2025?": "yes",
        },
    )


def test_a_workbook_without_cells_is_refused(tmp_path):
    with pytest.raises(ltmm.LtmmError, match="holds no text or table"):
        ltmm.read_report(write_workbook(tmp_path / "book.xlsx", {"Accounts": ""}))
