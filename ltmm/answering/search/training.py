"""Learning the search from questions with known answers: `make search QUESTIONS=...`."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from ltmm.answering.analyst import Analyst
from ltmm.answering.cases import Case
from ltmm.answering.fitting import SolvedChoice, cross_validate, fit_network
from ltmm.answering.search.model import hits_for
from ltmm.errors import LtmmError
from ltmm.reports.figures import Figure


def _answers(case: Case, figure: Figure) -> bool:
    """Whatever its sign, which is settled elsewhere."""
    printed = figure.value / figure.unit.scale
    return any(case.is_right(sign * figure.value, sign * printed) for sign in (1.0, -1.0))


def choices(cases: Iterable[Case], analyst: Analyst) -> Iterator[SolvedChoice]:
    """An answer that must be worked out teaches as much as one that the report lacks: it is not printed."""
    for case in cases:
        with suppress(LtmmError):
            question = analyst.question(case.report(), case.question)
            if case.after or not (found := hits_for(question)):
                continue
            right = [_answers(case, hit.figure) for hit in found]
            sort = "printed" if any(right) else "not printed" if case.accept else "absent"
            company = question.marks.companies[0].name or case.files[0].name
            yield SolvedChoice(sort, company, [hit.features for hit in found], right, not any(right))


def train_search(cases: Iterable[Case]) -> dict[str, Any]:
    """The content of a search's file."""
    found = list(choices(cases, Analyst()))
    if all(choice.is_absent for choice in found):
        raise LtmmError("no question's answer is printed in its report; add more questions")
    return {
        "questions": len(found),
        "right on unseen companies": cross_validate(found),
        **fit_network(found).stored(),
    }
