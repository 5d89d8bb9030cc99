"""Amounts as reports print them: `$1,234.5`, `(48.3)`, `12.5 %`, `1.234,5 €`, a dash for nil."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from ltmm.quantities.phrases import YEAR
from ltmm.quantities.units import (
    CURRENCY,
    SCALE,
    SCALE_WORDS,
    SCALED_CURRENCY,
    currency_of,
    scale_of,
    scaled_currency,
)

BASIS_POINTS = 10_000
SUM_TOLERANCE = 0.002
"""By this share, a printed total may differ from the sum of its rounded terms."""
_SCALE = rf"{SCALE}s?\b"
_BASIS_POINTS = r"(?i:bps?|basis[ -]points?)\b"
_POINTS = r"(?i:p?pts?\b\.?|pp\b|(?:percentage[ -])?points?\b)"
_MINUS = "[-−–‒]"
_DIGITS = r"\d{1,3}(?:[ '’]\d{3}){1,6}(?:[.,]\d{1,20})?|\d{0,20}(?:[.,]\d{1,20}){1,7}|\d{1,20}\.?"
# Without a point or a bracket before it, the `p` of `2025p` is a plan's.
_CENTS = r"(?:¢|(?:(?<=\.\d)|(?<=\.\d\d)|(?<=\)))p\b)"
_SUPERSCRIPT = "[*†‡⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾]"
_NOTE = rf"(?: ?(?:{_SUPERSCRIPT}|\((?:[a-zA-Z]|\d{{1,2}}|\d(?:,\d)+)\)|\[\w{{1,2}}\]),?)"
_SIGN = rf"(?:(?:{SCALED_CURRENCY}|{CURRENCY}|{_MINUS}|[(+]) ?){{0,3}}"
_AMOUNT = re.compile(
    rf"(?P<before>{_SIGN})(?:(?P<digits>{_DIGITS})(?:[eE](?P<power>[-+]?\d\d?))?|[-−–‒—]{{1,3}}|(?i:nil))"
    rf"(?P<after>(?: ?(?:{SCALED_CURRENCY}|{CURRENCY}|[%)x]|{_CENTS}|{_MINUS}(?![a-zA-Z])|{_SCALE})){{0,3}})"
    rf"(?: ?(?:(?P<basis>{_BASIS_POINTS})|(?P<points>{_POINTS}))\)?)?"
    rf"{_NOTE}{{0,4}}"
)
# In a sentence, brackets are a minus sign only in `$(4.5)`, `($4.5) million` and `(4.5)%`.
_IN_PROSE = re.compile(
    r"(?=[-−–‒\d($€£¥₹₩A-Zkmt])"  # Only for speed.
    rf"(?P<minus>(?<![\w%)])(?<![\d%] ){_MINUS}(?=\S))?"
    rf"(?P<outer>\((?=[$€£][\d.,]{{1,20}}\) ?{_SCALE}))?"
    rf"(?:(?P<currency>{SCALED_CURRENCY}|{CURRENCY}) ?)?"
    rf"(?:(?P<open>\()|(?P<inner>(?(currency){_MINUS}?)))(?<![\d.,])"
    r"(?P<digits>\d{1,20}(?:[.,]\d{1,20}){0,7})"
    rf"(?P<close>(?(open)\)?|(?(outer)\))))(?P<percent> ?(?:%|(?i:per ?cent)\b))?"
    rf"(?:(?P<scaled> ?{SCALED_CURRENCY})(?! ?\d)|(?P<scale> ?(?:{_SCALE}|(?i:cr)\b)))?"
    rf"(?:[ -]?(?:(?P<basis>{_BASIS_POINTS})|(?P<points>{_POINTS})))?"
)
# `(p)` after an amount per share says that it is in pence.
_TRAILING_NOTES = re.compile(rf"(?<=[^\s(])(?!(?:(?<=share)|(?<=PS)) ?\([pc]\)$){_NOTE}{{1,4}}(?=:?$)")
_YEAR = re.compile(YEAR)
_YEAR_WITH_UNITS = re.compile(
    rf"{YEAR} (?:%|(?:{CURRENCY}) ?{_SCALE}|{_SCALE} ?(?:{CURRENCY})|{SCALED_CURRENCY})"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_WELL_FORMED = {
    mark: re.compile(rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group} '’]\d{{2,3}})*[{group} '’]\d{{3}})(?:[{mark}]\d*)?")
    for mark, group in (".,", ",.")
}


class Amount(NamedTuple):
    digits: str
    """As Python would write it, with its sign."""
    percent: bool = False
    currency: str = ""
    scale: int = 1
    """That of its own scale word."""
    points: int = 0
    """How many of it make a whole: 100 for percentage points, 10,000 for basis points, and else 0."""
    in_cents: bool = False

    @property
    def decimals(self) -> int:
        return len(self.digits.partition(".")[2])

    def times(self, factor: int | Decimal) -> float:
        """Without the rounding errors of binary fractions."""
        return float(Decimal(self.digits) * factor)

    def for_model(self) -> str:
        """The form that FinQA's pages have."""
        number = f"{self.digits}%" if self.percent else self.digits
        return " ".join(filter(None, ["$" if self.currency else "", number, SCALE_WORDS.get(self.scale)]))


