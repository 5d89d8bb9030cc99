"""What the words of a caption, a header or a row's name say about units."""

import re
from functools import lru_cache
from typing import NamedTuple

from ltmm.quantities.units import (
    CURRENCY,
    CURRENCY_CODE,
    CURRENCY_NAME,
    LOCAL_SIGN,
    LOCAL_SIGNS,
    PLURAL_SCALE,
    SCALE,
    SCALE_WORDS,
    SCALED_CURRENCY,
    Kind,
    currency_of,
    header_scale,
    scaled_currency,
)
from ltmm.reports.layout import LONGEST_LABEL

_SCALE = re.compile(
    rf"(?:\b(?i:in) (?:(?:{CURRENCY}|\w{{1,8}}) )?|\b(?i:in(?=thousands|[mb]illions))"
    rf"|(?:{CURRENCY}) ?[('’]?|\(|(?<!\S)(?=['’‘]000))"
    rf"(?P<word>{SCALE}[sS]?|['’‘]?000['’]?s?|(?i:whole|ones|actual(?= dollars| amounts)))"
    r"(?!\w|[,.]\d|[-&])(?<!\([bBkK])"
    rf"|(?i:(?<!\d )(?<!s of )\b(?P<plural>{PLURAL_SCALE})\b"
    rf"(?= of (?:\S+ )?(?:dollar|share|euro|pound|rand|kron|peso|{CURRENCY_NAME}|{CURRENCY_CODE}\b)|[,)]|$))"
)
_SIZE = rf"(?:{SCALE}[sS]?\.?|['’‘]?000['’]?s?)"
_ANY_CURRENCY = rf"(?:{CURRENCY}|\b{CURRENCY_CODE})"
# Beside a number other than a year, a scale is that number's own.
_AFTER_NO_AMOUNT = r"(?:(?<![\w.,'’$€£])(?<!\d )|(?<=\b(?:19|20)\d\d ))"
_SCALED_CURRENCY = re.compile(rf"{_AFTER_NO_AMOUNT}{SCALED_CURRENCY}(?! ?\d{{1,3}}\b)")
_SIZE_FIRST = re.compile(rf"{_AFTER_NO_AMOUNT}({_SIZE}) ({_ANY_CURRENCY})(?! ?\d|[A-Za-z])")
_CODE_FIRST = re.compile(rf"\b{CURRENCY_CODE}(?= ?(?:(?i:in) )?{_SIZE}(?!\w))")
_LOCAL_SIGN = re.compile(rf"{LOCAL_SIGN}(?= ?['’‘]?000| (?:thousand|[mb]illion)|['’]?(?:m|bn)\b(?!\.? ?\d))")
_TIMES_A_THOUSAND = re.compile(
    rf"(?:(?<![^\W\d])[x×*]|\bin(?= 1\S+ {_ANY_CURRENCY})) ?(?P<before>{_ANY_CURRENCY})? ?"
    rf"1(?P<zeros>(?:[,.' ]?000){{1,2}})(?![.,]?\d)(?: (?P<after>{_ANY_CURRENCY}|{CURRENCY_NAME}))?"
    rf"|(?P<sign>{CURRENCY}) ?1,?000['’]?s\b"
)
_CRORE = re.compile(r"(?i)((?:₹|\brs\b\.?|\binr\b) ?(?:in )?)crs?\b")
_BARE_UNITS = re.compile(rf"\(?(?:(?i:in) )?(?<![A-Za-z])(?:{CURRENCY}) ?(?:(?i:in) )?{_SIZE}(?![\w&-])\)?")
_OPENS_UNITS = re.compile(
    r"(?i)\W*(?:all |unaudited\W+)?(?:in |amounts|dollars|[mb]illions|thousands|000|[$€£]|usd"
    r"|u\.?s\.? ?(?:\$|dollars))|\(\w+ in |shares in \w+[,;] "
)
_UNITS = re.compile(
    rf"(?i)\(?(?:\S+ ){{0,3}}in (?:\S+ )?{PLURAL_SCALE}\b[^)]*\)?|"
    r"\((?:thousands|[mb]illions)\b[^)]*\)|\(?unaudited\)?"
)
_NOTE_ON_UNITS = re.compile(
    r"(?i)\W*(?:notes?\W+)?(?:all )?(?:\w+ )?(?:amounts|figures|values|numbers|in)\b.{0,60}"
)
_NAMES_THE_UNITS = re.compile(r"(?i)\b(?:units?|scale): (?:in )?|^(?=000'?s$)")
_NOT_IN = re.compile(r"(?i)\bnot in [^),;]{1,20}(?=\)|$)")
_CURRENCY = re.compile(rf"(?<![A-Za-z])(?:{CURRENCY})(?![A-Za-z]{{3}})|{CURRENCY_NAME}")
_THINGS = re.compile(
    r"(?i)(?<!per )(?<!per-)(?<!per common )\b(?:shares?|units|options|awards|rsus|vehicles|tons|barrels"
    r"|subscribers|customers|users|members|feet)\b(?! price)"
)
_MONEY = re.compile(r"(?i)dollars|[$€£]|\bamounts and\b")
_PER_SHARE = re.compile(
    r"(?i)\bper[- ](?:[\w-]+ ){0,4}?(?:share|unit|ads|option|award)\b|\b[ed]ps\b|/ ?share\b"
    r"|\b(?:share|stock|exercise|grant|strike|market|option|average) prices?\b|\bprice paid"
    r"|average\b.*\bfair value|grant[- ]date fair value"
)
_ONLY_PER_SHARE = re.compile(
    r"(?i)(?:(?:basic|diluted|adjusted|underlying|final|interim|and) )*"
    r"(?:(?:earnings|loss|profit|net income|dividends?|book value|net assets?(?: value)?|nav) +per "
    r"(?:\w+ )?share|[ed]ps)(?:\W+(?:basic|diluted|and|pence|cents|p|\w{3}))*\W*"
)
_INCOME = re.compile(r"(?i)\b(?:net (?:income|earnings|loss)|numerator)\b")
_CENTS = re.compile(r"(?i)\b(?:pence|cents|öre|paise)\b|\([pc¢]\)")
_SHARES = re.compile(
    r"(?i)(?<!per )\bshares\b|\bnumber of (?:\w+ ){0,2}(?:options|units|awards|[rpm]sus|warrants)"
    r"|\bnumber (?:outstanding|exercisable)\b"
    r"|\bshare count|\bdenominator\b|\b(?:anti-?)?dilutive\b|\bweighted[- ]average (?:\w+ ){0,3}outstanding"
    r"|\b(?:options|(?<!\bin )units|rsus?|psus?|awards|warrants|number|quantity|stock outstanding)"
    r"(?: ?\(.*\))?$"
)
_SURELY_SHARES = re.compile(
    r"(?i)\b(?:weighted|average|number of|in shares|used (?:in|to|for)|denominator)\b"
    r"|^(?!.*\b(?:income|interest|loss)\b).*dilutive"
    r"|^(?:common )?shares(?: of| outstanding|\W*$| \()"
)
_PAID_FOR = re.compile(
    r"(?i)\b(?:issu\w+|\w*purchase\w*|withheld|cost|proceeds|par|authorized|treasury|dividends?|value|sale"
    r"|acquired|acquisition|retire\w+|held|tax\w*|expense|income|earnings|loss|options|awards|units"
    r"|warrants|rsus?|psus?|esop|preferred|trust)\b"
)
# In `Treasury stock, 385,810 shares`, the figure is what they cost.
_OWN_COUNT = re.compile(r"\d,\d{3}|\d [mb]illion")
_RATE = re.compile(r"(?i)(?<!conversion )(?<!exchange )\b(?:rates?|yield|margin|volatility)$|\brate of\b")
# A header may go on after `per share` and then name something else.
_WORDS_AFTER_PER_SHARE = 1
_COMPARES = re.compile(r"(?i)\d vs\b|\b(?:change|growth)$")
_KINDS = {
    Kind.POINTS: r"(?<!\d )\b(?:bps|basis points)\b",
    Kind.PERCENT: r"(?<![\d.])(?<!\d )(?:%|\bper ?cent(?:age)?\b)|(?<=(?:19|20)\d\d )%",
    Kind.DAYS: r"^(?:average )?days\b|\(days\)|\bin days\b|\b(?:dso|dio|dpo)\b"
    r"|(?:ables?|ory|tors?|stock|working|trading|lock-?up|wip) days\b|[,–-] days$",
    Kind.NUMBER: r"\(years\)|\bin years\b"
    r"|\b(?:lease|contractual|expected|remaining|useful|average) (?:term|life|lives)\b",
    Kind.RATIO: r"\bratio\b|\btimes\b|\bmultiple\b(?! \w)|\bturns\b",
    Kind.COUNT: r"\b(?:in units|headcount|number of|no\. of|ftes?|(?:store|employee|restaurant|unit) count)\b"
    r"|\bfull[- ]time equivalents?\b|\bhead count\b|\((?:heads|people|persons|number|nos?\.?|#)\)|^# of\b"
    r"|^(?:new|churned|lost|opening|closing|active|paying) (?:customers|members|subscribers|users|accounts)$"
    r"|^members\b(?: at .*)?$|\b(?:store|restaurant) (?:openings|closings|closures)\b"
    r"|\bstores (?:open|opened|closed)\b"
    r"|^(?:total |average |full-time |part-time )*(?:employees|staff|people|workforce|heads"
    r"|stores|shops|branches|customers|restaurants)(?:,? \(?(?:at|open\w*|closed|end|beginning)\b.*)?$",
}
_KIND_PATTERNS = {kind: re.compile(pattern, re.IGNORECASE) for kind, pattern in _KINDS.items()}
_PER_THING = re.compile(
    r"(?i)\bper (?!cent|annum|year|month|quarter)\w|^(?:average )?price$|average ticket"
    rf"|\((?-i:{CURRENCY}) ?/ ?(?!sh|y|mo|q)[a-z]\w*\)"
)
# No business makes thousands of its table's units from one of these.
_PER_SMALL_THING = re.compile(
    r"(?i)\bper (?:[\w-]+ ){0,3}(?:sq(?:uare|\.)? ?(?:foot|feet|ft|met(?:er|re)|m)|ton(?:ne)?|ounce|barrel"
    r"|card|customer|subscriber|user|member|passenger|transaction|order|visit)\b"
)


