"""Whether figures are actuals, a budget, a forecast or the variance between two of them."""

import re
from collections.abc import Container, Iterable
from enum import StrEnum

from ltmm.quantities.phrases import MONTH, without_periods
from ltmm.reports.wording import without_units


class Scenario(StrEnum):
    ACTUAL = "Actual"
    BUDGET = "Budget"
    FORECAST = "Forecast"
    VARIANCE = "Variance"


NOT_ACTUAL = {Scenario.BUDGET, Scenario.FORECAST, Scenario.VARIANCE}
_PLAIN = {
    Scenario.ACTUAL: r"actuals?|actls?",
    Scenario.BUDGET: r"budget(?:s|ed)?|bdgt|bgt|budg|aop",
    Scenario.FORECAST: r"(?:re-?)?forecast(?:s|ed)?|fcst|fcast|f['’]cast|projections?|outlook",
}
# `Pension plan` and `Companies Act` name no scenario.
_DOUBTFUL = {
    Scenario.ACTUAL: r"act|ac|achieved|spent|reali[sz]ed|expended|ist|réel|réalisé|real"
    r"|realizado|utfall|werkelijk|consuntivo",
    Scenario.BUDGET: r"plan(?:ned)?|targets?|bud|tgt|goal|allocated|allocation"
    r"|quota|appropriations?|soll|presupuesto|orçado|begroting",
    Scenario.FORECAST: r"estimate[sd]?|est|projected|proj|fc|fct|le|rf|rfc|prognos[ei]?|prévision|previsión",
}
_LETTERS = {"A": Scenario.ACTUAL, "B": Scenario.BUDGET} | dict.fromkeys("EFP", Scenario.FORECAST)
_LETTER = re.compile(r"(?:(?<=\d\d)|(?<=Q[1-4])) ?\(?([ABEFP]|(?<=\d)[abefp])\)?$")
_LETTERED_MONTH = re.compile(rf"((?i:{MONTH})) ([ABEFP])")
_WITH_SHORT_YEAR = re.compile(r"([A-Za-z]{2,9}) ?'?((?:20)?[1-4]\d)")
# What may stand beside a scenario's name without making it the name of something else.
_VERSION = re.compile(
    r"(?i)\b(?:v?\d+|total|amount|fy|year|month(?:ly)?|mth|cm|[mpq]td|cum(?:ulative)?|to date|annual"
    r"|out-?turn|operating|business|financial|strategic|master|mid-term|rolling|latest|initial|orig(?:inal)?"
    r"|rev(?:ised)?|amended|flexed|approved|adopted|final|board|current|prior|last|[pcl]y|\w+-year)\b|[\W_]"
)
_VARIANCE = re.compile(r"(?i)\b(?:var(?:iances?)?|abw(?:eichung)?|écart|desviación|avvikelse)\b\.?")
_COMPARISON = re.compile(
    r"(?i)\b(?:diff(?:erence)?|gap|deviation|unexpended|unspent|delta|vs?|versus"
    r"|fav\w*|adv|better|over|remaining|b ?/ ?\(?w)\b"
    r"|[Δ∆]\w*|^\(?[A-Ea-e] ?[-–] ?[A-Ea-e]\)?$|^B/$|\+ ?/ ?\(?-|% of\b"
)
_OTHER_BASE = re.compile(
    rf"(?i)\b(?:[pl]y|(?:prior|previous|last)[- ](?:year|month)|{_PLAIN[Scenario.FORECAST]})\b(?!.*\bv)"
)
_LESS = re.compile(r"(?i)[-–−]|\b(?:less|minus)\b")
_CLAUSE_END = re.compile(r"[:;,()|]| [-–—] ")


def _patterns(words: dict[Scenario, str]) -> dict[Scenario, re.Pattern[str]]:
    return {scenario: re.compile(rf"(?i)\b(?:{word})\b\.?") for scenario, word in words.items()}


