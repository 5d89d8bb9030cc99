"""A document's lines by their words, and what the document as a whole says of each value."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise

from ltmm.answering.finder.lines import Line, Stems, content, read_lines
from ltmm.answering.language.words import NEUTRAL, STOP, stems_of, tokens
from ltmm.reports.figures import Document, Sentence, Statement, Table

_DEFINED = re.compile(r"\((?:the |or )?[“\"']?([A-Z][A-Za-z&]{0,4}[A-Z])s?[”\"']?\)")
_COMPOUND = re.compile(r"(?i)[a-z], [a-z]| [-–] | (?:and|less|excluding|net of) ")
_BRACKETS = re.compile(r"\([^()]*\)")
_SHORT_LABEL = 3
_WORDS = re.compile(r"[^\W\d_]+")


def _initials(words: Iterable[str]) -> str:
    return "".join(word[0] for word in words if word.lower() not in STOP).lower()


class Index:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.tables = document.tables
        self.rows: list[Line] = [line for table in self.tables for line in read_lines(table, None)]
        self.by_table: dict[Table | Sentence, list[Line]] = defaultdict(list)
        self.by_name: dict[str, set[int]] = defaultdict(set)
        """For a stem, the positions in `rows` of the lines that have it in their row, headings or column."""
        self._by_context: dict[str, list[range]] = defaultdict(list)
        start = 0
        for position, line in enumerate(self.rows):
            self.by_table[line.item].append(line)
            for stem in line.name.union(line.aside, line.column, line.heading, line.outer):
                self.by_name[stem].add(position)
        for lines in self.by_table.values():
            for stem in lines[0].title.union(lines[0].caption, *{line.totals for line in lines}):
                self._by_context[stem].append(range(start, start + len(lines)))
            start += len(lines)

        self._sentences: dict[str, set[int]] = defaultdict(set)
        self._sentence_lines: dict[int, list[Line]] = {}
        for position, item in enumerate(document.items):
            if isinstance(item, Sentence) and item.figures:
                for stem in stems_of(item.text):
                    self._sentences[stem].add(position)

        figures = [(line, figure) for line in self.rows for figure in line.figures.values()]
        self.tables_with_value = Counter(value for value, _ in {(abs(f.value), f.item) for _, f in figures})
        self.in_statements = {abs(figure.value) for line, figure in figures if line.statement}
        self.own_words = NEUTRAL.union(stems_of(document.entity.name))
        """Words that tell none of this company's figures from another."""

    def rows_with(self, stems: Iterable[str]) -> set[int]:
        """The lines of tables that have each of these stems, be it in the caption."""
        found = [self.by_name.get(stem, set()).union(*self._by_context.get(stem, ())) for stem in stems]
        return set.intersection(*found) if found else set()

    def sentences_with(self, stem: str) -> set[int]:
        return self._sentences.get(stem, set())

    def sentence_lines(self, position: int) -> list[Line]:
        if position not in self._sentence_lines:
            items = self.document.items
            self._sentence_lines[position] = read_lines(
                items[position], items[position - 1] if position else None
            )
        return self._sentence_lines[position]

    @property
    def stems(self) -> set[str]:
        """All that stand near a figure."""
        return {*self.by_name, *self._by_context, *self._sentences}

    def knows(self, stem: str) -> bool:
        """Whether any figure stands near this stem."""
        return stem in self.by_name or stem in self._by_context or stem in self._sentences

    @cached_property
    def lines_with_value(self) -> dict[float, list[Line]]:
        """By a figure's size, the lines of tables that print it."""
        found = defaultdict(list)
        for line in self.rows:
            for size in {abs(figure.value) for figure in line.figures.values()}:
                found[size].append(line)
        return found

    @cached_property
    def _sizes(self) -> list[float]:
        return sorted(self.lines_with_value)

    def lines_between(self, least: float, most: float) -> list[Line]:
        sizes = self._sizes[bisect_left(self._sizes, least) : bisect_right(self._sizes, most)]
        return [line for size in sizes for line in self.lines_with_value[size]]

    @cached_property
    def labels(self) -> set[str]:
        """The texts that name rows, columns and sheets."""
        rows = (text for table in self.tables for row in table.rows for text in (row.name, *row.headings))
        columns = (text for line in self.rows for text in line.first.qualifiers)
        return {*rows, *columns, *(table.sheet for table in self.tables)} - {""}

    @cached_property
    def label_stems(self) -> set[Stems]:
        return {content(label) - self.own_words for label in self.labels} - {frozenset()}

    @cached_property
    def compound_labels(self) -> list[tuple[str, ...]]:
        """The words of the statements' rows that read like a list or a formula, the longest first."""
        names = {row.name for table in self.tables if table.statement for row in table.rows}
        found = (tokens(_BRACKETS.sub("", name)) for name in names if _COMPOUND.search(name))
        words = {tuple(token for token in label if token.isalnum()) for label in found}
        return sorted((label for label in words if len(label) > _SHORT_LABEL), key=lambda label: -len(label))

    @cached_property
    def stated_names(self) -> set[Stems]:
        """Of the rows of the balance sheet and cash flow statement, which mean something by themselves."""
        own = Statement.BALANCE_SHEET, Statement.CASH_FLOW
        return {line.name - self.own_words for line in self.rows if line.statement in own}

    @cached_property
    def label_pairs(self) -> set[tuple[str, str]]:
        """The stems that follow each other in the name of a row or a column."""
        return {pair for label in self.labels for pair in pairwise(stems_of(label))}

    @cached_property
    def vocabulary(self) -> list[str]:
        return sorted({token for label in self.labels for token in tokens(label) if token.isalpha()})

    def _defined(self) -> Iterator[tuple[str, str]]:
        for item in self.document.items:
            if not isinstance(item, Sentence):
                continue
            for match in _DEFINED.finditer(item.text):
                letters = match[1].replace("&", "").lower()
                words = _WORDS.findall(item.text[max(match.start() - 100, 0) : match.start()])
                endings = (words[-count:] for count in range(2, 2 * len(letters)))
                if spelled := next((ending for ending in endings if _initials(ending) == letters), None):
                    yield match[1].lower(), " ".join(spelled)

    @cached_property
    def defined(self) -> dict[str, str]:
        """The acronyms that the document defines, and their tokens."""
        return {acronym: " ".join(tokens(spelled)) for acronym, spelled in self._defined()}

    @cached_property
    def acronyms(self) -> dict[str, str]:
        """Those that the document defines, and the initials of capitalised names and of pairs: `F&B`."""
        named = ((label, _WORDS.findall(label)) for label in sorted(self.labels))
        capitalised = {
            _initials(words): label
            for label, words in named
            if len(words) > 1 and all(word[0].isupper() or word in STOP for word in words)
        }
        pairs = {
            _initials(words): label
            for label in sorted(self.labels)
            if len(words := _WORDS.findall(label)) == 3 and words[1] == "and"
        }
        return pairs | capitalised | self.defined
