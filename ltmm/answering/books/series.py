"""A workbook as series: one account of one part, over all the sheets, periods and scenarios that have it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import takewhile

from ltmm.answering.books.naming import name_lines
from ltmm.answering.books.unfinished import unfinished_years
from ltmm.answering.books.wholes import is_elimination, is_subtotal
from ltmm.answering.books.words import (
    ABBREVIATIONS,
    COSTS,
    IDLE,
    INCOME,
    LEVELS,
    NOT_ALL_INCOME,
    PROFITS,
    SORTS_OF_PARTS,
    UNASSIGNED,
    UNWELCOME,
    USUAL_COSTS,
    VERSIONS,
)
from ltmm.answering.calculation import Quantity, of_figure
from ltmm.answering.finder.index import Index
from ltmm.answering.finder.lines import Line, Stems, content
from ltmm.answering.finder.rounding import agree
from ltmm.answering.language.glossary import Term, standard_glossary
from ltmm.answering.language.words import NEUTRAL, stem, tokens
from ltmm.answering.plans.signs import counted
from ltmm.quantities.periods import Calendar, Period, Week
from ltmm.quantities.units import PERCENTAGES, Kind
from ltmm.reports.books.scenarios import Scenario, is_only_scenarios
from ltmm.reports.figures import Figure, Row, Statement, Table
from ltmm.reports.wording import read_label

Figures = dict[Period | None, Figure]
_TOTAL = content("total")
_PAYMENTS, _INCOME = content("payments"), content("income")
# These have the stem of a `bill`.
_BILLED = re.compile(r"(?i)\bbill(?:ed|ings?)\b")
_OWED, _LOANS = content("liabilities creditors payables"), content("loans borrowings overdraft")
_DEBTORS = content("debtors receivables stock inventory")
_YEAR = re.compile(r"fy|(?:fy)?\d{2,4}")
_UNLIKE = 10_000
_TAX = content("tax taxation")
_BALANCING = content("net assets change movement")
_ASIDE = re.compile(r"\([^()]*\)?")
# Any other file is a workbook if it has no more tables than this, and one of them has so many months.
_MOST_TABLES, _LEAST_MONTHS = 10, 6


def _names_of_totals(row: Row) -> Iterator[Stems]:
    """The one that a row is a term of, then that one's, and so on."""
    while row.total:
        row = row.total
        yield content(row.name)


def _without_years(name: Stems) -> Stems:
    """Rows such as `2025` and `FY25` under an account are named after both."""
    return frozenset(word for word in name if not _YEAR.fullmatch(word))


def _is_revenue(name: Stems) -> bool:
    is_a_profit = name & PROFITS or (name >= _INCOME and name & NOT_ALL_INCOME)
    return bool(name & INCOME) and not (is_a_profit or name & COSTS)


