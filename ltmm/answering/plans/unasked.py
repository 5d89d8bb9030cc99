"""What a plan does that its question did not ask for, as features for the chooser."""

import re

from ltmm.answering.calculation import figures
from ltmm.answering.language.words import stems_of
from ltmm.answering.plans.plan import Plan
from ltmm.answering.question import cues
from ltmm.answering.question.marking import numbers_of
from ltmm.answering.question.reader import Question
from ltmm.reports.figures import Figure, Table

_OF_A_CHANGE = frozenset(stems_of("increase decrease change"))
_CHANGES = frozenset(["operation change", "operation growth", "operation grown"])
_JOINS = re.compile(rf"{cues.SUM.pattern}|\b(?:plus|both|across|two)\b|\+|@c\d+ [^,]*and @c")
_A_BALANCE = re.compile(r"\b(?:balance|outstanding|sitting|held|hold|carr(?:y|ied|ying)|owed?|stood|stand)\b")


def _is_a_change(figure: Figure) -> bool:
    table = figure.item
    name = table.rows[figure.position[0]].name if isinstance(table, Table) else ""
    return not _OF_A_CHANGE.isdisjoint(stems_of(name))


def _asks_for_a_balance(question: Question) -> bool:
    core = question.brief.core
    periods = (question.marks.periods[number] for number in numbers_of(core, "p"))
    return bool(_A_BALANCE.search(core)) or any(
        one.instant or (one.day and not one.length) for one in periods
    )


def unasked(plan: Plan, question: Question) -> dict[str, float]:
    text, flags, result = " ".join(question.brief.sentences), plan.support.flags, plan.result
    used = list(figures(result))
    is_a_flow = bool(result.figure and result.figure.period and result.figure.period.length)
    return {
        "a change of a change": bool(flags & _CHANGES) and any(map(_is_a_change, used)),
        "an unasked sum of companies": len({figure.item.document.entity.name for figure in used}) > 1
        and result.operator == "add"
        and not _JOINS.search(text),
        "an unasked average over time": "operation average" in flags
        and len(numbers_of(text, "p")) == 1
        and {figure.period.length for figure in used if figure.period} == {12}
        and len({figure.period for figure in used}) > 1,
        "a flow for a balance": is_a_flow and _asks_for_a_balance(question),
        "negative revenue": plan.support.terms == {"revenue"} and any(figure.value < 0 for figure in used),
    }
