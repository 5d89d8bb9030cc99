"""LightGBM, set up to be quiet and to repeat its results."""

import sys
from pathlib import Path
from typing import Any

import numpy as np

from ltmm.errors import LtmmError, describe

try:
    import lightgbm
except OSError as error:
    package = "`brew install libomp`" if sys.platform == "darwin" else "the system's libgomp"
    raise LtmmError(
        f"LightGBM cannot be loaded without OpenMP; it needs {package}: {describe(error)}"
    ) from error

Booster = lightgbm.Booster


def _limit_threads() -> None:
    """On macOS, torch and LightGBM each bring an OpenMP, and LightGBM crashes once it starts threads."""
    if sys.platform == "darwin":
        # Unlike `num_threads`, this also covers reading a model and predicting.
        lightgbm.basic._LIB.LGBM_SetMaxThreads(1)


def boost(
    features: np.ndarray,
    targets: np.ndarray,
    trees: int,
    seed: int,
    parameters: dict[str, Any],
    start: Booster | None = None,
    **data: Any,
) -> Booster:
    """Grow so many trees, after those of `start`."""
    _limit_threads()
    fixed = {"deterministic": True, "force_col_wise": True, "verbose": -1, "seed": seed % 2**31}
    return lightgbm.train(
        parameters | fixed, lightgbm.Dataset(features, targets, **data), trees, init_model=start
    )


def load_booster(path: Path) -> Booster:
    _limit_threads()
    try:
        return Booster(model_str=path.read_text(encoding="utf-8"))
    except (lightgbm.basic.LightGBMError, ValueError) as error:
        raise LtmmError(f"{path}: not a LightGBM model: {describe(error)}") from error
