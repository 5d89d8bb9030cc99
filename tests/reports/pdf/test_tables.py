"""Tables of a PDF: their cells, headers and names."""

from collections.abc import Callable

import pypdfium2
import pytest
from synthetic_pdfs import HEIGHT, MARGIN, RIGHTS, TABLE, WIDTH, Sheet, headers_of, rows_of

from ltmm.reports.pdf import read_pdf


def test_a_statement_has_its_title_and_its_cells_in_columns(sheet: Sheet) -> None:
    sheet.lines("Statements of Income", font="Helvetica-Bold")
    sheet.down()
    sheet.table()
    title, grid = sheet.read()
    assert (title.text, title.heading, title.page) == ("Statements of Income", True, 1)
    assert rows_of(grid) == TABLE
    assert len({(row[-1].start, row[-1].end) for row in grid.rows}) == 1
    box = grid.rows[1][1].box
    assert (box.page, round(box.right)) == (1, RIGHTS[0])
    assert box.bottom < 720 - 11 - 2 * 13 < box.top


@pytest.mark.parametrize("align", [Sheet.centred, Sheet.right])
def test_a_header_spans_its_own_columns(sheet: Sheet, align: Callable[[Sheet, float, str], None]) -> None:
    for x, text in zip((350, 490) if align is Sheet.centred else (400, 540), ("Three", "Six"), strict=True):
        align(sheet, x, f"{text} Months Ended June 30,")
    sheet.down()
    sheet.row("", "2024", "2023", "2024", "2023")
    sheet.row("Sales", "1,200", "1,100", "2,300", "2,100")
    assert headers_of(sheet.grid()) == [
        f"{months} Months Ended June 30, / {year}" for months in ("Three", "Six") for year in (2024, 2023)
    ]


def test_a_short_header_over_the_middle_year_spans_all_three(sheet: Sheet) -> None:
    sheet.centred(390, "May 31,")
    sheet.down(11)
    sheet.row("", "2024", "2023", "2022")
    sheet.row("Sales", "1,200", "1,100", "1,000")
    assert headers_of(sheet.grid()) == ["May 31, / 2024", "May 31, / 2023", "May 31, / 2022"]


def test_the_rule_under_a_header_shows_its_columns(sheet: Sheet) -> None:
    sheet.put(302, "Europe")
    sheet.canvas.line(300, sheet.y - 3, 472, sheet.y - 3)
    sheet.down()
    sheet.row("", "Pumps", "Valves", "Pipes", "Total")
    sheet.row("Sales", "1,200", "1,100", "1,000", "9,000")
    assert headers_of(sheet.grid()) == ["Europe / Pumps", "Europe / Valves", "Europe / Pipes", "Total"]


def test_the_lines_of_a_header_are_one_cell(sheet: Sheet) -> None:
    sheet.row("", "", "Other")
    sheet.row("", "Retained", "reserves,", "June")
    sheet.row("", "earnings", "net", "30")
    sheet.row("Balance", "1,200", "1,100", "2,300")
    assert headers_of(sheet.grid()) == ["Retained earnings", "Other reserves, net", "June 30"]


def test_units_above_the_last_column_are_the_whole_tables(sheet: Sheet) -> None:
    sheet.row("", "", "(in millions)")
    sheet.table()
    assert rows_of(sheet.grid())[0] == ["(in millions)", "2024", "2023"]


def test_signs_join_their_figures(sheet: Sheet) -> None:
    for x, sign in (280, "$"), (331, ")"), (350, "$"), (474, "%"):
        sheet.put(x, sign)
    sheet.row("Loss", "(1,200", "—", "12.5")
    assert rows_of(sheet.grid()) == [["Loss", "$(1,200)", "$—", "12.5%"]]


def test_figures_and_dates_only_a_space_apart_are_parted(sheet: Sheet) -> None:
    sheet.put(300, "June 30, 2024 June 30, 2023")
    sheet.down()
    sheet.row("Sales", "$ 11,200,000 $ 11,100,000", rights=[412])
    assert headers_of(sheet.grid()) == ["June 30, 2024", "June 30, 2023"]


