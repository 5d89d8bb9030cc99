"""The period, scenario and qualifiers of each figure of one table of a workbook."""

import re
from dataclasses import replace
from functools import cached_property
from itertools import zip_longest

from ltmm.quantities.periods import FOUR_WEEKS, Period, Week
from ltmm.quantities.phrases import YEAR_TO_DATE, Phrase, phrases
from ltmm.reports.books.headers import with_bands_spread
from ltmm.reports.books.labels import Reach, SheetLabel, column_labels, row_labels, says_nothing_else
from ltmm.reports.books.months import is_numbered_period
from ltmm.reports.books.scenarios import Scenario
from ltmm.reports.books.timeline import Timeline, Values, finest_length, period_of, reaching
from ltmm.reports.books.titles import Titles, actuals_until, title_phrases, title_scenario, title_year
from ltmm.reports.books.weeks import find_weeks, months_in, without_weeks, year_of_weeks, years_earlier
from ltmm.reports.figures import Figure, Statement
from ltmm.reports.tables import Draft, column_qualifiers, without_common_currency

# It names no period, but shows that `P1` beside it is one.
_ONLY_A_WEEK = "(week)"
_SEASON = re.compile(r"(?i)\b(?:spring|summer|autumn|fall|winter|term|semester)\b")


def _are_year_ends(columns: list[SheetLabel], titles: Titles) -> bool:
    """As `March 2025 | March 2024` are under `Year ended 31 March`."""
    months = {label.phrase.month for label in columns if label.phrase and label.length == 1}
    lengths = {
        phrase.length
        for text in (*titles.own, *titles.of_sheet)
        for phrase in title_phrases(text)
        if phrase.month in months or not (phrase.month or phrase.year)
    }
    return len(months) == 1 and lengths == {12}


def _are_cumulative(columns: list[SheetLabel], titles: Titles) -> bool:
    """As months are under `Cumulative sales`, if no column is a total of them."""
    only_months = all(label.phrase and label.length == 1 and not label.reach for label in columns)
    return only_months and any(
        "cumulative" in text.lower() for text in titles.own or (titles.sheet, *titles.of_sheet)
    )


