"""The definitions that a question brings with it: `DPO is defined as ...`, `take A and divide by B`."""

import re
from dataclasses import dataclass
from itertools import pairwise, takewhile

from ltmm.answering.language.formula import FigureName, Formula
from ltmm.answering.language.words import NEUTRAL, stems
from ltmm.answering.question import cues
from ltmm.answering.question.arithmetic import OPERATORS, listed
from ltmm.answering.question.marking import Marks, has_content, unjoined
from ltmm.answering.question.measures import Measure, measures
from ltmm.answering.question.timing import read_timing

_DEFINED_AS = r"(?:defined?|defines|calculated|computed|measured|taken)(?: here| it| this)? as"
_DEFINING_VERB = (
    r"(?:defin|treat|calculat|comput|measur|estimat|tak|us|count)(?:e|es|s|ing)?|"
    r"work(?:ing)? (?:it |that )?out|give me"
)
_NOT_A_FORMULA = r"(?!an? (?:percent|share|ratio|proportion|fraction|multiple)|reported|of\b)"
# In each, the head stays in the question, and the name is its end.
_WITH_A_VERB = re.compile(
    rf"(?P<head>.*\b(?:{_DEFINING_VERB}) (?P<name>[^,]+?)) as {_NOT_A_FORMULA}(?P<formula>.+)"
)
_WITH_A_PHRASE = re.compile(
    rf"(?P<head>.*?(?P<name>[^,:]+?))(?: [,(])? (?:by which \w+ mean|which (?:\w+ )?{_DEFINED_AS}|"
    rf"(?:is |are |should be )?(?:here )?{_DEFINED_AS}|means|meaning|equals|=) (?P<formula>.+)"
)
# These have other uses too, and so define only with a word of arithmetic.
_WITH_OF = re.compile(r"(?P<head>.*\bus(?:e|es|ing) an? (?P<name>[^,]+?)) of (?P<formula>.+)")
_WITH_IS = re.compile(
    r"(?P<head>.*?(?P<name>[^,:]+?)) (?:here )?(?:is|are|being) (?:simply |just )?(?P<formula>.+)"
)
_WITH_AS = re.compile(rf"(?P<head>(?P<name>[^,:]+?)) as {_NOT_A_FORMULA}(?P<formula>.+)")
_FURTHER = re.compile(
    r" (?:, )?(?:where|and|with) "
    rf"(?=(?:[\w&]+ ){{1,4}}(?:=|is|being|means|(?:taken|defined) as) |(?:[\w&]+ ){{1,2}}as {_NOT_A_FORMULA})"
)
_POINTING = re.compile(
    r"\b(?:tak(?:e|ing)(?! rate)|us(?:e|es|ing)|start(?:ing)? (?:from|with)|count(?:ing)?(?: only)?|"
    r"comput(?:e|ing)|"
    r"calculate|work out|look(?:ing)? at|going by|just|i e|ie|namely|(?:that|which)(?: for \w+)? is) "
    r"|(?:^|(?<=[,:] )|(?<=so )|(?<=@p\d )|(?<=\bi )|(?<=\bwe ))(?=(?:add|adding|divide|express|"
    r"subtract|strip|sum) )"
)
_EXPLAINING = re.compile(
    r"(?<=, )(?:i e|ie|namely|(?:that|which)(?: for \w+)? is|take|taking) |\busing |"
    r"(?<=, )(?=divide (?!by|it|th(?:at|is)|each))"
)
# Words after a formula that only comment on it, and words after a comma that go on with it.
_COMMENT = re.compile(
    r" (?:with [^,]*(?:left (?:in|out)|included|excluded)|rather than|instead of|with no|to (?:get|"
    r"give|arrive)|"
    r"as (?:they|it|shown|the|our|my)|"
    r"and (?:the \w+ are|without|round|give|tell|answer|express|show|make|report))\b.*"
    r"|, and subtract the @p.*"
)
_GOES_ON = re.compile(
    r"(?:(?:and|then|also|all|both|the|net|total) )*"
    r"(?:[-+*/(]|add(?! backs)|divid|subtract|deduct|remove|multipl|less|minus|plus|over|times|"
    r"as an? (?:percent|share) of)"
)
_STEP_FOLLOWS = re.compile(r"^[^,]* by |, (?:and |then )*divided? by ")
_NO_NAME = re.compile(r"\b(?:it|this|that|formula|measure|definition|rule|policy|metric|test)$")
_LEAD_IN = re.compile(
    r"^.*\b(?:where|with|and|our|my|we|i|the|each|year|by|calculate|compute|uses?|out|watch|tracks?|"
    r"percent of) "
)
_PARENTHESIS = re.compile(r"(?:leav|ignor|exclud)\w+|not?\b|both\b|all\b")
_INCLUDING = re.compile(r"(?<=debt) , including (?:the |its |any )?current (?:portion|maturities)(?= ,|$)")


