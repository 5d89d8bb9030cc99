"""From a phrase that leaves something open to a period, by its report's and its table's context."""

import re

from ltmm.quantities.periods import YEAR_TO_DATE, Calendar, Period, Periods
from ltmm.quantities.phrases import Phrase
from ltmm.reports.dates import OPENING, is_only_period, period_phrases
from ltmm.reports.figures import Statement, Table

_AS_OF = re.compile(r"(?i)\b(?:as of|as at|at)\W*$")
_ANNOUNCES = re.compile(r"(?i)\bfollowing tables?\b|\btables? below\b|\b(?:shown|presented) below")
_ANNOUNCED_WITHIN = 5
_OF_A_PURCHASE = re.compile(r"(?i)assets acquired|acquired assets|purchase (?:price|consideration)")
_PURCHASED = re.compile(r"(?i)\bacquired\b|\b(?:completed|closed|consummated)\b.*\b(?:acquisition|merger)")
_ON = re.compile(r"(?i)\b(?:on|effective) $")


def complete(phrase: Phrase, calendar: Calendar, current: Period | None) -> Period | None:
    """The period that a phrase names in a report on the `current` one. None if it leaves too much open."""
    _, _, year, month, length = calendar.mention(phrase)
    if month is None and (length in (3, YEAR_TO_DATE) or phrase.trailing):
        if not current or (length == 3 and current.length != 3):
            return None
        month = current.month
    if length == YEAR_TO_DATE:
        length = month
    if length is None:
        length = 1 if phrase.month else 12
    return Period(year or 0, month or 12, length)


def _date_above(lead: tuple[str, ...]) -> tuple[Phrase, ...]:
    """A line that is only a date says which of its caption's dates a table is of."""
    found = period_phrases(lead[-1]) if lead and is_only_period(lead[-1]) else ()
    return found if len(found) == 1 and found[0].day and found[0].year else ()


def _earlier_phrases(table: Table, lead: tuple[str, ...]) -> tuple[Phrase, ...]:
    """For a table that nothing nearer dates: the sentence that announces it, or the day of an acquisition."""
    for text in reversed(lead[-_ANNOUNCED_WITHIN:]):
        if _ANNOUNCES.search(text) and period_phrases(text):
            return period_phrases(text)
    if _OF_A_PURCHASE.search(f"{table.title} {table.caption}"):
        days = {
            phrase._replace(start=0, end=0)
            for text in filter(_PURCHASED.search, lead)
            for phrase in period_phrases(text)
            if phrase.day and phrase.year and _ON.search(text[: phrase.start])
        }
        if len(days) == 1:
            return tuple(days)
    return ()


def instant_before(span: Period, months: int) -> Period | None:
    """None if that is in the year before one that has no name."""
    instant = span.earlier(months)._replace(length=0)
    return instant if instant.year >= 0 else None


