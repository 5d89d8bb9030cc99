"""A whole question that points at the last answer's period or part: `that year`, `its margin`."""

import re
from dataclasses import replace

from ltmm.answering.language.formula import FigureName, with_names
from ltmm.answering.language.words import NEUTRAL, stems_of
from ltmm.answering.question.following import with_owner
from ltmm.answering.question.marking import Marks
from ltmm.answering.question.requests import CHANGES, ChoiceRequest, Request
from ltmm.answering.question.timing import Timing
from ltmm.quantities.phrases import phrases

OWNED = re.compile(r"^(?:its|their) |\b(?:was|were|is|are) (?:its|their) |\b(?:did|does) it ")
SAME_PERIOD = re.compile(
    r"\b(?:(?:in|for|during|over|at) )?(?:that(?: same)?|the same) (?:fiscal |financial )?"
    r"(?:year|quarter|month|period|date|time)\b"
    r"(?! (?:of |in )?(?:@p|last|a year|the (?:prior|previous|year)))"
    r"|(?<=\w )(?:back )?then$"
)


def _timing(request: Request, earlier: Request, choice: ChoiceRequest | None) -> Timing:
    """Of a change between two periods, the later."""
    if choice and choice.among == "periods" and (won := phrases(choice.winner)):
        return Timing(tuple(won[:1]))
    named = earlier.timing.phrases
    if earlier.operation in CHANGES and request.operation not in CHANGES:
        return Timing(tuple(sorted(named, key=lambda one: (one.year or 0, one.month or 0))[-1:]))
    return earlier.timing


def _owned(request: Request, earlier: Request, choice: ChoiceRequest | None, marks: Marks) -> Request:
    if not (choice and choice.winner and request.measure) or choice.among == "periods":
        return with_owner(request, earlier, marks)
    numbers = tuple(n for n, company in enumerate(marks.companies) if company.name == choice.winner)
    if numbers:
        return replace(request, companies=numbers[:1])
    part = frozenset(stems_of(choice.winner)) - NEUTRAL
    return replace(
        request, measure=with_names(request.measure, lambda name: FigureName(name.tokens, (), part))
    )


def in_the_setting(
    request: Request, earlier: Request, choice: ChoiceRequest | None, is_owned: bool, marks: Marks
) -> Request:
    """It keeps its own measure and operation. `choice` is the earlier question, if that asked which."""
    placed = replace(
        request,
        timing=request.timing or _timing(request, earlier, choice),
        companies=request.companies or earlier.companies,
        scenario=request.scenario or (None if earlier.variance else earlier.scenario),
        flags=request.flags | {"follow-up"},
    )
    return _owned(placed, earlier, choice, marks) if is_owned and not request.companies else placed