@pytest.mark.parametrize("mark", ["1", "(2)", "(a)"])
def test_superscripts_are_dropped(sheet: Sheet, mark: str) -> None:
    sheet.put(sheet.put(MARGIN, "Sales"), mark, size=6, rise=3.5)
    sheet.put(RIGHTS[0], mark, size=6, rise=3.5)
    sheet.row("", "120", "110")
    assert rows_of(sheet.grid()) == [["Sales", "120", "110"]]


def test_digits_grouped_by_spaces_are_one_figure(sheet: Sheet) -> None:
    sheet.row("Sales", "1 234,5", "1 100,0")
    assert rows_of(sheet.grid()) == [["Sales", "1 234,5", "1 100,0"]]


def test_a_mark_in_a_cell_of_its_own_is_no_figure(sheet: Sheet) -> None:
    sheet.put(RIGHTS[0] + 12, "(2)", size=6, rise=5.5)
    sheet.row("Sales", "120", "110")
    assert rows_of(sheet.grid()) == [["Sales", "120", "110"]]


def test_a_raised_ordinal_is_kept(sheet: Sheet) -> None:
    sheet.put(sheet.put(sheet.put(MARGIN, "1"), "st", size=6, rise=3.5), " quarter")
    sheet.row("", "120", "110")
    assert rows_of(sheet.grid()) == [["1st quarter", "120", "110"]]


@pytest.mark.parametrize("leader", ["." * 60, " ." * 30])
def test_dot_leaders_are_dropped(sheet: Sheet, leader: str) -> None:
    sheet.row("Dividend" + leader, ".05", ".04")
    assert rows_of(sheet.grid()) == [["Dividend", ".05", ".04"]]


def test_names_have_their_indentation(sheet: Sheet) -> None:
    sheet.row("Current assets:")
    sheet.row("Cash", "10", "12", x=MARGIN + 10)
    sheet.row("Stock", "20", "22", x=MARGIN + 10.4)
    sheet.row("Total", "30", "34", x=MARGIN + 20)
    assert [row[0].indent for row in sheet.grid().rows] == [0, 10, 10, 20]


@pytest.mark.parametrize("rise", [0, 5.5, 11], ids=["bottom", "middle", "top"])
def test_a_wrapped_name_is_one_row_wherever_its_figures_stand(sheet: Sheet, rise: float) -> None:
    sheet.row("Sales", "900", "800")
    sheet.lines("Purchases of property and", "equipment")
    sheet.down(-11 - rise)
    sheet.row("", "(120)", "(110)")
    sheet.down(rise)
    sheet.row("Total", "780", "690")
    assert rows_of(sheet.grid())[1:] == [
        ["Purchases of property and equipment", "(120)", "(110)"],
        ["Total", "780", "690"],
    ]


def test_a_full_line_is_a_wrapped_name_only_if_it_is_closer_than_the_rows(sheet: Sheet) -> None:
    long = "Net earnings that belong to the ordinary owners of Acme Pump"
    sheet.row("Sales", "900", "800")
    sheet.row("Costs", "700", "600")
    sheet.lines(long)
    sheet.row("Holdings", "120", "110")
    sheet.row(long)
    sheet.row("Holdings", "1.20", "1.10")
    assert [row[0] for row in rows_of(sheet.grid())[2:]] == [f"{long} Holdings", long, "Holdings"]


def test_a_wrapped_cell_of_words_does_not_end_the_table(sheet: Sheet) -> None:
    sheet.row("Swaps", "12", "Prepaid", "14")
    sheet.row("", "", "expenses")
    sheet.row("Options", "22", "Debt", "24")
    assert rows_of(sheet.grid()) == [
        ["Swaps", "12", "Prepaid expenses", "14"],
        ["Options", "22", "Debt", "24"],
    ]


