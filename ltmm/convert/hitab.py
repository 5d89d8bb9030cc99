"""HiTab: its questions with one Excel formula. The tables are in `tables/raw/` beside the samples."""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from openpyxl.utils import get_column_letter
from openpyxl.utils.cell import coordinate_to_tuple

from ltmm.convert.formulas import NotConverted, to_program
from ltmm.convert.records import Interpretation, Pending, make_example, make_record
from ltmm.errors import LtmmError
from ltmm.files import read_json
from ltmm.quantities.amounts import read_amount
from ltmm.reports.layout import Cell, Grid, Paragraph, tidy

_RANGE = re.compile(r"([A-Z]{1,2}\d{1,4}):([A-Z]{1,2}\d{1,4})(?:\+0)?")
_LARGEST_RANGE = 100
# HiTab's answers are Excel's own results, so they are hardly rounded.
_ROUNDING = 1e-6


def _grid(table: dict[str, Any]) -> Grid:
    texts = table["texts"]
    cells = {
        (r, c): Cell(tidy(str(text)), c, c + 1) for r, row in enumerate(texts) for c, text in enumerate(row)
    }
    for area in table["merged_regions"]:
        top, left = area["first_row"], area["first_column"]
        if (top, left) not in cells:
            continue
        for r in range(top, min(area["last_row"] + 1, len(texts))):
            cells[r, left] = Cell(cells[top, left].text, left, area["last_column"] + 1)
    return Grid(
        [[cell for c in range(len(row)) if (cell := cells[r, c]).text] for r, row in enumerate(texts)],
        "the table",
    )


def _convert(tables: Path, sample: dict[str, Any]) -> dict[str, Any]:
    formulas, answers = sample["answer_formulas"], sample["answer"]
    if len(formulas) != 1 or len(answers) != 1:
        raise NotConverted("has several answers")
    formula = str(formulas[0]).strip().upper().replace("$", "").replace("^", "**")
    if not formula.startswith("=") or re.fullmatch(r"=[A-Z]+\d+", formula):
        raise NotConverted("only looks a figure up")
    table = read_json(tables / f"{Path(sample['table_id']).name}.json")
    places = {
        name: tuple(map(int, re.findall(r"\d+", at))) for name, at in sample["reference_cells_map"].items()
    }
    used_rows = []

    def cells_in(area: re.Match[str]) -> str:
        """The names of a range's cells that hold numbers. Only its corners are in the sample's map."""
        (top, left), (bottom, right) = map(coordinate_to_tuple, area.groups())
        if area[1] not in places or (bottom - top + 1) * (right - left + 1) > _LARGEST_RANGE:
            raise NotConverted("the formula names a cell that is not a number")
        row, column = places[area[1]]
        inside = {
            f"{get_column_letter(c)}{r}": (row + r - top, column + c - left)
            for r in range(top, bottom + 1)
            for c in range(left, right + 1)
        }
        places.update(inside)
        return ",".join(name for name in inside if digits(name))

    def digits(name: str) -> str | None:
        try:
            row, column = places[name]
            amount = read_amount(tidy(str(table["texts"][row][column])))
        except (KeyError, IndexError):
            return None
        used_rows.append(str(table["texts"][row][0]))
        if not amount:
            return None
        return f"{amount.digits}%" if amount.percent else amount.digits

    def operand(name: str) -> str:
        found = digits(name) if name[0].isalpha() else name
        if not found:
            raise NotConverted("the formula names a cell that is not a number")
        return found

    expression = _RANGE.sub(cells_in, formula[1:])
    programs = [
        to_program(expression, operand),
        to_program(expression, lambda name: operand(name).rstrip("%")),
    ]
    if isinstance(answers[0], str):
        raise NotConverted("the answer is not a number")
    example = make_example(
        sample["id"], sample["question"], [Paragraph(tidy(table["title"]), True), _grid(table)]
    )
    return make_record(
        example, (Interpretation(program, answers[0], _ROUNDING) for program in programs), " ".join(used_rows)
    )


def questions(path: Path) -> Iterator[Pending]:
    tables = path.parent / "tables" / "raw"
    if not tables.is_dir():
        raise LtmmError(f"{tables}: is missing; unpack HiTab's tables beside {path.name}")
    for line in path.read_bytes().splitlines():
        if line.strip():
            yield partial(_convert, tables, json.loads(line))
