"""The search's likeliest figures for a whole question, as plans."""

from ltmm.answering.finder.rounding import is_rough
from ltmm.answering.language.formula import Arithmetic
from ltmm.answering.language.words import stems
from ltmm.answering.plans.doubts import doubts, is_other_sort
from ltmm.answering.plans.plan import SEARCHED, Plan, Support
from ltmm.answering.plans.signs import counted
from ltmm.answering.question.marking import unjoined
from ltmm.answering.question.reader import Question, request_of
from ltmm.answering.question.requests import Reading
from ltmm.answering.search.guards import is_another_item
from ltmm.answering.search.model import bundled_search, hits_for, ranked

_MOST_PLANS, _LEAST_PROBABILITY, _LEAST_SHARE = 2, 0.01, 0.15


def _form(reading: Reading) -> str:
    request = request_of(reading)
    return f"{request.operation} of {'a formula' if isinstance(request.measure, Arithmetic) else 'a name'}"


def searched_plans(question: Question) -> list[Plan]:
    words = unjoined(question.brief.core.split())
    terms = {one.term for one in question.marks.glossary.occurrences(words) if not one.is_verb}
    term = terms.pop() if len(terms) == 1 else None
    found = hits_for(question)
    values = ranked(found, bundled_search())
    read_as = {f"read as {_form(reading)}": 1.0 for reading in question.readings[:1]}
    plans = []
    for line, figure, probability in values[:_MOST_PLANS]:
        share = probability / sum(value.probability for value in values)
        if probability < _LEAST_PROBABILITY or share < _LEAST_SHARE:
            break
        if is_another_item(line, found[0].sought, question.marks.glossary):
            continue
        signs = {"from prose": not line.row, "undated": not figure.period, "few digits": is_rough(figure)}
        flags = frozenset([SEARCHED, *(flag for flag in signs if signs[flag])])
        support = Support((probability,), flags, explained=frozenset(filter(line.has, stems(words))))
        plan = Plan(counted(line, figure, term), support, wording=question.wording)
        if not is_other_sort(plan, question):
            plan.features = doubts(plan, question) | {"share of the printed": share} | read_as
            plans.append(plan)
    return plans
