"""What the labels along one side of a sheet's table say of period and scenario."""

import re
from collections import Counter
from enum import Enum, auto
from itertools import filterfalse
from typing import NamedTuple

from ltmm.quantities.phrases import MONTH, Phrase, phrases
from ltmm.reports.books.months import numbers_months, respelled, sheet_phrases
from ltmm.reports.books.scenarios import (
    Scenario,
    is_only_scenarios,
    items_of,
    lettered_scenario,
    named_scenarios,
    split_scenario,
    split_variance,
)
from ltmm.reports.dates import CHANGE, only_filler
from ltmm.reports.figures import Row
from ltmm.reports.layout import LONGEST_LABEL
from ltmm.reports.wording import without_units


class Reach(Enum):
    """A span that a label names without saying when it is."""

    YEAR_TO_DATE = auto()
    QUARTER_TO_DATE = auto()
    YEAR = auto()
    MONTH = auto()
    TOTAL = auto()


_REACHES = {
    Reach.YEAR_TO_DATE: re.compile(
        r"(?i)\b(?:f?y[-.]?t[-.]?d|(?:year[- ]|(?<!month.)(?<!quarter.)(?<!period.))to[- ]date"
        r"|cum(?:ul(?:ative)?)?|accumulated$|kum(?:uliert)?|acumulado|ack(?:umulerat)?"
        r"|up ?to (?:the )?month)\b\.?"
    ),
    Reach.QUARTER_TO_DATE: re.compile(r"(?i)\b(?:qtd|quarter[- ]to[- ]date)\b"),
    Reach.YEAR: re.compile(
        r"(?i)\b(?:full[- ]year|total year|year total)\b|^(?:total )?(?:fy|year|annual)(?: total)?$"
    ),
    Reach.MONTH: re.compile(
        r"(?i)\b(?:[mp]td|(?:month|period)[- ]to[- ]date)\b"
        r"|^(?:(?:this|current|curr\.?|in|for(?: the)?)[ -])?(?:month(?:ly)?|mth|period|monat|mois|mes)$"
    ),
}
_TOTAL = re.compile(r"(?i)\b(?:grand |sub-?|qtr |quarter |period )?totals?\b|^sum$")
_MONTHS_BACK = {
    12: re.compile(
        r"(?i)\b(?:(?:same \w+ )?(?:prior|previous|prev\.?|last)[- ](?:year|yr)|[pl]yr?|s[pmt][lp]y)\b"
        r"|\b(?:vj|vorjahr)\b|^(?:[nya] ?- ?1|(?:a )?(?:year|yr)[- ]ago|comparatives?)$"
    ),
    -12: re.compile(r"(?i)\bnext[- ](?:year|yr)\b"),
    1: re.compile(r"(?i)\b(?:prior|previous|prev\.?|last)[- ]month\b"),
}
_THIS_YEAR = re.compile(r"(?i)\b(?:(?:this|current)[- ](?:year|yr)|[ct]y(?! ?\d))\b")
_ONLY_AN_AMOUNT = re.compile(r"(?i)amount|amt\.?|value")
_TO_DATE_BEFORE = re.compile(r"\b(?:[PL]|(?i:prior|previous|prev\.?|last) )YTD\b")
_MONTHS_GONE_AND_TO_COME = re.compile(r"\b(\d\d?) ?\+ ?(\d\d?)\b")
# Each is a budget only beside another scenario.
_BUDGETS = ("BU", "PL", "BP", "OB")
_SPENT_SO_FAR = re.compile(rf"(?i)^(?:spend|spent|actuals?) to (?:date|\d\d? {MONTH}(?: \d{{2,4}})?)$")
_LEAST_DATED_ROWS = 3


