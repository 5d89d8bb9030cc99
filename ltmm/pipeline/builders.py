"""What each stage does: read earlier stages' files from the run folder, and write its own."""

import logging
import zlib
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch

from ltmm.config import Config, GeneratorSettings, RetrieverSettings
from ltmm.countercomp.callback import CounterComp
from ltmm.data.drills import make_drills
from ltmm.data.example import Dataset, Example
from ltmm.data.scores import FactScores, read_outputs, write_outputs
from ltmm.data.sources import Sources
from ltmm.ensemble.confidence import Confidence
from ltmm.ensemble.reranker import Reranker
from ltmm.ensemble.stacker import Stacker
from ltmm.ensemble.vote import Vote
from ltmm.errors import LtmmError
from ltmm.evaluation.tables import describe_counts
from ltmm.files import read_versioned, write_versioned
from ltmm.hardware import Hardware, on_first
from ltmm.pipeline.models import KINDS, SavedMember, describe_member, save_predictions
from ltmm.retrievers.lexical import LexicalRetriever
from ltmm.split import make_split, permitted
from ltmm.training.trainer import fit

log = logging.getLogger(__name__)
SPLIT = "split.json"
OUT_OF_FOLD = "train_scores.json"
PROPOSALS = "outputs/train/proposals.json"


def model_path(name: str) -> str:
    return f"models/{name}"


def output_path(split: str, name: str) -> str:
    return f"outputs/{split}/{name}.json"


@lru_cache(maxsize=1)
def _in_worker(config: str, data: Path, folder: Path) -> "Builders":
    settings = Config.model_validate_json(config)
    return Builders(settings, Sources(data, settings.extra_train), folder)


class Builders:
    def __init__(self, config: Config, sources: Sources, folder: Path) -> None:
        self.config, self.sources, self.folder = config, sources, folder
        self.hardware = Hardware(config.hardware)
        self.reads = config.reads()
        self.final = list(self.reads)[-1]
        self._parts: dict[str, Dataset] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker reads the data once, and is not sent it with each stage."""
        return _in_worker, (self.config.model_dump_json(), self.sources.folder, self.folder)

    def part(self, part: str) -> Dataset:
        if part not in self._parts:
            path = self.folder / SPLIT
            split = read_versioned(path, "train", "valid")
            try:
                data = self.sources.labelled.select(split[part])
            except KeyError as error:
                raise LtmmError(f"{path}: the id {error} is in neither train nor dev") from error
            if part == "train":
                drills = make_drills(data.examples, self.config.drills, self.config.seed)
                data += permitted(self.sources.extra(self.part("valid").examples) + drills, split)
            self._parts[part] = data
        return self._parts[part]

    def _examples(self, split: str) -> list[Example]:
        return self.part(split).examples if split == "valid" else self.sources.tests[split]

    def outputs(self, split: str, names: list[str]) -> dict[str, list[Any]]:
        examples = self._examples(split)
        return {name: read_outputs(self.folder / output_path(split, name), examples) for name in names}

    def _out_of_fold(self, train: Dataset) -> list[FactScores]:
        return read_outputs(self.folder / model_path("lexical") / OUT_OF_FOLD, train.examples)

    def split(self, path: Path) -> None:
        train, dev, test = self.sources.train, self.sources.dev, self.sources.tests["test"]
        settings = self.config.split
        write_versioned(path, make_split(train, dev, test, settings, settings.seed), indent=1)

    def fit_lexical(self, folder: Path) -> None:
        train = self.part("train")
        model, out_of_fold = LexicalRetriever.fit(train, self.config.lexical, self.config.seed)
        model.save(folder)
        write_outputs(folder / OUT_OF_FOLD, train.examples, out_of_fold)
        describe_member(folder, "lexical", [])

    def fit_stacker(self, folder: Path) -> None:
        reads = self.reads["stacker"]
        members = reads if self.config.lexical.stacked else reads[1:]
        Stacker.fit(members, self.outputs("valid", reads), self.part("valid").labels).save(folder)
        describe_member(folder, "stacker", reads)

    def fit_vote(self, folder: Path) -> None:
        Vote.fit(self.config.vote.by, self.outputs("valid", self.reads["vote"]), self.part("valid")).save(
            folder
        )
        describe_member(folder, "vote", self.reads["vote"])

    def propose(self, path: Path) -> dict[str, Any]:
        train = self.part("train")
        member = SavedMember(self.folder / model_path(next(iter(self.config.generators))), self.hardware)
        member.model.settings = member.model.settings.model_copy(
            update={"beam": self.config.reranker.candidates}
        )
        candidates = member.predict(train.examples, {"stacker": self._out_of_fold(train)})
        on_first(lambda: write_outputs(path, train.examples, candidates))
        return {}

    def fit_reranker(self, folder: Path) -> None:
        train, reads = self.part("train"), self.reads["reranker"]
        proposals = read_outputs(self.folder / PROPOSALS, train.examples)
        reranker = Reranker.fit(
            train, self._out_of_fold(train), proposals, self.config.reranker, self.config.seed
        )
        reranker.calibrate(self.part("valid"), *self.outputs("valid", reads).values())
        reranker.save(folder)
        describe_member(folder, "reranker", reads)

    def fit_confidence(self, path: Path) -> None:
        scores, candidates = self.outputs("valid", ["lexical", self.final]).values()
        # Drills repeat their page's words, as people do not.
        train = self.sources.labelled.select(read_versioned(self.folder / SPLIT)["train"])
        winners = [found[0] for found in candidates]
        Confidence.fit(train, self.part("valid"), scores, winners, self.config.seed).save(path)

    def fit(self, settings: RetrieverSettings | GeneratorSettings, folder: Path) -> dict[str, Any]:
        name, train = folder.name, self.part("train")
        seed = zlib.crc32(f"{self.config.seed} {name}".encode())
        torch.manual_seed(seed)
        member = KINDS[settings.kind](settings)
        if isinstance(settings, GeneratorSettings) and settings.start_from:
            member.load_weights(self.folder / model_path(settings.start_from), strict=False)
        member.set_training_data(train, self._out_of_fold(train), seed)
        [scores] = self.outputs("valid", self.reads[name]).values()
        callbacks = [CounterComp(self.config.countercomp)] if name in self.config.generators else []
        details = fit(
            member, self.part("valid"), scores, folder, self.hardware, callbacks, self.config.loggers
        )
        on_first(lambda: describe_member(folder, settings.kind, self.reads[name], settings.model_dump()))
        if counts := details["counts"]:
            log.info("  %s, last epoch: %s", name, describe_counts(counts))
        return details | {"hardware": self.hardware.describe()}

    def predict(self, split: str, name: str, path: Path) -> dict[str, Any]:
        examples, member = self._examples(split), SavedMember(self.folder / model_path(name), self.hardware)
        results = member.predict(examples, self.outputs(split, member.reads))
        on_first(lambda: write_outputs(path, examples, results))
        if member.counts:
            log.info("  %s, %s: %s", name, split, describe_counts(member.counts))
        return {"counts": dict(member.counts)}

    def write_predictions(self, split: str, path: Path) -> None:
        save_predictions(
            path,
            self._examples(split),
            [found[0] for found in self.outputs(split, [self.final])[self.final]],
        )
