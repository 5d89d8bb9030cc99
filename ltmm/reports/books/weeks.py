"""Columns or rows that are weeks, as those of a 13-week cash forecast are. No month's period fits them."""

import math
import re
from contextlib import suppress
from datetime import date, timedelta
from itertools import pairwise

from ltmm.quantities.periods import Week
from ltmm.quantities.phrases import Phrase, phrases, without_periods
from ltmm.reports.books.months import respelled_dates

_NUMBERED = re.compile(r"(?i)\b(?:week|wk|[ck]?w)\.? ?#?(\d\d?)\b(?![/.-]\d| [a-z]{3}\w* \d{4})")
_ISO = re.compile(r"\b(20\d\d)-W(\d\d)\b")
_WORDS = re.compile(
    r"(?i)\b(?:\d+[- ])?(?:(?:week|wk)s?(?: (?:end|begin|start|commenc)\w*| of)?|w/?[ec])\b\.?"
)
_BY_FIRST_DAY = re.compile(r"(?i)\b(?:week|wk) (?:begin|start|commenc|of\b)|\bw/?c\b")
_LEAST_WEEKS = 3
_WEEK = timedelta(7)
_WEEKS_IN_A_YEAR = 52
# It stands for any year without a leap day.
_NO_YEAR = 2001


def _days(texts: list[str], year: int) -> list[date | None]:
    """`year` is that of the first, if they have none."""
    days: list[date | None] = []
    last_month = 0
    for text in texts:
        day = None
        phrase = next((one for one in phrases(text) if one.day), None)
        if phrase and phrase.month and phrase.day:
            starts_a_year = last_month - phrase.month > 6
            year = phrase.year or (year + 1 if starts_a_year else year)
            last_month = phrase.month
            with suppress(ValueError):
                day = date(year, phrase.month, phrase.day)
        days.append(day)
    return days


def _iso_day(label: str) -> date | None:
    """The Sunday that ends a week such as `2025-W07`."""
    if match := _ISO.search(label):
        with suppress(ValueError):
            return date.fromisocalendar(int(match[1]), int(match[2]), 7)
    return None


def _are_a_week_apart(days: list[date | None]) -> bool:
    distinct = sorted(set(filter(None, days)))
    steps = [later - earlier for earlier, later in pairwise(distinct)]
    return len(distinct) >= _LEAST_WEEKS and 4 * steps.count(_WEEK) >= 3 * len(steps)


def find_weeks(labels: list[str], corner: str, year: int | None) -> list[Week | None]:
    """For each label along one side of a table. Empty if they are no weeks."""
    numbers = [int(match[1]) if (match := _NUMBERED.search(label)) else None for label in labels]
    days = _days(respelled_dates([_NUMBERED.sub("", label) for label in labels]), year or _NO_YEAR)
    days = [day or _iso_day(label) for day, label in zip(days, labels, strict=True)]
    if not _are_a_week_apart(days):
        if len(set(numbers) - {None}) < _LEAST_WEEKS:
            return []
        days = [None] * len(labels)
    by_first_day = any(map(_BY_FIRST_DAY.search, [corner, *labels]))
    keys = list(dict.fromkeys(key for key in zip(numbers, days, strict=True) if key != (None, None)))
    if all(day for _, day in keys):
        keys.sort(key=lambda key: key[1] or date.min)
    weeks = {
        (number, day): Week(day and day + timedelta(6 * by_first_day), position, number or position)
        for position, (number, day) in enumerate(keys, 1)
    }
    return [weeks.get(key) for key in zip(numbers, days, strict=True)]


def year_of_weeks(weeks: list[Week | None]) -> Phrase | None:
    """For the months and quarters between them, where no title gives one."""
    # The first week may close the year before.
    days = [week.last_day for week in weeks if week and week.last_day][1:]
    return Phrase(year=days[0].year) if days and days[0].year > _NO_YEAR + 1 else None


def years_earlier(week: Week, years: int) -> Week:
    """The week that trade is compared with, which ends on the same weekday."""
    return week._replace(last_day=week.last_day and week.last_day - years * _WEEKS_IN_A_YEAR * _WEEK)


def months_in(weeks: int) -> int:
    """With one that has only begun."""
    return math.ceil(weeks * 12 / _WEEKS_IN_A_YEAR)


def without_weeks(text: str) -> str:
    return " ".join(without_periods(_WORDS.sub("", _NUMBERED.sub("", _ISO.sub("", text)))).split())
