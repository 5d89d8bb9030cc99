"""What the three neural retrievers share: the shortlist, the loss, and the mean of a fact's scores."""

from abc import abstractmethod
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
from torch import Tensor
from torch.nn import functional

from ltmm.config import RetrieverSettings
from ltmm.data.example import Dataset
from ltmm.data.scores import FactScores, completed, top_facts
from ltmm.evaluation.metrics import retrieval
from ltmm.models.batching import Batch, Item
from ltmm.models.member import Member
from ltmm.models.tokens import Tokenized, pad


@dataclass
class FactItem(Item):
    facts: list[str]
    """The keys of the facts that this input scores."""
    spans: np.ndarray
    """The first and last token that each is read from."""
    gold: np.ndarray | None = None


class Retriever(Member[RetrieverSettings, FactScores]):
    settings_type = RetrieverSettings
    metric = "recall@3"

    @abstractmethod
    def items(self, index: int, question: Tokenized, facts: list[str]) -> list[FactItem]:
        """The inputs that score these facts, which come in page order."""

    @abstractmethod
    def forward(self, batch: Batch) -> Tensor:
        """Logits [batch, facts, parts]. A fact's score is the sum of its parts."""

    def training_facts(self, shortlist: list[str], gold: list[str], random: np.random.Generator) -> list[str]:
        others = [key for key in shortlist if key not in gold]
        return gold + [others[i] for i in random.permutation(len(others))[: self.settings.negatives]]

    def shortlist(self, scores: FactScores) -> list[str]:
        if self.settings.shortlist is None:
            return list(scores)
        ranked = top_facts(scores, self.settings.shortlist)
        floor = self.settings.shortlist_floor
        return ranked[:2] + [key for key in ranked[2:] if 1 / (1 + np.exp(-scores[key])) >= floor]

    def cut(self, tokens: np.ndarray, room: int) -> np.ndarray:
        self.counts["facts_cut"] += len(tokens) > room
        return tokens[:room]

    def _items(self, index: int, question: Tokenized, facts: list[str]) -> list[FactItem]:
        self.counts["questions_cut"] += question.question_is_cut
        return self.items(index, question, sorted(facts, key=question.positions.__getitem__)) if facts else []

    def training_items(self, random: np.random.Generator) -> list[FactItem]:
        items = []
        for index, (question, label, scores) in enumerate(
            zip(self.questions, self.labels, self.scores, strict=True)
        ):
            gold = [key for key in question.positions if key in label.facts]
            self.counts["gold_facts_not_on_page"] += len(label.facts) - len(gold)
            for item in self._items(
                index, question, self.training_facts(self.shortlist(scores), gold, random)
            ):
                item.gold = np.array([key in label.facts for key in item.facts], np.float32)
                items.append(item)
        return items

    def prediction_items(self, questions: list[Tokenized], scores: list[FactScores]) -> list[FactItem]:
        return [
            item for i, q in enumerate(questions) for item in self._items(i, q, self.shortlist(scores[i]))
        ]

    def collate(self, items: list[Any]) -> Batch:
        batch = super().collate(items)
        batch.tensors["spans"], batch.tensors["fact_mask"] = pad([item.spans for item in items])
        if items[0].gold is not None:
            batch.tensors["gold"], _ = pad([item.gold for item in items])
        return batch

    def loss(self, batch: Batch) -> tuple[Tensor, Tensor]:
        logits = self(batch).float()[batch["fact_mask"]]
        gold = batch["gold"][batch["fact_mask"]]
        return functional.binary_cross_entropy_with_logits(logits, gold[:, None].expand_as(logits)), logits

    def infer(self, batch: Batch) -> list[list[float]]:
        return self(batch).float().sum(-1).tolist()

    def combine(self, question: Tokenized, outputs: list[tuple[FactItem, list[float]]]) -> FactScores:
        found: dict[str, list[float]] = {}
        for item, logits in outputs:
            for key, logit in zip(item.facts, logits, strict=False):
                found.setdefault(key, []).append(logit)
        return {key: round(fmean(logits), 4) for key, logits in found.items()}

    def measure(
        self, predictions: list[FactScores], data: Dataset, scores: list[FactScores]
    ) -> dict[str, float]:
        ranked = [completed(own, lexical) for own, lexical in zip(predictions, scores, strict=True)]
        return retrieval(ranked, data.labels)
