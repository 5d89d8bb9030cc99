"""When a question is about: its named periods, and words such as `a year ago`, in a company's calendar."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ltmm.quantities.periods import YEAR_TO_DATE, Calendar, Mention, Period
from ltmm.quantities.phrases import Phrase

COUNTS = {
    word: n for n, word in enumerate(["one", "two", "three", "four", "five", "six", "seven", "eight"], 1)
}
COUNT = rf"(?:{'|'.join(COUNTS)}|[1-9]|10)"
# A longer run of periods is a mistake, and would take long to refuse.
_MOST_PERIODS = 60
_SPAN = r"(?:fiscal |full |calendar )?"
_YEARS_AGO = re.compile(
    rf"\b(?:the )?(?:(?P<count>{COUNT})|a|the) {_SPAN}years? (?:ago|earlier|before|prior|back)\b"
)
_YEAR_AGO = re.compile(
    rf"\b(?:the )?(?:(?:same|comparable) (?:period|quarter|time|stretch) (?:of |in )?)?(?:the )?"
    rf"(?:(?P<last>last)|prior|previous|preceding) {_SPAN}(?:year(?: period| quarter)?\b|(?=@p))"
    r"|\b(?:the )?(?:prior|previous) period\b|\b(?:the )?same (?:period|quarter) (?:of|in) (?=@p)"
    r"|\byear (?:ago|earlier)(?: period| quarter)?\b"
)
_TWELVE_MONTHS = re.compile(r"\b(?:over|in|during) the past (?:@p\d+|year)")
_QUARTER_AGO = re.compile(
    r"\b(?:the )?(?:prior|previous|preceding|(?<=versus )last) quarter\b|\bthe quarter before\b"
)
_OPENING = re.compile(
    rf"\b(?:the )?(?:start|beginning) of (?:the )?(?:{_SPAN}year\b|(?=@p))"
    rf"|\b(?:the )?end of (?:the )?(?:last|prior|previous) {_SPAN}year\b"
)
_RUN = re.compile(
    rf"\b(?:(?:last|past|latest|trailing|all|these|those) )?(?P<count>{COUNT}|both) (?:most recent )?{_SPAN}"
    r"(?P<unit>year|quarter)s?\b(?: period)?"
)
_OVER_A_PERIOD = re.compile(
    r"\bover (?=(?:the )?(?:last |past )?"
    r"(?:@p\d+(?: (?:[,?)-]|to|and|through|in|by|as|for|from|versus)(?!\w)|$)"
    rf"|{COUNT} |year|quarter|period|same))"
)
_COUNTED = re.compile(rf"\b(?P<count>{COUNT}) @p(?P<number>\d+)")
_CURRENT = re.compile(rf"\b(?:this|the|latest|current|recent|last) {_SPAN}(?P<unit>quarter|year)\b")
_QUARTERLY = re.compile(r"\bquarterly\b(?! report)")
_RANGE = re.compile(r"@p\d+ (?:to|through|thru|until|-) (?:the )?@p\d+|between @p\d+ and (?:the )?@p\d+")


def count_of(word: str) -> int:
    return 2 if word == "both" else COUNTS.get(word) or int(word)


@dataclass(frozen=True)
class Timing:
    phrases: tuple[Phrase, ...] = ()
    months_back: int = 0
    """To the period that is meant or, in a comparison, to the earlier one."""
    is_last_year: bool = False
    """Whether the words were `last year`, which may be the year of an annual report itself."""
    is_opening: bool = False
    since: bool = False
    """Whether a word such as `since` or `versus` makes a named period the earlier one."""
    count: int = 0
    """As in `the last three years`."""
    length: int = 0
    """Of the periods meant, where only `the quarter` or `three years` says so."""
    is_range: bool = False
    is_annual: bool = False
    shift: int = 0
    """Months by which a follow-up such as `and the year before?` moves it all back."""
    like: "Timing | None" = None
    """The earlier question's, whose quarter a follow-up's bare year keeps, and the other way round."""
    against: "Timing | None" = None
    """The earlier question's, with whose period a follow-up compares its own."""

    def __bool__(self) -> bool:
        return self != Timing()


