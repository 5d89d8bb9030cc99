"""LightGBM, set up to be quiet and to repeat its results."""

from pathlib import Path
from typing import Any

import lightgbm
import numpy as np

from ltmm.errors import LtmmError, describe


def boost(
    features: np.ndarray, targets: np.ndarray, trees: int, seed: int, parameters: dict[str, Any], **data: Any
) -> lightgbm.Booster:
    fixed = {"deterministic": True, "force_col_wise": True, "verbose": -1, "seed": seed % 2**31}
    return lightgbm.train(parameters | fixed, lightgbm.Dataset(features, targets, **data), trees)


def load_booster(path: Path) -> lightgbm.Booster:
    try:
        return lightgbm.Booster(model_str=path.read_text(encoding="utf-8"))
    except (lightgbm.basic.LightGBMError, ValueError) as error:
        raise LtmmError(f"{path}: not a LightGBM model: {describe(error)}") from error
