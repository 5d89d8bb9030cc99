"""Every setting, and how a profile and overrides resolve to one validated configuration."""

import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

import yaml
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    field_validator,
    model_validator,
)

from ltmm.errors import LtmmError, describe
from ltmm.layout import LEDGER, MODEL, SPLIT
from ltmm.registry import GENERATORS, RETRIEVERS, Family, check_trusted

PROFILES = Path(__file__).parent / "profiles"
Share = Annotated[float, Field(ge=0, lt=1)]
Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
Name = Annotated[str, Field(pattern=r"^[a-z0-9_-]+$")]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)

    @classmethod
    def of(cls, given: "Mapping[str, Any] | Self | None") -> Self:
        """From a caller's dictionary, with the error that a profile would get."""
        try:
            return cls.model_validate(given or {})
        except ValueError as error:
            raise LtmmError(f"{cls.__name__}: {describe(error)}") from error


class SplitSettings(Settings):
    method: Literal["adversarial", "random", "official", "compositional", "kfold"] = "adversarial"
    """Validate on the most test-like pages, random pages, dev, rare operator sequences, or each fold."""
    valid_size: PositiveInt = 900
    """Questions wanted for validation; at most a quarter of them all."""
    folds: int = Field(default=5, ge=2)
    """Folds of pages, for `kfold` or for the adversarial classifier."""
    fold: NonNegativeInt | None = None
    """With `kfold`, train only this fold, counted from 0."""
    seed: Seed = 0
    """Seed of the split alone, so that runs of several `seed`s share their validation questions."""
    shots: NonNegativeInt = 5
    """With `compositional`, the pages on which training still sees each held-out sequence."""

    @model_validator(mode="after")
    def _fold_exists(self) -> "SplitSettings":
        if self.fold is not None and (self.method != "kfold" or self.fold >= self.folds):
            raise ValueError(f"fold needs split.method=kfold, and must be from 0 to {self.folds - 1}")
        return self

    def recorded(self) -> dict[str, Any]:
        """For a run's ledger. It names `shots` only where there are some, as ltmm 0.1.0 had none."""
        has_shots = self.method == "compositional" and self.shots
        return self.model_dump(exclude=None if has_shots else {"shots"})


class Plugin(Settings):
    class_path: str
    """A name from the registry, or an import path such as `pytorch_lightning.loggers.CSVLogger`."""
    init_args: dict[str, Any] = {}
    """Its arguments."""

    @model_validator(mode="before")
    @classmethod
    def _name_alone(cls, given: Any) -> Any:
        return {"class_path": given} if isinstance(given, str) else given


class LexicalSettings(Settings):
    trees: PositiveInt = 300
    """Boosting rounds."""
    folds: int = Field(default=4, ge=2)
    """Folds, grouped by page, for the scores of the training questions."""
    stacked: bool = True
    """Let the stacker read the lexical scores too."""


class CounterCompSettings(Settings):
    enabled: bool = False
    """Add the CounterComp loss to every generator."""
    weight: Share = 0.4
    """The paper's λ."""
    pairs: PositiveInt = 5
    """Positive and negative pairs per anchor."""
    margin: Literal["adaptive"] | NonNegative = "adaptive"
    """`adaptive` for the margin from edit distances, or a fixed number."""
    normalize: bool = True
    """Measure distances between unit vectors, so that the margin means the same for every decoder."""


