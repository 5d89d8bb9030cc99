"""The pipeline as a list of stages. They talk through files, so a new member reruns no other."""

import logging
import zlib
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, Literal

import torch

from ltmm.config import Config, GeneratorSettings, RetrieverSettings, dump_config
from ltmm.countercomp.callback import CounterComp
from ltmm.data.drills import make_drills
from ltmm.data.example import Dataset, Example
from ltmm.data.finqa import write_submission
from ltmm.data.scores import FactScores, read_outputs, write_outputs
from ltmm.errors import LtmmError
from ltmm.evaluation.summary import summarize
from ltmm.evaluation.tables import describe_counts
from ltmm.files import read_versioned, write_text, write_versioned
from ltmm.generators.reranker import Reranker
from ltmm.generators.vote import Vote
from ltmm.pipeline.models import KINDS, MODEL, SavedMember, describe_member, save_predictions
from ltmm.pipeline.run import CONFIG, METRICS, Run, Stage, digest
from ltmm.pipeline.sources import Sources, default_data
from ltmm.retrievers.lexical import LexicalRetriever
from ltmm.retrievers.stacker import Stacker
from ltmm.split import make_split
from ltmm.training.encoder import read_architecture
from ltmm.training.hardware import Hardware, on_first, rare_collections
from ltmm.training.trainer import fit

log = logging.getLogger(__name__)
SPLIT = "split.json"
OUT_OF_FOLD = "train_scores.json"
PROPOSALS = "outputs/train/proposals.json"
Goal = Literal["split", "train", "submit"]


def _model(name: str) -> str:
    return f"models/{name}"


def _output(split: str, name: str) -> str:
    return f"outputs/{split}/{name}.json"


def _single(build: Callable[[Path], dict[str, Any] | None]) -> Callable[[Path], dict[str, Any]]:
    """A stage that one process does for all."""
    return lambda path: on_first(lambda: build(path)) or {}