class SheetTable:
    def __init__(self, draft: Draft, titles: Titles, four_weekly: bool) -> None:
        self.table, self.titles, self.four_weekly = draft.table, titles, four_weekly
        self.year, self.scenario = title_year(titles), title_scenario(titles)
        corner, year = self.table.header[0], self.year and self.year.year
        levels = with_bands_spread(draft.parts.levels)
        self.weeks_across = find_weeks(self.table.header[1:], corner, year)
        names = [] if self.weeks_across else [row.name for row in self.table.rows]
        self.weeks_down = find_weeks(names, corner, year)
        if self.weeks_across:
            levels = [
                [without_weeks(text) for text in own] if week or not phrases(" ".join(own)) else own
                for own, week in zip(levels, self.weeks_across, strict=True)
            ]
        rows = [
            replace(row, name=_ONLY_A_WEEK, headings=()) if week else row
            for row, week in zip_longest(self.table.rows, self.weeks_down)
        ]
        self.columns, self.rows = column_labels(levels, four_weekly), row_labels(rows, four_weekly)
        self.weeks = self.weeks_across or self.weeks_down
        self.year = self.year or year_of_weeks(self.weeks)
        self.last_actual = actuals_until(titles)
        labels = self.columns + self.rows
        self.has_scenarios = bool(self.scenario or any(label.scenario for label in labels))
        # In a budget report with the columns `Spent | Budget`, only the second is the budget.
        if any(label.scenario is self.scenario and not (label.reach or label.year) for label in labels):
            self.scenario = None
        self.period: Period | None = None
        """Of the table as a whole."""
        self.current: Period | None = None
        """The last month or quarter with actuals in the workbook's other tables, if it names none."""
        if _are_year_ends(self.columns, titles):
            self.columns = [label._replace(phrase=None, has_date=label.is_dated) for label in self.columns]
        if _are_cumulative(self.columns, titles):
            self.columns = [label._replace(reach=Reach.YEAR_TO_DATE) for label in self.columns]
        across, down = finest_length(self.columns), finest_length(self.rows)
        rows_have_years = any(label.phrase and label.phrase.year for label in self.rows)
        if rows_have_years and any(label.is_dated for label in self.columns):
            down = None  # Beside dated columns, a row's month is when something falls due.
        self.has_timeline = bool(down if self.weeks_down else across or down)
        self.runs_down = self.has_timeline and bool(down and (self.weeks_down or not across or down < across))
        self.along = self.rows if self.runs_down else self.columns
        self._timelines: dict[Phrase | None, Timeline] = {}

    @cached_property
    def cells(self) -> list[list[Figure | None]]:
        """For each label along the timeline."""
        rows = [row.figures for row in self.table.rows]
        return rows if self.runs_down else [list(column) for column in zip(*rows, strict=True)]

    @cached_property
    def values(self) -> Values:
        return [[figure.value if figure else None for figure in figures] for figures in self.cells]

    def timeline(self, year: Phrase | None = None) -> Timeline:
        """`year` is that of a label on the other side, as where months run down and years across."""
        year = year or self.year
        if year not in self._timelines:
            self._timelines[year] = Timeline(self.along, self.values, self.table.document.calendar, year)
        return self._timelines[year]

    def _on_timeline(self, r: int, c: int) -> Period | None:
        position, beside = (r, self.columns[c]) if self.runs_down else (c, self.rows[r])
        periods = self.timeline(beside.year).periods
        # `Total | Last year` has that total a year earlier.
        is_comparative = position and self.along[position].months_back and not periods[position]
        period = periods[position - 1 if is_comparative else position]
        return reaching(period, beside.reach) if period and beside.reach is Reach.YEAR_TO_DATE else period

    @cached_property
    def _latest_year(self) -> int:
        return max((label.year.year or 0 for label in self.columns if label.year), default=0)

    @cached_property
    def _has_whole_years(self) -> bool:
        """Whether its columns of years are more than one month's or quarter's figures beside last year's."""
        years = [label for label in self.columns if label.year and not label.reach]
        planned = {label.year for label in years if label.scenario in (Scenario.BUDGET, Scenario.FORECAST)}
        actual = {label.year for label in years if label.scenario in (Scenario.ACTUAL, None)}
        return bool(planned - actual)

    @cached_property
    def _has_bare_months(self) -> bool:
        """As in `Actual | Budget | YTD actual | YTD budget`, where the first two say no more."""
        to_date = {(one.scenario, one.rest) for one in self.columns if one.reach is Reach.YEAR_TO_DATE}
        bare = {(one.scenario, one.rest) for one in self.columns if not (one.says_when or one.months_back)}
        return any(scenario in (Scenario.ACTUAL, None) for scenario, _ in to_date & bare)

    def _of_whole_table(self, column: SheetLabel, row: SheetLabel, read: Period | None) -> Period | None:
        if (own := column.phrase or row.phrase) and own.year and not (column.is_dated and row.is_dated):
            return period_of(own, self.table.document.calendar)
        whole, reach = self.period, None if column.reach is Reach.TOTAL else column.reach
        if reach and self.current:
            whole = self.current
        if not whole or column.has_date or row.is_dated:
            return None
        is_part = 0 < whole.length < 12
        is_dated = read and read.year and (read.length or read[:2] != whole[:2])
        if column.year and column.year.year:
            # Under `March 2025`, the columns `2025` and `2024` are both of March.
            shift = self._latest_year - column.year.year
            is_of_title = self._latest_year in (whole.year, self.table.document.calendar.month_of(whole)[0])
            if not reach and (self._has_whole_years or _SEASON.search(" ".join(column.rest))):
                return Period(column.year.year)
            if not is_of_title or not (reach or (is_part and not column.year.fiscal)):
                is_read = (
                    read and read.year == column.year.year and not any(one.reach for one in self.columns)
                )
                is_a_year = column.year.fiscal and not (reach or is_read)
                return Period(column.year.year) if is_a_year else None
            whole = whole.earlier(12 * shift)
        elif not reach and self._has_bare_months and whole.length in (0, whole.month):
            reach = Reach.MONTH
        elif is_dated and not (is_part or reach or column.months_back or row.months_back):
            return None
        return reaching(whole, reach)

    def _of_its_band(self, r: int, column: SheetLabel) -> Period | None:
        """What `Prior year` is set against, under a band such as `9 months` that dates them both."""
        pairs = zip(self.columns, self.table.rows[r].figures, strict=False)
        beside = (one for label, one in pairs if label.rest == column.rest and not label.months_back)
        return next((one.period for one in beside if one), None)

    def week_at(self, figure: Figure) -> Week | None:
        r, c = figure.position
        week = self.weeks[c if self.weeks_across else r] if self.weeks else None
        if not week:
            return None
        beside = self.rows[r] if self.weeks_across else self.columns[c]
        years = max(self.columns[c].months_back, self.rows[r].months_back) // 12
        if beside.year and beside.year.year and self.weeks_down:
            years = self._latest_year - beside.year.year
        return years_earlier(week, years)

    def _of_weeks_total(self, r: int, c: int) -> Period | None:
        """Without months or quarters between the weeks, their total is of no period."""
        position = c if self.weeks_across else r
        if not self.has_timeline or not (period := self._on_timeline(r, c)):
            return None
        if self.along[position].length:
            return period
        after = range(self.timeline().parts[-1], len(self.weeks))
        ahead = months_in(sum(bool(self.weeks[n]) and any(self.values[n]) for n in after))
        return period.earlier(-ahead)._replace(length=period.length + ahead)

    def period_at(self, figure: Figure) -> Period | None:
        """Where the layout says nothing more, the one that the figure has."""
        r, c = figure.position
        column, row = self.columns[c], self.rows[r]
        if figure.week:
            return None
        if self.four_weekly and any(map(is_numbered_period, (*column.rest, self.titles.sheet))):
            whole = figure.period or self.period
            return Period(whole.year if whole else 0, length=FOUR_WEEKS)
        if self.weeks:
            if not (period := self._of_weeks_total(r, c)):
                return None
        elif self.has_timeline:
            period = self._on_timeline(r, c)
            if not (period or self.runs_down or column.says_when or column.scenario):
                return None  # An average or a weighting is not of the period that the title names.
        else:
            period = self._of_whole_table(column, row, figure.period)
        if not period and column.has_date and column.months_back:
            period = self._of_its_band(r, column)
        named = column.year or row.year
        if not period and named and named.year and not (figure.period and figure.period.year):
            period = (figure.period or Period(0))._replace(year=named.year)
        if not period:
            return figure.period
        if back := column.months_back or row.months_back:
            if not period.year:
                return None
            period = period.earlier(back)
        return period._replace(length=0) if self.table.statement is Statement.BALANCE_SHEET else period

    def _of_total(self, position: int) -> Scenario | None:
        """Actuals so far and a forecast for the rest add up to a forecast."""
        covered = self.timeline().covered.get(position, []) if self.has_timeline else []
        summed = {self.along[n].scenario for n in covered}
        if summed == {Scenario.ACTUAL, Scenario.FORECAST}:
            return Scenario.FORECAST
        return summed.pop() if len(summed) == 1 else None

    def scenario_at(self, figure: Figure) -> Scenario | None:
        r, c = figure.position
        column, row, period = self.columns[c], self.rows[r], figure.period
        if Scenario.VARIANCE in (column.scenario, row.scenario):
            return Scenario.VARIANCE
        if own := column.scenario or row.scenario or self._of_total(r if self.runs_down else c):
            return own
        if self.has_scenarios and (column.months_back or row.months_back):
            return Scenario.ACTUAL
        if self.last_actual and period and not self.scenario:
            last = period_of(self.last_actual._replace(length=YEAR_TO_DATE), self.table.document.calendar)
            return Scenario.ACTUAL if period.month <= last.month else Scenario.FORECAST
        # `Budget 2026` does not make a budget of the years that it is compared with.
        is_history = column.year and self.year and (column.year.year or 0) < (self.year.year or 0)
        return None if is_history and not self.has_timeline else self.scenario

    @cached_property
    def _qualifiers(self) -> list[tuple[str, ...]]:
        """A total of months is of the same thing as they are, so `Total` does not qualify it."""
        totals = self.timeline().covered if self.has_timeline and not self.runs_down else {}
        found: list[tuple[str, ...]] = []
        for n, label in enumerate(self.columns):
            own = column_qualifiers(list(label.series if n in totals else label.rest))
            # In `Month | Wages | Spend | Plan`, the plan is that of the spend.
            follows_item = self.runs_down and found and label.scenario and not own
            found.append(found[-1] if follows_item and not self.columns[0].scenario else own)
        return without_common_currency(found)

    def running_on(self) -> set[Figure]:
        """The figures of totals that end after the last month with figures, and so are not yet actuals."""
        if not self.has_timeline:
            return set()
        parts = self.timeline().parts
        ends = [f.period[:2] for n in parts for f in self.cells[n] if f and f.value and f.period]
        last = max(ends, default=(0, 0))
        return {figure for figure in self.table.figures if figure.period and figure.period[:2] > last}

    def apply(self) -> None:
        for figure in self.table.figures:
            figure.week = self.week_at(figure)
            figure.period = self.period_at(figure)
            scenario = self.scenario_at(figure)
            figure.qualifiers = self._qualifiers[figure.position[1]] + ((scenario.value,) if scenario else ())
        if self.runs_down:
            for position in self.timeline().covered:
                self.table.rows[position].is_total = True
        for r, (row, label) in enumerate(zip(self.table.rows, self.rows, strict=True)):
            is_on_timeline = self.runs_down and self.timeline().periods[r] and says_nothing_else(label)
            row.is_period = bool(is_on_timeline or (self.weeks_down and (self.weeks_down[r] or label.reach)))
