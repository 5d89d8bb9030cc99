"""What a sheet shows besides its values."""

from typing import NamedTuple

from ltmm.errors import LtmmError
from ltmm.reports.layout import MAX_LIST_CELLS, check_limit
from ltmm.reports.stored import Merged, Styles

POINTS_PER_INDENT = 7.5
MOST_ROWS, MOST_COLUMNS = 2**20, 2**14
"""That a spreadsheet program gives a sheet."""


class Looks(NamedTuple):
    """Rows and columns count from 0."""

    styles: Styles
    merged: Merged
    hidden_rows: set[int]
    hidden_columns: set[int]


def check_extent(cells: int) -> None:
    """The values are read into a rectangle, so one far cell would take gigabytes."""
    check_limit(cells, 4 * MAX_LIST_CELLS, "cells, with the empty ones between them")


def not_calculated(sheet: str, address: str, saved: str = "no saved value") -> LtmmError:
    return LtmmError(
        f"sheet {sheet!r}, cell {address}: its formula has {saved}; "
        "open the workbook in a spreadsheet program and save it again"
    )
