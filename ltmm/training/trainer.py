"""The one Trainer factory, with selection on validation data and resumption."""

import logging
import math
import signal
import sys
import time
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
import torch
from pytorch_lightning.callbacks import Checkpoint, ProgressBar, TQDMProgressBar
from pytorch_lightning.loggers import CSVLogger, Logger, WandbLogger
from pytorch_lightning.plugins.environments import LightningEnvironment
from pytorch_lightning.strategies import DDPStrategy
from pytorch_lightning.utilities.exceptions import SIGTERMException

from ltmm.errors import LtmmError
from ltmm.files import atomic, writing
from ltmm.hardware import Hardware, on_first, without_cudnn_attention
from ltmm.models.member import Member
from ltmm.models.probe import OTHER_CODE, agree
from ltmm.quiet import quiet_libraries

log = logging.getLogger(__name__)
RESUME = "resume.ckpt"
_LOGGED_DIGITS = 6  # Lightning keeps a figure in fp32.


class KeepBest(pl.Callback):
    """After each epoch: keep the weights if they are the best yet, and save a point to resume from.

    Unlike ModelCheckpoint it writes safetensors with the tokenizer, which is all that prediction needs.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.history: list[float] = []
        self.seconds = 0.0
        """Spent on training steps, without validation or saving."""
        self._judged: dict[str, torch.Tensor] | None = None
        self._unsaved: dict[str, torch.Tensor] | None = None
        self._saved_at = time.monotonic()

    def on_train_epoch_start(self, trainer: pl.Trainer, member: Any) -> None:
        self._started = time.monotonic()

    def on_validation_start(self, trainer: pl.Trainer, member: Any) -> None:
        self.seconds += time.monotonic() - self._started
        if not torch.nn.utils.get_total_norm(list(member.parameters()), math.inf).isfinite():
            raise LtmmError(f"{self.folder}: training diverged; lower encoder_lr and head_lr")

    def on_validation_batch_start(
        self, trainer: pl.Trainer, member: Any, batch: Any, batch_idx: int, dataloader_idx: int = 0
    ) -> None:
        # Only now are the weights those that are judged, if a callback swaps an average in.
        if member.settings.keep == "best" and self._judged is None:
            self._judged = member.weights()

    def _save_weights(self, member: Any) -> None:
        if self._unsaved:
            on_first(lambda: member.save(self.folder, self._unsaved))
        self._unsaved, self._saved_at = None, time.monotonic()

    def on_train_epoch_end(self, trainer: pl.Trainer, member: Any) -> None:
        value = round(trainer.callback_metrics[f"valid_{member.metric}"].item(), _LOGGED_DIGITS)
        self.history.append(value)
        log.info(
            "  %s, epoch %d/%d: validation %s %.2f%%",
            self.folder.name,
            len(self.history),
            trainer.max_epochs,
            member.metric,
            100 * value,
        )
        if value >= max(self.history):
            self._unsaved = self._judged
        self._judged = None
        # On a fast GPU, writing a large model takes as long as an epoch: wait a second per million weights.
        wait = sum(parameter.numel() for parameter in member.parameters()) // 10**6
        is_last = len(self.history) == member.settings.epochs
        if not is_last and on_first(lambda: time.monotonic() - self._saved_at >= wait):
            self._save_weights(member)
            trainer.save_checkpoint(self.folder / RESUME)

    def on_train_end(self, trainer: pl.Trainer, member: Any) -> None:
        if member.settings.keep == "last":
            self._unsaved = member.weights()
        self._save_weights(member)

    def on_save_checkpoint(self, trainer: pl.Trainer, member: Any, checkpoint: dict[str, Any]) -> None:
        checkpoint["probe"] = member.answer_probe()

    def state_dict(self) -> dict[str, Any]:
        return {"history": self.history, "seconds": self.seconds}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.history, self.seconds = state_dict["history"], state_dict["seconds"]


class AtomicCheckpoints(pl.plugins.TorchCheckpointIO):
    """Lightning writes to the system's temporary folder first, and a move from there may not be atomic."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        with writing(path), atomic(Path(path)) as partial, partial.open("wb") as file:
            torch.save(checkpoint, file)


