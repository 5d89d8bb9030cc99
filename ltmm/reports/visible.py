"""Rewriting a page's elements so that they say what a browser shows, however the page was built."""

import re
from collections.abc import Iterator

from lxml import etree

from ltmm.quantities.amounts import is_amount, is_year
from ltmm.reports.layout import tidy
from ltmm.reports.styles import InlineStyle, read_style

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "caption"}
BLOCKS = HEADINGS | {
    *("p", "div", "li", "tr", "td", "th", "table", "section", "article", "header", "footer", "main"),
    *("blockquote", "pre", "dt", "dd", "hr", "ul", "ol", "body", "figcaption", "center"),
}
_UNSEEN = {"script", "style", "head", "title", "template", "noscript", "svg", "ix:header"}
_MARK = re.compile(r"[\s\d()\[\],*†‡]{0,12}|\s*(?:\(?[a-z]\)?,?\s*|(?:\(\w\),?\s*){2,4})")
_ELEMENT_FOR_DISPLAY = {"block": "div", "table": "table", "table-row": "tr", "table-cell": "td"}
# Joiners and marks of direction take no room, and a hyphen that does not break is a hyphen.
_AS_SHOWN = dict.fromkeys([*range(0x200C, 0x2010), *range(0x202A, 0x202F), *range(0x2060, 0x206A)], "")
_AS_SHOWN |= {0x2010: "-", 0x2011: "-"}


def text_of(element: etree._Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def as_shown(text: str) -> str:
    return tidy(text if text.isascii() else text.translate(_AS_SHOWN))


def _is_mark(element: etree._Element, style: InlineStyle) -> bool:
    """`154.9<sup>1</sup>` must not become 154.91."""
    raised = element.tag == "sup" or (style.raised and len(element) < 2 and element.tag not in BLOCKS)
    return raised and bool(_MARK.fullmatch(text := text_of(element))) and not is_year(text.strip())


def _leave_blank(element: etree._Element) -> None:
    """It still parts its neighbours, and a cell still fills its column."""
    for child in list(element):
        element.remove(child)
    element.text = " "


def _strip_unseen(root: etree._Element) -> None:
    blank = []
    for element in root.iterdescendants(etree.Element):
        name, style = element.tag, read_style(element.get("style", ""))
        if name in _UNSEEN or style.display == "none" or element.get("hidden") is not None:
            element.tag = "unseen"
        elif style.hidden and name in BLOCKS:
            blank.append(element)
        elif style.hidden or _is_mark(element, style):
            if re.search(r"\s", text_of(element)) or element.find(".//br") is not None:
                element.tail = f" {element.tail or ''}"
            element.tag = "unseen"
        elif name == "br":
            element.text = " "
        elif name in ("span", "font", "div") and style.display in _ELEMENT_FOR_DISPLAY:
            element.tag = _ELEMENT_FOR_DISPLAY[style.display]
        elif style.set_apart and name not in BLOCKS:
            element.text = f" {element.text or ''}"
    for element in blank:
        _leave_blank(element)
    etree.strip_elements(root, "unseen", with_tail=False)


def _own_rows(table: etree._Element) -> Iterator[etree._Element]:
    return (row for row in table.iter("tr") if next(row.iterancestors("table")) is table)


def _has_figures(table: etree._Element) -> bool:
    rows = ([as_shown(text_of(cell)) for cell in row.iterchildren("td", "th")] for row in _own_rows(table))
    return any(is_amount(text) for texts in rows for text in list(filter(None, texts))[1:])


def _flatten_inner_tables(root: etree._Element) -> None:
    """In a table of figures, a table within a cell only underlines or indents that cell's text."""
    outers = dict.fromkeys(next(table.iterancestors("table"), None) for table in root.iter("table"))
    for outer in outers:
        if outer is not None and outer.tag == "table" and _has_figures(outer):
            for inner in outer.findall(".//table"):
                if inner.tag == "table" and (len(inner.findall(".//tr")) <= 1 or not _has_figures(inner)):
                    for part in list(inner.iter("table", "tr", "td", "th")):
                        part.tag = "div"


def _order_row_groups(root: etree._Element) -> None:
    """A table's head is shown first and its foot last, wherever they are written."""
    for group in list(root.iter("thead", "tfoot")):
        table = group.getparent()
        if table is not None and table.tag == "table" and len(table.findall(group.tag)) == 1:
            table.insert(0 if group.tag == "thead" else len(table), group)


def keep_visible(root: etree._Element) -> None:
    """Remove hidden parts and footnote marks, and make blocks, gaps and tables of what looks like them."""
    _strip_unseen(root)
    _flatten_inner_tables(root)
    _order_row_groups(root)
