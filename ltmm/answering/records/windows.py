"""A question's periods as the days of a list."""

from dataclasses import replace

import numpy as np

from ltmm.answering.plans.plan import NotFound
from ltmm.answering.question.timing import MONTHS_OF, Clock, Timing
from ltmm.answering.records.timeline import (
    DAY,
    MONTH,
    TimeColumn,
    Window,
    as_date,
    day_name,
    month_end,
    window_of,
)
from ltmm.quantities.periods import YEAR_TO_DATE, Calendar
from ltmm.quantities.phrases import Phrase

When = tuple[Window, ...]
"""Empty for the whole list."""
_MONDAY = np.datetime64("1970-01-05")


def joined(first: Window, last: Window) -> Window:
    return Window(
        first.last if first.first is None else first.first, last.last, f"{first.name} to {last.name}"
    )


def is_within(window: Window, outer: Window) -> bool:
    is_after = outer.first is None or (window.first is not None and window.first >= outer.first)
    return bool(is_after and (outer.last is None or (window.last is not None and window.last <= outer.last)))


def _of_day(day: np.datetime64) -> Window:
    return Window(day, day, day_name(day))


class Almanac:
    def __init__(self, timeline: TimeColumn) -> None:
        self.timeline = timeline

    @classmethod
    def of(cls, timeline: TimeColumn | None) -> "Almanac":
        if timeline is None:
            raise NotFound("the list has no dates or periods")
        return cls(timeline)

    def _calendar(self, timing: Timing) -> Calendar:
        """Where rows have dates, `2024` is the calendar's year, and only `FY24` or `Q1` is the company's."""
        is_plain = timing.phrases and all(one.is_bare_year and not one.fiscal for one in timing.phrases)
        return Calendar() if is_plain and self.timeline.has_dates else self.timeline.calendar

    def _clock(self, timing: Timing) -> Clock:
        calendar = self._calendar(timing)
        return Clock(calendar, calendar.period(as_date(self.timeline.latest), self.timeline.step or 1))

    def _day(self, phrase: Phrase, timing: Timing) -> Window:
        last = as_date(self.timeline.latest)
        named = next((other.year for other in (phrase, *reversed(timing.phrases)) if other.year), None)
        is_still_to_come = (phrase.month or 0) > last.month
        year = named or (last.year - 1 if is_still_to_come else last.year)
        try:
            day = np.datetime64(f"{year}-{phrase.month:02}-{phrase.day:02}")
        except ValueError:
            raise NotFound("the question names a day that does not exist") from None
        if not self.timeline.step:
            return Window(None, day, day_name(day), True) if phrase.instant else _of_day(day)
        if day not in (month_end(day), day.astype(MONTH)):
            raise NotFound("the list has figures for whole periods, and not for days")
        return window_of(self.timeline.period_at(day, self.timeline.step), self.timeline.calendar)

    def named(self, timing: Timing) -> list[Window]:
        """In order of time."""
        timeline, clock = self.timeline, self._clock(timing)
        days = [one for one in timing.phrases if one.day and one.length is None]
        if days:
            rest = replace(timing, phrases=tuple(one for one in timing.phrases if one not in days))
            found = [self._day(one, timing) for one in days] + self.named(rest)
            return sorted(found, key=lambda window: window.last or timeline.last)
        if [one._replace(start=0, end=0) for one in timing.phrases] == [Phrase(length=timeline.whole.months)]:
            return [timeline.whole]
        periods = clock.named(timing)
        windows = [window_of(period, clock.calendar) for period in periods]
        is_undated = not any(one.year or one.length == YEAR_TO_DATE for one in timing.phrases)
        if is_undated and not all(map(timeline.overlaps, windows)):
            earlier = [window_of(period.earlier(12), clock.calendar) for period in periods]
            return earlier if all(map(timeline.overlaps, earlier)) else windows
        return windows

    def _relative(self, timing: Timing) -> list[Window]:
        """`This year`, `last quarter` and `the last two years` count back from the list's end."""
        timeline, length = self.timeline, timing.length or 12
        current = timeline.period_at(timeline.latest, length)
        is_whole = window_of(current, timeline.calendar).last == timeline.latest
        if timing.count:
            end = current.earlier(0 if is_whole else length)
            periods = [end.earlier(length * back) for back in reversed(range(timing.count))]
        else:
            periods = [current.earlier(0 if timing.is_last_year and is_whole else timing.months_back)]
        if not (is_whole or timing.count or timing.months_back):
            periods = [timeline.period_at(timeline.latest, 1)._replace(length=self._months_into(length))]
        return [window_of(period, timeline.calendar) for period in periods]

    def _months_into(self, length: int) -> int:
        return (self.timeline.period_at(self.timeline.latest, 1).month - 1) % length + 1

    def earlier(self, window: Window, months: int) -> Window:
        if window.last is None or not (window.months or window.is_instant):
            raise NotFound("the question does not say what its days are compared with")
        period = self.timeline.calendar.period(as_date(month_end(window.last)), window.months)
        return window_of(period.earlier(months), self.timeline.calendar)

    def phrase_of(self, window: Window) -> Phrase:
        """Words that name a window of whole months."""
        assert window.last is not None
        period = self.timeline.calendar.period(as_date(window.last), window.months)
        return Phrase(year=period.year, fiscal_month=period.month, length=period.length, fiscal=True)

    def single(self, timing: Timing) -> When:
        is_dated = any(phrase.year for phrase in timing.phrases)
        if (timing.shift and not timing.phrases) or (timing.months_back and is_dated):
            raise NotFound("the question's periods do not fit what it asks for")
        if not timing.phrases and not (timing.length or timing.months_back or timing.is_opening):
            return ()
        windows = self.named(timing) if timing.phrases else self._relative(timing)
        if timing.phrases and timing.months_back:
            windows = [self.earlier(window, timing.months_back) for window in windows]
        if timing.is_opening and (first := windows[0].first) is not None:
            return (Window(None, first - 1, f"the start of {windows[0].name}", True),)
        if len(windows) > 1 and (timing.is_range or timing.count):
            return (joined(windows[0], windows[-1]),)
        return tuple(windows)

    def pair(self, timing: Timing, is_sequential: bool, from_opening: bool) -> tuple[Window, Window]:
        """The earlier and the later. One alone is compared with a year before, if the list has that."""
        timeline = self.timeline
        windows = self.named(timing) if timing.phrases else []
        if len(windows) == 4:
            return joined(*windows[:2]), joined(*windows[2:])
        if len(windows) == 2:
            return windows[0], windows[1]
        if len(windows) > 2:
            raise NotFound("the question's periods do not fit what it asks for")
        if windows and timing.since and not timing.months_back:
            [latest] = self._relative(Timing(length=windows[0].months or 1, count=1))
            return windows[0], latest
        if not windows:
            windows = self._relative(Timing(length=1 if is_sequential else timing.length, count=timing.count))
            if len(windows) > 1:
                return windows[0], windows[-1]
        later = windows[0]
        if from_opening and later.first is not None and not timing.months_back:
            return Window(None, later.first - 1, f"the start of {later.name}", True), later
        is_stated = timing.months_back or timeline.overlaps(self.earlier(later, 12))
        back = (timing.months_back or 12) if is_stated and not is_sequential else later.months or 1
        return self.earlier(later, back), later

    def each(self, span: str, when: When) -> list[Window]:
        """The days, weeks, months, quarters or years that the list has within these windows."""
        timeline = self.timeline
        if MONTHS_OF.get(span, 0) < timeline.step:
            raise NotFound(f"the list has no figures by {span}")
        days = np.arange(timeline.first, timeline.last + 1, dtype=DAY)
        if span == "day":
            windows = [_of_day(day) for day in days]
        elif span == "week":
            mondays = np.unique(days - (days - _MONDAY) % np.timedelta64(7, "D"))
            windows = [Window(day, day + 6, f"the week of {day_name(day)}") for day in mondays]
        else:
            months = np.unique(days.astype(MONTH))
            periods = dict.fromkeys(timeline.period_at(month, MONTHS_OF[span]) for month in months)
            windows = [window_of(period, timeline.calendar) for period in periods]

        return [window for window in windows if not when or any(is_within(window, one) for one in when)]
