"""Spans that a question counts out, or gives from where the actuals end, as a workbook's months and years."""

import re
from dataclasses import dataclass

from ltmm.answering.question import cues
from ltmm.answering.question.timing import COUNTS
from ltmm.quantities.periods import YEAR_TO_DATE, Calendar, Period
from ltmm.quantities.phrases import MONTH, MONTHS, phrases

_NUMBERS = COUNTS | {"nine": 9, "ten": 10, "eleven": 11}
_NUMBER = rf"(?P<count>{'|'.join(_NUMBERS)}|1[01]|[1-9])"
_DATED_MONTH = rf"{MONTH}(?: \d{{4}})?"
_COUNTED = re.compile(
    rf"(?i)\b(?:the )?(?P<edge>first|opening|last|final) (?:{_NUMBER} )?(?P<unit>month|quarter)s?\b"
    r"(?P<of> (?:of|in) (?:(?:the|this|our) (?:fiscal |financial )?year\b)?)?"
)
_ENDING = re.compile(
    rf"(?i)\b(?:the )?(?:last )?{_NUMBER}[- ]months (?:up )?(?:to|through|ended|ending) (?:the end of )?"
    rf"(?:[23]\d(?:th|st)? )?(?P<month>{_DATED_MONTH})(?!,? \d)"
)
_OF_THE_CALENDAR = re.compile(
    r"(?i)\b(?:the )?(?:(?:calendar(?: year)?|cy) ?(?:Q(?P<quarter>[1-4]) (?:of )?)?(?P<year>(?:20)?\d\d)"
    r"|(?P<year_first>20\d\d) calendar year)\b"
)
# Alone, `May` is taken for a verb.
_BETWEEN = re.compile(rf"\bbetween (?=May|\w+ and May)((?i:{_DATED_MONTH})) and (?=(?i:{MONTH}))")
_LISTED = re.compile(rf"(?i)\b(?:in|for|over|across) (?:{MONTH}, )*{_DATED_MONTH},? and {_DATED_MONTH}")
_SINCE = re.compile(rf"(?i)\bsince (?:the (?:start|beginning) of )?({_DATED_MONTH})(?! \d)")
_QUARTER_SO_FAR = re.compile(
    r"(?i)\b(?:(?:the |this |the current )?quarter(?:[- ]to[- ]date| so far)|qtd|so far (?:in )?this quarter"
    r"|Q(?P<number>[1-4]) (?:so far|to date))\b"
)
_RANGE = re.compile(rf"(?i)\b(?P<months>{MONTH} ?(?:to|through|[-–]) ?{MONTH})(?: (?P<year>\d{{4}}))?")
_SAME_MONTHS = re.compile(
    r"(?i)\bthe same (?:\w+ )?(?:months|period) (?:of |in )?(?:(?P<year>\d{4})|last year)"
)
_ALL_SHOWN = re.compile(
    rf"(?i)\b(?:the|all|these) {_NUMBER} months\b(?! (?:to|of|end|through|from|up|in)\w*\b)"
)
_ROLLING = re.compile(r"(?i)\b(?:rolling[- ](?:12|twelve)[- ]months?|r12m?)\b(?! (?:to|ending|through))")
_UP_TO = re.compile(r"(?i)\b(?:as (?:of|at)|at|to|in|for)(?: the)? *$")
_LAST_MONTH = re.compile(rf"(?i)\blast ({MONTH})(?! \d)")
_LAST_YEAR = re.compile(r"(?i)\b(?:last|the (?:prior|previous)) (?:fiscal |financial |full )?year(?:['’]s)?")
_OF_A_PART_OF_A_YEAR = re.compile(
    r"\b(?:same|point|time|period|stage|month|quarter|so far|end of|this year)\b"
)
_SHARE_OF_LAST_YEAR = re.compile(r"(?i)^what (?:share|percent\w*|%) of (?=last year)(?!.*\bhave we\b)")
_RUN_RATE = re.compile(
    r"(?i)\b(?:annuali[sz]ed|(?:annual(?:i[sz]ed)? )?run[- ]rate)(?: run[- ]rate)?(?: of| based on| using)?"
)
_MOVES = cues.RISE, cues.FALL, cues.CHANGE, cues.GROWTH, cues.COMPOUND
_COMPARES = (
    *_MOVES,
    cues.MORE,
    cues.LESS,
    cues.AGAINST,
    cues.EXCEEDS,
    re.compile(r"\b(?:vs|percent|share)\b|%"),
)
_OF_SEVERAL = cues.AVERAGE, cues.HIGHEST, cues.LOWEST, cues.SUM, cues.TOTAL, re.compile(r"\b(?:both|each)\b")


def _has(text: str, *patterns: re.Pattern[str]) -> bool:
    return any(pattern.search(text.lower()) for pattern in patterns)


def _count(match: re.Match[str]) -> int:
    word = (match["count"] or "one").lower()
    return _NUMBERS.get(word) or int(word)


def _with_same_months(text: str) -> str:
    """Beside a range of 2025, `the same months of 2024` and that range again are a year earlier."""
    ranges = list(_RANGE.finditer(text))
    again = _SAME_MONTHS.search(text)
    if len(ranges) == 2 and ranges[0]["months"].lower() == ranges[1]["months"].lower():
        again = ranges[1]
    if not (ranges and again) or (again["year"] and int(again["year"]) + 1 != int(ranges[0]["year"] or 0)):
        return text
    return f"{text[: again.start()]}a year earlier{text[again.end() :]}"


