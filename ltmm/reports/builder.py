"""Putting sentences and tables in a document, each with the headings and the caption above it."""

import re
from collections import Counter
from itertools import chain
from typing import NamedTuple

from ltmm.reports.books.accounts import nested
from ltmm.reports.books.headers import with_periods_of
from ltmm.reports.columns import AlignedRow, AlignedTable
from ltmm.reports.dates import is_only_period, period_phrases
from ltmm.reports.figures import Document, Sentence, Statement, Table
from ltmm.reports.headings import Headings
from ltmm.reports.hierarchy import Parent
from ltmm.reports.layout import Grid, Paragraph, Tag
from ltmm.reports.outline import is_aside
from ltmm.reports.prose import read_sentences
from ltmm.reports.scales import printed_currency
from ltmm.reports.statements import sheet_statement, titled_statement
from ltmm.reports.tables import Draft, read_rows
from ltmm.reports.wording import Stated, is_only_units, note_on_units, stated_units

SHEET_NAME = "name of a sheet"
"""The style of the heading that a sheet's name becomes."""
_CAPTION_LINES, _SHEET_LINES = 6, 12
_MOST_ROW_HEADINGS = 2
_CONTINUED = re.compile(r"(?i)^.{0,120}\bcont(?:inued|['’]d)\W*$")


class FoundTable(NamedTuple):
    """A table as its grid gave it."""

    parts: AlignedTable
    grid: Grid
    marks: dict[str, str]


def _is_prose(sentence: Sentence) -> bool:
    return sentence.text.endswith((".", ":")) and not sentence.heading and not is_aside(sentence.text)


def _is_filler(sentence: Sentence) -> bool:
    return sentence.text.isdigit() or is_aside(sentence.text) or bool(_CONTINUED.match(sentence.text))


def _caption(lead: list[Sentence]) -> list[Sentence]:
    """The last sentence before a table, with the titles and notes on units around it."""
    lines: list[Sentence] = []
    for sentence in reversed(lead[-_CAPTION_LINES:]):
        if _is_prose(sentence) and any(line.heading or _is_prose(line) for line in lines):
            break
        lines.insert(0, sentence)
    return lines


def _is_of_a_group(note: str, parts: AlignedTable) -> bool:
    """Whether a note on units covers just the columns under another header, such as `Variance due to`."""

    def columns(level: str) -> list[bool]:
        return [level in levels for levels in parts.levels]

    own = columns(note)
    groups = {level for levels in parts.levels for level in levels if not period_phrases(level)} - {note}
    return 1 < sum(own) < len(own) and any(columns(group) == own for group in groups)


def _stated(parts: AlignedTable, caption: list[Sentence]) -> Stated:
    """From the nearest of the texts that speak of the whole table."""
    covered = Counter(level for levels in parts.levels for level in levels)
    width = len(parts.levels)
    everywhere = [
        level
        for level, count in covered.items()
        if count == width or (2 * count >= width > 2 and is_aside(level))
    ]
    # A spanning cell that was saved as one leaves `(in millions)` over a single column, on a line of its own.
    scaled = [level for level in covered if stated_units(level).scale]
    if len(scaled) == 1 and is_aside(scaled[0]):
        everywhere += scaled
    everywhere = [level for level in everywhere if not _is_of_a_group(level, parts)]
    first_rows = [line.name for line in parts.lines[:2] if not any(line.cells) and is_aside(line.name)]
    stated = Stated()
    for text in [parts.header[0], *everywhere, *first_rows, *(line.text for line in reversed(caption))]:
        stated = stated.filled_from(stated_units(text))
    return stated


