"""A question as a bag of weighted words, with no reading of its grammar."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ltmm.answering.finder.lines import Stems
from ltmm.answering.language.glossary import Term
from ltmm.answering.language.words import NEUTRAL, ORDINARY, PLACES, stem, stems, stems_of
from ltmm.answering.network import NamedFeatures
from ltmm.answering.question import cues
from ltmm.answering.question.marking import Marks, unjoined
from ltmm.answering.question.reader import Question
from ltmm.answering.question.timing import read_timing
from ltmm.answering.search.concordance import Concordance

_ORDINARY, _NEUTRAL = 0.35, 0.15
_MOVES = (cues.RISE, cues.FALL, cues.CHANGE, cues.GROWTH, cues.OVER_A_YEAR)
_OF_A_MOVE = [
    frozenset([word]) for word in stems_of("change growth increase decrease grew rose fell decline")
]
_CUES = {
    "how many": cues.HOW_MANY,
    "how much": re.compile(r"\bhow (?:much|big|large)\b"),
    "money": cues.IN_MONEY,
    "a share": re.compile(rf"\b(?:{cues.SHARE})\b"),
    "a rate": re.compile(r"\b(?:rate|ratio|margin|yield|return|coupon)\b"),
    "a price": re.compile(r"\b(?:per|price)\b"),
    "growth": cues.GROWTH,
    "a sum": cues.SUM,
    "an average": cues.AVERAGE,
    "an exclusion": re.compile(r"\b(?:excluding|without|before|after)\b"),
    "a comparison": cues.AGAINST,
    "a list": re.compile(r"\band\b"),
    "a quotient": re.compile(r"\bas an? (?:percent|share|multiple)|\bpercent of\b"),
}


class WeightedWord(NamedTuple):
    forms: tuple[Stems, ...]
    """The ways in which a report may put it. The first is the question's."""
    weight: float
    is_telling: bool
    is_a_name: bool
    """Written with a capital, or a place."""
    is_known: bool


class Sought(NamedTuple):
    words: list[WeightedWord]
    pairs: frozenset[tuple[str, str]]
    """The stems that follow each other."""
    around: Stems
    """Those of the question's other sentences and asides."""
    terms: list[Term]
    cues: NamedFeatures
    """What the wording says of the answer's sort."""


def _forms(token: str, concordance: Concordance) -> Iterator[Stems]:
    yield frozenset([stem(token)])
    if token in ORDINARY:
        return
    if spelled := concordance.index.acronyms.get(token.replace("&", "")):
        yield frozenset(stems_of(spelled))
    yield from (frozenset([relative]) for relative in concordance.relatives(stem(token)))


def sought_in(marked: str, around: Stems, marks: Marks, concordance: Concordance) -> Sought:
    """What some marked text asks for, be it a question or one name in a formula."""
    text, index = read_timing(marked, marks.periods)[1].replace("_", " "), concordance.index
    moves = any(cue.search(text) for cue in _MOVES)
    found = [token for token in unjoined(text.split()) if token not in ("many", "much", "percent")]
    named = list(marks.glossary.occurrences(found))
    words: dict[str, WeightedWord] = {}
    for position, token in enumerate(found):
        if not stem(token):
            continue
        forms = list(_forms(token, concordance))
        forms += [name for one in named if one.start <= position < one.end for name in one.term.stem_sets]
        is_a_move = any(cue.fullmatch(token) for cue in _MOVES)
        if is_a_move:
            forms += _OF_A_MOVE
        weight = _NEUTRAL if stem(token) in NEUTRAL else _ORDINARY if token in ORDINARY else 1.0
        words[stem(token)] = WeightedWord(
            tuple(filter(None, dict.fromkeys(forms))),
            weight * concordance.rarity(stem(token)),
            is_telling=weight == 1,
            is_a_name=weight == 1 and (token in marks.proper or stem(token) in PLACES),
            is_known=any(all(map(index.knows, form)) for form in forms),
        )
    telling = [word for word in words.values() if word.is_telling]
    own: NamedFeatures = {f"asks for {name}": bool(cue.search(text)) for name, cue in _CUES.items()} | {
        "asks for a move": moves,
        "terms named": min(sum(not one.is_verb for one in named), 3),
        "a metric named": any(one.term.is_metric for one in named),
        "telling words": min(len(telling), 8) / 4,
        "unknown words": min(sum(not word.is_known for word in telling), 3),
        "an unknown name": any(word.is_a_name and not word.is_known for word in telling),
        "last word unknown": bool(telling) and not telling[-1].is_known,
    }
    terms = [one.term for one in named if not one.is_verb]
    return Sought(list(words.values()), frozenset(pairwise(stems(found))), around, terms, own)


def sought_by(question: Question, concordance: Concordance) -> Sought:
    brief = question.brief
    around = frozenset(stems([*brief.hints, *unjoined(" ".join(brief.background).split())]))
    sought = sought_in(brief.core, around, question.marks, concordance)
    of_the_brief = {
        "operators": min(brief.operators, 3),
        "definitions": bool(brief.definitions),
        "background": bool(brief.background),
        "several periods": brief.core.count("@p") > 1,
    }
    return sought._replace(cues=sought.cues | of_the_brief)
