"""The dates of a list, in the ways that programs and people write them."""

import datetime
import re
from collections.abc import Iterable
from enum import Enum
from functools import lru_cache
from itertools import pairwise

from ltmm.quantities.phrases import MONTHS

TIME = re.compile(
    r"(?i)(?:,? |T)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|gmt)?(?:[-+][\d:]{2,5})?$"
)
_MONTHS = {way: number for number, name in enumerate(MONTHS, 1) for way in (name, name[:3])} | {"sept": 9}
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_GAP = r"[-/., ]{1,2}"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_NAME = r"(?P<month>[a-z]{3,9})"
_FULL_YEAR = r"(?P<year>(?:19|20)\d\d)"
_YEAR = r"['’]?(?P<year>(?:19|20)?\d\d)"
_SPELLINGS = [
    re.compile(_WEEKDAY + pattern)
    for pattern in (
        rf"{_FULL_YEAR}[-/.](?P<month>\d\d?|[a-z]{{3}})[-/.]{_DAY}",
        rf"{_FULL_YEAR}(?:[-/]|-?m)(?P<month>\d\d|[a-z]{{3}})",
        rf"(?P<month>\d\d?)[-/]{_FULL_YEAR}",
        rf"{_DAY}(?: of |{_GAP})?{_NAME}(?:{_GAP})?{_YEAR}",
        rf"{_NAME}{_GAP}{_DAY}{_GAP}{_YEAR}",
        rf"{_NAME}(?:{_GAP})?{_YEAR}",
    )
]
_IN_NUMBERS = re.compile(rf"{_WEEKDAY}(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)(?P=mark) ?{_YEAR}")
_COMPACT = re.compile(rf"{_FULL_YEAR}(?P<month>\d\d)(?P<day>\d\d)")
_EXCEL_DAY_ZERO = datetime.date(1899, 12, 30)
_SERIALS = range(20_000, 70_000)  # From 1954 to 2091.
_FIRST_SHORT_YEAR = 70
_FEWEST_MONTHS = 3


class Order(Enum):
    DAY_FIRST = "day first"
    MONTH_FIRST = "month first"


def _date(year: str, month: str, day: str) -> datetime.date | None:
    century = 0 if len(year) == 4 else 1900 if int(year) >= _FIRST_SHORT_YEAR else 2000
    number = int(month) if month.isdecimal() else _MONTHS.get(month, 0)
    try:
        return datetime.date(century + int(year), number, int(day))
    except ValueError:
        return None


@lru_cache(maxsize=2**14)
def read_day(text: str, order: Order) -> datetime.date | None:
    """A month stands for its first day, as it does in a workbook. A time of day is dropped."""
    text = TIME.sub("", text).lower()
    if match := _IN_NUMBERS.fullmatch(text):
        day, month = ("first", "second") if order is Order.DAY_FIRST else ("second", "first")
        return _date(match["year"], match[month], match[day])
    match = next(filter(None, (spelling.fullmatch(text) for spelling in _SPELLINGS)), None)
    return _date(match["year"], match["month"], match.groupdict().get("day", "1")) if match else None


def is_day(text: str) -> bool:
    return any(read_day(text, order) for order in Order)


def month_headers(headers: Iterable[str]) -> dict[str, tuple[int | None, int]]:
    """The year and the month of each header that names one, if they make a series of different months."""
    found: list[tuple[str, tuple[int | None, int]]] = []
    for header in headers:
        if day := read_day(header, Order.DAY_FIRST):
            found.append((header, (day.year, day.month)))
        elif month := _MONTHS.get(header.lower()):
            found.append((header, (None, month)))
    months = [month for _, month in found]
    are_in_a_row = all((later - earlier) % 12 == 1 for (_, earlier), (_, later) in pairwise(months))
    are_distinct = len(set(months)) == len(months)
    return dict(found) if are_in_a_row and are_distinct and len(months) >= _FEWEST_MONTHS else {}


def numbered_day(text: str) -> datetime.date | None:
    """`20240131`, or Excel's count of days. Only a header can tell these from amounts."""
    if match := _COMPACT.fullmatch(text):
        return _date(*match.groups())
    if (match := re.fullmatch(r"(\d{5})(?:[.,]\d+)?", text)) and int(match[1]) in _SERIALS:
        return _EXCEL_DAY_ZERO + datetime.timedelta(int(match[1]))
    return None


def proven_orders(header: str, texts: Iterable[str]) -> dict[Order, str]:
    """Each order that a column shows itself to have, with a text that shows it."""
    in_numbers = {text: match for text in texts if (match := _IN_NUMBERS.fullmatch(text.lower()))}
    proven = {}
    for text in in_numbers:
        if len(fitting := [order for order in Order if read_day(text, order)]) == 1:
            proven[fitting[0]] = text
    if proven or not in_numbers:
        return proven
    matches = in_numbers.values()
    of_months = re.search(r"(?i)month|period|quarter", header) or len({m["year"] for m in matches}) > 1
    for order, day, said in (Order.DAY_FIRST, "first", "dd?.?mm"), (Order.MONTH_FIRST, "second", "mm?.?dd"):
        starts_months = of_months and len(in_numbers) > 1 and all(int(m[day]) == 1 for m in matches)
        if starts_months or re.search(rf"(?i)\b{said}", header):
            proven[order] = header
    if not proven and all(match["mark"] == "." for match in matches):
        proven[Order.DAY_FIRST] = header  # No country puts the month first between points.
    return proven if len(proven) == 1 else {}


def needs_order(text: str) -> bool:
    return read_day(text, Order.DAY_FIRST) != read_day(text, Order.MONTH_FIRST)
