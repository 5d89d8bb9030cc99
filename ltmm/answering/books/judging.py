"""Better and worse: whether less of a figure is better, and on which side of its budget it is."""

import re
from dataclasses import replace

from ltmm.answering.books.series import Book
from ltmm.answering.calculation import Quantity
from ltmm.answering.finder.lines import content
from ltmm.answering.language.formula import FigureName, names
from ltmm.answering.question import cues
from ltmm.answering.question.requests import ChoiceRequest, Operation

PLAN = r"(?:budget|plan|target|forecast)s?\b"
_MEETS = re.compile(
    r"(?i)\b(?:(?:within|hit|me?et|reach(?:ed)?|achieved?) (?:\S+ ){0,3}?"
    r"|(?:ma[dk]e|(?<!up )(?<!down )on(?: track \w+)?) (?:the |our |its |their )?)" + PLAN
)
_FURTHEST = re.compile(r"\b(?:f[ua]rthest|more(?! than)|further|closest|nearest)\b")


def is_unwelcome(quantity: Quantity, book: Book) -> bool:
    """A ratio goes by what is divided. A difference, such as a profit, is never so."""
    if quantity.operator in ("add", "multiply", "divide"):
        return is_unwelcome(quantity.operands[0], book)
    if quantity.operator:
        return False
    unwelcome = [series for series in book.series if series.is_unwelcome]
    dated = (figures.values() for series in unwelcome for figures in series.figures.values())
    weekly = (figures.values() for series in unwelcome for figures in series.weeks.values())
    return any(quantity.figure in figures for figures in (*dated, *weekly))


def admits_a_tie(text: str) -> bool:
    """What equals its budget is within it and meets it, but does not beat it."""
    return bool(_MEETS.search(text))


def only_asks_which_side(core: str) -> bool:
    """`Which is over budget?` does, and has no one answer if several are. `Most over` ranks them."""
    ranks = any(cue.search(core) for cue in (cues.HIGHEST, cues.LOWEST, _FURTHEST))
    return bool(cues.WHICH.search(core)) and not ranks


def with_its_account(choice: ChoiceRequest, core: str, book: Book) -> ChoiceRequest:
    """`The most falls` are of the row that counts them, and no fall in revenue."""
    request = choice.request
    moves = [move for cue in (cues.FALL, cues.RISE) for move in cue.finditer(core)]
    if request.operation != Operation.CHANGE or len(moves) != 1 or not moves[0][0].endswith("s"):
        return choice
    said = [token for name in names(request.measure or FigureName(())) for token in name.tokens]
    accounts = content(" ".join(said)) & book.name_words
    own = (one for one in book.series if moves[0][0] in one.label.lower().split())
    if not any(accounts <= one.name | one.part_words for one in own):
        return choice
    counted = replace(request, measure=FigureName((moves[0][0], *said)), operation=Operation.VALUE)
    return replace(choice, request=counted, wants_largest=choice.wants_largest != (moves[0].re is cues.FALL))
