"""The lines that may answer a query, before any is scored."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable

from ltmm.answering.finder.features import TOTAL, RowNames, figure_features, is_another_term
from ltmm.answering.finder.index import Index
from ltmm.answering.finder.lines import Line, Stems
from ltmm.answering.finder.query import Query
from ltmm.answering.language.words import NEUTRAL, stems_of
from ltmm.answering.network import NamedFeatures
from ltmm.quantities.periods import Period
from ltmm.quantities.units import MONEY, PERCENTAGES, Kind
from ltmm.reports.figures import Figure, Statement

# Features are worked out for so many rows and sentences, chosen by a rough count of words.
_ROWS, _SENTENCES = 100, 30
# In that count, a word that was asked for is worth 1 in a line's own name. Other signs are worth:
_WORD_IN_THE_HEADING, _NAME_OF_THE_TERM, _IN_A_STATEMENT = 0.5, 2, 1
# Taken off for the words of a name that were not asked for, by the logarithm of their number.
_UNASKED_WORDS = 0.7
# What these ask for is never a balance.
_PAYMENTS = frozenset(stems_of("spend spent pay paid went"))
_AS_REPORTED, _RESTATED = (frozenset(stems_of(words)) for words in ("reported", "restated revised"))
OF_FLOWS = (Statement.INCOME, Statement.CASH_FLOW)
_CHANGES = frozenset(stems_of("change growth increase decrease variance up down grow grew rise fall"))
_OPPOSITES = [stems_of(pair) for pair in ("current noncurrent", "noncurrent current", "cash noncash")]


_SIDES = {
    f"{extent} {side}": stems_of(side)[0]
    for extent in ("total", "current", "noncurrent")
    for side in ("assets", "liabilities")
}
_EXTENTS = frozenset(stems_of("current noncurrent fixed"))
_NETTED = re.compile(r"(?i)(?:total )?net (?:current )?\W*(?:assets|liabilities)\b|total assets less\b")


def _rough_fit(query: Query, line: Line, index: Index) -> float:
    asked = query.words | query.loose
    own = line.name | line.column
    fit = len(asked & own) + _WORD_IN_THE_HEADING * len(asked & line.heading)
    explained = asked | query.hints | query.said | index.own_words
    if query.term:
        named = [name for name in query.names if name <= own | line.heading]
        if named:
            fit += _NAME_OF_THE_TERM
        explained = explained.union(*named)
    if line.statement:
        fit += _IN_A_STATEMENT
    return fit - _UNASKED_WORDS * math.log1p(len(own - explained))


def _fits_kind(query: Query, line: Line) -> bool:
    wanted, kind = query.kind or (query.term.kind if query.term else None), line.first.unit.kind
    if wanted is None or (wanted == Kind.RATIO and kind in PERCENTAGES):
        return True
    # A sentence marks its money as such. A table may leave a figure's kind open.
    if wanted in MONEY and kind not in MONEY and not (line.row and kind == Kind.NUMBER):
        return False
    if (wanted, kind) == (Kind.MONEY, Kind.PER_SHARE) or (
        wanted == Kind.COUNT and not line.row and kind in MONEY
    ):
        return False
    return (wanted in PERCENTAGES) == (kind in PERCENTAGES)


def _asks_for_a_change(query: Query) -> bool:
    """Some percentages, such as comparable sales, are changes by their nature."""
    is_a_rate = query.term is not None and query.term.kind in PERCENTAGES and not query.term.is_metric
    return is_a_rate or not _CHANGES.isdisjoint(query.words | query.loose | query.hints | query.said)


def _fits_prose(query: Query, line: Line) -> bool:
    """A sentence may name a product and, in another clause, the whole company's revenue."""
    if line.is_change and not _asks_for_a_change(query):
        return False
    is_short = query.term or len(query.words) < 3
    return all(map(line.names if is_short else line.has, query.words))


def _is_superseded(line: Line, index: Index) -> bool:
    """Whether it is the column `As reported` of a row that is also given as restated."""
    if not line.column & _AS_REPORTED:
        return False
    return any(other.row is line.row and other.column & _RESTATED for other in index.by_table[line.item])


def _is_its_opposite(query: Query, line: Line) -> bool:
    """`Non-current` securities are not the current ones, nor is `Noncash interest` paid in cash."""
    asked, own = query.said | query.words, line.name | line.heading
    return any(word in asked - own and other in own - asked - query.hints for word, other in _OPPOSITES)


def _is_no_side(query: Query, line: Line) -> bool:
    """`Net assets` are neither the assets nor the liabilities, and no more is a reserve or a subtotal."""
    side = _SIDES.get(query.term.name) if query.term else None
    if not (side and line.row) or query.words:
        return False
    if _NETTED.match(line.row.name):
        return True
    own = line.name | line.column
    is_named = side in own or own <= NEUTRAL or any(name <= own for name in query.names)
    is_a_part = not own.isdisjoint(_EXTENTS) and not any(name & _EXTENTS for name in query.names)
    return line.statement == Statement.BALANCE_SHEET and (is_a_part or not is_named)