class Stated(NamedTuple):
    """What a text says of the units of the numbers that it stands over. A scale of 0 is not stated."""

    scale: int = 0
    share_scale: int = 0
    """Of shares, or of other things that it names."""
    currency: str = ""

    def filled_from(self, other: "Stated") -> "Stated":
        share_scale = self.share_scale or (0 if self.scale else other.share_scale)
        return Stated(self.scale or other.scale, share_scale, self.currency or other.currency)


@lru_cache(maxsize=2**14)
def _currency_first(text: str) -> str:
    """`TEUR`, `Tsd. €`, `eur k` and `x € 1,000` in the one order that the other patterns know."""

    def spelled_out(match: re.Match[str]) -> str:
        currency, scale = scaled_currency(match[0])
        return f"{currency} {SCALE_WORDS[scale]}s"

    def multiplied(match: re.Match[str]) -> str:
        currency = match["before"] or match["after"] or match["sign"]
        scale = 10 ** (match["zeros"] or "000").count("0")
        return f"in {currency_of(currency) + ' ' if currency else ''}{SCALE_WORDS[scale]}s"

    text = _SCALED_CURRENCY.sub(spelled_out, _TIMES_A_THOUSAND.sub(multiplied, text))
    text = _LOCAL_SIGN.sub(lambda match: f"{LOCAL_SIGNS[match[0]]} ", text).replace("  ", " ")
    text = _SIZE_FIRST.sub(lambda match: f"{match[2]} {match[1]}", text)
    return _CRORE.sub(r"\1crore", _CODE_FIRST.sub(lambda match: match[0].upper(), text))


