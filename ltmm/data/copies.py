"""Recognising a page that another data set has copied, under its own ids, spelling and layout.

Those change the words and the cells, but seldom the order of the amounts. So a page is known by its pairs of
consecutive amounts. Another year's report that repeats most of them counts as a copy too.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, pairwise
from typing import NamedTuple

from ltmm.data.example import Example, Page

_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
# Numbers that every page has: days, note numbers and years.
_COMMON = re.compile(r"\d\d?|(?:19|20)\d\d")
_LEAST_PAIRS, _LEAST_SHARE = 3, 0.5

Pairs = set[tuple[str, str]]


class _Marks(NamedTuple):
    letters: str
    """All letters and digits, which identify a page that has too few amounts."""
    table: Pairs
    page: Pairs


def _pairs(texts: Iterable[str]) -> Pairs:
    numbers = (number.replace(",", "") for text in texts for number in _NUMBER.findall(text))
    return set(pairwise(number for number in numbers if not _COMMON.fullmatch(number)))


def _letters(page: Page, question: str = "") -> str:
    texts = [question, *page.pre_text, *chain.from_iterable(page.table), *page.post_text]
    return re.sub(r"\W", "", "".join(texts).lower())


def question_mark(example: Example) -> str:
    """A short hash of a question and its page, under any id, case and spacing."""
    return hashlib.sha256(_letters(example.page, example.question).encode()).hexdigest()[:10]


def _marks(page: Page) -> _Marks:
    table = _pairs(chain.from_iterable(page.table))
    return _Marks(_letters(page), table, table | _pairs(page.pre_text) | _pairs(page.post_text))


def _is_most(shared: Pairs, total: int) -> bool:
    return len(shared) >= max(_LEAST_PAIRS, _LEAST_SHARE * total)


def _is_copy(candidate: _Marks, original: _Marks) -> bool:
    smaller = min(len(candidate.page), len(original.page))
    holds_table = _is_most(candidate.page & original.table, len(original.table))
    return holds_table or _is_most(candidate.page & original.page, smaller)


def find_copies(candidates: Iterable[Page], originals: Iterable[Page]) -> set[Page]:
    """The candidates that hold one of the originals, or are a part of one."""
    known = list(map(_marks, set(originals)))
    letters = {marks.letters for marks in known}
    holders = defaultdict(list)
    for position, marks in enumerate(known):
        for pair in marks.page:
            holders[pair].append(position)
    copies = set()
    for page in set(candidates):
        marks = _marks(page)
        related = {position for pair in marks.page for position in holders.get(pair, ())}
        if marks.letters in letters or any(_is_copy(marks, known[position]) for position in related):
            copies.add(page)
    return copies
