"""When each row of a list is."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np

from ltmm.answering.plans.plan import NotFound
from ltmm.answering.records.columns import ListColumn
from ltmm.quantities.periods import Calendar, Period

DAY, MONTH = "datetime64[D]", "datetime64[M]"
# With fewer rows than this in a month, a month without any says nothing about what the list covers.
_DENSE = 3


def month_end(day: np.datetime64) -> np.datetime64:
    return (day.astype(MONTH) + 1).astype(DAY) - 1


def as_date(day: np.datetime64) -> date:
    return cast(date, day.item())


def day_name(day: np.datetime64) -> str:
    return f"{as_date(day).day} {as_date(day):%B %Y}"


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
    year, month = calendar.month_of(period)
    end = np.datetime64(f"{year:04}-{month:02}")
    last = month_end(end)
    if not period.length:
        return Window(None, last, day_name(last), is_instant=True)
    first = (end - period.length + 1).astype(DAY)
    name = calendar.name(period)
    return Window(first, last, name.replace("FY", "") if calendar.last_month == 12 else name)


@dataclass(eq=False)
class TimeColumn(ListColumn):
    starts: np.ndarray = field(repr=False)
    ends: np.ndarray = field(repr=False)
    """Each row's first and last day, which are one for a transaction."""
    calendar: Calendar
    step: int = 0
    """The months of its shortest periods, or 0 if its rows have days."""
    has_dates: bool = False
    """Whether it names days or months of the calendar, whatever the company's year."""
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

    @property
    def span(self) -> str:
        """The word for its periods."""
        return "month" if self.step < 3 else "quarter" if self.step == 3 else "year"

    @cached_property
    def is_dense(self) -> bool:
        return bool(self.step) or len(self.ends) >= _DENSE * self.whole.months

    @cached_property
    def lengths(self) -> np.ndarray:
        """Each row's months."""
        return (self.ends.astype(MONTH) - self.starts.astype(MONTH)).astype(int) + 1

    def period_at(self, day: np.datetime64, length: int) -> Period:
        """The month, quarter or year that a day is in."""
        month = self.calendar.period(as_date(month_end(day)), length)
        return month.earlier(-(-month.month % length))

    def holds(self, window: Window) -> np.ndarray:
        first = self.first if window.first is None else window.first
        return (self.starts >= first) & (self.ends <= (self.last if window.last is None else window.last))

    def overlaps(self, window: Window) -> bool:
        is_before = window.last is not None and window.last < self.first
        return not (is_before or (window.first is not None and window.first > self.last))

    def check(self, window: Window) -> None:
        """A period that the list does not cover is no zero."""
        if not self.overlaps(window):
            raise NotFound(f"the list covers {self.whole.name}, and not {window.name}")

    def covers(self, window: Window) -> bool:
        is_early = window.first is not None and window.first < self.first
        return self.overlaps(window) and not (
            is_early or (window.last is not None and window.last > self.last)
        )