class Builder:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.drafts: list[Draft] = []
        self.tags: dict[Sentence, list[tuple[int, Tag]]] = {}
        """Each with the place in its sentence where its digits start."""
        self.headings = Headings()
        self.lead: list[Sentence] = []
        """The sentences since the last table."""
        self.sheet = ""
        """The name of the sheet that is being read, unless it is only a number."""
        self.last_grid: Grid | None = None
        self.parents: list[Parent] = []
        """The rows that are still open at the end of the last table."""

    def add_paragraph(self, paragraph: Paragraph, mark: str) -> None:
        text = paragraph.text
        if paragraph.style == SHEET_NAME:
            self.headings, self.lead, self.sheet = Headings(), [], text
            if not text:
                return
        elif self.drafts and not self.lead and not is_only_units(text):
            # A bare `(in millions)` heads the next table or page.
            last = self.drafts[-1]
            self.drafts[-1] = last._replace(stated=last.stated.filled_from(note_on_units(text)))
        aside = is_aside(text) and paragraph.style != SHEET_NAME
        if not aside:
            self.headings.start_paragraph(paragraph)
        end = 0
        for sentence in read_sentences(paragraph, mark, self.document):
            sentence.headings = self.headings.names
            self.document.items.append(sentence)
            self.lead.append(sentence)
            if paragraph.tags:
                start = text.index(sentence.text, end)
                end = start + len(sentence.text)
                self.tags[sentence] = [(at - start, tag) for at, tag in paragraph.tags if start <= at < end]
        if paragraph.heading:
            self.headings.add(paragraph)
        elif not aside:
            self.headings.end_paragraph()

    def _with_lost_header(self, parts: AlignedTable, above: Draft) -> AlignedTable | None:
        """A table without a header goes on from the one above, and the lines between head its first rows."""
        if any(parts.header[1:]) or len(parts.header) != len(above.table.header):
            return None
        between = [
            line for line in self.lead[-_CAPTION_LINES:] if is_only_period(line.text) or not _is_filler(line)
        ]
        if len(between) > _MOST_ROW_HEADINGS:
            return None
        if any(_is_prose(line) or titled_statement(line.text) for line in between):
            return None
        if between and not any(above.table.header[1:]):
            return None
        headings = [
            AlignedRow(line.text, [None] * len(parts.levels), parts.lines[0].indent) for line in between
        ]
        return AlignedTable(above.table.header, headings + parts.lines, above.parts.levels)

    def add_table(self, found: FoundTable, mark: str) -> None:
        parts, grid, _ = found
        above = self.drafts[-1] if self.drafts and self.drafts[-1].table.sheet == grid.sheet else None
        restored = self._with_lost_header(parts, above) if above else None
        parts = restored or parts
        if grid.is_sheet:
            parts = with_periods_of(above.parts, parts) if above else parts
            parts = parts._replace(lines=nested(parts.lines, mark))
        caption = _caption(self.lead)
        goes_on = above and (restored or all(map(_is_filler, self.lead)))
        same_header = above and parts.header[1:] == above.table.header[1:]
        after_break = above and grid.page != above.table.page
        if not (goes_on and same_header and after_break):
            self.parents = []
        titles = [parts.header[0], *(line.text for line in reversed(caption) if line.heading)]
        title = next(filter(titled_statement, titles), "")
        labels = chain((line.name for line in parts.lines), *parts.levels)
        self.headings.start_table(parts.header[0], labels)
        nearest = next(reversed(self.headings.names), "")
        table = Table(
            parts.header,
            read_rows(parts, mark, self.parents),
            self.document,
            number=len(self.drafts) + 1,
            caption=" ".join(line.text for line in caption),
            title=title or (nearest if grid.is_sheet else self.headings.title),
            headings=self.headings.names,
            statement=titled_statement(title) or sheet_statement(grid.sheet, is_first=not above),
            page=grid.page,
            sheet=grid.sheet,
            is_sheet=grid.is_sheet,
        )
        # All the lines over a sheet's table are about it.
        stated = _stated(parts, self.lead[-_SHEET_LINES:] if grid.is_sheet and not above else caption)
        stated = stated._replace(currency=printed_currency(table) or stated.currency)
        if above and goes_on:
            stated = stated.filled_from(above.stated)
            self._continue(table, above.table, bool(restored) or grid is self.last_grid)
        elif above and not any(map(_is_prose, self.lead)) and printed_currency(table):
            # With only a title between them, tables of money share their units.
            stated = stated.filled_from(above.stated)
        if self.sheet and self.sheet not in table.headings:
            table.headings = (self.sheet, *table.headings)
        lead = tuple(line.text for line in self.lead)
        self.drafts.append(Draft(table, parts, stated, lead=lead))
        self.document.items.append(table)
        self.headings.end_table()
        self.lead, self.last_grid = [], grid

    def _continue(self, table: Table, above: Table, is_part: bool) -> None:
        """With nothing but a page break or a date above it, a table may be more of the one before."""
        same_columns = table.header[1:] == above.header[1:]
        same_rows = table.rows[0].name == above.rows[0].name or above.statement is Statement.EQUITY
        has_own_name = table.is_sheet and table.header[0] not in ("", above.header[0])
        if (is_part or same_columns or same_rows) and not has_own_name:
            table.statement = table.statement or above.statement
            table.title, table.headings = above.title, above.headings
        if not any(is_aside(line.text) for line in self.lead):
            table.caption = above.caption
