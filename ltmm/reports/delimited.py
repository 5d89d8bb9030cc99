"""CSV and TSV files."""

import csv
import io
import re

from ltmm.errors import LtmmError
from ltmm.quantities.amounts import is_amount, is_year
from ltmm.reports.layout import MAX_LIST_CELLS, Block, check_limit
from ltmm.reports.sheets import read_sheet
from ltmm.reports.stored import Sheet

_DELIMITERS = ",;\t|"
_SAMPLE_CHARACTERS = 20_000


def _delimiter(text: str, delimiters: str) -> str:
    """The one that gives the most regular rows and cells."""
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    dialects = [SimpleDialect(delimiter, '"', "") for delimiter in delimiters]
    sample = text[:_SAMPLE_CHARACTERS].replace(", ", " ")  # The commas of titles and notes are no evidence.
    scores = ConsistencyDetector().compute_consistency_scores(sample, dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)


def _is_header(row: list[str]) -> bool:
    """Some programs write no cell over the row names."""
    return all(re.search(r"\d", text) for text in row)


def _is_figure(text: str) -> bool:
    return is_amount(text) and not is_year(text)


def _split_numbers(row: list[str], header: list[str]) -> bool:
    """Whether a row is longer than its header because `1,234` became two cells."""
    width = len(header) + 1 if _is_header(header) else len(header)
    halves = header and any(row[width:]) and re.search(r"(?<![\d.])\d{1,3}\n\d{3}(?!\d)", "\n".join(row[1:]))
    return bool(halves)


def _rows(text: str, delimiter: str) -> list[list[str]]:
    tabs = delimiter == "\t"  # Most programs that write them leave quotation marks as they are.
    # Spaces before a name may indent it, so they are skipped only in a file that pads its cells.
    is_padded = not tabs and any(
        f"{delimiter} {after}" in text for after in ('"', " ", delimiter, "\r", "\n")
    )
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=is_padded, strict=not tabs
    )
    rows: list[list[str]] = []
    header: list[str] = []
    count = line = 0
    try:
        for row in reader:
            if tabs and reader.line_num > line + 1 and any("\t" in text and "\n" in text for text in row):
                raise csv.Error("a cell runs over a tab and a line's end")
            line = reader.line_num
            rows.append(row if any(row) else [])
            check_limit(count := count + max(len(row) - row.count(""), 1), MAX_LIST_CELLS, "cells")
            if delimiter != "," or len(row) == len(header):
                continue
            if not any(map(_is_figure, row)):
                header = row if sum(map(bool, row)) > 1 else header
            elif _split_numbers(row, header):
                raise LtmmError(
                    f"line {line}: has more cells than the header; "
                    'a number with a comma needs quotation marks, as in "1,234"'
                )
    except csv.Error as error:
        raise LtmmError(
            f"line {reader.line_num}: a quotation mark is out of place or not closed: {error}"
        ) from error
    return rows


def _with_whole_titles(rows: list[list[str]], delimiter: str) -> list[list[str]]:
    """A title or note that someone typed with a comma in it is one cell."""
    widths: set[int] = set()
    for row in rows:
        if len(row) > 1 and len(row) not in widths and (any(map(is_amount, row[1:])) or _is_figure(row[0])):
            widths.add(len(row))
    widths = widths or {max(map(len, rows), default=0)}
    return [
        row
        if len(row) in widths
        or len(row) < 2
        or (len(row) + 1 in widths and _is_header(row))
        or not all(row)
        or len(row) > max(widths) > 2
        else [f"{delimiter} ".join(row)]
        for row in rows
    ]


def read_delimited(text: str, above: list[str], expects_tabs: bool) -> list[Block]:
    delimiters = "\t" if expects_tabs and "\t" in text else _DELIMITERS
    if declared := re.match(r'"?sep=(.)"?\r?\n', text):  # Excel's own way of saying it.
        text, delimiters = text[declared.end() - 1 :], declared[1]
    delimiter = _delimiter(text, delimiters)
    rows = _with_whole_titles(_rows(text, delimiter), delimiter)
    values = [[text or None for text in row] if "" in row else row for row in rows]
    return read_sheet(Sheet(values, "the table", {}, {}, semicolons=delimiter == ";", above=tuple(above)))
