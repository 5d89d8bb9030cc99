"""Arithmetic in words, as formulas: `A plus B`, `take A, subtract B and divide by C`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ltmm.answering.language.formula import (
    FigureName,
    Formula,
    InvalidFormula,
    names,
    parse_formula,
    with_names,
)
from ltmm.answering.question.marking import has_content
from ltmm.answering.question.timing import COUNTS

OPERATORS = re.compile(
    r"(?<!@p\d) [-+*/] |\b(?:plus|minus|less(?! than)|divided?|dividing|(?<!many )times|multipl(?:y|ied)|"
    r"subtract(?:ing)?|deduct|remove|sum of|(?<!value )add(?:ed|ing)?(?! up| together)|together with|strip)\b"
    r"|\bover\b(?! (?:the )?(?:@p|last|past|two|three|four|five|year|period|quarter))"
)
_OPENING_VERBS = re.compile(
    r"^(?:(?:please|then|and|so|just|simply|only|start(?:ing)? (?:from|with)|(?:take|"
    r"taking)(?! rate)|uses?|using|"
    r"count(?:ing)?|compute|calculate|work out|find|express|as|the|their|its) )+"
)
# Each step of a procedure applies to all that went before.
_STEP = re.compile(
    r" (?:(?:, |and |then |also )+(?:(?P<minus>subtract|deduct|remove|strip out|take out|take away|back out)"
    r"|(?P<plus>add back|add)"
    r"|(?P<over>divide(?: each| it| that| this| the \w+)? by)"
    r"|(?P<times>multiply(?: it| that| this| the \w+)? by))"
    r"|, (?:all )?(?:(?P<less>less|minus)|(?P<and>plus)|(?P<by>divided by|over)|(?P<x>times|multiplied by))) "
)
_SO_FAR = re.compile(r"\b(?:that|this|the same) (?:sum|total|result)\b(?! of)")
_STEP_SIGNS = {
    "minus": "-",
    "less": "-",
    "plus": "+",
    "and": "+",
    "over": "/",
    "by": "/",
    "times": "*",
    "x": "*",
}
_DIVISORS = COUNTS | {"nine": 9, "ten": 10, "twelve": 12}
_INFIX = [
    (r"^(?:subtract(?:ing)?|deduct(?:ing)?|remove) (.+?) from (.+)$", r"( \2 ) - ( \1 )"),
    (r"^strip (.+?) out of (.+)$", r"( \2 ) - ( \1 )"),
    (r"^divid(?:e|ing) (.+?) by (.+)$", r"( \1 ) / ( \2 )"),
    (r"^add(?:ing)? (?:back )?(.+?) (?:back )?to (.+)$", r"\1 + \2"),
    (r"^(?:add(?:ing)?|sum) (?:up |together |both )?|\b(?:the )?sum of ", ""),
    (r"\bwith (.+?) added back\b", r"+ \1"),
    (r"\bplus both ", "plus "),
    (r"\b(?:less|minus) both (.+?) and ", r"- \1 - "),
    (r"\b(?:the )?average of (?:the )?(?:opening|beginning) and (?:closing|ending)\b", "average"),
    (r"\bthe average of\b", "average"),
    (r"\b(?:the )?(?:effect of the |yoy |annual )change in\b", "change in"),
    (r"(?:the )?(@p\d+) to (@p\d+) change in\b", r"change in \1 \2"),
    (r"(?<!pre )\b(?:opening|beginning)\b(?! and| of)", "prior"),
    (r"\b(?:the )?(?:yoy )?growth (?:rate )?(?:in|of)\b", "growth"),
    (r"\b(?:closing|ending|for the same period)\b", " "),
    (r"\b(\d+) days\b", r"\1"),
    (r"\bbetween (?:the )?(@p\d+) and (?:the )?(@p\d+)$", r"\1 \2"),
    *((f"^{word}$", str(count)) for word, count in _DIVISORS.items()),
    (r"\bdivided by\b", "÷"),
    (r"\b(?:multiplied by|(?<!many )times|x)\b", "*"),
    (r"\b(?:plus|together with)\b", "+"),
    (r"\b(?:minus|less)\b", "-"),
    (r"^(?!growth)([^-+*/()]+) growth (?=[-+] )", r"growth \1 "),
    (r"(?<=[-+] )(?!growth)([^-+*/()]+) growth$", r"growth \1"),
]
_OVER = re.compile(r"\bover\b(?! (?:the )?(?:two|three|year|period|quarter|$))")
_EXCLUDING = re.compile(r"\b(?:excluding|without|before|not counting|other than)\b")
_NET_OF = re.compile(r"\b(?:net of|after)\b")
_LIST = re.compile(r" (?:, and|and|,) ")


def _top_level(text: str, sign: str) -> list[str]:
    """The pieces between the signs that stand outside all brackets."""
    pieces: list[list[str]] = [[]]
    depth = 0
    for token in text.split():
        if token == "(":
            depth += 1
        elif token == ")":
            depth -= 1
        if token == sign and not depth:
            pieces.append([])
        else:
            pieces[-1].append(token)
    return [" ".join(piece) for piece in pieces]


def _with_signs(text: str, over_divides: bool) -> str:
    text = _OPENING_VERBS.sub("", text.strip())
    for pattern, replacement in _INFIX:
        text = re.sub(pattern, replacement, text)
    text = _OVER.sub("÷", text) if over_divides else text
    # Said in words, `A less B over C` divides the difference, and a last `times 365` applies to the quotient.
    top, *bottoms = _top_level(text, "÷")
    if len(bottoms) == 1 and not top.startswith("1 - "):
        bottom, *factors = _top_level(bottoms[0], "*")
        return " * ".join([f"( {top} ) / ( {bottom} )", *factors])
    return text.replace("÷", "/")


def _procedure(text: str, over_divides: bool) -> str:
    steps = list(_STEP.finditer(text))
    ends = [step.start() for step in steps] + [len(text)]
    written = _with_signs(text[: ends[0]], over_divides)
    for step, end in zip(steps, ends[1:], strict=True):
        operand = _with_signs(text[step.end() : end], over_divides)
        operand = _SO_FAR.sub(f"( {written} )", operand)
        written = f"( {written} ) {_STEP_SIGNS[str(step.lastgroup)]} ( {operand} )"
    return written


def _parsed(text: str) -> Formula | None:
    def beside_a_bracket(gap: re.Match[str]) -> str:
        """Words that say nothing, as in `what is ( a + b )`, are no operand."""
        return gap[0] if has_content(gap[0]) else " "

    text = re.sub(r"[^-+*/^()]+(?=\()|(?<=\))[^-+*/^()]+", beside_a_bracket, text)
    text = re.sub(r"(^|[-+*/^(] )(?:(?:the|its|their|an?) )+", r"\1", " ".join(text.split()))
    with suppress(InvalidFormula):
        return parse_formula(text)
    return None


def says_something(text: str) -> bool:
    return has_content(text) or bool(re.search(r"\b(?:that|its?|this|they|total|cash|[de])\b|@[cp]", text))


def lending(formula: Formula, lenders: list[FigureName]) -> Formula:
    """Let each name borrow from the lenders that are not itself."""

    def lend(name: FigureName) -> FigureName:
        others = (
            token for lender in lenders if lender.tokens != name.tokens for token in (*lender.tokens, ",")
        )
        return replace(name, borrowed=(*name.borrowed, *others))

    return with_names(formula, lend)


def listed(name: FigureName) -> list[FigureName]:
    """The items of `A, B and C`, each able to borrow from the others. Empty if it is no list."""
    parts: list[str] = []
    for part in _LIST.split(" ".join(name.tokens)):
        if parts and not all(has_content(one) or one == "cash" for one in (parts[-1], part)):
            parts[-1] += f" {part}"
        else:
            parts.append(part)
    items = [FigureName(tuple(part.split())) for part in parts]
    lent = [lending(replace(item, borrowed=name.borrowed), items) for item in items]
    return [item for item in lent if isinstance(item, FigureName)] if len(items) > 1 else []


def spelled_out(text: str) -> Iterator[tuple[Formula, frozenset[str]]]:
    """The text as a formula, in each way to read its `over` and `excluding`, with flags that say which."""
    text = " ".join(re.sub(r"[:;=?^]", " ", text).replace("[", "(").replace("]", ")").split())
    variants = {_procedure(text, over_divides=True): frozenset[str]()}
    variants.setdefault(_procedure(text, over_divides=False), frozenset(["`over` does not divide"]))
    variants.setdefault(
        _procedure(_EXCLUDING.sub("^", _NET_OF.sub("-", text)), over_divides=True),
        frozenset(["`excluding` subtracts"]),
    )
    for variant, flags in variants.items():
        formula = _parsed(variant)
        parts = list(names(formula)) if formula else []
        if formula and (
            isinstance(formula, FigureName) or all(says_something(" ".join(part.tokens)) for part in parts)
        ):
            yield lending(formula, parts), flags
