"""The scale and currency that a table states once, in a caption, a header or a row's name."""

import re

from ltmm.reports.amounts import CURRENCY

_SCALES = [r"thousands?|['’]?000s?|k|tsd", r"millions?|mn?|mm|mio", r"billions?|bn|mrd"]
_SCALE = re.compile(
    rf"(?:\bin (?:(?:{CURRENCY}|\w{{1,8}}) )?|(?:{CURRENCY}) ?\(?|\()(?:({')|('.join(_SCALES)}))(?!\w|[,.]\d)"
    r"|\b(?:(thousands)|(millions)|(billions)) of\b",
    re.IGNORECASE,
)
_CURRENCY = re.compile(rf"(?<![A-Za-z])(?:{CURRENCY})(?![A-Za-z]{{3}})|([Dd]ollars)")
_NEVER_SCALED = re.compile(
    r"\b(?:per|eps|ratio|headcount|number of|no\. of|fte|(?:share|stock|average|exercise) price)\b"
    r"|(?:^|: )(?:total |average |full-time )?(?:employees|staff|stores|shops|branches|customers|price)\s*$",
    re.IGNORECASE,
)
_SHARES = re.compile(r"(?<!per )\b(?:shares|units)\b", re.IGNORECASE)


def stated_scale(text: str) -> int:
    """2 for `(in millions)` or `$m`. In `in millions, except shares in thousands`, the first counts."""
    match = _SCALE.search(text)
    return ((match.lastindex or 0) - 1) % len(_SCALES) + 1 if match else 0


def stated_currency(text: str) -> str:
    match = _CURRENCY.search(text)
    return "" if not match else "$" if match[1] else match[0]


def cell_unit(row: str, column: str, general: str, currency: str) -> tuple[int, str]:
    """A cell's scale and currency, from its row's and column's names or else from the table's."""
    names = row, column
    counts_shares = any(map(_SHARES.search, names))
    excepted = any(map(_NEVER_SCALED.search, names)) or (
        counts_shares and re.search("(?i)except|shares", general)
    )
    scale = stated_scale(row) or stated_scale(column) or (0 if excepted else stated_scale(general))
    own_currency = stated_currency(row) or stated_currency(column)
    return scale, own_currency or (currency if scale and not (counts_shares or excepted) else "")
