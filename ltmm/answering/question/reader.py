"""A question, with what it follows up, as its possible readings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ltmm.answering.language.formula import Name, names
from ltmm.answering.question import cues
from ltmm.answering.question.arithmetic import OPERATORS
from ltmm.answering.question.brief import Brief, read_brief
from ltmm.answering.question.comparisons import asks_which, choices, differences, yes_or_no
from ltmm.answering.question.marking import Marks, has_content, numbers_of, unjoined
from ltmm.answering.question.requests import Choice, Comparison, Operation, Reading, Request, RequestReader, inherit
from ltmm.answering.question.timing import read_timing
from ltmm.errors import LtmmError

MAX_QUESTION_CHARACTERS = 1000
_MOST_READINGS = 24
_CONTINUES = re.compile(r"^(?:(?:ok|okay|so|now|then|thanks|great|and|,) )*(?:and|(?:what|how) about|same(?: thing| question)?|ok|now)\b")
_REFERS_BACK = re.compile(r"\b(?:that|it|this|those)\b(?! (?:year|quarter|period|company))")


def check_questions(questions: Sequence[str]) -> None:
    for n, question in enumerate(questions, 1):
        if not isinstance(question, str) or not question.strip():
            raise LtmmError(f"question {n}: is empty, or is not text")
        if len(question) > MAX_QUESTION_CHARACTERS:
            raise LtmmError(f"question {n}: is longer than the limit of {MAX_QUESTION_CHARACTERS} characters")


@dataclass
class Question:
    text: str
    marks: Marks
    brief: Brief
    readings: list[Reading]
    flags: set[str]
    """What holds for every reading, as evidence for the chooser."""

    @property
    def asks_for_arithmetic(self) -> bool:
        return any(cue.search(self.brief.core) for cue in cues.ALL) or bool(cues.YES_OR_NO.search(self.brief.core))


def request_of(reading: Reading) -> Request:
    return reading if isinstance(reading, Request) else reading.left if isinstance(reading, Comparison) else reading.request


def with_request(reading: Reading, request: Request) -> Reading:
    if isinstance(reading, Request):
        return request
    return replace(reading, left=request) if isinstance(reading, Comparison) else replace(reading, request=request)


def _readings(text: str, reader: RequestReader) -> Iterator[Reading]:
    if asks_which(text):
        yield from choices(text, reader)
    elif cues.YES_OR_NO.search(text) and not cues.ASKS.search(text):
        yield from yes_or_no(text, reader)
    else:
        compared = list(differences(text, reader))
        yield from compared
        if not compared or " than " not in text:
            yield from reader.requests(text)
        if any(cue.search(text) for cue in cues.ALL):
            yield from reader.literal(text)


def _gist(sentence: str, marks: Marks) -> str:
    """The terms, and the report's own names with a capital, of a sentence that sets the scene."""
    found = sentence.split()
    labels = [found[start:end] for start, end in marks.labels_in(sentence)]
    proper = [token for label in labels if marks.proper.intersection(unjoined(label)) or label[0] == found[0] for token in label]
    terms = [token for token in found if marks.glossary.named(token.replace("_", " "))]
    return " ".join(dict.fromkeys([*proper, *terms[:1]]))


def _scene(brief: Brief, marks: Marks) -> Request:
    """What the other sentences supply, where the one that asks is silent."""
    text = " ".join(brief.background)
    gists = (gist for sentence in reversed(brief.background) if has_content(gist := _gist(sentence, marks)))
    dated = next((sentence for sentence in reversed(brief.background) if "@p" in sentence), text)
    timing, _ = read_timing(dated, marks.periods)
    timing = timing if timing.phrases else replace(type(timing)(), length=timing.length)
    gist = next(gists, "")
    return Request(Name(tuple(gist.split())) if gist else None, timing=timing, companies=numbers_of(text, "c"))


def _in_scene(reading: Reading, scene: Request, brief: Brief) -> Iterator[Reading]:
    request = request_of(reading)
    request = replace(request, companies=request.companies or scene.companies)
    if not request.timing and scene.timing:
        request = replace(request, timing=scene.timing, flags=request.flags | {"period from the background"})
    unnamed = [definition for definition in brief.definitions if not definition.name]
    refers_back = request.measure is None or bool(_REFERS_BACK.search(brief.core))
    if request.measure is None and brief.definitions:
        for formula in (unnamed or brief.definitions)[-1].formulas:
            yield with_request(reading, replace(request, measure=formula, flags=request.flags | {"own formula"}))
        return
    if request.measure is not None:
        yield with_request(reading, request)
    if scene.measure and (refers_back or isinstance(request.measure, Name)):
        completed = inherit(request, replace(scene, timing=request.timing))
        yield with_request(reading, replace(completed, timing=request.timing, flags=request.flags | {"subject from the background"}))


def _following(reading: Reading, earlier: Reading) -> Reading:
    request = request_of(reading)
    followed = inherit(request, request_of(earlier))
    followed = replace(followed, flags=followed.flags | {"follow-up"})
    keeps_form = isinstance(reading, Request) and request.operation == Operation.VALUE
    if keeps_form and isinstance(earlier, Comparison) and isinstance(earlier.right, Request):
        same_time = earlier.right.timing == earlier.left.timing
        return replace(earlier, left=followed, right=replace(earlier.right, timing=followed.timing) if same_time else earlier.right)
    is_same_choice = keeps_form and isinstance(earlier, Choice | Comparison)
    return with_request(earlier if is_same_choice else reading, followed)


def read_question(text: str, marks: Marks, earlier: Reading | None = None) -> Question:
    """`earlier` is the reading of the answer that this question follows, whose marks `marks` continues."""
    brief = read_brief(marks.mark(text, cues.WORDS), marks)
    reader = RequestReader(marks, brief.instructions, wants_money=brief.scale is not None)
    continues = bool(_CONTINUES.match(brief.core))
    core = cues.without(brief.core, _CONTINUES)
    found: list[Reading] = []
    if not cues.NO_NUMBER.match(core):
        for variant in dict.fromkeys([core, marks.with_labels(core)]):
            found += _readings(variant, reader)
    scene = _scene(brief, marks)
    readings: list[Reading] = []
    for reading in found:
        request = request_of(reading)
        parts = list(names(request.measure)) if request.measure else []
        is_partial = not parts or not all(map(reader.names_something, parts))
        if earlier and (continues or is_partial or not cues.ASKS.search(core) and not request.timing):
            readings.append(_following(reading, earlier))
        else:
            readings += _in_scene(reading, scene, brief)
    flags = {
        "corrected spelling": marks.corrected,
        "has background": bool(brief.background),
        "unread arithmetic": not brief.definitions and any(map(OPERATORS.search, brief.background)),
    }
    return Question(text, marks, brief, list(dict.fromkeys(readings))[:_MOST_READINGS], {flag for flag in flags if flags[flag]})
