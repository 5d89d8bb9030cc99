"""The rows and sentences that the model reads for a question: one table, with what else the finder found."""

from collections import defaultdict
from dataclasses import dataclass

from ltmm.answering.finder.index import Index
from ltmm.answering.finder.lines import Line, Stems
from ltmm.answering.finder.model import bundled_finder
from ltmm.answering.finder.query import Query
from ltmm.answering.generator.topic import Topic
from ltmm.answering.language.words import stem
from ltmm.reports.figures import Sentence, Table

# The model takes a fifth of a second for each excerpt, so it reads a second only if that fits nearly as well.
_EXCERPTS, _NEARLY = 2, 0.15
# About the size of FinQA's larger pages: rows of a table, and sentences on each side of it.
_ROWS, _NEIGHBOURS = 40, 8
# A calculation seldom takes more from elsewhere, and each one more may mislead the model.
_OTHER_LINES, _OTHER_SENTENCES = 4, 4
# Among tables that have as many of the question's words, the finder decides.
_FINDER_WEIGHT = 0.3

Relevance = dict[Line, float]


@dataclass
class Selection:
    index: Index
    table: Table | None
    rows: list[int]
    others: list[Line]
    """Of other tables. They join this one in the columns of their periods."""
    sentences: dict[int, Sentence]
    """By their positions among the document's items."""
    fit: float
    """The share of the question's words that its best two lines have, and a little for the finder's view."""


def _relevance(topic: Topic, index: Index) -> Relevance:
    """The finder's probability of each line for the question's words, a term or a name. Best first."""
    finder = bundled_finder()
    words = frozenset(stem(word.token) for word in topic.words)
    queries = [Query(None, loose=words), *(Query(term) for term in topic.terms)]
    queries += [
        Query(None, frozenset([stem(word.token)]), hints=words) for word in topic.words if word.is_name
    ]
    relevance: Relevance = defaultdict(float)
    for query in queries:
        for line, _, probability in finder.rank(query, finder.lines(query, index), None, index):
            relevance[line] = max(relevance[line], probability)
    return dict(sorted(relevance.items(), key=lambda pair: -pair[1]))


def _has_years(topic: Topic, line: Line) -> bool:
    years = {period.year for period in line.figures if period}
    return not (years and topic.years) or not years.isdisjoint(topic.years)


def _fit(topic: Topic, lines: list[Line], relevance: Relevance) -> float:
    """Two lines, since most calculations take no more."""
    held = {frozenset(word for word in topic.words if word.is_in(line)) for line in lines}
    most = max((len(first | second) for first in held for second in held), default=0)
    likeliest = max((relevance.get(line, 0.0) for line in lines), default=0.0)
    return most / max(len(topic.words), 1) + _FINDER_WEIGHT * likeliest


def _rows(table: Table, index: Index, relevance: Relevance) -> list[int]:
    """Those that the finder found, then totals, then the first."""
    found = {line.row: relevance[line] for line in index.by_table[table] if line in relevance}
    ranked = sorted(enumerate(table.rows), key=lambda pair: (-found.get(pair[1], -1.0), not pair[1].is_total))
    return sorted(position for position, _ in ranked[:_ROWS])


def _other_lines(topic: Topic, table: Table, index: Index, relevance: Relevance) -> list[Line]:
    """In a long report, the likeliest of each name that the table lacks."""
    if topic.is_page:
        return [line for line in index.rows if line.item is not table][:_ROWS]
    own_names = {line.name for line in index.by_table[table]}
    by_name: dict[Stems, Line] = {}
    for line in relevance:
        if line.row and line.name not in own_names:
            by_name.setdefault(line.name, line)
    return list(by_name.values())[:_OTHER_LINES]


def _sentences(
    topic: Topic, centre: Table | Sentence, index: Index, relevance: Relevance
) -> dict[int, Sentence]:
    """In a long report, the centre's neighbours and the likeliest few from anywhere."""
    items = index.document.items
    middle, reach = items.index(centre), len(items) if topic.is_page else _NEIGHBOURS
    likeliest = list(dict.fromkeys(line.item for line in relevance if not line.row))[:_OTHER_SENTENCES]
    return {
        position: item
        for position, item in enumerate(items)
        if isinstance(item, Sentence) and (abs(position - middle) <= reach or item in likeliest)
    }


def _selection(
    topic: Topic, centre: Table | Sentence, index: Index, relevance: Relevance, fit: float
) -> Selection:
    sentences = _sentences(topic, centre, index, relevance)
    if isinstance(centre, Sentence):
        return Selection(index, None, [], [], sentences, fit)
    rows, others = _rows(centre, index, relevance), _other_lines(topic, centre, index, relevance)
    return Selection(index, centre, rows, others, sentences, fit)


def _centres(topic: Topic, index: Index, relevance: Relevance) -> dict[Table | Sentence, list[Line]]:
    """What an excerpt may be built around, with its lines."""
    if topic.is_page:
        return {table: index.by_table[table] for table in index.tables} or {index.document.items[0]: []}
    centres: dict[Table | Sentence, list[Line]] = {}
    for line in relevance:
        lines = index.by_table[line.item] if isinstance(line.item, Table) else [line]
        if line.item not in centres and _has_years(topic, line):
            centres[line.item] = lines
    return centres


def select(topic: Topic) -> list[Selection]:
    """Best first, and of equals the latest document's."""
    ranked = []
    for index in topic.indexes:
        relevance = _relevance(topic, index)
        for item, lines in _centres(topic, index, relevance).items():
            ranked.append((_fit(topic, lines, relevance), index, item, relevance))
    ranked.sort(key=lambda centre: -centre[0])
    return [
        _selection(topic, item, index, relevance, fit)
        for fit, index, item, relevance in ranked[:_EXCERPTS]
        if fit >= ranked[0][0] - _NEARLY
    ]
