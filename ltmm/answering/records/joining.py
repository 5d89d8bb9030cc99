"""A small table of the same file as further columns of a list, such as a target for each desk."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ltmm.answering.records.columns import AmountColumn, Labels, ListColumn, squashed
from ltmm.answering.records.ledger import Ledger
from ltmm.answering.records.subject import Unread
from ltmm.answering.records.summary import Summary
from ltmm.quantities.phrases import without_periods
from ltmm.reports.figures import Figure, Table

_OF_ANOTHER_SPAN = re.compile(r"(?i)\b(?:month|week|quarter|day|daily)")


def _is_of_the_same_time(table: Table, ledger: Ledger) -> bool:
    periods, timeline = {figure.period for figure in table.figures} - {None}, ledger.timeline
    if not timeline:
        return len(periods) <= 1
    return timeline.whole.months <= 12 and periods <= {timeline.period_at(timeline.latest, 12)}


def _columns_of(table: Table, names: Labels) -> Iterator[tuple[str, list[Figure]]]:
    """Those with a figure for each value, if the table's rows are just those values."""
    rows = {squashed(row.name): row for row in table.rows if any(row.figures) and not row.is_total}
    if len(rows) < 2 or set(rows) != set(names.by_letters):
        return
    # Budgets that have their own actuals, or are several, are not the list's.
    headers = list(map(ListColumn, table.column_names))
    budgets = [one for one in headers if one.says("budget")]
    are_its_own = len(budgets) > 1 or any(one.says("actual") for one in headers)
    for position, header in enumerate(headers):
        if are_its_own and (header in budgets or header.says("signed")):
            continue
        figures = [one for value in names.values if (one := rows[squashed(value)].figures[position])]
        name = re.sub(r"(?i)\bactuals?\b", "", without_periods(header.name)).strip()
        if (
            name
            and len(figures) == len(names.values)
            and not _OF_ANOTHER_SPAN.search(f"{table.title} {name}")
        ):
            yield name, figures


class JoinedLedger(Ledger):
    """Each figure is shared out among the rows of its value, so that it is right for all of them together."""

    def __init__(self, plain: Ledger, joined: dict[AmountColumn, Labels]) -> None:
        added = {column.name: column for column in joined}
        frame = plain.records.frame.assign(**{name: column.values for name, column in added.items()})
        units = plain.records.units | {name: column.unit for name, column in added.items()}
        self.joined = {column.name: names for column, names in joined.items()}
        super().__init__(replace(plain.records, frame=frame, units=units), plain.glossary)
        self.side = plain.side
        self.main = next((one for one in self.amounts if plain.main and one.name == plain.main.name), None)

    def own(self, summaries: Sequence[Summary]) -> list[Summary]:
        """Those of the list's own columns.

        Raises Unread if the table alone would do, or if one of its figures is for more rows than are chosen.
        """
        joined = [one for one in summaries if one.amounts and one.amounts.name in self.joined]
        if len(joined) in (0, len(summaries)):
            raise Unread("the question does not set the list against the table")
        for summary in joined:
            assert summary.amounts
            codes = self.joined[summary.amounts.name].codes
            whole = np.isin(codes, codes[summary.rows]) & ~np.isnan(summary.amounts.values)
            by = summary.by
            is_parted = by is not None and not np.array_equal(by.codes, codes)
            if summary.how != "sum" or is_parted or whole.sum() != len(summary.rows):
                raise Unread(f"“{summary.amounts.name}” is not given for just these rows")
        return [one for one in summaries if one not in joined]


def joined(ledger: Ledger) -> JoinedLedger | None:
    counted = np.ones(len(ledger), dtype=bool)
    for status in ledger.statuses:
        counted &= ~status.has(status.meaning("void"))
    found: dict[AmountColumn, Labels] = {}
    tables = (one for one in ledger.records.document.tables if one.is_sheet and one not in ledger.twins)
    for table in (one for one in tables if _is_of_the_same_time(one, ledger)):
        for names in (one for one in ledger.labels if len(one.values) <= len(table.rows)):
            shares = np.bincount(names.codes[counted] + 1, minlength=len(names.values) + 1)[1:]
            for name, figures in _columns_of(table, names) if shares.all() else ():
                each = np.append([figure.value for figure in figures] / shares, np.nan)
                column = AmountColumn(
                    name, np.where(counted, each[names.codes], np.nan), figures[0].unit._replace(scale=1)
                )
                if not (column.is_rate or name in ledger.records.frame):
                    found[column] = names
    return JoinedLedger(ledger, found) if found else None
