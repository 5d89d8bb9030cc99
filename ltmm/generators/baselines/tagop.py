"""TAGOP, from "TAT-QA: A Question Answering Benchmark on a Hybrid of Tabular and Textual Content in Finance".

It tags numbers, and picks one operator, an order and a scale. Here the choice is written as a FinQA program.
"""

from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ltmm.config import GeneratorSettings
from ltmm.generators.base import Generator
from ltmm.generators.baselines.compaqt import Realigner
from ltmm.generators.beam import Cache
from ltmm.generators.context import Context
from ltmm.generators.options import SYMBOL
from ltmm.models.batching import Batch
from ltmm.models.layers import Dropout
from ltmm.models.tokens import pad
from ltmm.program.execute import execute
from ltmm.program.grammar import MAX_LENGTH, MAX_STEPS
from ltmm.program.language import InvalidProgram

# In the order in which they are tried as labels. The last three take two numbers in an order.
OPERATORS = ("average", "sum", "times", "change ratio", "diff", "divide")
_ORDERED = 3
SCALES = ((), ("multiply", "const_100"), *(("divide", f"const_{10**n}") for n in (3, 6, 9)))
_MOST_TAGS = MAX_STEPS - 1


class Choice(NamedTuple):
    operator: int
    swapped: int
    scale: int


_CHOICES = [
    Choice(operator, swapped, scale)
    for scale, operator, swapped in product(range(len(SCALES)), range(len(OPERATORS)), (0, 1))
    if operator >= _ORDERED or not swapped
]


def write(choice: Choice, numbers: list[int]) -> list[int]:
    """The options of the program that applies a choice to at least two numbers, given in page order."""
    name = OPERATORS[choice.operator]
    first, second, *rest = numbers[::-1] if choice.swapped else numbers
    operator = {"times": "multiply", "divide": "divide", "diff": "subtract", "change ratio": "subtract"}.get(
        name, "add"
    )
    later = [(operator, number) for number in rest]
    later += {
        "average": [("divide", SYMBOL[f"const_{len(numbers)}"])],
        "change ratio": [("divide", second)],
    }.get(name, [])
    later += [(scale[0], SYMBOL[scale[1]]) for scale in [SCALES[choice.scale]] if scale]
    steps = [(SYMBOL[name], SYMBOL[f"#{n}"], number) for n, (name, number) in enumerate(later)]
    return [SYMBOL[operator], first, second, *(option for step in steps for option in step)]


