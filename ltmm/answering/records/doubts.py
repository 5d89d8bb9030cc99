"""What speaks against a plan once it is known what the question said and which rows it took."""

import re
from collections.abc import Iterator, Sequence

from ltmm.answering.plans.plan import NotFound
from ltmm.answering.records.conditions import During, OneOf
from ltmm.answering.records.legend import PERIOD, Legend, marks
from ltmm.answering.records.summary import Summary

_OF_ALL = re.compile(r"\b(?:all|overall|across|together|everything)\b")


def check_dates(text: str, summaries: Sequence[Summary]) -> None:
    """In a register, `salaries in 2022` are not those of the people hired then."""
    for summary in summaries:
        timeline, ledger = summary.timeline, summary.ledger
        if not (summary.when and timeline) or marks(text, "D"):
            continue
        is_cost = summary.subject.direction == "out" or (
            summary.amounts and summary.amounts in ledger.flowing("out")
        )
        is_register = timeline.says("acquired") or ledger.amount_saying("accumulated")
        if timeline.says("since") or (is_register and not is_cost and not ledger.is_periodic):
            raise NotFound(f"the list's dates are those of {timeline.name}, which the question does not name")


def doubts(text: str, legend: Legend, summaries: Sequence[Summary]) -> Iterator[str]:
    """Each completes `Unsure, as`."""
    for summary in summaries:
        yield from summary.measured.doubts
        timeline = summary.timeline
        is_fiscal = timeline and timeline.has_dates and timeline.calendar.last_month < 12
        years = [legend[mark] for mark in PERIOD.findall(text) if legend[mark].is_bare_year]
        if is_fiscal and any(not year.fiscal for year in years) and "calendar" not in text.split():
            yield "the year is taken as the calendar's, and the company's fiscal year is another"
        has_bound = any(isinstance(one, During) for one in summary.subject.conditions)
        if timeline is not summary.ledger.timeline and len(summary.when) + has_bound > 1:
            yield "the question's periods may be of different columns of dates"
        # `In euros` may choose some rows, or ask for all of them converted.
        for value in legend.found(" ".join(re.findall(r"\bin V\d+", text)), OneOf).values():
            is_of_all = len(legend.found(text, OneOf)) == 1 or _OF_ALL.search(text)
            if value.column is summary.ledger.unit_column and is_of_all and summary.how != "count":
                yield "rows in other currencies are left out, and not converted"
