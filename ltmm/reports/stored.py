"""Cells that hold values and not text, as those of workbooks and DataFrames do."""

import datetime
import numbers
import re
from decimal import Decimal
from typing import Any

from ltmm.quantities.units import CURRENCY
from ltmm.reports.layout import Cell, indent_of, tidy


def _number(value: Any, number_format: str) -> tuple[str, int]:
    """At full precision, but as a percentage or in thousands where its format shows it so.

    With it comes what a shown 1 then stands for.
    """
    shown = re.sub(r"_.|\*.|\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]", r"\1", number_format.split(";")[0])
    codes = re.sub(r'"[^"]*"|\\.', "", shown)
    scaled = re.search(r"[0#](,+)(?![0#,])", codes)
    power = 2 * ("%" in codes) - (3 * len(scaled[1]) if scaled else 0)
    digits = Decimal(f"{float(value):.15g}").scaleb(power).normalize()
    currency = re.search(CURRENCY, shown)
    suffix = re.search(r"(?i)(?<![a-z])(?:k|m|bn?)(?![a-z])", shown) if scaled else None
    text = f"{currency[0] if currency else ''}{digits:f}{'%' * ('%' in shown)}{suffix[0] if suffix else ''}"
    return text, 1000 ** len(scaled[1]) if scaled else 1


def stored_cell(value: Any, start: int, end: int, number_format: str = "") -> Cell:
    if value is None:
        return Cell("", start, end)
    if isinstance(value, datetime.date):
        codes = re.sub(r'"[^"]*"|\[[^\]]*\]', "", number_format.lower()) or "mdy"
        day = f"{value.day}, " if "d" in codes else ""
        return Cell(f"{f'{value:%B} {day}' if 'm' in codes else ''}{value.year}", start, end)
    if isinstance(value, numbers.Real | Decimal) and not isinstance(value, bool):
        text, scale = _number(value, number_format)
        return Cell(text, start, end, stored=True, shown_in=scale)
    return Cell(tidy(str(value)), start, end, indent=indent_of(str(value)))