_LONGEST_NAME = 3
_BASIS = re.compile(r"(?: ,)? (?:based on|on|using|through|as a percent of) (?=(?P<terms>.+))")
_BALANCES = re.compile(r"\b(?:average|ending|closing|period end)\b")


@dataclass
class Definition:
    name: str
    """Marked text. Empty if it is for whatever the question asks about."""
    measures: list[Measure]
    text: str

    @property
    def formulas(self) -> list[Formula]:
        return [measure.formula for measure in self.measures]

    @property
    def is_pointer(self) -> bool:
        """Whether it only says which line to use."""
        return all(isinstance(formula, FigureName) and not listed(formula) for formula in self.formulas)


def _split_off_comment(text: str, marks: Marks) -> tuple[str, str]:
    """A formula ends at the first clause that is neither a further step nor a further item of a list."""
    text = _INCLUDING.sub(" plus current_portion_of_long_term_debt", text)
    first, *clauses = text.strip(" ?:,").split(" , ")
    formula = first
    for clause, following in pairwise([*clauses, ""]):
        if _PARENTHESIS.match(clause) and not _GOES_ON.match(clause) and _GOES_ON.match(following):
            return _split_off_comment(text.replace(f" , {clause} , ", " , ", 1), marks)
        item = re.sub(r"^(?:(?:and|both|the|net|total|current|noncurrent) )+", "", clause)
        opening = " ".join(item.split()[:3])
        is_item = marks.starts_with_a_name(opening) or (
            clause.startswith("@p") and formula.split()[-1].startswith("@p")
        )
        # More of the formula follows, so `A, B and C` is within it.
        is_within = (
            " and " in clause
            and not cues.ASKS.search(clause)
            and _STEP_FOLLOWS.search(text[text.index(clause) :])
        )
        if not (_GOES_ON.match(clause) or is_within or is_item or formula.count("(") > formula.count(")")):
            break
        formula += f" , {clause}"
    formula = _COMMENT.sub("", formula).rstrip(" ,")
    comment = text[text.index(formula) + len(formula) :]
    # A bracket that the sentence around it opened.
    return (formula[: formula.rindex(")")] if formula.count(")") > formula.count("(") else formula), comment


def _name_of(head: str, marks: Marks) -> str:
    """`Calculate 2020 ROE for Acme` names `ROE`."""
    found = [token for token in head.split() if token[0] != "@"]
    terms = [position for position, token in enumerate(found) if marks.names_a_term(token)]
    name = " ".join(found[: terms[-1] + 1] if terms and len(found) - terms[-1] > 2 else found)
    name = re.sub(r"(?: (?:for|in|at|the|here))+$", "", name)
    return "" if _NO_NAME.search(name) else _LEAD_IN.sub("", name)


def _definition(name: str, text: str, marks: Marks) -> Definition | None:
    text = " ".join(re.sub(r"\bfor the \d+ weeks then ended\b| (?:and|only)$", "", text).split())
    is_about_letters = bool(re.fullmatch(r"(?:[a-z] |[-+*/()] )+", f"{text} "))
    if not (marks.names_a_term(text, or_implies=True) or marks.labels_in(text) or is_about_letters):
        return None
    _, untimed = read_timing(text, marks.periods)
    found = [measure for measure in measures(untimed) if not measure.is_weak_ratio]
    return Definition(name, found, text) if found else None


