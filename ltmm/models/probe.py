"""One fixed question, whose answer shows whether a model's code still computes what it was trained with.

A hash of the source would also refuse a comment, a refactoring and every later release. Stored models hold
their answers to this question, so nothing here may change.
"""

import math

from ltmm.data.example import Example, Page
from ltmm.data.scores import Candidate, FactScores

EXAMPLE = Example(
    "probe",
    "what was the change in net sales from 2011 to 2012 ?",
    Page(
        ("rent cost was $ 41.5 million in 2012 .",),
        (("( in millions )", "2012", "2011"), ("net sales", "$ 640", "$ 512"), ("payroll", "$ 275", "$ 250")),
        (),
    ),
)
SCORES: FactScores = {"text_0": 0.5, "table_0": -2.0, "table_1": 3.0, "table_2": 1.0}
CANDIDATES = [
    Candidate("subtract(640, 512)", 128.0, 0.5),
    Candidate("subtract(640, 512), divide(#0, 512)", 0.25, 0.3),
    Candidate("add(275, 41.5)", 316.5, 0.2),
]
OTHER_CODE = "its code no longer computes what it was trained with"
# Of a logit, or of a probability's logarithm. In fp32, machines differ by far less.
_TOLERANCE = 0.01


def numbers(output: FactScores | list[Candidate]) -> dict[str, float]:
    """A logit per fact, or a log-probability per program."""
    if isinstance(output, dict):
        return output
    # Reversed, so that a program that is listed twice keeps its higher probability.
    return {found.program: math.log(found.probability + 1e-12) for found in reversed(output)}


def agree(then: dict[str, float], now: dict[str, float]) -> bool:
    """Only the best entry must be in both, as rounding may change what falls off the end of a beam."""
    if not then:
        return not now
    best = max(then, key=then.__getitem__)
    return best in now and all(abs(then[key] - now[key]) <= _TOLERANCE for key in then.keys() & now.keys())
