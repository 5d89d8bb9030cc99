"""A workbook as series: one account of one part, over all the sheets, periods and scenarios that have it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ltmm.answering.books.parts import SCENARIO_WORDS, parts_of_lines
from ltmm.answering.books.words import COSTS, INCOME, PROFITS, WHOLES
from ltmm.answering.calculation import Quantity, of_figure
from ltmm.answering.finder.index import Index
from ltmm.answering.finder.lines import Line, Stems, content
from ltmm.answering.finder.rounding import agree
from ltmm.answering.language.glossary import Term, standard_glossary
from ltmm.answering.language.words import NEUTRAL
from ltmm.answering.plans.signs import counted
from ltmm.quantities.periods import Period
from ltmm.quantities.units import PERCENTAGES
from ltmm.reports.books.scenarios import Scenario, split_scenario
from ltmm.reports.figures import Figure, Table

Figures = dict[Period | None, Figure]
_SCENARIOS = frozenset(Scenario)
_TOTAL = content("total")
_SHEET_FORMATS = (".csv", ".tsv")
# Any other file is a workbook if it has no more tables than this, and one of them has so many months.
_MOST_TABLES, _LEAST_MONTHS = 10, 6


@dataclass(eq=False)
class Series:
    label: str
    name: Stems
    part: str
    """The entity, department or case. Empty for the whole."""
    line: Line
    """The first that it was read from."""
    figures: dict[Scenario, Figures] = field(default_factory=dict)

    @cached_property
    def part_words(self) -> Stems:
        return content(self.part)

    @cached_property
    def above(self) -> Stems:
        """The words of its headings, and of the totals that it adds up to."""
        return (self.line.heading | self.line.outer | self.line.totals) - self.part_words

    @cached_property
    def is_total(self) -> bool:
        return bool(
            self.name & _TOTAL or (self.line.row and self.line.row.is_total and self.line.name - NEUTRAL)
        )

    @cached_property
    def term(self) -> Term | None:
        return standard_glossary().named(self.label)

    @cached_property
    def is_cost(self) -> bool:
        """By the nearest words that say."""
        if self.term and self.term.sign:
            return self.term.sign == "cost"
        nearest_first = self.name, self.line.heading, self.line.outer, self.line.totals, self.line.title
        telling = next((words for words in nearest_first if words & (COSTS | INCOME | PROFITS)), frozenset())
        return bool(telling & COSTS)

    @cached_property
    def _is_printed_negative(self) -> bool:
        return sum(figure.value for own in self.figures.values() for figure in own.values()) < 0

    def quantity(self, figure: Figure) -> Quantity:
        """A cost counts by its size, and a loss as negative."""
        if self.term and self.term.sign == "profit":
            return counted(self.line, figure, self.term)
        is_negated = self.is_cost and self._is_printed_negative and figure.unit.kind not in PERCENTAGES
        return of_figure(figure, -figure.value if is_negated else None)

    def takes(self, line: Line, scenario: Scenario) -> bool:
        """Whether a line only adds to the series, and contradicts none of its figures."""
        own = self.figures.get(scenario, {})
        return all(agree(own[period], figure) for period, figure in line.figures.items() if period in own)


def _scenario_and_label(line: Line, labels: set[str]) -> tuple[Scenario, str]:
    """A row such as `Sales target` is the budget of another."""
    assert line.row
    qualifiers = line.first.qualifiers
    scenario = next((one for one in reversed(Scenario) if one in qualifiers), None)
    label = (
        line.label if line.name - NEUTRAL else " ".join(one for one in qualifiers if one not in _SCENARIOS)
    )
    named, rest = split_scenario(label, labels)
    if named and scenario in (None, named) and rest.lower() in labels:
        return named, rest
    return scenario or Scenario.ACTUAL, label.strip() or line.label


def _series(tables: dict[Table, list[Line]]) -> Iterator[Series]:
    parts = parts_of_lines(tables)
    found: dict[tuple[object, ...], list[Series]] = defaultdict(list)
    for lines in tables.values():
        labels = {text.lower() for line in lines for text in (line.label, *line.first.qualifiers)}
        for line in lines:
            scenario, label = _scenario_and_label(line, labels)
            # Where the rows are accounts, a column that is no period and no scenario is a part.
            column = " ".join(one for one in line.first.qualifiers if one not in _SCENARIOS)
            part = " ".join(filter(None, [parts.get(line), column if line.name - NEUTRAL else ""]))
            part = part if content(part) - WHOLES - NEUTRAL - SCENARIO_WORDS else ""
            key = (
                content(label),
                content(part),
                line.heading - content(part),
                line.first.unit.kind in PERCENTAGES,
            )
            series = next((one for one in found[key] if one.takes(line, scenario)), None)
            if series is None:
                found[key].append(series := Series(" ".join(label.split()), content(label), part, line))
                yield series
            series.figures[scenario] = line.figures | series.figures.get(scenario, {})


@dataclass(eq=False)
class Book:
    series: list[Series]

    @cached_property
    def scenarios(self) -> set[Scenario]:
        return {scenario for series in self.series for scenario in series.figures}

    @cached_property
    def periods(self) -> dict[Scenario, set[Period]]:
        found = defaultdict(set)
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
    def by_word(self) -> dict[str, list[Series]]:
        """For a stem, the series that have it in their name, their part or above them."""
        found = defaultdict(list)
        for series in self.series:
            for word in series.name | series.part_words | series.above:
                found[word].append(series)
        return found


def _is_a_sheet(table: Table) -> bool:
    path = table.document.path
    return bool(table.sheet or path is None or set(_SHEET_FORMATS) & {one.lower() for one in path.suffixes})


def _is_monthly(table: Table) -> bool:
    return (
        len({one.period for one in table.figures if one.period and one.period.length == 1}) >= _LEAST_MONTHS
    )


def read_book(indexes: Sequence[Index]) -> Book | None:
    """None unless the documents are spreadsheets with months, quarters, scenarios or parts."""
    tables = {table: index.by_table[table] for index in indexes for table in index.tables}
    is_monthly = len(tables) <= _MOST_TABLES and any(map(_is_monthly, tables))
    if not (is_monthly or all(map(_is_a_sheet, tables))):
        return None
    book = Book(list(_series({table: lines for table, lines in tables.items() if lines})))
    has_short_periods = any(0 < period.length < 12 for own in book.periods.values() for period in own)
    has_parallel_sheets = len(book.parts) > 1 and len(tables) > 1
    return book if has_short_periods or len(book.scenarios) > 1 or has_parallel_sheets else None
