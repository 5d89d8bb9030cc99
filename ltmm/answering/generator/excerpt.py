"""A selection in the form of a FinQA page, in which each figure is written as a number that no other has.

The model names an operand only by its value. So a figure whose value is taken already, by another figure, a
year or one of the language's constants, gets far decimals: a second 250 is 250.0000001. The way back from an
operand to its figure is then a look-up, and never a guess among equal values.
"""

import math
from dataclasses import dataclass
from decimal import Decimal

from ltmm.answering.finder.lines import Line
from ltmm.answering.generator.selection import Selection
from ltmm.answering.generator.topic import Topic
from ltmm.data.example import Example, Page
from ltmm.data.words import Role, split_words
from ltmm.program.execute import number, usable_rows
from ltmm.program.language import CONSTANTS
from ltmm.quantities.amounts import Amount
from ltmm.reports.figures import Figure, Row, Sentence, Table
from ltmm.reports.model_form import for_model, table_for_model

# Too small to change a result that the model rounds to five places.
_FAR = Decimal("1e-7")
# A float holds 15 digits, so a very large amount needs a larger step than that.
_LAST_DIGITS = 13
# FinQA's tables are no wider.
_COLUMNS = 12


@dataclass
class Excerpt:
    example: Example
    figures: dict[float, Figure]
    """By the size of the number that the page has for it."""
    rows: dict[str, list[Figure]]
    """By the name that a table operation has for them."""
    lines: dict[Figure, Line]
    fit: float


@dataclass
class _Row:
    source: Row
    name: str
    texts: list[str]
    figures: list[Figure | None]

    @property
    def other_texts(self) -> list[str]:
        """Its name, and the cells that are no figures."""
        return [
            self.name,
            *(text for text, figure in zip(self.texts, self.figures, strict=True) if not figure),
        ]


class _Literals:
    def __init__(self, texts: list[str]) -> None:
        """`texts` hold the numbers that are no figures."""
        words = (word for text in texts for word in split_words(text, Role.SENTENCE))
        self._taken = {abs(word.number.value) for word in words if word.number}
        self._taken |= {abs(number(constant)) for constant in CONSTANTS}
        self.figures: dict[float, Figure] = {}

    def unique(self, amount: Amount, figure: Figure) -> Amount:
        size = abs(Decimal(amount.digits))
        step = max(_FAR, Decimal(1).scaleb(size.adjusted() - _LAST_DIGITS))
        while float(size) in self._taken:
            size += step
        self._taken.add(float(size))
        self.figures[float(size)] = figure
        sign = "-" if amount.digits.startswith("-") else ""
        return amount._replace(digits=f"{sign}{size:f}")

    def sentence(self, sentence: Sentence) -> str:
        figures = {figure.position[0]: figure for figure in sentence.figures}
        amounts = [
            (start, end, self.unique(amount, figures[start]) if start in figures else amount)
            for start, end, amount in sentence.amounts
        ]
        return for_model(sentence.text, amounts)

    def row(self, row: _Row) -> tuple[str, ...]:
        cells = [row.name]
        for text, figure in zip(row.texts, row.figures, strict=True):
            amount = row.source.amounts[figure.position[1]] if figure else None
            cells.append(self.unique(amount, figure).for_model() if figure and amount else text)
        return tuple(cells)


def _columns(table: Table, years: set[int]) -> list[int]:
    """Of a wide table, those of the question's years come first."""
    asked = {figure.position[1] for figure in table.figures if figure.period and figure.period.year in years}
    return sorted(sorted(range(len(table.header) - 1), key=lambda column: column not in asked)[:_COLUMNS])


def _goes_under(figure: Figure, head: Figure) -> bool:
    """Whether it belongs in another figure's column. A balance goes with the span that it ends."""
    if not (head.period and figure.period) or figure.qualifiers != head.qualifiers:
        return False
    lengths = {figure.period.length, head.period.length} - {0}
    return figure.period.months_after(head.period) == 0 and len(lengths) < 2


def _joining(line: Line, table: Table, columns: list[int]) -> _Row | None:
    """Another table's line as a row of this one, or None if they share no period."""
    assert line.row and isinstance(line.item, Table)
    heads = {figure.position[1]: figure for figure in reversed(table.figures)}
    figures: list[Figure | None] = []
    for head in map(heads.get, columns):
        fitting = (figure for figure in line.figures.values() if head and _goes_under(figure, head))
        figures.append(next((figure for figure in fitting if figure not in figures), None))
    if not any(figures):
        return None
    (name,) = table_for_model(line.item, [line.first.position[0]], [])[-1]
    return _Row(line.row, name, [""] * len(columns), figures)


def _table(selection: Selection, years: set[int]) -> tuple[list[tuple[str, ...]], list[_Row]]:
    """The header, if there is one, and the rows."""
    table = selection.table
    if table is None:
        return [], []
    columns = _columns(table, years)
    texts = list(table_for_model(table, selection.rows, columns))
    header = [texts.pop(0)] if any(table.header) else []
    rows = []
    for position, (name, *cells) in zip(selection.rows, texts, strict=True):
        row = table.rows[position]
        rows.append(_Row(row, name, cells, [row.figures[column] for column in columns]))
    joined = (_joining(line, table, columns) for line in selection.others)
    return header, [*rows, *filter(None, joined)]


def _without_figures(sentence: Sentence) -> str:
    text = sentence.text
    for start, end in sorted((figure.position for figure in sentence.figures), reverse=True):
        text = f"{text[:start]} {text[end:]}"
    return for_model(text)


def excerpt_of(topic: Topic, selection: Selection) -> Excerpt:
    index, table, sentences = selection.index, selection.table, selection.sentences
    header, rows = _table(selection, topic.years)
    other_texts = [text for texts in (*header, *(row.other_texts for row in rows)) for text in texts]
    literals = _Literals([*other_texts, *map(_without_figures, sentences.values())])

    cells = [literals.row(row) for row in rows]
    centre = index.document.items.index(table) if table else math.inf
    before = tuple(literals.sentence(sentences[position]) for position in sentences if position < centre)
    after = tuple(literals.sentence(sentences[position]) for position in sentences if position > centre)

    lines = [*(index.by_table[table] if table else ()), *selection.others]
    lines += [line for position in sentences for line in index.sentence_lines(position)]
    # A sum or an average over only the columns that were shown would pass for the whole row's.
    is_whole = table is not None and len(table.header) - 1 <= _COLUMNS
    named_rows = usable_rows(cells) if is_whole else {}
    return Excerpt(
        Example("", for_model(topic.question.text), Page(before, (*header, *cells), after)),
        literals.figures,
        {name: list(filter(None, rows[position].figures)) for name, position in named_rows.items()},
        {figure: line for line in lines for figure in line.figures.values()},
        selection.fit,
    )
