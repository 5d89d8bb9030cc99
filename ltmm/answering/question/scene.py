"""What a brief's other sentences and definitions supply, where the sentence that asks is silent."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ltmm.answering.language.formula import Arithmetic, Formula, Name, names, with_names
from ltmm.answering.language.words import stems
from ltmm.answering.question import cues
from ltmm.answering.question.arithmetic import listed
from ltmm.answering.question.brief import REQUEST, Brief
from ltmm.answering.question.defining import Definition
from ltmm.answering.question.marking import Marks, numbers_of, unjoined
from ltmm.answering.question.requests import Operation, Request, inherit
from ltmm.answering.question.timing import Timing, read_timing
from ltmm.quantities.units import Kind

_POINTS_BACK = re.compile(r"\b(?:its?|that|this|there|their|they)\b")


def _proper_labels(text: str, marks: Marks) -> list[str]:
    """The tokens of the report's own names that the text writes with a capital: segments and products."""
    found = text.split()
    labels = (found[start:end] for start, end in marks.labels_in(text))
    return [
        token
        for label in labels
        if marks.proper.intersection(unjoined(label)) and not any(marks.glossary.named(one.replace("_", " ")) for one in label[:1])
        for token in label
    ]


def _inlined(formula: Formula, definitions: list[Definition]) -> Formula:
    """With the formulas for letters, as in `D / (D + E), with D being debt`."""
    letters = {(one.name.split()[-1],): one.formulas[0] for one in definitions if one.name and len(one.name.split()[-1]) == 1}
    return with_names(formula, lambda name: letters.get(name.tokens, name))


def with_letters_inlined(definitions: list[Definition]) -> list[Definition]:
    kept = [one for one in definitions if not one.name or len(one.name.split()[-1]) > 1]
    return [
        replace(one, measures=[measure._replace(formula=_inlined(measure.formula, definitions)) for measure in one.measures])
        for one in kept
    ]


def _principal(definitions: list[Definition]) -> Definition | None:
    """The one that no other uses. Arithmetic goes before a mere pointer."""
    unused = [
        one for one in definitions if not one.name or not any(one.name in other.text for other in definitions if other is not one)
    ]
    return min(unused, key=lambda one: all(isinstance(formula, Name) for formula in one.formulas), default=None)


class Scene:
    def __init__(self, brief: Brief, marks: Marks) -> None:
        self.brief, self.marks = brief, marks
        self.definition = _principal(brief.definitions)
        self.companies = numbers_of(" ".join(brief.background), "c")
        nearest_first = [*reversed(brief.before), *brief.after]
        self.part = next(filter(None, (_proper_labels(sentence, marks) for sentence in nearest_first)), [])
        terms = (token for sentence in nearest_first for token in sentence.split() if marks.glossary.named(token.replace("_", " ")))
        self.term = next(terms, None)
        self.timing = self._timing(nearest_first)

    def _timing(self, sentences: list[str]) -> Timing:
        """A request's periods go before a formula's, and those before any that only set the scene."""
        outside = sentences
        for definition in self.brief.definitions:
            outside = [sentence.replace(definition.text, " ") for sentence in outside]
        asking = [sentence for sentence in outside if REQUEST.search(sentence)]
        texts = [*asking, *(definition.text for definition in self.brief.definitions), *outside]
        timing, _ = read_timing(next((text for text in texts if "@p" in text), " ".join(sentences)), self.marks.periods)
        return timing if timing.phrases else Timing(length=timing.length)

    def _operation(self, request: Request) -> Operation:
        """Several periods need one, and a later sentence may name it."""
        if request.operation != Operation.VALUE or len(request.timing.phrases) < 2:
            return request.operation
        text = " ".join([self.brief.core, *self.brief.after])
        if cues.AVERAGE.search(text):
            return Operation.AVERAGE
        if cues.CHANGE.search(text):
            return Operation.CHANGE
        is_summed = any(re.search(r"\b(?:sum|cumulative)\b", sentence) for sentence in (text, *self.brief.before, *(one.text for one in self.brief.definitions)))
        return Operation.SUM if is_summed else Operation.VALUE

    def _by_definition(self, request: Request, definition: Definition) -> Iterator[Request]:
        own = tuple(_proper_labels(self.brief.core, self.marks) or self.part * bool(_POINTS_BACK.search(self.brief.core)))
        refers_back = request.measure and not isinstance(request.measure, Name) and _POINTS_BACK.search(self.brief.core)

        in_percent = cues.IN_PERCENT.search(" ".join([self.brief.core, *self.brief.after]))

        def narrowed(name: Name) -> Name:
            is_said = set(stems(unjoined(own))) <= set(stems(unjoined(name.tokens)))
            tokens = tuple(token for token in name.tokens if request.operation == Operation.VALUE or token[:2] != "@p")
            return replace(name, tokens=tokens if is_said else (*own, *tokens))

        for formula, kind, flags in definition.measures:
            flags |= {"pointer" if isinstance(formula, Name) else "own formula"}
            wanted = Kind.PERCENT if in_percent and isinstance(formula, Arithmetic) and formula.operator == "divide" else request.kind
            stated = replace(request, measure=with_names(formula, narrowed), kind=kind or wanted, flags=flags)
            if refers_back:
                yield replace(inherit(request, stated), timing=request.timing)
            yield stated if not request.measure else replace(stated, flags=flags | {"in place of the question's words"})

    def completed(self, request: Request) -> Iterator[Request]:
        request = replace(request, companies=request.companies or self.companies)
        if not request.timing.phrases and self.timing.phrases:
            request = replace(request, timing=self.timing, flags=request.flags | {"period from the background"})
        elif not request.timing:
            request = replace(request, timing=self.timing)
        request = replace(request, operation=self._operation(request))
        is_pointer = self.definition and all(isinstance(formula, Name) and not listed(formula) for formula in self.definition.formulas)
        if self.definition and not (is_pointer and any(not one.is_verb for one in self.marks.glossary.occurrences(unjoined(self.brief.core.split())))):
            yield from self._by_definition(request, self.definition)
        has_own_part = bool(_proper_labels(self.brief.core, self.marks))
        points_back = bool(_POINTS_BACK.search(self.brief.core)) and bool(self.part) and not has_own_part
        if request.measure and not points_back:
            ignores_part = self.part and not has_own_part
            yield replace(request, flags=request.flags | {"ignored a part in the background"}) if ignores_part else request
        if request.measure and points_back:
            first = next(names(request.measure))
            narrowed = replace(first, tokens=(*self.part, *(t for t in first.tokens if not _POINTS_BACK.match(t))))
            measure = with_names(request.measure, lambda name: narrowed if name is first else name)
            yield replace(request, measure=measure, flags=request.flags | {"part from the background"})
        elif not request.measure and not self.definition and (self.part or self.term):
            gist = Name((*self.part, *filter(None, [self.term])))
            yield replace(request, measure=gist, flags=request.flags | {"subject from the background"})
