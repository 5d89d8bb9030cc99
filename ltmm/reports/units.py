"""What each figure of a table measures. The table's scale reaches only money and shares."""

from decimal import Decimal
from typing import NamedTuple

from ltmm.quantities.amounts import BASIS_POINTS, Amount
from ltmm.quantities.units import Kind, Unit
from ltmm.reports.wording import LabelMeaning, Stated

# A larger number under a name that mentions a percentage, a ratio or days is an amount.
_LARGEST_RATE = 1000


class Whole(NamedTuple):
    """What holds for all of a table."""

    stated: Stated
    corner: LabelMeaning
    caption: LabelMeaning
    decimals: int
    has_percentages: bool


class Column(NamedTuple):
    label: LabelMeaning
    currency: str
    """The first that is printed in it."""
    has_cents: bool


class Setting(NamedTuple):
    """What is known of a cell besides its own text."""

    row: LabelMeaning
    column: Column
    headings: list[LabelMeaning]
    """The nearest first."""
    table: Whole
    under_percent: bool
    """Whether it continues a run of figures whose first has a percent sign."""


def _is_per_share(amount: Amount, setting: Setting) -> bool:
    """A name may mention an amount per share and still be of millions, so the decimals must agree."""
    row, column, table = setting.row, setting.column.label, setting.table
    if column.income and amount.decimals < 2 and table.stated.scale > 1:
        return False
    if row.only_per_share and not column.shares and amount.scale == 1:
        return True
    if amount.decimals >= 2:
        if column.per_share or (row.per_share and not row.surely_shares):
            return True
        headed = any(heading.per_share for heading in setting.headings)
        is_finer = amount.decimals > table.decimals
        if is_finer and amount.currency and table.stated.scale > 1 and amount.scale == 1:
            return not (row.per_thing or column.per_thing)
        captioned = table.caption.per_share and not table.stated.scale
        return (headed or captioned) and not row.shares and (is_finer or table.decimals >= 2)
    if row.shares or column.shares:
        return False
    is_zero = not float(amount.digits)
    if row.is_price and amount.currency and abs(float(amount.digits)) < _LARGEST_RATE:
        return True
    if (column.per_share and setting.column.has_cents) or (column.is_price and not column.stated.scale):
        return True
    return (row.per_share or column.per_share) and (is_zero or not table.stated.scale)


def _named_kind(amount: Amount, setting: Setting) -> Kind | None:
    """The kind that a figure without a sign of its own has from its names."""
    # `% of sales` may also stand over the amounts beside the percentages.
    kind = setting.row.kind if setting.column.currency else setting.column.label.kind or setting.row.kind
    if not kind and setting.headings and not setting.row.shares:
        kind = setting.headings[0].kind
    corner = setting.table.corner
    # `Sales in units` outweighs the units that its table has from elsewhere.
    stated = corner.stated if corner.kind is Kind.COUNT else setting.table.stated
    if not kind and not stated.currency and not stated.scale:
        kind = corner.kind
    if kind is Kind.COUNT:
        return kind
    named_rate = setting.column.label.rate or (setting.row.rate and setting.table.has_percentages)
    is_rate = named_rate and amount.decimals > (setting.table.decimals if setting.column.currency else 0)
    # A change in the table's own units would have its decimals.
    is_finer_change = setting.column.label.compares and amount.decimals == 1 and not setting.table.decimals
    is_rate = is_rate or (is_finer_change and not setting.column.currency)
    if (setting.under_percent and kind in (None, Kind.RATIO)) or (is_rate and not kind):
        kind = Kind.PERCENT
    return kind if abs(float(amount.digits)) < _LARGEST_RATE else None


def _counts_shares(setting: Setting) -> bool:
    column, stated = setting.column, setting.table.stated
    if setting.row.surely_shares or any(heading.surely_shares for heading in setting.headings):
        return True
    if column.currency:
        return False
    statements = [stated, *(label.stated for label in (setting.row, column.label, *setting.headings))]
    only_shares = any(said.share_scale > 1 and not said.scale for said in statements)
    return column.label.shares or setting.row.shares or setting.table.corner.surely_shares or only_shares


def cell_unit(amount: Amount, setting: Setting) -> Unit:
    if amount.percent:
        return Unit(Kind.PERCENT)
    if amount.points:
        return Unit(Kind.POINTS)
    if amount.in_cents:
        return Unit(Kind.PER_SHARE)
    table = setting.table.stated
    near = [label.stated for label in (setting.row, setting.column.label, *setting.headings)]
    own_scale = amount.scale if amount.scale > 1 else next((s.scale for s in near if s.scale), 0)
    own_share_scale = next((stated.share_scale for stated in near if stated.share_scale), 0)
    currency = amount.currency or next((s.currency for s in [*near, table] if s.currency), "")
    if _is_per_share(amount, setting):
        in_cents = not amount.currency and any(label.in_cents for label in (setting.row, *setting.headings))
        return Unit(Kind.PER_SHARE, "" if in_cents else currency)
    if not amount.currency:
        kind = _named_kind(amount, setting)
        if kind is Kind.COUNT:
            of_money = own_scale == table.scale or any(said.scale and said.currency for said in near)
            apart = setting.row.stated.scale if of_money else own_scale
            return Unit(kind, scale=own_share_scale or apart or amount.scale)
        if kind:
            return Unit(kind)
        if _counts_shares(setting):
            return Unit(
                Kind.COUNT, scale=own_share_scale or own_scale or table.share_scale or table.scale or 1
            )
    kind = Kind.MONEY if currency else Kind.NUMBER
    per_thing = setting.row.per_thing or setting.column.label.per_thing
    # As `Dividends ($0.24 per share)` does.
    only_mentions_one = setting.row.per_share and not setting.row.is_price
    is_a_price = setting.row.per_thing and not (only_mentions_one or setting.row.stated.scale)
    if is_a_price and (setting.row.per_small_thing or abs(float(amount.digits)) < _LARGEST_RATE):
        return Unit(kind, currency, amount.scale)
    if (
        amount.decimals >= 2
        and amount.scale == 1
        and (per_thing or amount.decimals > setting.table.decimals + 1)
    ):
        return Unit(kind, currency, setting.row.stated.scale or 1)
    return Unit(kind, currency, own_scale or table.scale or 1)


def value_of(amount: Amount, unit: Unit) -> float:
    """In ones, and a fraction for a percentage. Points that do not say which they are are basis points."""
    if unit.kind is Kind.PERCENT:
        return amount.times(Decimal("0.01"))
    if unit.kind is Kind.POINTS:
        return amount.times(Decimal(1) / (amount.points or BASIS_POINTS))
    return amount.times(unit.scale)
