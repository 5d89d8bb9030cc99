"""The contextual retriever: reads windows of n facts, and marks where supporting facts start and end."""

from pathlib import Path

import numpy as np
from torch import Tensor, nn

from ltmm.config import RetrieverSettings
from ltmm.models.batching import Batch
from ltmm.models.layers import Dropout
from ltmm.models.tokens import Tokenized
from ltmm.retrievers.base import FactItem, Retriever


def windows(facts: list[str], size: int) -> list[list[str]]:
    """Windows with a stride of half their size, until one reaches the end."""
    stride = size // 2
    return [facts[start : start + size] for start in range(0, max(len(facts) - size, 0) + stride, stride)]


def _fair_share(lengths: list[int], room: int) -> int:
    """The longest that a fact may be for all to fit. Short facts leave their room to long ones."""
    for done, length in enumerate(sorted(lengths)):
        if length * (len(lengths) - done) > room:
            return room // (len(lengths) - done)
        room -= length
    return max(lengths)


class ContextualRetriever(Retriever):
    def __init__(self, settings: RetrieverSettings, saved: Path | None = None) -> None:
        super().__init__(settings, saved)
        self.boundaries = nn.Sequential(Dropout(settings.dropout), nn.Linear(self.encoder.width, 2))

    def training_facts(self, shortlist: list[str], gold: list[str], random: np.random.Generator) -> list[str]:
        return list(dict.fromkeys(shortlist + gold))

    def items(self, index: int, question: Tokenized, facts: list[str]) -> list[FactItem]:
        items = []
        for window in windows(facts, self.settings.window):
            texts = [question.fact(question.positions[key]).tokens for key in window]
            room = self.settings.max_tokens - len(question.opening) - 1
            share = _fair_share([len(text) for text in texts], room)
            texts = [self.cut(text, share) for text in texts]
            edges = np.cumsum([len(question.opening), *map(len, texts)])
            tokens = np.concatenate([question.opening, *texts, self.encoder.vocabulary.separator])
            items.append(FactItem(index, tokens, window, np.column_stack([edges[:-1], edges[1:] - 1])))
        return items

    def forward(self, batch: Batch) -> Tensor:
        logits = self.boundaries(
            self.encoder(batch["tokens"], batch["mask"])
        )  # [batch, length, start and end]
        return logits.gather(1, batch["spans"])
