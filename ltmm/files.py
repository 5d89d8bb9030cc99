"""Reading JSON with clear errors, and writing so that a kill never leaves half a file."""

import gzip
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ltmm.errors import LtmmError, describe

MAX_BYTES = 512 * 2**20
FORMAT_VERSION = 1


def read_json(path: Path) -> Any:
    """Parse a `.json` or `.json.gz` file."""
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise LtmmError(f"{path}: larger than the limit of {MAX_BYTES >> 20} MiB; split it")
        return json.loads(content)
    except (OSError, EOFError, zlib.error) as error:
        raise LtmmError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from error
    except (ValueError, RecursionError) as error:
        raise LtmmError(f"{path}: not valid JSON: {describe(error)}") from error


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` once the block has succeeded."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """For torch, safetensors and tokenizers, which each report a full disk with an error of their own."""
    try:
        yield
    except Exception as error:
        cause = error.__context__ if isinstance(error.__context__, OSError) else error
        raise LtmmError(f"{path}: cannot be written: {describe(cause)}") from error


def write_text(path: Path, text: str) -> None:
    with atomic(path) as partial:
        partial.write_text(text, encoding="utf-8")


def write_versioned(path: Path, content: dict[str, Any], indent: int | None = None) -> None:
    """Write one of ltmm's own JSON files."""
    write_text(path, json.dumps({"version": FORMAT_VERSION, **content}, indent=indent) + "\n")


def read_versioned(path: Path) -> dict[str, Any]:
    """Read a file from `write_versioned`."""
    content = read_json(path)
    version = content.pop("version", None) if isinstance(content, dict) else None
    if version != FORMAT_VERSION:
        raise LtmmError(f"{path}: has format version {version}, and this ltmm reads version {FORMAT_VERSION}")
    return content
