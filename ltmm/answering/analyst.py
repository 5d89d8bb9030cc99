"""From a report and questions to answers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple, overload

from ltmm.answering.answer import Answer, Answers, explain
from ltmm.answering.checks import faults
from ltmm.answering.excerpt import Excerpt, Figure
from ltmm.answering.lookup import look_up
from ltmm.answering.operands import locate
from ltmm.answering.search import Index
from ltmm.answering.wording import Question, check_questions
from ltmm.answering.working import Working
from ltmm.config import HardwareSettings
from ltmm.data.scores import Candidate, FactScores
from ltmm.errors import LtmmError
from ltmm.generators.confidence import Confidence, bearing
from ltmm.generators.evidence import Evidence
from ltmm.pipeline.models import CHUNK, CONFIDENCE, Ensemble
from ltmm.program.language import parse
from ltmm.reports.layout import tidy
from ltmm.reports.model_form import for_model
from ltmm.reports.report import Report, Source, read_report
from ltmm.training.batching import chunks
from ltmm.training.hardware import rare_collections

# The model reads up to this many pages, if they match within this much of the best.
_PAGES, _MARGIN = 3, 0.08
_MATCH_WEIGHT = 3
# Below this probability that the report bears on the question, no number is shown.
_RELATED = 0.2
_UNRELATED = "the report does not seem to hold the figures for this."


class Reading(NamedTuple):
    excerpt: Excerpt
    match: float
    """How well the page matches the question."""
    scores: FactScores
    candidates: list[Candidate]


def _question(text: str) -> Question:
    return Question(for_model(tidy(text)))


class _Outcome(NamedTuple):
    working: Working | None
    confidence: float = 0.0
    reason: str = _UNRELATED
    rivals: Sequence[Figure] = ()


def _likeliest_sound(workings: list[tuple[Working, float]]) -> tuple[Working, float] | None:
    """The calculation whose value has most probability, among those that pass the checks."""
    first: dict[float | str, Working] = {}
    shares: dict[float | str, float] = defaultdict(float)
    for working, probability in workings:
        if not working.is_look_up and not any(faults(working)):
            result = working.results[-1]
            value = result if isinstance(result, str) else round(result, 8)
            first.setdefault(value, working)
            shares[value] += probability
    if not shares:
        return None
    winner = max(shares, key=shares.__getitem__)
    # The share of rejected programs goes to the rest, unless the model believed in none of those.
    return first[winner], shares[winner] / max(sum(shares.values()), 0.5)


@lru_cache(maxsize=2)
def _index(report: Report) -> Index:
    return Index(report)


class Analyst:
    """A loaded model: by default the bundled one, or else a run or an exported folder."""

    def __init__(self, model: Path | str | None = None, hardware: HardwareSettings | None = None) -> None:
        self.ensemble = Ensemble(model, hardware)
        self.confidence = Confidence.load(self.ensemble.folder / CONFIDENCE)

    @rare_collections()
    def ask(self, report: Report, questions: Sequence[str]) -> Answers:
        check_questions(questions)
        readings = self.read([(report, question) for question in questions])
        return Answers(map(partial(self.answer, report), questions, readings))

    def read(self, asked: Sequence[tuple[Report, str]]) -> Iterator[list[Reading]]:
        """For each question, the model's reading of its best pages. Questions share batches."""
        for chunk in chunks(asked, CHUNK // _PAGES):
            searched = [_index(report).search(_question(text), _PAGES, _MARGIN) for report, text in chunk]
            examples = [found.excerpt.example for pages in searched for found in pages]
            outputs = self.ensemble.outputs(examples) if examples else defaultdict(list)
            results = zip(outputs["lexical"], outputs[self.ensemble.final], strict=True)
            yield from ([Reading(*found, *next(results)) for found in pages] for pages in searched)

    def answer(self, report: Report, question: str, readings: list[Reading]) -> Answer:
        """The surest answer, where a page that matches worse needs to be surer."""
        if not _question(question).wants_a_number:
            return Answer(question, "only a number, or yes or no, can be given.", report=report)
        outcomes = [(self._choose(reading), reading.match) for reading in readings]
        outcomes.sort(key=lambda pair: (not pair[0].working, -pair[0].confidence - _MATCH_WEIGHT * pair[1]))
        (best, match), *others = outcomes or [(_Outcome(None), 0.0)]
        if not best.working:
            return Answer(question, best.reason, report=report)
        rivals = list(best.rivals)
        if best.working.is_look_up:
            tied = (other.working for other, fit in others if fit >= match - 0.01 and other.working)
            figures = (working.figures[0] for working in tied if working.is_look_up)
            rivals += [
                f for f in figures if f.row is not None and f.literal != best.working.figures[0].literal
            ]
        return explain(question, best.working, best.confidence / (1 + len(rivals)), rivals)

    def _choose(self, reading: Reading) -> _Outcome:
        excerpt, _, scores, candidates = reading
        evidence = Evidence(excerpt.example, scores)
        workings = [
            (Working(excerpt, locate(parse(c.program), excerpt, evidence)), c.probability)
            for c in candidates
            if c.probability > 1e-4
        ]
        rivals: list[Figure] = []
        if found := look_up(excerpt, evidence.match, workings):
            working, probability, rivals = found
        elif excerpt.question.may_need_arithmetic:
            if not (sound := _likeliest_sound(workings)):
                return _Outcome(None, 0, "no calculation on the report's figures fits this question.")
            working, probability = sound
        else:
            return _Outcome(None, 0, "no single figure of the report matches this question.")
        evidence_of_words = bearing(
            evidence.match, working.facts, (excerpt.section(evidence.match.facts[i]) for i in working.facts)
        )
        if self.confidence.related(evidence_of_words) < _RELATED:
            return _Outcome(None)
        return _Outcome(working, self.confidence(evidence_of_words, probability), rivals=rivals)


@lru_cache(maxsize=1)
def _bundled() -> Analyst:
    return Analyst()


@overload
def ask(  # type: ignore[overload-overlap]
    report: Source | Report | None,
    questions: str,
    *,
    text: str = "",
    model: Path | str | Analyst | None = None,
) -> Answer: ...


@overload
def ask(
    report: Source | Report | None,
    questions: Sequence[str],
    *,
    text: str = "",
    model: Path | str | Analyst | None = None,
) -> Answers: ...


def ask(
    report: Source | Report | None,
    questions: str | Sequence[str],
    *,
    text: str = "",
    model: Path | str | Analyst | None = None,
) -> Answer | Answers:
    """Answer one question or several about a file, or about DataFrames and the `text` that goes with them.

    The bundled model stays loaded between calls. To keep another loaded, pass an `Analyst`.
    """
    asked = [questions] if isinstance(questions, str) else list(questions)
    check_questions(asked)
    if isinstance(report, Report) and text:
        raise LtmmError("a Report has its text already; pass `text` to read_report")
    report = report if isinstance(report, Report) else read_report(report, text)
    analyst = model if isinstance(model, Analyst) else _bundled() if model is None else Analyst(model)
    answers = analyst.ask(report, asked)
    return answers[0] if isinstance(questions, str) else answers
