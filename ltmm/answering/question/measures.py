"""What has a value in one period: a name, a sum, a share, a ratio or a margin."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ltmm.answering.language.formula import Arithmetic, FigureName, Formula, Function, names, with_names
from ltmm.answering.question import cues
from ltmm.answering.question.arithmetic import lending, listed, says_something, spelled_out
from ltmm.answering.question.marking import has_content
from ltmm.answering.question.references import with_references
from ltmm.quantities.units import Kind

_AS_SHARE = re.compile(
    rf"\b(?:as |is |was |were |are )?(?:an? |what )?(?:(?<!market )(?:(?:{cues.SHARE}) )+(?:of|in|to)|"
    r"how much of)\b"
)
_WHAT_SHARE = re.compile(rf"\b(?:(?:{cues.SHARE}) )+of\b|\bhow much of\b")
_FRONTED = re.compile(
    rf"^(?:out of|of|within|inside) (.+?) , (?:what (?:{cues.SHARE})|how much)\b(?! of)(.+)$"
)
_THE_REST = re.compile(
    r"(?:(?:came|comes?|from|was|were|is|are) )*"
    r"(?:outside(?: of)?|other than|not(?: comes?)?(?: from| in)?|(?:any|every)thing but) (.+)"
)
_LINK = re.compile(
    r"\b(?:is|are|was|were|did|do|does|came|comes?|went|goes|from|sits?|sat|consist\w*|belong\w*|"
    r"relat\w+|(?=that|they)|in|into|towards?)\b"
)
# The part has begun by then, and no later link ends the whole.
_HAS_ITS_VERB = re.compile(r"\b(?:is|are|was|were|did|does) (?:not\b|.* and\b)")
_SPENT_ON = re.compile(r"\b(?:on|in)\b")
_BARE_SHARE = re.compile(r"\b(?:(?<!market )(?<!per )share|mix|proportion|penetration|as an? percent)\b")
_IN_PERCENT = re.compile(
    r"\b(?:in|as an?) (?:percent|proportion|fraction)(?: terms| wise)?$|\bpercent wise\b"
)
_RATIOS = [
    re.compile(r"\bratio (?:of|between) (.+?) (?:to|and|over|versus) (.+)"),
    re.compile(r"\bhow many times(?: over)? (.+?) (?:cover(?:ed|s)?|exceed(?:ed)?|than) (.+)"),
    re.compile(
        r"(.+?) (?:how many times|what multiple of|as a (?:multiple|ratio) (?:of|to)|multiple of) (.+)"
    ),
    re.compile(r"(.+?) to (.+?) (?:ratio|multiple)\b(.*)"),
]
_WEAK_RATIO = re.compile(
    r"(.+?) (?:(?<!went )(?<!goes )(?<!due )(?<!paid )(?<!go )(?<!attributable )(?<!contribute )(?<!lend )to"
    r"|per|relative to|for every|for each) (?!@p)(.+)"
)
_WEAK = "ratio by `to` or `per`"
# `Add A to B` is left to the reading of arithmetic.
_TOGETHER = re.compile(rf"(?!add (?!up|together)){cues.SUM.pattern}")
_RATIO_WORDS = re.compile(r"\b(?:ratio|multiple|turns|times|higher|larger|bigger|greater)\b")
_MARGIN = re.compile(
    r"(?P<part>.*?)(?P<profit>(?:(?:adjusted|operating|segment|core) )*[^\s@]+) margin\b(?P<rest>.*)"
)


class Measure(NamedTuple):
    formula: Formula
    kind: Kind | None = None
    flags: frozenset[str] = frozenset()

    @property
    def is_weak_ratio(self) -> bool:
        return _WEAK in self.flags


def _quotients(top: str, bottom: str, kind: Kind | None, flag: str) -> Iterator[Measure]:
    if not (says_something(top) and says_something(bottom)):
        return
    if "@" not in top and not says_something(re.sub(r"@\w+", " ", bottom)):
        return
    bottom = re.sub(r"^ *(?:its|their) (?!own)", "own ", bottom)  # A formula drops the first, and keeps this.
    if (rest := _THE_REST.match(top.strip())) and flag == "share":
        top = f"{bottom} excluding {rest[1]}"
    for part, part_flags in spelled_out(cues.without(top, _TOGETHER)):
        for whole, whole_flags in spelled_out(cues.without(bottom, _TOGETHER)):
            quotient = Arithmetic(
                "divide", lending(part, list(names(whole))), lending(whole, list(names(part)))
            )
            yield Measure(quotient, kind, part_flags | whole_flags | {flag})


def _refers_to_something(text: str) -> bool:
    return has_content(text) or bool(re.search(r"\b(?:that|its?|this|they)\b", text))


def _shares(text: str) -> Iterator[Measure]:
    plain, kind = re.sub(r"^(?=as an? )", "that ", _IN_PERCENT.sub(" ", text)), Kind.PERCENT
    plain = re.sub(
        r"^(?:show|express|give|state) (?:me )?(?:them|it|the (?:total|sum|result)) (?=as)", "that ", plain
    )
    if fronted := _FRONTED.match(plain):
        yield from _quotients(fronted[2], fronted[1], kind, "share")
    for match in _AS_SHARE.finditer(plain):
        before, after = (
            cues.without(side, cues.IN_PERCENT) for side in (plain[: match.start()], plain[match.end() :])
        )
        if _refers_to_something(before):
            yield from _quotients(before, after, kind, "share")
    if asking := _WHAT_SHARE.search(plain):
        before, rest = (
            cues.without(side, cues.IN_PERCENT) for side in (plain[: asking.start()], plain[asking.end() :])
        )
        for link in list(_SPENT_ON.finditer(rest) if "spen" in before else _LINK.finditer(rest))[:4]:
            if _HAS_ITS_VERB.search(rest[: link.start()]):
                break
            if _refers_to_something(part := rest[link.end() :]) or (
                "@p" in part and "@p" in rest[: link.start()]
            ):
                yield from _quotients(part, f"{before} {rest[: link.start()]}", kind, "share")
    elif _BARE_SHARE.search(text):
        part = cues.without(text, _BARE_SHARE, cues.IN_PERCENT)
        if says_something(re.sub(r"@\w+", " ", part)):
            yield from _quotients(part, "total", kind, "share of no named whole")


def _ratios(text: str) -> Iterator[Measure]:
    kind = Kind.PERCENT if cues.IN_PERCENT.search(text) else None
    for pattern in _RATIOS if re.search(r"\badd\b", text) else (*_RATIOS, _WEAK_RATIO):
        if match := pattern.search(cues.without(text, cues.IN_PERCENT)):
            before = match.string[: match.start()]
            top, *others = (cues.without(side, _RATIO_WORDS) for side in match.groups())
            flag = _WEAK if pattern is _WEAK_RATIO else "ratio"
            if pattern is not _WEAK_RATIO or has_content(others[0]):
                yield from _quotients(f"{before} {top}", " ".join(others), kind, flag)
            return


def _margins(text: str) -> Iterator[Measure]:
    """Any profit that the glossary has no margin for, over the revenue of the same part of the company."""
    if re.match(r"what margin (?:is|does|was) that\b", text):
        yield from _quotients("that", "revenue", Kind.PERCENT, "share")
    match = _MARGIN.match(cues.without(text, cues.IN_PERCENT))
    if match and _refers_to_something(match["profit"]):
        top = next(spelled_out(f"{match['part']} {match['profit']} {match['rest']}"), None)
        bottom = next(spelled_out(f"{match['part']} revenue {match['rest']}"), None)
        if top and bottom:
            yield Measure(Arithmetic("divide", top[0], bottom[0]), Kind.PERCENT, frozenset(["any margin"]))


def _each_item(name: FigureName) -> Formula:
    """Two things with one noun that are said to be combined are two figures, however well one row fits."""
    match listed(name):
        case [first, second] if any(has_content(token) for token in set(first.tokens) & set(second.tokens)):
            return Arithmetic("add", first, second)
    return name


def _measures(text: str) -> Iterator[Measure]:
    quotients = [*_shares(text), *_ratios(text), *_margins(text)]
    yield from quotients
    if "how much of" in text and not re.search(rf"\b(?:{cues.SHARE})\b", text):
        # `How much of the cash is abroad?` may want the amount.
        yield from (
            Measure(Function("part", share.formula), None, frozenset(["the part's amount"]))
            for share in quotients
            if "share" in share.flags
        )
    if not any(quotient.flags & {"share", "ratio"} for quotient in quotients):
        kind = Kind.PERCENT if cues.IN_PERCENT.search(text) else None
        for formula, flags in spelled_out(cues.without(text, cues.IN_PERCENT, _TOGETHER)):
            yield Measure(formula, kind, flags)


def measures(text: str) -> Iterator[Measure]:
    """Each way to read marked text that holds no word of change or of time."""
    for measure in _measures(text):
        formula = with_names(measure.formula, _each_item) if _TOGETHER.search(text) else measure.formula
        yield measure._replace(formula=with_references(formula))
