"""Amounts that a sentence spells out: `eight percent`, `two million shares`, `three reportable segments`."""

import re

from ltmm.quantities.amounts import Amount
from ltmm.quantities.units import scale_of

_SMALL = (
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: n for n, word in enumerate(_SMALL.split())}
_NUMBERS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_WORD = "|".join(_NUMBERS)
_HINTS = ("percent", "per cent", "illion", "segment")
# With digits after it in brackets, as in a contract, the amount is read from those.
_SPELLED = re.compile(
    rf"(?ai)(?<![\w-])(?<!hundred )(?<!hundred and )(?<!point )(?P<words>(?:{_WORD})(?:[- ](?:{_WORD}))?)"
    r"(?:(?P<percent> per ?cent\b)|(?P<points>[- ]percentage[- ]points?\b)|(?P<scale> [mb]illion\b)"
    r"|(?= (?:(?:reportable|operating|business|reporting) ){1,2}segments?\b))"
    r"(?!(?: \w+)? \([$\d]| dollars)"
)


def spelled_amounts(text: str) -> list[tuple[int, int, Amount]]:
    """Each with where it starts and ends."""
    if not any(hint in text for hint in _HINTS):  # Only for speed.
        return []
    found = []
    for match in _SPELLED.finditer(text):
        first, *rest = (_NUMBERS[word] for word in re.split("[- ]", match["words"].lower()))
        if not rest or (first >= _NUMBERS["twenty"] and rest[0] < _NUMBERS["ten"]):
            amount = Amount(
                str(first + sum(rest)),
                percent=bool(match["percent"]),
                scale=scale_of(match["scale"] or ""),
                points=100 if match["points"] else 0,
            )
            found.append((*match.span(), amount))
    return found
