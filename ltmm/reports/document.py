"""From one file's blocks to a document whose figures know what they are."""

import re
from collections import Counter
from collections.abc import Iterator

from ltmm.errors import LtmmError
from ltmm.quantities.amounts import prose_marks
from ltmm.reports.books.meaning import add_meaning, sheet_tables
from ltmm.reports.builder import SHEET_NAME, Builder, FoundTable
from ltmm.reports.cover import find_calendar, find_entity, latest_period, opening_lines
from ltmm.reports.decimals import decimal_mark, marks_of, without_slip
from ltmm.reports.figures import Document, Records, Sentence
from ltmm.reports.footnotes import note_numbers, without_marks
from ltmm.reports.headings import with_repeats_marked
from ltmm.reports.layout import (
    MAX_CELLS,
    MAX_CHARACTERS,
    Block,
    Cover,
    Grid,
    LeftOut,
    Listing,
    Paragraph,
    Problem,
    Tag,
    check_limit,
)
from ltmm.reports.outline import with_heading_settled, without_furniture
from ltmm.reports.prose import prose_figures
from ltmm.reports.reach import within_reach
from ltmm.reports.scales import scale_prose, with_scales
from ltmm.reports.statements import settle_statements
from ltmm.reports.structure import find_tables
from ltmm.reports.tables import Draft, add_figures
from ltmm.reports.tagged import apply_tags

_UNNAMED_SHEET = re.compile(r"Sheet ?\d*")


def _check_size(blocks: list[Block]) -> None:
    rows = [row for block in blocks if isinstance(block, Grid) for row in block.rows]
    check_limit(sum(map(len, rows)), MAX_CELLS, "cells")
    characters = sum(len(block.text) for block in blocks if isinstance(block, Paragraph))
    characters += sum(len(cell.text) for row in rows for cell in row)
    check_limit(characters, MAX_CHARACTERS, "characters of text")


def _pieces(blocks: list[Block]) -> Iterator[Paragraph | FoundTable | Problem]:
    notes = note_numbers(block.text for block in blocks if isinstance(block, Paragraph))
    for block in blocks:
        if isinstance(block, Paragraph):
            yield with_heading_settled(block)
        if not isinstance(block, Grid):
            continue
        if block.sheet:
            yield Paragraph(
                "" if _UNNAMED_SHEET.fullmatch(block.sheet) else block.sheet, True, style=SHEET_NAME
            )
        for piece in find_tables(block):
            if isinstance(piece, Paragraph):
                yield with_heading_settled(piece._replace(page=block.page))
            elif isinstance(piece, Problem):
                yield piece
            elif any(any(line.cells) for line in piece.lines):
                parts, slip = without_slip(without_marks(piece, notes))
                if slip:
                    yield Problem(
                        f"{block.place}: {slip} was left out, as its decimal mark is not the table's"
                    )
                yield FoundTable(parts, block, marks_of(parts))


def _lay_out(blocks: list[Block], document: Document) -> tuple[Builder, list[int]]:
    """Fill a document with sentences and tables that have no figures yet.

    With its builder come the positions among its items at which sheets start.
    """
    pieces: list[Paragraph | FoundTable | Problem] = with_repeats_marked(
        list(_pieces(without_furniture(blocks)))
    )
    marks = Counter(
        mark for piece in pieces if isinstance(piece, FoundTable) for mark in piece.marks.keys() - {"?"}
    )
    in_prose = set(marks) or prose_marks(piece.text for piece in pieces if isinstance(piece, Paragraph))
    builder = Builder(document)
    bad_tables, sheet_starts = [], []
    for piece in pieces:
        if isinstance(piece, Paragraph):
            if piece.style == SHEET_NAME:
                sheet_starts.append(len(document.items))
            builder.add_paragraph(piece, "," if in_prose == {","} else ".")
        elif isinstance(piece, Problem):
            bad_tables.append(piece.text)
        else:
            try:
                builder.add_table(piece, decimal_mark(piece.marks, marks, piece.grid.semicolons))
            except LtmmError as error:
                bad_tables.append(f"{piece.grid.place}: {error}")
    document.problems = [block.text for block in blocks if isinstance(block, Problem)] + bad_tables
    if bad_tables and not builder.drafts and not document.records:
        raise LtmmError(bad_tables[0])
    sheets = {block.sheet for block in blocks if isinstance(block, Grid)}
    is_empty = all(isinstance(item, Sentence) and item.text in sheets for item in document.items)
    if is_empty and not document.records:
        raise LtmmError(next(iter(document.problems + document.left_out), "holds no text or table"))
    return builder, sheet_starts


def _add_table_figures(drafts: list[Draft], document: Document) -> None:
    for draft in drafts:
        add_figures(draft)
    if not document.period and (period := latest_period(document.tables)):
        # Headers such as `Year to date` can only be read once the period is known.
        document.period = period
        for draft in drafts:
            if any(not figure.period for figure in draft.table.figures):
                add_figures(draft)


def _add_prose_figures(sentence: Sentence, tags: list[tuple[int, Tag]]) -> None:
    sentence.figures = prose_figures(sentence)
    for figure in sentence.figures:
        start, end = figure.position
        figure.tag = next((tag for position, tag in tags if start <= position < end), None)


def assemble(name: str, blocks: list[Block], trust_tags: bool = True) -> Document:
    """Without `trust_tags`, figures carry their tags and nothing is taken from them."""
    _check_size(blocks)
    document = Document(name, left_out=[block.text for block in blocks if isinstance(block, LeftOut)])
    lists = (block for block in blocks if isinstance(block, Listing))
    document.records = [Records(frame, units, document, title, sheet) for frame, units, title, sheet in lists]
    builder, sheet_starts = _lay_out(blocks, document)
    settle_statements(document.tables)

    cover = next((block for block in blocks if isinstance(block, Cover) and trust_tags), None)
    lines = opening_lines(blocks)
    texts = [sentence.text for sentence in document.sentences]
    document.entity = find_entity(lines, texts, cover)
    document.calendar, document.period = find_calendar(lines, document.tables, texts, cover)

    sheets = sheet_tables(builder.drafts, document)
    drafts = with_scales(within_reach(builder.drafts, document, sheet_starts), document)
    _add_table_figures(drafts, document)
    add_meaning(sheets, document)
    for sentence in document.sentences:
        _add_prose_figures(sentence, builder.tags.get(sentence, []))
    scale_prose(drafts, document)
    if trust_tags:
        apply_tags(document)
    return document
