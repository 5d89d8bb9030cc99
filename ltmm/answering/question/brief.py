"""A question's parts: what it asks, what it defines, how it wants the answer, and what sets the scene."""

from dataclasses import dataclass, field

from ltmm.answering.question.adjusting import Adjustment
from ltmm.answering.question.defining import Definition
from ltmm.answering.question.instructions import Instructions


@dataclass
class Brief:
    sentences: list[str] = field(default_factory=list)
    """All of the question, marked."""
    instructing: list[str] = field(default_factory=list)
    """Those that ask or say how to calculate, with nothing taken out."""
    core: str = ""
    """The marked sentence that asks."""
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    """The other sentences."""
    definitions: list[Definition] = field(default_factory=list)
    adjustment: Adjustment | None = None
    instructions: Instructions = field(default_factory=Instructions)
    hints: list[str] = field(default_factory=list)
    """The words of asides, which may help to find a figure."""
    operators: int = 0
    """How many words or signs of arithmetic the whole question has."""
    flags: set[str] = field(default_factory=set)

    @property
    def background(self) -> list[str]:
        return self.before + self.after
