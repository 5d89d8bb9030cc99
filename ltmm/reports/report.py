"""A report as documents, from files, a folder, or DataFrames and text."""

import gzip
import os
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from ltmm.errors import LtmmError, describe
from ltmm.reports.delimited import read_delimited
from ltmm.reports.document import assemble
from ltmm.reports.figures import Document, Report, Sentence, Table
from ltmm.reports.html import read_html, read_markdown
from ltmm.reports.layout import MAX_CHARACTERS, MAX_FILE_BYTES, Block, Cover, Grid, Paragraph, check_limit
from ltmm.reports.plain import read_text
from ltmm.reports.sheets import lists_in
from ltmm.reports.word import read_docx
from ltmm.reports.wording import note_on_units
from ltmm.reports.workbooks import read_workbook

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Report", "ReportSource", "Sentence", "Table", "assemble", "read_document", "read_report"]

MAX_FILES = 100
MAX_REPORT_BYTES = 512 * 2**20
MAX_PDF_BYTES = 256 * 2**20
_DELIMITED = (".csv", ".tsv")
_HTML = (".html", ".htm", ".xhtml")
_TEXT_READERS: dict[str, Callable[[str], list[Block]]] = {
    **dict.fromkeys(_HTML, read_html),
    **dict.fromkeys((".md", ".markdown"), read_markdown),
    ".txt": read_text,
}
_TEXT = (*_DELIMITED, *_TEXT_READERS)
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_PDF = ".pdf"
_WORD = ".docx"
_FORMAT_NAMES = "PDF, XLSX, XLS, ODS, CSV, TSV, DOCX, HTML, Markdown or TXT"
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
# What UTF-8's `£`, `é`, `€`, `₹`, dashes and minus sign become when they are read as Windows-1252.
_GARBLED = re.compile("[ÂÃ][\xa0-¿]|â[‚€ˆ]")
_LEAD_PARAGRAPHS = 2
# A longer document is a report, and a table in it that looks like a list is one of its notes.
_MOST_TABLES_WITH_LISTS = 10

PathLike: TypeAlias = str | os.PathLike[str]
ReportSource: TypeAlias = "PathLike | pd.DataFrame | Sequence[PathLike] | Sequence[pd.DataFrame]"


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except (LtmmError, OSError, EOFError, zlib.error) as error:
        raise LtmmError(f"{name[:200]}: {describe(error)}") from error


def _format(path: Path) -> str:
    """The suffix that says what a file is. Only text may be gzipped."""
    inner = path.with_suffix("").suffix.lower() if path.suffix.lower() == ".gz" else ""
    return inner if inner in _TEXT else path.suffix.lower()


def _text(path: Path) -> str:
    import chardet

    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    check_limit(len(content), MAX_FILE_BYTES, "bytes")
    encoding = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=MAX_FILE_BYTES)["encoding"]
    text = content.decode(encoding, errors="replace") if encoding else None
    if text is None or "\0" in text or text.startswith("%PDF-"):
        raise LtmmError(
            f"is not text, whatever its name says; save the report as {_format(path)[1:].upper()} in UTF-8"
        )
    if encoding == "Windows-1252" and (garbled := _GARBLED.search(text)):
        line = text.count("\n", 0, garbled.start()) + 1
        raise LtmmError(
            f"mixes two encodings: line {line} is UTF-8, and some other bytes are not; save it again as UTF-8"
        )
    return text


def _with_lists(blocks: list[Block]) -> list[Block]:
    """A document's blocks, and those of its tables that are also lists of records."""
    grids = [(n, block) for n, block in enumerate(blocks) if isinstance(block, Grid)]
    if len(grids) > _MOST_TABLES_WITH_LISTS or any(isinstance(block, Cover) for block in blocks):
        return blocks
    lists: list[Block] = []
    previous = -1
    for n, grid in grids:
        lead = [block.text for block in blocks[previous + 1 : n] if isinstance(block, Paragraph)]
        lists += lists_in(grid, lead[-_LEAD_PARAGRAPHS:])
        previous = n
    return blocks + lists


def _read_blocks(path: Path, above: list[str]) -> list[Block]:
    if not path.is_file():
        raise LtmmError("is not a file" if path.exists() else "does not exist")
    suffix = _format(path)
    if suffix in _WORKBOOKS:
        return read_workbook(path, above)
    if suffix in _DELIMITED:
        return read_delimited(_text(path), above, expects_tabs=suffix == ".tsv")
    if suffix == _WORD:
        return _with_lists(read_docx(path))
    if suffix == _PDF:
        from ltmm.reports.pdf import read_pdf

        check_limit(path.stat().st_size, MAX_PDF_BYTES, "bytes")
        return read_pdf(path)
    if suffix not in _TEXT_READERS:
        kind = suffix[1:].upper() or "extensionless"
        raise LtmmError(f"{kind} files cannot be read; save the report as {_FORMAT_NAMES}")
    text = _text(path)
    if suffix not in _HTML:
        check_limit(len(text), MAX_CHARACTERS, "characters of text")
    return _with_lists(_TEXT_READERS[suffix](text))


def read_document(path: PathLike, text: str = "", trust_tags: bool = True) -> Document:
    """Read one file. Without `trust_tags`, figures carry their XBRL tags and nothing is taken from them."""
    with _naming(str(path)):
        file = Path(path).expanduser()
        document = assemble(file.name, read_text(text) + _read_blocks(file, text.splitlines()), trust_tags)
    document.path = file
    return document


def _files(path: Path) -> list[Path]:
    """A folder's reports, without hidden files and Excel's lock files."""
    with _naming(str(path)):
        if not path.expanduser().is_dir():
            return [path]
        readable = (*_TEXT, *_WORKBOOKS, _PDF, _WORD)
        files = [file for file in path.expanduser().iterdir() if _format(file) in readable and file.is_file()]
        files = sorted(file for file in files if not file.name.startswith((".", "~$")))
        if not files:
            raise LtmmError(f"holds no {_FORMAT_NAMES} file")
        return files


def _read_files(paths: list[Path], text: str) -> Report:
    files = list({file.expanduser().resolve(): file for path in paths for file in _files(path)}.values())
    with _naming(str(paths[0]) if len(paths) == 1 else "the report"):
        check_limit(len(files), MAX_FILES, "files")
        check_limit(sum(file.stat().st_size for file in files if file.is_file()), MAX_REPORT_BYTES, "bytes")
    return Report([read_document(file, "" if n else text) for n, file in enumerate(files)])


def _read_frames(frames: list[object], text: str) -> Report:
    with _naming("the report"):
        blocks = read_text(text)
        for n, frame in enumerate(frames, 1):
            from ltmm.reports.frames import read_frame

            if n > 1 and note_on_units(text.strip()).scale:  # `In thousands.` is said of them all.
                blocks += read_text(text)
            blocks += read_frame(frame, f"DataFrame {n}", text.splitlines())
        return Report([assemble("the report", blocks)])


def read_report(source: "ReportSource | None" = None, text: str = "") -> Report:
    """Read a file, a folder, a list of them, or one or more DataFrames.

    `text` is any prose that goes with the first of them, or the whole report.
    """
    sources = [] if source is None else list(source) if isinstance(source, list | tuple) else [source]
    paths = [Path(one) for one in sources if isinstance(one, str | os.PathLike)]
    if paths and len(paths) == len(sources):
        return _read_files(paths, text)
    return _read_frames(sources, text)
