"""AdamW with Muon for chosen parameter groups, as the one optimizer that Lightning's automatic loop takes.

Torch's own Muon is a second optimizer, which would need manual optimization, and takes a matrix at a time.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from ltmm.config import ModelSettings
from ltmm.models.batching import chunks

_MOMENTUM = 0.9
# The coefficients of Muon's Newton-Schulz polynomial, and how often it is applied.
_LINEAR, _CUBIC, _QUINTIC, _ITERATIONS = 3.4445, -4.775, 2.0315, 4
_ADAMW_STEP_SIZE = 0.2
# An output layer's few rows are not a map that should be kept orthogonal.
_LEAST_SIDE = 32
_CACHED_NUMBERS = 2**20


def rate_factor(step: int, steps: float, warmup_steps: float) -> float:
    """Rises to 1 over the warm-up, and falls linearly to 0 at the last of `steps`, which may be infinite."""
    middle = step + 0.5
    if middle < warmup_steps:
        return middle / warmup_steps
    return max(1 - (middle - warmup_steps) / (steps - warmup_steps), 0)


def orthogonalize(matrices: Tensor, dtype: torch.dtype, strip: int | None = None) -> Tensor:
    """Push the singular values of [count, rows, columns] towards one, by Muon's Newton-Schulz iteration.

    The cost grows with the shorter side. If `strip` divides that, each strip of this width is done alone.
    """
    tall = matrices.size(1) > matrices.size(2)
    wide = matrices.mT if tall else matrices
    x = wide.reshape(-1, strip, wide.size(2)) if strip and wide.size(1) % strip == 0 else wide
    x = (x / x.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)).to(dtype).contiguous()
    for _ in range(_ITERATIONS):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=_CUBIC, alpha=_QUINTIC), x, beta=_LINEAR)
    return x.view(wide.shape).mT if tall else x.view(wide.shape)


class MuonAdamW(torch.optim.AdamW):
    """Groups with `muon` set take orthogonalized momentum steps, of the size that AdamW's would have."""

    def __init__(
        self, groups: list[dict[str, Any]], dtype: torch.dtype, fused: bool, strip: int | None = None
    ) -> None:
        super().__init__(groups, fused=fused)
        self.dtype, self.strip = dtype, strip

    @classmethod
    def of(cls, model: torch.nn.Module, settings: ModelSettings, precision: str) -> "MuonAdamW":
        linear = {module.weight for module in model.modules() if isinstance(module, torch.nn.Linear)}
        groups: dict[tuple[float, float, bool], list[Tensor]] = defaultdict(list)
        for name, parameter in model.named_parameters():
            if parameter.requires_grad:
                rate = settings.encoder_lr if name.startswith("encoder.model.") else settings.head_lr
                decay = settings.weight_decay if parameter.ndim > 1 else 0.0
                suits_muon = parameter in linear and min(parameter.shape) >= _LEAST_SIDE
                groups[rate, decay, suits_muon and settings.optimizer == "muon"].append(parameter)
        return cls(
            [
                {"params": group, "lr": rate, "weight_decay": decay, "muon": muon}
                for (rate, decay, muon), group in groups.items()
            ],
            {"bf16-mixed": torch.bfloat16, "16-mixed": torch.float16}.get(precision, torch.float32),
            # With fp16 a fused optimizer would unscale the gradients itself, after they were clipped.
            fused=precision != "16-mixed",
            strip=settings.muon_strip,
        )

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        loss = closure() if closure else None
        everything = self.param_groups
        self.param_groups = [group for group in everything if not group["muon"]]
        super().step()
        self.param_groups = everything
        for group in everything:
            if group["muon"]:
                self._muon(group)
        return loss

    @torch.no_grad()
    def _muon(self, group: dict[str, Any]) -> None:
        by_shape = defaultdict(list)
        for parameter in group["params"]:
            if parameter.grad is not None:
                by_shape[parameter.shape].append(parameter)
        for shape, parameters in by_shape.items():
            # A GPU wants few, large calls. A CPU wants numbers that stay in its cache.
            at_once = len(parameters) if parameters[0].is_cuda else max(_CACHED_NUMBERS // shape.numel(), 1)
            for some in chunks(parameters, at_once):
                self._muon_step(some, group["lr"], group["weight_decay"])

    def _muon_step(self, parameters: list[Any], rate: float, decay: float) -> None:
        """For matrices of one shape."""
        for parameter in parameters:
            if not self.state[parameter]:
                self.state[parameter].update(step=torch.tensor(0.0), momentum=torch.zeros_like(parameter))
        momenta = [self.state[parameter]["momentum"] for parameter in parameters]
        gradients = [parameter.grad for parameter in parameters]
        torch._foreach_lerp_(momenta, gradients, 1 - _MOMENTUM)
        directions = torch.stack(torch._foreach_lerp(gradients, momenta, _MOMENTUM))
        updates = directions.copy_(orthogonalize(directions, self.dtype, self.strip))
        torch._foreach_mul_(parameters, 1 - rate * decay)
        size = _ADAMW_STEP_SIZE * max(parameters[0].shape) ** 0.5
        torch._foreach_add_(parameters, updates.unbind(), alpha=-rate * size)
