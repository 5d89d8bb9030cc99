"""How well a line fits a query, as named features."""

import math
from collections.abc import Mapping
from functools import lru_cache

from ltmm.answering.finder.index import Index
from ltmm.answering.finder.lines import Line, Stems
from ltmm.answering.finder.query import Query
from ltmm.answering.language.glossary import Term, standard_glossary
from ltmm.answering.language.words import NEUTRAL, PLACES, stems_of, tokens
from ltmm.answering.network import NamedFeatures
from ltmm.quantities.units import PERCENTAGES, Kind
from ltmm.reports.figures import Figure, Statement, Table

RowNames = Mapping[Stems, int]
"""For one term: the row names that companies have tagged as it, with the number of companies."""
TOTAL = frozenset(stems_of("total consolidated worldwide"))
# A figure under one of these is not what a question means unless it says so.
VARIANTS = frozenset(
    stems_of(
        "adjusted budget forecast plan guidance outlook estimated expected forma constant organic previously "
        "originally adjustment eliminations intersegment discontinued change variance increase decrease "
        "growth"
    )
)
# Row names that share this much of their words are one name.
_ALIKE = 0.6
_LOSS, _INCOME = stems_of("loss income")
_PROFITS = frozenset(stems_of("earnings profit loss"))


@lru_cache(maxsize=2**14)
def _terms_named(label: str) -> frozenset[str]:
    found = standard_glossary().occurrences([token for token in tokens(label) if token not in "()"])
    return frozenset(occurrence.term.name for occurrence in found if not occurrence.is_verb)


def _likeness(line: Line, known: RowNames) -> float:
    own = line.name - NEUTRAL
    return max((len(own & name) / len(own | name) for name in known if own & name), default=0.0)


def is_another_term(query: Query, line: Line, known: RowNames) -> bool:
    """Whether the row, or what stands over it, names another term before anything names the one asked for."""
    assert query.term and line.row and isinstance(line.item, Table)
    if _likeness(line, known) >= _ALIKE:
        return False
    own = standard_glossary().named(line.label)
    if (
        own
        and own is not query.term
        and line.row.is_total
        and not any(name <= line.name for name in query.names)
    ):
        return query.words.isdisjoint(line.name)
    so_far: Stems = frozenset()
    texts = line.label, *line.row.headings[-1:], *line.first.qualifiers
    for stems, labels in (
        (line.name | line.heading | line.column | line.outer, texts),
        (line.title | line.totals, [line.item.title]),
    ):
        so_far |= stems
        if any(name <= so_far for name in query.names):
            return False
        # A part's own name may be a term too, as `Advertising` or `Interest` is.
        named = (name for label in labels for name in _terms_named(label))
        if any(query.words.isdisjoint(stems_of(name)) for name in named):
            return True
    return False


def _term_features(
    term: Term, names: list[Stems], line: Line, known: RowNames
) -> tuple[NamedFeatures, Stems]:
    """Also gives the stems that the term accounts for."""
    with_headings = line.name | line.heading | line.outer
    with_column = with_headings | line.column
    with_title = with_column | line.title
    reaches = {
        "name": line.name,
        "heading": with_headings,
        "column": with_column,
        "title": with_title,
        "brackets": with_title | line.aside,
        "caption": with_title | line.aside | line.caption,
        "total below": with_title | line.totals,
    }
    features: NamedFeatures = {}
    accounted: set[str] = set()
    for name in names:
        reach = next((reach for reach, stems in reaches.items() if name <= stems), None)
        if reach:
            accounted |= name
            features[f"term reaches {reach}"] = 1.0
    nearest = next(
        (f"term reaches {reach}" for reach in reaches if f"term reaches {reach}" in features), None
    )
    features = {nearest or "term missing": 1.0}
    if line.row:
        own = line.name - NEUTRAL
        companies = known.get(own, 0)
        features["tagged row name"] = math.log1p(companies)
        features["like a tagged row name"] = _likeness(line, known)
        under_the_term = any(name <= line.heading for name in names)
        features["adds up to the term"] = any(name <= line.totals for name in names)
        features["part of the term"] = under_the_term and not (line.row.is_total or line.name & TOTAL)
        if companies > 1:
            accounted |= own
    else:
        companies = 0
        features["term is counted"] = any(name <= line.aside for name in names)
        features["term leads up to it"] = any(name <= line.lead for name in names)
    named = _terms_named(line.label)
    features["names the term"] = term.name in named
    features["names another term instead"] = bool(named) and term.name not in named and not companies
    features["names another term too"] = term.name in named and len(named) > 1
    if term.sign == "profit":
        accounted |= {_LOSS, _INCOME, *_PROFITS}
    return features, frozenset(accounted)


