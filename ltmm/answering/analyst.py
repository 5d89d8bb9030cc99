"""From a report and questions to answers."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, overload

from ltmm.answering.answer import Answer, Answers, explain
from ltmm.answering.checks import faults
from ltmm.answering.excerpt import Excerpt
from ltmm.answering.lookup import asks_for_arithmetic, look_up
from ltmm.answering.search import Found, Index
from ltmm.answering.wording import Question, check_questions, for_model
from ltmm.answering.working import Working
from ltmm.config import HardwareSettings
from ltmm.data.scores import Candidate, FactScores
from ltmm.errors import LtmmError
from ltmm.generators.confidence import Confidence, bearing
from ltmm.generators.evidence import Evidence
from ltmm.pipeline.models import CHUNK, CONFIDENCE, Ensemble
from ltmm.program.language import parse
from ltmm.reports.layout import tidy
from ltmm.reports.report import Report, Source, read_report
from ltmm.training.batching import chunks
from ltmm.training.hardware import rare_collections

# The model reads up to this many pages, if they match within this much of the best.
_PAGES, _MARGIN = 3, 0.08
# Below this probability that the report bears on the question, no number is shown.
_RELATED = 0.35
_UNRELATED = "the report does not seem to hold the figures for this."


class _Outcome(NamedTuple):
    working: Working | None
    confidence: float = 0.0
    reason: str = _UNRELATED


@lru_cache(maxsize=2)
def _index(report: Report) -> Index:
    return Index(report)


class Analyst:
    """A loaded model: by default the bundled one, or else a run or an exported folder."""

    def __init__(self, model: Path | str | None = None, hardware: HardwareSettings | None = None) -> None:
        self.ensemble = Ensemble(model, hardware)
        self.confidence = Confidence.load(self.ensemble.folder / CONFIDENCE)

    def ask(self, report: Report, questions: Sequence[str]) -> Answers:
        return self.ask_each([(report, question) for question in questions])

    @rare_collections()
    def ask_each(self, asked: Sequence[tuple[Report, str]]) -> Answers:
        """Questions about different reports, answered in shared batches."""
        check_questions([question for _, question in asked])
        answers = Answers()
        for chunk in chunks(asked, CHUNK // _PAGES):
            questions = [Question(for_model(tidy(text))) for _, text in chunk]
            searched = [
                _index(report).search(question, _PAGES, _MARGIN) if question.wants_a_number else []
                for (report, _), question in zip(chunk, questions, strict=True)
            ]
            examples = [found.excerpt.example for pages in searched for found in pages]
            outputs = self.ensemble.outputs(examples) if examples else defaultdict(list)
            results = zip(outputs["lexical"], outputs[self.ensemble.final], strict=True)
            for (report, text), question, pages in zip(chunk, questions, searched, strict=True):
                outcomes = [(self._choose(found.excerpt, *next(results)), found) for found in pages]
                best = (
                    _best(outcomes)
                    if question.wants_a_number
                    else _Outcome(None, 0, "only numbers, and yes or no, can be given.")
                )
                answers.append(
                    explain(text, best.working, best.confidence)
                    if best.working
                    else Answer(text, best.reason, report=report)
                )
        return answers

    def _choose(self, excerpt: Excerpt, scores: FactScores, candidates: list[Candidate]) -> _Outcome:
        evidence = Evidence(excerpt.example, scores)
        workings = [
            (Working.of(parse(c.program), excerpt, evidence), c.probability)
            for c in candidates
            if c.probability > 1e-4
        ]
        if found := look_up(excerpt, evidence.match, workings):
            working, probability = found
        elif asks_for_arithmetic(excerpt):
            pooled: dict[float | str, list[tuple[Working, float]]] = defaultdict(list)
            for working, probability in workings:
                if not working.is_look_up and not any(faults(working)):
                    result = working.results[-1]
                    pooled[result if isinstance(result, str) else round(result, 8)].append(
                        (working, probability)
                    )
            if not pooled:
                return _Outcome(None, 0, "no calculation on the report's figures fits this question.")
            shares = {result: sum(probability for _, probability in same) for result, same in pooled.items()}
            winner = max(shares, key=shares.__getitem__)
            # What the rules took from the others goes to the rest, unless the model believed in none of those.
            working, probability = pooled[winner][0][0], shares[winner] / max(sum(shares.values()), 0.5)
        else:
            return _Outcome(None, 0, "no single figure of the report matches this question.")
        evidence_of_words = bearing(
            evidence.match, working.facts, (excerpt.section(evidence.match.facts[i]) for i in working.facts)
        )
        if self.confidence.related(evidence_of_words) < _RELATED:
            return _Outcome(None)
        return _Outcome(working, self.confidence(evidence_of_words, probability))


def _best(outcomes: list[tuple[_Outcome, Found]]) -> _Outcome:
    """The surest answer, where a page that matches worse needs to be surer."""
    ranked = sorted(outcomes, key=lambda pair: (not pair[0].working, -pair[0].confidence - 3 * pair[1].score))
    return ranked[0][0] if ranked else _Outcome(None)


@lru_cache(maxsize=1)
def _bundled() -> Analyst:
    return Analyst()


@overload
def ask(
    report: Source | Report | None,
    questions: str,
    *,
    text: str = "",
    model: Path | str | Analyst | None = None,
) -> Answer: ...  # type: ignore[overload-overlap]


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
