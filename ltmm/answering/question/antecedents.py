"""Pronouns of the sentence that asks, replaced by what the sentence before it names."""

import re

from ltmm.answering.question import cues
from ltmm.answering.question.arithmetic import OPERATORS
from ltmm.answering.question.brief import Brief
from ltmm.answering.question.marking import Marks

_A_PART = r"(?:segment|division|unit|business|region)"
_THAT_PART = re.compile(rf"\b(?:that|this) {_A_PART}\b")
_ITS = re.compile(r"\bits\b")
_THEIR = re.compile(r"\btheir(?= combined| total| joint)|\btheir\b(?=.* (?:combined|together))")
_OF_THE_TWO = re.compile(r"\bthe (?:two|three|pair)\b(?= for| in| combined| together| @| ,| \?|$)")
_THEY = re.compile(r"\bthey\b")
_GROUPING = re.compile(r"\b(?:group|class|classify|count|treat|lump) (?P<items>.+ and .+?) (?:together )?as ")
_SUBJECT = re.compile(r"(?:the )?(?P<subject>[^,@]+?) (?:have|are|were|keep|\w+ed)\b")
_LONGEST_SUBJECT = 4


def _names(text: str, marks: Marks) -> list[str]:
    """The report's own names that the text writes with a capital, each with all of its capitalised words."""
    found, names = text.split(), []
    parts = set(marks.parts_in(text))
    for start, end in marks.labels_in(text):
        if parts.issuperset(found[start:end]):
            opens = start and found[start - 1] in marks.proper - parts
            names.append(" ".join(found[start - bool(opens) : end]))
    return names


def _plural(text: str, marks: Marks) -> str:
    """What `they` stands for: a list that is given a name, or the sentence's subject if a row has it."""
    if grouping := _GROUPING.search(text):
        return grouping["items"]
    subject = match["subject"] if (match := _SUBJECT.match(text)) else ""
    is_named = 1 < len(subject.split()) <= _LONGEST_SUBJECT and marks.is_in_a_label(subject)
    return subject if is_named else ""


def with_antecedents(brief: Brief, marks: Marks) -> str:
    core, before = brief.core, " ".join(brief.before[-1:])
    names = _names(before, marks)
    if names and _THAT_PART.search(core):
        return _THAT_PART.sub(names[0], core)
    # `Its US sales` narrow that part once more.
    if names and marks.parts_in(core) and re.match(rf"(?:the )?{re.escape(names[0])} {_A_PART}\b", before):
        return _ITS.sub(names[0], core)
    if len(names) > 1 and (listed := " and ".join(names)) in before.replace(" , ", " and "):
        core = _OF_THE_TWO.sub(f"{listed} combined", _THEIR.sub(listed, core))
    is_bare = not (
        marks.names_a_term(core, or_implies=True) or marks.labels_in(cues.without(core, cues.TOTAL))
    )
    if is_bare and not (brief.definitions or OPERATORS.search(before)) and (plural := _plural(before, marks)):
        return _THEY.sub(plural, core)
    return core