def _word_features(query: Query, line: Line) -> NamedFeatures:
    places = {
        "name": line.name | line.aside,
        "column": line.column,
        "heading": line.heading,
        "outer heading": line.outer,
        "title": line.title,
        "caption": line.caption,
    }
    features: NamedFeatures = {}
    left = query.words | query.loose
    count = len(left)
    for place, stems in places.items():
        if found := left & stems:
            features[f"words in {place}"] = len(found) / count
            left -= found
    if count:
        features["all words in the row or column"] = (query.words | query.loose) <= places[
            "name"
        ] | line.column
    if not line.row:
        asked = query.words | query.loose
        features["words are counted"] = len(asked & line.aside) / max(count, 1)
        features["words lead up to it"] = len(asked & line.lead) / max(count, 1)
        features["counts something else"] = (
            bool(line.aside - asked - NEUTRAL) and line.first.unit.kind != Kind.MONEY
        )
        features["later in its sentence"] = math.log1p(line.rank)
    features["words missing"] = len(left)
    features["share of words missing"] = len(left) / max(count, 1)
    said = query.said - NEUTRAL
    features["named as asked"] = bool(said) and said <= line.name | line.column | line.heading
    hints = query.hints - NEUTRAL
    features["hints in the row"] = min(len(hints & (places["name"] | line.column | line.heading)), 3)
    features["hints in the caption"] = min(len(hints & (line.title | line.caption)), 3)
    return features


def _unexplained_features(query: Query, line: Line, explained: Stems, index: Index) -> NamedFeatures:
    name, column, heading, outer, title = (
        stems - explained for stems in (line.name, line.column, line.heading, line.outer, line.title)
    )
    features: NamedFeatures = {
        "unexplained in name": math.log1p(len(name)),
        "any unexplained in name": bool(name),
        "unexplained in heading": math.log1p(len(heading)),
        "unexplained in title": math.log1p(len(title)),
        "unasked variant": bool((name | column | heading) & VARIANTS),
        "unasked place": bool((name | column | heading | outer | title) & PLACES),
    }
    if line.row:
        asked = query.words | query.loose
        features |= {
            "unexplained in brackets": bool(line.aside - explained),
            "unexplained in column": math.log1p(len(column)),
            "any unexplained in column": bool(column),
            "any unexplained in heading": bool(heading),
            "unexplained in outer heading": math.log1p(len(outer)),
            # A title that is a row's or column's name elsewhere is likely to be a segment's.
            "title is a part": bool(title) and (title in index.label_stems),
            "heading is a part": bool(heading) and (heading in index.label_stems),
            "unasked variant in title": bool(title & VARIANTS),
            "bare total": not line.name - index.own_words,
            "names the company": bool(line.name & index.own_words - NEUTRAL),
            "total row": line.row.is_total,
            "named total": bool(line.name & TOTAL),
            "total column": bool(line.column & TOTAL),
            "name is the words": bool(asked) and line.name - index.own_words == asked - index.own_words,
        }
    return features


def line_features(query: Query, line: Line, index: Index, known: RowNames) -> NamedFeatures:
    """Those that hold for every period."""
    term = query.term
    features, accounted = _term_features(term, query.names, line, known) if term else ({}, frozenset())
    explained = accounted.union(query.words, query.loose, query.hints, query.said, index.own_words)
    features |= _word_features(query, line)
    features |= _unexplained_features(query, line, explained, index)
    kind, wanted = line.first.unit.kind, query.kind or (term.kind if term else None)
    features["other kind"] = wanted not in (None, Kind.NUMBER) and kind not in (wanted, Kind.NUMBER)
    features["unasked percentage"] = wanted is None and kind in PERCENTAGES
    features["bare number"] = kind in (Kind.NUMBER, Kind.COUNT) and wanted != Kind.COUNT
    features["unasked change"] = line.is_change and not explained & VARIANTS
    features["periods"] = math.log(len(line.figures))
    has_words = bool(query.words or query.loose)
    asked = "words" if not term else "term and words" if has_words else "term"
    features[f"asked by {asked}, in a {'row' if line.row else 'sentence'}"] = 1.0
    features["has a term"], features["has words"], features["in a row"] = (
        bool(term),
        has_words,
        bool(line.row),
    )
    if isinstance(line.item, Table):
        statement, home = line.item.statement, term.statement if term else None
        features["in a statement"] = statement is not None
        features["in its statement"] = statement is not None and statement == home
        features["in another statement"] = None not in (statement, home) and statement != home
        features["in the statement of equity"] = statement == Statement.EQUITY
    return features


def figure_features(query: Query, figure: Figure, index: Index) -> NamedFeatures:
    size, home = abs(figure.value), query.term.statement if query.term else None
    is_balance = figure.period is not None and figure.period.length == 0
    return {
        "value recurs": math.log(max(index.tables_with_value[size], 1)) if size else 0.0,
        "value is in a statement": bool(size) and size in index.in_statements,
        "zero": not size,
        "undated": figure.period is None,
        "balance for a flow": is_balance and home not in (None, Statement.BALANCE_SHEET),
        "flow for a balance": not is_balance and home == Statement.BALANCE_SHEET,
    }