def _points(match: re.Match[str]) -> int:
    return BASIS_POINTS if match["basis"] else 100 if match["points"] else 0


@lru_cache(maxsize=2**16)
def is_year(text: str) -> bool:
    return bool(_YEAR.fullmatch(without_notes(text)))


def without_notes(text: str) -> str:
    """`Services (1)` is `Services`."""
    return _TRAILING_NOTES.sub("", text)


@lru_cache(maxsize=2**16)
def _match(text: str) -> re.Match[str] | None:
    match = _AMOUNT.fullmatch(text) if len(text) < 80 else None
    if not match:
        return None
    digits = match["digits"] or ""
    if digits == "000" or _YEAR_WITH_UNITS.fullmatch(text):
        return None  # `£000` and `2019 €m` are headers that state units.
    return match if any(form.fullmatch(digits) for form in _WELL_FORMED.values()) else None


def is_amount(text: str) -> bool:
    return _match(text) is not None


@lru_cache(maxsize=2**16)
def _decimal_mark(digits: str) -> str:
    """The decimal mark that these digits prove, `?` for ones like `1.234`, or nothing."""
    if _GROUPED.fullmatch(digits):
        return "?"
    fitting = [mark for mark, form in _WELL_FORMED.items() if form.fullmatch(digits)]
    return fitting[0] if len(fitting) == 1 else ""


def cell_marks(texts: Iterable[str]) -> dict[str, str]:
    """A cell that shows each decimal mark, and under `?` one that could have either."""
    matches = filter(None, map(_match, texts))
    return {mark: match[0] for match in matches if (mark := _decimal_mark(match["digits"] or ""))}


def _digits(digits: str, usual_mark: str) -> str:
    mark = _decimal_mark(digits).strip("?") or usual_mark
    whole, _, fraction = digits.partition(mark)
    return (re.sub(r"\D", "", whole) or "0") + (f".{fraction}" if fraction else "")


@lru_cache(maxsize=2**16)
def read_amount(text: str, usual_mark: str = ".") -> Amount | None:
    """The amount that is all of a cell. `usual_mark` settles digits that could be read in two ways."""
    match = _match(text)
    if not match:
        return None
    around = f"{match['before']} {match['after']}"
    digits = _digits(match["digits"] or "0", usual_mark)
    if match["power"]:
        digits = f"{Decimal(digits).scaleb(int(match['power'])):f}"
    negative = re.search(rf"{_MINUS}|\(", around) and float(digits)
    if scaled := re.search(SCALED_CURRENCY, around):
        currency, scale = scaled_currency(scaled[0])
    else:
        currency = currency_of(found[0]) if (found := re.search(CURRENCY, around)) else ""
        scale = scale_of(re.sub(rf"{CURRENCY}|[^a-zA-Z]", "", match["after"]))
    in_cents = match["after"].rstrip(") ").endswith(("p", "¢"))
    sign = "-" if negative else ""
    return Amount(sign + digits, "%" in around, currency, scale, _points(match), in_cents)


def _prose_units(match: re.Match[str]) -> tuple[str, int]:
    """The currency and the scale of a number in a sentence."""
    currency, word = match["currency"] or "", (match["scale"] or "").strip().lower()
    is_year_before = match["scaled"] and _YEAR.fullmatch(match["digits"])
    scaled = currency if is_year_before else (match["scaled"] or currency).strip()
    if re.fullmatch(SCALED_CURRENCY, scaled):
        return scaled_currency(scaled)
    if word == "cr" and currency_of(currency) == "₹":  # After any other currency it is a credit.
        word = "crore"
    return currency_of(currency), scale_of(word) if currency or len(word) > 3 else 1  # `5 m` may be metres.


def prose_amounts(text: str, usual_mark: str = ".") -> list[tuple[int, int, Amount]]:
    """Where each number of a sentence starts and ends, and what it is. Years and days are among them."""
    found = []
    for match in _IN_PROSE.finditer(text):
        if not any(form.fullmatch(match["digits"]) for form in _WELL_FORMED.values()):
            continue
        (currency, scale), percent = _prose_units(match), bool(match["percent"])
        bracketed = bool(match["close"] and (currency or percent))
        negative = bracketed or bool(match["minus"] or match["inner"])
        openings = ["minus", "outer", "currency", "open" if bracketed else "digits"]
        first = next(group for group in openings if match[group])
        closings = ["scale", "scaled"] if scale > 1 else ["percent", "close"] if bracketed else ["percent"]
        last = next((group for group in closings if match[group]), "digits")
        digits = ("-" if negative else "") + _digits(match["digits"], usual_mark)
        found.append(
            (
                match.start(first),
                match.end(last),
                Amount(digits, percent, currency, scale, _points(match)),
            )
        )
    return found


def prose_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks that the amounts of money and the percentages in some text prove."""
    matches = (match for text in texts for match in _IN_PROSE.finditer(text))
    sure = (match["digits"] for match in matches if match["currency"] or match["percent"])
    return set(map(_decimal_mark, sure)) - {"", "?"}
