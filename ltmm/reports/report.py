"""A report as sentences and tables, from a file, or from DataFrames and text."""

import gzip
import os
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

import pandas as pd
from bs4 import UnicodeDammit

from ltmm.errors import LtmmError, describe
from ltmm.reports.amounts import SCALE_WORDS, Amount, cell_marks, prose_amounts, read_amount
from ltmm.reports.columns import Parts
from ltmm.reports.html import read_html, read_markdown
from ltmm.reports.layout import MAX_CELLS, MAX_CHARACTERS, MAX_FILE_BYTES, Block, Grid, Paragraph, check_limit
from ltmm.reports.plain import read_delimited, read_text
from ltmm.reports.sheets import read_frame, read_xlsx
from ltmm.reports.structure import find_tables
from ltmm.reports.units import cell_unit, stated_currency, stated_scale

_READERS: dict[str, Callable[[str], list[Block]]] = {
    ".csv": read_delimited,
    ".tsv": lambda text: read_delimited(text, "\t"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), read_html),
    **dict.fromkeys((".md", ".markdown"), read_markdown),
    ".txt": read_text,
}
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:No|Co|vs|Mr|Ms))(?<!\b(?:Inc|Ltd|Dec|Jan|Mio|Mrd|Tsd)\.)"
    r" (?=[“\"(]?[A-Z])"
)
# A very long sentence is cut into pieces, as no model input would hold it.
_PIECE = re.compile(r"\S.{0,1000}(?= |$)|\S{1,1000}")

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame | Sequence[pd.DataFrame]


class Sentence(NamedTuple):
    text: str
    amounts: list[tuple[int, int, Amount]]
    """With where each starts and ends."""
    heading: bool = False
    opens: bool = True
    """Whether it is the first of its paragraph."""


class Row(NamedTuple):
    name: str
    texts: list[str]
    amounts: list[Amount | None]
    section: str


@dataclass(frozen=True, eq=False)
class Table:
    header: list[str]
    """The row names' column first. All empty if the table has no header."""
    rows: list[Row]
    caption: str
    """The text that leads up to it."""

    def unit(self, row: int, column: int) -> tuple[int, str]:
        """The position in SCALE_WORDS and the currency that the table states for a cell."""
        general = f"{self.header[0]} {self.caption}"
        amounts = (amount.currency for found in self.rows[:50] for amount in found.amounts if amount)
        currency = next(filter(None, amounts), "") or stated_currency(general)
        return cell_unit(self.rows[row].name, self.header[column + 1], general, currency)


@dataclass(frozen=True, eq=False)
class Report:
    name: str
    items: list[Sentence | Table]

    @property
    def tables(self) -> list[Table]:
        return [item for item in self.items if isinstance(item, Table)]


def _sentences(paragraph: Paragraph, mark: str) -> Iterator[Sentence]:
    texts = (text for sentence in _SENTENCE_END.split(paragraph.text) for text in _PIECE.findall(sentence))
    for n, text in enumerate(texts):
        yield Sentence(text, prose_amounts(text, mark), paragraph.heading, not n)


def _marks(parts: Parts) -> dict[str, str]:
    return cell_marks(cell.text for line in parts.lines for cell in line.cells if cell and not cell.stored)


def _decimal_mark(own: dict[str, str], elsewhere: set[str], grid: Grid) -> str:
    """What settles `1.234`: the table's other numbers, then the report's, then English usage."""
    proven = own.keys() - {"?"} or elsewhere
    if "?" in own and len(proven) == 2:
        raise LtmmError(
            f"{grid.place}: {own['?']} can be read in two ways, as some numbers have a decimal point and "
            "others a decimal comma; write them all one way"
        )
    if "?" in own and not proven and grid.semicolons:
        raise LtmmError(
            f"{grid.place}: {own['?']} can be read in two ways: files with semicolons often have decimal "
            "commas, and no other number shows whether this one does; save it without thousands separators, "
            "or as XLSX"
        )
    return "," if proven == {","} else "."


