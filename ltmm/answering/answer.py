"""An answer with its working and its sources."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from ltmm.answering.records.tally import Tally
from ltmm.reports.figures import Figure, Report, Table

if TYPE_CHECKING:
    from ltmm.answering.question.marking import Marks
    from ltmm.answering.question.requests import Reading
    from ltmm.answering.records.route import RecordsContext

LOW_CONFIDENCE = 0.5


class CitedFact(NamedTuple):
    """A figure that an answer uses, and where it stands."""

    value: float
    """As printed, with its sign, and 0.125 for 12.5%."""
    text: str
    table: int | None
    """Counted from 1 in its file. A figure has a table, row and column, or else a sentence."""
    row: str | None
    column: str | None
    sentence: str | None
    file: str = ""
    page: int | None = None
    sheet: str | None = None
    cell: str | None = None
    title: str | None = None
    """The table's."""
    period: str | None = None
    rows: int | None = None
    """How many rows of a list of records it stands for. `row` then says which."""

    @property
    def source(self) -> str:
        parts = [self.file, self.page and f"page {self.page}", self.sheet and f"sheet “{self.sheet}”"]
        parts.append(self.cell and f"cell {self.cell}")
        if self.sentence:
            parts.append(f"“{self.sentence}”")
        elif self.rows is not None:
            parts += [self.title and f"“{self.title}”", self.column and f"column “{self.column}”", self.row]
        else:
            parts += [f"“{self.title}”" if self.title else f"table {self.table}", f"row “{self.row}”"]
            parts.append(self.column and f"column “{self.column}”")
        return ", ".join(str(part) for part in parts if part)


def fact_of(figure: Figure) -> CitedFact:
    item = figure.item
    fact = CitedFact(round(figure.value / figure.unit.scale, 12), figure.text, None, None, None, None)
    period = figure.period and item.document.calendar.name(figure.period)
    if isinstance(figure, Tally):
        title, sheet, period = figure.records.title or None, figure.records.sheet or None, figure.when
        fact = fact._replace(
            row=figure.rows, column=figure.column, title=title, sheet=sheet, rows=figure.count
        )
    elif isinstance(item, Table):
        row, column = item.rows[figure.position[0]], item.column_names[figure.position[1]]
        # `Diluted` or `Total` says little without the heading above it.
        is_repeated = (
            not row.name
            or len(row.name.split()) < 2
            or sum(other.name == row.name for other in item.rows) > 1
        )
        name = ": ".join([*row.headings[-1:], row.name or "total"]) if is_repeated else row.name
        fact = fact._replace(
            table=item.number, row=name, column=column, title=item.title or None, sheet=item.sheet or None
        )
    else:
        fact = fact._replace(sentence=item.text)
    return fact._replace(
        file=item.document.name if item.document.path else "",
        page=figure.page or item.page,
        cell=figure.cell or None,
        period=period,
    )


@dataclass(frozen=True)
class Answer:
    question: str
    text: str
    """As a person would write it, or why there is no answer."""
    answer: float | str | None = None
    """The program's value, in the report's units: 0.125 for 12.5%, `yes` or `no`, or else None."""
    program: str | None = None
    steps: tuple[str, ...] = ()
    facts: tuple[CitedFact, ...] = ()
    confidence: float = 0.0
    alternatives: tuple[CitedFact, ...] = ()
    """Other figures that the question fits nearly as well or, with no answer, the nearest ones."""
    value: float | str | None = None
    """In ones: a fraction for a percentage, and text for yes, no or a name."""
    unit: str | None = None
    reason: str | None = None
    """Why there is no answer."""
    definitions: tuple[str, ...] = ()
    report: Report | None = field(default=None, repr=False, compare=False)
    figures: tuple[Figure, ...] = field(default=(), repr=False, compare=False)
    """Where each fact stands in `report`."""
    context: "tuple[Marks, Reading] | None" = field(default=None, repr=False, compare=False)
    """How the question was understood, for one that follows it up."""
    records_context: "RecordsContext | None" = field(default=None, repr=False, compare=False)
    """The same, as a question about a list of records."""

    @property
    def is_doubtful(self) -> bool:
        return self.answer is not None and self.confidence < LOW_CONFIDENCE

    def to_dict(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "answer": self.answer,
            "program": self.program,
            "facts": [fact._asdict() for fact in self.facts],
            "confidence": self.confidence,
            "value": self.value,
            "unit": self.unit,
            "reason": self.reason,
            "definitions": list(self.definitions),
        }

    def __str__(self) -> str:
        if self.answer is None:
            headline, others = f"No answer: {self.text}", "Nearest:"
        else:
            headline = (
                f"{'Unsure: ' if self.is_doubtful else ''}{self.text} (confidence {self.confidence:.0%})"
            )
            others = "The question also fits"
        details = [*self.definitions, *self.steps, *(f"{fact.text}: {fact.source}" for fact in self.facts)]
        details += [f"{others} {fact.text}: {fact.source}" for fact in self.alternatives]
        return "\n".join([self.question, f"  {headline}", *(f"    {detail}" for detail in details)])

    def _repr_html_(self) -> str:
        return Answers([self])._repr_html_()


class Answers(list[Answer]):
    def __str__(self) -> str:
        return "\n\n".join(map(str, self))

    def to_html(self) -> str:
        """One self-contained page: the answers, and the whole report with their figures highlighted."""
        from ltmm.answering.page import render

        return render(self, whole=True)

    def _repr_html_(self) -> str:
        from ltmm.answering.page import render

        return render(self, whole=False)
