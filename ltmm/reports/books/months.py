"""Months as spreadsheets spell them. What one label leaves in doubt, the labels beside it settle."""

import re
from calendar import monthrange
from itertools import pairwise

from ltmm.quantities.amounts import is_year
from ltmm.quantities.phrases import MONTH, MONTHS, Phrase, month_number, phrases, without_periods
from ltmm.reports.books.spellings import with_usual_numbering

# German, French, Spanish, Italian, Portuguese, Dutch and Nordic names, where they differ from the English.
_FOREIGN_NAMES = (
    "januar jän jänner janv janvier ene enero gen gennaio janeiro januari",
    "februar fév févr février fevr fevrier febrero febbraio fev fevereiro februari",
    "mär märz mrz maerz mars marzo março mrt maart marts",
    "avr avril abr abril aprile",
    "mai mayo mag maggio maio mei maj",
    "juni juin junio giu giugno junho",
    "juli juil juill juillet julio lug luglio julho",
    "août aoû aout ago agosto augustus augusti",
    "septembre septiembre set settembre setembro",
    "okt oktober octobre octubre ott ottobre out outubro",
    "novembre noviembre novembro",
    "dez dezember déc décembre decembre dic diciembre dicembre dezembro des desember",
)
_ENGLISH = {
    name: month for month, names in zip(MONTHS, _FOREIGN_NAMES, strict=True) for name in names.split()
}
_ONE_WORD = re.compile(r"([^\W\d]+)\.?((?:[ '’/.-]{0,2}\d{2,4})?)")
_LEAST_RUN = 3
_YEAR, _NUMBER = r"(?P<year>(?:19|20)\d\d)", r"(?P<month>0[1-9]|1[0-2])"
_ALONE = r"(?<![\d/.-])(?:{})(?![\d/-]|\.\d)"
_YEAR_FIRST = re.compile(_ALONE.format(rf"{_YEAR}(?:[-/._]| ?[Mm]|){_NUMBER}"))
_MONTH_FIRST = re.compile(_ALONE.format(rf"(?<![A-Za-z])(?<![A-Z]0)(?P<month>0?[1-9]|1[0-2])[-/.]{_YEAR}"))
_NUMERIC_DATE = re.compile(r"(?<![\d/.-])(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?![\d/-])")
_TIME_OF_DAY = re.compile(r"[ T]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?\b")
_GLUED_DATE = re.compile(rf"(?i)\b(\d\d?)({MONTH})(\d{{4}})\b")
_WHOLE_MONTH = re.compile(rf"(?i)\b({MONTH}) 1 ?[-–] ?(?:2[89]|3[01])\b")
_TWO_DIGITS = re.compile(
    rf"(?i)(?<![a-z\d])(?<!\d[ -])(?P<name>{MONTH})[ /_]?(?P<number>\d\d?)(?![\d,]| \d{{4}}|[a-z]{{2}})"
    rf"|^(?P<number_first>\d\d)-(?P<name_last>{MONTH})$"
)
_GLUED_YEAR = re.compile(rf"(?i)(?<![a-z])({MONTH})[/_]?(?=\d{{4}}\b)")
_OWN_NUMBER = re.compile(rf"(?i)^(0?[1-9]|1[0-2])[ ._-]+({MONTH})")
_MOST_YEARS = 10
_SHORTEST_MONTH = 28
_NUMBERED = re.compile(r"(?i)\b(?:p|m|per\.? ?|period |month )(\d\d?)\b")
_NUMBERED_TO_DATE = re.compile(r"(?i)\b[pm]0?1 ?(?:[-–]|to) ?[pm]?(\d\d?)\b(?<!1-[2-9]\d)")
_OF_A_TIMELINE = re.compile(r"(?i)\b(?:ytd|year[- ]to[- ]date|full[- ]year|q[1-4]|week)\b")
_THIRTEENTH = re.compile(r"(?i)\b(?:p|per\.? ?|period )13\b")
_ADJUSTS = re.compile(r"(?i)\badj|\baudit|\bclosing\b")
_FOUR_WEEKLY = re.compile(r"(?i)\b(?:4|four)[- ]week(?:ly| periods)\b|\b(?:13|thirteen)[- ]periods?\b")
_UP_TO = re.compile(r"(?i) ?(?:[-–—/]|to|through|thru|until) ?")
# Before its total or anything but another word, it is no verb and no name.
_MAY = re.compile(r"^(?:May|MAY)\b(?! ?(?!(?i:(?:sub-?)?total))[A-Za-z]{2})")
_NOTHING = re.compile(r"\W*")


