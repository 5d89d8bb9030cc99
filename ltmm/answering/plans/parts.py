"""The sets of parts that a report's tables list side by side: segments, regions, products."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ltmm.answering.finder.index import Index
from ltmm.answering.finder.lines import Stems, content
from ltmm.answering.finder.query import Query
from ltmm.answering.language.glossary import standard_glossary
from ltmm.answering.language.words import PLACES, stems_of
from ltmm.quantities.amounts import without_notes
from ltmm.quantities.phrases import without_periods
from ltmm.reports.figures import Table

_MOST_PARTS = 40
# Rows that only reconcile the parts with the whole.
_RECONCILING = frozenset(
    stems_of("corporate eliminations intersegment intercompany unallocated reconciling hedging adjustments")
    + stems_of("subtotal")
)
_NO_PART = frozenset(stems_of("other all total change percent increase decrease items"))
_REGION = frozenset(stems_of("region geography geographic country market area territory"))
_SEGMENT = frozenset(stems_of("segment division business unit"))
_GENERAL = frozenset(stems_of("operating reportable major line category type area stream source"))
_TOTAL = re.compile(r"^total:? | total$|,? net$|:$", re.IGNORECASE)
_SEGMENT_ITSELF = frozenset(stems_of("segment"))
_LINE_ITEMS = frozenset(stems_of("expense cost asset liability"))
_NO_SORT = frozenset(stems_of("line item category type"))


class _Weights(NamedTuple):
    """What each sign adds to a set's fit, or takes from it."""

    near: float = 2.0
    context: float = 1.0
    number: float = 1.5
    places: float = 3.0
    terms: float = 3.0
    headed: float = 2.0
    segments: float = 1.5
    segments_near: float = 0.5
    depth: float = 0.5
    size: float = 0.15
    recurring: float = 0.25
    own_name: float = 4.0


_WEIGHTS = _Weights()


class Parts(NamedTuple):
    names: tuple[str, ...]
    table: Table
    above: Stems
    """The headings that they all stand under, and their total's name."""
    depth: int


def _is_part(name: str, index: Index) -> bool:
    words = content(name) - index.own_words
    return bool(words - _NO_PART) and not words & _RECONCILING and len(name) < 70


def _lists(table: Table) -> Iterator[tuple[list[str], str, int]]:
    """Names that stand at one level, with the text above and below them, and the number of headings above."""
    children: dict[tuple[str, ...], list[str]] = defaultdict(list)
    runs: dict[tuple[str, ...], list[str]] = defaultdict(list)
    totals: dict[tuple[str, ...], list[str]] = defaultdict(list)
    columns: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for row in table.rows:
        for depth, heading in enumerate(row.headings):
            children[row.headings[:depth]].append(heading)
        if row.is_total or row.name.lower().startswith("total"):
            totals[row.headings].append(row.name)
            yield runs.pop(row.headings, []), " ".join([*row.headings, row.name]), len(row.headings)
        elif any(row.figures):
            runs[row.headings].append(row.name)
            children[row.headings].append(row.name)
        for figure in filter(None, row.figures):
            for depth, qualifier in enumerate(figure.qualifiers):
                columns[figure.qualifiers[:depth]].append(qualifier)
    for found in runs, children, totals, columns:
        yield from ((names, " ".join(above), len(above)) for above, names in found.items())


@lru_cache(maxsize=2)
def _all_parts(index: Index) -> list[Parts]:
    found = []
    for table in index.tables:
        for listed, above, depth in _lists(table):
            cleaned = (
                _TOTAL.sub("", without_notes(without_periods(name)).strip()) for name in dict.fromkeys(listed)
            )
            names = tuple(dict.fromkeys(name for name in cleaned if _is_part(name, index)))
            if 1 < len(names) <= _MOST_PARTS:
                found.append(Parts(names, table, content(above), depth))
    return list(dict.fromkeys(found))


@lru_cache(maxsize=2)
def _headings(index: Index) -> set[Stems]:
    return {content(text) for item in index.document.items for text in item.headings}


class PartsFit(NamedTuple):
    names: tuple[str, ...]
    score: float
    explained: Stems
    """The question's words that say which set is meant."""


