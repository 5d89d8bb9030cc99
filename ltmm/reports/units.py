"""What each figure of a table measures, from what its caption, header and row say."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from ltmm.quantities.amounts import Amount
from ltmm.quantities.units import CURRENCY, CURRENCY_NAME, SCALE, Kind, Unit, currency_of, scale_of

_SCALE = re.compile(
    rf"(?:\b(?i:in) (?:(?:{CURRENCY}|\w{{1,8}}) )?|(?:{CURRENCY}) ?\(?|\(|(?<!\S)(?=['’]000))"
    rf"(?P<word>{SCALE}[sS]?|['’]?000['’]?s?)(?!\w|[,.]\d|[-&])(?<!\([bBkK])"
    r"|(?i:(?<!\d )(?<!s of )\b(?P<plural>thousands|millions|billions)\b(?= of (?:\S+ )?(?:dollar|share|euro|pound)|[,)]|$))"
)
_CURRENCY = re.compile(rf"(?<![A-Za-z])(?:{CURRENCY})(?![A-Za-z]{{3}})|{CURRENCY_NAME}")
_CLAUSE_END = re.compile(r"(?i)[,;]|\bexcept\b|\bwith\b|\bbut\b")
_SHARE_WORD = re.compile(
    r"(?i)(?<!per )(?<!per-)(?<!per common )\b(?:shares?|units|options|awards)\b(?! price)"
)
_MONEY_WORD = re.compile(r"(?i)dollars|[$€£]|\bamounts and\b")
_PER_SHARE = re.compile(
    r"(?i)\bper[- ](?:[\w-]+ ){0,4}?(?:share|unit|ads|option|award)\b|\b[ed]ps\b|/ ?share\b|\bper-share"
    r"|\b(?:share|stock|exercise|grant|strike|market|purchase|average) prices?\b|\bprice paid"
    r"|average\b.*\bfair value|grant[- ]date fair value"
)
_SHARES = re.compile(
    r"(?i)(?<!per )\bshares\b|\bnumber of (?:\w+ )?(?:options|units|awards|rsus|warrants)|\bshare count"
    r"|^(?:stock )?(?:options|units|rsus?|psus?|awards|warrants)\W*(?:in \w+\W*)?$|\bdenominator\b"
    r"|\b(?:anti-?)?dilutive\b|\bweighted[- ]average (?:\w+ ){0,3}outstanding"
)
_SHARES_AS_MONEY = re.compile(
    r"(?i)\b(?:issu\w+|\w*purchase\w*|withheld|cost|proceeds|par|authorized|treasury|dividends?|value|sale"
    r"|acquired|acquisition|retire\w+|held|tax\w*|expense|income|earnings|loss)\b"
)
_SURELY_SHARES = re.compile(
    r"(?i)\b(?:weighted|average|number of|in shares|shares used|used (?:in|to|for))\b"
)
_PERCENT = re.compile(r"(?i)(?<![\d.])(?<!\d )%|\bper ?cent(?:age)?\b")
_RATE = re.compile(r"(?i)\b(?:rates?|margin|yield|volatility|return on|growth)\b")
_BASIS_POINTS = re.compile(r"(?i)(?<!\d )\b(?:bps|basis points)\b")
_DAYS = re.compile(
    r"(?i)^(?:average )?days\b|\(days\)|\bin days\b|\b(?:dso|dio|dpo)\b|\b(?:able|ory|tor) days\b"
)
_DURATION = re.compile(
    r"(?i)\(years\)|\bin years\b|\b(?:life|lives)\b(?! (?:ins|sci))|\b(?:lease|contractual|expected|remaining) term\b"
)
_RATIO = re.compile(r"(?i)\bratio\b|\bturnover \(|\btimes\b|\bmultiple\b|\bturns\b")
_COUNTED = re.compile(
    r"(?i)\b(?:headcount|number of|no\. of|ftes?|(?:store|employee|restaurant|unit) count)\b"
    r"|^(?:total |average |full-time |part-time )*(?:employees|staff|stores|shops|branches|customers|restaurants)"
    r"(?: (?:at|open\w*|closed|end|beginning)\b.*)?$"
)
_PER_THING = re.compile(r"(?i)\bper (?!cent|annum|year|month|quarter)\w|^(?:average )?price$|average ticket")
_LARGEST_PERCENT = 1000


class Stated(NamedTuple):
    """What a text says of the units of the numbers that it stands over. A scale of 0 is not stated."""

    scale: int = 0
    share_scale: int = 0
    currency: str = ""
    only_money: bool = False
    """Whether the scale is said of money, as in `dollars in millions`."""

    def filled_from(self, other: "Stated") -> "Stated":
        scaled = self if self.scale else other
        share_scale = self.share_scale or (0 if self.scale else other.share_scale)
        return Stated(scaled.scale, share_scale, self.currency or other.currency, scaled.only_money)


@lru_cache(maxsize=2**14)
def stated_units(text: str) -> Stated:
    """Of `(in millions, except shares in thousands)`, `£000` or `USD ($) shares in Thousands`."""
    scale = share_scale = 0
    only_money = False
    position = 0
    for match in _SCALE.finditer(text):
        word = match["word"] or match["plural"]
        size = 1000 if "000" in word else scale_of(word)
        before = text[max(position, match.start() - 70) : match.start() + 1]
        subject = re.split(r"(?i)[(;]|\$\)|\bexcept\b", before)[-1] + match[0]
        subject += "".join(re.findall(r"(?i)^ of \w+", text[match.end() : match.end() + 20]))
        of_shares, of_money = _SHARE_WORD.search(subject), _MONEY_WORD.search(subject)
        if of_shares:
            share_scale = share_scale or size
        if not scale and (of_money or not of_shares):
            scale, only_money = size, bool(of_money)
        position = match.end()
    exception = re.search(r"(?i)\bexcept\b([^)]*)", text) if scale and not share_scale else None
    if exception and _SHARE_WORD.search(exception[1]):
        share_scale = 1
    currency = _CURRENCY.search(text)
    return Stated(scale, share_scale, currency_of(currency[0]) if currency else "", only_money)


class Label(NamedTuple):
    """What a row's name, a heading or a column's header says of the figures under it."""

    stated: Stated
    kind: Kind | None
    """COUNT stands for things other than shares, and NUMBER for years."""
    shares: bool
    surely_shares: bool
    """And not the money that was paid for some."""
    per_share: bool
    per_thing: bool
    rate: bool


@lru_cache(maxsize=2**14)
def read_label(text: str) -> Label:
    stated = stated_units(text)
    text = re.sub(r"(?i)\bexcept\b[^)]*", "", text)
    shares = bool(_SHARES.search(text))
    kinds = [(_BASIS_POINTS, Kind.POINTS), (_PERCENT, Kind.PERCENT), (_DAYS, Kind.DAYS)]
    kinds += [(_DURATION, Kind.NUMBER), (_RATIO, Kind.RATIO)]
    kind = next((kind for pattern, kind in kinds if pattern.search(text)), None)
    if not kind and not shares and _COUNTED.search(text):
        kind = Kind.COUNT
    return Label(
        stated,
        kind,
        shares,
        shares and bool(_SURELY_SHARES.search(text) or not _SHARES_AS_MONEY.search(text)),
        bool(_PER_SHARE.search(text)),
        bool(_PER_THING.search(text)),
        bool(_RATE.search(text)),
    )


class Setting(NamedTuple):
    """What is known of a cell besides its own text."""

    row: Label
    column: Label
    headings: list[Label]
    """The nearest first."""
    table: Stated
    under_percent: bool
    """Whether it continues a run of figures whose first has a percent sign."""
    under_currency: bool
    """Whether its row or column shows a currency sign."""
    finer: bool
    """Whether it has at least two decimals, and more than is usual in its table."""


def _is_per_share(amount: Amount, setting: Setting) -> bool:
    """A name may mention an amount per share and still be of millions, so the decimals must agree."""
    row, column = setting.row, setting.column
    named = row.per_share or column.per_share
    if amount.decimals >= 2:
        headed = any(heading.per_share for heading in setting.headings)
        if column.per_share or (row.per_share and not row.surely_shares):
            return True
        return headed and not row.shares and (setting.finer or float(amount.digits) < 1000)
    if column.per_share and not column.shares:
        return not (column.stated.scale and amount.currency) or not float(amount.digits)
    return named and not (row.shares or column.shares) and not (setting.table.scale and float(amount.digits))


def _counts_shares(amount: Amount, setting: Setting) -> bool:
    if amount.currency:
        return False
    if setting.column.shares or setting.row.surely_shares:
        return True
    headed = any(heading.surely_shares for heading in setting.headings)
    only_shares = setting.table.share_scale > 1 and not setting.table.scale
    return headed or ((setting.row.shares or only_shares) and not setting.under_currency)


def cell_unit(amount: Amount, setting: Setting) -> Unit:
    if amount.percent:
        return Unit(Kind.PERCENT)
    if amount.points:
        return Unit(Kind.POINTS)
    labels = [setting.row, setting.column, *setting.headings]
    own_scale = amount.scale if amount.scale > 1 else 0
    own_scale = own_scale or next((label.stated.scale for label in labels if label.stated.scale), 0)
    currencies = [amount.currency, *(label.stated.currency for label in labels), setting.table.currency]
    currency = next(filter(None, currencies), "")
    if _is_per_share(amount, setting):
        return Unit(Kind.PER_SHARE, currency)
    if not amount.currency:
        kind = setting.column.kind or setting.row.kind or next((h.kind for h in setting.headings[:1]), None)
        small = abs(float(amount.digits)) < _LARGEST_PERCENT
        if kind is Kind.COUNT:
            own = setting.row.stated.scale or setting.column.stated.scale
            return Unit(kind, scale=max(own, amount.scale))
        if kind and (small or kind is not Kind.PERCENT):
            return Unit(kind)
        if setting.under_percent and small:
            return Unit(Kind.PERCENT)
    if _counts_shares(amount, setting):
        share_scale = next((label.stated.share_scale for label in labels if label.stated.share_scale), 0)
        return Unit(
            Kind.COUNT,
            scale=share_scale or own_scale or setting.table.share_scale or setting.table.scale or 1,
        )
    if (setting.row.per_thing or setting.column.per_thing) and (
        amount.decimals >= 2 or not setting.table.scale
    ):
        return Unit(Kind.MONEY if currency else Kind.NUMBER, currency, own_scale or 1)
    if setting.finer and amount.currency and setting.table.scale and amount.scale == 1:
        return Unit(Kind.PER_SHARE, currency)
    return Unit(Kind.MONEY if currency else Kind.NUMBER, currency, own_scale or setting.table.scale or 1)


def value_of(amount: Amount, unit: Unit, in_basis_points: bool = False) -> float:
    """In ones, and a fraction for a percentage."""
    if unit.kind in (Kind.PERCENT, Kind.POINTS):
        whole = amount.points or (10_000 if in_basis_points else 100)
        return amount.times(Decimal(1) / whole)
    return amount.times(unit.scale)
