"""Predictions: reading anyone's, and writing FinQA's submission format."""

import json
import math
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import AliasChoices, BeforeValidator, Field, model_validator

from ltmm.data.example import Example
from ltmm.data.records import Record, Schema, read_records
from ltmm.data.scores import Candidate
from ltmm.errors import LtmmError
from ltmm.files import atomic, write_text
from ltmm.program.language import Program, parse, to_tokens

_PROGRAM_KEYS = AliasChoices("predicted", "program", "prediction")
_ROUNDING = 1e-3


class Guess(NamedTuple):
    written: Any
    """The program as the file has it, for `read_program`. It may be unreadable."""
    probability: float | None


def _nan_is_zero(probability: Any) -> Any:
    return 0.0 if isinstance(probability, float) and math.isnan(probability) else probability


class _Entry(Schema):
    predicted: Any = Field(None, validation_alias=_PROGRAM_KEYS)
    probability: Annotated[float, Field(ge=0, le=1 + _ROUNDING), BeforeValidator(_nan_is_zero)] | None = None


def _as_entry(entry: Any) -> Any:
    return entry if isinstance(entry, dict) else {"predicted": entry}


class _Prediction(Record, _Entry):
    candidates: list[Annotated[_Entry, BeforeValidator(_as_entry)]] | None = None

    @model_validator(mode="after")
    def _alike(self) -> "_Prediction":
        if len({entry.probability is None for entry in self.candidates or ()}) > 1:
            raise ValueError("give a probability for all of its candidates, or for none")
        return self

    def guesses(self) -> list[Guess]:
        """Its own program first, as likely as any candidate; then the others, likeliest first."""
        listed = [Guess(entry.predicted, entry.probability) for entry in self.candidates or ()]
        listed.sort(key=lambda guess: -(guess.probability or 0))
        if not listed:
            return [Guess(self.predicted, self.probability)]
        if self.predicted is None or self.predicted == listed[0].written:
            return listed
        others = [guess for guess in listed if guess.written != self.predicted]
        return [Guess(self.predicted, listed[0].probability), *others]


def read_predictions(path: Path) -> dict[str, list[Guess]]:
    """By id, best first. A record without a program, as of a call that failed, has one that is None."""
    records = list(read_records(path, _Prediction, need_ids=True))
    if not any(record.model_fields_set & {"predicted", "candidates"} for _, record in records):
        raise LtmmError(f"{records[0][0]}: predicted is missing, as in every other record")
    return {record.id: record.guesses() for _, record in records}


def programs_of(examples: list[Example], winners: list[Candidate]) -> dict[str, Program]:
    return {example.id: parse(winner.program) for example, winner in zip(examples, winners, strict=True)}


def predictions_text(programs: Mapping[str, Program]) -> str:
    lines = (json.dumps({"id": key, "predicted": to_tokens(program)}) for key, program in programs.items())
    return "[\n" + ",\n".join(lines) + "\n]\n"


def write_predictions(path: Path, examples: list[Example], winners: list[Candidate]) -> None:
    write_text(path, predictions_text(programs_of(examples, winners)))


def write_submission(path: Path, predictions: Path) -> None:
    with atomic(path) as partial, zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(predictions, "predictions.json")
