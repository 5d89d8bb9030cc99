"""A question's own definitions as terms, which win over the glossary's."""

import re
from dataclasses import replace

from ltmm.answering.language.formula import Arithmetic, Constant, FigureName, Formula, Function, names
from ltmm.answering.language.glossary import Glossary, Term, overriding
from ltmm.answering.language.words import ORDINARY, stem
from ltmm.answering.question import cues
from ltmm.answering.question.defining import Definition
from ltmm.answering.question.marking import Marks, unjoined
from ltmm.answering.question.reader import Question
from ltmm.quantities.units import Kind

_LONGEST_NAME = 4
# The formula is then one side, and the term is the other.
_IS_COMPARED = re.compile(rf"\b(?:they|that) (?:{cues.EXCEEDS.pattern})")
_SIGNS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "exclude": "excluding"}


def _written(formula: Formula, is_inner: bool = False) -> str:
    match formula:
        case FigureName(found):
            return " ".join(word for word in unjoined(found) if word[0].isalnum())
        case Constant(value, is_percent):
            return f"{100 * value:g}%" if is_percent else f"{value:g}"
        case Function(name, operand):
            return f"{name} {_written(operand, True)}"
        case Arithmetic(operator, left, right):
            is_chain = isinstance(left, Arithmetic) and {operator, left.operator} <= {"add", "subtract"}
            text = f"{_written(left, not is_chain)} {_SIGNS[operator]} {_written(right, True)}"
            return f"({text})" if is_inner else text


def _divides(formula: Formula) -> bool:
    return isinstance(formula, Arithmetic) and (
        formula.operator == "divide" or _divides(formula.left) or _divides(formula.right)
    )


def _terms_in(text: str, marks: Marks) -> list[Term]:
    return [found.term for found in marks.glossary.occurrences(unjoined(text.split())) if not found.is_verb]


def _defined(definition: Definition, question: Question) -> Term | None:
    """The term that a definition is for: the one that it names, or one that its formula can give."""
    marks, brief, formula = question.marks, question.brief, definition.formulas[0]
    words = [word for word in unjoined(definition.name.split()) if stem(word)]
    named = list(marks.glossary.occurrences(words))
    telling = [
        word
        for position, word in enumerate(words)
        if word not in ORDINARY and not any(o.start <= position < o.end for o in named)
    ]
    if named and not named[-1].is_verb and (not telling or named[-1].term.definitions):
        return named[-1].term
    if definition.is_pointer:
        return None
    is_a_name_of_its_own = len(telling) > 1 and _divides(formula) and len(words) <= _LONGEST_NAME
    if telling and (not named or is_a_name_of_its_own):
        return Term(" ".join(word for word in words if word not in ORDINARY))
    if not words and _IS_COMPARED.search(brief.core):
        return None
    operands = {term for name in names(formula) for term in _terms_in(" ".join(name.tokens), marks)}
    mentioned = _terms_in(brief.core, marks) + _terms_in(" ".join(brief.background), marks)
    fitting = (term for term in mentioned if (term.kind != Kind.MONEY) == _divides(formula))
    return next((term for term in fitting if term.definitions and term not in operands), None)


def with_definitions(question: Question) -> Glossary:
    glossary = question.marks.glossary
    own = []
    for definition in question.brief.definitions:
        if term := _defined(definition, question):
            texts = tuple(map(_written, definition.formulas))
            merged = overriding(Term(term.name, definitions=texts, is_users=True), glossary)
            own.append(replace(merged, parsed=tuple(definition.formulas)))
    return Glossary([*glossary.terms.values(), *own]) if own else glossary
