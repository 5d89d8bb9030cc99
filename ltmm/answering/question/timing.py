"""When a question is about: its named periods, and words such as `a year ago`, in a company's calendar."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ltmm.answering.question import cues
from ltmm.quantities.periods import YEAR_TO_DATE, Calendar, Period, PeriodMention
from ltmm.quantities.phrases import Phrase

COUNTS = {
    word: n for n, word in enumerate(["one", "two", "three", "four", "five", "six", "seven", "eight"], 1)
}
COUNT = rf"(?:{'|'.join(COUNTS)}|[1-9]|10)"
MONTHS_OF = {"month": 1, "quarter": 3, "year": 12}
# A longer run of periods is a mistake, and would take long to refuse.
_MOST_PERIODS = 60
_SPAN = r"(?:fiscal |financial |full |calendar )?"
_YEARS_AGO = re.compile(
    rf"\b(?:the )?(?:(?P<count>{COUNT})|a|the) {_SPAN}years? (?:ago|earlier|before|prior|back)\b"
)
_YEAR_AGO = re.compile(
    rf"\b(?:the )?(?:(?:same|comparable) (?:period|quarter|months?|time|stretch) (?:of |in )?)?(?:the )?"
    rf"(?:(?P<last>last)|prior|previous|preceding) {_SPAN}(?:year(?: period| quarter)?\b|(?=@p))"
    r"|\b(?:the )?(?:prior|previous) period\b|\b(?:the )?same (?:period|quarter) (?:of|in) (?=@p)"
    r"|\byear (?:ago|earlier)(?: period| quarter)?\b"
)
_TWELVE_MONTHS = re.compile(r"\b(?:over|in|during) the past (?:@p\d+|year)")
_QUARTER_AGO = re.compile(
    r"\b(?:the )?(?:prior|previous|preceding|(?<=versus )last) quarter\b|\bthe quarter before\b"
)
_OPENING = re.compile(
    rf"\b(?:the )?(?:start|beginning) of (?:the )?(?:{_SPAN}(?:year|period)\b|(?=@p))"
    rf"|\b(?:the )?end of (?:the )?(?:last|prior|previous) {_SPAN}year\b"
)
_RUN = re.compile(
    rf"\b(?<!within )(?:(?:last|past|latest|trailing|all|these|those) )?(?P<count>{COUNT}|both) "
    rf"(?:most recent )?{_SPAN}"
    r"(?P<unit>year|quarter|month)s?\b(?: period)?"
)
_OVER_A_PERIOD = re.compile(
    r"\bover (?=(?:the )?(?:last |past )?"
    r"(?:@p\d+(?: (?:[,?)-]|to|and|through|in|by|as|for|from|versus)(?!\w)|$)"
    rf"|{COUNT} |year|quarter|period|same))"
)
_COUNTED = re.compile(rf"\b(?P<count>{COUNT}) @p(?P<number>\d+)")
_CURRENT = re.compile(
    rf"\b(?:this|the|latest|current|recent|last) {_SPAN}(?P<unit>quarter|year|month)\b(?: end)?"
)
_EACH = re.compile(
    r"\b(?P<adjective>monthly|quarterly)\b(?! report| recurring)"
    r"|\b(?:per|each|every|(?:in )?(?:an?|any)(?: one| single| typical)?|(?<=average)) ?(?:month|quarter)\b"
    r"(?! ago| earlier| before| of)"
)
_OF_SEVERAL = re.compile(rf"{cues.AVERAGE.pattern}|{cues.HIGHEST.pattern}|{cues.LOWEST.pattern}")
_THROUGH = re.compile(r"\b(?:through|thru|up to|until) (?=(?:the |in )?@p)")
_AHEAD = re.compile(
    rf"\b(?:the )?(?:remaining (?:{COUNT} )?(?:months|quarters)"
    r"|(?:rest|remainder|balance) of (?:the year|(?=@p)))"
)
_MONTH_AGO = re.compile(r"\b(?:the )?(?:prior|previous|preceding) month\b|\bthe month before\b|\bmom\b")
_RANGE = re.compile(r"@p\d+ (?:to|through|thru|until|-) (?:the |in )?@p\d+|between @p\d+ and (?:the )?@p\d+")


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
    step: int = 0
    """The months of each part, in `per month` or `the best quarter`."""
    is_to_date: bool = False
    """Whether a named month ends a span that starts with the year, as in `through September`."""
    is_ahead: bool = False
    """Whether it is the rest of the year, after the latest actuals."""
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
    if any(phrase.length == YEAR_TO_DATE for phrase in timing.phrases):
        timing = replace(timing, is_range=False)
    text = _OVER_A_PERIOD.sub("for ", text)
    text, shifts = re.subn(r"\bthe year before (?=@p)", " ", text)
    timing = replace(
        timing, shift=12 if shifts else 0, is_annual=bool(re.search(r"\bannual (?!report|rate|growth)", text))
    )
    text, is_opening = _OPENING.subn(" ", text)
    each = _EACH.search(text)
    step = (3 if "quarter" in each[0] else 1) if each else 0
    # Alone, `quarterly sales` are the quarter's.
    is_spread = each and not (each["adjective"] and not _OF_SEVERAL.search(text))
    timing = replace(
        timing,
        step=step if is_spread else 0,
        length=0 if is_spread else step,
        is_to_date=bool(_THROUGH.search(text)) and not timing.is_range,
        is_ahead=bool(_AHEAD.search(text)),
    )
    text = _AHEAD.sub(" ", _EACH.sub(" ", _THROUGH.sub(" ", text) if timing.is_to_date else text))
    if match := _YEARS_AGO.search(text):
        timing = replace(timing, months_back=12 * count_of(match["count"] or "one"))
    elif match := _YEAR_AGO.search(text):
        timing = replace(timing, months_back=12, is_last_year=bool(match["last"]))
    elif _QUARTER_AGO.search(text) or re.search(r"\b(?:qoq|sequential(?:ly)?)\b", text):
        timing = replace(timing, months_back=3, length=3)
    elif _MONTH_AGO.search(text):
        timing = replace(timing, months_back=1, length=1)
    for pattern in _YEARS_AGO, _YEAR_AGO, _QUARTER_AGO, _MONTH_AGO:
        text = pattern.sub(" ", text)
    if match := _RUN.search(text) or _CURRENT.search(text):
        count = count_of(match["count"]) if match.re is _RUN else 0
        timing = replace(timing, count=count, length=MONTHS_OF[match["unit"]])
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


def _whole(mentions: list[PeriodMention]) -> list[PeriodMention]:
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


def _completed(mention: PeriodMention, latest: Period) -> Period:
    """What it leaves open is the latest that the report can have."""
    is_bare_year = mention.month is None and mention.length is None
    month = mention.month or (12 if is_bare_year else latest.month)
    is_an_instant = mention.length == 0
    year = mention.year or (
        latest.last_year_to_reach(month) if is_an_instant and latest.year else latest.year
    )
    if mention.length == YEAR_TO_DATE:
        return Period(year, month, month)
    if mention.length is None and not is_bare_year:  # A month's name.
        return Period(mention.year or latest.last_year_to_reach(month), month, 1)
    return Period(year, month, 12 if mention.length is None else mention.length)


def _spans(period: Period, length: int = 0) -> list[Period]:
    """What a date or a month's name may mean, likeliest first. A balance at a span's end fits the span."""
    if period.length > 1:
        return [period]
    if period.length and not length:
        return [period, period._replace(length=0)]
    lengths = [length] if length else [12, 3, 1] if period.month == 12 else [3, period.month, 1]
    return [period._replace(length=months) for months in dict.fromkeys(lengths)]


def _opening(period: Period) -> Period:
    """The instant with which its year starts."""
    return period.earlier(period.month)._replace(length=0)


def _range_of_months(timing: Timing, named: list[Period]) -> Period | None:
    """`July through December` as one span."""
    if not timing.is_range or [period.length for period in named] != [1, 1]:
        return None
    months = named[1].months_after(named[0])
    first, last = timing.phrases[0], timing.phrases[-1]
    # In a year that starts in April, February comes after May.
    if (
        first.month
        and last.month
        and not (first.year or last.year)
        and (last.month - first.month) % 12 != months
    ):
        return named[0]._replace(length=13 - months)
    return named[1]._replace(length=months + 1)


def split(span: Period, step: int) -> list[Period]:
    """Its months or quarters, in order."""
    return [span.earlier(back)._replace(length=step) for back in range(span.length - step, -1, -step)]


class Clock:
    """A question's timing as one company's periods. Each method gives alternatives, likeliest first."""

    def __init__(self, calendar: Calendar, latest: Period | None, looks_ahead: bool = False) -> None:
        self.calendar, self.latest, self.looks_ahead = calendar, latest, looks_ahead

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
            anchor = min(anchor, latest) if dated and not self.looks_ahead else anchor if dated else latest
        if self.looks_ahead:  # A month's name is then that of this year, though it is still to come.
            mentions = [m._replace(year=m.year or anchor.year) if m.month else m for m in mentions]
        periods = {_completed(mention, anchor) for mention in mentions}
        periods.update(self.single(timing.against)[:1] if timing.against else ())
        return sorted(period.earlier(timing.shift) for period in periods)

    def _current(self, timing: Timing) -> list[Period]:
        latest = self.latest
        if latest is None:
            return []
        if timing.is_ahead:
            return [Period(latest.year, 12, 12 - latest.month)] if latest.month < 12 else []
        if self.looks_ahead and (timing.is_annual or timing.length == 12):
            return [Period(latest.year)]
        if timing.is_annual and not timing.length:
            return [Period(latest.last_year_to_reach(12))]
        if timing.length == 12:
            to_date = latest._replace(length=latest.month)
            return [Period(latest.last_year_to_reach(12))] if timing.count else [to_date]
        if timing.length == 3 and latest.length == 1:  # The last whole quarter.
            return [latest.earlier(latest.month % 3)._replace(length=3)]
        if latest.length == 1 and not timing.length:
            return list(dict.fromkeys([latest._replace(length=latest.month), latest]))
        if timing.length or latest.month == 12:
            return [latest._replace(length=timing.length or latest.length or 12)]
        return list(dict.fromkeys([*_spans(latest), latest._replace(length=latest.month)]))

    def _meant(self, timing: Timing, named: list[Period]) -> list[Period]:
        if named and timing.is_to_date and named[-1].length < 12:
            return [named[-1]._replace(length=named[-1].month)]
        if named and not timing.is_ahead:
            return _spans(named[-1], timing.length)
        return [period.earlier(timing.shift) for period in self._current(timing)]

    def single(self, timing: Timing) -> list[Period]:
        named = self.named(timing)
        if span := _range_of_months(timing, named):
            return [span if any(one.year for one in timing.phrases) else span.earlier(timing.months_back)]
        if timing.is_to_date and named:
            named = named[:1]  # `Year to date through September` ends there.
        if len({period[:2] for period in named}) > 1:
            return []
        meant = self._meant(timing, named)
        if timing.count > 1 and timing.length == 1:  # `The last three months`.
            meant = [period._replace(length=timing.count) for period in meant[:1]]
        if timing.is_opening and named and 0 < named[-1].length < 12:
            return [named[-1].earlier(named[-1].length)._replace(length=0)]
        if timing.is_opening:
            return list(map(_opening, meant[:1]))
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
        if timing.months_back and (span := _range_of_months(timing, named)):
            return [(span.earlier(timing.months_back), span)]
        if len(named) == 1 and self.latest and named[0][:2] < self.latest[:2]:
            is_base = timing.since or (
                named[0].length < 2 and self.latest.month < 12 and named[0].month == 12
            )
            if is_base and not timing.months_back:
                named.append(self.latest._replace(length=named[0].length))
        if len({period[:2] for period in named}) > 1:
            first, last = named[0], named[-1]
            if timing.is_opening and first.length == last.length == 12:
                return [(_opening(first), _opening(last))]
            balances = first._replace(length=0), last._replace(length=0)
            if first.length > 0 and first.length == last.length:
                return [(first, last), balances] if first.length == 1 else [(first, last)]
            flows = [
                (first._replace(length=end.length), end) for end in _spans(last) if first.month == last.month
            ]
            return [*flows, balances]
        meant = self._meant(timing, named)
        steps = timing.count if is_compound or timing.count < 2 else timing.count - 1
        back = timing.months_back or (timing.length if steps else 12) * max(steps, 1)
        year_ends = [(_opening(end), end._replace(length=0)) for end in meant[:1]]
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
