"""Keeping the libraries' advice to their own developers off the screen."""

import logging
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack

import pytorch_lightning  # noqa: F401  (Sets its log levels when it is first imported.)
import transformers
from huggingface_hub import utils as hub

from ltmm.process import while_working

_LIBRARIES = ("transformers", "pytorch_lightning", "lightning_fabric", "huggingface_hub")


def _show_progress(loading: bool, downloads: bool) -> None:
    (transformers.logging.enable_progress_bar if loading else transformers.logging.disable_progress_bar)()
    # The line above switches these too.
    (hub.enable_progress_bars if downloads else hub.disable_progress_bars)()


@while_working
def quiet_libraries() -> Iterator[None]:
    with warnings.catch_warnings(), ExitStack() as restore:
        warnings.filterwarnings("ignore", module="pytorch_lightning|lightning_fabric")
        for logger in map(logging.getLogger, _LIBRARIES):
            restore.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.ERROR)
        restore.callback(
            _show_progress,
            loading=transformers.logging.is_progress_bar_enabled(),
            downloads=not hub.are_progress_bars_disabled(),
        )
        _show_progress(loading=False, downloads=sys.stderr.isatty())
        yield
