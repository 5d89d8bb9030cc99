"""What a brief's other sentences and definitions supply, where the sentence that asks is silent."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ltmm.answering.language.formula import Arithmetic, Formula, Name, names, with_names
from ltmm.answering.language.words import stems
from ltmm.answering.question import cues
from ltmm.answering.question.brief import REQUEST, Brief
from ltmm.answering.question.defining import Definition
from ltmm.answering.question.marking import Marks, numbers_of, unjoined
from ltmm.answering.question.requests import Operation, Request, inherit
from ltmm.answering.question.timing import Timing, read_timing
from ltmm.quantities.units import Kind

_POINTS_BACK = re.compile(r"\b(?:its?|that|this|there|their|they|them|the (?:sum|total|result))\b")
_ITS = re.compile(r"\bits\b")
_SUMMED = re.compile(r"\b(?:sum|cumulative)\b")


def with_letters_inlined(definitions: list[Definition]) -> list[Definition]:
    """`D / (D + E), with D being debt and E being equity` as one definition."""
    letters = {one.name: one.formulas[0] for one in definitions if len(one.name) == 1}

    def inlined(formula: Formula) -> Formula:
        return with_names(formula, lambda name: letters.get(" ".join(name.tokens), name))

    return [
        replace(
            one, measures=[measure._replace(formula=inlined(measure.formula)) for measure in one.measures]
        )
        for one in definitions
        if len(one.name) != 1
    ]


def _principal(definitions: list[Definition]) -> Definition | None:
    """The one that no other uses. Arithmetic goes before a mere pointer."""

    def is_used(one: Definition) -> bool:
        return bool(one.name) and any(one.name in other.text for other in definitions if other is not one)

    return min((one for one in definitions if not is_used(one)), key=lambda one: one.is_pointer, default=None)


class Scene:
    def __init__(self, brief: Brief, marks: Marks) -> None:
        self.brief, self.marks = brief, marks
        self.definition = _principal(brief.definitions)
        self.companies = numbers_of(" ".join(brief.background), "c")
        nearest_first = [*reversed(brief.before), *brief.after]
        self.own_part = marks.parts_in(brief.core)
        self.part = next(filter(None, map(marks.parts_in, nearest_first)), [])
        self.term = next(
            (token for text in nearest_first for token in text.split() if marks.is_term(token)), None
        )
        self.points_back = bool(_POINTS_BACK.search(brief.core))
        if not self.part and _ITS.search(brief.core) and "@c" not in " ".join(brief.sentences):
            self.part = next(filter(None, map(marks.short_parts_in, nearest_first)), [])
        self.timing = self._timing(nearest_first)

    def _without_formulas(self, text: str) -> str:
        for definition in self.brief.definitions:
            text = text.replace(definition.text, " ")
        return text

    def _timing(self, sentences: list[str]) -> Timing:
        """A request's periods go before a formula's, and those before any that only set the scene."""
        outside = list(map(self._without_formulas, sentences))
        asking = [sentence for sentence in outside if REQUEST.search(sentence)]
        texts = [*asking, *(definition.text for definition in self.brief.definitions), *outside]
        dated = next((text for text in texts if "@p" in text), " ".join(sentences))
        timing, _ = read_timing(dated, self.marks.periods)
        return timing if timing.phrases else Timing(length=timing.length)

    def _operation(self, request: Request) -> Operation:
        """Several periods need one, and another sentence may name it."""
        if request.operation != Operation.VALUE or len(request.timing.phrases) < 2:
            return request.operation
        text = self._without_formulas(" ".join([self.brief.core, *self.brief.after]))
        if cues.AVERAGE.search(text):
            return Operation.AVERAGE
        if cues.CHANGE.search(text):
            return Operation.CHANGE
        is_summed = _SUMMED.search(text) or any(_SUMMED.match(one.text) for one in self.brief.definitions)
        return Operation.SUM if is_summed else Operation.VALUE

    def _by_definition(self, request: Request, definition: Definition) -> Iterator[Request]:
        """The definition as the measure itself, or as the `that` of `what share of sales is that?`."""
        part = self.own_part or (self.part if self.points_back else [])
        in_percent = cues.IN_PERCENT.search(" ".join([self.brief.core, *self.brief.after]))

        def narrowed(name: Name) -> Name:
            is_said = set(stems(unjoined(part))) <= set(stems(unjoined(name.tokens)))
            kept = [
                token for token in name.tokens if request.operation == Operation.VALUE or token[:2] != "@p"
            ]
            return replace(name, tokens=tuple(kept if is_said else [*part, *kept]))

        for formula, kind, flags in definition.measures:
            is_quotient = isinstance(formula, Arithmetic) and formula.operator == "divide"
            flags |= {"pointer" if definition.is_pointer else "own formula"}
            kind = kind or (Kind.PERCENT if in_percent and is_quotient else None)
            stated = replace(request, measure=with_names(formula, narrowed), kind=kind, flags=flags)
            if self.points_back and isinstance(request.measure, Arithmetic):
                yield replace(inherit(request, stated), timing=request.timing)
            elif request.measure:
                yield replace(stated, flags=flags | {"in place of the question's words"})
            else:
                yield stated

    def _in_own_words(self, request: Request, measure: Formula) -> Request:
        """`Its sales` are those of the segment that an earlier sentence names."""
        if self.own_part or not self.part:
            return request
        if not self.points_back:
            return replace(request, flags=request.flags | {"ignored a part in the background"})
        first = next(names(measure), None)

        def narrowed(name: Name) -> Name:
            own = (token for token in name.tokens if not _POINTS_BACK.match(token))
            return replace(name, tokens=(*self.part, *own)) if name is first else name

        return replace(
            request, measure=with_names(measure, narrowed), flags=request.flags | {"part from the background"}
        )

    def _replaces_the_words(self, request: Request, definition: Definition) -> bool:
        """If the question names a term, a definition explains it, and a pointer only says where it is."""
        if not self.marks.names_a_term(self.brief.core) or (
            isinstance(request.measure, Arithmetic) and self.points_back
        ):
            return True
        return not (definition.is_pointer or definition.name)

    def completed(self, request: Request) -> Iterator[Request]:
        request = replace(request, companies=request.companies or self.companies)
        if not request.timing.phrases and self.timing.phrases:
            request = replace(
                request, timing=self.timing, flags=request.flags | {"period from the background"}
            )
        elif not request.timing:
            request = replace(request, timing=self.timing)
        request = replace(request, operation=self._operation(request))
        if self.definition and self._replaces_the_words(request, self.definition):
            yield from self._by_definition(request, self.definition)
        if request.measure:
            yield self._in_own_words(request, request.measure)
        elif not self.definition:
            gist = (*self.part, *filter(None, [self.term]))
            yield (
                replace(request, measure=Name(gist), flags=request.flags | {"subject from the background"})
                if gist
                else request
            )
