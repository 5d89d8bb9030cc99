"""A question as words and marks, in each way that a list lets it be read.

A mark is a capital and a number, such as `V3`, so that patterns can tell values from columns, and so that the reader
of questions takes no word of a name for an operation.
"""

import heapq
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ltmm.answering.language.glossary import Term
from ltmm.answering.language.words import ORDINARY, STOP, stem, tokens
from ltmm.answering.question import cues
from ltmm.answering.question.timing import COUNTS
from ltmm.answering.records.columns import Amounts, Column, Labels, currency_in, squashed
from ltmm.answering.records.conditions import Condition, OneOf
from ltmm.answering.records.senses import Aggregate, Flow, Lexicon, Noun, Option, Sense, Span
from ltmm.answering.records.timeline import Timeline
from ltmm.answering.records.words import IDLE, JOINING, PHRASES, REWORDINGS, key, key_of
from ltmm.quantities.amounts import SCALE, Amount, prose_amounts
from ltmm.quantities.phrases import Phrase, phrases
from ltmm.quantities.units import scale_of

_LETTERS = {
    "V": Condition,
    "C": Labels,
    "N": Amounts | Term,
    "F": Flow,
    "D": Timeline,
    "R": Noun,
    "S": Span,
    "A": Aggregate,
    "X": Amount,
}
MARK = re.compile(r"\b[A-Z]\d+\b")
_LONGEST_NAME, _MOST_READINGS, _SHORTEST_MISSPELLING = 8, 48, 5
_IDLE, _OF_THE_TITLE = 0.5, 0.48
_WORD = re.compile(r"[#$€£]?[^\W_](?:\S*[^\W_])?")
_COMPARING = re.compile(rf"(?:{cues.MORE.pattern}|{cues.LESS.pattern}|than|exceed\w*|least|most|between)$")
_NUMBER = re.compile(rf"(\d[\d,]*(?:\.\d+)?)({SCALE})?")
# Words that the patterns of `phrasing`, `reading` and the reader of questions give a meaning.
_OPERATING = re.compile(
    "|".join(cue.pattern for cue in cues.ALL if cue is not cues.OTHER_ARITHMETIC)
    + rf"|{cues.SHARE}|{cues.IN_POINTS.pattern}|ratio|multiple|plus|minus|divided|gap|spread|between|median|weighted"
    "|excluding|not|never|netting|before|after|since|until|thru|last|past|latest|earliest|first|second|third|recent"
    "|prior|previous|preceding|earlier|ago|start|beginning|same|positive|negative|count|miss(?:ed)?|bottom|rate"
    "|overspen[dt]|underspen[dt]|onwards?|absolute|terms|ten|twenty|nine|whose|often|fast|quickly|rapidly|pace|far|" + "|".join(COUNTS)
)


@dataclass(eq=False)
class Legend:
    """What the marks of a question, and of those that it follows up, stand for."""

    senses: list[Sense] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    periods: list[Phrase] = field(default_factory=list)

    def mark(self, sense: Sense, words: str = "") -> str:
        if isinstance(sense, str):
            return sense
        self.senses.append(sense)
        self.words.append(words)
        letter = next(letter for letter, kind in _LETTERS.items() if isinstance(sense, kind))  # type: ignore[arg-type]
        return f"{letter}{len(self.senses) - 1}"

    def period(self, phrase: Phrase) -> str:
        self.periods.append(phrase)
        return f"@p{len(self.periods) - 1}"

    def __getitem__(self, mark: str) -> Sense:
        return self.senses[int(mark[1:])]

    def said(self, token: str) -> str:
        return self.words[int(token[1:])] if MARK.fullmatch(token) else token.replace("_", " ")

    def copy(self) -> "Legend":
        return Legend(list(self.senses), list(self.words), list(self.periods))


class Piece(NamedTuple):
    """Some words, and what they may mean. With no options, nothing explains them."""

    words: str
    options: list[Option]


class Marked(NamedTuple):
    text: str
    weight: float
    """1 for the likeliest sense of every word."""
    doubts: tuple[str, ...] = ()


def _as_is(words: str, prior: float = 1.0) -> Piece:
    return Piece(words, [Option(words, prior)])