class SheetLabel(NamedTuple):
    """Of a column or a row."""

    phrase: Phrase | None = None
    """Its month, range of months, quarter or half."""
    year: Phrase | None = None
    """A year that it names apart from that, as a band over months does."""
    reach: Reach | None = None
    months_back: int = 0
    scenario: Scenario | None = None
    rest: tuple[str, ...] = ()
    """Its lines without those things. A total keeps its word."""
    numbered: int | None = None
    """Its last month of the fiscal year, if it is numbered as `P01 Oct` and `Q1 (Apr-Jun)` are."""
    has_date: bool = False
    """Whether it names a day, or several periods, and so is read as in any report."""
    quarter: int | None = None
    """The last month of the fiscal quarter that stands over it, as `Q1` does over `Apr | May | Jun`."""

    @property
    def length(self) -> int | None:
        return (self.phrase.length or 1) if self.phrase else 12 if self.year else None

    @property
    def is_dated(self) -> bool:
        return bool(self.has_date or self.year or (self.phrase and self.phrase.year))

    @property
    def says_when(self) -> bool:
        return bool(self.length or self.reach or self.has_date)

    @property
    def names_fiscal_year(self) -> bool:
        return self.reach is Reach.YEAR or bool(self.year and self.year.fiscal)

    @property
    def series(self) -> tuple[str, ...]:
        """What it has in common with the labels that it continues or sums."""
        return tuple(filter(None, (_TOTAL.sub("", text).strip() for text in self.rest)))


def without_earlier_time(text: str) -> str:
    """`Sales last year` are the sales, of another period."""
    return text if CHANGE.search(text) else _MONTHS_BACK[12].sub("", text).strip(" ,-–")


def names_last_year(text: str) -> bool:
    """And nothing else, but that its figures are actuals."""
    scenario, rest = split_scenario(text.strip())
    return scenario in (None, Scenario.ACTUAL) and bool(_MONTHS_BACK[12].fullmatch(rest))


def _blanked(text: str, phrase: Phrase) -> str:
    return text[: phrase.start] + " " * (phrase.end - phrase.start) + text[phrase.end :]


def _from_the_start(phrase: Phrase) -> Phrase:
    """`9M 2025` ends with the ninth month."""
    is_open = phrase.length in (6, 9) and not (phrase.month or phrase.fiscal_month)
    return phrase._replace(fiscal_month=phrase.length) if is_open else phrase


def _with_phrases(label: SheetLabel, found: list[Phrase]) -> SheetLabel:
    if label.has_date:
        return label
    found = [_from_the_start(phrase)._replace(start=0, end=0) for phrase in found]
    parts = [phrase for phrase in found if phrase.month or phrase.fiscal_month]
    years = [phrase for phrase in found if phrase.year]
    phrase = min(parts, key=lambda part: (part.length or 1, not part.month), default=None)
    alike = (part for part in parts if phrase and part.length == (phrase.length or 1))
    numbered = next(filter(None, (part.fiscal_month for part in alike)), None)
    year = next((Phrase(year=p.year, fiscal=p.fiscal or not p.month) for p in parts if p.year), None)
    year = next((other for other in years if other not in parts), None if phrase and phrase.year else year)
    quarter = next((part.fiscal_month for part in parts if part.length == 3 and part is not phrase), None)
    return label._replace(phrase=phrase, year=year, numbered=numbered, quarter=quarter)


def _with_line(label: SheetLabel, text: str, numbered: bool) -> tuple[SheetLabel, list[Phrase], str]:
    """With what one of its lines says. Its phrases and the rest of it come too."""
    for months, words in _MONTHS_BACK.items():
        if words.search(text) and not CHANGE.search(text):
            label, text = label._replace(months_back=months), words.sub("", text).strip()
    text = _THIS_YEAR.sub("", text).strip()
    for reach, words in _REACHES.items():
        if words.search(text):
            label, text = label._replace(reach=label.reach or reach), words.sub("", text).strip()
    found = sheet_phrases(text, numbered)
    several = len({p.year for p in found} - {None}) > 1 or sum(bool(p.month) for p in found) > 1
    only_length = any(p.length and not (p.year or p.month or p.fiscal_month) for p in found)
    if several or only_length or any(p.day or p.instant or p.trailing for p in found):
        return label._replace(has_date=True), [], text
    for phrase in found:
        text = _blanked(text, phrase)
    return label, found, " ".join(text.split()).strip(" ,-–:")


