"""Opening a PDF and taking from each page what is drawn on it, or the reason why it cannot be read."""

import re
import threading
from collections import Counter
from contextlib import closing
from enum import Enum
from pathlib import Path
from typing import NamedTuple

import pypdfium2.raw as pdfium
from pypdfium2 import PdfDocument, PdfiumError, PdfPage

from ltmm.errors import LtmmError
from ltmm.reports.layout import MAX_CHARACTERS, check_limit
from ltmm.reports.pdf.drawings import is_picture, read_rules
from ltmm.reports.pdf.geometry import Frame, Rule, WordRun
from ltmm.reports.pdf.wording import is_figure
from ltmm.reports.pdf.words import page_text, read_runs, text_turns

MAX_PAGES = 2_000
PDFIUM_LOCK = threading.Lock()
"""PDFium is not thread-safe, even across documents: whatever calls it holds this."""

_HEADER_BYTES = 1024  # The format allows this much before `%PDF`.
_STAMP_CHARACTERS = 100  # A scan may bear this much real text: a page number, a filing stamp.
_FEWEST_READABLE = 0.2  # Of the pages with content. Less is a readable cover on an unreadable report.
_TABLE_FIGURES = 4  # A page with fewer has no table whose headers need its rules.

_SAMPLE_CHARACTERS = 1_000
_NONSENSE = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd!\"#<>@\\^`{}~]|(?<!\r)\n")
_MOST_NONSENSE = 0.12  # Real pages have a few such characters, as bullets or quotation marks.
_JUMBLED = re.compile(r"[!-&*+,/-@](?=[A-Za-z])|[A-Za-z](?=[#-&*+0-9<=>])")
_CHART_LABEL = re.compile(r"\b(?:\d[QH]\d*|(?:[QH]|FY)\d+|\d+(?:[KMBkmx]|bn|bps))[AE]?\b")  # Not jumbled.
_MOST_JUMBLED = 0.07  # Letters that touch digits or signs. A list of exhibits has 0.02.
_LATIN_WORD = re.compile(r"[A-Za-z]{4,}")
_VOWEL = re.compile(r"(?i)[aeiouy]")
_FEWEST_WORDS = 30  # Fewer may all be abbreviations.
_FEWEST_VOWELS = 0.25  # European languages have a third or more. Letters swapped at random have under this.


class Fault(Enum):
    """What is wrong with a page, and what to do if the whole file is so."""

    SCANNED = (
        "is a scan or picture with no text layer",
        "run OCR on it (such as ocrmypdf), or use the HTML filing",
    )
    GARBLED = (
        "has a garbled text layer, as its fonts do not say which letters they draw",
        "run OCR on it (such as ocrmypdf --force-ocr), or use the HTML filing",
    )
    DAMAGED = "is damaged", "download or export it again"

    def __init__(self, cause: str, remedy: str) -> None:
        self.cause, self.remedy = cause, remedy

    def error(self) -> LtmmError:
        return LtmmError(f"{self.cause}; {self.remedy}")


class DrawnPage(NamedTuple):
    frame: Frame
    runs: list[WordRun]
    rules: list[Rule]


def _is_garbled(text: str) -> bool:
    start = max(0, (len(text) - _SAMPLE_CHARACTERS) // 2)
    sample = text[start : start + _SAMPLE_CHARACTERS]
    length = max(len(sample), _STAMP_CHARACTERS)  # A few odd characters on a bare page prove nothing.
    if len(_NONSENSE.findall(sample)) > _MOST_NONSENSE * length:
        return True
    if len(_JUMBLED.findall(_CHART_LABEL.sub("", sample))) > _MOST_JUMBLED * length:
        return True
    words = set(_LATIN_WORD.findall(sample))
    letters = "".join(words)
    return len(words) >= _FEWEST_WORDS and len(_VOWEL.findall(letters)) < _FEWEST_VOWELS * len(letters)


def _read_page(page: PdfPage, number: int) -> DrawnPage | Fault:
    with closing(page.get_textpage()) as text_page:
        text = page_text(text_page)
        if len(text) < _STAMP_CHARACTERS and is_picture(page):
            return Fault.SCANNED
        if _is_garbled(text):
            return Fault.GARBLED
        frame = Frame(number, page.get_bbox(), text_turns(text_page), page.get_rotation() // 90)
        runs = read_runs(text_page, text, frame)
    has_table = sum(is_figure(run.text) for run in runs) >= _TABLE_FIGURES
    return DrawnPage(frame, runs, read_rules(page, frame) if has_table else [])


def _open(path: Path) -> PdfDocument:
    try:
        with path.open("rb") as file:
            start = file.read(_HEADER_BYTES)
    except OSError as error:
        raise LtmmError(f"cannot be opened ({error.strerror}); check the path") from error
    if b"%PDF" not in start:
        raise LtmmError(
            "is not a PDF, whatever its name says; download it again, or give it its real extension"
        )
    try:
        return PdfDocument(path)
    except PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise LtmmError(
                "is encrypted and needs a password; save a copy without one (such as with qpdf --decrypt)"
            ) from error
        raise Fault.DAMAGED.error() from error


def _check_readable(pages: list[DrawnPage | Fault]) -> None:
    readable = sum(isinstance(page, DrawnPage) and bool(page.runs) for page in pages)
    faults = Counter(page for page in pages if isinstance(page, Fault))
    if faults and readable < _FEWEST_READABLE * (readable + faults.total()):
        raise faults.most_common(1)[0][0].error()
    if not readable:
        raise LtmmError(f"has no text layer; if it is a scan, {Fault.SCANNED.remedy}")


def _try_page(document: PdfDocument, number: int) -> DrawnPage | Fault:
    try:
        with closing(document[number - 1]) as page:
            return _read_page(page, number)
    except PdfiumError:
        return Fault.DAMAGED


def read_pages(path: Path) -> list[DrawnPage | Fault]:
    pages: list[DrawnPage | Fault] = []
    characters = 0
    with PDFIUM_LOCK, closing(_open(path)) as document:
        check_limit(len(document), MAX_PAGES, "pages")
        for number in range(1, len(document) + 1):
            pages.append(page := _try_page(document, number))
            if isinstance(page, DrawnPage):
                characters += sum(len(run.text) for run in page.runs)
                check_limit(characters, MAX_CHARACTERS, "characters of text")
    _check_readable(pages)
    return pages
