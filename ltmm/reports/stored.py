"""Cells that hold values and not text, as those of workbooks and DataFrames do, and their number formats."""

import datetime
import numbers
import re
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from ltmm.quantities.units import CURRENCY, LOCAL_SIGN, LOCAL_SIGNS, SCALE, currency_of, scale_of
from ltmm.reports.layout import Cell, indent_of, tidy

_SUFFIX = re.compile(rf"(?<![A-Za-z]){SCALE}(?![A-Za-z])")


class Format(NamedTuple):
    """What a number format says of a stored number."""

    currency: str = ""
    percent_sign: bool = False
    is_fraction: bool = False
    """Whether it is shown as a hundred times what is stored. A percent sign in quotes does not do that."""
    scale: int = 1
    """1,000 if it is shown in thousands."""
    suffix: str = ""
    """A word for its scale, or the `x` of a multiple."""


class CellStyle(NamedTuple):
    number_format: str = ""
    indent: float = 0.0
    """In points."""

    @property
    def is_telling(self) -> bool:
        """Whether a cell reads differently for having it."""
        parts = _date_parts(self.number_format)
        return bool(self.indent) or read_format(self.number_format) != Format() or 0 < len(parts) < 3


Styles = dict[int, dict[int, CellStyle]]
"""By column, then by row."""
Merged = dict[tuple[int, int], tuple[int, int]]
"""From the row and column of each merged area's first cell to those of its last."""


class Sheet(NamedTuple):
    """Values in rows and columns that count from 0. An empty cell is None, and an empty row has none."""

    rows: list[list[Any]]
    place: str
    """For messages."""
    styles: Styles
    merged: Merged
    name: str = ""
    """In a workbook."""
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()
    semicolons: bool = False
    above: tuple[str, ...] = ()
    """Text that leads up to it."""

    def style(self, row: int, column: int) -> CellStyle:
        return self.styles.get(column, {}).get(row, CellStyle())


def column_letters(number: int) -> str:
    """`A` for 0."""
    before, last = divmod(number, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1])) - 1


def is_number(value: object) -> bool:
    return type(value) is float or (
        not isinstance(value, str | bool) and isinstance(value, numbers.Real | Decimal)
    )


@lru_cache(maxsize=2**10)
def _date_parts(number_format: str) -> set[str]:
    return set(re.sub(r'"[^"]*"|\[[^\]]*\]|\\.', "", number_format.lower())) & set("mdy")


@lru_cache(maxsize=2**10)
def read_format(number_format: str) -> Format:
    """Of its section for positive numbers."""
    shown = re.sub(r"_.|\*.|\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]", r"\1", number_format.split(";")[0])
    codes = re.sub(r'"[^"]*"|\\.', "", shown)
    commas = re.search(r"[0#](,+)(?![0#,])", codes)
    words = re.sub(r'["\\]', "", shown)
    sign = re.search(rf"{CURRENCY}|{LOCAL_SIGN}\b", re.sub(r"[0#]", " ", words))
    currency = LOCAL_SIGNS.get(sign[0]) or currency_of(sign[0]) if sign else ""
    is_number_format = re.search("[0#]", codes)
    suffix = _SUFFIX.search(words) or re.search(r"(?<=[0#])x|(?<=[0#] )x\b", words)
    return Format(
        currency,
        "%" in shown,
        "%" in codes,
        1000 ** len(commas[1]) if commas else 1,
        suffix[0] if suffix and is_number_format and (commas or currency or suffix[0] in ("x", "k")) else "",
    )


def _number(value: Any, start: int, end: int, number_format: str) -> Cell:
    """At full precision, but as a percentage or in thousands where its format shows it so."""
    shown = read_format(number_format)
    digits = Decimal(f"{float(value):.15g}") * (100 if shown.is_fraction else 1) / shown.scale
    # What is left of a difference of equal floats has more decimals than any amount.
    digits = Decimal(f"{digits:.18f}").normalize()
    text = f"{shown.currency}{digits:f}{'%' if shown.percent_sign else ''}{shown.suffix}"
    return Cell(text, start, end, stored=True, shown_in=max(shown.scale, scale_of(shown.suffix)))


def stored_cell(value: Any, start: int, end: int, number_format: str = "") -> Cell:
    if isinstance(value, datetime.date):
        parts = _date_parts(number_format) or set("mdy")
        day = f"{value.day}, " if "d" in parts else ""
        return Cell(f"{f'{value:%B} {day}' if 'm' in parts else ''}{value.year}", start, end)
    if is_number(value):
        return _number(value, start, end, number_format)
    return Cell(tidy(str(value)), start, end, indent=indent_of(str(value)))