def _labels(lines: list[list[str]], scenarios: list[Scenario | None], four_weekly: bool) -> list[SheetLabel]:
    texts = list(dict.fromkeys(text for own in lines for text in own))
    spelled = dict(zip(texts, respelled([text[:LONGEST_LABEL] for text in texts]), strict=True))
    # `P01 Oct` is a month whatever follows the twelfth.
    names_months = any(p.month and not p.day for text in spelled.values() for p in phrases(text))
    numbered = numbers_months(list(spelled.values())) and (names_months or not four_weekly)
    labels = []
    for own, scenario in zip(lines, scenarios, strict=True):
        label, found, rest = SheetLabel(scenario=scenario), [], []
        for text in own:
            label, more, left = _with_line(label, spelled[text], numbered)
            found += more
            rest += [left] if left else []
        if not label.reach and any(_TOTAL.fullmatch(without_units(text)) for text in rest):
            label = label._replace(reach=Reach.TOTAL)
        labels.append(_with_phrases(label._replace(rest=tuple(rest)), found))
    # `PY` under the band `March 2025` is a year before that, but `PY 2024` is not a year before 2024.
    current = {(label.phrase, label.year) for label in labels if not label.months_back}
    return [
        label._replace(months_back=0)
        if label.is_dated and (label.phrase, label.year) not in current
        else label
        for label in labels
    ]


def _split_scenarios(lines: list[list[str]]) -> tuple[list[list[str]], list[Scenario | None]]:
    texts = {text for own in lines for text in own}
    items = items_of(texts)
    split = {text: split_scenario(text[:LONGEST_LABEL], items) for text in texts}
    has_scenarios = any(scenario for scenario, _ in split.values())
    if has_scenarios and Scenario.BUDGET not in (scenario for scenario, _ in split.values()):
        split |= {text: (Scenario.BUDGET, "") for text in texts if text in _BUDGETS}
    lettered = sum(len(own) > 1 and any(map(lettered_scenario, own)) for own in lines)
    if 2 * lettered > len(lines) and not any(len(t) == 1 and not lettered_scenario(t) for t in texts):
        split |= {text: (lettered_scenario(text), "") for text in texts if len(text) == 1}
    for text in texts:
        is_variance, rest = split_variance(text[:LONGEST_LABEL], has_scenarios)
        if is_variance:
            split[text] = Scenario.VARIANCE, rest
    named = [[split[text][0] for text in own if split[text][0]] for own in lines]
    scenarios = [Scenario.VARIANCE if Scenario.VARIANCE in own else own[-1] if own else None for own in named]
    return [[split[text][1] for text in own] for own in lines], scenarios


def _in_usual_words(text: str) -> str:
    text = _TO_DATE_BEFORE.sub("PY YTD", text.replace("_", " "))
    return _SPENT_SO_FAR.sub("Actual to date", text)


def read_labels(lines: list[list[str]], four_weekly: bool) -> list[SheetLabel]:
    """Each label has its lines top down. With `four_weekly`, `P3` is only a name."""
    return _labels(*_split_scenarios([list(map(_in_usual_words, own)) for own in lines]), four_weekly)


def _is_of_a_year(label: SheetLabel) -> bool:
    """As `Next year`, `Forecast 8+4` and `Projected outturn` are."""
    rest = " ".join(label.rest).lower()
    counts = _MONTHS_GONE_AND_TO_COME.search(rest)
    return label.months_back < 0 or "outturn" in rest or bool(counts and sum(map(int, counts.groups())) == 12)


