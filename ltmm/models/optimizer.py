"""AdamW with Muon for chosen parameter groups, as the one optimizer that Lightning's automatic loop takes."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.9


def orthogonalize(matrices: Tensor, dtype: torch.dtype) -> Tensor:
    """Push the singular values of [count, rows, columns] towards one, by Muon's Newton-Schulz iteration."""
    tall = matrices.size(1) > matrices.size(2)
    x = matrices.mT if tall else matrices
    x = (x / x.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)).to(dtype).contiguous()
    for _ in range(4):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.mT if tall else x


class MuonAdamW(torch.optim.AdamW):
    """Groups with `muon` set take orthogonalized momentum steps, of the size that AdamW's would have."""

    def __init__(self, groups: list[dict[str, Any]], dtype: torch.dtype, fused: bool) -> None:
        super().__init__(groups, fused=fused)
        self.dtype = dtype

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
            for parameter in parameters:
                if not self.state[parameter]:
                    self.state[parameter].update(step=torch.tensor(0.0), momentum=torch.zeros_like(parameter))
            momenta = [self.state[parameter]["momentum"] for parameter in parameters]
            gradients = [parameter.grad for parameter in parameters]
            torch._foreach_lerp_(momenta, gradients, 1 - _MOMENTUM)
            directions = torch.stack(torch._foreach_lerp(gradients, momenta, _MOMENTUM))
            updates = directions.copy_(orthogonalize(directions, self.dtype))
            torch._foreach_mul_(parameters, 1 - group["lr"] * group["weight_decay"])
            torch._foreach_add_(parameters, updates.unbind(), alpha=-group["lr"] * 0.2 * max(shape) ** 0.5)
