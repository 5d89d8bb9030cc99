"""Which of a workbook's weeks belong to a period, and which are the same weeks of another year."""

import math
from collections.abc import Sequence
from datetime import timedelta
from itertools import accumulate, combinations

from ltmm.answering.books.series import Book, Series
from ltmm.quantities.periods import Calendar, Period, Week
from ltmm.reports.books.scenarios import Scenario

# A week is of the month that has most of its days.
_TO_MIDWEEK = timedelta(3)
_MOST_DAYS_OFF, _WEEKS_IN_A_MONTH, _ROUNDING = 10, 13 / 3, 1e-4


def _month_of(week: Week, calendar: Calendar) -> Period | None:
    return calendar.period((week.last_day - _TO_MIDWEEK).replace(day=15), 1) if week.last_day else None


def year_of(weeks: Sequence[Week], calendar: Calendar) -> int | None:
    month = _month_of(weeks[len(weeks) // 2], calendar)
    return month.year if month else None


def years_back(weeks: Sequence[Week], years: int, book: Book) -> tuple[Week, ...]:
    """Those with the same numbers. Empty unless the workbook has them all."""

    def is_its_like(one: Week, week: Week) -> bool:
        days = (week.last_day - one.last_day).days if one.last_day and week.last_day else 0
        return one.number == week.number and abs(days - 365 * years) < _MOST_DAYS_OFF

    found = tuple(one for week in weeks for one in book.all_weeks if is_its_like(one, week))
    return found if len(found) == len(weeks) else ()


def _adding_up(series: Series, period: Period, weeks: Sequence[Week]) -> tuple[Week, ...]:
    """The one run of its weeks whose sum it prints for the period."""
    printed = series.figures.get(Scenario.ACTUAL, {}).get(period)
    figures = series.weeks.get(Scenario.ACTUAL, {})
    own = [figures[week.key] for week in weeks if week.key in figures] if printed else []
    sums = [0.0, *accumulate(one.value for one in own)]
    runs = [
        own[start:end]
        for start, end in combinations(range(len(sums)), 2)
        if printed
        and abs(end - start - period.length * _WEEKS_IN_A_MONTH) < 2
        and math.isclose(sums[end] - sums[start], printed.value, rel_tol=_ROUNDING)
    ]
    return tuple(one.week for one in runs[0] if one.week) if len(runs) == 1 else ()


def weeks_of(period: Period, book: Book) -> tuple[Week, ...]:
    """By a printed total, since a month of whole weeks is not the calendar's, and else by date."""
    if run := next(filter(None, (_adding_up(one, period, book.all_weeks) for one in book.series)), ()):
        return run
    months = ((week, _month_of(week, book.calendar)) for week in book.all_weeks)
    return tuple(week for week, month in months if month and 0 <= period.months_after(month) < period.length)
