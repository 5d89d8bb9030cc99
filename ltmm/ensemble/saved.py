"""One saved member. Its `member.json` names its class, its settings and the members that it reads.

So prediction needs neither the profile nor the network.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from ltmm.data.example import Example
from ltmm.data.scores import Candidate, FactScores
from ltmm.ensemble.reranker import Reranker
from ltmm.ensemble.stacker import Stacker
from ltmm.ensemble.vote import FALLBACK, Vote
from ltmm.errors import LtmmError, describe
from ltmm.files import digest, read_versioned, write_versioned
from ltmm.hardware import Hardware, exact_hardware
from ltmm.layout import MEMBER, fold_path, model_path
from ltmm.models import probe
from ltmm.models.member import Member
from ltmm.registry import MEMBERS, check_trusted
from ltmm.retrievers.lexical import LexicalRetriever

CHUNK = 1200
"""Questions predicted at a time, which bounds memory."""
FOLDS = "folds"
"""The kind of a member that is the mean of its namesakes in `folds/`."""
_NOT_NEURAL: dict[str, Any] = {
    "lexical": LexicalRetriever,
    "stacker": Stacker,
    "vote": Vote,
    "reranker": Reranker,
}


def describe_member(
    folder: Path, kind: str, reads: list[str], settings: dict[str, Any] | None = None
) -> None:
    write_versioned(folder / MEMBER, {"kind": kind, "reads": reads, "settings": settings}, indent=1)


def read_description(folder: Path) -> dict[str, Any]:
    return read_versioned(folder / MEMBER, "kind", "reads", "settings")


class SavedMember:
    def __init__(self, folder: Path, hardware: Hardware, trust: Collection[str] = ()) -> None:
        try:
            description = read_description(folder)
            kind, self.reads = description["kind"], description["reads"]
            if kind in _NOT_NEURAL:
                self.model = _NOT_NEURAL[kind].load(folder)
            else:
                check_trusted(MEMBERS.check_name(kind), trust, folder)
                model_class = MEMBERS.resolve(kind)
                self.model = model_class.load(model_class.settings_type(**description["settings"]), folder)
        except (KeyError, TypeError, ValueError) as error:
            raise LtmmError(f"{folder}: is damaged: {describe(error)}") from error
        self.folder, self.hardware = folder, hardware
        self.counts: Counter[str] = Counter()

    def predict(self, examples: list[Example], outputs: Mapping[str, list[Any]]) -> list[Any]:
        """This member's output for each example, given the outputs of the members that it reads."""
        results: list[Any] = []
        for start in range(0, len(examples), CHUNK):
            chunk = examples[start : start + CHUNK]
            inputs = {name: outputs[name][start : start + CHUNK] for name in self.reads}
            if isinstance(self.model, LexicalRetriever | Reranker):
                results += self.model.predict(chunk, *inputs.values())
            elif isinstance(self.model, Member):
                results += self.model.predict(chunk, inputs[self.reads[0]], self.hardware)
                self.counts += self.model.counts
            else:
                results += self.model.predict(inputs)
        if fallbacks := sum(result == [FALLBACK] for result in results):
            self.counts["fallback_programs"] += fallbacks
        return results

    def answer_probe(self) -> dict[str, float]:
        if isinstance(self.model, Member):
            return self.model.answer_probe()
        inputs: list[Any]
        if isinstance(self.model, Reranker):
            inputs = [probe.SCORES, probe.CANDIDATES]
        else:
            inputs = [probe.CANDIDATES if isinstance(self.model, Vote) else probe.SCORES] * len(self.reads)
        outputs = {name: [given] for name, given in zip(self.reads, inputs, strict=True)}
        return probe.numbers(self.predict([probe.EXAMPLE], outputs)[0])


def probe_member(folder: Path, trust: Collection[str] = ()) -> dict[str, float]:
    return SavedMember(folder, exact_hardware(), trust).answer_probe()


def _mean_scores(scores: Sequence[FactScores]) -> FactScores:
    keys = dict.fromkeys(key for own in scores for key in own)
    return {key: round(fmean(own[key] for own in scores if key in own), 4) for key in keys}


def _mean_candidates(lists: Sequence[list[Candidate]]) -> list[Candidate]:
    """A program that a fold does not list has no probability there."""
    shares: dict[Candidate, float] = defaultdict(float)
    for found in lists:
        for candidate in found:
            shares[candidate._replace(probability=0.0)] += candidate.probability / len(lists)
    ranked = sorted(shares, key=lambda candidate: -shares[candidate])
    return [candidate._replace(probability=float(f"{shares[candidate]:.5g}")) for candidate in ranked]


def fold_folder(folder: Path, fold: int) -> Path:
    """Where a fold keeps the member whose mean is at `folder`."""
    return folder.parents[1] / fold_path(fold) / model_path(folder.name)


def describe_folds(folder: Path, reads: list[str], count: int) -> None:
    digests = [digest(fold_folder(folder, fold)) for fold in range(count)]
    describe_member(folder, FOLDS, reads, {"digests": digests})


class FoldedMember:
    """The mean of one member's folds: of their logits, or of their programs' probabilities."""

    def __init__(self, folder: Path, hardware: Hardware, trust: Collection[str] = ()) -> None:
        description = read_description(folder)
        self.reads: list[str] = description["reads"]
        self.folds = []
        for fold, expected in enumerate(description["settings"]["digests"]):
            own = fold_folder(folder, fold)
            if digest(own) != expected:
                raise LtmmError(
                    f"{own}: has changed since the folds were joined; run `ltmm train` on them all"
                )
            self.folds.append(SavedMember(own, hardware, trust))

    @property
    def counts(self) -> Counter[str]:
        return sum((fold.counts for fold in self.folds), Counter())

    def predict(self, examples: list[Example], outputs: Mapping[str, list[Any]]) -> list[Any]:
        by_fold = [fold.predict(examples, outputs) for fold in self.folds]
        mean: Any = _mean_scores if examples and isinstance(by_fold[0][0], dict) else _mean_candidates
        return list(map(mean, zip(*by_fold, strict=True)))


def load_member(folder: Path, hardware: Hardware, trust: Collection[str]) -> SavedMember | FoldedMember:
    is_folded = read_description(folder)["kind"] == FOLDS
    return (FoldedMember if is_folded else SavedMember)(folder, hardware, trust)