@lru_cache(maxsize=2**14)
def stated_units(text: str) -> Stated:
    """Of `(in millions, except shares in thousands)`, `£000` or `USD ($) shares in Thousands`."""
    text = _currency_first(_NOT_IN.sub("", _NAMES_THE_UNITS.sub("in ", text)))
    scale = share_scale = position = 0
    for match in _SCALE.finditer(text):
        word = match["word"] or match["plural"]
        size = header_scale(word)
        before = text[max(position, match.start() - 70) : match.start() + 1]
        after = re.match(r"(?i) of \w+|", text[match.end() : match.end() + 20])
        subject = re.split(r"(?i)[(;]|\$\)|\bexcept\b", before)[-1] + match[0] + (after[0] if after else "")
        of_things = _THINGS.search(subject)
        if of_things:
            share_scale = share_scale or size
        if _MONEY.search(subject) or not of_things:
            scale = scale or size
        position = match.end()
    exception = re.search(r"(?i)\bexcept\b([^)]*)", text) if scale and not share_scale else None
    if exception and _THINGS.search(exception[1]):
        share_scale = 1
    currency = _CURRENCY.search(text)
    return Stated(scale, share_scale, currency_of(currency[0]) if currency else "")


def note_on_units(text: str) -> Stated:
    """What a line under a table says of its units, if that is all that the line is about."""
    return stated_units(text) if _NOTE_ON_UNITS.fullmatch(text) or is_only_units(text) else Stated()