def _in_english(texts: list[str]) -> list[str]:
    """`Out` and `Set` are months only among others."""
    matches = [_ONE_WORD.fullmatch(text) for text in texts]
    words = {match[1].lower() for match in matches if match}
    if sum(word in _ENGLISH or bool(re.fullmatch(MONTH, word)) for word in words) < _LEAST_RUN:
        return texts
    return [
        _ENGLISH.get(match[1].lower(), match[1]) + match[2] if match else text
        for match, text in zip(matches, texts, strict=True)
    ]


def _named(match: re.Match[str]) -> str:
    return f"{MONTHS[int(match['month']) - 1]} {match['year']}"


def _with_numbered_months(texts: list[str]) -> list[str]:
    """`2011-12` is a fiscal year, unless it stands among months."""
    found = [match for text in texts for match in _YEAR_FIRST.finditer(text)]
    if any((int(match["year"]) + 1) % 100 != int(match["month"]) for match in found):
        texts = [_YEAR_FIRST.sub(_named, text) for text in texts]
    return [_MONTH_FIRST.sub(_named, text) for text in texts]


def _with_ordered_dates(texts: list[str]) -> list[str]:
    """The day comes first if it cannot be a month, or if it is the number that stays at 1."""
    dates = [(int(match[1]), int(match[2])) for text in texts for match in _NUMERIC_DATE.finditer(text)]
    firsts, seconds = {first for first, _ in dates}, {second for _, second in dates}
    day_first = max(firsts, default=0) > 12 or (firsts == {1} and 1 < max(seconds) <= 12)

    def ordered(match: re.Match[str]) -> str:
        return f"{match[2]}/{match[1]}/{match[3]}" if day_first else match[0]

    return [_NUMERIC_DATE.sub(ordered, text) for text in texts]


def _with_short_years(texts: list[str]) -> list[str]:
    """The number in `Jan 25` is a year, unless each closes its month, or they are no years of the table."""

    def parts(match: re.Match[str]) -> tuple[str, int]:
        return match["name"] or match["name_last"], int(match["number"] or match["number_first"])

    found = {parts(match) for text in texts for match in _TWO_DIGITS.finditer(text)}
    numbers = [number for _, number in found]
    # 2001 stands for any year without a leap day.
    last_days = all(0 <= n - monthrange(2001, month_number(name))[1] <= 1 for name, n in found)
    bands = {int(text[2:4]) for text in texts if is_year(text)}
    if last_days or (bands and bands.isdisjoint(numbers)):
        return texts
    if min(numbers) < _MOST_YEARS or max(numbers) - min(numbers) > min(_MOST_YEARS, len(found)):
        return texts
    return [_TWO_DIGITS.sub(lambda match: "{} 20{}".format(*parts(match)), text) for text in texts]


def _bare_date(text: str) -> Phrase | None:
    """A day, or a month with its year."""
    found = phrases(text)
    if len(found) != 1 or found[0].length or not (found[0].day or (found[0].month and found[0].year)):
        return None
    return found[0] if _NOTHING.fullmatch(without_periods(text)) else None


def _with_dates_as_spans(texts: list[str]) -> list[str]:
    """Dates a month, a quarter or a year apart stand for the spans that they open or close."""
    dates = {text: date for text in set(texts) if (date := _bare_date(text))}
    points = {(12 * (date.year or 0) + (date.month or 0), date.day) for date in dates.values()}
    months, days = sorted(month for month, _ in points), {day for _, day in points}
    steps = {later - earlier for earlier, later in pairwise(months)}
    step = min(steps, default=0)
    is_regular = len(days) == 1 or all(day and day >= _SHORTEST_MONTH for day in days)
    is_long = step in (3, 12) and steps == {step} and len(months) >= _LEAST_RUN
    if not is_regular or not (step == 1 or is_long):
        return texts
    opens = days == {1} or (days == {None} and step == 3 and months[0] % 3 == 1)

    def spelled(date: Phrase) -> str:
        years, month = divmod((date.month or 1) - 1 + (step - 1 if opens else 0), 12)
        span = f"{MONTHS[month - step + 1]} - " if step > 1 else ""
        return f"{span}{MONTHS[month]} {date.year + years if date.year else ''}".strip()

    return [spelled(dates[text]) if text in dates else text for text in texts]


