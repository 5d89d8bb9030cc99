"""From a table's lined-up cells to its rows and figures."""

import re
from typing import NamedTuple

from ltmm.quantities.amounts import read_amount
from ltmm.quantities.phrases import phrases, without_periods
from ltmm.quantities.units import Kind, Unit
from ltmm.reports.books.counts import counted_rows, excepted_words, names_a_count
from ltmm.reports.columns import Parts
from ltmm.reports.dates import CHANGE
from ltmm.reports.dating import find_periods
from ltmm.reports.figures import Figure, Row, Table
from ltmm.reports.hierarchy import Parent, find_headings, find_totals
from ltmm.reports.runs import percent_runs, usual_decimals
from ltmm.reports.units import Column, Setting, Whole, cell_unit, value_of
from ltmm.reports.wording import Label, Stated, read_label, stated_units, without_units

_LEFT_OF_A_PERIOD = re.compile(
    r"(?i)(?:\b(?:for|the|as|of|at|ended|ending|fiscal|years?|periods?|and|to|vs|compared|with)\b|[\s,.:()/–—-])*"
)
# More than nearly any company has.
_MOST_SHARES = 2.5e10
_DECIMALS_OF_A_PRICE, _LARGEST_PRICE = 4, 1000
_EXACT_COUNT = 10**5
_NOTE_NUMBERS = re.compile(r"(?i)notes?|pages?(?: no\.?| number)?")
_AVERAGE = re.compile(r"(?i)\b(?:average|avg|price|rate|arpu|arpa|aov|adr|revpar|cac)\b")
_VERSUS = r"\b(?:vs\b\.?|versus|compared (?:to|with))"
_FORECAST_LETTERS = {"A": "Actual", "B": "Budget", "E": "Estimate", "F": "Forecast", "P": "Plan"}


class Draft(NamedTuple):
    """A table whose rows have no figures yet."""

    table: Table
    parts: Parts
    stated: Stated
    """The units that are said of it as a whole."""
    borrowed: bool = False
    """Whether they are only those of the document's other tables."""
    lead: tuple[str, ...] = ()
    """The sentences since the table before."""


def read_rows(parts: Parts, mark: str, parents: list[Parent]) -> list[Row]:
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
        rest = rest.strip(" ,:’'")
        only_units = len(rest) < 8 and stated_units(rest).scale
        if not only_units and not _LEFT_OF_A_PERIOD.fullmatch(rest):
            found.append(rest[1:-1] if re.fullmatch(r"\([^()]*\)", rest) else rest)
        if letter := re.search(rf"\d\d([{''.join(_FORECAST_LETTERS)}])$", level):
            found.append(_FORECAST_LETTERS[letter[1]])
    compares = len({phrase.year for level in levels for phrase in phrases(level)} - {None}) > 1
    if compares and re.search(_VERSUS, " ".join(levels).lower()) and not any(map(CHANGE.search, found)):
        found.append("Change")
    return tuple(found)


def _name_part(level: str) -> str:
    """A header's line without what it says of units, unless a period would go with that."""
    rest = without_units(level)
    return rest if len(phrases(rest)) == len(phrases(level)) else level


def _row_labels(table: Table) -> list[Label]:
    """A row called `Stores` is money if it is a term of a total of money."""
    labels = []
    in_sum_of_money = False
    for row in reversed(table.rows):
        label = read_label(row.name)
        if row.is_total:
            in_sum_of_money = any(amount and amount.currency for amount in row.amounts)
        is_money = in_sum_of_money and label.kind is Kind.COUNT and len(row.name.split()) == 1
        labels.append(label._replace(kind=None) if is_money else label)
    return labels[::-1]


def _as_counting(label: Label, counts: bool) -> Label:
    if counts:
        return label if label.shares else label._replace(kind=Kind.COUNT)
    return label._replace(kind=None) if label.kind is Kind.COUNT else label