def read_timing(text: str, periods: Sequence[Phrase]) -> tuple[Timing, str]:
    """Also gives the marked text without the words of time. The periods' marks stay."""
    text = _TWELVE_MONTHS.sub("versus a year ago", text)
    numbers = map(int, re.findall(r"@p(\d+)", text))
    timing = Timing(
        tuple(periods[number] for number in numbers),
        since=bool(
            re.search(r"\b(?:since|versus|than|against|from|compared? (?:with|to)) (?:the |in |at )*@p", text)
        ),
        is_range=bool(_RANGE.search(text)),
    )
    text = _OVER_A_PERIOD.sub("for ", text)
    text, shifts = re.subn(r"\bthe year before (?=@p)", " ", text)
    timing = replace(
        timing, shift=12 if shifts else 0, is_annual=bool(re.search(r"\bannual (?!report|rate|growth)", text))
    )
    text, is_opening = _OPENING.subn(" ", text)
    text, is_quarterly = _QUARTERLY.subn(" ", text)
    timing = replace(timing, length=3 if is_quarterly else 0)
    if match := _YEARS_AGO.search(text):
        timing = replace(timing, months_back=12 * count_of(match["count"] or "one"))
    elif match := _YEAR_AGO.search(text):
        timing = replace(timing, months_back=12, is_last_year=bool(match["last"]))
    elif _QUARTER_AGO.search(text) or re.search(r"\b(?:qoq|sequential(?:ly)?)\b", text):
        timing = replace(timing, months_back=3, length=3)
    for pattern in _YEARS_AGO, _YEAR_AGO, _QUARTER_AGO:
        text = pattern.sub(" ", text)
    if match := _RUN.search(text) or _CURRENT.search(text):
        count = count_of(match["count"]) if match.re is _RUN else 0
        timing = replace(timing, count=count, length=3 if match["unit"] == "quarter" else 12)
    elif (match := _COUNTED.search(text)) and periods[int(match["number"])].length == 12:
        timing = replace(timing, count=count_of(match["count"]), length=12)
        text = text.replace(match[0], f"@p{match['number']}")
    text = _CURRENT.sub(" ", _RUN.sub(" ", text))
    text = re.sub(r"(@p\d+) - (?=@p)", r"\1 to ", re.sub(r"\bsince\b", " ", text))
    return replace(timing, is_opening=bool(is_opening)), " ".join(text.split())


def _dated_alike(found: Sequence[Phrase]) -> list[Phrase]:
    """Beside `the quarter ended July 31, 2023`, `2022` is a year of the calendar, whatever the fiscal one."""
    dated = [phrase for phrase in found if phrase.day and phrase.year and not phrase.fiscal]
    if len(dated) != 1:
        return list(found)
    return [
        phrase.filled_from(dated[0]) if phrase.is_bare_year and not phrase.fiscal else phrase
        for phrase in found
    ]


def _whole(mentions: list[Mention]) -> list[Mention]:
    """Join what a question says in different places: `Q2 revenue for 2023`, `Q2 2023 against 2022`."""
    years = [m for m in mentions if m.year and not (m.month or m.length is not None)]
    parts = [m for m in mentions if not m.year]
    full = [m for m in mentions if m not in years and m not in parts]
    if years and parts:
        return full + [part._replace(year=year.year) for year in years for part in parts]
    spans = [m for m in full if m.length]
    if years and len(spans) == 1 and years[0].year != spans[0].year:
        return full + [spans[0]._replace(year=year.year) for year in years]
    if years and spans:
        return full
    # `the six months ... at June 30` is one period.
    dated = {m.month for m in full}
    repeats = [m for m in parts if m.month in dated or (m.month is None and full)]
    for repeat in repeats:
        full = [
            m._replace(length=repeat.length) if repeat.length and (repeat.length == 12 or not m.length) else m
            for m in full
        ]
    return full + years + [m for m in parts if m not in repeats]


def _completed(mention: Mention, latest: Period) -> Period:
    """What it leaves open is the latest that the report can have."""
    is_bare_year = mention.month is None and mention.length is None
    month = mention.month or (12 if is_bare_year else latest.month)
    year = mention.year or (
        latest.year - (month > latest.month and mention.length == 0) if latest.year else 0
    )
    if mention.length == YEAR_TO_DATE:
        return Period(year, month, month)
    if mention.length is None and not is_bare_year:  # A month's name.
        return Period(mention.year or latest.year - (month > latest.month), month, 1)
    return Period(year, month, 12 if mention.length is None else mention.length)


def _spans(period: Period, length: int = 0) -> list[Period]:
    """What a date or a month's name may mean, likeliest first. A balance at a span's end fits the span."""
    if period.length > 1:
        return [period]
    if period.length and not length:
        return [period, period._replace(length=0)]
    lengths = [length] if length else [12, 3, 1] if period.month == 12 else [3, period.month, 1]
    return [period._replace(length=months) for months in dict.fromkeys(lengths)]


