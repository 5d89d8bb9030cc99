"""Everyday names of measures, as the rows or the quotients that one workbook has for them."""

import re

from ltmm.answering.books.series import Book
from ltmm.answering.books.words import (
    BUYERS,
    CHARGES,
    COSTS,
    COSTS_OF_A_TEAM,
    FLOWS,
    INCOME,
    NEGATING,
    NOT_ALL_INCOME,
    PROFITS,
)
from ltmm.answering.finder.lines import content
from ltmm.answering.language.words import NEUTRAL
from ltmm.answering.question import cues
from ltmm.quantities.units import PERCENTAGES

_INCOME, _PER = content("income"), content("per average")
_GROSS_VALUES = content("gmv tpv ttv gtv")
_OF_A_SALE = content("aov atv")
_AVERAGE_SALE = re.compile(r"(?i)\b(?:average|avg) (order|transaction|booking|visit) (?:value|size)\b")
_AVERAGE_PER = re.compile(
    r"(?i)\b(?:average|avg) (?P<what>[a-z]+(?: [a-z]+)?) "
    r"per (?!day|week|month|quarter|year)(?P<of>[a-z]+)"
)
_BARE_INCOME = re.compile(
    r"(?i)\b(?:total )?income\b(?! (?:tax|statement|line|stream|source|categor|and exp))"
)
_IN_PERCENT = re.compile(
    r"(?i)(?<! in)(?<! a)(?<!what) (?:percent(?:age)?|%|ratio)(?= (?:in|for|at|ytd|this|last)\b|\W*$)"
)
_CASH = content("cash")
_CASH_GENERATED = re.compile(
    r"(?i)^how much cash (?:did|has|have) (?:we |([\w ]+?) )(?:generated?|add(?:ed)?)\b"
)
_NEGATED = re.compile(r"(?i)\bnon[- ](\w+) ((?:operating |total )?\w+)")


def _with_contribution(text: str, book: Book) -> str:
    """Alone, the word asks for a share, unless the workbook has such a profit."""
    labels = {
        one.label for one in book.series if one.label.lower().endswith(" contribution") and one.is_total
    }
    if len(labels) != 1 or (label := labels.pop()).lower() in text.lower():
        return text
    return re.sub(r"(?i)\bcontribution\b(?! to\b)", label.lower(), text)


def _with_exclusions(text: str, book: Book) -> str:
    """`Non-staff costs` are the costs without the staff's, unless the workbook has them by that name."""

    def excluding(match: re.Match[str]) -> str:
        is_a_sort = content(match[2]) & (COSTS | INCOME) and content(match[1]) <= book.name_words
        return f"total {match[2]} excluding {match[1]}" if is_a_sort else match[0]

    return text if NEGATING & book.by_word.keys() else _NEGATED.sub(excluding, text)


def _with_income(text: str, book: Book) -> str:
    """Beside one of the revenue's accounts, or under a `Total income`, the word alone means no profit."""
    asked = content(text)
    earned = (one for one in book.series if one.is_income)
    if not any(
        one.name >= _INCOME if one.is_total else one.name - CHARGES <= asked and one.name & asked
        for one in earned
    ):
        return text
    others = {one.name - _INCOME - NEUTRAL for one in book.series if one.name >= _INCOME} - {frozenset()}
    if asked & (NOT_ALL_INCOME | PROFITS) or any(name & asked for name in others):
        return text
    return _BARE_INCOME.sub("revenue", text)


def _with_cost_ratios(text: str, book: Book) -> str:
    """The `food cost percentage` is that cost's share of the revenue, unless a row prints it."""
    match = _IN_PERCENT.search(text)
    if not match or any(cue.search(text.lower()) for cue in (cues.RISE, cues.FALL, cues.CHANGE, cues.GROWTH)):
        return text
    before = content(" ".join(text[: match.start()].split()[-2:])) - NEUTRAL
    named = [one for one in book.series if (before - COSTS) & one.name and not one.is_a_variance]
    are_amounts = all(one.line.first.unit.kind not in PERCENTAGES for one in named)
    is_a_cost = any(one.is_cost or one.name & COSTS_OF_A_TEAM for one in named)
    return _IN_PERCENT.sub(" as a percent of revenue", text, count=1) if are_amounts and is_a_cost else text


def _with_plain_quotients(text: str, book: Book) -> str:
    """The `average spend per cover` is the revenue over the covers, unless a row prints it."""
    if not any(one.name & _PER or one.name & _OF_A_SALE for one in book.series):
        # What passes through a platform is not its revenue.
        gross = next((one.label.lower() for one in book.series if one.name & _GROSS_VALUES), "revenue")
        text = _AVERAGE_SALE.sub(lambda match: f"{gross} per {match[1]}", text)
    match = _AVERAGE_PER.search(text)
    if not match or any(content(match["of"]) <= one.name and one.name & _PER for one in book.series):
        return text
    is_takings = match["what"].lower() == "spend" and content(match["of"]) & BUYERS
    return text.replace(match[0], f"{'revenue' if is_takings else match['what']} per {match['of']}")


def _with_cash_generated(text: str, book: Book) -> str:
    """What was generated is no balance, but its change, unless a row prints that."""
    is_printed = any(one.name >= _CASH and one.name & FLOWS for one in book.series)
    return text if is_printed else _CASH_GENERATED.sub(r"what was the change in cash for \1", text)


def with_own_measures(text: str, book: Book) -> str:
    for reword in (
        _with_contribution,
        _with_income,
        _with_cost_ratios,
        _with_plain_quotients,
        _with_exclusions,
        _with_cash_generated,
    ):
        text = reword(text, book)
    return text
