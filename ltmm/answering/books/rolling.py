"""A series' value in a period that it may not print: flows add, balances close, and ratios are recomputed."""

import math
import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise, permutations

from ltmm.answering.books.series import Book, Figures, Series
from ltmm.answering.books.words import (
    BALANCES,
    CHARGES,
    COUNTED_LEVELS,
    EVENTS,
    FLOWS,
    IDLE,
    INCOME,
    LEVELS,
    MOVEMENTS,
    OPENINGS,
    PROFITS,
    RATES,
    RECURRING,
    STOCKS,
    TITLES_OF_LEVELS,
)
from ltmm.answering.calculation import FRACTIONS, Quantity, apply, as_kind, total
from ltmm.answering.finder.lines import content
from ltmm.answering.finder.rounding import resolution
from ltmm.answering.language.words import NEUTRAL, stems_of
from ltmm.answering.plans.plan import NotFound
from ltmm.quantities.periods import Period, Week
from ltmm.quantities.units import Kind
from ltmm.reports.books.scenarios import Scenario
from ltmm.reports.figures import Figure, Statement, Table
from ltmm.reports.wording import read_label

A_RATE = "a rate"
"""A flag of what was found."""
# A ratio's terms are looked for among so many of its table's series, and must give it in so many periods.
_MOST_TERMS, _LEAST_PERIODS = 80, 3
_NEARLY = 0.005
_BALANCE_SHEET, _TOTAL = content("balance sheet"), content("total")
_IN_OR_OUT = re.compile(r"(?i)\b(?:cash|money)[ -](?:in|out)\W*$")
# These have the stems of `opening` and `closing`.
_OPEN = re.compile(r"(?i)\bopen\b")
_OPENING = re.compile(r"(?i)^(?:opening|beginning)\b|\b(?:b/?f(?:wd)?|brought forward)\b")
_CLOSING = re.compile(r"(?i)^(?:closing|ending)\b|\b(?:c/?f(?:wd)?|carried forward)\b")
_UNKNOWN = re.compile(r"(?i)#.{3,7}|n/?a|tb[acd]|\?+|error|err:\d+|pending|missing")
_DONE = re.compile(r"(?i)\b(?:opened|closed|openings|closings|starters|starts)\b")


class Nature(Enum):
    FLOW = auto()
    LEVEL = auto()
    OPENING_LEVEL = auto()
    RATE = auto()


class Incomplete(NotFound):
    """Only the first months of a period have figures."""

    def __init__(self, covered: Period) -> None:
        super().__init__("the period is not over")
        self.covered = covered


def _tiles(figures: Figures, period: Period) -> list[Figure]:
    """The fewest figures that cover a span from its start, as far as there are any."""
    found: list[Figure] = []
    left = period.length
    while left:
        spans = (period.earlier(left - length)._replace(length=length) for length in range(left, 0, -1))
        span = next((span for span in spans if span in figures), None)
        if span is None:
            break
        found.append(figures[span])
        left -= span.length
    return found


def _shown_by_a_total(figures: Figures) -> Nature | None:
    """A printed quarter or year tells what the author does with its months."""
    for period, whole in figures.items():
        parts = (
            _tiles({span: one for span, one in figures.items() if span != period}, period) if period else []
        )
        if (
            len(parts) > 1
            and period
            and sum(one.period.length for one in parts if one.period) == period.length
        ):
            values, slack = [one.value for one in parts], len(parts) * resolution(whole)
            if len(set(values)) > 1 and math.isclose(whole.value, sum(values), abs_tol=slack):
                return Nature.FLOW
            if len(set(values)) > 1 and whole.value == values[-1] and whole.value != sum(values):
                return Nature.LEVEL
            if 0 < min(values) < whole.value < max(values):
                return Nature.RATE
    return None


def _is_on_a_balance_sheet(series: Series) -> bool:
    line = series.line
    statements = line.statement, series.term and series.term.statement
    is_headed = line.heading | line.outer >= _BALANCE_SHEET
    return Statement.BALANCE_SHEET in statements or is_headed or bool(series.summed_in & STOCKS)


def _is_a_movement(series: Series) -> bool:
    """As `Debtors` are under `Receipts` or `Cash in`."""
    row = series.line.row
    if not row or series.name & (BALANCES | OPENINGS):
        return False
    names = series.label, *row.headings[-1:], row.total.name if row.total else ""
    return bool(series.line.heading & MOVEMENTS) or any(map(_IN_OR_OUT.search, names))


def _is_rolled_forward(series: Series) -> bool:
    """Whether it stands between an opening balance and the closing one, as `Expansion ARR` does."""
    table, row = series.line.item, series.line.row
    if not (isinstance(table, Table) and row) or series.name & OPENINGS or _CLOSING.search(row.name):
        return False
    if row.total and any(one.total is row.total and _OPENING.search(one.name) for one in table.rows):
        return True
    position = series.line.first.position[0]
    edges = [
        (n > position, bool(_CLOSING.search(one.name)))
        for n, one in enumerate(table.rows)
        if one.headings == row.headings and (_OPENING.search(one.name) or _CLOSING.search(one.name))
    ]
    return ((False, False), (True, True)) in pairwise(edges) and series.name.isdisjoint(BALANCES)


