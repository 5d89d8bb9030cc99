"""Whether a table's `1.234` is about one or about a thousand."""

import re
from collections import Counter

from ltmm.errors import LtmmError
from ltmm.quantities.amounts import cell_marks
from ltmm.reports.columns import AlignedTable

_OVERWHELMING = 5
# So many numbers with one mark show a single one with the other to be a typing error.
_AGAINST_A_SLIP = 3
_HAS_BOTH_MARKS = re.compile(r"\d\.\d{3},\d|\d,\d{3}\.\d")


def marks_of(parts: AlignedTable) -> dict[str, str]:
    return cell_marks(cell.text for line in parts.lines for cell in line.cells if cell and not cell.stored)


def without_slip(parts: AlignedTable) -> tuple[AlignedTable, str]:
    """Also the cell that was left out, if any: `2.978,478` among numbers such as `3,104,563`."""
    own = marks_of(parts)
    if not own.keys() >= {".", ","}:
        return parts, ""
    texts = [cell.text for line in parts.lines for cell in line.cells if cell and not cell.stored]
    counts = Counter(mark for text in texts for mark in cell_marks([text]) if mark != "?")
    (_, usual), (rare_mark, rare) = counts.most_common()
    slip = own[rare_mark]
    if rare > 1 or usual < _AGAINST_A_SLIP or not _HAS_BOTH_MARKS.search(slip):
        return parts, ""
    lines = [
        line._replace(cells=[None if cell and cell.text == slip else cell for cell in line.cells])
        for line in parts.lines
    ]
    return parts._replace(lines=lines), slip


def decimal_mark(own: dict[str, str], tables_with: Counter[str], semicolons: bool) -> str:
    """The table's other numbers settle it, then the report's, then English usage.

    `tables_with` counts the document's tables that prove each mark.
    """
    for mark, count in tables_with.items():
        if count >= _OVERWHELMING * max(tables_with.total() - count, 1):
            return mark  # In a long filing, a stray `1,2` is two footnotes or two levels.
    proven = own.keys() - {"?"} or (set(tables_with) if len(tables_with) == 1 else set())
    if "?" in own and len(proven) == 2:
        raise LtmmError(
            f"{own['?']} can be read in two ways, as some numbers have a decimal point and "
            "others a decimal comma; write them all one way"
        )
    if "?" in own and not proven and semicolons:
        raise LtmmError(
            f"{own['?']} can be read in two ways: files with semicolons often have decimal "
            "commas, and no other number shows whether this one does; save it without thousands separators, "
            "or as XLSX"
        )
    return "," if proven == {","} else "."
