"""Excel workbooks. Hidden sheets are not read."""

import re
import warnings
import zipfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import get_column_letter

from ltmm.errors import LtmmError, describe
from ltmm.reports.layout import MAX_CELLS, MAX_FILE_BYTES, Block, Cell, Grid, check_limit
from ltmm.reports.stored import stored_cell

_POINTS_PER_INDENT = 7.5


def _sheet(sheet: Any, written: Any) -> Grid:
    place = f"sheet {sheet.title!r}"
    # The public iterators would also make every empty cell up to the farthest formatted one.
    found = {position: cell for position, cell in sheet._cells.items() if cell.value is not None}
    for (row, column), cell in written._cells.items():
        # A formula whose result is empty text has the type `str`.
        if cell.data_type == "f" and (row, column) not in found and sheet.cell(row, column).data_type == "n":
            raise LtmmError(
                f"{place}, cell {get_column_letter(column)}{row}: its formula has no saved value; "
                "open the workbook in a spreadsheet program and save it again"
            )
    merged = {(area.min_row, area.min_col): area for area in sheet.merged_cells.ranges}
    rows: dict[int, list[Cell]] = defaultdict(list)
    for (row, column), cell in found.items():
        area = merged.get((row, column))
        read = stored_cell(cell.value, column - 1, area.max_col if area else column, cell.number_format)
        indent = read.indent + _POINTS_PER_INDENT * cell.alignment.indent
        read = read._replace(address=cell.coordinate, indent=indent)
        for covered in range(row, (area.max_row if area else row) + 1) if read.text else ():
            rows[covered].append(read)
    ordered = (sorted(rows[row], key=lambda cell: cell.start) for row in range(1, max(rows, default=0) + 1))
    return Grid(list(ordered), place, sheet=sheet.title)


def _check_size(path: Path) -> None:
    """Before openpyxl sees the file, as it makes an object for each cell, merged ones too."""
    with zipfile.ZipFile(path) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
        check_limit(sum(part.file_size for part in parts), MAX_FILE_BYTES, "bytes when unpacked")
        cells = 0
        for content in map(archive.read, parts):
            cells += len(re.findall(rb"<(?:\w+:)?[vf][ >]|<(?:\w+:)?is>", content))
            for area in re.findall(rb"(?:mergeCell|hyperlink) [^<>]{0,200}?ref=\"(\w+:\w+)\"", content):
                left, top, right, bottom = openpyxl.utils.range_boundaries(area.decode())
                cells += ((right or 2**14) - (left or 1) + 1) * ((bottom or 2**20) - (top or 1) + 1)
    check_limit(cells, MAX_CELLS, "cells")


def read_xlsx(path: Path) -> list[Block]:
    try:
        _check_size(path)
        with warnings.catch_warnings(
            action="ignore"
        ):  # They are about features that only writing would lose.
            values, formulas = (
                openpyxl.load_workbook(path, data_only=data_only, keep_links=False)
                for data_only in (True, False)
            )
    except LtmmError:
        raise
    except Exception as error:  # A damaged workbook raises whatever its first bad part does.
        raise LtmmError(
            f"is not an Excel workbook, or is damaged or has a password: {describe(error)}"
        ) from error
    blocks: list[Block] = []
    for sheet, written in zip(values.worksheets, formulas.worksheets, strict=True):
        if sheet.sheet_state == "visible":
            blocks.append(_sheet(sheet, written))
    return blocks
