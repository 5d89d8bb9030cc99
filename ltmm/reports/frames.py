"""DataFrames."""

import re
from typing import Any

import pandas as pd

from ltmm.errors import LtmmError
from ltmm.reports.layout import MAX_CELLS, Grid, check_limit
from ltmm.reports.stored import stored_cell


def _is_missing(value: Any) -> bool:
    return pd.api.types.is_scalar(value) and pd.isna(value)


def read_frame(frame: object, place: str) -> Grid:
    """The index is part of the table, unless it only numbers the rows. The same goes for the columns."""
    if not isinstance(frame, pd.DataFrame):
        raise LtmmError(f"must be a path, a DataFrame or a list of either, not {type(frame).__name__}")
    check_limit(frame.size, MAX_CELLS, "cells")

    def only_counts(index: pd.Index) -> bool:
        return index.name is None and pd.api.types.is_integer_dtype(index) and not 1950 <= index.min() <= 2069

    def name(label: Any) -> Any:
        return None if re.match(r"Unnamed: \d", str(label)) else label

    levels = 0 if only_counts(frame.index) else frame.index.nlevels
    header_levels = 0 if only_counts(frame.columns) else frame.columns.nlevels
    rows = [
        [*[None] * levels, *map(name, frame.columns.get_level_values(level))]
        for level in range(header_levels)
    ]
    for labels, *values in frame.itertuples(name=None):
        rows.append([*(labels if levels > 1 else [labels] * levels), *values])
    cells = (
        [stored_cell(value, i, i + 1) for i, value in enumerate(row) if not _is_missing(value)]
        for row in rows
    )
    return Grid([[cell for cell in row if cell.text] for row in cells], place)
