"""TAT-QA: its arithmetic questions, whose derivations are written in several conventions."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from ltmm.convert.formulas import NotConverted, to_program
from ltmm.convert.records import Interpretation, Pending, make_example, make_record, read_list
from ltmm.data.example import Page
from ltmm.data.facts import render
from ltmm.data.operands import fact_keys, operand_key
from ltmm.program.language import Program
from ltmm.quantities.units import CURRENCY, SCALE_WORDS
from ltmm.reports.layout import Block, Grid, Paragraph, cells_of, tidy

_NUMBER = re.compile(r"(\d[\d,]*\.?\d*|\.\d+) ?(%?)(?: ?(thousand|million|billion)s?)?")
_SCALES = ("", *SCALE_WORDS.values())
# The answers have two places.
_ROUNDING = 0.005


def _program(derivation: str, percents: str, bracketed_is_negative: bool, page: Page, scale: str) -> Program:
    """`percents` says which numbers get a `%`: those that the `page` prints so, `written` so, or `none`."""
    printed = set().union(*map(fact_keys, render(page).items))
    operands: list[str] = []

    def name(number: re.Match[str]) -> str:
        digits = number[1].replace(",", "").rstrip(".")
        sign, own_scale = number[2], number[3]
        on_page = operand_key(f"{digits}%") in printed
        is_percent = {"page": on_page or bool(sign), "written": bool(sign), "none": False}[percents]
        operands.append(f"{digits}%" if is_percent else digits)
        placeholder = f"_{len(operands) - 1}"
        if not own_scale or scale not in _SCALES or own_scale == scale:
            return placeholder
        # `1.2 billion` in the derivation of an answer in millions is multiplied by a thousand.
        scales_up = _SCALES.index(own_scale) - _SCALES.index(scale)
        operator = "*" if scales_up > 0 else "/"
        return f"({placeholder}{operator}{1000 ** abs(scales_up)})"

    text = re.sub(CURRENCY, "", derivation).translate(str.maketrans("[]{}−–×x÷", "()()--**/"))
    text = _NUMBER.sub(name, " ".join(text.split()))
    if bracketed_is_negative:
        text = re.sub(r"\( ?(_\d+) ?\)", r"(-\1)", text)
    return to_program(text, lambda found: operands[int(found[1:])] if found[0] == "_" else found)


def _interpretations(derivation: str, answer: float, scale: str, page: Page) -> Iterator[Interpretation]:
    """FinQA has 0.125 for 12.5%, so a percentage is tried as a fraction first."""
    for factor, percents, negative in product(
        (100, 1) if scale == "percent" else (1,), ("page", "written", "none"), (False, True)
    ):
        program = _program(derivation, percents, negative, page, scale)
        *before, last = program
        if factor == 100 and before and last.operator == "multiply" and {*last.operands} & {"100", "100%"}:
            yield Interpretation(tuple(before), answer / 100, _ROUNDING / 100)
        yield Interpretation(program, answer / factor, _ROUNDING / factor)


def _convert(context: dict[str, Any], question: dict[str, Any]) -> dict[str, Any]:
    if question["answer_type"] != "arithmetic":
        raise NotConverted("is not an arithmetic question")
    try:
        answer = float(str(question["answer"]).replace(",", ""))
    except ValueError as error:
        raise NotConverted("the answer is not a number") from error
    paragraphs = sorted(context["paragraphs"], key=lambda paragraph: paragraph["order"])
    blocks: list[Block] = [Paragraph(tidy(paragraph["text"])) for paragraph in paragraphs]
    blocks.append(Grid(list(map(cells_of, context["table"]["table"])), "the table"))
    example = make_example(question["uid"], question["question"], blocks)
    return make_record(
        example, _interpretations(question["derivation"], answer, question["scale"], example.page), ""
    )


def questions(path: Path) -> Iterator[Pending]:
    for context in read_list(path):
        yield from (partial(_convert, context, question) for question in context["questions"])
