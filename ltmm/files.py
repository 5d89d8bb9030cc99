"""Reading JSON with clear errors, and writing that never leaves half a file or replaces a user's own."""

import gzip
import hashlib
import itertools
import json
import logging
import os
import re
import secrets
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ltmm.errors import LtmmError, describe

log = logging.getLogger(__name__)
MAX_BYTES = 512 * 2**20
FORMAT_VERSION = 1
PARTIAL = ".ltmm-{}.partial"
_VALUE_START = re.compile(r"\S")


def read_json_values(path: Path) -> list[Any]:
    """The values of a file, gzipped or not: one for JSON, and one a line for JSON Lines."""
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise LtmmError(f"{path}: larger than the limit of {MAX_BYTES >> 20} MiB; split it")
        text = content.decode(json.detect_encoding(content), "surrogatepass")
        decoder, values, position = json.JSONDecoder(), [], 0
        while start := _VALUE_START.search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            values.append(value)
        return values
    except (OSError, EOFError, zlib.error) as error:
        raise LtmmError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from error
    except (ValueError, RecursionError) as error:
        raise LtmmError(f"{path}: not valid JSON: {describe(error)}") from error


def read_json(path: Path) -> Any:
    """Parse a `.json` or `.json.gz` file."""
    values = read_json_values(path)
    if len(values) != 1:
        raise LtmmError(f"{path}: not valid JSON: it holds {len(values)} values, and not one")
    return values[0]


def digest(path: Path) -> str:
    """A hash of a file, or of the files directly in a folder."""
    total = hashlib.sha256()
    for file in sorted(path.glob("[!.]*")) if path.is_dir() else [path]:
        if file.is_file():
            with file.open("rb") as content:
                total.update(hashlib.file_digest(content, "sha256").digest())
    return total.hexdigest()[:16]


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` once the block has succeeded."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(PARTIAL.format(secrets.token_hex(8)))
    partial.touch(exist_ok=False)
    try:
        usual_mode = partial.stat().st_mode
        yield partial
        if partial.stat().st_mode != usual_mode:  # safetensors makes files that only their owner can read.
            partial.chmod(usual_mode)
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


def versioned_text(content: dict[str, Any], indent: int | None = None) -> str:
    return json.dumps({"version": FORMAT_VERSION, **content}, indent=indent) + "\n"


def write_versioned(path: Path, content: dict[str, Any], indent: int | None = None) -> None:
    """Write one of ltmm's own JSON files."""
    write_text(path, versioned_text(content, indent))


def read_versioned(path: Path, *required: str) -> dict[str, Any]:
    """Read a file from `write_versioned`, which must hold the `required` keys."""
    content = read_json(path)
    version = content.pop("version", None) if isinstance(content, dict) else None
    if version != FORMAT_VERSION:
        raise LtmmError(f"{path}: has format version {version}, and this ltmm reads version {FORMAT_VERSION}")
    if missing := [key for key in required if key not in content]:
        raise LtmmError(f"{path}: is damaged: {missing[0]} is missing")
    return content


def receipt_of(path: Path) -> Path:
    """The hidden file that says which command wrote `path`, and what it wrote."""
    return path.with_name(f".{path.name}.ltmm")


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes() == text.encode()


def is_replaceable(path: Path, command: str) -> bool:
    """Whether nothing is there, or a file exactly as `write_output` left it for this command."""
    if not os.path.lexists(path):
        return True
    if path.is_symlink() or not path.is_file() or not receipt_of(path).exists():
        return False
    receipt = read_versioned(receipt_of(path), "command", "sha256")
    return receipt["command"] == command and _sha256(path.read_bytes()) in receipt["sha256"]


def check_replaceable(path: Path, command: str) -> None:
    """Call it before slow work, to refuse early what `write_output` would refuse."""
    if not is_replaceable(path, command):
        raise LtmmError(
            f"{path}: `{command}` has no record of writing it, or it has changed since; "
            "move it away, or name another file"
        )


def write_output(path: Path, text: str, command: str) -> None:
    """Write a file for the user. It replaces only what the same command wrote, and nobody has changed."""
    if holds(path, text):
        return
    check_replaceable(path, command)
    if receipt_of(path).exists():
        read_versioned(receipt_of(path), "command", "sha256")  # It may not be a receipt at all.
    # The receipt goes first and names both contents, so that it is true wherever a kill falls.
    contents = [path.read_bytes(), text.encode()] if path.exists() else [text.encode()]
    write_versioned(receipt_of(path), {"command": command, "sha256": list(map(_sha256, contents))})
    write_text(path, text)


def new_archive(folder: Path) -> Path:
    """Make the next `superseded/<n>/`, for what must give way and may not be lost."""
    numbered = (folder / "superseded" / str(n) for n in itertools.count(1))
    archive = next(path for path in numbered if not path.exists())
    archive.mkdir(parents=True)
    return archive


def move_into(archive: Path, folder: Path, name: str) -> None:
    (archive / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).rename(archive / name)


def write_keeping(folder: Path, name: str, text: str, command: str) -> None:
    """As `write_output`, in a folder of ltmm's own: a file that it may not replace moves to `superseded/`."""
    path = folder / name
    if not holds(path, text) and not is_replaceable(path, command):
        archive = new_archive(folder)
        log.warning("%s: may hold changes of yours; moving it to %s", path, archive)
        move_into(archive, folder, name)
    write_output(path, text, command)
