"""Percentages without a sign. Filings print `%` only in the first row of a run, as they do `$`."""

from collections import Counter

from ltmm.quantities.amounts import Amount
from ltmm.reports.figures import Table


def usual_decimals(table: Table) -> int:
    """The fewest that a fair share of its amounts have."""
    amounts = (amount for row in table.rows for amount in row.amounts if amount)
    counts = Counter(amount.decimals for amount in amounts if not amount.percent and amount.digits != "0")
    return min((decimals for decimals, count in counts.items() if 4 * count >= counts.total()), default=0)


def _closed_by_percent(amounts: list[Amount | None]) -> list[bool]:
    """For each cell of a column, whether the next sign below it is a percent sign."""
    closed = []
    next_is_percent = False
    for amount in reversed(amounts):
        closed.append(next_is_percent)
        if amount and (amount.percent or amount.currency):
            next_is_percent = amount.percent
    return closed[::-1]


def _column_runs(table: Table, column: int, whole_rows: list[bool], usual: int) -> list[bool]:
    """A run that opens a column or section goes on while the numbers could be percentages.

    Any other lasts while its decimals set it apart from the table's `usual` ones and the column's money.
    """
    amounts = [row.amounts[column] for row in table.rows]
    of_money = {amount.decimals for amount in amounts if amount and amount.currency}
    in_run = []
    section, is_first, opened = None, True, False
    decimals = None
    for row, amount, whole_row, closed in zip(
        table.rows, amounts, whole_rows, _closed_by_percent(amounts), strict=True
    ):
        if row.headings[:1] != section:
            section, is_first, opened = row.headings[:1], True, opened and closed
        if amount and amount.currency:
            opened, decimals = False, None
        elif amount and (amount.percent or whole_row):
            opened = opened or is_first
            decimals = (
                amount.decimals if amount.decimals > usual and amount.decimals not in of_money else None
            )
        elif amount and (size := abs(float(amount.digits))):
            opened = opened and (closed or size <= 100)
            decimals = decimals if amount.decimals == decimals else None
        is_first = is_first and not amount
        in_run.append(whole_row or opened or decimals is not None)
    return in_run


def percent_runs(table: Table, qualifiers: list[tuple[str, ...]]) -> list[tuple[bool, ...]]:
    """For each cell, whether it continues a run of percentages."""
    # Where the columns differ only in their period, the first one's sign holds for the row.
    periods_only = len(set(qualifiers)) == 1 and len(set(table.header[1:])) == len(qualifiers)
    firsts = (next(filter(None, row.amounts), None) for row in table.rows)
    whole_rows = [bool(periods_only and first and first.percent) for first in firsts]
    usual = usual_decimals(table)
    return list(
        zip(
            *(_column_runs(table, column, whole_rows, usual) for column in range(len(qualifiers))),
            strict=True,
        )
    )
