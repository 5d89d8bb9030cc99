"""The callback. It owns the sampling, and registers a loss term that the generator's `training_step` sums."""

from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from torch import Tensor
from torch.nn import functional

from ltmm.config import CounterCompSettings
from ltmm.countercomp.loss import adaptive_margin, intervention_words, triplet_loss
from ltmm.countercomp.sampler import Sampler, Triplet
from ltmm.generators.base import Generator
from ltmm.generators.context import Context
from ltmm.hardware import send
from ltmm.models.batching import Batch, chunks
from ltmm.program.grammar import STEP_LENGTH

TERM = "countercomp"


class CounterComp(pl.Callback):
    """Takes the `countercomp` settings, and is on unless `enabled=False`. It leaves a retriever alone."""

    def __init__(self, **settings: Any) -> None:
        self.settings = CounterCompSettings.of({"enabled": True} | settings)

    def setup(self, trainer: pl.Trainer, generator: Any, stage: str) -> None:
        if self.settings.enabled and stage == "fit" and isinstance(generator, Generator):
            self.generator: Generator = generator
            self.sampler = Sampler([label.program for label in generator.labels])
            generator.grouping = self.sampler.group
            generator.loss_terms[TERM] = (self.settings.weight, self.loss)

    def teardown(self, trainer: pl.Trainer, generator: Any, stage: str) -> None:
        if generator.loss_terms.pop(TERM, None):
            generator.grouping = chunks

    def on_train_epoch_start(self, trainer: pl.Trainer, generator: Any) -> None:
        self.random = np.random.default_rng([generator.seed, trainer.current_epoch, trainer.global_rank, 1])

    def loss(self, batch: Batch, states: Tensor) -> Tensor:
        """From the recurrent states [batch, positions, width]; step n's operator is chosen at position 3n."""
        triplets = self.sampler.triplets(
            [item.question for item in batch.items], self.settings.pairs, self.random
        )
        return self.triplet_loss(batch.items, states, triplets)

    def triplet_loss(self, items: list[Context], states: Tensor, triplets: list[Triplet]) -> Tensor:
        if not triplets:
            return states.new_zeros(())
        if self.settings.margin == "adaptive":
            questions = (self.generator.questions[item.question].match.words for item in items)
            facts = ((word for fact in item.facts for word in fact.words) for item in items)
            spans = list(map(intervention_words, questions, facts))
            margins = [adaptive_margin(spans[a], spans[p], spans[n]) for a, p, n, _ in triplets]
        else:
            margins = [self.settings.margin]
        states = functional.normalize(states.float(), dim=-1) if self.settings.normalize else states.float()
        *members, step = send(torch.tensor(triplets), states.device).unbind(1)
        anchor, positive, negative = (states[member, STEP_LENGTH * step] for member in members)
        return triplet_loss(anchor, positive, negative, send(torch.tensor(margins), states.device))
