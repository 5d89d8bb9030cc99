"""HTML, and Markdown by way of it. Nothing that a page links to is fetched."""

import re
from typing import NamedTuple

from lxml import etree

from ltmm.errors import LtmmError
from ltmm.reports.html_tables import TablePiece, joined, only_lays_out, read_piece
from ltmm.reports.layout import MAX_CELLS, Block, Grid, Paragraph, Problem, Tag, check_limit
from ltmm.reports.outline import run_in_heading
from ltmm.reports.styles import read_style
from ltmm.reports.visible import BLOCKS, HEADINGS, as_shown, keep_visible, text_of
from ltmm.reports.xbrl import NUMBER, Tags

_EMPHASES = {"b": "bold", "strong": "bold", "i": "italic", "em": "italic", "u": "underlined"}
_LONGEST_HEADING = 150
_RULE_UNDER_A_HEADER = re.compile(r"\| ?:?-+:? ?\| ?:?-+:? ?\|")
# Stands before a tagged number until the paragraph's spaces are tidied. It is not a character of any text.
_TAGGED = "\ufdd0"


class _Run(NamedTuple):
    """The last tables, which the next may join while no text comes between."""

    piece: TablePiece
    first_block: int
    page: int
    row_by_row: bool
    """Whether each has a single row."""
    is_grid: bool = False


class _Opening(NamedTuple):
    """The emphasised words with which a paragraph of plain ones starts."""

    pieces: int
    style: str


class _Reader:
    """Gathers text into paragraphs as it walks through a page's elements."""

    def __init__(self, root: etree._Element) -> None:
        self.tags = Tags(root)
        self.blocks: list[Block] = []
        self.page = 1
        self.tables = 0
        self.pieces: list[str] = []
        self.numbers: list[Tag] = []
        self.emphases: list[frozenset[str]] = [frozenset()]
        """Of each open element, with those that it inherits."""
        self.common: frozenset[str] | None = None
        """The emphasis that all words of the paragraph have so far."""
        self.size = 0.0
        self.opening: _Opening | None = None
        self.in_layout_table = False
        self.run: _Run | None = None

    def add(self, text: str | None) -> None:
        if text:
            if any(map(str.isalpha, text)):
                if self.common and not self.common & self.emphases[-1]:
                    self.opening = _Opening(len(self.pieces), self.look())
                self.common = self.emphases[-1] if self.common is None else self.common & self.emphases[-1]
            self.pieces.append(text.replace(_TAGGED, ""))
            if self.run and not self.in_layout_table and as_shown(text):
                self.run = None

    def look(self) -> str:
        return " ".join([*sorted(self.common or ()), str(self.size)])

    def end_paragraph(self, rank: str = "") -> None:
        first, *rest = as_shown("".join(self.pieces)).split(_TAGGED)
        text, tags = first, []
        for tag, piece in zip(self.numbers, rest, strict=True):
            tags.append((len(text), tag))
            text += piece
        if text:
            emphasised = bool(self.common) and len(text) <= _LONGEST_HEADING
            style, run_in = rank or self.look(), ""
            if self.opening and not rank:
                run_in = run_in_heading(text, as_shown("".join(self.pieces[: self.opening.pieces])))
                style = self.opening.style if run_in else style
            is_heading = bool(rank) or emphasised
            self.blocks.append(Paragraph(text, is_heading, self.page, style, tuple(tags), run_in))
        self.pieces, self.numbers, self.common, self.size, self.opening = [], [], None, 0.0, None

    def read_table(self, table: etree._Element) -> bool:
        """False for a table that only lays the page out, whose rows are paragraphs."""
        if table.find(".//table") is not None:
            return False
        self.tables += 1
        piece = read_piece(table, self.tags)
        run = self.run = self.run_with(piece)
        if only_lays_out(piece.rows) and not run.is_grid:
            self.in_layout_table = True
            return False
        self.run = run._replace(is_grid=True)
        del self.blocks[run.first_block :]
        self.blocks += [Paragraph(as_shown(text_of(t)), True, self.page) for t in table.iter("caption")]
        self.blocks.append(Grid(run.piece.rows, f"table {self.tables}", page=self.page))
        return True

    def run_with(self, piece: TablePiece) -> _Run:
        run, one_row = self.run, len(piece.rows) == 1
        if run and run.page == self.page and (both := joined(run.piece, piece, run.row_by_row and one_row)):
            return run._replace(piece=both, row_by_row=run.row_by_row and one_row)
        return _Run(piece, len(self.blocks), self.page, one_row)

    def read(self, root: etree._Element) -> None:
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            name, style = element.tag, read_style(element.get("style", ""))
            if name in BLOCKS and self.in_layout_table and name not in ("tr", "table"):
                self.add(" ")
            elif name in BLOCKS and self.pieces:
                self.end_paragraph(name if event == "end" and name in HEADINGS else "")
            if event == "end":
                self.page += style.breaks_after
                self.in_layout_table &= name != "table"
                self.emphases.pop()
                self.add(element.tail)
                continue
            self.page += style.breaks_before
            own = style.emphasis | {_EMPHASES[name]} if name in _EMPHASES else style.emphasis
            self.emphases.append(self.emphases[-1] | own)
            self.size = max(self.size, style.size)
            if name == "table" and self.read_table(element):
                walk.skip_subtree()
                continue
            if name == NUMBER and (tag := self.tags.tag(element)):
                self.pieces.append(_TAGGED)
                self.numbers.append(tag)
            self.add(element.text)
        self.end_paragraph()


def read_html(text: str) -> list[Block]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(text.encode(errors="replace"), parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise LtmmError(
            f"line {fatal[0].line}: the HTML cannot be read to its end: {fatal[0].message.strip()}"
        )
    if root is None:
        return []
    reader = _Reader(root)
    cover = reader.tags.cover()
    keep_visible(root)
    reader.read(root)
    blocks = reader.blocks
    if reader.page == 1:
        blocks = [b._replace(page=None) if isinstance(b, Paragraph | Grid) else b for b in blocks]
    return [cover, *blocks] if cover else blocks


def _unless_a_broken_table(block: Block) -> Block:
    """Markdown makes one paragraph of such a table, whose numbers would then be read as prose."""
    if isinstance(block, Paragraph) and _RULE_UNDER_A_HEADER.search(block.text):
        return Problem(
            f"the table that starts {block.text[:30]!r}: "
            "its header and the line of dashes under it need the same number of cells"
        )
    return block


def read_markdown(text: str) -> list[Block]:
    from markdown_it import MarkdownIt

    check_limit(text.count("|"), MAX_CELLS, "cells")  # Parsing that many would take a minute.
    # `[^1]` is a footnote mark.
    text = re.sub(r"\[\^\w{1,20}\]:?", "", text)
    page = MarkdownIt("commonmark").enable("table").disable("list").render(text)
    return list(map(_unless_a_broken_table, read_html(page)))
