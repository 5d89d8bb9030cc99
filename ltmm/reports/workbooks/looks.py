"""What a sheet shows besides its values."""

from typing import NamedTuple

from ltmm.errors import LtmmError
from ltmm.reports.stored import Merged, Styles

POINTS_PER_INDENT = 7.5


class Looks(NamedTuple):
    """Rows and columns count from 0."""

    styles: Styles
    merged: Merged
    hidden_rows: set[int]
    hidden_columns: set[int]


def not_calculated(sheet: str, address: str, saved: str = "no saved value") -> LtmmError:
    return LtmmError(
        f"sheet {sheet!r}, cell {address}: its formula has {saved}; "
        "open the workbook in a spreadsheet program and save it again"
    )
