"""A list's timelines, from columns of dates or of periods, and the fiscal year that they show."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from ltmm.answering.records.columns import Labels
from ltmm.answering.records.timeline import DAY, MONTH, TimeColumn, Window, window_of
from ltmm.answering.records.words import SPANS
from ltmm.quantities.periods import Calendar, Period
from ltmm.quantities.phrases import MONTHS, Phrase, phrases, without_periods

_MOST_PERIODS = 1000
# A few rows may be posted to another period than that of their date.
_NEARLY_ALL = 0.97
NUMBERED_PERIOD = re.compile(
    r"\b(?:(?:FY ?)?(?P<year>20\d\d|(?<=FY)\d\d)[ /-]?)?(?:P|period )(?P<month>1[0-2]|0?[1-9])"
    r"(?:(?: of |[ /-])(?:FY ?)?(?P<later>20\d\d|(?<=FY)\d\d))?\b",
    re.IGNORECASE,
)
Named = tuple[Labels, list[Phrase]]
"""A column, and the period that each of its values names."""


def of_dates(name: str, dates: pd.Series, calendar: Calendar, may_be_periods: bool) -> TimeColumn:
    """Dates that are all the first or the last of a month may stand for months, quarters or years."""
    days = dates.to_numpy().astype(DAY)
    distinct = pd.unique(days[~np.isnat(days)]).astype(DAY)
    months = np.unique(distinct.astype(MONTH))
    are_starts = bool((distinct == distinct.astype(MONTH)).all())
    are_ends = bool((distinct + 1 == (distinct + 1).astype(MONTH)).all())
    if not (may_be_periods and len(months) > 1 and (are_starts or are_ends)):
        return TimeColumn(name, days, days, calendar, has_dates=True)
    gap = int(np.gcd.reduce(np.diff(months).astype(int)))
    step = gap if gap in (3, 6, 12) else 1
    firsts = days.astype(MONTH) - (0 if are_starts else step - 1)
    return TimeColumn(
        name, firsts.astype(DAY), (firsts + step).astype(DAY) - 1, calendar, step, has_dates=True
    )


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


def numbered_period(match: re.Match[str]) -> Phrase:
    """`P3` is the third month of the company's year."""
    digits = match["year"] or match["later"]
    year = digits and int(f"20{digits}" if len(digits) == 2 else digits)
    return Phrase(*match.span(), year or None, fiscal_month=int(match["month"]), length=1, fiscal=True)


def _numbered(column: Labels) -> list[Phrase] | None:
    """`FY25 P03`, or a bare number under `Period`."""
    if not column.says("numbered period"):
        return None
    found = [NUMBERED_PERIOD.fullmatch(f"P{value}" if value.isdigit() else value) for value in column.values]
    return [numbered_period(match) for match in found if match] if all(found) else None


def _phrases(column: Labels) -> list[Phrase] | None:
    """One for each value, if they all name periods."""
    if numbered := _numbered(column):
        return numbered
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


def _of_phrases(columns: Sequence[Named], calendar: Calendar) -> TimeColumn:
    """The first column has the finest part, and the others complete it."""
    combinations, rows = np.unique([column.codes for column, _ in columns], axis=1, return_inverse=True)
    windows = []
    for codes in combinations.T:
        parts = [own[code] for (_, own), code in zip(columns, codes, strict=True) if code >= 0]
        phrase = parts[0].filled_from(parts[-1]) if parts else Phrase()
        _, _, year, month, length = calendar.mention(phrase._replace(day=None))
        period = Period(year or date.min.year, month or 12, length or (1 if phrase.month else 12))
        windows.append(window_of(period, calendar) if year else Window(None, None, ""))
    starts, ends = (
        np.array([window[side] for window in windows], dtype=DAY)[rows.ravel()] for side in (0, 1)
    )
    name = " and ".join(column.name for column, _ in columns)
    step = min(window.months for window in windows if window.months)
    has_dates = all(phrase.month for phrase in columns[0][1]) and not any(
        one.fiscal for one in columns[-1][1]
    )
    return TimeColumn(name, starts, ends, calendar, step, has_dates)


def _groups(labels: Sequence[Labels]) -> Iterator[list[Named]]:
    """The columns that name a period together: `Period`, or `Month` and `Year`. The finest is first."""
    named = [(column, found) for column in labels if (found := _phrases(column))]
    years = [one for one in named if all(phrase.year and phrase.is_bare_year for phrase in one[1])]
    parts = [one for one in named if not any(phrase.year for phrase in one[1])]
    parts.sort(key=lambda one: one[1][0].length or 1)
    yield from ([one] for one in named if all(phrase.year for phrase in one[1]) and one not in years)
    yield from ([*parts, year] for year in years)


def _calendar_of_order(group: list[Named], calendar: Calendar) -> Calendar:
    """A fiscal year that lists its months from July ends in June."""
    (months, named), (years, dated) = group[0], group[-1]
    if months is years or not (named[0].month and dated[0].fiscal) or calendar != Calendar():
        return calendar
    latest = max(range(len(dated)), key=lambda code: dated[code].year or 0)
    first = named[months.codes[np.argmax(years.codes == latest)]].month or 1
    is_in_order = named[months.codes[np.argmax(years.codes == latest) :][-1]].month != (first % 12) + 1
    return Calendar((first - 2) % 12 + 1) if is_in_order else calendar


def _fitting_calendar(dated: TimeColumn, group: list[Named]) -> Calendar | None:
    """The one in which the periods that these columns name hold the rows' dates."""
    sample = slice(None, None, len(dated.ends) // _MOST_PERIODS + 1)
    sampled = [(replace(column, codes=column.codes[sample]), named) for column, named in group]
    others = (Calendar(month, by_start) for by_start in (False, True) for month in range(12, 0, -1))
    fits = {}
    for calendar in dated.calendar, *others:
        named, days = _of_phrases(sampled, calendar), dated.ends[sample]
        fits[calendar] = np.mean((named.starts <= days) & (days <= named.ends))
        if fits[calendar] == 1:
            break
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] > _NEARLY_ALL else None


def timelines(
    dates: pd.DataFrame, labels: list[Labels], calendar: Calendar
) -> tuple[list[TimeColumn], list[Labels]]:
    """Also gives the columns of text that name no periods."""
    groups = list(_groups(labels))
    others = [column for column in labels if not any(column is own for group in groups for own, _ in group)]
    may_be_periods = not any(column.is_unique for column in others)
    found = [of_dates(name, dates[name], calendar, may_be_periods) for name in dates]
    named = [(_of_phrases(group, _calendar_of_order(group, calendar)), group) for group in groups]
    for timeline, group in sorted(named, key=lambda pair: (not pair[0].has_dates, pair[0].step)):
        finer = next((one for one in found if one.has_dates and one.step < timeline.step), None)
        # A column such as `Fiscal year` beside the dates only says when the company's year ends.
        if finer and (fitting := _fitting_calendar(finer, group)):
            for one in found if fitting != Calendar() else []:
                one.calendar = fitting
        else:
            found.append(timeline)
    return found, others
