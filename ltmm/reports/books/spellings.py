"""Numbered months and quarters, in spellings that are only sure where several stand side by side."""

import re
from collections.abc import Callable

from ltmm.quantities.phrases import MONTH, MONTHS, phrases

_LEAST_RUN = 3
_ROMAN = ("I", "II", "III", "IV")
_NUMBER, _YEAR = r"(?P<number>0?[1-9]|1[0-2])", r"(?P<year>(?:20)?[1-4]\d)"
_ORDINAL = rf"(?P<number>[1-4]|{'|'.join(_ROMAN)})"
_QUARTER = r"(?i:q|qtr|quarter|kv|quartal|kvartal|kwartaal|trim(?:estre)?)"
_ALONE = r"(?<![\w/.-])(?:{})(?![\w/-]|\.\d)"
_QUARTERS = [
    re.compile(_ALONE.format(pattern))
    for pattern in (
        rf"{_QUARTER}\.?[ -]?{_ORDINAL}(?:[/.-]{_YEAR})?",
        rf"{_ORDINAL}[.º°]? ?{_QUARTER}\.?(?:[/.-]?{_YEAR})?",
        rf"T(?P<number>[1-4])[ /.-]{_YEAR}",
        rf"(?P<number>[1-4])T ?{_YEAR}",
        rf"(?P<number>{'|'.join(_ROMAN)})[ /]{_YEAR}",
    )
]
_MONTHS = [
    re.compile(_ALONE.format(pattern))
    for pattern in (
        rf"{_NUMBER}[/.-](?P<year>[1-4][3-9]|[2-4]\d)",
        rf"(?P<year>20\d\d)(?:[/.-]| ?M){_NUMBER}",
        rf"(?:(?P<year>20\d\d)[年년] ?)?{_NUMBER}[月월]",
    )
]
_PERIODS = [re.compile(_ALONE.format(rf"(?i:mth|mo|mon|pd|prd)\.? ?{_NUMBER}"))]
_TWO_YEARS = re.compile(_ALONE.format(r"(?P<first>[1-4]\d)[/-](?P<last>[1-4]\d)"))
_TWO_FULL_YEARS = re.compile(_ALONE.format(r"(?:FY ?)?(?P<first>20\d\d) ?[-–/] ?(?P<last>20\d\d)"))
_HALF_YEAR = re.compile(r"\bHY ?(?=(?:20)?[1-4]\d\b)")
_FISCAL_YEAR = re.compile(r"^F(?:20)?([1-4]\d)\b")
_DATE = rf"(?P<date>(?:\d\d?[ -])?{MONTH}(?: \d\d?,)?(?:[ '-]*\d{{2,4}})?|\d\d?[/.-]\d\d?[/.-]\d{{2,4}})"
_THREE_MONTHS = r"(?:qtr\.?|quarter|(?:3|three) ?(?:m|mths|months))"
_QUARTER_ENDS = [
    re.compile(rf"(?i)^(?:q/?e\.?|{_THREE_MONTHS}(?: to| end(?:ed|ing)?)?) {_DATE}"),
    re.compile(rf"(?i)^{_DATE} (?:qtr\b\.?|quarter\b)"),
]
_NUMBERED_RANGE = re.compile(
    _ALONE.format(rf"(?P<first>0?[1-9]|1[0-2]) ?[-–] ?{_NUMBER}[/. ](?P<year>20\d\d)")
)
Spell = Callable[[int, str], str]


def _where_several(texts: list[str], pattern: re.Pattern[str], spell: Spell) -> list[str]:
    def number(match: re.Match[str]) -> int:
        return _ROMAN.index(match["number"]) + 1 if match["number"] in _ROMAN else int(match["number"])

    def spelled(match: re.Match[str]) -> str:
        year = match.groupdict().get("year")
        return spell(number(match), f"20{year[-2:]}" if year else "").strip()

    matches = [match for text in texts if (match := pattern.search(text))]
    years = {match.groupdict().get("year") for match in matches}
    if len(set(map(number, matches))) < _LEAST_RUN or 2 * len(years) > len(matches) + 1:
        return texts
    return [pattern.sub(spelled, text) for text in texts]


def _with_quarter_ends(texts: list[str]) -> list[str]:
    """`Qtr to 30 Jun 25` is April to June."""

    def as_range(match: re.Match[str]) -> str:
        date = re.sub(rf"(?i)^(?:\d\d?[ -])?({MONTH})[ '-]*(\d\d)$", r"\1 20\2", match["date"])
        end = next(iter(phrases(date)), None)
        if not (end and end.month):
            return match[0]
        return f"{MONTHS[end.month - 3]} - {MONTHS[end.month - 1]} {end.year or ''}".strip()

    for pattern in _QUARTER_ENDS:
        if len({match["date"] for text in texts if (match := pattern.search(text))}) >= _LEAST_RUN:
            texts = [pattern.sub(as_range, text) for text in texts]
    return texts


def _range(match: re.Match[str]) -> str:
    return f"{MONTHS[int(match['first']) - 1]} - {MONTHS[int(match['number']) - 1]} {match['year']}"


def _with_years(texts: list[str]) -> list[str]:
    """`23/24 | 24/25`, and `F24 | F25`."""
    pairs = {(int(m["first"]), int(m["last"])) for text in texts if (m := _TWO_YEARS.search(text))}
    if len(pairs) > 1 and all(first + 1 == last for first, last in pairs):
        return [_TWO_YEARS.sub(r"FY20\g<last>", text) for text in texts]
    return [_FISCAL_YEAR.sub(r"FY20\1", text) for text in texts] if _are_years(texts) else texts


def _with_split_years(texts: list[str]) -> list[str]:
    """`2024-2025` is one year, unless it compares two that stand beside it."""
    alone = {phrase.year for text in texts if not _TWO_FULL_YEARS.search(text) for phrase in phrases(text)}

    def named(match: re.Match[str]) -> str:
        years = int(match["first"]), int(match["last"])
        return f"FY{years[1]}" if years[0] + 1 == years[1] and not alone.issuperset(years) else match[0]

    return [_TWO_FULL_YEARS.sub(named, text) for text in texts]


def _are_years(texts: list[str]) -> bool:
    years = sorted({int(match[1]) for text in texts if (match := _FISCAL_YEAR.search(text))})
    return len(years) > 1 and years[-1] - years[0] < len(years)


def with_usual_numbering(texts: list[str]) -> list[str]:
    """`2. Quartal`, `2T25`, `6/25` and `Mth 6`, in words that the other readers know."""
    texts = [_HALF_YEAR.sub("H1 FY", _NUMBERED_RANGE.sub(_range, text)) for text in texts]
    texts = _with_split_years(_with_years(texts))
    if len(texts) < _LEAST_RUN:
        return texts
    for bare in _ROMAN, ("T1", "T2", "T3", "T4"):
        if set(bare) <= set(texts) and {"V", "T5"}.isdisjoint(texts):
            texts = [f"Q{bare.index(text) + 1}" if text in bare else text for text in texts]
    families: list[tuple[list[re.Pattern[str]], Spell]] = [
        (_QUARTERS, lambda number, year: f"Q{number} {year}"),
        (_MONTHS, lambda number, year: f"{MONTHS[number - 1]} {year}"),
        (_PERIODS, lambda number, _: f"Month {number}"),
    ]
    for patterns, spell in families:
        for pattern in patterns:
            texts = _where_several(texts, pattern, spell)
    return _with_quarter_ends(texts)
