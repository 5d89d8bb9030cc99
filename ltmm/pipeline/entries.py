"""What `stages.json` holds for each stage, checked as it is read."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from ltmm.errors import LtmmError, describe
from ltmm.files import read_versioned


class _Started(BaseModel):
    settings: dict[str, Any]
    inputs: dict[str, str]
    costly: bool


class _Finished(_Started):
    digest: str
    started: float
    seconds: float
    peak_memory_gb: float
    details: dict[str, Any]


def read_entries(path: Path) -> dict[str, dict[str, Any]]:
    entries = read_versioned(path, "stages")["stages"]
    if not isinstance(entries, dict):
        raise LtmmError(f"{path}: is damaged: stages is not a mapping")
    for name, entry in entries.items():
        schema = _Finished if isinstance(entry, dict) and "seconds" in entry else _Started
        try:
            schema.model_validate(entry, strict=True)
        except ValidationError as error:
            raise LtmmError(f"{path}: is damaged: stage {name}: {describe(error)}") from error
    return entries
