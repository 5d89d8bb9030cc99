"""Where a question takes a loss to be larger the further it is below zero."""

import re
from dataclasses import replace

from ltmm.answering.language.formula import Constant
from ltmm.answering.question import cues
from ltmm.answering.question.requests import Comparison, Operation, Reading, Request

# These go by the sign: a loss that improves gets smaller.
_BY_THE_SIGN = re.compile(r"\b(?:improve\w*|recover\w*|wors\w+|deteriorat\w+|better|best|negative)\b")


def with_sizes(reading: Reading, text: str) -> Reading:
    """Wherever it asks what is larger, any loss counts by its size."""
    if _BY_THE_SIGN.search(text):
        return reading
    if isinstance(reading, Request):
        rises = reading.operation == Operation.CHANGE and cues.RISE.search(text)
        is_extreme = reading.operation in (Operation.HIGHEST, Operation.LOWEST)
        return replace(reading, by_size=bool(rises or is_extreme))
    if not isinstance(reading, Comparison):
        return replace(reading, request=replace(reading.request, by_size=True))
    left, right = reading.left, reading.right
    if right == Constant(0) and reading.is_reversed and left.operation == Operation.VALUE:
        return reading  # It asks whether there was a loss at all.
    right = replace(right, by_size=True) if isinstance(right, Request) else right
    return replace(reading, left=replace(left, by_size=True), right=right)
