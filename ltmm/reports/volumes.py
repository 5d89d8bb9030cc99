"""The operating statistics that a filing prints among its money: barrels, subscribers, vehicles."""

import re

from ltmm.quantities.amounts import without_notes
from ltmm.quantities.units import Kind
from ltmm.reports.books.counts import names_a_count, names_money, shows_money
from ltmm.reports.figures import Row, Table
from ltmm.reports.wording import LabelMeaning, Stated, read_label, stated_units

_PHYSICAL_UNIT = re.compile(
    r"(?i)\((?:in )?(?:(?:thousands?|[mb]illions?) (?:of )?)?(?:(?:metric|short|long|net) )?"
    r"(?:[mk]{0,2}(?:boe|bbls?|bd|bpd|b/d)|[mb]{1,2}cfe?|tcfe?|mmbtus?|[kmgt]wh?|kt|koz"
    r"|units|tons|tonnes|barrels|gallons|ounces|cubic (?:feet|met(?:er|re)s)|square feet|megawatts?)"
    r"(?:p?d|/d(?:ay)?| per day| daily| hours)?\)"
)
_THINGS = re.compile(
    r"(?i)\b(?:subscribers|connections|prescriptions|screens|theat(?:re|er)s|locations|cards[- ]in[- ]force"
    r"|(?:subscriber|customer|phone|net) (?:net )?(?:additions|adds)|passings|(?:seat|passenger) miles"
    r"|(?:wholesale|retail) units|unit cases|(?:active|postpaid|prepaid) accounts)$"
)
# `Gain on license transactions` and `Deposits by customers` are money, and so may a `volume` be.
_ABOUT_THINGS = re.compile(
    r"(?i) (?:on|of|by|for|with|and|in) |\b(?:hedg|currency|equity|stock|tax|related|volume)"
)
_MEAN = re.compile(r"(?i)\b(?:average|ftes?|equivalents|headcount|staff|employees|people)\b")
_ASIDE = re.compile(r" ?\([^()]*\)")


def names_a_volume(name: str) -> bool:
    """Whether its unit is in its name, as in `Production (MBOED)`, or a count's own scale is."""
    label = read_label(name)
    if label.stated.currency or label.kind:
        return False
    if label.shares:
        return bool(label.stated.scale and _THINGS.search(_ASIDE.sub("", name)))
    return bool(_PHYSICAL_UNIT.search(name) or (label.stated.scale and _names_things(name)))


def _names_things(name: str) -> bool:
    bare = _ASIDE.sub("", without_notes(name))
    if _ABOUT_THINGS.search(bare):
        return False
    return bool(_THINGS.search(bare) and not names_money(bare)) or names_a_count(bare, set())


def _among_money(table: Table) -> set[Row]:
    """The rows of sums that show a currency, and those that a signed total below may be of."""
    totals = {row.total or row for row in table.rows if shows_money(row)}
    rows = {row for row in table.rows if row in totals or row.total in totals}
    is_closed = False
    for row in reversed(table.rows):
        if shows_money(row):
            is_closed = row.is_total or not row.name or row.name.lower().startswith(("total", "net"))
        elif is_closed or any(map(names_money, row.headings)):
            rows.add(row)
    return rows


def _is_all_statistics(table: Table, counted: set[Row]) -> bool:
    """Such a table may have its currency only from the table or the page above it."""
    amounts = (row for row in table.rows if not read_label(row.name).per_thing)
    has_money = any(shows_money(row) or (names_money(row.name) and row not in counted) for row in amounts)
    return not (has_money or names_money(table.header[0])) and 3 * len(counted) >= len(table.rows)


def _is_plain(label: LabelMeaning) -> bool:
    return not (label.kind or label.shares or label.per_thing or label.per_share or label.rate)


def _counted_rows(table: Table, labels: list[LabelMeaning], stated: Stated) -> set[Row]:
    money = _among_money(table)
    return {
        row
        for row, label in zip(table.rows, labels, strict=True)
        if not shows_money(row)
        and (
            label.kind is Kind.COUNT
            or names_a_volume(row.name)
            or (stated.currency and row not in money and not label.shares and _names_things(row.name))
        )
    }


def _scale_of_headings(row: Row) -> int:
    said = (stated_units(heading) for heading in reversed(row.headings))
    return next((one.share_scale or one.scale for one in said if one.scale and not one.currency), 0)


def _scale_of_fractions(row: Row, label: LabelMeaning, stated: Stated) -> int:
    """Whole things are printed with decimals only in thousands or millions."""
    is_mean = label.per_thing or _MEAN.search(row.name)
    if is_mean or not any(one and float(one.digits) % 1 and not one.percent for one in row.amounts):
        return 0
    if stated.share_scale > 1:
        return stated.share_scale
    return 0 if _PHYSICAL_UNIT.search(row.name) else stated.scale


def with_volumes(table: Table, labels: list[LabelMeaning], stated: Stated) -> list[LabelMeaning]:
    """The rows' labels, with the counts marked that would else be money at the table's scale."""
    if table.statement:
        return labels
    counted = _counted_rows(table, labels, stated)
    is_all = bool(counted) and _is_all_statistics(table, counted)
    of_table = 0
    if is_all:
        of_table = max(stated_units(text).scale for text in table.header) if stated.currency else stated.scale
    marked, of_heading = [], 0
    for row, label in zip(table.rows, labels, strict=True):
        is_plain = _is_plain(label)
        if row not in counted and not (is_all and is_plain and stated.currency):
            marked.append(label)
            of_heading = 0
            continue
        # A total closes its heading, though more of its counts may follow.
        of_heading = _scale_of_headings(row) if row.headings or not is_plain else of_heading
        scale = label.stated.share_scale or label.stated.scale or (is_plain and (of_heading or of_table))
        scale = scale or _scale_of_fractions(row, label, stated)
        marked.append(label._replace(kind=Kind.COUNT, stated=label.stated._replace(share_scale=scale)))
    return marked