def _is_a_flow_all_the_same(series: Series, shown: Nature | None) -> bool:
    """Of a name with a level's word: `Equipment loan` among the payments, but not in `Net debt`.

    A column of totals may add up the headcount or the cash too, so it only settles a longer name.
    """
    if series.line.first.unit.kind is Kind.COUNT or (series.name | series.summed_in) & BALANCES:
        return False
    is_summed = shown is Nature.FLOW and (series.is_cost or bool(series.name - LEVELS - IDLE - NEUTRAL))
    is_of_a_flow = series.term and series.term.statement in (Statement.INCOME, Statement.CASH_FLOW)
    return bool(is_summed or is_of_a_flow or (series.summed_in & FLOWS and not series.summed_in & LEVELS))


@lru_cache(maxsize=2**12)
def nature_of(series: Series) -> Nature | None:
    """None if nothing says."""
    line, term, words = series.line, series.term, series.name | series.line.aside
    # `Rent and rates` adds up with the other costs.
    is_summed = series.summed_in or (line.row and line.row.is_total and not line.row.is_period)
    is_headed = line.heading and line.heading <= RATES
    is_a_rate = words & RATES or is_headed or (line.row and read_label(line.row.name).per_thing)
    if (is_a_rate and not is_summed) or line.first.unit.kind in (*FRACTIONS, Kind.DAYS, Kind.PER_SHARE):
        return Nature.RATE
    is_an_event = not EVENTS.isdisjoint(stems_of(series.label)[-1:]) and words.isdisjoint(BALANCES | OPENINGS)
    if is_an_event or _DONE.search(series.label) or _is_a_movement(series) or _is_rolled_forward(series):
        return Nature.FLOW
    if line.title & TITLES_OF_LEVELS and not (
        words & (FLOWS | OPENINGS) - INCOME or line.first.unit.currency
    ):
        return _shown_by_a_total(next(iter(series.figures.values()))) or Nature.LEVEL
    if words & OPENINGS and not _OPEN.search(series.label):
        return Nature.OPENING_LEVEL
    is_paid = series.summed_in & FLOWS and not series.summed_in & (LEVELS | STOCKS)
    if (_is_on_a_balance_sheet(series) and not is_paid) or (words & RECURRING and not words & FLOWS - INCOME):
        return Nature.LEVEL
    shown = next(filter(None, map(_shown_by_a_total, series.figures.values())), None)
    levels = LEVELS | COUNTED_LEVELS if line.first.unit.kind is Kind.COUNT else LEVELS
    # `Fee arrears` and `Fee earners` are no fees, and `Store contribution` is no store.
    flows = words & (FLOWS | PROFITS) - (CHARGES & frozenset(stems_of(series.label)[:1]))
    if words & levels and not flows:
        return Nature.FLOW if _is_a_flow_all_the_same(series, shown) else Nature.LEVEL
    if shown or words & (FLOWS | PROFITS) or series.is_cost or (term and term.statement) or is_paid:
        return shown or Nature.FLOW
    # The terms of `Total headcount` are levels, but those of `Closing customers` are its movements.
    above = line.heading | (series.summed_in if series.summed_in >= _TOTAL else frozenset())
    return Nature.LEVEL if above & LEVELS and not above & FLOWS else None


def _gives(top: Series, bottom: Series, rate: Series, scenario: Scenario) -> bool:
    checked = 0
    for period, figure in rate.figures[scenario].items():
        above, below = (one.figures[scenario].get(period) for one in (top, bottom))
        if above and below and below.value:
            quotient = top.quantity(above).value / bottom.quantity(below).value
            if not math.isclose(quotient, figure.value, rel_tol=_NEARLY, abs_tol=resolution(figure) / 2):
                return False
            checked += bool(figure.value)
    return checked >= _LEAST_PERIODS


def terms_of(rate: Series, scenario: Scenario, book: Book) -> Iterator[tuple[Series, Series]]:
    """Two series beside it whose quotient it is in every period."""
    beside = [
        one
        for one in book.series
        if one.part == rate.part and scenario in one.figures and nature_of(one) is not Nature.RATE
    ]
    return (pair for pair in permutations(beside[:_MOST_TERMS], 2) if _gives(*pair, rate, scenario))


def _recomputed(rate: Series, scenario: Scenario, period: Period, book: Book) -> Quantity:
    terms = next(terms_of(rate, scenario, book), None)
    # Monthly churn is of each month's opening customers, and a quarter's would be a different measure.
    if terms is None or any(nature_of(one) not in (Nature.FLOW, None) for one in terms):
        raise NotFound(f"{rate.label} is a rate, which cannot be added up")
    quotient = apply("divide", *(rolled_up(one, scenario, period, book) for one in terms))
    return as_kind(quotient, rate.line.first.unit.kind)


