"""From a table's lined-up cells to its rows and figures."""

import re
from itertools import chain
from typing import NamedTuple

from ltmm.quantities.amounts import read_amount
from ltmm.quantities.phrases import phrases, without_periods
from ltmm.quantities.units import Kind, Unit
from ltmm.reports.columns import AlignedTable
from ltmm.reports.dates import CHANGE, is_only_period
from ltmm.reports.dating import find_periods
from ltmm.reports.figures import Figure, Row, Table
from ltmm.reports.hierarchy import Parent, find_headings, find_totals
from ltmm.reports.measures import read_measures
from ltmm.reports.runs import percent_runs, usual_decimals
from ltmm.reports.units import Setting, Whole, cell_unit, value_of
from ltmm.reports.wording import Stated, read_label, stated_units, without_units

_LEFT_OF_A_PERIOD = re.compile(
    r"(?i)(?:\b(?:for|the|as|of|at|ended|ending|fiscal|years?|periods?|and|to|vs|compared|with)\b|[\s,.:()/–—-])*"
)
# More than nearly any company has.
_MOST_SHARES = 2.5e10
_EXACT_COUNT = 10**5
_NOTE_NUMBERS = re.compile(r"(?i)notes?|pages?(?: no\.?| number)?")
# These differ from one year's column to the next, and do not make it another measure.
_ABOUT_THE_YEAR = re.compile(
    r"(?i)\(?\b5[23][- ]weeks?(?: to)?\)?\s*$|^\(?(?:ifrs|ias|aasb) ?\d+\)?$|\(?\b(?:see )?note \d[\d.]*\)?$"
)
_INDEX_TITLE = re.compile(r"(?i)\bexhibits\b|\bexhibit index|^(?:table of )?contents$|^index(?: to |$)")
_INDEX_HEADER = re.compile(r"(?i)^exhibit\b|\bexhibit(?: no\b| number| table|$)")
_VERSUS = r"\b(?:vs\b\.?|versus|compared (?:to|with))"
_CURRENCY_SIGN = re.compile(r"[A-Z]{0,3}[$€£¥]")
_FORECAST_LETTERS = {"A": "Actual", "B": "Budget", "E": "Estimate", "F": "Forecast", "P": "Plan"}


class Draft(NamedTuple):
    """A table whose rows have no figures yet."""

    table: Table
    parts: AlignedTable
    stated: Stated
    """The units that are said of it as a whole."""
    borrowed: bool = False
    """Whether they are only those of the document's other tables."""
    lead: tuple[str, ...] = ()
    """The sentences since the table before."""


def read_rows(parts: AlignedTable, mark: str, parents: list[Parent]) -> list[Row]:
    lines = [line for line in parts.lines if any(line.cells)]
    amounts = [
        [read_amount(cell.text, "." if cell.stored else mark) if cell else None for cell in line.cells]
        for line in lines
    ]
    terms = find_totals(lines, amounts)
    totals = list(map(bool, terms))
    rows = [
        Row(line.name, [cell.text if cell else "" for cell in line.cells], [], headings, is_total, printed)
        for line, headings, is_total, printed in zip(
            lines, find_headings(parts.lines, totals, parents), totals, amounts, strict=True
        )
    ]
    for total, positions in zip(rows, terms, strict=True):
        for position in positions:
            rows[position].total = total
    return rows


def column_qualifiers(levels: list[str]) -> tuple[str, ...]:
    found = []
    for level in levels:
        rest = without_units(without_periods(level))
        if phrases(level):
            rest = re.sub(rf"(?i)^(?:{_VERSUS})|(?:{_VERSUS})$", "", rest.strip("’' "))
        rest = _ABOUT_THE_YEAR.sub("", rest).strip(" ,:’'")
        only_units = len(rest) < 8 and stated_units(rest).scale
        if not only_units and not _LEFT_OF_A_PERIOD.fullmatch(rest):
            found.append(rest[1:-1] if re.fullmatch(r"\([^()]*\)", rest) else rest)
        if letter := re.search(rf"\d\d([{''.join(_FORECAST_LETTERS)}])$", level):
            found.append(_FORECAST_LETTERS[letter[1]])
    compares = len({phrase.year for level in levels for phrase in phrases(level)} - {None}) > 1
    if compares and re.search(_VERSUS, " ".join(levels).lower()) and not any(map(CHANGE.search, found)):
        found.append("Change")
    return tuple(found)


