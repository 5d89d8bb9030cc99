"""One query's figures for some periods, from whichever of a company's documents has them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ltmm.answering.calculation import CannotCalculate, Quantity, apply, figures, total
from ltmm.answering.companies import Company
from ltmm.answering.finder.candidates import OF_FLOWS
from ltmm.answering.finder.exact import exactly
from ltmm.answering.finder.index import Index
from ltmm.answering.finder.lines import Line, Stems
from ltmm.answering.finder.model import FigureCandidate, Finder
from ltmm.answering.finder.query import Query
from ltmm.answering.finder.rounding import agree, is_rough, resolution
from ltmm.answering.language.words import NEUTRAL, stems_of
from ltmm.answering.plans.plan import TIED, Found, NotFound, Support, flagged
from ltmm.answering.plans.signs import counted
from ltmm.answering.plans.totals import parts_of_the_total
from ltmm.quantities.periods import Period
from ltmm.quantities.units import Kind
from ltmm.reports.figures import Figure, Statement, Table

# Below the first a figure counts as absent. From the second on, no other source is tried.
POSSIBLE, LIKELY = 0.1, 0.5
_SALES, _COST = (frozenset(stems_of(words)) for words in ("sales revenue", "cost"))
# Below this share of the best probability, a line is not preferred for being more exact.
_NEGLIGIBLE = 0.01
# A rival has at least this share of the winner's probability.
_RIVAL = 0.4
_GROUPS_TRIED, _NEAREST, _OTHERS = 6, 3, 12
# A namesake this many times the size makes a figure look like an adjustment to it.
_FAR = 20
_TOTAL_OF_PARTS, _PART_AS_WHOLE = 0.8, 0.3
_TIED, _FEW_TABLES = 0.9, 10
_NEGATING = re.compile(r"\b(?:not|exclud\w+|other than)\b")
_ADDITIVE = (Kind.MONEY, Kind.NUMBER, Kind.COUNT)
_LOSING = frozenset(stems_of("loss lose lost"))


@dataclass(frozen=True)
class FigureMatch:
    """The lines that give one value for a query, best first."""

    candidates: list[FigureCandidate]
    probability: float
    rivals: list[Figure]
    index: Index
    others: list[FigureCandidate]
    is_contested: bool = False
    """Whether another document on the same period gives another value."""


def _best_match(ranked: list[FigureCandidate], index: Index) -> FigureMatch | None:
    """The value with most probability, over all the places that print it."""
    groups = [
        [other for other in ranked if agree(first.figure, other.figure)] for first in ranked[:_GROUPS_TRIED]
    ]
    shares = [sum(candidate.probability for candidate in group) for group in groups]
    if not groups:
        return None
    best = max(shares)
    winner = groups[shares.index(best)]
    rivals = [
        group[0].figure
        for group, share in zip(groups, shares, strict=True)
        if share >= _RIVAL * best and group[0] not in winner
    ]
    # Of a rounded figure and its exact one, the exact one.
    likely = [candidate for candidate in winner if candidate.probability >= _NEGLIGIBLE * best] or winner
    finest = min(resolution(candidate.figure) for candidate in likely)
    winner = [candidate for candidate in likely if resolution(candidate.figure) <= 10 * finest]
    return FigureMatch(winner, best, list(dict.fromkeys(rivals)), index, ranked[:_OTHERS])


def _derivations(period: Period) -> Iterator[list[tuple[str, Period]]]:
    """Other spans that add up to this one, as a quarter is the difference of two totals to date."""
    year, month, length = period
    if 0 < length < month:
        yield [
            ("add", Period(year, month, month)),
            ("subtract", Period(year, month - length, month - length)),
        ]
    if length == month and month <= 9:
        yield [("add", Period(year, month + 3, month + 3)), ("subtract", Period(year, month + 3, 3))]
    if length == 12 and month < 12:
        yield [
            ("add", Period(year - 1)),
            ("add", Period(year, month, month)),
            ("subtract", Period(year - 1, month, month)),
        ]
    for step in 6, 3, 1:
        if length > step and length % step == 0:
            yield [
                ("add", period._replace(length=step).earlier(back))
                for back in range(length - step, -1, -step)
            ]


def _coverage(periods: list[Period], candidate: FigureCandidate) -> int:
    return sum(candidate.line.at(period) is not None for period in periods)


def _are_both_parts(query: Query, rival: Line, chosen: Line, index: Index) -> bool:
    """Two rows of one column that each say more than was asked, as `North Desks` and `North Chairs` do."""
    if rival.item is not chosen.item or not chosen.column or rival.column != chosen.column:
        return False
    asked = query.words.union(query.loose, query.hints, index.own_words, *query.names)
    is_total = chosen.row is not None and chosen.row.is_total
    says_more = bool(rival.name - asked and chosen.name - asked)
    return says_more and not is_total and rival.name & asked == chosen.name & asked


def _is_twin(query: Query, rival: FigureCandidate, chosen: FigureCandidate, index: Index) -> bool:
    """Whether nothing in the question or the report sets the rival behind the chosen figure."""
    other, line = rival.line, chosen.line
    if agree(rival.figure, chosen.figure) or not (other.row and line.row):
        return False
    if rival.probability >= _TIED * chosen.probability:
        return True
    is_namesake = (other.name, other.column, other.heading) == (line.name, line.column, line.heading)
    has_no_main_table = not index.in_statements and len(index.tables) < _FEW_TABLES
    is_possible = rival.probability >= POSSIBLE * chosen.probability
    return has_no_main_table and is_possible and (is_namesake or _are_both_parts(query, other, line, index))


def _is_one_of_unread_columns(line: Line, figure: Figure, said: Stems) -> bool:
    """Whether only a sheet's header that was not asked for sets a figure apart from the rest of its row."""
    if not (line.row and isinstance(line.item, Table) and line.item.is_sheet and line.column - NEUTRAL):
        return False
    beside = (one for one in line.row.figures if one and one.unit.kind is figure.unit.kind)
    return line.column.isdisjoint(said) and any(
        one.period == figure.period and one.qualifiers != figure.qualifiers and one.value != figure.value
        for one in beside
    )


