"""Which series of a workbook a query means.

A workbook has few accounts and no notes, so words decide: each of the query's must stand with the series, and
each that the series has besides counts against it.
"""

import math
from typing import NamedTuple

from ltmm.answering.books.rolling import Nature, nature_of
from ltmm.answering.books.ruling_out import is_only_qualified, is_ruled_out
from ltmm.answering.books.series import Book, Series
from ltmm.answering.books.words import (
    CASES,
    CHARGES,
    COSTS,
    IDLE,
    INCOME,
    LEVELS,
    PAYING,
    PLANNING,
    SECTIONS_OF_COSTS,
    SORTS_OF_PARTS,
    VOLUMES,
    WHOLES,
)
from ltmm.answering.finder.features import RowNames
from ltmm.answering.finder.lines import Stems, content
from ltmm.answering.finder.query import Query
from ltmm.answering.language.words import NEUTRAL
from ltmm.quantities.units import PERCENTAGES, Kind
from ltmm.reports.books.scenarios import Scenario
from ltmm.reports.figures import Statement

_TOTAL = content("total")
_BALANCE, _CLOSING = content("balance"), content("closing balance")
_ANY_PROFIT, _SOLD = content("profit surplus loss"), content("sold")
_MAKING = content("make made earn")
_BASE_CASE = content("base")
_ANY_CASE = content("case scenario version")
_COUNTS = content("both two three four five six seven eight nine ten")


class _Penalties(NamedTuple):
    extra_word: float = 1.2
    idle_word: float = 0.1
    word_above: float = 0.3
    missing_word: float = 1.5
    missing_term: float = 0.6
    unasked_part: float = 0.5
    unasked_base_case: float = 0.1
    other_statement: float = 0.6
    unasked_total: float = 0.9
    no_total: float = 0.4
    unasked_percentage: float = 0.5
    word_of_another: float = 0.7


_PENALTIES = _Penalties()
# A series with this penalty is as likely to be meant as not.
_EVEN = 2.4
EQUAL = 0.05
"""Series whose penalties are this close fit equally well."""


class SeriesFit(NamedTuple):
    series: Series
    penalty: float
    explained: Stems
    extra: Stems
    """The words of its name that were not asked for."""

    @property
    def probability(self) -> float:
        return 1 / (1 + math.exp(2 * (self.penalty - _EVEN)))


def _is_all_of_its_sort(query: Query, series: Series) -> bool:
    """`Total expenditure`, or a cost centre's bare `Total`, for the total costs."""
    any_cost = COSTS - SECTIONS_OF_COSTS
    is_asked = bool(query.said & any_cost) and query.said - NEUTRAL <= any_cost
    is_all = series.is_total and series.is_cost and series.name - NEUTRAL - SORTS_OF_PARTS <= any_cost
    return is_asked and is_all


def _is_any_profit(query: Query) -> bool:
    """`Profit` and `surplus` say not which, and so mean the last."""
    said = query.said - _MAKING
    return bool(query.term and query.term.sign == "profit" and said and said <= _ANY_PROFIT)


def _term_fit(query: Query, series: Series, known: RowNames, book: Book) -> tuple[float, Stems] | None:
    """The penalty for where the term is named, and the words that name it."""
    assert query.term
    if series.term is query.term or (series.name - _TOTAL in known and not series.term):
        return 0.0, series.name
    if _is_any_profit(query) and series.label == book.bottom_line:
        return _PENALTIES.word_above, series.name
    if (
        series.term
        and series.name.isdisjoint(query.words | query.loose)
        and not series.part_words & query.said
    ):
        return None
    if _is_all_of_its_sort(query, series):
        return _PENALTIES.idle_word, series.name
    own = series.name | series.part_words
    # A sheet called `Cash forecast` does not make cash of every row.
    is_a_balance = query.term.statement == Statement.BALANCE_SHEET
    title = frozenset() if is_a_balance and nature_of(series) is Nature.FLOW else series.line.title
    if query.term.sign == "profit" and (series.is_cost or series.is_income):
        return None  # Nor does `Profit and loss` make a profit of them.
    for penalty, words in (0.0, own), (_PENALTIES.word_above, own | series.above | title):
        if names := [name for name in query.names if name - _TOTAL - _BALANCE <= words]:
            return penalty, frozenset().union(*names)
    # `Wholesale revenue` is the row `Wholesale`, unless that is among the costs.
    is_general = any(name <= COSTS | INCOME for name in query.names)
    is_cost = query.term.sign == "cost"
    is_named = not series.name.isdisjoint(query.words | query.loose)
    return (
        (_PENALTIES.missing_term, frozenset())
        if is_general and is_named and is_cost == series.is_cost
        else None
    )


