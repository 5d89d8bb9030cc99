"""What a report is read into: documents of sentences and tables, whose numbers know what they are."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ltmm.quantities.amounts import Amount
from ltmm.quantities.periods import Calendar, Period, Week
from ltmm.quantities.units import Unit
from ltmm.reports.layout import Box, Tag

if TYPE_CHECKING:
    import pandas as pd


class Statement(StrEnum):
    INCOME = "income statement"
    COMPREHENSIVE_INCOME = "statement of comprehensive income"
    BALANCE_SHEET = "balance sheet"
    CASH_FLOW = "cash flow statement"
    EQUITY = "statement of equity"


class Entity(NamedTuple):
    name: str = ""
    tickers: tuple[str, ...] = ()


@dataclass(eq=False, slots=True)
class Figure:
    """A number of a report."""

    text: str
    """As printed."""
    value: float
    """In ones, with the sign that is printed. A fraction for a percentage."""
    unit: Unit
    period: Period | None
    item: "Table | Sentence" = field(repr=False)
    position: tuple[int, int]
    """Its row and its column in `Row.figures`, or where it starts and ends in its sentence."""
    qualifiers: tuple[str, ...] = ()
    """What its column's header says besides period and unit, top down: a segment, `Budget`, `% change`."""
    page: int | None = None
    cell: str = ""
    """In a sheet, as in `B4`."""
    box: Box | None = None
    tag: Tag | None = None
    week: Week | None = None
    """In a table of weeks, in place of its period."""


@dataclass(eq=False, slots=True)
class Sentence:
    text: str
    document: "Document" = field(repr=False)
    figures: list[Figure] = field(default_factory=list)
    """Its amounts. Years, days of the month and the numbers of notes are none."""
    headings: tuple[str, ...] = ()
    """Those that it stands under, the nearest last."""
    heading: bool = False
    opens: bool = True
    """Whether it is the first of its paragraph."""
    page: int | None = None
    amounts: list[tuple[int, int, Amount]] = field(default_factory=list, repr=False)
    """Every number as printed, years too, with where it starts and ends."""


@dataclass(eq=False, slots=True)
class Row:
    name: str
    """As printed, without footnote marks. Empty for a total that has none."""
    texts: list[str]
    figures: list[Figure | None]
    headings: tuple[str, ...] = ()
    """The names of the rows that it stands under, the nearest last."""
    is_total: bool = False
    """Whether rows above it add up to it."""
    amounts: list[Amount | None] = field(default_factory=list, repr=False)
    """The figures as printed, before the table's units apply."""
    total: "Row | None" = field(default=None, repr=False)
    """The row that it is a term of."""
    is_period: bool = False
    """Whether its name only says when, as in a sheet whose months run down."""


@dataclass(eq=False, slots=True)
class Table:
    header: list[str]
    """The row names' column first. All empty if the table has no header."""
    rows: list[Row]
    document: "Document" = field(repr=False)
    number: int
    """Counted from 1 in its document."""
    caption: str = ""
    """The text that leads up to it."""
    title: str = ""
    """Its own title, or else the nearest heading."""
    headings: tuple[str, ...] = ()
    """Those that it stands under, the nearest last."""
    statement: Statement | None = None
    """Which of the company's own primary statements it is, if any."""
    page: int | None = None
    sheet: str = ""
    column_names: list[str] = field(default_factory=list)
    """For citations: the header of each column of values, without `(in millions)` or `(Unaudited)`."""
    is_sheet: bool = False
    """Whether it is of a workbook, a delimited file or a DataFrame."""

    @property
    def figures(self) -> list[Figure]:
        """Row by row."""
        return [figure for row in self.rows for figure in row.figures if figure]


@dataclass(eq=False)
class Records:
    """A list whose rows are each one record: a ledger, an export, a payroll, long-format data."""

    frame: "pd.DataFrame" = field(repr=False)
    """Named by its headers, and indexed by each row's number in its file or sheet. Totals are left out.

    A column holds dates, text, or floats in ones, which are fractions for percentages. An empty cell is
    missing in all three. Identifiers and years are text.
    """
    units: dict[str, Unit]
    """Of the columns of floats."""
    document: "Document" = field(repr=False)
    title: str = ""
    sheet: str = ""


@dataclass(eq=False)
class Document:
    """One file."""

    name: str
    path: Path | None = None
    items: list[Sentence | Table] = field(default_factory=list, repr=False)
    entity: Entity = field(default_factory=Entity)
    calendar: Calendar = field(default_factory=Calendar)
    period: Period | None = None
    """The year or quarter that it reports on."""
    problems: list[str] = field(default_factory=list)
    """The pages and tables that could not be read, each with the cause."""
    left_out: list[str] = field(default_factory=list)
    """What its author hid, and so was not read: sheets, rows and columns."""
    records: list[Records] = field(default_factory=list, repr=False)
    """Its lists of records. A short one is among the tables too."""

    @property
    def tables(self) -> list[Table]:
        return [item for item in self.items if isinstance(item, Table)]

    @property
    def sentences(self) -> list[Sentence]:
        return [item for item in self.items if isinstance(item, Sentence)]


@dataclass(frozen=True, eq=False)
class Report:
    documents: list[Document]

    @property
    def name(self) -> str:
        return ", ".join(document.name for document in self.documents)

    @property
    def tables(self) -> list[Table]:
        return [table for document in self.documents for table in document.tables]

    @property
    def problems(self) -> list[str]:
        return [f"{document.name}: {problem}" for document in self.documents for problem in document.problems]

    @property
    def left_out(self) -> list[str]:
        return [f"{document.name}: {hidden}" for document in self.documents for hidden in document.left_out]

    @property
    def records(self) -> list[Records]:
        return [records for document in self.documents for records in document.records]
