"""What sort of answer a question's wording leads one to expect, whatever the readers made of it.

Two linear classifiers over its words give the odds of each unit and of each form of calculation. The chooser
sets them against a plan's own, which catches a ratio's question that was answered with one of its terms.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ltmm.answering.calculation import FRACTIONS
from ltmm.answering.plans.plan import Plan
from ltmm.quantities.units import Kind

UNITS = {
    **dict.fromkeys(["fraction", "ratio", "days"], "a fraction"),
    **dict.fromkeys(["money", "count"], "an amount"),
    "per share": "a price",
    "label": "a name",
    "yes-no": "yes or no",
}
"""A labelled question's unit, with its class."""
FORMS = {
    "lookup": "one figure",
    **dict.fromkeys(["change", "variance"], "a change"),
    **dict.fromkeys(["ratio", "share"], "a quotient"),
    **dict.fromkeys(["multi", "aggregate"], "a sum"),
    **dict.fromkeys(["which", "yes-no"], "a comparison"),
}
"""A labelled question's kind, with its class."""
_LEAST_PROBABILITY = 0.01


@dataclass
class Classifier:
    classes: list[str]
    weights: dict[str, list[float]]
    """For each gram, one for each class. Those of the empty gram always count."""

    def probabilities(self, grams: frozenset[str]) -> dict[str, float]:
        if not self.weights:
            return {}
        scores = np.sum([self.weights[gram] for gram in ("", *grams) if gram in self.weights], axis=0)
        odds = np.exp(scores - scores.max())
        return dict(zip(self.classes, (odds / odds.sum()).tolist(), strict=True))

    def stored(self) -> dict[str, Any]:
        weights = {gram: " ".join(f"{weight + 0:g}" for weight in own) for gram, own in self.weights.items()}
        return {"classes": self.classes, "weights": weights}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "Classifier":
        weights = {gram: list(map(float, own.split())) for gram, own in stored["weights"].items()}
        return cls(stored["classes"], weights)


def _units(plan: Plan) -> set[str]:
    """The classes that its result may be of."""
    if isinstance(plan.value, str):
        return {"a name" if plan.name else "yes or no"}
    result = plan.result
    if result.unit.kind == Kind.PER_SHARE:
        return {"a price"}
    if result.unit.kind not in (*FRACTIONS, Kind.DAYS):
        # A price per barrel or per card is an amount that has no scale.
        return {"an amount", "a price"} if result.unit.scale == 1 else {"an amount"}
    # Revenue without a currency sign, over a headcount, is money all the same.
    is_open = result.unit.kind == Kind.RATIO and any(one.unit.kind == Kind.NUMBER for one in result.operands)
    return {"a fraction", "an amount", "a price"} if is_open else {"a fraction"}


def _form(plan: Plan) -> str:
    flags, result = plan.support.flags, plan.result
    if isinstance(plan.value, str):
        return "a comparison"
    if flags & {"operation change", "operation growth", "operation grown"}:
        return "a change"
    if not result.operator:
        return "a printed fraction" if result.unit.kind in FRACTIONS else "one figure"
    if flags & {"metric", "computed item", "derived period"} and result.unit.kind not in FRACTIONS:
        return "a derived amount"
    return "a quotient" if result.unit.kind in (*FRACTIONS, Kind.DAYS) else "a sum"


@dataclass
class Expectations:
    units: Classifier
    forms: Classifier

    def features(self, plan: Plan) -> dict[str, float]:
        """None for a follow-up, whose own words say too little."""
        if not (plan.wording and self.units.weights) or "follow-up" in plan.support.flags:
            return {}
        form = _form(plan)
        units = self.units.probabilities(plan.wording)
        expected = sum(units.get(unit, 0.0) for unit in _units(plan))
        forms = self.forms.probabilities(plan.wording)
        return {
            "unexpected unit": -math.log(min(max(expected, _LEAST_PROBABILITY), 1)),
            **{f"{form} for {asked}": probability for asked, probability in forms.items()},
        }
