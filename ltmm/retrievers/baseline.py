"""The baseline retriever: a binary classifier on the question and one fact."""

from pathlib import Path

import numpy as np
from torch import Tensor, nn

from ltmm.config import RetrieverSettings
from ltmm.models.batching import Batch
from ltmm.models.layers import Dropout
from ltmm.models.tokens import Tokenized
from ltmm.retrievers.base import FactItem, Retriever


class BaselineRetriever(Retriever):
    def __init__(self, settings: RetrieverSettings, saved: Path | None = None) -> None:
        super().__init__(settings, saved)
        self.classifier = nn.Sequential(Dropout(settings.dropout), nn.Linear(self.encoder.width, 1))

    def items(self, index: int, question: Tokenized, facts: list[str]) -> list[FactItem]:
        separator = self.encoder.vocabulary.separator
        room = self.settings.max_tokens - len(question.opening) - 1
        texts = (self.cut(question.fact(question.positions[key]).tokens, room) for key in facts)
        return [
            FactItem(index, np.concatenate([question.opening, text, separator]), [key], np.zeros((1, 2), int))
            for key, text in zip(facts, texts, strict=True)
        ]

    def forward(self, batch: Batch) -> Tensor:
        return self.classifier(self.encoder(batch["tokens"], batch["mask"])[:, :1])
