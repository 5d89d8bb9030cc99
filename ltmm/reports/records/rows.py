"""Which of a list's rows are records, and which are its group headings, totals and notes."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from ltmm.reports.layout import indent_of
from ltmm.reports.records.columns import RawColumn
from ltmm.reports.records.kinds import ONLY_TOTAL, TOTAL, Holds
from ltmm.reports.stored import Sheet

_CARRIED = re.compile(
    r"(?i)^\W*(?:(?:beginning|opening|starting|closing|ending) balance"
    r"|(?:balance )?(?:brought|carried) forward"
    r"|balance (?:[bc]/[fd]|forward)|net (?:movement|change|income)|average|count)\b"
)
_WHOLE = re.compile(r"(?i)^(?:all\b|(?:consolidated|worldwide|global|group|company|overall|combined)$)")
_NEARLY_ALWAYS = 0.9
# By this share, a list's total may differ from the sum of its rows.
_SUM_TOLERANCE = 1e-3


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
    return any(own and np.isclose(own, rest, rtol=_SUM_TOLERANCE) for own, rest in sums)


def _unlabelled_totals(keys: list[RawColumn], amounts: list[np.ndarray], rows: np.ndarray) -> np.ndarray:
    """Whatever it says, a first or last row is a total if it is the sum of three or more others.

    That may be chance in one column, unless the row also lacks a field that the others have.
    """
    found = np.zeros_like(rows)
    for end in np.flatnonzero(rows)[[-1, 0]] if rows.sum() > 3 else []:
        own = np.arange(len(rows)) == end
        others = rows & ~own & ~found
        sums = [_adds_up(own, others, [values]) for values in amounts if not np.isnan(values[end])]
        usual = (key for key in keys if key.filled[others].mean() >= _NEARLY_ALWAYS)
        found[end] = sum(sums) > 1 or (sums == [True] and not all(key.fits(end) for key in usual))
    return found


def _totals(keys: list[RawColumn], amounts: list[np.ndarray], body: np.ndarray) -> np.ndarray:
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
    unnamed, positions = body & ~has_key, np.arange(len(body))
    final = np.flatnonzero(body & says_total).max(initial=-1)
    if _adds_up(positions == final, plain & (positions < final), amounts) and plain[:final].sum() > 1:
        totals[final] = True
    last = positions == (np.flatnonzero(body)[-1] if body.any() else -1)
    for candidates in (
        unnamed,
        unnamed & last,
        *worded,
        says_total & last,
        *(key.matches(_WHOLE) for key in keys[:1]),
    ):
        candidates = candidates & body & ~totals
        if candidates.any() and _adds_up(candidates, body & has_key & ~totals & ~candidates, amounts):
            totals |= candidates
    totals |= _unlabelled_totals(keys, amounts, body & ~totals)
    return totals | unnamed if len(keys) > 1 else totals


def _only_balances(columns: list[RawColumn], keys: list[RawColumn]) -> np.ndarray:
    """A bank statement dates its opening balance as it does its payments."""
    amounts = [column for column in columns if column.holds is Holds.AMOUNTS]
    moves = [column.filled for column in amounts if "balance" not in column.header.lower()]
    if not keys or not 0 < len(moves) < len(amounts):
        return np.zeros_like(columns[0].filled)
    return np.any([key.matches(_CARRIED) for key in keys], axis=0) & ~np.any(moves, axis=0)


def _under_the_total(
    keys: list[RawColumn], amounts: list[np.ndarray], records: np.ndarray, totals: np.ndarray
) -> np.ndarray:
    """The rows that go on from the total of the whole list: its shares, a provision, what is left."""
    positions = np.arange(len(records))
    last = np.flatnonzero(totals).max(initial=-1)
    above, below = records & (positions < last), records & (positions > last)
    is_grand = above.sum() > below.sum() > 0 and _adds_up(positions == last, above, amounts)
    if not is_grand:
        return np.zeros_like(records)
    # A record that was added later has all that the others have, and more than a name.
    usual = [key.filled for key in keys if key.filled[above].mean() >= _NEARLY_ALWAYS]
    return below & ~np.all(usual, axis=0) if len(usual) > 1 else below


def _closed_by(total: str) -> str:
    return TOTAL.sub("", total).strip(" -–:").lower()


def _groups(
    sheet: Sheet, columns: list[RawColumn], headings: np.ndarray, totals: np.ndarray
) -> list[np.ndarray]:
    """A heading holds until its total, or until another that is set no deeper."""
    nearest, outermost = np.full((2, len(headings)), "", dtype=object)
    marked = np.flatnonzero(headings | totals).tolist()
    stack: list[_Heading] = []
    last_record = -1
    firsts = [next(column for column in columns if column.filled[position]) for position in marked]
    names = [column for column in columns if column.holds is not Holds.AMOUNTS] or columns
    texts = [" ".join(column.text_at(n) for column in names if column.filled[n]) for n in marked]
    last_total = {_closed_by(text): n for n, text in zip(marked, texts, strict=True) if totals[n]}
    for position, following, column, text in zip(
        marked, [*marked[1:], len(headings)], firsts, texts, strict=True
    ):
        if totals[position]:
            closed = _closed_by(text)
            depths = [n for n, heading in enumerate(stack) if heading.name.lower() == closed]
            del stack[max(depths, default=len(stack)) :]
        else:
            indent = sheet.style(column.rows[position], column.number).indent
            depth = column.number, indent + indent_of(str(column.values[column.codes[position]]))
            is_open = stack and last_total.get(stack[-1].name.lower(), -1) > position
            if stack and not is_open and stack[-1].depth >= depth and stack[-1].position < last_record:
                sibling = stack.pop()
                while stack and sibling.depth > depth and stack[-1].depth >= depth:
                    stack.pop()
            stack.append(_Heading(text.rstrip(":"), depth, position))
        if any(column.filled[position + 1 : following].any() for column in columns):
            last_record = following - 1
        if stack:
            nearest[position:following], outermost[position:following] = stack[-1].name, stack[0].name
    return [nearest, outermost]


def sort_rows(sheet: Sheet, columns: list[RawColumn], amounts: list[np.ndarray]) -> Sorted:
    """`amounts` has the values of each column of amounts."""
    keys = [column for column in columns if column.holds is not Holds.AMOUNTS]
    cells = np.sum([column.filled for column in columns], axis=0)
    has_value = np.logical_or.reduce([cells < 0, *(~np.isnan(values) for values in amounts)])
    repeats_header = np.logical_and.reduce([column.is_header for column in columns if column.header])
    # A list that opens with an account's number and name has headings of two cells.
    first = np.argmax(cells > 0)
    opens_with_two = len(columns) > 3 and cells[first] == 2 and not has_value[first]
    lone = (cells > 0) & (cells <= (2 if opens_with_two else 1)) & ~has_value
    body = (cells > 0) & ~lone & ~repeats_header
    totals = _totals(keys, amounts, body)
    is_record = body & ~totals & ~_only_balances(columns, keys)
    notes = _under_the_total(keys, amounts, is_record, totals)
    if notes.any() and not lone[np.flatnonzero(totals)[-1] : notes.argmax()].any():
        is_record &= ~notes
    positions = np.flatnonzero(is_record)
    if not len(positions) or not lone[: positions[0]].any():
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
