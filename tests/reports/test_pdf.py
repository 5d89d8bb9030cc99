"""The PDF reader, on pages drawn here, and on real filings where they are at hand."""

import random
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfgen.canvas import Canvas

from ltmm.errors import LtmmError
from ltmm.reports.layout import Block, Grid, Paragraph, Problem
from ltmm.reports.pdf import read_pdf
from ltmm.reports.pdf.document import MAX_PAGES

FILINGS = Path(__file__).parents[3] / "shared/data/filings/dev"
WIDTH, HEIGHT = 612, 792
MARGIN = 60
RIGHTS = (330, 400, 470, 540)
SENTENCE = "Orders for pumps rose in every region, and the new plant reached its planned output early."


class Sheet:
    """Draws lines from the top of a page down."""

    def __init__(self, path: Path, **options: object) -> None:
        self.path = path
        self.canvas = Canvas(str(path), pagesize=(WIDTH, HEIGHT), **options)
        self.y = 720.0

    def put(self, x: float, text: str, font: str = "Helvetica", size: float = 9, rise: float = 0) -> float:
        """Returns where the text ends."""
        self.canvas.setFont(font, size)
        self.canvas.drawString(x, self.y + rise, text)
        return x + self.canvas.stringWidth(text, font, size)

    def centred(self, x: float, text: str) -> None:
        self.put(x - self.canvas.stringWidth(text, "Helvetica", 9) / 2, text)

    def right(self, x: float, text: str) -> None:
        self.put(x - self.canvas.stringWidth(text, "Helvetica", 9), text)

    def down(self, points: float = 13) -> None:
        self.y -= points

    def lines(self, *texts: str, x: float = MARGIN, font: str = "Helvetica", size: float = 9) -> None:
        for text in texts:
            self.put(x, text, font, size)
            self.down(size + 2)

    def row(self, name: str, *values: str, x: float = MARGIN, rights: Iterable[float] = RIGHTS) -> None:
        self.put(x, name)
        for right, value in zip(rights, values, strict=False):
            self.right(right, value)
        self.down()

    def table(self) -> None:
        for row in TABLE:
            self.row(*row) if row is not TABLE[0] else self.row("", *row)

    def scan(self) -> None:
        picture = self.path.with_suffix(".png")
        Image.new("L", (20, 20), 200).save(picture)
        self.canvas.drawImage(str(picture), 0, 0, WIDTH, HEIGHT)

    def turn_page(self, footer: str = "") -> None:
        self.y = 40
        self.centred(WIDTH / 2, footer)
        self.canvas.showPage()
        self.y = 720

    def read(self) -> list[Block]:
        self.canvas.save()
        return read_pdf(self.path)

    def grid(self) -> Grid:
        [grid] = [block for block in self.read() if isinstance(block, Grid)]
        return grid

    def texts(self) -> list[str]:
        return [block.text for block in self.read() if isinstance(block, Paragraph)]


TABLE = [["2024", "2023"], ["Sales", "1,200", "1,100"], ["Costs", "(700)", "(650)"], ["Profit", "500", "450"]]


@pytest.fixture
def sheet(tmp_path: Path) -> Sheet:
    return Sheet(tmp_path / "report.pdf")


def rows_of(grid: Grid) -> list[list[str]]:
    return [[cell.text for cell in row] for row in grid.rows]


def headers_of(grid: Grid) -> list[str]:
    """All that stands over each figure of the last row, from the top down."""
    return [
        " / ".join(
            cell.text
            for row in grid.rows[:-1]
            for cell in row
            if cell.start < figure.end and figure.start < cell.end
        )
        for figure in grid.rows[-1][1:]
    ]


def garble(sheet: Sheet) -> None:
    """As a font does whose letters are numbered in the order of their first use."""
    codes = {letter: chr(ord("!") + 2 * i) for i, letter in enumerate(dict.fromkeys(SENTENCE))}
    sheet.lines(*["".join(map(codes.__getitem__, SENTENCE))] * 8)


# Tables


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


# Pages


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


# Prose


def test_lines_join_into_paragraphs_and_bullets_start_their_own(sheet: Sheet) -> None:
    sheet.lines(
        SENTENCE, "Margins held.", "Our aims are:", "• more pumps", "• fewer faults, and", "less waste"
    )
    assert sheet.texts() == [
        f"{SENTENCE} Margins held.",
        "Our aims are:",
        "• more pumps",
        "• fewer faults, and less waste",
    ]


