"""HTML, and Markdown by way of it. Nothing that a page links to is fetched."""

import re
from collections.abc import Iterator

from lxml import etree

from ltmm.errors import LtmmError
from ltmm.quantities.amounts import is_amount
from ltmm.reports.layout import (
    MAX_CELLS,
    POINTS_PER_SPACE,
    Block,
    Cell,
    Grid,
    Paragraph,
    Tag,
    check_limit,
    tidy,
)
from ltmm.reports.styles import read_style
from ltmm.reports.xbrl import NUMBER, Tags

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "caption"}
_BLOCKS = _HEADINGS | {
    *("p", "div", "li", "tr", "td", "th", "table", "section", "article", "header", "footer", "main"),
    *("blockquote", "pre", "dt", "dd", "hr", "ul", "ol", "body", "figcaption"),
}
_EMPHASES = {"b": "bold", "strong": "bold", "i": "italic", "em": "italic", "u": "underlined"}
_UNSEEN = {"script", "style", "head", "title", "template", "noscript", "svg", "ix:header"}
_MARK = re.compile(r"[\s\d()\[\],*†‡]{0,12}|\s*(?:\(?[a-z]\)?,?\s*|(?:\(\w\),?\s*){2,4})")
_LONGEST_HEADING = 150
# Stands before a tagged number until the paragraph's spaces are tidied. It is not a character of any text.
_TAGGED = "\ufdd0"
# Browsers go no further.
_MAX_SPAN = 1000


def _text(element: etree._Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def _strip_unseen(root: etree._Element) -> None:
    """Remove hidden parts and footnote marks. `154.9<sup>1</sup>` must not become 154.91."""
    for element in root.iterdescendants(etree.Element):
        name, style = element.tag, read_style(element.get("style", ""))
        raised = name == "sup" or (style.raised and len(element) < 2)
        hidden = name in _UNSEEN or style.hidden or element.get("hidden") is not None
        if hidden or (raised and _MARK.fullmatch(_text(element))):
            element.tag = "unseen"
        elif name == "br":
            element.text = " "
    etree.strip_elements(root, "unseen", with_tail=False)


def _span(cell: etree._Element, name: str) -> int:
    digits = cell.get(name, "").strip()[:9]
    return min(max(int(digits), 1), _MAX_SPAN) if digits.isdecimal() else 1


def _cell(element: etree._Element, start: int, tags: Tags) -> Cell:
    end = start + _span(element, "colspan")
    if not len(element) and not element.text:
        return Cell("", start, end)
    parts = list(element.iterdescendants(etree.Element))
    for part in parts:
        if part.tag in _BLOCKS:
            part.text, part.tail = f" {part.text or ''}", f" {part.tail or ''}"
    printed = _text(element)
    text = tidy(printed)
    if is_amount(text) or not text:
        number = next((part for part in parts if part.tag == NUMBER), None)
        if number is not None:
            return Cell(text, start, end, tag=tags.tag(number))
    spaces = printed[: len(printed) - len(printed.lstrip())].count("\xa0")
    margins = sum(read_style(part.get("style", "")).indent for part in [element, *parts[:1]])
    return Cell(text, start, end, indent=margins + POINTS_PER_SPACE * (spaces + start))


def _rows(table: etree._Element, tags: Tags) -> Iterator[list[Cell]]:
    """A cell that spans rows is repeated in each."""
    above: list[tuple[Cell, int]] = []
    count = 0
    for row in table.iter("tr"):
        placed, position = list(above), 0
        taken = {cell.start: cell.end for cell, _ in above}
        for element in row.iter("td", "th"):
            while position in taken:
                position = taken[position]
            cell = _cell(element, position, tags)
            placed.append((cell, _span(element, "rowspan")))
            position = cell.end
        above = [(cell, rows - 1) for cell, rows in placed if rows > 1]
        check_limit(count := count + len(placed), 4 * MAX_CELLS, "cells in a table, with the empty ones")
        yield sorted((cell for cell, _ in placed if cell.text), key=lambda cell: cell.start)


def _only_lays_out(rows: list[list[Cell]]) -> bool:
    """Whether a table holds bullets, notes or a heading, and no figures."""
    return not any(is_amount(cell.text) for row in rows if len(row) > 1 for cell in row[1:]) and not any(
        is_amount(row[0].text) and row[0].text[-1].isdigit() for row in rows if len(row) > 1
    )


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
        self.in_layout_table = False

    def add(self, text: str | None) -> None:
        if text:
            self.pieces.append(text.replace(_TAGGED, ""))
            if any(map(str.isalpha, text)):
                self.common = self.emphases[-1] if self.common is None else self.common & self.emphases[-1]

    def end_paragraph(self, rank: str = "") -> None:
        first, *rest = tidy("".join(self.pieces)).split(_TAGGED)
        text, tags = first, []
        for tag, piece in zip(self.numbers, rest, strict=True):
            tags.append((len(text), tag))
            text += piece
        if text:
            emphasised = bool(self.common) and len(text) <= _LONGEST_HEADING
            style = rank or " ".join([*sorted(self.common or ()), str(self.size)])
            self.blocks.append(Paragraph(text, bool(rank) or emphasised, self.page, style, tuple(tags)))
        self.pieces, self.numbers, self.common, self.size = [], [], None, 0.0

    def read_table(self, table: etree._Element) -> bool:
        """False for a table that only lays the page out, whose rows are paragraphs."""
        if table.find(".//table") is not None:
            return False
        self.tables += 1
        rows = list(_rows(table, self.tags))
        if _only_lays_out(rows) and sum(len(row) > 2 for row in rows) < 2:
            self.in_layout_table = True
            return False
        self.blocks += [Paragraph(tidy(_text(title)), True, self.page) for title in table.iter("caption")]
        self.blocks.append(Grid(rows, f"table {self.tables}", page=self.page))
        return True

    def read(self, root: etree._Element) -> None:
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            name, style = element.tag, read_style(element.get("style", ""))
            if name in _BLOCKS and self.in_layout_table and name not in ("tr", "table"):
                self.add(" ")
            elif name in _BLOCKS and self.pieces:
                self.end_paragraph(name if event == "end" and name in _HEADINGS else "")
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
    _strip_unseen(root)
    reader.read(root)
    blocks = reader.blocks
    if reader.page == 1:
        blocks = [b._replace(page=None) if isinstance(b, Paragraph | Grid) else b for b in blocks]
    return [cover, *blocks] if cover else blocks


def read_markdown(text: str) -> list[Block]:
    from markdown_it import MarkdownIt

    check_limit(text.count("|"), MAX_CELLS, "cells")  # Parsing that many would take a minute.
    # `[^1]` is a footnote mark.
    text = re.sub(r"\[\^\w{1,20}\]:?", "", text)
    return read_html(MarkdownIt("commonmark").enable("table").disable("list").render(text))
