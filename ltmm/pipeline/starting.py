"""`start_from` another model: which of its members each of ours begins with, and what it has seen."""

import logging
from pathlib import Path
from typing import Any

from ltmm.config import Config, ModelSettings, read_config
from ltmm.data.copies import question_mark
from ltmm.data.example import Example
from ltmm.ensemble.saved import FOLDS, read_description
from ltmm.errors import LtmmError
from ltmm.files import read_versioned
from ltmm.layout import BUNDLED, CONFIG, MODEL, SPLIT, check_finished, fold_path, model_path
from ltmm.split import read_split

log = logging.getLogger(__name__)
# Trained weights hold only with the encoder, the inputs and the sizes that they were trained with.
_ADOPTED = ("encoder", "row_style", "features", "abstract_numbers", "width", "relations", "layers")


def _starts_outside(member: ModelSettings, config: Config) -> bool:
    return member.start_from is not None and member.start_from not in config.members


def source_model(member: ModelSettings, config: Config) -> Path | None:
    """The other model that a member starts from, if it does."""
    if not (member.start_from and _starts_outside(member, config)):
        return None
    folder = BUNDLED if member.start_from == "bundled" else Path(member.start_from).expanduser()
    if not folder.is_dir():
        raise LtmmError(
            f"start_from={member.start_from}: must name an earlier member, `bundled`, a run or an export"
        )
    if read_description(check_finished(folder) / model_path("lexical"))["kind"] == FOLDS:
        raise LtmmError(f"{folder}: is several folds; start from one, such as {folder / fold_path(0)}")
    return folder


def source_member(name: str, config: Config) -> Path | None:
    """There: its namesake, or else the first of its kind. A generator can also start from any other."""
    member = config.members[name]
    if not (model := source_model(member, config)):
        return None
    is_generator = name in config.generators
    family = read_description(model / model_path("vote" if is_generator else "stacker"))["reads"]
    alike = [other for other in family if read_description(model / model_path(other))["kind"] == member.kind]
    choices = [name] if name in alike else alike or (family if is_generator else [])
    if not choices:
        raise LtmmError(f"{model}: has no {member.kind} retriever for {name} to start from")
    return model / model_path(choices[0])


def trees_start_from(config: Config) -> ModelSettings | None:
    """The generator from whose model the lexical retriever and the reranker grow on."""
    return next((member for member in config.generators.values() if _starts_outside(member, config)), None)


def source_trees(name: str, config: Config) -> Path | None:
    member = trees_start_from(config)
    model = source_model(member, config) if member else None
    return model / model_path(name) if model and (model / model_path(name)).is_dir() else None


def _shape(name: str, config: Config, run: Path, finished: Config | None) -> dict[str, Any]:
    member = config.members[name]
    if finished and name in finished.members and finished.members[name].start_from == member.start_from:
        stored = finished.members[name].model_dump()
    else:
        folder = source_member(name, config)
        assert folder
        if folder.resolve().is_relative_to(run.resolve()):
            raise LtmmError(f"{run}: cannot start from itself; name another --run")
        stored = read_description(folder)["settings"]
    return {key: stored[key] for key in _ADOPTED if key in stored}


def adopting(config: Config, run: Path, retrains: bool) -> Config:
    """The settings, where each member has the shape of the one that it starts from.

    A finished run has recorded those shapes, so it no longer needs that model.
    """
    if not any(_starts_outside(member, config) for member in config.members.values()):
        return config
    is_finished = (run / MODEL).exists() and (run / CONFIG).exists() and not retrains
    finished = read_config(run / CONFIG) if is_finished else None
    shapes: dict[str, dict[str, Any]] = {}
    for name, member in config.members.items():
        if _starts_outside(member, config):
            shapes[name] = _shape(name, config, run, finished)
        else:
            shapes[name] = shapes.get(member.start_from or "", {})
        if changed := {key: value for key, value in shapes[name].items() if value != getattr(member, key)}:
            log.info("%s takes %s from %s", name, changed, member.start_from)
    families = {
        family: {name: member.model_copy(update=shapes[name]) for name, member in members.items()}
        for family, members in (("retrievers", config.retrievers), ("generators", config.generators))
    }
    return config.model_copy(update=families)


def inherited_questions(config: Config, labelled: list[Example]) -> set[str]:
    """The marks of the questions that those models trained on."""
    marks: set[str] = set()
    for model in filter(None, {source_model(member, config) for member in config.members.values()}):
        if (recorded := read_versioned(model / MODEL).get("trained_on")) is not None:
            marks.update(recorded)
        elif (model / SPLIT).exists():  # A run of ltmm 0.1.0 has only the ids.
            ids = set(read_split(model / SPLIT)["train"])
            marks.update(question_mark(example) for example in labelled if example.id in ids)
        else:
            log.warning("%s: does not say what it trained on, so validation may not be held out", model)
    return marks
