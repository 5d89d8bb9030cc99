"""A report as documents, from files, a folder, or DataFrames and text."""

import codecs
import gzip
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from ltmm.errors import LtmmError, describe
from ltmm.reports.document import assemble
from ltmm.reports.figures import Document, Report, Sentence, Table
from ltmm.reports.html import read_html, read_markdown
from ltmm.reports.layout import MAX_CHARACTERS, MAX_FILE_BYTES, Block, check_limit
from ltmm.reports.plain import read_delimited, read_text

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Report", "Sentence", "Source", "Table", "assemble", "read_document", "read_report"]

MAX_FILES = 100
MAX_REPORT_BYTES = 512 * 2**20
_TEXT_READERS: dict[str, Callable[[str], list[Block]]] = {
    ".csv": read_delimited,
    ".tsv": lambda text: read_delimited(text, "\t"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), read_html),
    **dict.fromkeys((".md", ".markdown"), read_markdown),
    ".txt": read_text,
}
_WORKBOOKS = (".xlsx", ".xlsm")
_PDF = ".pdf"
_AS_WINDOWS = "ltmm.windows-1252"

PathLike: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = "PathLike | pd.DataFrame | Sequence[PathLike] | Sequence[pd.DataFrame]"


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("windows-1252", errors="replace"), error.end


codecs.register_error(_AS_WINDOWS, _as_windows)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except (LtmmError, OSError, EOFError, zlib.error) as error:
        raise LtmmError(f"{name[:200]}: {describe(error)}") from error


def _format(path: Path) -> str:
    """The suffix that says what a file is. Only text may be gzipped."""
    inner = path.with_suffix("").suffix.lower() if path.suffix.lower() == ".gz" else ""
    return inner if inner in _TEXT_READERS else path.suffix.lower()


def _decoded(content: bytes) -> str:
    """Only the bytes that are not UTF-8 are taken as Windows-1252, so a stray one harms nothing else."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace")
    return content.decode("utf-8-sig", errors=_AS_WINDOWS)


def _read_blocks(path: Path) -> list[Block]:
    if not path.is_file():
        raise LtmmError("is not a file" if path.exists() else "does not exist")
    suffix = _format(path)
    if suffix in _WORKBOOKS:
        from ltmm.reports.sheets import read_xlsx

        return read_xlsx(path)
    if suffix == _PDF:
        from ltmm.reports.pdf import read_pdf

        return read_pdf(path)
    if suffix not in _TEXT_READERS:
        raise LtmmError(
            f"{suffix[1:].upper() or 'extensionless'} files cannot be read; "
            "save the report as PDF, XLSX, CSV, TSV, HTML, Markdown or TXT"
        )
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    check_limit(len(content), MAX_FILE_BYTES, "bytes")
    text = _decoded(content)
    if "\0" in text or text.startswith("%PDF-"):
        raise LtmmError(
            f"is not text, whatever its name says; save the report as {suffix[1:].upper()} in UTF-8"
        )
    if _TEXT_READERS[suffix] is not read_html:
        check_limit(len(text), MAX_CHARACTERS, "characters of text")
    return _TEXT_READERS[suffix](text)


def read_document(path: PathLike, text: str = "", trust_tags: bool = True) -> Document:
    """Read one file. Without `trust_tags`, figures carry their XBRL tags and nothing is taken from them."""
    with _naming(str(path)):
        file = Path(path).expanduser()
        document = assemble(file.name, read_text(text) + _read_blocks(file), trust_tags)
    document.path = file
    return document


def _files(path: Path) -> list[Path]:
    """A folder's reports, without hidden files and Excel's lock files."""
    with _naming(str(path)):
        if not path.expanduser().is_dir():
            return [path]
        readable = (*_TEXT_READERS, *_WORKBOOKS, _PDF)
        files = [file for file in path.expanduser().iterdir() if _format(file) in readable and file.is_file()]
        files = sorted(file for file in files if not file.name.startswith((".", "~$")))
        if not files:
            raise LtmmError("holds no PDF, XLSX, CSV, TSV, HTML, Markdown or TXT file")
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

            blocks.append(read_frame(frame, f"DataFrame {n}"))
        return Report([assemble("the report", blocks)])


def read_report(source: "Source | None" = None, text: str = "") -> Report:
    """Read a file, a folder, a list of them, or one or more DataFrames.

    `text` is any prose that goes with the first of them, or the whole report.
    """
    sources = [] if source is None else list(source) if isinstance(source, list | tuple) else [source]
    paths = [Path(one) for one in sources if isinstance(one, str | os.PathLike)]
    if paths and len(paths) == len(sources):
        return _read_files(paths, text)
    return _read_frames(sources, text)
