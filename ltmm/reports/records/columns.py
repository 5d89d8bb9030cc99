"""A list's columns as dates, amounts and text. Each distinct value is read once."""

import datetime
import re
from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from ltmm.quantities.amounts import Amount, cell_marks, read_amount
from ltmm.reports.layout import tidy
from ltmm.reports.records.days import TIME, Order, numbered_day, read_day
from ltmm.reports.records.kinds import WHOLE, Holds, cell_holds, column_holds, text_of
from ltmm.reports.stored import Sheet, is_number, read_format

_SAMPLE_CELLS = 500
_SHAPE = str.maketrans("12345678", "9" * 8)
_NOT_A_DIGIT = re.compile(r"[^0-9\n]+")
_PERCENT = "%"


class ParsedAmounts(NamedTuple):
    values: np.ndarray
    """Of each row, with its own sign, percent and scale applied. NaN if it has none."""
    signs: np.ndarray
    """Each row's own currency or `%`, or empty."""
    in_ones: np.ndarray
    """Whether a row shows its own scale, so that no other applies."""


def _tidied(texts: list[str]) -> list[str]:
    """Most columns are tidy already, which one look at all of it shows."""
    whole = "|".join(["", *texts, ""])
    return (
        texts if whole == tidy(whole) and "| " not in whole and " |" not in whole else list(map(tidy, texts))
    )


def _spread(of_values: list | np.ndarray, codes: np.ndarray, missing: object, dtype: object) -> np.ndarray:
    """From each distinct value to each row. An empty cell's code is -1, and so takes the last."""
    return np.append(np.asarray(of_values, dtype), np.asarray([missing], dtype))[codes]  # type: ignore[call-overload]


def _factor(amount: Amount) -> float:
    """What the amount's digits, read as a whole number, are to be divided by."""
    whole = amount.points or (100 if amount.percent else 1)
    return (-1 if amount.digits.startswith("-") else 1) * 10**amount.decimals * whole


