"""Delimited files, and plain text whose tables are lined up with spaces, tabs or bars."""

import csv
import io
import re
from itertools import groupby

import clevercsv

from ltmm.errors import LtmmError
from ltmm.reports.amounts import is_amount
from ltmm.reports.layout import MAX_CELLS, Block, Cell, Grid, Paragraph, cells_of, check_limit, tidy

_RULE = re.compile(r"[-=_+|:\s]*")
_ALIGNED = re.compile(r"\S+(?: \S+)*")


def read_delimited(text: str, delimiters: str = ",;\t") -> list[Block]:
    if declared := re.match(r'"?sep=(.)"?\r?\n', text):  # Excel's own way of saying it.
        text, delimiters = text[declared.end() :], declared[1]
    dialect = clevercsv.Detector().detect(text[:20_000], delimiters=list(delimiters))
    delimiter = (dialect and dialect.delimiter) or delimiters[0]
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True
    )
    rows: list[list[Cell]] = []
    count = 0
    try:
        for row in reader:
            rows.append(cells_of(row))
            check_limit(count := count + len(rows[-1]), MAX_CELLS, "cells")
    except csv.Error as error:
        raise LtmmError(
            f"line {reader.line_num}: a quotation mark is out of place or not closed: {error}"
        ) from error
    return [Grid(rows, "the table", semicolons=delimiter == ";")]


def _cells(line: str) -> list[Cell]:
    if "|" in line:
        return cells_of(line.strip().removeprefix("|").split("|"))
    if "\t" in line:
        return cells_of(line.split("\t"))
    # Dot leaders count as spaces.
    line = re.sub(r"(?:\. ?){3,}", lambda dots: " " * len(dots[0]), line)
    return [Cell(match[0], *match.span()) for match in _ALIGNED.finditer(line)]


def _is_row(cells: list[Cell]) -> bool:
    """Two spaces after a full stop do not make a sentence a row."""
    return len(cells) > 1 and (any(is_amount(c.text) for c in cells) or not cells[0].text.endswith("."))


def read_text(text: str) -> list[Block]:
    lines = text.splitlines()
    kept = (
        (n, _cells(line)) for n, line in enumerate(lines, 1) if not line.strip() or not _RULE.fullmatch(line)
    )
    stanzas = [list(found) for filled, found in groupby(kept, key=lambda line: bool(line[1])) if filled]
    blocks: list[Block] = []
    for stanza in stanzas:
        rows = [cells for _, cells in stanza]
        if not any(map(_is_row, rows)):
            blocks.append(Paragraph(tidy(" ".join(cell.text for row in rows for cell in row))))
        elif blocks and isinstance(blocks[-1], Grid):
            blocks[-1].rows.extend([[], *rows])
        else:
            blocks.append(Grid(rows, f"the table at line {stanza[0][0]}"))
    return blocks
