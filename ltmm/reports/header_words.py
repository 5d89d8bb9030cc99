"""Headers as they come out of a copied or converted table: words run together, and marks set as digits."""

import re

from ltmm.quantities.amounts import is_amount, is_year
from ltmm.quantities.phrases import MONTHS
from ltmm.quantities.units import CURRENCY
from ltmm.reports.columns import names_periods
from ltmm.reports.layout import GridRow

_MOST_HEADER_ROWS = 5
_LONGEST_HEADER = 80
_YEAR = r"(?:19[89]|20[0-3])\d"
_MARKED_YEAR = re.compile(rf"({_YEAR}) ?[1-9](?:, ?[1-9])?")
_SHORT_FISCAL_YEAR = re.compile(r"F(?=[0-3]\d\b)")
_BARE_SCALE = re.compile(r"(?i)m|mn|millions?")
_MONTH = "|".join(month.title() for month in MONTHS)
_MENDS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (rf"\b({_YEAR})(?=(?:{CURRENCY})(?i:m|bn|k)\b)", r"\1 "),
        (rf"(?<=[a-z])(?=Ended|Years?(?:Ended|\b)|Months|{_MONTH})|(?<=^As)(?=of[A-Z ])", " "),
        (rf"\b({_MONTH})(?=\d)", r"\1 "),
        (r"(?i)\b(dollars|amounts|shares)in(?= ?(?:thousands|[mb]illions))", r"\1 in"),
        (r"(?i)\bin(?=thousands|[mb]illions)", r"\g<0> "),
        (rf"({CURRENCY})['’ ]?(?i:mil(?:lion)?\b\.?)", r"\1 million"),
        (r"(?i)(?<=restated)\d\b|(?<=restated\))\d\b", ""),
    ]
]


def _mended(text: str) -> str:
    if len(text) > _LONGEST_HEADER:
        return text
    for pattern, replacement in _MENDS:
        text = pattern.sub(replacement, text)
    return text


def _with_plain_years(row: GridRow) -> GridRow:
    """`F19 | F18`, and `20191 | 2018` where a footnote's mark has joined its year."""
    if sum(bool(_SHORT_FISCAL_YEAR.match(cell.text)) for cell in row) > 1:
        return [cell._replace(text=_SHORT_FISCAL_YEAR.sub("FY", cell.text, count=1)) for cell in row]
    plain = [
        cell._replace(text=marked[1]) if (marked := _MARKED_YEAR.fullmatch(cell.text)) else cell
        for cell in row
    ]
    years = [cell for cell in plain if is_year(cell.text)]
    are_years = len({cell.text for cell in years}) > 1 and names_periods(years)
    return plain if are_years and all(is_year(c.text) or not is_amount(c.text) for c in plain) else row


def _with_plain_scales(row: GridRow) -> GridRow:
    """`m` and `million`, each under a year."""
    if sum(bool(_BARE_SCALE.fullmatch(cell.text)) for cell in row) < 2:
        return row
    return [c._replace(text="(in millions)") if _BARE_SCALE.fullmatch(c.text) else c for c in row]


def with_plain_headers(rows: list[GridRow]) -> list[GridRow]:
    """Mend the rows above the first that has figures."""
    plain = list(rows)
    for n, row in enumerate(rows[:_MOST_HEADER_ROWS]):
        row = _with_plain_years([cell._replace(text=_mended(cell.text)) for cell in row])
        if any(is_amount(cell.text) and not is_year(cell.text) for cell in row[1:]):
            break
        plain[n] = _with_plain_scales(row)
    return plain
