"""FinQA's files of examples and labels. Unknown fields are ignored, and missing labels are derived."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, FiniteFloat, StringConstraints, model_validator

from ltmm.data.example import Dataset, Example, Label, Page
from ltmm.data.operands import supporting_facts
from ltmm.data.records import Record, Schema, read_records
from ltmm.data.words import Role, split_words
from ltmm.errors import LtmmError
from ltmm.program.execute import execute
from ltmm.program.language import InvalidProgram, Program, Result, parse
from ltmm.program.written import read_program

log = logging.getLogger(__name__)
MAX_PAGE_CHARACTERS = 1_000_000
MAX_QUESTION_CHARACTERS = 2_000
MAX_COLUMNS = 200
SUFFIXES = (".json", ".json.gz", ".jsonl", ".jsonl.gz")

_Cell = Annotated[str, BeforeValidator(lambda cell: "" if cell is None else cell)]


def _in_words(answer: Any) -> Any:
    return ("yes" if answer else "no") if isinstance(answer, bool) else answer


class _Question(Schema):
    question: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUESTION_CHARACTERS)
    ]
    program: Any = None


class _Input(Record):
    pre_text: tuple[str, ...] = ()
    table: tuple[Annotated[tuple[_Cell, ...], Field(max_length=MAX_COLUMNS)], ...]
    post_text: tuple[str, ...] = ()
    qa: _Question

    @model_validator(mode="before")
    @classmethod
    def _flat(cls, record: dict[str, Any]) -> dict[str, Any]:
        """The keys of `qa` may stand in the record itself."""
        return {"qa": record} | record


class _Labels(_Question):
    program: Any
    exe_ans: Annotated[FiniteFloat | Literal["yes", "no"], BeforeValidator(_in_words)] | None = None
    gold_inds: dict[str, Any] | None = None


class _Labelled(_Input):
    qa: _Labels


def _example(where: str, record: _Input, pages: dict[Page, Page]) -> Example:
    page = Page(record.pre_text, record.table, record.post_text)
    size = sum(len(text) + 1 for texts in (page.pre_text, *page.table, page.post_text) for text in texts)
    if size > MAX_PAGE_CHARACTERS:
        raise LtmmError(f"{where}: the page has {size:,} characters; the limit is {MAX_PAGE_CHARACTERS:,}")
    if not split_words(record.qa.question, Role.QUESTION):
        raise LtmmError(f"{where}: qa.question has no words")
    return Example(record.id, record.qa.question, pages.setdefault(page, page))


def read_examples(path: Path | str) -> list[Example]:
    """The questions and pages of a FinQA file. Labels, if there are any, are not looked at."""
    pages: dict[Page, Page] = {}
    return [_example(where, record, pages) for where, record in read_records(Path(path), _Input)]


def _result(program: Program, example: Example) -> Result | None:
    try:
        return execute(program, example.page.table)
    except InvalidProgram:
        return None


def _program(labels: _Labels, example: Example) -> Program:
    """A full label in FinQA's own form is kept to the letter, since program accuracy compares strings."""
    if labels.exe_ans is None or not isinstance(labels.program, str):
        return read_program(labels.program)
    readings = []
    for read in parse, read_program:
        with suppress(InvalidProgram):
            readings.append(read(labels.program))
    running = [program for program in readings if _result(program, example) is not None]
    return next(iter(running or readings), None) or read_program(labels.program)


def _answer(labels: _Labels, program: Program, example: Example) -> Result:
    """Outside FinQA's full form, an `exe_ans` may be the program's result to other places than five."""
    given = labels.exe_ans
    if given is None:
        return execute(program, example.page.table)
    result = _result(program, example)
    if labels.gold_inds is None and isinstance(given, float) and isinstance(result, float):
        places = len(repr(given).partition(".")[2].rstrip("0"))
        return result if round(given, 5) == round(result, places) else given
    return given


def _label(labels: _Labels, example: Example, need_facts: bool) -> Label:
    program = _program(labels, example)
    if labels.gold_inds is None and need_facts:
        facts = [fact.key for fact in supporting_facts(example.page, program, example.question)]
    else:
        facts = list(labels.gold_inds or ())
    return Label(program, _answer(labels, program, example), frozenset(facts))


def read_dataset(path: Path, need_facts: bool = True) -> Dataset:
    """The examples of a FinQA file with their labels."""
    pages: dict[Page, Page] = {}
    dataset, at_odds = Dataset([], []), []
    for where, record in read_records(path, _Labelled):
        example = _example(where, record, pages)
        try:
            label = _label(record.qa, example, need_facts)
        except InvalidProgram as error:
            raise LtmmError(f"{where}: qa.program: {error}") from error
        dataset.examples.append(example)
        dataset.labels.append(label)
        if (result := _result(label.program, example)) != label.answer:
            at_odds.append(f"id {example.id!r}, which has {label.answer} for {result}")
    if at_odds:
        log.warning(
            "%s: in %d record(s) exe_ans is not the program's result to five places, so that program counts "
            "as wrong; the first is %s",
            path,
            len(at_odds),
            at_odds[0],
        )
    return dataset


def has_labels(path: Path) -> bool:
    """Whether any record of a file that `read_examples` accepts holds a program."""
    return any(record.qa.program is not None for _, record in read_records(path, _Input))


def find_split(folder: Path, name: str) -> Path | None:
    """The file that holds a split."""
    found = [path for suffix in SUFFIXES if (path := folder / f"{name}{suffix}").is_file()]
    if len(found) > 1:
        raise LtmmError(f"{folder}: holds both {found[0].name} and {found[1].name}; keep one")
    return found[0] if found else None
