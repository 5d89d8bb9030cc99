"""Why a prediction is wrong. The first cause that applies is the verdict."""

import math
from collections import Counter
from collections.abc import Iterable

from ltmm.data.example import Label
from ltmm.data.facts import Fact
from ltmm.data.match import Match
from ltmm.data.operands import Key, operand_key
from ltmm.data.scores import Candidate
from ltmm.generators.options import Options
from ltmm.program.execute import execute
from ltmm.program.language import InvalidProgram, Program, parse, prune

VERDICTS = {
    "right": "The executed value is the gold answer.",
    "inexpressible gold": "The gold program cannot be written from the page, or misses its own answer.",
    "retrieval miss": "It cannot be written from the facts chosen for the generators, before any cut.",
    "scale": "The value is off by a power of ten.",
    "operator": "The operators differ from the gold program's.",
    "order": "The operators and operands are the gold program's, in another order.",
    "operand": "The operators are right, and an operand is not.",
}


def _can_write(program: Program, match: Match, facts: Iterable[Fact]) -> bool:
    options = Options()
    for words, name in [(match.words, None), *((fact.words, fact.name) for fact in facts)]:
        # Only the values matter here, so every word stands at the one token of an imagined input.
        options.add_words(words, starts=[0] * len(words), offset=0, length=1, fact=0)
        if name is not None:
            options.add_row(name, token=0, fact=0)
    return options.encode(program) is not None


def _gives_its_answer(label: Label, match: Match) -> bool:
    try:
        return execute(label.program, match.example.page.table) == label.answer
    except InvalidProgram:
        return False


def _off_by_tens(predicted: float | str, gold: float | str) -> bool:
    if isinstance(predicted, str) or isinstance(gold, str) or predicted * gold <= 0:
        return False
    small, large = sorted([abs(predicted), abs(gold)])
    power = round(math.log10(large / small))
    return power > 0 and math.isclose(large / 10**power, small, abs_tol=1e-5)  # Answers have five places.


def _operands(program: Program) -> Counter[Key]:
    return Counter(operand_key(text) for step in program for text in (step.left, step.right))


def verdict(winner: Candidate, label: Label, match: Match, read: Iterable[Fact]) -> str:
    """`read` holds the facts chosen for any generator."""
    if winner.answer == label.answer:
        return "right"
    if not (_can_write(label.program, match, match.facts) and _gives_its_answer(label, match)):
        return "inexpressible gold"
    if not _can_write(label.program, match, read):
        return "retrieval miss"
    if _off_by_tens(winner.answer, label.answer):
        return "scale"
    predicted, gold = parse(winner.program), prune(label.program)
    if [step.operator for step in predicted] != [step.operator for step in gold]:
        return "operator"
    # A change measured from the wrong year repeats the other operand.
    return "order" if _operands(predicted).keys() == _operands(gold).keys() else "operand"
