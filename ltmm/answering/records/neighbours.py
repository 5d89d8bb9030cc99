"""How a word's neighbours change which of its senses is likeliest."""

from typing import NamedTuple

from ltmm.answering.records.columns import AmountColumn, Labels, ListColumn
from ltmm.answering.records.conditions import OneOf
from ltmm.answering.records.ledger import Ledger
from ltmm.answering.records.patterns import COMPARING, IS_SHARE, MOVES
from ltmm.answering.records.senses import Flow, Meaning, Noun, Sense
from ltmm.answering.records.timeline import TimeColumn
from ltmm.answering.records.words import HARMLESS, HEADERS, key
from ltmm.quantities.amounts import Amount

_DECISIVE, _LIKELY, _A_HEADERS_WORD, _UNLIKELY = 3.0, 1.4, 0.65, 0.4
_BEFORE_A_PERIOD = ("in", "on", "by", "before", "after", "between", "during", "since")
# Before the name of one who acts, as in `did Acme spend`.
_BEFORE_A_SUBJECT = ("did", "does", "has")
_PRONOUNS = ("we", "they", "i", "you")
_BEFORE_A_NOUN = ("the", "a", "an", "our", "on", "for", "of", "from", "in")
_BEFORE_A_STATE = ("is", "are", "was", "were", "been")
_BEFORE_A_COUNT = ("many", "most", "fewest", "number of")
_LABELLING = ("marked", "flagged", "tagged", "labelled", "labeled", "as")


class QuestionPiece(NamedTuple):
    """Some words, and what they may mean. With no options, nothing explains them."""

    words: str
    options: list[Meaning]

    def has(self, kind: type) -> bool:
        return any(isinstance(option.sense, kind) for option in self.options)

    def chooses(self, column: Labels) -> bool:
        return any(isinstance(one.sense, OneOf) and one.sense.column is column for one in self.options)

    def names(self, column: ListColumn) -> bool:
        senses = (option.sense for option in self.options)
        return any(sense is column or sense == Noun(column) for sense in senses if isinstance(column, Labels))


class Mood(NamedTuple):
    """What holds for a whole sentence."""

    is_dated: bool
    is_of_rows: bool
    """Whether it counts rows or asks about one, and asks for no amount."""


def _of_status(before: QuestionPiece, piece: QuestionPiece, after: QuestionPiece, mood: Mood) -> float:
    """In `how much have we paid`, and in `total unpaid`, part payments count too."""
    if before.words in _LABELLING or after.words in ("plus", "+"):
        return _DECISIVE
    if after.has(Noun) or before.has(Noun) or mood.is_of_rows or (before.words == "on" and after.has(OneOf)):
        return _LIKELY
    senses = [option.sense for option in piece.options]
    is_amount = piece.has(AmountColumn) or any(
        isinstance(one, Flow) and one.direction == "owed" for one in senses
    )
    return _UNLIKELY if is_amount else 1.0


def _of_value(
    value: OneOf, before: QuestionPiece, piece: QuestionPiece, after: QuestionPiece, ledger: Ledger
) -> float:
    column = value.column
    if (before.names(column) and not before.words.endswith("s")) or after.names(column):
        return _DECISIVE
    # In `who received the most`, the verb is no value.
    if piece.has(Flow) and piece.words.endswith("ed") and (before.words in _PRONOUNS or after.words == "the"):
        return _UNLIKELY
    if column is ledger.unit_column:
        # Where amounts are converted to pounds, `in pounds` asks for those, and `GBP invoices` for rows.
        is_converted = ledger.main and not ledger.takes_row_units(ledger.main)
        is_reported = ledger.main and ledger.row_units[min(value.codes)].currency == ledger.main.unit.currency
        is_of_rows = after.has(Noun) or before.words == "originally"
        return _UNLIKELY if is_converted and is_reported and not is_of_rows else 1.0
    # Money is spent on a category, and by a department.
    if column.says("category"):
        is_object = before.words == "on" or (after.has(Flow) and before.words not in _BEFORE_A_SUBJECT)
        return _LIKELY if is_object else 1.0
    return _LIKELY if before.words in (*_BEFORE_A_SUBJECT, "in", "by") else 1.0


