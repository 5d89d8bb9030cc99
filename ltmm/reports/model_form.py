"""A report's sentences and tables in the form of FinQA's pages, which the models were trained on."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ltmm.quantities.amounts import Amount, prose_amounts
from ltmm.quantities.phrases import MONTHS
from ltmm.reports.columns import DATED
from ltmm.reports.figures import Row, Table

_MONTHS = {name[:3]: name for name in MONTHS}
_VAGUE_NAMES = ("", "basic", "diluted", "other", "net")
_PERIODS: list[tuple[re.Pattern[str], Any]] = [
    # A year such as 2023/24 is named by its end.
    (
        re.compile(r"(?<!\d)20(\d\d)[/-](\d\d)(?![\d/-])"),
        lambda m: f"20{m[2]}" if int(m[2]) == int(m[1]) + 1 else m[0],
    ),
    (re.compile(r"\bfy ?'?(\d\d)\b"), r"fy 20\1"),
    (re.compile(r"\bquarter ([1-4])\b"), r"q\1"),
    (re.compile(rf"\b(q[1-4]|{'|'.join(_MONTHS)}) ?['-](\d\d)\b(?!-)"), r"\1 20\2"),
    (re.compile(rf"\b({'|'.join(_MONTHS)})t?\b\.?"), lambda m: _MONTHS[m[1]]),
]


def for_model(text: str, amounts: list[tuple[int, int, Amount]] | None = None) -> str:
    """Lower case, with plain amounts and years and months written out."""
    parts, position = [], 0
    for start, end, amount in prose_amounts(text) if amounts is None else amounts:
        parts += [text[position:start], amount.for_model()]
        position = end
    text = "".join([*parts, text[position:]]).lower()
    for pattern, replacement in _PERIODS:
        text = pattern.sub(replacement, text)
    return text


def _full_name(row: Row, repeated: bool) -> str:
    """With its heading, if it cannot be told from other rows without it."""
    if not row.headings:
        return row.name
    heading, name = row.headings[-1], row.name.lower()
    if repeated or name in _VAGUE_NAMES or (DATED.search(heading) and not name.startswith("total")):
        return f"{heading}: {row.name or 'total'}"
    return row.name


def table_for_model(table: Table, rows: Sequence[int], columns: Sequence[int]) -> tuple[tuple[str, ...], ...]:
    """The header, if there is one, then the chosen rows."""
    cells = [tuple(for_model(table.header[c + 1]) for c in (-1, *columns))] if any(table.header) else []
    counts = Counter(row.name.lower() for row in table.rows)
    for row in (table.rows[r] for r in rows):
        full_name = _full_name(row, repeated=counts[row.name.lower()] > 1)
        # A table operation cannot name a row with these characters.
        name = " ".join(re.sub(r"[(),#|]", " ", for_model(full_name)).split())
        values = ((row.amounts[c], row.texts[c]) for c in columns)
        cells.append((name, *(amount.for_model() if amount else for_model(text) for amount, text in values)))
    return tuple(cells)