def test_a_broken_word_loses_its_hyphen_and_a_compound_keeps_it(sheet: Sheet) -> None:
    sheet.lines(
        "Our equipment is old, so new equip-", "ment needs long-", "term loans, both short-", "and long."
    )
    assert sheet.texts() == [
        "Our equipment is old, so new equipment needs long-term loans, both short- and long."
    ]


def test_justified_prose_is_no_table(sheet: Sheet) -> None:
    words = ["Sales", "rose", "by", "12%", "to", "$40", "in", "the", "year."]
    x = float(MARGIN)
    for word in words:
        x = sheet.put(x, word) + 12
    assert sheet.texts() == [" ".join(words)]


@pytest.mark.parametrize(("font", "size"), [("Helvetica-Bold", 9), ("Times-Italic", 9), ("Helvetica", 14)])
def test_a_line_that_stands_out_is_a_heading(sheet: Sheet, font: str, size: float) -> None:
    sheet.lines("Pump segment", font=font, size=size)
    sheet.lines(SENTENCE)
    heading, text = sheet.read()
    assert (heading.text, heading.heading, text.heading) == ("Pump segment", True, False)
    assert heading.style != text.style


def test_a_plain_line_in_title_case_is_a_heading(sheet: Sheet) -> None:
    sheet.lines("Pumps and Valves", SENTENCE)
    assert [block.heading for block in sheet.read()] == [True, False]


LEFT_COLUMN = [
    "The first column tells how the",
    "sales of pumps rose in the year,",
    "while those of valves fell back,",
    "as they had done before.",
]
RIGHT_COLUMN = [
    "The second column says that",
    "costs were held down by the",
    "new plant, which came on line",
    "in the spring of the year.",
]


def test_two_columns_are_read_one_after_the_other(sheet: Sheet) -> None:
    sheet.lines(SENTENCE)
    sheet.down()
    for left, right in zip(LEFT_COLUMN, RIGHT_COLUMN, strict=True):
        sheet.put(MARGIN, left)
        sheet.lines(right, x=220)
    assert sheet.texts() == [SENTENCE, " ".join(LEFT_COLUMN), " ".join(RIGHT_COLUMN)]


def test_a_table_under_two_columns_is_not_cut_by_their_gutter(sheet: Sheet) -> None:
    sheet.lines(*LEFT_COLUMN)
    sheet.y = 720
    sheet.lines(*RIGHT_COLUMN, x=350)
    sheet.down(20)
    sheet.table()
    assert rows_of(sheet.grid()) == TABLE


def test_a_table_beside_prose_is_read_on_its_own(sheet: Sheet) -> None:
    sheet.lines(*LEFT_COLUMN)
    sheet.y = 720
    for row in [["", *TABLE[0]], *TABLE[1:]]:
        sheet.row(*row, x=300, rights=(470, 540))
    text, grid = sheet.read()
    assert (text.text, rows_of(grid)) == (" ".join(LEFT_COLUMN), TABLE)


def test_two_tables_side_by_side_at_different_heights_are_parted(sheet: Sheet) -> None:
    for x, top in (MARGIN, 720), (330, 713.5):
        sheet.y = top
        for row in [["", *TABLE[0]], *TABLE[1:]]:
            sheet.row(*row, x=x, rights=(x + 150, x + 210))
    assert [rows_of(grid) for grid in sheet.read()] == [TABLE, TABLE]


def test_scattered_text_loses_no_figure(sheet: Sheet) -> None:
    generator = random.Random(0)
    words = ["$", "(", ")", "%", "—", "2024", "June", "30", "Total", "and so it goes on", "•", "(a)", "net-"]
    figures = []
    for _ in range(60):
        for y in range(700, 400, -11):
            for x in generator.sample(range(MARGIN, 540, 80), generator.randint(0, 5)):
                sheet.y = y + generator.choice([0, 0, 0, 5])
                if generator.random() < 0.4:
                    figures.append(f"{len(figures) + 100_000:,}")
                    sheet.put(x, figures[-1])
                else:
                    sheet.put(x, generator.choice(words))
        sheet.turn_page()
    read = " ".join(str(rows_of(block)) if isinstance(block, Grid) else block.text for block in sheet.read())
    assert [figure for figure in figures if figure not in read] == []


# Files that cannot be read


