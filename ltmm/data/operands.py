"""A program's operands and a page's numbers in one form, so that each can be found among the other."""

from functools import lru_cache

from ltmm.data.example import Page
from ltmm.data.facts import Fact, render
from ltmm.data.words import Role, readings, split_words, stems
from ltmm.program.execute import number
from ltmm.program.language import CONSTANTS, InvalidProgram, Program, reference

Key = tuple[float, bool] | str
"""A number's value and whether it has a `%`, or a row's name."""
# Program accuracy compares strings. Gold programs mostly write these as constants even if the page has them.
ALWAYS_CONSTANT = {f"const_{n}" for n in (1, 2, 3, 100, 1000)}
# Less than one more operand is worth, and more than a slightly better wording.
_ROW_BONUS = 0.3


@lru_cache(maxsize=2**16)
def operand_key(operand: str) -> Key:
    try:
        return number(operand), operand.endswith("%")
    except InvalidProgram:
        return operand


CONSTANT_OF = {operand_key(constant): constant for constant in CONSTANTS}


def fact_keys(fact: Fact) -> set[Key]:
    keys = {operand_key(text) for word in fact.words if word.number for _, text in readings(word)}
    return keys if fact.name is None else keys | {fact.name}


def program_keys(program: Program) -> set[Key]:
    """What a program takes from its page."""
    numbers = {operand_key(o) for step in program for o in step.operands if reference(o) is None}
    return numbers - CONSTANT_OF.keys() | {step.left for step in program if not step.operands}


def supporting_facts(page: Page, program: Program, hint: str) -> list[Fact]:
    """The fewest facts that hold the operands: those that the hint describes best, rows first."""
    facts, hinted = render(page), set(stems(split_words(hint, Role.SENTENCE)))
    # A small number that is added or subtracted is an amount of the page, though a constant has its value.
    summed = (o for step in program if step.operator in ("add", "subtract") for o in step.operands)
    wanted = program_keys(program) | {operand_key(o) for o in summed if reference(o) is None}
    held = {fact: fact_keys(fact) for i, fact in enumerate(facts.items) if i != facts.header}

    def merit(fact: Fact) -> float:
        described = len(fact.stems & hinted) / max(len(fact.stems), 1)
        return len(held[fact] & wanted) + described + (0 if fact.row is None else _ROW_BONUS)

    chosen = []
    while holders := [fact for fact, keys in held.items() if keys & wanted]:
        chosen.append(max(holders, key=merit))
        wanted -= held[chosen[-1]]
    return chosen
