"""The one pointer: from a decoder's states to a distribution over the legal options.

Shapes: b questions, k beams, t program positions, m mentions, v options, d the decoder's width.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ltmm.generators.options import ROW_KIND, SYMBOL, Mention
from ltmm.models.batching import Batch
from ltmm.program.grammar import MAX_LENGTH, MAX_STEPS, NUMBER, RESULTS, ROW, STEP_LENGTH, SYMBOLS, legal_next
from ltmm.program.language import OPERATORS, TABLE

IMPOSSIBLE = -60.0
"""An illegal option's log-probability is below this."""
FIRST_RESULT = SYMBOL[RESULTS[0]]
_CLASSES = (*SYMBOLS, NUMBER, ROW)
# Finite even in half precision, so that a position without any legal option gives no NaN.
_ILLEGAL_LOGIT = -1e4
# Keeps the logarithm finite, and below `IMPOSSIBLE`.
_LEAST_SHARE = 1e-30
# One figure of two years is seldom further apart than this factor.
_SIMILAR_SIZE = 3
_OPERANDS_RECALLED = 2


class MentionRelations(NamedTuple):
    """How each mention stands to each other one, [b, m, m]. Stored weights depend on the order."""

    same_option: Tensor
    same_token: Tensor
    earlier_token: Tensor
    same_kind: Tensor
    same_fact: Tensor
    previous_fact: Tensor
    same_column: Tensor
    same_year: Tensor
    earlier_year: Tensor
    smaller: Tensor
    similar_size: Tensor


_RELATIONS = len(MentionRelations._fields)


class Choices(NamedTuple):
    """The symbols, followed by the mentions."""

    keys: Tensor  # [b, symbols + m, d]
    option: Tensor  # [b, symbols + m]
    grammar_class: Tensor  # [b, symbols + m]
    available: Tensor  # [b, symbols + m]
    embeddings: Tensor  # [b, v, d]
    relations: Tensor  # [b, m, m, relations]


def mention_field(batch: Batch, name: str) -> Tensor:
    """One whole-number field of every `Mention`, [b, m]."""
    return batch["mentions"][..., Mention._fields.index(name)]


def _relations(batch: Batch) -> Tensor:
    """A change reads along a row, a share down a column."""
    option, token, kind, fact, column, year = (
        mention_field(batch, name)[:, :, None]
        for name in ("option", "token", "kind", "fact", "column", "year")
    )
    size = batch["sizes"][:, :, None]
    dated = (year > 0) & (year.mT > 0)
    relations = MentionRelations(
        same_option=option == option.mT,
        same_token=token == token.mT,
        earlier_token=token < token.mT,
        same_kind=kind == kind.mT,
        same_fact=fact == fact.mT,
        previous_fact=fact + 1 == fact.mT,
        same_column=(column == column.mT) & (column > 0),
        same_year=dated & (year == year.mT),
        earlier_year=dated & (year < year.mT),
        smaller=size < size.mT,
        similar_size=(size < _SIMILAR_SIZE * size.mT) & (size.mT < _SIMILAR_SIZE * size),
    )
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
        # A weight per relation to each recalled operand, and one for having been written already.
        self.relation_weights = nn.Linear(width, _OPERANDS_RECALLED * _RELATIONS + 1) if relations else None
        legal = [[[c in legal_next(p, op) for c in _CLASSES] for op in OPERATORS] for p in range(MAX_LENGTH)]
        self.register_buffer("legal", torch.tensor(legal), persistent=False)
        self.register_buffer("needs_row", torch.tensor([s in TABLE for s in SYMBOLS]), persistent=False)

    def prepare(self, encoded: Tensor, batch: Batch) -> Choices:
        option, token, kind = (mention_field(batch, name) for name in ("option", "token", "kind"))
        present = batch["mention_mask"]
        mentions = encoded.take_along_dim(token[..., None], 1) + self.kinds[kind]
        mentions = mentions + self.mention(mentions)
        is_row = (kind == ROW_KIND) & present
        symbols = torch.arange(len(SYMBOLS), device=option.device).expand(len(option), -1)
        keys = torch.cat([self.symbols.expand(len(option), -1, -1), mentions], 1)
        option = torch.cat([symbols, option], 1)
        available = torch.cat([~self.needs_row | is_row.any(1, keepdim=True), present], 1)
        # [b, v, symbols + m]
        members = functional.one_hot(option, option.size(1)).mT * available[:, None].float()
        embeddings = members / members.sum(-1, keepdim=True).clamp(min=1) @ keys
        mention_class = torch.where(is_row, _CLASSES.index(ROW), _CLASSES.index(NUMBER))
        grammar_class = torch.cat([symbols, mention_class], 1)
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
        step_start = (positions - 1) // STEP_LENGTH * STEP_LENGTH
        # The history is one position behind. The clamps give the start and the padding some operator.
        operator = history[..., (step_start + 1).clamp(min=0)].clamp(max=len(OPERATORS) - 1)
        legal = self.legal[positions, operator].take_along_dim(choices.grammar_class[:, None, None], -1)
        shares = logits.masked_fill(~(legal & choices.available[:, None, None]), _ILLEGAL_LOGIT).softmax(-1)
        summed = torch.zeros_like(shares).scatter_add(
            -1, choices.option[:, None, None].expand_as(shares), shares
        )
        return summed.clamp(min=_LEAST_SHARE).log()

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
        for back in range(_OPERANDS_RECALLED):
            operand = (((since == back) & past).float() @ written.float()).flatten(1, 2)  # [b, k * t, m]
            related = (operand @ choices.relations.flatten(2)).clamp(max=1)
            parts.append(related.view(*states.shape[:3], -1, _RELATIONS))
        already_written = written.cumsum(2)[:, :, -count:, :, None].clamp(max=1)
        parts.append(already_written.to(parts[0].dtype))
        return (torch.cat(parts, -1) @ self.relation_weights(states)[..., None]).squeeze(-1)
