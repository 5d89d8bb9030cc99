"""Whether a table's `1.234` is about one or about a thousand."""

from ltmm.errors import LtmmError
from ltmm.quantities.amounts import cell_marks
from ltmm.reports.columns import Parts
from ltmm.reports.layout import Grid


def marks_of(parts: Parts) -> dict[str, str]:
    return cell_marks(cell.text for line in parts.lines for cell in line.cells if cell and not cell.stored)


def decimal_mark(own: dict[str, str], elsewhere: set[str], grid: Grid) -> str:
    """The table's other numbers settle it, then the report's, then English usage."""
    # One stray `1,2` in a long filing does not make its other tables doubtful.
    proven = own.keys() - {"?"} or (elsewhere if len(elsewhere) == 1 else set())
    if "?" in own and len(proven) == 2:
        raise LtmmError(
            f"{own['?']} can be read in two ways, as some numbers have a decimal point and "
            "others a decimal comma; write them all one way"
        )
    if "?" in own and not proven and grid.semicolons:
        raise LtmmError(
            f"{own['?']} can be read in two ways: files with semicolons often have decimal "
            "commas, and no other number shows whether this one does; save it without thousands separators, "
            "or as XLSX"
        )
    return "," if proven == {","} else "."