def _head(inputs: int, width: int, outputs: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(
        Dropout(dropout), nn.Linear(inputs, width), nn.GELU(), nn.LayerNorm(width), nn.Linear(width, outputs)
    )


class Tagop(Generator):
    def __init__(self, settings: GeneratorSettings, saved: Path | None = None) -> None:
        super().__init__(settings, saved)
        width, dropout = settings.width, settings.dropout
        self.tags, self.order = _head(width, width, 1, dropout), _head(2 * width, width, 2, dropout)
        self.operator = _head(width, width, len(OPERATORS), dropout)
        self.scale = _head(2 * width, width, len(SCALES), dropout)

    def remember(self, encoded: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """What the operator and the scale are read from."""
        mask = batch["mask"][..., None]
        return encoded[:, 0], (encoded * mask).sum(1) / mask.sum(1)

    def decode(self, inputs: Tensor, history: Tensor, memory: Any, cache: Cache) -> tuple[Tensor, Cache]:
        raise NotImplementedError("TAGOP has no decoder")

    def _label(self, item: Context) -> tuple[Choice, list[int]] | None:
        """The first choice that gives the answer from the gold program's numbers."""
        mentioned = dict.fromkeys(mention.option for mention in item.options.mentions)
        used = [option for option in mentioned if option in item.target]
        table, answer = (
            self.questions[item.question].match.example.page.table,
            self.labels[item.question].answer,
        )
        # A constant of the program may also be on the page.
        for numbers in used, [option for option in used if option >= len(SYMBOL)]:
            for choice in _CHOICES if 2 <= len(numbers) <= _MOST_TAGS else ():
                try:
                    fits = choice.operator < _ORDERED or len(numbers) == 2
                    if fits and execute(item.options.decode(write(choice, numbers)), table) == answer:
                        return choice, numbers
                except InvalidProgram:
                    continue
        return None

    def training_items(self, random: np.random.Generator) -> list[Context]:
        items = []
        for item in super().training_items(random):
            label = self._label(item)
            self.counts["programs_beyond_tagop"] += not label
            if label:
                item.target = [*label[0], *label[1]]
                items.append(item)
        return items

    def collate(self, items: list[Any]) -> Batch:
        batch = super().collate(items)
        batch.tensors["target"] = pad([np.array(item.target, np.int64) for item in items], 5, -1)[0]
        return batch

    def _logits(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor]:
        """Each option's tag and vector, the operator and the scale, and the operator head's hidden state."""
        encoded = self.encode(batch)
        choices, (start, mean) = encoded.choices, encoded.memory
        tags = (
            self.tags(choices.keys)
            .squeeze(-1)
            .float()[:, len(SYMBOL) :]
            .masked_fill(~batch["mention_mask"], -1e4)
        )
        # A value's score is that of its best mention.
        best = tags.new_full(choices.option.shape, -1e4).scatter_reduce(
            1, choices.option[:, len(SYMBOL) :], tags, "amax"
        )
        hidden = self.operator[:-1](start)
        scale = self.scale(torch.cat([start, mean], -1))
        return best, choices.embeddings, self.operator[-1](hidden).float(), scale.float(), hidden

    def _order(self, vectors: Tensor, pairs: Tensor) -> Tensor:
        return self.order(vectors.take_along_dim(pairs[..., None], 1).flatten(1)).float()

    def loss(self, batch: Batch) -> tuple[Tensor, Tensor]:
        tags, vectors, operator, scale, hidden = self._logits(batch)
        target = batch["target"]
        gold_operator, is_swapped, gold_scale = target[:, : len(Choice._fields)].unbind(1)
        numbers = target[:, len(Choice._fields) :]
        tagged = (torch.arange(tags.size(1), device=tags.device)[:, None] == numbers[:, None]).any(-1)
        errors = functional.binary_cross_entropy_with_logits(tags, tagged.float(), reduction="none")
        order = functional.cross_entropy(self._order(vectors, numbers[:, :2]), is_swapped, reduction="none")
        loss = errors.sum(1).mean() + (order * (gold_operator >= _ORDERED)).mean()
        loss = (
            loss
            + functional.cross_entropy(operator, gold_operator)
            + functional.cross_entropy(scale, gold_scale)
        )
        # One decision stands for every step.
        return loss, hidden[:, None].expand(-1, MAX_LENGTH, -1)

    def infer(self, batch: Batch) -> list[list[tuple[list[int], float]]]:
        tags, vectors, operator, scale, _ = self._logits(batch)
        selected = []
        for item, scores in zip(batch.items, tags.tolist(), strict=True):
            in_order = list(dict.fromkeys(mention.option for mention in item.options.mentions))
            ranked = sorted(in_order, key=lambda option: -scores[option])[:_MOST_TAGS]
            tagged = ranked[:2] + [option for option in ranked[2:] if scores[option] > 0]
            selected.append(
                [[option for option in in_order if option in some] for some in (tagged, ranked[:2])]
            )
        pairs = torch.tensor([pair if len(pair) == 2 else [0, 0] for _, pair in selected], device=tags.device)
        heads = (logits.log_softmax(-1).tolist() for logits in (operator, self._order(vectors, pairs), scale))
        programs = []
        for (tagged, pair), operators, orders, scales in zip(selected, *heads, strict=True):
            scored = [
                (
                    write(choice, pair if choice.operator >= _ORDERED else tagged),
                    operators[choice.operator]
                    + scales[choice.scale]
                    + orders[choice.swapped] * (choice.operator >= _ORDERED),
                )
                for choice in (_CHOICES if len(pair) == 2 else ())
            ]
            programs.append(sorted(scored, key=lambda program: -program[1]))
        return programs


class AlignedTagop(Tagop):
    """For CompAQT: the operator and the scale are read after one step of the realigner."""

    def __init__(self, settings: GeneratorSettings, saved: Path | None = None) -> None:
        super().__init__(settings, saved)
        self.realigner = Realigner(settings.width)

    def remember(self, encoded: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        self.alignment = self.realigner.start(encoded, batch["mask"])
        return super().remember(self.realigner(encoded, self.alignment), batch)
