"""A question's sentences as a brief: which of them asks, and what the others define."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ltmm.answering.question import cues
from ltmm.answering.question.adjusting import without_adjustment
from ltmm.answering.question.antecedents import take_afterthoughts, with_antecedents
from ltmm.answering.question.arithmetic import OPERATORS
from ltmm.answering.question.brief import Brief
from ltmm.answering.question.clauses import EXCLUSION, SOURCE, ClauseReader
from ltmm.answering.question.defining import Definition, take_named, unnamed
from ltmm.answering.question.marking import Marks, has_content, numbers_of
from ltmm.answering.question.merging import merged
from ltmm.answering.question.paraphrases import paraphrased

_CLOSING = re.compile(r"\b(?:ending|closing|period end)\b")
_AVERAGED = re.compile(r"(?<!\bnot )(?<!\bnot the )(?<!rather than )(?<!instead of )averag")
_TAKES_IT_FURTHER = re.compile(
    rf"\b(?:that|this|it|they) (?:as an? (?:{cues.SHARE}|multiple) of\b|{cues.EXCEEDS.pattern}|\w+ than\b)"
)
# Such a sentence says why the question is asked.
_A_PURPOSE = re.compile(r"\b(?:needs?|wants?|like) to (?!know|see|check|find|confirm|get|understand)")
_NAMES_ITS_FORM = re.compile(rf"(?:{cues.SHARE}) (?:of|change|increase|decrease|growth)\b")
_ASKING_AGAIN = re.compile(
    r" (?:(?:,|:|and|then) )+(?=(?:what|how|by how|give|tell|show|express|report|state|take the)\b)"
)


class _Urgency(NamedTuple):
    """What each sign adds to a sentence's claim to be the one that asks."""

    question: float = 3.0
    vague_question: float = 2.0
    request: float = 2.0
    further_step: float = 2.0
    subject: float = 1.5
    period: float = 1.0
    operation: float = 0.5
    content: float = 0.1


_URGENCY = _Urgency()


def _instructs(sentence: str) -> bool:
    asks = sentence.endswith("?") or cues.REQUEST.search(sentence) or re.match(r"us(?:e|ing)\b", sentence)
    return bool(asks or OPERATORS.search(f" {sentence}"))


class _Reader:
    def __init__(self, marks: Marks) -> None:
        self.marks, self.brief = marks, Brief()
        self.clauses = ClauseReader(self.brief, marks)
        self.steps: set[str] = set()
        """Those parts of sentences that only lead up to what their other part asks."""

    def _with_headline(self, sentence: str) -> list[str]:
        """What stands before a colon only sets the scene, if a whole question follows it."""
        head, colon, tail = sentence.partition(" : ")
        is_whole = (cues.ASKING.match(tail) or "as a percent of" in tail) and self.marks.names_a_term(tail)
        is_needed = (
            self.marks.parts_in(head)
            or len(numbers_of(head, "c")) > 1
            or _instructs(head)
            or cues.ASKS.search(head)
        )
        return [head, tail] if colon and is_whole and not is_needed else [sentence]

    def _parts(self, sentences: list[str]) -> Iterator[str]:
        sentences = [part for sentence in sentences for part in self._with_headline(sentence)]
        sentences, self.brief.adjustment = without_adjustment(sentences, self.marks)
        for sentence in sentences:
            text, definitions = take_named(
                self.clauses.without_remarks(self.brief.instructions.take_from(sentence)), self.marks
            )
            self.brief.definitions += definitions
            # `Divide A by B and give me the result` says how, and then asks.
            first, *rest = _ASKING_AGAIN.split(self.clauses.without_formulas(text), maxsplit=1)
            is_apart = (
                rest and cues.REQUEST.search(first) and OPERATORS.search(f" {first}") and has_content(rest[0])
            )
            if is_apart:
                self.steps.add(" ".join(first.split()))
            parts = [first, *rest] if is_apart else [" , ".join([first, *rest])]
            yield from filter(None, (" ".join(part.split()) for part in parts))

    def _urgency(self, sentence: str) -> float:
        """How much a sentence looks like the one that asks."""
        if sentence in self.steps:
            return 0.0
        asks = sentence.endswith("?") or bool(cues.ASKING.search(sentence))
        is_request = bool(
            cues.REQUEST.search(_A_PURPOSE.sub("to ", sentence)) or _NAMES_ITS_FORM.match(sentence)
        )
        has_subject = self.marks.names_a_term(sentence) or any(
            d.name and d.name in sentence for d in self.brief.definitions
        )
        operates = any(
            cue.search(sentence) for cue in (cues.AVERAGE, cues.GROWTH, cues.CHANGE, cues.COMPOUND, cues.SUM)
        )
        is_vague = not (has_subject or self.marks.labels_in(sentence) or self.brief.definitions)
        only_requests = is_request and not asks
        signs = (
            (asks and not is_vague, _URGENCY.question),
            (asks and is_vague, _URGENCY.vague_question),
            (only_requests, _URGENCY.request),
            (has_subject, _URGENCY.subject),
            ("@p" in sentence, _URGENCY.period),
            (operates, _URGENCY.operation),
            (asks and _TAKES_IT_FURTHER.search(sentence), _URGENCY.further_step),
            (only_requests and has_subject and "as a percent of" in sentence, _URGENCY.further_step),
            (has_content(sentence), _URGENCY.content),
        )
        return sum(weight for is_shown, weight in signs if is_shown)

    def _is_a_head(self, found: Definition) -> bool:
        """What `take net debt as ...` leaves behind points at no line."""
        return found.is_pointer and any(one.name == found.text for one in self.brief.definitions)

    def read(self, sentences: list[str]) -> Brief:
        brief, parts = self.brief, list(self._parts(sentences)) or [""]
        position = max(reversed(range(len(parts))), key=lambda i: self._urgency(parts[i]))
        brief.before, brief.after = parts[:position], parts[position + 1 :]
        if not _instructs(parts[position]) and any(part.endswith("?") for part in brief.background):
            brief.flags.add("the sentence that asks left over")
        for part in brief.background:
            defines_nothing = EXCLUSION.match(part) or cues.YES_OR_NO.match(part)
            if not defines_nothing and (found := unnamed(SOURCE.sub(" ", part), self.marks)):
                if not self._is_a_head(found):
                    brief.definitions.append(found)
            elif OPERATORS.search(f" {part}"):
                brief.flags.add("unread arithmetic")
        brief.core = self.clauses.core(parts[position])
        brief.core = with_antecedents(brief, self.marks)
        take_afterthoughts(brief, self.marks)
        whole = " ".join(sentences)
        ends = (self.marks.periods[number] for number in numbers_of(whole, "p"))
        if (
            self.clauses.names_operands
            or _CLOSING.search(whole)
            or any(end.instant and not end.year for end in ends)
        ):
            brief.instructions.closing_balances = not _AVERAGED.search(whole)
        brief.sentences = sentences
        brief.instructing = [sentence for sentence in sentences if _instructs(sentence)] or sentences
        brief.operators = sum(len(OPERATORS.findall(f" {sentence}")) for sentence in sentences)
        if brief.background:
            brief.flags.add("has background")
        return brief


def read_brief(sentences: list[str], marks: Marks) -> Brief:
    return _Reader(marks).read(merged(paraphrased(sentences)))
