"""Rows over a sheet's figures that look like data: its settings, and the rows of a model's timeline."""

import re
from itertools import groupby

from ltmm.quantities.amounts import is_amount, is_year
from ltmm.quantities.phrases import phrases
from ltmm.reports.books.scenarios import is_only_scenarios
from ltmm.reports.books.starred import with_noted_scenarios
from ltmm.reports.dates import is_only_period
from ltmm.reports.layout import Cell, GridRow

_WHEN = r"(?:(?:fiscal|financial|reporting|report|current|calendar) )?(?:year|fy|period|month|quarter|date)"
_SETTING = re.compile(
    rf"(?i)(?:{_WHEN}(?: end\w*)?|as (?:at|of)|company|entity|(?:reporting )?currency|units?|scale|scenario"
    r"|version|basis|department|cost cent\w+|prepared (?:by|on)):?"
)
_OF_THE_TIMELINE = re.compile(
    rf"(?i){_WHEN}(?: (?:start\w*|begin\w*|end\w*|#|no\.?|number|index|counter|type))?"
    r"|(?:start|end)(?: date)?|status|scenario|type"
)
_START = re.compile(r"(?i)\b(?:start|begin)")
_LEAST_PERIODS = 3


def _is_a_setting(row: GridRow, left: int) -> bool:
    """Further right than the row names, `Month | Year to date` is a header."""
    if len(row) != 2 or not _SETTING.fullmatch(row[0].text):
        return False
    if row[0].start > left and not row[0].text.endswith(":"):
        return False
    value = row[1].text
    return not is_amount(value) or is_year(value) or (value.isdecimal() and len(value) <= 2) or "000" in value


def with_settings_as_titles(rows: list[GridRow]) -> list[GridRow]:
    """`Period: | June 2025` is one line. Without its colon, it may be the header of a single column."""
    left = min((row[0].start for row in rows if row), default=0)
    top = next((n for n, row in enumerate(rows) if len(row) > 1 and not _is_a_setting(row, left)), len(rows))
    is_wide = top == len(rows) or len(rows[top]) > 2 or not rows[top - 1]

    def joined(name: Cell, value: Cell) -> Cell:
        is_when = re.match(_WHEN, name.text.lower())
        return name._replace(text=f"{name.text.rstrip(':')}{'' if is_when else ':'} {value.text}")

    return [
        [joined(*row)] if n < top and len(row) == 2 and (is_wide or row[0].text.endswith(":")) else row
        for n, row in enumerate(rows)
    ]


def _is_named(row: GridRow) -> bool:
    name = row[0].text
    return bool(_OF_THE_TIMELINE.fullmatch(name)) or (is_only_scenarios(name) and "/" in name)


def _values(row: GridRow) -> GridRow:
    return row[1:] if row and _is_named(row) else row


def _is_a_counter(row: GridRow) -> bool:
    texts = [cell.text.removeprefix("Month ") for cell in _values(row)]
    return texts == [str(n) for n in range(1, len(texts) + 1)]


def _is_of_the_timeline(row: GridRow) -> bool:
    values = _values(row)
    says_when = all(is_only_period(cell.text) or is_only_scenarios(cell.text) for cell in values)
    return len(values) >= _LEAST_PERIODS and (says_when or _is_a_counter(row))


def _has_months(row: GridRow) -> bool:
    return all(any(phrase.month for phrase in phrases(cell.text)) for cell in _values(row))


def _as_one_header(run: list[GridRow]) -> list[GridRow]:
    dated = list(filter(_has_months, run))
    if not dated or len({_values(row)[0].start for row in run}) > 1:
        return run
    starts = [row for row in dated if _START.search(row[0].text)] if len(dated) > 1 else []
    kept = [row for row in run if not _is_a_counter(row) and row not in starts[: len(dated) - 1]]
    return kept[:1] + list(map(_values, kept[1:]))


def with_one_timeline(rows: list[GridRow]) -> list[GridRow]:
    """A model has a row each for its periods' numbers, starts, ends, years and scenarios.

    A footnote may give the scenario instead.
    """
    runs = ((is_timeline, list(run)) for is_timeline, run in groupby(rows, _is_of_the_timeline))
    rows = [row for is_timeline, run in runs for row in (_as_one_header(run) if is_timeline else run)]
    return with_noted_scenarios(rows)