_PLAIN_WORDS, _DOUBTFUL_WORDS = _patterns(_PLAIN), _patterns(_DOUBTFUL)


def _is_only_a_version(text: str) -> bool:
    return not _VERSION.sub("", without_units(without_periods(text)))


def _cut(text: str, match: re.Match[str]) -> str:
    rest = re.sub(r"\( *\)", "", f"{text[: match.start()]} {text[match.end() :]}")
    return " ".join(rest.split()).strip(" -–:,/")


def split_scenario(text: str, items: Container[str] = ()) -> tuple[Scenario | None, str]:
    """The scenario that a label names, and the rest of it.

    `Sales target` is a budget if `sales` is among the `items` beside it.
    """
    if month := _LETTERED_MONTH.fullmatch(text):
        return _LETTERS[month[2]], month[1]
    if letter := _LETTER.search(text):
        rest = _cut(text, letter)
        if without_periods(rest) != rest:
            return _LETTERS[letter[1].upper()], rest
    if (short := _WITH_SHORT_YEAR.fullmatch(text)) and (named := split_scenario(short[1])[0]):
        return named, f"20{short[2][-2:]}"
    for scenario, word in _PLAIN_WORDS.items():
        if match := word.search(text):
            return scenario, _cut(text, match)
    for scenario, word in _DOUBTFUL_WORDS.items():
        if match := word.search(text):
            rest = _cut(text, match)
            if rest.lower() in items or _is_only_a_version(rest) or re.fullmatch(r"(?i)may\W*\d*", rest):
                return scenario, rest
    return None, text


def without_scenarios(text: str) -> str:
    """`Total actual / forecast` is a total."""
    for word in _PLAIN_WORDS.values():
        while match := word.search(text):
            text = _cut(text, match)
    return split_scenario(text)[1]


def is_only_scenarios(text: str) -> bool:
    """As `Approved budget` and `Actual / forecast` are."""
    rest = without_scenarios(text)
    return rest != text and _is_only_a_version(rest)


def items_of(texts: Iterable[str]) -> set[str]:
    """What some labels name the actuals of, in lower case."""
    plain, doubtful = _PLAIN_WORDS[Scenario.ACTUAL], _DOUBTFUL_WORDS[Scenario.ACTUAL]
    return {doubtful.sub("", plain.sub("", text)).strip().lower() for text in texts}


def lettered_scenario(text: str) -> Scenario | None:
    """Of a header line that is a single letter, under or over a period."""
    return _LETTERS.get(text)


def split_variance(text: str, among_scenarios: bool) -> tuple[bool, str]:
    """Whether a label names a variance, and the rest of it. That says if it is not from the budget."""
    sides = [split_scenario(side.strip())[0] for side in _LESS.split(text, maxsplit=1)]
    if len(set(sides) - {None}) == 2:
        text = _LESS.sub(" vs ", text, count=1)
    if not (_VARIANCE.search(text) or (among_scenarios and _COMPARISON.search(text))):
        return False, text
    base = _OTHER_BASE.search(text)
    rest = _OTHER_BASE.sub("", text)
    for word in _VARIANCE, _COMPARISON, *_PLAIN_WORDS.values(), *_DOUBTFUL_WORDS.values():
        rest = word.sub("", rest)
    rest = " ".join(re.sub(r"(?i)\b(?:under|worse|unfav\w*|to|from|amount)\b|[$€£%/().]", " ", rest).split())
    if rest and not _VARIANCE.search(text) and not _is_only_a_version(rest):
        return False, text  # As `Over 90 days` and `% of sales` are.
    if "remaining" in text.lower():
        rest += " remaining"
    return True, f"{rest} vs {base[0]}".strip() if base else rest


def named_scenarios(title: str) -> set[Scenario]:
    found = {scenario for scenario, word in _PLAIN_WORDS.items() if word.search(title)}
    clauses = (split_scenario(clause.strip())[0] for clause in _CLAUSE_END.split(title))
    return found | set(filter(None, clauses))
