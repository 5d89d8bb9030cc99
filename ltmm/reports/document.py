"""From one file's blocks to a document whose figures know what they are."""

import re
from collections import Counter
from typing import NamedTuple

from ltmm.errors import LtmmError
from ltmm.quantities.amounts import prose_marks
from ltmm.reports.columns import Parts
from ltmm.reports.cover import find_calendar, find_entity, latest_period, opening_lines
from ltmm.reports.decimals import decimal_mark, marks_of
from ltmm.reports.figures import Document, Sentence, Statement, Table
from ltmm.reports.layout import (
    MAX_CELLS,
    MAX_CHARACTERS,
    Block,
    Cover,
    Grid,
    Paragraph,
    Problem,
    Tag,
    check_limit,
)
from ltmm.reports.outline import Headings, is_aside, settle_statements, titled_statement, without_furniture
from ltmm.reports.prose import prose_figures, read_sentences
from ltmm.reports.scales import with_scales
from ltmm.reports.structure import find_tables
from ltmm.reports.tables import Draft, add_figures, read_rows
from ltmm.reports.tagged import apply_tags
from ltmm.reports.wording import Stated, stated_units

_CAPTION_LINES = 6
_CONTINUED = re.compile(r"(?i)\bcontinued\b|\bcont['’]d\b")
_NOTE_ON_UNITS = re.compile(
    r"(?i)\W*(?:notes?\W+)?(?:all )?(?:\w+ )?(?:amounts|figures|values|numbers|in)\b.{0,60}"
)


class _Found(NamedTuple):
    parts: Parts
    grid: Grid
    marks: dict[str, str]


def _check_size(blocks: list[Block]) -> None:
    rows = [row for block in blocks if isinstance(block, Grid) for row in block.rows]
    check_limit(sum(map(len, rows)), MAX_CELLS, "cells")
    characters = sum(len(block.text) for block in blocks if isinstance(block, Paragraph))
    characters += sum(len(cell.text) for row in rows for cell in row)
    check_limit(characters, MAX_CHARACTERS, "characters of text")


def _pieces(grid: Grid) -> list[Paragraph | _Found]:
    pieces: list[Paragraph | _Found] = []
    if grid.sheet and not re.fullmatch(r"Sheet ?\d*", grid.sheet):
        pieces.append(Paragraph(grid.sheet, heading=True, style="sheet"))
    for piece in find_tables(grid.rows):
        if isinstance(piece, Paragraph):
            pieces.append(piece._replace(page=grid.page))
        elif any(any(line.cells) for line in piece.lines):
            pieces.append(_Found(piece, grid, marks_of(piece)))
    return pieces


