"""What a number measures, and the scale that it is printed in."""

import re
from enum import StrEnum
from typing import NamedTuple

SCALE_WORDS = {10**3: "thousand", 10**6: "million", 10**9: "billion", 10**12: "trillion"}
SCALES = {word: scale for scale, word in SCALE_WORDS.items()} | {
    **dict.fromkeys(["k", "tsd"], 10**3),
    **dict.fromkeys(["lakh", "lac"], 10**5),
    **dict.fromkeys(["m", "mm", "mn", "mio", "mln"], 10**6),
    **dict.fromkeys(["crore"], 10**7),
    **dict.fromkeys(["b", "bn", "mrd"], 10**9),
    **dict.fromkeys(["tn"], 10**12),
}
"""Every way to write a scale, in lower case and in the singular."""
CURRENCIES = {
    "$": ["US$", "USD", "dollar"],
    "€": ["EUR", "euro"],
    "£": ["GBP", "sterling"],
    "¥": ["JPY", "yen"],
    "₹": ["INR", "Rs", "rupee"],
    "₩": ["KRW"],
    "CNY": ["RMB", "yuan", "renminbi"],
    "CAD": ["C$", "Canadian dollar"],
    "AUD": ["A$", "Australian dollar"],
    "HKD": ["HK$", "Hong Kong dollar"],
    "NZD": ["NZ$"],
    "SGD": ["S$"],
    "BRL": ["R$"],
    "CHF": ["Swiss franc", "franc"],
    "SEK": [],
    "NOK": [],
    "DKK": [],
    "kr": [],
    "NGN": ["₦", "naira"],
    "MYR": ["ringgit"],
    "THB": ["฿", "baht"],
    "ILS": ["₪"],
    **{code: [] for code in ("AED", "CZK", "HUF", "IDR", "KES", "MXN", "PLN", "ZAR")},
}
"""Each currency's other signs, codes and names."""
_CURRENCY_OF = {way.lower(): currency for currency, ways in CURRENCIES.items() for way in [currency, *ways]}
_WAYS = sorted((way for sign, ways in CURRENCIES.items() for way in [sign, *ways]), key=len, reverse=True)
_SIGNS = "|".join(re.escape(way) for way in _WAYS if not way[-1].isalpha())
_CODES = "|".join(way for way in _WAYS if way.isalpha() and len(way) <= 3 and way != "yen")
_NAMES = "|".join(way for way in _WAYS if len(way) > 3 or way == "yen")

# Patterns, for other patterns to include.
SCALE = rf"(?i:{'|'.join(sorted(SCALES, key=len, reverse=True))})"
PLURAL_SCALE = "(?:thousands|millions|billions)"
CURRENCY = rf"{_SIGNS}|\b(?:{_CODES})\.?"
CURRENCY_NAME = rf"\b(?i:(?:{_NAMES})s?)\b"
CURRENCY_CODE = rf"(?i:{'|'.join(way for way in _WAYS if way.isupper() and way.isalpha() and len(way) == 3)})"
# `Maud` is a name and `KKR` a company.
SCALED_CURRENCY = rf"(?<![A-Za-z])(?:(?!Maud)[tTkKmM](?:{CURRENCY_CODE}|[€$£])|[tTkmM]kr|[mM]dkr)(?![A-Za-z])"
"""A currency with its scale before it, as in `MSEK`, `TEUR`, `k€` and `Mkr`."""
LOCAL_SIGNS = {
    "R": "ZAR",
    "RM": "MYR",
    "N": "NGN",
    "KSh": "KES",
    "Ksh": "KES",
    "Rp": "IDR",
    "zł": "PLN",
    "Kč": "CZK",
}
"""Letters that are a currency only directly beside a number or a scale."""
LOCAL_SIGN = rf"\b(?:{'|'.join(sorted(LOCAL_SIGNS, key=len, reverse=True))})"
_PREFIXES = {"t": 10**3, "k": 10**3, "m": 10**6, "md": 10**9}


def scaled_currency(text: str) -> tuple[str, int]:
    """The currency and the scale of what `SCALED_CURRENCY` matched."""
    length = 2 if text.lower() == "mdkr" else 1
    return currency_of(text[length:]), _PREFIXES[text[:length].lower()]


def scale_of(word: str) -> int:
    """1 for a word that is no scale."""
    return SCALES.get(word.strip().lower().removesuffix("s"), 1)


def header_scale(text: str) -> int:
    """A header may write thousands as `000` or `'000s`, which after a number are only its digits."""
    return 1000 if "000" in text else scale_of(text)


def currency_of(text: str) -> str:
    """`US$`, `USD` and `dollars` are all `$`."""
    way = text.lower().rstrip(".")
    return _CURRENCY_OF.get(way) or _CURRENCY_OF.get(way.removesuffix("s"), text)


def is_same_currency(asked: str, own: str) -> bool:
    """A Canadian's dollars are Canadian."""
    return not own or asked == own or (asked == "$" and len(own) == 3 and own.endswith("D"))


class Kind(StrEnum):
    MONEY = "money"
    PER_SHARE = "per share"
    PERCENT = "percent"
    POINTS = "points"
    """A difference between percentages."""
    RATIO = "ratio"
    DAYS = "days"
    COUNT = "count"
    """Of shares, people, stores or barrels."""
    NUMBER = "number"
    """Nothing says what it measures."""


PERCENTAGES = (Kind.PERCENT, Kind.POINTS)
MONEY = (Kind.MONEY, Kind.PER_SHARE)


class Unit(NamedTuple):
    kind: Kind = Kind.NUMBER
    currency: str = ""
    """A symbol such as `$` or `€` where the currency has a usual one, and else its code."""
    scale: int = 1
    """What a printed 1 stands for: 1,000,000 in a table in millions."""
