"""The pipeline as a list of stages. They talk through files, so a new member reruns no other."""

import logging
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from ltmm.config import Config, GeneratorSettings, RetrieverSettings, dump_config, load_config
from ltmm.data.finqa import write_submission
from ltmm.data.sources import Sources, default_data
from ltmm.errors import LtmmError
from ltmm.evaluation.summary import summarize
from ltmm.files import read_versioned, versioned_text, write_versioned
from ltmm.hardware import Hardware, on_first
from ltmm.models.encoder import read_architecture
from ltmm.pipeline.builders import PROPOSALS, SPLIT, Builders, model_path, output_path
from ltmm.pipeline.models import CONFIDENCE, MODEL, probe_member
from ltmm.pipeline.run import CONFIG, METRICS, ORIGIN, Run, Stage, busy_seconds, digest
from ltmm.pipeline.schedule import run_stages
from ltmm.quiet import quiet_libraries

log = logging.getLogger(__name__)
Goal = Literal["split", "train", "submit"]


def _single(build: Callable[[Path], dict[str, Any] | None]) -> Callable[[Path], dict[str, Any]]:
    """A stage that one process does for all."""
    return lambda path: on_first(lambda: build(path)) or {}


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
        self.reads = config.reads()
        if unknown := [name for name in retrain if name not in self.reads]:
            raise LtmmError(f"no member {unknown[0]!r} to retrain; there are {', '.join(self.reads)}")
        self.hardware = Hardware(config.hardware)
        self.hardware.launch()
        folder = Path(data) if data else on_first(lambda: default_data(config.profile))
        self.sources = Sources(folder, config.extra_train)
        self.folder = Path(run) if run else Path("checkpoints", config.profile)
        self.ledger = Run(self.folder, redo, again=list(map(model_path, retrain))).read()
        stored_split = self.ledger.entries.get(SPLIT, {}).get("settings", {})
        self.config = config.continuing(stored_split.get("seed"))
        self.members: dict[str, RetrieverSettings | GeneratorSettings] = {
            **config.retrievers,
            **config.generators,
        }
        self.final = list(self.reads)[-1]

    @quiet_libraries()
    def run(self, goal: Goal = "submit") -> dict[str, Any]:
        """Do the stages that the goal still lacks. Returns the split for `split`, and else the metrics."""
        self.build = Builders(self.config, self.sources, self.folder)
        plan = self._plan(goal)
        with ExitStack() as stack:
            on_first(lambda: stack.enter_context(self.ledger.locked()))
            on_first(lambda: self._prepare(plan))
            run_stages(plan, self.ledger, self.hardware.workers())
            if goal == "split":
                return read_versioned(self.folder / SPLIT, "train", "valid")
            return on_first(self._metrics)

    def _prepare(self, plan: list[Stage]) -> None:
        """Refuse before any work is done or moved, and only then record the new settings."""
        # Asking for the split leaves the models alone, whatever their settings, unless it changes.
        only_split = len(plan) == 1
        affected = plan if only_split else self._plan("submit")
        for stage in affected:
            self.ledger.check(stage)
        for name, member in ({} if only_split else self.members).items():
            if not self.ledger.finished(model_path(name)):
                read_architecture(member)  # A mistyped encoder should not surface an hour from now.
        for stage in affected:
            self.ledger.supersede(stage)
        if not (only_split and self.ledger.finished(SPLIT)):
            if not self._has_config():
                self.ledger.write(CONFIG, dump_config(self.config))
            self.ledger.write(ORIGIN, versioned_text({"data": str(self.sources.folder.resolve())}))
        done = sum(self.ledger.finished(stage.name) for stage in plan)
        log.info("Run %s: %d of %d stages are finished already", self.folder, done, len(plan))

    def _has_config(self) -> bool:
        """Whether the run's file gives these settings already. It may hold the user's comments."""
        try:
            return load_config(self.folder / CONFIG) == self.config
        except LtmmError:
            return False

    def _plan(self, goal: Goal) -> list[Stage]:
        config = self.config
        settings = config.split.model_dump() | {"train and dev data": self.sources.fingerprints["labelled"]}
        if config.split.method == "adversarial":
            settings["test data"] = self.sources.fingerprints["test"]
        stages = [Stage(SPLIT, _single(self.build.split), (), settings, costly=True, editable=True)]
        if goal == "split":
            return stages
        for name in self.reads:
            if name == "reranker":
                needs = [SPLIT, model_path("lexical"), model_path(next(iter(config.generators)))]
                stages.append(
                    Stage(PROPOSALS, self.build.propose, needs, {"candidates": config.reranker.candidates})
                )
            training = replace(self._training_stage(name), probe=probe_member)
            stages += [training, self._prediction_stage("valid", name)]
        needs = [SPLIT, output_path("valid", "lexical"), output_path("valid", self.final)]
        stages.append(Stage(CONFIDENCE, _single(self.build.fit_confidence), needs, {"seed": config.seed}))
        name_final = _single(partial(write_versioned, content={"final": self.final}))
        stages.append(Stage(MODEL, name_final, [*map(model_path, self.reads), CONFIDENCE]))
        if goal == "submit":
            for split in self.sources.tests:
                stages += [self._prediction_stage(split, name) for name in self.reads]
                prefix = "" if split == "test" else f"{split}/"
                predictions = f"{prefix}predictions.json"
                write = _single(partial(self.build.write_predictions, split))
                stages.append(Stage(predictions, write, [output_path(split, self.final)]))
                archive = _single(partial(write_submission, predictions=self.folder / predictions))
                stages.append(Stage(f"{prefix}submission.zip", archive, [predictions]))
        return stages

    def _training_stage(self, name: str) -> Stage:
        config = self.config
        needs = [SPLIT, *(output_path("valid", source) for source in self.reads[name])]
        shared = {"seed": config.seed, "train and dev data": self.sources.fingerprints["labelled"]}
        if name == "lexical":
            settings = config.lexical.model_dump(exclude={"stacked"}) | shared | {"drills": config.drills}
            stage = Stage(model_path(name), _single(self.build.fit_lexical), needs, settings, costly=True)
            if config.extra_train:
                settings["extra_train"] = self.sources.fingerprints["extra"]
                stage.later_settings["extra_train without test pages"] = self.sources.extra_fingerprint()
            return stage
        if name == "stacker":
            return Stage(
                model_path(name), _single(self.build.fit_stacker), needs, {"stacked": config.lexical.stacked}
            )
        if name == "vote":
            return Stage(model_path(name), _single(self.build.fit_vote), needs, config.vote.model_dump())
        if name == "reranker":
            settings = {"trees": config.reranker.trees, "seed": config.seed}
            return Stage(model_path(name), _single(self.build.fit_reranker), [*needs, PROPOSALS], settings)
        member = self.members[name]
        settings = member.model_dump() | shared | {"precision": config.hardware.precision}
        if self.hardware.parallel:
            settings["processes"] = self.hardware.processes  # They multiply the batch size.
        if isinstance(member, GeneratorSettings):
            needs += [model_path(member.start_from)] if member.start_from else []
            settings["countercomp"] = config.countercomp.enabled and config.countercomp.model_dump()
        if Path(member.encoder).is_dir():
            settings["encoder's files"] = digest(Path(member.encoder))
        return Stage(
            model_path(name),
            partial(self.build.fit, member),
            [*needs, model_path("lexical")],
            settings,
            costly=True,
        )

    def _prediction_stage(self, split: str, name: str) -> Stage:
        needs = [model_path(name), *(output_path(split, source) for source in self.reads[name])]
        settings = {} if split == "valid" else {f"{split} data": self.sources.fingerprints[split]}
        return Stage(output_path(split, name), partial(self.build.predict, split, name), needs, settings)

    def _metrics(self) -> dict[str, Any]:
        """Computed afresh from the saved outputs. No stage reads the test labels."""
        labelled = {"valid": self.build.part("valid")}
        if self.ledger.finished("predictions.json") and (test := self.sources.test_labels()):
            labelled["test"] = test
        planned = {stage.name for stage in self._plan("submit")}
        entries = {
            name: entry
            for name, entry in self.ledger.entries.items()
            if name in planned and "seconds" in entry
        }
        metrics = {
            "profile": self.config.profile,
            "seed": self.config.seed,
            "adversarial": read_versioned(self.folder / SPLIT).get("adversarial"),
            **{
                split: summarize(self.build.outputs(split, list(self.reads)), data)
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
