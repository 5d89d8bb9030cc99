"""Workbooks and Word documents are ZIP archives of XML, which can be far larger than their files."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from xml.parsers import expat

from ltmm.errors import LtmmError, describe
from ltmm.reports.layout import check_limit

MAX_UNPACKED_BYTES = 400 * 2**20


class _RootReachedError(Exception):
    """Nothing can be declared after the first element."""


def _check_entities(part: IO[bytes]) -> None:
    """An entity can name another file, or stand for gigabytes of text. No office program declares one."""

    def refuse(*_: object) -> None:
        raise LtmmError("declares XML entities, which are never read; open it and save it again")

    def stop(*_: object) -> None:
        raise _RootReachedError

    parser = expat.ParserCreate()
    parser.EntityDeclHandler, parser.StartElementHandler = refuse, stop
    with suppress(_RootReachedError, expat.ExpatError):  # A picture is no XML.
        parser.ParseFile(part)


def _check_archive(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        parts = archive.infolist()
        check_limit(sum(part.file_size for part in parts), MAX_UNPACKED_BYTES, "bytes when unpacked")
        for part in parts:
            with archive.open(part) as file:
                _check_entities(file)


def is_archive(path: Path) -> bool:
    """By its start, so that one which was cut short still counts."""
    with path.open("rb") as file:
        return file.read(2) == b"PK"


@contextmanager
def unpacking(path: Path, kind: str) -> Iterator[None]:
    """Refuse a file that is unsafe to unpack, and put what a library raises for it in a user's words."""
    size = path.stat().st_size
    if not size:
        raise LtmmError("is empty")
    check_limit(size, MAX_UNPACKED_BYTES, "bytes")
    try:
        if is_archive(path):
            _check_archive(path)
        yield
    except (LtmmError, PermissionError):
        raise
    except Exception as error:  # A damaged file raises whatever its first bad part does.
        raise LtmmError(f"is not {kind}, or is damaged or has a password: {describe(error)}") from error
