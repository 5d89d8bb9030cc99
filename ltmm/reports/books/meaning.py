"""Giving the figures of a workbook the periods and scenarios that its layout implies.

Its tables are first read as any report's. What is found here then takes the place of that reading.
"""

import re
from collections import defaultdict

from ltmm.quantities.periods import FOUR_WEEKS, Period
from ltmm.quantities.phrases import YEAR_TO_DATE
from ltmm.reports.books.fiscal import find_fiscal_year
from ltmm.reports.books.labels import Reach, read_labels, says_nothing_else
from ltmm.reports.books.months import has_four_week_periods
from ltmm.reports.books.scenarios import NOT_ACTUAL, Scenario
from ltmm.reports.books.sheet_table import SheetTable
from ltmm.reports.books.timeline import Timeline, finest_length, period_of, reaching
from ltmm.reports.books.titles import find_titles, is_of_last_year, title_phrases
from ltmm.reports.cover import is_reported, latest_period
from ltmm.reports.figures import Document, Figure, Statement
from ltmm.reports.layout import LONGEST_LABEL
from ltmm.reports.tables import Draft

_LEAST_MONTHS = 4
_MOST_TEXTS = 200
_OPENS_A_RESULT = re.compile(r"(?i)(?:\w+ )?(?:revenues?|sales|turnover|income):?")
_ENDS_A_SPAN = re.compile(r"(?i)\bperiod end(?:ed|ing)\b|\bfye\b|\by/e\b")
_NAMES_THE_ROWS = re.compile(r"(?i)(?:line )?(?:item|account|description|metric|particulars|month|period)s?")


def _is_monthly(sheet: SheetTable) -> bool:
    return sheet.has_timeline and sum(label.length == 1 for label in sheet.along) >= _LEAST_MONTHS


def sheet_tables(drafts: list[Draft], document: Document) -> list[SheetTable]:
    """Those of spreadsheets, and the monthly ones of any other file that is no filing.

    The document gets their fiscal year, so that the rest of its reading has it too.
    """
    if document.period:
        return []
    titled = list(zip(drafts, find_titles(drafts), strict=True))
    four_weekly = has_four_week_periods(
        [
            text[:LONGEST_LABEL]
            for draft, titles in titled
            for text in (*titles.all, *draft.table.header, *(row.name for row in draft.table.rows))
        ]
    )
    read = (SheetTable(draft, titles, four_weekly) for draft, titles in titled)
    sheets = [sheet for sheet in read if sheet.table.is_sheet or _is_monthly(sheet)]
    years = {sheet.year._replace(start=0, end=0) for sheet in sheets if sheet.year}
    if len(years) == 1:
        for sheet in sheets:
            sheet.year = sheet.year or next(iter(years))
    for sheet in sheets:
        if sheet.year and sheet.year.year and is_of_last_year(sheet.titles):
            sheet.year = sheet.year._replace(year=sheet.year.year - 1)
    if sheets or document.records:
        texts = [sentence.text for sentence in document.sentences[:_MOST_TEXTS]]
        texts += [sheet.table.header[0] for sheet in sheets] + [records.title for records in document.records]
        document.calendar = find_fiscal_year(texts, sheets) or document.calendar
    return sheets


def _periods_of_names(sheets: list[SheetTable], document: Document) -> dict[str, Period]:
    """Of the sheets that are named after months or quarters. They follow each other as columns do."""
    years = {sheet.titles.sheet: sheet.year for sheet in reversed(sheets)}
    names = list(dict.fromkeys(sheet.titles.sheet for sheet in sheets))
    labels = read_labels([[name] for name in names], sheets[0].four_weekly)
    if not finest_length(labels):
        return {}
    first = next(name for name, label in zip(names, labels, strict=True) if label.phrase)
    values: list[list[float]] = [[] for _ in names]
    periods = Timeline(labels, values, document.calendar, years[first]).periods
    return {
        name: period
        for name, label, period in zip(names, labels, periods, strict=True)
        if period and label.phrase and (period.year or says_nothing_else(label))
    }


def _has_flows(sheet: SheetTable) -> bool:
    """Whether the day that dates it ends a span, as that of a profit and loss `as at 30 June` does."""
    table = sheet.table
    if table.statement:
        return table.statement is not Statement.BALANCE_SHEET
    first = table.rows[0]
    return any(map(_OPENS_A_RESULT.fullmatch, (first.name, *first.headings))) or any(
        map(_ENDS_A_SPAN.search, sheet.titles.all)
    )


