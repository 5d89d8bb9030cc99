"""A list with a column for each month, as one with a row for each month."""

import re

import pandas as pd

from ltmm.quantities.phrases import MONTHS
from ltmm.quantities.units import Unit
from ltmm.reports.records.days import month_headers

_MEASURE = re.compile(r"(?i)\b(?:mrr|arr|balances?|headcount|fte|seats|units|hours|quantity|volume)\b")
_YEAR = re.compile(r"(?<![\w/-])20\d\d(?![\w/-])")


def measure_in(title: str) -> str:
    """Only the title can say that the months hold something other than money that adds up."""
    found = _MEASURE.search(title)
    return found[0] if found else "Amount"


def months_down(frame: pd.DataFrame, units: dict[str, Unit], title: str) -> tuple[pd.DataFrame, Unit] | None:
    """None unless its months are alike. Other amounts, such as totals, would be repeated and are left out."""
    months = month_headers(list(units))
    if len({units[name] for name in months}) != 1:
        return None
    years, numbers = set(_YEAR.findall(title)), [month for _, month in months.values()]
    of_title = years.pop() if len(years) == 1 and numbers == sorted(numbers) else ""
    keys = frame.drop(columns=list(units))
    parts = []
    for name, (year, month) in months.items():
        period = f"{MONTHS[month - 1].title()} {year or of_title}".strip()
        parts.append(keys.assign(**{"Month": period, measure_in(title): frame[name]}))
    return pd.concat(parts), units[next(iter(months))]
