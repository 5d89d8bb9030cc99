"""The words that name periods, before a company's calendar gives them their meaning.

A text is cut into parts (`second quarter`, `June 30`, `FY24`), neighbouring parts that do not contradict each
other are joined, and the members of a list share what only one of them says.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

YEAR_TO_DATE = -1
"""The length of a span that starts with the fiscal year and whose end is not named."""
YEARS = range(1950, 2070)
"""The numbers that are taken for years when nothing else says that they are."""
YEAR = r"(?:19[5-9]|20[0-6])\d"
"""The same, as a pattern for other patterns to include."""
MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(MONTHS, 1)}
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4}
_COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9}
_COUNTS |= {"ten": 10, "eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "sixteen": 16}
_COUNTS |= {"twenty-six": 26, "twenty-seven": 27, "thirty-nine": 39, "fifty-two": 52, "fifty-three": 53}
_MONTHS_IN_WEEKS = {4: 1, 5: 1, 12: 3, 13: 3, 14: 3, 16: 3, 17: 3, 24: 6, 26: 6, 27: 6, 28: 6}
_MONTHS_IN_WEEKS |= {36: 9, 39: 9, 40: 9, 52: 12, 53: 12}

MONTH = rf"(?:{'|'.join(MONTHS)}|sept|{'|'.join(_MONTH_NUMBERS)})(?![a-z])\.?"
MONTH_START = rf"(?:{'|'.join(_MONTH_NUMBERS)})"
"""The first three letters of any month."""
_ORDINAL = "|".join(_ORDINALS)
_COUNT = "|".join([*(word.replace("-", "[- ]") for word in reversed(_COUNTS)), r"\d\d?"])
_WHOLE = r"(?![\d%]|[.,]\d{1,3}\b)"
_YEAR = rf"{YEAR}{_WHOLE}"
_DAY = rf"(?:3[01]|[12]\d|0?[1-9]){_WHOLE}"
# `2025/26` is the name of one year, and is a part of its own.
_LONE_YEAR = rf"{_YEAR}(?!(?:/20|[/–-])[23]\d(?![\d/-]))"
_SHORT_YEAR = rf"(?:[ -]?['’]?(?P<year>{_LONE_YEAR}|\d\d{_WHOLE}(?![- ](?:week|month)|/[23]\d\b))[aebfp]?)"
_MAY = rf"may(?=,? (?:{_YEAR}|quarter|ytd|fy)|$| ?(?:[-–]|to) ?{MONTH})|(?<=in |of |to )may|(?<=through )may"
_MAY += rf"|(?<={MONTH_START}[-–])may"
_ENDED = r"(?=,?[ -](?:periods? )?end(?:ed|ing|s)\b)"
_TO_A_DATE = rf"(?= to (?:{_DAY}(?:st|nd|rd|th)? )?{MONTH})"
# The first that fits is taken. Each has the fields of `Phrase` that its groups do not give.
_PARTS: list[tuple[str, dict[str, Any]]] = [
    (rf"(?P<year>{_YEAR})-(?P<month>0[1-9]|1[0-2])-(?P<day>{_DAY})", {}),
    (rf"(?P<year>{YEAR})[/.](?P<month>1[0-2]|0?[1-9])[/.](?P<day>{_DAY})", {}),
    (rf"(?P<month>1[0-2]|0?[1-9])/(?P<day>{_DAY})/(?P<year>{_YEAR}|\d\d)", {}),
    (rf"(?P<day>3[01]|[12]\d|0?[1-9])[/.](?P<month>1[0-2]|0?[1-9])[/.](?P<year>{_YEAR}|(?<=/)\d\d)", {}),
    (r"(?:(?<=at )|(?<=of ))(?P<month>1[0-2]|[369])/(?P<day>3[01])(?![\d/])", {}),
    (rf"(?P<day>{_DAY})-(?P<month>{MONTH})-(?P<year>{_YEAR}|\d\d)", {}),
    (rf"(?P<day>{_DAY})(?:st|nd|rd|th)? (?:of )?(?P<month>{MONTH})(?! {_DAY})", {}),
    (rf"(?P<month>{MONTH})(?:-| ?['’])(?P<year>{_YEAR}|\d\d)", {}),
    (rf"(?P<month>{MONTH}) ?(?P<day>{_DAY})(?:st|nd|rd|th)?", {}),
    (rf"(?P<month>(?!may\b){MONTH}|{_MAY})", {}),
    (rf"(?:fiscal |f)?(?:q|quarter |qtr\.? ?)(?P<quarter>[1-4])(?:{_SHORT_YEAR}|(?=fy)|\b)", {}),
    (rf"(?:fiscal |f)?(?P<quarter>[1-4])q(?:{_SHORT_YEAR}|(?=fy)|\b)", {}),
    (rf"(?:fiscal )?(?P<quarter>{_ORDINAL})[- ](?:fiscal )?(?:quarters?|qtr\.?)", {}),
    (
        rf"(?P<quarter>{_ORDINAL})(?=(?:, (?:{_ORDINAL}))*,? (?:and|to|or) (?:the )?(?:{_ORDINAL}) quarter)",
        {},
    ),
    (r"(?P<year>[1-4]\d)q(?P<quarter>[1-4])", {}),
    (rf"h(?P<half>[12])(?:{_SHORT_YEAR}|(?=fy)|\b)", {}),
    (rf"(?P<half>[12])h(?:{_SHORT_YEAR}|(?=fy)|\b)", {}),
    (r"(?P<half>first|second|1st|2nd)[- ]half", {}),
    (rf"(?P<months>[69])m(?:{_SHORT_YEAR}|(?= ?fy))", {}),
    (r"(?:back|latter)[- ]half|(?:last|final) (?:six|6)[- ]months(?= of)", {"length": 6, "fiscal_month": 12}),
    (r"final quarter|last quarter(?= of (?:the (?:\w+ )?year|fy|\d))", {"length": 3, "fiscal_month": 12}),
    (r"mid(?:[- ]?year|(?=[- ]\d{4}))", {"instant": True, "fiscal_month": 6}),
    (rf"f?ye{_SHORT_YEAR}(?![ -]{MONTH}|/\d)", {"instant": True, "fiscal": True}),
    (r"(?<=20[12]\d[-–])(?P<year>[23]\d)(?![\d/.-])", {}),
    (r"(?<=\s['’])(?P<year>\d\d)(?![\d'’])", {}),
    (r"first (?:three|3) quarters", {"length": 9}),
    (r"first (?:three|3)[- ]months", {"length": 3, "fiscal_month": 3}),
    (r"(?:trailing|last) (?:twelve|12)[- ]months|ttm|ltm", {"length": 12, "trailing": True}),
    (rf"(?P<months>{_COUNT})(?=-? and (?:{_COUNT})[- ](?:fiscal )?months?\b)", {}),
    (rf"(?P<weeks>{_COUNT})(?=-? and (?:{_COUNT})[- ]weeks?\b)", {}),
    (r"(?:first |fiscal )?(?P<months>three|six|nine|twelve|[369]|12)[- ](?:fiscal )?(?:months?|mos\.?)", {}),
    (rf"(?P<months>{_COUNT})[- ]months?(?:{_ENDED}|{_TO_A_DATE})", {}),
    (rf"(?P<weeks>{_COUNT})[- ]weeks?(?:{_ENDED}|{_TO_A_DATE})", {}),
    (r"half[- ]year", {"length": 6}),
    (r"year[- ]to[- ]date|ytd", {"length": YEAR_TO_DATE}),
    (r"(?:fiscal )?year[- ]?end|f?ye|end of (?:the )?(?:fiscal )?year(?! \d)", {"instant": True}),
    (r"quarter[- ]end", {"instant": True, "length": 3}),
    (r"(?:end|close) of", {"instant": True, "weak": True}),
    (
        rf"(?:fiscal )?years?(?:{_ENDED}|(?= to (?:{_DAY}(?:st|nd|rd|th)? |{MONTH} {_YEAR})))|full[- ]year",
        {"length": 12},
    ),
    (rf"(?:fiscal )?quarter(?:s|ly)?{_ENDED}", {"length": 3}),
    (r"(?:fiscal )?quarter", {"length": 3, "weak": True}),
    (rf"month{_ENDED}", {"length": 1}),
    (
        r"(?:fy ?|fiscal (?:year )?)?(?P<first_year>(?:19|20)\d\d)(?:/20|[/–-])(?P<year>\d\d)(?![\d/-])",
        {"fiscal": True},
    ),
    (r"(?:fy ?|financial year )(?P<first_year>20\d\d)[–-]20(?P<year>\d\d)(?![\d/-])", {"fiscal": True}),
    (r"(?<![/.-])(?P<first_year>2\d)/(?P<year>[23]\d)(?![\d/-])", {"fiscal": True}),
    (r"fy ?(?P<first_year>\d\d)[/–-](?P<year>\d\d)(?![\d/-])", {"fiscal": True}),
    (rf"(?:fy|fiscal(?: years?)?|financial year){_SHORT_YEAR}", {"fiscal": True}),
    (rf"(?<=['’])(?<!\w['’])(?P<year>\d\d){_WHOLE}(?!['’])", {}),
    (rf"(?:cy ?)?(?P<year>{_YEAR})(?:[aebfp]|(?=[qh][1-4]))?(?! (?:million|billion|thousand))", {}),
]
_PART_END = r"(?:(?![a-z\d])|(?=fy|[qh][1-4]))"
_PATTERNS = [(re.compile(f"(?:{pattern}){_PART_END}"), fields) for pattern, fields in _PARTS]
# Trying each pattern at each word would take ten times as long.
_FIRST_WORDS = [*_MONTH_NUMBERS, *_ORDINALS, *_COUNTS, "twenty", "thirty", "fifty", "fiscal", "financial y"]
_FIRST_WORDS += ["f[yq]", r"[qh]\d", "quarter", "qtr", "half", "year", "ytd", "full", "end of", "close of"]
_FIRST_WORDS += [
    "month",
    "back",
    "latter",
    "final",
    "mid",
    "ye",
    "trailing",
    "last",
    "ttm",
    "ltm",
    "cy",
    r"(?<![$€£])(?<!\d[.,])\d",
    r"(?<=\d,)\d{4}",
]
_START = re.compile(rf"(?:\b|(?<=\d)(?=fy|[qh]\d))(?:{'|'.join(_FIRST_WORDS)})")
_JOINS = re.compile(
    r"(?:[ ,'’-]|\b(?:of|the|in|for|periods?|ended|ending|on|at|as(?= of| at)|fiscal|year)\b)*"
    r"|(?:(?<=year)|(?<=months)|(?<=weeks)|(?<=the quarter)|(?<=^quarter)) to "
)
_LISTS = re.compile(r"-?,? (?:and|or|&) (?:the )?|, ")


class Phrase(NamedTuple):
    """What some words say of a period. What they leave open is None."""

    start: int = 0
    end: int = 0
    year: int | None = None
    month: int | None = None
    """Of the calendar."""
    day: int | None = None
    fiscal_month: int | None = None
    length: int | None = None
    fiscal: bool = False
    """Whether its year is a fiscal year's name, even beside a date."""
    instant: bool = False
    trailing: bool = False
    weak: bool = False
    """Whether it names nothing unless another part joins it."""

    @property
    def is_bare_year(self) -> bool:
        return not (self.month or self.fiscal_month or self.length or self.instant)

    def filled_from(self, other: "Phrase") -> "Phrase":
        """With what it leaves open taken from another phrase."""
        dated = self if self.month or self.fiscal_month else other
        return Phrase(
            self.start,
            self.end,
            self.year or other.year,
            dated.month,
            dated.day,
            dated.fiscal_month,
            self.length or other.length,
            self.fiscal if self.year else other.fiscal,
            self.instant or other.instant,
            self.trailing or other.trailing,
        )


