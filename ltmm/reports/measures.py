"""What the names of a table's rows, headings and columns say that each measures, taken together."""

import re
from typing import NamedTuple

from ltmm.quantities.phrases import phrases
from ltmm.quantities.units import Kind
from ltmm.reports.books.counts import counted_rows, excepted_words, heads_money, names_a_count, names_money
from ltmm.reports.columns import AlignedRow
from ltmm.reports.figures import Table
from ltmm.reports.scales_of_rows import with_own_scales
from ltmm.reports.units import Column
from ltmm.reports.volumes import names_a_volume, with_volumes
from ltmm.reports.wording import LabelMeaning, Stated, is_only_units, read_label

_AVERAGE = re.compile(r"(?i)\b(?:average|avg|price|rate|arpu|arpa|aov|adr|revpar|cac)\b")
_PRICE = re.compile(
    r"(?i)(?:(?<!purchase )(?<!acquisition )(?<!transaction )\bprice"
    r"|\b(?:arp[aud]\w*|aov|atv|asp|adr|t?revpar|cac|cp[ail])"
    r"|\b(?:day|daily|hourly|room) rate"
    r"|\b(?:average|avg\.?) (?:\w+ )?(?:order|transaction|basket|spend|fare|bill|check)(?: value| size)?)$"
)
_PLAIN_NUMBER = re.compile(
    r"(?i)\((?:months|weeks|mins?|minutes)\)$|\b(?:e?nps|csat|score|dscr|(?:stock|inventory) turn"
    r"|(?:interest|dividend) cover"
    r"|(?<!run)(?<!run )(?<!run-)rate|occupancy|gearing|leverage|utili[sz]ation)$"
    r"|\bdebt(?: ?/ ?|[ -]to[ -])(?:ebitda|ebit|equity)$"
)


class Measures(NamedTuple):
    rows: list[LabelMeaning]
    columns: list[Column]
    headings: dict[str, LabelMeaning]


def _scales_a_count(name: str, of_table: Stated) -> bool:
    """`Connections (‘000)` does. So does `Net additions (‘000)` in a table of millions."""
    label = read_label(name)
    if label.kind or label.per_thing or label.stated.currency or not label.stated.scale:
        return False
    is_finer = label.stated.scale < of_table.scale and not names_money(name) and not is_only_units(name)
    return is_finer or names_a_count(name, set())


def _row_labels(table: Table, lines: list[AlignedRow], stated: Stated) -> list[LabelMeaning]:
    """A row called `Stores` is money if it is a term of a total of money."""
    labels = []
    in_sum_of_money = False
    for row in reversed(table.rows):
        label = read_label(row.name)
        if _scales_a_count(row.name, stated):
            label = _as_counting(label, True)
        if row.is_total:
            in_sum_of_money = any(amount and amount.currency for amount in row.amounts)
        is_money = in_sum_of_money and label.kind is Kind.COUNT and len(row.name.split()) == 1
        labels.append(label._replace(kind=None) if is_money else label)
    return with_volumes(table, with_own_scales(table, lines, labels[::-1]), stated)


def _as_counting(label: LabelMeaning, counts: bool) -> LabelMeaning:
    if counts:
        return label if label.shares else label._replace(kind=Kind.COUNT)
    return label._replace(kind=None) if label.kind is Kind.COUNT else label


def _with_own_scale(name: str, is_summed: bool = False) -> LabelMeaning:
    """Prices and scores are not in thousands. `Average salary (£)` names its currency for that reason."""
    label = read_label(name)
    is_money = label.stated.currency or _PRICE.search(name)
    if _PLAIN_NUMBER.search(name) and not (label.kind or is_summed or is_money):
        return label._replace(kind=Kind.NUMBER)
    names_currency = label.stated.currency and (label.per_thing or _AVERAGE.search(name))
    is_in_ones = not label.stated.scale and (names_currency or (_PRICE.search(name) and not is_summed))
    return label._replace(stated=label.stated._replace(scale=1)) if is_in_ones else label


def _has_measures_across(table: Table) -> bool:
    """As `Branch | Revenue | Units sold` has. Columns that add up to a total are all money."""
    headers = table.header[1:]
    is_summed = any(header.lower().startswith("total") for header in headers[-1:])
    has_accounts = any(names_money(row.name) for row in table.rows)
    return any(map(names_money, headers)) and not (has_accounts or is_summed)


def _of_a_sheet(
    table: Table, columns: list[Column], lead: tuple[str, ...]
) -> tuple[list[LabelMeaning], list[Column]]:
    """The labels of its rows, and its columns. Sheets put counts of many more things among their money."""
    excepted = excepted_words([*lead, table.header[0]])
    counted = counted_rows(table, excepted)
    rows = [_as_counting(_with_own_scale(row.name, bool(row.total)), row in counted) for row in table.rows]
    # Beside accounts, a column called `Members` or `People` is a part of the business.
    are_items = 2 * sum(bool(phrases(row.name) or row.name[-1:].isdigit()) for row in table.rows) > len(rows)
    if not (are_items or _has_measures_across(table)):
        return rows, columns
    return rows, [
        column._replace(
            label=_as_counting(column.label, True)
            if names_a_count(header, excepted)
            else _with_own_scale(header)
        )
        for column, header in zip(columns, table.header[1:], strict=True)
    ]


def _heading_labels(table: Table, stated: Stated) -> dict[str, LabelMeaning]:
    """`Common shares` heads money if a row under it shows some."""
    over_money = {
        heading
        for row in table.rows
        if any(amount and amount.currency and amount.decimals < 2 for amount in row.amounts)
        for heading in row.headings
    }
    labels = {}
    for heading in {heading for row in table.rows for heading in row.headings}:
        label = read_label(heading)
        if table.is_sheet and label.kind is Kind.COUNT and heads_money(heading, table):
            label = _as_counting(label, False)
        if heading in over_money:
            label = label._replace(surely_shares=False)
        elif _scales_a_count(heading, stated) or names_a_volume(heading):
            label = _as_counting(label, True)
        labels[heading] = label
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


def read_measures(table: Table, lines: list[AlignedRow], stated: Stated, lead: tuple[str, ...]) -> Measures:
    """`lead` is the text since the table before."""
    columns = _columns(table)
    rows, columns = (
        _of_a_sheet(table, columns, lead) if table.is_sheet else (_row_labels(table, lines, stated), columns)
    )
    return Measures(rows, columns, _heading_labels(table, stated))
