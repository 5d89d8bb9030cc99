"""`ltmm split`, `train` and `submit`: check a run's stages, make the missing ones, and score the result."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ltmm.config import Config, dump_config, read_config
from ltmm.data.sources import Sources, default_data
from ltmm.errors import LtmmError
from ltmm.evaluation.summary import summarize
from ltmm.files import versioned_text
from ltmm.hardware import Hardware, on_first
from ltmm.layout import BLEND, CONFIG, METRICS, MODEL, ORIGIN, SPLIT, fold_path, model_path
from ltmm.models.encoder import read_architecture
from ltmm.pipeline.builders import Builders
from ltmm.pipeline.folds import JoiningBuilders, JoiningPlan, OneFoldPlan, fold_config
from ltmm.pipeline.run import Run, Stage, busy_seconds
from ltmm.pipeline.schedule import run_stages
from ltmm.pipeline.stages import Goal, StagePlan
from ltmm.pipeline.starting import adopting, source_member
from ltmm.quiet import quiet_libraries
from ltmm.registry import LOGGERS
from ltmm.training.plugins import make_callbacks

log = logging.getLogger(__name__)


class _Runner:
    """One run folder: a whole run, a fold, or the run that joins its folds."""

    def __init__(self, config: Config, sources: Sources, ledger: Run) -> None:
        self.ledger, self.sources, self.folder = ledger.read(), sources, ledger.folder
        self.config = config = config.continuing(ledger.entries.get(SPLIT, {}).get("settings", {}))
        self.folds: list[_Runner] = []
        if config.split.method != "kfold":
            self.plan = StagePlan(Builders(config, sources, self.folder))
        elif config.split.fold is not None:
            self.plan = OneFoldPlan(Builders(config, sources, self.folder))
        else:
            self.plan = JoiningPlan(JoiningBuilders(config, sources, self.folder))
            self.folds = [_fold_runner(config, sources, ledger, fold) for fold in range(config.split.folds)]
        self.build = self.plan.build

    def run(self, goal: Goal) -> dict[str, Any]:
        with ExitStack() as stack:
            on_first(lambda: stack.enter_context(self.ledger.locked()))
            on_first(lambda: self._prepare(goal))
            run_stages(self.plan.stages("split"), self.ledger, workers=1)
            if goal == "split":
                return self.build.split
            self._warn_of_seen_questions()
            for fold in self.folds:
                fold.run("train")
            run_stages(self.plan.stages(goal), self.ledger, self.build.hardware.workers())
            return on_first(self._metrics)

    def _check(self, stages: list[Stage]) -> None:
        for stage in stages:
            self.ledger.check(stage)

    def _supersede(self, stages: list[Stage]) -> None:
        for stage in stages:
            self.ledger.supersede(stage)

    def _check_members(self) -> None:
        """A mistyped encoder, class or argument should not surface an hour from now."""
        for logger in self.config.loggers:
            LOGGERS.resolve(logger.class_path)
        for name, member in self.config.members.items():
            if not self.ledger.finished(model_path(name)) or model_path(name) in self.ledger.again:
                member.family.resolve(member.kind)
                make_callbacks(member, self.config)
                read_architecture(member, source_member(name, self.config))
        if self.config.reranker.enabled and not self.ledger.finished(model_path("reranker")):
            self.build.earlier_reranker()

    def _prepare(self, goal: Goal) -> None:
        """Refuse before any work is done or moved, and only then record the new settings."""
        # Asking for the split leaves the models alone, whatever their settings, unless it changes.
        only_split = goal == "split"
        affected = self.plan.stages("split" if only_split else "submit")
        self._check(affected)
        if not only_split:
            for fold in self.folds:
                fold._check(fold.plan.stages("submit"))
            self._check_members()
            # All at once, or a kill would leave folds of the old training beside those of the new.
            for fold in self.folds:
                if fold.ledger.entries:
                    with fold.ledger.locked():
                        fold._supersede(fold.plan.stages("submit"))
            affected = self.plan.stages("submit")
        self._supersede(affected)
        if not (only_split and self.ledger.finished(SPLIT)):
            if not self._has_config():
                self.ledger.write(CONFIG, dump_config(self.config))
            self.ledger.write(ORIGIN, versioned_text({"data": str(self.sources.folder.resolve())}))
        wanted = self.plan.stages(goal)
        done = sum(self.ledger.finished(stage.name) for stage in wanted)
        log.info("Run %s: %d of %d stages are finished already", self.folder, done, len(wanted))

    def _has_config(self) -> bool:
        """Whether the run's file gives these settings already. It may hold the user's comments."""
        try:
            return read_config(self.folder / CONFIG) == self.config
        except LtmmError:
            return False

    def _warn_of_seen_questions(self) -> None:
        if not self.ledger.finished(MODEL) and (seen := self.build.seen_in_validation()):
            log.warning(
                "The model of start_from has trained on %d of the %d validation questions, so their scores "
                "are too high, and `ltmm blend` will refuse this run",
                seen,
                len(self.build.valid.examples),
            )

    def _finished_stages(self) -> dict[str, dict[str, Any]]:
        entries = {
            f"{fold_path(number)}/{name}": entry
            for number, fold in enumerate(self.folds)
            for name, entry in fold._finished_stages().items()
        }
        planned = {stage.name for stage in self.plan.stages("submit")}
        own = self.ledger.entries.items()
        return entries | {name: entry for name, entry in own if name in planned and "seconds" in entry}

    def _metrics(self) -> dict[str, Any]:
        """Computed afresh from the saved outputs. No stage reads the test labels."""
        labelled = {"valid": self.build.valid}
        if self.ledger.finished("predictions.json") and (test := self.sources.test_labels()):
            labelled["test"] = test
        entries = self._finished_stages()
        metrics = {
            "profile": self.config.profile,
            "seed": self.config.seed,
            "adversarial": self.build.split.get("adversarial"),
            **{
                split: summarize(self.build.outputs(split, list(self.build.reads)), data)
                for split, data in labelled.items()
            },
            "seconds": busy_seconds(entries.values()),
            "peak_memory_gb": max(entry["peak_memory_gb"] for entry in entries.values()),
            "stages": {
                name: {"seconds": entry["seconds"], **entry["details"]} for name, entry in entries.items()
            },
        }
        self.ledger.write(METRICS, versioned_text(metrics, indent=1))
        return metrics


def _fold_runner(config: Config, sources: Sources, above: Run, fold: int) -> _Runner:
    ledger = Run(above.folder / fold_path(fold), above.redo, above.again)
    return _Runner(fold_config(config, fold), sources, ledger)


class Pipeline:
    @quiet_libraries()
    def __init__(
        self,
        config: Config,
        data: Path | str | None = None,
        run: Path | str | None = None,
        redo: bool = False,
        retrain: Sequence[str] = (),
    ) -> None:
        """`retrain` names members to train again, with all that was built on them."""
        if unknown := [name for name in retrain if name not in config.reads()]:
            raise LtmmError(f"no member {unknown[0]!r} to retrain; there are {', '.join(config.reads())}")
        run = Path(run or Path("checkpoints", config.profile))
        self.config = adopting(config, run, retrains=redo or bool(retrain))
        Hardware(config.hardware).launch()
        folder = Path(data) if data else on_first(lambda: default_data(config.profile))
        self.sources = Sources(folder, config.extra_train)
        self._ledger = Run(run, redo, list(map(model_path, retrain)))
        fold = config.split.fold
        self.folder = self._ledger.folder if fold is None else self._ledger.folder / fold_path(fold)

    @quiet_libraries()
    def run(self, goal: Goal = "submit") -> dict[str, Any]:
        """Do the stages that the goal still lacks. Returns the split for `split`, and else the metrics."""
        if (self._ledger.folder / BLEND).exists():
            raise LtmmError(f"{self._ledger.folder}: holds a blend; name another --run")
        if goal == "submit" and not self.sources.tests:
            raise LtmmError(f"{self.sources.folder}: has no test.json to predict; `ltmm train` needs none")
        if (fold := self.config.split.fold) is None:
            return _Runner(self.config, self.sources, self._ledger).run(goal)
        return _fold_runner(self.config, self.sources, self._ledger, fold).run(goal)
