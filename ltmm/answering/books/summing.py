"""The series that add up to what a query asks for, where no one of them is all of it."""

import math
from typing import NamedTuple

from ltmm.answering.books.matching import EQUAL, SeriesFit
from ltmm.answering.books.rolling import Nature, nature_of
from ltmm.answering.books.series import Book, Series
from ltmm.answering.books.wholes import is_a_case, is_subtotal
from ltmm.answering.books.words import COSTS, PROFITS, SECTIONS_OF_COSTS
from ltmm.answering.finder.lines import content
from ltmm.answering.finder.query import Query
from ltmm.answering.language.words import NEUTRAL, stems_of

_ALL = content("total all combined together altogether across overall group company consolidated")
_TOTAL = content("total")
_ROUNDING = 0.002


class Sum(NamedTuple):
    addends: list[Series]
    how: str = ""
    """A flag for the chooser."""


def wants_all_costs(query: Query, best: SeriesFit) -> bool:
    """Whether all the costs were asked for, and the best series is only some of them."""
    asked = (query.words | query.loose | query.said) - NEUTRAL - best.series.part_words
    is_of_all = bool(asked) and asked <= COSTS - SECTIONS_OF_COSTS
    return (
        is_of_all
        and bool(best.extra or best.series.name & SECTIONS_OF_COSTS)
        and query.hints | query.said >= _TOTAL
    )


def _all_costs(best: Series, book: Book) -> list[Series]:
    """The sections and loose lines of costs, if the revenue less them is the statement's last profit."""
    scenario, figures = next(iter(best.figures.items()))
    period = next(iter(figures), None)
    values = {
        one: one.quantity(one.figures[scenario][period]).value
        for one in book.series
        if (one.line.item, one.part) == (best.line.item, best.part)
        and period in one.figures.get(scenario, {})
        and nature_of(one) is not Nature.RATE
    }
    sections = {one.name for one in values if one.is_cost and one.is_total}
    costs = [one for one in values if one.is_cost and one.summed_in not in sections]
    revenue = max((value for one, value in values.items() if one.is_income), default=0)
    profits = [value for one, value in values.items() if one.name & PROFITS and not one.is_cost][-1:]
    spent = sum(values[one] for one in costs)
    return (
        costs if any(math.isclose(revenue - profit, spent, rel_tol=_ROUNDING) for profit in profits) else []
    )


def namesakes(found: list[SeriesFit]) -> list[Series]:
    """The accounts that have all that the best was asked by, if it has more: `Kitchen wages`, `Bar wages`."""
    best = found[0]
    asked = best.series.name & best.explained - NEUTRAL
    if not (best.extra and asked) or best.series.is_total:
        return []
    alike = (
        fit for fit in found if fit.extra and fit.explained == best.explained and asked <= fit.series.name
    )
    own = [fit.series for fit in alike if fit.series.part == best.series.part and not fit.series.is_total]
    return [one for n, one in enumerate(own) if all(other.name != one.name for other in own[:n])]


def summed(query: Query, found: list[SeriesFit], book: Book) -> Sum:
    best = found[0].series
    level = [fit.series for fit in found if fit.penalty - found[0].penalty < EQUAL]
    wants_all = not _ALL.isdisjoint(query.hints | query.loose | query.said)
    of_parts = [series for series in level if series.part and series.name == best.name]
    are_parts = len(of_parts) > 1 and len({series.part for series in of_parts}) == len(of_parts)
    if are_parts and not any(is_a_case(series.part) for series in of_parts):
        businesses = [series for series in of_parts if not is_subtotal(series.part)]
        return Sum(businesses or [best], "all parts" if wants_all else "all parts, unasked")
    if wants_all_costs(query, found[0]) and len(costs := _all_costs(best, book)) > 1:
        return Sum(costs, "all under a heading")
    heading = best.line.heading
    if found[0].extra and heading and heading <= found[0].explained and not best.is_total:
        below = [one for one in book.series if (one.line.heading, one.part) == (heading, best.part)]
        if len(below) > 1 and not any(one.is_total for one in below):
            return Sum(below, "all under a heading")
    # `Kitchen wages` are wages, and `Payroll taxes` are no payroll.
    alike = [one for one in namesakes(found) if stems_of(one.label)[-1] in found[0].explained]
    are_siblings = len({(one.summed_in, one.is_cost) for one in alike}) == 1 and bool(best.summed_in)
    if best in alike and len(alike) > 1 and are_siblings:
        return Sum(alike, "all of that name")
    if wants_all and found[0].extra and len(level) > 1 and not any(series.is_total for series in level):
        return Sum(level, "all of that name")
    return Sum([best])
