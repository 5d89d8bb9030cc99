"""A document as lines: the figures that a row or a clause gives for one thing, by period."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from ltmm.answering.language.words import stems_of
from ltmm.quantities.periods import Period
from ltmm.quantities.phrases import without_periods
from ltmm.quantities.units import Kind
from ltmm.reports.figures import Figure, Row, Sentence, Statement, Table

Stems = frozenset[str]
# So many words before and after a sentence's figure are taken for its name.
_WORDS_BEFORE, _WORDS_AFTER, _NEAREST_WORDS, _SUBJECT_WORDS = 14, 8, 3, 5
_TOTALS_BELOW = 2
_ASIDE = re.compile(r"\([^()]*\)|(?<=\w)[,\s]+(?:net of|less|excluding|exclusive of)\b.*", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[,;:.(]| (?:and|compared|from|which|while|but) ")
_PREPOSITION = re.compile(r" (?:in|of|for|to|at|on|with|as|by|that|located|were|was|are) ")
_LINKING = frozenset(
    stems_of("compared versus respectively approximately up down increase decrease year period")
)
_MOVED = r"increas\w+|decreas\w+|declin\w+|grew|growth|rose|fell|up|down|higher|lower|reduc\w+|improv\w+"
_CHANGE_BEFORE = re.compile(rf"\b(?:{_MOVED})(?: by| of)?(?: approximately| about)? $", re.IGNORECASE)
_CHANGE_AFTER = re.compile(rf" (?:net )?(?:{_MOVED})\b", re.IGNORECASE)
# In `900 in sales, 400 in research`, all that stands between two figures is of the first.
_END_OF_AN_ITEM = re.compile(
    r"(?P<name> in (?!\d|fiscal|the \w+ quarter)[a-z][a-z ,&-]{2,50}?)"
    r"(?:(?:,|,? and)(?: approximately| about)? |\.)"
)
_RESTATED = re.compile(r",? \(?or |\s?\(")


@dataclass(eq=False, slots=True)
class Line:
    item: Table | Sentence
    row: Row | None
    label: str
    """The text of `name`."""
    name: Stems
    """The row's name, or the words around a sentence's figure."""
    aside: Stems
    """What the row's name has in brackets or after `net of`, or what a sentence's figure counts."""
    column: Stems
    heading: Stems
    """The row that it stands under, or the whole sentence."""
    outer: Stems
    """The rows above that one, or the sentence before."""
    title: Stems
    caption: Stems
    is_change: bool = False
    """Whether a sentence says that something rose or fell by it."""
    totals: Stems = frozenset()
    """The names of the next totals below its row, which often say what all the rows above them are."""
    lead: Stems = frozenset()
    """The last few words before a sentence's figure."""
    rank: int = 0
    """How many figures come before it in its sentence."""
    figures: dict[Period | None, Figure] = field(default_factory=dict)

    @property
    def first(self) -> Figure:
        return next(iter(self.figures.values()))

    @property
    def statement(self) -> Statement | None:
        return self.item.statement if isinstance(self.item, Table) else None

    def has(self, stem: str) -> bool:
        return self.names(stem) or stem in (self.caption if self.row else self.heading)

    def names(self, stem: str) -> bool:
        """Whether the stem says what this very figure is, and is not only near it."""
        own = self.name, self.aside, self.column, self.title
        return any(stem in stems for stems in ((*own, self.heading, self.outer) if self.row else own))

    def at(self, period: Period) -> Figure | None:
        """The figure for a span, or the balance at its end."""
        return self.figures.get(period) or self.figures.get(period._replace(length=0))


@lru_cache(maxsize=2**15)
def content(text: str) -> Stems:
    """The stems of a name, without those of its period."""
    return frozenset(stems_of(without_periods(text)))


