"""How the sheets of an XLSX or XLSM workbook look.

The library that reads the values gives no formats and does not know what is hidden. Those that do make an
object of each cell, empty ones too, which takes half a minute for a long ledger. So the few attributes that
matter are searched for in a sheet's XML.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from ltmm.reports.layout import MAX_LIST_CELLS, check_limit
from ltmm.reports.stored import CellStyle, Styles, column_letters, column_number
from ltmm.reports.workbooks.looks import MOST_COLUMNS, POINTS_PER_INDENT, Looks, check_extent, not_calculated

_TRUE = ("1", "true")
# The formats that Excel knows by their numbers alone, as far as they say something of a value.
_BUILT_IN = {
    **dict.fromkeys(["5", "6", "7", "8", "42", "44"], "$0"),
    **dict.fromkeys(["9", "10"], "0%"),
    "16": "d-mmm",
    "17": "mmm-yy",
}
# The start of a cell that holds something, as Excel writes it: with its address first.
_ADDRESS = rb'<c r="([A-Z]{1,3})(\d+)"'
_UNUSUAL = re.compile(rb'<c(?: (?!r=")[^>]*[^/])?>(?!</c>)')
_UNUSUAL_START = re.compile(rb"<c(?:>| [^r])")
_HOLDS_SOMETHING = rb"[^>]*(?<!/)>(?!</c>)"
_FILLED = re.compile(_ADDRESS + _HOLDS_SOMETHING)
# Columns A to O are within the limit however long they are.
_WIDE = re.compile(rb'<c r="([P-Z]|[A-Z]{2,3})\d+"' + _HOLDS_SOMETHING)
_FORMULA = re.compile(rb"<f(?: [^>]*)?(?:/>|>[^<]*</f>)\s*(?:<v(?: [^>]*)?>([^<]*))?")
_HIDDEN = re.compile(rb"""hidden=["'](?:1|true)["']""")
_MERGED = re.compile(rb'<mergeCell ref="([A-Z]{1,3})(\d+):([A-Z]{1,3})(\d+)"')


def _parsed(archive: zipfile.ZipFile, name: str) -> etree._Element:
    return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))


def _related(archive: zipfile.ZipFile, part: str) -> Iterator[tuple[str, str, str]]:
    """The id, the type and the name of each part that one refers to."""
    folder, name = posixpath.split(part)
    for link in _parsed(archive, posixpath.join(folder, "_rels", f"{name}.rels")).iter("{*}Relationship"):
        target = posixpath.normpath(posixpath.join(folder, link.get("Target"))).lstrip("/")
        yield link.get("Id"), link.get("Type").rpartition("/")[2], target


def _telling_styles(root: etree._Element) -> dict[bytes, CellStyle]:
    """By their numbers. Fonts and borders say nothing of a value."""
    formats = _BUILT_IN | {
        found.get("numFmtId"): found.get("formatCode", "")
        for found in root.iter("{*}numFmt")
        if found.getparent().tag.endswith("numFmts")
    }
    styles = {}
    for number, xf in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        indent = sum(int(alignment.get("indent", 0)) for alignment in xf.iter("{*}alignment"))
        style = CellStyle(formats.get(xf.get("numFmtId"), ""), POINTS_PER_INDENT * indent)
        if style.is_telling:
            styles[b"%d" % number] = style
    return styles


def _in_usual_form(xml: bytes) -> bytes:
    """The standard lets a program omit addresses, prefix names and order attributes as it likes."""
    has_unusual_cells = _UNUSUAL_START.search(xml) and _UNUSUAL.search(xml)
    if b"<sheetData" in xml and b"<c r='" not in xml and not has_unusual_cells:
        return xml
    parts, r = [], 0
    names = ["{*}row", "{*}col", "{*}mergeCell"]
    for _, element in etree.iterparse(io.BytesIO(xml), tag=names, resolve_entities=False):
        name = etree.QName(element).localname
        if name == "row":
            r, c = int(element.get("r", r + 1)), -1
            element.set("r", str(r))
        attributes = "".join(
            f' {key}="{element.get(key)}"' for key in ("r", "ref", "min", "max", "hidden") if element.get(key)
        )
        parts.append(f"<{name}{attributes}>")
        for cell in element.iter("{*}c"):
            c = column_number(cell.get("r").rstrip("0123456789")) if cell.get("r") else c + 1
            if len(cell):
                parts.append(
                    f'<c r="{column_letters(c)}{r}" s="{cell.get("s", 0)}" t="{cell.get("t", "n")}">'
                )
                if cell.find("{*}f") is not None:
                    parts.append(f"<f/><v>{cell.findtext('{*}v', '')}</v>")
        element.clear()
    return "".join(parts).encode()


