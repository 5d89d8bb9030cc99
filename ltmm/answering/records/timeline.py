"""When each row of a list is, from a column of dates or from columns that name periods."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from ltmm.answering.records.columns import Column, Labels
from ltmm.answering.records.words import SPANS
from ltmm.quantities.periods import Calendar, Period
from ltmm.quantities.phrases import MONTHS, Phrase, phrases, without_periods

DAY, MONTH = "datetime64[D]", "datetime64[M]"
_MOST_PERIODS = 1000
# With fewer rows than this in a month, a month without any says nothing about what the list covers.
_DENSE = 3


def month_end(day: np.datetime64) -> np.datetime64:
    return (day.astype(MONTH) + 1).astype(DAY) - 1


def day_name(day: np.datetime64) -> str:
    return f"{day.item().day} {day.item():%B %Y}"


class Window(NamedTuple):
    """The days from the first to the last. An end that is None is open."""

    first: np.datetime64 | None
    last: np.datetime64 | None
    name: str
    is_instant: bool = False
    """Whether the question asks how things stood on the last day."""

    @property
    def months(self) -> int:
        """0 unless it is whole months."""
        if self.first is None or self.last is None or self.last != month_end(self.last):
            return 0
        first = self.first.astype(MONTH)
        return int((self.last.astype(MONTH) - first).astype(int)) + 1 if first == self.first else 0


def window_of(period: Period, calendar: Calendar) -> Window:
    months = 12 * (period.year + calendar.named_by_start - 1971) + calendar.last_month + period.month - 1
    end = np.datetime64(months, "M")
    last = month_end(end)
    if not period.length:
        return Window(None, last, day_name(last), is_instant=True)
    first = (end - period.length + 1).astype(DAY)
    if period.length == 1:
        return Window(first, last, f"{last.item():%B %Y}")
    if period.length not in (3, 6, 12) or period.month % period.length:
        return Window(first, last, f"{first.item():%B %Y} to {last.item():%B %Y}")
    return Window(first, last, str(period).replace("FY", "") if calendar.last_month == 12 else str(period))


@dataclass(eq=False)
class Timeline(Column):
    starts: np.ndarray = field(repr=False)
    ends: np.ndarray = field(repr=False)
    """Each row's first and last day, which are one for a transaction."""
    calendar: Calendar
    step: int = 0
    """The months of its shortest periods, or 0 if its rows have days."""
    happened: np.ndarray | None = field(default=None, repr=False)
    """Which rows are actual figures, where a budget runs on beyond them."""

    @cached_property
    def first(self) -> np.datetime64:
        """It is taken to cover whole months."""
        return np.nanmin(self.starts).astype(MONTH).astype(DAY)

    @cached_property
    def last(self) -> np.datetime64:
        return month_end(np.nanmax(self.ends))

    @cached_property
    def latest(self) -> np.datetime64:
        """That from which `this year` and `year to date` count."""
        return self.last if self.happened is None else month_end(np.nanmax(self.ends[self.happened]))

    @cached_property
    def whole(self) -> Window:
        return Window(self.first, self.last, f"{self.first.item():%B %Y} to {self.last.item():%B %Y}")

    @cached_property
    def is_dense(self) -> bool:
        return bool(self.step) or len(self.ends) >= _DENSE * self.whole.months

    @cached_property
    def lengths(self) -> np.ndarray:
        """Each row's months."""
        return (self.ends.astype(MONTH) - self.starts.astype(MONTH)).astype(int) + 1

    def period_at(self, day: np.datetime64, length: int) -> Period:
        """The month, quarter or year that a day is in."""
        month = self.calendar.period(month_end(day).item(), length)
        return month.earlier(-(-month.month % length))

    def holds(self, window: Window) -> np.ndarray:
        first = self.first if window.first is None else window.first
        return (self.starts >= first) & (self.ends <= (self.last if window.last is None else window.last))

    def overlaps(self, window: Window) -> bool:
        is_before = window.last is not None and window.last < self.first
        return not (is_before or (window.first is not None and window.first > self.last))

    def covers(self, window: Window) -> bool:
        is_early = window.first is not None and window.first < self.first
        return self.overlaps(window) and not (is_early or (window.last is not None and window.last > self.last))


