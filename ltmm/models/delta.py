"""A fine-tuned model stored as its difference from the pretrained encoder, at two bits a weight.

Fine-tuning moves each weight by a few percent, so a coarse copy of the move loses almost nothing.
"""

import zlib
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from ltmm.files import atomic, writing

DELTA = "delta.safetensors"
# The four levels that suit a standard normal distribution best (Lloyd and Max).
_LEVELS = torch.tensor([-1.51, -0.4528, 0.4528, 1.51])
_SHIFTS = torch.tensor([0, 2, 4, 6], dtype=torch.uint8)
_BYTE_TO_LEVELS = _LEVELS[(torch.arange(256)[:, None] >> _SHIFTS) & 3]


def checksum(pretrained: dict[str, Tensor]) -> int:
    starts = (pretrained[name].flatten()[:64].numpy().tobytes() for name in sorted(pretrained))
    return zlib.crc32(b"".join(starts))


def save_delta(folder: Path, weights: dict[str, Tensor], pretrained: dict[str, Tensor]) -> None:
    stored = {"checksum": torch.tensor(checksum(pretrained))}
    for name, weight in weights.items():
        if (
            name not in pretrained
            or pretrained[name].shape != weight.shape
            or weight.ndim != 2
            or weight.size(1) % 4
        ):
            stored[f"whole {name}"] = weight.half()
        elif (change := weight - pretrained[name]).any():
            spread = change.square().mean(1, keepdim=True).sqrt().clamp(min=1e-12)
            codes = torch.bucketize(change / spread, (_LEVELS[1:] + _LEVELS[:-1]) / 2)
            # This scale keeps the length of each row's move, which a least-squares one would shorten.
            along = (_LEVELS[codes] * change).sum(1, keepdim=True).clamp(min=1e-12)
            stored[f"scale {name}"] = change.square().sum(1, keepdim=True) / along
            stored[f"codes {name}"] = (codes.unflatten(1, (-1, 4)) << _SHIFTS).sum(-1).to(torch.uint8)
    with writing(folder / DELTA), atomic(folder / DELTA) as partial:
        save_file(stored, partial)


def load_delta(folder: Path, pretrained: dict[str, Tensor]) -> dict[str, Tensor]:
    stored = load_file(folder / DELTA)
    if stored.pop("checksum") != checksum(pretrained):
        raise ValueError("the pretrained encoder is not the one that this model was exported against")
    weights = dict(pretrained)
    for key, tensor in stored.items():
        kind, name = key.split()
        if kind == "whole":
            weights[name] = tensor.float()
        elif kind == "codes":
            levels = torch.nn.functional.embedding(tensor.int(), _BYTE_TO_LEVELS).flatten(1)
            weights[name] = levels.mul_(stored[f"scale {name}"]).add_(pretrained[name])
    return weights
