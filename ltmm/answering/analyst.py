"""From a report and questions to answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, overload

from ltmm.answering.answer import Answer, Answers, fact_of
from ltmm.answering.calculation import CannotCalculate
from ltmm.answering.chooser import bundled_chooser
from ltmm.answering.companies import companies_of
from ltmm.answering.finder.model import bundled_finder
from ltmm.answering.language.glossary import read_glossary, standard_glossary
from ltmm.answering.plans.plan import NotFound, Plan
from ltmm.answering.plans.planner import Planner
from ltmm.answering.question.marking import Marks
from ltmm.answering.question.reader import Question, check_questions, read_question
from ltmm.answering.working import explain
from ltmm.errors import LtmmError
from ltmm.reports.figures import Report
from ltmm.reports.report import read_report

if TYPE_CHECKING:
    from ltmm.config import HardwareSettings
    from ltmm.reports.report import Source

# Below this confidence, no number is shown.
_WORTH_SHOWING = 0.1


@dataclass
class Attempt:
    """What became of each reading of a question."""

    report: Report
    question: Question
    plans: list[Plan] = field(default_factory=list)
    failures: list[NotFound | CannotCalculate] = field(default_factory=list)


class Analyst:
    def __init__(
        self,
        model: Path | str | None = None,
        hardware: "HardwareSettings | None" = None,
        glossary: Path | str | None = None,
    ) -> None:
        self.glossary = read_glossary(glossary) if glossary else standard_glossary()
        self.finder, self.chooser = bundled_finder(), bundled_chooser()

    def attempt(self, report: Report, text: str, after: Answer | None = None) -> Attempt:
        marks, earlier = Marks(companies_of(report), self.glossary, self.finder.common), None
        if after and after.context:
            before, earlier = after.context
            marks = replace(marks, periods=list(before.periods), proper=set(before.proper))
        attempt = Attempt(report, read_question(text, marks, earlier))
        planner = Planner(attempt.question, self.finder)
        for reading in attempt.question.readings:
            try:
                attempt.plans.append(planner.plan(reading))
            except (NotFound, CannotCalculate) as failure:
                attempt.failures.append(failure)
        return attempt

    def answer(self, attempt: Attempt) -> Answer:
        question = attempt.question
        plan, confidence = self.chooser.choose(attempt.plans) if attempt.plans else (None, 0.0)
        if plan and confidence >= _WORTH_SHOWING:
            answer, reading = explain(question, plan, confidence), plan.reading
        else:
            failure = next(iter(attempt.failures), NotFound("nothing in the report fits the question well enough"))
            nearest = tuple(map(fact_of, getattr(failure, "nearest", ())))
            answer = Answer(question.text, f"{failure}.", reason=f"{failure}.", alternatives=nearest)
            reading = None
        reading = reading or next(iter(question.readings), None)
        return replace(answer, report=attempt.report, context=reading and (question.marks, reading))

    def ask(self, report: Report, questions: Sequence[str], after: Answer | None = None) -> Answers:
        check_questions(questions)
        return Answers(self.answer(self.attempt(report, question, after)) for question in questions)


def ask(report, questions, *, text="", model=None, glossary=None, after=None):
    asked = [questions] if isinstance(questions, str) else list(questions)
    report = report if isinstance(report, Report) else read_report(report, text)
    answers = Analyst(model, glossary=glossary).ask(report, asked, after)
    return answers[0] if isinstance(questions, str) else answers
