"""The callbacks and loggers that settings name, as objects."""

import inspect
from typing import Any

import pytorch_lightning as pl
from pytorch_lightning.callbacks import StochasticWeightAveraging
from pytorch_lightning.loggers import Logger

from ltmm.config import Config, GeneratorSettings, ModelSettings, Plugin
from ltmm.countercomp.callback import CounterComp
from ltmm.errors import LtmmError, describe
from ltmm.generators.base import Generator
from ltmm.registry import CALLBACKS, LOGGERS, Family
from ltmm.retrievers.base import Retriever


def _construct(family: Family, plugin: Plugin, arguments: dict[str, Any]) -> Any:
    kind = family.resolve(plugin.class_path)
    try:
        return kind(**arguments)
    except (ImportError, TypeError, ValueError, pl.utilities.exceptions.MisconfigurationException) as error:
        raise LtmmError(f"{family.noun} {plugin.class_path}: {describe(error)}") from error


def make_callback(plugin: Plugin, config: Config) -> pl.Callback:
    """CounterComp and its variants take the profile's `countercomp` settings, then their own."""
    kind, defaults = CALLBACKS.resolve(plugin.class_path), {}
    if issubclass(kind, CounterComp):
        defaults = config.countercomp.model_dump(exclude={"enabled"})
    elif "use_buffers" in inspect.signature(kind).parameters:
        # Weight averaging. The models' buffers are positions and masks, which an average would round away.
        defaults = {"use_buffers": False}
    return _construct(CALLBACKS, plugin, defaults | plugin.init_args)


def _check_suits(callback: pl.Callback, member: ModelSettings) -> None:
    name = type(callback).__name__
    other = Retriever if isinstance(member, GeneratorSettings) else Generator
    if getattr(callback, "monitor", None) == f"valid_{other.metric}":
        raise LtmmError(
            f"callback {name}: a {member.family.noun} logs no valid_{other.metric}; "
            f"list it under {other.settings_type.family.noun}.callbacks"
        )
    if isinstance(callback, StochasticWeightAveraging) and member.keep == "best":
        raise LtmmError(f"callback {name}: its average exists only when training ends; set keep=last")


def make_callbacks(member: ModelSettings, config: Config) -> list[pl.Callback]:
    toggled = config.countercomp.enabled and isinstance(member, GeneratorSettings)
    plugins = [Plugin(class_path="countercomp")] if toggled else []
    callbacks = [make_callback(plugin, config) for plugin in [*plugins, *config.callbacks_of(member)]]
    for callback in callbacks:
        _check_suits(callback, member)
    return callbacks


def make_logger(plugin: Plugin, member: str) -> Logger:
    """Its run is called after the member, behind any name that the settings give."""
    accepted = inspect.signature(LOGGERS.resolve(plugin.class_path)).parameters
    arguments = dict(plugin.init_args)
    if key := next((key for key in ("run_name", "name") if key in accepted), None):
        arguments[key] = f"{arguments[key]}-{member}" if arguments.get(key) else member
    logger = _construct(LOGGERS, plugin, arguments)
    logger.log_hyperparams({"member": member})
    return logger