class ModelSettings(Settings):
    family: ClassVar[Family]

    kind: str
    """The model: a name, or a class such as `my_module.MyModel`. Defaults to the member's name."""
    start_from: str | None = None
    """An earlier member, `bundled`, a run or an export, whose weights training begins with."""
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    """A Hugging Face name, a folder, or `tiny` for a small untrained encoder."""
    row_style: Literal["compact", "finqanet"] = "compact"
    """How a table row is written out."""
    features: bool = True
    """Add match features to the token embeddings."""
    abstract_numbers: bool = True
    """Show an amount as one token, and years relative to the question's."""
    max_tokens: int = Field(default=256, ge=64)
    """The longest input. Longer ones are cut, and counted."""
    pad_to_max: bool = False
    """Pad every input to `max_tokens` and every program to 30 tokens, with no length buckets."""
    epochs: PositiveInt = 1
    """Passes over the training questions."""
    epoch_questions: PositiveInt | None = None
    """Shorten each epoch to so many questions, drawn afresh."""
    frozen_epochs: NonNegativeInt = 0
    """First epochs in which the encoder does not change."""
    train_embeddings: bool = False
    """Update the encoder's word embeddings too."""
    batch_size: PositiveInt = 16
    """Inputs per step on each device."""
    accumulate: PositiveInt = 1
    """Steps per update."""
    optimizer: Literal["adamw", "muon"] = "adamw"
    """`muon` updates the linear layers with Muon, and the rest with AdamW."""
    muon_strip: PositiveInt | None = None
    """Muon treats a matrix as strips of this width, if that divides its shorter side. Narrower is quicker."""
    encoder_lr: Positive = 2e-4
    """Peak learning rate of the encoder."""
    head_lr: Positive = 7e-4
    """Peak learning rate of everything else."""
    warmup: Share = 0.06
    """Share of training over which the rates rise. They then fall linearly to zero."""
    weight_decay: NonNegative = 0.01
    """AdamW's decay, on matrices only."""
    clip: Positive = 1.0
    """Largest gradient norm."""
    keep: Literal["best", "last"] = "best"
    """The epoch to keep. A small validation set cannot tell the best one."""
    input_dropout: Share = 0.0
    """Share of the tokens, and of each input's features, that training hides."""
    dropout: Share = 0.1
    """Dropout of hidden states."""
    attention_dropout: Share = 0.0
    """Dropout of the encoder's attention weights."""
    callbacks: list[Plugin] | None = None
    """Lightning callbacks for this member."""
    options: dict[str, Any] | None = None
    """Settings of your own, for a model of your own."""

    @field_validator("kind")
    @classmethod
    def _known_kind(cls, kind: str) -> str:
        return cls.family.check_name(kind)


class RetrieverSettings(ModelSettings):
    family = RETRIEVERS

    shortlist: PositiveInt | None = 8
    """Facts that the lexical retriever passes on; `null` to score every fact."""
    shortlist_floor: Share = 0.02
    """Lexical probability that a fact needs for the shortlist."""
    negatives: PositiveInt = 3
    """Other facts drawn per question and epoch, for `baseline` and `prompt`."""
    window: int = Field(default=8, ge=2, le=16)
    """Facts per window of `contextual`. The stride is half of it."""


class GeneratorSettings(ModelSettings):
    family = GENERATORS

    top_k: PositiveInt = 3
    """Best-ranked facts in the context."""
    positive_only: bool = False
    """Stack Positive: of the top k, keep the best and those with a probability above a half."""
    density: Positive | None = None
    """Also take any fact with at least this probability per word."""
    noise: NonNegative = 1.0
    """Spread of the noise on training facts' logits, which draws fresh distractors each epoch."""
    width: int = Field(default=256, ge=8, multiple_of=8)
    """Size of the decoder."""
    layers: PositiveInt = 4
    """Layers of the transformer decoder."""
    relations: bool = True
    """Let the pointer compare each number with the operands written so far."""
    operand_loss: NonNegative = 0.0
    """Weight of a loss that marks the gold operands in the context."""
    beam: PositiveInt = 8
    """Width of the beam, and length of the n-best lists."""


class VoteSettings(Settings):
    by: Literal["value", "program"] = "value"
    """Pool the n-best probabilities by executed value, or count each member's best program."""


class RerankerSettings(Settings):
    enabled: bool = False
    """Rerank the vote's candidates with LightGBM."""
    trees: PositiveInt = 1500
    """Boosting rounds."""
    candidates: int = Field(default=16, ge=2)
    """Programs per training question for it to learn from: the first generator's, or the composer's."""
    compose: bool = False
    """Also fill common program shapes with likely operands, and judge those beside the vote's candidates."""


