"""Sheets that continue one another, such as one for each month, as one list."""

from collections import defaultdict
from itertools import pairwise

import pandas as pd

from ltmm.answering.records.words import VALUES, key
from ltmm.quantities.phrases import phrases, without_periods
from ltmm.reports.figures import Records

SHEET = "Sheet"


def _are_in_sequence(lists: list[Records]) -> bool:
    """Whether their dates do not overlap."""
    dated = [records.frame.select_dtypes("datetime") for records in lists]
    if any(dates.empty for dates in dated):
        return False
    spans = sorted((dates.iloc[:, 0].min(), dates.iloc[:, 0].max()) for dates in dated)
    return all(first[1] < second[0] for first, second in pairwise(spans))


def _are_parts(lists: list[Records]) -> bool:
    """`Sales` and `Purchases`, or `Final` and `Draft`, may look alike and must not be added."""
    sheets = [records.sheet for records in lists]
    are_periods = all(phrases(sheet) and not without_periods(sheet).strip(" -_") for sheet in sheets)
    are_scenarios = all(
        key(sheet) in VALUES["actual"] or key(sheet) in VALUES["scenario"] for sheet in sheets
    )
    is_named = len(set(sheets)) == len(sheets) and SHEET not in lists[0].frame
    return is_named and (are_periods or are_scenarios or _are_in_sequence(lists))


def stacked(lists: list[Records]) -> list[Records]:
    alike: dict[object, list[Records]] = defaultdict(list)
    for records in lists:
        layout = tuple(zip(records.frame, map(str, records.frame.dtypes), strict=True))
        alike[records.document, layout, tuple(records.units.items())].append(records)
    found = []
    for own in alike.values():
        if len(own) > 1 and _are_parts(own):
            frame = pd.concat(records.frame.assign(**{SHEET: records.sheet}) for records in own)
            sheets = ", ".join(records.sheet for records in own)
            found.append(Records(frame, own[0].units, own[0].document, own[0].title, sheets))
        else:
            found += own
    return found
