"""From a source's tables, paragraphs and program to a FinQA record, by way of the report reader."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from ltmm.convert.formulas import NotConverted
from ltmm.data.example import Example, Page
from ltmm.data.facts import Fact, render
from ltmm.data.operands import (
    ALWAYS_CONSTANT,
    CONSTANT_OF,
    Key,
    fact_keys,
    operand_key,
    program_keys,
    supporting_facts,
)
from ltmm.data.words import Role, readings, split_words, stems
from ltmm.errors import LtmmError
from ltmm.files import read_json
from ltmm.program.execute import execute
from ltmm.program.grammar import MAX_STEPS
from ltmm.program.language import InvalidProgram, Program, Step, unparse
from ltmm.reports.document import assemble
from ltmm.reports.figures import Document, Sentence, Table
from ltmm.reports.layout import Block
from ltmm.reports.model_form import for_model, table_for_model

# Our results are rounded to five places: half of the last, and a little for floating point.
_OUR_ROUNDING = 5.1e-6

Pending = Callable[[], dict[str, Any]]
"""Gives one question's record, or raises NotConverted."""


def read_list(path: Path) -> list[Any]:
    content = read_json(path)
    if not isinstance(content, list):
        raise LtmmError(f"{path}: expected a JSON list")
    return content


class Interpretation(NamedTuple):
    """One way to take a source's formula, and what it must then give."""

    program: Program
    answer: float
    tolerance: float


def _stems(text: str) -> set[str]:
    return set(stems(split_words(text, Role.SENTENCE)))


def _cells(table: Table) -> tuple[tuple[str, ...], ...]:
    return table_for_model(table, range(len(table.rows)), range(len(table.header) - 1))


def _sentences(item: Sentence | Table) -> list[str]:
    if isinstance(item, Sentence):
        return [for_model(item.text, item.amounts)]
    rows = _cells(item)
    header, body = (rows[0], rows[1:]) if any(item.header) else (("",) * len(item.header), rows)
    return [
        " ".join(
            f"the {row[0]} of {column} is {cell} ;"
            for column, cell in zip(header[1:], row[1:], strict=True)
            if cell
        )
        for row in body
    ]


def make_page(report: Document, question: str) -> Page:
    """FinQA has one table: the one with most of the question's words. Others' rows become sentences."""
    asked = _stems(question)
    main = max(
        report.tables,
        key=lambda t: len(asked & _stems(" ".join([*t.header, *(r.name for r in t.rows)]))),
        default=None,
    )
    position = report.items.index(main) if main else len(report.items)
    before, after = (
        tuple(s for item in items for s in _sentences(item))
        for items in (report.items[:position], report.items[position + 1 :])
    )
    return Page(before, _cells(main) if main else (), after)


def _spelled(program: Program, facts: list[Fact]) -> Program:
    """Numbers as the page spells them, and FinQA's constants for the rest."""
    spelling: dict[Key, str] = {}
    for word in (word for fact in facts for word in fact.words if word.number):
        spelling |= {
            operand_key(text): text for _, text in readings(word) if operand_key(text) not in spelling
        }

    def spell(operand: str) -> str:
        key = operand_key(operand)
        if CONSTANT_OF.get(key) in ALWAYS_CONSTANT:
            return CONSTANT_OF[key]
        return spelling.get(key, CONSTANT_OF.get(key, operand))

    return tuple(
        Step(step.operator, *map(spell, step.operands)) if step.operands else step for step in program
    )


def _gives(interpretation: Interpretation) -> bool:
    try:
        result = execute(interpretation.program, ())
    except InvalidProgram:
        return False
    return not isinstance(result, str) and math.isclose(
        result, interpretation.answer, abs_tol=interpretation.tolerance + _OUR_ROUNDING
    )


def make_record(example: Example, options: Iterable[Interpretation], hint: str) -> dict[str, Any]:
    """The record of the first option that gives the answer from the page. `hint` describes the evidence."""
    on_page = set().union(*map(fact_keys, render(example.page).items))
    fitting = (interpretation.program for interpretation in options if _gives(interpretation))
    program = min(fitting, key=lambda program: len(program_keys(program) - on_page), default=None)
    if program is None:
        raise NotConverted("the formula does not give the answer")
    if len(program) > MAX_STEPS:
        raise NotConverted(f"beyond the language: more than {MAX_STEPS} steps")
    facts = supporting_facts(example.page, program, f"{example.question} {hint}")
    program = _spelled(program, facts)
    qa = {
        "question": example.question,
        "program": unparse(program),
        "exe_ans": execute(program, ()),
        "gold_inds": {fact.key: fact.text for fact in facts},
    }
    return {"id": example.id, **example.page._asdict(), "qa": qa}


def make_example(key: str, question: str, blocks: list[Block]) -> Example:
    question = for_model(" ".join(question.split()))
    try:
        report = assemble(key, blocks)
    except LtmmError as error:
        raise NotConverted("its table cannot be read in one way only") from error
    return Example(key, question, make_page(report, question))
