"""A question, with what it follows up, as its possible readings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from ltmm.answering.books.rewording import reworded
from ltmm.answering.language.formula import names
from ltmm.answering.language.words import stem
from ltmm.answering.question import cues
from ltmm.answering.question.brief import Brief
from ltmm.answering.question.comparisons import asks_which, choices, counts, differences, yes_or_no
from ltmm.answering.question.following import inherit, with_owner
from ltmm.answering.question.inlining import with_own_names_inlined
from ltmm.answering.question.marking import Marks, numbers_of
from ltmm.answering.question.requests import (
    ChoiceRequest,
    Comparison,
    Count,
    Operation,
    Reading,
    Request,
    RequestReader,
)
from ltmm.answering.question.scenarios import read_scenarios
from ltmm.answering.question.scene import Scene
from ltmm.answering.question.sentences import read_brief
from ltmm.answering.question.setting import OWNED, SAME_PERIOD, in_the_setting
from ltmm.answering.question.sizes import with_sizes
from ltmm.answering.question.sources import take_edition, with_calendar_years
from ltmm.answering.question.weeks import Weeks, read_weeks
from ltmm.errors import LtmmError
from ltmm.quantities.units import Kind
from ltmm.reports.books.scenarios import Scenario

MAX_QUESTION_CHARACTERS = 1000
_MOST_READINGS = 24
_EXTREME = re.compile(rf"(?:{cues.HIGHEST.pattern}|{cues.LOWEST.pattern})(?! recent| estimate)")
_CONTINUES = re.compile(
    r"^(?:(?:ok|okay|so|now|then|thanks|great|and|,) )*"
    r"(?:and|(?:what|how) about|same(?: thing| question)?|ok|now(?: do)?)\b"
)


def check_questions(questions: Sequence[str]) -> None:
    for n, question in enumerate(questions, 1):
        if not isinstance(question, str) or not question.strip():
            raise LtmmError(f"question {n}: is empty, or is not text")
        if len(question) > MAX_QUESTION_CHARACTERS:
            raise LtmmError(f"question {n}: is longer than the limit of {MAX_QUESTION_CHARACTERS} characters")


def _general(token: str, marks: Marks) -> str:
    """A mark, a number or a term stands for all of its sort, and a row's name is known by its last word."""
    if token[0] == "@":
        return token[:2]
    if term := marks.glossary.named(token.replace("_", " ")):
        return f"<{'metric' if term.is_metric else 'item'}:{(term.kind or Kind.MONEY).name.lower()}>"
    return "<number>" if token[0].isdigit() else stem(token.rstrip("_").rpartition("_")[2]) or token


def _grams(text: str, marks: Marks) -> list[str]:
    words = [_general(token, marks) for token in text.split()]
    return [*words, *map(" ".join, pairwise(["^", *words, "$"]))]


@dataclass
class Question:
    text: str
    marks: Marks
    brief: Brief
    readings: list[Reading]

    @cached_property
    def wording(self) -> frozenset[str]:
        """Its words and pairs of words, and once more those of the sentence that asks."""
        anywhere = (gram for sentence in self.brief.sentences for gram in _grams(sentence, self.marks))
        return frozenset([*anywhere, *(f"? {gram}" for gram in _grams(self.brief.core, self.marks))])


def request_of(reading: Reading) -> Request:
    if isinstance(reading, Request):
        return reading
    return reading.left if isinstance(reading, Comparison) else reading.request


def _with_request(reading: Reading, request: Request) -> Reading:
    if isinstance(reading, Request):
        return request
    if isinstance(reading, ChoiceRequest | Count):
        return replace(reading, request=request)
    left, right = reading.left, reading.right
    # What the right side took from the left, it takes from the new left.
    if isinstance(right, Request):
        shared = {
            name: getattr(request, name)
            for name in ("timing", "measure", "companies", "scenario", "variance", "weeks")
            if getattr(right, name) == getattr(left, name)
        }
        right = replace(right, **shared)
    return replace(reading, left=request, right=right)


def _may_be_printed(text: str, marks: Marks) -> bool:
    """A workbook prints no rise, growth or peak that none of its names speaks of."""
    operations = cues.RISE, cues.FALL, cues.GROWTH, cues.HIGHEST, cues.LOWEST
    moves = (match[0] for cue in operations for match in cue.finditer(text))
    words = {stem(word) for move in moves for word in move.split()} - {"", "add"}
    return any(
        not company.book or all(any(index.knows(word) for index in company.indexes) for word in words)
        for company in marks.companies
    )


def _readings(text: str, reader: RequestReader) -> Iterator[Reading]:
    if counted := list(counts(text, reader)):
        yield from counted
    elif asks_which(text):
        yield from choices(text, reader)
    elif cues.YES_OR_NO.search(text) and not (
        cues.ASKS.search(text) or cues.WANTS_THE_SIZE.search(reader.instructions)
    ):
        yield from yes_or_no(text, reader)
    else:
        compared = list(differences(text, reader))
        yield from compared
        is_by_how_much = text.startswith("by ") and cues.EXCEEDS.search(text)
        if not compared or not (" than " in text or is_by_how_much or len(numbers_of(text, "c")) > 1):
            is_extreme = _EXTREME.search(text) and not _may_be_printed(text, reader.marks)
            requests = reader.requests(text)
            yield from (one for one in requests if not (is_extreme and one.operation == Operation.VALUE))
        has_a_cue = any(cue.search(text) for cue in cues.ALL)
        if has_a_cue and _may_be_printed(text, reader.marks) and not (compared and is_by_how_much):
            yield from reader.literal(text)


