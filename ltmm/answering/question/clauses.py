"""The clauses and brackets of one sentence: which ask, which define, and which are only asides."""

import re

from ltmm.answering.language.words import PLACES, stem, stems_of
from ltmm.answering.question import cues
from ltmm.answering.question.arithmetic import OPERATORS
from ltmm.answering.question.brief import Brief
from ltmm.answering.question.defining import in_brackets, take_operands, unnamed
from ltmm.answering.question.marking import Marks, has_content, unjoined

SOURCE = re.compile(
    r"\b(?:from|(?:shown )?in|per|us(?:e|ing)(?: only)?|on|according to) (?:the|its|this) (?:[\w&]+ ){0,3}"
    r"(?:notes?|tables?|footnotes?|md&a|filing|release|report|reconciliation)\b"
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
_DIVIDES = re.compile(r"\w (?:divided by|over|/) (?!@p|the (?:@p|last|past))\w")
_UNIT_WORDS = {"percent", "dollars", "$", "points", "yoy", "qoq"}
_ASIDE = re.compile(
    r"(?:and |but |so )?(?:using|based|basing|according|going by|looking|relying|considering|judging|"
    r"for (?:an?|my|our)(?! (?:year|quarter|month|period|@p))|"
    r"referring|given|taking|assume|assuming you|if you|which|backing|since|so|because|i e|ie|"
    r"as (?!an? (?:percent|share|prop|frac)|of)|computed|i|we|you)\b"
)
EXCLUSION = re.compile(
    r"(?:and |but )?(?:negative if|with its sign|keeping|signed|not|rather than|instead of|"
    r"ignor\w+|leav\w+|don|do not|no|with no|without netting)\b"
)
_CONDITION = re.compile(r"(?:and )?(?:after|before|including|all in|with)\b")
_PLACE = re.compile(r"(?:for|in|within|inside|at|from|outside) (?!my\b|our\b|this\b|that\b|an?\b)")
_RELATIVE = re.compile(r"which (?:is|are|we|i|the|it|for)\b")
_PERIODS = re.compile(r"\b(?:years|quarters)\b")
_NEED = re.compile(r".*\b(?:needs?|wants?|asks for|like)(?: to know)? ")
_PROCEDURE = re.compile(
    rf"^(?:(?:for|in|from|each|of|the|and|,|@\w+) )*(?:start|use|{cues.VERBS})(?:ing)?\b"
    r"|^[^,]* , (?:divide|add|take|compute) |^[^,]*\b(?:i|we) divide "
)
_BESIDE_A_FORMULA = re.compile(
    rf"@\w+|percent(?= change)|{cues.AVERAGE.pattern}|{cues.CHANGE.pattern}|{cues.GROWTH.pattern}"
)
_LEAVING_OUT = re.compile(r"(?:(?:leaving|stripping) out|ignoring)\b")
_WITHOUT = re.compile(r"(?:excluding|without|leav\w+ out|not counting) (.+)")
_TWO_PARTS = re.compile(r"(?P<first>[^,]+) (?:minus|less) (?P<second>[^,]+)")
_COMPARES_OPERANDS = re.compile(rf"{OPERATORS.pattern}|\bas an? (?:{cues.SHARE}|multiple) of\b|\) to \w")
_BRACKETS = re.compile(r"([^(]*)\(([^()]*)\)")
_OPERATING_COSTS = {
    "research and development",
    "restructuring",
    "goodwill impairment",
    "depreciation and amortization",
    "amortization",
    "stock based compensation",
}
_COUNTING_AS = re.compile(r"(?:counting|treating) .+ as \w+$")


class ClauseReader:
    """What it takes out of a sentence goes into the brief."""

    def __init__(self, brief: Brief, marks: Marks) -> None:
        self.brief, self.marks = brief, marks
        self.names_operands = False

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

    def without_remarks(self, text: str) -> str:
        """Without the brackets that follow a word and hold no arithmetic."""

        def replaced(match: re.Match[str]) -> str:
            if (left_out := _WITHOUT.fullmatch(match[1].strip())) and self.marks.parts_in(left_out[1]):
                return f" excluding {left_out[1]} "
            is_remark = not OPERATORS.search(f" {match[1]}")
            if is_remark and _CONDITION.match(match[1].strip()):
                self.brief.flags.add("ignored a condition")
            return (
                self._aside(match[1], keeps_periods="@p" not in text.replace(match[1], ""))
                if is_remark
                else match[0]
            )

        return " ".join(
            re.sub(r"(?<=\w )(?<!\bx )(?<!\bby )(?<!\bas )(?<!\bover )\(([^()]*)\)", replaced, text).split()
        )

    def _as_an_operand(self, brackets: re.Match[str]) -> str:
        """In `net debt (A less B) to EBITDA`, the formula is that of one side."""
        before, formula = brackets.groups()
        follows_a_name = not re.search(rf"(?:{OPERATORS.pattern}|\bx) *$", f" {before}")
        if follows_a_name and (found := in_brackets(before, formula, self.marks)) and not found.is_pointer:
            self.brief.definitions.append(found)
            return before.rstrip()
        return brackets[0]

    def without_formulas(self, text: str) -> str:
        """Brackets after a name may hold its formula. Those inside a formula stay."""
        if _COMPARES_OPERANDS.search(_BRACKETS.sub(r"\1)", text)):
            text = _BRACKETS.sub(self._as_an_operand, text)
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

        return _BRACKETS.sub(replaced, text)

    def _is_aside(self, clause: str, others: str) -> bool:
        others_ask = bool(cues.ASKS.search(others) or cues.REQUEST.search(others))
        is_subordinate = _RELATIVE.match(clause) or clause.startswith("as a ")
        if cues.ASKS.search(clause) and not (is_subordinate and others_ask):
            return False
        if clause.startswith(("of ", "among ")) and cues.WHICH.search(others):  # It opens a list.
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
        return is_bare and not is_short_place and others_ask and not cues.REQUEST.search(clause)

    def _is_within_a_profit(self, item: str, others: str) -> bool:
        """Whether it is an operating cost, and a profit is asked for."""
        glossary = self.marks.glossary
        cost = glossary.named(item.replace("_", " "))
        asked = [one.term for one in glossary.occurrences(unjoined(others.split())) if not one.is_verb]
        return bool(cost and cost.name in _OPERATING_COSTS and [one.sign for one in asked] == ["profit"])

    def _clause(self, clause: str, others: str) -> str:
        """What the question keeps of one of its clauses."""
        if _COUNTING_AS.match(clause) and not OPERATORS.search(f" {clause}"):
            self.brief.flags.add("ignored a condition")
            return self._aside(clause, "@p" not in others)
        sides = _TWO_PARTS.match(clause)
        if sides and all(self.marks.parts_in(side) == side.split() for side in sides.groups()):
            return f"difference between {sides['first']} and {sides['second']}"
        names_a_metric = any(
            found.term.definitions for found in self.marks.glossary.occurrences(unjoined(others.split()))
        )
        asks_which = clause.startswith("which") and not (
            cues.ASKS.search(others) or cues.REQUEST.search(others)
        )
        is_pointer = _ASIDE.match(clause) and self.marks.names_a_term(clause) and not asks_which
        asks_for_a_name = cues.ASKS.search(others) and not OPERATORS.search(f" {others}")
        asks = cues.ASKS.search(clause) or cues.YES_OR_NO.match(clause)
        is_its_formula = names_a_metric or (asks_for_a_name and _DIVIDES.search(clause))
        if (is_pointer or (is_its_formula and not asks)) and (found := unnamed(clause, self.marks)):
            self.brief.definitions.append(found)
            return self._aside(" ".join(re.findall(r"@\w+", clause)), "@p" not in others)
        operands = OPERATORS.sub(" ", f" {clause}")
        only_periods = operands != f" {clause}" and not (
            has_content(operands) or self.marks.names_a_term(operands) or "cash" in operands
        )
        if _LEAVING_OUT.match(clause):
            if self.marks.parts_in(clause):
                return _LEAVING_OUT.sub("excluding", clause)
            self.brief.flags.add("ignored a condition")
        if EXCLUSION.match(clause) or (only_periods and "@p" in others):
            return ""
        if clause.startswith("before ") and self._is_within_a_profit(clause.removeprefix("before "), others):
            return clause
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
        head, colon, formula = text.replace(" , i e ", " : ").replace(" , ie ", " : ").rpartition(" : ")
        is_named = has_content(head) or self.marks.names_a_term(head, or_implies=True)
        is_a_formula = colon and is_named and OPERATORS.search(f" {formula}")
        if not is_a_formula or cues.ASKING.search(formula) or not (found := unnamed(formula, self.marks)):
            return text
        self.brief.definitions.append(found)
        periods = [] if "@p" in head else re.findall(r"@p\d+", found.text)[:1]
        return " ".join([head, *periods, formula.partition(found.text)[2]]).strip()

    def core(self, text: str) -> str:
        text = SOURCE.sub(lambda source: self._aside(source[0], False), text.removesuffix("?").strip())
        text, operands = take_operands(text, self.marks)
        self.brief.hints += operands
        self.names_operands |= bool(operands)
        text = self._without_spelling_out(text)
        clauses = re.split(r" [,:] ", " ".join(text.split()))
        is_procedure = (
            OPERATORS.search(f" {text}") and not cues.ASKING.search(text) and _PROCEDURE.match(text)
        )
        found = unnamed(text, self.marks) if is_procedure else None
        # `Sum of settlements` adds one line over periods, and defines nothing.
        if found and not (found.is_pointer and OPERATORS.findall(f" {text}") == ["sum of"]):
            self.brief.definitions.append(found)
            rest = text.replace(found.text, " ")
            lead_in = text.partition(" , ")[0] if _PLACE.match(text) else ""
            return " ".join([*self.marks.parts_in(lead_in), *_BESIDE_A_FORMULA.findall(rest)])
        kept = [
            self._clause(clause, " , ".join(clauses[:i] + clauses[i + 1 :]))
            if len(clauses) > 1 or _NEED.match(clause)
            else clause
            for i, clause in enumerate(clauses)
        ]
        # What is left out follows its whole.
        if kept[0].startswith("excluding "):
            kept.append(kept.pop(0))
        return " ".join(" , ".join(filter(str.strip, kept)).split())
