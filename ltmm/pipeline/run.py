"""The run folder and its ledger, which records what each stage's output was made from.

A stage is finished when the ledger says so. One that was started with the same settings and inputs is
resumed. One whose settings or inputs differ is moved to `superseded/`, with all that was built on it, and
never deleted.
"""

import hashlib
import itertools
import logging
import resource
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock

from ltmm.errors import LtmmError
from ltmm.files import read_versioned, write_versioned

log = logging.getLogger(__name__)
LEDGER, CONFIG, METRICS, ORIGIN = "stages.json", "config.yaml", "metrics.json", "origin.json"


@dataclass
class Stage:
    name: str
    """The file or folder that it writes, relative to the run."""
    build: Callable[[Path], dict[str, Any]]
    """Writes that path, and returns anything worth recording."""
    needs: Sequence[str] = ()
    settings: dict[str, Any] | None = None
    """Everything else that the output depends on, as plain values."""
    costly: bool = False
    """Whether redoing it needs the user's consent."""
    editable: bool = False
    """Whether users may change the output by hand."""


def digest(path: Path) -> str:
    """A hash of a file, or of the files directly in a folder."""
    total = hashlib.sha256()
    for file in sorted(path.glob("[!.]*")) if path.is_dir() else [path]:
        if file.is_file():
            with file.open("rb") as content:
                total.update(hashlib.file_digest(content, "sha256").digest())
    return total.hexdigest()[:16]


def peak_memory_gb() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return round(peak * (1 if sys.platform == "darwin" else 1024) / 1e9, 2)


def busy_seconds(entries: Iterable[dict[str, Any]]) -> float:
    """For how long at least one of these stages ran."""
    total = end = 0.0
    for started, seconds in sorted((entry["started"], entry["seconds"]) for entry in entries):
        total += max(started + seconds - max(started, end), 0)
        end = max(end, started + seconds)
    return round(total, 1)


class Run:
    def __init__(self, folder: Path, redo: bool = False) -> None:
        self.folder, self.redo = folder, redo
        self.entries: dict[str, dict[str, Any]] = {}
        self._digests: dict[str, str] = {}
        self._started: dict[str, float] = {}
        self._archive: Path | None = None

    def read(self) -> "Run":
        ledger = self.folder / LEDGER
        self.entries = read_versioned(ledger)["stages"] if ledger.exists() else {}
        self._digests, self._archive = {}, None
        return self

    def _write(self) -> None:
        write_versioned(self.folder / LEDGER, {"stages": self.entries}, indent=1)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system releases the lock when its process dies, so a killed run leaves none behind."""
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(self.folder / ".lock").acquire(timeout=0)
        except filelock.Timeout as error:
            raise LtmmError(f"{self.folder}: another ltmm is running in this folder") from error
        with lock:
            if not (self.folder / LEDGER).exists():
                for name in CONFIG, METRICS, ORIGIN:
                    if (self.folder / name).exists():
                        raise LtmmError(f"{self.folder}: holds a {name} but is not a run; name another --run")
                write_versioned(self.folder / LEDGER, {"stages": {}})
            self.read()
            yield

    def finished(self, name: str) -> bool:
        return "seconds" in self.entries.get(name, {}) and (self.folder / name).exists()

    def _digest(self, name: str) -> str:
        if name not in self._digests:
            self._digests[name] = digest(self.folder / name)
        return self._digests[name]

    def _change(self, stage: Stage) -> str | None:
        """Why what lies at the stage's path cannot be used or continued."""
        if not (self.folder / stage.name).exists():
            return None
        entry = self.entries.get(stage.name)
        if entry is None:
            return "this run did not write it"
        then, now = entry["settings"], stage.settings or {}
        for key in then | now:
            if then.get(key) != now.get(key):
                return f"{key} was {then.get(key)} and is now {now.get(key)}"
        if not stage.editable and self.finished(stage.name) and self._digest(stage.name) != entry["digest"]:
            return "it is not as this run wrote it"
        if list(entry["inputs"]) != list(stage.needs):
            return "the members that it reads have changed"
        changed = (
            name
            for name in stage.needs
            if self.finished(name) and self._digest(name) != entry["inputs"][name]
        )
        return next((f"{name} has changed" for name in changed), None)

    def _with_dependents(self, name: str) -> list[str]:
        names = [name]
        for known in names:
            names += [
                other
                for other, entry in self.entries.items()
                if known in entry["inputs"] and other not in names
            ]
        return [name for name in names if (self.folder / name).exists()]

    def _is_precious(self, name: str) -> bool:
        """Someone else's file, or training that got at least as far as saving weights."""
        if name not in self.entries:
            return True
        saved = any(path.suffix in (".safetensors", ".ckpt") for path in (self.folder / name).glob("*"))
        return self.entries[name]["costly"] and (self.finished(name) or saved)

    def check(self, stage: Stage) -> str | None:
        """What has changed for the stage. Raises if that would discard training without consent."""
        change = self._change(stage)
        affected = self._with_dependents(stage.name) if change else []
        if not self.redo and any(map(self._is_precious, affected)):
            raise LtmmError(
                f"{self.folder / stage.name}: {change}. Use another --run (make: RUN=), or pass --redo "
                "(make: REDO=1) to move the old results to superseded/ and make them again"
            )
        return change

    def supersede(self, stage: Stage) -> None:
        """Move the stage's output aside if it is out of date."""
        change = self.check(stage)
        if not change:
            return
        if self._archive is None:
            numbered = (self.folder / "superseded" / str(n) for n in itertools.count(1))
            self._archive = next(path for path in numbered if not path.exists())
            self._archive.mkdir(parents=True)
            for name in LEDGER, CONFIG:
                if (self.folder / name).exists():
                    shutil.copy(self.folder / name, self._archive)
            if (self.folder / METRICS).exists():
                (self.folder / METRICS).rename(self._archive / METRICS)
        log.warning("%s: %s; moving it, and what was built on it, to %s", stage.name, change, self._archive)
        # Dependents go first, so that a kill never leaves one without its source.
        for name in reversed(self._with_dependents(stage.name)):
            (self._archive / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).rename(self._archive / name)
            self.entries.pop(name, None)
            self._digests.pop(name, None)
        self._write()

    def start(self, stage: Stage) -> bool:
        """Record that the stage has begun. False if it is finished already."""
        self.supersede(stage)
        if self.finished(stage.name):
            return False
        inputs = {name: self._digest(name) for name in stage.needs}
        self.entries[stage.name] = {
            "settings": stage.settings or {},
            "inputs": inputs,
            "costly": stage.costly,
        }
        self._write()
        self._started[stage.name] = time.time()
        log.info("Making %s", stage.name)
        return True

    def finish(self, stage: Stage, details: dict[str, Any], memory: float) -> None:
        started = self._started.pop(stage.name)
        self._digests.pop(stage.name, None)
        self.entries[stage.name] |= {
            "digest": self._digest(stage.name),
            "started": round(started, 1),
            "seconds": round(time.time() - started, 1),
            "peak_memory_gb": memory,
            "details": details,
        }
        self._write()
