"""Periods in a company's fiscal calendar, and the ways to write them."""

from datetime import date
from typing import NamedTuple

from ltmm.quantities.phrases import MONTHS, YEAR_TO_DATE, Phrase, phrases

__all__ = ["FOUR_WEEKS", "YEAR_TO_DATE", "Calendar", "Period", "PeriodMention", "Periods", "Week", "mentions"]
# A year of 52 or 53 weeks, and each of its quarters, may run this many days into the next month.
_OVERRUN = 7
FOUR_WEEKS = -4
"""The length of one of a year's 13 periods, which is no month and no part of a quarter."""


class Period(NamedTuple):
    """A span or an instant. Periods sort by their end."""

    year: int
    """The fiscal year, by the name that the company gives it. 0 if the report does not say."""
    month: int = 12
    """The month of the fiscal year with which it ends: 3 for the first quarter, 12 for the year."""
    length: int = 12
    """In months, or `FOUR_WEEKS`. 0 for an instant, such as a balance sheet's date."""

    def earlier(self, months: int) -> "Period":
        year, month = divmod(12 * self.year + self.month - 1 - months, 12)
        return Period(year, month + 1, self.length)

    def last_year_to_reach(self, month: int) -> int:
        """The latest year that has got as far as this month when the period ends."""
        return self.year if month <= self.month else self.year - 1

    def months_after(self, other: "Period") -> int:
        return 12 * (self.year - other.year) + self.month - other.month

    def __str__(self) -> str:
        year = f"FY{self.year}" if self.year else ""
        if self.length == FOUR_WEEKS:
            part = "four weeks of" if year else "four weeks"
        elif self.month == 12 and self.length in (0, 12):
            part = "" if year else "the year"
        elif self.month % 3 == 0 and self.length in (0, 3):
            part = f"Q{self.month // 3}"
        elif self.month % 6 == 0 and self.length == 6:
            part = f"H{self.month // 6}"
        elif self.length in (0, 1):
            part = f"month {self.month}"
        elif self.length == self.month:
            part = f"{self.length}M"
        else:
            return f"{self.length} months to the {self._replace(length=0)}"
        name = f"{part} {year}".strip()
        return name if self.length else f"end of {name}"


Periods = list[Period | None]
"""One for each column or row, and None for those that name no period."""


class Week(NamedTuple):
    """One of the weeks that a sheet has a column or a row for."""

    last_day: date | None
    position: int
    """Counted from 1."""
    number: int
    """As printed, or else its position."""

    @property
    def key(self) -> date | int:
        """What it has in common with the same week of another table."""
        return self.last_day or self.number

    def __str__(self) -> str:
        day = self.last_day
        return f"Week {self.number}" + (f" ({MONTHS[day.month - 1].title()} {day.day})" if day else "")


class Calendar(NamedTuple):
    last_month: int = 12
    """The calendar month that ends the fiscal year. A date in a month's first days ends the month before."""
    named_by_start: bool = False
    """Whether a year that ends in January 2025 is called fiscal 2024."""

    def period(self, end: date, length: int) -> Period:
        """The span of so many months, or with 0 the instant, that ends on a date."""
        return self._ending(end.year, end.month, end.day)._replace(length=length)

    def _ending(self, year: int, month: int, day: int | None) -> Period:
        # Quarters of twelve weeks end early in their own last month.
        closes_quarter = (month - self.last_month) % 3 == 0
        if day == 1 or (day and day <= _OVERRUN and not closes_quarter):
            month -= 1
        years_ahead, month_of_year = divmod(month - self.last_month - 1, 12)
        return Period(year + years_ahead + 1 - self.named_by_start, month_of_year + 1, 0)

    def month_of(self, period: Period) -> tuple[int, int]:
        """The calendar year and month with which a period ends. The year is 0 if the period's is."""
        years, month = divmod(self.last_month + period.month - 1, 12)
        return period.year and period.year + years - 1 + self.named_by_start, month + 1

    def name(self, period: Period) -> str:
        """As a user would say it: `March 2025`, `Q2 FY2025`, `April to October 2025`."""
        year, month = self.month_of(period)
        last = f"{MONTHS[month - 1].title()} {year or ''}".strip()
        if period.length == FOUR_WEEKS:
            return str(period)
        if period.length == 1:
            return last
        if period.length == 0 and period.month % 3:
            return f"end of {last}"
        if period.length in (0, 3, 6, 12) and period.month % (period.length or 3) == 0:
            return str(period)
        first_year, first = self.month_of(period.earlier(period.length - 1))
        start = f"{MONTHS[first - 1].title()} {first_year if year and first_year != year else ''}".strip()
        return f"{start} to {last}"

    def mention(self, phrase: Phrase) -> "PeriodMention":
        """A phrase in this calendar's terms."""
        year, month, length = phrase.year, phrase.fiscal_month, phrase.length
        if phrase.month:
            ending = self._ending(year or 0, phrase.month, phrase.day)
            month = ending.month
            if year and not phrase.fiscal:
                year = ending.year
            if length is None and phrase.day:
                length = 0
        elif month is None and length in (6, 9, 12) and not phrase.trailing:
            month = length
        if phrase.instant:
            month, length = month or (None if length == 3 else 12), 0
        if length == YEAR_TO_DATE and month:
            length = month
        return PeriodMention(phrase.start, phrase.end, year, month, length)


class PeriodMention(NamedTuple):
    """Words that name a period, or a part of one, in fiscal terms. What they leave open is None."""

    start: int
    end: int
    year: int | None
    month: int | None
    length: int | None
    """In months; 0 for a date; YEAR_TO_DATE; None for a bare year or month."""


def mentions(text: str, calendar: Calendar) -> list[PeriodMention]:
    """The periods that a header, a row's name, a sentence or a question names, in order."""
    return [calendar.mention(phrase) for phrase in phrases(text)]
