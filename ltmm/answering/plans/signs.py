"""The sign with which a figure counts, which is not always the one that it is printed with."""

import re

from ltmm.answering.calculation import Quantity, of_figure
from ltmm.answering.finder.lines import Line
from ltmm.answering.language.glossary import Term
from ltmm.answering.language.words import stems_of
from ltmm.quantities.units import Kind
from ltmm.reports.figures import Figure

_PROFIT = frozenset(stems_of("income earnings profit gain"))
_LOSS = frozenset(stems_of("loss deficit"))
_SIGNED = _PROFIT | _LOSS | frozenset(stems_of("net change increase decrease growth effect adjustment impact activities"))
_NET = frozenset(stems_of("net"))
_COST = frozenset(stems_of("cost expense charge purchases payments paid repayments repurchases dividends depreciation"))
# In `Provision for (benefit from) taxes`, the brackets say what a figure in brackets is.
_BRACKETS_ARE_CREDITS = re.compile(r"\((?:[^)]*\b)?(?:benefit|income|credit|recover\w+|gains?|reversals?)\b", re.IGNORECASE)
_BRACKETS_ARE_COSTS = re.compile(r"\((?:expense|provision|cost|charge)", re.IGNORECASE)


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
    if line.first.unit.kind in (Kind.PERCENT, Kind.POINTS) or any(figure.value > 0 for figure in line.figures.values()):
        return False
    if words & _COST:
        return not (words | line.aside) & (_PROFIT | _LOSS)
    around = line.aside.union(line.heading, line.outer, line.title) - _NET
    return len(line.figures) > 1 and not (words | around) & _SIGNED


def counted(line: Line, figure: Figure, term: Term | None = None) -> Quantity:
    """A cost counts by its size however it is printed, and a loss as negative."""
    sign = term.sign if term else None
    if sign == "cost":
        return of_figure(figure, _as_cost(line, figure))
    named = line.name | line.aside if line.name & (_PROFIT | _LOSS) else line.heading
    is_a_loss = named & _LOSS and not named & _PROFIT if line.row else figure is line.first and line.lead & _LOSS and not line.lead & _PROFIT
    if sign == "profit" and is_a_loss:
        return of_figure(figure, -abs(figure.value))
    return of_figure(figure, -figure.value if sign is None and _is_printed_as_a_deduction(line) else None)