def with_calendar_years(text: str, calendar: Calendar) -> str:
    def as_months(match: re.Match[str]) -> str:
        year = f"20{(match['year'] or match['year_first'])[-2:]}"
        if calendar.last_month == 12:
            return f"Q{match['quarter']} {year}" if match["quarter"] else year
        last = 3 * int(match["quarter"] or 4)
        first = last - 3 if match["quarter"] else 0
        return f"{MONTHS[first].title()} {year} to {MONTHS[last - 1].title()} {year}"

    return _OF_THE_CALENDAR.sub(as_months, text)


@dataclass
class Spans:
    calendar: Calendar
    latest: Period
    step: int
    """The months of the workbook's shortest periods."""
    months: int
    """How many it has actuals for."""

    def _months(self, span: Period) -> str:
        ends = dict.fromkeys([span.earlier(span.length - 1), span])
        return " to ".join(self.calendar.name(end._replace(length=1)) for end in ends)

    def _latest_named(self, month: str) -> Period:
        named = self.calendar.mention(phrases(f"in {month}")[0])
        number = named.month or 12
        return Period(named.year or self.latest.last_year_to_reach(number), number, 1)

    def _counted(self, text: str) -> str:
        """`The last two months` end with the actuals, and `the last two months of the year` with the year."""
        match = _COUNTED.search(text)
        if not match:
            return text
        length = _count(match) * (3 if match["unit"].lower() == "quarter" else 1)
        is_first, rest = match["edge"].lower() in ("first", "opening"), text[match.end() :]
        named = next((one for one in phrases(rest) if not one.start and one.is_bare_year), None)
        has_a_year = named or (match["of"] or "").lower().endswith("year") or (is_first and not match["of"])
        is_known = is_first and (length in (6, 9) or (length == 3 and not match["count"]))
        if is_known or length % self.step or length > 12 or not has_a_year:
            return text
        span = Period((named and named.year) or self.latest.year, length if is_first else 12, length)
        when = str(span) if length == 3 else self._months(span)
        return f"{text[: match.start()]}{when}{rest[named.end if named else 0 :]}"

    def _ending(self, match: re.Match[str]) -> str:
        return self._months(self._latest_named(match["month"])._replace(length=_count(match)))

    def _quarter_so_far(self, match: re.Match[str]) -> str:
        quarter, month = divmod(self.latest.month - 1, 3)
        if match["number"] and int(match["number"]) != quarter + 1:
            return f"Q{match['number']}"
        return self._months(self.latest._replace(length=month + 1))

    def _last_month(self, match: re.Match[str]) -> str:
        """`Last December` is the latest one, and is a year ago if the actuals end in December."""
        named = self._latest_named(match[1])
        return self._months(named) if named.year < self.latest.year else match[0]

    def _last_year(self, text: str) -> str:
        """It is all of that year, unless it is compared with this one's months so far."""
        is_whole = all(one.length == 12 and not (one.year or one.month) for one in phrases(text))
        asked = _SHARE_OF_LAST_YEAR.sub("", text)
        if not is_whole or self.latest.month == 12 or _has(asked, _OF_A_PART_OF_A_YEAR, *_COMPARES):
            return text
        return _LAST_YEAR.sub(f"FY{self.latest.year - 1}", text)

    def _all_shown(self, match: re.Match[str]) -> str:
        is_all = _count(match) == self.months
        return self._months(self.latest._replace(length=self.months)) if is_all else match[0]

    def _rolling(self, text: str) -> str:
        """The twelve months up to the one period that is named, or else to the latest."""
        rest = _ROLLING.sub(" ", text)
        found = phrases(rest)
        if rest == text or len(found) > 1:
            return text
        end = self.calendar.mention(found[0]) if found else self.latest
        if not end.month:
            return text
        months = self._months(Period(end.year or self.latest.last_year_to_reach(end.month), end.month))
        before, after = (rest[: found[0].start], rest[found[0].end :]) if found else (rest.rstrip("?. "), "?")
        return f"{_UP_TO.sub('', before)} for {months}{after}"

    def plain(self, text: str) -> str:
        text = self._counted(_BETWEEN.sub(r"from \1 to ", text))
        if not self.latest.year:
            return text
        text = self._rolling(_ALL_SHOWN.sub(self._all_shown, _with_same_months(text)))
        if self.step == 1:
            text = _QUARTER_SO_FAR.sub(self._quarter_so_far, _ENDING.sub(self._ending, text))
            text = _LAST_MONTH.sub(self._last_month, text)
        if not _has(text, *_COMPARES):
            text = _SINCE.sub(rf"from \1 to {self._months(self.latest._replace(length=1))}", text)
            text = text if _has(text, *_OF_SEVERAL) else _LISTED.sub(r"\g<0> combined", text)
        return self._last_year(text)

    def as_run_rate(self, text: str) -> str:
        """A month's twelve times over, or a quarter's four times. With neither, the latest month's."""
        rest = _RUN_RATE.sub(" ", text).rstrip("?. ")
        found = phrases(rest)
        if not _RUN_RATE.search(text) or len(found) > 1 or _has(rest, *_COMPARES):
            return text
        when = self.calendar.mention(found[0]) if found else None
        length = (when.length or (1 if when.month else 12)) if when else self.step
        length = self.latest.month if length == YEAR_TO_DATE else length
        period = "" if found else f" in {self.calendar.name(self.latest._replace(length=length))}"
        return f"{rest}{period} times {12 / length:.10g}?"
