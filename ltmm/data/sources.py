"""The data of a run: where it is, and each split once it has been read."""

import hashlib
import logging
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from ltmm.data.copies import find_copies
from ltmm.data.download import download
from ltmm.data.example import Dataset, Example, Label
from ltmm.data.finqa import find_split, has_labels, read_dataset, read_examples
from ltmm.data.synthetic import other_data, write_sample
from ltmm.errors import LtmmError

log = logging.getLogger(__name__)


def default_data(profile: str) -> Path:
    """The synthetic sample for the demo, or else the official files, made or fetched if they are missing."""
    if profile != "demo":
        download(Path("data"))
        return Path("data")
    sample = Path("data/sample")
    if path := other_data(sample):
        log.warning("%s is not the synthetic sample's; using %s as it is", path, sample)
    else:
        write_sample(sample)
    return sample


def _fingerprint(examples: list[Example], labels: Sequence[Label] = ()) -> str:
    """A hash of what was read, so that zipping a file or changing an ignored field redoes nothing."""
    total = hashlib.sha256()
    for example in examples:
        total.update(repr((example.id, example.question, tuple(example.page))).encode())
    for label in labels:
        total.update(repr((list(map(tuple, label.program)), label.answer, sorted(label.facts))).encode())
    return total.hexdigest()[:16]


def _without_copies(extra: Dataset, held_out: list[Example], name: str) -> Dataset:
    if not extra.examples:
        return extra
    copies = find_copies((example.page for example in extra.examples), (example.page for example in held_out))
    if left_out := [example.id for example in extra.examples if example.page in copies]:
        log.warning(
            "extra_train: leaving out %d question(s) on copies of %s pages; the first is %r",
            len(left_out),
            name,
            left_out[0],
        )
    return extra.select([example.id for example in extra.examples if example.page not in copies])


class Sources:
    def __init__(self, folder: Path, extra_train: Sequence[str] = ()) -> None:
        """`folder` needs only a `train` file, and may be that file itself."""
        self.folder = folder
        self.train = read_dataset(folder if folder.is_file() else self.path("train"))
        dev = find_split(folder, "dev")
        self.dev = read_dataset(dev) if dev else Dataset([], [])
        self.labelled = self.train + self.dev
        if shared := {e.id for e in self.train.examples} & {e.id for e in self.dev.examples}:
            raise LtmmError(f"{folder}: the id {min(shared)!r} is in both train and dev")
        self.tests = {
            name: read_examples(path)
            for name in ("test", "private_test")
            if (path := find_split(folder, name))
        }
        self._extra = Dataset([], [])
        known = {e.id for examples in (self.labelled.examples, *self.tests.values()) for e in examples}
        for file in extra_train:
            more = read_dataset(Path(file).expanduser())
            if shared := known & {e.id for e in more.examples}:
                raise LtmmError(f"{file}: the id {min(shared)!r} is in another file too")
            known.update(e.id for e in more.examples)
            self._extra += more
        self.fingerprints = {name: _fingerprint(examples) for name, examples in self.tests.items()}
        self.fingerprints["extra"] = _fingerprint(self._extra.examples, self._extra.labels)
        self.fingerprints["labelled"] = _fingerprint(self.train.examples, self.train.labels) + _fingerprint(
            self.dev.examples, self.dev.labels
        )

    @cached_property
    def _extra_without_test(self) -> Dataset:
        return _without_copies(self._extra, [e for examples in self.tests.values() for e in examples], "test")

    def extra(self, valid: list[Example]) -> Dataset:
        """The questions of `extra_train` that are about no validation or test page."""
        return _without_copies(self._extra_without_test, valid, "validation")

    def extra_fingerprint(self) -> str:
        """Changes when another test set lets other questions of `extra_train` in."""
        return _fingerprint(self._extra_without_test.examples)

    def path(self, split: str) -> Path:
        path = find_split(self.folder, split)
        if path is None:
            raise LtmmError(f"{self.folder}: has no {split}.json or {split}.json.gz")
        return path

    def test_labels(self, need_facts: bool = False) -> Dataset | None:
        """For scoring finished work alone."""
        path = find_split(self.folder, "test")
        try:
            return read_dataset(path, need_facts) if path and has_labels(path) else None
        except LtmmError as error:
            log.warning("The test predictions are written, but cannot be scored: %s", error)
            return None
