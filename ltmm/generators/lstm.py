"""The baseline generator, after FinQANet: an LSTM with attention and a step memory."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from ltmm.config import GeneratorSettings
from ltmm.generators.base import Generator
from ltmm.generators.beam import Cache
from ltmm.generators.pointer import FIRST_RESULT
from ltmm.models.batching import Batch
from ltmm.models.layers import attend, causal_bias, padding_bias
from ltmm.program.grammar import MAX_STEPS, STEP_LENGTH

# Two reads of the input, and one of the decoder's own history, as in FinQANet.
_READS = 2


class LstmGenerator(Generator):
    def __init__(self, settings: GeneratorSettings, saved: Path | None = None) -> None:
        super().__init__(settings, saved)
        width = settings.width
        self.cell = nn.LSTMCell(width, width)
        self.queries = nn.Linear(width, (_READS + 1) * width)
        self.merge = nn.Sequential(nn.Linear((_READS + 2) * width, width), nn.GELU(), nn.LayerNorm(width))
        self.result = nn.Linear(width, width)

    def remember(self, encoded: Tensor, batch: Batch) -> tuple[Any, Tensor]:
        return encoded, padding_bias(batch["mask"])[:, None]

    def read(self, queries: Tensor, memory: Any, start: int) -> Tensor:
        """Attend to the input with queries [b, k, t, reads, d], whose first position is `start`."""
        source, bias = memory
        return attend(queries.flatten(1, 3), source, source, bias, queries.size(-1) ** -0.5).view(
            queries.shape
        )

    def decode(self, inputs: Tensor, history: Tensor, memory: Any, cache: Cache) -> tuple[Tensor, Cache]:
        questions, beams, count, width = inputs.shape
        if not cache:
            zeros = inputs.new_zeros(questions, beams, width)
            results = inputs.new_zeros(questions, beams, MAX_STEPS, width)
            cache = {"hidden": zeros, "cell": zeros, "results": results, "outputs": inputs[:, :, :0]}
        hidden, cell, results = cache["hidden"].flatten(0, 1), cache["cell"].flatten(0, 1), cache["results"]
        steps = torch.arange(MAX_STEPS, device=inputs.device)
        start = history.size(-1) - count
        outputs = [cache["outputs"]]
        for position, embedded in enumerate(inputs.unbind(2), start):
            # Each position reads the option that was written before it.
            finished_steps, within_step = divmod(position, STEP_LENGTH)
            reads_operator = within_step == 1
            if position > STEP_LENGTH and not reads_operator:
                # `#n` is read as the state in which step n was finished.
                is_named = history[..., position, None] == steps + FIRST_RESULT  # [b, k, steps]
                embedded = embedded + (is_named[..., None] * results).sum(2)
            hidden, cell = self.cell(embedded.flatten(0, 1), (hidden, cell))
            outputs.append(hidden.view(questions, beams, 1, width))
            if finished_steps and within_step == 0:
                just_finished = steps == finished_steps - 1
                results = results + just_finished[:, None] * self.result(outputs[-1])

        past = torch.cat(outputs, 2)
        current = past[:, :, start:]
        of_input, of_past = self.queries(current).split([_READS * width, width], -1)
        read = self.read(of_input.unflatten(-1, (_READS, width)), memory, start)
        recalled = attend(of_past, past, past, causal_bias(count, start + count, past.device), width**-0.5)
        states = self.merge(torch.cat([current, read.flatten(-2), recalled], -1))
        hidden, cell = (tensor.view(questions, beams, width) for tensor in (hidden, cell))
        return states, {"hidden": hidden, "cell": cell, "results": results, "outputs": past}

    def recurrent_states(self, states: Tensor, cache: Cache) -> Tensor:
        return cache["outputs"]
