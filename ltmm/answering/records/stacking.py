"""Sheets that continue one another, such as one for each month, as one list."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import pandas as pd

from ltmm.answering.records.unpivoting import unpivoted
from ltmm.answering.records.words import HEADERS, VALUES, is_a_place, key
from ltmm.quantities.phrases import phrases, without_periods
from ltmm.reports.figures import Records

SHEET, AS_AT = "Sheet", "As at"
"""The columns that are added: where a row is from, and the day on which it stood so."""
# A column of notes or discounts may be empty on one sheet, which then lacks it.
_MOST_COLUMNS = 0.75


def stated_day(records: Records) -> pd.Timestamp | None:
    """The last day that the list's title names, or else its sheet."""
    for text in records.title, records.sheet:
        named = (f"{one.year}-{one.month}-{one.day}" for one in phrases(text) if one.day and one.year)
        if days := [day for one in named if not pd.isna(day := pd.to_datetime(one, errors="coerce"))]:
            return max(days)
    return None


def _position_on(records: Records) -> pd.Timestamp | None:
    """The day of a list of what is owed or held, whose rows are balances and not events."""
    words = key(f"{records.title} {records.sheet}")
    is_position = HEADERS["open items"].within(words) or HEADERS["position"].within(words)
    is_of_a_span = re.search(r"(?i)\b(?:ended|ending|from|\d{4} (?:to|[-–]) \d)", records.title)
    # A title may date only the stock that stands beside a period's sales.
    has_sales = any(HEADERS["trade"].within(key(name)) for name in records.units)
    is_position &= not (is_of_a_span or has_sales or AS_AT in records.frame)
    return stated_day(records) if is_position else None


def _are_in_sequence(lists: list[Records]) -> bool:
    """Whether their dates do not overlap."""
    dated = [records.frame.select_dtypes("datetime") for records in lists]
    if any(dates.empty for dates in dated):
        return False
    spans = sorted((dates.iloc[:, 0].min(), dates.iloc[:, 0].max()) for dates in dated)
    return all(first[1] < second[0] for first, second in pairwise(spans))


def _are_of_places(lists: list[Records]) -> bool:
    """Whether each is named for a region. One that repeats another's rows may be its whole, or its copy."""
    if not all(is_a_place(key(records.sheet)) for records in lists):
        return False
    rows = pd.concat(records.frame.drop_duplicates() for records in lists)
    repeated = rows.dropna(axis="columns").duplicated().sum()
    return bool(2 * repeated < min(len(records.frame) for records in lists))


def _are_parts(lists: list[Records]) -> bool:
    """`Sales` and `Purchases`, or `Final` and `Draft`, may look alike and must not be added."""
    sheets = [records.sheet for records in lists]
    are_periods = all(phrases(sheet) and not without_periods(sheet).strip(" -_") for sheet in sheets)
    are_scenarios = all(
        key(sheet) in VALUES["actual"] or key(sheet) in VALUES["scenario"] for sheet in sheets
    )
    is_named = len(set(sheets)) == len(sheets) and not any(SHEET in records.frame for records in lists)
    return is_named and (are_periods or are_scenarios or _are_of_places(lists) or _are_in_sequence(lists))


def _sheet_name(records: Records) -> str:
    """`Jul 25` may be a day, until the title says `July 2025`."""
    own = phrases(records.sheet)
    months = (one for one in phrases(records.title) if one.year and one.month and not (one.day or one.length))
    stated = next((one for one in months if own and one.month == own[0].month), None)
    return records.title[stated.start : stated.end] if stated else records.sheet


def _joined(lists: list[Records], column: str, values: list) -> Records:
    frames = (records.frame.assign(**{column: value}) for records, value in zip(lists, values, strict=True))
    units = {name: unit for records in reversed(lists) for name, unit in records.units.items()}
    sheets = ", ".join(records.sheet for records in lists)
    return replace(lists[0], frame=pd.concat(frames), units=units, sheet=sheets)


def _of_one_layout(lists: list[Records]) -> list[Records]:
    days = [_position_on(records) for records in lists]
    is_dated = not lists[0].frame.select_dtypes("datetime").empty
    if None not in days and len(set(days)) == len(days) and (len(lists) > 1 or not is_dated):
        return [_joined(lists, AS_AT, days)]
    if len(lists) > 1 and _are_parts(lists):
        return [_joined(lists, SHEET, list(map(_sheet_name, lists)))]
    return lists


def _layout(records: Records) -> dict[object, str]:
    """Each column's header, by what it is whatever its case, spacing or place."""
    frame = records.frame
    found: dict[object, str] = {}
    for name in frame:
        unit = records.units[name]._replace(scale=1) if name in records.units else None
        column = re.sub(r"[\s_.:]", "", name.lower()), str(frame[name].dtype), unit
        found[name if column in found else column] = name
    return found


def _headed_as(records: Records, model: Records) -> Records:
    own = _layout(records)
    names = {own[column]: name for column, name in _layout(model).items() if column in own}
    units = {names[name]: unit for name, unit in records.units.items()}
    return replace(records, frame=records.frame[list(names)].rename(columns=names), units=units)


def _by_layout(lists: list[Records], share: float) -> dict[Records, list[Records]]:
    """Each under the widest list of its file that has all its columns, if they are that share of them."""
    layouts = {records: set(_layout(records)) for records in lists}
    widest = sorted(lists, key=lambda records: -len(layouts[records]))
    found = defaultdict(list)
    for records, own in layouts.items():
        wider = (one for one in widest if one.document is records.document and own <= layouts[one])
        model = next(one for one in wider if len(own) >= share * len(layouts[one]))
        found[model].append(records)
    return found


def _stacked(lists: list[Records], share: float) -> Iterator[Records]:
    for model, own in _by_layout(lists, share).items():
        found = _of_one_layout([_headed_as(records, model) for records in own])
        yield from _stacked(own, 1) if len(found) > 1 and share < 1 else found


def stacked(lists: list[Records]) -> list[Records]:
    return list(_stacked(list(map(unpivoted, lists)), _MOST_COLUMNS))
