"""A column that gives each row's unit, as in `Churn | % | 2.1 | 2.4`."""

import re
from collections import defaultdict

from ltmm.quantities.units import CURRENCY, SCALE, SCALE_WORDS, header_scale
from ltmm.reports.books.counts import names_money
from ltmm.reports.layout import Cell

_TITLE = re.compile(r"(?i)units?(?: of measure\w*)?|uom|u/m|measured in|basis")
_UNIT = re.compile(
    rf"(?:{CURRENCY}) ?(?:{SCALE}|['’]?000s?)?|(?i:[%#x]|['’]?000s?|no\.?|number|count|days|hours|ftes?)"
)
_ONLY_A_SCALE = re.compile(rf"{SCALE}s?|['’]?000['’]?s?")
_LEAST_ROWS = 3


def _unit_column(rows: list[list[Cell]]) -> int | None:
    """It has words between the names and the figures, and its title or most of them say so."""
    texts: dict[int, list[str]] = defaultdict(list)
    for row in rows:
        for position, cell in enumerate(row[1:3], 1):
            if not cell.stored and len(row) > position + 1 and not row[position - 1].stored:
                texts[cell.start].append(cell.text)
    for start, own in texts.items():
        units = [text for text in own if _UNIT.fullmatch(text)]
        has_figures = any(cell.start == start and cell.stored for row in rows for cell in row)
        is_titled = units and _TITLE.fullmatch(own[0])
        is_plain = len(units) >= _LEAST_ROWS and len(set(units)) > 1 and 2 * len(units) > len(own)
        if (is_titled or is_plain) and not has_figures:
            return start
    return None


def _named(name: Cell, unit: str) -> Cell:
    """Where other rows name their currency, one with only a scale counts things."""
    if _TITLE.fullmatch(unit):
        return name
    if _ONLY_A_SCALE.fullmatch(unit):
        word = SCALE_WORDS.get(header_scale(unit), unit)
        return name._replace(text=f"{name.text}{'' if names_money(name.text) else ' (#)'} ({word}s)")
    # A lone letter in brackets would pass for a footnote.
    return name._replace(text=f"{name.text} ({'times' if unit.lower() == 'x' else unit})")


def with_units_in_names(rows: list[list[Cell]]) -> list[list[Cell]]:
    start = _unit_column(rows)
    found = []
    for row in rows:
        at = next((n for n, cell in enumerate(row) if n and cell.start == start), None)
        found.append(
            row if at is None else [*row[: at - 1], _named(row[at - 1], row[at].text), *row[at + 1 :]]
        )
    return found
