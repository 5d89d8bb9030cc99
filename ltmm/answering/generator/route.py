"""From questions to the generator's plans. Nothing here needs torch until the model must read an excerpt."""

import re
import threading
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ltmm.answering.generator.excerpt import excerpt_of
from ltmm.answering.generator.pooling import pooled_plans
from ltmm.answering.generator.selection import select
from ltmm.answering.generator.subject import lacks_the_subject
from ltmm.answering.generator.topic import Topic, topic_of
from ltmm.answering.plans.plan import Plan
from ltmm.answering.question import cues
from ltmm.answering.question.comparisons import asks_which
from ltmm.answering.question.reader import Question, request_of
from ltmm.data.example import Example
from ltmm.data.scores import Candidate
from ltmm.layout import check_finished

if TYPE_CHECKING:
    from ltmm.config import HardwareSettings
    from ltmm.ensemble.predictor import Ensemble

# This bounds the memory that excerpts take, and still fills the model's batches.
_QUESTIONS_AT_A_TIME = 256
# `How many years did sales exceed $5 million?`, but not `By how many dollars did they?`
_COUNTS_CASES = re.compile(rf"(?<!by )how many .*{cues.EXCEEDS.pattern}")


def _has_no_program(question: Question) -> bool:
    """The program language cannot explain, choose a name or count, and the model reads one question alone."""
    core = question.brief.core
    follows_up = any("follow-up" in request_of(reading).flags for reading in question.readings)
    return follows_up or asks_which(core) or bool(cues.NO_NUMBER.match(core) or _COUNTS_CASES.search(core))


def _asks_for_arithmetic(topic: Topic) -> bool:
    """The words of a row's own name, as in `Total cost of sales`, ask for none."""
    text = topic.question.marks.with_labels(topic.text)
    has_cue = any(cue.search(text) for cue in (*cues.ALL, cues.YES_OR_NO))
    return has_cue or topic.has_several_periods or any(term.is_metric for term in topic.terms)


def suits_the_generator(question: Question) -> bool:
    """Whether the model may help, which is worth knowing before it takes seconds to load."""
    topic = None if _has_no_program(question) else topic_of(question)
    if topic is None or not _asks_for_arithmetic(topic):
        return False
    return not (lacks_the_subject(topic) or topic.names_something_absent or topic.names_an_absent_year)


class GeneratorRoute:
    """`model` is a run or an exported folder; by default the bundled one. It loads when first needed."""

    def __init__(
        self, model: Path | str | None, hardware: "HardwareSettings | None", trust: Collection[str] = ()
    ) -> None:
        if model is not None:
            check_finished(Path(model))
        self.model, self.hardware, self.trust = model, hardware, trust
        self._ensemble: Ensemble | None = None
        self._lock = threading.Lock()

    def candidates(self, examples: list[Example]) -> list[list[Candidate]]:
        """For one thread at a time, as the members keep state while they predict."""
        with self._lock:
            if self._ensemble is None:
                from ltmm.ensemble.predictor import Ensemble

                self._ensemble = Ensemble(self.model, self.hardware, self.trust)
            return self._ensemble.outputs(examples)[self._ensemble.final]

    def _batch(self, questions: Sequence[Question]) -> list[list[Plan]]:
        topics = [topic_of(question) for question in questions]
        excerpts = [[excerpt_of(topic, part) for part in select(topic)] if topic else [] for topic in topics]
        examples = [excerpt.example for own in excerpts for excerpt in own]
        outputs = iter(self.candidates(examples) if examples else ())
        return [
            pooled_plans(topic, [(excerpt, next(outputs)) for excerpt in own]) if topic else []
            for topic, own in zip(topics, excerpts, strict=True)
        ]

    def plans(self, questions: Sequence[Question]) -> list[list[Plan]]:
        """For each question, the likeliest few values. Questions share the model's batches."""
        found = []
        for start in range(0, len(questions), _QUESTIONS_AT_A_TIME):
            found += self._batch(questions[start : start + _QUESTIONS_AT_A_TIME])
        return found
