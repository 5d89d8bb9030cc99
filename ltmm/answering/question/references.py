"""Names in a formula that point at another of its names: `that revenue`, or a period or a company alone."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from ltmm.answering.language.formula import Arithmetic, FigureName, Formula, names, with_names
from ltmm.answering.language.glossary import standard_glossary
from ltmm.answering.language.words import NEUTRAL, ORDINARY, stems
from ltmm.answering.question.marking import has_content, unjoined

_DEMONSTRATIVE = re.compile(r"(?:(?:total|sum|of|the) )*(?:(?:that|those|these)(?: same)?|same) (?P<what>.+)")
_SAME_PART = re.compile(r"(?:own|that) (?:total )?(?:segment|business|division|region) (?P<what>.+)")
# Such an `and` is never inside one row's name.
_ANOTHER_ITEM = re.compile(r" (?:, )?and (?=(?:all|those|that|these) )")
# No row's name has its head twice, as `cost of products and cost of services` does.
_ONE_HEAD = re.compile(r"(?:the )?((\w+) of .+) and (\2 of .+)")
_BOTH_TERMS = re.compile(r"(.*\bcurrent[ _](.+)) and (noncurrent[ _].+)")


def _telling(found: Sequence[str]) -> frozenset[str]:
    return frozenset(stems(word for word in unjoined(found) if word not in ORDINARY)) - NEUTRAL


def _as_a_sum(name: FigureName) -> Formula:
    text = " ".join(name.tokens)
    both = _BOTH_TERMS.match(text) or _ONE_HEAD.match(text)
    items = both.group(1, 3) if both else _ANOTHER_ITEM.split(text)
    if not all(map(has_content, items)):
        return name
    parts: list[Formula] = [replace(name, tokens=tuple(item.split())) for item in items]
    return reduce(lambda left, right: Arithmetic("add", left, right), parts)


def _antecedent(name: FigureName, others: Sequence[FigureName]) -> FigureName:
    """`Those revenues` are the first other name that has their words."""
    pointing = _DEMONSTRATIVE.match(" ".join(name.tokens))
    if not (pointing and (words := _telling(pointing["what"].split()))):
        return name
    named = (other for other in others if not _DEMONSTRATIVE.match(" ".join(other.tokens)))
    return next((other for other in named if words <= _telling(other.tokens)), name)


def _like(name: FigureName, other: FigureName) -> FigureName:
    """In `what share of 2024 sales came in Q2`, the part is those sales in another period."""
    own, others = name.marks, other.marks
    is_only_marks = own and not _telling(name.tokens) and _telling(other.tokens)
    if not is_only_marks or own == others or not {mark[1] for mark in own} <= {mark[1] for mark in others}:
        return name
    kept = (token for token in other.tokens if token[:2] not in {mark[:2] for mark in own})
    return replace(name, tokens=(*kept, *own), borrowed=())


def _of_the_same_part(name: FigureName, other: FigureName) -> FigureName:
    """`Its segment sales` are those of the part that the other side names."""
    if not (owned := _SAME_PART.match(" ".join(name.tokens))):
        return name
    is_term = (standard_glossary().named(token.replace("_", " ")) for token in other.tokens)
    part = (
        token for token, term in zip(other.tokens, is_term, strict=True) if has_content(token) and not term
    )
    return replace(name, tokens=(*part, *owned["what"].split()))


def with_references(formula: Formula, elsewhere: Sequence[FigureName] = ()) -> Formula:
    """`elsewhere` are the names of the question's other formulas."""
    formula = with_names(formula, _as_a_sum)
    others = [*names(formula), *elsewhere]
    formula = with_names(formula, lambda name: _antecedent(name, others))
    match formula:
        case Arithmetic("divide" | "subtract", FigureName() as left, FigureName() as right):
            return replace(
                formula, left=_like(left, right), right=_of_the_same_part(_like(right, left), left)
            )
    return formula