def _fit_to_the_sort(parts: Parts, index: Index, sort: Stems, near: Stems, context: Stems) -> float:
    own = [content(name) for name in parts.names]
    places = sum(bool(words & PLACES) for words in own) / len(own)
    terms = sum(standard_glossary().named(name) is not None for name in parts.names) / len(own)
    if sort & _LINE_ITEMS:
        return _WEIGHTS.near * (sort - _NO_SORT <= parts.above) + bool(parts.table.statement)
    fit = -_WEIGHTS.terms * terms
    if sort & _REGION and not sort - _REGION - _SEGMENT - _GENERAL:
        return fit + _WEIGHTS.places * places - 1
    if not sort & _SEGMENT:
        return fit - _WEIGHTS.near * places
    # A filing discusses each segment under a heading of its own.
    headed = sum(
        any(words <= heading and len(heading - words) < 3 for heading in _headings(index)) for words in own
    )
    return (
        fit
        + _WEIGHTS.headed * headed / len(own)
        + _WEIGHTS.segments * bool(context & _SEGMENT_ITSELF)
        + _WEIGHTS.segments_near * bool(near & _SEGMENT)
        - places
    )


def _fit(parts: Parts, index: Index, sort: Stems, count: int, measure: Query | None) -> PartsFit:
    table, own = parts.table, [content(name) for name in parts.names]
    near = parts.above | content(table.title) | content(table.header[0])
    context = near.union(content(table.caption), *map(content, table.headings))
    # The largest parts stand highest in their table, and there are seldom only two.
    score = (
        -_WEIGHTS.depth * parts.depth
        + _WEIGHTS.size * min(len(own), 5)
        + _WEIGHTS.number * (len(own) == count)
    )
    score += _fit_to_the_sort(parts, index, sort, near, context)
    # The parts of `Energy` are not the list that has `Energy` among its names.
    score -= _WEIGHTS.own_name * any(words < sort for words in own)
    explained = set(sort & (_REGION | _SEGMENT | _GENERAL))
    for word in (sort | (measure.words if measure else frozenset())) - explained:
        in_names = sum(word in words for words in own)
        if word in context or in_names:
            explained.add(word)
            score += _WEIGHTS.near if word in near or 2 * in_names > len(own) else _WEIGHTS.context
    if measure:
        rows = context.union(*(content(row.name) for row in table.rows), *map(content, table.header))
        score += sum(any(name <= words for name in measure.names) for words in (near, rows))
    return PartsFit(parts.names, score, frozenset(explained))


def _asked_about(parts: Parts, index: Index, sort: Stems, measure: Query | None) -> Parts:
    """Without the total of what is asked about and, for `the retail businesses`, without the others."""
    said = measure.words.union(measure.loose, *measure.names) if measure and measure.words else frozenset()
    names = [
        name
        for name in parts.names
        if not (content(name) - index.own_words <= said and measure and content(name) & measure.words)
    ]
    family = sort - _REGION - _SEGMENT - _GENERAL
    members = [name for name in names if family and content(name) > family]
    return parts._replace(names=tuple(members if len(members) > 1 else names))


def likeliest_parts(index: Index, sort: Stems, count: int, measure: Query | None) -> list[PartsFit]:
    """The sets of names that fit words such as `operating segments`, best first."""
    fits: dict[frozenset[Stems], list[PartsFit]] = defaultdict(list)
    for listed in _all_parts(index):
        parts = _asked_about(listed, index, sort, measure)
        if len(parts.names) > 1:
            fits[frozenset(map(content, parts.names))].append(_fit(parts, index, sort, count, measure))
    best = [(max(found, key=lambda fit: fit.score), len(found)) for found in fits.values()]
    # A real set of segments comes back in table after table.
    scored = [fit._replace(score=fit.score + _WEIGHTS.recurring * min(tables - 1, 4)) for fit, tables in best]
    return sorted(scored, key=lambda fit: -fit.score)


def names_line_items(sort: Stems) -> bool:
    """Whether the parts are expenses or assets, and so have no revenue of their own."""
    return bool(sort & _LINE_ITEMS)
