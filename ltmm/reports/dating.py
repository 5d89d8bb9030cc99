"""The period of each figure of a table.

A row that is named by a date comes first, then the last dated heading above it, then the column's header. What
they leave open comes from the text over the row names, and then from the caption.
"""

import re
from functools import lru_cache

from ltmm.quantities.periods import YEAR_TO_DATE, Calendar, Period
from ltmm.quantities.phrases import Phrase, phrases, without_periods
from ltmm.reports.columns import Line
from ltmm.reports.figures import Document, Statement, Table

_BALANCE = re.compile(r"(?i)\b(?:balances?|outstanding|(?:non-?|un)vested|exercisable)\b")
_AT = re.compile(r"(?i)\b(?:at|as of|as at|on)\W*$|[,–—-] ?$")
_OPENING = re.compile(
    r"(?i)\b(?:beginning|start) of (?:the )?(?:fiscal )?(?:year|period|quarter)|\b(?:beginning|opening) balance"
    r"|^beginning\b|\bbalance\W+(?:at )?beginning"
)
_CLOSING = re.compile(
    r"(?i)\bend of (?:the )?(?:fiscal )?(?:year|period|quarter)|\b(?:ending|closing) balance|^ending\b"
    r"|\b(?:year|period)[- ]end\b|\bbalance\W+(?:at )?end"
)
# Such a date is a name or a deadline, and not when the figure was measured.
_NOT_A_PERIOD = re.compile(
    r"(?i)\b(?:due|matur\w+|expir\w+|through|after|before|since|prior to|until|effective)\W+(?:\w+ )?$"
)
_NAMES_A_THING = re.compile(
    r"(?i) (?:[\w-]+ ){0,3}?(?:plans?|notes|programs?|act|facility|agreement|bonds)\b"
)
_FILLER = re.compile(
    r"(?i)\([^)]*\)|\b(?:for|the|fiscal|years?|as|of|at|in|and|total|remainder|remaining|rest|ended|ending"
    r"|activity|actual|unaudited|periods?|months|to|through|during)\b|[\W\d_]"
)
_AS_OF = re.compile(r"(?i)\b(?:as of|as at|at)\W*$")
_LONGEST_SPAN = 12


@lru_cache(maxsize=2**14)
def period_phrases(text: str) -> tuple[Phrase, ...]:
    """Without those of `notes due 2030` and `the 2019 plan`."""
    return tuple(
        phrase
        for phrase in phrases(text)
        if not _NOT_A_PERIOD.search(text[max(phrase.start - 25, 0) : phrase.start])
        and not (phrase.is_bare_year and _NAMES_A_THING.match(text, phrase.end))
    )


@lru_cache(maxsize=2**14)
def _row_phrase(name: str, is_heading: bool) -> Phrase | None:
    """What dates a row: a name that is only a period, or one such as `Balance at June 30`."""
    found = period_phrases(name)
    if not found:
        return None
    if not _FILLER.sub("", without_periods(name)):
        return found[-1]
    if len(found) > 1:
        return None
    [phrase] = found
    before, after = name[: phrase.start], name[phrase.end :]
    is_last = not _FILLER.sub("", after)
    if phrase.day and (
        phrase.length or _BALANCE.search(name) or (is_last and (is_heading or _AT.search(before)))
    ):
        return phrase
    if _BALANCE.search(before) and is_last:
        return phrase._replace(instant=True)
    return phrase if is_heading and (is_last or not before) else None


def _combined(found: tuple[Phrase, ...]) -> Phrase | None:
    """The one period of a header. Of two that it compares, the later."""
    if not found:
        return None
    latest = max(found, key=lambda phrase: (phrase.year or 0, bool(phrase.day), phrase.month or 0))
    for phrase in found:
        latest = latest.filled_from(phrase)
    return latest


def complete(phrase: Phrase, calendar: Calendar, current: Period | None) -> Period | None:
    """The period that a phrase names in a report on the `current` one. None if it leaves too much open."""
    _, _, year, month, length = calendar.mention(phrase)
    interim = current if current and current.month != 12 else None
    if month is None and length in (3, YEAR_TO_DATE):
        if not current or (length == 3 and current.length != 3):
            return None
        month = current.month
    if length == YEAR_TO_DATE:
        length = month
    if length is None:
        length = 1 if phrase.month else 12
    if phrase.trailing and interim and not month:
        month = interim.month
    return Period(year or 0, month or 12, length)


