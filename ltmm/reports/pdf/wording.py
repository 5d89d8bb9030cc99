"""What a piece of text is, wherever it stands."""

import re
from functools import lru_cache

from ltmm.quantities.amounts import is_amount, is_year
from ltmm.quantities.phrases import MONTH_START, MONTHS

_LONGEST_FIGURE = 30  # Characters. It saves testing prose.

# Not `1-3 years` or `12 months`, which are headers as often as not.
_MEASURE = re.compile(r"\d+\.\d+ (?:years|months)|[\d.]+ ?%? ?(?:[-–—]|to) ?[\d.]+ ?%")
_MONTHS = {spelling for month in MONTHS for spelling in (month.title(), month.upper())}
_PERIOD = re.compile(
    r"(?i)\b(?:(?:19|20)\d\d|ended|ending|months|weeks|quarters?|years?|fiscal|as of"
    rf"|{MONTH_START}[a-z]*\.? \d\d?)\b"
)
BULLET = re.compile(r"[•◦▪■□●○·‣➢►✓\ue000-\uf8ff]")
_LOWER_CASE_START = re.compile(r"[a-z]+\b")


@lru_cache(maxsize=2**12)
def _is_figure(text: str) -> bool:
    if text.count(")") > text.count("("):  # The end of a phrase that wrapped, as in `(Level 3)`.
        return False
    return (is_amount(text) and not is_year(text)) or bool(_MEASURE.fullmatch(text))


def is_figure(text: str) -> bool:
    return len(text) <= _LONGEST_FIGURE and _is_figure(text)


def names_period(text: str) -> bool:
    return bool(_PERIOD.search(text))


def ends_in_month(text: str) -> bool:
    return text.rpartition(" ")[2] in _MONTHS


def starts_with_bullet(text: str) -> bool:
    return bool(BULLET.match(text))


def starts_mid_sentence(text: str) -> bool:
    """In lower case, but not as `iPhone` is."""
    return bool(_LOWER_CASE_START.match(text))
