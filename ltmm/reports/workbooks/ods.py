"""How the sheets of an OpenDocument spreadsheet look, with its number formats put as Excel's are."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from ltmm.quantities.units import CURRENCY
from ltmm.reports.layout import MAX_LIST_CELLS, check_limit
from ltmm.reports.stored import CellStyle, column_letters, read_format
from ltmm.reports.workbooks.looks import MOST_COLUMNS, MOST_ROWS, Looks, check_extent, not_calculated

_OFFICE, _TABLE, _STYLE, _NUMBER, _FO = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "table", "style", "datastyle", "xsl-fo-compatible")
)
_FORMATS = [f"{_NUMBER}{kind}-style" for kind in ("number", "currency", "percentage", "date")]
_DATE_CODES = {"day": "d", "month": "m", "year": "y"}
_POINTS = {"pt": 1.0, "in": 72.0, "cm": 72 / 2.54, "mm": 7.2 / 2.54}


def _format(style: etree._Element) -> str:
    codes = []
    for part in style.iterchildren(f"{_NUMBER}*"):
        name, text = etree.QName(part).localname, part.text or ""
        if name == "number":
            thousands = (len(part.get(f"{_NUMBER}display-factor", "1").partition(".")[0]) - 1) // 3
            codes.append("0" + "," * thousands)
        elif "%" in text and style.tag.endswith("percentage-style"):
            codes.append("%")
        else:
            codes.append(_DATE_CODES.get(name, f'"{text}"'))
    return "".join(codes)


def _completed(number_format: str, cell: etree._Element) -> str:
    """A cell says what kind of value it has, though its format may be missing or leave the currency open."""
    kind = cell.get(f"{_OFFICE}value-type")
    if kind == "currency" and not read_format(number_format).currency:
        shown = re.search(CURRENCY, "".join(cell.itertext()))
        currency = cell.get(f"{_OFFICE}currency") or (shown[0] if shown else "")
        return f'"{currency}"{number_format}'
    return number_format or ("0%" if kind == "percentage" else "")


class _Styles:
    """By name, each with what it inherits."""

    def __init__(self) -> None:
        self.formats: dict[str, str] = {}
        self.cells: dict[str, CellStyle] = {}
        self.hiding: set[str] = set()
        """Those that hide a sheet."""

    def add(self, element: etree._Element) -> None:
        name = element.get(f"{_STYLE}name")
        if element.tag in _FORMATS:
            # The format of positive numbers is a style of its own, which this one maps to.
            mapped = (
                self.formats.get(link.get(f"{_STYLE}apply-style-name"))
                for link in element.iter(f"{_STYLE}map")
            )
            self.formats[name] = next(filter(None, mapped), _format(element))
        elif element.find(f"{_STYLE}table-properties[@{_TABLE}display='false']") is not None:
            self.hiding.add(name)
        elif element.get(f"{_STYLE}family") == "table-cell":
            number_format, indent = self.cells.get(element.get(f"{_STYLE}parent-style-name"), CellStyle())
            for paragraph in element.iter(f"{_STYLE}paragraph-properties"):
                if margin := re.fullmatch(r"([\d.]+)(pt|in|cm|mm)", paragraph.get(f"{_FO}margin-left", "")):
                    indent = round(float(margin[1]) * _POINTS[margin[2]], 1)
            self.cells[name] = CellStyle(
                self.formats.get(element.get(f"{_STYLE}data-style-name"), number_format), indent
            )


def _elements(archive: zipfile.ZipFile, part: str, names: list[str]) -> Iterator[etree._Element]:
    """Each is dropped once it has been seen, so that a long sheet is never in memory."""
    if part in archive.namelist():
        with archive.open(part) as file:
            for _, element in etree.iterparse(file, tag=names, resolve_entities=False):
                yield element
                element.clear()


def _count(element: etree._Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _is_hidden(element: etree._Element) -> bool:
    return element.get(f"{_TABLE}visibility", "visible") != "visible"


class _Sheet:
    def __init__(self, table: etree._Element, styles: _Styles) -> None:
        self.name, self.styles = table.get(f"{_TABLE}name"), styles
        self.is_visible = table.get(f"{_TABLE}style-name") not in styles.hiding
        self.looks = Looks({}, {}, set(), set())
        self.column_styles: list[str] = []
        self.rows = self.cells = 0
        self.height = self.width = 0
        """Up to the last cell that holds something."""

    def add_column(self, column: etree._Element) -> None:
        start = len(self.column_styles)
        end = min(start + _count(column, "columns-repeated"), MOST_COLUMNS)
        self.column_styles += [column.get(f"{_TABLE}default-cell-style-name")] * (end - start)
        if _is_hidden(column):
            self.looks.hidden_columns.update(range(start, end))

    def add_row(self, row: etree._Element) -> None:
        rows = range(self.rows, min(self.rows + _count(row, "rows-repeated"), MOST_ROWS))
        self.rows = rows.stop
        if _is_hidden(row):
            self.looks.hidden_rows.update(rows)
        end = 0
        for cell in row:
            start, end = end, end + _count(cell, "columns-repeated")
            if cell.get(f"{_OFFICE}value-type"):
                self._add_cell(cell, rows, range(start, end))
            elif self.is_visible and cell.get(f"{_TABLE}formula") and not len(cell):
                raise not_calculated(self.name, f"{column_letters(start)}{rows.start + 1}")

    def _add_cell(self, cell: etree._Element, rows: range, columns: range) -> None:
        self.cells += len(rows) * len(columns)
        self.height, self.width = rows.stop, max(self.width, columns.stop)
        check_extent(self.height * self.width)
        if not self.is_visible:
            return
        check_limit(self.cells, MAX_LIST_CELLS, "cells")
        height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if height * width > 1:
            self.looks.merged[rows.start, columns.start] = rows.start + height - 1, columns.start + width - 1
        for c in columns:
            name = cell.get(f"{_TABLE}style-name") or (
                self.column_styles[c] if c < len(self.column_styles) else ""
            )
            style = self.styles.cells.get(name, CellStyle())
            style = style._replace(number_format=_completed(style.number_format, cell))
            if style.is_telling:
                self.looks.styles.setdefault(c, {}).update(dict.fromkeys(rows, style))


def read_looks(path: Path) -> dict[str, Looks]:
    styles = _Styles()
    sheets: dict[etree._Element, _Sheet] = {}
    extent = 0
    table, row, column = f"{_TABLE}table", f"{_TABLE}table-row", f"{_TABLE}table-column"
    kinds_of_style = [*_FORMATS, f"{_STYLE}style"]
    with zipfile.ZipFile(path) as archive:
        for element in _elements(archive, "styles.xml", kinds_of_style):
            styles.add(element)
        for element in _elements(archive, "content.xml", [table, row, column, *kinds_of_style]):
            if element.tag in kinds_of_style:
                styles.add(element)
                continue
            own = element if element.tag == table else next(element.iterancestors(table))
            if own not in sheets:
                sheets[own] = _Sheet(own, styles)
            if element.tag == row:
                sheets[own].add_row(element)
            elif element.tag == column:
                sheets[own].add_column(element)
            else:
                # The library that reads the values holds all sheets at once, the hidden ones too.
                check_extent(extent := extent + sheets[own].height * sheets[own].width)
    return {sheet.name: sheet.looks for sheet in sheets.values() if sheet.is_visible}