def _fit(query: Query, series: Series, known: RowNames, book: Book) -> SeriesFit | None:
    of_term = _term_fit(query, series, known, book) if query.term else (0.0, frozenset[str]())
    if of_term is None or is_ruled_out(query, series, book):
        return None
    penalty, named = of_term
    own = series.name | series.line.aside | series.part_words
    around = series.above | series.line.title | series.line.caption | series.columns
    # `The cost of freight` is `Freight`.
    may_be_spent = series.is_cost or not (series.name & INCOME or series.is_income)
    general = (COSTS if may_be_spent else frozenset()) | IDLE | _ANY_CASE
    general |= frozenset() if series.part_words & CASES else _BASE_CASE
    is_named = not series.is_total and series.name - NEUTRAL <= query.words | query.loose
    general |= SORTS_OF_PARTS | _COUNTS if book.parts or series.line.heading or is_named else frozenset()
    general |= CHARGES - book.name_words if series.is_cost else frozenset()
    general |= CHARGES if series.is_income and is_named else frozenset()
    general |= book.versions if query.scenario not in (None, Scenario.BUDGET) else frozenset()
    general |= WHOLES if book.parts and not series.part else frozenset()
    if query.words - own - around - general:
        return None
    if any(word in book.name_words for word in query.loose - own - around - general):
        return None  # The workbook has that word, and for something else.
    asked = query.words | query.loose
    said = asked | query.hints | query.said | named
    if asked & series.line.aside - NEUTRAL and series.line.aside <= said and series.name.isdisjoint(said):
        # `Distance (km)` goes by either name.
        said, penalty = said | series.name, penalty + _PENALTIES.word_above
    # `Store sales` are not all the sales of a store, if there is such a row.
    passed_over = asked - own - series.above - series.columns - COSTS - INCOME - IDLE
    rivals = (one for word in passed_over for one in book.by_word.get(word, ()) if word in one.name)
    penalty += _PENALTIES.word_of_another * any(
        one.name <= said and not one.name <= SORTS_OF_PARTS for one in rivals
    )
    if is_only_qualified(series, said):
        return None
    extra = frozenset(word for word in series.name - said - NEUTRAL - PLANNING if not word.isdigit())
    of_its_sort = (
        COSTS
        if series.name & COSTS
        else COSTS | INCOME | (CHARGES if series.is_cost or series.is_income else frozenset())
    )
    idle = extra & (IDLE | of_its_sort | (SORTS_OF_PARTS if series.is_total else frozenset()))
    if query.loose - own - around - general and series.name.isdisjoint(said - NEUTRAL - COSTS) and not named:
        return None  # A total does not stand in for an account that the workbook lacks.
    if series.name.isdisjoint(said - NEUTRAL):
        # `Total costs` is what was spent, and never what was earned.
        sort, other = (COSTS, INCOME) if series.is_cost else (INCOME, COSTS)
        if series.name & sort and said & other - series.part_words and said.isdisjoint(sort):
            return None
        if not query.term and query.hints & LEVELS - IDLE - around and nature_of(series) is not Nature.LEVEL:
            return None  # The cash of a part is not just any of its figures.
        if query.kind is Kind.COUNT and series.name and series.name <= VOLUMES:
            extra = frozenset()
        elif series.name - NEUTRAL - idle and not series.is_total:
            if not query.term and asked <= series.part_words and series.line.label == series.part:
                return None  # Only a row's business was named, and none of its measures.
            penalty += _PENALTIES.extra_word
        elif series.name - NEUTRAL and said.isdisjoint(sort):
            penalty += _PENALTIES.unasked_total
    penalty += _PENALTIES.extra_word * min(len(extra - idle), 2) + _PENALTIES.idle_word * len(idle)
    penalty += _PENALTIES.word_above * len(asked & around - own)
    penalty += _PENALTIES.missing_word * len(query.loose - own - around - general)
    if query.term and None not in (statements := {query.term.statement, series.line.statement}):
        penalty += _PENALTIES.other_statement * (len(statements) > 1)
    penalty += _PENALTIES.no_total * (not series.is_total)
    if series.part and series.part_words.isdisjoint(said - NEUTRAL - _ANY_CASE - book.common_to_parts):
        is_base = series.part_words >= _BASE_CASE
        penalty += _PENALTIES.unasked_base_case if is_base else _PENALTIES.unasked_part
    elif series.part_words - said - CASES - WHOLES:
        penalty += _PENALTIES.idle_word
    if query.kind is None and not query.term and series.line.first.unit.kind in PERCENTAGES:
        penalty += _PENALTIES.unasked_percentage
    return SeriesFit(series, penalty, query.said | (said & (own | around | general)), extra - idle)


