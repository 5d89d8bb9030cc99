"""`When did sales first pass $1m?` is read as a count of the periods that do, and gets the first of them."""

import re
from collections.abc import Sequence
from itertools import dropwhile

from ltmm.answering.books.series import Book

_WHEN = re.compile(
    r"(?i)^(?:(?:in |by )?(?:which|what) (?P<unit>month|quarter|year|week)|when) "
    r"(?:did|does|do|will|would|was|is|were|are) (?P<rest>.+?)\W*$"
)
_FIRST = r"(?i)^(?:(?:what|which|when)(?: was| is|.s) (?:our|the) )?first "
_AS_WHEN = {
    rf"{_FIRST}(month|quarter|year) (?:with|of) (positive|negative) (.+?)\W*$": r"which \1 did \3 turn \2",
    rf"{_FIRST}profitable (month|quarter|year)\b": r"which \1 did we break even",
}
_GOES = r"(?:go|get|rise|fall|drop|dip|turn|become)"
_CLEARED = r"(?:be |get )?(?:fully )?(?:paid (?:off|back)|repaid|cleared)(?: in full)?"
_CLEAR = r"(?:pay off|(?:fully )?repay|clear|finish (?:re)?paying(?: off)?)"
_IS_NIL = "below 0.01"
# Each with the comparison that it stands for.
_PASSINGS = {
    rf"^(?:the |our )?(.+?)(?: balance)? {_CLEARED}": rf"\1 closing balance {_IS_NIL}",
    rf"^we {_CLEAR} (?:the |our )?(.+?)(?= in | under |$)": rf"\1 closing balance {_IS_NIL}",
    r"^we (?:be |become )?debt[- ]free\b": f"loan closing balance {_IS_NIL}",
    r" (?:first )?(?:reach|hit|(?:fall|drop|get|go) to) (?:zero|nil|0)\b(?![.,]\d)": f" {_IS_NIL}",
    r"^(?:the|our) (?:first|last|final) (?!month|quarter|year|week)(.+?)(?: made| due)?$": r"\1 above 0",
    rf" first (?:{_GOES} )?((?:exceed|pass|top|cross|reach|hit|above|over|below|under) [$€£]?\d)": r" \1",
    rf" (?:first )?{_GOES} ((?:\w+ ){{0,2}})positive\b": r" \1above 0",
    rf" (?:first )?{_GOES} ((?:\w+ ){{0,2}})negative\b": r" \1below 0",
    r" (?:first )?(?:break[- ]even|(?:turn|become) profitable|(?:make|turn) a profit)\b": " profit above 0",
    r" (?:first )?run out of (?:cash|money)\b": " cash below 0",
    r"(?<=cash) runs? out\b": " below 0",
}
_THE_LAST = re.compile(r"(?i)\b(?:is|was) (?:the|our) (?:last|final) ")
_UNITS = {1: "month", 3: "quarter"}


def _when(text: str) -> re.Match[str] | None:
    for wording, usual in _AS_WHEN.items():
        text = re.sub(wording, usual, text)
    return _WHEN.match(text)


def _passing(text: str) -> str | None:
    """What is to be counted. None for any other question."""
    match = _when(text)
    for wording, usual in _PASSINGS.items() if match else ():
        if match and re.search(wording, match["rest"], re.IGNORECASE):
            return re.sub(wording, usual, match["rest"], flags=re.IGNORECASE)
    return None


def asks_for_the_first(text: str) -> bool:
    return _passing(text) is not None


def meant_of(text: str, passes: Sequence[bool]) -> int | None:
    """The position of the period that is asked for. A loan is not paid off before it is drawn."""
    positions = list(range(len(passes)))
    if _IS_NIL in (_passing(text) or ""):
        positions = list(dropwhile(passes.__getitem__, positions))
    if _THE_LAST.search(text):
        positions.reverse()
    return next((n for n in positions if passes[n]), None)


def as_a_count(text: str, book: Book) -> str:
    match, passing = _when(text), _passing(text)
    if not (match and passing):
        return text
    usual = _UNITS.get(book.step, "year" if any(book.periods.values()) else "week")
    return f"in how many {match['unit'] or usual}s did {passing}?"