class Marker:
    def __init__(self, lexicon: Lexicon, legend: Legend, common: frozenset[str]) -> None:
        self.lexicon, self.ledger, self.legend, self.common = lexicon, lexicon.ledger, legend, common
        self.capitals: set[str] = set()

    def _literals(self, text: str) -> Iterator[tuple[int, int, Piece]]:
        """Identifiers, and names with digits or a month in them, which tokens and periods would tear apart."""
        words, dated, position = list(_WORD.finditer(text)), phrases(text), 0
        while position < len(words):
            start, before = words[position].start(), [word[0].lower() for word in words[:position][-2:]]
            for last in reversed(words[position : position + _LONGEST_NAME]):
                written = re.sub(r"['’]s$", "", text[start : last.end()])
                end = start + len(written)
                periods = [one for one in dated if one.start < end and one.end > start]
                is_period = any(one.start <= start and one.end >= end for one in periods)
                is_amount = _NUMBER.fullmatch(written.lstrip("$€£")) and (
                    not written.isdigit() or _COMPARING.search(" ".join(before)) or before[-1:] == ["top"]
                )
                is_torn = periods or re.search(r"\d", written)
                options = [
                    Option(OneOf(column, frozenset([code])), 1.0)
                    for column in self.ledger.labels
                    if (is_torn or not column.is_indexed)
                    and (code := column.by_letters.get(squashed(written))) is not None
                    and not is_amount
                    and (not (is_period or len(written) < 3) or set(key(" ".join(before))) & set(column.key))
                ]
                if options:
                    yield start, last.end(), Piece(written, options)
                    position = words.index(last)
                    break
            position += 1

    def _is_a_year(self, phrase: Phrase, text: str) -> bool:
        """`Over 2000` is a threshold, unless the list has that year."""
        years = (range(one.first.item().year - 1, one.last.item().year + 2) for one in self.ledger.timelines)
        is_compared = _COMPARING.search(text[: phrase.start].lower().strip())
        return not (phrase.is_bare_year and is_compared) or any(phrase.year in own for own in years)

    def _cut(self, text: str) -> Iterator[Piece | str]:
        """Literals, amounts and periods as pieces, and the tokens between them."""
        found: dict[tuple[int, int], Piece] = {}

        def blanked() -> str:
            return "".join("|" if any(a <= n < b for a, b in found) else own for n, own in enumerate(text))

        found |= {(start, end): piece for start, end, piece in self._literals(text)}
        for start, end, amount in prose_amounts(blanked()):
            if amount.currency or amount.percent or amount.scale > 1:
                found[start, end] = Piece(text[start:end], [Option(amount, 1.0)])
        for phrase in phrases(blanked()):
            if self._is_a_year(phrase, text):
                # One piece of text may name several periods.
                others = found.get((phrase.start, phrase.end), Piece("", [])).words
                found[phrase.start, phrase.end] = _as_is(f"{others} {self.legend.period(phrase)}".strip())
        position = 0
        for (start, end), piece in sorted(found.items(), key=lambda item: item[0]):
            yield from tokens(text[position:start])
            yield piece
            position = end
        yield from tokens(text[position:])

    def _plain(self, word: str) -> Iterator[Option]:
        """What a word means in any list."""
        if number := _NUMBER.fullmatch(word):
            is_count = word.isdigit() and len(word) < 3
            amount = Amount(number[1].replace(",", ""), scale=scale_of(number[2] or ""))
            yield Option(word if is_count else amount, 1.0 if is_count else _IDLE)
        elif not word[0].isalnum() and not currency_in(word):
            yield Option(word, 1.0)
        elif _OPERATING.fullmatch(word) or word in STOP or word == "total":
            yield Option(word, 1.05)
        elif currency_in(word) or word == "pounds":
            yield Option(Amount("", currency=currency_in(word) or "£"), _IDLE)
        elif word in IDLE:
            yield Option(word, _IDLE)
        elif stem(word) in self.ledger.title:
            yield Option("", _OF_THE_TITLE)
            yield Option(Noun(), _OF_THE_TITLE * 0.8)

    def _weighted(self, option: Option, words: Sequence[str]) -> Option:
        """A capital speaks for a value, and its lack against one that is also an everyday word."""
        if not isinstance(option.sense, OneOf):
            return option
        is_everyday = len(words) == 1 and (words[0] in IDLE or len(words[0]) < 3)
        if self.capitals.intersection(words):
            return option._replace(prior=option.prior * (1.6 if is_everyday else 1.3))
        is_measure = any(isinstance(one.sense, Amounts | Flow) for one in self.lexicon.options(words))
        is_party = not any(option.sense.column.says(role) for role in ("category", "status"))
        is_unlikely = words[0] in STOP or (is_measure and is_party and option.sense.column is not self.ledger.metric)
        return option._replace(prior=option.prior * (0.5 if is_unlikely and len(words) == 1 else 1))

    def _options(self, words: Sequence[str]) -> list[Option]:
        is_whole = len(words) == 1 or not ({words[0], words[-1]} & JOINING or not words[-1][0].isalnum())
        found = self.lexicon.options(words, bool(self.capitals.intersection(words))) if is_whole and (words[0][0].isalnum() or len(words) == 1) else []
        if len(words) == 1 and currency_in(words[0]) and not words[0].isalnum():
            found = self.lexicon.options([{"$": "usd", "€": "eur", "£": "gbp"}.get(words[0], words[0])])
        if words[0] in STOP and len(words) == 1 and words[0] not in self.capitals:
            found = []
        options = [self._weighted(option, words) for option in found]
        if (usual := PHRASES.get(tuple(words))) is not None:
            options.append(Option(usual, 1.05))
        return options + (list(self._plain(words[0])) if len(words) == 1 else [])

    def _respelt(self, word: str) -> list[Option]:
        """The options of the one word of the list that an unknown word is a letter away from."""
        if len(word) < _SHORTEST_MISSPELLING or not word.isalpha() or word in self.common or word in ORDINARY:
            return []
        known = {own for column in self.ledger.labels for own in column.by_stem if own[0] == word[0]}
        known |= {own for column in self.ledger.columns for own in column.key if own[0] == word[0]}
        near = process.extract(stem(word), sorted(known), scorer=OSA.distance, score_cutoff=1)
        options = self._options([near[0][0]]) if len(near) == 1 else []
        return [option._replace(doubt=f"“{word}” was read as a misspelling") for option in options]

    def _pieces(self, words: list[str]) -> Iterator[Piece]:
        """From the left, each as long as it can be."""
        start = 0
        while start < len(words):
            for end in range(min(start + _LONGEST_NAME, len(words)), start, -1):
                if options := self._options(words[start:end]):
                    break
            yield Piece(" ".join(words[start:end]), options or self._respelt(words[start]))
            start = end

    def pieces(self, text: str) -> list[Piece]:
        """Of one sentence."""
        for wording, usual in REWORDINGS.items():
            text = wording.sub(usual, text)
        written = [word for word in _WORD.findall(text)[1:] if word != "I" and not word.islower()]
        self.capitals = set(tokens(" ".join(written + re.findall(r"^[A-Z]{2,}\b", text))))
        self.capitals -= {word for word in STOP if not re.search(rf"\b{word.upper()}\b", text)} | {"i"}
        found: list[Piece] = []
        words: list[str] = []
        for one in self._cut(text):
            if isinstance(one, str):
                words.append(one)
            else:
                found += [*self._pieces(words), one]
                words = []
        found += self._pieces(words)
        is_dated = any(piece.words[0] == "@" or piece.words in ("when", "month", "year") for piece in found)
        padded = [_as_is(""), *found, _as_is("")]
        return [_in_context(*padded[n : n + 3], is_dated) for n in range(len(found))]