def _with_plans_of_the_year(labels: list[SheetLabel]) -> list[SheetLabel]:
    """Where the only actuals are those to date, a budget or a forecast that says no more is the year's."""
    labels = [
        label._replace(reach=Reach.YEAR) if _is_of_a_year(label) and not label.says_when else label
        for label in labels
    ]
    actuals = [label for label in labels if label.scenario is Scenario.ACTUAL and not label.months_back]
    bare = [label for label in labels if not (label.says_when or label.months_back)]
    only_to_date = actuals and all(label.reach is Reach.YEAR_TO_DATE or label.year for label in actuals)
    only_plans = not actuals and any(label.reach is Reach.YEAR for label in labels)
    only_plans = only_plans and all(label.scenario for label in labels)
    is_yearly = only_plans or (only_to_date and any(label.reach for label in actuals))
    if not is_yearly or any(label.phrase for label in labels):
        return labels
    plans = [label for label in bare if label.scenario in (Scenario.BUDGET, Scenario.FORECAST)]
    plans += [label for label in labels if only_plans and label.months_back and not label.says_when]
    return [label._replace(reach=Reach.YEAR) if label in plans else label for label in labels]


def _is_a_share(label: SheetLabel) -> bool:
    """As a bare `% of sales` is."""
    text = " ".join(label.rest)
    says_more = label.scenario or label.says_when or label.months_back or CHANGE.search(text)
    return text.startswith("%") and not says_more


def column_labels(levels: list[list[str]], four_weekly: bool) -> list[SheetLabel]:
    """A variance or a percentage that names no period is of that of the columns which it follows."""
    labels = read_labels(levels, four_weekly)
    if any(label.scenario for label in labels):
        # Beside `Budget Amount`, a plain `Amount` is the actual one and no thing of its own.
        labels = [
            label._replace(rest=tuple(filterfalse(_ONLY_AN_AMOUNT.fullmatch, label.rest))) for label in labels
        ]
    labels = _with_plans_of_the_year(labels)
    last = SheetLabel()
    for n, label in enumerate(labels):
        if n and _is_a_share(label):
            before = labels[n - 1]
            is_of_a_plan = before.scenario in (Scenario.BUDGET, Scenario.FORECAST)
            labels[n] = before._replace(rest=label.rest, scenario=before.scenario if is_of_a_plan else None)
        elif label.scenario is not Scenario.VARIANCE:
            last = last if label.months_back else label
        elif not label.says_when:
            labels[n] = label._replace(phrase=last.phrase, year=last.year, reach=last.reach)
    return labels


def says_nothing_else(label: SheetLabel) -> bool:
    return all(only_filler(text) or text.startswith("vs ") for text in label.series)


def row_labels(rows: list[Row], four_weekly: bool) -> list[SheetLabel]:
    """A row's name or heading counts if it is only a period or a scenario, or if most rows name months.

    So does a scenario after a name that another row has too, as in `Sales` and `Sales budget`.
    """
    texts = list(dict.fromkeys(text for row in rows for text in (*row.headings, row.name)))
    alone = dict(zip(texts, read_labels([[text] for text in texts], four_weekly), strict=True))
    monthly = sum(alone[row.name].length == 1 for row in rows)
    by_month = monthly >= _LEAST_DATED_ROWS and 2 * monthly > len(rows)
    telling = {text for text in texts if says_nothing_else(alone[text]) or (by_month and alone[text].phrase)}
    # `Actual / forecast` leaves it to the columns.
    either = {
        text
        for text in texts
        if len(named_scenarios(text)) > 1 and alone[text].scenario is not Scenario.VARIANCE
    }
    telling = telling.union(filter(is_only_scenarios, texts)) - either
    labels = read_labels(
        [[t for t in (*row.headings, row.name) if t in telling] for row in rows], four_weekly
    )
    sharing = Counter(alone[text].rest for text in texts)
    for n, (label, row) in enumerate(zip(labels, rows, strict=True)):
        own = alone[row.name]
        labels[n] = label._replace(
            rest=(*(text for text in row.headings if text not in telling), *label.rest),
            months_back=label.months_back or (own.months_back if sharing[own.rest] > 1 else 0),
            scenario=label.scenario
            or (own.scenario if sharing[own.rest] > 1 and row.name not in either else None),
        )
    return labels
