"""What the stages hand on: scores for a question's facts, and candidate programs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ltmm.data.example import Dataset, Example, Label
from ltmm.errors import LtmmError
from ltmm.files import read_versioned, write_versioned
from ltmm.program.language import Result

FactScores = dict[str, float]
"""A logit per fact key. A fact that a model did not score is absent."""


class Candidate(NamedTuple):
    program: str
    answer: Result
    probability: float


@dataclass
class ScoredQuestions:
    """Questions with their facts' scores. `labels` is empty if they are only to be predicted."""

    examples: list[Example]
    scores: list[FactScores]
    labels: list[Label]

    @classmethod
    def of(cls, data: Dataset, scores: list[FactScores]) -> "ScoredQuestions":
        return cls(data.examples, scores, data.labels)

    @property
    def dataset(self) -> Dataset:
        return Dataset(self.examples, self.labels)

    def __getitem__(self, part: slice) -> "ScoredQuestions":
        return ScoredQuestions(self.examples[part], self.scores[part], self.labels[part])

    def __add__(self, other: "ScoredQuestions") -> "ScoredQuestions":
        return ScoredQuestions.of(self.dataset + other.dataset, self.scores + other.scores)


def top_facts(scores: FactScores, k: int | None, positive_only: bool = False) -> list[str]:
    """The k best facts. With `positive_only`, the paper's Stack Positive, which here always keeps one."""
    ranked = sorted(scores, key=lambda key: -scores[key])[:k]
    return ranked[:1] + [key for key in ranked[1:] if scores[key] > 0] if positive_only else ranked


def completed(scores: FactScores, lexical: FactScores) -> FactScores:
    """A ranking of the whole page: the shortlist by its own scores, then the rest in lexical order."""
    return {key: scores.get(key, value - 1e4) for key, value in lexical.items()}


def write_outputs(path: Path, examples: list[Example], outputs: list[Any]) -> None:
    """Store a member's fact scores or candidates by id."""
    write_versioned(path, {"outputs": {e.id: output for e, output in zip(examples, outputs, strict=True)}})


def read_outputs(path: Path, examples: list[Example]) -> list[Any]:
    try:
        stored = read_versioned(path)["outputs"]
        outputs = [stored[example.id] for example in examples]
    except KeyError as error:
        raise LtmmError(f"{path}: has no entry {error}; remove the file to have it made again") from error
    return [output if isinstance(output, dict) else [Candidate(*row) for row in output] for output in outputs]
