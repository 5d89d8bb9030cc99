"""What speaks against a plan once it is known what the question said and which rows it took."""

import re
from collections.abc import Iterator, Sequence

from ltmm.answering.plans.plan import NotFound
from ltmm.answering.records.conditions import During, OneOf
from ltmm.answering.records.legend import PERIOD, Legend, marks
from ltmm.answering.records.summary import Summary
from ltmm.answering.records.timeline import TimeColumn, as_date

_OF_ALL = re.compile(r"\b(?:all|overall|across|together|everything)\b")


def check_dates(text: str, summaries: Sequence[Summary]) -> None:
    """In a register, `salaries in 2022` are not those of the people hired then."""
    if PERIOD.search(text) and not any(summary.when for summary in summaries):
        raise NotFound("the question's periods do not fit what it asks for")
    for summary in summaries:
        timeline, ledger = summary.timeline, summary.ledger
        if not (summary.when and timeline) or summary.when[0].is_instant or marks(text, "D"):
            continue
        is_cost = summary.subject.direction == "out" or summary.amounts in ledger.flowing("out")
        is_start = timeline.says("since") and (
            timeline.says("personal") or ledger.is_standing(summary.amounts)
        )
        if is_start or (ledger.is_register and not is_cost):
            raise NotFound(f"the list's dates are those of {timeline.name}, which the question does not name")


def _of_years(text: str, legend: Legend, timeline: TimeColumn) -> Iterator[str]:
    years = [legend[mark] for mark in PERIOD.findall(text) if legend[mark].is_bare_year]
    if not timeline.has_dates or "calendar" in text.split():
        return
    if timeline.calendar.last_month < 12 and not all(year.fiscal for year in years):
        yield "the year is taken as the calendar's, and the company's fiscal year is another"
    starts_in_january = as_date(timeline.first).month == 1 or not timeline.is_dense
    if timeline.calendar.last_month == 12 and not starts_in_january and any(year.fiscal for year in years):
        yield "the list does not say when the fiscal year ends, and December is assumed"


def _of_dates(summary: Summary, timeline: TimeColumn) -> Iterator[str]:
    inner = summary.unit_of_count
    if inner and summary.how == "count" and summary.ledger.is_periodic and not summary.when:
        codes = inner.codes[summary.rows]
        if set(codes[timeline.ends[summary.rows] == timeline.latest].tolist()) != set(codes.tolist()):
            yield "some of those that are counted are not in the latest period"
    has_bound = any(isinstance(one, During) for one in summary.subject.conditions)
    periods = len(summary.when) + (1 if has_bound else 0)
    if timeline is not summary.ledger.timeline and periods > 1:
        yield "the question's periods may be of different columns of dates"


def _of_currencies(text: str, legend: Legend, summary: Summary) -> Iterator[str]:
    """`In euros` may choose some rows, or ask for all of them converted."""
    for value in legend.found(" ".join(re.findall(r"\bin V\d+", text)), OneOf).values():
        is_of_all = len(legend.found(text, OneOf)) == 1 or _OF_ALL.search(text)
        if value.column is summary.ledger.unit_column and is_of_all and summary.how != "count":
            yield "rows in other currencies are left out, and not converted"


def doubts(text: str, legend: Legend, summaries: Sequence[Summary]) -> Iterator[str]:
    """Each completes `Unsure, as`."""
    said = " ".join(map(legend.said, text.split()))
    for summary in summaries:
        if summary.ledger.ageing and summary.name.lower() == "current" and "current balance" in said:
            yield "“current” is taken as not yet due, and may mean today's"
        if summary.how == "mean" and summary.amounts is summary.ledger.running_balance:
            yield "the average is over the rows, and not over the days"
        yield from summary.measured.doubts
        yield from _of_currencies(text, legend, summary)
        if summary.timeline:
            yield from _of_years(text, legend, summary.timeline)
            yield from _of_dates(summary, summary.timeline)
