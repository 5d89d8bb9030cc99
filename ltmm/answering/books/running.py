"""The actuals so far against the plan for a whole period, as in `how much of the budget is left`."""

from ltmm.answering.plans.plan import NotFound
from ltmm.answering.question.timing import Timing
from ltmm.quantities.periods import YEAR_TO_DATE, Period


def so_far_and_whole(period: Period | None, timing: Timing, latest: Period | None) -> tuple[Period, Period]:
    """The whole is the year, unless the question names a shorter period."""
    if not (period and latest):
        raise NotFound("the workbook does not say how far its actuals go")
    is_named = any(phrase.length != YEAR_TO_DATE for phrase in timing.phrases) or 0 < timing.length < 12
    is_of_the_year = timing.is_ahead or timing.is_annual or timing.is_to_date or not is_named
    is_this_year = timing.is_annual and not (timing.months_back or any(one.year for one in timing.phrases))
    whole = Period(latest.year if is_this_year else period.year) if is_of_the_year else period
    end = period if timing.is_to_date else latest
    to_come = max(whole.months_after(end), 0)
    if to_come >= whole.length:
        raise NotFound("there are no actuals for that period yet")
    return whole.earlier(to_come)._replace(length=whole.length - to_come), whole
