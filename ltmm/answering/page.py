"""Answers as HTML, with their figures highlighted in the report. The template escapes all text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import jinja2

from ltmm.answering.answer import Answer
from ltmm.errors import LtmmError
from ltmm.reports.report import Report, Sentence

Marks = dict[tuple[int, int], list[int]]
"""For places in one table or sentence, the numbers of the answers that use them."""
# A notebook shows only the rows in use, if a table has more than these.
_SHORT_TABLE = 15
_OWN = b'<meta name="generator" content="ltmm">'


@cache
def _template() -> jinja2.Template:
    loader = jinja2.PackageLoader("ltmm.answering", ".")
    return jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True).get_template("page.html")


def check_replaceable(path: Path) -> None:
    """A page of answers may replace an earlier one, but never the report or any other file."""
    if path.exists() and not (path.is_file() and _OWN in path.read_bytes()[:400]):
        raise LtmmError(f"{path}: exists and is not a page of answers; name another file")


def _pieces(sentence: Sentence, marks: Marks) -> Iterator[tuple[str, tuple[int, int] | None]]:
    """The sentence's text in order, with the place of each marked piece."""
    position = 0
    for start, end in sorted(marks):
        yield sentence.text[position:start], None
        yield sentence.text[start:end], (start, end)
        position = end
    yield sentence.text[position:], None


def render(answers: Sequence[Answer], whole: bool) -> str:
    """A page with the `whole` report, or a fragment with only what the answers use."""
    reports: dict[Report, dict[int, Marks]] = {}
    for number, answer in enumerate(answers, 1):
        if answer.report:
            marks = reports.setdefault(answer.report, defaultdict(lambda: defaultdict(list)))
            for figure in answer.figures:
                marks[figure.item][figure.place].append(number)
    numbers = {report: n for n, report in enumerate(reports)}
    return _template().render(
        answers=answers, reports=reports, numbers=numbers, whole=whole, pieces=_pieces, short=_SHORT_TABLE
    )