class Clock:
    """A question's timing as one company's periods. Each method gives alternatives, likeliest first."""

    def __init__(self, calendar: Calendar, latest: Period | None) -> None:
        self.calendar, self.latest = calendar, latest

    def named(self, timing: Timing) -> list[Period]:
        mentions = _whole([self.calendar.mention(phrase) for phrase in _dated_alike(timing.phrases)])
        latest = self.latest or Period(0)
        if (earlier := timing.like or timing.against) and (before := self.single(earlier)):
            latest = latest._replace(year=before[0].year)
            part = {"month": before[0].month, "length": before[0].length}
            mentions = [m._replace(**part) if m.month is None and m.length is None else m for m in mentions]
        anchor = max((Period(m.year, m.month or 12) for m in mentions if m.year), default=latest)
        dated = [m for m in mentions if m.year and m.month]
        if latest.year:
            anchor = min(anchor, latest) if dated else latest
        periods = {_completed(mention, anchor) for mention in mentions}
        periods.update(self.single(timing.against)[:1] if timing.against else ())
        return sorted(period.earlier(timing.shift) for period in periods)

    def _current(self, timing: Timing) -> list[Period]:
        latest = self.latest
        if latest is None:
            return []
        if timing.is_annual and not timing.length:
            return [Period(latest.year - (latest.month < 12))]
        if timing.length == 12:
            to_date = latest._replace(length=latest.month)
            return [Period(latest.year - (latest.month < 12))] if timing.count else [to_date]
        if timing.length or latest.month == 12:
            return [latest._replace(length=timing.length or latest.length or 12)]
        return list(dict.fromkeys([*_spans(latest), latest._replace(length=latest.month)]))

    def _meant(self, timing: Timing, named: list[Period]) -> list[Period]:
        if named:
            return _spans(named[-1], timing.length)
        return [period.earlier(timing.shift) for period in self._current(timing)]

    def single(self, timing: Timing) -> list[Period]:
        named = self.named(timing)
        if timing.is_range and [period.length for period in named] == [1, 1]:  # `July through December`.
            return [named[1]._replace(length=named[1].months_after(named[0]) + 1)]
        if len({period[:2] for period in named}) > 1:
            return []
        meant = self._meant(timing, named)
        if timing.is_opening:
            return [period.earlier(period.month)._replace(length=0) for period in meant[:1]]
        is_the_year_itself = timing.is_last_year and meant and meant[0].length == 12
        is_dated = any(phrase.year for phrase in timing.phrases)
        return (
            meant
            if is_the_year_itself or is_dated
            else [period.earlier(timing.months_back) for period in meant]
        )

    def pairs(self, timing: Timing, is_compound: bool = False) -> list[tuple[Period, Period]]:
        """The earlier period and the later one."""
        named = self.named(timing)
        if len(named) == 1 and self.latest and named[0][:2] < self.latest[:2]:
            is_base = timing.since or (
                named[0].length < 2 and self.latest.month < 12 and named[0].month == 12
            )
            if is_base and not timing.months_back:
                named.append(self.latest._replace(length=named[0].length))
        if len({period[:2] for period in named}) > 1:
            first, last = named[0], named[-1]
            balances = first._replace(length=0), last._replace(length=0)
            if first.length == last.length > 0:
                return [(first, last), balances] if first.length == 1 else [(first, last)]
            flows = [
                (first._replace(length=end.length), end) for end in _spans(last) if first.month == last.month
            ]
            return [*flows, balances]
        meant = self._meant(timing, named)
        steps = timing.count if is_compound or timing.count < 2 else timing.count - 1
        back = timing.months_back or (timing.length if steps else 12) * max(steps, 1)
        year_ends = [(end.earlier(end.month)._replace(length=0), end._replace(length=0)) for end in meant[:1]]
        if timing.is_opening:
            return year_ends
        return [(end.earlier(back), end) for end in meant] + (
            [] if timing.months_back or steps else year_ends
        )

    def series(self, timing: Timing) -> list[list[Period]]:
        """Several periods in order. Empty if the question names no more than one."""
        named = [_spans(period, timing.length)[0] for period in self.named(timing)]
        if len(named) > 1 and not timing.is_range:
            return [named]
        if len(named) > 1:
            first, last = named[0], named[-1]
            step = 12 if first.month == last.month else max(first.length, 1)
            count = min(last.months_after(first) // step + 1, _MOST_PERIODS)
            return [[last.earlier(step * back) for back in reversed(range(count))]]
        ends = self._meant(timing, named) if timing.count > 1 else []
        ends = [end._replace(length=timing.length) for end in ends[:1]]
        return [[end.earlier(timing.length * back) for back in reversed(range(timing.count))] for end in ends]