def _names(piece: Piece, column: Column) -> bool:
    """`Account` names the column of account numbers, and that of their names."""
    senses = (option.sense for option in piece.options)
    return any(sense is column or (isinstance(sense, Noun) and sense.column is column) for sense in senses)


def _in_context(before: Piece, piece: Piece, after: Piece, is_dated: bool) -> Piece:
    def has(other: Piece, kind: type) -> bool:
        return any(isinstance(option.sense, kind) for option in other.options)

    def weight(sense: Sense) -> float:
        if isinstance(sense, Amount):
            return 4.0 if sense.digits and _COMPARING.search(before.words) else 1.0
        if isinstance(sense, Timeline):
            return 1.4 if is_dated and not has(piece, Noun) else 0.5
        if isinstance(sense, Labels):
            neighbours = (option.sense for other in (before, after) for option in other.options)
            is_header = any(isinstance(other, OneOf) and other.column is sense for other in neighbours)
            return 1.5 if is_header or before.words in ("which", "what") else 1.0
        if not isinstance(sense, OneOf):
            return 1.0
        if _names(before, sense.column) or _names(after, sense.column):
            return 2.5
        if sense.column.says("status"):
            return 1.4 if has(after, Noun) or before.words in ("is", "are", "been") else 1.0
        is_object = before.words == "on" or (has(after, Flow) and before.words not in ("did", "does", "has"))
        is_subject = before.words in ("did", "does", "has", "in", "by")
        is_category = sense.column.says("category")
        return 1.3 if (is_object and is_category) or (is_subject and not is_category) else 1.0

    best: dict[Sense, Option] = {}
    weighted = (option._replace(prior=option.prior * weight(option.sense)) for option in piece.options)
    for option in sorted(weighted, key=lambda option: -option.prior):
        best.setdefault(option.sense, option)
    return piece._replace(options=list(best.values()))


def markings(pieces: Sequence[Piece], legend: Legend) -> list[Marked]:
    """Likeliest first."""
    found = [Marked("", 1.0)]
    for piece in pieces:
        marks = [(legend.mark(option.sense, piece.words), option) for option in piece.options]
        longer = (
            Marked(
                f"{one.text} {mark}".strip(),
                one.weight * option.prior / piece.options[0].prior,
                one.doubts + (option.doubt,) * bool(option.doubt),
            )
            for one in found
            for mark, option in marks
        )
        found = heapq.nlargest(_MOST_READINGS, longer, key=lambda one: one.weight)
    return found
