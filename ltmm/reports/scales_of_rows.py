"""Scales that hold for some rows of a table, and not for the whole."""

import re

from ltmm.quantities.units import Kind
from ltmm.reports.books.counts import names_money, shows_money
from ltmm.reports.columns import AlignedRow
from ltmm.reports.figures import Table
from ltmm.reports.wording import LabelMeaning, Stated, stated_units

_IN_ONES = re.compile(r"(?i)\((?:in )?(?:u\.s\. )?(?:dollars|euros)\)")
_LEAST_SCALED_ROWS = 2


def _notes_in_force(lines: list[AlignedRow]) -> list[Stated]:
    """For each row, what the last line such as `(Vehicles in thousands)` between the rows above it says."""
    notes: list[Stated] = []
    note = Stated()
    for line in lines:
        if any(line.cells):
            notes.append(note)
        elif notes and line.name.startswith("(") and line.name.endswith(")"):
            note = stated_units(line.name)
        else:
            note = Stated()
    return notes


def with_own_scales(table: Table, lines: list[AlignedRow], labels: list[LabelMeaning]) -> list[LabelMeaning]:
    """Where each row of money states its scale, a whole number under a name that states none has none."""
    pairs = list(zip(table.rows, labels, strict=True))
    signed = [label for row, label in pairs if shows_money(row) and not (label.per_share or label.per_thing)]
    each_says = len(signed) >= _LEAST_SCALED_ROWS and all(label.stated.scale for label in signed)
    marked = []
    for (row, label), note in zip(pairs, _notes_in_force(lines), strict=True):
        may_count = not (label.kind or label.shares or label.per_share or label.rate or shows_money(row))
        is_alone = not (label.stated.scale or row.headings or row.total or row.is_total)
        is_whole = not any(amount and amount.decimals for amount in row.amounts)
        if _IN_ONES.search(row.name) and not label.stated.scale:
            label = label._replace(stated=label.stated._replace(scale=1))
        elif note.scale or note.share_scale:
            kind = Kind.COUNT if may_count and not note.scale else label.kind
            label = label._replace(stated=label.stated.filled_from(note), kind=kind)
        elif each_says and may_count and is_alone and is_whole and not names_money(row.name):
            label = label._replace(kind=Kind.COUNT)
        marked.append(label)
    return marked