class Pipeline:
    def __init__(
        self,
        config: Config,
        data: Path | str | None = None,
        run: Path | str | None = None,
        redo: bool = False,
    ) -> None:
        self.config = config
        self.hardware = Hardware(config.hardware)
        self.hardware.launch()
        self.sources = Sources(Path(data) if data else on_first(lambda: default_data(config.profile)))
        self.folder = Path(run) if run else Path("checkpoints", config.profile)
        self.ledger = Run(self.folder, redo)
        self.members: dict[str, RetrieverSettings | GeneratorSettings] = {
            **config.retrievers,
            **config.generators,
        }
        self.reads = {
            "lexical": [],
            **{name: ["lexical"] for name in config.retrievers},
            "stacker": ["lexical", *config.retrievers],
            **{name: ["stacker"] for name in config.generators},
            "vote": list(config.generators),
        }
        """The members in order, each with those whose outputs it reads."""
        if config.reranker.enabled:
            self.reads["reranker"] = ["lexical", "vote"]
        self.final = list(self.reads)[-1]

    def run(self, goal: Goal = "submit") -> dict[str, Any]:
        """Do the stages that the goal still lacks. Returns the split for `split`, and else the metrics."""
        plan = self._plan(goal)
        self._parts: dict[str, Dataset] = {}
        with ExitStack() as stack, rare_collections():
            on_first(lambda: stack.enter_context(self.ledger.locked()))
            on_first(lambda: self._prepare(plan))
            for stage in plan:
                if on_first(partial(self.ledger.start, stage)):
                    log.info("Making %s", stage.name)
                    on_first(partial(self.ledger.finish, stage, stage.build(self.folder / stage.name)))
            if goal == "split":
                return read_versioned(self.folder / SPLIT)
            return on_first(self._metrics)

    def _prepare(self, plan: list[Stage]) -> None:
        """Refuse before any work is done or moved, and only then record the new settings."""
        # Asking for the split leaves the models alone, whatever their settings, unless it changes.
        only_split = len(plan) == 1
        affected = plan if only_split else self._plan("submit")
        for stage in affected:
            self.ledger.check(stage)
        for name, member in ({} if only_split else self.members).items():
            if not self.ledger.finished(_model(name)):
                read_architecture(member)  # A mistyped encoder should not surface an hour from now.
        for stage in affected:
            self.ledger.supersede(stage)
        if not (only_split and self.ledger.finished(SPLIT)):
            write_text(self.folder / CONFIG, dump_config(self.config))
        done = sum(self.ledger.finished(stage.name) for stage in plan)
        log.info("Run %s: %d of %d stages are finished already", self.folder, done, len(plan))

    def _plan(self, goal: Goal) -> list[Stage]:
        config = self.config
        settings = config.split.model_dump() | {
            "seed": config.seed,
            "train and dev data": self.sources.fingerprints["labelled"],
        }
        if config.split.method == "adversarial":
            settings["test data"] = self.sources.fingerprints["test"]
        stages = [Stage(SPLIT, _single(self._split), (), settings, costly=True, editable=True)]
        if goal == "split":
            return stages
        for name in self.reads:
            if name == "reranker":
                needs = [SPLIT, _model("lexical"), _model(next(iter(config.generators)))]
                stages.append(
                    Stage(PROPOSALS, self._propose, needs, {"candidates": config.reranker.candidates})
                )
            stages += [self._training_stage(name), self._prediction_stage("valid", name)]
        name_final = _single(partial(write_versioned, content={"final": self.final}))
        stages.append(Stage(MODEL, name_final, [_model(name) for name in self.reads]))
        if goal == "submit":
            for split in self.sources.tests:
                stages += [self._prediction_stage(split, name) for name in self.reads]
                prefix = "" if split == "test" else f"{split}/"
                predictions = f"{prefix}predictions.json"
                write = _single(partial(self._write_predictions, split))
                stages.append(Stage(predictions, write, [_output(split, self.final)]))
                archive = _single(partial(write_submission, predictions=self.folder / predictions))
                stages.append(Stage(f"{prefix}submission.zip", archive, [predictions]))
        return stages

    def _training_stage(self, name: str) -> Stage:
        config = self.config
        needs = [SPLIT, *(_output("valid", source) for source in self.reads[name])]
        shared = {"seed": config.seed, "train and dev data": self.sources.fingerprints["labelled"]}
        if name == "lexical":
            settings = config.lexical.model_dump(exclude={"stacked"}) | shared | {"drills": config.drills}
            return Stage(_model(name), _single(self._fit_lexical), needs, settings, costly=True)
        if name == "stacker":
            return Stage(_model(name), _single(self._fit_stacker), needs, {"stacked": config.lexical.stacked})
        if name == "vote":
            return Stage(_model(name), _single(self._fit_vote), needs, config.vote.model_dump())
        if name == "reranker":
            settings = {"trees": config.reranker.trees, "seed": config.seed}
            return Stage(_model(name), _single(self._fit_reranker), [*needs, PROPOSALS], settings)
        member = self.members[name]
        settings = member.model_dump() | shared | {"precision": config.hardware.precision}
        if self.hardware.parallel:
            settings["processes"] = self.hardware.processes  # They multiply the batch size.
        if isinstance(member, GeneratorSettings):
            needs += [_model(member.start_from)] if member.start_from else []
            settings["countercomp"] = config.countercomp.enabled and config.countercomp.model_dump()
        if Path(member.encoder).is_dir():
            settings["encoder's files"] = digest(Path(member.encoder))
        return Stage(
            _model(name), partial(self._fit, member), [*needs, _model("lexical")], settings, costly=True
        )

    def _prediction_stage(self, split: str, name: str) -> Stage:
        needs = [_model(name), *(_output(split, source) for source in self.reads[name])]
        settings = {} if split == "valid" else {f"{split} data": self.sources.fingerprints[split]}
        return Stage(_output(split, name), partial(self._predict, split, name), needs, settings)

    def _part(self, part: str) -> Dataset:
        if part not in self._parts:
            path = self.folder / SPLIT
            ids = read_versioned(path)[part]
            try:
                data = self.sources.labelled.select(ids)
            except KeyError as error:
                raise LtmmError(f"{path}: the id {error} is in neither train nor dev") from error
            drills = self.config.drills if part == "train" else 0
            self._parts[part] = data + make_drills(data.examples, drills, self.config.seed)
        return self._parts[part]

    def _examples(self, split: str) -> list[Example]:
        return self._part(split).examples if split == "valid" else self.sources.tests[split]

    def _outputs(self, split: str, names: list[str]) -> dict[str, list[Any]]:
        examples = self._examples(split)
        return {name: read_outputs(self.folder / _output(split, name), examples) for name in names}

    def _out_of_fold(self, train: Dataset) -> list[FactScores]:
        return read_outputs(self.folder / _model("lexical") / OUT_OF_FOLD, train.examples)

    def _split(self, path: Path) -> None:
        train, dev, test = self.sources.train.examples, self.sources.dev.examples, self.sources.tests["test"]
        write_versioned(path, make_split(train, dev, test, self.config.split, self.config.seed), indent=1)

    def _fit_lexical(self, folder: Path) -> None:
        train = self._part("train")
        model, out_of_fold = LexicalRetriever.fit(train, self.config.lexical, self.config.seed)
        model.save(folder)
        write_outputs(folder / OUT_OF_FOLD, train.examples, out_of_fold)
        describe_member(folder, "lexical", [])

    def _fit_stacker(self, folder: Path) -> None:
        reads = self.reads["stacker"]
        members = reads if self.config.lexical.stacked else reads[1:]
        Stacker.fit(members, self._outputs("valid", reads), self._part("valid").labels).save(folder)
        describe_member(folder, "stacker", reads)

    def _fit_vote(self, folder: Path) -> None:
        Vote.fit(self.config.vote.by, self._outputs("valid", self.reads["vote"]), self._part("valid")).save(
            folder
        )
        describe_member(folder, "vote", self.reads["vote"])

    def _propose(self, path: Path) -> dict[str, Any]:
        train = self._part("train")
        member = SavedMember(self.folder / _model(next(iter(self.config.generators))), self.hardware)
        member.model.settings = member.model.settings.model_copy(
            update={"beam": self.config.reranker.candidates}
        )
        candidates = member.predict(train.examples, {"stacker": self._out_of_fold(train)})
        on_first(lambda: write_outputs(path, train.examples, candidates))
        return {}

    def _fit_reranker(self, folder: Path) -> None:
        train, reads = self._part("train"), self.reads["reranker"]
        proposals = read_outputs(self.folder / PROPOSALS, train.examples)
        reranker = Reranker.fit(
            train, self._out_of_fold(train), proposals, self.config.reranker, self.config.seed
        )
        reranker.calibrate(self._part("valid"), *self._outputs("valid", reads).values())
        reranker.save(folder)
        describe_member(folder, "reranker", reads)

    def _fit(self, settings: RetrieverSettings | GeneratorSettings, folder: Path) -> dict[str, Any]:
        name, train = folder.name, self._part("train")
        seed = zlib.crc32(f"{self.config.seed} {name}".encode())
        torch.manual_seed(seed)
        member = KINDS[settings.kind](settings)
        if isinstance(settings, GeneratorSettings) and settings.start_from:
            member.load_weights(self.folder / _model(settings.start_from), strict=False)
        member.set_training_data(train, self._out_of_fold(train), seed)
        [scores] = self._outputs("valid", self.reads[name]).values()
        callbacks = [CounterComp(self.config.countercomp)] if name in self.config.generators else []
        details = fit(
            member, self._part("valid"), scores, folder, self.hardware, callbacks, self.config.loggers
        )
        on_first(lambda: describe_member(folder, settings.kind, self.reads[name], settings.model_dump()))
        if counts := details["counts"]:
            log.info("  in the last epoch: %s", describe_counts(counts))
        return details | {"hardware": self.hardware.describe()}

    def _predict(self, split: str, name: str, path: Path) -> dict[str, Any]:
        examples, member = self._examples(split), SavedMember(self.folder / _model(name), self.hardware)
        results = member.predict(examples, self._outputs(split, member.reads))
        on_first(lambda: write_outputs(path, examples, results))
        if member.counts:
            log.info("  %s", describe_counts(member.counts))
        return {"counts": dict(member.counts)}

    def _write_predictions(self, split: str, path: Path) -> None:
        save_predictions(
            path,
            self._examples(split),
            [found[0] for found in self._outputs(split, [self.final])[self.final]],
        )

    def _metrics(self) -> dict[str, Any]:
        """Computed afresh from the saved outputs. The test labels are read here and nowhere else."""
        labelled = {"valid": self._part("valid")}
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
                split: summarize(self._outputs(split, list(self.reads)), data)
                for split, data in labelled.items()
            },
            "seconds": round(sum(entry["seconds"] for entry in entries.values()), 1),
            "peak_memory_gb": max(entry["peak_memory_gb"] for entry in entries.values()),
            "stages": {
                name: {"seconds": entry["seconds"], **entry["details"]} for name, entry in entries.items()
            },
        }
        write_versioned(self.folder / METRICS, metrics, indent=1)
        return metrics
