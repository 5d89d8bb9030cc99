"""The periods that a request may mean for one company, given those that its report has."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from ltmm.answering.books.judging import admits_a_tie
from ltmm.answering.books.rolling import A_RATE
from ltmm.answering.books.series import Book
from ltmm.answering.calculation import CannotCalculate, figures
from ltmm.answering.companies import Company
from ltmm.answering.language.formula import FigureName, Function
from ltmm.answering.plans.plan import A_LEVEL, TIED, Found, NotFound
from ltmm.answering.plans.scope import AskedPeriods
from ltmm.answering.question import cues
from ltmm.answering.question.brief import Brief
from ltmm.answering.question.requests import CHANGES, Operation, Request
from ltmm.answering.question.timing import Clock, Timing, split
from ltmm.quantities.periods import YEAR_TO_DATE, Period
from ltmm.quantities.phrases import phrases
from ltmm.reports.books.scenarios import Scenario

# A run of periods goes back while the finder gives a figure this probability, and no further than this.
_STILL_SHOWN, _LONGEST_RUN = 0.3, 12
_ALL_SHOWN = "all periods shown"
# A month of four or five weeks may end a few days early.
_WITHIN_A_MONTH = range(2, 24)
_ASKS_WHEN = re.compile(r"when (?:is|are|was|were|do|does|did|will|would)\b")


class Alternative(NamedTuple):
    periods: AskedPeriods
    flag: str = ""
    """For the chooser."""


class Diary:
    """`evaluate` gives a request's value for the company in some periods."""

    def __init__(
        self, request: Request, company: Company, evaluate: Callable[[Request, AskedPeriods], Found]
    ) -> None:
        self.request, self.timing, self.company, self.evaluate = request, request.timing, company, evaluate
        is_planned = request.scenario not in (None, Scenario.ACTUAL)
        self.clock = Clock(company.calendar, company.latest, is_planned)

    def _value(self, period: Period) -> Found | None:
        with suppress(NotFound, CannotCalculate):
            return self.evaluate(replace(self.request, operation=Operation.VALUE, timing=Timing()), [period])
        return None

    def _is_a_rate(self, period: Period) -> bool:
        """Such a figure is its period's average already."""
        found = self._value(period)
        return bool(found and (A_RATE in found.support.flags or found.quantities[0].operator == "divide"))

    def _is_a_level(self, period: Period) -> bool:
        found = self._value(period)
        return bool(found and A_LEVEL in found.support.flags)

    def _names_an_unknown_day(self) -> bool:
        """Monthly accounts say nothing of a day within a month, unless they are made up to it."""
        days = {(one.month, one.day) for one in self.timing.phrases if one.day in _WITHIN_A_MONTH}
        document = self.company.indexes[0].document
        texts = chain(
            (text for table in document.tables for text in (table.title, table.caption, *table.header)),
            (row.name for table in document.tables for row in table.rows),
            (sentence.text for sentence in document.sentences),
        )
        return bool(days) and days.isdisjoint((one.month, one.day) for text in texts for one in phrases(text))

    def _in_the_book(self, book: Book, length: int) -> list[Period]:
        """Every month, quarter or year that has the measure in full. Forecasts join only actual years."""
        scenario = self.request.scenario
        scenarios = [scenario] if scenario and scenario in book.scenarios else book.scenarios
        ends = {period for one in scenarios for period in book.periods[one] if not period.month % length}
        values = (
            (period, self._value(period)) for period in sorted({end._replace(length=length) for end in ends})
        )
        whole = {
            period: found.support.flags
            for period, found in values
            if found and "the period is not over" not in found.support.flags
        }
        actual = [period for period, flags in whole.items() if "a forecast, unasked" not in flags]
        return actual if actual and length < 12 else list(whole)

    def shown(self, like: Period | None) -> list[Period]:
        """The run of periods, up to one, for which the report has the measure."""
        if like is None:
            return []
        if self.company.book:
            return self._in_the_book(self.company.book, like.length or 12)
        run: list[Period] = []
        for back in range(_LONGEST_RUN):
            period = like.earlier(back * (like.length or 12))
            if not (found := self._value(period)) or found.support.weakest < _STILL_SHOWN:
                break
            run.insert(0, period)
        return run

    def within(self, length: int) -> list[Period]:
        """The months or quarters with figures: of the period that the request names, or else all."""
        timing = replace(self.timing, step=0)
        span = next(iter(self.clock.single(timing)), None)
        run = self.shown(span and span._replace(length=length))
        return [period for period in run if period in split(span, length)] if span and timing else run

    def _shown_up_to_the_meant(self) -> list[Period]:
        return self.shown(next(iter(self.clock.single(self.timing)), None))

    def _since_the_named(self) -> list[Period]:
        """Empty unless the report has the measure all the way back."""
        first, run = self.clock.single(self.timing)[:1], self.shown(self.company.latest)
        return run[run.index(first[0]) :] if first and first[0] in run else []

    def _of_each_step(self) -> Iterator[Alternative]:
        """For `per month` and `the best quarter`."""
        if len(run := self.within(self.timing.step)) > 1:
            yield Alternative(run)
        spans = self.clock.single(self.timing)[:1] if self.request.operation == Operation.AVERAGE else []
        yield from (Alternative([span], "spread evenly") for span in spans if span.length > self.timing.step)

    def _of_a_change(self, brief: Brief) -> Iterator[Alternative]:
        is_compound = self.request.operation == Operation.COMPOUND_GROWTH
        is_open = is_compound and len(self.timing.phrases) < 2 and not self.timing.count
        if is_open and len(run := self._shown_up_to_the_meant()) > 1:
            yield Alternative([run[0], run[-1]], _ALL_SHOWN)
        pairs = self.clock.pairs(self.timing, is_compound)
        if self.company.book and pairs and self._is_from_the_one_before(*pairs[0], brief):
            period = pairs[0][1]
            yield Alternative([period.earlier(period.length), period])
        yield from map(Alternative, pairs)

    def _is_from_the_one_before(self, year_ago: Period, period: Period, brief: Brief) -> bool:
        """A balance moves within a month or a quarter. So does anything that has no year before it."""
        timing = self.timing
        is_alone = len(timing.phrases) == 1 and not (
            timing.months_back or timing.since or "yoy" in brief.core
        )
        if not is_alone or period.length not in (1, 3):
            return False
        found = self._value(year_ago)
        return not found or A_LEVEL in found.support.flags

    def _only_occasion(self, book: Book, latest: Period) -> list[Period]:
        """The period of what happened only once, as a funding round does, and not in the latest."""
        found = self._value(latest)
        if not found or found.quantities[0].value or A_LEVEL in found.support.flags:
            return []
        values = ((period, self._value(period)) for period in self._in_the_book(book, book.step))
        occasions = [period for period, one in values if one and one.quantities[0].value]
        return occasions if len(occasions) == 1 else []

    def _of_a_value(self, brief: Brief) -> Iterator[Alternative]:
        timing, company, latest = self.timing, self.company, self.company.latest
        if timing.count > 1 and timing.length > 1:
            yield from (
                Alternative(periods, "summed over its periods") for periods in self.clock.series(timing)
            )
            return
        # `Total sales`, of a loose table of quarters, is their sum.
        is_loose = not (company.tickers or company.book or company.indexes[0].in_statements)
        wants_total = not timing and cues.TOTAL.search(brief.core.replace("_", " "))
        if is_loose and wants_total and latest and latest.length < 12:
            run = [period for period in self.shown(latest) if period.year == latest.year]
            if len(run) > 1:
                yield Alternative(run, _ALL_SHOWN)
        # A forecast is of the year. A budget is of the year so far, if the workbook has that.
        meant = self.clock.single(timing)
        if self.clock.looks_ahead and not timing and latest and latest.month < 12:
            meant.insert(0 if self.request.scenario == Scenario.FORECAST else len(meant), Period(latest.year))
        if company.book and not timing and meant:
            meant[:0] = self._only_occasion(company.book, meant[0])
        yield from (Alternative([period]) for period in meant)
        if len(timing.phrases) > 1 and (brief.definitions or brief.background):
            first = replace(timing, phrases=timing.phrases[:1])
            yield from (Alternative([period], "first period only") for period in self.clock.single(first))
        is_too_short = 0 < timing.length < 12 and latest and latest.length == 12
        # Each scenario would have its own latest period.
        is_a_variance = self.request.variance and company.book and any(company.book.periods.values())
        if not (timing.phrases or timing.months_back or is_too_short or is_a_variance) and (
            isinstance(self.request.measure, FigureName) or not latest
        ):
            yield Alternative([None], "any period")

    def _of_several(self) -> Iterator[Alternative]:
        """For a sum, an average or an extreme."""
        timing, book = self.timing, self.company.book
        is_a_span = book and timing.is_range and self.request.operation == Operation.SUM
        if is_a_span and (spans := self.clock.single(timing)):
            yield Alternative(spans[:1])
        elif series := self.clock.series(timing):
            yield from map(Alternative, series)
        elif timing.since and not book and len(run := self._since_the_named()) > 1:
            yield Alternative(run, "from a period to the latest")
        elif book and len(run := self.within(book.step)) > 1:
            yield Alternative(run, "" if timing else _ALL_SHOWN)
        elif timing.phrases and self.request.operation == Operation.AVERAGE:
            for span in self.clock.single(timing)[:1]:
                if book and self._is_a_rate(span):
                    yield Alternative([span])
                if book and not self._is_a_level(span):
                    return
                end = span._replace(length=0)
                yield Alternative([end.earlier(span.length), end], "average balance")
                if span.length == 12 and not book:
                    yield Alternative([span.earlier(12), span], "averaged with the year before")
        elif not timing.phrases and len(run := self._shown_up_to_the_meant()) > 1:
            yield Alternative(run, _ALL_SHOWN)

    def _has_more_than_its_ends(self, book: Book) -> bool:
        """An average is of every month that the workbook has. Only a balance has two ends to go by."""
        measure = self.request.measure
        if not (isinstance(measure, Function) and measure.name == "average"):
            return False
        operand = Diary(replace(self.request, measure=measure.operand), self.company, self.evaluate)
        run = operand.within(book.step)
        return len(run) > 2 or not all(map(operand._is_a_level, run[-1:]))

    def _if_unfinished(self, alternative: Alternative, years: set[int]) -> Alternative:
        """A year to date is no full year, is set against none, and is unsure as plain `2025`."""
        meant = {period.year for period in alternative.periods if period}
        said, variance = self.timing.phrases, self.request.variance
        is_actual = self.request.scenario in (None, Scenario.ACTUAL)
        if not (is_actual and meant & years) or (variance and variance.is_running):
            return alternative
        is_to_date = self.timing.is_to_date or any(one.length == YEAR_TO_DATE for one in said)
        if meant - years or (not is_to_date and any(one.length == 12 for one in said)):
            raise NotFound("the figures are for the year to date, and do not say to which month")
        return alternative._replace(flag=TIED) if said and not is_to_date else alternative

    def _refuse_a_tie(self, alternative: Alternative, brief: Brief) -> None:
        """A comparison is strict, so it would deny that what equals its budget is within it."""
        variance, core = self.request.variance, brief.core
        if not (variance and admits_a_tie(core) and cues.YES_OR_NO.search(core)) or cues.ASKS.search(core):
            return
        try:
            found = self.evaluate(self.request, alternative.periods)
        except (NotFound, CannotCalculate):
            return
        if math.isclose(found.quantities[0].value, 0, abs_tol=1e-9):
            reason = f"it is exactly on {variance.against.lower()}, and neither over nor under"
            raise NotFound(reason, figures(found.quantities[0]))

    def alternatives(self, brief: Brief) -> Iterator[Alternative]:
        """Likeliest first."""
        years = self.company.book.unfinished if self.company.book else set()
        for alternative in self._alternatives(brief):
            self._refuse_a_tie(alternative, brief)
            yield self._if_unfinished(alternative, years)

    def _alternatives(self, brief: Brief) -> Iterator[Alternative]:
        timing, operation, latest = self.timing, self.request.operation, self.company.latest
        if _ASKS_WHEN.match(brief.core) and any(table.is_sheet for table in self.company.indexes[0].tables):
            raise NotFound("the question asks when, and no period was found that fits it")
        if self.company.book and self._names_an_unknown_day():
            raise NotFound("the workbook has no figures for that day")
        is_ahead = self.request.scenario == Scenario.FORECAST and timing.count > 1 and not timing.phrases
        if timing.step and operation not in (*CHANGES, Operation.VALUE):
            yield from self._of_each_step()
        elif is_ahead and latest:  # `The three forecast years`.
            ends = (latest.earlier(-timing.length * step) for step in range(1, timing.count + 1))
            yield Alternative([end._replace(length=timing.length) for end in ends])
        elif operation in CHANGES:
            yield from self._of_a_change(brief)
        elif operation != Operation.VALUE:
            yield from self._of_several()
        elif not (self.company.book and (timing.step or self._has_more_than_its_ends(self.company.book))):
            yield from self._of_a_value(brief)