@dataclass(eq=False)
class Series:
    label: str
    name: Stems
    part: str
    """The entity, department or case. Empty for the whole."""
    line: Line
    """The first that it was read from."""
    band: Stems = frozenset()
    """The words of the header over its own, where the accounts go across."""
    figures: dict[Scenario, Figures] = field(default_factory=dict)
    weeks: dict[Scenario, dict[date | int, Figure]] = field(default_factory=dict)
    """By each week's key."""
    columns: Stems = frozenset()
    """The words over all the columns that it was read from."""

    @cached_property
    def part_words(self) -> Stems:
        return content(self.part)

    @cached_property
    def above(self) -> Stems:
        """The words of its headings, and of the totals that it adds up to."""
        return (self.line.heading | self.line.outer | self.band | self._totals) - self.part_words

    @cached_property
    def _totals(self) -> Stems:
        """Of the next totals below, only those that it is known to be in, if any is."""
        row = self.line.row
        if not (row and row.total):
            return frozenset() if row and read_label(row.name).per_thing else self.line.totals
        return self.line.totals & content(
            f"{row.total.name} {row.total.total.name if row.total.total else ''}"
        )

    @cached_property
    def _next_total(self) -> Stems:
        """Its name, unless it is a profit, which has both income and costs above it."""
        table, row = self.line.item, self.line.row
        if not (isinstance(table, Table) and row) or row.is_period or row.is_total:
            return frozenset()
        below = table.rows[self.line.first.position[0] + 1 :]
        name = content(next((one.name for one in below if one.is_total), ""))
        return frozenset() if name & (PROFITS | NOT_ALL_INCOME) else name

    @cached_property
    def is_total(self) -> bool:
        return bool(
            self.name & _TOTAL or (self.line.row and self.line.row.is_total and self.line.name - NEUTRAL)
        )

    @cached_property
    def _is_the_total_of_sales(self) -> bool:
        """A bare `Total`, in a table that says it is of sales and of nothing else."""
        is_bare = self.name == _TOTAL and not (self.line.heading or self.band)
        return (
            is_bare
            and self.line.first.unit.kind is Kind.MONEY
            and _is_revenue(self.line.title | self.line.caption)
        )

    @cached_property
    def term(self) -> Term | None:
        """`Staff, period end` is the headcount, but `Staff` in pounds is not."""
        named, is_a_count = standard_glossary().named, self.line.first.unit.kind is Kind.COUNT
        if self._is_the_total_of_sales:
            return named("revenue")
        spelled = ABBREVIATIONS.get(self.label.lower(), self.label.lower())
        telling = " ".join(token for token in tokens(self.label) if stem(token) not in IDLE)
        return (named(spelled) or named(spelled.replace("result", "profit"))) or (
            named(telling) if is_a_count else None
        )

    @cached_property
    def summed_in(self) -> Stems:
        """The name of the total that it is a term of."""
        row = self.line.row
        return content(row.total.name) if row and row.total and not row.is_period else frozenset()

    @cached_property
    def _subject(self) -> Stems:
        """Its table's title, without a remark in brackets such as `excluding recharged expenses`."""
        table = self.line.item
        if not isinstance(table, Table):
            return self.line.title
        return content(_BILLED.sub("sales", f"{_ASIDE.sub('', table.title)} {table.header[0]} {table.sheet}"))

    @cached_property
    def is_income(self) -> bool:
        """Whether it is the revenue, or a term of it."""
        row = self.line.row
        totals = _names_of_totals(row) if row and not row.is_period else ()
        return any(map(_is_revenue, (self.name if self.is_total else self.band, *totals)))

    @cached_property
    def is_cost(self) -> bool:
        """By the nearest words that say."""
        if self.term and self.term.sign:
            return self.term.sign == "cost"
        if self.line.first.unit.kind is Kind.COUNT and not self.name & COSTS:
            return False
        if self.is_income and self.name & COSTS <= _PAYMENTS and not self._negative_scenarios:
            return False
        # Whatever stands in brackets on the way to a profit is a cost.
        is_earned = self.name & (INCOME | PROFITS) and self.name.isdisjoint(_TAX)
        if (
            not is_earned
            and self._is_always_negative
            and (self.summed_in & PROFITS or self._is_under_revenue)
        ):
            return True
        line = self.line
        # The totals further down say nothing of a sum that is no term of theirs.
        is_placed = line.row and not line.row.is_period and (line.row.total or line.row.is_total)
        below = _names_of_totals(line.row) if line.row and is_placed else [self._totals]
        around = line.heading, line.outer, self._next_total, *below, self._subject
        nearest_first = (
            content(_BILLED.sub("sales", self.label)),
            self.band,
            *(words - self.part_words for words in around),
        )
        telling = next((words for words in nearest_first if words & (COSTS | INCOME | PROFITS)), frozenset())
        own = _without_years(self.name or line.heading)
        # A title such as `Sales tracker` is of the row `Sales`, and not of the wages under it.
        if own and own <= USUAL_COSTS and telling <= self._subject and self._follows_the_sales:
            return True
        return bool(telling & COSTS if telling else own and own <= USUAL_COSTS)

    @cached_property
    def _follows_the_sales(self) -> bool:
        """Whether a row above it is all of the revenue, so that it is none of that."""
        table, row = self.line.item, self.line.row
        if not (isinstance(table, Table) and row) or (self.line.heading | self.summed_in) & INCOME:
            return False
        above = table.rows[: self.line.first.position[0]]
        names = (_without_years(content(" ".join((*one.headings[-1:], one.name)))) for one in above)
        return any(name and name <= INCOME for name in names)

    @cached_property
    def is_unwelcome(self) -> bool:
        """Whether less of it is better."""
        is_owed = self.line.first.unit.kind is Kind.DAYS and self.name & _DEBTORS
        return self.is_cost or bool((self.name & UNWELCOME or is_owed) and self.name.isdisjoint(PROFITS))

    @cached_property
    def _is_under_revenue(self) -> bool:
        """Whether it is an account below the sales, with no total between them."""
        table, row = self.line.item, self.line.row
        if not (isinstance(table, Table) and row) or self.name & (LEVELS | _BALANCING):
            return False
        above = takewhile(lambda one: not one.is_total, reversed(table.rows[: self.line.first.position[0]]))
        return any(_is_revenue(content(one.name)) for one in above)

    @cached_property
    def _negative_scenarios(self) -> list[set[Figure]]:
        """The figures of each that is printed negative, as actuals may be beside a positive budget."""
        scenarios = self.figures.keys() - {Scenario.VARIANCE}
        own = ({*self.figures[one].values(), *self.weeks.get(one, {}).values()} for one in scenarios)
        return [figures for figures in own if sum(figure.value for figure in figures) < 0]

    @cached_property
    def _is_always_negative(self) -> bool:
        is_throughout = (all(one.value <= 0 for one in figures) for figures in self._negative_scenarios)
        return any(is_throughout) and not self.is_total

    @cached_property
    def is_a_variance(self) -> bool:
        return self.figures.keys() == {Scenario.VARIANCE}

    @cached_property
    def _is_a_deduction(self) -> bool:
        """A liability, or a count that a roll-forward takes away, as it does `Customers lost`."""
        is_a_count = self.line.first.unit.kind is Kind.COUNT and self._is_always_negative
        owed = _OWED | _LOANS if self.line.statement == Statement.BALANCE_SHEET else _OWED
        return bool(is_a_count or (self.name | self.summed_in) & owed) and self.name.isdisjoint(_BALANCING)

    def quantity(self, figure: Figure) -> Quantity:
        """A cost or a liability counts by its size, and a loss as negative."""
        if self.term and self.term.sign == "profit":
            return counted(self.line, figure, self.term)
        is_negated = (
            (self.is_cost or self._is_a_deduction)
            and any(figure in figures for figures in self._negative_scenarios)
            and figure.unit.kind not in PERCENTAGES
        )
        return of_figure(figure, -figure.value if is_negated else None)

    @cached_property
    def has_unlike_actuals(self) -> bool:
        """Whether they are of another measure, as a team's heads are beside its sales target."""
        actual, budget = (self.figures.get(one, {}) for one in (Scenario.ACTUAL, Scenario.BUDGET))
        both = (period for period in actual if period in budget and actual[period].value)
        return min((abs(budget[one].value / actual[one].value) for one in both), default=0) > _UNLIKE

    def takes(self, line: Line, scenario: Scenario) -> bool:
        """Whether a line only adds to the series, and contradicts none of its figures."""
        own, weeks = self.figures.get(scenario, {}), self.weeks.get(scenario, {})
        return all(
            agree(weeks.get(one.week.key, one) if one.week else own.get(period, one), one)
            for period, one in line.figures.items()
        )

    def add(self, line: Line, scenario: Scenario) -> None:
        """A week's figure has no period, so a line has one week at most, beside any months."""
        self.columns |= line.column
        for figure in line.figures.values():
            if figure.week:
                self.weeks.setdefault(scenario, {}).setdefault(figure.week.key, figure)
        dated = {period: figure for period, figure in line.figures.items() if not figure.week}
        self.figures[scenario] = dated | self.figures.get(scenario, {})


