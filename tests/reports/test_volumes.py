"""Counts among a filing's money, and numbers that are no figures."""

import pytest

from ltmm.quantities.units import Kind

MONEY = ["(dollars in millions)|2024", "Sales|$90", "Profit|$12"]


def page(*rows):
    return f"<table>{''.join('<tr><td>' + row.replace('|', '<td>') for row in rows)}</table>"


@pytest.mark.parametrize(
    ("rows", "value", "kind"),
    [
        (["Oil production (MBOED)|310"], 310, Kind.COUNT),
        (["Sales of gas (MMCFD)|75"], 75, Kind.COUNT),
        (["Retail units (000)|64"], 64e3, Kind.COUNT),
        (["Average screens|410"], 410, Kind.COUNT),
        (["Number of prescriptions|7.5"], 7.5e6, Kind.COUNT),
        (["(Vehicles in thousands)", "Van sales|31"], 31e3, Kind.COUNT),
        (["Lines ('000):", "Total voice connections|80", "Video subscribers|45"], 45e3, Kind.COUNT),
        (["Spending by a guest (dollars)|$4,100"], 4100, Kind.MONEY),
        (["Gain on land transactions|4"], 4e6, Kind.MONEY),
        (["Payment volume|40"], 40e6, Kind.MONEY),
    ],
)
def test_a_row_under_a_table_of_money(read, rows, value, kind):
    figure = read("a.html", page(*MONEY, *rows)).tables[0].figures[-1]
    assert (figure.value, figure.unit.kind) == (value, kind)


def test_a_term_of_a_sum_of_money_is_money(read):
    [table] = read("a.html", page(MONEY[0], "Shops|$5", "Home subscribers|7", "Total|$12")).tables
    assert [figure.value for figure in table.figures] == [5e6, 7e6, 12e6]


def test_a_table_of_statistics_has_no_money_from_the_one_above(read):
    statistics = page("Estate|2024", "Openings|6", "Number of shops|140")
    found = read("a.html", page(*MONEY) + statistics).tables[-1]
    assert [figure.value for figure in found.figures] == [6, 140]


def test_a_table_of_volumes_keeps_its_scale(read):
    [table] = read("a.html", page("(millions)|2024", "Oil (barrels)|3", "Gas (MMBtu)|8")).tables
    assert [figure.value for figure in table.figures] == [3e6, 8e6]


def test_where_each_row_of_money_has_its_scale_another_is_no_money(read):
    rows = ["|2024", "Sales (in thousands)|$900", "Backlog (in thousands)|$400", "Pilots|23"]
    assert read("a.html", page(*rows)).tables[0].figures[-1].unit.kind is Kind.COUNT


def test_an_index_of_exhibits_has_no_figures(read):
    index = page("Description|Exhibit Number", "Lease|10.2", "Bylaws|3.1")
    assert [len(table.figures) for table in read("a.html", page(*MONEY) + "<p>More." + index).tables] == [
        2,
        0,
    ]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("About six percent of guests left.", [0.06]),
        ("The margin rose by two percentage points.", [0.02]),
        ("We own twenty-five million hives.", [25e6]),
        ("We have three reportable segments.", [3]),
        ("Holders of ten percent (10%) may vote.", [0.1]),
        ("It has one hundred fifty million parts.", []),
        ("One of them left in two weeks.", []),
        ("See Notes 2, 5 and 9 for the Mills Act of 1921.", []),
        ("21.4* Branches", []),
    ],
)
def test_the_figures_of_a_sentence(read, text, values):
    [document] = read("a.html", f"<p>{text}</p>").documents
    assert [figure.value for sentence in document.sentences for figure in sentence.figures] == values