class _Dater:
    def __init__(self, table: Table, document: Document) -> None:
        self.calendar, self.current, self.statement = document.calendar, document.period, table.statement
        self.corner = period_phrases(table.header[0])
        self.caption = period_phrases(table.caption) or period_phrases(table.title)
        self.as_of = any(_AS_OF.search(table.caption[: phrase.start][-10:]) for phrase in self.caption)
        self.periods: dict[Phrase, Period | None] = {}

    def _from_context(self, phrase: Phrase, context: tuple[Phrase, ...], is_caption: bool) -> Phrase:
        """Fill in only what all the fitting phrases of a caption or corner agree on."""
        if phrase.month:
            fitting = [other for other in context if other.month in (None, phrase.month)]
            fitting = fitting or ([] if phrase.year else list(context))
        elif phrase.length:
            fitting = [other for other in context if other.length in (None, phrase.length)]
        else:
            fitting = list(context)
        fitting = [other for other in fitting if phrase.year and other.year == phrase.year] or fitting
        if not fitting:
            return phrase
        if len({other.year for other in fitting} - {None}) == 1:
            phrase = phrase._replace(year=phrase.year or next(other.year for other in fitting if other.year))
        parts = [other._replace(year=None) for other in fitting if not other.is_bare_year]
        if is_caption and phrase.day:
            # A caption often names spans beside the dates of the balances.
            parts = parts if all(other.length for other in parts) and not self.as_of else []
        if len({(other.month, other.fiscal_month) for other in parts}) == 1:
            lengths = {other.length for other in parts}
            if is_caption and phrase.is_bare_year and self.calendar.named_by_start:
                phrase = phrase._replace(fiscal=True)
            if len(lengths) == 1 or lengths == {None, 12}:
                phrase = phrase.filled_from(parts[0])
        return phrase

    def _period(self, phrase: Phrase) -> Period | None:
        is_future = self.current and phrase.year and phrase.year > self.current.year and not phrase.month
        if not is_future:
            phrase = self._from_context(phrase, self.corner, is_caption=False)
            phrase = self._from_context(phrase, self.caption, is_caption=True)
        period = complete(phrase, self.calendar, self.current)
        if not period or (not period.year and (phrase.is_bare_year or self.current)):
            return None
        if self.statement is Statement.BALANCE_SHEET:
            return period._replace(length=0)
        if self.statement in (Statement.INCOME, Statement.CASH_FLOW) and period[1:] == (12, 0):
            return period._replace(length=12)
        return period

    def period(self, *sources: Phrase | None) -> Period | None:
        """From the phrases that bear on a cell, the nearest first."""
        phrase = Phrase()
        for source in filter(None, sources):
            if phrase.day and phrase.year:
                break
            phrase = phrase.filled_from(source)
        if phrase not in self.periods:
            self.periods[phrase] = self._period(phrase)
        return self.periods[phrase]

    def balance(self, row: Phrase, span: Period | None) -> Period | None:
        """The instant of a row such as `Balance at January 1`, which has its year from the span around it."""
        month = self.calendar.mention(row).month
        if not span or not month:
            return None
        months_back = (span.month - month) % 12
        if not months_back and row.day == 1:
            months_back = 12
        return span.earlier(months_back)._replace(length=0)


def _date_movements(rows: list[list[Period | None]], balances: list[int], undated: set[int]) -> None:
    """A row between two balances covers the time between them."""
    for opening, closing in zip(balances, balances[1:], strict=False):
        for column, (start, end) in enumerate(zip(rows[opening], rows[closing], strict=True)):
            if start and end and 0 < end.months_after(start) <= _LONGEST_SPAN:
                for row in undated.intersection(range(opening + 1, closing)):
                    rows[row][column] = end._replace(length=end.months_after(start))


def find_periods(table: Table, lines: list[Line], document: Document) -> list[list[Period | None]]:
    """For each line with cells, the period of each."""
    dater = _Dater(table, document)
    columns = [_combined(period_phrases(header)) for header in table.header[1:]]
    rows: list[list[Period | None]] = []
    balances: list[int] = []
    undated: set[int] = set()
    section = None
    spans = [dater.period(column) for column in columns]
    for line in lines:
        own = _row_phrase(line.name, not any(line.cells))
        if not any(line.cells):
            if own:
                section = own
                spans = [dater.period(section, column) for column in columns]
            continue
        if own and own.day and not own.length:
            balances.append(len(rows))
            dated = dater.period(own._replace(instant=True)) if own.year else None
            periods = [dated or dater.balance(own, span) for span in spans]
        elif own and not (own.instant and own.is_bare_year):
            periods = [
                dater.period(own)
                if own.year and column and column.year
                else dater.period(own, section, column)
                for column in columns
            ]
        elif _OPENING.search(line.name):
            periods = [span and span.earlier(span.length or span.month)._replace(length=0) for span in spans]
        elif _CLOSING.search(line.name):
            periods = [span and span._replace(length=0) for span in spans]
        else:
            undated.add(len(rows))
            periods = list(spans)
        rows.append(periods)
    _date_movements(rows, balances, undated)
    return rows
