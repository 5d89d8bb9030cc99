"""The one pointer: from a decoder's states to a distribution over the legal options.

Shapes: b questions, k beams, t program positions, m mentions, v options, d the decoder's width.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ltmm.generators.options import ROW_KIND, SYMBOL
from ltmm.models.batching import Batch
from ltmm.program.grammar import MAX_LENGTH, MAX_STEPS, NUMBER, RESULTS, ROW, SYMBOLS, legal_next
from ltmm.program.language import OPERATORS, TABLE

IMPOSSIBLE = -60.0
"""An illegal option's log-probability is below this."""
FIRST_RESULT = SYMBOL[RESULTS[0]]
_RELATIONS = 11


class Choices(NamedTuple):
    """The symbols, followed by the mentions."""

    keys: Tensor  # [b, symbols + m, d]
    option: Tensor  # [b, symbols + m]
    grammar_class: Tensor  # [b, symbols + m]
    available: Tensor  # [b, symbols + m]
    embeddings: Tensor  # [b, v, d]
    relations: Tensor  # [b, m, m, relations]


def _relations(batch: Batch) -> Tensor:
    """How each mention stands to each other one: a change reads along a row, a share down a column."""
    option, token, kind, fact, column, year = (part[:, :, None] for part in batch["mentions"].unbind(-1))
    size = batch["sizes"][:, :, None]
    dated = (year > 0) & (year.mT > 0)
    relations = [
        option == option.mT,
        token == token.mT,
        token < token.mT,
        kind == kind.mT,
        fact == fact.mT,
        fact + 1 == fact.mT,
        (column == column.mT) & (column > 0),
        dated & (year == year.mT),
        dated & (year < year.mT),
        size < size.mT,
        (size < 3 * size.mT) & (size.mT < 3 * size),
    ]
    return torch.stack(relations, -1).float()


class Pointer(nn.Module):
    legal: Tensor
    needs_row: Tensor

    def __init__(self, width: int, relations: bool) -> None:
        super().__init__()
        self.symbols = nn.Parameter(torch.randn(len(SYMBOLS), width) * 0.5)
        self.kinds = nn.Parameter(torch.randn(ROW_KIND + 1, width) * 0.5)
        self.mention = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, width))
        self.query = nn.Linear(width, width)
        self.relation_weights = nn.Linear(width, 2 * _RELATIONS + 1) if relations else None
        classes = (*SYMBOLS, NUMBER, ROW)
        legal = [[[c in legal_next(p, op) for c in classes] for op in OPERATORS] for p in range(MAX_LENGTH)]
        self.register_buffer("legal", torch.tensor(legal), persistent=False)
        self.register_buffer("needs_row", torch.tensor([s in TABLE for s in SYMBOLS]), persistent=False)

    def prepare(self, encoded: Tensor, batch: Batch) -> Choices:
        option, token, kind = batch["mentions"][..., :3].unbind(-1)
        present = batch["mention_mask"]
        mentions = encoded.take_along_dim(token[..., None], 1) + self.kinds[kind]
        mentions = mentions + self.mention(mentions)
        is_row = (kind == ROW_KIND) & present
        symbols = torch.arange(len(SYMBOLS), device=option.device).expand(len(option), -1)
        keys = torch.cat([self.symbols.expand(len(option), -1, -1), mentions], 1)
        option = torch.cat([symbols, option], 1)
        available = torch.cat([~self.needs_row | is_row.any(1, keepdim=True), present], 1)
        members = (
            functional.one_hot(option, option.size(1)).mT * available[:, None].float()
        )  # [b, v, symbols + m]
        embeddings = members / members.sum(-1, keepdim=True).clamp(min=1) @ keys
        grammar_class = torch.cat([symbols, len(SYMBOLS) + is_row.long()], 1)
        return Choices(keys, option, grammar_class, available, embeddings, _relations(batch))

    def forward(self, states: Tensor, history: Tensor, choices: Choices, results: Tensor | None) -> Tensor:
        """Log-probabilities [b, k, t, v] at the last t positions.

        `history` [b, k, positions] holds the option written before each position. `results` [b, k, steps, d]
        is a decoder's step memory, if it keeps one.
        """
        _, beams, count, width = states.shape
        query = self.query(states) * width**-0.5
        logits = (query.flatten(1, 2) @ choices.keys.mT).unflatten(1, (beams, count)).float()
        if results is not None:
            after = logits.size(-1) - FIRST_RESULT - MAX_STEPS
            logits = logits + functional.pad(query @ results.mT, (FIRST_RESULT, after))
        if self.relation_weights:
            logits = logits + functional.pad(self._relation_bias(states, history, choices), (len(SYMBOLS), 0))

        positions = torch.arange(history.size(-1) - count, history.size(-1), device=states.device)
        operator = history[..., ((positions - 1) // 3 * 3 + 1).clamp(min=0)].clamp(max=len(OPERATORS) - 1)
        legal = self.legal[positions, operator].take_along_dim(choices.grammar_class[:, None, None], -1)
        shares = logits.masked_fill(~(legal & choices.available[:, None, None]), -1e4).softmax(-1)
        summed = torch.zeros_like(shares).scatter_add(
            -1, choices.option[:, None, None].expand_as(shares), shares
        )
        return summed.clamp(min=1e-30).log()

    def _relation_bias(self, states: Tensor, history: Tensor, choices: Choices) -> Tensor:
        """Score each mention by how it stands to the last two operands taken from the page."""
        assert self.relation_weights
        count = states.size(2)
        option, present = (
            part[:, None, None, len(SYMBOLS) :] for part in (choices.option, choices.available)
        )
        written = (history[..., None] == option) & present  # [b, k, positions, m]
        from_page = written.any(-1).cumsum(-1)
        since = from_page[..., -count:, None] - from_page[..., None, :]  # [b, k, t, positions]
        past = torch.ones_like(since[0, 0], dtype=torch.bool).tril(history.size(-1) - count)
        parts = []
        for back in 0, 1:
            operand = (((since == back) & past).float() @ written.float()).flatten(1, 2)  # [b, k * t, m]
            related = (operand @ choices.relations.flatten(2)).clamp(max=1)
            parts.append(related.view(*states.shape[:3], -1, _RELATIONS))
        parts.append(written.cumsum(2)[:, :, -count:, :, None].clamp(max=1).to(parts[0].dtype))
        return (torch.cat(parts, -1) @ self.relation_weights(states)[..., None]).squeeze(-1)
