"""The sentence that asks, with its pronouns replaced and its afterthoughts taken in."""

import re

from ltmm.answering.question import cues
from ltmm.answering.question.arithmetic import OPERATORS
from ltmm.answering.question.brief import Brief
from ltmm.answering.question.marking import Marks

_A_PART = r"(?:segment|division|unit|business|region|country)"
_THAT_PART = re.compile(rf"\b(?:that|this) {_A_PART}\b")
_THE_PART = re.compile(rf"\bthe {_A_PART}\b(?! with| that| which| of| table| note| as a whole)")
_WORKS_ON = re.compile(r"\b(?:model(?:ing)? (?:of|for)|modeling|cover(?:ing)?|valuing|sizing)(?: the)? ")
_ITS = re.compile(r"\bits\b")
_OF_THE_TWO = re.compile(
    r"\bthe (?:two|three|pair)\b(?= for| in| combined| together| gr[eo]w| take| make| @| ,|$)"
    rf"|\b(?:these|those) (?:two |three )?{_A_PART}e?s\b|\bthey\b|\btheir\b"
)
_IT = re.compile(r"(?<=\bis )it\b|(?<=\bwas )it\b|\bit(?= represent| make| account)")
_COMPARES = re.compile(r"how d(?:oes|id) it compare (?:with|to) (.+?)(?: ,)? (?:as an?|in) percent$")
_ONLY = re.compile(
    rf"(?:i mean |just |only |let (?:us )?look at )?(?:for |in )?(?:the )?(?P<part>.+?)(?: {_A_PART})?"
    r"(?: only| alone)?(?: ,)?(?: please)?"
)
_FURTHER = re.compile(
    r"(?:(?:give|show|express|state) (?:it|that|this) )?"
    r"(?P<how>as an? (?:percent|share|multiple) of|per|net of|exclud(?:e|ing)) (?P<what>[^,]+?)"
    r"(?: ,)?(?: please)?"
)
_THE_WHOLE = re.compile(rf"@c|total|\b(?:consolidated|company|group|{cues.SHARE})\b")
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
            first = start - 1 if opens else start
            names.append(" ".join(found[first:end]))
    return names


def _list_in(text: str, items: list[str]) -> str:
    """The items with `and` between them, if the text lists them."""
    listed = " and ".join(items)
    return listed if len(items) > 1 and listed in re.sub(" , (?:and )?", " and ", text) else ""


def _plural(text: str, marks: Marks) -> str:
    """What `they` stands for: a list that is given a name, or the sentence's subject if a row has it."""
    if grouping := _GROUPING.search(text):
        return grouping["items"]
    subject = match["subject"] if (match := _SUBJECT.match(text)) else ""
    is_named = 1 < len(subject.split()) <= _LONGEST_SUBJECT and marks.is_in_a_label(subject)
    return subject if is_named else ""


def _is_a_part(text: str, marks: Marks) -> bool:
    return marks.parts_in(text) == text.split()


def _with_afterthought(core: str, sentence: str, marks: Marks) -> str | None:
    """`Sensors only.`, `As a percentage of sales, please.`"""
    if (only := _ONLY.fullmatch(sentence)) and _is_a_part(only["part"], marks):
        return None if marks.parts_in(core) else f"{core} for {only['part']}"
    if not (further := _FURTHER.fullmatch(sentence)) or OPERATORS.search(core):
        return None
    how, what = further.group("how", "what")
    if how.startswith("exclud"):
        return f"{core} excluding {what}" if _is_a_part(what, marks) else None
    is_a_term = marks.is_term(what) or what == "cash"
    is_said = re.search(rf"\b(?:{cues.SHARE}|per)\b|margin|ratio|{what}", core)
    return f"{core} {how.replace('net of', 'less')} {what}" if is_a_term and not is_said else None


def take_afterthoughts(brief: Brief, marks: Marks) -> None:
    for sentences in () if brief.definitions else (brief.before, brief.after):
        for sentence in list(sentences):
            if core := _with_afterthought(brief.core, sentence, marks):
                brief.core = core
                sentences.remove(sentence)


def with_antecedents(brief: Brief, marks: Marks) -> str:
    core, before = brief.core, " ".join(brief.before[-1:])
    names = _names(before, marks)
    if names and _THAT_PART.search(core):
        return _THAT_PART.sub(names[0], core)
    # `Its US sales` narrow that part once more.
    if names and marks.parts_in(core) and re.match(rf"(?:the )?{re.escape(names[0])} {_A_PART}\b", before):
        return _ITS.sub(names[0], core)
    if len(names) == 1 and not marks.parts_in(core):
        if _THE_PART.search(core):
            return _THE_PART.sub(names[0], core)
        is_its_subject = re.search(rf"{_WORKS_ON.pattern}{re.escape(names[0])}\b", before)
        if is_its_subject and not _THE_WHOLE.search(core) and not brief.definitions:
            return f"{core} for {names[0]}"
    if listed := _list_in(before, names) or _list_in(before, list(filter(marks.is_term, before.split()))):
        core = _OF_THE_TWO.sub(listed, core, count=1) if not brief.definitions else core
    opening = before.partition(" ")[0]
    if marks.is_term(opening) and opening not in core and not brief.definitions:
        shared = _COMPARES.sub(r"what was it as a percent of \1", core)
        if re.search(rf"\b(?:{cues.SHARE}) of\b", shared) and marks.names_a_term(shared):
            return _IT.sub(opening, shared)
    is_bare = not (
        marks.names_a_term(core, or_implies=True) or marks.labels_in(cues.without(core, cues.TOTAL))
    )
    if is_bare and not (brief.definitions or OPERATORS.search(before)) and (plural := _plural(before, marks)):
        return _THEY.sub(plural, core)
    return core
