"""Answers as HTML, with their figures highlighted in the report. The template escapes all text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import jinja2

from ltmm.answering.answer import Answer
from ltmm.answering.records.tally import Tally
from ltmm.reports.figures import Report, Sentence, Table

Highlights = dict[tuple[int, int], list[int]]
"""For positions in one table or sentence, the numbers of the answers that use them."""
# A notebook shows only the rows in use, if a table has more than these.
_SHORT_TABLE = 15
# A page shows this many of the rows of a list that a figure stands for.
_EXCERPT = 20


@cache
def _template() -> jinja2.Template:
    loader = jinja2.PackageLoader("ltmm.answering", ".")
    return jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True).get_template("page.html")


def _pieces(sentence: Sentence, marks: Highlights) -> Iterator[tuple[str, tuple[int, int] | None]]:
    """The sentence's text in order, with the position of each marked piece."""
    position = 0
    for start, end in sorted(marks):
        yield sentence.text[position:start], None
        yield sentence.text[start:end], (start, end)
        position = end
    yield sentence.text[position:], None


def render(answers: Sequence[Answer], whole: bool) -> str:
    """A page with the `whole` report, or a fragment with only what the answers use."""
    reports: list[Report] = list(dict.fromkeys(answer.report for answer in answers if answer.report))
    marks: dict[Table | Sentence, Highlights] = defaultdict(lambda: defaultdict(list))
    tallies: dict[Tally, str] = {}
    for number, answer in enumerate(answers, 1):
        for figure in answer.figures:
            if isinstance(figure, Tally):
                tallies[figure] = f"rows-{len(tallies)}"
            else:
                marks[figure.item][figure.position].append(number)
    numbers = {item: number for number, item in enumerate(marks)}

    def anchor(item: Table | Sentence, position: tuple[int, int]) -> str:
        return f"figure-{numbers[item]}-{position[0]}-{position[1]}"

    return _template().render(
        answers=answers,
        documents=list(dict.fromkeys(document for report in reports for document in report.documents)),
        marks=marks,
        tallies=tallies,
        excerpt=_EXCERPT if whole else _EXCERPT // 4,
        whole=whole,
        anchor=anchor,
        pieces=_pieces,
        short=_SHORT_TABLE,
    )
