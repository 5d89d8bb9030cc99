"""The LightningModule under all six models: batches, loss terms, schedule, prediction and storage."""

import math
import sys
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
import pytorch_lightning as pl
import safetensors
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from tqdm.auto import tqdm

from ltmm.config import ModelSettings
from ltmm.data.example import Dataset, Example
from ltmm.data.scores import FactScores, ScoredQuestions
from ltmm.errors import LtmmError, describe
from ltmm.files import atomic, read_versioned, write_versioned, writing
from ltmm.hardware import Hardware, exact_hardware, gather, rank, without_cudnn_attention, world_size
from ltmm.models import probe
from ltmm.models.batching import Batch, Grouping, Item, chunks, training_batches
from ltmm.models.delta import DELTA, load_delta, save_delta
from ltmm.models.encoder import Base, Encoder
from ltmm.models.features import ROLE
from ltmm.models.optimizer import MuonAdamW, rate_factor
from ltmm.models.tokens import FIRST_FEATURE, TOKEN_ID, Tokenized, pad

S = TypeVar("S", bound=ModelSettings)
P = TypeVar("P")
_PRECISIONS = ("32-true", "bf16-mixed", "16-mixed")
WEIGHTS, BASE = "model.safetensors", "base.json"
# What mixed-precision training holds for a parameter, and for one number of a layer's output.
_BYTES_PER_WEIGHT, _BYTES_PER_STATE = 16, 44

LossTerm = Callable[[Batch, Tensor], Tensor]
"""From a batch and the model's states to a loss."""


