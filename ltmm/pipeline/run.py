"""The run folder and its ledger, which records what each stage's output was made from.

A stage is finished when the ledger says so. One that was started with the same settings and inputs is
resumed. One whose settings, inputs or code differ is moved to `superseded/`, with all that was built on it,
and never deleted.
"""

import logging
import resource
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import filelock

from ltmm import files
from ltmm.data.sources import Sources, default_data
from ltmm.ensemble.probes import Probe, code_change
from ltmm.errors import LtmmError
from ltmm.layout import CONFIG, LEDGER, METRICS, ORIGIN, SPLIT, output_path
from ltmm.pipeline.entries import read_entries

log = logging.getLogger(__name__)
_WRITER = "ltmm"


@dataclass
class Stage:
    name: str
    """The file or folder that it writes, relative to the run."""
    build: Callable[[Path], Any]
    """Writes that path, and returns anything worth recording."""
    needs: Sequence[str] = ()
    settings: dict[str, Any] | None = None
    """Everything else that the output depends on, as plain values."""
    costly: bool = False
    """Whether redoing it needs the user's consent."""
    editable: bool = False
    """Whether users may change the output by hand."""
    probe: Probe | None = None
    """For a stage that saves a model."""
    later_settings: dict[str, Any] = field(default_factory=dict)
    """Settings that earlier releases did not record. A stage that lacks them is not out of date."""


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


def data_of(runs: Iterable[Path]) -> Path:
    """The data of the first run that names its own, or else the official files."""
    origins = [run / ORIGIN for run in runs if (run / ORIGIN).is_file()]
    return Path(files.read_versioned(origins[0], "data")["data"]) if origins else default_data("cpu")


class Run:
    def __init__(self, folder: Path, redo: bool = False, again: Sequence[str] = ()) -> None:
        """`again` names finished stages to make once more, with all that was built on them."""
        self.folder, self.redo, self.again = folder, redo, again
        self._not_yet_again = set(again)
        self._code_changes: dict[str, str | None] = {}
        self.entries: dict[str, dict[str, Any]] = {}
        self._digests: dict[str, str] = {}
        self._started: dict[str, float] = {}
        self._archive: Path | None = None

    def read(self) -> "Run":
        ledger = self.folder / LEDGER
        self.entries = read_entries(ledger) if ledger.exists() else {}
        self._digests, self._code_changes, self._archive = {}, {}, None
        return self

    def _write(self) -> None:
        files.write_versioned(self.folder / LEDGER, {"stages": self.entries}, indent=1)

    def write(self, name: str, text: str) -> None:
        """Write a file that is no stage. One that the user may have changed moves to `superseded/`."""
        files.write_keeping(self.folder, name, text, _WRITER)

    def check_unedited(self, name: str) -> None:
        """For a file from `write` that users annotate, and expect to find where they left it."""
        path = self.folder / name
        if files.receipt_of(path).exists() and not files.is_replaceable(path, _WRITER):
            raise LtmmError(f"{path}: has changed since ltmm wrote it; move it away to have it written again")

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
                files.write_versioned(self.folder / LEDGER, {"stages": {}})
            self.read()
            yield

    def finished(self, name: str) -> bool:
        return "seconds" in self.entries.get(name, {}) and (self.folder / name).exists()

    def check_made_from(self, sources: Sources, tests: Iterable[str]) -> None:
        """Outputs are stored by id, and other data may have the same ids."""
        recorded = {"labelled": (SPLIT, "train and dev data")}
        recorded |= {name: (output_path(name, "lexical"), f"{name} data") for name in tests}
        for name, (stage, key) in recorded.items():
            if stage in self.entries and self.entries[stage]["settings"].get(key) != sources.fingerprints.get(
                name
            ):
                raise LtmmError(f"{sources.folder}: is not the data that {self.folder} was made from")

    def _digest(self, name: str) -> str:
        if name not in self._digests:
            self._digests[name] = files.digest(self.folder / name)
        return self._digests[name]

    def _change(self, stage: Stage) -> str | None:
        """Why what lies at the stage's path cannot be used or continued."""
        if not (self.folder / stage.name).exists():
            return None
        entry = self.entries.get(stage.name)
        if entry is None:
            return "this run did not write it"
        if stage.name in self._not_yet_again and self.finished(stage.name):
            return "it is to be trained again"
        then = stage.later_settings | entry["settings"]
        now = stage.later_settings | (stage.settings or {})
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
        return next((f"{name} has changed" for name in changed), None) or self._code_change(stage)

    def _code_change(self, stage: Stage) -> str | None:
        if stage.probe is None or not self.finished(stage.name):
            return None
        if stage.name not in self._code_changes:
            self._code_changes[stage.name] = code_change(self.folder / stage.name, stage.probe)
        return self._code_changes[stage.name]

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
        allowed = {name for asked in self.again for name in self._with_dependents(asked)}
        if not self.redo and any(self._is_precious(name) for name in affected if name not in allowed):
            raise LtmmError(
                f"{self.folder / stage.name}: {change}. Use another --run (make: RUN=), or pass --redo "
                "(make: REDO=1) to move the old results to superseded/ and make them again"
            )
        return change

    def supersede(self, stage: Stage) -> None:
        """Move the stage's output aside if it is out of date."""
        change = self.check(stage)
        self._not_yet_again.discard(stage.name)
        if not change:
            return
        if self._archive is None:
            self._archive = files.new_archive(self.folder)
            for name in LEDGER, CONFIG:
                if (self.folder / name).exists():
                    shutil.copy(self.folder / name, self._archive)
            if (self.folder / METRICS).exists():
                files.move_into(self._archive, self.folder, METRICS)
        log.warning("%s: %s; moving it, and what was built on it, to %s", stage.name, change, self._archive)
        # Dependents go first, so that a kill never leaves one without its source.
        for name in reversed(self._with_dependents(stage.name)):
            files.move_into(self._archive, self.folder, name)
            self.entries.pop(name, None)
            self._digests.pop(name, None)
            self._code_changes.pop(name, None)
        self._write()

    def _clear_unfinished(self, name: str) -> None:
        """Unless training resumes there, what lies at an unfinished stage's path may be the user's."""
        path = self.folder / name
        for leftover in path.glob(files.PARTIAL.format("*")):
            leftover.unlink()
        found = [file for file in (path, *path.glob("*")) if file.is_file()]
        if found and not any(file.suffix == ".ckpt" for file in found):
            archive = files.new_archive(self.folder)
            log.warning("%s: was not finished; moving it to %s", name, archive)
            files.move_into(archive, self.folder, name)

    def start(self, stage: Stage) -> bool:
        """Record that the stage has begun. False if it is finished already."""
        self.supersede(stage)
        if self.finished(stage.name):
            return False
        self._clear_unfinished(stage.name)
        inputs = {name: self._digest(name) for name in stage.needs}
        self.entries[stage.name] = {
            "settings": (stage.settings or {}) | stage.later_settings,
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
