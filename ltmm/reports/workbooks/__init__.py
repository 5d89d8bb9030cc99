"""Workbooks. One library gives the values of every format, and a module for each says how they look."""

import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ltmm.errors import LtmmError, describe
from ltmm.reports.layout import MAX_LIST_CELLS, Block, LeftOut, check_limit
from ltmm.reports.packed import check_unpacked
from ltmm.reports.sheets import read_sheet
from ltmm.reports.stored import Sheet
from ltmm.reports.workbooks.looks import Looks

MAX_WORKBOOK_BYTES = 400 * 2**20
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_OPEN_DOCUMENT = b"opendocument.spreadsheet"


def _reader(path: Path) -> Callable[[Path, list[str]], dict[str, Looks]]:
    """By what the file is, as programs export one format under the name of another."""
    from ltmm.reports.workbooks import ods, xls, xlsx

    with path.open("rb") as file:
        head = file.read(100)
    if head.startswith(_OLD_EXCEL):
        return xls.read_looks
    return ods.read_looks if _OPEN_DOCUMENT in head or path.suffix.lower() == ".ods" else xlsx.read_looks


def _rows(sheet: Any) -> list[list[object]]:
    """From cell A1 on, with an empty list for an empty row."""
    from python_calamine import CellError

    if not sheet.end:
        return []
    check_limit(sheet.height * sheet.width, 4 * MAX_LIST_CELLS, "cells in a sheet, with the empty ones")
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
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    read_looks = _reader(path)
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        looks = read_looks(path, [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible])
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
    check_unpacked(path, MAX_WORKBOOK_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"):
            sheets = list(_sheets(path))
    except LtmmError:
        raise
    except Exception as error:  # A damaged workbook raises whatever its first bad part does.
        raise LtmmError(f"is not a workbook, or is damaged or has a password: {describe(error)}") from error
    blocks: list[Block] = []
    for sheet in sheets:
        blocks += read_sheet(sheet._replace(above=tuple(above))) if isinstance(sheet, Sheet) else [sheet]
    return blocks
