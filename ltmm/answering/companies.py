"""Whose figures a report holds, and what a question may call them."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from weakref import WeakKeyDictionary

from ltmm.answering.books.series import Book, read_book
from ltmm.answering.finder.index import Index
from ltmm.answering.finder.model import bundled_finder
from ltmm.answering.language.words import PLACES, STOP, stems, stems_of, tokens
from ltmm.quantities.periods import Calendar, Period
from ltmm.quantities.phrases import phrases, without_periods
from ltmm.reports.figures import Document, Report

_LEGAL = set(
    tokens("the inc incorporated corp corporation co company companies plc ltd limited llc lp sa ag nv se")
)
_GENERIC = set(tokens("group holdings international platforms technologies systems com"))
_NAME = re.compile(r"\b[A-Z][A-Za-z]{2,}\b")
_MENTIONS_OF_A_SUBJECT = 3


def _name_tokens(name: str) -> tuple[str, ...]:
    return tuple(token for token in tokens(name) if token[0].isalnum() and token not in _LEGAL | STOP)


@dataclass(eq=False)
class Company:
    name: str
    indexes: list[Index]
    """The latest document first, since its figures supersede the others'."""
    tickers: set[str] = field(default_factory=set)
    is_a_file: bool = False
    """Whether it only stands for one of several files that name no company."""

    @property
    def calendar(self) -> Calendar:
        return self.indexes[0].document.calendar

    @cached_property
    def book(self) -> Book | None:
        return read_book(self.indexes)

    @cached_property
    def latest(self) -> Period | None:
        """In a table headed `Q1` to `Q4` with no year, or in a plan, the last period that it has."""
        index = self.indexes[0]
        if self.book and not index.document.period:
            periods = (period for own in self.book.periods.values() for period in own)
            return max(periods, default=None)
        shown = (period for line in index.rows for period in line.figures if period and not period.year)
        return index.document.period or max(shown, default=None)

    @cached_property
    def aliases(self) -> list[tuple[str, ...]]:
        """Longest first: `Exxon Mobil`, `ExxonMobil`, `Exxon`, `XOM`; `P&G` for two names with an `&`."""
        words = _name_tokens(self.name)
        found = {words[:length] for length in range(1, len(words) + 1)}
        found |= {("".join(words[:length]),) for length in range(2, len(words) + 1)}
        core = [word for word in words if word not in _GENERIC]
        if len(core) > 1:
            initials = [word[0] for word in core]
            found |= {("&".join(initials),), ("".join(initials),), (core[-1],)}
        found |= {(ticker.lower(),) for ticker in self.tickers}
        if self.book:  # The `Spa` of an `Inn & Spa` is one of its accounts.
            found = {alias for alias in found if not self.book.name_words.issuperset(stems(alias[:2]))}
        return sorted(found - {(word,) for word in _GENERIC}, key=lambda alias: (-len(alias), alias))

    def owns(self, document: Document) -> bool:
        entity = document.entity
        same_name = "".join(_name_tokens(entity.name)) == "".join(_name_tokens(self.name))
        return same_name or not self.tickers.isdisjoint(entity.tickers)


def _subject(index: Index) -> str:
    """The name that a page without a cover keeps speaking of, and that none of its rows has."""
    prose = " ".join(sentence.text for sentence in index.document.sentences)
    common = bundled_finder().common
    names = Counter(name for name in _NAME.findall(prose) if name.lower() not in common and not phrases(name))
    unlisted = [name for name in names if not any(s in index.by_name or s in PLACES for s in stems_of(name))]
    subject = max(unlisted, key=names.__getitem__, default="")
    return subject if names[subject] >= _MENTIONS_OF_A_SUBJECT else ""


def _companies(report: Report) -> list[Company]:
    companies: list[Company] = []
    undated = Period(0)
    for document in sorted(report.documents, key=lambda document: document.period or undated, reverse=True):
        company = next((company for company in companies if company.owns(document)), None)
        if company is None:
            companies.append(company := Company(document.entity.name, []))
        company.indexes.append(Index(document))
        company.tickers.update(document.entity.tickers)
    if len(report.documents) == 1 and not companies[0].name:
        companies[0].name = _subject(companies[0].indexes[0])
        return companies
    named = [company for company in companies if company.name]
    unnamed = next((company for company in companies if not company.name), None)
    if unnamed is None:
        return companies
    by_file: dict[str, list[Index]] = {}
    for index in unnamed.indexes:
        if index.document.path:
            name = without_periods(Path(index.document.name).name.partition(".")[0].replace("_", " "))
            by_file.setdefault(name.strip(" -"), []).append(index)
    files = [Company(name, indexes, is_a_file=True) for name, indexes in by_file.items()]
    return [*named, unnamed, *(files if len(report.documents) > 1 else [])]


_KNOWN: WeakKeyDictionary[Report, list[Company]] = WeakKeyDictionary()


def companies_of(report: Report) -> list[Company]:
    """Indexed once for as long as the report is kept."""
    if report not in _KNOWN:
        _KNOWN[report] = _companies(report)
    return _KNOWN[report]
