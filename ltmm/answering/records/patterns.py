"""Patterns over marked text that several readers share."""

import re

from ltmm.answering.question import cues
from ltmm.answering.question.timing import COUNTS

NUMBERS = COUNTS | {"nine": 9, "ten": 10, "eleven": 11, "twelve": 12, "twenty": 20}
NUMBER = rf"(?:\d{{1,3}}|{'|'.join(NUMBERS)})\b"
SUPERLATIVE = rf"(?:{cues.HIGHEST.pattern}|{cues.LOWEST.pattern}|\bbottom\b)"
# The marks of one noun phrase.
RUN = (
    r"(?P<run>(?: (?:[VNFCRSDA]\d+|@p\d+"
    r"|(?:distinct|single|total|net|of|the|our|all|overall|performing|growing)\b))*)"
)
RANKING = re.compile(
    rf"(?:\b(?P<before>{NUMBER}) )?(?:\b(?P<rank>{'|'.join(cues.RANKS)}) )?(?P<single>single )?"
    rf"(?P<word>{SUPERLATIVE})(?: (?P<count>{NUMBER}))?(?P<is_count> count\b)?{RUN}"
)
COUNTING = re.compile(
    rf"\b(?:how many(?! (?:more |fewer )?(?:points|percent|basis|X\d))|count)\b"
    rf"(?P<more> (?:more|fewer|less))?{RUN}"
)
IS_SHARE = re.compile(rf"\b(?:{cues.SHARE}|how much of)\b")
COMPARING = re.compile(rf"(?:{cues.MORE.pattern}|{cues.LESS.pattern}|than|exceed\w*|least|most|between)$")
BY_A_MEASURE = re.compile(r"\bby (?P<mark>[NF]\d+)")
WANTS_AN_AMOUNT = re.compile(r"\bhow (?:much|many|big|large|high|low)\b")


def _either(*patterns: re.Pattern[str]) -> re.Pattern[str]:
    return re.compile("|".join(pattern.pattern for pattern in patterns))


MOVES = _either(cues.RISE, cues.FALL, cues.CHANGE, cues.GROWTH)
COMPARES = _either(cues.MORE, cues.LESS, cues.EXCEEDS, re.compile(r"\b(?:positive|negative)\b"))


def number_of(word: str) -> int:
    return NUMBERS.get(word) or int(word)
