"""From one file's blocks to a document whose figures know what they are."""

import re
from collections import Counter

from ltmm.errors import LtmmError
from ltmm.quantities.amounts import prose_marks
from ltmm.reports.builder import SHEET_NAME, Builder, Found
from ltmm.reports.cover import find_calendar, find_entity, latest_period, opening_lines
from ltmm.reports.decimals import decimal_mark, marks_of
from ltmm.reports.figures import Document, Sentence
from ltmm.reports.layout import (
    MAX_CELLS,
    MAX_CHARACTERS,
    Block,
    Cover,
    Grid,
    Paragraph,
    Problem,
    check_limit,
)
from ltmm.reports.outline import without_furniture
from ltmm.reports.prose import prose_figures
from ltmm.reports.scales import with_scales
from ltmm.reports.statements import settle_statements
from ltmm.reports.structure import find_tables
from ltmm.reports.tables import add_figures
from ltmm.reports.tagged import apply_tags


def _check_size(blocks: list[Block]) -> None:
    rows = [row for block in blocks if isinstance(block, Grid) for row in block.rows]
    check_limit(sum(map(len, rows)), MAX_CELLS, "cells")
    characters = sum(len(block.text) for block in blocks if isinstance(block, Paragraph))
    characters += sum(len(cell.text) for row in rows for cell in row)
    check_limit(characters, MAX_CHARACTERS, "characters of text")


def _pieces(grid: Grid) -> list[Paragraph | Found]:
    pieces: list[Paragraph | Found] = []
    if grid.sheet and not re.fullmatch(r"Sheet ?\d*", grid.sheet):
        pieces.append(Paragraph(grid.sheet, heading=True, style=SHEET_NAME))
    for piece in find_tables(grid.rows):
        if isinstance(piece, Paragraph):
            pieces.append(piece._replace(page=grid.page))
        elif any(any(line.cells) for line in piece.lines):
            pieces.append(Found(piece, grid, marks_of(piece)))
    return pieces


def _lay_out(blocks: list[Block], document: Document) -> Builder:
    pieces: list[Paragraph | Found] = []
    for block in without_furniture(blocks):
        if isinstance(block, Paragraph):
            pieces.append(block)
        elif isinstance(block, Problem):
            document.problems.append(block.text)
        elif isinstance(block, Grid):
            try:
                pieces += _pieces(block)
            except LtmmError as error:
                document.problems.append(f"{block.place}: {error}")
    marks = Counter(
        mark for piece in pieces if isinstance(piece, Found) for mark in piece.marks.keys() - {"?"}
    )
    in_prose = set(marks) or prose_marks(piece.text for piece in pieces if isinstance(piece, Paragraph))
    builder = Builder(document)
    for piece in pieces:
        if isinstance(piece, Paragraph):
            builder.add_paragraph(piece, "," if in_prose == {","} else ".")
            continue
        try:
            builder.add_table(piece, decimal_mark(piece.marks, marks, piece.grid))
        except LtmmError as error:
            document.problems.append(f"{piece.grid.place}: {error}")
    return builder


def assemble(name: str, blocks: list[Block], trust_tags: bool = True) -> Document:
    """Without `trust_tags`, figures carry their tags and nothing is taken from them."""
    _check_size(blocks)
    document = Document(name)
    builder = _lay_out(blocks, document)
    tables = document.tables
    only_table_failed = not tables and sum(isinstance(block, Grid) for block in blocks) == 1
    if document.problems and (only_table_failed or not document.items):
        raise LtmmError(document.problems[0])
    if not document.items:
        raise LtmmError("holds no text or table")
    settle_statements(tables)

    cover = next((block for block in blocks if isinstance(block, Cover) and trust_tags), None)
    lines = opening_lines(blocks)
    sentences = [item for item in document.items if isinstance(item, Sentence)]
    texts = [sentence.text for sentence in sentences]
    headers = [f"{table.header[0]} {header}" for table in tables for header in table.header[1:]]
    document.entity = find_entity(lines, texts, cover)
    document.calendar, document.period = find_calendar(lines, headers, texts, cover)

    drafts = with_scales(builder.drafts, document)
    for draft in drafts:
        add_figures(draft)
    if not document.period and (period := latest_period(tables)):
        # Headers such as `Year to date` can only be read once the period is known.
        document.period = period
        for draft in drafts:
            if any(figure and not figure.period for row in draft.table.rows for figure in row.figures):
                add_figures(draft)
    for sentence in sentences:
        sentence.figures = prose_figures(sentence)
        for position, tag in builder.tags.get(sentence, ()):
            for figure in sentence.figures:
                if figure.position[0] <= position < figure.position[1]:
                    figure.tag = tag
    if trust_tags:
        apply_tags(document)
    return document
