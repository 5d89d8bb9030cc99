"""The prompt retriever: a pretrained masked language model answers `yes` or `no` in the paper's template."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ltmm.config import RetrieverSettings
from ltmm.errors import LtmmError
from ltmm.models.batching import Batch
from ltmm.models.tokens import Tokenized
from ltmm.retrievers.base import FactItem, Retriever

# {fact} BEFORE_QUESTION {question} BEFORE_MASK {mask}.
BEFORE_QUESTION = "Question:"
BEFORE_MASK = "Is the relevant data of the problem in the previous article? The answer was"


class PromptRetriever(Retriever):
    masked_lm = True

    def __init__(self, settings: RetrieverSettings, saved: Path | None = None) -> None:
        super().__init__(settings, saved)
        vocabulary, model = self.encoder.vocabulary, self.encoder.model
        answers = [*vocabulary.ids("no"), *vocabulary.ids("yes")]
        if len(answers) != 2:
            raise LtmmError(f"encoder {settings.encoder}: `yes` and `no` must be one token each")
        self.middle = vocabulary.constant(vocabulary.ids(BEFORE_QUESTION))
        ending = [*vocabulary.ids(BEFORE_MASK), vocabulary.tokenizer.mask_token_id, *vocabulary.ids(".")]
        self.ending = np.concatenate([vocabulary.constant(ending), vocabulary.separator])
        self.mask_offset = len(self.ending) - len(vocabulary.ids(BEFORE_MASK))

        # Only two of the head's rows are needed, and only at the mask: the rest would outweigh the encoder.
        full = model.get_output_embeddings()
        rows = nn.Linear(full.in_features, 2)
        with torch.no_grad():
            rows.weight.copy_(full.weight[answers])
            rows.bias.copy_(torch.zeros(2) if full.bias is None else full.bias[answers])
        model.set_output_embeddings(rows)
        model.base_model.register_forward_hook(self._keep_mask)
        self.threshold = nn.Parameter(torch.zeros(1))

    def _keep_mask(self, module: nn.Module, inputs: Any, output: Any) -> None:
        output.last_hidden_state = output.last_hidden_state.take_along_dim(self._masks, 1)
        # A frozen encoder runs without gradients, and its head, which comes next, must still learn.
        torch.set_grad_enabled(self._is_learning)

    def items(self, index: int, question: Tokenized, facts: list[str]) -> list[FactItem]:
        template = np.concatenate([self.middle, question.question.tokens, self.ending])
        room = self.settings.max_tokens - len(template) - 1
        if room < 1:
            raise LtmmError(f"max_tokens={self.settings.max_tokens} leaves no room for a fact in the prompt")
        items = []
        for key in facts:
            text = self.cut(question.fact(question.positions[key]).tokens, room)
            tokens = np.concatenate([self.encoder.vocabulary.start, text, template])
            items.append(FactItem(index, tokens, [key], np.full((1, 2), len(tokens) - self.mask_offset)))
        return items

    def forward(self, batch: Batch) -> Tensor:
        self._masks, self._is_learning = batch["spans"][..., :1], torch.is_grad_enabled()
        no, yes = self.encoder(batch["tokens"], batch["mask"]).float().split(1, -1)  # [batch, 1, 1] each
        return yes - no - self.threshold