class HardwareSettings(Settings):
    accelerator: Literal["auto", "cpu", "cuda"] = "auto"
    """Where the models run."""
    devices: PositiveInt = 1
    """Processes per machine, each with its own GPU if there are GPUs."""
    nodes: PositiveInt = 1
    """Machines, started by torchrun or SLURM, that share the run folder."""
    workers: PositiveInt | None = None
    """Stages that run at once on a single device. By default one per 26 GB of a GPU, and one on a CPU."""
    precision: Literal["auto", "32-true", "bf16-mixed", "16-mixed"] = "auto"
    """`auto` takes bf16 where the hardware has it, else fp16 on a GPU and fp32 on a CPU."""


def check_same_shape(name: str, member: ModelSettings, source: ModelSettings) -> None:
    """For a member that starts from `source`. A retriever has no width."""
    for key in "encoder", "width":
        if getattr(member, key, None) != getattr(source, key, None):
            raise ValueError(f"{name} starts from {member.start_from}, so it needs the same {key}")


def _check_starts(noun: str, family: Mapping[str, ModelSettings], members: Collection[str]) -> None:
    for position, (name, member) in enumerate(family.items()):
        if member.start_from is None or member.start_from not in members:
            continue
        if member.start_from not in list(family)[:position]:
            raise ValueError(f"{noun}s.{name}.start_from must name an earlier {noun}, or another model")
        check_same_shape(name, member, family[member.start_from])


class Config(Settings):
    version: Literal[1] = 1
    profile: str
    """The profile that the settings started from."""
    seed: Seed = 0
    """Seed of the drills and, with its name, of each member."""
    split: SplitSettings = SplitSettings()
    extra_train: list[str] = []
    """More labelled FinQA-format files to train on, without their copies of validation and test pages."""
    drills: NonNegativeInt = 0
    """Synthetic plain questions about the training pages to train on as well, look-ups among them."""
    lexical: LexicalSettings = LexicalSettings()
    retrievers: dict[Name, RetrieverSettings]
    generators: dict[Name, GeneratorSettings] = Field(min_length=1)
    countercomp: CounterCompSettings = CounterCompSettings()
    vote: VoteSettings = VoteSettings()
    reranker: RerankerSettings = RerankerSettings()
    hardware: HardwareSettings = HardwareSettings()
    loggers: list[Plugin] = []
    """Lightning loggers to use beside the CSV one."""
    callbacks: list[Plugin] = []
    """Lightning callbacks for every retriever and generator."""

    @model_validator(mode="after")
    def _consistent(self) -> "Config":
        names = ["lexical", "stacker", "vote", "reranker", *self.retrievers, *self.generators]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"the member name {repeated[0]!r} is taken")
        if not self.retrievers and not self.lexical.stacked:
            raise ValueError("the stacker needs a retriever, or lexical.stacked=true")
        _check_starts("retriever", self.retrievers, self.members)
        _check_starts("generator", self.generators, self.members)
        return self

    @property
    def members(self) -> dict[str, ModelSettings]:
        """The neural ones, in the order of training."""
        return {**self.retrievers, **self.generators}

    def callbacks_of(self, member: ModelSettings) -> list[Plugin]:
        return [*self.callbacks, *(member.callbacks or ())]

    def classes(self) -> list[str]:
        """All that training imports."""
        plugins = [plugin for member in self.members.values() for plugin in self.callbacks_of(member)]
        kinds = [member.kind for member in self.members.values()]
        return kinds + [plugin.class_path for plugin in plugins + self.loggers]

    def continuing(self, recorded_split: Mapping[str, Any]) -> "Config":
        """The settings for a stored run. In ltmm 0.1.0, `seed` drew the split, and there were no `shots`."""
        kept = {}
        if recorded_split.get("seed") == self.seed:
            kept["seed"] = self.seed
        if recorded_split.get("method") == "compositional" and "shots" not in recorded_split:
            kept["shots"] = 0
        kept = {key: value for key, value in kept.items() if key not in self.split.model_fields_set}
        return self.model_copy(update={"split": self.split.model_copy(update=kept)})

    def reads(self) -> dict[str, list[str]]:
        """The members in order, each with those whose outputs it reads."""
        return {
            "lexical": [],
            **{name: ["lexical"] for name in self.retrievers},
            "stacker": ["lexical", *self.retrievers],
            **{name: ["stacker"] for name in self.generators},
            "vote": list(self.generators),
            **({"reranker": ["lexical", "vote"]} if self.reranker.enabled else {}),
        }