def of_dates(name: str, dates: pd.Series, calendar: Calendar, may_be_periods: bool) -> Timeline:
    """Dates that are all the first or the last of a month may stand for months, quarters or years."""
    days = dates.to_numpy().astype(DAY)
    distinct = pd.unique(days[~np.isnat(days)]).astype(DAY)
    months = np.unique(distinct.astype(MONTH))
    are_starts = bool((distinct == distinct.astype(MONTH)).all())
    are_ends = bool((distinct + 1 == (distinct + 1).astype(MONTH)).all())
    if not (may_be_periods and len(months) > 1 and (are_starts or are_ends)):
        return Timeline(name, days, days, calendar)
    gap = int(np.gcd.reduce(np.diff(months).astype(int)))
    step = gap if gap in (3, 6, 12) else 1
    firsts = days.astype(MONTH) - (0 if are_starts else step - 1)
    return Timeline(name, firsts.astype(DAY), (firsts + step).astype(DAY) - 1, calendar, step)


def _as_words(column: Labels, value: str) -> str:
    """A bare number is whatever the header says, and `2024-03` is a month."""
    digits = "".join(filter(str.isalnum, value)).upper()
    year, month = digits[:4], digits[4:].lstrip("MP")
    is_fiscal = column.says("fiscal")
    if year.isdigit() and month.isdigit() and 1 <= int(month) <= 12 and not phrases(value)[1:]:
        return f"{MONTHS[int(month) - 1]} {year}"
    if value.isdigit() and SPANS["quarter"].within(column.key) and len(value) == 1:
        return f"Q{value}"
    if value.isdigit() and SPANS["month"].within(column.key) and 1 <= int(value) <= 12 and not is_fiscal:
        return f"in {MONTHS[int(value) - 1]}"
    return f"FY{value}" if is_fiscal and value[0].isdigit() else value


def _phrases(column: Labels) -> list[Phrase] | None:
    """One for each value, if they all name periods."""
    if len(column.values) > _MOST_PERIODS or (column.is_identifier and not column.says("period")):
        is_dated = all(not value.isdigit() and phrases(value) for value in column.values[:_MOST_PERIODS])
        if not is_dated or len(column.values) > _MOST_PERIODS:
            return None
    found = []
    for value in column.values:
        text = _as_words(column, value)
        if len(phrases(text)) != 1 or without_periods(text).strip(" -_/.") not in ("", "in"):
            return None
        found.append(phrases(text)[0])
    return found


def _of_phrases(columns: Sequence[tuple[Labels, list[Phrase]]], calendar: Calendar) -> Timeline:
    """The first column has the finest part, and the others complete it."""
    combinations, rows = np.unique([column.codes for column, _ in columns], axis=1, return_inverse=True)
    windows = []
    for codes in combinations.T:
        parts = [own[code] for (_, own), code in zip(columns, codes, strict=True) if code >= 0]
        phrase = parts[0].filled_from(parts[-1]) if parts else Phrase()
        _, _, year, month, length = calendar.mention(phrase._replace(day=None))
        period = Period(year or date.min.year, month or 12, length or (1 if phrase.month else 12))
        windows.append(window_of(period, calendar) if year else Window(None, None, ""))
    starts, ends = (np.array([window[side] for window in windows], dtype=DAY)[rows.ravel()] for side in (0, 1))
    name = " and ".join(column.name for column, _ in columns)
    return Timeline(name, starts, ends, calendar, min(window.months for window in windows if window.months))


def of_labels(labels: Sequence[Labels], calendar: Calendar) -> Iterator[tuple[Timeline, list[Labels]]]:
    """The timelines that columns such as `Period`, or `Year` and `Month`, give, each with those columns."""
    named = [(column, found) for column in labels if (found := _phrases(column))]
    years = [one for one in named if all(phrase.year and phrase.is_bare_year for phrase in one[1])]
    parts = [one for one in named if not any(phrase.year for phrase in one[1])]
    parts.sort(key=lambda one: not one[1][0].month)
    whole = [one for one in named if all(phrase.year for phrase in one[1]) and one not in years]
    for one in whole:
        yield _of_phrases([one], calendar), [one[0]]
    for year in years:
        yield _of_phrases([*parts[:1], year], calendar), [year[0], *(column for column, _ in parts)]
