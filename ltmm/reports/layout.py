"""What every file format is read into: paragraphs, and grids of cells that know where they stand."""

import unicodedata
from datetime import date
from typing import TYPE_CHECKING, NamedTuple

from ltmm.errors import LtmmError
from ltmm.quantities.units import Unit

if TYPE_CHECKING:
    import pandas as pd

MAX_FILE_BYTES = 64 * 2**20
MAX_CHARACTERS = 10_000_000
MAX_CELLS = 500_000
MAX_LIST_CELLS = 4_000_000
"""Lists of records are read a column at a time, and so may be longer than tables."""
MAX_COLUMNS = 500
LONGEST_LABEL = 1000
"""Of a longer name, header or caption, only so many characters are searched for units and periods."""
POINTS_PER_SPACE = 2.5
# Full-width forms become ASCII. Invisible characters go, and control characters with them.
_PLAIN: dict[int, int | None] = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PLAIN |= dict.fromkeys([0x200B, 0xFEFF, 0xAD, *range(9), *range(14, 28), 127])


class Box(NamedTuple):
    """A place on a PDF's page, in points from its lower left corner."""

    page: int
    left: float
    bottom: float
    right: float
    top: float


class Tag(NamedTuple):
    """What inline XBRL says of a number."""

    concept: str
    value: float
    """In ones, with the sign that the concept gives it."""
    unit: str
    start: date | None
    end: date
    members: tuple[str, ...] = ()
    """The segment, product or region. None for the company as a whole."""
    power: int = 0
    """The printed number is in units of ten to this power."""


class Cell(NamedTuple):
    text: str
    start: int
    end: int
    """It covers the positions from `start` up to this one: columns, characters or a PDF's points."""
    stored: bool = False
    """A spreadsheet's or DataFrame's own number, whose point is always a decimal point."""
    indent: float = 0.0
    """Of a row's name, in points."""
    box: Box | None = None
    tag: Tag | None = None
    address: str = ""
    """In a sheet, as in `B4`."""
    shown_in: int = 1
    """1,000 if its format shows a stored number in thousands."""


class Paragraph(NamedTuple):
    text: str
    heading: bool = False
    page: int | None = None
    style: str = ""
    """Headings that look alike are of one rank. Empty if the format does not say."""
    tags: tuple[tuple[int, Tag], ...] = ()
    """Each with the place in the text where its digits start."""
    run_in: str = ""
    """The heading with which its text opens, as in `Leases. We rent`. The style is then that heading's."""
    recurs: bool = False
    """Whether its heading is one of several nearby with the same words."""
    is_lowered: bool = False
    """Whether its heading stands under others that look like it."""


GridRow = list[Cell]


class Grid(NamedTuple):
    rows: list[list[Cell]]
    """Without the empty cells."""
    place: str
    """For messages, as in `sheet 'Sales'`."""
    semicolons: bool = False
    """Files with these separators mostly have decimal commas, so a decimal point cannot be assumed."""
    page: int | None = None
    sheet: str = ""
    is_sheet: bool = False
    """Whether it is of a workbook, a delimited file or a DataFrame."""
    by_characters: bool = False
    """Whether it is lined up with spaces, so that its cells' positions count characters."""


class Problem(NamedTuple):
    """A page or table that could not be read."""

    text: str
    """With its place and the cause."""


class LeftOut(NamedTuple):
    """A sheet, or some rows or columns, that their author hid."""

    text: str


class Listing(NamedTuple):
    """A list of records that has no document yet. `Records` describes the fields."""

    frame: "pd.DataFrame"
    units: dict[str, Unit]
    title: str
    sheet: str


class Cover(NamedTuple):
    """What inline XBRL says of the filing itself."""

    name: str
    tickers: tuple[str, ...]
    fiscal_year: int | None
    fiscal_month: int | None
    """The month of the fiscal year with which the period that it reports on ends."""
    end: date | None


Block = Paragraph | Grid | Listing | Problem | LeftOut | Cover


def tidy(text: str) -> str:
    """Some programs write `é` as an `e` and an accent, which no question would match."""
    return unicodedata.normalize("NFC", " ".join(text.translate(_PLAIN).split()))


def indent_of(text: str) -> float:
    return POINTS_PER_SPACE * (len(text) - len(text.lstrip()))


def cells_of(texts: list[str]) -> list[Cell]:
    cells = (Cell(tidy(text), i, i + 1, indent=indent_of(text)) for i, text in enumerate(texts))
    return [cell for cell in cells if cell.text]


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LtmmError(f"has more than {limit:,} {what}, which is the limit; split it")