def is_only_units(text: str) -> bool:
    """As `(Dollars in millions, except per share data)` is, and `Shares (in millions)` is not."""
    opens = _OPENS_UNITS.match(text) or _BARE_UNITS.match(_currency_first(text[:LONGEST_LABEL]))
    return text.lower() == "(unaudited)" or bool(opens and stated_units(text).scale)


def without_units(text: str) -> str:
    """Also without `(Unaudited)`."""
    return " ".join(_BARE_UNITS.sub(" ", _UNITS.sub(" ", _currency_first(text))).split())


class LabelMeaning(NamedTuple):
    """What a row's name, a heading or a column's header says of the figures under it."""

    stated: Stated
    kind: Kind | None
    """COUNT stands for things other than shares, and NUMBER for years."""
    shares: bool
    surely_shares: bool
    """And not the money that was paid for some."""
    per_share: bool
    is_price: bool
    """Whether an amount per share is what it ends by naming."""
    only_per_share: bool
    """Whether an amount per share is all that it names."""
    income: bool
    """Whether it names the earnings themselves, as a column beside a row `Basic EPS` may."""
    in_cents: bool
    per_thing: bool
    per_small_thing: bool
    """Such as a square foot or a card, and not a store."""
    rate: bool
    compares: bool


@lru_cache(maxsize=2**14)
def read_label(text: str) -> LabelMeaning:
    text = text[:LONGEST_LABEL]
    stated = stated_units(text)
    text = re.sub(r"(?i),? ?\bexcept\b[^)]*", "", text)
    shares = bool(_SHARES.search(text)) and not _OWN_COUNT.search(text)
    without_asides = re.sub(r"\([^)]*\)", "", text).strip()
    if stated.scale and stated.share_scale:
        shares = False  # It gives the units of both, and names neither.
    kind = next((kind for kind, pattern in _KIND_PATTERNS.items() if pattern.search(text)), None)
    return LabelMeaning(
        stated,
        None if shares and kind is Kind.COUNT else kind,
        shares,
        shares and bool(_SURELY_SHARES.search(text) or not _PAID_FOR.search(text)),
        bool(_PER_SHARE.search(text)),
        not re.search(r"\d\.\d", without_asides)
        and any(
            len(without_asides[m.end() :].split()) <= _WORDS_AFTER_PER_SHARE
            for m in _PER_SHARE.finditer(without_asides)
        ),
        bool(_ONLY_PER_SHARE.fullmatch(without_asides)) and not stated.scale,
        bool(_INCOME.search(text) and not _PER_SHARE.search(text)),
        bool(_CENTS.search(text)),
        bool(_PER_THING.search(text)),
        bool(_PER_SMALL_THING.search(text)),
        bool(_RATE.search(without_asides)),
        bool(_COMPARES.search(text)),
    )
