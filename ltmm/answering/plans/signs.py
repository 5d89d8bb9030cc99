"""The sign with which a figure counts, which is not always the one that it is printed with."""

import re
from collections.abc import Sequence

from ltmm.answering.calculation import Quantity, figures, negated, of_figure, size
from ltmm.answering.finder.lines import Line
from ltmm.answering.language.glossary import Term
from ltmm.answering.language.losses import names_a_loss
from ltmm.answering.language.words import stems_of
from ltmm.quantities.units import PERCENTAGES
from ltmm.reports.figures import Figure, Table

_PROFIT = frozenset(stems_of("income earnings profit gain"))
_LOSS = frozenset(stems_of("loss deficit"))
_SIGNED = (
    _PROFIT
    | _LOSS
    | frozenset(stems_of("net change increase decrease growth effect adjustment impact activities"))
)
_RESULTS = frozenset(stems_of("flow ebit ebitda margin result equity capital"))
_NET = frozenset(stems_of("net"))
_COST = frozenset(
    stems_of("cost expense charge purchases payments paid repayments repurchases dividends depreciation")
    + stems_of("expenditures allowance rebates discounts chargebacks")
)
_GAIN, _INTEREST_INCOME = frozenset(stems_of("gain")), frozenset(stems_of("interest income"))
_OUTLAYS = frozenset(stems_of("investing financing"))
# In `Provision for (benefit from) taxes`, the brackets say what a figure in brackets is.
_BRACKETS_ARE_CREDITS = re.compile(
    r"\((?:[^)]*\b)?(?:benefit|income|credit|recover\w+|gains?|reversals?)\b", re.IGNORECASE
)
_BRACKETS_ARE_COSTS = re.compile(r"\((?:expense|provision|cost|charge)", re.IGNORECASE)
# Losses that are set against later taxes are an asset, and no year's result.
_TAX_ASSET = re.compile(
    r"\bcarr(?:y|ied)[- ]?(?:forward|over|back)|\bdeferred (?:income )?tax", re.IGNORECASE
)


def _as_cost(line: Line, figure: Figure) -> float:
    if line.row and _BRACKETS_ARE_COSTS.search(line.row.name):
        return -figure.value
    values = [other.value for other in line.figures.values()]
    if line.row and _BRACKETS_ARE_CREDITS.search(line.row.name):
        return figure.value
    # One figure with the other sign than the rest of its row is a credit.
    negative, positive = sum(value < 0 for value in values), sum(value > 0 for value in values)
    return -figure.value if negative > positive else figure.value


def _is_printed_as_a_deduction(line: Line) -> bool:
    words = line.name | line.column
    if line.first.unit.kind in PERCENTAGES or any(figure.value > 0 for figure in line.figures.values()):
        return False
    if (words >= _GAIN or words == _INTEREST_INCOME) and not (words | line.aside) & (_LOSS | _COST):
        return True  # Among expenses, or taken out of a profit.
    if line.heading & _OUTLAYS and not (words | line.aside) & _SIGNED:
        return True
    if words & _COST:
        return not (words | line.aside) & (_PROFIT | _LOSS)
    around = line.aside.union(line.heading, line.outer) - _NET
    return len(line.figures) > 1 and not ((words | around) & _SIGNED or words & _RESULTS)


def _is_a_loss(line: Line, figure: Figure) -> bool:
    if line.row:
        named = line.name | line.aside if line.name & (_PROFIT | _LOSS) else line.heading
        texts = [line.row.name, *line.row.headings]
    else:
        named = line.lead if figure is line.first else frozenset()
        texts = [line.label]
    return bool(named & _LOSS) and not named & _PROFIT and not any(map(_TAX_ASSET.search, texts))


def as_named(series: Sequence[Quantity], question: str) -> list[Quantity]:
    """The values whose growth a question means. A loss that doubles has grown, and net income has fallen."""
    if names_a_loss(question) and all(quantity.value <= 0 for quantity in series):
        return list(map(size, series))
    return list(series)


def _is_called_a_loss(figure: Figure) -> bool:
    """By the nearest of its labels that speaks of a profit or a loss."""
    if not isinstance(table := figure.item, Table):
        return names_a_loss(table.text)
    row = table.rows[figure.position[0]]
    labels = row.name, *reversed(row.headings), *figure.qualifiers, table.title
    nearest = next((one for one in labels if names_a_loss(one) or _PROFIT.intersection(stems_of(one))), "")
    return names_a_loss(nearest)


def is_a_profit(result: Quantity) -> bool:
    """Of what may be a profit or a loss. Some reports print a loss without a sign."""
    return result.value > 0 and not all(map(_is_called_a_loss, figures(result)))


def as_a_loss(quantity: Quantity, may_be_a_profit: bool) -> Quantity:
    """Its size. A profit is then less than any loss."""
    return negated(quantity) if may_be_a_profit and is_a_profit(quantity) else size(quantity)


def counted(line: Line, figure: Figure, term: Term | None = None) -> Quantity:
    """A cost counts by its size however it is printed, and a loss as negative."""
    sign = term.sign if term else None
    if sign == "cost":
        return of_figure(figure, _as_cost(line, figure))
    if sign == "profit" and _is_a_loss(line, figure):
        return of_figure(figure, -abs(figure.value))
    return of_figure(figure, -figure.value if not sign and _is_printed_as_a_deduction(line) else None)
