"""The one beam search. The pointer has already ruled out every illegal token."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from ltmm.generators.options import SYMBOL
from ltmm.generators.pointer import IMPOSSIBLE
from ltmm.program.grammar import MAX_LENGTH, STEP_LENGTH
from ltmm.program.language import END

Cache = dict[str, Tensor]
"""A decoder's state. Every tensor starts with [questions, beams]."""
Advance = Callable[[Tensor, Cache], tuple[Tensor, Cache]]
"""From the options written so far [questions, beams, positions] to the next one's log-probabilities."""

# A beam this much less likely than a finished program cannot win, even after reranking.
_HOPELESS = math.log(1e-6)


def beam_search(
    advance: Advance, questions: int, width: int, device: torch.device
) -> list[list[tuple[list[int], float]]]:
    """Each question's finished programs with their log-probabilities, best first."""
    history = torch.full((questions, 1, 1), SYMBOL[END], device=device)
    scores = torch.zeros(questions, 1, device=device)
    best = torch.full((questions, 1), -torch.inf, device=device)
    rows = torch.arange(questions, device=device)[:, None]
    cache: Cache = {}
    finished: list[list[tuple[list[int], float]]] = [[] for _ in range(questions)]
    for position in range(MAX_LENGTH):
        step, cache = advance(history, cache)
        step = step.masked_fill(step < IMPOSSIBLE, -torch.inf)
        totals = scores[..., None] + step  # [questions, beams, options]
        after_a_step = position > 0 and position % STEP_LENGTH == 0
        if after_a_step:
            ends = totals[..., SYMBOL[END]].clone()
            totals[..., SYMBOL[END]] = -torch.inf
            best = torch.maximum(best, ends.amax(1, keepdim=True))
            kept = ends > best + _HOPELESS
            found = zip(
                kept.nonzero()[:, 0].tolist(), history[kept][:, 1:].tolist(), ends[kept].tolist(), strict=True
            )
            for question, options, score in found:
                finished[question].append((options, score))
        scores, chosen = totals.flatten(1).topk(min(width, totals[0].numel()))
        scores = scores.masked_fill(scores <= best + _HOPELESS, -torch.inf)
        alive = int(scores.isfinite().sum(1).max())
        if not alive:
            break
        scores, chosen = scores[:, :alive], chosen[:, :alive]
        parents, written = chosen // totals.size(-1), chosen % totals.size(-1)
        history = torch.cat([history[rows, parents], written[..., None]], -1)
        cache = {name: tensor[rows, parents] for name, tensor in cache.items()}
    return [sorted(programs, key=lambda program: -program[1]) for programs in finished]
