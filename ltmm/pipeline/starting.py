"""`start_from` another model: which of its members each of ours begins with, and what it has seen."""

import logging
from pathlib import Path
from typing import Any

from ltmm.config import Config, ModelSettings
from ltmm.ensemble.saved import FOLDS, read_description
from ltmm.errors import LtmmError
from ltmm.files import read_versioned
from ltmm.layout import BUNDLED, MODEL, check_finished, fold_path, model_path

log = logging.getLogger(__name__)
# Trained weights hold only with the encoder, the inputs and the sizes that they were trained with.
_ADOPTED = ("encoder", "row_style", "features", "abstract_numbers", "width", "relations", "layers")


def source_model(member: ModelSettings, config: Config) -> Path | None:
    """The other model that a member starts from, if it does."""
    if member.start_from is None or member.start_from in config.members:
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


def source_trees(name: str, config: Config) -> Path | None:
    """The lexical retriever and the reranker grow on from those of the model that a generator starts from."""
    models = (source_model(member, config) for member in config.generators.values())
    model = next(filter(None, models), None)
    return model / model_path(name) if model and (model / model_path(name)).is_dir() else None


def adopting(config: Config) -> Config:
    """The settings, where each member has the shape of the one that it starts from."""
    shapes: dict[str, dict[str, Any]] = {}
    for name, member in config.members.items():
        if folder := source_member(name, config):
            stored = read_description(folder)["settings"]
            shapes[name] = {key: stored[key] for key in _ADOPTED if key in stored}
        else:
            shapes[name] = shapes.get(member.start_from or "", {})
        if changed := {key: value for key, value in shapes[name].items() if value != getattr(member, key)}:
            log.info("%s takes %s from %s", name, changed, member.start_from)
    families = {
        family: {name: member.model_copy(update=shapes[name]) for name, member in members.items()}
        for family, members in (("retrievers", config.retrievers), ("generators", config.generators))
    }
    return config.model_copy(update=families)


def inherited_questions(config: Config) -> set[str]:
    """The marks of the questions that those models trained on. One of ltmm 0.1.0 has not recorded them."""
    models = {source_model(member, config) for member in config.members.values()}
    return {mark for model in models if model for mark in read_versioned(model / MODEL).get("trained_on", ())}