def _with_own_scale(name: str) -> Label:
    """`Price (£/tonne)` and `Average salary (£)` name their currency as they are not in thousands."""
    label = read_label(name)
    is_in_ones = (
        label.stated.currency and not label.stated.scale and (label.per_thing or _AVERAGE.search(name))
    )
    return label._replace(stated=label.stated._replace(scale=1)) if is_in_ones else label


def _of_a_sheet(draft: Draft, columns: list[Column]) -> tuple[list[Label], list[Column]]:
    """The labels of its rows, and its columns. Sheets put counts of many more things among their money."""
    table = draft.table
    excepted = excepted_words([*draft.lead, table.header[0]])
    counted = counted_rows(table, excepted)
    rows = [_as_counting(_with_own_scale(row.name), row in counted) for row in table.rows]
    # Beside accounts, a column called `Members` or `People` is a part of the business.
    are_items = 2 * sum(bool(phrases(row.name) or row.name[-1:].isdigit()) for row in table.rows) > len(rows)
    return rows, [
        column._replace(label=_as_counting(column.label, True))
        if are_items and names_a_count(header, excepted)
        else column
        for column, header in zip(columns, table.header[1:], strict=True)
    ]


def _heading_labels(table: Table) -> dict[str, Label]:
    """`Common shares` heads money if a row under it shows some."""
    labels = {heading: read_label(heading) for row in table.rows for heading in row.headings}
    for row in table.rows:
        if any(amount and amount.currency and amount.decimals < 2 for amount in row.amounts):
            labels |= {heading: labels[heading]._replace(surely_shares=False) for heading in row.headings}
    return labels


def _columns(table: Table) -> list[Column]:
    columns = []
    for header, cells in zip(
        table.header[1:], zip(*(row.amounts for row in table.rows), strict=True), strict=True
    ):
        amounts = [amount for amount in cells if amount]
        currency = next((amount.currency for amount in amounts if amount.currency), "")
        has_cents = any(amount.decimals >= 2 for amount in amounts)
        columns.append(Column(read_label(header), currency, has_cents))
    return columns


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


def _could_be_prices(row: Row) -> bool:
    """In a sheet, any formula leaves decimals. They only set apart a row of small figures with few."""
    amounts = (amount for amount in row.amounts if amount and float(amount.digits))
    return all(
        0 < one.decimals <= _DECIMALS_OF_A_PRICE and abs(float(one.digits)) < _LARGEST_PRICE
        for one in amounts
    )


def add_figures(draft: Draft) -> None:
    table, parts, stated, borrowed, lead = draft
    amounts = [amount for row in table.rows for amount in row.amounts if amount]
    columns = _columns(table)
    whole = Whole(
        stated,
        read_label(table.header[0]),
        read_label(table.caption),
        usual_decimals(table),
        any(amount.percent for amount in amounts),
    )
    table.column_names = [" ".join(filter(None, map(_name_part, levels))) for levels in parts.levels]
    qualifiers = [column_qualifiers(levels) for levels in parts.levels]
    row_labels, columns = _of_a_sheet(draft, columns) if table.is_sheet else (_row_labels(table), columns)
    heading_labels = _heading_labels(table)
    lines = [line for line in parts.lines if any(line.cells)]
    rows = zip(
        table.rows,
        lines,
        find_periods(table, parts.lines, lead),
        percent_runs(table, qualifiers),
        strict=True,
    )
    for r, (row, line, periods, in_percent) in enumerate(rows):
        headings = [heading_labels[heading] for heading in reversed(row.headings)]
        row.figures = [None] * len(columns)
        is_computed = table.is_sheet and not _could_be_prices(row)
        for c, (amount, cell) in enumerate(zip(row.amounts, line.cells, strict=True)):
            if amount and cell and not _NOTE_NUMBERS.fullmatch(table.header[c + 1]):
                own = whole._replace(decimals=amount.decimals) if is_computed else whole
                unit = cell_unit(amount, Setting(row_labels[r], columns[c], headings, own, in_percent[c]))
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
