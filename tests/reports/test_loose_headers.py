"""Headers that lost their merges, spaces or superscripts."""

import pytest


@pytest.fixture
def columns(read):
    def columns(*header, cell="<td>"):
        rows = [row.split("|") for row in header]
        rows += [[name, *(f"{n + 1},250" for n in range(len(rows[0]) - 1))] for name in ("Sales", "Rent")]
        page = "".join("<tr>" + "".join(cell + text for text in row) for row in rows)
        [table] = read("a.html", f"<table>{page}</table>").tables
        return table.rows[0].figures

    return columns


@pytest.mark.parametrize(
    ("header", "scale"),
    [
        (["|F24|F23", "|53 WEEKS|52 WEEKS", "|$M|$M"], 10**6),
        (["|2024£m|2023£m"], 10**6),
        (["|20241|2023", "|€m|€m"], 10**6),
        (["|2024 1|2023 2"], 1),
        (["|2024 S$ Mil|2023 S$ Mil"], 10**6),
        (["|2024|2023", "|RMB’Million|RMB’Million"], 10**6),
        (["|2024|2023", "|million|million"], 10**6),
        (["|2024|2023", "|$|$"], 1),
        (["|2024|2023", "|IFRS 16|IAS 17"], 1),
        (["|YearEndedDecember31,|", "|2024|2023", "|(Dollarsinthousands)|"], 1000),
    ],
)
def test_two_years_of_one_measure(columns, header, scale):
    found = [(figure.period.year, figure.unit.scale, figure.qualifiers) for figure in columns(*header)]
    assert found == [(2024, scale, ()), (2023, scale, ())]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (["||Sales||Assets|", "|2024|2023|2022|2024|2023"], ["Sales"] * 3 + ["Assets"] * 2),
        (["|||Sales||Assets", "|2024|2023|2022|2024|2023"], ["Sales"] * 3 + ["Assets"] * 2),
        (["|||Change|", "|2024|2023|Actual|Constant"], ["", "", "Change Actual", "Change Constant"]),
        (["||Restated", "|2024|2023"], ["", "Restated"]),
        (["|Stock||", "|Shares|Amount|Reserves"], ["Stock Shares", "Stock Amount", "Reserves"]),
    ],
)
def test_a_header_covers_its_own_group(columns, header, expected):
    assert [" ".join(figure.qualifiers) for figure in columns(*header)] == expected


def test_a_count_is_not_said_of_the_money_beside_it(columns):
    figures = columns("|2024||2023|", "|Number||Number|", "|m|$m|m|$m")
    assert [figure.qualifiers for figure in figures] == [("Number",), (), ("Number",), ()]


def test_a_table_that_has_merges_keeps_a_first_line_on_its_column(columns):
    figures = columns("|||Average", "|Cost|Net|life", cell="<td colspan=2>")
    assert [figure.qualifiers for figure in figures] == [("Cost",), ("Net",), ("Average", "life")]


@pytest.mark.parametrize(
    ("header", "years"),
    [
        (["|Gross|Net|Gross|Net", "||2024||2023"], [2024, 2024, 2023, 2023]),
        *(([f"|2024|2023|{word}"], [2024, 2023, 2024]) for word in ("Movement", "% Chg", "YoY", "+/-")),
    ],
)
def test_a_column_has_the_year_of_its_neighbours(columns, header, years):
    assert [figure.period.year for figure in columns(*header)] == years


def test_as_of_a_month_is_its_end(columns):
    assert str(columns("|As of December 2024")[0].period) == "end of FY2024"


def test_a_year_may_stand_beside_the_units(columns):
    figures = columns("|Fixed|Floating", "2024|£m|£m")
    assert [(figure.period.year, figure.unit.scale) for figure in figures] == [(2024, 10**6)] * 2


def test_a_bridge_starts_and_ends_in_a_year(read):
    rows = "| | Amount |\n|-|-|\n|2023 sales|$50|\n|Prices|5|\n|2024 sales|$55|\n|2030 notes|$9|"
    [table] = read("a.md", rows).tables
    assert [figure.period and figure.period.year for figure in table.figures] == [2023, None, 2024, None]


def test_a_year_does_not_spread_over_another(read):
    rows = "<tr><td><td>2024<td><tr><td><td>£000<td>2023 £000<tr><td>Depreciation<td>1,900<td>1,800"
    [table] = read("report.html", f"<meta charset=utf-8><table>{rows}</table>").tables
    assert [figure.period.year for figure in table.figures] == [2024, 2023]
