"""A run as a list of stages. They talk through files, so a new member reruns no other."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from ltmm.config import GeneratorSettings
from ltmm.data.predictions import write_submission
from ltmm.ensemble.saved import probe_member
from ltmm.files import digest, write_versioned
from ltmm.hardware import on_first
from ltmm.layout import CONFIDENCE, MODEL, PROPOSALS, SPLIT, model_path, output_path, submission_path
from ltmm.pipeline.builders import Builders
from ltmm.pipeline.run import Stage
from ltmm.pipeline.starting import trees_start_from
from ltmm.split import make_split

Goal = Literal["split", "train", "submit"]


def single(build: Callable[[Path], dict[str, Any] | None]) -> Callable[[Path], dict[str, Any]]:
    """A stage that one process does for all."""
    return lambda path: on_first(lambda: build(path)) or {}


class StagePlan:
    """The stages of a run with one split."""

    def __init__(self, build: Builders) -> None:
        self.build, self.config, self.sources = build, build.config, build.sources
        self.probe = partial(probe_member, trust=self.config.classes())

    def stages(self, goal: Goal) -> list[Stage]:
        stages = [self.split_stage()]
        if goal == "split":
            return stages
        for name in self.build.reads:
            stages += self.member_stages(name)
        needs = [SPLIT, output_path("valid", "lexical"), output_path("valid", self.build.final)]
        stages.append(Stage(CONFIDENCE, single(self.build.fit_confidence), needs, {"seed": self.config.seed}))
        models = [*map(model_path, self.build.reads), CONFIDENCE]
        stages.append(Stage(MODEL, single(self.build.write_model), models))
        for split in self.sources.tests if goal == "submit" else ():
            stages += self._submission_stages(split)
        return stages

    def split_stage(self) -> Stage:
        sources, split = self.sources, self.config.split
        settings = split.recorded() | {"train and dev data": sources.fingerprints["labelled"]}
        if split.method == "adversarial":
            settings["test data"] = sources.fingerprints.get("test")
        return Stage(SPLIT, single(self.write_split), (), settings, costly=True, editable=True)

    def write_split(self, path: Path) -> None:
        write_versioned(path, make_split(self.sources, self.config.split), indent=1)

    def member_stages(self, name: str) -> list[Stage]:
        """Those that train it, and predict the validation questions."""
        stages = [self.training_stage(name), self._prediction_stage("valid", name)]
        if name != "reranker" or self.config.reranker.compose:
            return stages
        needs = [SPLIT, model_path("lexical"), model_path(next(iter(self.config.generators)))]
        proposing = Stage(
            PROPOSALS, self.build.propose, needs, {"candidates": self.config.reranker.candidates}
        )
        training, predicting = stages
        return [proposing, replace(training, needs=[*training.needs, PROPOSALS]), predicting]

    def _submission_stages(self, split: str) -> list[Stage]:
        predictions = submission_path(split, "predictions.json")
        write = single(partial(self.build.write_predictions, split))
        archive = single(partial(write_submission, predictions=self.build.folder / predictions))
        return [
            *(self._prediction_stage(split, name) for name in self.build.reads),
            Stage(predictions, write, [output_path(split, self.build.final)]),
            Stage(submission_path(split, "submission.zip"), archive, [predictions]),
        ]

    def training_stage(self, name: str) -> Stage:
        config, build = self.config, self.build
        needs = [SPLIT, *(output_path("valid", source) for source in build.reads[name])]
        stage = partial(Stage, model_path(name), probe=self.probe)
        shared = {"seed": config.seed, "train and dev data": self.sources.fingerprints["labelled"]}
        leader = trees_start_from(config)
        start = {"start_from": leader.start_from} if leader else {}
        if name == "lexical":
            settings = config.lexical.model_dump(exclude={"stacked"}) | shared | {"drills": config.drills}
            settings |= start
            later = {}
            if config.extra_train:
                settings["extra_train"] = self.sources.fingerprints["extra"]
                later["extra_train without test pages"] = self.sources.extra_fingerprint()
            return stage(single(build.fit_lexical), needs, settings, costly=True, later_settings=later)
        if name == "stacker":
            return stage(single(build.fit_stacker), needs, {"stacked": config.lexical.stacked})
        if name == "vote":
            return stage(single(build.fit_vote), needs, config.vote.model_dump())
        if name == "reranker":
            settings = {"trees": config.reranker.trees, "seed": config.seed}
            if config.reranker.compose:
                settings |= {"compose": True, "candidates": config.reranker.candidates}
                needs.append(model_path("lexical"))
            return stage(single(build.fit_reranker), needs, settings | start)
        if (earlier := config.members[name].start_from) in config.members:
            needs.append(model_path(earlier))
        settings = self._member_settings(name) | shared
        return stage(build.fit_member, [*needs, model_path("lexical")], settings, costly=True)

    def _member_settings(self, name: str) -> dict[str, Any]:
        config, hardware = self.config, self.build.hardware
        member = config.members[name]
        settings = member.model_dump() | {"precision": config.hardware.precision}
        settings["callbacks"] = [plugin.model_dump() for plugin in config.callbacks_of(member)] or None
        if hardware.parallel:
            settings["processes"] = hardware.processes  # They multiply the batch size.
        if isinstance(member, GeneratorSettings):
            settings["countercomp"] = config.countercomp.enabled and config.countercomp.model_dump()
        if Path(member.encoder).is_dir():
            settings["encoder's files"] = digest(Path(member.encoder))
        return settings

    def _prediction_stage(self, split: str, name: str) -> Stage:
        needs = [model_path(name), *(output_path(split, source) for source in self.build.reads[name])]
        settings = {} if split == "valid" else {f"{split} data": self.sources.fingerprints[split]}
        return Stage(output_path(split, name), partial(self.build.predict, split, name), needs, settings)
