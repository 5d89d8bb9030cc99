"""Fitting a network to choices with known answers."""

from collections import Counter
from typing import NamedTuple

import torch
from torch import Tensor

from ltmm.answering.network import NamedFeatures, Network, as_matrix

_FOLDS = 3
_NETWORKS, _HIDDEN, _EPOCHS, _BATCHES, _RATE, _DECAY = 3, 24, 12, 40, 0.02, 0.15
_INITIAL_SPREAD = 0.1


class SolvedChoice(NamedTuple):
    """An example's candidates."""

    sort: str
    company: str
    candidates: list[NamedFeatures]
    right: list[bool]
    is_absent: bool


class _Choices:
    """All candidates as the rows of one matrix."""

    def __init__(self, choices: list[SolvedChoice], columns: dict[str, int]) -> None:
        self.count = len(choices)
        self.features = torch.from_numpy(
            as_matrix([row for choice in choices for row in choice.candidates], columns)
        )
        self.choice = torch.tensor(
            [n for n, choice in enumerate(choices) for _ in choice.candidates], dtype=torch.long
        )
        self.is_right = torch.tensor([right for choice in choices for right in choice.right])
        self.is_absent = torch.tensor([choice.is_absent for choice in choices])

    def share_of_right(self, weights: Tensor, output: Tensor) -> Tensor:
        """For each choice, the summed probability of its right candidates, or that of `absent`."""
        inputs = self.features @ weights
        odds = (inputs[:, 0] + inputs[:, 1:].relu() @ output).clamp(max=30).exp()
        right, total = (
            torch.zeros(self.count).index_add(0, self.choice, part) for part in (odds * self.is_right, odds)
        )
        return (right + self.is_absent) / (1 + total)


def _fit(choices: list[SolvedChoice], columns: dict[str, int]) -> tuple[Tensor, Tensor]:
    """Several small networks, side by side as one that gives their mean score."""
    usable = [choice for choice in choices if choice.is_absent or any(choice.right)]
    batches = [_Choices(usable[start::_BATCHES], columns) for start in range(min(_BATCHES, len(usable)))]
    dice, networks = torch.Generator().manual_seed(0), []
    for _ in range(_NETWORKS):
        weights, output = (
            _INITIAL_SPREAD * torch.randn(shape, generator=dice)
            for shape in ((len(columns), 1 + _HIDDEN), (_HIDDEN,))
        )
        optimizer = torch.optim.AdamW(
            [weights.requires_grad_(), output.requires_grad_()], _RATE, weight_decay=_DECAY
        )
        schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, _EPOCHS * len(batches))
        for _ in range(_EPOCHS):
            for batch in torch.randperm(len(batches), generator=dice):
                optimizer.zero_grad()
                batches[batch].share_of_right(weights, output).log().mean().neg().backward()
                optimizer.step()
                schedule.step()
        networks.append((weights.detach(), output.detach() / _NETWORKS))
    direct = torch.stack([weights[:, :1] for weights, _ in networks]).mean(0)
    return torch.cat([direct, *(weights[:, 1:] for weights, _ in networks)], 1), torch.cat(
        [output for _, output in networks]
    )


def _columns(choices: list[SolvedChoice]) -> dict[str, int]:
    names = sorted({name for choice in choices for features in choice.candidates for name in features})
    return {name: column for column, name in enumerate(names)}


def fit_network(choices: list[SolvedChoice]) -> Network:
    columns = _columns(choices)
    weights, output = _fit(choices, columns)
    return Network(columns, weights.numpy(), output.numpy())


def cross_validate(choices: list[SolvedChoice]) -> dict[str, str]:
    """By sort of example: how many get over half of the probability, for companies not trained on."""
    companies, columns = sorted({choice.company for choice in choices}), _columns(choices)
    if len(companies) < _FOLDS:
        return {}
    right, total = Counter[str](), Counter(choice.sort for choice in choices)
    for fold in range(_FOLDS):
        held_out = [choice for choice in choices if choice.company in companies[fold::_FOLDS]]
        network = _fit(
            [choice for choice in choices if choice.company not in companies[fold::_FOLDS]], columns
        )
        shares = _Choices(held_out, columns).share_of_right(*network)
        right.update(choice.sort for choice, share in zip(held_out, shares, strict=True) if share > 0.5)
    return {sort: f"{right[sort]} of {total[sort]}" for sort in sorted(total)}
