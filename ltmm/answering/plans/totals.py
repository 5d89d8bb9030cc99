"""Totals that a report leaves to its reader: two lines of cost of sales, or the accounts under a heading."""

from ltmm.answering.finder.index import Index
from ltmm.answering.finder.lines import Line, Stems, content
from ltmm.answering.finder.query import Query
from ltmm.answering.language.words import NEUTRAL, stems_of
from ltmm.quantities.units import Kind
from ltmm.reports.figures import Statement

_ALL = frozenset(stems_of("total all combined together altogether"))
_TERM_OF_PAYMENT = frozenset(stems_of("current noncurrent short long term portion assets liabilities"))


def _beside(line: Line, index: Index) -> list[Line]:
    """The lines of its table and column that hold the same kind of figure."""
    kind = line.first.unit.kind
    alike = (other for other in index.by_table[line.item] if other.column == line.column)
    return [other for other in alike if other.first.unit.kind == kind]


def _under_the_heading(line: Line, names: list[Stems], index: Index) -> list[Line]:
    """The accounts under a heading that is just what was asked for, if none of them is their total."""
    over = line.row.headings if line.row else ()
    depth = next((n for n in range(len(over), 0, -1) if content(over[n - 1]) - NEUTRAL in names), 0)
    if not depth:
        return []
    rows = ((other, other.row) for other in _beside(line, index) if other.row)
    below = [(other, row) for other, row in rows if row.headings[:depth] == over[:depth]]
    has_a_total = any(row.is_total and len(row.headings) == depth for _, row in below)
    headings = {content(heading) for _, row in below for heading in row.headings[depth - 1 :]}
    has_own_figures = any(other.name in headings for other in index.by_table[line.item])
    return [] if has_a_total or has_own_figures else [other for other, row in below if not row.is_total]


def _total_of_the_heading(line: Line, names: list[Stems], index: Index) -> Line | None:
    """`Sales` under `Turnover` is only a part, if `Total turnover` follows."""
    if not (line.row and line.heading - NEUTRAL in names):
        return None
    same = (one for one in _beside(line, index) if one.name - NEUTRAL == line.heading - NEUTRAL)
    return next((one for one in same if one.row and one.row.headings == line.row.headings), None)


def _named_alike(line: Line, names: list[Stems], index: Index) -> list[Line]:
    """Neighbours in a statement that each say more than was asked: `Cost of products`, `Cost of services`."""
    beside = _beside(line, index)
    named = [n for n, other in enumerate(beside) if any(name <= other.name for name in names)]
    are_neighbours = bool(named) and named[-1] - named[0] == len(named) - 1
    parts = [beside[n] for n in named]
    is_whole = (part.name - NEUTRAL in names or (part.row and part.row.is_total) for part in parts)
    return parts if are_neighbours and line in parts and not any(is_whole) else []


def _current_and_noncurrent(line: Line, index: Index) -> list[Line]:
    parts = [
        other
        for other in _beside(line, index)
        if other.name - _TERM_OF_PAYMENT == line.name - _TERM_OF_PAYMENT
    ]
    is_a_pair = len(parts) == 2 and not any(part.row and part.row.is_total for part in parts)
    return parts if is_a_pair and line.name - _TERM_OF_PAYMENT else []


def _are_both_meant(query: Query, pair: list[Line]) -> bool:
    """Two rows of just the name that was asked for, unless that is a term for one line of a balance sheet."""
    said = (query.said | query.words | query.loose) - NEUTRAL
    is_one_line = query.term is not None and query.term.statement is not None
    return not is_one_line and all(
        part.name - NEUTRAL == said and part.heading & _TERM_OF_PAYMENT for part in pair
    )


def parts_of_the_total(query: Query, line: Line, index: Index) -> list[Line]:
    """The lines that together are what the query asks for, if this one is only one of them."""
    term, asked = query.term, query.words | query.loose
    if not line.row or line.row.is_total or line.first.unit.kind not in (Kind.MONEY, Kind.NUMBER):
        return []
    names = [(name | asked) - NEUTRAL for name in (query.names if term else [frozenset[str]()])]
    if term and not asked and (whole := _total_of_the_heading(line, names, index)):
        return [whole]
    says_more = not any(line.name - NEUTRAL <= name for name in names)
    wants_all = not _ALL.isdisjoint(query.hints | query.said)
    # `Marketing` is within one name of the term, and still only one of the `Overheads` that were asked for.
    is_as_said = line.name - NEUTRAL <= query.said | asked
    headings = names if says_more else [] if is_as_said else [(query.said | asked) - NEUTRAL]
    parts = _under_the_heading(line, list(filter(None, headings)), index)
    if not parts and says_more and line.statement == Statement.INCOME and term and term.sign == "cost":
        parts = _named_alike(line, names, index)
    if not parts and line.statement == Statement.BALANCE_SHEET and not asked & _TERM_OF_PAYMENT:
        parts = _current_and_noncurrent(line, index)
        parts = parts if wants_all or _are_both_meant(query, parts) else []
    return parts if len(parts) > 1 else []
