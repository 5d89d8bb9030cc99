"""Workbooks. One library gives the values of every format, and a module for each says how they look."""

import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ltmm.errors import LtmmError
from ltmm.reports.layout import MAX_LIST_CELLS, Block, LeftOut, check_limit
from ltmm.reports.packed import is_archive, unpacking
from ltmm.reports.sheets import read_sheet
from ltmm.reports.stored import Sheet
from ltmm.reports.workbooks import ods, xlsx
from ltmm.reports.workbooks.looks import Looks, check_extent

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def _read_looks(path: Path) -> dict[str, Looks]:
    """Of the visible sheets. It goes by content, as programs export one format under the name of another."""
    with path.open("rb") as file:
        if file.read(len(_OLD_EXCEL)) == _OLD_EXCEL:
            from ltmm.reports.workbooks import xls  # It imports xlrd.

            return xls.read_looks(path)
    if not is_archive(path):
        raise LtmmError(
            "is not a workbook, whatever its name says; "
            "if it is a web page or delimited text, end its name in .html or .csv"
        )
    with zipfile.ZipFile(path) as archive:
        is_open_document = "content.xml" in archive.namelist()
    return ods.read_looks(path) if is_open_document else xlsx.read_looks(path)


def _rows(sheet: Any) -> list[list[object]]:
    """From cell A1 on, with an empty list for an empty row."""
    from python_calamine import CellError

    if not sheet.end:
        return []
    check_extent((sheet.end[0] + 1) * (sheet.end[1] + 1))
    top, left = sheet.start
    rows: list[list[object]] = [[] for _ in range(top)]
    for row in sheet.to_python(empty_as_none=True, preserve_errors=True):
        if "" in row or CellError in map(type, row):
            row = [
                value.value if isinstance(value, CellError) else None if value == "" else value
                for value in row
            ]
        rows.append([None] * left + row if row.count(None) < len(row) else [])
    return rows


def _sheets(path: Path) -> Iterator[Sheet | LeftOut]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    # The looks come first, as they refuse a sheet for which the library would run out of memory.
    looks = _read_looks(path)
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        cells = 0
        for name in (sheet.name for sheet in sheets):
            if name not in looks:
                yield LeftOut(f"sheet {name!r} is hidden")
                continue
            rows = _rows(book.get_sheet_by_name(name, load_merged_cells=False))
            check_limit(
                cells := cells + sum(len(row) - row.count(None) for row in rows), MAX_LIST_CELLS, "cells"
            )
            styles, merged, hidden_rows, hidden_columns = looks.pop(name)
            place = f"sheet {name!r}"
            yield Sheet(rows, place, styles, merged, name, frozenset(hidden_rows), frozenset(hidden_columns))


def read_workbook(path: Path, above: list[str]) -> list[Block]:
    with unpacking(path, "a workbook"), warnings.catch_warnings(action="ignore"):
        sheets = list(_sheets(path))
    blocks: list[Block] = []
    for sheet in sheets:
        blocks += read_sheet(sheet._replace(above=tuple(above))) if isinstance(sheet, Sheet) else [sheet]
    return blocks
