"""Length buckets: batches of inputs of about one length, so that little compute goes to padding."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor

from ltmm.hardware import send

T = TypeVar("T")
# Sorting within pools of this many batches wastes little padding and still mixes the epoch.
_POOL = 32
# Batches that a grouping may trade items between.
_NEIGHBOURS = 4


@dataclass
class Item:
    """One input of a model."""

    question: int
    """The position of its example."""
    tokens: np.ndarray


@dataclass
class Batch:
    items: list[Any]
    tensors: dict[str, Tensor]

    def __getitem__(self, name: str) -> Tensor:
        return self.tensors[name]

    def to(self, device: torch.device) -> "Batch":
        return Batch(self.items, {name: send(tensor, device) for name, tensor in self.tensors.items()})


Grouping = Callable[[list[Any], int], list[list[Any]]]
"""Divides items of similar length into batches of a given size."""


def chunks(items: Sequence[T], size: int) -> list[list[T]]:
    return [list(items[start : start + size]) for start in range(0, len(items), size)]


def training_batches(
    items: Sequence[Item], size: int, random: np.random.Generator, bucket: bool, group: Grouping = chunks
) -> list[list[Item]]:
    """Every item once, in batches of random order."""
    batches = []
    # Trading widens each batch's range of lengths, and a larger pool narrows it again.
    pool_size = size * _POOL * (1 if group is chunks else 2 * _NEIGHBOURS)
    for pool in chunks([items[i] for i in random.permutation(len(items))], pool_size):
        if bucket:
            pool.sort(key=lambda item: len(item.tokens))
        for neighbours in chunks(pool, size * _NEIGHBOURS):
            batches += group(neighbours, size)
    return [batches[i] for i in random.permutation(len(batches))]
