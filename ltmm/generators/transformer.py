"""The transformer generator: a pre-norm decoder, four layers deep by default.

Unlike torch's decoder layer, this one projects the input once for all beams and caches past positions.
"""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from ltmm.config import GeneratorSettings
from ltmm.generators.base import Generator
from ltmm.generators.beam import Cache
from ltmm.models.batching import Batch
from ltmm.models.layers import Dropout, attend, causal_bias, padding_bias

_HEADS = 4


def _attention(query: Tensor, keys_and_values: Tensor, bias: Tensor) -> Tensor:
    """Multi-head attention from [..., t, d] to [..., l, 2 * d]."""
    parts = (query, *keys_and_values.chunk(2, -1))
    q, k, v = (part.unflatten(-1, (_HEADS, -1)).transpose(-2, -3) for part in parts)
    return attend(q, k, v, bias, q.size(-1) ** -0.5).transpose(-2, -3).flatten(-2)


class Layer(nn.Module):
    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.own = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.own_output = nn.Linear(width, width)
        self.source = nn.Linear(width, 2 * width)
        self.source_query = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width))
        self.source_output = nn.Linear(width, width)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )
        self.dropout = Dropout(dropout)

    def forward(
        self, x: Tensor, past: Tensor | None, causal: Tensor, source: Tensor, bias: Tensor
    ) -> tuple[Tensor, Tensor]:
        query, seen = self.own(x).tensor_split([x.size(-1)], -1)
        seen = seen if past is None else torch.cat([past, seen], 2)
        x = x + self.dropout(self.own_output(_attention(query, seen, causal)))
        read = _attention(self.source_query(x).flatten(1, 2), source, bias).view(x.shape)
        x = x + self.dropout(self.source_output(read))
        return x + self.dropout(self.feed_forward(x)), seen


class TransformerGenerator(Generator):
    def __init__(self, settings: GeneratorSettings, saved: Path | None = None) -> None:
        super().__init__(settings, saved)
        self.layers: Any = nn.ModuleList(
            Layer(settings.width, settings.dropout) for _ in range(settings.layers)
        )
        self.final_norm = nn.LayerNorm(settings.width)

    def remember(self, encoded: Tensor, batch: Batch) -> tuple[list[Tensor], Tensor]:
        return [layer.source(encoded) for layer in self.layers], padding_bias(batch["mask"])[:, None, None]

    def decode(self, inputs: Tensor, history: Tensor, memory: Any, cache: Cache) -> tuple[Tensor, Cache]:
        sources, bias = memory
        causal = causal_bias(inputs.size(2), history.size(-1), inputs.device)
        states, updated = inputs, {}
        for index, (layer, source) in enumerate(zip(self.layers, sources, strict=True)):
            states, updated[str(index)] = layer(states, cache.get(str(index)), causal, source, bias)
        return self.final_norm(states), updated
