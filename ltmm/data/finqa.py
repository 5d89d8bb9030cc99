"""FinQA's files: examples, labels and submissions. Unknown fields are ignored."""

import json
import re
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, FiniteFloat, StringConstraints

from ltmm.data.example import Dataset, Example, Label, Page
from ltmm.data.words import Role, split_words
from ltmm.errors import LtmmError, describe
from ltmm.files import atomic, read_json, write_text
from ltmm.program.language import InvalidProgram, Program, parse, to_tokens

MAX_PAGE_CHARACTERS = 1_000_000
MAX_QUESTION_CHARACTERS = 2_000
MAX_COLUMNS = 200
_WHOLE_STEP = re.compile(r"\s*\w+\(.+,.+\)")

_Cell = Annotated[str, BeforeValidator(lambda cell: "" if cell is None else cell)]


class _Schema(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _Record(_Schema):
    id: str


class _Question(_Schema):
    question: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUESTION_CHARACTERS)
    ]


class _Input(_Record):
    pre_text: tuple[str, ...]
    table: tuple[Annotated[tuple[_Cell, ...], Field(max_length=MAX_COLUMNS)], ...]
    post_text: tuple[str, ...]
    qa: _Question


class _Answer(_Question):
    program: str
    exe_ans: FiniteFloat | Literal["yes", "no"]
    gold_inds: dict[str, Any] | None = None


class _Labelled(_Input):
    qa: _Answer


class _Prediction(_Record):
    predicted: list[str]


R = TypeVar("R", bound=_Record)


def _records(path: Path, schema: type[R]) -> Iterator[tuple[str, R]]:
    """Each validated record, with the words that name it in an error."""
    content = read_json(path)
    if not isinstance(content, list) or not content:
        raise LtmmError(f"{path}: expected a JSON list with at least one record")
    seen = set()
    for number, raw in enumerate(content, 1):
        where = f"{path}: record {number}"
        if not isinstance(raw, dict):
            raise LtmmError(f"{where}: expected a JSON object")
        where += f" (id {raw['id']!r})" if "id" in raw else ""
        try:
            record = schema.model_validate(raw)
        except ValueError as error:
            raise LtmmError(f"{where}: {describe(error)}") from error
        if record.id in seen:
            raise LtmmError(f"{where}: the id is repeated")
        seen.add(record.id)
        yield where, record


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
    return [_example(where, record, pages) for where, record in _records(Path(path), _Input)]


def read_dataset(path: Path, need_facts: bool = True) -> Dataset:
    """The examples of a FinQA file with their labels."""
    pages: dict[Page, Page] = {}
    dataset = Dataset([], [])
    for where, record in _records(path, _Labelled):
        try:
            program = parse(record.qa.program)
        except InvalidProgram as error:
            raise LtmmError(f"{where}: qa.program: {error}") from error
        if need_facts and record.qa.gold_inds is None:
            raise LtmmError(f"{where}: qa.gold_inds is missing")
        dataset.examples.append(_example(where, record, pages))
        dataset.labels.append(Label(program, record.qa.exe_ans, frozenset(record.qa.gold_inds or ())))
    return dataset


def has_labels(path: Path) -> bool:
    """Whether any record of a file that `read_examples` accepts holds a program."""
    return any("program" in record["qa"] for record in read_json(path))


def read_predictions(path: Path) -> dict[str, list[str]]:
    predictions = {}
    for where, record in _records(path, _Prediction):
        if record.predicted and _WHOLE_STEP.match(record.predicted[0]):
            raise LtmmError(
                f"{where}: predicted holds the whole step {record.predicted[0]!r}; FinQA's format has four "
                'tokens a step and EOF last, as in ["subtract(", "5", "3", ")", "EOF"]'
            )
        predictions[record.id] = record.predicted
    return predictions


def predictions_text(programs: Mapping[str, Program]) -> str:
    lines = (json.dumps({"id": key, "predicted": to_tokens(program)}) for key, program in programs.items())
    return "[\n" + ",\n".join(lines) + "\n]\n"


def write_predictions(path: Path, programs: Mapping[str, Program]) -> None:
    write_text(path, predictions_text(programs))


def write_submission(path: Path, predictions: Path) -> None:
    with atomic(path) as partial, zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(predictions, "predictions.json")


def find_split(folder: Path, name: str) -> Path | None:
    """The file that holds a split, plain or gzipped."""
    found = [path for suffix in (".json", ".json.gz") if (path := folder / f"{name}{suffix}").is_file()]
    if len(found) > 1:
        raise LtmmError(f"{folder}: holds both {name}.json and {name}.json.gz; keep one")
    return found[0] if found else None
