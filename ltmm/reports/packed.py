"""Workbooks and Word documents are ZIP archives, which can be far larger than their files."""

import zipfile
from contextlib import suppress
from pathlib import Path

from ltmm.reports.layout import check_limit


def check_unpacked(path: Path, limit: int) -> None:
    check_limit(path.stat().st_size, limit, "bytes")
    # What is no archive is left for its reader to describe.
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(path) as archive:
        parts = (part for part in archive.infolist() if part.filename.endswith((".xml", ".rels")))
        check_limit(sum(part.file_size for part in parts), limit, "bytes when unpacked")
