"""An aged list, whose columns part each balance by how long it has been owed: `Current`, `31-60`, `90+`."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ltmm.answering.plans.plan import NotFound
from ltmm.answering.records.columns import CENT, AmountColumn

_DAYS_IN_A_MONTH = 30
_FEWEST_BUCKETS = 3
_UNDUE = r"not (?:yet )?(?:over|past )?due(?: yet)?|within terms"
_LATE = r"overdue|past due|late|in arrears"
_AGE = (
    r"(?:(?:between )?(?P<first>\d{1,3})(?: days)? ?(?:-|–|to|and) ?"
    r"|(?P<over>over|above|more than|older than|beyond|past|at least|>=?) ?"
    r"|(?P<under>under|below|less than|up to|within|at most|<=?) ?)?"
    r"(?<![\d$€£,.])(?P<days>\d{1,3})(?P<plus> ?\+| plus)?(?:[ -]?(?P<unit>day|month)s?)?"
    r"(?P<onwards> ?\+| (?:and|or) (?:over|older|more|above))?"
)
_IN_A_HEADER = re.compile(rf"(?:(?:{_LATE}|days) )*{_AGE}(?: (?:{_LATE}|old|days))*(?: \(.*\))?", re.I)
_IN_A_QUESTION = re.compile(
    rf"(?:(?:{_LATE}|aged?|outstanding)(?: by| for)? )?(?<!\w){_AGE}"
    rf"(?P<noun>(?: (?:{_LATE}|old|bucket|column|band|bracket|range|category))*)(?![\w%]|[,.]\d)",
    re.IGNORECASE,
)
_BY_NAME = re.compile(rf"\b(?:(?P<undue>{_UNDUE}|current (?:bucket|column))|{_LATE})\b", re.IGNORECASE)


class Bucket(NamedTuple):
    """Its money is older than `after` days, and no older than `until`."""

    after: float
    until: float
    column: AmountColumn


def _day_before_bucket(day: int) -> int:
    """Buckets end on multiples of five, so `31-60` and `30-60` both start after day 30."""
    return day - 1 if day % 5 == 1 else day


def _days_of(age: re.Match[str]) -> tuple[float, float]:
    """As a bucket's limits. `91+` and `90+` are one, since no bucket ends on day 91."""
    length = _DAYS_IN_A_MONTH if (age["unit"] or "").lower() == "month" else 1
    first, days = (int(digits or 0) * length for digits in (age["first"], age["days"]))
    if age["first"] or age["under"]:
        return _day_before_bucket(first), days
    if age["over"] or age["plus"] or age["onwards"]:
        return _day_before_bucket(days), math.inf
    # Alone, `60 days` is what has reached that age and not the next.
    return days, days + _DAYS_IN_A_MONTH


def _buckets(columns: Sequence[AmountColumn]) -> Iterator[Bucket]:
    last = 0.0
    for column in columns:
        if re.fullmatch(rf"current|{_UNDUE}", " ".join(column.name.lower().split("(")[0].split())):
            yield Bucket(-math.inf, 0, column)
        elif column.name.lower() == "older":
            yield Bucket(last, math.inf, column)
        elif age := _IN_A_HEADER.fullmatch(column.name):
            after, last = _days_of(age)
            yield Bucket(after, last, column)


def _added(name: str, buckets: Sequence[Bucket]) -> AmountColumn:
    columns = [bucket.column for bucket in buckets]
    values = np.nansum([column.values for column in columns], axis=0)
    return columns[0] if len(columns) == 1 else AmountColumn(name, values, columns[0].unit, is_derived=True)


@dataclass
class Ageing:
    buckets: list[Bucket]
    total: AmountColumn

    @classmethod
    def of(cls, money: Sequence[AmountColumn]) -> "Ageing | None":
        buckets = list(_buckets(money))
        if len(buckets) < _FEWEST_BUCKETS:
            return None
        total = _added("Total", buckets)
        printed = (
            one for one in money if np.allclose(np.nan_to_num(one.values), total.values, atol=5 * CENT)
        )
        others = (one for one in printed if all(one is not bucket.column for bucket in buckets))
        return cls(buckets, next(others, total))

    def is_an_age(self, measures: Sequence[object]) -> bool:
        columns = [bucket.column for bucket in self.buckets]
        return any(one in columns or (isinstance(one, AmountColumn) and one.is_derived) for one in measures)

    def between(self, after: float, until: float, words: str) -> AmountColumn:
        """Raises NotFound unless whole buckets make up that age."""
        inside = [one for one in self.buckets if after <= one.after and one.until <= until]
        touched = [one for one in self.buckets if one.after < until and after < one.until]
        if not inside or len(touched) > len(inside):
            raise NotFound(f"the list's columns of ages do not part what is “{words}” from the rest")
        return _added(" + ".join(f"“{one.column.name}”" for one in inside), inside)

    def named(self, text: str) -> Iterator[tuple[int, int, AmountColumn]]:
        """Where a question names an age, and the money of that age."""
        for age in _IN_A_QUESTION.finditer(text):
            if age["unit"] or age["noun"] or age["plus"] or age["first"]:
                yield *age.span(), self.between(*_days_of(age), age[0])
                text = text.replace(age[0], " " * len(age[0]), 1)
        for name in _BY_NAME.finditer(text):
            if not any(bucket.until == 0 for bucket in self.buckets):
                raise NotFound("the list does not say what is not yet due")
            limits = (-math.inf, 0.0) if name["undue"] else (0.0, math.inf)
            yield *name.span(), self.between(*limits, name[0])
