"""A question of several sentences as one run of pieces."""

import re

from ltmm.answering.question.marking import SENTENCE_END
from ltmm.answering.records.conditions import OneOf
from ltmm.answering.records.marking import Marker
from ltmm.answering.records.neighbours import Piece
from ltmm.answering.records.senses import Meaning
from ltmm.answering.records.words import reworded

_ASKING = re.compile(
    r"\?$|^(?:what|how|which|who|give|tell|show|calculate|compute|sum|add|count|total|find)\b", re.I
)
_ABBREVIATED = re.compile(r"\. (?=[a-z\d])")
_EMPTY = re.compile(r"(?:what|how much) is (?:it|that)\W*", re.IGNORECASE)
_OPENER = re.compile(r"^[^\d:]{1,40}: (?=wh|how|did|is|was)", re.IGNORECASE)
_AUXILIARIES = ("did", "do", "does", "has", "have")
_RESTRICTING = frozenset(["excluding", "not", "only", "just", "including", "netting", "use", "using"])
_POINTS_BACK = re.compile(r"\b(?:it|its|they|them|their|that|those|there|then)\b", re.IGNORECASE)


def _sets_the_scene(pieces: list[Piece]) -> bool:
    """Whether it has words that the list cannot explain, and none that would restrict the question."""
    words = {option.sense for piece in pieces for option in piece.options if isinstance(option.sense, str)}
    return not all(piece.options for piece in pieces) and words.isdisjoint(_RESTRICTING)


def _lent(scene: list[Piece], asked: list[Piece], sentence: str) -> list[Piece]:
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


def _with_a_verb(pieces: list[Piece]) -> list[Piece]:
    """In `what did we squander on travel?`, one unknown verb leaves a guess. An unknown noun never does."""
    unknown = [position for position, piece in enumerate(pieces) if not piece.options]
    if len(unknown) != 1 or not any(piece.has(OneOf) for piece in pieces):
        return pieces
    before, verb, after = pieces[: unknown[0]], pieces[unknown[0]], pieces[unknown[0] + 1 :]
    has_a_subject = len(before) > 1 and (before[-1].words == "we" or before[-1].has(OneOf))
    if not (has_a_subject and before[-2].words in _AUXILIARIES and verb.words.isalpha()):
        return pieces
    return [*before, verb._replace(options=[Meaning("", 1.0, f"“{verb.words}” was not understood")]), *after]


def pieces_of(text: str, marker: Marker) -> list[Piece]:
    """Those of the sentence that asks come first."""
    text = _ABBREVIATED.sub(" ", text)
    opener = _OPENER.match(text)
    parts = [opener[0].strip(": "), text[opener.end() :]] if opener else [text]
    sentences = [reworded(sentence.strip()) for part in parts for sentence in SENTENCE_END.split(part)]
    sentences = [one for one in sentences if one and not _EMPTY.fullmatch(one)] or sentences[:1]
    asking = [sentence for sentence in sentences if _ASKING.search(sentence)] or sentences[-1:]
    found = [piece for sentence in asking for piece in _with_a_verb(marker.pieces(sentence))]
    for sentence in sentences:
        if sentence not in asking:
            pieces = marker.pieces(sentence)
            is_scene = _sets_the_scene(pieces)
            lent = _lent(pieces, found, sentence) if is_scene else pieces
            # `We hired a new firm. What did they bill?` is not about all the rows.
            is_needed = is_scene and not lent and _POINTS_BACK.search(" ".join(asking).replace(" that ", " "))
            found += pieces if is_needed else lent
    return found
