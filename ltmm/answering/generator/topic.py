"""What a question is about, as far as its words tell without a reading: whose figures, of what, and when."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ltmm.answering.companies import Company
from ltmm.answering.finder.index import Index
from ltmm.answering.finder.lines import Line, Stems
from ltmm.answering.generator.operations import BroadOperation, asked_operation
from ltmm.answering.language.glossary import Term
from ltmm.answering.language.words import ORDINARY, PLACES, stem, stems_of
from ltmm.answering.question import cues
from ltmm.answering.question.marking import numbers_of, unjoined
from ltmm.answering.question.reader import Question
from ltmm.answering.question.timing import COUNTS, read_timing
from ltmm.quantities.periods import PeriodMention

# Up to these sizes a report is one page, like those that the model was trained on, and is read whole.
_PAGE_TABLES, _PAGE_SENTENCES = 4, 150
_SUPPOSES = re.compile(
    r"\b(?:if|assum\w+|suppos\w+|based on|(?:same|current|this|that) (?:\w+ )?(?:rate|pace))\b"
)
# Of the words that may ask for arithmetic, these also say what is asked about.
_NOUNS = ("cost", "price")
_NTH_YEAR = re.compile(r"\b(?:first|second|third|fourth|fifth|initial|final) years?\b")
# In `the return on an investment in X`, the subject is X.
_INVESTED = re.compile(r"(\b(?:roi|return)\b.*)\b(?:an|the) (?:initial )?investment\b")
_IN_PERCENT = re.compile(
    r"\b(?:percent|portion|proportion|fraction|what share|growth|cagr|return|roi|margin|rate)\b"
)


class TopicWord(NamedTuple):
    """One that tells figures apart."""

    token: str
    spellings: tuple[Stems, ...]
    """Its own stem, the other names of its term, and what it is short for."""
    is_name: bool
    """Of a place, a product or a company. A figure that lacks it is another's."""
    term: Term | None
    """The one whose name it is a part of. A verb such as `sold` names none."""

    def is_in(self, line: Line) -> bool:
        return any(all(map(line.has, stems)) for stems in self.spellings)

    def is_known(self, indexes: Sequence[Index]) -> bool:
        return any(all(map(index.knows, stems)) for index in indexes for stems in self.spellings)

    def rows(self, index: Index) -> set[int]:
        return set().union(*map(index.rows_with, self.spellings))

    def sentences(self, index: Index) -> set[int]:
        return set().union(*(set.intersection(*map(index.sentences_with, s)) for s in self.spellings))


@dataclass
class Topic:
    question: Question
    text: str
    """Marked, with the sentences that set the scene."""
    indexes: list[Index]
    is_page: bool
    words: list[TopicWord]
    terms: list[Term]
    periods: list[PeriodMention]

    @property
    def years(self) -> set[int]:
        return {period.year for period in self.periods if period.year}

    @property
    def wants_a_percentage(self) -> bool:
        return bool(_IN_PERCENT.search(self.question.brief.core.replace("_", " ")))

    @cached_property
    def operation(self) -> BroadOperation:
        """The words of a row's own name, as in `Total cost of sales`, ask for none."""
        return asked_operation(self.question.marks.with_labels(self.question.brief.core))

    @cached_property
    def has_several_periods(self) -> bool:
        timing, _ = read_timing(self.text, self.question.marks.periods)
        return max(len(timing.phrases), timing.count) > 1

    def missing_from(self, lines: Collection[Line]) -> list[TopicWord]:
        return [word for word in self.words if not any(map(word.is_in, lines))]

    def _has_figures_of(self, name: TopicWord, index: Index) -> bool:
        """A long report mentions much in passing, so there a sentence needs another of the words too."""
        sentences, others = name.sentences(index), [word for word in self.words if word is not name]
        if others and not self.is_page:
            sentences &= set().union(*(word.sentences(index) for word in others))
        return bool(sentences or name.rows(index))

    @property
    def names_something_absent(self) -> bool:
        names = (word for word in self.words if word.is_name)
        return not all(any(self._has_figures_of(name, index) for index in self.indexes) for name in names)

    def _years_of_rows(self, index: Index) -> Iterator[int]:
        """In a long report, only of those that have one of the words."""
        related = (index.rows[position] for word in self.words for position in word.rows(index))
        for line in index.rows if self.is_page else related:
            yield from (period.year for period in line.figures if period and period.year)

    def _mentions(self, year: int, index: Index) -> bool:
        sentences = index.sentences_with(str(year))
        if self.is_page:
            return bool(sentences) or any(str(year) in " ".join(table.header) for table in index.tables)
        return any(sentences & word.sentences(index) for word in self.words)

    @property
    def names_an_absent_year(self) -> bool:
        """A projection that says how it is made may name any year, as may a question on undated tables."""
        dated = {year for index in self.indexes for year in self._years_of_rows(index)}
        if not dated or _SUPPOSES.search(self.text):
            return False
        return not all(
            any(self._mentions(year, index) for index in self.indexes) for year in self.years - dated
        )