def without_common_currency(qualifiers: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """A `$` over every column sets none apart."""
    signs = {
        text
        for text in chain(*qualifiers[:1])
        if _CURRENCY_SIGN.fullmatch(text) and all(text in own for own in qualifiers)
    }
    return [tuple(text for text in own if text not in signs) for own in qualifiers]


def _name_part(level: str) -> str:
    """A header's line without what it says of units, unless a period would go with that."""
    rest = without_units(level)
    return rest if len(phrases(rest)) == len(phrases(level)) else level


def _unscale_counts(table: Table, borrowed: bool) -> None:
    """Under `in millions`, 25,981,429 options are still just so many."""
    counts = [
        (figure, amount)
        for row in table.rows
        for figure, amount, header in zip(row.figures, row.amounts, table.header[1:], strict=True)
        if figure and amount and figure.unit.kind is Kind.COUNT and figure.unit.scale > amount.scale
        if not read_label(row.name).stated.scale and not (borrowed and read_label(header).stated.scale)
    ]
    too_many = any(abs(figure.value) > _MOST_SHARES for figure, _ in counts)
    too_exact = borrowed and any(abs(float(amount.digits)) >= _EXACT_COUNT for _, amount in counts)
    if too_many or too_exact:
        for figure, amount in counts:
            figure.unit = Unit(Kind.COUNT, scale=amount.scale)
            figure.value = value_of(amount, figure.unit)


def _is_an_index(table: Table) -> bool:
    """Of exhibits or of pages, whose numbers measure nothing."""
    is_named = _INDEX_TITLE.search(table.title) or any(map(_INDEX_HEADER.search, table.header))
    if table.is_sheet or not is_named or any(is_only_period(header) for header in table.header[1:]):
        return False
    cells = (pair for row in table.rows for pair in zip(row.amounts, row.texts, strict=True))
    return not any(amount and (amount.currency or amount.percent or "," in text) for amount, text in cells)


def add_figures(draft: Draft) -> None:
    table, parts, stated, borrowed, lead = draft
    amounts = [amount for row in table.rows for amount in row.amounts if amount]
    row_labels, columns, heading_labels = read_measures(table, parts.lines, stated, lead)
    whole = Whole(
        stated,
        read_label(table.header[0]),
        read_label(table.caption),
        usual_decimals(table),
        any(amount.percent for amount in amounts),
    )
    table.column_names = [" ".join(filter(None, map(_name_part, levels))) for levels in parts.levels]
    qualifiers = without_common_currency([column_qualifiers(levels) for levels in parts.levels])
    lines = [line for line in parts.lines if any(line.cells)]
    rows = zip(
        table.rows,
        lines,
        find_periods(table, parts.lines, lead),
        percent_runs(table, qualifiers),
        strict=True,
    )
    is_index = _is_an_index(table)
    for r, (row, line, periods, in_percent) in enumerate(rows):
        headings = [heading_labels[heading] for heading in reversed(row.headings)]
        row.figures = [None] * len(columns)
        for c, (amount, cell) in enumerate(zip(row.amounts, line.cells, strict=True)):
            if amount and cell and not (is_index or _NOTE_NUMBERS.fullmatch(table.header[c + 1])):
                # In a sheet any formula leaves decimals, so they set no figure apart.
                own = whole._replace(decimals=amount.decimals) if table.is_sheet else whole
                # A workbook's cell has its own format, and owes nothing to the one above.
                continues_run = in_percent[c] and not (cell.stored and table.sheet)
                unit = cell_unit(amount, Setting(row_labels[r], columns[c], headings, own, continues_run))
                if unit.scale == 1:
                    unit = unit._replace(scale=cell.shown_in)
                row.figures[c] = Figure(
                    cell.text,
                    value_of(amount, unit),
                    unit,
                    periods[c],
                    table,
                    (r, c),
                    qualifiers[c],
                    page=cell.box.page if cell.box else table.page,
                    cell=cell.address,
                    box=cell.box,
                    tag=cell.tag,
                )
    if stated.share_scale <= 1:
        _unscale_counts(table, borrowed)
