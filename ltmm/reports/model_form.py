"""A report's sentences and tables in the form of FinQA's pages, which the models were trained on."""

import re
from collections.abc import Sequence

from ltmm.reports.amounts import Amount, prose_amounts
from ltmm.reports.report import Table


def for_model(text: str, amounts: list[tuple[int, int, Amount]] | None = None) -> str:
    """Lower case, with plain amounts and whole years."""
    for start, end, amount in reversed(prose_amounts(text) if amounts is None else amounts):
        text = f"{text[:start]}{amount.for_model()}{text[end:]}"
    text = re.sub(r"\bfy ?'?(\d\d)\b", r"fy 20\1", text.lower())
    return re.sub(r"\b(q[1-4]) ?['-](\d\d)\b", r"\1 20\2", text)


def table_for_model(table: Table, rows: Sequence[int], columns: Sequence[int]) -> tuple[tuple[str, ...], ...]:
    """The header, if there is one, then the chosen rows."""
    cells = [tuple(for_model(table.header[c + 1]) for c in (-1, *columns))] if any(table.header) else []
    for row in (table.rows[r] for r in rows):
        # A table operation cannot name a row with these characters.
        name = " ".join(re.sub(r"[(),#|]", " ", for_model(row.name)).split())
        values = ((row.amounts[c], row.texts[c]) for c in columns)
        cells.append((name, *(amount.for_model() if amount else for_model(text) for amount, text in values)))
    return tuple(cells)
