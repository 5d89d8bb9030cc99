"""Cross-validation. Each fold is a whole run in `folds/<n>/`, and the run above them joins them.

There, the validation questions are all the labelled ones, each with the outputs of the fold that held it out.
The stacker, the vote and the reranker are fitted on those. On other questions, a member is its folds' mean.
"""

import hashlib
import json
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ltmm.config import Config
from ltmm.data.scores import read_outputs, write_outputs
from ltmm.ensemble.reranker import Reranker
from ltmm.ensemble.saved import describe_folds, describe_member
from ltmm.errors import LtmmError
from ltmm.files import write_versioned
from ltmm.layout import OUT_OF_FOLD, SPLIT, fold_path, model_path, output_path
from ltmm.pipeline.builders import Builders
from ltmm.pipeline.run import Run, Stage
from ltmm.pipeline.stages import StagePlan, single
from ltmm.split import holding_out, page_folds, read_split, select


def fold_config(config: Config, fold: int) -> Config:
    """A fold has no reranker: the one above the folds learns from all of their lists."""
    split = config.split.model_copy(update={"fold": fold})
    reranker = config.reranker.model_copy(update={"enabled": False})
    return config.model_copy(update={"split": split, "reranker": reranker})


class OneFoldPlan(StagePlan):
    """Needs nothing of the run above it, so that it can run on another machine."""

    def _own_split(self, settings: dict[str, Any]) -> dict[str, Any]:
        """Where the run above has drawn these folds, its file counts, as users may edit that."""
        split, above = self.config.split, Run(self.build.folder.parents[1]).read()
        if above.finished(SPLIT) and above.entries[SPLIT]["settings"] == settings | {"fold": None}:
            folds = read_split(above.folder / SPLIT).get("folds", [])
            if len(folds) != split.folds:
                raise LtmmError(
                    f"{above.folder / SPLIT}: has {len(folds)} folds, and split.folds is {split.folds}"
                )
        else:
            folds = page_folds(self.sources.labelled.examples, split.folds, split.seed)
        listed = {example.id for fold in folds for example in select(self.sources, fold).examples}
        examples = [example for example in self.sources.labelled.examples if example.id in listed]
        return holding_out(folds[split.fold or 0], examples)

    def split_stage(self) -> Stage:
        settings = super().split_stage().settings or {}
        split = self._own_split(settings)
        settings["its questions"] = hashlib.sha256(json.dumps(split).encode()).hexdigest()[:16]
        write = single(partial(write_versioned, content=split, indent=1))
        return Stage(SPLIT, write, (), settings, costly=True)


class JoiningBuilders(Builders):
    def join_models(self, name: str, folder: Path) -> None:
        describe_folds(folder, self.reads[name], len(self.split["folds"]))

    def join_outputs(self, name: str, path: Path) -> None:
        outputs = []
        for fold, ids in enumerate(self.split["folds"]):
            own = self.folder / fold_path(fold) / output_path("valid", name)
            outputs += read_outputs(own, select(self.sources, ids).examples)
        write_outputs(path, self.valid.examples, outputs)

    def fit_reranker(self, folder: Path) -> None:
        config, reads = self.config, self.reads["reranker"]
        scores, candidates = self.outputs("valid", reads).values()
        folds = [fold for fold, ids in enumerate(self.split["folds"]) for _ in ids]
        reranker, reranked = Reranker.fit_on_folds(
            self.valid, scores, candidates, folds, config.reranker, config.seed, self.earlier_reranker()
        )
        reranker.save(folder)
        write_outputs(folder / OUT_OF_FOLD, self.valid.examples, reranked)
        describe_member(folder, "reranker", reads)

    def copy_reranked(self, path: Path) -> None:
        """The saved trees have seen every question, so their own order would flatter them."""
        stored = self.folder / model_path("reranker") / OUT_OF_FOLD
        write_outputs(path, self.valid.examples, read_outputs(stored, self.valid.examples))


class JoiningPlan(StagePlan):
    build: JoiningBuilders

    def _digests(self, name: str) -> dict[str, Any]:
        """What each fold has made under that name."""
        folders = (self.build.folder / fold_path(fold) for fold in range(self.config.split.folds))
        entries = (Run(folder).read().entries.get(name, {}) for folder in folders)
        return {f"fold {fold}": entry.get("digest") for fold, entry in enumerate(entries)}

    def member_stages(self, name: str) -> list[Stage]:
        model, outputs = model_path(name), output_path("valid", name)
        if name == "reranker":
            training = self.training_stage(name)
            settings = (training.settings or {}) | {"candidates": self.config.reranker.candidates}
            return [
                replace(training, settings=settings),
                Stage(outputs, single(self.build.copy_reranked), [model]),
            ]
        if name in ("stacker", "vote"):
            return super().member_stages(name)
        return [
            Stage(model, single(partial(self.build.join_models, name)), [SPLIT], self._digests(model)),
            Stage(outputs, single(partial(self.build.join_outputs, name)), [model], self._digests(outputs)),
        ]
