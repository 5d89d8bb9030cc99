"""Mending a grid's cells before its tables are looked for, so that each holds one name, header or figure."""

import re
from itertools import pairwise

from ltmm.quantities.amounts import is_amount, is_year
from ltmm.quantities.units import CURRENCY
from ltmm.reports.columns import Row, names_periods
from ltmm.reports.layout import POINTS_PER_SPACE, Cell

INDENT = 3 * POINTS_PER_SPACE
"""One level, in points."""
_OPENS = re.compile(rf"(?:{CURRENCY}|\(| ){{1,4}}")
_CLOSES = re.compile(r"[)% ]{1,4}|\)? ?(?:bps?|p?pts?\.?|x|¢)|[*†‡]{1,3}|\([a-z]\)")
_COUNTS_MONTHS = re.compile(r"(?i)(?:fiscal )?(?:month|period)")
_LEAST_MONTHS = 3
_BUDGET_YEAR = re.compile(r"20[0-6]\dB")
_SPACED_YEAR = re.compile(r"(?:1 9|2 0) \d \d")


def _closed_up(row: Row) -> Row:
    """A year that was set with spaced letters comes as `2 0 1 8`."""
    return [
        cell._replace(text=cell.text.replace(" ", "")) if _SPACED_YEAR.fullmatch(cell.text) else cell
        for cell in row
    ]


def _with_month_numbers(row: Row) -> Row:
    """A header of months may look like figures: `202501 | 202502`, or `Month | 1 | 2 | 3`."""
    numbers = [int(cell.text) for cell in row if cell.text.isdecimal() and len(cell.text) <= len("202501")]
    if len(numbers) < _LEAST_MONTHS:
        return row
    if _COUNTS_MONTHS.fullmatch(row[0].text) and numbers == list(range(1, len(numbers) + 1)):
        return [cell._replace(text=f"Month {cell.text}") if cell.text.isdecimal() else cell for cell in row]
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    if steps <= {1, 202501 - 202412} and all(is_year(str(n // 100)) and 1 <= n % 100 <= 12 for n in numbers):
        return [c._replace(text=f"{c.text[:4]}-{c.text[4:]}") if c.text.isdecimal() else c for c in row]
    return row


def _with_budget_years(row: Row) -> Row:
    """Beside other years, `2026B` is a budget and not so many billions."""
    if not any(_BUDGET_YEAR.fullmatch(cell.text) for cell in row) or not names_periods(row[1:] or row):
        return row
    return [
        cell._replace(text=f"FY{cell.text}") if _BUDGET_YEAR.fullmatch(cell.text) else cell for cell in row
    ]


def _glued(row: Row) -> Row:
    """Filings give `$`, `)` and `%` cells of their own."""
    glued: Row = []
    for cell in row:
        last = glued[-1] if glued else None
        closes = last and _CLOSES.fullmatch(cell.text) and is_amount(last.text) and not is_year(last.text)
        if last and (closes or (_OPENS.fullmatch(last.text) and is_amount(last.text + cell.text))):
            number = last if closes else cell
            glued[-1] = number._replace(text=last.text + cell.text, start=last.start, end=cell.end)
        else:
            glued.append(cell)
    return glued


def is_figure(cell: Cell) -> bool:
    return is_amount(cell.text) and not is_year(cell.text)


def has_figures(row: Row) -> bool:
    return any(map(is_figure, row[1:]))


def _with_names_in_one_column(rows: list[Row]) -> list[Row]:
    """Accounting programs indent a name by putting it a column further right."""
    body = [row for row in rows if has_figures(row)]
    if not body or any(cell.end - cell.start > 1 for row in body for cell in row):
        return rows
    edge = min(next(filter(is_figure, row)).start for row in body)
    if any(row[1].start < edge for row in rows if len(row) > 1):
        return rows
    return [
        [row[0]._replace(start=0, end=1, indent=row[0].indent + INDENT * row[0].start), *row[1:]]
        if row and row[0].end <= edge
        else row
        for row in rows
    ]


def mended(rows: list[Row]) -> list[Row]:
    return _with_names_in_one_column(
        [_glued(_with_budget_years(_with_month_numbers(_closed_up(row)))) for row in rows]
    )
