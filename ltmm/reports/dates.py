"""Which period a row's name, a column's header or a caption names, if any."""

import re
from functools import lru_cache

from ltmm.quantities.phrases import Phrase, phrases, without_periods
from ltmm.reports.layout import LONGEST_LABEL

BALANCE = re.compile(r"(?i)\b(?:balances?|outstanding|(?:non-?|un)vested|exercisable)\b")
OPENING = re.compile(
    r"(?i)\b(?:beginning|start) of (?:the )?(?:fiscal )?(?:year|period|quarter)\b"
    r"|\b(?:beginning|opening) (?:\w+ )?balance|^beginning\b|\bbalance\W+(?:at )?beginning|\W beginning$"
)
CLOSING = re.compile(
    r"(?i)\bend of (?:the )?(?:fiscal )?(?:year|period|quarter)|\b(?:ending|closing) (?:\w+ )?balance"
    r"|^ending\b|\b(?:year|period)[- ]end\b|\bbalance\W+(?:at )?end"
)
VINTAGE = re.compile(r"(?i)\borigination\b|\bvintage\b|\b(?:accident|incurred) year\b")
CHANGE = re.compile(
    r"(?i)\b(?:changes?|increase|decrease|growth|variance|var|difference|inc|dec(?!\W*\d)|better|worse"
    r"|fav\w*|vs|v|movement|variation|chg|incr|decr|yoy|y/y)\b|[Δ∆]|\+/[-–]|\bb ?/ ?\(w\)"
)
AGAINST = re.compile(
    r"(?i)\b(?:vs\.?|versus|compared (?:to|with)|(?:change|increase|decrease)\)? (?:from|over)) (?:the )?$"
)
# Such a date is a name or a deadline, and not when the figure was measured.
_DEADLINE = re.compile(
    r"(?i)\b(?:due|matur\w+|expir\w+|through|after|before|since|prior to|until|effective|than|within)"
    r"\W+(?:\w+ )?$"
)
_NAMES_A_THING = re.compile(
    r"(?i) (?:[\w-]+ ){0,3}?(?:plans?|notes|programs?|act|facility|agreement|bonds)\b(?! assets)"
)
_OF_A_YEAR = re.compile(
    r"(?i) (?:\w+ ){0,2}(?:revenues?|sales|income|earnings|profit|expenses?|costs?|charges|payments)"
)
_AS_OF = re.compile(r"(?i)\bas (?:of|at) $")
_FILLER = re.compile(
    r"(?i)\([^)]*\)|\b(?:for|the|fiscal|years?|as|of|at|in|and|total|remainder|remaining|rest|ended|ending"
    r"|activity|actual|unaudited|periods?|months|to|through|during)\b|[\W_]"
)


@lru_cache(maxsize=2**14)
def period_phrases(text: str) -> tuple[Phrase, ...]:
    """Without those of `notes due 2030` and `the 2019 plan`."""
    return tuple(
        phrase
        for phrase in phrases(text[:LONGEST_LABEL])
        if not _DEADLINE.search(text[max(phrase.start - 25, 0) : phrase.start])
        and not (phrase.is_bare_year and _NAMES_A_THING.match(text, phrase.end))
    )


def only_filler(text: str) -> bool:
    return not _FILLER.sub("", text)


def is_only_period(text: str) -> bool:
    """As `For the year ended June 30, 2024 (unaudited)` is."""
    return len(text) < LONGEST_LABEL and bool(period_phrases(text)) and only_filler(without_periods(text))


@lru_cache(maxsize=2**14)
def row_phrase(name: str, is_heading: bool) -> Phrase | None:
    """What dates a row: a name that is only a period, or one such as `Balance at June 30`."""
    found = period_phrases(name)
    if not found:
        return None
    if is_only_period(name):
        return header_phrase(name)
    if len(found) > 1:
        return None
    [phrase] = found
    before = name[: phrase.start]
    is_last = only_filler(name[phrase.end :])
    if phrase.day and (phrase.length or is_last or BALANCE.search(name)):
        return phrase
    if not phrase.year:
        return None
    if is_last and (phrase.instant or BALANCE.search(before)):
        return phrase._replace(instant=True)
    if is_heading:
        return phrase if is_last or not before else None
    # As in `2023 charges` and `Charges recorded in 2023`, but not `Senior notes 2035`.
    is_event = (is_last and before.endswith((" in ", " during "))) or not phrase.is_bare_year
    is_event = is_event or (not before and bool(_OF_A_YEAR.fullmatch(name, phrase.end)))
    return phrase if is_event and not phrase.month else None


def header_phrase(header: str) -> Phrase | None:
    """The one period of a header. Of two that it compares, the later."""
    found = [
        phrase for phrase in period_phrases(header) if not (phrase.is_bare_year and VINTAGE.search(header))
    ]
    if not found or (len(found) == 1 and AGAINST.search(header[: found[0].start])):
        return None
    latest = max(found, key=lambda phrase: (phrase.year or 0, bool(phrase.day), phrase.month or 0))
    for phrase in found:
        if phrase.year in (None, latest.year) or not latest.day:
            latest = latest.filled_from(phrase)
    is_balance = (
        BALANCE.search(header) if latest.day else latest.month and _AS_OF.search(header[: latest.start])
    )
    return latest._replace(instant=True) if is_balance and not latest.length else latest
