"""Intervention spans, the adaptive margin, and the triplet loss of the paper's Algorithm 1."""

from collections.abc import Iterable, Sequence

from rapidfuzz.distance import Levenshtein
from torch import Tensor

from ltmm.data.words import Word


def intervention_words(question: Iterable[Word], facts: Iterable[Word]) -> list[str]:
    """The candidate intervention spans, joined: the question's words that its facts do not have."""
    in_facts = {word.text for word in facts}
    return [
        word.text for word in question if word.text not in in_facts and (word.number or word.text.isalpha())
    ]


def normalized_distance(first: Sequence[str], second: Sequence[str]) -> float:
    """The word-level metric of "A Normalized Levenshtein Distance Metric", which the paper cites."""
    edits = Levenshtein.distance(first, second)
    return 2 * edits / (len(first) + len(second) + edits) if edits else 0.0


def adaptive_margin(anchor: Sequence[str], positive: Sequence[str], negative: Sequence[str]) -> float:
    """Largest when the wording alone does not tell the positive from the negative."""
    return 1 - abs(normalized_distance(anchor, negative) - normalized_distance(anchor, positive))


def triplet_loss(anchor: Tensor, positive: Tensor, negative: Tensor, margin: Tensor) -> Tensor:
    """The mean over triplets of states [triplets, width], with squared distances."""
    return (
        ((anchor - positive).square().sum(-1) - (anchor - negative).square().sum(-1) + margin).relu().mean()
    )