def _whole_period(sheet: SheetTable, of_name: Period | None) -> Period | None:
    """The shortest span that its titles name, as the longer ones are the year that it lies in."""
    calendar, titles = sheet.table.document.calendar, sheet.titles

    def named(texts: tuple[str, ...]) -> list[Period]:
        found = (phrase for text in texts for phrase in title_phrases(text, sheet.four_weekly))
        year = sheet.year
        dated = (p.filled_from(year) if year and not p.day and not year.month else p for p in found)
        return [period_of(phrase, calendar) for phrase in dated if phrase.year]

    of_sheet = named((titles.sheet, *titles.of_sheet))
    if of_name and not (of_name.year == 0 and of_sheet):
        of_sheet = [period for period in of_sheet if period[:2] == of_name[:2] and period.length] or [of_name]
    candidates = named(titles.own) or of_sheet or named(titles.cover) or named((titles.file,))
    shortest = min((period.length or 12 for period in candidates), default=0)
    alike = {period for period in candidates if (period.length or 12) == shortest}
    # A date says more than the year that it lies in.
    alike = {period for period in alike if not period.length} or alike
    if len(alike) != 1:
        return None
    whole = alike.pop()
    return reaching(whole, Reach.YEAR_TO_DATE) if not whole.length and _has_flows(sheet) else whole


def _is_actual(figure: Figure) -> bool:
    return NOT_ACTUAL.isdisjoint(figure.qualifiers)


def _drop_months_to_come(sheet: SheetTable) -> None:
    """Formulas give zeros, or carry a balance on, in the months that have no actuals yet."""
    by_period: dict[Period, list[Figure]] = defaultdict(list)
    for position in sheet.timeline().parts:
        for figure in filter(None, sheet.cells[position]):
            if figure.period and _is_actual(figure):
                by_period[figure.period].append(figure)
    periods = sorted(by_period)
    while len(periods) > 1:
        last = [figure.value for figure in by_period[periods[-1]]]
        carried = {figure.value for figure in by_period[periods[-2]]}
        if len(last) < 2 or 2 * last.count(0) <= len(last) or not carried.issuperset(filter(None, last)):
            break
        periods.pop()
    if len(periods) == len(by_period):
        return
    closed = periods[-1]
    for figure in sheet.table.figures:
        period = figure.period
        is_planned = Scenario.BUDGET in figure.qualifiers or Scenario.FORECAST in figure.qualifiers
        if period and period.months_after(closed) >= max(period.length, 1) and not is_planned:
            r, c = figure.position
            sheet.table.rows[r].figures[c] = None


def _name_by_corners(sheets: list[SheetTable]) -> None:
    """Where one layout comes again down a sheet, the text over the row names says whose each is."""
    alike: dict[tuple[str, ...], list[SheetTable]] = defaultdict(list)
    for sheet in sheets:
        alike[sheet.table.sheet, *(row.name for row in sheet.table.rows[:2])].append(sheet)
    for tables in ([sheet.table for sheet in group] for group in alike.values()):
        if len(tables) > 1 and len({table.header[0] for table in tables}) == len(tables):
            for table in tables:
                if table.header[0] and not _NAMES_THE_ROWS.fullmatch(table.header[0]):
                    table.headings = (*table.headings, table.header[0])


def _date_by_latest_actuals(sheets: list[SheetTable]) -> None:
    """A table that only says `YTD` runs as far as the actuals of the others."""
    detailed = [s for s in sheets if s.has_timeline or (s.period and 0 <= s.period.length < 12)]
    actuals = {f.period for sheet in detailed for f in sheet.table.figures if f.period and _is_actual(f)}
    shortest = [period for period in actuals if period.length in (1, 3)]
    current = max(shortest or (period for period in actuals if 0 < period.length < 12), default=None)
    for sheet in set(sheets).difference(detailed):
        if current and sheet.period in (None, Period(current.year)):
            sheet.current = current
            found = (phrase for text in sheet.titles.all for phrase in title_phrases(text))
            if any(phrase.length == YEAR_TO_DATE for phrase in found):
                sheet.period = reaching(current, Reach.YEAR_TO_DATE)
            sheet.apply()


def add_meaning(sheets: list[SheetTable], document: Document) -> None:
    if not sheets:
        return
    of_names = _periods_of_names(sheets, document)
    for sheet in sheets:
        sheet.period = _whole_period(sheet, of_names.get(sheet.titles.sheet))
        sheet.apply()
        if sheet.has_timeline:
            _drop_months_to_come(sheet)
    _date_by_latest_actuals(sheets)
    _name_by_corners(sheets)
    read_here = {sheet.table for sheet in sheets}
    open_totals = {figure for sheet in sheets for figure in sheet.running_on()}

    def has_happened(figure: Figure) -> bool:
        if figure.item not in read_here:
            return is_reported(figure)
        return _is_actual(figure) and figure not in open_totals

    latest = latest_period(document.tables, has_happened)
    document.period = Period(latest.year) if latest and latest.length == FOUR_WEEKS else latest
