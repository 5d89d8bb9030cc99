"""Queries with known answers, made from a filing's XBRL tags."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Set
from typing import NamedTuple, TypeVar

from ltmm.answering.finder.candidates import figure_for
from ltmm.answering.finder.index import Index
from ltmm.answering.finder.lines import Line
from ltmm.answering.finder.query import Query, of_words, readings
from ltmm.answering.language.glossary import Term, standard_glossary
from ltmm.answering.language.words import NEUTRAL, ORDINARY, stem, stems, stems_of, tokens
from ltmm.quantities.periods import Period
from ltmm.quantities.phrases import without_periods
from ltmm.quantities.units import Kind
from ltmm.reports.figures import Figure, Sentence, Statement

# Examples of each sort from one filing.
_PARTS, _NOTES, _PROSE, _ABSENT, _COUNTS = 70, 70, 40, 40, 10
# How often a made-up question does each of these.
_ADDS_AN_EVERYDAY_WORD, _KEEPS_AN_UNSAID_WORD = 0.1, 0.3
_ASKS_FOR_A_COUNT, _ASKS_FOR_A_PERCENTAGE = 0.5, 0.7
_ASKS_FOR_AN_ABSENT_PERIOD, _USES_THE_ROWS_NAME = 0.3, 0.5
_DAYS_IN_A_MONTH = 30.4
_UNCOUNTED = {"years", "months", "weeks", "days", "shares", "points", "times"}
_CAMEL = re.compile(r"[A-Z]+(?![a-z])|[A-Z][a-z]+|\d+")
_NO_PART = re.compile(r"OperatingSegments|Reportable\w*Segment|ParentMember")
# Many tagged parts are of equity, hedges and fair values, and few questions are about those.
_NO_SEGMENT = re.compile(r"Accumulated|Reclassif|FairValue|Eliminat|Stock|Hedg|Restate|Adjust|Previously")
_PADDING = sorted(ORDINARY)
_CAPITALISED = re.compile(r"(?<=[a-z] )[A-Z][a-z]{3,}")
_Item = TypeVar("_Item")


class SolvedQuery(NamedTuple):
    sort: str
    query: Query
    period: Period
    answers: list[Figure]
    """None of them if the filing lacks the figure."""


class TaggedFact(NamedTuple):
    concept: str
    members: tuple[str, ...]
    period: Period
    line: Line
    figure: Figure


def _tokens_of(name: str) -> list[str]:
    """`us-gaap:ServiceOtherMember` gives `service` and `other`."""
    return tokens(" ".join(_CAMEL.findall(name.rpartition(":")[2].removesuffix("Member"))))


def read_facts(index: Index) -> list[TaggedFact]:
    items = index.document.items
    in_prose = (
        line
        for position, item in enumerate(items)
        if isinstance(item, Sentence) and any(figure.tag for figure in item.figures)
        for line in index.sentence_lines(position)
    )
    facts = []
    for line in (*index.rows, *in_prose):
        for figure in line.figures.values():
            if tag := figure.tag:
                months = round((tag.end - tag.start).days / _DAYS_IN_A_MONTH) if tag.start else 0
                period = index.document.calendar.period(tag.end, months)
                members = tuple(sorted(member for member in tag.members if not _NO_PART.search(member)))
                facts.append(TaggedFact(tag.concept.rpartition(":")[2], members, period, line, figure))
    return facts


def facts_of(term: Term, facts: list[TaggedFact]) -> list[TaggedFact]:
    """The company-wide facts of the first of the term's concepts that has any, best in a statement."""
    whole = [fact for fact in facts if not fact.members and fact.concept in term.concepts]
    in_statements = [fact for fact in whole if fact.line.statement]
    concept = min((fact.concept for fact in in_statements or whole), key=term.concepts.index, default=None)
    return [fact for fact in whole if fact.concept == concept]


def _span(period: Period) -> Period:
    """Questions name spans, and take a balance at the end of one."""
    return period if period.length else period._replace(length=12 if period.month == 12 else 3)


def _member_tokens(fact: TaggedFact) -> list[str]:
    """The members' words that a reader of the line sees too. None if too few are left to tell a member by."""
    seen: list[str] = []
    for member in fact.members:
        words = [token for token in _tokens_of(member) if stem(token) and stem(token) not in NEUTRAL]
        own = [token for token in words if fact.line.has(stem(token))]
        if 3 * len(own) < 2 * len(words) or not own:
            return []
        seen += own
    return list(dict.fromkeys(seen))