def _named(clause: str, marks: Marks, *more: re.Pattern[str]) -> tuple[str, Definition] | None:
    for pattern in _WITH_A_VERB, _WITH_A_PHRASE, _WITH_OF, _WITH_IS, *more:
        match = pattern.match(clause)
        if not match or (pattern is _WITH_IS and cues.ASKS.search(match["name"])):
            continue
        formula, comment = _split_off_comment(match["formula"], marks)
        found = _definition(_name_of(match["name"], marks), formula, marks)
        is_of_a_letter = len(match["name"].split()[-1]) == 1
        is_explicit = pattern in (_WITH_A_VERB, _WITH_A_PHRASE)
        has_arithmetic = found and (OPERATORS.search(f" {formula}") or (is_explicit and not found.is_pointer))
        if found and (has_arithmetic or is_of_a_letter):
            return match["head"] + comment, found
    return None


def take_named(sentence: str, marks: Marks) -> tuple[str, list[Definition]]:
    """What is left of a sentence without the definitions that say what they define, and those."""
    first, *further = _FURTHER.split(sentence)
    later = [_named(clause, marks, _WITH_AS) for clause in further]
    # In `debt as A plus B and equity as C`, the last only says which line is meant.
    is_a_pointer = [_WITH_AS.match(clause) and _WITH_A_VERB.match(first) for clause in further]
    if not all(found or points for found, points in zip(later, is_a_pointer, strict=True)):
        first, later = sentence, []
    rest, definition = _named(first, marks) or (first, None)
    # `With margin taken as A over B, by how much did it rise?` asks in what follows the definition.
    asking = [
        tail for found in later if found for tail in re.findall(r" , (?:by|what|how)\b.*| \?$", found[0])
    ]
    return rest + "".join(asking), [*filter(None, [definition]), *(found[1] for found in later if found)]


def take_operands(text: str, marks: Marks) -> tuple[str, list[str]]:
    """`ROE on average equity` only repeats what its formula has. Gives the rest, and the repeated words."""
    glossary = marks.glossary
    named = (one.term for one in glossary.occurrences(unjoined(text.split())))
    metric = next((term for term in named if term.is_metric), None)
    if metric is None:
        return text, []
    for basis in _BASIS.finditer(text):
        words = unjoined(basis["terms"].split())
        terms = list(glossary.occurrences(words))
        others = (word for n, word in enumerate(words) if not any(one.start <= n < one.end for one in terms))
        are_operands = terms and {one.term for one in terms} <= glossary.operands(metric)
        unexplained = cues.without(" ".join(others), _BALANCES)
        # `Product revenues` are not the revenue of a formula.
        modifiers = {words[one.start - 1] for one in terms if one.start} & set(unexplained.split())
        if are_operands and not (has_content(unexplained) or set(stems(modifiers)) - NEUTRAL):
            rest = text[: basis.start()]
            periods = [] if "@p" in rest else re.findall(r"@p\d+", basis["terms"])
            return " ".join([rest, *periods]), words
    return text, []


def in_brackets(before: str, formula: str, marks: Marks) -> Definition | None:
    """The formula in brackets, for the term or the few words that they follow."""
    words = list(takewhile(has_content, reversed(before.split())))[:_LONGEST_NAME]
    name = words[:1] if words and marks.is_term(words[0]) else reversed(words)
    return _definition(" ".join(name), formula, marks) if words else None


def unnamed(text: str, marks: Marks) -> Definition | None:
    """A formula, or a line that `using` or `look at` points to, without a name."""
    # In `work out ROIC our way: A divided by B`, the formula follows the colon.
    after_colon = text.rpartition(" : ")[2]
    text = after_colon if OPERATORS.search(f" {after_colon}") else text
    pointing, operator = _POINTING.search(f"{text} "), OPERATORS.search(f" {text}")
    if pointing and operator and operator.start() < pointing.start() - 1:
        pointing = None
    elif (
        pointing and operator
    ):  # In `we use billings, which is A plus B`, the later word leads to the formula.
        later = _EXPLAINING.finditer(text, pointing.end())
        pointing = next((one for one in later if one.start() <= operator.start()), pointing)
    if not (pointing or operator):
        return None
    found = _definition("", _split_off_comment(text[pointing.end() if pointing else 0 :], marks)[0], marks)
    is_imperative = pointing and pointing.start() == 0 and not pointing[0].startswith("just")
    return found if found and (is_imperative or not found.is_pointer) else None
