"""The series that a query cannot mean, though they have its words."""

import re

from ltmm.answering.books.rolling import Nature, nature_of
from ltmm.answering.books.series import Book, Series
from ltmm.answering.books.words import (
    COSTS,
    COSTS_OF_A_TEAM,
    DEEDS,
    EVERYDAY,
    IDLE,
    INCOME,
    NEGATING,
    OWING,
    PAYING,
    PROFITS,
    RATES,
    SORTS_OF_PARTS,
    WHOLES,
)
from ltmm.answering.finder.lines import Stems, content
from ltmm.answering.finder.query import Query
from ltmm.answering.language.words import NEUTRAL
from ltmm.quantities.units import MONEY, PERCENTAGES, Kind
from ltmm.reports.figures import Statement

_QUALIFIER = re.compile(r"(?i) (?:before|after|excluding|excl|net of)\b")
_PER = content("per")
_DONE = content("earned paid received")
_RATE, _SPEEDS = content("rate"), content("burn run")


def _fits_kind(query: Query, series: Series) -> bool:
    wanted, kind = query.kind or (query.term.kind if query.term else None), series.line.first.unit.kind
    said = query.words | query.loose | (query.said | query.hints if query.hints & COSTS else frozenset())
    if wanted in MONEY and kind in (Kind.COUNT, Kind.DAYS):
        # `Paid hours` are no payment.
        return not query.term and bool(series.name & PAYING) and series.name <= said
    # With a scale it is money, or else a count that took its table's.
    is_income = series.summed_in & INCOME or (series.term and series.term.statement == Statement.INCOME)
    is_money = series.line.first.unit.scale > 1 or series.is_cost or is_income
    if wanted is Kind.COUNT and kind is Kind.MONEY and series.name.isdisjoint(said):
        return False
    if kind is Kind.COUNT and said & COSTS and series.name.isdisjoint(COSTS):
        return False
    if query.kind is Kind.COUNT and kind is not Kind.COUNT and is_money:
        return False
    return wanted in (None, Kind.RATIO) or (wanted in PERCENTAGES) == (kind in PERCENTAGES)


def _fits_nature(query: Query, series: Series) -> bool:
    """`Bank charges` are no bank balance, and a plain amount is not one per anything."""
    nature, said = nature_of(series), query.words | query.loose | query.hints | query.said
    if said & _PER and not series.name & _PER and nature is not Nature.RATE:
        return False
    if series.name & _PER and query.said & (INCOME | COSTS) - series.name and said.isdisjoint(RATES):
        return False
    is_an_amount = series.is_income or series.is_cost or series.is_total or series.term
    if said & _RATE - series.name and not (nature is Nature.RATE or is_an_amount or said & _SPEEDS):
        return False
    if nature is Nature.LEVEL and said & DEEDS - series.name and not query.at_end:
        return False
    is_bare = not (query.words or query.loose or query.hints & PAYING)
    is_a_balance = is_bare and query.term and query.term.statement == Statement.BALANCE_SHEET
    return nature is not Nature.FLOW or not (is_a_balance or said & OWING - series.name)


def _is_the_opposite(query: Query, series: Series) -> bool:
    """`Cost of sales` is no revenue, and `Teaching` is not `non-teaching`."""
    asked = (query.words | query.loose | query.said) - series.part_words - NEUTRAL
    is_spent = series.name & COSTS_OF_A_TEAM or (series.is_cost and (series.name & COSTS or series.term))
    if asked and asked <= INCOME and is_spent and not series.summed_in & INCOME:
        return True
    if asked & PROFITS and series.name.isdisjoint(PROFITS) and (series.is_cost or series.is_income):
        return True
    return asked >= NEGATING and not series.name | series.above >= NEGATING


def _passes_over_an_account(query: Query, series: Series, book: Book) -> bool:
    """A series is not meant if words that were taken for idle name one of the other accounts."""
    asked = query.words | query.loose | query.hints
    if asked & WHOLES or (not series.is_total and (query.term or nature_of(series) is Nature.RATE)):
        return False
    passed = query.hints - series.name - series.part_words - COSTS - INCOME - IDLE - NEUTRAL - SORTS_OF_PARTS
    if not series.is_total:
        passed -= series.above | series.line.title | series.line.aside | query.said
    others = (one for word in passed for one in book.by_word.get(word, ()))
    names = (one.name - NEUTRAL - _DONE for one in others)
    return any(name <= passed and (len(name) > 1 or name - EVERYDAY) for name in names)


def is_only_qualified(series: Series, said: Stems) -> bool:
    """`Profit before drawings` is a profit, and not the drawings."""
    head = content(_QUALIFIER.split(series.label)[0]) or series.name
    return head.isdisjoint(said) and not series.name.isdisjoint(said - NEUTRAL)


def is_ruled_out(query: Query, series: Series, book: Book) -> bool:
    is_alike = _fits_kind(query, series) and _fits_nature(query, series)
    return not is_alike or _is_the_opposite(query, series) or _passes_over_an_account(query, series, book)