def _table(parts: Parts, mark: str, before: list[Sentence | Table]) -> Table:
    rows = [
        Row(
            line.name,
            [cell.text if cell else "" for cell in line.cells],
            [read_amount(cell.text, "." if cell.stored else mark) if cell else None for cell in line.cells],
            line.section,
        )
        for line in parts.lines
    ]
    header, caption = parts.header, list[str]()
    for item in reversed(before[-4:]):
        if isinstance(item, Table):
            if not caption and not any(header) and len(item.header) == len(header):
                header = item.header  # It continues the table above.
            # With only a title or a page number between them, tables of money share their units.
            is_money = any(amount and amount.currency for row in rows for amount in row.amounts)
            if (
                is_money
                and stated_scale(item.caption)
                and not any(text.endswith((".", ":")) or stated_scale(text) for text in caption)
            ):
                caption.insert(0, f"(in {SCALE_WORDS[stated_scale(item.caption)]}s)")
            break
        # A caption is the last sentence, and the titles above it.
        if not caption or item.heading or not item.text.endswith("."):
            caption.insert(0, item.text)
    return Table(header, rows, " ".join(caption))


def assemble(name: str, blocks: list[Block]) -> Report:
    grids = [block for block in blocks if isinstance(block, Grid)]
    check_limit(sum(len(row) for grid in grids for row in grid.rows), MAX_CELLS, "cells")
    characters = sum(len(block.text) for block in blocks if isinstance(block, Paragraph))
    characters += sum(len(cell.text) for grid in grids for row in grid.rows for cell in row)
    check_limit(characters, MAX_CHARACTERS, "characters of text")
    found: list[Paragraph | tuple[Parts, Grid, dict[str, str]]] = []
    for block in blocks:
        if isinstance(block, Paragraph):
            found.append(block)
            continue
        try:
            found += [
                p if isinstance(p, Paragraph) else (p, block, _marks(p)) for p in find_tables(block.rows)
            ]
        except LtmmError as error:
            raise LtmmError(f"{block.place}: {error}") from error
    marks = {mark for part in found if not isinstance(part, Paragraph) for mark in part[2]} - {"?"}
    items: list[Sentence | Table] = []
    for part in found:
        if isinstance(part, Paragraph):
            items += _sentences(part, "," if marks == {","} else ".")
        elif part[0].lines:
            parts, grid, own = part
            # One stray `1,2` in a long filing does not make its other tables doubtful.
            items.append(_table(parts, _decimal_mark(own, marks if len(marks) == 1 else set(), grid), items))
    if not items:
        raise LtmmError("holds no text or table")
    return Report(name, items)


def _read_file(path: Path) -> list[Block]:
    zipped = path.suffix.lower() == ".gz"
    suffix = (path.with_suffix("") if zipped else path).suffix.lower()
    if not path.is_file():
        raise LtmmError("is not a file" if path.exists() else "does not exist")
    if suffix in (".xlsx", ".xlsm") and not zipped:
        return read_xlsx(path)
    if suffix not in _READERS:
        raise LtmmError(
            f"{suffix[1:].upper() or 'extensionless'} files cannot be read; "
            "save the report as XLSX, CSV, TSV, HTML, Markdown or TXT"
        )
    with gzip.open(path) if zipped else path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    check_limit(len(content), MAX_FILE_BYTES, "bytes")
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text or text.startswith("%PDF-"):
        raise LtmmError(
            f"is not text, whatever its name says; save the report as {suffix[1:].upper()} in UTF-8"
        )
    if _READERS[suffix] is not read_html:
        check_limit(len(text), MAX_CHARACTERS, "characters of text")
    return _READERS[suffix](text)


def read_report(source: Source | None = None, text: str = "") -> Report:
    """Read a file, or one or more DataFrames. `text` is any prose that goes with it, or the whole report."""
    is_path = isinstance(source, str | os.PathLike)
    name = str(source) if is_path else "the report"
    try:
        blocks = read_text(text)
        if isinstance(source, str | os.PathLike):
            blocks += _read_file(Path(source).expanduser())
        elif source is not None:
            frames = list(source) if isinstance(source, list | tuple) else [source]
            if not all(isinstance(frame, pd.DataFrame) for frame in frames):
                raise LtmmError(f"must be a path, a DataFrame or a list of them, not {type(source).__name__}")
            blocks += [read_frame(frame, f"DataFrame {n}") for n, frame in enumerate(frames, 1)]
        return assemble(Path(name).name, blocks)
    except (LtmmError, OSError, EOFError, zlib.error) as error:
        raise LtmmError(f"{name[:200]}: {describe(error)}") from error