def _as_an_account(query: Query, book: Book) -> Query:
    """A dentist's `Associate fees` are not its employees, and `Barrels sold` are not its revenue."""
    own = [one for word in query.said for one in book.by_word.get(word, ())]
    # `Net take rate` is a row, though `take` alone would mean the revenue.
    names = (one.name for one in own if not one.term and not one.is_total)
    longer = [name for name in names if query.said < name <= query.said | query.hints and len(name) > 2]
    if longer and not (query.words or query.loose):
        return query._replace(term=None, words=max(longer, key=len), said=frozenset())
    if query.said == _SOLD:
        is_an_account = any(
            one.name | one.line.aside > query.words and query.words and one.name >= _SOLD for one in own
        )
    else:
        is_a_count = query.term and query.term.kind is Kind.COUNT and query.kind is not Kind.COUNT
        is_of_money = (query.words | query.loose | query.hints) & (COSTS | INCOME | CHARGES | PAYING)
        names = (one.name - COSTS - CHARGES - NEUTRAL for one in own if one.is_cost or one.is_income)
        is_budgeted = query.scenario and not any(one.line.first.unit.kind is Kind.COUNT for one in own)
        is_an_account = bool(is_a_count and (is_of_money or is_budgeted)) and query.said in names
    return (
        query._replace(term=None, words=query.words | query.said, said=frozenset())
        if is_an_account
        else query
    )


def fits(query: Query, book: Book, known: RowNames) -> list[SeriesFit]:
    """Best first."""
    query = _as_an_account(query, book)
    named = book.parts_named(query.words | query.loose | query.hints)
    if len(named) > 1 and not any(
        frozenset().union(*named) <= one.name | one.part_words for one in book.series
    ):
        return []  # No series is of two parts.
    words = (query.words | query.loose | query.hints).union(*query.names, *known) - NEUTRAL
    words |= COSTS | _TOTAL if words & COSTS else frozenset()
    words |= content(book.bottom_line) if _is_any_profit(query) else frozenset()
    near = {series for word in words for series in book.by_word.get(word, ())}
    near.update(
        one
        for one in book.series
        if one.line.aside & words
        or (one.name in (_TOTAL, _CLOSING) and one.line.title & words)
        or (query.term and one.term is query.term)
    )
    found = (
        _fit(query, series, known, book)
        for series in book.series
        if series in near and not series.is_a_variance
    )
    return sorted(filter(None, found), key=lambda fit: fit.penalty)
