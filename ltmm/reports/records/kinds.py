"""What a list's cells and columns hold."""

import datetime
import re
from collections import Counter
from collections.abc import Iterable
from enum import Enum

from ltmm.quantities.amounts import is_amount, is_year
from ltmm.reports.layout import tidy
from ltmm.reports.records.days import is_day, numbered_day
from ltmm.reports.stored import is_number

NOTHING = re.compile(r"(?i)n[./ ]?[am]\.?|null|none|nan|")
"""What says that there is no date or amount."""
_UNKNOWN = re.compile(r"(?i)#[a-z/0]+[!?]?|t\.?b\.?[acd]\.?|\?+")
WHOLE = re.compile(r"(?<=\d)\.0$")
"""Some programs write every number as a float."""
_TOTAL = r"(?:grand |sub[- ]?)?totals?|sum|summe|gesamt"
ONLY_TOTAL = re.compile(rf"(?i)\W*(?:{_TOTAL})\W*")
TOTAL = re.compile(rf"(?i)^\W*(?:{_TOTAL})\b(?: for\b)?\W*|\b(?:{_TOTAL})\W*$")
_USUAL = 0.75
"""The share of a column's cells that makes it one of dates or amounts, whatever the others are."""
_NAMES_A_THING = re.compile(
    r"(?:#|\b(?:id|no|nr|num|number|code|ref|reference|key|zip|postcode|sku|ean|upc|phone|account|acct|a/c|gl"
    r"|po|invoice|inv|order|journal|entry|voucher|check|cheque|document|doc|transaction|batch|line|row|index"
    r"|cent(?:er|re)|store|branch|department|dept|employee|customer|vendor|supplier|product|item|project|job"
    r"|entity|company|grade|level))\.?$"
)
_NAMES_A_PERIOD = re.compile(
    r"(?:(?:fiscal|financial|calendar|posting|accounting|tax|pay) )?"
    r"(?:year|yr|fy|quarter|qtr|month|week|period|day)"
)
STOCK_LEVEL = re.compile(
    r"(?i)\b(?:re-?order|stock|inventory|min|minimum|max|maximum|par|safety)\.? (?:level|point)\b"
    r"|\b(?:safety|min|minimum|max|maximum)\.? stock$"
)
_MEASURES = re.compile(rf"{STOCK_LEVEL.pattern}|\b(?:per|by|on|to) \S+$|[$€£¥₹%]")
_NAMES_A_DOCUMENT = re.compile(r"(?:invoice|order|po|journal|voucher|check|cheque)(?: (?:number|num|nr))?")
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+")
_NAMES_A_DATE = re.compile(r"\b(?:date|datum|dt|posted|timestamp)\b(?<!to date)")


class Holds(Enum):
    DATES = "dates"
    AMOUNTS = "amounts"
    TEXT = "text"
    CODES = "codes"
    """Numbers that name something: an invoice, an account, a year."""


def text_of(value: object) -> str:
    """A code is `4000` in every format, though workbooks store it as 4000.0."""
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() else f"{value:.15g}"
    return "" if value is None else tidy(str(value))


def words_of(header: str) -> str:
    """`unit_price` and `UnitPrice` are `unit price`."""
    return re.sub(r"_|(?<=[a-z]{2})(?=[A-Z])", " ", header)


def cell_holds(value: object) -> Holds | None:
    if isinstance(value, datetime.date):
        return Holds.DATES
    if is_number(value):
        return Holds.AMOUNTS
    text = text_of(value)
    if NOTHING.fullmatch(text) or _UNKNOWN.fullmatch(text):
        return None
    return Holds.DATES if is_day(text) else Holds.AMOUNTS if is_amount(text) else Holds.TEXT


def _are_codes(words: str, texts: list[str]) -> bool:
    if any(re.fullmatch(r"0\d+", text) for text in texts) and all(map(str.isdecimal, texts)):
        return True
    if not words and all(map(str.isdecimal, texts)) and texts == sorted(set(texts), key=int):
        return True  # It numbers the rows.
    if not all(re.fullmatch(r"\d[\d.,/ ]*", text) for text in texts) or _MEASURES.search(words):
        return False
    texts = [WHOLE.sub("", text) for text in texts]
    if re.search(r"\b(?:year|fy|vintage|cohort)\b", words) and all(map(is_year, texts)):
        return True
    # A format may group the digits of an invoice's number. Amounts would differ in length, or be round.
    if _NAMES_A_DOCUMENT.fullmatch(words) and all(map(_GROUPED.fullmatch, texts)):
        return len(set(map(len, texts))) == 1 and not all(text.endswith("0") for text in texts)
    # `4000.10` may be an account, but `Invoice` over 120.50 is what it came to.
    is_named = all(map(str.isdecimal, texts)) or re.search(r"#|\b(?:id|no|code|account|acct|period)\b", words)
    return bool(is_named and (_NAMES_A_THING.search(words) or _NAMES_A_PERIOD.fullmatch(words)))


def column_holds(header: str, sample: Iterable[object]) -> Holds:
    words = words_of(header).lower()
    cells = [(value, holds) for value in sample if (holds := cell_holds(value))]
    cells = [(value, holds) for value, holds in cells if not TOTAL.search(text_of(value))]
    counts = Counter(holds for _, holds in cells)
    if cells and counts[Holds.DATES] >= _USUAL * len(cells):
        return Holds.DATES
    numbers = [text_of(value) for value, holds in cells if holds is Holds.AMOUNTS]
    # A dash is nil among amounts, and an empty cell among names.
    in_digits = [text for text in numbers if re.search(r"\d", text)]
    if not in_digits or len(numbers) < _USUAL * len(cells):
        return Holds.TEXT
    if _NAMES_A_DATE.search(words) and all(map(numbered_day, in_digits)):
        return Holds.DATES
    return Holds.CODES if _are_codes(words, in_digits) else Holds.AMOUNTS
