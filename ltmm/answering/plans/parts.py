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
    stems_of("corporate eliminations intersegment unallocated reconciling hedging adjustments intercompany subtotal")
)
_NO_PART = frozenset(stems_of("other all total change percent increase decrease items"))
_REGION = frozenset(stems_of("region geography geographic country market area territory"))
_SEGMENT = frozenset(stems_of("segment division business unit"))
_GENERAL = frozenset(stems_of("operating reportable major line category type area stream source"))
_TOTAL = re.compile(r"^total:? | total$|,? net$|:$", re.IGNORECASE)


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


@lru_cache(maxsize=8)
def _all_parts(index: Index) -> list[Parts]:
    found = []
    for table in index.tables:
        for listed, above, depth in _lists(table):
            cleaned = (_TOTAL.sub("", without_notes(without_periods(name)).strip()) for name in dict.fromkeys(listed))
            names = tuple(dict.fromkeys(name for name in cleaned if _is_part(name, index)))
            if 1 < len(names) <= _MOST_PARTS:
                found.append(Parts(names, table, content(above), depth))
    return list(dict.fromkeys(found))


@lru_cache(maxsize=8)
def _headings(index: Index) -> set[Stems]:
    return {content(text) for item in index.document.items for text in item.headings}


def _fit(parts: Parts, index: Index, sort: Stems, count: int, measure: Query | None) -> float:
    table, glossary = parts.table, standard_glossary()
    own = [content(name) for name in parts.names]
    near = parts.above | content(table.title) | content(table.header[0])
    context = near.union(content(table.caption), *map(content, table.headings))
    places = sum(bool(words & PLACES) for words in own) / len(own)
    terms = sum(glossary.named(name) is not None for name in parts.names) / len(own)
    # The largest parts stand highest in their table, and there are seldom only two.
    fit = -0.5 * parts.depth + 0.15 * min(len(own), 5)
    fit += -3 * terms * (not sort & set(stems_of("expense cost asset liability"))) + 1.5 * (len(own) == count)
    if sort & _REGION and not sort - _REGION - _SEGMENT - _GENERAL:
        fit += 3 * places - 1
    elif not sort & _SEGMENT:
        fit -= 2 * places
    if sort & _SEGMENT:
        # A filing discusses each segment under a heading of its own.
        fit += 2 * sum(any(words <= heading and len(heading - words) < 3 for heading in _headings(index)) for words in own) / len(own)
        fit += 1.5 * bool(context & set(stems_of("segment"))) + 0.5 * bool(near & _SEGMENT) - places * (not sort & _REGION)
    for word in (sort | (measure.words if measure else frozenset())) - _REGION - _SEGMENT - _GENERAL:
        in_names = sum(word in words for words in own) / len(own)
        fit += 2.0 if word in near or in_names > 0.6 else 1.0 if word in context or in_names else 0.0
    if measure and measure.term:
        rows = context.union(*(content(row.name) for row in table.rows), *map(content, table.header))
        fit += any(name <= near for name in measure.term.stem_sets) + any(name <= rows for name in measure.term.stem_sets)
    return fit


def likeliest_parts(index: Index, sort: Stems, count: int, measure: Query | None) -> list[tuple[tuple[str, ...], float]]:
    """The sets of names that fit words such as `operating segments`, best first, each with its fit."""
    fits: dict[frozenset[Stems], list[tuple[float, tuple[str, ...]]]] = defaultdict(list)
    said = measure.words.union(measure.loose, *measure.names) if measure else frozenset()
    for whole in _all_parts(index):
        # Neither the total of what is asked about is a part, nor, of `the Optum businesses`, any other business.
        names = [name for name in whole.names if not content(name) - index.own_words <= said or not content(name) & (measure.words if measure else said)]
        called = [name for name in names if content(name) > (own := sort - _REGION - _SEGMENT - _GENERAL) and own]
        parts = whole._replace(names=tuple(called if len(called) > 1 else names))
        if len(parts.names) < 2:
            continue
        fits[frozenset(map(content, parts.names))].append((_fit(parts, index, sort, count, measure), parts.names))
    # A real set of segments comes back in table after table.
    scored = [(max(found)[1], max(found)[0] + 0.25 * min(len(found) - 1, 4)) for found in fits.values()]
    return sorted(scored, key=lambda pair: -pair[1])
