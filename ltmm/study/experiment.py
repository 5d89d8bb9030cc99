"""One row of the study: train a generator with a loss, and predict with it."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import pytorch_lightning as pl
import torch
from pydantic import Field, PositiveInt, model_validator

from ltmm.config import Config, GeneratorSettings, NonNegative, Plugin, Seed, Settings, Share
from ltmm.data.example import Dataset
from ltmm.data.facts import render
from ltmm.data.finqa import read_dataset
from ltmm.data.predictions import write_predictions
from ltmm.data.scores import FactScores, ScoredQuestions
from ltmm.ensemble.saved import CHUNK
from ltmm.ensemble.vote import FALLBACK
from ltmm.errors import LtmmError
from ltmm.generators.lstm import LstmGenerator
from ltmm.hardware import on_first
from ltmm.pipeline.builders import Builders
from ltmm.registry import CALLBACKS, GENERATORS
from ltmm.retrievers.lexical import LexicalRetriever
from ltmm.split import make_split, select, training_data
from ltmm.study.statistics import most_attended
from ltmm.training.data import ScoredDataModule
from ltmm.training.plugins import make_callback, make_logger
from ltmm.training.trainer import fit

# CompAQT's loss reads an attention layer that these kinds lack, so their aligned variants stand in.
_ALIGNED = {"lstm": "aligned_lstm", "tagop": "aligned_tagop"}
_GOLD_LOGIT, _OTHER_LOGIT = 5.0, -20.0


class Experiment(Settings):
    model: str | None = None
    """A kind of generator. By default, that of the profile's first."""
    loss: str = "none"
    """A callback's name or class."""
    margin: Literal["adaptive"] | NonNegative | None = None
    weight: Share | None = None
    normalize: bool | None = None
    """These three replace the profile's `countercomp` settings."""
    start_from: str | None = None
    """An earlier experiment. Every seed trains on from the model of its first seed."""
    facts: Literal["gold", "retrieved"] = "gold"
    split: Literal["adversarial", "official", "compositional"] = "official"
    questions: PositiveInt | None = None
    """Train on only so many."""
    seeds: Annotated[list[Seed], Field(min_length=1)] = [0]
    baseline: str | None = None
    """The experiment that the tables test this one against."""
    generator: dict[str, Any] = {}
    """Changes to the settings of the profile's first generator."""

    @model_validator(mode="after")
    def _possible(self) -> "Experiment":
        if len(set(self.seeds)) < len(self.seeds):
            raise ValueError("a seed is repeated")
        if self.loss != "none":
            CALLBACKS.check_name(self.loss)
        return self

    def obstacle(self, kind: str) -> str | None:
        """Why this loss cannot train that kind of generator."""
        if self.loss == "compaqt" and kind not in (*_ALIGNED, *_ALIGNED.values(), "pvn"):
            return f"compaqt needs the model lstm, pvn or tagop, not {kind}"
        if self.loss in ("literal", "operands") and kind == "tagop":
            return f"{self.loss} needs a model with a decoder"
        return None

    def settings(self, base: GeneratorSettings) -> GeneratorSettings:
        gold = {"top_k": 1, "density": 1e-4, "noise": 0.0} if self.facts == "gold" else {}
        # The held-out compositions are what is reported, so they must not pick the epoch.
        keep = {"keep": "last"} if self.split == "compositional" else {}
        kind = {"kind": self.model} if self.model else {}
        start = {"start_from": self.start_from} if self.start_from else {}
        changes = gold | self.generator | keep | kind | start
        return GeneratorSettings.model_validate(base.model_dump() | changes)

    def generator_class(self, kind: str) -> Any:
        return GENERATORS.resolve(_ALIGNED.get(kind, kind) if self.loss == "compaqt" else kind)

    def probe(self, base: GeneratorSettings, folder: Path) -> dict[str, float]:
        settings = self.settings(base)
        return self.generator_class(settings.kind).load(settings, folder).answer_probe()

    def callbacks(self, generator: GeneratorSettings, config: Config) -> list[pl.Callback]:
        """Its loss, then the profile's callbacks. `countercomp.enabled` has no say."""
        changes = self.model_dump(include={"margin", "weight", "normalize"}, exclude_none=True)
        config = config.model_copy(update={"countercomp": config.countercomp.model_copy(update=changes)})
        own = [] if self.loss == "none" else [Plugin(class_path=self.loss)]
        return [make_callback(plugin, config) for plugin in [*own, *config.callbacks_of(generator)]]


def gold_scores(data: Dataset) -> list[FactScores]:
    """The paper's main setting, in which the generator is given the labelled facts. No pipeline does this."""
    return [
        {
            fact.key: _GOLD_LOGIT if fact.key in label.facts else _OTHER_LOGIT
            for fact in render(example.page).items
        }
        for example, label in zip(data.examples, data.labels, strict=True)
    ]


def parts(build: Builders, method: str) -> dict[str, Dataset]:
    """Training, validation and test questions. Every seed gets the same split."""
    config, sources = build.config, build.sources
    test = sources.test_labels(need_facts=True)
    if not test:
        raise LtmmError(f"{sources.path('test')}: the study needs its labels, with gold_inds")
    split = make_split(sources, config.split.model_copy(update={"method": method}))
    train = training_data(sources, split, drills=0, seed=config.seed)
    return {"train": train, "valid": select(sources, split["valid"]), "test": test}


def run_experiment(
    build: Builders,
    experiment: Experiment,
    seed: int,
    others: dict[str, Path],
    start: str | None,
    folder: Path,
) -> dict[str, Any]:
    """Writes the model, and predictions for validation, test and the `others`.

    `start` is the stage whose weights training begins with.
    """
    config = build.config
    sets = parts(build, experiment.split) | {name: read_dataset(path) for name, path in others.items()}
    train = sets.pop("train")
    train = Dataset(train.examples[: experiment.questions], train.labels[: experiment.questions])
    if experiment.facts == "gold":
        train_scores, scores = gold_scores(train), {name: gold_scores(data) for name, data in sets.items()}
    else:
        lexical, train_scores = LexicalRetriever.fit(train, config.lexical, config.seed)
        scores = {name: lexical.predict(data.examples) for name, data in sets.items()}
    torch.manual_seed(seed)
    settings = experiment.settings(next(iter(config.generators.values())))
    generator = experiment.generator_class(settings.kind)(settings)
    if start:
        generator.load_weights(build.folder / start, strict=False)
    scored = {
        "train": ScoredQuestions.of(train, train_scores),
        "valid": ScoredQuestions.of(sets["valid"], scores["valid"]),
    }
    details = fit(
        generator,
        ScoredDataModule(scored, seed, questions_per_step=CHUNK),
        folder,
        build.hardware,
        experiment.callbacks(settings, config),
        [make_logger(logger, folder.name) for logger in config.loggers],
    )
    generator.load_weights(folder)
    for name, data in sets.items():
        winners = [
            found[0] if found else FALLBACK
            for found in generator.predict(data.examples, scores[name], build.hardware)
        ]
        on_first(partial(write_predictions, folder / f"{name}.predictions.json", data.examples, winners))
    if type(generator) is LstmGenerator:
        details["most_attended"] = most_attended(generator, sets["valid"], scores["valid"])
    return details
