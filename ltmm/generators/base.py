"""What the generators share: one encoder interface, one pointer, one loss and one beam search.

A generator's own file holds only its decoder. Shapes are named as in `pointer.py`, with l input tokens.
"""

import math
from abc import abstractmethod
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ltmm.config import GeneratorSettings
from ltmm.data.example import Dataset
from ltmm.data.scores import Candidate, FactScores
from ltmm.evaluation.metrics import candidate_accuracy
from ltmm.generators.beam import Cache, beam_search
from ltmm.generators.context import Context, build_context, choose_facts, needed_facts
from ltmm.generators.options import SYMBOL, Mention
from ltmm.generators.pointer import Choices, Pointer
from ltmm.models.batching import Batch
from ltmm.models.encoder import FeatureEmbedding
from ltmm.models.layers import Dropout
from ltmm.models.member import Member
from ltmm.models.tokens import FIRST_FEATURE, Tokenized, pad
from ltmm.program.execute import execute
from ltmm.program.grammar import MAX_LENGTH
from ltmm.program.language import END, InvalidProgram, unparse

_PADDED_PROGRAM = 30
_SIZE = Mention._fields.index("size")  # The last field, and the only one that is no whole number.


def masked_mean(values: Tensor, mask: Tensor) -> Tensor:
    """Indexing with the mask would make the CPU wait for the GPU."""
    return (values * mask).sum() / mask.sum().clamp(min=1)


class Encoded(NamedTuple):
    summary: Tensor  # [b, d]
    memory: Any
    """What `Generator.remember` made of the input."""
    choices: Choices


