"""The definitions that a question brings with it: `DPO is defined as ...`, `take A and divide by B`."""

import re
from dataclasses import dataclass

from ltmm.answering.language.formula import Formula, Name, names
from ltmm.answering.question import cues
from ltmm.answering.question.arithmetic import OPERATORS
from ltmm.answering.question.marking import Marks, has_content, unjoined
from ltmm.answering.question.measures import Measure, measures
from ltmm.answering.question.timing import read_timing

_AS = r"(?:defined?|defines|calculated|computed|measured|taken)(?: here| it| this)? as"
# The head stays in the question. The name is the end of the head, or of the words before it.
_DEFINING = [
    re.compile(r"(?P<head>.*\b(?:defin|treat|calculat|comput|measur|estimat|tak|us|count)(?:e|es|s|ing)? (?P<name>[^,]+?)) as (?!an? (?:percent|share|ratio|proportion|fraction|multiple)|reported|of\b)(?P<formula>.+)"),
    re.compile(rf"(?P<head>.*?(?P<name>[^,:]+?))(?: [,(])? (?:by which \w+ mean|which (?:\w+ )?{_AS}|(?:is |are |should be )?(?:here )?{_AS}|means|meaning|equals|=) (?P<formula>.+)"),
    re.compile(r"(?P<head>.*?(?P<name>[^,:]+?)) (?:here )?(?:is|are|being) (?:simply |just )?(?P<formula>.+)"),
]
_FURTHER = re.compile(r" (?:, )?(?:where|and|with) (?=(?:[\w&]+ ){1,4}(?:=|is|being|means|(?:taken|defined) as) )")
_POINTING = re.compile(
    r"\b(?:tak(?:e|ing)|us(?:e|es|ing)|start(?:ing)? (?:from|with)|count(?:ing)?(?: only)?|comput(?:e|ing)|calculate|work out|"
    r"look(?:ing)? at|going by|just|i e|ie|namely|(?:that|which) is) |\b(?=(?:add|adding|divide|subtract|strip|sum) )"
)
# Clauses after a formula that only comment on it.
_COMMENT = re.compile(
    r" (?:, (?:and |but |then )?(?:both|all(?! over| divided)|each|with(?! \S+ added)|straight|not|ignor\w+|leav\w+|without|as|so|which|where|no|for the year|"
    r"take the|quote|express|give|tell|show|state|report|answer|by|what|how)\b|with [^,]*(?:left (?:in|out)|included|excluded)\b|(?:rather than|instead of|and the \w+ are|with no|and without|and (?:round|give|tell|answer))\b|, and subtract the @p).*"
)
_LEAD_IN = re.compile(r"^(?:(?:where|with|and|so|our|my|we|i|the|this|that|each|year|here|simply|calculate|compute|work|out) )+")
_NO_NAME = re.compile(r"^(?:it|this|that|(?:\w+ )?(?:formula|measure|definition|rule|policy|metric|ratio|test))$")


@dataclass
class Definition:
    name: str
    """Marked text. Empty if it is for whatever the question asks about."""
    measures: list[Measure]
    text: str

    @property
    def formulas(self) -> list[Formula]:
        return [measure.formula for measure in self.measures]


def _unbalanced(text: str) -> str:
    """Without a bracket that only the sentence around it closes or opens."""
    if text.count(")") > text.count("("):
        return text[: text.rindex(")")]
    return text


def _definition(name: str, text: str, marks: Marks) -> Definition | None:
    text = _unbalanced(_COMMENT.sub("", text.strip(" ?:,")))
    text = re.sub(r"(?: (?:and|,|:))+$|\bfor the \d+ weeks then ended\b", "", " ".join(text.split()))
    name = " ".join(token for token in re.sub(r"\(.*", "", name).split() if token[0] != "@")
    name = _LEAD_IN.sub("", f"{name} ").strip()
    if not any(marks.glossary.occurrences(unjoined(text.split()))) and not marks.labels_in(text) and len(text) > 20:
        return None
    found = [measure for measure in measures(read_timing(text, marks.periods)[1]) if "ratio by `to` or `per`" not in measure.flags]
    found = [measure for measure in found if any(has_content(" ".join(part.tokens)) or len(text) < 20 for part in names(measure.formula))]
    return Definition("" if _NO_NAME.match(name) else name, found, text) if found else None


def _named(clause: str, marks: Marks) -> tuple[str, Definition] | None:
    for pattern in _DEFINING:
        match = pattern.match(clause)
        if not match or (cues.ASKS.search(match["name"]) and pattern is _DEFINING[-1]):
            continue
        # A mere `is` defines only with arithmetic after it, or for a letter.
        is_explicit = pattern is not _DEFINING[-1] or len(match["name"].split()[-1]) == 1
        defines = is_explicit or OPERATORS.search(f" {_COMMENT.sub('', match['formula'])}")
        if defines and (found := _definition(match["name"], match["formula"], marks)):
            comment = _COMMENT.search(match["formula"])
            return match["head"] + (comment[0] if comment else " ?" * clause.endswith("?")), found
    return None


def take_named(sentence: str, marks: Marks) -> tuple[str, list[Definition]]:
    """A sentence's definitions that say what they define, and what is left of it."""
    kept, definitions = [], []
    first, *further = _FURTHER.split(sentence)
    for clause in (first, *further):
        rest, definition = _named(clause, marks) or (clause, None)
        if definition is None and further and clause is not first and not definitions:
            return _take_one(sentence, marks)
        definitions += [definition] if definition else []
        kept += [rest] if clause is first else re.findall(r" , (?:by|what|how)\b.*", rest)
    return " ".join(kept), definitions


def _take_one(sentence: str, marks: Marks) -> tuple[str, list[Definition]]:
    rest, definition = _named(sentence, marks) or (sentence, None)
    return rest, [definition] if definition else []


def unnamed(text: str, marks: Marks) -> Definition | None:
    """A formula, or a figure that `using` or `look at` points to, without a name."""
    pointing = _POINTING.search(f"{text} ")
    if not pointing and not OPERATORS.search(f" {text}"):
        return None
    # In `work out ROIC our way: A divided by B`, the formula follows the colon.
    found = _definition("", (text[pointing.end() :] if pointing else text).rpartition(" : ")[2], marks)
    if found and not pointing and all(isinstance(formula, Name) for formula in found.formulas):
        return None
    return found