def _tag_around(xml: bytes, position: int) -> bytes:
    return xml[xml.rfind(b"<", 0, position) : xml.find(b">", position)]


def _number(tag: bytes, attribute: bytes) -> int:
    found = re.search(rb"""\s%b=["'](\d+)""" % attribute, tag)
    return int(found[1]) if found else 0


def _check_size(xml: bytes) -> None:
    check_limit(xml.count(b"</c>"), MAX_LIST_CELLS, "cells")
    if wide := set(_WIDE.findall(xml)):
        width = max(column_number(letters.decode()) for letters in wide) + 1
        check_extent(width * max(int(cell[2]) for cell in _FILLED.finditer(xml)))


def _looks(xml: bytes, known: dict[bytes, CellStyle]) -> Looks:
    styles: Styles = {}
    if known:
        of_letters: dict[bytes, dict[int, CellStyle]] = {}
        styled = re.compile(_ADDRESS + rb'(?: (?!s=)\w+="\w*")*+ s="(%b)"[^>/]*+>' % b"|".join(known))
        for cell in styled.finditer(xml):
            of_letters.setdefault(cell[1], {})[int(cell[2]) - 1] = known[cell[3]]
        styles = {column_number(letters.decode()): column for letters, column in of_letters.items()}
    merged = {
        (int(top) - 1, column_number(left.decode())): (int(bottom) - 1, column_number(right.decode()))
        for left, top, right, bottom in _MERGED.findall(xml)
    }
    looks = Looks(styles, merged, set(), set())
    for tag in (_tag_around(xml, found.start()) for found in _HIDDEN.finditer(xml)):
        if tag.startswith(b"<row "):
            looks.hidden_rows.add(_number(tag, b"r") - 1)
        elif tag.startswith(b"<col "):
            looks.hidden_columns.update(
                range(_number(tag, b"min") - 1, min(_number(tag, b"max"), MOST_COLUMNS))
            )
    looks.hidden_rows.discard(-1)
    return looks


def _cell_around(xml: bytes, position: int) -> tuple[str, bool]:
    """Its address, and whether it holds text."""
    start = xml.rfind(b'<c r="', 0, position)
    tag = xml[start : xml.find(b">", start)]
    return tag.split(b'"')[1].decode(), b't="str"' in tag


def _saved_results(xml: bytes, sheet: str) -> dict[bool, str]:
    """The address of a formula whose result is 0, under True, and of one with another result."""
    results: dict[bool, str] = {}
    for formula in _FORMULA.finditer(xml, 0, max(xml.rfind(b"</sheetData>"), 0) or len(xml)):
        is_zero = formula[1] == b"0"
        if not formula[1] or is_zero not in results:
            address, is_text = _cell_around(xml, formula.start())
            if formula[1]:
                results[is_zero] = address
            elif not is_text:  # A result may be empty text.
                raise not_calculated(sheet, address)
    return results


def read_looks(path: Path) -> dict[str, Looks]:
    with zipfile.ZipFile(path) as archive:
        main = next(name for _, kind, name in _related(archive, "") if kind == "officeDocument")
        book, links = _parsed(archive, main), list(_related(archive, main))
        parts = {link: name for link, kind, name in links if kind == "worksheet"}
        known = next(
            (_telling_styles(_parsed(archive, name)) for _, kind, name in links if kind == "styles"), {}
        )
        looks = {}
        results: dict[bool, tuple[str, str]] = {}
        for sheet in book.iterfind("{*}sheets/{*}sheet"):
            name = sheet.get("name")
            link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
            if link in parts and sheet.get("state", "visible") == "visible":
                xml = _in_usual_form(archive.read(parts[link]))
                _check_size(xml)
                results |= {zero: (name, address) for zero, address in _saved_results(xml, name).items()}
                looks[name] = _looks(xml, known)
    # Programs that cannot calculate save 0 for every formula, and ask Excel to do it on opening.
    asks = any(settings.get("fullCalcOnLoad") in _TRUE for settings in book.iter("{*}calcPr"))
    if asks and list(results) == [True]:
        raise not_calculated(*results[True], "only a placeholder 0 for its value")
    return looks
