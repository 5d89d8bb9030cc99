"""Which of a list's rows are records, and which are its group headings, totals and notes."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from ltmm.reports.layout import indent_of
from ltmm.reports.records.columns import Column
from ltmm.reports.records.kinds import ONLY_TOTAL, TOTAL, Holds
from ltmm.reports.stored import Sheet

_CARRIED = re.compile(
    r"(?i)\W*(?:(?:beginning|opening|starting|closing|ending) balance"
    r"|(?:balance )?(?:brought|carried) forward"
    r"|balance (?:[bc]/[fd]|forward)|net (?:movement|change|income)|average|count)\b"
)
_NEARLY_ALWAYS = 0.9


class Sorted(NamedTuple):
    is_record: np.ndarray
    groups: list[np.ndarray]
    """Each row's nearest heading, then its outermost if any are nested. Empty without headings."""


class _Heading(NamedTuple):
    name: str
    depth: tuple[int, float]
    position: int


def _adds_up(candidates: np.ndarray, others: np.ndarray, amounts: list[np.ndarray]) -> bool:
    """Whether in some column the candidates come to what the other rows do."""
    sums = ((np.nansum(values[candidates]), np.nansum(values[others])) for values in amounts)
    return any(own and np.isclose(own, rest, rtol=1e-3) for own, rest in sums)


def _totals(keys: list[Column], amounts: list[np.ndarray], body: np.ndarray) -> np.ndarray:
    """A total lacks something that records have, or adds them up. `Total Tools Ltd` does neither."""
    nowhere = np.zeros(len(body), bool)
    worded = [key.matches(TOTAL) for key in keys]
    says_total = np.logical_or.reduce([nowhere, *worded])
    says_carried = np.logical_or.reduce([nowhere, *(key.matches(_CARRIED) for key in keys)])
    has_key = np.logical_or.reduce([~nowhere if not keys else nowhere, *(key.filled for key in keys)])
    plain = body & has_key & ~says_total & ~says_carried
    lacks_key = nowhere.copy()
    for key, says in zip(keys, worded, strict=True):
        if plain.any() and key.filled[plain].mean() >= _NEARLY_ALWAYS:
            lacks_key |= ~key.filled | (says if key.holds is not Holds.TEXT else nowhere)
    totals = body & (says_total | says_carried) & lacks_key
    if len(keys) == 1:
        totals |= body & keys[0].matches(ONLY_TOTAL)
    unnamed = body & ~has_key
    last = np.arange(len(body)) == (np.flatnonzero(body)[-1] if body.any() else -1)
    for candidates in unnamed, unnamed & last, *worded, says_total & last:
        candidates = candidates & body & ~totals
        if candidates.any() and _adds_up(candidates, body & has_key & ~totals & ~candidates, amounts):
            totals |= candidates
    return totals | unnamed if len(keys) > 1 else totals


def _groups(
    sheet: Sheet, columns: list[Column], headings: np.ndarray, totals: np.ndarray
) -> list[np.ndarray]:
    """A heading holds until its total, or until another that is set no deeper."""
    nearest, outermost = np.full((2, len(headings)), "", dtype=object)
    marked = np.flatnonzero(headings | totals).tolist()
    stack: list[_Heading] = []
    last_record = -1
    for position, following in zip(marked, [*marked[1:], len(headings)], strict=True):
        column = next(column for column in columns if column.filled[position])
        text = column.texts[column.codes[position]]
        if totals[position]:
            closed = TOTAL.sub("", text).lower()
            names = [heading.name.lower() for heading in stack]
            if closed in names:
                del stack[len(names) - 1 - names[::-1].index(closed) :]
        else:
            indent = sheet.style(column.rows[position], column.number).indent
            depth = column.number, indent + indent_of(str(column.values[column.codes[position]]))
            if stack and stack[-1].depth >= depth and stack[-1].position < last_record:
                sibling = stack.pop()
                while stack and sibling.depth > depth and stack[-1].depth >= depth:
                    stack.pop()
            stack.append(_Heading(text.rstrip(":"), depth, position))
        if any(column.filled[position + 1 : following].any() for column in columns):
            last_record = following - 1
        if stack:
            nearest[position:following], outermost[position:following] = stack[-1].name, stack[0].name
    return [nearest, outermost]


def sort_rows(sheet: Sheet, columns: list[Column], amounts: list[np.ndarray]) -> Sorted:
    """`amounts` has the values of each column of amounts."""
    keys = [column for column in columns if column.holds is not Holds.AMOUNTS]
    cells = np.sum([column.filled for column in columns], axis=0)
    has_value = np.logical_or.reduce([cells < 0, *(~np.isnan(values) for values in amounts)])
    repeats_header = np.logical_and.reduce([column.is_header for column in columns if column.header])
    lone = (cells == 1) & ~has_value
    body = (cells > 0) & ~lone & ~repeats_header
    totals = _totals(keys, amounts, body)
    is_record = body & ~totals
    positions = np.flatnonzero(is_record)
    if not len(positions):
        return Sorted(is_record, [])
    if not lone[: positions[0]].any():
        return Sorted(is_record, [])
    closes = lone & np.logical_or.reduce([cells < 0, *(key.matches(TOTAL) for key in keys)])
    opens_records = np.roll(is_record, -1)
    closes &= ~opens_records
    nearest, outermost = _groups(sheet, columns, lone & ~closes, totals | closes)
    is_nested = (nearest != outermost)[is_record].any()
    return Sorted(is_record, [nearest, outermost] if is_nested else [nearest])


def fill_down(frame: pd.DataFrame) -> None:
    """Journals and pivot tables print a date or a name only on the first of its rows."""
    above = None
    for name in frame.columns:
        column = frame[name]
        filled = column.notna()
        if pd.api.types.is_float_dtype(column) or not filled.iloc[0] or filled.mean() >= _NEARLY_ALWAYS:
            return
        if above is not None and not filled[above].all():
            return
        if not pd.api.types.is_datetime64_dtype(column) and (column == column.shift()).any():
            return  # It does repeat its values, so an empty cell is empty.
        frame[name], above = column.ffill(), filled
