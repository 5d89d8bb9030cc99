"""The paired bootstrap of "An Empirical Investigation of Statistical Significance in NLP"."""

from pathlib import Path
from typing import Any

import numpy as np

from ltmm.data.finqa import read_dataset
from ltmm.evaluation.metrics import step_groups, verdicts_of

DRAWS = 1000


def paired_bootstrap(first: np.ndarray, second: np.ndarray, seed: int = 0) -> dict[str, Any]:
    """From scores on the same questions: second minus first, its 95% interval, and a two-sided p."""
    gains = second - first
    random, difference = np.random.default_rng(seed), gains.mean()
    drawn = np.array([random.choice(gains, len(gains)).mean() for _ in range(DRAWS)])
    as_extreme = np.abs(drawn - difference) >= abs(difference) - 1e-12
    return {
        "a": first.mean(),
        "b": second.mean(),
        "difference": difference,
        "interval": np.percentile(drawn, [2.5, 97.5]).tolist(),
        "p_value": (as_extreme.sum() + 1) / (DRAWS + 1),
    }


def compare(a: Path | str, b: Path | str, gold: Path | str) -> dict[str, Any]:
    """B against A in both accuracies, for `all` questions and by the gold program's steps."""
    data = read_dataset(Path(gold), need_facts=False)
    first, second = (np.array([v[1:] for v in verdicts_of(Path(path), data)], float) for path in (a, b))
    return {
        steps: {"questions": len(chosen)}
        | {
            name: paired_bootstrap(first[chosen, i], second[chosen, i])
            for i, name in enumerate(("execution", "program"))
        }
        for steps, chosen in ({"all": list(range(len(first)))} | step_groups(data)).items()
    }
