"""Pages that look alike in a browser are read alike, however they were built."""

import pytest

from ltmm.reports.document import assemble
from ltmm.reports.html import read_html

SPANS = "<tr><td><td colspan=2>Three Months Ended June 30,<td colspan=2>Six Months Ended June 30,"
YEARS = "<tr><td><td>2025<td>2024<td>2025<td>2024"
SALES, COSTS = "<tr><td>Sales<td>11<td>12<td>13<td>14", "<tr><td>Costs<td>5<td>6<td>7<td>8"
PAGE = f"<table>{SPANS}{YEARS}{SALES}{COSTS}</table>"
QUARTERS_AND_HALVES = ["Q2 FY2025", "Q2 FY2024", "H1 FY2025", "H1 FY2024"]


def periods(page):
    tables = assemble("page", read_html(page)).tables
    return [str(figure.period) for table in tables for figure in table.figures]


def table(*rows):
    return f"<table>{''.join('<tr><td>' + row.replace('|', '<td>') for row in rows)}</table>"


BUILDS = {
    "header in its own table": f"<table>{SPANS}{YEARS}</table><div></div><table>{SALES}{COSTS}</table>",
    "header table with other columns": f"<table>{SPANS}{YEARS}</table>"
    + f"<table>{SALES}{COSTS}</table>".replace("<td>", "<td colspan=2>"),
    "a table for each row": "".join(f"<table>{row}</table>" for row in (SPANS, YEARS, SALES, COSTS)),
    "head written last": f"<table><tbody>{SALES}{COSTS}</tbody><thead>{SPANS}{YEARS}</thead></table>",
    "table in a header": PAGE.replace("2025", "<table><tr><td>2025</td></tr></table>"),
    "table in a name": PAGE.replace("Sales", "<table><tr><td></td><td>Sales</td></tr></table>"),
    "spans as lines": PAGE.replace("Ended June", 'Ended<span style="display:block">June</span>'),
    "padding as a space": PAGE.replace("Ended June", 'Ended<span style="padding-left:3pt">June</span>'),
    "raised space": PAGE.replace("Ended June", "Ended<sup> </sup>June"),
    "nudged year": PAGE.replace("2025", '<span style="position:relative;top:-2pt">2025</span>'),
    "invisible cell": PAGE.replace(SPANS, SPANS.replace("<td>", '<td style="visibility:hidden">x')),
    "joiners": PAGE.replace("2025", "\u200e20\u200c25").replace("Three Months", "Three\u2011Months"),
    "dots in empty cells": PAGE.replace("<tr><td><td", "<tr><td>.<td"),
    "date in two cells": PAGE.replace(" colspan=2", "").replace(" 30,", "<td>30,"),
    "years in one cell": PAGE.replace("<td>2025<td>2024", f"<td colspan=2>2025{'&nbsp;' * 6}2024"),
    "spans out of line": PAGE.replace("<tr><td><td colspan=2>Three", "<tr><td><td colspan=3>Three"),
    "corner over three rows": PAGE.replace("<tr><td><td", "<tr><td").replace(
        "<table>", "<table><tr><td rowspan=3>Item<td colspan=2>Group<td colspan=2>Group"
    ),
}


@pytest.mark.parametrize("build", BUILDS)
def test_the_build_of_a_table_does_not_change_its_periods(build):
    assert periods(BUILDS[build]) == 2 * QUARTERS_AND_HALVES


def test_a_table_may_be_made_by_styles():
    def row(*texts):
        cells = "".join(f'<div style="display:table-cell">{text}</div>' for text in texts)
        return f'<div style="display:table-row">{cells}</div>'

    page = f'<div style="display:table">{row("", 2025, 2024)}{row("Sales", 11, 12)}</div>'
    assert periods(page) == ["FY2025", "FY2024"]


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (table("|June 30,2025|May 31,2025", "Cash|5|6"), ["end of Q2 FY2025", "end of month 5 FY2025"]),
        (table("|June 30,|2025|May 31,|2025", "Cash||5||6"), ["end of Q2 FY2025", "end of month 5 FY2025"]),
        (
            "<p>Our bonds at June 30, 2025 and March 31, 2025 were:</p>"
            + table("|Cost|Value", "Short|5|6").replace("<tr>", "<tr><td colspan=3>March 31, 2025<tr>", 1),
            ["end of Q1 FY2025"] * 2,
        ),
        (table("2026|2027", "$40|30"), ["FY2026", "FY2027"]),
        (table("|Ferry Next|Ferry Blue", "Q1 2025", "Sales|5|6"), ["Q1 FY2025"] * 2),
        (
            table("|Dec 31, 2023|Bought|Dec 31, 2024|Sold|Dec 31, 2025", "Goodwill|5|2|7|(1)|6"),
            ["end of FY2023", "FY2024", "end of FY2024", "FY2025", "end of FY2025"],
        ),
        (
            "<p>The following table shows our bonds at June 30, 2025. Issuers may repay early.</p>"
            + table("|Cost", "Short|5", "Long|6"),
            ["end of Q2 FY2025"] * 2,
        ),
    ],
)
def test_periods_that_a_header_does_not_spell_out(page, expected):
    assert periods(page) == expected


@pytest.mark.parametrize(
    ("other", "period"), [("", "end of Q1 FY2025"), ("On May 9, 2025, we acquired Suds.", "None")]
)
def test_a_purchase_is_of_its_day_if_there_is_only_one(other, period):
    text = f"<p>On March 20, 2025, we acquired Foam. {other}<p>The purchase price was allocated thus:</p>"
    assert periods(text + table("Cash|5", "Goodwill|6")) == [period] * 2


def test_a_table_of_notes_does_not_join_the_figures_above_it():
    document = assemble("page", read_html(table("|2025", "Sales|5") + table("(a)|Sales were restated.")))
    assert [sentence.text for sentence in document.sentences] == ["(a) Sales were restated."]
