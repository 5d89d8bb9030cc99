"""From a table's lined-up cells to its rows and figures."""

import re
from collections import Counter
from typing import NamedTuple

from ltmm.quantities.amounts import Amount, read_amount
from ltmm.quantities.periods import Period
from ltmm.quantities.phrases import without_periods
from ltmm.quantities.units import Kind
from ltmm.reports.columns import Parts
from ltmm.reports.dating import find_periods
from ltmm.reports.figures import Figure, Row, Table
from ltmm.reports.hierarchy import find_headings, find_totals
from ltmm.reports.units import Setting, Stated, cell_unit, read_label, stated_units, value_of

_UNITS = re.compile(
    r"(?i)\(?(?:\S+ ){0,3}in (?:\S+ )?(?:thousands|millions|billions)\b[^)]*\)?|\(?unaudited\)?"
)
_LEFT_OF_A_PERIOD = re.compile(
    r"(?i)(?:\b(?:for|the|as|of|at|ended|ending|fiscal|years?|periods?|and|to|vs|compared|with)\b|[\s,.:()/–—-])*"
)
_FORECAST_LETTERS = {"A": "Actual", "B": "Budget", "E": "Estimate", "F": "Forecast", "P": "Plan"}
_CHANGE = re.compile(
    r"(?i)\b(?:change|increase|decrease|growth|variance|var|inc|dec|better|worse|fav\w*)\b|\bvs\b|\bv%"
)


class Draft(NamedTuple):
    """A table whose rows have no figures yet."""

    table: Table
    parts: Parts
    stated: Stated
    """The units that are said of it as a whole."""


def read_rows(parts: Parts, mark: str) -> list[Row]:
    lines = [line for line in parts.lines if any(line.cells)]
    amounts = [
        [read_amount(cell.text, "." if cell.stored else mark) if cell else None for cell in line.cells]
        for line in lines
    ]
    totals = find_totals([line.name for line in lines], amounts)
    return [
        Row(line.name, [cell.text if cell else "" for cell in line.cells], [], headings, is_total, printed)
        for line, headings, is_total, printed in zip(
            lines, find_headings(parts.lines, totals), totals, amounts, strict=True
        )
    ]


def _qualifiers(levels: list[str]) -> tuple[str, ...]:
    found = []
    for level in levels:
        rest = " ".join(_UNITS.sub(" ", without_periods(level)).split()).strip(" ,:")
        only_units = len(rest) < 8 and stated_units(rest).scale
        if not only_units and not _LEFT_OF_A_PERIOD.fullmatch(rest):
            found.append(rest[1:-1] if re.fullmatch(r"\([^()]*\)", rest) else rest)
        if letter := re.search(rf"\d\d([{''.join(_FORECAST_LETTERS)}])$", level):
            found.append(_FORECAST_LETTERS[letter[1]])
    return tuple(found)


def _date_changes(periods: list[Period | None], headers: list[str]) -> list[Period | None]:
    """A column of changes that follows two periods is of the later one."""
    dated = list(periods)
    compared: list[Period] = []
    after_change = False
    for column, (period, header) in enumerate(zip(periods, headers, strict=True)):
        if _CHANGE.search(header) and not re.search(r"\d{4}", header):
            if len(set(compared)) == 2:
                dated[column] = max(compared)
            after_change = True
        elif period:
            compared = [period] if after_change else [*compared, period]
            after_change = False
    return dated


def _percent_runs(table: Table) -> list[list[bool]]:
    """Filings print `%` only in the first row of a column or section, as they do `$`."""
    running = [False] * (len(table.header) - 1)
    started = [False] * len(running)
    runs, headings = [], None
    for row in table.rows:
        if row.headings[:1] != headings:
            started, headings = [False] * len(running), row.headings[:1]
        for column, amount in enumerate(row.amounts):
            if amount and amount.currency:
                running[column] = False
            elif amount and amount.percent and not started[column]:
                running[column] = True
            started[column] |= amount is not None
        runs.append(list(running))
    return runs


def _usual_decimals(amounts: list[Amount]) -> int:
    counts = Counter(amount.decimals for amount in amounts if not amount.percent and amount.digits != "0")
    return min((decimals for decimals, count in counts.items() if 4 * count >= counts.total()), default=0)


def add_figures(draft: Draft) -> None:
    table, parts, stated = draft
    headers = table.header[1:]
    amounts = [amount for row in table.rows for amount in row.amounts if amount]
    usual_decimals = _usual_decimals(amounts)
    signs = [
        next((a.currency for a in column if a and a.currency), "")
        for column in zip(*(row.amounts for row in table.rows), strict=True)
    ]
    stated = stated._replace(currency=next(filter(None, signs), stated.currency))
    labels = [read_label(header) for header in headers]
    qualifiers = [_qualifiers(levels) for levels in parts.levels]
    has_changes = any(map(_CHANGE.search, headers))
    lines = [line for line in parts.lines if any(line.cells)]
    rows = zip(
        table.rows, lines, find_periods(table, parts.lines, table.document), _percent_runs(table), strict=True
    )
    for r, (row, line, periods, in_percent) in enumerate(rows):
        label, headings = read_label(row.name), [read_label(heading) for heading in reversed(row.headings)]
        periods = _date_changes(periods, headers) if has_changes else periods
        row.figures = [None] * len(headers)
        for c, (amount, cell) in enumerate(zip(row.amounts, line.cells, strict=True)):
            if not amount or not cell:
                continue
            finer = amount.decimals >= 2 and amount.decimals > usual_decimals
            setting = Setting(label, labels[c], headings, stated, in_percent[c], bool(signs[c]), finer)
            unit = cell_unit(amount, setting)
            value = value_of(amount, unit, in_basis_points=unit.kind is Kind.POINTS)
            page = cell.box.page if cell.box else table.page
            row.figures[c] = Figure(
                cell.text,
                value,
                unit,
                periods[c],
                table,
                (r, c),
                qualifiers[c],
                page,
                cell.address,
                cell.box,
                cell.tag,
            )
