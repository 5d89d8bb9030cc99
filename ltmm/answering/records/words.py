"""The lists of `words.yaml`, as keys by which headers, values and questions are compared."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

import yaml

from ltmm.answering.language.words import STOP, stem, tokens
from ltmm.quantities.phrases import MONTH_START

WordKey = tuple[str, ...]
_LISTS = yaml.load(Path(__file__).with_name("words.yaml").read_bytes(), yaml.CSafeLoader)
_UNSTEMMED = frozenset(_LISTS["unstemmed"].split())
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTH = rf"{MONTH_START}[a-z]*"
JOINING = frozenset(["and", "the", "of"])


def key_of(found: Iterable[str]) -> WordKey:
    """Stop words stay, since they alone tell `Paid in` from `Paid out`."""
    words = (token for token in found if token[0].isalnum() and token not in JOINING)
    return tuple(word if word in _UNSTEMMED else stem(word) or word for word in words)


@lru_cache(maxsize=2**15)
def key(text: str) -> WordKey:
    return key_of(tokens(text))


def holds(whole: WordKey, part: WordKey) -> bool:
    return any(whole[start : start + len(part)] == part for start in range(len(whole) - len(part) + 1))


class Words:
    """One list."""

    def __init__(self, listed: str) -> None:
        self.keys = list(dict.fromkeys(map(key, listed.split(","))))

    def __contains__(self, found: WordKey) -> bool:
        return found in self.keys

    def within(self, found: WordKey) -> bool:
        return any(holds(found, own) for own in self.keys)


def _named(lists: dict[str, str]) -> dict[str, Words]:
    return {name: Words(listed) for name, listed in lists.items()}


HEADERS, VALUES, SIDES = _named(_LISTS["headers"]), _named(_LISTS["values"]), _named(_LISTS["sides"])
PAYING, WORTH, WORKING = (Words(_LISTS[name]) for name in ("paying", "worth", "working"))
NOUNS, SPANS = _named(_LISTS["nouns"]), _named(_LISTS["spans"])
FLOWS = {direction: _named(lists) for direction, lists in _LISTS["flows"].items()}
SYNONYMS = [Words(listed) for listed in _LISTS["synonyms"]]
PEOPLE = next(words for words in SYNONYMS if key("people") in words)
EQUIVALENTS = [Words(listed) for listed in _LISTS["equivalents"]]
TRADES = [Words(listed) for listed in _LISTS["trades"]]
_NARROWER = [(Words(general), Words(listed)) for general, listed in _LISTS["narrower"].items()]
_OPPOSITES = [(Words(one), Words(other)) for one, other in _LISTS["opposites"].items()]
STAND_INS: dict[WordKey, str] = {key(word): term for word, term in _LISTS["stand-ins"].items()}
PHRASES: dict[tuple[str, ...], str] = {
    tuple(tokens(variant)): usual
    for usual, variants in _LISTS["phrases"].items()
    for variant in variants.split(",")
}
_REWORDINGS, _ABBREVIATIONS = (
    {
        re.compile(pattern.replace("<month>", _MONTH), re.IGNORECASE): usual
        for pattern, usual in _LISTS[name].items()
    }
    for name in ("rewordings", "abbreviations")
)
_PARAPHRASES, _GUESSES = (
    {re.compile(pattern, re.IGNORECASE): others.split(",") for pattern, others in _LISTS[name].items()}
    for name in ("paraphrases", "guesses")
)
CONVERSIONS = [(Words(wanted), Words(own), factor) for wanted, (own, factor) in _LISTS["conversions"].items()]
DAYS = {key(day): frozenset([number]) for number, day in enumerate(WEEKDAYS)}
"""The days of the week that some words choose. With none, they ask which."""
DAYS |= {
    key("weekend"): frozenset([5, 6]),
    key("weekday"): frozenset(range(5)),
    key("day of the week"): frozenset(),
}
HARMLESS = frozenset(_LISTS["harmless"].split())
TELLING = Words(_LISTS["telling"])
CURRENCY_NAMES = _named(_LISTS["currencies"])
OPERATING: list[str] = _LISTS["operating"].split()
IDLE = frozenset(word + ending for word in _LISTS["idle"].split() for ending in ("", "s")) | STOP


def _replaced(text: str, patterns: dict[re.Pattern[str], str]) -> str:
    for pattern, usual in patterns.items():
        text = pattern.sub(usual, text)
    return text.strip()


def reworded(question: str) -> str:
    return _replaced(_replaced(question, _ABBREVIATIONS), _REWORDINGS)


def paraphrased(question: str) -> Iterator[tuple[str, str]]:
    """The question in other words, each with the words that were only guessed at."""
    for pattern, others in (_PARAPHRASES | _GUESSES).items():
        if found := pattern.search(question):
            guessed = found[0].strip() if pattern in _GUESSES else ""
            yield from ((pattern.sub(other.strip(), question), guessed) for other in others)


def spelt_out(header: str) -> str:
    """`AccDep` is accumulated depreciation."""
    return _replaced(re.sub(r"(?<=[a-z]{2})(?=[A-Z])|_", " ", header), _ABBREVIATIONS)


def _codes_by_name(listed: str) -> dict[WordKey, list[str]]:
    entries = (re.findall(r"((?:[A-Z]+ )+)(.+)", entry)[0] for entry in listed.split(","))
    return {key(name): codes.lower().split() for codes, name in entries}


_CODES = [(Words(headers), _codes_by_name(listed)) for headers, listed in _LISTS["codes"].items()]


def codes_of(place: WordKey, header: WordKey) -> list[str]:
    """How a column of countries or states may write one."""
    names = (place, *alike(place, EQUIVALENTS))
    tables = (table for headers, table in _CODES if headers.within(header))
    return [code for table in tables for name in names for code in table.get(name, [])]


def is_a_place(found: WordKey) -> bool:
    is_a_region = bool(found) and all((word,) in VALUES["region"] for word in found)
    return is_a_region or any(codes_of(found, headers.keys[0]) for headers, _ in _CODES)


def narrower(found: WordKey) -> list[WordKey]:
    return [other for general, others in _NARROWER if found in general for other in others.keys]


def opposites(found: WordKey) -> list[WordKey]:
    pairs = (pair for sides in _OPPOSITES for pair in (sides, sides[::-1]))
    return [other for own, others in pairs if found in own for other in others.keys]


def alike(found: WordKey, lists: Iterable[Words]) -> list[WordKey]:
    """The other keys of the lists that have this one."""
    return [other for words in lists if found in words for other in words.keys if other != found]
