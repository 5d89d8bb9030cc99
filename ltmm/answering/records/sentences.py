"""A question of several sentences as one run of pieces."""

import re

from ltmm.answering.question.marking import SENTENCE_END
from ltmm.answering.records.columns import AmountColumn
from ltmm.answering.records.conditions import OneOf
from ltmm.answering.records.marking import Marker
from ltmm.answering.records.neighbours import QuestionPiece
from ltmm.answering.records.senses import Flow, Meaning
from ltmm.answering.records.words import HEADERS, key, reworded

_ASKING = re.compile(
    r"\?$|^(?:what|how|which|who|give|tell|show|calculate|compute|sum|add|count|total|find)\b", re.I
)
_ABBREVIATED = re.compile(r"\. (?=[a-z\d])")
_EMPTY = re.compile(r"(?:what|how much) is (?:it|that)\W*", re.IGNORECASE)
_OPENER = re.compile(r"^[^\d:]{1,40}: (?=wh|how|did|is|was)", re.IGNORECASE)
_AUXILIARIES = ("did", "do", "does", "has", "have")
_BEFORE_A_VALUE = ("the", "our", "at", "in", "from", "to", "by", "for", "on")
_JOINING = ("and", "plus", "+", "less", "minus", "/")
_RESTRICTING = frozenset(["excluding", "not", "only", "just", "including", "netting", "use", "using"])
_POINTS_BACK = re.compile(r"\b(?:it|its|they|them|their|that|those|there|then)\b", re.IGNORECASE)


def _sets_the_scene(pieces: list[QuestionPiece]) -> bool:
    """Whether it has words that the list cannot explain, and none that would restrict the question."""
    words = {option.sense for piece in pieces for option in piece.options if isinstance(option.sense, str)}
    return not all(piece.options for piece in pieces) and words.isdisjoint(_RESTRICTING)


def _lent(scene: list[QuestionPiece], asked: list[QuestionPiece], sentence: str) -> list[QuestionPiece]:
    """The scene's periods, if the question has none, and the names that it writes with a capital."""
    is_dated = any(piece.words[0] == "@" for piece in asked)
    capitalised = " ".join(word.lower() for word in sentence.split()[1:] if not word.islower())
    kept = [
        piece
        for piece in scene
        if (piece.words[0] == "@" and not is_dated)
        or (piece.has(OneOf) and piece.words.lower() in capitalised)
    ]
    doubt = "a period or a name is taken from the background"
    return [piece._replace(options=[one._replace(doubt=doubt) for one in piece.options]) for piece in kept]


def _is_a_verb(before: list[QuestionPiece], word: str, after: list[QuestionPiece]) -> bool:
    """`What did we squander on travel?`, `Who clocked the most hours?`"""
    first, second = ["", *(piece.words for piece in before)][-2:]
    if first in _AUXILIARIES and (second == "we" or before[-1].has(OneOf)):
        return any(piece.has(OneOf) for piece in before + after)
    names_an_object = any(piece.has(OneOf) or piece.has(AmountColumn) for piece in after)
    is_asked = second == "who" or first == "which"
    return is_asked and word.endswith("ed") and names_an_object and after[0].words == "the"


def _is_a_class(before: list[QuestionPiece], word: str, after: list[QuestionPiece]) -> bool:
    """In `fees from private patients` and `billed to clients`, the noun chooses no rows."""
    if (
        key(word) in HEADERS["trading party"]
        and word.endswith("s")
        and before[-1].words in ("to", "from", "by")
    ):
        return True
    is_measured = any(piece.has(AmountColumn) or piece.has(Flow) for piece in before[:-1] + after)
    is_governed = len(before) > 1 and before[-2].words in _BEFORE_A_VALUE
    return is_measured and is_governed and before[-1].has(OneOf)


def _is_explained(after: list[QuestionPiece]) -> bool:
    """In `travel costs, airfare plus taxis`, the question says itself what it means."""
    words = [piece.words for piece in after]
    if "namely" in words[:3]:
        return True
    start = next((n for n, word in enumerate(words[:3]) if word in (",", "(", ":")), len(words))
    return any(
        word in _JOINING
        and all(one.has(OneOf) or one.has(AmountColumn) for one in (after[n - 1], after[n + 1]))
        for n, word in enumerate(words[:-1])
        if n > start
    )


def _with_a_guess(pieces: list[QuestionPiece], marker: Marker) -> list[QuestionPiece]:
    """One unknown word leaves a guess, if it is no name and stands where no measure or filter does."""
    unknown = [position for position, piece in enumerate(pieces) if not piece.options]
    if len(unknown) != 1:
        return pieces
    before, piece, after = pieces[: unknown[0]], pieces[unknown[0]], pieces[unknown[0] + 1 :]
    word = piece.words
    if not word.isalpha() or word in marker.capitals or marker.lexicon.glossary.named(word):
        return pieces
    is_spare = before and (_is_a_verb(before, word, after) or _is_a_class(before, word, after))
    if not (is_spare or _is_explained(after)):
        return pieces
    return [*before, piece._replace(options=[Meaning("", 1.0, f"“{word}” was not understood")]), *after]


def pieces_of(text: str, marker: Marker) -> list[QuestionPiece]:
    """Those of the sentence that asks come first."""
    text = _ABBREVIATED.sub(" ", text)
    opener = _OPENER.match(text)
    parts = [opener[0].strip(": "), text[opener.end() :]] if opener else [text]
    sentences = [reworded(sentence.strip()) for part in parts for sentence in SENTENCE_END.split(part)]
    sentences = [one for one in sentences if one and not _EMPTY.fullmatch(one)] or sentences[:1]
    asking = [sentence for sentence in sentences if _ASKING.search(sentence)] or sentences[-1:]
    found = [piece for sentence in asking for piece in _with_a_guess(marker.pieces(sentence), marker)]
    for sentence in sentences:
        if sentence not in asking:
            pieces = marker.pieces(sentence)
            is_scene = _sets_the_scene(pieces)
            lent = _lent(pieces, found, sentence) if is_scene else pieces
            # `We hired a new firm. What did they bill?` is not about all the rows.
            is_needed = is_scene and not lent and _POINTS_BACK.search(" ".join(asking).replace(" that ", " "))
            found += pieces if is_needed else lent
    return found
