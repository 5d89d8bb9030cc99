"""What a list's column of amounts measures. The list's scale reaches only its money."""

import re

import numpy as np

from ltmm.quantities.units import Kind, Unit, currency_of, is_same_currency
from ltmm.reports.records.columns import ParsedAmounts
from ltmm.reports.records.kinds import STOCK_LEVEL, words_of
from ltmm.reports.wording import Stated, read_label

_COUNTS = re.compile(
    r"(?i)\b(?:qty|quantity|units|hours|hrs|count|volume|seats|miles|km|kg)\b|^# "
    r"|\b(?:lit(?:re|er)s|gallons|tonnes|tons|[km]wh|minutes|nights|area|sqm|pallets|weight)\W*$"
)
_PRICE = re.compile(r"(?i)\b(?:price|rate|unit cost)\b")
_NO_MONEY = re.compile(r"(?i)\b(?:age|score|rating|tenure|years|months|weeks|(?:fx|exchange) rate)\b")
_DAYS = re.compile(r"(?i)\bdays\b")
# `31-60 days` and `Over 3 months` head the money of that age.
_AN_AGE = re.compile(r"(?i)\d\+? ?(?:days?|months?)\b|\bdays \d")
_ONLY_UNITS = (Kind.PERCENT, Kind.POINTS, Kind.RATIO, Kind.DAYS, Kind.NUMBER)


def _unit(header: str, currencies: set[str], stated: Stated) -> Unit:
    words = words_of(header)
    label = read_label(f"{header} {words.upper()}" if "_" in header else words)
    own = label.stated
    is_money = bool(currencies or own.currency or _AN_AGE.search(words))
    if not is_money:
        if STOCK_LEVEL.search(words):
            return Unit(Kind.COUNT)
        if label.kind in _ONLY_UNITS:
            return Unit(label.kind)
        if re.search(r"(?i)\bpct\b", words):
            return Unit(Kind.PERCENT)
        if _DAYS.search(words):
            return Unit(Kind.DAYS)
        if _NO_MONEY.search(words) and not label.per_thing:
            return Unit()
        is_priced = label.per_share or label.per_thing or _PRICE.search(words)
        if not is_priced and (label.kind is Kind.COUNT or label.shares or _COUNTS.search(words)):
            of_shares = stated.share_scale if label.shares else 0
            return Unit(Kind.COUNT, scale=own.share_scale or own.scale or of_shares or 1)
    currency = "" if len(currencies) > 1 else next(iter(currencies), own.currency or stated.currency)
    # A title says which dollars a format's `$` are.
    if currency and stated.currency and is_same_currency(currency, stated.currency):
        currency = stated.currency
    if label.per_share:
        return Unit(Kind.PER_SHARE, currency)
    of_list = 0 if label.per_thing or _PRICE.search(words) else stated.scale
    return Unit(Kind.MONEY if currency or is_money else Kind.NUMBER, currency, own.scale or of_list or 1)


def measured(header: str, amounts: ParsedAmounts, stated: Stated) -> tuple[np.ndarray, Unit]:
    """The values in ones. A column that mixes currencies has none of its own."""
    values, signs, in_ones = amounts
    is_percent = signs == "%"
    counted = ~np.isnan(values) & (values != 0)
    if is_percent.any() and is_percent[counted].all():
        return values, Unit(Kind.PERCENT)
    unit = _unit(header, {currency_of(sign) for sign in set(signs)} - {"", "%"}, stated)
    if unit.kind is Kind.PERCENT:
        # Under `Discount %`, a column that never passes 1 holds fractions.
        bare = np.abs(values[counted & ~is_percent])
        return np.where(is_percent | (bare.max(initial=0) <= 1), values, values / 100), unit
    if unit.kind is Kind.POINTS:
        return values / 10_000, unit
    scaled = np.round(values * unit.scale, 6) if unit.scale > 1 else values
    return np.where(is_percent | in_ones, values, scaled), unit
