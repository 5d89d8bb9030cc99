"""The words for a loss or an outflow, in a question and in a report."""

import re

from ltmm.answering.language.formula import FigureName, Formula

_INWARD = r"(?:income|earnings|profits?|gains?|surplus|inflows?|provided(?: by)?|generated(?: by| from)?)"
_OUTWARD = r"(?:loss(?:es)?|deficits?|outflows?|burn|used (?:in|for|by))"
_NAMES_A_LOSS = re.compile(rf"\b{_OUTWARD}\b")
_NAMES_BOTH = re.compile(rf"\b(?:{_INWARD}\W+(?:or |and )?{_OUTWARD}|{_OUTWARD}\W+(?:or |and )?{_INWARD})\b")


def names_a_loss(text: str) -> bool:
    """`Net loss` does, and `net income (loss)` does not."""
    words = text.replace("_", " ").lower()
    return bool(_NAMES_A_LOSS.search(words)) and not _NAMES_BOTH.search(words)


def is_a_loss(measure: Formula | None) -> bool:
    return isinstance(measure, FigureName) and names_a_loss(" ".join(measure.tokens))
