"""What each stage does: read earlier stages' files from the run folder, and write its own."""

import logging
import zlib
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import torch

from ltmm.config import Config
from ltmm.data.copies import question_mark
from ltmm.data.example import Dataset, Example
from ltmm.data.predictions import write_predictions
from ltmm.data.scores import FactScores, ScoredQuestions, read_outputs, write_outputs
from ltmm.data.sources import Sources
from ltmm.ensemble.confidence import Confidence
from ltmm.ensemble.reranker import Reranker
from ltmm.ensemble.saved import CHUNK, SavedMember, describe_member, load_member
from ltmm.ensemble.stacker import Stacker
from ltmm.ensemble.vote import Vote
from ltmm.errors import LtmmError
from ltmm.evaluation.tables import describe_counts
from ltmm.files import write_versioned
from ltmm.hardware import Hardware, on_first
from ltmm.layout import OUT_OF_FOLD, PROPOSALS, SPLIT, model_path, output_path
from ltmm.models.member import Member
from ltmm.pipeline.starting import inherited_questions, source_member, source_trees
from ltmm.retrievers.lexical import LexicalRetriever
from ltmm.split import read_split, select, training_data
from ltmm.training.data import ScoredDataModule
from ltmm.training.plugins import make_callbacks, make_logger
from ltmm.training.trainer import fit

log = logging.getLogger(__name__)


@lru_cache(maxsize=1)
def _in_worker(kind: type["Builders"], config: str, data: Path, folder: Path) -> "Builders":
    settings = Config.model_validate_json(config)
    return kind(settings, Sources(data, settings.extra_train), folder)


