"""From questions to the generator's plans."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ltmm.answering.calculation import as_kind
from ltmm.answering.generator.evidence import evidence, leaves_a_name
from ltmm.answering.generator.excerpt import Excerpt, excerpt_of
from ltmm.answering.generator.selection import select
from ltmm.answering.generator.topic import Topic, topic_of
from ltmm.answering.generator.translation import Translation, translate
from ltmm.answering.plans.plan import Plan, Support
from ltmm.answering.question import cues
from ltmm.answering.question.comparisons import asks_which
from ltmm.answering.question.reader import Question, request_of
from ltmm.data.example import Example
from ltmm.data.scores import Candidate
from ltmm.errors import LtmmError
from ltmm.program.language import parse
from ltmm.quantities.amounts import prose_amounts
from ltmm.quantities.units import Kind

if TYPE_CHECKING:
    from ltmm.config import HardwareSettings
    from ltmm.pipeline.models import Ensemble

# The right value is seldom further down, or less likely than this.
_PLANS, _LEAST_PROBABILITY = 4, 1e-3
# Excerpts that are held at a time, which bounds memory.
_QUESTIONS_AT_A_TIME = 256


def why_not(question: Question) -> str:
    core = question.brief.core
    if cues.NO_NUMBER.match(core) or asks_which(core):
        return "which"
    if any("follow-up" in request_of(reading).flags for reading in question.readings):
        return "follow"
    topic = topic_of(question)
    if topic is None:
        return "company"
    if not (question.asks_for_arithmetic or any(term.is_metric for term in topic.terms)):
        return "no cue"
    if any(word.is_name and not word.is_known(topic.indexes) for word in topic.words):
        return "name"
    if topic.names_an_absent_year:
        return "year"
    return ""


def suits_the_generator(question: Question) -> bool:
    return not why_not(question)


@dataclass
class _Pooled:
    translation: Translation
    excerpt: Excerpt
    probability: float


def _plans(topic: Topic, outputs: list[tuple[Excerpt, list[Candidate]]]) -> list[Plan]:
    stated = [amount for *_, amount in prose_amounts(topic.question.text)]
    pooled: dict[str, _Pooled] = {}
    for excerpt, candidates in outputs:
        for candidate in candidates:
            translation = translate(parse(candidate.program), excerpt, stated)
            if translation and not leaves_a_name(topic, translation.result, excerpt):
                value = f"{translation.result.value:.9g}"
                same = pooled.setdefault(value, _Pooled(translation, excerpt, 0.0))
                same.probability += candidate.probability / len(outputs)
    plans = []
    for found in sorted(pooled.values(), key=lambda found: -found.probability)[:_PLANS]:
        result = found.translation.result
        if result.unit.kind == Kind.RATIO and topic.wants_a_percentage:
            result = as_kind(result, Kind.PERCENT)
        if found.probability >= _LEAST_PROBABILITY:
            features = evidence(topic, found.translation, found.excerpt, found.probability)
            plans.append(Plan(result, Support((found.probability,)), features=features, is_generated=True))
    return plans


class GeneratorRoute:
    """`model` is a run or an exported folder; by default the bundled one. It loads when it is first needed."""

    def __init__(self, model: Path | str | None, hardware: "HardwareSettings | None") -> None:
        if model is not None and not Path(model, "model.json").is_file():
            raise LtmmError(
                f"{model}: is not a finished run or an exported model; "
                f"`ltmm train --run {model}` makes or completes one"
            )
        self.model, self.hardware = model, hardware
        self._ensemble: Ensemble | None = None
        self._lock = threading.Lock()

    def candidates(self, examples: list[Example]) -> list[list[Candidate]]:
        """One thread at a time, as the members keep state while they predict."""
        with self._lock:
            if self._ensemble is None:
                from ltmm.pipeline.models import Ensemble

                self._ensemble = Ensemble(self.model, self.hardware)
            return self._ensemble.outputs(examples)[self._ensemble.final]

    def _batch(self, questions: Sequence[Question]) -> list[list[Plan]]:
        topics = [topic_of(question) for question in questions]
        excerpts = [
            [excerpt_of(selection, topic.question.text, topic.years) for selection in select(topic)]
            if topic
            else []
            for topic in topics
        ]
        examples = [excerpt.example for own in excerpts for excerpt in own]
        outputs = iter(self.candidates(examples) if examples else ())
        return [
            _plans(topic, [(excerpt, next(outputs)) for excerpt in own]) if topic else []
            for topic, own in zip(topics, excerpts, strict=True)
        ]

    def plans(self, questions: Sequence[Question]) -> list[list[Plan]]:
        """For each question, the likeliest few values. Questions share the model's batches."""
        starts = range(0, len(questions), _QUESTIONS_AT_A_TIME)
        return [
            plans
            for start in starts
            for plans in self._batch(questions[start : start + _QUESTIONS_AT_A_TIME])
        ]
