"""Arithmetic in words, as formulas: `A plus B`, `take A and subtract B`, `what share of B came from A`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ltmm.answering.language.formula import (
    Arithmetic,
    Formula,
    InvalidFormula,
    Name,
    names,
    parse_formula,
    with_names,
)
from ltmm.answering.question import cues
from ltmm.answering.question.marking import has_content
from ltmm.quantities.units import Kind

_THEN = r"(?: ,)?(?: and)?(?: then)?"
# Each step of a procedure applies to all that went before.
_STEPS = [
    (rf"^(.+?){_THEN} (?:subtract(?:ing)?|deduct(?:ing)?|remov(?:e|ing)|strip out|take out) (.+)$", r"( \1 ) - ( \2 )"),
    (rf"^(.+?){_THEN} divid(?:e|ing)(?: it| that| this| the sum| the result)? by (.+)$", r"( \1 ) / ( \2 )"),
    (rf"^(.+?){_THEN} multiply(?: it| that| this| the result)? by (.+)$", r"( \1 ) * ( \2 )"),
    (r"^(.+?) , (?:all )?(?:divided by|over) (.+)$", r"( \1 ) / ( \2 )"),
]
_INFIX = [
    (r"\bdivid(?:e|ing) (?!by|it\b|that\b)(.+?) by ", r"( \1 ) / "),
    (r"^(?:subtract(?:ing)?|deduct(?:ing)?) (.+?) from (.+)$", r"( \2 ) - ( \1 )"),
    (r"\b(?:less|minus) both (.+?) and ", r"- \1 - "),
    (r"\bdivided by\b", "/"),
    (r"(?:, )?\b(?:multiplied by|times|x)\b", "*"),
    (r"(?:, )?\b(?:plus|(?:and |then )+add(?:ing)?(?: back)?)\b", "+"),
    (r"(?:, )?\b(?:minus|less)\b", "-"),
]
_OVER = re.compile(r"\bover\b(?! (?:the )?(?:@p|$))")
_EXCLUDING = re.compile(r"\b(?:excluding|without|net of|not counting|other than)\b")
_LIST = re.compile(r" (?:, and|and|,) ")
OPERATORS = re.compile(
    r"[-+*/] |\b(?:plus|minus|less|divided?|dividing|over|times|multipl(?:y|ied)|subtract(?:ing)?|deduct|remove|sum of)\b"
)

_AS_SHARE = re.compile(rf"\b(?:as |is |was |were |are )?(?:an? |what |how much )?(?:(?:{cues.SHARE}) )+(?:of|in|to)\b")
_WHAT_SHARE = re.compile(rf"\b(?:(?:{cues.SHARE}) )+of\b|\bhow much of\b")
_FRONTED = re.compile(rf"^(?:out )?of (.+?) , (?:what (?:{cues.SHARE})|how much)\b(.+)$")
_LINK = re.compile(
    r"\b(?:is|are|was|were|did|do|does|came|comes?|went|goes|from|sits?|sat|consist\w*|belong\w*|relat\w+|that|in)\b"
)
_BARE_SHARE = re.compile(r"\b(?:share|mix|proportion|penetration|as an? percent)\b")
_RATIOS = [
    re.compile(r"\bratio (?:of|between) (.+?) (?:to|and|over|versus) (.+)"),
    re.compile(r"\bhow many times(?: over)? (.+?) (?:cover(?:ed|s)?|exceed(?:ed)?|than) (.+)"),
    re.compile(r"(.+?) (?:how many times|what multiple of|as a multiple of|multiple of) (.+)"),
    re.compile(r"(.+?) to (.+?) (?:ratio|multiple)\b(.*)"),
    re.compile(r"(.+?) (?:to|per|relative to|for every|for each) (.+)"),
]
_RATIO_WORDS = re.compile(r"\b(?:ratio|multiple|turns|times|higher|larger|bigger|greater)\b")


class Measure(NamedTuple):
    formula: Formula
    kind: Kind | None = None
    flags: frozenset[str] = frozenset()


def _says_something(text: str) -> bool:
    return has_content(text) or bool(re.search(r"\b(?:that|it|this|total)\b|@c", text))


def _listed(text: str) -> str:
    """`A, B and C` as a sum, inside the one name that holds the list."""

    def summed(name: re.Match[str]) -> str:
        if re.search(r"between @p\d+ and", name[0]):
            return name[0]
        parts: list[str] = []
        for part in _LIST.split(name[0]):
            if parts and not (has_content(part) and has_content(parts[-1])):
                parts[-1] += f" {part}"
            else:
                parts.append(part)
        return f" ( {' + '.join(parts)} ) " if len(parts) > 1 else name[0]

    return re.sub(r"[^-+*/()\[\]]+", summed, text)


def _parsed(text: str) -> Formula | None:
    """Words before a bracket that say nothing, as in `what is ( a + b )`, are no operand."""
    text = re.sub(r"[^-+*/()\[\]]+(?=\()|(?<=\))[^-+*/()\[\]]+", lambda gap: _kept(gap[0]), text)
    text = re.sub(r"(^|[-+*/(] )(?:(?:the|take|its|their|use|using) )+", r"\1", " ".join(text.split()))
    with suppress(InvalidFormula):
        return parse_formula(text)
    return None


def _kept(gap: str) -> str:
    return gap if has_content(gap) or "@" in gap else " "


def spelled_out(text: str, is_definition: bool = False) -> Iterator[Measure]:
    """The text as a formula, in each way that its `and`, `over` and `excluding` can be read."""
    text = re.sub(r"[:;=?^]", " ", text).strip()
    for pattern, replacement in _STEPS + _INFIX:
        text = re.sub(pattern, replacement, text)
    text = re.sub(r"\bsum of\b", " ", text)
    variants: dict[str, frozenset[str]] = {} if is_definition and _OVER.search(text) else {text: frozenset()}
    for flag, variant in ("over", _OVER.sub("/", text)), ("excluding", _EXCLUDING.sub("-", text)):
        variants.setdefault(variant, frozenset([f"reads `{flag}` as arithmetic"]))
    for variant, flags in list(variants.items()):
        variants.setdefault(_listed(variant), flags | {"reads a list as a sum"})
    for variant, flags in variants.items():
        formula = _parsed(variant)
        parts = list(names(formula)) if formula else []
        if formula and (isinstance(formula, Name) or all(_says_something(" ".join(part.tokens)) for part in parts)):
            yield Measure(_lending(formula, parts) if not is_definition else formula, None, flags)


def _lending(formula: Formula, lenders: list[Name]) -> Formula:
    """Let each name borrow from the others."""

    def lend(name: Name) -> Name:
        others = (token for lender in lenders if lender.tokens != name.tokens for token in (*lender.tokens, ","))
        return replace(name, borrowed=(*name.borrowed, *others))

    return with_names(formula, lend)


def _quotients(top: str, bottom: str, kind: Kind | None, flag: str) -> Iterator[Measure]:
    if not (_says_something(top) and _says_something(bottom)):
        return
    for part in spelled_out(cues.without(top, cues.SUM)):
        for whole in spelled_out(cues.without(bottom, cues.SUM)):
            left = _lending(part.formula, list(names(whole.formula)))
            right = _lending(whole.formula, list(names(part.formula)))
            yield Measure(Arithmetic("divide", left, right), kind, part.flags | whole.flags | {flag})


def _shares(text: str) -> Iterator[Measure]:
    text = re.sub(r"\b(?:in|as an?) percent(?: terms| wise)?(?: \?)?$|\bpercent wise\b", " ", text)
    kind = Kind.PERCENT
    if fronted := _FRONTED.match(text):
        yield from _quotients(fronted[2], fronted[1], kind, "share")
    for match in _AS_SHARE.finditer(text):
        before, after = (cues.without(side, cues.IN_PERCENT) for side in (text[: match.start()], text[match.end() :]))
        if has_content(before) or re.search(r"\b(?:that|it|this)\b", before):
            yield from _quotients(before, after, kind, "share")
    if match := _WHAT_SHARE.search(text):
        before, rest = (cues.without(side, cues.IN_PERCENT) for side in (text[: match.start()], text[match.end() :]))
        for link in list(_LINK.finditer(rest))[:4]:
            part = rest[link.end() :]
            if has_content(part):
                yield from _quotients(part, f"{before} {rest[: link.start()]}", kind, "share")
    elif _BARE_SHARE.search(text):
        yield from _quotients(cues.without(text, _BARE_SHARE, cues.IN_PERCENT), "total", kind, "share of no named whole")


def _ratios(text: str) -> Iterator[Measure]:
    kind = Kind.PERCENT if cues.IN_PERCENT.search(text) else None
    for pattern in _RATIOS:
        if match := pattern.search(cues.without(text, cues.IN_PERCENT)):
            before = match.string[: match.start()]
            top, *others = (cues.without(side, _RATIO_WORDS) for side in match.groups())
            flag = "ratio by `to` or `per`" if pattern is _RATIOS[-1] else "ratio"
            yield from _quotients(f"{before} {top}", " ".join(others), kind, flag)
            return


def measures(text: str) -> Iterator[Measure]:
    """Each way to read marked text as something that has a value in one period."""
    quotients = [*_shares(text), *_ratios(text)]
    yield from quotients
    if any("share" in quotient.flags or "ratio" in quotient.flags for quotient in quotients):
        return
    kind = Kind.PERCENT if cues.IN_PERCENT.search(text) else None
    for measure in spelled_out(cues.without(text, cues.IN_PERCENT, cues.SUM)):
        yield measure._replace(kind=kind)
