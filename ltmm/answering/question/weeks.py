"""The weeks that a question names, in a workbook that has a column or a row for each."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from ltmm.answering.question.timing import COUNT, count_of
from ltmm.quantities.periods import Week
from ltmm.quantities.phrases import Phrase, phrases

WeekSpan = tuple[Week, ...]
_WEEK = r"(?:weeks?|wks?|w)\.? ?#?"
_LEAD = r"(?:\b(?:at|by|in|for|during|over|across|from|of) )?(?:the )?(?:(?:end|close) of (?:the )?)?"
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_OF_A_BALANCE = re.compile(r"(?i)\b(?:cash|balance|left)\b(?! flow)")
_BEFORE_A_DATE = re.compile(
    rf"(?i){_LEAD}(?P<week>(?:week (?:(?:that )?(?:end|begin|start|commenc)\w*|of|to)|w/?[ec])(?: on)? )?$"
)
_EACH = re.compile(r"(?i)\bweekly\b|\b(?:in )?(?:per|an?|any|each|every)(?: one| single)? week\b")
_WHICH = re.compile(r"(?i)\b(which|what|how many)(?: of the)? week(s?)\b")
_OPENING = re.compile(r"(?i)\b(?:start|begin|open)(?: the \w+| out| off)? with\b|\bopening( cash)\b")


@dataclass(frozen=True)
class Weeks:
    spans: tuple[WeekSpan, ...] = ()
    """In the question's order. One is empty if the workbook lacks some of its weeks."""
    each: bool = False
    """Whether the question is about single weeks, as in `which week` and `per week`."""


def _numbered(weeks: WeekSpan, first: int, last: int) -> WeekSpan:
    starts, ends = ([n for n, week in enumerate(weeks) if week.number == wanted] for wanted in (first, last))
    return weeks[starts[0] : ends[0] + 1] if len(starts) == len(ends) == 1 else ()


def _counted(weeks: WeekSpan, which: str, count: int) -> WeekSpan:
    if count > len(weeks):
        return ()
    return weeks[-count:] if which.lower() in ("last", "final") else weeks[:count]


def _dated(weeks: WeekSpan, phrase: Phrase, names_a_week: bool) -> WeekSpan:
    """A day stands for the week that it closes. With the word `week`, any of its days does."""

    def fits(week: Week) -> bool:
        backs = range(7 if names_a_week and phrase.day else 1)
        days = [week.last_day - timedelta(back) for back in backs] if week.last_day else []
        return any(
            day.month == phrase.month and phrase.day in (None, day.day) and phrase.year in (None, day.year)
            for day in days
        )

    return tuple(filter(fits, weeks))


def _readers(weeks: WeekSpan, is_a_balance: bool) -> dict[str, Callable[[re.Match[str]], list[WeekSpan]]]:
    """The longest wordings first."""

    def one(number: str) -> WeekSpan:
        return _numbered(weeks, count_of(number.lower()), count_of(number.lower()))

    number = rf"(\d\d?|one|{COUNT})\b"
    after = "(?:after )?" if is_a_balance else ""
    return {
        rf"\b{_WEEK}(\d\d?) ?(?:[-–]|to|through|thru) ?(?:{_WEEK})?(\d\d?)\b": lambda m: [
            _numbered(weeks, int(m[1]), int(m[2]))
        ],
        rf"\bbetween {_WEEK}(\d\d?) and (?:{_WEEK})?(\d\d?)\b": lambda m: [
            _numbered(weeks, int(m[1]), int(m[2]))
        ],
        r"\bweeks (\d\d?(?:(?:,|,? and) \d\d?)+)\b": lambda m: list(map(one, re.findall(r"\d+", m[1]))),
        rf"\b(?:through|thru|up to|until|by) (?:the end of )?{_WEEK}(\d\d?)\b": lambda m: [
            _numbered(weeks, weeks[0].number, int(m[1]))
        ],
        rf"\b(first|next|last|final) {number}[- ]weeks\b": lambda m: [
            _counted(weeks, m[1], count_of(m[2].lower()))
        ],
        rf"\b(?:all |full |whole )?{number}[- ](?:weeks?|wks?)\b(?: period)?": lambda m: [
            weeks if count_of(m[1].lower()) == len(weeks) else ()
        ],
        rf"{after}\b{_WEEK}{number}": lambda m: [one(m[1])],
        rf"\b({'|'.join(_ORDINALS)}) week\b(?! of)": lambda m: [weeks[_ORDINALS.index(m[1].lower()) :][:1]],
        r"(?:(?<=the )last|\bfinal) week\b(?! of)": lambda m: [weeks[-1:]],
    }


def read_weeks(text: str, weeks: WeekSpan, has_months: bool) -> tuple[Weeks | None, str]:
    """Also gives the text without them. Where the workbook `has_months`, a month's name is left to those."""
    if not weeks or (has_months and not re.search(r"(?i)\b(?:week|wk|w\d|w/[ec])", text)):
        return None, text
    found: list[tuple[int, WeekSpan]] = []

    def take(start: int, end: int, spans: list[WeekSpan]) -> None:
        nonlocal text
        found.extend((start, span) for span in spans)
        text = text[:start] + " " * (end - start) + text[end:]

    for phrase in phrases(text):
        if phrase.month and (phrase.day or not has_months) and not phrase.length:
            lead = _BEFORE_A_DATE.search(text, 0, phrase.start)
            assert lead
            take(lead.start(), phrase.end, [_dated(weeks, phrase, bool(lead["week"]))])
    for pattern, spans_of in _readers(weeks, bool(_OF_A_BALANCE.search(text))).items():
        for match in re.finditer(f"(?i){_LEAD}{pattern}", text):
            take(*match.span(), spans_of(match))
    spans = [span for _, span in sorted(found, key=lambda one: one[0])]
    # In `week 3 of the 13-week forecast`, the thirteen only name it.
    spans = [span for span in spans if span != weeks] or spans[:1]
    text, each = _EACH.subn(" ", _OPENING.sub(r"\1 at the start of the period", text))
    # The readers of `which` and `how many` know months, and the weeks then take their place.
    text, which = _WHICH.subn(lambda m: f"{m[1].lower().replace('what', 'which')} month{m[2]}", text)
    asks_when = bool(re.search(r"(?i)\bwhen\b", text))
    asked = Weeks(tuple(dict.fromkeys(spans)), bool(each or which or asks_when))
    return asked if asked != Weeks() else None, " ".join(text.split())