class Builders:
    def __init__(self, config: Config, sources: Sources, folder: Path) -> None:
        self.config, self.sources, self.folder = config, sources, folder
        self.hardware = Hardware(config.hardware)
        self.reads = config.reads()
        self.final = list(self.reads)[-1]

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker reads the data once, and is not sent it with each stage."""
        return _in_worker, (type(self), self.config.model_dump_json(), self.sources.folder, self.folder)

    @cached_property
    def split(self) -> dict[str, Any]:
        return read_split(self.folder / SPLIT)

    @cached_property
    def train(self) -> Dataset:
        return training_data(self.sources, self.split, self.config.drills, self.config.seed)

    @cached_property
    def valid(self) -> Dataset:
        return select(self.sources, self.split["valid"])

    def examples(self, split: str) -> list[Example]:
        return self.valid.examples if split == "valid" else self.sources.tests[split]

    def outputs(self, split: str, names: list[str]) -> dict[str, list[Any]]:
        examples = self.examples(split)
        return {name: read_outputs(self.folder / output_path(split, name), examples) for name in names}

    def _out_of_fold(self) -> list[FactScores]:
        return read_outputs(self.folder / model_path("lexical") / OUT_OF_FOLD, self.train.examples)

    def fit_lexical(self, folder: Path) -> None:
        source = source_trees("lexical", self.config)
        start = LexicalRetriever.load(source) if source else None
        model, out_of_fold = LexicalRetriever.fit(self.train, self.config.lexical, self.config.seed, start)
        model.save(folder)
        write_outputs(folder / OUT_OF_FOLD, self.train.examples, out_of_fold)
        describe_member(folder, "lexical", [])

    def fit_stacker(self, folder: Path) -> None:
        reads = self.reads["stacker"]
        members = reads if self.config.lexical.stacked else list(self.config.retrievers)
        Stacker.fit(members, self.outputs("valid", reads), self.valid.labels).save(folder)
        describe_member(folder, "stacker", reads)

    def fit_vote(self, folder: Path) -> None:
        reads = self.reads["vote"]
        Vote.fit(self.config.vote.by, self.outputs("valid", reads), self.valid).save(folder)
        describe_member(folder, "vote", reads)

    def propose(self, path: Path) -> dict[str, Any]:
        first = self.folder / model_path(next(iter(self.config.generators)))
        member = SavedMember(first, self.hardware, self.config.classes())
        beam = self.config.reranker.candidates
        member.model.settings = member.model.settings.model_copy(update={"beam": beam})
        candidates = member.predict(self.train.examples, {"stacker": self._out_of_fold()})
        on_first(lambda: write_outputs(path, self.train.examples, candidates))
        return {}

    def earlier_reranker(self) -> Reranker | None:
        source = source_trees("reranker", self.config)
        earlier = Reranker.load(source) if source else None
        if earlier and (composes := bool(earlier.composer)) != self.config.reranker.compose:
            raise LtmmError(
                f"{source}: its trees can grow on only with their own features; "
                f"set reranker.compose={str(composes).lower()}"
            )
        return earlier

    def fit_reranker(self, folder: Path) -> None:
        config, reads = self.config, self.reads["reranker"]
        proposals: list[Any] = [[] for _ in self.train.examples]
        if not config.reranker.compose:
            proposals = read_outputs(self.folder / PROPOSALS, self.train.examples)
        reranker = Reranker.fit(
            self.train, self._out_of_fold(), proposals, config.reranker, config.seed, self.earlier_reranker()
        )
        reranker.calibrate(self.valid, *self.outputs("valid", reads).values())
        reranker.save(folder)
        describe_member(folder, "reranker", reads)

    def fit_confidence(self, path: Path) -> None:
        scores, candidates = self.outputs("valid", ["lexical", self.final]).values()
        # Drills repeat their page's words, as people do not.
        train = select(self.sources, self.split["train"])
        winners = [found[0] for found in candidates]
        Confidence.fit(train, self.valid, scores, winners, self.config.seed).save(path)

    def _new_member(self, name: str) -> Member[Any, Any]:
        settings = self.config.members[name]
        other_model = source_member(name, self.config)
        member = settings.family.resolve(settings.kind)(settings, other_model)
        if settings.start_from:
            member.load_weights(other_model or self.folder / model_path(settings.start_from), strict=False)
        return member

    def fit_member(self, folder: Path) -> dict[str, Any]:
        name, config = folder.name, self.config
        settings, seed = config.members[name], zlib.crc32(f"{config.seed} {name}".encode())
        torch.manual_seed(seed)
        member = self._new_member(name)
        [valid_scores] = self.outputs("valid", self.reads[name]).values()
        parts = {
            "train": ScoredQuestions.of(self.train, self._out_of_fold()),
            "valid": ScoredQuestions.of(self.valid, valid_scores),
        }
        label = name if config.split.fold is None else f"{name}-fold-{config.split.fold}"
        details = fit(
            member,
            ScoredDataModule(parts, seed, questions_per_step=CHUNK),
            folder,
            self.hardware,
            make_callbacks(settings, config),
            [make_logger(logger, label) for logger in config.loggers],
        )
        on_first(lambda: describe_member(folder, settings.kind, self.reads[name], settings.model_dump()))
        if counts := details["counts"]:
            log.info("  %s, last epoch: %s", name, describe_counts(counts))
        return details | {"hardware": self.hardware.describe()}

    def predict(self, split: str, name: str, path: Path) -> dict[str, Any]:
        examples = self.examples(split)
        member = load_member(self.folder / model_path(name), self.hardware, self.config.classes())
        results = member.predict(examples, self.outputs(split, member.reads))
        on_first(lambda: write_outputs(path, examples, results))
        if member.counts:
            log.info("  %s, %s: %s", name, split, describe_counts(member.counts))
        return {"counts": dict(member.counts)}

    @cached_property
    def _inherited(self) -> set[str]:
        return inherited_questions(self.config, self.sources.labelled.examples)

    def seen_in_validation(self) -> int:
        """How many validation questions the models of `start_from` have trained on."""
        return sum(question_mark(e) in self._inherited for e in self.valid.examples) if self._inherited else 0

    def write_model(self, path: Path) -> None:
        """With what it has trained on, so that a model that starts from it knows what is not held out."""
        own = select(self.sources, self.split["train"]) + self.sources.extra([])
        trained_on = sorted(self._inherited.union(map(question_mark, own.examples)))
        write_versioned(
            path,
            {"final": self.final, "seen_in_validation": self.seen_in_validation(), "trained_on": trained_on},
        )

    def write_predictions(self, split: str, path: Path) -> None:
        [candidates] = self.outputs(split, [self.final]).values()
        write_predictions(path, self.examples(split), [found[0] for found in candidates])
