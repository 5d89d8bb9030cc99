"""From a report and questions to answers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, overload

from ltmm.answering.answer import LOW_CONFIDENCE, Answer, Answers, fact_of
from ltmm.answering.calculation import CannotCalculate, figures
from ltmm.answering.chooser import bundled_chooser
from ltmm.answering.companies import companies_of
from ltmm.answering.finder.model import bundled_finder
from ltmm.answering.generator.route import GeneratorRoute, suits_the_generator
from ltmm.answering.generator.topic import is_page
from ltmm.answering.language.glossary import read_glossary, standard_glossary
from ltmm.answering.plans.plan import NotFound, Plan
from ltmm.answering.plans.planner import Planner
from ltmm.answering.question import cues
from ltmm.answering.question.marking import Marks, unjoined
from ltmm.answering.question.reader import Question, check_questions, read_question
from ltmm.answering.search.plans import searched_plans
from ltmm.answering.working import explain, used_figures
from ltmm.errors import LtmmError
from ltmm.process import rare_collections
from ltmm.reports.figures import Report
from ltmm.reports.report import read_report

if TYPE_CHECKING:
    from ltmm.answering.records.route import RecordsVerdict
    from ltmm.config import HardwareSettings
    from ltmm.reports.report import ReportSource

# Below this confidence, no number is shown.
WORTH_SHOWING = 0.1
_BUNDLED_GENERATOR = GeneratorRoute(None, None)


@dataclass
class Attempt:
    """What became of each reading of a question."""

    report: Report
    question: Question
    plans: list[Plan] = field(default_factory=list)
    failures: list[NotFound | CannotCalculate] = field(default_factory=list)
    verdict: "RecordsVerdict | None" = None
    """What the report's lists of records made of it, if it has any."""

    @property
    def is_for_records(self) -> bool:
        """Whether a list answers it, or nothing but a list could."""
        verdict = self.verdict
        return verdict is not None and bool(verdict.plans or verdict.claimed.issuperset(self.report.tables))

    @property
    def failure(self) -> NotFound | CannotCalculate:
        """Why there is no answer, if no plan is good enough."""
        if cues.NO_NUMBER.match(self.question.brief.core):
            return NotFound("only a number, a name, a period, or yes or no can be given")
        if self.verdict and self.verdict.failure and (self.is_for_records or self.verdict.is_understood):
            return self.verdict.failure
        nearest = [figure for plan in self.plans if not plan.is_generated for figure in figures(plan.result)]
        return next(
            iter(self.failures), NotFound("nothing in the report fits the question well enough", nearest[:3])
        )

    def unclaimed(self, plans: list[Plan]) -> list[Plan]:
        """Those that take no figure from a table that is a list of records."""
        claimed = self.verdict.claimed if self.verdict else frozenset()
        return [plan for plan in plans if claimed.isdisjoint(figure.item for figure in used_figures(plan))]

    @property
    def is_page(self) -> bool:
        return is_page([index for company in self.question.marks.companies for index in company.indexes])

    @property
    def suits_the_generator(self) -> bool:
        """In a long report, a metric comes from its definition or not at all."""
        named = self.question.marks.glossary.occurrences(unjoined(self.question.brief.core.split()))
        is_for_a_formula = any(one.term.is_metric for one in named) and not self.is_page
        is_for_a_book = any(company.book for company in self.question.marks.companies) and any(
            table.is_sheet for table in self.report.tables
        )
        return not (is_for_a_formula or is_for_a_book or self.is_for_records) and suits_the_generator(
            self.question
        )