def _support(query: Query, match: FigureMatch, chosen: FigureCandidate) -> Support:
    line, figure, index = chosen.line, chosen.figure, match.index
    asked = query.words | query.loose | query.hints
    in_statement = any(candidate.line.statement for candidate in match.candidates)
    home = query.term.statement if query.term and not query.words else None
    has_home = home is not None and any(table.statement == home for table in index.tables)
    is_only_near = not all(map(line.names, query.words))
    twins = [rival.figure for rival in match.others if _is_twin(query, rival, chosen, index)]
    flags = {
        "in a statement": in_statement,
        "outside its statement": has_home and not in_statement,
        "not in the named statement": query.statement
        not in (None, *(one.line.statement for one in match.candidates)),
        "printed once": len(match.candidates) == 1 and not in_statement,
        "from prose": not line.row,
        "from prose, with no term": not line.row and not query.term,
        "a change in prose": line.is_change,
        "not its sentence's first figure": not line.row and line.rank > 0,
        "a sentence of several figures": not line.row and len(line.item.figures) > len(line.figures),
        "undated": figure.period is None,
        "a balance for a flow": bool(
            figure.period and not figure.period.length and query.term and query.term.statement in OF_FLOWS
        ),
        "its sentence says `not`": not line.row and bool(_NEGATING.search(line.label)),
        "no term": query.term is None,
        "named as asked": bool(line.row) and line.name - NEUTRAL == (query.said | query.words) - NEUTRAL,
        "loose word missing": not all(map(line.has, query.loose)),
        "word only near": is_only_near,
        "word only near in prose": is_only_near and not line.row,
        "row says more": bool(line.row and line.name - index.own_words - asked.union(*query.names))
        and not in_statement,
        "column says more": bool(line.column - index.own_words - asked.union(*query.names)),
        "a namesake is far larger": any(
            rival.line.name == line.name and abs(rival.figure.value) > _FAR * abs(figure.value)
            for rival in match.others
        )
        and not in_statement,
        TIED: match.is_contested
        or _is_one_of_unread_columns(line, figure, asked.union(*query.names))
        or (bool(twins) and not in_statement and len(match.candidates) == 1),
        "few digits": is_rough(figure),
    }
    return Support(
        (match.probability,),
        frozenset(flag for flag in flags if flags[flag]),
        rivals=tuple(dict.fromkeys([*match.rivals, *twins])),
        explained=query.said.union(filter(line.has, asked)),
        terms=frozenset([query.term.name] if query.term else []),
    )


