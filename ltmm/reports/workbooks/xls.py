"""How the sheets of an Excel 97–2003 workbook look."""

import io
from pathlib import Path
from typing import Any

import xlrd

from ltmm.reports.stored import CellStyle, Styles
from ltmm.reports.workbooks.looks import POINTS_PER_INDENT, Looks, check_extent


def _styles(sheet: Any, known: list[CellStyle]) -> Styles:
    """Of the cells that hold something."""
    styles: Styles = {}
    for r in range(sheet.nrows):
        for c, kind in enumerate(sheet.row_types(r)):
            if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                styles.setdefault(c, {})[r] = known[sheet.cell_xf_index(r, c)]
    return styles


def read_looks(path: Path) -> dict[str, Looks]:
    looks = {}
    extent = 0
    # Without a log of its own, the library prints its warnings among the answers.
    with xlrd.open_workbook(
        path, io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
    ) as book:
        formats = {key: found.format_str or "" for key, found in book.format_map.items()}
        known = [
            CellStyle(formats.get(xf.format_key, ""), POINTS_PER_INDENT * xf.alignment.indent_level)
            for xf in book.xf_list
        ]
        for name in book.sheet_names():
            sheet = book.sheet_by_name(name)
            book.unload_sheet(name)
            styles = _styles(sheet, known)
            # The library that reads the values holds all sheets at once, the hidden ones too.
            height = max((max(column) + 1 for column in styles.values()), default=0)
            check_extent(extent := extent + height * (max(styles, default=0) + 1))
            if sheet.visibility:
                continue
            looks[name] = Looks(
                styles,
                {(top, left): (below - 1, after - 1) for top, below, left, after in sheet.merged_cells},
                {r for r, row in sheet.rowinfo_map.items() if row.hidden},
                {c for c, column in sheet.colinfo_map.items() if column.hidden},
            )
    return looks
