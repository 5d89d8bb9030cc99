"""Which rows and columns of a sheet count things, so that its scale and currency do not reach them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import yaml

from ltmm.quantities.phrases import without_periods
from ltmm.quantities.units import Kind
from ltmm.reports.books.scenarios import split_scenario
from ltmm.reports.figures import Row, Table
from ltmm.reports.wording import Stated, read_label

_LISTS = yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.CSafeLoader)


def _any(*names: str) -> str:
    return rf"\b(?:{'|'.join(word for name in names for word in _LISTS[name].split())})\b"


_MEASURES, _THINGS, _THINGS_OR_MONEY, _DONE_TO_THINGS, _MONEY = (
    re.compile(_any(name), re.IGNORECASE)
    for name in ("measures", "things", "things_or_money", "done_to_things", "money")
)
_ACCOUNTS, _STATISTICS = (re.compile(_any(name), re.IGNORECASE) for name in ("accounts", "statistics"))
_PLURAL = re.compile(r"[a-z-]{2,}(?:[^su\W]|ss?e)s|\w+men")
_AFTER_THE_NOUN = re.compile(rf"(?i)(?:\W*{_any('done_to_things', 'after_the_noun')})*\W*$")
_PAY = re.compile(r"(?i)\b(?:salaries|wages|payroll|benefits|costs?|expenses?)\b")
_ASIDE = re.compile(r"\(([^()]*)\)")
_EXCEPTED = re.compile(r"(?i)\b(?:except|other than|apart from)\b([^).;]*)")
_WORD = re.compile(r"[a-z]{3,}")
_NO_EXCEPTION = set(_LISTS["no_exception"].split())


def excepted_words(notes: Iterable[str]) -> set[str]:
    """Of `in thousands, except tickets`."""
    return (
        set(_WORD.findall(" ".join(" ".join(_EXCEPTED.findall(note)) for note in notes).lower()))
        - _NO_EXCEPTION
    )


def names_money(text: str) -> bool:
    return bool(_MONEY.search(text))


def _words_to_the_noun(text: str) -> list[str]:
    name = without_periods(split_scenario(_ASIDE.sub(" ", text))[1])
    return _AFTER_THE_NOUN.sub("", name).lower().split() or [""]


def names_a_count(text: str, excepted: set[str], looks_counted: bool = False) -> bool:
    """`looks_counted` says that its figures are whole numbers, where the table's others have decimals."""
    label = read_label(text)
    if label.kind or label.per_thing or label.stated.currency:
        return label.kind is Kind.COUNT
    if any(_MEASURES.search(aside) and "/" not in aside for aside in _ASIDE.findall(text)):
        return True
    name = _ASIDE.sub(" ", text)
    *before, noun = _words_to_the_noun(text)
    if _MEASURES.fullmatch(noun) or noun == "volume":
        return "/" not in name and "business" not in before
    if _MONEY.search(name):
        return False
    is_settled = looks_counted or bool(_DONE_TO_THINGS.search(name))
    return bool(
        noun in excepted or _THINGS.fullmatch(noun) or (is_settled and _THINGS_OR_MONEY.fullmatch(noun))
    )


def heads_money(heading: str, table: Table) -> bool:
    """As `People` does over `Salaries`."""
    return any(heading in row.headings and _PAY.search(row.name) for row in table.rows)


def _is_whole(row: Row) -> bool:
    return all(float(amount.digits).is_integer() for amount in row.amounts if amount)


def shows_money(row: Row) -> bool:
    return any(amount and amount.currency for amount in row.amounts)


def _names_things(row: Row) -> bool:
    """Any plural does that is no account, if its figures could be a count."""
    label, words = read_label(row.name), _words_to_the_noun(row.name)
    if label.kind or label.per_thing or label.stated != Stated() or shows_money(row) or not _is_whole(row):
        return False
    is_money = any(map(_MONEY.search, (row.name, *row.headings[-1:]))) or _ACCOUNTS.search(row.name)
    return bool(_PLURAL.fullmatch(words[-1])) and not is_money


def _statistics(table: Table, counted: set[Row]) -> list[Row]:
    """The rows under a heading that says so, and those after the accounts' last total if one is a count."""
    sums = [n for n, row in enumerate(table.rows) if row.is_total and row not in counted]
    by_title = table.rows if _STATISTICS.search(table.title) else []
    below = table.rows[sums[-1] + 1 :] if sums else by_title
    headed = [row for row in table.rows if any(map(_STATISTICS.search, row.headings))]
    return headed + (below if counted.intersection(below) else [])


def counted_rows(table: Table, excepted: set[str]) -> set[Row]:
    """A total and its terms measure one thing: `People` is money among costs, `Sales` a count among staff."""
    has_decimals = 2 * sum(map(_is_whole, table.rows)) < len(table.rows)
    counted = set()
    for row in table.rows:
        is_bare = len(row.name.split()) == 1 and not _MEASURES.search(row.name)
        is_an_account = is_bare and any(map(_MONEY.search, row.headings[-1:])) and not row.is_total
        if not is_an_account and names_a_count(row.name, excepted, has_decimals and _is_whole(row)):
            counted.add(row)
    counted.update(filter(_names_things, _statistics(table, counted)))
    terms = defaultdict(list)
    for row in table.rows:
        if row.total:
            terms[row.total].append(row)
    for total, own in reversed(terms.items()):
        is_plainly_a_count = total in counted and not _THINGS.fullmatch(total.name.split()[-1])
        may_be_money = (
            any(_MONEY.search(row.name) and row not in counted for row in own) and not is_plainly_a_count
        )
        if total in counted and not may_be_money and not any(map(shows_money, own)):
            counted.update(own)
        elif counted.issuperset(own) and not _MONEY.search(total.name) and not shows_money(total):
            counted.add(total)
        else:
            counted.difference_update([total, *own])
    return counted
