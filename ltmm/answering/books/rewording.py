"""A question in the words that one workbook has for its periods, its parts and its accounts."""

import re

from ltmm.answering.books.dating import in_own_periods
from ltmm.answering.books.firsts import as_a_count
from ltmm.answering.books.naming import as_balance, as_movement
from ltmm.answering.books.quantifying import as_a_count_of_parts
from ltmm.answering.books.series import Book
from ltmm.answering.books.spans import Spans, with_calendar_years
from ltmm.answering.books.vocabulary import in_own_words
from ltmm.answering.books.words import CASES, SORTS_OF_PARTS, UNASSIGNED, WORDINGS
from ltmm.answering.companies import Company
from ltmm.answering.finder.lines import content
from ltmm.answering.question import cues
from ltmm.quantities.periods import Period
from ltmm.quantities.phrases import MONTHS
from ltmm.quantities.units import SCALE
from ltmm.reports.books.scenarios import Scenario

_NUMBERED_MONTH = re.compile(r"(?i)\b(?:p|period |month )(0?[1-9]|1[0-2])\b(?! months)")
_UNASSIGNED = re.compile(
    r"(?i)\b(?:(?:had|has|have|with) no|without an?) (?:class|department|cost cent(?:re|er)|location)"
    r"(?: assigned)?|\bun(?:assigned|allocated|classified|classed|specified)\b"
    r"|\bnot (?:assigned|allocated|classified)(?: to an? \w+)?"
)
_THE_WHOLE = re.compile(r"(?i)\b(?:whole|entire) (?!year|quarter|month|half|period|time|of\b|f[iy])([a-z]+)")
# `Cash in March` is a balance.
_IN_OR_OUT = re.compile(r"(?i)\btotal cash in\b|\bcash in(?= (?:for|in|during|over)\b|\W*$)|\bcash out\b")
_OUTSIDE = re.compile(r"(?i)\boutside (?:of )?(?=((?:\w+ ?){1,3}))")
_BASE = re.compile(r"(?i)\bbase\b(?=\W*$|,| (?:in|for|at|by)\b)")
_THRESHOLD = re.compile(
    rf"(?i)(?P<test> (?:{cues.EXCEEDS.pattern}|cross|reach|pass|hit|above|below|over|under"
    rf"|(?:more|less) than) [$€£]?\d[\d,.]*(?:%| ?{SCALE}\b)?)(?P<rest> (?:in|for|at|by|under) .*?)(?=\W*$)"
)
_RUN_RATE = content("run rate"), content("annualised"), content("annualized")


def _with_trailing_part(text: str, book: Book) -> str:
    """`Fees per visit, base case?` lists nothing."""
    before, comma, last = text.rpartition(",")
    words = content(last) - SORTS_OF_PARTS
    is_a_part = len(book.parts_named(words)) == 1 and any(words <= content(part) for part in book.parts)
    is_alone = not book.parts_named(content(before)) and not re.search(r"\b(?:and|or)\b", last)
    return f"{before} for{last}" if comma and is_a_part and is_alone else text


def reworded(text: str, company: Company) -> str:
    book = company.book
    if not book:
        return text

    def month(match: re.Match[str]) -> str:
        if content(match[0]) & book.by_word.keys() - content("period month"):
            return match[0]
        return f"in {MONTHS[company.calendar.month_of(Period(0, int(match[1])))[1] - 1].title()}"

    def whole(match: re.Match[str]) -> str:
        """`The whole practice` is the group, and `the whole clinic` one of its parts."""
        return match[0] if content(match[1]) & book.by_word.keys() else "group"

    for wording, usual in WORDINGS.items():
        text = re.sub(wording, usual, text, flags=re.IGNORECASE)
    text = as_a_count_of_parts(as_a_count(text, book), book)
    text = in_own_periods(text, book, company.latest)
    text = with_calendar_years(_with_trailing_part(text, book), company.calendar)
    if company.latest and book.step < 12:
        shown = {one for one in book.periods.get(Scenario.ACTUAL, ()) if one.length == book.step}
        spans = Spans(company.calendar, company.latest, book.step, len(shown) * book.step)
        is_printed = any(words <= book.by_word.keys() for words in _RUN_RATE)
        text = spans.plain(text if is_printed else spans.as_run_rate(text))
    if closings := {series.label for series in book.series} & {"Closing cash", "Closing balance"}:
        text = as_balance(text, "Closing cash" in closings)
    if any(one.line.label.lower().endswith(("cash in", "cash out")) for one in book.series):
        text = _IN_OR_OUT.sub(lambda match: as_movement(match[0]), text)
    text = _OUTSIDE.sub(lambda match: "excluding " if book.parts_named(content(match[1])) else match[0], text)
    if book.step == 1:
        text = _NUMBERED_MONTH.sub(month, text)
    if unassigned := next((part for part in book.parts if content(part) & UNASSIGNED), None):
        # A `not` in its name would negate the question.
        text = _UNASSIGNED.sub(f"in {unassigned.split()[-1]}", text)
    if any(content(part) & CASES for part in book.parts):
        text = _BASE.sub("base case", text)
    text = in_own_words(_THE_WHOLE.sub(whole, text) if book.parts else text, book)
    # Nothing but a period may follow a threshold.
    return _THRESHOLD.sub(
        lambda m: m["rest"] + m["test"] if book.parts_named(content(m["rest"])) else m[0], text
    )
