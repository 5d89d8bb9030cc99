"""A report with its accounts down the middle: between the month and the year to date."""

from collections import Counter

from ltmm.quantities.amounts import is_amount
from ltmm.reports.layout import Cell

_LEAST_ROWS, _LEAST_ON_A_SIDE = 3, 2


def _middle(row: list[Cell]) -> int | None:
    """Where the row's only text stands, if it has figures on both sides."""
    texts = [n for n, cell in enumerate(row) if not cell.stored and not is_amount(cell.text)]
    has_sides = len(texts) == 1 and _LEAST_ON_A_SIDE <= texts[0] < len(row) - _LEAST_ON_A_SIDE
    return row[texts[0]].start if has_sides else None


def _is_mirrored(row: list[Cell], middle: int) -> bool:
    """Whether a header on the left comes again on the right, as no list's does."""
    texts = [cell for cell in row if not cell.stored]
    right = " ".join(cell.text for cell in texts if cell.start > middle)
    return any(cell.text in right for cell in texts if cell.end <= middle)


def _moved(row: list[Cell], middle: int) -> list[Cell]:
    names = [cell._replace(start=0, end=1) for cell in row if cell.start == middle]
    left = [cell._replace(start=cell.start + 1, end=cell.end + 1) for cell in row if cell.start < middle]
    is_a_title = len(row) == 1 and row[0].start < middle
    return row if is_a_title else [*names, *left, *(cell for cell in row if cell.start > middle)]


def with_names_first(rows: list[list[Cell]]) -> list[list[Cell]]:
    middles = Counter(_middle(row) for row in rows if sum(cell.stored for cell in row) > _LEAST_ON_A_SIDE)
    middle, count = max(middles.items(), key=lambda pair: pair[1], default=(None, 0))
    if middle is None or count < _LEAST_ROWS or not any(_is_mirrored(row, middle) for row in rows):
        return rows
    return [_moved(row, middle) for row in rows]
