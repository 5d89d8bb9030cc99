"""The LightningDataModules. Each model has its own tokens and batches, so they ask the one being run."""

import math
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pytorch_lightning as pl

from ltmm.config import LexicalSettings, SplitSettings
from ltmm.data.example import Dataset
from ltmm.data.finqa import read_examples
from ltmm.data.scores import ScoredQuestions
from ltmm.data.sources import Sources
from ltmm.errors import LtmmError
from ltmm.models.batching import Batch
from ltmm.models.member import Member
from ltmm.retrievers.lexical import LexicalRetriever
from ltmm.split import make_split, select, training_data


class TrainingBatches:
    """This process's share of the batches, drawn afresh for each epoch.

    A schedule needs epochs of one length, and DDP as many steps in each process. So an epoch that comes out
    shorter than the first repeats its early batches, and a longer one loses its last.
    """

    def __init__(self, member: Member[Any, Any]) -> None:
        self.member = member
        self.steps = math.ceil(len(member.epoch_batches(0)) / member.trainer.world_size)

    def __len__(self) -> int:
        return self.steps

    def __iter__(self) -> Iterator[Batch]:
        # As a generator, this runs when the first batch is wanted. Only then is a resumed epoch known.
        trainer: Any = self.member.trainer
        batches = self.member.epoch_batches(0 if trainer.overfit_batches else trainer.current_epoch)
        for step in range(self.steps):
            position = trainer.global_rank + step * trainer.world_size
            yield self.member.collate(batches[position % len(batches)])


@dataclass
class QuestionChunks:
    """Whole questions, in order. Each process gets them all, and the model divides the work.

    Lightning's own sampler would pad a process's share with repeats, which would then be scored twice.
    """

    questions: ScoredQuestions
    size: int

    def __len__(self) -> int:
        return math.ceil(len(self.questions.examples) / self.size)

    def __iter__(self) -> Iterator[ScoredQuestions]:
        for start in range(0, len(self.questions.examples), self.size):
            yield self.questions[start : start + self.size]


class ScoredDataModule(pl.LightningDataModule):
    """Questions whose facts have their scores already, under `train`, `valid`, `test` and `predict`."""

    def __init__(
        self, parts: Mapping[str, ScoredQuestions], seed: int | None = None, questions_per_step: int = 128
    ) -> None:
        """`seed` draws the batches and the dropout. By default it is that of `seed_everything`."""
        super().__init__()
        self.parts, self.seed, self.questions_per_step = dict(parts), seed, questions_per_step

    def part(self, name: str) -> ScoredQuestions:
        if name not in self.parts:
            raise LtmmError(f"the data module has no {name} questions")
        return self.parts[name]

    @property
    def _member(self) -> Any:
        assert self.trainer
        return self.trainer.lightning_module

    def setup(self, stage: str) -> None:
        if stage == "fit" and self.trainer:
            train = self.part("train")
            seed = int(os.environ.get("PL_GLOBAL_SEED", 0)) if self.seed is None else self.seed
            self._member.set_training_data(train.dataset, train.scores, seed)

    def train_dataloader(self) -> TrainingBatches:
        return TrainingBatches(self._member)

    def val_dataloader(self) -> QuestionChunks:
        return QuestionChunks(self.part("valid"), self.questions_per_step)

    def test_dataloader(self) -> QuestionChunks:
        return QuestionChunks(self.part("test"), self.questions_per_step)

    def predict_dataloader(self) -> QuestionChunks:
        return QuestionChunks(self.part("predict"), self.questions_per_step)


class FinQADataModule(ScoredDataModule):
    """A folder of FinQA-format files, or one labelled file. The lexical retriever scores their facts."""

    def __init__(
        self,
        data: Path | str,
        split: Mapping[str, Any] | SplitSettings | None = None,
        lexical: Mapping[str, Any] | LexicalSettings | None = None,
        drills: int = 0,
        predict: Path | str | None = None,
        seed: int | None = None,
        questions_per_step: int = 128,
    ) -> None:
        """`split`, `lexical` and `drills` are the pipeline's settings. `predict` replaces the test file."""
        super().__init__({}, seed, questions_per_step)
        self.sources, self.drills, self.to_predict = Sources(Path(data)), drills, predict
        self.split_settings = SplitSettings.of(split)
        self.lexical_settings = LexicalSettings.of(lexical)
        if self.split_settings.method == "kfold" and self.split_settings.fold is None:
            raise LtmmError("one Trainer fits one model: with the method kfold, give its fold too")

    @cached_property
    def split(self) -> dict[str, Any]:
        """The `train` and `valid` ids."""
        return make_split(self.sources, self.split_settings)

    @cached_property
    def _trained(self) -> tuple[LexicalRetriever, ScoredQuestions]:
        seed = self.split_settings.seed
        train = training_data(self.sources, self.split, self.drills, seed)
        retriever, out_of_fold = LexicalRetriever.fit(train, self.lexical_settings, seed)
        return retriever, ScoredQuestions(train.examples, out_of_fold, train.labels)

    def _held_out(self, name: str) -> Dataset:
        if name == "valid":
            return select(self.sources, self.split["valid"])
        if name == "predict":
            return Dataset(read_examples(self.to_predict or self.sources.path("test")), [])
        if test := self.sources.test_labels():
            return test
        raise LtmmError(f"{self.sources.folder}: has no labelled test file; use predict or validate")

    def part(self, name: str) -> ScoredQuestions:
        retriever, self.parts["train"] = self._trained
        if name not in self.parts:
            data = self._held_out(name)
            self.parts[name] = ScoredQuestions(data.examples, retriever.predict(data.examples), data.labels)
        return self.parts[name]