def _level(figures: Figures, period: Period, is_opening: bool) -> Figure | None:
    def is_at_the_edge(span: Period) -> bool:
        if is_opening and span.length:
            return span.earlier(span.length)[:2] == period.earlier(period.length)[:2]
        return span[:2] == (period.earlier(period.length) if is_opening else period)[:2]

    spans = [span for span in figures if span and is_at_the_edge(span)]
    return figures[min(spans, key=lambda span: span.length)] if spans else None


def _with_later(series: Series, scenario: Scenario) -> Figures:
    """A forecast starts from the actuals."""
    goes_on = scenario == Scenario.FORECAST and scenario in series.figures
    actuals = series.figures.get(Scenario.ACTUAL, {}) if goes_on else {}
    return actuals | series.figures.get(scenario, {})


def _check_for_unknowns(series: Series, figures: Figures) -> None:
    """A month that says `#REF!` or `tbc` is not one in which nothing happened."""
    for figure in figures.values():
        if isinstance(table := figure.item, Table):
            r, c = figure.position
            row = table.rows[r]
            texts = [one.texts[c] for one in table.rows] if row.is_period else row.texts
            if unknown := next(filter(_UNKNOWN.fullmatch, texts), None):
                raise NotFound(f"{series.label} has “{unknown}” in place of a figure")


def _sum(series: Series, scenario: Scenario, period: Period, book: Book) -> Quantity | None:
    """A month that the other accounts have, and that is empty for this one, adds nothing."""
    figures, known = _with_later(series, scenario), book.periods[scenario]
    step = min((span.length for span in figures if span and span.length), default=0)
    first, last = (pick(filter(None, figures), default=period) for pick in (min, max))
    found: list[Figure] = []
    left = period.length
    while left > 0:
        tiles = _tiles(figures, period._replace(length=left))
        found += tiles
        left -= sum(one.period.length for one in tiles if one.period)
        gap = period.earlier(left - step)._replace(length=step)
        if not (left and step and gap in known and first.year <= gap.year <= last.year):
            break
        _check_for_unknowns(series, figures)
        left -= step
    if found and left > 0:
        raise Incomplete(period.earlier(left)._replace(length=period.length - left))
    return total(list(map(series.quantity, found))) if found and not left else None


def _between_running_totals(series: Series, figures: Figures, period: Period) -> Quantity | None:
    """Where only the year to date is given, a month is the difference from the month before."""
    ends = period, period.earlier(period.length)
    later, earlier = (figures.get(end._replace(length=end.month)) for end in ends)
    is_tiled = sum(one.period.length for one in _tiles(figures, period) if one.period) == period.length
    if is_tiled or not (later and earlier and period.length < period.month):
        return None
    return apply("subtract", series.quantity(later), series.quantity(earlier))


def in_weeks(series: Series, scenarios: Sequence[Scenario], weeks: Sequence[Week], book: Book) -> Quantity:
    """From the first of the scenarios that has each week. One that only other accounts have adds nothing."""
    figures = {
        key: one for scenario in reversed(scenarios) for key, one in series.weeks.get(scenario, {}).items()
    }
    nature = nature_of(series)
    if nature is Nature.RATE and len(weeks) > 1:
        raise NotFound(f"{series.label} is a rate, which cannot be added up")
    if nature in (Nature.LEVEL, Nature.OPENING_LEVEL):
        weeks = weeks[-1:] if nature is Nature.LEVEL else weeks[:1]
    known = {key for one in book.series for scenario in scenarios for key in one.weeks.get(scenario, {})}
    found = [series.quantity(figures[week.key]) for week in weeks if week.key in figures]
    if not found or any(week.key not in known for week in weeks):
        raise NotFound(f"{series.label} has no figure for these weeks")
    return total(found)


def rolled_up(
    series: Series, scenario: Scenario, period: Period, book: Book, at_end: bool = False
) -> Quantity:
    """`at_end` says that the question asks for a balance."""
    figures, nature = _with_later(series, scenario), nature_of(series)
    if nature is None and (at_end or not period.length):
        # A total of several months is no balance.
        shortest = min((span.length for span in figures if span), default=0)
        figures = {
            span: one for span, one in figures.items() if span and span.length <= max(shortest, book.step)
        }
        nature = Nature.LEVEL
    if nature in (Nature.LEVEL, Nature.OPENING_LEVEL):
        if figure := _level(figures, period, nature is Nature.OPENING_LEVEL):
            return series.quantity(figure)
    elif period in figures:
        return series.quantity(figures[period])
    elif nature is Nature.RATE:
        if (at_end or not period.length) and (figure := _level(figures, period, is_opening=False)):
            return series.quantity(figure)
        if period.length and scenario in series.figures:
            return _recomputed(series, scenario, period, book)
    elif between := _between_running_totals(series, figures, period):
        return between
    elif (added := _sum(series, scenario, period, book)) is not None:
        return added
    raise NotFound(f"{series.label} has no figure for this period")