def _leads_to_a_period(piece: QuestionPiece, after: QuestionPiece) -> bool:
    """`Due in March` names a column of dates, and `payments in March` does not."""
    is_a_noun = piece.has(Noun) or piece.words.endswith("s")
    return not is_a_noun and (after.words in _BEFORE_A_PERIOD or after.words.startswith("@"))


def _passed_over(before: QuestionPiece, piece: QuestionPiece, after: QuestionPiece) -> QuestionPiece:
    """A verb is no longer harmless as a noun, `the grant`, or where it may choose rows: `secured loans`."""
    word = piece.words
    if word.endswith("ly") or before.words in _PRONOUNS:
        return piece
    if before.words in _BEFORE_A_NOUN and word != "gross":
        return piece._replace(options=[])
    is_before_a_noun = any(after.has(kind) for kind in (Noun, Flow, AmountColumn, Labels))
    if is_before_a_noun or (word.endswith("ed") and before.words in _BEFORE_A_STATE):
        return piece._replace(options=[Meaning("", 1.0, f"“{word}” was not understood")])
    return piece


def _is_a_classifier(before: QuestionPiece, piece: QuestionPiece, mood: Mood) -> bool:
    """`GL line` and `the Structures team` say no more than their first words do."""
    found = key(piece.words)
    if before.options and isinstance(before.options[0].sense, Labels):
        return found in HEADERS["sort"] and not (piece.has(Labels) or piece.has(OneOf))
    is_counted = mood.is_of_rows and piece.words.endswith("s")
    return not (piece.options or is_counted) and before.has(OneOf) and found in HEADERS["classifier"]


def in_context(
    before: QuestionPiece, piece: QuestionPiece, after: QuestionPiece, ledger: Ledger, mood: Mood
) -> QuestionPiece:
    """With each sense once, the likeliest first."""
    # A `customer type` is neither a customer nor a type of document.
    if key(before.words) in HEADERS["trading party"] and piece.words == "type":
        return piece._replace(options=[])
    if _is_a_classifier(before, piece, mood):
        return piece._replace(options=[Meaning("", 1.0)])
    if piece.options and piece.options[0].is_passed_over:
        return _passed_over(before, piece, after)
    # The pallets that `we moved` did not change.
    if before.words in _PRONOUNS and piece.words in HARMLESS and MOVES.fullmatch(piece.words):
        return piece._replace(options=[Meaning("", 1.0)])

    def weight(sense: Sense) -> float:
        match sense:
            case Amount():
                is_threshold = sense.digits and COMPARING.search(before.words)
                is_unit = not sense.digits and (
                    before.words == "many" or before.has(Amount) or before.words.isdigit()
                )
                return _DECISIVE if is_threshold or is_unit else 1.0
            case str() if sense.isdigit():
                return _DECISIVE**2 if COMPARING.search(before.words) else 1.0
            # Under `Costs recovered`, `recover` is no rise.
            case str() if MOVES.fullmatch(sense) and piece.has(AmountColumn):
                return _A_HEADERS_WORD
            # The `weight of` a load is no share.
            case str() if (
                sense not in ("percent", "share") and IS_SHARE.fullmatch(sense) and piece.has(AmountColumn)
            ):
                return _UNLIKELY
            case TimeColumn() if mood.is_dated and _leads_to_a_period(piece, after):
                return _DECISIVE
            case TimeColumn():
                return _LIKELY if mood.is_dated and not piece.has(Noun) else _UNLIKELY
            case Noun() if before.words in _BEFORE_A_COUNT and not piece.has(OneOf):
                return _LIKELY
            case AmountColumn() if before.words == "many":
                return _LIKELY if sense.may_be_counted else 1.0
            case Labels() if before.chooses(sense) and piece.has(str):
                return _DECISIVE
            case Labels() | Noun(Labels()):
                return _LIKELY if before.words in ("which", "what") else 1.0
            case OneOf(column) if column.says("status") and not (before.names(column) or after.names(column)):
                return _of_status(before, piece, after, mood)
            case OneOf():
                return _of_value(sense, before, piece, after, ledger)
        return 1.0

    best: dict[Sense, Meaning] = {}
    weighted = (option._replace(prior=option.prior * weight(option.sense)) for option in piece.options)
    for option in sorted(weighted, key=lambda option: -option.prior):
        best.setdefault(option.sense, option)
    return piece._replace(options=list(best.values()))
