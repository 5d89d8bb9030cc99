"""What every file format is read into: paragraphs, and grids of cells that know where they stand."""

from typing import NamedTuple

from ltmm.errors import LtmmError

MAX_FILE_BYTES = 64 * 2**20
MAX_CHARACTERS = 10_000_000
MAX_CELLS = 500_000
MAX_COLUMNS = 500
# Full-width forms become ASCII. Invisible characters go, and control characters with them.
_PLAIN: dict[int, int | None] = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PLAIN |= dict.fromkeys([0x200B, 0xFEFF, 0xAD, *range(9), *range(14, 28), 127])


class Cell(NamedTuple):
    text: str
    start: int
    end: int
    """It covers the positions from `start` up to this one: columns, or characters in plain text."""
    stored: bool = False
    """A spreadsheet's or DataFrame's own number, whose point is always a decimal point."""


class Paragraph(NamedTuple):
    text: str
    heading: bool = False


class Grid(NamedTuple):
    rows: list[list[Cell]]
    """Without the empty cells."""
    place: str
    """For messages, as in `sheet 'Sales'`."""
    semicolons: bool = False
    """Files with these separators mostly have decimal commas, so a decimal point cannot be assumed."""


Block = Paragraph | Grid


def tidy(text: str) -> str:
    return " ".join(text.translate(_PLAIN).split())


def cells_of(texts: list[str]) -> list[Cell]:
    return [Cell(text, i, i + 1) for i, text in enumerate(map(tidy, texts)) if text]


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LtmmError(f"has more than {limit:,} {what}, which is the limit; split it")