def _are_numbered(texts: list[str]) -> bool:
    """As `01 Jan | 02 Feb | 03 Mar` are, so that they sort."""
    found = {(int(m[1]), month_number(m[2])) for text in texts if (m := _OWN_NUMBER.search(text))}
    return len(found) >= _LEAST_RUN and len({(number - month) % 12 for number, month in found}) == 1


def respelled_dates(texts: list[str]) -> list[str]:
    """With their days in the order that `phrases` reads, and no time of day."""
    return _with_ordered_dates([_TIME_OF_DAY.sub("", text) for text in texts])


def respelled(texts: list[str]) -> list[str]:
    """The labels of one row or column, with their months in words that `phrases` reads."""
    texts = [_GLUED_DATE.sub(r"\1 \2 \3", text) for text in texts]
    texts = [_OWN_NUMBER.sub(r"\2", text) for text in texts] if _are_numbered(texts) else texts
    texts = [_GLUED_YEAR.sub(r"\1 ", _WHOLE_MONTH.sub(r"\1", _TIME_OF_DAY.sub("", text))) for text in texts]
    steps = _in_english, _with_ordered_dates, with_usual_numbering, _with_numbered_months, _with_short_years
    for respell in steps:
        texts = respell(texts)
    return _with_dates_as_spans(texts)


def numbers_months(texts: list[str]) -> bool:
    """Whether `P1` or `M01` count the months of a fiscal year here, and not products."""
    matches = [match for text in texts if (match := _NUMBERED.search(text))]
    numbers = {int(match[1]) for match in matches}
    is_plain = any(len(match[0]) > len("P1") for match in matches)
    is_plain = is_plain or any(map(_NUMBERED_TO_DATE.search, texts))
    is_plain = is_plain or (len(numbers) > 1 and any(map(_OF_A_TIMELINE.search, texts)))
    least = _LEAST_RUN if all(match[0][0] in "Mm" for match in matches) else 2 * _LEAST_RUN
    return bool(numbers) and numbers <= set(range(1, 14)) and (is_plain or len(numbers) > least)


def is_numbered_period(text: str) -> bool:
    return bool(_NUMBERED.search(text))


def has_four_week_periods(texts: list[str]) -> bool:
    """Whether the labels and titles of a workbook show a year of 13 periods, so that `P3` is not March.

    A thirteenth that is called an adjustment follows twelve months.
    """
    numbered = list(filter(is_numbered_period, texts))
    has_thirteenth = any(_THIRTEENTH.search(text) and not _ADJUSTS.search(text) for text in numbered)
    return bool(numbered) and (has_thirteenth or any(map(_FOUR_WEEKLY.search, texts)))


def _range(first: Phrase, last: Phrase) -> Phrase:
    assert first.month and last.month
    length = (last.month - first.month) % 12 + 1
    years_on = 1 if last.month < first.month else 0
    year = last.year or (first.year and first.year + years_on)
    if first.year and last.year:
        length = max(12 * (last.year - first.year) + last.month - first.month + 1, 1)
    # As in `Q1 Apr-Jun`.
    number = next((one.fiscal_month for one in (first, last) if one.length == length), None)
    fiscal = last.fiscal if last.year else first.fiscal
    year = first.year if fiscal and not last.year else year
    return Phrase(first.start, last.end, year, last.month, None, number, length, fiscal)


def sheet_phrases(text: str, numbered: bool) -> list[Phrase]:
    """Of a respelled text. `Jul - Sep, 2024` is one phrase, and with `numbered` so is `P3`."""
    found: list[Phrase] = []
    match = (_NUMBERED_TO_DATE.search(text) or _NUMBERED.search(text)) if numbered else None
    if match and 1 <= (number := int(match[1])) <= 12:
        length = 1 if match.re is _NUMBERED else number
        found.append(Phrase(*match.span(), fiscal_month=number, length=length))
        text = text[: match.start()] + "#" * len(match[0]) + text[match.end() :]
    if (may := _MAY.search(text)) and not any(phrase.month for phrase in phrases(text)):
        found.append(Phrase(*may.span(), month=month_number("may")))
    for phrase in phrases(text):
        last = found[-1] if found else None
        opens = last and last.month and last.day in (None, 1)
        if last and opens and phrase.month and _UP_TO.fullmatch(text, last.end, phrase.start):
            found[-1] = _range(last, phrase)
        else:
            found.append(phrase)
    return found
