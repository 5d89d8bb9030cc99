"""Splitting text into words and numbers.

FinQA prints a percentage as `51.2% ( 51.2 % )` and a negative as `-36 ( 36 )`. Gold programs use either
half, so each becomes one word with several readings.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence, Set
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

NO_SCALE = 0
SCALES = {"thousand": 1, "million": 2, "billion": 3}
# The kinds of `readings`. The last two add up for a negative percentage that drops both.
AS_PRINTED, WITHOUT_PERCENT, WITHOUT_SIGN = 0, 1, 2


class Role(IntEnum):
    QUESTION = 0
    SENTENCE = 1
    ROW_NAME = 2
    COLUMN_LABEL = 3
    CELL = 4
    HEADER = 5


class Number(NamedTuple):
    value: float
    """As printed: 51.2 for `51.2%`."""
    percent: bool
    currency: bool
    is_year: bool
    year: int = 0
    """The year that the number belongs to, if its column, row or sentence tells."""
    scale: int = NO_SCALE
    """Otherwise a value of `SCALES`."""
    is_total: bool = False


class Word(NamedTuple):
    text: str
    stem: str
    """What is compared with the question. Empty for punctuation and function words."""
    role: Role
    column: int = 0
    number: Number | None = None


_DIGITS = (
    r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,6}(?![0-9])|[0-9]{1,24})(?:\.[0-9]{1,24})?|(?<![a-z0-9])\.[0-9]{1,24}"
)
_TOKEN = re.compile(rf"(\$ ?)?((?:(?<![\w%)])-(?:\$ ?)?)?(?:{_DIGITS}))( ?%)?|('s\b|[^\W\d_]{{1,40}}|\S)")
_REWRITES = [
    # FinQA holds typographic quotes as their code points.
    (re.compile(r" 2019s\b"), "'s"),
    (re.compile(r" 201[cd]|(?<!\\)\\+n\b"), " "),
    (re.compile(r"–(?=\$?[0-9.])"), "-"),
    # Half of a surrogate pair, from text that was cut within a character, cannot be tokenised.
    (re.compile("[\ud800-\udfff]"), " "),
    (re.compile(r"\( ([0-9.]+) \) % \( % \)"), r"-\1%"),
    (re.compile(r" \( % \)"), ""),
    (re.compile(r"(?<![0-9.])([0-9.]+)(%?) \( -?\1 (?:% )?\)"), r"\1\2"),
]
# A date counts as its year. `12/09` is taken for one only in a header; elsewhere it may be a fraction.
_DATE = re.compile(r"(?<![0-9/.])[01]?[0-9] ?/ ?[0-3]?[0-9] ?/ ?(?:19|20)?([0-9]{2})(?![0-9/])")
_MONTH = re.compile(
    r"(?<![0-9/.])(?:[01]?[0-9] ?/|(?:jan|mar|may|jun|jul|sep|oct|dec) ?-) ?([0-9]{2})(?![0-9/])"
)
_BRACKETED = re.compile(rf"(\$?) ?\( ?(\$?) ?({_DIGITS}) ?(%?) ?\) ?(%?)")
_PLAIN = str.maketrans({"−": "-", "’": "'"})
_SUFFIX = re.compile(r"(?<=...)(?:ies|ing|ed|es|(?<!s)s|e|y)$")
_FUNCTION_WORDS = re.compile(
    "a|an|and|are|as|at|be|been|by|did|do|does|for|from|had|has|have|how|in|is|it|its|of|on|or|our|that|the"
    "|their|these|this|to|was|we|were|what|which|will|with|would"
)
# Cutting stems short joins forms that `_SUFFIX` does not, such as `amortized` and `amortization`.
_STEM_LENGTH = 7
# Shorter words fall into two known ones by chance: `income` is not `in come`.
_SHORTEST_GLUED = 7


@lru_cache(maxsize=2**17)
def plain_word(text: str, role: Role, column: int = 0) -> Word:
    content = text.isalpha() and len(text) > 1 and not _FUNCTION_WORDS.fullmatch(text)
    return Word(text, _SUFFIX.sub("", text)[:_STEM_LENGTH] if content else "", role, column)


def _full_year(date: re.Match[str]) -> str:
    century = 19 if date[1] > "60" else 20
    return f" {century}{date[1]} "


def unglue(text: str, known: Set[str]) -> list[str]:
    """Undo a lost line break, as in `unitedstates`, where the page's sentences have both parts as words."""
    if len(text) >= _SHORTEST_GLUED and text not in known:
        for cut in range(2, len(text) - 1):
            if text[:cut] in known and text[cut:] in known:
                return [text[:cut], text[cut:]]
    return [text]


def split_words(text: str, role: Role, column: int = 0) -> list[Word]:
    """Lower-case words, numbers and punctuation. A currency sign becomes a property of its number."""
    text = " ".join(unicodedata.normalize("NFKC", text).lower().translate(_PLAIN).split())
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = _DATE.sub(_full_year, text)
    if role == Role.HEADER:
        text = _MONTH.sub(_full_year, text)
    if role == Role.CELL and (match := _BRACKETED.fullmatch(text)):
        currency_outside, currency_inside, amount, percent_inside, percent_outside = match.groups()
        text = f"{currency_outside or currency_inside}-{amount}{percent_inside or percent_outside}"
    words = []
    for currency, digits, percent, other in _TOKEN.findall(text):
        if other:
            words.append(plain_word(other, role, column))
            continue
        is_money = bool(currency) or "$" in digits
        is_year = len(digits) == 4 and digits.isdigit() and "1950" <= digits <= "2060"
        digits = digits.replace(",", "").replace("$", "").replace(" ", "")
        number = Number(float(digits), bool(percent), is_money, is_year and not (is_money or percent))
        words.append(Word(digits + percent.strip(), digits.lstrip("-"), role, column, number))
    return words


def readings(word: Word) -> list[tuple[int, str]]:
    """The operands that a number offers, each with its kind."""
    found = [(AS_PRINTED, word.text)]
    if word.text.endswith("%"):
        found.append((WITHOUT_PERCENT, word.text[:-1]))
    if word.text.startswith("-"):
        found += [(kind + WITHOUT_SIGN, text[1:]) for kind, text in found]
    return found


def years(words: Iterable[Word]) -> list[int]:
    return [int(word.number.value) for word in words if word.number and word.number.is_year]


def stems(words: Iterable[Word]) -> list[str]:
    return [word.stem for word in words if word.stem]


def stems_by_word(text: str) -> dict[str, str]:
    return {word.text: word.stem for word in split_words(text, Role.QUESTION) if word.stem}


def around(words: Sequence[Word], index: int, before: int, after: int) -> Sequence[Word]:
    """The word at `index` with that many neighbours on each side."""
    return words[max(index - before, 0) : index + 1 + after]