def _fits_row(query: Query, line: Line, index: Index, known: RowNames) -> bool:
    """A word of the caption is not this line's if it names another line of the table."""
    if query.term and is_another_term(query, line, known):
        return False
    if _is_its_opposite(query, line) or _is_no_side(query, line):
        return False
    if _is_superseded(line, index) and not query.hints & _AS_REPORTED:
        return False
    if line.statement == Statement.BALANCE_SHEET and query.hints & _PAYMENTS - line.name:
        return False
    others = (word for word in query.words if not line.names(word))
    if not all(map(line.has, query.words)) or (line.column & _CHANGES and not _asks_for_a_change(query)):
        return False
    return not any(
        word in other.name or word in other.column for word in others for other in index.by_table[line.item]
    )


def candidate_lines(query: Query, index: Index, known: RowNames) -> list[Line]:
    """The likeliest of the lines that have all of the query's `words`, and a name of its term."""
    needed = query.words or query.loose or query.hints - NEUTRAL
    if query.term:
        names = query.names
        rows = set().union(*map(index.rows_with, [*names, *known]))
        sentences = set().union(*(set.intersection(*map(index.sentences_with, name)) for name in names))
        if query.words:
            sentences |= set.intersection(*map(index.sentences_with, query.words))
    else:
        rows = set().union(*(index.by_name.get(stem, ()) for stem in needed | query.loose))
        sentences = set().union(*map(index.sentences_with, needed | query.loose))
    if query.words:
        rows = index.rows_with(query.words) & rows if query.term else index.rows_with(query.words)

    def shared(position: int) -> tuple[int, int]:
        asked = query.words | query.loose | query.hints
        return -sum(position in index.sentences_with(stem) for stem in asked), position

    in_prose = (
        line
        for position in sorted(sentences, key=shared)[: 4 * _SENTENCES]
        for line in index.sentence_lines(position)
    )
    found = []
    for lines, count in ((index.rows[position] for position in sorted(rows)), _ROWS), (in_prose, _SENTENCES):
        fitting = [
            line
            for line in lines
            if _fits_kind(query, line)
            and (_fits_row(query, line, index, known) if line.row else _fits_prose(query, line))
        ]
        if len(fitting) > count:
            fitting.sort(key=lambda line: -_rough_fit(query, line, index))
        found += fitting[:count]
    return found


def figure_for(query: Query, line: Line, period: Period | None, index: Index) -> Figure | None:
    """Without a period, the latest. An undated figure is taken to be of its document's period."""
    if period is None:
        return line.figures.get(None) or line.figures[max(filter(None, line.figures))]
    current = index.document.period
    is_current = current is None or period[:2] == current[:2]
    if query.term and query.term.statement in OF_FLOWS and current and index.in_statements:
        # A flow that is undated, or dated as a balance, can only be that of the report's own span.
        is_own_span = period.length in (0, current.length, current.month, 12) or period.month != current.month
        is_a_balance = period._replace(length=0) in line.figures and not (line.statement or query.words)
        if not is_own_span or (is_a_balance and period.month == current.month):
            return line.figures.get(period)
    return line.at(period) or (line.figures.get(None) if is_current else None)


def _is_whole(query: Query, line: Line, index: Index) -> bool:
    """Whether it is a total that has the query's words and no others."""
    if not line.row or not (line.row.is_total or TOTAL & (line.name | line.column)):
        return False
    asked = query.words | query.loose
    explained = asked.union(index.own_words, *query.names)
    return line.name | line.column <= explained and all(map(line.names, asked))


def _is_named(query: Query, line: Line) -> bool:
    """Whether its row, column and heading have the query's words and a name of its term."""
    own = line.name | line.column | line.heading
    return query.words <= own and (not query.term or any(name <= own for name in query.names))


def dated_features(
    query: Query, lines: Iterable[Line], period: Period | None, index: Index
) -> list[tuple[Line, Figure, NamedFeatures]]:
    """The lines that have a figure for the period."""
    found = [(line, figure) for line in lines if (figure := figure_for(query, line, period, index))]
    # The whole is larger than its parts, which have its name elsewhere, or stand beside it in its table.
    by_name: dict[Stems, float] = defaultdict(float)
    wholes: dict[object, float] = defaultdict(float)
    for line, figure in found:
        by_name[line.name - NEUTRAL] = max(by_name[line.name - NEUTRAL], abs(figure.value))
        if _is_whole(query, line, index):
            wholes[line.item] = max(wholes[line.item], abs(figure.value))
    counts = (
        abs(figure.value)
        for line, figure in found
        if figure.unit.kind == Kind.COUNT
        and any(name <= line.aside | line.name for name in [*query.names, query.words] if name)
    )
    largest_count = max(counts, default=None)
    sizes = (abs(figure.value) for line, figure in found if line.row and _is_named(query, line))
    largest_named = max(sizes, default=0.0)
    dated = []
    for line, figure in found:
        features = figure_features(query, figure, index)
        features["largest of its name"] = abs(figure.value) == by_name[line.name - NEUTRAL]
        features["largest count"] = figure.unit.kind == Kind.COUNT and abs(figure.value) == largest_count
        # Beside the real figure, a filing has its adjustments and eliminations under the same words.
        features["digits short of the largest"] = min(
            math.log10(max(largest_named / (abs(figure.value) or 1), 1)), 3
        )
        features["less than a whole in its table"] = abs(figure.value) < wholes[line.item]
        dated.append((line, figure, features))
    return dated
