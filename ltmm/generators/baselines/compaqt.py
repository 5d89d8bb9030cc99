"""CompAQT, from "Improving compositional generalization for multi-step quantitative reasoning in question
answering": a loss that draws attention to the tokens that have no close counterpart, and moves it on.
"""

from pathlib import Path
from typing import Any, NamedTuple

import pytorch_lightning as pl
import torch
from torch import Tensor, nn
from torch.nn import functional

from ltmm.config import GeneratorSettings
from ltmm.generators.lstm import LstmGenerator
from ltmm.models.batching import Batch
from ltmm.models.layers import attend, padding_bias

TERM, WEIGHT = "compaqt", 0.1


class Alignment(NamedTuple):
    """What a generator leaves in its `alignment` attribute for the loss to read."""

    weights: list[Tensor]  # One [b, queries, keys] per step.
    nearest: Tensor  # [b, queries]
    """Each querying token's distance to its closest counterpart. 0 for padding."""
    mask: Tensor  # [b, queries, keys]


def cosines(first: Tensor, second: Tensor) -> Tensor:
    return (
        functional.normalize(first.float(), dim=-1) @ functional.normalize(second.float(), dim=-1).mT
    ).float()


class Realigner(nn.Module):
    """One single-head self-attention layer, whose output replaces its input at every step."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.projections = nn.Linear(width, 3 * width)
        self.output = nn.Linear(width, width)

    def start(self, states: Tensor, mask: Tensor) -> Alignment:
        pairs = mask[:, :, None] & mask[:, None]
        others = pairs & ~torch.eye(mask.size(1), dtype=torch.bool, device=mask.device)
        distances = ((1 - cosines(states, states)) / 2).masked_fill(~others, 1)
        return Alignment([], distances.amin(-1) * mask, pairs)

    def forward(self, states: Tensor, alignment: Alignment) -> Tensor:
        query, key, value = self.projections(states).chunk(3, -1)
        scores = (query @ key.mT).float() * query.size(-1) ** -0.5
        alignment.weights.append((scores + padding_bias(alignment.mask[:, :1])).softmax(-1))
        return self.output(alignment.weights[-1].to(value.dtype) @ value)


class AlignedLstm(LstmGenerator):
    """The LSTM generator, reading the input as the realigner has left it at each position."""

    def __init__(self, settings: GeneratorSettings, saved: Path | None = None) -> None:
        super().__init__(settings, saved)
        self.realigner = Realigner(settings.width)

    def remember(self, encoded: Tensor, batch: Batch) -> tuple[Any, Tensor]:
        self.alignment = self.realigner.start(encoded, batch["mask"])
        return [encoded], padding_bias(batch["mask"])[:, None]

    def read(self, queries: Tensor, memory: Any, start: int) -> Tensor:
        versions, bias = memory
        found = []
        for position, query in enumerate(queries.unbind(2), start + 1):
            if position == len(versions):
                versions.append(self.realigner(versions[-1], self.alignment))
            source = versions[position]
            found.append(
                attend(query.flatten(1, 2), source, source, bias, query.size(-1) ** -0.5).view(query.shape)
            )
        return torch.stack(found, 2)


def alignment_loss(alignment: Alignment) -> Tensor:
    """The mean over steps of the squared gap between the attention and its prior, per querying token."""
    tokens = alignment.mask.any(-1).sum(-1).clamp(min=1)
    previous, gaps = torch.zeros_like(alignment.weights[0]), []
    for weights in alignment.weights:
        prior = (alignment.nearest[..., None] - previous).relu()
        gaps.append((((weights - prior).square() * alignment.mask).sum((1, 2)) / tokens).mean())
        previous = weights
    return torch.stack(gaps).sum() / (len(gaps) + 1)


class CompAqt(pl.Callback):
    """For `AlignedLstm`, `AlignedTagop` and `Pvn`."""

    def setup(self, trainer: pl.Trainer, generator: Any, stage: str) -> None:
        generator.loss_terms[TERM] = (WEIGHT, lambda batch, states: alignment_loss(generator.alignment))

    def teardown(self, trainer: pl.Trainer, generator: Any, stage: str) -> None:
        del generator.loss_terms[TERM]
