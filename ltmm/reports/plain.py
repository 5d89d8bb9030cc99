"""Delimited files, and plain text whose tables are lined up with spaces, tabs or bars."""

import csv
import io
import re
from itertools import groupby

from ltmm.errors import LtmmError
from ltmm.quantities.amounts import is_amount, is_year
from ltmm.reports.layout import (
    MAX_CELLS,
    POINTS_PER_SPACE,
    Block,
    Cell,
    Grid,
    Paragraph,
    cells_of,
    check_limit,
    tidy,
)

_RULE = re.compile(r"[-=_+|:\s]*")
_ALIGNED = re.compile(r"\S+(?: \S+)*")


def _is_header(row: list[str]) -> bool:
    """Some programs write no cell over the row names."""
    return all(re.search(r"\d", text) for text in row)


def _split_numbers(row: list[str], header: list[str]) -> bool:
    """Whether a row is longer than its header because `1,234` became two cells."""
    width = len(header) + _is_header(header)
    halves = re.search(r"(?<![\d.])\d{1,3}\n\d{3}(?!\d)", "\n".join(row[1:]))
    return bool(header and any(row[width:]) and halves)


def read_delimited(text: str, delimiters: str = ",;\t") -> list[Block]:
    import clevercsv

    if declared := re.match(r'"?sep=(.)"?\r?\n', text):  # Excel's own way of saying it.
        text, delimiters = text[declared.end() :], declared[1]
    dialect = clevercsv.Detector().detect(text[:20_000], delimiters=list(delimiters))
    delimiter = (dialect and dialect.delimiter) or delimiters[0]
    tabs = delimiter == "\t"  # Most programs that write them leave quotation marks as they are.
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=not tabs, strict=not tabs
    )
    rows: list[list[str]] = []
    header: list[str] = []
    count = 0
    try:
        for row in reader:
            if tabs and any("\t" in text and "\n" in text for text in row):
                raise csv.Error("a cell runs over a tab and a line's end")
            rows.append(row)
            check_limit(count := count + sum(map(bool, row)), MAX_CELLS, "cells")
            if not any(is_amount(text) and not is_year(text) for text in row):
                header = row if sum(map(bool, row)) > 1 else header
            elif delimiter == "," and _split_numbers(row, header):
                raise LtmmError(
                    f"line {reader.line_num}: has more cells than the header; "
                    'a number with a comma needs quotation marks, as in "1,234"'
                )
    except csv.Error as error:
        raise LtmmError(
            f"line {reader.line_num}: a quotation mark is out of place or not closed: {error}"
        ) from error
    widths = {
        len(row)
        for row in rows
        if any(map(is_amount, row[1:])) or (len(row) > 1 and is_amount(row[0]) and not is_year(row[0]))
    }
    # A title or note that someone typed with a comma in it is one cell.
    whole = (
        row
        if len(row) in widths or (len(row) + 1 in widths and _is_header(row)) or not all(row)
        else [f"{delimiter} ".join(row)]
        for row in rows
    )
    return [Grid(list(map(cells_of, whole)), "the table", semicolons=delimiter == ";")]


def _cells(line: str) -> list[Cell]:
    if "|" in line:
        return cells_of(line.strip().removeprefix("|").split("|"))
    if "\t" in line:
        return cells_of(line.split("\t"))
    # Dot leaders count as spaces.
    line = re.sub(r"(?:\. ?){3,}", lambda dots: " " * len(dots[0]), line)
    return [
        Cell(tidy(match[0]), *match.span(), indent=POINTS_PER_SPACE * match.start())
        for match in _ALIGNED.finditer(line)
    ]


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