def _table_lines(table: Table) -> Iterator[Line]:
    title = content(table.title) | content(table.header[0] if table.header else "") | content(table.sheet)
    caption = content(table.caption).union(*map(content, table.headings))
    below: list[Stems] = []
    totals: dict[Row, Stems] = {}
    for row in reversed(table.rows):
        totals[row] = frozenset().union(*below[-_TOTALS_BELOW:])
        below += [content(row.name)] if row.is_total and row.name.lower().startswith(("total", "net")) else []
    for row in table.rows:
        *outer, heading = row.headings or ("",)
        # A total with no name of its own is that of its heading.
        label = _ASIDE.sub(" ", row.name or f"Total {heading}")
        name = content(label)
        context = content(heading), content(" ".join(outer)), title, caption
        lines: dict[tuple[tuple[str, ...], bool], list[Line]] = {}
        for figure in filter(None, row.figures):
            # One row may hold amounts and their percentages under the same headers.
            alike = lines.setdefault((figure.qualifiers, figure.unit.kind == Kind.PERCENT), [])
            line = next((line for line in alike if figure.period not in line.figures), None)
            if line is None:
                column = content(" ".join(figure.qualifiers))
                line = Line(
                    table, row, label, name, content(row.name) - name, column, *context, totals=totals[row]
                )
                alike.append(line)
            line.figures[figure.period] = figure
        yield from (line for alike in lines.values() for line in alike)


def _sentence_lines(sentence: Sentence, before: Sentence | None) -> Iterator[Line]:
    """Figures with no words of their own between them share a name: `$5 million in 2024 and $4 million`."""
    text, figures = sentence.text, sentence.figures
    edges = [(0, 0), *(figure.position for figure in figures), (len(text), len(text))]
    gaps = [text[end:start] for (_, end), (start, _) in pairwise(edges)]
    *outer, heading = sentence.headings or ("",)
    context = (
        frozenset(stems_of(text)),
        frozenset(stems_of(before.text)) if before else frozenset(),
        content(heading),
        content(" ".join(outer)),
    )
    lead = ""
    lines: list[Line] = []
    is_change = False
    for figure, (gap, following) in zip(figures, pairwise(gaps), strict=True):
        if figure is not figures[0] and _END_OF_AN_ITEM.fullmatch(gap):
            yield from lines
            lines = []  # The lead is that of the whole list.
        elif not _LINKING.issuperset(content(gap)):
            yield from lines
            words, lines = without_periods(gap).split(), []
            # The sentence's subject names its first figure, however much stands between them.
            subject = (
                words[: min(_SUBJECT_WORDS, len(words) - _WORDS_BEFORE)]
                if figure is figures[0] and len(words) > _WORDS_BEFORE
                else []
            )
            lead = " ".join([*subject, *words[-_WORDS_BEFORE:]])
        is_change = bool(
            _CHANGE_BEFORE.search(gap[-40:])
            or _CHANGE_AFTER.match(following)
            or (is_change and _RESTATED.fullmatch(gap))
        )
        alike = (
            line for line in lines if (line.is_change, line.first.unit.kind) == (is_change, figure.unit.kind)
        )
        line = next((line for line in alike if figure.period not in line.figures), None)
        if line is None:
            item = _END_OF_AN_ITEM.fullmatch(following)
            clause = item["name"] if item else _CLAUSE_END.split(following, maxsplit=1)[0]
            trail = " ".join(without_periods(clause).split()[:_WORDS_AFTER])
            label = f"{lead} : {trail}"
            counted = content(_PREPOSITION.split(f" {trail} ", maxsplit=1)[0])
            line = Line(sentence, None, label, content(label), counted, frozenset(), *context, is_change)
            line.lead, line.rank = frozenset(stems_of(lead)[-_NEAREST_WORDS:]), figures.index(figure)
            lines.append(line)
        line.figures[figure.period] = figure
    yield from lines


def read_lines(item: Table | Sentence, before: Table | Sentence | None) -> list[Line]:
    if isinstance(item, Table):
        return list(_table_lines(item))
    return list(_sentence_lines(item, before if isinstance(before, Sentence) and not item.opens else None))
