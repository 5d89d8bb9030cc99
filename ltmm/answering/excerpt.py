"""The part of a report that the model reads for one question, and the way back to its figures."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ltmm.answering.wording import Question
from ltmm.data.example import Example, Page
from ltmm.data.facts import Fact
from ltmm.data.words import Role
from ltmm.reports.amounts import Amount
from ltmm.reports.model_form import for_model, table_for_model
from ltmm.reports.report import Report, Sentence, Table


class Figure(NamedTuple):
    """A number of the report, and where it stands."""

    text: str
    """As the report prints it."""
    amount: Amount
    """With the scale and currency that its table states."""
    item: int
    """The position of its table or sentence in `Report.items`."""
    place: tuple[int, int]
    """Its row and column, or where it starts and ends in its sentence."""
    row: str | None = None
    column: str | None = None
    sentence: str | None = None
    year: int = 0

    @property
    def literal(self) -> str:
        """As an operand."""
        return self.amount.digits + "%" * self.amount.percent


@dataclass
class Excerpt:
    report: Report
    question: Question
    before: list[int]
    after: list[int]
    """Positions of sentences in `Report.items`."""
    table: int | None
    rows: list[int]
    columns: list[int]

    @cached_property
    def _table(self) -> Table:
        found = self.report.items[self.table] if self.table is not None else None
        return found if isinstance(found, Table) else Table([], [], "")

    def _sentence(self, item: int) -> Sentence:
        found = self.report.items[item]
        assert isinstance(found, Sentence)
        return found

    @cached_property
    def example(self) -> Example:
        cells = table_for_model(self._table, self.rows, self.columns)
        before, after = (
            tuple(for_model(*self._sentence(i)[:2]) for i in part) for part in (self.before, self.after)
        )
        return Example("", self.question.text, Page(before, cells, after))

    @property
    def has_every_column(self) -> bool:
        return len(self.columns) == len(self._table.header) - 1

    def section(self, fact: Fact) -> str:
        row = self._row(fact)
        return "" if row is None else for_model(self._table.rows[row].section)

    def _row(self, fact: Fact) -> int | None:
        position = -1 if fact.row is None else fact.row - any(self._table.header)
        return self.rows[position] if position >= 0 else None

    def figure(self, fact: Fact, index: int) -> Figure | None:
        """What a fact's word is in the report. None for a number that is only part of a name or a header."""
        word = fact.words[index]
        if not word.number:
            return None
        if fact.row is None:
            item = (self.before + self.after)[int(fact.key.removeprefix("text_"))]
            sentence, size = self._sentence(item), abs(word.number.value)
            same = [found for found in sentence.amounts if abs(float(found[2].digits)) == size]
            earlier = sum(bool(w.number and abs(w.number.value) == size) for w in fact.words[:index])
            if not same:
                return None
            start, end, amount = same[min(earlier, len(same) - 1)]
            amount = amount._replace(digits=word.text.rstrip("%"))
            return Figure(
                sentence.text[start:end],
                amount,
                item,
                (start, end),
                sentence=sentence.text,
                year=word.number.year,
            )
        r, table = self._row(fact), self._table
        if r is None or self.table is None or word.role != Role.CELL:
            return None
        c, row = self.columns[word.column - 1], table.rows[r]
        amount = row.amounts[c] or Amount(word.text.rstrip("%"), word.number.percent)
        if not amount.percent:
            scale, currency = table.unit(r, c)
            amount = amount._replace(scale=amount.scale or scale, currency=amount.currency or currency)
        return Figure(
            row.texts[c], amount, self.table, (r, c), row.name, table.header[c + 1], year=word.number.year
        )

    def figures(self, fact: Fact) -> dict[int, Figure]:
        """By the position of their words."""
        return {i: found for i in range(len(fact.words)) if (found := self.figure(fact, i))}
