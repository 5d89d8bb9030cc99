"""What a brief's other sentences and definitions supply, where the sentence that asks is silent."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from ltmm.answering.language.formula import Arithmetic, FigureName, Formula, Function, names, with_names
from ltmm.answering.language.words import stems
from ltmm.answering.question import cues
from ltmm.answering.question.adjusting import Adjustment
from ltmm.answering.question.brief import Brief
from ltmm.answering.question.defining import Definition
from ltmm.answering.question.following import inherit
from ltmm.answering.question.inlining import as_one_token, inlined, is_coined
from ltmm.answering.question.marking import Marks, has_content, numbers_of, unjoined
from ltmm.answering.question.requests import Operation, Request
from ltmm.answering.question.timing import Timing, read_timing
from ltmm.quantities.units import Kind

_POINTS_BACK = re.compile(r"\b(?:its?|that|this|there|their|they|them|the (?:sum|total|result|segment))\b")
_ITS = re.compile(r"\bits\b")
_FOCUS = re.compile(
    r"\b(?:talk(?:ing)? about|focus(?:ed|ing)? on|turn(?:ing)? to|(?:only )?(?:care|ask(?:ing)?) about|"
    r"interested in|zoom(?:ing)? in on)(?: \S+){1,4}$"
)
_OWNED = re.compile(r"\b(?:its|their|there|the segment)\b")
_MARGIN_ON = re.compile(r"margin on (?P<part>[^,@]+)")
_SUMMED = re.compile(r"\b(?:sum|cumulative)\b")


def _principal(definitions: list[Definition]) -> Definition | None:
    """The one that no other uses. Arithmetic goes before a mere pointer."""

    def is_used(one: Definition) -> bool:
        return bool(one.name) and any(one.name in other.text for other in definitions if other is not one)

    unused = (one for one in definitions if not is_used(one))
    return min(unused, key=lambda one: (one.is_pointer, bool(one.name)), default=None)


def _metric_of_the_definitions(brief: Brief, marks: Marks) -> str:
    """`We watch debt to EBITDA. Take debt as ... Where does it land?` defines only the metric's operands."""
    defined = {marks.glossary.named(one.name.replace("_", " ")) for one in brief.definitions}
    if not defined or marks.names_a_term(brief.core):
        return ""
    terms = (
        (token, marks.glossary.named(token.replace("_", " "))) for token in " ".join(brief.before).split()
    )
    return next((token for token, term in terms if term and defined <= marks.glossary.operands(term)), "")


def _own_part(core: str, marks: Marks) -> list[str]:
    """The segment or product that the question names. In `TAC rate`, the name is that of the metric."""
    part = marks.parts_in(re.sub(r"\S+ (?:rate|ratio)\b", " ", core))
    margin = _MARGIN_ON.search(core)
    return part or [token for token in (margin["part"].split() if margin else ()) if token in marks.proper]


def _names_only_companies(measure: Formula | None) -> bool:
    texts = [" ".join(name.tokens) for name in names(measure)] if measure else []
    return len(texts) > 1 and all("@c" in text and not has_content(text) for text in texts)


def _gist(text: str, marks: Marks) -> list[str]:
    """A sentence's first term, with the capitalised words before it: `EMEA revenue`."""
    found = text.split()
    position = next((n for n, token in enumerate(found) if marks.is_term(token)), None)
    if position is None or "as a percent of" in text:
        return []
    before = takewhile(lambda token: token in marks.proper, reversed(found[:position]))
    return [*reversed(list(before)), found[position]]


