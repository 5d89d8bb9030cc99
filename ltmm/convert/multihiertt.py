"""MultiHiertt: its arithmetic questions, whose programs are FinQA's already."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from ltmm.convert.formulas import NotConverted
from ltmm.convert.records import Interpretation, Pending, make_example, make_record, read_list
from ltmm.program.language import InvalidProgram, parse
from ltmm.reports.html import read_html
from ltmm.reports.layout import Block, Paragraph, tidy

# The answers have five places, as FinQA's do.
_ROUNDING = 1e-5


def _convert(record: dict[str, Any]) -> dict[str, Any]:
    qa, paragraphs = record["qa"], record["paragraphs"]
    if not qa.get("program"):
        raise NotConverted("is not an arithmetic question")
    try:
        interpretation = Interpretation(parse(qa["program"]), float(qa["answer"]), _ROUNDING)
    except (InvalidProgram, ValueError) as error:
        raise NotConverted("the formula is not arithmetic") from error
    blocks: list[Block] = []
    for text in paragraphs:
        table = re.fullmatch(r"## Table (\d+) ##", text.strip())
        blocks += read_html(record["tables"][int(table[1])]) if table else [Paragraph(tidy(text))]
    evidence = [record["table_description"].get(cell, "") for cell in qa["table_evidence"]]
    evidence += [text for i, text in enumerate(paragraphs) if i in qa["text_evidence"]]
    return make_record(
        make_example(record["uid"], qa["question"], blocks), [interpretation], " ".join(evidence)
    )


def questions(path: Path) -> Iterator[Pending]:
    return (partial(_convert, record) for record in read_list(path))