class Member(pl.LightningModule, ABC, Generic[S, P]):
    """A model with settings S that predicts a P for each question, given its facts' earlier scores."""

    masked_lm: ClassVar[bool] = False
    settings_type: ClassVar[type[ModelSettings]]
    metric: ClassVar[str]
    """The figure of `measure` that picks the best epoch."""

    def __init__(self, settings: S, saved: Path | None = None) -> None:
        super().__init__()
        self.settings = settings
        self.save_hyperparameters({"settings": settings.model_dump()})
        self.encoder = Encoder(settings, saved, self.masked_lm)
        self.seed = 0
        self.has_loaded_weights = False
        self.batch_size = settings.batch_size
        self.counts: Counter[str] = Counter()
        """What was cut or left out by the latest epoch or prediction."""
        self._judged: list[tuple[ScoredQuestions, list[P]]] = []
        # A callback cannot return a loss, so it registers one here, with its share of the total.
        self.loss_terms: dict[str, tuple[float, LossTerm]] = {}
        self.grouping: Grouping = chunks

    @abstractmethod
    def training_items(self, random: np.random.Generator) -> Sequence[Item]:
        """One epoch's inputs, drawn from `self.questions`, `self.labels` and `self.scores`."""

    @abstractmethod
    def prediction_items(self, questions: list[Tokenized], scores: list[FactScores]) -> Sequence[Item]: ...

    @abstractmethod
    def loss(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The model's own loss, and the states that other loss terms may read."""

    @abstractmethod
    def infer(self, batch: Batch) -> list[Any]:
        """An output for each item."""

    @abstractmethod
    def combine(self, question: Tokenized, outputs: list[tuple[Any, Any]]) -> P:
        """A question's prediction, from its items and their outputs."""

    @abstractmethod
    def measure(self, predictions: list[P], data: Dataset, scores: list[FactScores]) -> dict[str, float]:
        """The figures that are logged, as `valid_<name>` or `test_<name>`."""

    def collate(self, items: list[Any]) -> Batch:
        length = self.settings.max_tokens if self.settings.pad_to_max else None
        tokens, mask = pad([item.tokens for item in items], length)
        return Batch(items, {"tokens": tokens, "mask": mask})

    def tokenize(self, examples: list[Example]) -> list[Tokenized]:
        return [Tokenized(example, self.encoder.vocabulary, self.settings) for example in examples]

    def set_training_data(self, data: Dataset, scores: list[FactScores], seed: int) -> None:
        self.questions, self.labels, self.scores, self.seed = (
            self.tokenize(data.examples),
            data.labels,
            scores,
            seed,
        )

    def epoch_batches(self, epoch: int) -> list[list[Item]]:
        """Seeded by the epoch alone, as Lightning restores no random state when it resumes."""
        self.counts.clear()
        random = np.random.default_rng([self.seed, epoch])
        items = self.training_items(random)
        if self.settings.epoch_questions:
            usable = sorted({item.question for item in items})
            drawn = set(random.permutation(usable)[: self.settings.epoch_questions].tolist())
            items = [item for item in items if item.question in drawn]
        self.training_counts = dict(+self.counts)
        if not items:
            raise LtmmError(f"no training question is usable: {dict(self.counts)}")
        return training_batches(items, self.batch_size, random, not self.settings.pad_to_max, self.grouping)

    def fit_into(self, memory: float, inputs_per_item: int) -> int:
        """Halve the batches until training fits in so many bytes. Returns the steps per update."""
        config, settings = self.encoder.model.config, self.settings
        weights = _BYTES_PER_WEIGHT * sum(parameter.numel() for parameter in self.parameters())
        per_input = _BYTES_PER_STATE * settings.max_tokens * config.num_hidden_layers * self.encoder.width
        per_input *= inputs_per_item
        while self.batch_size % 2 == 0 and weights + self.batch_size * per_input > 0.9 * memory:
            self.batch_size //= 2
        return settings.accumulate * settings.batch_size // self.batch_size

    def setup(self, stage: str) -> None:
        if self.trainer.precision not in _PRECISIONS:
            raise LtmmError(f"the precision {self.trainer.precision} is not one of {', '.join(_PRECISIONS)}")

    def on_train_start(self) -> None:
        if self.settings.start_from and not self.has_loaded_weights:
            raise LtmmError(
                f"start_from={self.settings.start_from} works only in `ltmm train`. Set it to null, or fit "
                "a saved model: `ltmm.Ensemble(folder).members[name].model`"
            )

    def transfer_batch_to_device(self, batch: Any, device: torch.device, dataloader_idx: int) -> Any:
        return batch.to(device) if isinstance(batch, Batch) else batch

    def on_train_epoch_start(self) -> None:
        self.train()  # `from_pretrained` and prediction both leave dropout off.
        self.encoder.frozen = self.current_epoch < self.settings.frozen_epochs
        torch.manual_seed(
            np.random.SeedSequence([self.seed, self.current_epoch, rank()]).generate_state(1)[0]
        )

    def _hide_inputs(self, tokens: Tensor) -> None:
        share, tokenizer = self.settings.input_dropout, self.encoder.vocabulary.tokenizer
        ids, features = tokens[..., TOKEN_ID], tokens[..., FIRST_FEATURE:]
        is_word = features[..., ROLE] > 0
        ids.masked_fill_(is_word & (torch.rand_like(ids, dtype=torch.float) < share), tokenizer.mask_token_id)
        features.masked_fill_(torch.rand_like(features[:, :1], dtype=torch.float) < share, 0)

    def training_loss(self, batch: Batch) -> tuple[Tensor, Tensor]:
        if self.settings.input_dropout:
            self._hide_inputs(batch["tokens"])
        return self.loss(batch)

    def training_step(self, batch: Batch, batch_idx: int) -> Tensor:
        own, states = self.training_loss(batch)
        total = own * (1 - sum(share for share, _ in self.loss_terms.values()))
        for name, (share, term) in self.loss_terms.items():
            value = term(batch, states)
            total = total + share * value
            self.log(name, value, batch_size=len(batch.items))
        self.log("loss", own, prog_bar=True, on_epoch=True, batch_size=len(batch.items))
        return total

    def _schedule(self) -> Callable[[int], float]:
        """Over all that the Trainer will run. If that has no end, the rate stays at its peak."""
        trainer, settings = self.trainer, self.settings
        trainer.fit_loop.setup_data()
        steps = trainer.estimated_stepping_batches
        planned = steps if math.isfinite(steps) else settings.epochs * trainer.num_training_batches
        return lambda step: rate_factor(step, steps, warmup_steps=settings.warmup * planned)

    def configure_optimizers(self) -> Any:
        optimizer = MuonAdamW.of(self, self.settings, self.trainer.precision)
        scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, self._schedule())
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": scheduler, "interval": "step"}}

    def configure_gradient_clipping(
        self, optimizer: Any, gradient_clip_val: float | None = None, gradient_clip_algorithm: Any = None
    ) -> None:
        # Lightning's own clipping refuses a fused optimizer, even where nothing is scaled.
        by_value = gradient_clip_algorithm == "value"
        clip = torch.nn.utils.clip_grad_value_ if by_value else torch.nn.utils.clip_grad_norm_
        if limit := self.settings.clip if gradient_clip_val is None else gradient_clip_val:
            clip(self.parameters(), limit, foreach=True)

    @without_cudnn_attention()
    def _predict(self, examples: list[Example], scores: list[FactScores], parallel: bool) -> list[P]:
        """Validation and prediction both come here. Batches do not depend on the number of processes."""
        self.counts.clear()
        questions = self.tokenize(examples)
        items = self.prediction_items(questions, scores)
        order = sorted(range(len(items)), key=lambda i: len(items[i].tokens))
        batches = chunks(order, 2 * self.settings.batch_size)
        if parallel:
            batches = batches[rank() :: world_size()]
        outputs: dict[int, Any] = {}
        quiet = bool(rank()) or not sys.stdout.isatty() or len(batches) < 4
        for chosen in tqdm(batches, "Predicting", leave=False, disable=quiet):
            batch = self.collate([items[i] for i in chosen]).to(self.device)
            outputs.update(zip(chosen, self.infer(batch), strict=True))
        if parallel:
            outputs = {i: output for share in gather(outputs) for i, output in share.items()}
        grouped: list[list[tuple[Item, Any]]] = [[] for _ in examples]
        for i, item in enumerate(items):
            grouped[item.question].append((item, outputs[i]))
        return [self.combine(question, found) for question, found in zip(questions, grouped, strict=True)]

    def predict(self, examples: list[Example], scores: list[FactScores], hardware: Hardware) -> list[P]:
        """Without a Trainer."""
        self.to(hardware.device).eval()
        with torch.no_grad(), hardware.autocast():
            return self._predict(examples, scores, hardware.parallel)

    def predict_step(self, questions: ScoredQuestions, batch_idx: int = 0) -> list[P]:
        # Lightning's autocast would convert every weight again for each batch and each step of a beam.
        device = self.device.type
        dtype, is_mixed = torch.get_autocast_dtype(device), torch.is_autocast_enabled(device)
        with torch.autocast(device, dtype, is_mixed, cache_enabled=True):
            return self._predict(questions.examples, questions.scores, self.trainer.world_size > 1)

    def validation_step(self, questions: ScoredQuestions, batch_idx: int = 0) -> None:
        self._judged.append((questions, self.predict_step(questions)))

    def test_step(self, questions: ScoredQuestions, batch_idx: int = 0) -> None:
        self.validation_step(questions)

    def _log_measures(self, prefix: str) -> None:
        judged, self._judged = self._judged, []
        questions = sum((chunk for chunk, _ in judged), ScoredQuestions([], [], []))
        predictions = [prediction for _, found in judged for prediction in found]
        for name, value in self.measure(predictions, questions.dataset, questions.scores).items():
            self.log(f"{prefix}_{name}", value, prog_bar=name == self.metric, sync_dist=True)

    def on_validation_epoch_end(self) -> None:
        self._log_measures("valid")

    def on_test_epoch_end(self) -> None:
        self._log_measures("test")

    def answer_probe(self) -> dict[str, float]:
        """What these weights and this code make of the probe's question, on the device that holds them."""
        hardware = exact_hardware(self.device.type)
        was_training = self.training
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(0)  # A user's decoder may sample.
            output: Any = self.predict([probe.EXAMPLE], [probe.SCORES], hardware)[0]
        self.train(was_training)
        self.counts.clear()
        return probe.numbers(output)

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["encoder_base"] = self.encoder.base and self.encoder.base._asdict()

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.has_loaded_weights = True
        if base := checkpoint.get("encoder_base"):
            self.encoder.base = Base(**base)
        if checkpoint.get("lr_schedulers") == []:  # ltmm 0.1.0 set the rates by hand.
            checkpoint["lr_schedulers"] = [{"last_epoch": checkpoint["global_step"], "lr_lambdas": []}]

    @classmethod
    def load_from_checkpoint(  # type: ignore[override]
        cls, checkpoint_path: Path | str, map_location: Any = None, strict: bool | None = None, **changes: Any
    ) -> Self:
        """`changes` replace saved settings, as `beam=4` does. These are plain, so nothing is unpickled."""
        changes.pop("weights_only", None)
        checkpoint = torch.load(checkpoint_path, map_location="cpu", weights_only=True, mmap=True)
        settings = cls.settings_type.of(checkpoint[cls.CHECKPOINT_HYPER_PARAMS_KEY]["settings"] | changes)
        return super().load_from_checkpoint(
            checkpoint_path, map_location, strict=strict, weights_only=True, settings=settings
        )

    def weights(self) -> dict[str, Tensor]:
        return {name: tensor.to("cpu", copy=True) for name, tensor in self.state_dict().items()}

    def save(self, folder: Path, weights: dict[str, Tensor] | None = None) -> None:
        """Write all that `load` needs, so that prediction downloads nothing."""
        self._save_encoder(folder)
        with writing(folder / WEIGHTS), atomic(folder / WEIGHTS) as partial:
            save_file(weights or self.weights(), partial)

    def save_compact(self, folder: Path) -> None:
        """Write only what training changed, rounded. `load` then fetches the pretrained encoder."""
        pretrained = self._pretrained()
        self._save_encoder(folder)
        save_delta(folder, self.weights(), pretrained)

    def _save_encoder(self, folder: Path) -> None:
        self.encoder.save_architecture(folder)
        if self.encoder.base:
            write_versioned(folder / BASE, self.encoder.base._asdict())

    def _pretrained(self) -> dict[str, Tensor]:
        return {f"encoder.model.{name}": w for name, w in self.encoder.pretrained_weights().items()}

    def load_weights(self, folder: Path, strict: bool = True) -> None:
        """Without `strict`, takes just the parts that this model has in common with the saved one."""
        path = folder / (DELTA if (folder / DELTA).exists() else WEIGHTS)
        if path.name == DELTA or (folder / BASE).exists():
            base = read_versioned(folder / BASE, "revision")
            self.encoder.base = Base(base["revision"], base.get("checksum"))
        try:
            path.open("rb").close()  # safetensors calls a file that it may not read missing.
            weights = load_delta(folder, self._pretrained()) if path.name == DELTA else load_file(path)
            self.load_state_dict(weights, strict)
            self.has_loaded_weights = True
        except (OSError, RuntimeError, ValueError, safetensors.SafetensorError) as error:
            raise LtmmError(f"{path}: cannot be loaded: {describe(error)}") from error

    @classmethod
    def load(cls, settings: S, folder: Path) -> Self:
        member = cls(settings, saved=folder)
        member.load_weights(folder)
        return member
