"""What a question is about, as far as its words tell without a reading: whose figures, of what, and when."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ltmm.answering.companies import Company
from ltmm.answering.finder.index import Index
from ltmm.answering.finder.lines import Line, Stems
from ltmm.answering.language.glossary import Term
from ltmm.answering.language.words import ORDINARY, PLACES, stem, stems_of
from ltmm.answering.question import cues
from ltmm.answering.question.marking import numbers_of, unjoined
from ltmm.answering.question.reader import Question
from ltmm.quantities.periods import Mention

# Up to these sizes a report is one page, like those that the model was trained on, and is read whole.
_PAGE_TABLES, _PAGE_SENTENCES = 4, 150
_SUPPOSES = re.compile(r"\b(?:if|assum\w+|suppos\w+|would|will|expected|projected|implied)\b")
_IN_PERCENT = re.compile(rf"\b(?:{cues.SHARE}|growth|return|roi|margin|cagr|rate)\b".replace("share|", ""))


class Word(NamedTuple):
    """One that tells figures apart."""

    token: str
    spellings: tuple[Stems, ...]
    """Its own stem first, then the other names of its term, and what it is short for."""
    is_name: bool
    """Of a place, a product or a company. A figure that lacks it is another's."""

    def is_in(self, line: Line) -> bool:
        return any(all(map(line.has, stems)) for stems in self.spellings)

    def is_known(self, indexes: Sequence[Index]) -> bool:
        return any(all(map(index.knows, stems)) for index in indexes for stems in self.spellings)


@dataclass
class Topic:
    question: Question
    indexes: list[Index]
    is_page: bool
    words: list[Word]
    terms: list[Term]
    periods: list[Mention]

    @property
    def years(self) -> set[int]:
        return {period.year for period in self.periods if period.year}

    @property
    def names_an_absent_year(self) -> bool:
        """A projection may name any year, and so may a question about tables that give none."""
        periods = {period for index in self.indexes for line in index.rows for period in line.figures}
        dated = {period.year for period in periods if period and period.year}
        if not dated or _SUPPOSES.search(self.question.text.lower()):
            return False
        return not all(any(index.knows(str(year)) for index in self.indexes) for year in self.years - dated)

    @property
    def wants_a_percentage(self) -> bool:
        return bool(_IN_PERCENT.search(self.question.brief.core.replace("_", " ")))

    def missing_from(self, lines: Iterable[Line]) -> list[Word]:
        lines = list(lines)
        return [word for word in self.words if not any(map(word.is_in, lines))]


def _company(question: Question, text: str) -> Company | None:
    """None unless it is clear whose figures are meant: an excerpt cannot tell two companies apart."""
    companies = question.marks.companies
    named = [companies[number] for number in numbers_of(text, "c")]
    meant = named or [company for company in companies if not company.is_a_file]
    return meant[0] if len(meant) == 1 else None


def _is_page(indexes: Sequence[Index]) -> bool:
    tables = sum(len(index.tables) for index in indexes)
    items = sum(len(index.document.items) for index in indexes)
    return tables <= _PAGE_TABLES and items - tables <= _PAGE_SENTENCES


def _is_name(token: str, question: Question, is_page: bool) -> bool:
    """On one page a rare word in lower case is more often the asker's own wording than a name."""
    marks = question.marks
    if stem(token) in PLACES:
        return True
    if token in marks.glossary.vocabulary:
        return False
    is_capitalised = token in marks.proper or question.text.lstrip().startswith(token.title())
    is_rare = token not in marks.common
    return is_rare and is_capitalised if is_page else is_rare or token in marks.proper


def topic_of(question: Question) -> Topic | None:
    marks = question.marks
    text = " ".join([*question.brief.background, question.brief.core])
    company = _company(question, text)
    if company is None:
        return None
    indexes, is_page = company.indexes, _is_page(company.indexes)
    found = unjoined(cues.without(text, *cues.ALL).split())
    occurrences = list(marks.glossary.occurrences(found))
    words: dict[str, Word] = {}
    for position, token in enumerate(found):
        if token in ORDINARY or not token.isalpha() or not stem(token) or stem(token) in indexes[0].own_words:
            continue
        spellings = [frozenset([stem(token)])]
        spellings += [name for o in occurrences if o.start <= position < o.end for name in o.term.stem_sets]
        spellings += [
            frozenset(stems_of(index.acronyms[token])) for index in indexes if token in index.acronyms
        ]
        words[stem(token)] = Word(token, tuple(filter(None, spellings)), _is_name(token, question, is_page))
    terms = list(dict.fromkeys(occurrence.term for occurrence in occurrences))
    periods = [company.calendar.mention(marks.periods[number]) for number in numbers_of(text, "p")]
    return Topic(question, indexes, is_page, list(words.values()), terms, periods)