class _Loader(yaml.SafeLoader):
    """Takes `1e-3` for a number, as YAML 1.2 does. A callback's arguments have no schema that would."""


_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"-?[0-9.]+[eE]-[0-9]+$"), list("-.0123456789")
)


def read_yaml(text: str | bytes) -> Any:
    return yaml.load(text, _Loader)


def _merge(base: Any, update: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(update, dict)):
        return update
    return base | {key: _merge(base.get(key), value) for key, value in update.items()}


def _layer(tree: dict[str, Any], update: dict[str, Any], shared: dict[str, Any]) -> dict[str, Any]:
    """Apply `update`. Its `retriever` and `generator` sections reach every member of that family."""
    update = dict(update)
    for family in "retriever", "generator":
        common, own = update.pop(family, {}), update.pop(f"{family}s", {})
        if not isinstance(common, dict) or not isinstance(own, dict):
            raise ValueError(f"{family} and {family}s must hold settings, as in {family}.epochs=3")
        shared[family] = shared.get(family, {}) | common
        members = {name: member | common for name, member in tree.get(f"{family}s", {}).items()}
        for name, settings in own.items():
            if settings is None:
                if members.pop(name, None) is None:
                    raise ValueError(f"there is no {family} {name!r} to remove; there are {list(members)}")
            elif isinstance(settings, dict):
                members[name] = members.get(name, {"kind": name} | shared[family]) | settings
            else:
                raise ValueError(f"{family}s.{name} must hold settings, or be null to remove the member")
        tree = tree | {f"{family}s": members}
    return _merge(tree, update)


def _override(text: str) -> dict[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise ValueError(f"expected SETTING=VALUE, got {text!r}")
    tree = read_yaml(value)
    for part in reversed(key.strip().split(".")):
        tree = {part: tree}
    return tree


def _profiles() -> list[str]:
    return sorted(path.stem for path in PROFILES.glob("*.yaml"))


def read_config(profile: str | Path, overrides: Sequence[str] = ()) -> Config:
    """As `load_config`, for settings that are only looked at, so that none of their classes is imported."""
    known = _profiles()
    path = PROFILES / f"{profile}.yaml" if profile in known else Path(profile)
    if not path.is_file():
        raise LtmmError(f"no profile {str(profile)!r}: give one of {', '.join(known)}, or a YAML file")
    try:
        content = read_yaml(path.read_bytes())
        if not isinstance(content, dict):
            raise ValueError("expected a mapping of settings")
        tree: dict[str, Any] = {"profile": path.stem}
        if content.keys() >= {"version", "profile", "seed", "split"}:
            # A run's own file. Those of ltmm 0.1.0 lack `split.seed`, as `seed` drew the split.
            tree["split"] = {"seed": content["seed"]}
        shared: dict[str, Any] = {}
        for update in content, *map(_override, overrides):
            tree = _layer(tree, update, shared)
        return Config.model_validate(tree)
    except yaml.YAMLError as error:
        raise LtmmError(f"settings of {profile}: not valid YAML: {' '.join(str(error).split())}") from error
    except ValueError as error:
        raise LtmmError(f"settings of {profile}: {describe(error)}") from error


def load_config(profile: str | Path, overrides: Sequence[str] = (), trust: Collection[str] = ()) -> Config:
    """Resolve a profile's name or a YAML file, then overrides such as `generator.epochs=3`, in order.

    A run may be someone else's, so its `config.yaml` may name only the outside classes in `trust`.
    """
    config, path = read_config(profile, overrides), Path(profile)
    if profile not in _profiles() and any(path.with_name(name).exists() for name in (LEDGER, MODEL, SPLIT)):
        typed = re.findall(r"\w+(?:[.:]\w+)+", " ".join(overrides))
        for name in sorted(set(config.classes()).difference(typed)):
            check_trusted(name, trust, path)
    return config


def dump_config(config: Config) -> str:
    """YAML that `load_config` reads back to the same configuration."""
    return yaml.safe_dump(config.model_dump(), sort_keys=False)
