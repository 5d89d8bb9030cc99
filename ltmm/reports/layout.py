"""What every file format is read into: paragraphs, and grids of cells that know where they stand."""

from typing import NamedTuple

from ltmm.errors import LtmmError

MAX_FILE_BYTES = 64 * 2**20
MAX_CHARACTERS = 10_000_000
MAX_CELLS = 500_000
MAX_COLUMNS = 500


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
    return " ".join(text.replace("\u200b", "").replace("\xad", "").split())


def cells_of(texts: list[str]) -> list[Cell]:
    return [Cell(text, i, i + 1) for i, text in enumerate(map(tidy, texts)) if text]


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LtmmError(f"has more than {limit:,} {what}, which is the limit; split it")
