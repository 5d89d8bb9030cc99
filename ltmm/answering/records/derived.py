"""Columns of numbers that follow from others."""

import numpy as np

from ltmm.answering.plans.plan import NotFound
from ltmm.answering.records.columns import Amounts
from ltmm.answering.records.ledger import CENT, Ledger

# The share of rows in which a net amount and its tax must make the gross one.
_NEARLY_ALL = 0.9


def combined(first: Amounts, sign: str, second: Amounts) -> Amounts:
    """Row by row. An empty cell counts as nothing, unless both are."""
    if sign == "×":
        return Amounts(
            f"{first.name} × {second.name}", first.values * second.values, second.unit, is_derived=True
        )
    values = np.nan_to_num(first.values) + (1 if sign == "+" else -1) * np.nan_to_num(second.values)
    values[np.isnan(first.values) & np.isnan(second.values)] = np.nan
    return Amounts(f"{first.name} {sign} {second.name}", values, first.unit, is_derived=True)


def with_tax(ledger: Ledger, tax: Amounts, is_gross: bool) -> Amounts:
    """Of two columns that differ by the tax, the larger or the smaller."""
    for net in ledger.money:
        for gross in ledger.money:
            fits = np.isclose(np.nan_to_num(tax.values) + net.values, gross.values, atol=CENT)
            if tax not in (net, gross) and net is not gross and np.mean(fits) > _NEARLY_ALL:
                return gross if is_gross else net
    main = ledger.main
    if main and main is not tax and main.says("net") != main.says("gross"):
        return main if is_gross == main.says("gross") else combined(main, "+" if is_gross else "−", tax)
    raise NotFound(f"the list does not say whether its amounts include {tax.name}")
