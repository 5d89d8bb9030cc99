"""Predictions: reading anyone's, and writing FinQA's submission format."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import AliasChoices, BeforeValidator, Field, model_validator

from ltmm.data.example import Example
from ltmm.data.records import Record, Schema, read_records
from ltmm.data.scores import Candidate
from ltmm.files import atomic, write_text
from ltmm.program.language import Program, parse, to_tokens

_PROGRAM_KEYS = AliasChoices("predicted", "program", "prediction")
_ROUNDING = 1e-3


class Guess(NamedTuple):
    written: Any
    """The program as the file has it, for `read_program`. It may be unreadable."""
    probability: float | None


class _Entry(Schema):
    predicted: Any = Field(None, validation_alias=_PROGRAM_KEYS)
    probability: Annotated[float, Field(ge=0, le=1 + _ROUNDING)] | None = None


def _as_entry(entry: Any) -> Any:
    return entry if isinstance(entry, dict) else {"predicted": entry}


class _Prediction(Record, _Entry):
    candidates: list[Annotated[_Entry, BeforeValidator(_as_entry)]] = Field(default_factory=list)

    @model_validator(mode="after")
    def _has_a_program(self) -> "_Prediction":
        if not self.model_fields_set & {"predicted", "candidates"}:
            raise ValueError("predicted is missing")
        if len({entry.probability is None for entry in self.candidates}) > 1:
            raise ValueError("give a probability for all of its candidates, or for none")
        return self


class Prediction(NamedTuple):
    best: Any
    """As `Guess.written`: the record's own program, or else its likeliest candidate."""
    guesses: list[Guess]


def read_predictions(path: Path) -> dict[str, Prediction]:
    predictions = {}
    for _, record in read_records(path, _Prediction, need_ids=True):
        guesses = [Guess(entry.predicted, entry.probability) for entry in record.candidates or [record]]
        likeliest = max(guesses, key=lambda guess: guess.probability or 0).written
        best = record.predicted if "predicted" in record.model_fields_set else likeliest
        predictions[record.id] = Prediction(best, guesses)
    return predictions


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