def _series(tables: dict[Table, list[Line]]) -> Iterator[Series]:
    found: dict[tuple[object, ...], list[Series]] = defaultdict(list)
    for line, (label, scenario, part, band) in name_lines(tables).items():
        is_a_section = line.row and not is_only_scenarios("".join(line.row.headings[-1:]))
        section = line.heading - content(part) if is_a_section else frozenset()
        key = content(label), content(part), section, line.first.unit.kind in PERCENTAGES
        series = next((one for one in found[key] if one.takes(line, scenario)), None)
        if series is None:
            found[key].append(series := Series(label, content(label), part, line, content(band)))
            yield series
        series.add(line, scenario)


@dataclass(eq=False)
class Book:
    series: list[Series]
    calendar: Calendar
    unfinished: set[int]
    """The years that it has only to date, without saying to which month."""

    @cached_property
    def scenarios(self) -> set[Scenario]:
        return {scenario for series in self.series for scenario in series.figures}

    @cached_property
    def periods(self) -> dict[Scenario, set[Period]]:
        found: dict[Scenario, set[Period]] = defaultdict(set)
        for series in self.series:
            for scenario, figures in series.figures.items():
                found[scenario].update(filter(None, figures))
        return found

    @cached_property
    def step(self) -> int:
        """The months of its shortest periods."""
        return min(
            (period.length for own in self.periods.values() for period in own if period.length), default=12
        )

    @cached_property
    def parts(self) -> list[str]:
        return list(dict.fromkeys(series.part for series in self.series if series.part))

    @cached_property
    def businesses(self) -> list[str]:
        """The parts that may be ranked: no sums, eliminations or leftovers, and no `Sales by region`."""
        plain = (part for part in self.parts if not is_subtotal(part) and not is_elimination(part))
        return [part for part in plain if content(part).isdisjoint(UNASSIGNED) and " by " not in part]

    @cached_property
    def versions(self) -> Stems:
        """The words of the parts that are only another edition of the budget."""
        others = {one.part for one in self.series if one.figures.keys() - {Scenario.BUDGET}}
        return frozenset().union(*(content(part) for part in self.parts if part not in others)) & VERSIONS

    @cached_property
    def common_to_parts(self) -> Stems:
        """The words that all businesses have in their names, as subsidiaries do the group's."""
        names = [content(part) for part in self.businesses]
        return frozenset.intersection(*names) if len(names) > 1 else frozenset()

    def parts_named(self, words: Stems) -> list[Stems]:
        """By its code, or by those words of its name that the businesses do not all have."""
        found = []
        for part in self.parts:
            own = content(part) - self.common_to_parts - SORTS_OF_PARTS - content("not")
            codes = frozenset(word for word in own if word[-1].isdigit())
            found += [way for way in (own - codes, codes) if way and way <= words][:1]
        return [one for one in found if not any(one < other for other in found)]

    @cached_property
    def weeks(self) -> tuple[Week, ...]:
        """Those that a number names: the last year's, if several years have the same numbers."""
        numbers = [week.number for week in self.all_weeks]
        starts = [
            n for n in range(1, len(numbers)) if numbers[n] < numbers[n - 1] and numbers[n] in numbers[:n]
        ]
        return self.all_weeks[max(starts, default=0) :]

    @cached_property
    def all_weeks(self) -> tuple[Week, ...]:
        """In order."""
        figures = (one for series in self.series for own in series.weeks.values() for one in own.values())
        found = {one.week.key: one.week for one in figures if one.week}
        return tuple(sorted(found.values(), key=lambda week: (week.last_day or date.min, week.position)))

    @cached_property
    def bottom_line(self) -> str:
        """The name of the last profit, unless that is only a gross one."""
        profits = (one for one in self.series if one.name & PROFITS and one.is_total)
        amounts = [one for one in profits if one.line.first.unit.kind not in PERCENTAGES]
        return amounts[-1].label if amounts and "gross" not in amounts[-1].name else ""

    @cached_property
    def name_words(self) -> Stems:
        return frozenset().union(*(series.name for series in self.series)) - NEUTRAL

    @cached_property
    def account_words(self) -> Stems:
        return self.name_words.union(*(series.above for series in self.series))

    @cached_property
    def by_word(self) -> dict[str, list[Series]]:
        """For a stem, the series that have it in their name, their part or above them."""
        found = defaultdict(list)
        for series in self.series:
            for word in series.name | series.part_words | series.above:
                found[word].append(series)
        return found


def _is_monthly(table: Table) -> bool:
    return (
        len({one.period for one in table.figures if one.period and one.period.length == 1}) >= _LEAST_MONTHS
    )


def read_book(indexes: Sequence[Index]) -> Book | None:
    """None unless the documents are spreadsheets with weeks, months, quarters, scenarios or parts."""
    tables = {table: index.by_table[table] for index in indexes for table in index.tables}
    is_monthly = len(tables) <= _MOST_TABLES and any(map(_is_monthly, tables))
    if not (is_monthly or all(table.is_sheet for table in tables)):
        return None
    book = Book(
        list(_series({table: lines for table, lines in tables.items() if lines})),
        indexes[0].document.calendar,
        unfinished_years(indexes[0].document),
    )
    has_short_periods = any(0 < period.length < 12 for own in book.periods.values() for period in own)
    has_parts = len(book.parts) > 1 and (len(tables) > 1 or any(map(is_elimination, book.parts)))
    has_part_years = has_short_periods or book.weeks or book.unfinished
    return book if has_part_years or len(book.scenarios) > 1 or has_parts else None
