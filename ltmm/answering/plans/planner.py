"""Each reading of a question as a plan."""

from dataclasses import replace

from ltmm.answering import calculation
from ltmm.answering.calculation import FRACTIONS, CannotCalculate, apply
from ltmm.answering.finder.model import Finder
from ltmm.answering.finder.rounding import rounds_to
from ltmm.answering.language.formula import Constant
from ltmm.answering.plans.choices import choose, count
from ltmm.answering.plans.doubts import doubts, is_a_profit_for_a_loss, is_other_sort
from ltmm.answering.plans.evaluator import Evaluator
from ltmm.answering.plans.plan import Found, NotFound, Plan, flagged
from ltmm.answering.plans.resolver import of_number
from ltmm.answering.question.reader import Question
from ltmm.answering.question.requests import ChoiceRequest, Comparison, Count, Reading, Request


def _without_rounded(plans: list[Plan]) -> list[Plan]:
    """A calculation stands in for a printed figure that only rounds it, and is confirmed by it."""
    printed = [
        plan for plan in plans if plan.result.figure and plan.result.unit.kind in FRACTIONS and not plan.name
    ]
    for plan in plans:
        for other in printed:
            if (
                plan.result.operator
                and other.result.figure
                and rounds_to(plan.result.value, other.result.figure)
            ):
                plan.support += flagged("confirmed")
                plans = [kept for kept in plans if kept is not other]
    return plans


class Planner:
    def __init__(self, question: Question, finder: Finder) -> None:
        self.question, self.evaluator = question, Evaluator(question, finder)

    def _comparison(self, comparison: Comparison) -> Plan:
        left = self.evaluator.request(comparison.left)
        if isinstance(comparison.right, Constant):
            right = Found([of_number(comparison.right)])
        else:
            right = self.evaluator.request(comparison.right)
        first, second = left.quantities[0], right.quantities[0]
        if set(calculation.figures(first)) == set(calculation.figures(second)):
            raise NotFound("the two sides of the comparison lead to one figure")
        if comparison.operator == "growth" and first.unit.kind not in FRACTIONS:
            result = calculation.growth(second, first)
        else:
            operator = "greater" if comparison.operator == "greater" else "subtract"
            result = (
                apply(operator, second, first) if comparison.is_reversed else apply(operator, first, second)
            )
        return Plan(result, left.support + right.support + flagged(f"comparison {comparison.operator}"))

    def plan(self, reading: Reading) -> Plan:
        """Raises NotFound or CannotCalculate."""
        match reading:
            case Request():
                found = self.evaluator.request(reading)
                plan = Plan(found.quantities[0], found.support)
            case Comparison():
                plan = self._comparison(reading)
            case ChoiceRequest():
                plan = choose(reading, self.evaluator)
                reading = replace(reading, winner=plan.name or "")
            case Count():
                plan = count(reading, self.evaluator)
        if plan.result.is_constant and not plan.compared:
            raise NotFound("the question names no figure")
        if is_a_profit_for_a_loss(plan, self.question):
            raise NotFound("that was a profit, and no loss", calculation.figures(plan.result))
        if is_other_sort(plan, self.question):
            raise NotFound("the report has figures for this, but not in the form that is asked for")
        features = doubts(plan, self.question)
        return replace(plan, reading=reading, features=features, wording=self.question.wording)

    def plans(self) -> tuple[list[Plan], list[NotFound | CannotCalculate]]:
        """A plan for each reading that has one, and why the others have none."""
        plans, failures = [], list[NotFound | CannotCalculate]()
        for reading in self.question.readings:
            try:
                plans.append(self.plan(reading))
            except (NotFound, CannotCalculate) as failure:
                failures.append(failure)
        return _without_rounded(plans), failures
