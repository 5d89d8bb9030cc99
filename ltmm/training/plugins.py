"""The callbacks and loggers that settings name, as objects."""

import inspect
from typing import Any

import pytorch_lightning as pl
from pytorch_lightning.loggers import Logger

from ltmm.config import Config, GeneratorSettings, ModelSettings, Plugin
from ltmm.countercomp.callback import CounterComp
from ltmm.errors import LtmmError, describe
from ltmm.registry import CALLBACKS, LOGGERS, Family


def _construct(family: Family, plugin: Plugin, arguments: dict[str, Any]) -> Any:
    kind = family.resolve(plugin.class_path)
    try:
        return kind(**arguments)
    except (ImportError, TypeError, ValueError, pl.utilities.exceptions.MisconfigurationException) as error:
        raise LtmmError(f"{family.noun} {plugin.class_path}: {describe(error)}") from error


def make_callback(plugin: Plugin, config: Config) -> pl.Callback:
    """CounterComp and its variants take the profile's `countercomp` settings, then their own."""
    is_countercomp = issubclass(CALLBACKS.resolve(plugin.class_path), CounterComp)
    defaults = config.countercomp.model_dump(exclude={"enabled"}) if is_countercomp else {}
    return _construct(CALLBACKS, plugin, defaults | plugin.init_args)


def make_callbacks(member: ModelSettings, config: Config) -> list[pl.Callback]:
    toggled = config.countercomp.enabled and isinstance(member, GeneratorSettings)
    plugins = [Plugin(class_path="countercomp")] if toggled else []
    return [make_callback(plugin, config) for plugin in [*plugins, *config.callbacks_of(member)]]


def make_logger(plugin: Plugin, member: str) -> Logger:
    """Its run is called after the member, behind any name that the settings give."""
    accepted = inspect.signature(LOGGERS.resolve(plugin.class_path)).parameters
    arguments = dict(plugin.init_args)
    if key := next((key for key in ("run_name", "name") if key in accepted), None):
        arguments[key] = f"{arguments[key]}-{member}" if arguments.get(key) else member
    logger = _construct(LOGGERS, plugin, arguments)
    logger.log_hyperparams({"member": member})
    return logger
