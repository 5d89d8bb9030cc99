"""A request's value over weeks. Each span of them is looked up as one period would be."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ltmm.answering.books.series import Book
from ltmm.answering.books.week_periods import weeks_of, year_of, years_back
from ltmm.answering.books.words import OPENINGS
from ltmm.answering.calculation import FRACTIONS, figures, total
from ltmm.answering.language.formula import with_names
from ltmm.answering.plans.operations import result_of
from ltmm.answering.plans.plan import A_LEVEL, Found, NotFound, Support
from ltmm.answering.question.requests import CHANGES, Operation, Request
from ltmm.answering.question.timing import Clock, Timing
from ltmm.answering.question.weeks import Weeks, WeekSpan
from ltmm.quantities.periods import YEAR_TO_DATE
from ltmm.reports.books.scenarios import Scenario

MeasureLookUp = Callable[[Request], Found]
_OF_EACH = (Operation.HIGHEST, Operation.LOWEST, Operation.AVERAGE)


def is_weekly(request: Request, book: Book) -> bool:
    return bool(request.weeks or (book.weeks and not any(book.periods.values())))


def _years(timing: Timing, book: Book) -> list[int]:
    """How many years before the last weeks each named year is. Empty if any other period is named."""
    own = year_of(book.weeks, book.calendar) or max(
        (one.year for own in book.periods.values() for one in own), default=0
    )
    mentions = [book.calendar.mention(phrase) for phrase in timing.phrases]
    if timing.is_ahead or timing.months_back % 12 or timing.length % 12 or timing.count:
        return []
    if any(one.month not in (None, 12) or one.length not in (None, 12, YEAR_TO_DATE) for one in mentions):
        return []
    return sorted({own - one.year for one in mentions if one.year}) or [timing.months_back // 12]


def _dated(spans: list[WeekSpan], request: Request, book: Book) -> list[WeekSpan]:
    """The named weeks in the named year. With none, the weeks of the named period."""
    timing = replace(request.timing, is_opening=False)
    if not timing:
        return spans
    if years := _years(timing, book):
        is_compared = request.operation in CHANGES and len(years) == len(spans or [()]) == 1
        years = [0, *years] if is_compared and (timing.months_back or timing.since) else years
        return [
            years_back(span, back, book) if back else span for back in years for span in spans or [book.weeks]
        ]
    latest = max(book.periods.get(Scenario.ACTUAL, ()), default=None)
    periods = Clock(book.calendar, latest).single(timing) if latest and not spans else []
    return [weeks_of(periods[0], book) if periods else ()]


def _spans(request: Request, book: Book) -> list[WeekSpan]:
    spans = _dated(list(request.weeks.spans if request.weeks else ()), request, book)
    if not all(spans):
        raise NotFound(f"that period is not one of the weeks from {book.weeks[0]} to {book.weeks[-1]}")
    return spans or [book.weeks]


def _in(span: WeekSpan, request: Request, book: Book, measure: MeasureLookUp) -> Found:
    if request.timing.is_opening and request.measure:
        # The weeks have no date before the first, so the opening balance must be a row.
        word = next((min(one.name & OPENINGS) for one in book.series if one.name & OPENINGS), "opening")
        opening = with_names(request.measure, lambda name: replace(name, part=name.part | {word}))
        request = replace(request, measure=opening)
    return measure(replace(request, operation=Operation.VALUE, timing=Timing(), weeks=Weeks((span,))))


def _singly(spans: list[WeekSpan], request: Request, book: Book, measure: MeasureLookUp) -> dict[str, Found]:
    """Unless the question names them, without the weeks at the end that have no figures yet."""
    found = {}
    for week in (week for span in spans for week in span):
        try:
            found[str(week)] = _in((week,), request, book, measure)
        except NotFound:
            if not found or (request.weeks and request.weeks.spans):
                raise
    return found


def week_options(request: Request, book: Book, measure: MeasureLookUp) -> dict[str, Callable[[], Found]]:
    """For `which week`."""
    if not (request.weeks and request.weeks.each) or request.operation in CHANGES:
        raise NotFound("the workbook has weeks, and they cannot be compared in this way")
    found = _singly(_spans(request, book), request, book, measure)
    return {name: partial(replace, one) for name, one in found.items()}


def over_weeks(request: Request, book: Book, measure: MeasureLookUp) -> Found:
    spans, operation = _spans(request, book), request.operation
    weeks = [week for span in spans for week in span]
    if operation in _OF_EACH:
        found = list(_singly(spans, request, book, measure).values())
    elif operation in CHANGES:
        # One week alone changes from the week before.
        weeks_back = 1 if len(weeks) == 1 else 0
        first = book.all_weeks[max(book.all_weeks.index(weeks[0]) - weeks_back, 0)]
        ends = spans if len(spans) == 2 else [(first,), (weeks[-1],)]
        if (
            len(spans) > 2
            or ends[0] == ends[1]
            or operation not in (Operation.CHANGE, Operation.GROWTH, Operation.GROWN)
        ):
            raise NotFound("the question does not name two weeks to compare")
        ends.sort(key=lambda span: book.all_weeks.index(span[0]))
        found = [_in(span, request, book, measure) for span in ends]
    elif request.weeks and request.weeks.each and len(weeks) > 1:
        raise NotFound("the question does not say which week")
    else:
        found = [_in(span, request, book, measure) for span in spans]
    values = Found([one.quantities[0] for one in found], sum((one.support for one in found), Support()))
    if len(found) > 1 and operation in (Operation.VALUE, Operation.SUM):
        if values.quantities[0].unit.kind in FRACTIONS or A_LEVEL in values.support.flags:
            raise NotFound("a balance or a rate does not add up over time")
        result = total(values.quantities)
    else:
        result = result_of(request, values, [None] * len(found), "")
    used = sorted({one.week for one in figures(result) if one.week}, key=lambda week: week.position)
    note = (f"The weeks are {used[0]} to {used[-1]}.",) if len(spans) == 1 and len(used) > 1 else ()
    return Found([result], values.support + Support(definitions=note))
