"""Taking a question apart: what it asks, what it defines, how it wants the answer, and what only sets the scene."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ltmm.answering.language.formula import Formula, Name
from ltmm.answering.language.words import PLACES, stem, stems, tokens
from ltmm.answering.question import cues
from ltmm.answering.question.arithmetic import OPERATORS, spelled_out
from ltmm.answering.question.marking import Marks, has_content, unjoined
from ltmm.answering.question.timing import COUNT, count_of
from ltmm.quantities.units import scale_of
from ltmm.reports.figures import Statement

_OF = r"statements? of (?:consolidated )?"
_STATEMENTS = {
    Statement.CASH_FLOW: rf"cash flow (?:statements?|basis)|{_OF}cash flow",
    Statement.BALANCE_SHEET: rf"balance sheets?|{_OF}financial (?:position|condition)",
    Statement.INCOME: (
        rf"(?:income|earnings|p&l|profit and loss) (?:statements?|account)|{_OF}(?:income|operations|earnings)|p&l"
    ),
}
_FROM = r"(?:(?:straight |directly )?(?:from|on|in|per|to|using|off) )?(?:the |its |their |an? )?"
_STATEMENT_PATTERNS = {
    statement: re.compile(rf"\b{_FROM}(?:condensed )?(?:consolidated )?(?:{pattern})\b")
    for statement, pattern in _STATEMENTS.items()
}
_ROUNDING = re.compile(
    rf"(?:\b(?:round(?:ed|ing)?|to|with|at|your|the|answer|it|result) )*\b(?P<count>{COUNT}|zero|no) "
    r"(?:decimals?(?: places?| points?)?|dp)\b(?: is fine)?"
    r"|(?:\b(?:round(?:ed|ing)?|to|your|the|answer|it|result) )*\bnearest (?P<nearest>\w+)(?: number| percent| of a percent)?"
)
_NEAREST = {"tenth": 1, "hundredth": 2, "cent": 2}
_SCALE = re.compile(r"\b(?:in |as )?(?:(?:usd|us|[$€£]) )*(thousand|million|billion)s\b(?: of dollars)?(?: is fine)?")
_UNITS = re.compile(r"\b(?:in )?units of percents?\b|\bas an? (?:decimal|ratio|multiple)\b(?! of)|\bhow many turns\b")
_SOURCE = re.compile(
    r"\b(?:from|in|per|using|on) (?:the |its )(?:[\w&]+ ){0,2}(?:notes?|tables?|footnotes?|md&a|filing|release)\b"
    r"|\bon an? (?:[\w&]+ ){1,3}basis\b|\bas reported\b"
)
# Words of an aside that still say which figure is meant.
_VARIANTS = set(stems(tokens("adjusted organic constant currency diluted basic continuing budget forecast")))
_DOCUMENT_WORDS = set(stems(tokens("md&a note item sec annual report statement consolidated gaap pm i")))
_ASIDE = re.compile(
    r"^(?:and |but |so )?(?:using|based|basing|according|going by|looking|relying|considering|judging|referring|assume|"
    r"assuming you|as an? (?:[a-z]+ ){0,2}analyst|for (?:my|our|this|an?) |not|rather than|instead of|no adjust|"
    r"ignor\w+|leav\w+|don|i (?:am|m|think)|we |if you|which|backing|since (?:we|i)|so that|so i|because|i e|that is|ie)\b"
)
_REQUEST = re.compile(
    r"\b(?:give|calculate|compute|tell|show|report|state|need|want|express|add|sum|work|find|get|pull|take|derive|"
    r"provide|determine|figure|estimate|divide|like to know|back into|look up|build)\b"
)
_IS_DEFINED = r"(?:(?:is|are|should be|to be) )?(?:here )?(?:defined|calculated|computed|measured)(?: here)? as"
_NAMED_DEFINITIONS = [
    re.compile(r"\b(?:define|defining|treat|treating|calculate|compute|measure|take|use|count) (?P<name>.+?) as (?!an? )(?::)?(?P<formula>.+)"),
    re.compile(rf"(?P<name>[^,:(]*?)(?: [,(])? ?(?:{_IS_DEFINED}|means|meaning|equals|=|(?<=by )\w+ i mean)(?: :)? (?P<formula>.+)"),
]
_INTRODUCED = re.compile(r"^.*\b(?:taking|take|uses?|using|start(?:ing)? (?:from|with)|as|just|is|i e|ie|count only) (?=\w)")
_ASKING_AGAIN = re.compile(r" (?:, )?(?:and )?(?:then )?(?:,|:|and) (?=(?:what|how|give|tell|show|express|report|state)\b)")


@dataclass
class Definition:
    name: str
    """Marked text. Empty if it is for whatever the question asks about."""
    formulas: list[Formula]
    text: str


@dataclass
class Brief:
    core: str = ""
    """The marked sentence that asks."""
    background: list[str] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    """The words of asides, which may help to find a figure."""
    instructions: str = ""
    """Later sentences, such as `Answer in percent`."""
    statement: Statement | None = None
    scale: int | None = None
    decimals: int | None = None


def _definition(name: str, text: str) -> Definition | None:
    text = text.strip(" ?:,")
    text = text[:-1] if text.count(")") > text.count("(") and text.endswith(")") else text
    found = [measure.formula for measure in spelled_out(text, is_definition=True)]
    formulas = [formula for formula in found if name or not isinstance(formula, Name)]
    return Definition(name.strip(), formulas, text) if formulas else None


class _Reader:
    def __init__(self, marks: Marks) -> None:
        self.marks, self.brief = marks, Brief()
        self.statements: set[Statement] = set()

    def _without_instructions(self, text: str) -> str:
        for statement, pattern in _STATEMENT_PATTERNS.items():
            text, count = pattern.subn(" ", text)
            self.statements |= {statement} if count else set()
        if match := _ROUNDING.search(text):
            count = match["count"]
            places = _NEAREST.get(match["nearest"], 0) if not count else 0 if count in ("zero", "no") else count_of(count)
            self.brief.decimals = places
        if match := _SCALE.search(text):
            self.brief.scale = scale_of(match[1])
        text = _SOURCE.sub(lambda source: self._aside(source[0]), cues.without(text, _ROUNDING, _SCALE, _UNITS))
        return " ".join(re.sub(r"\( *\)", " ", text).split())

    def _aside(self, text: str) -> str:
        """What must stay of it: marks, names, and the words of a unit."""
        self.brief.hints += unjoined(text.split())
        if re.match(r"(?:and |but )?(?:not|rather than|instead of|ignor|leav|don|no )", text.strip()):
            return " "

        def stays(token: str) -> bool:
            is_name = token in self.marks.proper and stem(token) not in _DOCUMENT_WORDS
            is_unit = token in ("percent", "dollars", "$", "basis", "points", "yoy", "qoq") and "an " not in text
            return token[0] == "@" or is_name or stem(token) in _VARIANTS | PLACES or is_unit

        return f" {' '.join(filter(stays, text.split()))} "

    def _bracket(self, match: re.Match[str]) -> str:
        if OPERATORS.search(match[2]) and has_content(match[1]) and (found := _definition("", match[2])):
            self.brief.definitions.append(found)
            return match[1]
        return match[1] + self._aside(match[2])

    def _without_definitions(self, text: str) -> str:
        for pattern in _NAMED_DEFINITIONS:
            match = pattern.search(text)
            if match and (found := _definition(match["name"] or " ", match["formula"])):
                self.brief.definitions.append(found)
                is_question = cues.ASKS.search(text[: match.end("name")]) or text.endswith("?")
                return text[: match.end("name")] + " ?" * text.endswith("?") if is_question else ""
        is_formula = re.search(r"[-+*/] \(|\) [-+*/]|\) (?:divided|over|times)", text)
        return text if is_formula else re.sub(r"([^(]*)\(([^()]*)\)", self._bracket, text)

    def _core(self, text: str) -> str:
        """Without the clauses that define its term, or that only say where to look."""
        clauses = re.split(r" [,:] ", text.removesuffix("?").strip())
        kept: list[str] = []
        for clause in clauses:
            others = " ".join(other for other in clauses if other is not clause)
            terms = self.marks.glossary.occurrences(unjoined(others.split()))
            defines = OPERATORS.search(clause) and any(found.term.formulas for found in terms)
            if defines and (found := _definition("", _INTRODUCED.sub("", clause))):
                self.brief.definitions.append(found)
            elif _ASIDE.match(clause) and len(clauses) > 1 and not cues.WHICH.match(clause):
                kept.append(self._aside(clause))
            else:
                kept.append(clause)
        return " ".join(" , ".join(filter(str.strip, kept)).split())

    def _parts(self, sentences: list[str]) -> Iterator[str]:
        for sentence in sentences:
            # `Divide A by B and give me the result` says how, and then asks.
            first, *rest = _ASKING_AGAIN.split(self._without_instructions(sentence), maxsplit=1)
            parts = [first, *rest] if rest and OPERATORS.search(first) else [" , ".join([first, *rest])]
            yield from filter(None, (" ".join(self._without_definitions(part).split()) for part in parts))

    def _urgency(self, sentence: str) -> tuple[bool, bool, bool]:
        names_a_term = any(self.marks.glossary.occurrences(unjoined(sentence.split())))
        asks = sentence.endswith("?") or bool(re.search(r"(?:^|[,:] )(?:what|how|which|by how|by what)\b", sentence))
        is_request = bool(_REQUEST.search(sentence)) and (names_a_term or "@p" in sentence)
        return asks and (names_a_term or "@p" in sentence), asks, is_request

    def read(self, sentences: list[str]) -> Brief:
        brief, parts = self.brief, list(self._parts(sentences)) or [""]
        urgency = [(*self._urgency(part), has_content(part) and "@p" in part, has_content(part)) for part in parts]
        position = max(range(len(parts)), key=lambda i: (urgency[i], i if any(urgency[i][:3]) else -i))
        brief.core, brief.instructions = self._core(parts[position]), " ".join(parts[position + 1 :])
        for part in parts[:position] + parts[position + 1 :]:
            found = _definition("", _INTRODUCED.sub("", part)) if OPERATORS.search(part) else None
            if found and any(self.marks.glossary.occurrences(unjoined(part.split()))):
                brief.definitions.append(found)
            brief.background.append(part)
        brief.statement = self.statements.pop() if len(self.statements) == 1 else None
        return brief


def read_brief(sentences: list[str], marks: Marks) -> Brief:
    return _Reader(marks).read(sentences)
