"""A question's words as pieces with their possible senses, and those as marked texts."""

import heapq
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ltmm.answering.language.words import ORDINARY, STOP, stem, tokens
from ltmm.answering.question import cues
from ltmm.answering.records.columns import AmountColumn, currency_in, currency_named, squashed
from ltmm.answering.records.conditions import OneOf
from ltmm.answering.records.dating import NUMBERED_PERIOD, numbered_period
from ltmm.answering.records.legend import Legend
from ltmm.answering.records.neighbours import Mood, QuestionPiece, in_context
from ltmm.answering.records.patterns import COMPARING, NUMBERS
from ltmm.answering.records.senses import Flow, Lexicon, Meaning, Noun
from ltmm.answering.records.timeline import as_date
from ltmm.answering.records.words import (
    FLOWS,
    HARMLESS,
    IDLE,
    JOINING,
    OPERATING,
    PHRASES,
    SYNONYMS,
    alike,
    holds,
    key,
)
from ltmm.quantities.amounts import SCALE, Amount, prose_amounts
from ltmm.quantities.phrases import Phrase, phrases
from ltmm.quantities.units import scale_of

_LONGEST_NAME, _MOST_READINGS, _SHORTEST_MISSPELLING, _SHORTEST_CLIPPING = 8, 48, 5, 4
# As the priors of `senses`: a word of operations, an idle one, a word of the title, and that as a row's noun.
_USUAL, _IDLE, _OF_THE_TITLE, _A_ROW = 1.05, 0.5, 0.48, 0.38
# Factors for a value: with a capital, an everyday word with a capital, a word for money without one.
_CAPITAL, _TELLING_CAPITAL, _NO_CAPITAL = 1.3, 1.6, 0.5
_WORD = re.compile(r"[#$€£]?[^\W_](?:\S*[^\W_])?")
_OF_ROWS = re.compile(r"^(?:is|was|has|are|were)\b|\b(?:how many|number of|count)\b", re.IGNORECASE)
_NUMBER = re.compile(rf"(\d[\d,]*(?:\.\d+)?)({SCALE})?")
# Words to which the patterns over marked text give a meaning.
_OPERATING = re.compile(
    "|".join(cue.pattern for cue in cues.ALL if cue is not cues.OTHER_ARITHMETIC)
    + "|".join(["", cues.SHARE, cues.IN_POINTS.pattern, *NUMBERS, *OPERATING])
)


class Marked(NamedTuple):
    text: str
    weight: float
    """1 for the likeliest sense of every word."""
    doubts: tuple[str, ...] = ()


def _as_is(words: str, prior: float = 1.0) -> QuestionPiece:
    return QuestionPiece(words, [Meaning(words, prior)])


def _is_clipped(short: str, long: str) -> bool:
    return len(long) - 3 > len(short) >= _SHORTEST_CLIPPING and long.startswith(short)


