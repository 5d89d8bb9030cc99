"""Columns of numbers that follow from others."""

from collections.abc import Iterator
from functools import reduce
from itertools import permutations

import numpy as np

from ltmm.answering.plans.plan import NotFound
from ltmm.answering.records.columns import CENT, AmountColumn
from ltmm.answering.records.ledger import Ledger
from ltmm.answering.records.words import CONVERSIONS, WordKey
from ltmm.quantities.units import Kind, Unit

# The share of rows in which a net amount and its tax must make the gross one.
_NEARLY_ALL = 0.9


def combined(first: AmountColumn, sign: str, second: AmountColumn) -> AmountColumn:
    """Row by row. An empty cell counts as nothing, unless both are."""
    if sign == "×":
        return AmountColumn(
            f"{first.name} × {second.name}", first.values * second.values, second.unit, is_derived=True
        )
    values = np.nan_to_num(first.values) + (1 if sign == "+" else -1) * np.nan_to_num(second.values)
    values[np.isnan(first.values) & np.isnan(second.values)] = np.nan
    return AmountColumn(f"{first.name} {sign} {second.name}", values, first.unit, is_derived=True)


def converted(ledger: Ledger, unit: WordKey) -> Iterator[AmountColumn]:
    """Kilograms as tonnes, or minutes as hours, unless a column has that unit."""
    for wanted, printed, factor in CONVERSIONS:
        if unit in wanted and not any(wanted.within(column.full_key) for column in ledger.amounts):
            columns = (one for one in ledger.amounts if printed.within(one.full_key) and not one.is_rate)
            for one in columns:
                yield AmountColumn(
                    f"{one.name} ÷ {factor:,}", one.values / factor, Unit(Kind.COUNT), is_derived=True
                )


def _less(amounts: AmountColumn, deduction: AmountColumn) -> AmountColumn:
    """A deduction may be printed as negative."""
    is_negative = np.nansum(deduction.values) < 0
    return combined(amounts, "+" if is_negative else "−", deduction)


def _are_equal(first: np.ndarray, second: np.ndarray) -> bool:
    return bool(np.mean(np.isclose(first, second, rtol=0, atol=CENT)) > _NEARLY_ALL)


def around_deductions(ledger: Ledger, named: list[AmountColumn], is_after: bool) -> AmountColumn | None:
    """`Before fees`, `after discounts and returns`. None unless the list shows what they are taken from."""
    deductions = [column for column in ledger.money if column.says("deduction")]
    if not set(named) <= set(deductions):
        return None
    others = [column for column in ledger.money if column not in deductions]
    for gross, net in permutations(others, 2):
        if _are_equal(reduce(_less, deductions, gross).values, net.values):
            # They come off in the order of their columns.
            taken = named if is_after else deductions[: min(map(deductions.index, named))]
            return net if len(taken) == len(deductions) else reduce(_less, taken, gross)
    main = ledger.main
    if main is None or main in deductions or not (main.says("gross") or main.says("net")):
        return None
    if main.says("net"):
        return main if is_after else None
    return reduce(_less, named, main) if is_after else main


def with_tax(ledger: Ledger, tax: AmountColumn, is_gross: bool) -> AmountColumn:
    """Of two columns that differ by the tax, the larger or the smaller."""
    for net, gross in permutations([column for column in ledger.money if column is not tax], 2):
        if _are_equal(np.nan_to_num(tax.values) + net.values, gross.values):
            return gross if is_gross else net
    main = ledger.main
    if main and main is not tax and main.says("net") != main.says("gross"):
        return main if is_gross == main.says("gross") else combined(main, "+" if is_gross else "−", tax)
    raise NotFound(f"the list does not say whether its amounts include {tax.name}")