def _check_resumable(member: Member[Any, Any], resume: Path) -> None:
    advice = "remove it to train this member from its first epoch"
    if not zipfile.is_zipfile(resume):
        raise LtmmError(f"{resume}: is damaged; {advice}")
    checkpoint = torch.load(resume, map_location="cpu", weights_only=True, mmap=True)
    try:
        # Under weight averaging, the probe was answered by the weights in training.
        member.load_state_dict(checkpoint.get("current_model_state", checkpoint["state_dict"]))
    except RuntimeError as error:
        raise LtmmError(f"{resume}: its weights do not fit the model's code; {advice}") from error
    if "probe" in checkpoint and not agree(checkpoint["probe"], member.answer_probe()):
        raise LtmmError(f"{resume}: {OTHER_CODE}; {advice}")


@quiet_libraries()
@without_cudnn_attention()
def fit(
    member: Member[Any, Any],
    data: pl.LightningDataModule,
    folder: Path,
    hardware: Hardware,
    callbacks: Sequence[pl.Callback] = (),
    loggers: Sequence[Logger] = (),
) -> dict[str, Any]:
    """Train a member, and leave its best epoch in `folder`."""
    resume = folder / RESUME
    if resume.exists():
        _check_resumable(member, resume)
        log.info("  resuming from %s", resume)
    # A callback that encodes samples of its own says how many.
    inputs_per_item = max((getattr(callback, "inputs_per_item", 1) for callback in callbacks), default=1)
    best = KeepBest(folder)
    # In a log file, a bar is redrawn as a new line each time.
    bar = TQDMProgressBar(refresh_rate=1 if sys.stdout.isatty() else 0)
    has_bar = any(isinstance(callback, ProgressBar) for callback in callbacks)
    # One process is no cluster, whatever job it runs in. Lightning would read the job's tasks as its own.
    environment = [] if hardware.parallel else [LightningEnvironment()]
    trainer = pl.Trainer(
        accelerator=hardware.accelerator,
        devices=hardware.devices,
        num_nodes=hardware.nodes,
        # Frozen epochs leave the encoder without gradients.
        strategy=DDPStrategy(find_unused_parameters=True) if hardware.parallel else "auto",
        precision=hardware.precision,
        max_epochs=member.settings.epochs,
        accumulate_grad_batches=member.fit_into(hardware.memory(), inputs_per_item),
        num_sanity_val_steps=0,
        inference_mode=False,  # Under it, autocast keeps no converted weights.
        callbacks=[*callbacks, best] if has_bar else [*callbacks, best, bar],
        plugins=[AtomicCheckpoints(), *environment],
        logger=[CSVLogger(folder, name="logs"), *loggers],
        log_every_n_steps=10,
        enable_checkpointing=any(isinstance(callback, Checkpoint) for callback in callbacks),
        enable_model_summary=False,
        default_root_dir=folder,
    )
    if hardware.parallel:
        # Lightning's SIGTERM handler broadcasts while the others are in another collective, and all hang.
        trainer._signal_connector.register_signal_handlers = lambda: None  # type: ignore[method-assign]
    try:
        trainer.fit(member, datamodule=data, ckpt_path=resume if resume.exists() else None, weights_only=True)
    except torch.OutOfMemoryError as error:
        raise LtmmError(
            f"{folder}: the GPU's memory ran out; set hardware.workers=1, or lower batch_size"
        ) from error
    except SIGTERMException:
        sys.exit(128 + signal.SIGTERM)  # Lightning's own exit status is that of success.
    except SystemExit as error:
        raise KeyboardInterrupt from error  # Which Lightning has turned into an exit.
    for logger in loggers:
        if isinstance(logger, WandbLogger):
            logger.experiment.finish()  # Lightning leaves it open, and the next member would log into it.
    on_first(lambda: resume.unlink(missing_ok=True))
    return {
        f"valid_{member.metric}": best.history,
        "counts": member.training_counts,
        "batch_size": member.batch_size,
        "training_seconds": round(best.seconds, 1),
    }
