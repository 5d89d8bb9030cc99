"""Names that only the question knows, such as `D` or `gross revenue`, replaced by what they stand for."""

from collections.abc import Sequence
from dataclasses import replace

from ltmm.answering.language.formula import FigureName, Formula, names, with_names
from ltmm.answering.question.defining import Definition
from ltmm.answering.question.marking import Marks, has_content
from ltmm.answering.question.references import with_references


def is_coined(definition: Definition, marks: Marks) -> bool:
    """Whether its name is a term and more words, of which none names a part of the company."""
    words = definition.name.split()
    own = [word for word in words if has_content(word) and not marks.is_term(word)]
    names_a_part = marks.proper.intersection(own) or marks.labels_in(" ".join(own))
    return bool(own) and len(words) > 1 and not (names_a_part or definition.is_pointer)


def as_one_token(definition: Definition) -> str:
    return definition.name.replace(" ", "_")


def inlined(formula: Formula, definitions: Sequence[Definition]) -> Formula:
    def meaning(name: FigureName) -> Formula:
        text = " ".join(name.tokens)
        for one in definitions:
            before, found, after = f" {text} ".replace(as_one_token(one), one.name).partition(f" {one.name} ")
            if found and not (has_content(f"{before} {after}") if len(one.name) > 1 else before or after):
                return one.formulas[0]
        return name

    return with_names(formula, meaning)


def with_own_names_inlined(definitions: list[Definition], marks: Marks) -> list[Definition]:
    """`D / (D + E), with D being debt and E being equity` as one definition."""

    def completed(one: Definition) -> Definition:
        others = [other for other in definitions if other is not one]
        own = [other for other in others if len(other.name) == 1 or is_coined(other, marks)]
        elsewhere = [name for other in others for name in names(other.formulas[0])]
        formulas = (with_references(inlined(formula, own), elsewhere) for formula in one.formulas)
        pairs = zip(one.measures, formulas, strict=True)
        return replace(one, measures=[measure._replace(formula=formula) for measure, formula in pairs])

    return [completed(one) for one in definitions if len(one.name) != 1]
