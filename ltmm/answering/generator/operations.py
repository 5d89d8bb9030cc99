"""The operation that a question asks for and the one that a calculation performs, each in a word."""

import re
from enum import StrEnum

from ltmm.answering.calculation import Quantity, figures
from ltmm.answering.question import cues


class BroadOperation(StrEnum):
    NONE = "nothing"
    COMPARISON = "a comparison"
    GROWTH = "growth"
    DIFFERENCE = "a difference"
    AVERAGE = "an average"
    QUOTIENT = "a quotient"
    SUM = "a sum"
    PRODUCT = "a product"
    OTHER = "something else"


_IN_PERCENT = re.compile(r"\b(?:percent|rate of)\b")
_QUOTIENT = re.compile(r"\b(?:percent|portion|proportion|fraction|what share|ratio|margin|times|multiple)\b")
_RETURN = re.compile(r"\b(?:roi|return)\b")
# These are as often a part of a name, as in `fair value of cash and investments, net`.
_IN_NAMES = re.compile(r"\b(?:net|and|value|cost|price|rate|share|per|after|before|including|expected)\b")


def asked_operation(text: str) -> BroadOperation:
    """`text` is marked, with the words of the report's own names joined."""
    changes = any(cue.search(text) for cue in (cues.CHANGE, cues.RISE, cues.FALL))
    if cues.YES_OR_NO.search(text) and not cues.ASKS.search(text):
        return BroadOperation.COMPARISON
    if cues.GROWTH.search(text) or _RETURN.search(text) or (changes and _IN_PERCENT.search(text)):
        return BroadOperation.GROWTH
    if changes:
        return BroadOperation.DIFFERENCE
    if _QUOTIENT.search(text):
        return BroadOperation.QUOTIENT
    if cues.AVERAGE.search(text):
        return BroadOperation.AVERAGE
    if cues.SUM.search(text) or cues.TOTAL.search(text):
        return BroadOperation.SUM
    rest = _IN_NAMES.sub(" ", text)
    return BroadOperation.OTHER if any(cue.search(rest) for cue in cues.ALL) else BroadOperation.NONE


def _unscaled(quantity: Quantity) -> Quantity:
    """Without the last steps that only change its scale."""
    while quantity.operator in ("multiply", "divide") and quantity.operands[1].is_constant:
        if quantity.value != quantity.operands[0].value:
            break
        quantity = quantity.operands[0]
    return quantity


def performed_operation(result: Quantity) -> BroadOperation:
    result = _unscaled(result)
    if not result.operator:
        return BroadOperation.NONE
    left, right = map(_unscaled, result.operands)
    match result.operator:
        case "greater":
            return BroadOperation.COMPARISON
        case "divide" if left.operator == "subtract" and set(figures(right)) <= set(figures(left)):
            return BroadOperation.GROWTH
        case "subtract" if left.operator == "divide" and right.is_constant:
            return BroadOperation.GROWTH
        case "divide" if left.operator == "add" and right.is_constant:
            return BroadOperation.AVERAGE
    last_steps = {
        "divide": BroadOperation.QUOTIENT,
        "subtract": BroadOperation.DIFFERENCE,
        "add": BroadOperation.SUM,
        "multiply": BroadOperation.PRODUCT,
    }
    return last_steps.get(result.operator, BroadOperation.OTHER)
