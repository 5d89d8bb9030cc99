"""The weighted vote. Each member's weight is its validation execution accuracy."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path

from ltmm.data.example import Dataset
from ltmm.data.scores import Candidate
from ltmm.evaluation.metrics import candidate_accuracy
from ltmm.files import read_versioned, write_versioned
from ltmm.program.compare import signature
from ltmm.program.language import Result, parse

FALLBACK = Candidate("subtract(const_1, const_1)", 0.0, 0.0)
"""Stands in when no member has a program that runs, since a submission needs one for every id."""


@dataclass
class Vote:
    by: str
    weights: dict[str, float]

    @classmethod
    def fit(cls, by: str, candidates: dict[str, list[list[Candidate]]], valid: Dataset) -> "Vote":
        accuracies = {name: candidate_accuracy(found, valid) for name, found in candidates.items()}
        # A member that got nothing right still votes when it is the only one.
        return cls(by, {name: max(found["execution_accuracy"], 1e-6) for name, found in accuracies.items()})

    def predict(self, candidates: dict[str, list[list[Candidate]]]) -> list[list[Candidate]]:
        """For each question, the candidates in order of their share of the vote."""
        return [self._vote(lists) for lists in zip(*(candidates[name] for name in self.weights), strict=True)]

    def _vote(self, lists: tuple[list[Candidate], ...]) -> list[Candidate]:
        total = sum(self.weights.values())
        programs: dict[tuple[int, Result], Candidate] = {}
        for weight, found in zip(self.weights.values(), lists, strict=True):
            ballots = found if self.by == "value" else [best._replace(probability=1.0) for best in found[:1]]
            for ballot in ballots:
                key = signature(parse(ballot.program)), ballot.answer
                pooled = programs.get(key, ballot._replace(probability=0.0))
                programs[key] = pooled._replace(
                    probability=pooled.probability + ballot.probability * weight / total
                )
        ranked = sorted(programs.values(), key=lambda candidate: -candidate.probability)
        if self.by == "value":
            # Each answer gets the share of all its programs, and is written as the likeliest of them.
            answers: dict[Result, list[Candidate]] = defaultdict(list)
            for candidate in ranked:
                answers[candidate.answer].append(candidate)
            merged = (
                same[0]._replace(probability=sum(c.probability for c in same)) for same in answers.values()
            )
            ranked = sorted(merged, key=lambda candidate: -candidate.probability)
        return ranked or [FALLBACK]

    def save(self, folder: Path) -> None:
        write_versioned(folder / "model.json", asdict(self), indent=1)

    @classmethod
    def load(cls, folder: Path) -> "Vote":
        return cls(**read_versioned(folder / "model.json", "by", "weights"))