class Generator(Member[GeneratorSettings, list[Candidate]]):
    settings_type = GeneratorSettings
    metric = "execution_accuracy"

    def __init__(self, settings: GeneratorSettings, saved: Path | None = None) -> None:
        super().__init__(settings, saved)
        width = settings.width
        self.project = nn.Linear(self.encoder.width, width)
        # The features reach the pointer directly as well as through the encoder.
        self.features = FeatureEmbedding(width) if settings.features else None
        self.norm = nn.LayerNorm(width)
        self.dropout = Dropout(settings.dropout)
        self.positions = nn.Parameter(torch.randn(MAX_LENGTH, width) * 0.5)
        self.pointer = Pointer(width, settings.relations)
        self.is_operand = nn.Linear(width, 1) if settings.operand_loss else None

    @abstractmethod
    def remember(self, encoded: Tensor, batch: Batch) -> Any:
        """Whatever the decoder wants to compute once from the input's states [b, l, d]."""

    @abstractmethod
    def decode(self, inputs: Tensor, history: Tensor, memory: Any, cache: Cache) -> tuple[Tensor, Cache]:
        """States [b, k, t, d] for the last t positions of `history`, whose embeddings are `inputs`.

        Training passes all positions and an empty cache; the beam search passes one at a time. A step
        memory [b, k, steps, d] in the cache, under `results`, is added to the pointer's keys for `#n`.
        """

    def recurrent_states(self, states: Tensor, cache: Cache) -> Tensor:
        """What other loss terms read [b, k, t, d]. A decoder without a recurrence has only its `states`."""
        return states

    def embed(self, states: Tensor, batch: Batch) -> Tensor:
        """From the encoder's states to the decoder's width."""
        states = self.project(states)
        if self.features:
            states = states + self.features(batch["tokens"][..., FIRST_FEATURE:])
        return self.dropout(self.norm(states))

    def encode(self, batch: Batch) -> Encoded:
        encoded = self.embed(self.encoder(batch["tokens"], batch["mask"]), batch)
        return Encoded(encoded[:, 0], self.remember(encoded, batch), self.pointer.prepare(encoded, batch))

    def forward(
        self, encoded: Encoded, history: Tensor, count: int, cache: Cache
    ) -> tuple[Tensor, Tensor, Cache]:
        """Log-probabilities and states at the last `count` positions."""
        rows = torch.arange(len(history), device=history.device)[:, None, None]
        inputs = encoded.choices.embeddings[rows, history[..., -count:]] + encoded.summary[:, None, None]
        inputs = self.dropout(inputs + self.positions[history.size(-1) - count : history.size(-1)])
        states, cache = self.decode(inputs, history, encoded.memory, cache)
        return self.pointer(states, history, encoded.choices, cache.get("results")), states, cache

    def loss(self, batch: Batch) -> tuple[Tensor, Tensor]:
        encoded, target = self.encode(batch), batch["target"]
        history = functional.pad(target[:, None, :-1], (1, 0), value=SYMBOL[END])
        log_probabilities, states, cache = self(encoded, history, target.size(1), {})
        loss = -masked_mean(
            log_probabilities[:, 0].gather(-1, target[..., None])[..., 0], batch["target_mask"]
        )
        if self.is_operand:
            choices = encoded.choices
            used = ((choices.option[..., None] == target[:, None]) & batch["target_mask"][:, None]).any(-1)
            logits = self.is_operand(choices.keys).squeeze(-1).float()
            errors = functional.binary_cross_entropy_with_logits(logits, used.float(), reduction="none")
            loss = loss + self.settings.operand_loss * masked_mean(
                errors[:, len(SYMBOL) :], batch["mention_mask"]
            )
        return loss, self.recurrent_states(states, cache)[:, 0]

    def context(self, index: int, question: Tokenized, scores: FactScores, needed: list[str]) -> Context:
        chosen = choose_facts(question.match, scores, self.settings, needed)
        return build_context(index, question, chosen, scores, self.settings.max_tokens, self.counts)

    @cached_property
    def needed(self) -> list[list[str]]:
        return list(map(needed_facts, self.questions, self.labels, self.scores))

    def training_items(self, random: np.random.Generator) -> list[Context]:
        items = []
        for index, (question, scores) in enumerate(zip(self.questions, self.scores, strict=True)):
            noise = random.normal(0, self.settings.noise, len(scores)).tolist()
            noisy = {key: score + shift for (key, score), shift in zip(scores.items(), noise, strict=True)}
            item = self.context(index, question, noisy, self.needed[index])
            item.target = item.options.encode(self.labels[index].program) or []
            self.counts["inexpressible_programs"] += not item.target
            if item.target:
                items.append(item)
        return items

    def prediction_items(self, questions: list[Tokenized], scores: list[FactScores]) -> list[Context]:
        return [self.context(index, question, scores[index], []) for index, question in enumerate(questions)]

    def collate(self, items: list[Any]) -> Batch:
        batch = super().collate(items)
        mentions, present = pad(
            [np.array(item.options.mentions, float).reshape(-1, len(Mention._fields)) for item in items]
        )
        length = _PADDED_PROGRAM if self.settings.pad_to_max else None
        target, target_mask = pad([np.array(item.target, np.int64) for item in items], length, SYMBOL[END])
        batch.tensors.update(
            mentions=mentions[..., :_SIZE].long(),
            sizes=mentions[..., _SIZE].float(),
            mention_mask=present,
            target=target,
            target_mask=target_mask,
        )
        return batch

    def infer(self, batch: Batch) -> list[list[tuple[list[int], float]]]:
        encoded = self.encode(batch)

        def advance(history: Tensor, cache: Cache) -> tuple[Tensor, Cache]:
            log_probabilities, _, cache = self(encoded, history, 1, cache)
            return log_probabilities[:, :, 0], cache

        return beam_search(advance, len(batch.items), self.settings.beam, self.device)

    def combine(self, question: Tokenized, outputs: list[tuple[Context, Any]]) -> list[Candidate]:
        """The n best programs that run."""
        [(item, finished)] = outputs
        candidates: list[Candidate] = []
        for options, score in finished:
            program = item.options.decode(options)
            try:
                answer = execute(program, question.match.example.page.table)
            except InvalidProgram:
                self.counts["programs_that_fail"] += 1
                continue
            candidates.append(Candidate(unparse(program), answer, float(f"{math.exp(score):.5g}")))
            if len(candidates) == self.settings.beam:
                break
        return candidates

    def measure(
        self, predictions: list[list[Candidate]], data: Dataset, scores: list[FactScores]
    ) -> dict[str, float]:
        found = candidate_accuracy(predictions, data)
        return {name: found[name] for name in ("execution_accuracy", "program_accuracy", "oracle_accuracy")}
