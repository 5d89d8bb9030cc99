"""PDFs and pages that cannot be read, and reading from several threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from reportlab.lib.pdfencrypt import StandardEncryption
from synthetic_pdfs import SENTENCE, TABLE, Sheet, rows_of

from ltmm.errors import LtmmError
from ltmm.reports.layout import Problem
from ltmm.reports.pdf import read_pdf
from ltmm.reports.pdf.document import MAX_PAGES


def garble(sheet: Sheet) -> None:
    """As a font does whose letters are numbered in the order of their first use."""
    codes = {letter: chr(ord("!") + 2 * i) for i, letter in enumerate(dict.fromkeys(SENTENCE))}
    sheet.lines(*["".join(map(codes.__getitem__, SENTENCE))] * 8)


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
