"""HTML, and Markdown by way of it. Nothing that a page links to is fetched."""

import re
from collections.abc import Iterator

import lxml.html
from lxml import etree
from markdown_it import MarkdownIt

from ltmm.errors import LtmmError
from ltmm.reports.layout import MAX_CELLS, Block, Cell, Grid, Paragraph, check_limit, tidy

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "caption"}
_BLOCKS = _HEADINGS | {
    *("p", "div", "li", "tr", "td", "th", "table", "section", "article", "header", "footer", "main"),
    *("blockquote", "pre", "dt", "dd", "hr", "ul", "ol", "body", "figcaption"),
}
_UNSEEN = {"script", "style", "head", "title", "template", "noscript", "svg"}
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_RAISED = re.compile(r"vertical-align\s*:\s*super|(?<![-\w])top\s*:\s*-\d", re.IGNORECASE)
_MARK = re.compile(r"[\s\d()\[\],*†‡]{0,12}|\s*\(?[a-z]\)?\s*")
# Browsers go no further.
_MAX_SPAN = 1000


def _strip_unseen(root: lxml.html.HtmlElement) -> None:
    """Remove hidden parts and footnote marks. `154.9<sup>1</sup>` must not become 154.91."""
    for element in root.iterdescendants(etree.Element):
        style = element.get("style", "")
        raised = element.tag == "sup" or (len(element) < 2 and _RAISED.search(style))
        if (
            element.tag in _UNSEEN
            or _HIDDEN.search(style)
            or (raised and _MARK.fullmatch(element.text_content()))
        ):
            element.tag = "unseen"
        elif element.tag == "br":
            element.text = " "
    etree.strip_elements(root, "unseen", with_tail=False)


def _cell_text(cell: lxml.html.HtmlElement) -> str:
    for part in cell.iterdescendants(*_BLOCKS):
        part.text, part.tail = f" {part.text or ''}", f" {part.tail or ''}"
    return tidy(cell.text_content())


def _span(cell: lxml.html.HtmlElement, name: str) -> int:
    digits = re.match(r"\s*([0-9]{1,9})", cell.get(name, ""))
    return min(max(int(digits[1]), 1), _MAX_SPAN) if digits else 1


def _rows(table: lxml.html.HtmlElement) -> Iterator[list[Cell]]:
    """A cell that spans rows is repeated in each."""
    above: list[tuple[Cell, int]] = []
    count = 0
    for row in table.iter("tr"):
        placed, position = list(above), 0
        taken = {cell.start: cell.end for cell, _ in above}
        for element in row.iter("td", "th"):
            while position in taken:
                position = taken[position]
            cell = Cell(_cell_text(element), position, position + _span(element, "colspan"))
            placed.append((cell, _span(element, "rowspan")))
            position = cell.end
        above = [(cell, rows - 1) for cell, rows in placed if rows > 1]
        check_limit(count := count + len(placed), 4 * MAX_CELLS, "cells in a table, with the empty ones")
        yield sorted((cell for cell, _ in placed if cell.text), key=lambda cell: cell.start)


def read_html(text: str) -> list[Block]:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(text.encode(errors="replace"), parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise LtmmError(
            f"line {fatal[0].line}: the HTML cannot be read to its end: {fatal[0].message.strip()}"
        )
    if root is None:
        return []
    _strip_unseen(root)
    blocks: list[Block] = []
    parts: list[str] = []
    tables = 0
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if element.tag in _BLOCKS:
            blocks.append(Paragraph(tidy("".join(parts)), event == "end" and element.tag in _HEADINGS))
            parts.clear()
        if event == "end":
            parts.append(element.tail or "")
        elif element.tag == "table" and element.find(".//table") is None:  # Others only lay the page out.
            tables += 1
            blocks += [Paragraph(_cell_text(caption), True) for caption in element.iter("caption")]
            blocks.append(Grid(list(_rows(element)), f"table {tables}"))
            walk.skip_subtree()
        else:
            parts.append(element.text or "")
    return [block for block in blocks if block[0]]


def read_markdown(text: str) -> list[Block]:
    check_limit(text.count("|"), MAX_CELLS, "cells")  # Parsing that many would take a minute.
    # `[^1]` is a footnote mark.
    text = re.sub(r"\[\^\w{1,20}\]:?", "", text)
    return read_html(MarkdownIt("commonmark").enable("table").disable("list").render(text))