class Examples:
    def __init__(self, index: Index, facts: list[TaggedFact], everyday: Set[str]) -> None:
        self.index, self.facts, self.everyday = index, facts, everyday
        self._everyday = sorted(everyday - ORDINARY)
        self.random = random.Random(index.document.name)
        self.terms = [term for term in standard_glossary().terms.values() if term.concepts]
        self.same: dict[tuple[str, tuple[str, ...], Period], list[Figure]] = defaultdict(list)
        for fact in facts:
            self.same[fact[:3]].append(fact.figure)

    def _sample(self, found: list[_Item], count: int) -> list[_Item]:
        return self.random.sample(found, min(count, len(found)))

    def _example(self, sort: str, query: Query, fact: TaggedFact) -> SolvedQuery:
        return SolvedQuery(sort, query, _span(fact.period), self.same[fact[:3]])

    def _as_asked(self, query: Query) -> Query:
        """By any of the term's names, and with a few of the words that questions are padded with."""
        term, padding = query.term, self.random.sample(_PADDING, self.random.randint(0, 2))
        name = self.random.choice([term.name, self.random.choice((term.name, *term.names))]) if term else ""
        loose = {
            stem(word)
            for word in self.random.sample(self._everyday, 1)
            if self.random.random() < _ADDS_AN_EVERYDAY_WORD
        }
        return query._replace(
            loose=query.loose | loose - query.words - {""},
            hints=query.hints.union(stems(padding)),
            said=query.said or frozenset(stems_of(name)),
        )

    def _whole(self, current: Period) -> Iterator[SolvedQuery]:
        for term in self.terms:
            facts = facts_of(term, self.facts)
            query = self._as_asked(Query(term))
            by_period = {_span(fact.period): fact for fact in facts}
            for fact in self._sample(list(by_period.values()), 2):
                yield self._example("term", query, fact)
            # A row of that very name is the term, whatever concept the company gave it.
            names = {name - NEUTRAL for name in term.stem_sets}
            rows = [line for line in self.index.rows if line.name - NEUTRAL in names and not line.column]
            # Nor does a filing tag all that its prose gives.
            mentions = (set.intersection(*map(self.index.sentences_with, name)) for name in term.stem_sets)
            in_prose = (
                line for position in set().union(*mentions) for line in self.index.sentence_lines(position)
            )
            rows += [
                line
                for line in in_prose
                if not line.is_change and any(name <= line.name for name in term.stem_sets if len(name) > 1)
            ]
            periods = (current, current.earlier(12 * self.random.randint(1, 3)))
            dated = {period for line in rows for period in periods if line.at(period)}
            ends = {period[:2] for period in by_period}
            for period in periods:
                if period[:2] not in ends and period not in dated:
                    yield SolvedQuery("absent term", query, period, [])

    def _parts(self, current: Period) -> Iterator[SolvedQuery]:
        """A term for a segment, a product or a region."""
        term_of = {concept: term for term in reversed(self.terms) for concept in term.concepts}
        parts = [
            (term_of[fact.concept], tuple(member), fact)
            for fact in self.facts
            if fact.concept in term_of and fact.line.row and (member := _member_tokens(fact))
        ]
        answers: dict[tuple[Term, Query, Period], list[Figure]] = defaultdict(list)
        for term, found, fact in parts:
            answers[term, of_words(term, found, frozenset()), _span(fact.period)].append(fact.figure)
        main = [part for part in parts if not any(_NO_SEGMENT.search(member) for member in part[2].members)]
        main = [part for part in main if part[2].line.statement != Statement.EQUITY]
        for term, found, fact in self._sample(main, _PARTS):
            query, period = of_words(term, found, frozenset()), _span(fact.period)
            if query.words:
                yield SolvedQuery("part", self._as_asked(query), period, answers[term, query, period])
        present = {(term, word) for term, found, _ in parts for word in found}
        prose = " ".join(
            item.text for item in self.index.document.items if isinstance(item, Sentence) and item.figures
        )
        mentioned = sorted({(word.lower(),) for word in _CAPITALISED.findall(prose)})
        only_mentioned = [found for found in mentioned if stem(found[0]) not in self.index.by_name]
        popular = [term for term, _, _ in main] or self.terms[:1]
        for _, found, _ in self._sample(main, _ABSENT // 2):
            term = self.random.choice([term for term in self.terms if term.statement])
            if all((term, word) not in present for word in found):
                yield SolvedQuery(
                    "absent part", self._as_asked(of_words(term, found, frozenset())), current, []
                )
        for found in self._sample(only_mentioned, _ABSENT):
            query = of_words(self.random.choice(popular), found, frozenset())
            if query.words:
                yield SolvedQuery("absent part", self._as_asked(query), current, [])

    def _asked(self, sort: str, found: list[str], fact: TaggedFact) -> Iterator[SolvedQuery]:
        queries = [of_words(None, found, self.everyday), *readings(found, standard_glossary(), self.everyday)]
        query = self.random.choice([query for query in queries if not (query.term and query.term.is_metric)])
        kind = fact.figure.unit.kind
        if kind == Kind.COUNT and not query.term and self.random.random() < _ASKS_FOR_A_COUNT:
            query = query._replace(kind=kind)
        if kind == Kind.PERCENT and (query.term or self.random.random() < _ASKS_FOR_A_PERCENTAGE):
            query = query._replace(kind=kind)
        if query.words or query.loose:
            yield self._example(sort, self._as_asked(query), fact)
            absent = _span(fact.period).earlier(12 * self.random.choice((-1, 1, 2)))
            is_tagged = any(
                (*fact[:2], period) in self.same for period in (absent, absent._replace(length=0))
            )
            if (
                not is_tagged
                and not fact.line.at(absent)
                and self.random.random() < _ASKS_FOR_AN_ABSENT_PERIOD
            ):
                yield SolvedQuery("absent period", query, absent, [])

    def _others(self) -> Iterator[SolvedQuery]:
        """Any other figure, by its row's name or its concept's, where the filing has those words near it."""
        plain = [fact for fact in self.facts if len(fact.members) < 2 and fact.figure.value]
        rows = [fact for fact in plain if fact.line.row]
        for fact in self._sample(rows, _NOTES):
            concept = [token for token in _tokens_of(fact.concept) if self._is_said(token, fact.line)]
            label = tokens(without_periods(fact.line.label))
            if fact.members and not _member_tokens(fact):
                continue
            is_short = 0 < len(stems(label)) < 6
            found = label if is_short and self.random.random() < _USES_THE_ROWS_NAME else concept[:6]
            yield from self._asked("note", list(dict.fromkeys(found + _member_tokens(fact))), fact)
        for fact in self._sample([fact for fact in plain if not fact.line.row], _PROSE):
            concept = [token for token in _tokens_of(fact.concept) if self._is_said(token, fact.line)]
            if len(stems(concept)) > 1:
                yield from self._asked("prose", list(dict.fromkeys(concept[:5] + _member_tokens(fact))), fact)

    def _counts(self, current: Period) -> Iterator[SolvedQuery]:
        """Few counts are tagged. The largest that prose gives of one thing is taken for the whole."""
        counted: dict[str, list[Figure]] = defaultdict(list)
        items = self.index.document.items
        for position, item in enumerate(items):
            for line in (
                self.index.sentence_lines(position) if isinstance(item, Sentence) and item.figures else ()
            ):
                figure = figure_for(Query(None), line, current, self.index)
                named = re.search(r": (?:\S+ ){0,2}?([a-z]{4,}s)\b", line.label)
                if (
                    figure
                    and named
                    and figure.unit.kind in (Kind.COUNT, Kind.NUMBER)
                    and stem(named[1]) in line.aside
                ):
                    counted[named[1]].append(figure)
        nouns = self._sample(sorted(counted.keys() - _UNCOUNTED), _COUNTS)
        if "employees" in counted:
            nouns.append("employees")
        for noun in nouns:
            query = next(
                readings([noun], standard_glossary(), frozenset()), of_words(None, [noun], frozenset())
            )
            if query.words or (query.term and query.term.kind == Kind.COUNT):
                whole = max(counted[noun], key=lambda figure: figure.value)
                yield SolvedQuery("count", self._as_asked(query._replace(kind=Kind.COUNT)), current, [whole])

    def _is_said(self, token: str, line: Line) -> bool:
        """People put some everyday words into a question that the report does not have."""
        return line.has(stem(token)) or (
            token in self.everyday and self.random.random() < _KEEPS_AN_UNSAID_WORD
        )

    def __iter__(self) -> Iterator[SolvedQuery]:
        if current := self.index.document.period:
            yield from self._whole(current)
            yield from self._parts(current)
            yield from self._others()
            yield from self._counts(current)