class Analyst:
    """Answers questions, and keeps its generator loaded once a question has needed it.

    `model` is the generator's run or exported folder; by default the bundled one. `glossary` is a YAML
    file of further terms. `trust` names the classes, other than ltmm's, that the model may import.
    """

    def __init__(
        self,
        model: Path | str | None = None,
        hardware: "HardwareSettings | None" = None,
        glossary: Path | str | None = None,
        trust: Collection[str] = (),
    ) -> None:
        self.glossary = read_glossary(glossary) if glossary else standard_glossary()
        self.finder, self.chooser = bundled_finder(), bundled_chooser()
        self.generator = GeneratorRoute(model, hardware, trust) if model or hardware else _BUNDLED_GENERATOR

    def question(self, report: Report, text: str, after: Answer | None = None) -> Question:
        marks, earlier = Marks(companies_of(report), self.glossary, self.finder.common), None
        if after and after.context:
            before, earlier = after.context
            marks = replace(marks, periods=list(before.periods), proper=set(before.proper))
        return read_question(text, marks, earlier)

    def attempt(self, report: Report, text: str, after: Answer | None = None) -> Attempt:
        """The plans that need no generator."""
        question = self.question(report, text, after)
        attempt = Attempt(report, question, *Planner(question, self.finder).plans())
        if not any(plan.is_plain for plan in attempt.plans):
            attempt.plans += searched_plans(question)
        if report.records:
            self._add_records(attempt, after)
        return attempt

    def _add_records(self, attempt: Attempt, after: Answer | None) -> None:
        from ltmm.answering.records.route import ask_records  # It imports pandas.

        earlier = after.records_context if after else None
        verdict = ask_records(
            attempt.report, attempt.question.text, self.glossary, self.finder.common, earlier
        )
        attempt.verdict = verdict
        attempt.plans = attempt.unclaimed(attempt.plans)
        is_stated = self.chooser.choose(attempt.plans, attempt.is_page)[1] >= LOW_CONFIDENCE
        attempt.plans += [plan for plan in verdict.plans if not (is_stated and plan.yields_to_a_statement)]

    def is_settled(self, attempt: Attempt) -> bool:
        return self.chooser.is_settled(attempt.plans, attempt.is_page)

    def generate(self, attempts: Sequence[Attempt]) -> None:
        """Add the generator's plans where it may help. Questions share its batches."""
        suited = [attempt for attempt in attempts if attempt.suits_the_generator]
        found = self.generator.plans([attempt.question for attempt in suited]) if suited else []
        for attempt, plans in zip(suited, found, strict=True):
            attempt.plans += attempt.unclaimed(plans)

    def answer(self, attempt: Attempt) -> Answer:
        question = attempt.question
        plan, confidence = self.chooser.choose(attempt.plans, attempt.is_page)
        if plan and confidence >= WORTH_SHOWING:
            answer, reading = explain(question, plan, confidence), plan.reading
        else:
            failure = attempt.failure
            nearest = tuple(map(fact_of, failure.nearest if isinstance(failure, NotFound) else ()))
            reason = f"{str(failure).removesuffix('.')}."
            if attempt.report.problems:
                reason += " Parts of the report could not be read."
            if attempt.report.left_out:
                reason += " Hidden parts of the report were left out."
            answer = Answer(question.text, reason, reason=reason, alternatives=nearest)
            reading = None
        reading = reading or next(iter(question.readings), None)
        return replace(
            answer,
            report=attempt.report,
            context=(question.marks, reading) if reading else None,
            records_context=attempt.verdict.context if attempt.verdict else None,
        )

    @rare_collections()
    def ask(self, report: Report, questions: Sequence[str], after: Answer | None = None) -> Answers:
        """Each question follows up `after`, if that is given."""
        check_questions(questions)
        if after and after.report and after.report.name != report.name:
            raise LtmmError(f"`after` is an answer about {after.report.name}, and not about {report.name}")
        attempts = [self.attempt(report, question, after) for question in questions]
        self.generate([attempt for attempt in attempts if not self.is_settled(attempt)])
        return Answers(map(self.answer, attempts))


@overload
def ask(  # type: ignore[overload-overlap]
    report: "ReportSource | Report | None",
    questions: str,
    *,
    text: str = "",
    model: Path | str | Analyst | None = None,
    glossary: Path | str | None = None,
    after: Answer | None = None,
) -> Answer: ...


@overload
def ask(
    report: "ReportSource | Report | None",
    questions: Sequence[str],
    *,
    text: str = "",
    model: Path | str | Analyst | None = None,
    glossary: Path | str | None = None,
    after: Answer | None = None,
) -> Answers: ...


def ask(
    report: "ReportSource | Report | None",
    questions: str | Sequence[str],
    *,
    text: str = "",
    model: Path | str | Analyst | None = None,
    glossary: Path | str | None = None,
    after: Answer | None = None,
) -> Answer | Answers:
    """Answer one question or several about files, a folder, or DataFrames and the `text` that goes with them.

    `after` is the answer that a question such as `And in 2023?` follows up. The bundled generator stays
    loaded between calls. To keep another loaded, pass an `Analyst` as `model`.
    """
    asked = [questions] if isinstance(questions, str) else list(questions)
    check_questions(asked)
    if isinstance(report, Report) and text:
        raise LtmmError("a Report has its text already; pass `text` to read_report")
    if isinstance(model, Analyst) and glossary:
        raise LtmmError("an Analyst has its glossary already; pass `glossary` to Analyst")
    analyst = model if isinstance(model, Analyst) else Analyst(model, glossary=glossary)
    answers = analyst.ask(report if isinstance(report, Report) else read_report(report, text), asked, after)
    return answers[0] if isinstance(questions, str) else answers
