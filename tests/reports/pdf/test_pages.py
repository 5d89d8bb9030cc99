"""What runs over the pages of a PDF, and what only recurs on them."""

import pytest
from synthetic_pdfs import RIGHTS, Sheet, headers_of, rows_of


@pytest.mark.parametrize("repeats_headers", [False, True])
def test_a_table_runs_over_pages(sheet: Sheet, repeats_headers: bool) -> None:
    names = "Pumps", "Valves", "Pipes", "Tanks"
    for page, name in enumerate(names, 1):
        sheet.lines("Table of Contents", "Acme Holdings")
        sheet.down(20)
        if page == 1 or repeats_headers:
            sheet.row("", "2024", "2023")
        sheet.row(name, "120", "110")
        sheet.turn_page(f"Acme | Annual Report | {page}")
    header, grid = sheet.read()
    assert header.text == "Acme Holdings"
    assert rows_of(grid) == [["2024", "2023"], *([name, "120", "110"] for name in names)]
    assert [row[1].box.page for row in grid.rows[1:]] == [1, 2, 3, 4]


def test_the_next_pages_table_of_another_period_is_its_own(sheet: Sheet) -> None:
    for year in "2024", "2023":
        sheet.row(f"Year {year}", "Pumps", "Valves")
        sheet.row("Sales", "120", "110")
        sheet.turn_page()
    assert [grid.rows[0][0].text for grid in sheet.read()] == ["Year 2024", "Year 2023"]


def test_a_running_header_that_gives_the_units_stays_on_every_page(sheet: Sheet) -> None:
    for name in "Pumps", "Valves", "Pipes":
        sheet.lines("Notes", "(Amounts in thousands)")
        sheet.down()
        sheet.lines(f"{name} sold well.")
        sheet.turn_page()
    texts = sheet.texts()
    assert (texts.count("Notes"), texts.count("(Amounts in thousands)")) == (1, 3)


def test_a_tables_top_header_is_no_running_header_though_it_recurs(sheet: Sheet) -> None:
    for year in 2024, 2023, 2022:
        sheet.right(RIGHTS[1], "Retained")
        sheet.down(11)
        sheet.row(f"Year {year}", "Shares", "earnings", "Reserves", "Total")
        sheet.row("Balance", "10", "1,100", "1,000", "2,110")
        sheet.turn_page()
    assert [headers_of(grid)[1] for grid in sheet.read()] == ["Retained earnings"] * 3


def test_a_last_row_is_no_footer_though_it_recurs(sheet: Sheet) -> None:
    for total, name in enumerate(["Pumps", "Valves", "Pipes"], 120):
        sheet.lines(f"{name} sold well.")
        sheet.row(name, "1,100")
        sheet.down(4)
        sheet.row("Total", str(total))
        sheet.turn_page()
    assert [row[1] for row in rows_of(sheet.grid()) if row[0] == "Total"] == ["120", "121", "122"]


def test_a_sentence_runs_over_pages(sheet: Sheet) -> None:
    sheet.lines("Sales of pumps rose by")
    sheet.turn_page("F-7")
    sheet.lines("Table of Contents")
    sheet.down()
    sheet.lines("more than a tenth.")
    assert sheet.texts() == ["Sales of pumps rose by more than a tenth."]
