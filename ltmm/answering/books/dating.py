"""Words of time that only the periods and weeks of one workbook can settle."""

import re

from ltmm.answering.books.series import Book
from ltmm.answering.books.week_periods import year_of
from ltmm.answering.finder.lines import content
from ltmm.quantities.periods import Period
from ltmm.quantities.phrases import MONTH, month_number, phrases
from ltmm.reports.books.scenarios import Scenario

_SHORT_YEAR = re.compile(rf"(?i)\b({MONTH}) (?P<year>[12]\d)\b(?!,? \d)")
_WEEK_ENDING = re.compile(r"(?i)\b(?:week (?:end\w+|to)|w/?e) $")
_THIS_YEARS_PLAN = re.compile(r"(?i)\bthis year['’]s(?= (?:forecast|budget|plan))")
_LATEST_WEEK = re.compile(r"(?i)\b(?:(?<!the )(?:last|this)|the (?:latest|most recent)) week\b(?! of)")
_PLAN = r"(?:forecast|plan|projection|model)"
_PLANNED_YEARS = re.compile(
    rf"(?i)\b(?:(?:over|across|for) the (?:whole |entire )?{_PLAN} (?:period|horizon|years)"
    rf"|(?:over|across) the (?:whole |entire )?(?:\w+[- ]year )?(?:life of the )?{_PLAN}(?=\W*$))\b"
)
_LAST_PLANNED = re.compile(
    rf"(?i)\b(?:(?:in |by )?the (?:final year|last year(?= of))|(?:at|by) the end(?= of the {_PLAN}))"
    rf"(?: of the {_PLAN}(?: period)?)?\b"
)
_NEXT_YEAR = re.compile(r"(?i)\bnext (?:financial |fiscal )?year(?:['’]s)?")
_CUMULATIVE_TO = re.compile(
    r"(?i)\bcumulative (.+?) (?:up to|to|by|through) (?:the end of )?((?:FY ?)?(?:20)?\d\d)\b"
)
_INCEPTION = re.compile(
    r"(?i)\b(?:since (?:its |our |the )?(?:inception|launch|founding|day one"
    r"|we (?:started|began|launched|opened))|(?:inception|life)[- ]to[- ]date|itd|lifetime(?! value))\b"
)
_ALL_SHOWN = re.compile(
    r"(?i)\b(?:(?:of |for |over )?all[- ]time|since the (?:very )?(?:start|beginning)(?! of)"
    r"|(?:over|across|for|in) (?:the (?:whole|entire|full) period|all (?:the )?(?:months|quarters|periods))"
    r"(?: shown)?(?! of| in| from| to))\b"
)
_CUMULATIVE = re.compile(r"(?i)\bcumulative ")


def _with_short_years(text: str, book: Book) -> str:
    """`Nov 24` is a month of 2024, if the workbook has that month and no days."""
    months = {book.calendar.month_of(one) for own in book.periods.values() for one in own}

    def dated(match: re.Match[str]) -> str:
        year, month = 2000 + int(match["year"]), month_number(match[0])
        return f"{match[1]} {year}" if (year, month) in months else match[0]

    return text if book.weeks else _SHORT_YEAR.sub(dated, text)


def _with_earlier_weeks(text: str, book: Book) -> str:
    """Only the last year's weeks are found by date, so another year's is named by its number."""
    for phrase in reversed(phrases(text)):
        lead, day = _WEEK_ENDING.search(text, 0, phrase.start), (phrase.year, phrase.month, phrase.day)
        for week in book.all_weeks[: -len(book.weeks)] if lead else ():
            if lead and week.last_day and week.last_day.timetuple()[:3] == day:
                when = f"week {week.number} of {year_of([week], book.calendar)}"
                text = f"{text[: lead.start()]}{when}{text[phrase.end :]}"
    return text


def _with_latest_week(text: str, book: Book) -> str:
    actual = {key for one in book.series for key in one.weeks.get(Scenario.ACTUAL, ())}
    numbers = [week.number for week in book.weeks if week.key in actual]
    return _LATEST_WEEK.sub(f"in week {numbers[-1]}", text) if numbers else text


def _with_planned_years(text: str, book: Book) -> str:
    last = max((one.year for one in book.periods.get(Scenario.ACTUAL, ())), default=0)
    years = sorted({one.year for own in book.periods.values() for one in own if one.year > last})
    if years and last:
        text = _NEXT_YEAR.sub(f"FY{last + 1}", text)
    if len(years) < 2:
        return text
    if content("cumulative").isdisjoint(book.by_word):
        first = min(one.year for own in book.periods.values() for one in own)
        text = _CUMULATIVE_TO.sub(rf"total \1 from FY{first} to \2", text)
    text = _LAST_PLANNED.sub(f"in FY{years[-1]}", text)
    return _PLANNED_YEARS.sub(f"from FY{years[0]} to FY{years[-1]}", text)


def _with_all_shown(text: str, book: Book) -> str:
    """One year's accounts seldom start with the business, so `since inception` takes more than that."""
    shown = sorted(one for one in book.periods.get(Scenario.ACTUAL, ()) if one.length == book.step)
    said = _INCEPTION.search(text) or _ALL_SHOWN.search(text)
    if not said or len(shown) < 2 or phrases(text.replace(said[0], "")):
        return text
    if said.re is _INCEPTION:
        if any(content(said[0]) & one.columns.union(one.name) for one in book.series):
            return text
        if shown[0].year == shown[-1].year:
            return text.replace(said[0], "since inception")
    ends = shown[0].earlier(book.step - 1), shown[-1]
    first, last = (book.calendar.name(end._replace(length=1)) for end in ends)
    return _CUMULATIVE.sub("", text.replace(said[0], f"from {first} to {last}"))


def _with_coming_month(text: str, book: Book, latest: Period) -> str:
    """A month's name means the forecast one, if the workbook lacks that of a year earlier."""
    found = phrases(text)
    if len(found) != 1 or not found[0].month or found[0].year or found[0].day or not latest.year:
        return text
    month = Period(latest.year, book.calendar.mention(found[0]).month or 12, 1)
    is_coming = month > latest and month in book.periods.get(Scenario.FORECAST, ())
    if not is_coming or month.earlier(12) in book.periods.get(Scenario.ACTUAL, ()) or " last " in text:
        return text
    return f"{text[: found[0].end]} {book.calendar.month_of(month)[0]}{text[found[0].end :]}"


def in_own_periods(text: str, book: Book, latest: Period | None) -> str:
    if latest and any(phrase.year for phrase in phrases(text)):
        text = _THIS_YEARS_PLAN.sub(f"the FY{latest.year}", text)
    for reword in (
        _with_short_years,
        _with_earlier_weeks,
        _with_latest_week,
        _with_planned_years,
        _with_all_shown,
    ):
        text = reword(text, book)
    return _with_coming_month(text, book, latest) if latest else text
