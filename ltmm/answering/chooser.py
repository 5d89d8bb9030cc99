"""Which plan answers a question, and how likely it is to be right, by a logistic regression."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ltmm.answering.calculation import figures
from ltmm.answering.expectation import Classifier, Expectations
from ltmm.answering.network import NamedFeatures
from ltmm.answering.plans.plan import FROM_A_BOOK, TIED, Plan
from ltmm.files import read_versioned

BUNDLED = Path(__file__).with_name("chooser.json")
# From this confidence in a formula on, the generator is not asked. It helps most on single pages.
_SETTLED_ON_A_PAGE, _SETTLED = 0.8, 0.5
# Between two figures that fit equally well, no evidence makes one likelier than not.
_A_GUESS = 0.45
# Bounds on a probability, which keep its log-odds finite.
_LEAST_LIKELY, _MOST_LIKELY = 0.002, 0.998
# Values that differ by less than this share are one answer, rounded in two ways.
_SAME_VALUE = 0.002


def log_odds(probability: float) -> float:
    bounded = min(max(probability, _LEAST_LIKELY), _MOST_LIKELY)
    return math.log(bounded / (1 - bounded))


def _agree(first: Plan, second: Plan) -> bool:
    if isinstance(first.value, str) or isinstance(second.value, str):
        return first.value == second.value
    return math.isclose(first.value, second.value, rel_tol=_SAME_VALUE, abs_tol=1e-9)


def contenders(plans: Sequence[Plan]) -> list[Plan]:
    """A figure that the search has in common with a formula only backs that up, doubts and all."""
    formulas = [plan for plan in plans if not (plan.is_searched or plan.is_generated)]
    return [plan for plan in plans if not (plan.is_searched and any(_agree(plan, one) for one in formulas))]


def _backing(plan: Plan, others: Sequence[Plan], name: str) -> NamedFeatures:
    """The probability of the surest other plan with the same value, and of the surest with another."""
    return {
        f"{name} agrees": max(
            (other.support.weakest for other in others if _agree(plan, other)), default=0.0
        ),
        f"{name} disagrees": max(
            (other.support.weakest for other in others if not _agree(plan, other)), default=0.0
        ),
    }


def _of_formula(plan: Plan, formulas: Sequence[Plan]) -> NamedFeatures:
    support, used = plan.support, list(figures(plan.result))
    return {
        "bias": 1.0,
        "weakest figure": log_odds(support.weakest),
        "a weak figure": min(log_odds(support.weakest), 0),
        "other figures": math.log(support.probability / support.weakest),
        "one table": len(used) > 1 and len({figure.item for figure in used}) == 1,
        "zero": plan.value == 0,
        "has rivals": bool(support.rivals),
        **_backing(plan, [other for other in formulas if other is not plan], "another reading"),
        **dict.fromkeys(support.flags, 1.0),
        **plan.features,
    }


def features(plan: Plan, plans: Sequence[Plan], is_page: bool, expectations: Expectations) -> NamedFeatures:
    """`plans` are all of the question's, this one among them. Each prefix has weights of its own."""
    formulas = [other for other in plans if not (other.is_generated or other.is_searched)]
    generated = [other for other in plans if other.is_generated]
    searched = [other for other in plans if other.is_searched]
    if plan.is_searched:
        own = _of_formula(plan, formulas) | expectations.features(plan) | {"on a page": is_page}
        return {f"search: {name}": value for name, value in own.items()}
    if plan.is_generated:
        own = (
            {"bias": 1.0}
            | plan.features
            | expectations.features(plan)
            | _backing(plan, formulas, "a formula")
            | _backing(plan, searched, "the search")
        )
        return {f"generator: {name}": value for name, value in own.items()}
    own = _of_formula(plan, formulas) | expectations.features(plan) | _backing(plan, searched, "the search")
    is_plain = any(one.is_plain for one in formulas)
    is_lacking = bool(plan.result.figure) and not (is_plain or own["the search agrees"])
    own |= {"plain": plan.is_plain, "one figure that the search lacks": is_lacking}
    if FROM_A_BOOK in plan.support.flags:
        return own | {f"workbook: {name}": value for name, value in own.items()}
    if not is_page:
        return own
    prefix = "page, after the generator" if generated else "page"
    added = own | _backing(plan, generated, "the generator")
    return own | {f"{prefix}: {name}": value for name, value in added.items()}


@dataclass
class Chooser:
    weights: dict[str, float]
    expectations: Expectations

    def stored(self) -> dict[str, Any]:
        units, forms = self.expectations.units, self.expectations.forms
        return {"weights": self.weights, "units": units.stored(), "forms": forms.stored()}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "Chooser":
        units, forms = (Classifier.from_stored(stored[name]) for name in ("units", "forms"))
        return cls(stored["weights"], Expectations(units, forms))

    def confidence(self, own: NamedFeatures) -> float:
        return 1 / (1 + math.exp(-sum(self.weights.get(name, 0.0) * value for name, value in own.items())))

    def choose(self, plans: Sequence[Plan], is_page: bool) -> tuple[Plan | None, float]:
        scored = [
            (plan, self.confidence(features(plan, plans, is_page, self.expectations)))
            for plan in contenders(plans)
        ]
        plan, confidence = max(scored, key=lambda pair: pair[1], default=(None, 0.0))
        return plan, min(confidence, _A_GUESS) if plan and TIED in plan.support.flags else confidence

    def is_settled(self, plans: Sequence[Plan], is_page: bool) -> bool:
        plan, confidence = self.choose(plans, is_page)
        return confidence >= (_SETTLED_ON_A_PAGE if is_page else _SETTLED) or bool(
            plan and TIED in plan.support.flags and not plan.result.operator
        )


@cache
def bundled_chooser() -> Chooser:
    return Chooser.from_stored(read_versioned(BUNDLED))
