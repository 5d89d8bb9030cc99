"""What a `which` chooses from in a workbook: its parts, or the accounts of one section."""

from collections.abc import Iterator
from typing import NamedTuple

from ltmm.answering.books.rolling import Nature, nature_of
from ltmm.answering.books.series import Book, Series
from ltmm.answering.books.words import COSTS, INCOME, SORTS_OF_ACCOUNTS, SORTS_OF_PARTS
from ltmm.answering.finder.lines import Stems
from ltmm.answering.language.glossary import standard_glossary
from ltmm.answering.language.words import NEUTRAL


class Listed(NamedTuple):
    labels: list[str]
    are_accounts: bool


def _sections(words: Stems) -> list[Stems]:
    """The words, and the other names of any term that they name."""
    terms = (term for term in standard_glossary().terms.values() if words in term.stem_sets)
    return [words, *(name - NEUTRAL for term in terms for name in term.stem_sets)]


def _accounts(book: Book, words: Stems) -> list[Series]:
    """Those that a total does not already hold twice: the lowest under a section."""
    leaves = [one for one in book.series if not one.is_total and nature_of(one) is not Nature.RATE]
    if words and words <= COSTS:
        return [one for one in leaves if one.is_cost and not one.name & INCOME - COSTS]
    sections = [INCOME & one.above for one in leaves] if words <= INCOME else _sections(words)
    headed = [
        one for one in leaves if any(name and name <= one.line.heading | one.line.outer for name in sections)
    ]
    below = headed or [one for one in leaves if any(name and name <= one.above for name in sections)]
    return [one for one in below if not (words <= INCOME and one.is_cost)]


def lists_of(book: Book, sort: Stems, measure: Stems) -> Iterator[Listed]:
    """`sort` is what the question calls them, and `measure` are the words of what it compares."""
    section = sort - SORTS_OF_ACCOUNTS - SORTS_OF_PARTS - NEUTRAL
    names_accounts = bool(sort & SORTS_OF_ACCOUNTS or section & (COSTS | INCOME))
    if len(book.parts) > 1 and not names_accounts:
        yield Listed(book.parts, are_accounts=False)
    for words in section, measure & (COSTS | INCOME):
        labels = list(dict.fromkeys(series.label for series in _accounts(book, words))) if words else []
        if len(labels) > 1:
            yield Listed(labels, are_accounts=True)
            return
