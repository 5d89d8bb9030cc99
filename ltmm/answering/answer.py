"""An answer with its working, and how a person would write them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ltmm.answering.excerpt import Figure
from ltmm.answering.operands import Line, Operand
from ltmm.answering.working import Unit, Working, operand_unit
from ltmm.program.execute import execute, number
from ltmm.program.language import reference, unparse
from ltmm.reports.amounts import SCALE_WORDS
from ltmm.reports.report import Report, Table

LOW_CONFIDENCE = 0.5
_SIGNS = {"add": "+", "subtract": "−", "multiply": "×", "divide": "÷", "exp": "^", "greater": ">"}
_TABLE_WORDS = {"table_sum": "sum", "table_average": "average", "table_max": "highest", "table_min": "lowest"}


class Fact(NamedTuple):
    """A figure that an answer uses."""

    value: float
    """With its sign, and 0.125 for 12.5%."""
    text: str
    table: int | None
    """Counted from 1. A figure has a table, row and column, or else a sentence."""
    row: str | None
    column: str | None
    sentence: str | None

    @property
    def source(self) -> str:
        if self.sentence:
            return f"“{self.sentence}”"
        return f"table {self.table}, row “{self.row}”" + (f", column “{self.column}”" if self.column else "")


@dataclass(frozen=True)
class Answer:
    question: str
    text: str
    """As a person would write it, or why there is no answer."""
    answer: float | str | None = None
    """The program's value: 0.125 for 12.5%, or `yes` or `no`. None if there is no answer."""
    program: str | None = None
    steps: tuple[str, ...] = ()
    facts: tuple[Fact, ...] = ()
    confidence: float = 0.0
    alternatives: tuple[Fact, ...] = ()
    """Other figures that an ambiguous question fits just as well."""
    report: Report | None = field(default=None, repr=False, compare=False)
    figures: tuple[Figure, ...] = field(default=(), repr=False, compare=False)
    """Where each fact stands in `report`."""

    @property
    def is_doubtful(self) -> bool:
        return self.answer is not None and self.confidence < LOW_CONFIDENCE

    def to_dict(self) -> dict[str, Any]:
        facts = [fact._asdict() for fact in self.facts]
        return {
            "question": self.question,
            "answer": self.answer,
            "program": self.program,
            "facts": facts,
            "confidence": self.confidence,
        }

    def __str__(self) -> str:
        if self.answer is None:
            return f"{self.question}\n  No answer: {self.text}"
        doubt = "Unsure: " if self.is_doubtful else ""
        lines = [self.question, f"  {doubt}{self.text} (confidence {self.confidence:.0%})"]
        lines += [f"    {step}" for step in self.steps]
        lines += [f"    {fact.text}: {fact.source}" for fact in self.facts]
        lines += [f"    The question also fits {fact.text}: {fact.source}" for fact in self.alternatives]
        return "\n".join(lines)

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


def _digits(value: float) -> str:
    """Exact if that is short, and else to two places, or to four digits for a small number."""
    exact = f"{round(value, 8) + 0.0:,.8f}".rstrip("0").rstrip(".")
    places = len(exact.partition(".")[2])
    if places > 4:
        exact = f"{value:,.2f}" if abs(value) >= 1 else f"{value:.4g}"
    return exact.replace("-", "−")


def _written(value: float | str, unit: Unit, as_percent: bool) -> str:
    if isinstance(value, str):
        return value.capitalize()
    if unit.kind == "points":
        return f"{_digits(100 * value)} percentage points"
    if unit.kind == "percent" or (unit.kind == "ratio" and as_percent):
        return f"{_digits(100 * value)}%"
    currency = unit.currency + " " * unit.currency.isalpha()
    scale = SCALE_WORDS[min(unit.scale, 4)] if value else ""
    return f"{'−' * (value < 0)}{currency}{_digits(abs(value))} {scale}".strip()


def _step(line: Line, working: Working, index: int) -> str:
    def shown(operand: Operand) -> str:
        earlier = reference(operand.text)
        value = number(operand.text) if earlier is None else working.results[earlier]
        unit = operand_unit(operand) if earlier is None else working.units[earlier]
        text = _written(
            value, Unit("percent" if unit and unit.kind in ("percent", "points") else "amount"), False
        )
        return f"({text})" if text.startswith("−") and operand is not line.operands[0] else text

    operands, operator = list(map(shown, line.operands)), line.step.operator
    result = shown(Operand(f"#{index}")).strip("()")
    if operator in _TABLE_WORDS:
        return f"{_TABLE_WORDS[operator]} of {'; '.join(operands)} = {result}"
    return f"{operands[0]} {_SIGNS[operator]} {operands[1]}{'? ' if operator == 'greater' else ' = '}{result}"


def _fact(figure: Figure, report: Report) -> Fact:
    item = report.items[figure.item]
    table = report.tables.index(item) + 1 if isinstance(item, Table) else None
    return Fact(
        round(number(figure.literal), 12), figure.text, table, figure.row, figure.column, figure.sentence
    )


def explain(question: str, working: Working, confidence: float, rivals: Sequence[Figure] = ()) -> Answer:
    report, asked = working.excerpt.report, working.excerpt.question
    operators = [step.operator for step in working.program]
    is_change = operators in (["subtract", "divide"], ["divide", "subtract"]) and not asked.has("ratio")
    return Answer(
        question,
        _written(working.results[-1], working.units[-1], asked.wants_percent or is_change),
        execute(working.program, working.excerpt.example.page.table),
        unparse(working.program),
        () if working.is_look_up else tuple(_step(line, working, i) for i, line in enumerate(working.lines)),
        tuple(_fact(figure, report) for figure in working.figures),
        round(confidence, 3),
        tuple(_fact(figure, report) for figure in rivals),
        report,
        tuple(working.figures),
    )
