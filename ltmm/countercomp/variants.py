"""Two variants of CounterComp that encode extra inputs: the paper's literal sampler, and its Appendix C."""

import re
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from torch import Tensor
from torch.nn import functional

from ltmm.countercomp.callback import CounterComp
from ltmm.countercomp.sampler import Triplet, changed_step
from ltmm.data.example import Example, Page
from ltmm.generators.context import Context
from ltmm.models.batching import Batch, chunks
from ltmm.program.grammar import STEP_LENGTH
from ltmm.program.language import Program, Step, reference

_DIGITS = re.compile(r"(?<![\d.])\d+(?:\.\d+)?(?!\.?\d)")


class _ExtraInputs(CounterComp):
    def setup(self, trainer: pl.Trainer, generator: Any, stage: str) -> None:
        super().setup(trainer, generator, stage)
        generator.grouping = chunks

    def with_extra(
        self, batch: Batch, states: Tensor, extra: list[Context], triplets: list[Triplet]
    ) -> Tensor:
        """The triplet loss, where positions past the batch's end are those of `extra`."""
        _, more = self.generator.training_loss(self.generator.collate(extra).to(states.device))
        length = max(states.size(1), more.size(1))
        padded = (functional.pad(part, (0, 0, 0, length - part.size(1))) for part in (states, more))
        return self.triplet_loss([*batch.items, *extra], torch.cat(list(padded)), triplets)


class LiteralCounterComp(_ExtraInputs):
    """Draws each anchor's positives and negatives from the whole training set, and encodes them all."""

    @property
    def inputs_per_item(self) -> int:
        return 1 + 2 * self.settings.pairs

    def on_train_epoch_start(self, trainer: pl.Trainer, generator: Any) -> None:
        super().on_train_epoch_start(trainer, generator)
        self.items = {item.question: item for item in generator.training_items(self.random)}
        index = self.sampler.positive_index
        self.positives = {
            operators: [i for i in found if i in self.items] for operators, found in index.items()
        }
        self.negatives = {
            operators: [i for other in sorted(near) for i in self.positives[other]]
            for operators, near in self.sampler.negative_index.items()
        }

    def loss(self, batch: Batch, states: Tensor) -> Tensor:
        extra: list[Context] = []
        triplets = []
        for anchor, item in enumerate(batch.items):
            own = self.sampler.operators[item.question]
            positives = [i for i in self.positives[own] if i != item.question] or [item.question]
            negatives = self.negatives[own] or [other.question for other in batch.items]
            for p, n in self.random.integers([len(positives), len(negatives)], size=(self.settings.pairs, 2)):
                position = len(batch.items) + len(extra)
                triplets.append(
                    Triplet(
                        anchor,
                        position,
                        position + 1,
                        changed_step(own, self.sampler.operators[negatives[n]]),
                    )
                )
                extra += [self.items[positives[p]], self.items[negatives[n]]]
        return self.with_extra(batch, states, extra, triplets)


def perturb(example: Example, program: Program, random: np.random.Generator) -> tuple[Example, Program]:
    """Swap two operands, or add to or take from one, on the page and in the program alike."""
    operands = (o for step in program for o in step.operands if reference(o) is None and "const" not in o)
    numbers = list(dict.fromkeys(found[0] for operand in operands if (found := _DIGITS.search(operand))))
    chosen = [numbers[i] for i in random.permutation(len(numbers))[:2]]
    if len(chosen) == 2 and random.random() < 1 / 3:
        changes = dict(zip(chosen, reversed(chosen), strict=True))
    else:
        factor = 1 + Decimal(random.choice([-1, 1]) * random.uniform(0.1, 0.6))
        changes = {text: str((Decimal(text) * factor).quantize(Decimal(text))) for text in chosen[:1]}

    def changed(texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(_DIGITS.sub(lambda found: changes.get(found[0], found[0]), text) for text in texts)

    def operand(text: str) -> str:
        return text if text.startswith(("#", "const")) else changed((text,))[0]

    page = example.page
    page = Page(changed(page.pre_text), tuple(map(changed, page.table)), changed(page.post_text))
    steps = (Step(step.operator, *map(operand, step[1:])) if step.operands else step for step in program)
    return replace(example, page=page), tuple(steps)


class OperandContrast(_ExtraInputs):
    """An anchor's positive is itself with other operands, and its negatives are any others of the batch."""

    inputs_per_item = 2

    def _positive(self, item: Context) -> Context:
        generator, index = self.generator, item.question
        example, program = perturb(
            generator.questions[index].match.example, generator.labels[index].program, self.random
        )
        [question] = generator.tokenize([example])
        positive = generator.context(
            index, question, generator.scores[index], [fact.key for fact in item.facts]
        )
        positive.target = positive.options.encode(program) or []
        return positive if len(positive.target) == len(item.target) else item

    def loss(self, batch: Batch, states: Tensor) -> Tensor:
        count = len(batch.items)
        triplets = [
            Triplet(anchor, count + anchor, (anchor + 1 + offset) % count, step)
            for anchor, item in enumerate(batch.items)
            for offset, step in self.random.integers(
                [max(count - 1, 1), len(item.target) // STEP_LENGTH], size=(self.settings.pairs, 2)
            ).tolist()
        ]
        return self.with_extra(batch, states, list(map(self._positive, batch.items)), triplets)
