"""What a `which` chooses from in a workbook: its parts, or the accounts of one section."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ltmm.answering.books.rolling import Nature, nature_of
from ltmm.answering.books.series import Book, Series
from ltmm.answering.books.wholes import is_elimination
from ltmm.answering.books.words import (
    COSTS,
    EVERYDAY,
    HEADS_OF_PARTS,
    INCOME,
    RARE_SORTS_OF_PARTS,
    SECTIONS_OF_COSTS,
    SORTS_OF_ACCOUNTS,
    SORTS_OF_INCOME,
    SORTS_OF_PARTS,
    WHOLES,
    with_it_spelt_out,
)
from ltmm.answering.finder.lines import Stems, content
from ltmm.answering.language.glossary import standard_glossary
from ltmm.answering.language.words import NEUTRAL
from ltmm.quantities.units import Kind
from ltmm.reports.figures import Table

_CENTRE, _MARGIN = content("centre center"), content("margin")


class Listed(NamedTuple):
    labels: list[str]
    are_accounts: bool


def _sections(words: Stems) -> list[Stems]:
    """The words, and the other names of any term that they name."""
    terms = (term for term in standard_glossary().terms.values() if words in term.stem_sets)
    return [words, *(name - NEUTRAL for term in terms for name in term.stem_sets)]


def _is_in(series: Series, sections: list[Stems]) -> bool:
    around = series.line.heading | series.line.outer | series.band, series.summed_in
    return any(name and name <= words for name in sections for words in around)


def _leaves(book: Book) -> list[Series]:
    amounts = (one for one in book.series if nature_of(one) is not Nature.RATE)
    return [one for one in amounts if not (one.is_total or one.is_a_variance)]


def _accounts(book: Book, words: Stems) -> list[Series]:
    """Those that a total does not already hold twice: the lowest under a section."""
    leaves = _leaves(book)
    if words and words <= COSTS:
        costs = [one for one in leaves if one.is_cost and not one.name & INCOME - COSTS]
        names = _sections(words & SECTIONS_OF_COSTS) if words & SECTIONS_OF_COSTS else []
        return [one for one in costs if _is_in(one, names)] or costs
    sections = [INCOME & one.above for one in leaves] if words <= INCOME else _sections(words)
    headed = [one for one in leaves if _is_in(one, sections)]
    below = headed or [one for one in leaves if any(name and name <= one.above for name in sections)]
    return [one for one in below if not (words <= INCOME and one.is_cost)]


def _head(series: Series) -> Stems:
    """The words over its row's name."""
    table = series.line.item
    return content(table.header[0]) if isinstance(table, Table) else frozenset()


def _is_only_a_business(measure: Stems, book: Book) -> bool:
    """`Which service is the largest in Leeds?` is of that one's lines of revenue."""
    words = measure - EVERYDAY - INCOME
    return bool(words) and sum(words <= content(part) for part in book.businesses) == 1


def lists_of(book: Book, sort: Stems, measure: Stems) -> Iterator[Listed]:
    """`sort` is what the question calls them, and `measure` are the words of what it compares."""
    section = sort - SORTS_OF_ACCOUNTS - SORTS_OF_PARTS - RARE_SORTS_OF_PARTS - NEUTRAL
    names_accounts = bool(sort & SORTS_OF_ACCOUNTS or (section & (COSTS | INCOME) and not sort & _CENTRE))
    is_within_a_part = _is_only_a_business(measure, book)
    if len(book.businesses) > 1 and not (names_accounts or is_within_a_part):
        # A head office has no margin.
        earning = {one.part for one in book.series if one.name & INCOME} if measure & _MARGIN else set()
        yield Listed(
            [part for part in book.businesses if part in earning] or book.businesses, are_accounts=False
        )
        section -= COSTS
    # `Which project` is not one of the costs, if a table lists projects.
    headed = [one for one in _leaves(book) if (head := _head(one)) and head <= sort - SORTS_OF_ACCOUNTS]
    is_listed = bool(headed)
    labels = list(
        dict.fromkeys(one.label for one in headed if one.label == with_it_spelt_out(one.line.label))
    )
    titles = frozenset().union(*(one.line.title for one in headed)) - COSTS - INCOME
    if len(labels) > 1 and (measure - EVERYDAY - COSTS - titles).isdisjoint(
        book.account_words.union(*map(content, book.parts))
    ):
        yield Listed(labels, are_accounts=True)
        return
    if (
        sort & SORTS_OF_PARTS
        and not (names_accounts or book.businesses)
        and (labels := _under_each_heading(book))
    ):
        yield Listed(labels, are_accounts=False)
    for words in section, frozenset() if is_listed else measure & (COSTS | INCOME):
        labels = list(dict.fromkeys(series.label for series in _accounts(book, words))) if words else []
        if len(labels) > 1:
            yield Listed(labels, are_accounts=True)
            return
    # A restaurant group's lines of revenue are its restaurants.
    is_its_trade = not book.businesses and any(
        sort & (SORTS_OF_PARTS | HEADS_OF_PARTS) & (one.band | one.line.title | one.line.caption)
        for one in book.series
        if one.is_income
    )
    if (sort & SORTS_OF_INCOME or is_its_trade or is_within_a_part) and measure.isdisjoint(
        (book.name_words - INCOME - EVERYDAY) | COSTS
    ):
        labels = list(dict.fromkeys(one.label for one in _leaves(book) if one.is_income and not one.is_cost))
        if len(labels) > 1:
            yield Listed(labels, are_accounts=True)
    if (names_accounts or len(book.businesses) < 2) and (labels := _rows_of_that_sort(book, sort, measure)):
        # A list of stores that names no measure is of their sales.
        is_named = any(measure & (one.line.title | one.part_words) - NEUTRAL for one in book.series)
        yield Listed(labels, are_accounts=not is_named)


def _under_each_heading(book: Book) -> list[str]:
    """The rows that come again under several measures, as segments do under `Revenue` and `EBIT`."""
    headings = defaultdict(set)
    for one in _leaves(book):
        headings[one.label].add(one.line.heading)
    labels = [label for label, own in headings.items() if len(own) > 1 and not is_elimination(label)]
    return labels if len(labels) > 1 else []


def _rows_of_that_sort(book: Book, sort: Stems, measure: Stems) -> list[str]:
    """Those of tables that say what their rows are, as `Revenue by segment` does. Any row is a `line`."""
    leaves = [one for one in _leaves(book) if not is_elimination(one.label) and not one.name <= WHOLES]
    if sort and sort <= SORTS_OF_ACCOUNTS:
        accounts = [one for one in leaves if one.line.first.unit.kind is not Kind.COUNT] or leaves
        rows = accounts if measure.isdisjoint(book.name_words) else []
    else:
        titled = [one for one in leaves if sort & SORTS_OF_PARTS & one.line.title]
        unknown = measure - INCOME - NEUTRAL - EVERYDAY
        rows = [one for one in titled if unknown <= one.line.title | one.part_words]
    labels = list(dict.fromkeys(one.label for one in rows))
    return labels if len(labels) > 1 else []