def _all_readings(core: str, reader: RequestReader) -> Iterator[Reading]:
    """With the report's own names as words, and as wholes, in which `added` or `and` is no operation."""
    joined = reader.marks.with_labels(core)
    moves = cues.RISE, cues.FALL, cues.AVERAGE, cues.EXCEEDS, cues.HIGHEST, cues.LOWEST
    names_a_move = any(cue.search(core) and not cue.search(joined) for cue in moves)
    if not names_a_move:
        yield from _readings(core, reader)
    for reading in _readings(joined, reader) if joined != core else ():
        request = request_of(reading)
        yield _with_request(reading, replace(request, flags=request.flags | {"joined labels"}))


def _with_scenarios(core: str, reader: RequestReader) -> Iterator[Reading]:
    shown = {
        scenario for company in reader.marks.companies if company.book for scenario in company.book.scenarios
    }
    if shown <= {Scenario.ACTUAL}:
        yield from _all_readings(core, reader)
        return
    asked = read_scenarios(core, shown)
    for reading in _all_readings(asked.text, reader):
        request = replace(request_of(reading), scenario=asked.scenario, variance=asked.variance)
        yield _with_request(reading, request)


def _for_a_book(text: str, marks: Marks) -> tuple[Weeks | None, str]:
    company = next((company for company in marks.companies if company.book), None)
    if not (company and company.book):
        return None, text
    return read_weeks(reworded(text, company), company.book.weeks, any(company.book.periods.values()))


def _with_weeks(reading: Reading, weeks: Weeks | None) -> Reading:
    """Where two things are compared and two spans are named, each has its own."""
    if (
        weeks
        and len(weeks.spans) == 2
        and isinstance(reading, Comparison)
        and isinstance(reading.right, Request)
    ):
        left, right = (Weeks((span,)) for span in weeks.spans)
        return replace(
            reading, left=replace(reading.left, weeks=left), right=replace(reading.right, weeks=right)
        )
    return _with_request(reading, replace(request_of(reading), weeks=weeks))


def _following(reading: Reading, earlier: Reading, core: str, marks: Marks) -> Reading:
    request = request_of(reading)
    if OWNED.search(core) and (marks.names_a_term(core) or core.startswith(("its", "their"))):
        request = with_owner(request, request_of(earlier), marks)
    followed = inherit(request, request_of(earlier))
    followed = replace(followed, flags=followed.flags | {"follow-up"})
    keeps_form = isinstance(reading, Request) and request.operation == Operation.VALUE
    return _with_request(earlier if keeps_form else reading, followed)


def read_question(text: str, marks: Marks, earlier: Reading | None = None) -> Question:
    """`earlier` is the reading of the answer that this question follows, whose marks `marks` continues."""
    weeks, plain = _for_a_book(with_calendar_years(take_edition(text, marks), marks), marks)
    brief = read_brief(marks.mark(plain, cues.WORDS), marks)
    brief.definitions = with_own_names_inlined(brief.definitions, marks)
    if marks.corrected:
        brief.flags.add("corrected spelling")
    reader = RequestReader(marks, " ".join(brief.after), wants_money=brief.instructions.scale is not None)
    scene = Scene(brief, marks)
    core = cues.without(scene.with_coined_names(brief.core), _CONTINUES, cues.PHRASAL)
    is_same_period = bool(earlier and SAME_PERIOD.search(core))
    core = cues.without(core, SAME_PERIOD) if is_same_period else core
    found = [] if cues.NO_NUMBER.match(core) else list(_with_scenarios(core, reader))
    found = [with_sizes(_with_weeks(reading, weeks), core) for reading in found]
    readings: list[Reading] = []
    for reading in found:
        request = request_of(reading)
        parts = list(names(request.measure)) if request.measure else []
        is_partial = (
            not parts or not all(map(reader.names_something, parts)) or bool(cues.REFERS_BACK.search(core))
        )
        has_term = bool(request.measure and reader.names_a_term(request.measure))
        is_fragment = not (cues.ASKS.search(core) or request.timing or has_term)
        says_and = bool(_CONTINUES.match(brief.core))
        is_owned = bool(OWNED.search(core)) and not brief.background
        if earlier and not is_partial and (is_same_period or (is_owned and not says_and)):
            choice = earlier if isinstance(earlier, ChoiceRequest) else None
            placed = in_the_setting(request, request_of(earlier), choice, is_owned, marks)
            readings.append(_with_request(reading, placed))
        elif earlier and (says_and or is_partial or is_fragment):
            followed = _following(reading, earlier, core, marks)
            # Words that change nothing were not understood.
            if replace(request_of(followed), flags=frozenset()) != replace(
                request_of(earlier), flags=frozenset()
            ) or not isinstance(reading, Request):
                readings.append(followed)
        else:
            readings += (_with_request(reading, completed) for completed in scene.completed(request))
    return Question(text, marks, brief, list(dict.fromkeys(readings))[:_MOST_READINGS])
