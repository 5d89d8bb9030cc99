"""Initials and clipped words, in a question or in a workbook, as the other one writes them."""

import re
from collections.abc import Iterable

from ltmm.answering.books.series import Book
from ltmm.answering.books.words import HEADS_OF_PARTS
from ltmm.answering.finder.lines import content
from ltmm.answering.finder.model import bundled_finder
from ltmm.answering.language.glossary import standard_glossary
from ltmm.answering.language.words import ORDINARY, STOP, stem, tokens
from ltmm.answering.question import cues

WORD = re.compile(r"[^\W\d_]+")
_CAPITALS = re.compile(r"\b[A-Z]{2,6}\b|\b[A-Z]&[A-Z]\b")
_GROSS_MARGIN = re.compile(r"\bG[PM] ?%|\bGM\b")
# Shorter beginnings start unrelated words.
_SHORTEST_CLIPPING, _LEAST_CLIPPED = 4, 2


def _initials(words: Iterable[str]) -> str:
    return "".join(word[0] for word in words if word.lower() not in STOP).upper()


def _labels(book: Book) -> set[str]:
    return {one.label for one in book.series} | set(book.parts)


def _is_new(words: str, book: Book) -> bool:
    return not (content(words) <= book.by_word.keys() or standard_glossary().named(words))


def _spelled_out(text: str, book: Book) -> str:
    """`GOP` for the row `Gross operating profit`."""
    for acronym in _CAPITALS.findall(text):
        if _is_new(acronym, book) and tokens(acronym) == [acronym.lower()]:
            letters = acronym.replace("&", "")
            meant = {content(one): one for one in _labels(book) if _initials(WORD.findall(one)) == letters}
            text = re.sub(rf"\b{acronym}\b", meant.popitem()[1].lower(), text) if len(meant) == 1 else text
    return _GROSS_MARGIN.sub("gross margin", text) if content("gp gm").isdisjoint(book.by_word) else text


def _as_initials(text: str, book: Book) -> str:
    """`Professional indemnity` for the row `PI insurance`. Names in capitals have no initials."""
    labels = (one for one in _labels(book) if not one.isupper() or len(WORD.findall(one)) == 1)
    acronyms = {one for label in labels for one in _CAPITALS.findall(label) if one.isalpha() and content(one)}
    for acronym in sorted(acronyms, key=lambda one: (-len(one), one)):
        for said in re.findall(rf"(?i)\b{'[a-z]{2,}[ -](?:(?:of|and) )?'.join(acronym)}[a-z]{{2,}}", text):
            words = WORD.findall(said.lower())
            is_telling = len(acronym) > 2 or (ORDINARY | cues.WORDS).isdisjoint(words)
            is_own = len(acronym) == 2 and any(stem(word) in book.by_word for word in words)
            if _initials(words) == acronym and is_telling and not is_own and _is_new(said, book):
                text = text.replace(said, acronym)
    return text


def _is_clipped(short: str, long: str) -> bool:
    """`Rent` is a word of its own, and no `rental`."""
    root = short.removesuffix("s")
    is_a_start = long.startswith(root) and len(long) - len(short) >= _LEAST_CLIPPED
    return len(root) >= _SHORTEST_CLIPPING and is_a_start and short not in bundled_finder().common


def _with_clippings(text: str, book: Book) -> str:
    """`Geotech` for `Geotechnical`, and `maintenance` for `Vehicle maint`."""
    own = {word for label in _labels(book) for word in WORD.findall(label.lower()) if stem(word)}

    def in_own_form(match: re.Match[str]) -> str:
        word = match[0].lower()
        if word in ORDINARY or word in STOP or word in cues.WORDS or not _is_new(word, book):
            return match[0]
        if stem(word) in HEADS_OF_PARTS:
            return match[0]  # A clinic is no `clinician`.
        meant = {stem(one): one for one in sorted(own) if _is_clipped(word, one) or _is_clipped(one, word)}
        return meant.popitem()[1] if len(meant) == 1 else match[0]

    return WORD.sub(in_own_form, text)


def with_short_forms(text: str, book: Book) -> str:
    return _with_clippings(_as_initials(_spelled_out(text, book), book), book)