def _for_a_total(support: Support) -> Support:
    """The other parts are then no rivals, and share the probability."""
    flags = support.flags - {TIED, "row says more"} | {"a total of its parts"}
    probabilities = (*support.probabilities[:-1], max(support.probabilities[-1], _TOTAL_OF_PARTS))
    return replace(support, probabilities=probabilities, flags=flags, rivals=())


def _is_the_cost_of(query: Query, line: Line) -> bool:
    """`Cost of sales` is no revenue, even where no row is."""
    asked = query.words | query.loose | query.hints | query.said
    is_for_sales = query.term.name == "revenue" if query.term else bool(asked & _SALES)
    return is_for_sales and bool(line.row and line.name & _SALES and line.name & _COST - asked)


class LookUp:
    def __init__(self, company: Company, finder: Finder) -> None:
        self.company, self.finder = company, finder
        self._lines: dict[tuple[Query, Index], dict[Line, np.ndarray]] = {}
        self._matches: dict[tuple[Query, Period | None], FigureMatch | None] = {}

    def _ranked(
        self, query: Query, period: Period | None, index: Index, only: Statement | None = None
    ) -> list[FigureCandidate]:
        key = query._replace(statement=None, periods=(), beside=frozenset()), index
        if key not in self._lines:
            found = self.finder.lines(*key).items()
            self._lines[key] = {line: own for line, own in found if not _is_the_cost_of(query, line)}
        lines = {line: own for line, own in self._lines[key].items() if only in (None, line.statement)}
        return self.finder.rank(query, lines, period, index)

    def _match_in(self, query: Query, period: Period | None, index: Index) -> FigureMatch | None:
        """A statement that the question names has the last word, if it has the figure."""
        if query.statement:
            match = _best_match(self._ranked(query, period, index, query.statement), index)
            if match and match.probability >= LIKELY:
                return match
        ranked = self._ranked(query, period, index)
        if query.term and not query.words and ranked and not ranked[0].line.statement:
            # A statement that gives the term in parts goes before a note that has a row of just its name.
            stated = [
                one for one in ranked if one.line.statement and one.line.statement == query.term.statement
            ]
            if stated and len(parts_of_the_total(query, stated[0].line, index)) > 1:
                return FigureMatch(stated[:1], _TOTAL_OF_PARTS, [], index, [])
        return self._as_a_part(query, period, _best_match(ranked, index))

    def _as_a_part(
        self, query: Query, period: Period | None, match: FigureMatch | None
    ) -> FigureMatch | None:
        """A part that comes to just what a statement gives for the whole has seldom been found."""
        if not (match and query.term and query.words):
            return match
        line, figure, _ = match.candidates[0]
        if (
            abs(figure.value) not in match.index.in_statements
            or line.name - query.said - NEUTRAL == query.words
        ):
            return match
        whole = _best_match(self._ranked(Query(query.term), period, match.index), match.index)
        is_the_whole = whole and whole.probability >= LIKELY and agree(whole.candidates[0].figure, figure)
        return replace(match, probability=match.probability * _PART_AS_WHOLE) if is_the_whole else match

    def match(self, query: Query, period: Period | None) -> FigureMatch | None:
        """From the latest document that is likely to have it."""
        if (query, period) not in self._matches:
            best = None
            for index in self.company.indexes:
                is_beside = best is not None and index.document.period == best.index.document.period
                if best and best.probability >= LIKELY and not is_beside:
                    break
                match = self._match_in(query, period, index)
                if best and match and min(best.probability, match.probability) >= LIKELY:
                    # Neither of two documents on one period supersedes the other.
                    if not agree(best.candidates[0].figure, match.candidates[0].figure):
                        best = replace(
                            best,
                            probability=best.probability / 3,
                            rivals=[*best.rivals, match.candidates[0].figure],
                            is_contested=True,
                        )
                elif match and (not best or match.probability > best.probability):
                    best = match
            self._matches[query, period] = best if best and best.probability >= POSSIBLE else None
        return self._matches[query, period]

    def nearest(self, query: Query) -> list[Figure]:
        """What comes closest, for a refusal to name."""
        index = self.company.indexes[0]
        looser = [query, Query(query.term, loose=query.words | query.loose)]
        ranked = next(filter(None, (self._ranked(one, None, index) for one in looser)), [])
        distinct = {
            abs(candidate.figure.value): candidate.figure for candidate in reversed(ranked[: 4 * _NEAREST])
        }
        return list(reversed(distinct.values()))[:_NEAREST]

    def _printed(
        self, query: Query, periods: Sequence[Period | None]
    ) -> tuple[dict[Period | None, Quantity], Support]:
        """As many of the periods as the report prints, from as few lines as possible."""
        found: dict[Period | None, Quantity] = {}
        support = Support()
        # Asked for as `credit losses`, a loss is a size, and no negative profit.
        term = None if query.said and query.said <= _LOSING else query.term
        for period in reversed(periods):
            if period in found or not (match := self.match(query, period)):
                continue
            wanted = [other for other in periods if other and other not in found]
            chosen = exactly(max(match.candidates, key=partial(_coverage, wanted)), match.index)
            # An undated figure can stand for one period only.
            if not chosen.figure.period and any(
                chosen.figure is quantity.figure for quantity in found.values()
            ):
                continue
            support += _support(query, match, chosen)
            if found:
                support += flagged("several lines")
            dated = {other: figure for other in wanted if (figure := chosen.line.at(other))}
            parts = parts_of_the_total(query, chosen.line, match.index) if len(match.candidates) < 3 else []
            for other, figure in (dated | {period: chosen.figure}).items():
                found[other] = counted(chosen.line, figure, term)
                if addends := [
                    counted(one, own, term) for one in parts if (own := one.figures.get(figure.period))
                ]:
                    found[other] = total(addends)
                    support = _for_a_total(support)
        return found, support

    def _derived(self, query: Query, period: Period) -> Found | None:
        for terms in _derivations(period):
            parts, support = self._printed(query, sorted(span for _, span in terms))
            used = [figure for part in parts.values() for figure in figures(part)]
            adds_up = all(
                figure.period and figure.period.length and figure.unit.kind in _ADDITIVE for figure in used
            )
            if len(parts) == len(terms) and adds_up:
                result = parts[terms[0][1]]
                try:
                    for operator, span in terms[1:]:
                        result = apply(operator, result, parts[span])
                except CannotCalculate:
                    continue
                return Found([result], support + flagged("derived period"))
        return None

    def find(self, query: Query, periods: Sequence[Period | None], what: str) -> Found:
        """`what` names the query in a refusal."""
        query = query._replace(periods=tuple(filter(None, periods)))
        is_weak = [
            period
            for period in periods
            if period and not ((m := self.match(query, period)) and m.probability >= LIKELY)
        ]
        derived: dict[Period | None, Found] = {}
        for period in is_weak if len(is_weak) < len(periods) or len(periods) < 3 else ():
            match, found = self.match(query, period), self._derived(query, period)
            if not found or (match and "row says more" in found.support.flags):
                continue
            if found.support.weakest > (match.probability if match else 0):
                derived[period] = found
        printed, support = self._printed(query, [period for period in periods if period not in derived])
        if missing := [period for period in periods if period not in printed and period not in derived]:
            when = f" for {missing[0]}" if missing[0] and missing[0].year else ""
            raise NotFound(f"{what} was not found{when}", self.nearest(query))
        quantities = [
            printed[period] if period in printed else derived[period].quantities[0] for period in periods
        ]
        return Found(quantities, sum((found.support for found in derived.values()), support))