class Scene:
    def __init__(self, brief: Brief, marks: Marks) -> None:
        self.brief, self.marks = brief, marks
        self.definition = _principal(brief.definitions)
        self.coined = [one for one in brief.definitions if is_coined(one, marks)]
        self.companies = numbers_of(" ".join(brief.background), "c") or numbers_of(
            " ".join(brief.sentences), "c"
        )
        nearest_first = [*reversed(brief.before), *brief.after]
        self.own_part = _own_part(brief.core, marks)
        if not self.own_part and self.definition and _ITS.search(self.definition.text):
            proper = (token for token in brief.core.split() if token in marks.proper)
            self.own_part = [token for token in proper if token not in marks.glossary.vocabulary]
        self.part = next(filter(None, map(marks.parts_in, nearest_first)), [])
        self.gist = next(filter(None, (_gist(text, marks) for text in nearest_first)), [])
        is_in_focus = any(_FOCUS.search(text) and marks.parts_in(text) for text in brief.before)
        self.points_back = bool(_POINTS_BACK.search(brief.core)) or is_in_focus
        if not self.part and _ITS.search(brief.core) and "@c" not in " ".join(brief.sentences):
            self.part = next(filter(None, map(marks.short_parts_in, nearest_first)), [])
        self.timing = self._timing(nearest_first)

    def with_coined_names(self, text: str) -> str:
        """Joined, so that the `incremental` of a margin that the question defines asks for no change."""
        for one in self.coined:
            text = re.sub(rf"\b{re.escape(one.name)}\b", as_one_token(one), text)
        return text

    def _with_dated_changes(self, request: Request) -> Request:
        """A formula's changes are between the two periods that the question names."""
        if request.operation != Operation.VALUE or len(request.timing.phrases) != 2 or not request.measure:
            return request
        marks = tuple(f"@p{self.marks.periods.index(phrase)}" for phrase in request.timing.phrases)

        def dated(formula: Formula) -> Formula:
            match formula:
                case Arithmetic(operator, left, right):
                    return Arithmetic(operator, dated(left), dated(right))
                case Function("change" | "growth", FigureName(found) as name) if "@p" not in " ".join(found):
                    return replace(formula, operand=replace(name, tokens=(*found, *marks)))
            return formula

        if (measure := dated(request.measure)) == request.measure:
            return request
        return replace(request, measure=measure, timing=Timing(request.timing.phrases[-1:]))

    def _without_formulas(self, text: str) -> str:
        for definition in self.brief.definitions:
            text = text.replace(definition.text, " ")
        return text

    def _timing(self, sentences: list[str]) -> Timing:
        """A request's periods go before a formula's, and those before any that only set the scene."""
        outside = list(map(self._without_formulas, sentences))
        asking = [sentence for sentence in outside if cues.REQUEST.search(sentence)]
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
            return Operation.GROWTH if "percent change" in text else Operation.CHANGE
        is_summed = _SUMMED.search(text) or any(_SUMMED.match(one.text) for one in self.brief.definitions)
        return Operation.SUM if is_summed else Operation.VALUE

    def _by_definition(self, request: Request, definition: Definition, part: list[str]) -> Iterator[Request]:
        """The definition as the measure itself, or as the `that` of `what share of sales is that?`."""
        in_percent = cues.IN_PERCENT.search(" ".join([self.brief.core, *self.brief.after]))

        def narrowed(name: FigureName) -> FigureName:
            if name.tokens == ("days",):
                return name
            is_said = set(stems(unjoined(part))) <= set(stems(unjoined(name.tokens)))
            kept = [
                token for token in name.tokens if request.operation == Operation.VALUE or token[:2] != "@p"
            ]
            if len(numbers_of(" ".join(kept), "c")) > 1:  # Their sum is the whole request's.
                kept = [token for token in kept if token[:2] != "@c" and token != "and"]
            return replace(name, tokens=tuple(kept if is_said else [*part, *kept]))

        for formula, kind, flags in definition.measures:
            is_quotient = isinstance(formula, Arithmetic) and formula.operator == "divide"
            flags |= {"pointer" if definition.is_pointer else "own formula"}
            if is_quotient and self.brief.instructions.days and re.search(r"(?<![a-z])days", self.brief.core):
                formula = Arithmetic("multiply", formula, FigureName(("days",)))
            kind = kind or (Kind.PERCENT if in_percent and is_quotient else None)
            stated = replace(request, measure=with_names(formula, narrowed), kind=kind, flags=flags)
            stated = self._with_dated_changes(stated)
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
        first, is_a_margin = next(names(measure), None), "any margin" in request.flags

        def narrowed(name: FigureName) -> FigureName:
            own = (token for token in name.tokens if not _POINTS_BACK.match(token))
            return (
                replace(name, tokens=(*self.part, *own))
                if name is first or is_a_margin or "own" in name.tokens
                else name
            )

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

    def _adjusted(self, request: Request, adjustment: Adjustment) -> Iterator[Request]:
        """The order names the whole, unless a margin is asked for. Failing both, it is revenue."""
        is_a_margin, measure = "margin" in self.brief.core, request.measure
        whole = " ".join(token for token in adjustment.whole.split() if token[0] != "@")
        if has_content(whole) and not is_a_margin:
            measure = FigureName(tuple(whole.split()))
        elif not self.marks.names_a_term(self.brief.core, or_implies=True):
            part = self.own_part or (self.part if _OWNED.search(self.brief.core) else [])
            measure = FigureName((*part, "revenue"))
        is_understood = is_a_margin or request.operation != Operation.VALUE or not whole
        if is_understood and measure and (adjusted := adjustment.of(measure, self.marks)):
            kind = Kind.PERCENT if is_a_margin else None
            yield replace(
                request, measure=adjusted, kind=kind, flags=request.flags | {"own formula", "adjusted"}
            )

    def _of_the_subject(self, company: FigureName) -> Formula:
        """In `how many times larger is A's than B's?`, each stands for its figure of what was said before."""
        marks = [token for token in company.tokens if token[0] == "@"]
        subject = self.definition.formulas[0] if self.definition else FigureName(tuple(self.gist))
        return with_names(
            subject, lambda name: FigureName((*marks, *(t for t in name.tokens if t[:2] != "@c")))
        )

    def completed(self, request: Request) -> Iterator[Request]:
        request = replace(request, companies=request.companies or self.companies)
        if not request.timing.phrases and self.timing.phrases:
            request = replace(
                request, timing=self.timing, flags=request.flags | {"period from the background"}
            )
        elif not request.timing:
            request = replace(request, timing=self.timing)
        request = replace(request, operation=self._operation(request))
        if self.brief.adjustment:
            yield from self._adjusted(request, self.brief.adjustment)
            return
        if metric := _metric_of_the_definitions(self.brief, self.marks):
            yield replace(request, measure=FigureName((metric,)))
            return
        if _names_only_companies(request.measure) and request.measure:
            yield replace(request, measure=with_names(request.measure, self._of_the_subject))
            return
        if request.measure and (measure := inlined(request.measure, self.coined)) != request.measure:
            if "share of no named whole" not in request.flags:
                yield self._with_dated_changes(
                    replace(request, measure=measure, flags=request.flags | {"own definition"})
                )
            return
        if self.definition and self._replaces_the_words(request, self.definition):
            part = self.own_part or (self.part if self.points_back else [])
            yield from self._by_definition(request, self.definition, part)
            if part and not (
                self.own_part or _OWNED.search(self.brief.core)
            ):  # `It` may be what was defined.
                whole = replace(request, flags=request.flags | {"ignored a part in the background"})
                yield from self._by_definition(whole, self.definition, [])
        if request.measure:
            yield self._in_own_words(request, request.measure)
        elif not self.definition:
            gist = (*(token for token in self.part if token not in self.gist), *self.gist)
            yield (
                replace(
                    request, measure=FigureName(gist), flags=request.flags | {"subject from the background"}
                )
                if gist
                else request
            )
