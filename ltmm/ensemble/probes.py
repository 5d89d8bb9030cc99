"""A saved model's recorded answer to the probe, which keeps old weights from running under new code."""

from collections.abc import Callable
from pathlib import Path

from ltmm.errors import LtmmError
from ltmm.files import read_versioned, write_versioned
from ltmm.models.probe import OTHER_CODE, agree

PROBE = ".probe.json"
"""Hidden, so that it is no part of the folder's digest and can be added to a finished stage."""

Probe = Callable[[Path], dict[str, float]]
"""Loads the model in a folder, and returns its answer under today's code."""


def record(folder: Path, answer: dict[str, float]) -> None:
    write_versioned(folder / PROBE, {"answer": answer})


def recorded(folder: Path) -> dict[str, float] | None:
    return read_versioned(folder / PROBE, "answer")["answer"] if (folder / PROBE).exists() else None


def code_change(folder: Path, probe: Probe) -> str | None:
    """Why today's code cannot use the model. One of ltmm 0.1.0 gets its answer recorded now."""
    then = recorded(folder)
    try:
        now = probe(folder)
    except LtmmError as error:
        return str(error).removeprefix(f"{folder}: ").removeprefix(f"{folder}/")
    if then is None:
        record(folder, now)
    return None if then is None or agree(then, now) else OTHER_CODE