def _company(question: Question, text: str) -> Company | None:
    """None unless it is clear whose figures are meant: an excerpt cannot tell two companies apart."""
    companies = question.marks.companies
    named = [companies[number] for number in numbers_of(text, "c")]
    meant = named or [company for company in companies if not company.is_a_file]
    return meant[0] if len(meant) == 1 else None


def is_page(indexes: Sequence[Index]) -> bool:
    tables = sum(len(index.tables) for index in indexes)
    items = sum(len(index.document.items) for index in indexes)
    return tables <= _PAGE_TABLES and items - tables <= _PAGE_SENTENCES


def _is_name(token: str, question: Question, is_page: bool) -> bool:
    """A page has few words, so one that it lacks is more often the asker's own wording than a name."""
    marks = question.marks
    if stem(token) in PLACES:
        return True
    if token in marks.glossary.vocabulary:
        return False
    is_rare = token not in marks.common
    if is_page:
        return is_rare and (token in marks.proper or question.text.lstrip().startswith(token.title()))
    return is_rare or token in marks.proper


def _words(found: list[str], question: Question, indexes: Sequence[Index], is_page: bool) -> list[TopicWord]:
    occurrences = list(question.marks.glossary.occurrences(found))
    words: dict[str, TopicWord] = {}
    for position, token in enumerate(found):
        own = stem(token)
        is_word = token.replace("&", "").isalpha() and token not in ORDINARY and token not in COUNTS
        if own and is_word and own not in indexes[0].own_words:
            around = [one for one in occurrences if one.start <= position < one.end]
            terms = [one.term for one in around]
            named = next((one.term for one in around if not one.is_verb), None)
            long_forms = [index.acronyms[token] for index in indexes if token in index.acronyms]
            spellings = [frozenset([own]), *(name for term in terms for name in term.stem_sets)]
            spellings += [frozenset(stems_of(long_form)) for long_form in long_forms]
            is_name = _is_name(token, question, is_page)
            words[own] = TopicWord(token, tuple(filter(None, spellings)), is_name, named)
    return list(words.values())


def _without_operations(text: str) -> list[str]:
    nouns = [token for token in text.split() if token in _NOUNS]
    return [*unjoined(cues.without(_INVESTED.sub(r"\1", text), _NTH_YEAR, *cues.ALL).split()), *nouns]


def topic_of(question: Question) -> Topic | None:
    marks = question.marks
    text = " ".join([*question.brief.background, question.brief.core])
    company = _company(question, text)
    if company is None:
        return None
    on_a_page = is_page(company.indexes)
    found = _without_operations(text)
    words = _words(found, question, company.indexes, on_a_page)
    terms = list(dict.fromkeys(occurrence.term for occurrence in marks.glossary.occurrences(found)))
    periods = [company.calendar.mention(marks.periods[number]) for number in numbers_of(text, "p")]
    return Topic(question, text, company.indexes, on_a_page, words, terms, periods)
