"""What a follow-up, or the second side of a comparison, takes from the request before it."""

import re
from dataclasses import replace

from ltmm.answering.language.formula import FigureName, Formula, names, with_names
from ltmm.answering.language.glossary import standard_glossary
from ltmm.answering.language.words import stem
from ltmm.answering.question import cues
from ltmm.answering.question.marking import Marks, has_content
from ltmm.answering.question.requests import Operation, Request


def with_owner(request: Request, earlier: Request, marks: Marks) -> Request:
    """`And its profit?` is that of the part which the earlier question named."""
    first = next(names(earlier.measure), None) if earlier.measure else None
    is_of_one_part = isinstance(request.measure, FigureName) or "any margin" in request.flags
    if not (first and request.measure and is_of_one_part):
        return request
    text = " ".join(first.tokens)
    labelled = {token for start, end in marks.labels_in(text) for token in first.tokens[start:end]}
    owner = [
        token
        for token in first.tokens
        if (token in marks.proper or token in labelled) and has_content(token) and not marks.is_term(token)
    ]
    owned = with_names(request.measure, lambda name: replace(name, tokens=(*owner, *name.tokens)))
    return replace(request, measure=owned)


def _is_a_term(token: str) -> bool:
    return standard_glossary().named(token.replace("_", " ")) is not None


def _lent_term(name: FigureName) -> list[str]:
    """`And Europe?` passes on the term that it borrowed."""
    return [] if any(map(_is_a_term, name.tokens)) else list(filter(_is_a_term, name.borrowed))[:1]


def _completed(name: FigureName, earlier: Formula) -> Formula:
    """`that` is the earlier measure. Any other name may borrow from it."""
    text = " ".join(name.tokens)
    if (
        cues.REFERS_BACK.search(text)
        or re.search(r"\bthe (?:sum|result)\b|^(?:express|show) the total", text)
    ) and not has_content(cues.without(text, cues.SUM)):
        return earlier
    lent = tuple(token for other in names(earlier) for token in (*other.tokens, *_lent_term(other), ","))
    return replace(name, borrowed=(*name.borrowed, *lent))


def _in_place_of(name: FigureName, first: FigureName, own: FigureName) -> Formula:
    """`And Europe?` takes the place of the first name, and of that name's words wherever else they stand."""
    if name is first:
        return _completed(own, first)
    shared = {
        token for token in name.tokens if token in first.tokens and stem(token) not in ("", "total", "net")
    }
    shared = {token for token in shared if not _is_a_term(token)}
    kept = (token for token in name.tokens if token not in shared)
    return replace(name, tokens=(*own.tokens, *kept), borrowed=()) if shared else name


def inherit(request: Request, earlier: Request) -> Request:
    """Fill in what a follow-up, or the second side of a comparison, leaves unsaid."""
    measure, kind = request.measure, request.kind
    if measure is None:
        measure, kind = earlier.measure, kind or earlier.kind
    elif earlier.measure and isinstance(measure, FigureName) and not isinstance(earlier.measure, FigureName):
        # `And Europe?` after a share takes the place of its first name.
        first, own = next(names(earlier.measure), FigureName(())), measure
        measure = with_names(earlier.measure, lambda name: _in_place_of(name, first, own))
        kind = earlier.kind
    elif earlier.measure:
        kind = kind or (earlier.kind if isinstance(measure, FigureName) else None)
        before = earlier.measure
        measure = with_names(measure, lambda name: _completed(name, before))
    is_new_sum = not isinstance(request.measure, FigureName | None)
    operation = (
        earlier.operation if request.operation == Operation.VALUE and not is_new_sum else request.operation
    )
    timing = request.timing or earlier.timing
    if request.timing.months_back and not request.timing.phrases:
        back = request.timing.months_back
        if request.operation == Operation.VALUE:
            timing = replace(earlier.timing, shift=earlier.timing.shift + back)
        else:
            timing = replace(earlier.timing, months_back=back)
    elif request.operation in (Operation.CHANGE, Operation.GROWTH) and len(request.timing.phrases) == 1:
        timing = replace(request.timing, against=earlier.timing)
    elif request.timing:
        timing = replace(request.timing, like=earlier.timing)
    return Request(
        measure,
        operation,
        timing,
        request.companies or earlier.companies,
        kind,
        request.flags | earlier.flags,
        request.scenario or earlier.scenario,
        request.variance or (None if request.scenario else earlier.variance),
        request.weeks or (None if request.timing else earlier.weeks),
        request.by_size or earlier.by_size,
    )