class RawColumn:
    def __init__(self, header: str, number: int, rows: range, cells: np.ndarray) -> None:
        self.header, self.number, self.rows = header, number, rows
        self.codes, values = pd.factorize(cells)
        self.values: list[object] = values.tolist()
        self.is_text = np.array([isinstance(value, str) for value in self.values], bool)
        self.texts: list[str] = _tidied([value if isinstance(value, str) else "" for value in self.values])
        """Of each distinct value. Empty for a stored number or date."""
        is_blank = self.is_text & np.array([not text for text in self.texts], bool)
        self.filled = _spread(~is_blank, self.codes, False, bool)
        self.is_header = _spread([text == header for text in self.texts], self.codes, False, bool)
        self.holds = self.judged(self.filled & ~self.is_header)

    def judged(self, rows: np.ndarray) -> Holds:
        codes = self.codes[rows & self.filled]
        return column_holds(
            self.header, (self.values[code] for code in codes[:: len(codes) // _SAMPLE_CELLS + 1])
        )

    def text_at(self, position: int) -> str:
        return text_of(self.values[self.codes[position]]) if self.filled[position] else ""

    def fits(self, position: int) -> bool:
        """Whether a row has what the column holds, as `5 records` under dates has not."""
        return bool(self.filled[position]) and (
            self.holds is Holds.TEXT or cell_holds(self.values[self.codes[position]]) is not Holds.TEXT
        )

    def matches(self, pattern: re.Pattern[str]) -> np.ndarray:
        return _spread([bool(text and pattern.search(text)) for text in self.texts], self.codes, False, bool)

    def as_text(self) -> np.ndarray:
        texts = [
            text if is_text else text_of(value)
            for text, value, is_text in zip(self.texts, self.values, self.is_text, strict=True)
        ]
        if self.holds is Holds.CODES:
            texts = [WHOLE.sub("", text) for text in texts]
        return _spread([text or None for text in texts], self.codes, None, object)

    @cached_property
    def day_texts(self) -> list[str]:
        """Without their times, after which few are distinct."""
        return [TIME.sub("", text) for text in self.texts]

    def as_dates(self, order: Order) -> np.ndarray:
        def day(value: object, text: str) -> datetime.date | None:
            if isinstance(value, datetime.date):
                return datetime.date(value.year, value.month, value.day)
            return read_day(text, order) or numbered_day(text or text_of(value))

        days = [day(value, text) for value, text in zip(self.values, self.day_texts, strict=True)]
        codes, distinct = pd.factorize(np.array(days, object))
        return _spread(distinct, _spread(codes, self.codes, -1, int), None, "datetime64[s]")

    @cached_property
    def _shapes(self) -> tuple[np.ndarray, list[str]]:
        """`$1,204.50` has the shape `$9,909.90`, which means the same but for its digits."""
        codes, shapes = pd.factorize(np.array("\n".join(self.texts).translate(_SHAPE).split("\n"), object))
        return codes, shapes.tolist()

    def marks(self) -> dict[str, str]:
        """As `cell_marks` gives them."""
        codes, shapes = self._shapes
        of_shapes = cell_marks(shapes)
        return {
            mark: self.texts[np.argmax(codes == shapes.index(shape))] for mark, shape in of_shapes.items()
        }

    def _of_texts(self, mark: str) -> ParsedAmounts:
        """For each distinct value. A long list has too many to parse each, so their shapes are parsed."""
        codes, shapes = self._shapes
        amounts = [read_amount(shape, mark) for shape in shapes]
        runs = _NOT_A_DIGIT.sub("", "\n".join(self.texts)).split("\n")
        digits = np.array([float(run or 0) for run in runs])
        scales = np.array([amount.scale if amount else np.nan for amount in amounts])[codes]
        values = digits * scales / np.array([_factor(amount) if amount else 1.0 for amount in amounts])[codes]
        # An exponent or a footnote mark has digits that are not the amount's own.
        has_more = [
            bool(amount and re.search(r"\d[eE][-+]?\d|[\d)%] ?[(\[]", shape))
            for shape, amount in zip(shapes, amounts, strict=True)
        ]
        for n in np.flatnonzero(np.array(has_more)[codes]):
            amount = read_amount(self.texts[n], mark)
            values[n] = (
                float(amount.digits.replace(".", "").lstrip("-")) * amount.scale / _factor(amount)
                if amount
                else np.nan
            )
        signs = [(_PERCENT if a.percent or a.points else a.currency) if a else "" for a in amounts]
        return ParsedAmounts(values, np.array(signs, object)[codes], scales > 1)

    def as_amounts(self, sheet: Sheet, mark: str) -> ParsedAmounts:
        values, signs, in_ones = self._of_texts(mark)
        is_stored = np.array([is_number(value) for value in self.values], bool)
        values[is_stored] = np.array(self.values, object)[is_stored].astype(float)
        values[np.isinf(values)] = np.nan
        found = ParsedAmounts(
            _spread(values, self.codes, np.nan, float),
            _spread(signs, self.codes, "", object),
            _spread(in_ones, self.codes, False, bool),
        )
        stored_rows = _spread(is_stored, self.codes, False, bool)
        styles = sheet.styles.get(self.number, {})
        formats = np.array([style.number_format for style in styles.values()], object)
        positions = np.fromiter(styles, int, len(styles)) - self.rows.start
        inside = (positions >= 0) & (positions < len(self.rows))
        for number_format in Counter(formats[inside]):
            shown = read_format(number_format)
            rows = positions[inside & (formats == number_format)]
            rows = rows[stored_rows[rows]]
            found.signs[rows] = _PERCENT if shown.percent_sign else shown.currency
            found.in_ones[rows] = shown.scale > 1
            if shown.percent_sign and not shown.is_fraction:
                found.values[rows] /= 100
        return found
