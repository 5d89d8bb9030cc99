"""Attention and dropout that are fast on a CPU. On a GPU the encoder uses torch's own kernels."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


def attend(
    query: Tensor, key: Tensor, value: Tensor, bias: Tensor | None, scale: float, dropout: float = 0.0
) -> Tensor:
    """Scaled dot-product attention with an additive mask.

    On a CPU, the backward pass of torch's fused bf16 kernel takes as long as all of a small encoder's
    linear layers together. Two plain matrix products are several times faster at these lengths.
    """
    scores = (query * scale) @ key.transpose(-1, -2)
    if bias is not None:
        scores += bias.clamp(min=-1e9).to(scores.dtype)
    return functional.dropout(scores.softmax(-1), dropout) @ value


def transformers_attention(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    **options: Any,
) -> tuple[Tensor, None]:
    """`attend`, in the form that transformers' AttentionInterface takes."""
    scale = options.get("scaling") or query.size(-1) ** -0.5
    output = attend(query, key, value, attention_mask, scale, options.get("dropout", 0.0))
    return output.transpose(1, 2).contiguous(), None


def padding_bias(mask: Tensor) -> Tensor:
    """0 where `mask` is true and minus infinity elsewhere."""
    return torch.where(mask, 0.0, -torch.inf)


def causal_bias(count: int, length: int, device: torch.device) -> Tensor:
    """Lets each of the last `count` of `length` positions see itself and those before it."""
    return padding_bias(torch.ones(count, length, dtype=torch.bool, device=device).tril(length - count))


class Dropout(nn.Dropout):
    """Draws eight mask values from each random 64-bit word: torch's CPU dropout draws one at a time."""

    def forward(self, input: Tensor) -> Tensor:
        if input.is_cuda or not self.training or not self.p:
            return super().forward(input)
        cut = min(round(self.p * 256), 255)
        words = torch.empty((input.numel() + 7) // 8, dtype=torch.int64).random_(-(2**63), None)
        keep = words.view(torch.uint8)[: input.numel()].view(input.shape) >= cut
        return input * keep.view(torch.uint8).to(input.dtype).mul_(256 / (256 - cut))