def month_number(name: str) -> int:
    """1 for `January` or `jan`."""
    return _MONTH_NUMBERS[name[:3].lower()]


def _number(word: str) -> int:
    word = word.replace(" ", "-")
    return (
        int(word) if word.isdigit() else _ORDINALS.get(word) or _COUNTS.get(word) or _MONTH_NUMBERS[word[:3]]
    )


def _part(match: re.Match[str], fixed: dict[str, Any]) -> Phrase | None:
    fields: dict[str, Any] = {name: _number(word) for name, word in match.groupdict().items() if word}
    if fields.get("year", 100) < 100:
        fields["year"] += 2000 if fields["year"] < 70 else 1900
    if (first := fields.pop("first_year", None)) and (first + 1 - fields["year"]) % 100:
        return None  # A range of years, and not one year's name.
    if quarter := fields.pop("quarter", None):
        fields |= {"fiscal_month": 3 * quarter, "length": 3}
    if half := fields.pop("half", None):
        fields |= {"fiscal_month": 6 * half, "length": 6}
    if months := fields.pop("months", None):
        fields["length"] = months
    if weeks := fields.pop("weeks", None):
        fields["length"] = _MONTHS_IN_WEEKS.get(weeks)
        fields["weak"] = weeks not in _MONTHS_IN_WEEKS
    return Phrase(start=match.start(), end=match.end(), **fields, **fixed)


