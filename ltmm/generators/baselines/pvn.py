"""The Pointer-Verbalizer Network: one LSTM verbalizes the operators, and another points at the operands.

Shapes are named as in `generators/pointer.py`, with l input tokens and e the encoder's width.
"""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ltmm.config import GeneratorSettings
from ltmm.generators.base import Encoded, Generator, masked_mean
from ltmm.generators.baselines.compaqt import Alignment, cosines
from ltmm.generators.beam import Cache
from ltmm.models.batching import Batch
from ltmm.models.tokens import pad
from ltmm.program.grammar import STEP_LENGTH

# In the order of the language's operators, then its end, then the verbalizer's first input.
PHRASES = (
    *("add", "subtract", "multiply", "divide", "exponentiate", "larger"),
    *("table sum", "table average", "table max", "table min", "done", "start"),
)
_TEACHING = 0.5


def _weights(scores: Tensor, mask: Tensor) -> Tensor:
    return scores.float().masked_fill(~mask, -1e4).softmax(-1) * mask


class Pvn(Generator):
    phrases: Tensor

    def __init__(self, settings: GeneratorSettings, saved: Path | None = None) -> None:
        super().__init__(settings, saved)
        width = settings.width
        self.encoder.requires_grad_(False)
        self.over_positions = nn.Parameter(torch.full((settings.max_tokens,), 0.1))
        self.verbalizer, self.operands = nn.LSTMCell(width, width), nn.LSTMCell(width, width)
        self.from_phrase, self.to_phrase = (
            nn.Linear(self.encoder.width, width),
            nn.Linear(width, self.encoder.width),
        )
        self.latent_norm, self.operand_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        vocabulary = self.encoder.vocabulary
        tokens, mask = pad(
            [np.concatenate([vocabulary.start, vocabulary.constant(vocabulary.ids(p))]) for p in PHRASES]
        )
        with torch.no_grad():  # A saved model's weights, and so its phrases, are loaded later.
            states = (
                torch.zeros(*mask.shape, self.encoder.width) if saved else self.encoder.eval()(tokens, mask)
            )
        self.register_buffer("phrases", (states * mask[..., None]).sum(1))

    def remember(self, encoded: Tensor, batch: Batch) -> Any:
        raise NotImplementedError("`encode` makes the memory")

    def encode(self, batch: Batch) -> Encoded:
        tokens, mask = batch["tokens"], batch["mask"]
        separators = (tokens[..., 0] == self.encoder.vocabulary.tokenizer.sep_token_id).long()
        in_question = mask & (separators.cumsum(1) - separators == 0)
        in_facts = mask & ~in_question
        # Neither part sees the other.
        apart = torch.where(
            in_question[..., None], self.encoder(tokens, in_question), self.encoder(tokens, in_facts)
        )
        states = self.embed(apart, batch)  # [b, l, d]
        pairs = in_question[:, :, None] & in_facts[:, None]  # [b, question, facts]
        scores, distances = states @ states.mT * states.size(-1) ** -0.5, (2 - cosines(apart, apart)) / 2
        over_facts, over_question = _weights(scores, pairs), _weights(scores, pairs.mT)
        nearest = distances.masked_fill(~pairs, 2).amin(-1) * in_question
        self.alignment = Alignment([over_facts], nearest, pairs)
        guide = functional.normalize(distances * pairs.mT, p=1, dim=-1)
        self._guided = ((over_question - guide).square().sum((1, 2)) / in_facts.sum(1)).mean()
        # Words without a counterpart in the facts name the operators, so they weigh most.
        rows = (states + over_facts @ states) * nearest[..., None]
        summary = (self.over_positions[: rows.size(1), None] * rows)[:, 1:].sum(1)
        return Encoded(summary, summary, self.pointer.prepare(states + over_question @ states, batch))

    def decode(self, inputs: Tensor, history: Tensor, memory: Any, cache: Cache) -> tuple[Tensor, Cache]:
        questions, beams, count, width = inputs.shape
        if not cache:
            zeros = inputs.new_zeros(questions, beams, width)
            start = self.from_phrase(self.phrases[-1]).expand_as(zeros)
            cache = {
                "hidden": memory[:, None] + zeros,
                "cell": zeros,
                "latent": start,
                "pointing": zeros,
                "held": zeros,
            }
        hidden, cell, latent, pointing, held = (cache[name].flatten(0, 1) for name in cache)
        states = []
        for position, embedded in enumerate(inputs.unbind(2), history.size(-1) - count):
            if position % STEP_LENGTH == 0:
                if position and self.training:
                    gold = history[..., position - 2].flatten().clamp(max=len(PHRASES) - 2)
                    taught = torch.rand(len(latent), 1, device=latent.device) < _TEACHING
                    latent = torch.where(taught, self.from_phrase(self.phrases[gold]), latent)
                hidden, cell = self.verbalizer(latent, (hidden, cell))
                latent = self.dropout(self.latent_norm(hidden))
                states.append(latent)
            else:
                first = position % STEP_LENGTH == 1
                pointing, held = (
                    self.operands(latent)
                    if first
                    else self.operands(embedded.flatten(0, 1), (pointing, held))
                )
                states.append(self.operand_norm(pointing))
        kept = (tensor.view(questions, beams, width) for tensor in (hidden, cell, latent, pointing, held))
        return torch.stack(states, 1).view(inputs.shape), dict(zip(cache, kept, strict=True))

    def loss(self, batch: Batch) -> tuple[Tensor, Tensor]:
        loss, states = super().loss(batch)
        real = batch["target_mask"][:, ::STEP_LENGTH]
        said, gold = (
            self.to_phrase(states[:, ::STEP_LENGTH]).float(),
            self.phrases[batch["target"][:, ::STEP_LENGTH]],
        )
        verbal = (said - gold).square().mean(-1) + 1 - functional.cosine_similarity(said, gold, dim=-1)
        return loss + masked_mean(verbal, real) + self._guided, states
