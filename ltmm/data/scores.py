"""What the stages hand on: scores for a question's facts, and candidate programs."""

from typing import NamedTuple

from ltmm.program.language import Answer

FactScores = dict[str, float]
"""A logit per fact key. A fact that a model did not score is absent."""


class Candidate(NamedTuple):
    program: str
    answer: Answer
    probability: float


def top_facts(scores: FactScores, k: int | None, positive_only: bool = False) -> list[str]:
    """The k best facts. With `positive_only`, the paper's Stack Positive, which here always keeps one."""
    ranked = sorted(scores, key=lambda key: -scores[key])[:k]
    return ranked[:1] + [key for key in ranked[1:] if scores[key] > 0] if positive_only else ranked


def completed(scores: FactScores, lexical: FactScores) -> FactScores:
    """A ranking of the whole page: the shortlist by its own scores, then the rest in lexical order."""
    return {key: scores.get(key, value - 1e4) for key, value in lexical.items()}