@pytest.mark.parametrize(("spoil", "cause"), [(Sheet.scan, "no text layer"), (garble, "garbled text layer")])
def test_an_unreadable_file_is_refused(sheet: Sheet, spoil: Callable[[Sheet], None], cause: str) -> None:
    spoil(sheet)
    with pytest.raises(LtmmError, match=f"{cause}.*run OCR"):
        sheet.read()


@pytest.mark.parametrize(("spoil", "cause"), [(Sheet.scan, "no text layer"), (garble, "garbled text layer")])
def test_an_unreadable_page_costs_only_itself(
    sheet: Sheet, spoil: Callable[[Sheet], None], cause: str
) -> None:
    sheet.lines(SENTENCE)
    sheet.turn_page()
    spoil(sheet)
    sheet.turn_page("2")
    sheet.turn_page()  # A blank page is no problem.
    sheet.table()
    text, problem, grid = sheet.read()
    assert (text.text, rows_of(grid)) == (SENTENCE, TABLE)
    assert isinstance(problem, Problem)
    assert problem.text.startswith("page 2 ") and cause in problem.text


def test_a_page_of_chart_labels_is_not_garbled(sheet: Sheet) -> None:
    sheet.lines(*["1Q24 $1.2B 2Q24 $1.4B FY24 3.5x"] * 5)
    assert "2Q24 $1.4B" in sheet.texts()[0]


def test_a_damaged_page_costs_only_itself(sheet: Sheet) -> None:
    sheet.lines(SENTENCE)
    sheet.turn_page()
    sheet.canvas.save()
    sheet.path.write_bytes(sheet.path.read_bytes().replace(b"/Count 1", b"/Count 2"))
    text, problem = read_pdf(sheet.path)
    assert (text.text, problem) == (SENTENCE, Problem("page 2 is damaged"))


def test_a_file_of_blank_pages_is_refused(sheet: Sheet) -> None:
    sheet.turn_page()
    with pytest.raises(LtmmError, match="has no text"):
        sheet.read()


def test_only_a_users_password_keeps_a_file_shut(tmp_path: Path) -> None:
    shut, restricted = (
        Sheet(tmp_path / f"{i}.pdf", encrypt=StandardEncryption(password, "owner", canCopy=0))
        for i, password in enumerate(["user", ""])
    )
    shut.lines(SENTENCE)
    restricted.lines(SENTENCE)
    assert restricted.texts() == [SENTENCE]
    with pytest.raises(LtmmError, match="encrypted and needs a password"):
        shut.read()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is not a PDF"),
        (b"<html>Not found</html>", "is not a PDF"),
        (b"%PDF-1.7\n1 0 obj", "is damaged"),
    ],
)
def test_a_broken_file_is_refused(tmp_path: Path, content: bytes, cause: str) -> None:
    path = tmp_path / "report.pdf"
    path.write_bytes(content)
    with pytest.raises(LtmmError, match=cause):
        read_pdf(path)


def test_too_many_pages_are_refused(sheet: Sheet) -> None:
    for _ in range(MAX_PAGES + 1):
        sheet.turn_page()
    with pytest.raises(LtmmError, match=f"more than {MAX_PAGES:,} pages"):
        sheet.read()


def test_threads_may_read_at_once(sheet: Sheet) -> None:
    sheet.table()
    expected = sheet.read()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read_pdf, [sheet.path] * 40)) == [expected] * 40


# Real filings

needs_filings = pytest.mark.skipif(not FILINGS.exists(), reason="the filings are not beside the checkout")


@needs_filings
def test_a_real_garbled_release_is_refused() -> None:
    with pytest.raises(LtmmError, match="garbled text layer"):
        read_pdf(FILINGS / "mcdonalds_2022q4_earnings.pdf")


@needs_filings
@pytest.mark.parametrize("name", ["ebay_2020_10k", "oracle_2016_10k", "ultabeauty_2023q2_earnings"])
def test_a_real_balance_sheet_is_one_grid_that_balances(name: str) -> None:
    blocks = read_pdf(FILINGS / f"{name}.pdf")
    assert not any(isinstance(block, Problem) for block in blocks)
    grids = ({row[0].lower(): row[1:] for row in rows_of(b)} for b in blocks if isinstance(b, Grid))
    totals = [
        (rows["total assets"], figures)
        for rows in grids
        for row, figures in rows.items()
        if row.startswith("total liabilities and") and "total assets" in rows
    ]
    assert totals and all(assets == claims for assets, claims in totals)
