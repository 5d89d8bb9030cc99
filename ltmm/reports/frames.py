"""DataFrames."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ltmm.errors import LtmmError
from ltmm.quantities.phrases import YEARS
from ltmm.reports.layout import MAX_LIST_CELLS, Block, check_limit
from ltmm.reports.sheets import read_sheet
from ltmm.reports.stored import Sheet


def read_frame(frame: object, place: str, above: list[str]) -> list[Block]:
    """The index is part of the table, unless it only numbers the rows. The same goes for the columns.

    `above` is the text that goes with it.
    """
    if not isinstance(frame, pd.DataFrame):
        raise LtmmError(f"must be a path, a DataFrame or a list of either, not {type(frame).__name__}")
    check_limit(frame.size, MAX_LIST_CELLS, "cells")

    def only_counts(index: pd.Index) -> bool:
        is_numbered = index.name is None and pd.api.types.is_integer_dtype(index)
        return is_numbered and not YEARS.start <= index.min() < YEARS.stop

    def name(label: Any) -> Any:
        return None if re.match(r"Unnamed: \d", str(label)) else label

    levels = 0 if only_counts(frame.index) else frame.index.nlevels
    header_levels = 0 if only_counts(frame.columns) else frame.columns.nlevels
    rows = [
        [*[None] * levels, *map(name, frame.columns.get_level_values(level))]
        for level in range(header_levels)
    ]
    if rows and levels:
        rows[-1][:levels] = frame.index.names
    labels = frame.index.to_frame().to_numpy(object)[:, :levels]
    cells = np.hstack([labels, frame.to_numpy(object)])
    cells[pd.isna(cells)] = ""
    cells[cells == ""] = None
    for row in cells.tolist():
        rows.append(row if row.count(None) < len(row) else [])
    return read_sheet(Sheet(rows, place, {}, {}, above=tuple(above)))
