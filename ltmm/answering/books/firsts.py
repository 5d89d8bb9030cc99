"""`When did sales first pass $1m?` is read as a count of the periods that do, and gets the first of them."""

import re

from ltmm.answering.books.series import Book

_WHEN = re.compile(
    r"(?i)^(?:(?:in |by )?(?:which|what) (?P<unit>month|quarter|year|week)|when) "
    r"(?:did|does|do|will|would|was|is|were) (?P<rest>.+?)\W*$"
)
_GOES = r"(?:go|get|rise|fall|drop|dip|turn|become)"
# Each with the comparison that it stands for.
_PASSINGS = {
    rf" first (?:{_GOES} )?((?:exceed|pass|top|cross|reach|hit|above|over|below|under) [$€£]?\d)": r" \1",
    rf" (?:first )?{_GOES} ((?:\w+ ){{0,2}})positive\b": r" \1above 0",
    rf" (?:first )?{_GOES} ((?:\w+ ){{0,2}})negative\b": r" \1below 0",
    r" (?:first )?(?:break[- ]even|(?:turn|become) profitable|(?:make|turn) a profit)\b": " profit above 0",
    r" (?:first )?run out of (?:cash|money)\b": " cash below 0",
}
_UNITS = {1: "month", 3: "quarter"}


def _passing(text: str) -> str | None:
    """What is to be counted. None for any other question."""
    match = _WHEN.match(text)
    for wording, usual in _PASSINGS.items() if match else ():
        if match and re.search(wording, match["rest"], re.IGNORECASE):
            return re.sub(wording, usual, match["rest"], flags=re.IGNORECASE)
    return None


def asks_for_the_first(text: str) -> bool:
    return _passing(text) is not None


def as_a_count(text: str, book: Book) -> str:
    match, passing = _WHEN.match(text), _passing(text)
    if not (match and passing):
        return text
    usual = _UNITS.get(book.step, "year" if any(book.periods.values()) else "week")
    return f"in how many {match['unit'] or usual}s did {passing}?"
