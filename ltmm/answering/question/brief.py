"""A question's parts: what it asks, what it defines, how it wants the answer, and what sets the scene."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ltmm.answering.language.words import PLACES, stem, stems_of
from ltmm.answering.question import cues
from ltmm.answering.question.arithmetic import OPERATORS
from ltmm.answering.question.defining import Definition, take_named, take_operands, take_stripping, unnamed
from ltmm.answering.question.instructions import Instructions
from ltmm.answering.question.marking import Marks, has_content, numbers_of, unjoined

_SOURCE = re.compile(
    r"\b(?:from|in|per|us(?:e|ing)(?: only)?|on|according to) (?:the|its|this) (?:[\w&]+ ){0,2}"
    r"(?:notes?|tables?|footnotes?|md&a|filing|release|report)\b"
    r"|\bon (?:an?|that|this) (?:[\w&]+ ){0,3}basis\b|\bas reported\b"
    r"|\b(?:implied|derived|backed out) (?:from|by)\b.*|\bfrom the annual and @p\d+ (?:reports|filings)"
    r"|\bfrom the @p\d+ (?:total|figure|number) and the @p\d+ (?:total|figure|number)\b|@p\d+ (?=filing\b)"
    r"|\bthe way (?:\S+ ){1,2}(?:does|defines?|reports?) it\b"
    r"|\b(?:from|out of|using) (?:the )?@p\d+ (?:and (?:the )?@p\d+ )?"
    r"(?:numbers?|figures?|columns?|totals?)\b"
)
# Words of an aside that still say which figure is meant.
_VARIANTS = (
    set(stems_of("adjusted organic constant currency diluted basic continuing budget forecast")) | PLACES
)
_DOCUMENT_WORDS = set(stems_of("md&a note item sec annual report statement consolidated gaap"))
_CLOSING = re.compile(r"\b(?:ending|closing|period end)\b")
_THE_REST = re.compile(r"\b(?:of )?(?:the (?:rest|remainder)(?: of)?|what is left)\b")
_DIVIDES = re.compile(r"\w (?:divided by|over|/) (?!@p|the (?:@p|last|past))\w")
_UNIT_WORDS = {"percent", "dollars", "$", "points", "yoy", "qoq"}
_ASIDE = re.compile(
    r"(?:and |but |so )?(?:using|based|basing|according|going by|looking|relying|considering|judging|"
    r"for (?:an?|my|our)(?! (?:year|quarter|month|period|@p))|"
    r"referring|assume|assuming you|if you|which|backing|since|so|because|i e|ie|"
    r"as (?!an? (?:percent|share|prop|frac)|of)|computed|i|we|you)\b"
)
_EXCLUSION = re.compile(
    r"(?:and |but )?(?:negative if|with its sign|keeping|signed|not|rather than|instead of|"
    r"ignor\w+|leav\w+|don|do not|no|with no|without netting)\b"
)
_CONDITION = re.compile(r"(?:and )?(?:after|before|including|all in|with)\b")
_PLACE = re.compile(r"(?:for|in|within|inside|at|from|outside) (?!my\b|our\b|this\b|that\b|an?\b)")
_RELATIVE = re.compile(r"which (?:is|are|we|i|the|it)\b")
_PERIODS = re.compile(r"\b(?:years|quarters)\b")
_VERBS = (
    r"give|calculate|compute|tell|show|report|state|express|add|sum|work out|find|get|pull|take|derive|"
    r"provide|determine|estimate|divide|back into|look up|check|fill"
)
REQUEST = re.compile(rf"(?:^|[,:] |\b(?:and|then|please|you) )(?:{_VERBS})\b|\b(?:need|want|like to know)\b")
_ASKING = re.compile(r"(?:^|[,:] )(?:by )?(?:what|how|which(?! (?:is|are|we|i|the|it|\w+s)\b))\b")
_NEED = re.compile(r".*\b(?:needs?|wants?|like)(?: to know)? ")
_ASKING_AGAIN = re.compile(
    r" (?:(?:,|:|and|then) )+(?=(?:what|how|by how|give|tell|show|express|report|state|take the)\b)"
)


@dataclass
class Brief:
    sentences: list[str] = field(default_factory=list)
    """All of the question, marked."""
    instructing: list[str] = field(default_factory=list)
    """Those that ask or say how to calculate, with nothing taken out."""
    core: str = ""
    """The marked sentence that asks."""
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    """The other sentences."""
    definitions: list[Definition] = field(default_factory=list)
    instructions: Instructions = field(default_factory=Instructions)
    hints: list[str] = field(default_factory=list)
    """The words of asides, which may help to find a figure."""
    operators: int = 0
    """How many words or signs of arithmetic the whole question has."""
    flags: set[str] = field(default_factory=set)

    @property
    def background(self) -> list[str]:
        return self.before + self.after


def _instructs(sentence: str) -> bool:
    asks = sentence.endswith("?") or REQUEST.search(sentence) or re.match(r"us(?:e|ing)\b", sentence)
    return bool(asks or OPERATORS.search(f" {sentence}"))


class _Reader:
    def __init__(self, marks: Marks) -> None:
        self.marks, self.brief = marks, Brief()
        self.is_stripped = self.names_operands = False
        self.steps: set[str] = set()
        """Those parts of sentences that only lead up to what their other part asks."""

    def _aside(self, text: str, keeps_periods: bool) -> str:
        """What must stay of it: companies, the report's own names, and the words of a unit."""
        self.brief.hints += unjoined(text.split())
        found = text.split()
        labelled = {position for start, end in self.marks.labels_in(text) for position in range(start, end)}
        is_place = bool(_PLACE.match(text.strip()))

        def stays(position: int, token: str) -> bool:
            is_name = token in self.marks.proper and stem(token) not in _DOCUMENT_WORDS
            is_name = is_name and (position in labelled or is_place)
            is_mark = token[0] == "@" and (keeps_periods or token[1] == "c")
            return is_name or is_mark or stem(token) in _VARIANTS or token in _UNIT_WORDS

        return f" {' '.join(token for position, token in enumerate(found) if stays(position, token))} "

    def _without_remarks(self, text: str) -> str:
        """Without the brackets that follow a word and hold no arithmetic."""

        def replaced(match: re.Match[str]) -> str:
            is_remark = not OPERATORS.search(f" {match[1]}")
            return (
                self._aside(match[1], keeps_periods="@p" not in text.replace(match[1], ""))
                if is_remark
                else match[0]
            )

        return " ".join(
            re.sub(r"(?<=\w )(?<!\bx )(?<!\bby )(?<!\bas )(?<!\bover )\(([^()]*)\)", replaced, text).split()
        )

    def _without_formulas(self, text: str) -> str:
        """Brackets after a name may hold its formula. Those inside a formula stay."""
        if re.search(r"[-+*/] [(\[]|[)\]] (?:[-+*/]|x|divided|over|times) ", text):
            return text

        def replaced(match: re.Match[str]) -> str:
            if (
                OPERATORS.search(f" {match[2]}")
                and has_content(match[1])
                and (found := unnamed(match[2], self.marks))
            ):
                self.brief.definitions.append(found)
                return match[1]
            return f"{match[1]} {match[2]} "

        return re.sub(r"([^(]*)\(([^()]*)\)", replaced, text)

    def _is_aside(self, clause: str, others: str) -> bool:
        others_ask = bool(cues.ASKS.search(others) or REQUEST.search(others))
        if cues.ASKS.search(clause) and not (_RELATIVE.match(clause) and others_ask):
            return False
        if _ASIDE.match(clause) and not _NEED.match(clause):
            return True
        is_bare = not (
            self.marks.names_a_term(clause)
            or self.marks.labels_in(clause)
            or any(cue.search(clause) for cue in cues.ALL)
        )
        is_short_place = (
            (_PLACE.match(clause) and len(clause.split()) < 5)
            or not has_content(clause)
            or _PERIODS.search(clause)
        )
        return is_bare and not is_short_place and others_ask and not REQUEST.search(clause)

    def _clause(self, clause: str, others: str) -> str:
        """What the question keeps of one of its clauses."""
        names_a_metric = any(
            found.term.definitions for found in self.marks.glossary.occurrences(unjoined(others.split()))
        )
        asks_which = clause.startswith("which") and not (cues.ASKS.search(others) or REQUEST.search(others))
        is_pointer = _ASIDE.match(clause) and self.marks.names_a_term(clause) and not asks_which
        asks_for_a_name = cues.ASKS.search(others) and not OPERATORS.search(f" {others}")
        is_its_formula = names_a_metric or (asks_for_a_name and _DIVIDES.search(clause))
        if (is_pointer or (is_its_formula and not cues.ASKS.search(clause))) and (
            found := unnamed(clause, self.marks)
        ):
            self.brief.definitions.append(found)
            return self._aside(" ".join(re.findall(r"@\w+", clause)), "@p" not in others)
        only_periods = OPERATORS.search(f" {clause}") and not has_content(OPERATORS.sub(" ", f" {clause}"))
        if _EXCLUSION.match(clause) or (only_periods and "@p" in others):
            return ""
        if _CONDITION.match(clause) and (self.marks.names_a_term(others) or cues.ASKS.search(others)):
            self.brief.flags.add("ignored a condition")
            return self._aside(clause, "@p" not in others)
        if self._is_aside(clause, others):
            return self._aside(clause, "@p" not in others)
        need = _NEED.match(clause)
        return (
            self._aside(need[0], "@p" not in clause[need.end() :]) + clause[need.end() :] if need else clause
        )

    def _without_spelling_out(self, text: str) -> str:
        """In `net cash at year end: A plus B, less C`, all after the colon is one formula."""
        head, colon, formula = text.rpartition(" : ")
        is_named = has_content(head) or self.marks.names_a_term(head, or_implies=True)
        is_a_formula = colon and is_named and OPERATORS.search(f" {formula}")
        if not is_a_formula or _ASKING.search(formula) or not (found := unnamed(formula, self.marks)):
            return text
        self.brief.definitions.append(found)
        periods = [] if "@p" in head else re.findall(r"@p\d+", found.text)[:1]
        return " ".join([head, *periods, formula.partition(found.text)[2]]).strip()

    def _core(self, text: str) -> str:
        text = _SOURCE.sub(lambda source: self._aside(source[0], False), text.removesuffix("?").strip())
        text, operands = take_operands(text, self.marks)
        self.brief.hints += operands
        self.names_operands |= bool(operands)
        text = self._without_spelling_out(text)
        clauses = re.split(r" [,:] ", " ".join(text.split()))
        steps = re.sub(
            r"^(?:(?:for|in|from|each|of|the|and|,|@\w+) )+|^[^,]* , (?=(?:divide|add|take|compute) )",
            "",
            text,
        )
        is_procedure = (
            OPERATORS.search(f" {text}")
            and not _ASKING.search(text)
            and re.match(rf"start|use|{_VERBS}", steps)
        )
        found = unnamed(text, self.marks) if is_procedure else None
        # `Sum of settlements` adds one line over periods, and defines nothing.
        if found and not (found.is_pointer and OPERATORS.findall(f" {text}") == ["sum of"]):
            self.brief.definitions.append(found)
            rest = text.replace(found.text, " ")
            return " ".join(
                re.findall(rf"@\w+|{cues.AVERAGE.pattern}|{cues.CHANGE.pattern}|{cues.GROWTH.pattern}", rest)
            )
        kept = [
            self._clause(clause, " , ".join(clauses[:i] + clauses[i + 1 :]))
            if len(clauses) > 1 or _NEED.match(clause)
            else clause
            for i, clause in enumerate(clauses)
        ]
        return " ".join(" , ".join(filter(str.strip, kept)).split())

    def _without_stripping(self, sentence: str, question: str) -> str:
        """`Strip out X` defines what a question about the growth of `the rest` asks for."""
        if cues.GROWTH.search(question) and (order := take_stripping(sentence)):
            sentence, definition = order
            self.brief.definitions.append(definition)
            self.is_stripped = True
        return cues.without(sentence, _THE_REST) if self.is_stripped else sentence

    def _parts(self, sentences: list[str]) -> Iterator[str]:
        for sentence in sentences:
            sentence = self._without_stripping(sentence, " ".join(sentences))
            text, definitions = take_named(
                self._without_remarks(self.brief.instructions.take_from(sentence)), self.marks
            )
            self.brief.definitions += definitions
            # `Divide A by B and give me the result` says how, and then asks.
            first, *rest = _ASKING_AGAIN.split(self._without_formulas(text), maxsplit=1)
            is_apart = (
                rest and REQUEST.search(first) and OPERATORS.search(f" {first}") and has_content(rest[0])
            )
            if is_apart:
                self.steps.add(" ".join(first.split()))
            parts = [first, *rest] if is_apart else [" , ".join([first, *rest])]
            yield from filter(None, (" ".join(part.split()) for part in parts))

    def _urgency(self, sentence: str) -> float:
        """How much a sentence looks like the one that asks."""
        if sentence in self.steps:
            return 0.0
        asks = sentence.endswith("?") or bool(_ASKING.search(sentence))
        is_request = bool(REQUEST.search(sentence))
        has_subject = self.marks.names_a_term(sentence) or any(
            d.name and d.name in sentence for d in self.brief.definitions
        )
        operates = any(
            cue.search(sentence) for cue in (cues.AVERAGE, cues.GROWTH, cues.CHANGE, cues.COMPOUND, cues.SUM)
        )
        return (
            3 * asks
            + 2 * (is_request and not asks)
            + 1.5 * has_subject
            + ("@p" in sentence)
            + 0.5 * operates
            + 0.1 * has_content(sentence)
        )

    def read(self, sentences: list[str]) -> Brief:
        brief, parts = self.brief, list(self._parts(sentences)) or [""]
        position = max(reversed(range(len(parts))), key=lambda i: self._urgency(parts[i]))
        brief.before, brief.after = parts[:position], parts[position + 1 :]
        for part in brief.background:
            if not _EXCLUSION.match(part) and (found := unnamed(_SOURCE.sub(" ", part), self.marks)):
                brief.definitions.append(found)
            elif OPERATORS.search(f" {part}"):
                brief.flags.add("unread arithmetic")
        brief.core = self._core(parts[position])
        whole = " ".join(sentences)
        ends = (self.marks.periods[number] for number in numbers_of(whole, "p"))
        if self.names_operands or _CLOSING.search(whole) or any(end.instant and not end.year for end in ends):
            brief.instructions.closing_balances = not re.search(r"averag", whole)
        brief.sentences = sentences
        brief.instructing = [sentence for sentence in sentences if _instructs(sentence)] or sentences
        brief.operators = sum(len(OPERATORS.findall(f" {sentence}")) for sentence in sentences)
        if brief.background:
            brief.flags.add("has background")
        return brief


def read_brief(sentences: list[str], marks: Marks) -> Brief:
    return _Reader(marks).read(sentences)
