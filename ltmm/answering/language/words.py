"""Text as tokens and stems, the same for a question and for a report."""

import re
import threading
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import Stemmer
import yaml

_LISTS = yaml.load(Path(__file__).with_name("words.yaml").read_bytes(), yaml.CSafeLoader)
_SPELLINGS = {
    variant.strip(): usual
    for usual, variants in _LISTS["spellings"].items()
    for variant in variants.split(",")
}
_REWORDINGS = {re.compile(wording, re.IGNORECASE): usual for wording, usual in _LISTS["rewordings"].items()}
_LONGEST_SPELLING = max(len(variant.split()) for variant in _SPELLINGS)
_SPELLING_STARTS = {variant.split()[0] for variant in _SPELLINGS}
_DOTTED = re.compile(r"\b(?:[a-z]\.){2,}|\bu\.[sk]\b")
_POSSESSIVE = re.compile(r"['’]s\b")
_TOKEN = re.compile(
    r"@[a-z]\d+"  # A question's mark for a period or a company.
    r"|\d+(?:,\d{3})*(?:\.\d+)?(?![^\W_])"
    r"|[^\W_]{1,3}&[^\W_]\b|[^\W_]+"
    r"|(?<![\w%])[-−–](?!\w)|[%$€£+*×÷/()\[\],:;=#]"
)
_SYMBOLS = {"−": "-", "–": "-", "×": "*", "÷": "/", "%": "percent"}
_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


def reworded(question: str) -> str:
    for wording, usual in _REWORDINGS.items():
        question = wording.sub(usual, question)
    return question


def tokens(text: str) -> list[str]:
    """Lower-case words, numbers and signs, with abbreviations in their usual spelling."""
    text = _DOTTED.sub(lambda dotted: dotted[0].replace(".", "") + " ", text.lower())
    found = [_SYMBOLS.get(token, token) for token in _TOKEN.findall(_POSSESSIVE.sub("", text))]
    spelled: list[str] = []
    position = 0
    while position < len(found):
        usual, length = found[position], 1
        if usual in _SPELLING_STARTS:
            for size in range(_LONGEST_SPELLING, 0, -1):
                if (phrase := " ".join(found[position : position + size])) in _SPELLINGS:
                    usual, length = _SPELLINGS[phrase], size
                    break
        spelled += usual.split()
        position += length
    return spelled


STOP = frozenset(_LISTS["stop"].split())


@lru_cache(maxsize=2**17)
def stem(token: str) -> str:
    """Empty for a sign or a stop word."""
    if token in STOP or not token[0].isalnum():
        return ""
    with _stemmer_lock:
        return _stemmer.stemWord(token)


def stems(found: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(stem, found)))


@lru_cache(maxsize=2**15)
def stems_of(text: str) -> tuple[str, ...]:
    return stems(tokens(text))


NEUTRAL = frozenset(stems_of(_LISTS["neutral"]))
ORDINARY = frozenset(_LISTS["ordinary"].split()) | frozenset(_LISTS["neutral"].split())
"""As tokens, since `earned` is an everyday word and `earnings` is not."""
PLACES = frozenset(stems_of(_LISTS["places"]))
