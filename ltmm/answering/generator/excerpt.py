"""A selection in the form of a FinQA page, in which each figure is written as a number that no other has.

The model names an operand only by its value. So a figure whose value is taken already, by another figure, a
year or one of the language's constants, gets far decimals: a second 250 is 250.0000001. The way back from an
operand to its figure is then a look-up, and never a guess among equal values.
"""

from dataclasses import dataclass
from decimal import Decimal

from ltmm.answering.finder.lines import Line
from ltmm.answering.generator.selection import Selection
from ltmm.data.example import Example, Page
from ltmm.data.words import Role, split_words
from ltmm.program.execute import number, usable_rows
from ltmm.program.language import CONSTANTS
from ltmm.quantities.amounts import Amount
from ltmm.reports.figures import Figure, Row, Sentence, Table
from ltmm.reports.model_form import for_model, table_for_model

# Too small to change a result that the model rounds to five places.
_FAR = Decimal("1e-7")
# A float has 15 digits, of which this leaves two for the far ones of a large amount.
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
        return amount._replace(digits=f"{'-' * amount.digits.startswith('-')}{size:f}")

    def sentence(self, sentence: Sentence) -> str:
        figures = {figure.position[0]: figure for figure in sentence.figures}
        amounts = [
            (start, end, self.unique(amount, figures[start]) if start in figures else amount)
            for start, end, amount in sentence.amounts
        ]
        return for_model(sentence.text, amounts)

    def cell(self, row: Row, figure: Figure | None, text: str) -> str:
        amount = row.amounts[figure.position[1]] if figure else None
        return self.unique(amount, figure).for_model() if figure and amount else text


@dataclass
class _Row:
    row: Row
    texts: tuple[str, ...]
    """Its name, then its cells."""
    figures: list[Figure | None]


def _columns(table: Table, years: set[int]) -> list[int]:
    """Of a wide table, those of the question's years come first."""
    asked = {figure.position[1] for figure in table.figures if figure.period and figure.period.year in years}
    return sorted(sorted(range(len(table.header) - 1), key=lambda column: column not in asked)[:_COLUMNS])


def _joining(line: Line, table: Table, columns: list[int]) -> _Row | None:
    """Another table's line, with each figure in the column that has its period and qualifiers."""
    assert line.row and isinstance(line.item, Table)
    heads = {figure.position[1]: figure for figure in reversed(table.figures)}
    figures: list[Figure | None] = []
    for head in map(heads.get, columns):
        dated = (figure for period, figure in line.figures.items() if period and head and head.period)
        same_end = (figure for figure in dated if _is_alike(figure, head))
        figures.append(next((figure for figure in same_end if figure not in figures), None))
    name = table_for_model(line.item, [line.first.position[0]], [])[-1][0]
    return _Row(line.row, (name, *[""] * len(columns)), figures) if any(figures) else None


def _is_alike(figure: Figure, head: Figure | None) -> bool:
    """A balance goes with the span that it ends."""
    if not (head and head.period and figure.period) or figure.qualifiers != head.qualifiers:
        return False
    lengths = {figure.period.length, head.period.length} - {0}
    return figure.period.months_after(head.period) == 0 and len(lengths) < 2


def _table(selection: Selection, years: set[int]) -> tuple[list[tuple[str, ...]], list[_Row]]:
    """The header, if there is one, and the rows."""
    table = selection.table
    if table is None:
        return [], []
    columns = _columns(table, years)
    texts = list(table_for_model(table, selection.rows, columns))
    header = [texts.pop(0)] if any(table.header) else []
    own = (table.rows[position] for position in selection.rows)
    rows = [
        _Row(row, cells, [row.figures[c] for c in columns]) for row, cells in zip(own, texts, strict=True)
    ]
    return header, [*rows, *filter(None, (_joining(line, table, columns) for line in selection.others))]


def _other_numbers(sentence: Sentence) -> str:
    starts = {figure.position[0] for figure in sentence.figures}
    return for_model(
        sentence.text,
        [(start, end, Amount("") if start in starts else amount) for start, end, amount in sentence.amounts],
    )


def excerpt_of(selection: Selection, question: str, years: set[int]) -> Excerpt:
    index, table = selection.index, selection.table
    items = index.document.items
    sentences = {
        position: item for position in selection.sentences if isinstance(item := items[position], Sentence)
    }
    header, rows = _table(selection, years)
    plain = [
        text
        for row in rows
        for text, figure in zip(row.texts, [None, *row.figures], strict=True)
        if not figure
    ]
    literals = _Literals(
        [*plain, *(text for row in header for text in row), *map(_other_numbers, sentences.values())]
    )

    cells = [
        (
            row.texts[0],
            *(literals.cell(row.row, *cell) for cell in zip(row.figures, row.texts[1:], strict=True)),
        )
        for row in rows
    ]
    centre = items.index(table) if table else len(items)
    before = tuple(
        literals.sentence(sentence) for position, sentence in sentences.items() if position < centre
    )
    after = tuple(
        literals.sentence(sentence) for position, sentence in sentences.items() if position > centre
    )

    lines = [*(index.by_table[table] if table else ()), *selection.others]
    lines += [line for position in sentences for line in index.sentence_lines(position)]
    return Excerpt(
        Example("", for_model(question), Page(before, (*header, *cells), after)),
        literals.figures,
        {name: list(filter(None, rows[position].figures)) for name, position in usable_rows(cells).items()},
        {figure: line for line in lines for figure in line.figures.values()},
        selection.fit,
    )