class Marker:
    def __init__(self, lexicon: Lexicon, legend: Legend, common: frozenset[str]) -> None:
        self.lexicon, self.ledger, self.legend, self.common = lexicon, lexicon.ledger, legend, common
        self.capitals: set[str] = set()

    def _literals(self, text: str) -> Iterator[tuple[int, int, QuestionPiece]]:
        """Identifiers, and names with digits or a month, which tokens and periods would tear apart."""
        words, dated, position = list(_WORD.finditer(text)), phrases(text), 0
        while position < len(words):
            start, before = words[position].start(), [word[0].lower() for word in words[:position][-2:]]
            for last in reversed(words[position : position + _LONGEST_NAME]):
                written = re.sub(r"['’]s$", "", text[start : last.end()])
                end = start + len(written)
                periods = [one for one in dated if one.start < end and one.end > start]
                is_period = any(one.start <= start and one.end >= end for one in periods)
                is_amount = _NUMBER.fullmatch(written.lstrip("$€£")) and (
                    not written.isdigit() or COMPARING.search(" ".join(before)) or before[-1:] == ["top"]
                )
                beside = key(" ".join([*before, *text[end:].split()[:1]]))
                is_torn = periods or re.search(r"\d", written)
                options = [
                    Meaning(OneOf(column, frozenset([code])), 1.0)
                    for column in self.ledger.labels
                    if (is_torn or not column.is_indexed)
                    and (code := column.by_letters.get(squashed(written))) is not None
                    and not is_amount
                    and (not (is_period or len(written) < 3) or set(beside).intersection(column.key))
                ]
                if options:
                    yield start, last.end(), QuestionPiece(written, options)
                    position = words.index(last)
                    break
            position += 1

    def _is_a_year(self, phrase: Phrase, text: str) -> bool:
        """`Over 2000` is a threshold, unless the list has that year."""
        years = (
            range(as_date(one.first).year - 1, as_date(one.last).year + 2) for one in self.ledger.timelines
        )
        is_compared = COMPARING.search(text[: phrase.start].lower().strip())
        return not (phrase.is_bare_year and is_compared) or any(phrase.year in own for own in years)

    def _cut(self, text: str) -> Iterator[QuestionPiece | str]:
        """Literals, amounts and periods as pieces, and the tokens between them."""
        found: dict[tuple[int, int], QuestionPiece] = {}

        def blanked() -> str:
            return "".join("|" if any(a <= n < b for a, b in found) else own for n, own in enumerate(text))

        for start, end, amounts in self.ledger.ageing.named(text) if self.ledger.ageing else []:
            found[start, end] = QuestionPiece(text[start:end], [Meaning(amounts, 1.0)])
        found |= {(start, end): piece for start, end, piece in self._literals(blanked())}
        for start, end, amount in prose_amounts(blanked()):
            if amount.currency or amount.percent or amount.scale > 1:
                found[start, end] = QuestionPiece(text[start:end], [Meaning(amount, 1.0)])
        for match in NUMBERED_PERIOD.finditer(blanked()):
            found[match.span()] = _as_is(self.legend.period(numbered_period(match)))
        for phrase in phrases(blanked()):
            if self._is_a_year(phrase, text):
                # One piece of text may name several periods.
                others = found.get((phrase.start, phrase.end), QuestionPiece("", [])).words
                found[phrase.start, phrase.end] = _as_is(f"{others} {self.legend.period(phrase)}".strip())
        position = 0
        for (start, end), piece in sorted(found.items(), key=lambda item: item[0]):
            yield from tokens(text[position:start].replace("@", " at "))
            yield piece
            position = end
        yield from tokens(text[position:].replace("@", " at "))

    def _plain(self, word: str) -> Iterator[Meaning]:
        """What a word means in any list."""
        if number := _NUMBER.fullmatch(word):
            is_count = word.isdigit() and len(word) < 3
            amount = Amount(number[1].replace(",", ""), scale=scale_of(number[2] or ""))
            yield Meaning(word if is_count else amount, 1.0 if is_count else _IDLE)
        elif not word[0].isalnum() and not currency_in(word):
            yield Meaning(word, 1.0)
        elif word == "may" and word in self.capitals:
            yield Meaning(self.legend.period(Phrase(month=5)), _IDLE)
        elif _OPERATING.fullmatch(word) or word in STOP:
            yield Meaning(word, _USUAL)
        elif word in IDLE:
            yield Meaning(word, _IDLE)
        elif any(holds(self.ledger.title, own) for own in (key(word), *alike(key(word), SYNONYMS))):
            yield Meaning("", _OF_THE_TITLE)
            if not word.endswith("ed"):
                yield Meaning(Noun(), _A_ROW)

    def _weighted(self, option: Meaning, words: Sequence[str], others: list[Meaning]) -> Meaning:
        """A capital speaks for a value, and its lack against one that is also an everyday word."""
        if not isinstance(option.sense, OneOf):
            return option
        column, ledger = option.sense.column, self.ledger
        if self.capitals.intersection(words):
            is_everyday = len(words) == 1 and (words[0] in IDLE or len(words[0]) < 3)
            return option._replace(prior=option.prior * (_TELLING_CAPITAL if is_everyday else _CAPITAL))
        measures = [one for one in others if isinstance(one.sense, AmountColumn | Flow)]
        if not measures or len(words) > 1 or column in ledger.subjects or column.says("status"):
            return option
        # `Expenses` may be one type of transaction, or all that was spent.
        if column.says("type") and key(words[0]) in FLOWS["out"]["firm"]:
            return option._replace(prior=measures[0].prior)
        return option if column.says("category") else option._replace(prior=option.prior * _NO_CAPITAL)

    def _options(self, words: Sequence[str]) -> list[Meaning]:
        is_whole = len(words) == 1 or not ({words[0], words[-1]} & JOINING or not words[-1][0].isalnum())
        found = (
            self.lexicon.options(words, bool(self.capitals.intersection(words)))
            if is_whole and (words[0][0].isalnum() or len(words) == 1)
            else []
        )
        if len(words) == 1 and words[0] not in self.capitals and (words[0] in STOP or words[0] == "percent"):
            found = []
        options = [self._weighted(option, words, found) for option in found]
        if currency := currency_named(words):
            options.append(Meaning(Amount("", currency=currency), _IDLE))
        if (usual := PHRASES.get(tuple(words))) is not None:
            options.append(Meaning(usual, _USUAL))
        if len(words) == 1:
            return [*options, *self._plain(words[0])]
        return [*options, Meaning(" ".join(words), _IDLE)] if options and IDLE.issuperset(words) else options

    def _respelt(self, word: str) -> list[Meaning]:
        """The options of the one word of the list that an unknown word is short for, or nearly is."""
        if word.endswith("s") and word in self.capitals and (options := self._options([word[:-1]])):
            return options  # `POs`, whose plural no stemmer knows.
        if len(word) < _SHORTEST_CLIPPING or not word.isalpha() or word in ORDINARY:
            return []
        headers = {own for column in self.ledger.columns for own in column.key if own[0] == word[0]}
        known = headers | {
            own for column in self.ledger.labels for own in column.by_stem if own[0] == word[0]
        }
        # A question says `tech` for a value's `Technology`, and a header has `Comps` for `complimentary`.
        near = {own for own in known if _is_clipped(word, own)}
        near |= {own for own in headers if own not in self.common and _is_clipped(own, word)}
        if len(word) >= _SHORTEST_MISSPELLING and word not in self.common:
            found = process.extract(stem(word), sorted(known), scorer=OSA.distance, score_cutoff=1)
            near = {own for own, *_ in found} or near
        options = self._options(list(near)) if len(near) == 1 else []
        return [option._replace(doubt=f"“{word}” was read as another spelling") for option in options]

    def _pieces(self, words: list[str]) -> Iterator[QuestionPiece]:
        """From the left, each as long as it can be."""
        start = 0
        while start < len(words):
            for end in range(min(start + _LONGEST_NAME, len(words)), start, -1):
                if (options := self._options(words[start:end])) or self.lexicon.lacks(words[start:end]):
                    break
            is_harmless = end == start + 1 and words[start] in HARMLESS - self.capitals
            if is_harmless and not options:
                options = [Meaning("", 1.0, is_passed_over=True)]
            elif is_harmless and all(
                isinstance(one.sense, OneOf) and one.sense.column.says("party") for one in options
            ):
                options.append(Meaning("", _IDLE))  # Vendors `supply`, and one is `Wax Supply`.
            elif not options and end == start + 1:
                options = self._respelt(words[start])
            yield QuestionPiece(" ".join(words[start:end]), options)
            start = end

    def pieces(self, text: str) -> list[QuestionPiece]:
        """Of one sentence."""
        written = [word for word in _WORD.findall(text)[1:] if word != "I" and not word.islower()]
        self.capitals = set(tokens(" ".join(written + re.findall(r"^[A-Z]{2,}\b", text))))
        self.capitals -= {word for word in STOP if not re.search(rf"\b{word.upper()}\b", text)} | {"i"}
        # Tokens spell `domestic` as they do the pronoun.
        self.capitals |= {"us"} if "domestic" in text.lower() else set()
        found: list[QuestionPiece] = []
        words: list[str] = []
        for one in self._cut(text):
            if isinstance(one, str):
                words.append(one)
            else:
                found += [*self._pieces(words), one]
                words = []
        found += self._pieces(words)
        is_dated = any(piece.words[0] == "@" or piece.words in ("when", "month", "year") for piece in found)
        mood = Mood(is_dated, bool(_OF_ROWS.search(text)))
        padded = [_as_is(""), *found, _as_is("")]
        around = zip(padded, found, padded[2:], strict=False)
        return [in_context(before, piece, after, self.ledger, mood) for before, piece, after in around]


def markings(pieces: Sequence[QuestionPiece], legend: Legend) -> list[Marked]:
    """Likeliest first."""
    found = [Marked("", 1.0)]
    for piece in pieces:
        marks = [(legend.mark(option.sense, piece.words), option) for option in piece.options]
        longer = (
            Marked(
                f"{one.text} {mark}".strip(),
                one.weight * option.prior / piece.options[0].prior,
                (*one.doubts, option.doubt) if option.doubt else one.doubts,
            )
            for one in found
            for mark, option in marks
        )
        found = heapq.nlargest(_MOST_READINGS, longer, key=lambda one: one.weight)
    return found
