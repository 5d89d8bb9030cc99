"""Columns that are each of a period, such as `FY24 sales` and `FY25 sales`, as a row for each period."""

from collections import Counter, defaultdict
from dataclasses import replace

import pandas as pd

from ltmm.quantities.phrases import Phrase, phrases, without_periods
from ltmm.reports.figures import Records
from ltmm.reports.records.finding import LONGEST_STATEMENT

_PERIOD = "Period"


def _by_period(records: Records) -> dict[str, dict[str, str]]:
    """For each period, its columns and what they measure. One without a year takes the title's."""
    years = {phrase.year for phrase in phrases(records.title)} - {None}
    of_title = years.pop() if len(years) == 1 else None
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for name in records.units:
        named, measure = phrases(name), " ".join(without_periods(name).strip(" -_,").split())
        if len(named) == 1 and measure and (named[0].year or of_title):
            period = name[named[0].start : named[0].end]
            found[period if named[0].year else f"{period} {of_title}"][name] = measure
    return found


def _end(period: str) -> tuple[int, int]:
    phrase = next(iter(phrases(period)), Phrase())
    return phrase.year or 0, phrase.fiscal_month or phrase.month or 12


def unpivoted(records: Records) -> Records:
    """Amounts of no period go with the latest, so that they count once. Totals across periods are dropped."""
    frame, periods = records.frame, _by_period(records)
    keys = frame.drop(columns=list(records.units))
    measures = {name: measure for own in periods.values() for name, measure in own.items()}
    is_series = max(Counter(measures.values()).values(), default=0) > 1
    # With one name to a row, it is read better as a statement.
    is_statement = len(keys.columns) < 2 and len(frame) <= LONGEST_STATEMENT
    if not is_series or is_statement or _PERIOD in frame or not keys.select_dtypes("datetime").empty:
        return records
    words = [word.lower() for word in (*measures.values(), "total")]
    undated = {name: name for name in records.units if not any(word in name.lower() for word in words)}
    periods[max(periods, key=_end)] |= undated
    parts = (
        keys.assign(**{_PERIOD: period}, **{measure: frame[name] for name, measure in own.items()})
        for period, own in periods.items()
    )
    units = {measure: records.units[name] for name, measure in (measures | undated).items()}
    return replace(records, frame=pd.concat(parts), units=units)
