"""Lists whose items share a noun: `current and non-current leases`, `Sensors, wired and wireless combined`.

They are written out in plain tokens, before terms are joined, since `current` and its noun may be one term.
"""

import re
from collections.abc import Callable

from ltmm.answering.language.words import STOP

_ENDS_A_NOUN = "and|at|in|for|from|to|as|plus|minus|less|together|over|divided"
_TERMS_FIRST = re.compile(
    r"\b(?:(current)|short(?: term)?(?: -)?) (and|plus) (noncurrent|long term) (?!portion)"
    rf"((?:(?!(?:{_ENDS_A_NOUN})\b)[a-z]+(?: |$)){{1,4}})"
)
_TOGETHER = r"(?: (?:added )?(?:together|combined))"
_WHEN = r"(?P<when>(?: (?:at|as of|in|for|on)(?: the| this)? (?:@p\d+|quarter|year))?)"
_TERMS_AFTER = re.compile(
    rf"{_WHEN} [,(] (?:both )?(?P<first>current|short(?: term)?)(?: -| portions?| maturities)? (?:and|plus) "
    rf"(?P<second>noncurrent|long term)(?: portions?)?{_TOGETHER}?(?: \)| ,(?! (?:less|minus|plus|"
    r"and) )|$|(?= ,))"
)
_KINDS_AFTER = re.compile(
    rf"{_WHEN} , (?:both )?(?P<first>[a-z]+) (?:and|plus) (?P<second>[a-z]+){_TOGETHER}(?: ,|$)"
)
_BOTH_KINDS = re.compile(r"\b([a-z]+ of) both ([a-z]+) and ([a-z]+) (?!(?:in|for|at|and)\b)([a-z]+)")
_BEFORE_A_NOUN = STOP | {*_ENDS_A_NOUN.split("|"), "total", "all", "add", "up", "take", "count", "use"}
_LONGEST_NOUN = 4


def _as_two_lines(both: re.Match[str]) -> str:
    short, joint, long, noun = both.groups()
    return f"{short or 'short term'} {noun} {joint} {long} {noun}"


def _with_noun_repeated(text: str, after: re.Match[str]) -> str:
    before, noun = text[: after.start()].split(), list[str]()
    while before and len(noun) < _LONGEST_NOUN and before[-1].isalpha() and before[-1] not in _BEFORE_A_NOUN:
        noun.insert(0, before.pop())
    if not noun:
        return text
    if before[-1:] in (["total"], ["all"]):
        before.pop()
    first = "short term" if after["first"] == "short" else after["first"]
    return " ".join(
        [
            *before,
            first,
            *noun,
            "and",
            after["second"],
            *noun,
            after["when"],
            "together" if after.re is _KINDS_AFTER else "",
            text[after.end() :],
        ]
    )


def with_lists_written_out(text: str, is_a_name: Callable[[str], bool]) -> str:
    """Words that are names by themselves, as in `Europe, Japan and China combined`, need no noun."""
    kinds = (
        one for one in _KINDS_AFTER.finditer(text) if not any(map(is_a_name, one.group("first", "second")))
    )
    if after := _TERMS_AFTER.search(text) or next(kinds, None):
        text = _with_noun_repeated(text, after)
    return _TERMS_FIRST.sub(_as_two_lines, _BOTH_KINDS.sub(r"\1 \2 \4 and \1 \3 \4", text))