def test_a_long_heading_does_not_end_the_table(sheet: Sheet) -> None:
    sheet.table()
    sheet.row("Earnings for each share that belongs to the ordinary owners of Acme Pump Holdings Inc.")
    sheet.row("Basic", "1.20", "1.10")
    assert rows_of(sheet.grid())[-1] == ["Basic", "1.20", "1.10"]


def test_a_wide_corner_does_not_make_prose_of_the_headers(sheet: Sheet) -> None:
    corner = "For the years ended December 31 (in millions, other than amounts for each share)"
    sheet.row(corner, "2024", "2023", rights=(470, 540))
    sheet.row("Sales", "1,200", "1,100", rights=(470, 540))
    assert rows_of(sheet.grid())[0] == [corner, "2024", "2023"]


def test_a_table_goes_on_after_a_sentence_if_all_its_columns_do(sheet: Sheet) -> None:
    sheet.table()
    sheet.lines("The costs of the year that were paid in cash consisted of the following:")
    sheet.row("Wages", "120", "110")
    assert rows_of(sheet.grid())[-1] == ["Wages", "120", "110"]


def test_a_sentence_ends_the_table_though_one_column_lines_up(sheet: Sheet) -> None:
    sheet.table()
    sheet.lines("The loans that are still open at the end of the year fall due as follows:")
    sheet.row("2025", "120")
    first, _, second = sheet.read()
    assert (rows_of(first), rows_of(second)) == (TABLE, [["2025", "120"]])


def test_columns_keep_their_headers_under_a_new_period(sheet: Sheet) -> None:
    sheet.row("", "Pumps", "Valves", "Pipes", "Total")
    for year in 2024, 2023:
        sheet.centred(425, f"Year ended May 31, {year}")
        sheet.down()
        sheet.row("Sales", "1,200", "1,100", "1,000", "3,300")
    _, second = sheet.read()
    assert headers_of(second)[0] == "Year ended May 31, 2023 / Pumps"


def test_drawing_order_does_not_matter(sheet: Sheet) -> None:
    for column in 2, 0, 1:
        for i, row in reversed(list(enumerate([["", *TABLE[0]], *TABLE[1:]]))):
            sheet.y = 700 - 13 * i
            sheet.right(RIGHTS[column - 1], row[column]) if column else sheet.put(MARGIN, row[0])
    assert rows_of(sheet.grid()) == TABLE


def test_text_drawn_twice_is_read_once_as_bold(sheet: Sheet) -> None:
    for offset in 0, 0.3:
        sheet.y = 720
        sheet.lines("Pumps and valves", x=MARGIN + offset)
        sheet.down(20)
        sheet.table()
    title, grid = sheet.read()
    assert (title.text, title.heading) == ("Pumps and valves", True)
    assert rows_of(grid) == TABLE


@pytest.mark.parametrize("degrees", [90, 180, 270])
@pytest.mark.parametrize("shown_upright", [False, True])
def test_a_turned_page_reads_the_same(sheet: Sheet, degrees: int, shown_upright: bool) -> None:
    sheet.put(300, "7", rise=-420)  # The page's number is not turned with its table.
    sheet.canvas.translate(WIDTH / 2, HEIGHT / 2)
    sheet.canvas.rotate(degrees)
    sheet.canvas.translate(-WIDTH / 2, -600)
    sheet.table()
    sheet.canvas.save()
    document = pypdfium2.PdfDocument(sheet.path.read_bytes())
    document[0].set_rotation(degrees if shown_upright else 0)
    document.save(sheet.path)
    [grid] = read_pdf(sheet.path)
    assert rows_of(grid) == TABLE
    box, picture = grid.rows[1][1].box, document[0].render().to_pil().convert("L")
    darkest, _ = picture.crop(
        (box.left, picture.height - box.top, box.right, picture.height - box.bottom)
    ).getextrema()
    assert darkest < 128


def test_a_watermark_is_left_out(sheet: Sheet) -> None:
    sheet.table()
    sheet.canvas.translate(200, 660)
    sheet.canvas.rotate(45)
    sheet.put(0, "DRAFT", size=40, rise=-sheet.y)
    assert [rows_of(grid) for grid in sheet.read()] == [TABLE]
