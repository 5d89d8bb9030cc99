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
    verdicts = [verdicts_of(Path(path), data) for path in (a, b)]
    right = {
        "execution": np.array([[verdict.execution_correct for verdict in own] for own in verdicts], float),
        "program": np.array([[verdict.program_correct for verdict in own] for own in verdicts], float),
    }
    groups = {"all": list(range(len(data.labels)))} | step_groups(data)
    return {
        steps: {"questions": len(chosen)}
        | {name: paired_bootstrap(first[chosen], second[chosen]) for name, (first, second) in right.items()}
        for steps, chosen in groups.items()
    }
