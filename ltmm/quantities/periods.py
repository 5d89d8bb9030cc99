"""Periods in a company's fiscal calendar, and the ways to write them."""

from typing import NamedTuple


class Period(NamedTuple):
    """A span or an instant. Periods sort by their end."""

    year: int
    """The fiscal year, by the name that the company gives it. 0 if the report does not say."""
    month: int = 12
    """The month of the fiscal year with which it ends: 3 for the first quarter, 12 for the year."""
    length: int = 12
    """In months. 0 for an instant, such as a balance sheet's date."""

    def earlier(self, months: int) -> "Period":
        year, month = divmod(12 * self.year + self.month - 1 - months, 12)
        return Period(year, month + 1, self.length)


class Calendar(NamedTuple):
    last_month: int = 12
    """The calendar month that ends the fiscal year. A date in a month's first days ends the month before."""
    named_by_start: bool = False
    """Whether a year that ends in January 2025 is called fiscal 2024."""


class Mention(NamedTuple):
    """Words that name a period, or a part of one, in fiscal terms. What they leave open is None."""

    start: int
    end: int
    year: int | None
    month: int | None
    length: int | None


def mentions(text: str, calendar: Calendar) -> list[Mention]:
    raise NotImplementedError
