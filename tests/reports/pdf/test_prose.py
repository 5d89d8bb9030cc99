"""Paragraphs, headings and columns of a PDF."""

import random

import pytest
from synthetic_pdfs import MARGIN, SENTENCE, TABLE, Sheet, rows_of

from ltmm.reports.layout import Grid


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
