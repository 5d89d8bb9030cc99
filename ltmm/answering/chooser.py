"""Which plan answers a question, and how likely it is to be right: a logistic regression on their evidence."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ltmm.answering.calculation import figures
from ltmm.answering.plans.plan import Plan
from ltmm.files import read_versioned

BUNDLED = Path(__file__).with_name("chooser.json")
Features = dict[str, float]


def log_odds(probability: float) -> float:
    bounded = min(max(probability, 0.002), 0.998)
    return math.log(bounded / (1 - bounded))


def same_value(first: float | str, second: float | str) -> bool:
    if isinstance(first, str) or isinstance(second, str):
        return first == second
    return math.isclose(first, second, rel_tol=0.002, abs_tol=1e-9)


def features(plan: Plan, plans: Sequence[Plan]) -> Features:
    """`plans` are all of the question's, this one among them."""
    support, used = plan.support, list(figures(plan.result))
    if plan.is_generated:
        formulas = [other for other in plans if not other.is_generated]
        agreeing = [other.support.weakest for other in formulas if same_value(other.value, plan.value)]
        disagreeing = [other.support.weakest for other in formulas if not same_value(other.value, plan.value)]
        own = {"bias": 1.0, "formula agrees": max(agreeing, default=0.0), "formula disagrees": max(disagreeing, default=0.0)}
        return {f"generator: {name}": value for name, value in (own | plan.features).items()}
    rivals = [other for other in plans if not same_value(other.value, plan.value)]
    disagreeing = [other.support.weakest for other in rivals if not other.is_generated]
    generated = [other for other in plans if other.is_generated]
    return {
        "generator agrees": sum(other.support.weakest for other in generated if other not in rivals),
        "generator disagrees": max((other.support.weakest for other in generated if other in rivals), default=0.0),
        "bias": 1.0,
        "weakest figure": log_odds(support.weakest),
        "other figures": math.log(support.probability / support.weakest),
        "best other plan": max(disagreeing, default=0.0),
        "one table": len(used) > 1 and len({figure.item for figure in used}) == 1,
        "zero": plan.value == 0,
        "has rivals": bool(support.rivals),
        **dict.fromkeys(support.flags, 1.0),
        **plan.features,
    }


@dataclass
class Chooser:
    weights: dict[str, float]

    def confidence(self, own: Features) -> float:
        return 1 / (1 + math.exp(-sum(self.weights.get(name, 0.0) * value for name, value in own.items())))

    def choose(self, plans: Sequence[Plan]) -> tuple[Plan, float]:
        scored = [(plan, self.confidence(features(plan, plans))) for plan in plans]
        return max(scored, key=lambda pair: pair[1])


@cache
def bundled_chooser() -> Chooser:
    return Chooser(read_versioned(BUNDLED)["weights"])
