"""The cells of HTML tables, and the joining of tables that a browser shows as one."""

import re
from itertools import pairwise
from typing import NamedTuple

from lxml import etree

from ltmm.quantities.amounts import is_amount, is_year
from ltmm.quantities.phrases import phrases
from ltmm.reports.cells import has_figures
from ltmm.reports.columns import names_periods
from ltmm.reports.layout import MAX_CELLS, POINTS_PER_SPACE, Cell, GridRow, check_limit
from ltmm.reports.styles import read_style
from ltmm.reports.visible import BLOCKS, as_shown, text_of
from ltmm.reports.xbrl import NUMBER, Tags

# Browsers go no further.
_MAX_SPAN = 1000
# A typed rule, or a dot that only keeps a cell open.
_FILLING = re.compile(r"[_=]*|\.")
_WIDE_GAP = re.compile(r"(?:[\xa0\u2002-\u2003]\s*){3,}")
_BROKEN_DATE = re.compile(r"(?i)[a-z] \d\d?,\|\d{4}\b|[a-z]\|\d\d?,(?!\d)|\bended\|[a-z]+\.? \d")


class TablePiece(NamedTuple):
    """One `<table>`."""

    rows: list[GridRow]
    width: int
    """In columns, with the empty ones."""


def _span(cell: etree._Element, name: str) -> int:
    digits = cell.get(name, "").strip()[:9]
    return min(max(int(digits), 1), _MAX_SPAN) if digits.isdecimal() else 1


def _cell(element: etree._Element, start: int, tags: Tags) -> Cell:
    end = start + _span(element, "colspan")
    if not len(element) and not element.text:
        return Cell("", start, end)
    parts = list(element.iterdescendants(etree.Element))
    for part in parts:
        if part.tag in BLOCKS:
            part.text, part.tail = f" {part.text or ''}", f" {part.tail or ''}"
    printed = text_of(element)
    text = as_shown(printed)
    if _FILLING.fullmatch(text):
        return Cell("", start, end)
    if is_amount(text):
        number = next((part for part in parts if part.tag == NUMBER), None)
        if number is not None:
            return Cell(text, start, end, tag=tags.tag(number))
    spaces = printed[: len(printed) - len(printed.lstrip())].count("\xa0")
    margins = sum(read_style(part.get("style", "")).indent for part in [element, *parts[:1]])
    return Cell(text, start, end, indent=margins + POINTS_PER_SPACE * (spaces + start))


def _spaced_apart(cell: Cell, element: etree._Element) -> list[Cell]:
    """One cell may hold the headers of several columns, with fixed spaces between them."""
    width = cell.end - cell.start
    if width < 2 or not cell.start or " " not in cell.text:
        return [cell]
    texts = list(filter(None, map(as_shown, _WIDE_GAP.split(text_of(element)))))
    if not 1 < len(texts) <= width or not all(any(p.year for p in phrases(text)) for text in texts):
        return [cell]
    edges = [cell.start + n * width // len(texts) for n in range(len(texts) + 1)]
    return [Cell(text, *span) for text, span in zip(texts, pairwise(edges), strict=True)]


def _with_whole_dates(row: GridRow) -> GridRow:
    """Join `June 30,` and `2024` where they fill two cells side by side, unless the first heads the names."""
    whole: GridRow = []
    for cell in row:
        last = whole[-1] if whole else None
        if last and last.start and last.end == cell.start and _BROKEN_DATE.search(f"{last.text}|{cell.text}"):
            text = f"{last.text} {cell.text}"
            heads_years = is_year(cell.text) and not whole[1:] and all(is_year(c.text) for c in row[1:])
            if phrases(text) and not (heads_years and len(row) > 2):
                whole[-1] = last._replace(text=text, end=cell.end)
                continue
        whole.append(cell)
    return whole


def read_piece(table: etree._Element, tags: Tags) -> TablePiece:
    """A cell that spans rows is repeated in each that has cells of its own."""
    rows: list[GridRow] = []
    above: list[tuple[Cell, int]] = []
    count = width = 0
    for row in table.iter("tr"):
        placed, position = list(above), 0
        taken = {cell.start: cell.end for cell, _ in above}
        for element in row.iter("td", "th"):
            while position in taken:
                position = taken[position]
            cell = _cell(element, position, tags)
            rows_spanned = _span(element, "rowspan")
            placed += [(part, rows_spanned) for part in _spaced_apart(cell, element)]
            position = cell.end
        if not above or any(cell.text for cell, _ in placed[len(above) :]):
            filled = sorted((cell for cell, _ in placed if cell.text), key=lambda cell: cell.start)
            rows.append(_with_whole_dates(filled))
        above = [(cell, spanned - 1) for cell, spanned in placed if spanned > 1]
        width = max(width, position)
        check_limit(count := count + len(placed), 4 * MAX_CELLS, "cells in a table, with the empty ones")
    return TablePiece(rows, width)


def only_lays_out(rows: list[GridRow]) -> bool:
    """Whether a table holds bullets, notes or a heading, and no figures."""
    several = [row for row in rows if len(row) > 1]
    return sum(len(row) > 2 for row in several) < 2 and not any(
        any(is_amount(cell.text) for cell in row[1:])
        or (is_amount(row[0].text) and row[0].text[-1].isdigit())
        for row in several
    )


def _fitted(header: TablePiece, body: TablePiece, names_end: int) -> list[GridRow]:
    """A header with other columns than its body's: the first is over the names, and the rest share evenly."""

    def moved(position: int) -> int:
        share = (position - 1) / (header.width - 1)
        return position and names_end + round(share * (body.width - names_end))

    return [[c._replace(start=moved(c.start), end=moved(c.end)) for c in row] for row in header.rows]


def joined(above: TablePiece, below: TablePiece, row_by_row: bool) -> TablePiece | None:
    """Two tables with nothing between them as one, if the first is the header of the second.

    With `row_by_row`, each row is a table of its own, and any two of one width belong together.
    """
    same_width = above.width == below.width
    if same_width and row_by_row:
        above.rows.extend(below.rows)  # A copy for each row would take quadratic time.
        return above
    first = next((row for row in below.rows if len(row) > 1), [])
    if not has_figures(first) or any(map(has_figures, above.rows)):
        return None
    over_figures = ([cell for cell in row if cell.start] for row in above.rows)
    if not any(names_periods(cells) or (same_width and len(cells) > 1) for cells in over_figures):
        return None
    return TablePiece(
        (above.rows if same_width else _fitted(above, below, first[0].end)) + below.rows, below.width
    )
