"""From questions to the generator's plans."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ltmm.answering.plans.plan import Plan
from ltmm.answering.question.reader import Question

if TYPE_CHECKING:
    from ltmm.config import HardwareSettings


def suits_the_generator(question: Question) -> bool:
    return False


class GeneratorRoute:
    def __init__(self, model: Path | str | None, hardware: "HardwareSettings | None") -> None:
        self.model, self.hardware = model, hardware

    def plans(self, questions: Sequence[Question]) -> list[list[Plan]]:
        raise NotImplementedError