def _parts(text: str) -> Iterator[Phrase]:
    position = 0
    while word := _START.search(text, position):
        position = word.end()
        for pattern, fixed in _PATTERNS:
            if (match := pattern.match(text, word.start())) and (part := _part(match, fixed)):
                yield part
                position = part.end
                break


def _joined(first: Phrase, second: Phrase) -> Phrase | None:
    """None if both say the same kind of thing, as two periods then follow each other."""
    if (first.year and second.year) or (first.month and second.month):
        return None
    if first.fiscal_month and second.fiscal_month:
        return None
    lengths = {first.length, second.length} - {None}
    if len(lengths) > 1 and YEAR_TO_DATE not in lengths:
        return None
    joined = first.filled_from(second)._replace(end=second.end, weak=first.weak and second.weak)
    if second.month:
        joined = joined._replace(month=second.month, day=second.day)
    return joined._replace(length=YEAR_TO_DATE) if YEAR_TO_DATE in lengths else joined


def _shared(members: list[Phrase]) -> list[Phrase]:
    """`three and six months ended June 30, 2023 and 2022` names four periods."""
    first_dated = next((i for i, member in enumerate(members) if member.year), None)
    if first_dated is None:
        return [member.filled_from(members[-1]) if member.length else member for member in members]
    lead = members[first_dated]
    heads = [member.filled_from(lead) for member in members[:first_dated]] + [lead]
    found = list(heads)
    for member in members[first_dated + 1 :]:
        if member.is_bare_year and not member.fiscal:
            found += [member.filled_from(head) for head in heads]
        elif member.day and not member.length and lead.day:
            found += [member._replace(length=head.length) for head in heads]
        else:
            found.append(member)
            heads = [member]
    return found


@lru_cache(maxsize=2**14)
def phrases(text: str) -> tuple[Phrase, ...]:
    # Unlike `lower`, this keeps every character in its place.
    text = text.replace("İ", "i").lower()
    joined: list[Phrase] = []
    for part in _parts(text):
        adjacent = joined and _JOINS.fullmatch(text, joined[-1].end, part.start)
        if adjacent and (both := _joined(joined[-1], part)):
            joined[-1] = both
        else:
            joined.append(part)
    lists: list[list[Phrase]] = []
    for phrase in (phrase for phrase in joined if not phrase.weak):
        previous = lists[-1][-1] if lists else None
        starts_anew = previous and previous.year and not phrase.year
        if previous and not starts_anew and _LISTS.fullmatch(text, previous.end, phrase.start):
            lists[-1].append(phrase)
        else:
            lists.append([phrase])
    return tuple(phrase for members in lists for phrase in _shared(members))


def without_periods(text: str) -> str:
    """The rest of a text, with a space for each phrase."""
    for start, end in sorted({(phrase.start, phrase.end) for phrase in phrases(text)}, reverse=True):
        text = f"{text[:start]} {text[end:]}"
    return text