class _Builder:
    """Puts sentences and tables in a document, each with the headings and the caption above it."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.headings = Headings()
        self.drafts: list[Draft] = []
        self.lead: list[Sentence] = []
        """The sentences since the last table."""
        self.tags: dict[Sentence, list[tuple[int, Tag]]] = {}
        self.last_grid: Grid | None = None

    def add_paragraph(self, paragraph: Paragraph, mark: str) -> None:
        if paragraph.style == "sheet":
            self.headings, self.lead = Headings(), []
        if paragraph.heading and is_aside(paragraph.text):
            paragraph = paragraph._replace(heading=False)
        elif (
            not paragraph.heading
            and not paragraph.text.endswith((".", ":"))
            and titled_statement(paragraph.text)
        ):
            paragraph = paragraph._replace(heading=True)
        end = 0
        for sentence in read_sentences(paragraph, mark, self.document):
            sentence.headings = self.headings.names
            self.document.items.append(sentence)
            self.lead.append(sentence)
            if paragraph.tags:
                start = paragraph.text.index(sentence.text, end)
                end = start + len(sentence.text)
                self.tags[sentence] = [(at - start, tag) for at, tag in paragraph.tags if start <= at < end]
        if paragraph.heading:
            self.headings.add(paragraph)
        elif not is_aside(paragraph.text):
            self.headings.end_paragraph()

    def _caption(self) -> list[Sentence]:
        """The last sentence before a table, with the titles and notes on units around it."""
        lines: list[Sentence] = []
        for sentence in reversed(self.lead[-_CAPTION_LINES:]):
            is_prose = (
                sentence.text.endswith((".", ":")) and not sentence.heading and not is_aside(sentence.text)
            )
            has_prose = any(line.text.endswith((".", ":")) and not is_aside(line.text) for line in lines)
            if is_prose and lines and (has_prose or any(line.heading for line in lines)):
                break
            lines.insert(0, sentence)
        return lines

    def add_table(self, found: _Found, mark: str) -> None:
        parts, grid, _ = found
        caption = self._caption()
        above = self.drafts[-1] if self.drafts and self.drafts[-1].table.sheet == grid.sheet else None
        titles = [line.text for line in caption if line.heading]
        statements = [(title, titled_statement(title)) for title in [parts.header[0], *reversed(titles)]]
        title, statement = next(((title, kind) for title, kind in statements if kind), ("", None))
        table = Table(
            parts.header,
            read_rows(parts, mark),
            self.document,
            len(self.drafts) + 1,
            " ".join(line.text for line in caption),
            title or next(reversed(self.headings.names), ""),
            self.headings.names,
            statement,
            grid.page,
            grid.sheet,
        )
        stated = _stated(parts, [line.text for line in reversed(caption)])
        draft = Draft(table, parts, stated)
        if above and all(_is_filler(line.text) for line in self.lead):
            draft = _continued(draft, above, same_grid=grid is self.last_grid)
        elif above and not any(line.text.endswith((".", ":")) for line in self.lead) and _shows_money(table):
            # With only a title between them, tables of money share their units.
            draft = draft._replace(stated=stated.filled_from(above.stated))
        self.drafts.append(draft)
        self.document.items.append(table)
        self.headings.end_table()
        self.lead, self.last_grid = [], grid

    def take_note_below(self, paragraph: Paragraph) -> None:
        """A line such as `All amounts are in millions.` may stand under its table."""
        if (
            self.drafts
            and not self.lead
            and not self.drafts[-1].stated.scale
            and _NOTE_ON_UNITS.fullmatch(paragraph.text)
        ):
            last = self.drafts[-1]
            self.drafts[-1] = last._replace(stated=last.stated.filled_from(stated_units(paragraph.text)))


def _shows_money(table: Table) -> bool:
    return any(amount and amount.currency for row in table.rows for amount in row.amounts)


def _is_filler(text: str) -> bool:
    return text.isdigit() or is_aside(text) or (len(text) < 120 and bool(_CONTINUED.search(text)))


def _stated(parts: Parts, caption: list[str]) -> Stated:
    """From the nearest of the texts that speak of the whole table."""
    everywhere = (
        [level for level in parts.levels[0] if all(level in other for other in parts.levels)]
        if parts.levels
        else []
    )
    first_rows = [line.name for line in parts.lines[:2] if not any(line.cells) and is_aside(line.name)]
    stated = Stated()
    for text in [parts.header[0], *everywhere, *first_rows, *caption]:
        stated = stated.filled_from(stated_units(text))
    return stated


def _continued(draft: Draft, above: Draft, same_grid: bool) -> Draft:
    """A table with nothing but a page break above it goes on from the one before."""
    table, parts, stated = draft
    same_columns = len(table.header) == len(above.table.header)
    if same_columns and not any(table.header[1:]):
        table.header = above.table.header
        parts = parts._replace(header=table.header, levels=above.parts.levels)
    if table.header[1:] == above.table.header[1:] or same_grid or above.table.statement is Statement.EQUITY:
        table.statement = table.statement or above.table.statement
        table.title, table.headings = above.table.title, above.table.headings
    table.caption = above.table.caption if not table.caption or table.caption.isdigit() else table.caption
    return Draft(table, parts, stated.filled_from(above.stated))


def _lay_out(blocks: list[Block], document: Document) -> _Builder:
    pieces: list[Paragraph | _Found] = []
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
        mark for piece in pieces if isinstance(piece, _Found) for mark in piece.marks.keys() - {"?"}
    )
    in_prose = set(marks) or prose_marks(piece.text for piece in pieces if isinstance(piece, Paragraph))
    builder = _Builder(document)
    for piece in pieces:
        if isinstance(piece, Paragraph):
            builder.take_note_below(piece)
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
    headers = [f"{table.header[0]} {header}" for table in tables for header in table.header[1:]]
    document.entity = find_entity(lines, cover)
    document.calendar, document.period = find_calendar(lines, headers, [s.text for s in sentences], cover)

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
