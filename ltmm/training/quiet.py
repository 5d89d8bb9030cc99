"""Keeping the libraries' advice to their own developers off the screen."""

import logging
import sys
import warnings

import pytorch_lightning  # noqa: F401  (Sets its log levels when it is first imported.)
import transformers
from huggingface_hub.utils import enable_progress_bars


def quiet_libraries() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if sys.stderr.isatty():
        enable_progress_bars()  # Those of downloads, which the line above turns off too.
    for name in "pytorch_lightning", "lightning_fabric", "huggingface_hub":
        logging.getLogger(name).setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", module="pytorch_lightning|lightning_fabric")
