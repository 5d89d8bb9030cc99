"""Fetching the official FinQA files, pinned by commit and verified by git blob id."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import pooch

from ltmm.data.finqa import find_split
from ltmm.errors import LtmmError
from ltmm.files import atomic

URL = "https://raw.githubusercontent.com/czyssrs/FinQA/0f16e2867befa6840783e58be38c9efb9229d742/dataset"
BLOB_IDS = {
    "train": "a6c2c5a60f9abe3fba5a793cc4d9e1dee2e09209",
    "dev": "970f239f591c782b17df420c0d343b780737f3da",
    "test": "59958c7c3bb3b21f4dff6bc912a0fe0ae710aee0",
    "private_test": "af7ef36c00f4d4d31c77d54512a01ba32bf7be92",
}


def blob_id(path: Path) -> str:
    content = path.read_bytes()
    return hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()


def download(folder: Path, url: str = URL, blob_ids: Mapping[str, str] = BLOB_IDS) -> None:
    """Fetch the splits that `folder` lacks, and verify those that it has. Nothing is overwritten."""
    for name, expected in blob_ids.items():
        if present := find_split(folder, name):
            if blob_id(present) != expected:
                raise LtmmError(
                    f"{present}: is not the official file. Remove it, or pass --data {folder} "
                    f"(make: DATA={folder}) to use it as it is"
                )
            continue
        source = f"{url}/{name}.json"
        with atomic(folder / f"{name}.json") as partial:
            try:
                pooch.HTTPDownloader(progressbar=True, timeout=30)(source, str(partial), None)
            except OSError as error:
                raise LtmmError(
                    f"{source}: download failed ({type(error).__name__}). Check the connection, or "
                    "pass --data (make: DATA=) with a folder that holds the FinQA files"
                ) from error
            if blob_id(partial) != expected:
                raise LtmmError(f"{source}: the download does not match its pinned checksum")
