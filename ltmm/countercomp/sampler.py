"""CounterComp's two indices, and batches whose members serve as each other's samples.

The paper encodes five positives and five negatives for every anchor, which costs eleven times as much as
plain training. Drawing them from the batch costs nothing, provided that the batch holds some.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from ltmm.models.batching import Item
from ltmm.program.language import OPERATORS, Program, prune

Operators = tuple[str, ...]
T = TypeVar("T", bound=Item)


class Triplet(NamedTuple):
    """Three positions in a batch, and the step at which the anchor's operator and the negative's differ."""

    anchor: int
    positive: int
    negative: int
    step: int


def perturbations(operators: Operators) -> Iterator[Operators]:
    """Every sequence with one operator altered, deleted or added."""
    for i in range(len(operators) + 1):
        before, here, after = operators[:i], operators[i : i + 1], operators[i + 1 :]
        if here:
            yield before + after
            yield from ((*before, other, *after) for other in OPERATORS if other != here[0])
        yield from ((*before, other, *here, *after) for other in OPERATORS)


def changed_step(anchor: Operators, other: Operators) -> int:
    """The first step that differs. Past a program's end, its operator is the paper's NONE."""
    shorter = min(len(anchor), len(other))
    return next((i for i in range(shorter) if anchor[i] != other[i]), shorter)


class Sampler:
    def __init__(self, programs: Sequence[Program]) -> None:
        self.operators: list[Operators] = [tuple(step.operator for step in prune(p)) for p in programs]
        self.positive_index: dict[Operators, list[int]] = defaultdict(list)
        """The examples with each operator sequence."""
        for example, operators in enumerate(self.operators):
            self.positive_index[operators].append(example)
        self.negative_index = {
            operators: {other for other in perturbations(operators) if other in self.positive_index}
            for operators in self.positive_index
        }
        """For each sequence, the sequences one edit away that some example has."""

    def group(self, items: list[T], size: int) -> list[list[T]]:
        """Divide items into batches, giving the rarest programs first pick of a positive and a negative."""
        waiting = sorted(
            range(len(items)), key=lambda i: len(self.positive_index[self.operators[items[i].question]])
        )
        operators = [self.operators[item.question] for item in items]
        batches: list[list[int]] = [[] for _ in range(0, len(items), size)]
        while waiting:
            anchor = waiting.pop(0)
            # Join a member that still lacks a positive, or else the emptiest batch.
            lacking = (
                b
                for b in batches
                if len(b) < size and [operators[i] for i in b].count(operators[anchor]) == 1
            )
            batch = next(lacking, min(batches, key=len))
            present = {operators[i] for i in batch}
            batch.append(anchor)
            for wanted in {operators[anchor]}, self.negative_index[operators[anchor]]:
                partner = next((i for i in waiting if operators[i] in wanted), None)
                if partner is not None and len(batch) < size and not wanted & present:
                    waiting.remove(partner)
                    batch.append(partner)
        return [[items[i] for i in batch] for batch in batches if batch]

    def triplets(self, examples: Sequence[int], pairs: int, random: np.random.Generator) -> list[Triplet]:
        """`pairs` draws with replacement for each example of a batch.

        As in the paper, the anchor stands in for a missing positive, and any other for a missing negative.
        """
        operators = [self.operators[example] for example in examples]
        triplets = []
        for anchor, own in enumerate(operators):
            others = [i for i in range(len(examples)) if i != anchor]
            if not others:
                break
            positives = [i for i in others if operators[i] == own] or [anchor]
            negatives = [i for i in others if operators[i] in self.negative_index[own]] or others
            for p, n in random.integers([len(positives), len(negatives)], size=(pairs, 2)).tolist():
                triplets.append(
                    Triplet(anchor, positives[p], negatives[n], changed_step(own, operators[negatives[n]]))
                )
        return triplets