class Dater:
    """Completes the phrases of one table from its corner and caption."""

    def __init__(self, table: Table, columns: list[Phrase | None], lead: tuple[str, ...]) -> None:
        self.calendar, self.current = table.document.calendar, table.document.period
        self.statement = table.statement
        self.corner = period_phrases(table.header[0])
        self.caption = period_phrases(table.caption) or period_phrases(table.title)
        if not (self.corner or any(columns)):
            self.caption = _date_above(lead) or self.caption or _earlier_phrases(table, lead)
        self.as_of = any(_AS_OF.search(table.caption[: phrase.start][-10:]) for phrase in self.caption)
        # A heading such as `Second quarter results` does not make spans of the dates under it.
        self.as_of |= (
            not period_phrases(table.caption)
            and self.caption == period_phrases(table.title)
            and not any(p.day for p in self.caption)
        )
        dates = {column.month for column in columns if column and column.day and not column.length}
        self.by_quarter = len(dates) >= 3 and "quarter" in f"{table.title} {table.caption}".lower()
        years = {phrase.year for phrase in [*columns, *self.corner] if phrase and phrase.is_bare_year}
        interim = self.current if self.current and self.current.month != 12 else None
        # In an interim report, `2024` beside `2023` is some part of the year.
        self.part_years = bool(interim and interim.year in years and interim.year + 1 not in years)
        self.rolls_forward = any(OPENING.search(row.name) for row in table.rows)
        self._known: dict[Phrase, Period | None] = {}

    def is_future(self, phrase: Phrase | None) -> bool:
        if not (phrase and phrase.year and self.current):
            return False
        _, _, year, month, _ = self.calendar.mention(phrase)
        return (year or 0, month or 0) > self.current[:2]

    def _filled(self, phrase: Phrase, context: tuple[Phrase, ...], is_caption: bool) -> Phrase:
        """With what all the fitting phrases of a caption or corner agree on."""
        fitting = [
            other
            for other in context
            if (not phrase.month or other.month in (None, phrase.month))
            and (not phrase.length or other.length in (None, phrase.length) or not phrase.year)
            and not self.is_future(other)
        ]
        fitting = [other for other in fitting if phrase.year and other.year == phrase.year] or fitting
        given = phrase
        names_year = bool(phrase.year) and phrase.is_bare_year
        years = {other.year for other in fitting} - {None}
        if len(years) == 1 and not phrase.year:
            phrase = phrase._replace(year=years.pop())
        parts = [other._replace(year=None) for other in fitting if not other.is_bare_year]
        if is_caption and phrase.day and (self.as_of or not all(other.length for other in parts)):
            return phrase  # A caption often names spans beside the dates of the balances.
        lengths = {other.length for other in parts}
        if len({(other.month, other.fiscal_month) for other in parts}) != 1:
            # Two dates of one year do not make a column that whole year's.
            return given if parts and given.is_bare_year else phrase
        if len(lengths) > 1 and lengths != {None, 12} and not phrase.length:
            return phrase
        if is_caption and names_year:
            if (self.calendar.mention(parts[0]).month or 0) % 3:
                return phrase  # The date of some event.
            # Such a year's last days fall in the next calendar year.
            phrase = phrase._replace(
                fiscal=phrase.fiscal or self.calendar.named_by_start or self.calendar.last_month == 12
            )
        return phrase.filled_from(parts[0])

    def _period(self, phrase: Phrase) -> Period | None:
        if self.by_quarter and phrase.day:
            phrase = phrase._replace(length=phrase.length or 3)
        if not self.is_future(phrase):
            phrase = self._filled(phrase, self.corner, is_caption=False)
            phrase = self._filled(phrase, self.caption, is_caption=True)
        if self.part_years and phrase.is_bare_year:
            if not self.rolls_forward:
                return None
            phrase = phrase._replace(length=YEAR_TO_DATE)
        period = complete(phrase, self.calendar, self.current)
        if not period or (not period.year and (phrase.is_bare_year or self.current)):
            return None
        if self.statement is Statement.BALANCE_SHEET:
            return period._replace(length=0)
        if self.statement in (Statement.INCOME, Statement.CASH_FLOW) and period[1:] == (12, 0):
            return period if phrase.instant else period._replace(length=12)
        return period

    def period(self, *sources: Phrase | None) -> Period | None:
        """From the phrases that bear on a cell, the nearest first."""
        phrase = Phrase()
        for source in filter(None, sources):
            if not (phrase.day and phrase.year):
                phrase = phrase.filled_from(source)
        if phrase not in self._known:
            self._known[phrase] = self._period(phrase)
        return self._known[phrase]

    def balances(self, row: Phrase, spans: Periods, years: list[int | None]) -> Periods:
        """The instants of a row such as `Balance at January 1`, which may have its year from the columns."""
        row = row._replace(instant=True)
        if row.year:
            return [self.period(row)] * len(spans)
        month = self.calendar.mention(row).month or 12
        found: Periods = []
        for span, year in zip(spans, years, strict=True):
            if span:
                months_back = (span.month - month) % 12 or (12 if row.day == 1 else 0)
                found.append(instant_before(span, months_back))
            else:
                found.append(self.period(row._replace(year=year)) if year else None)
        return found
