"""Running headers, footers and page numbers, which would cut the tables and sentences that run over."""

import re
from collections import defaultdict
from typing import NamedTuple

from ltmm.quantities.units import PLURAL_SCALE
from ltmm.reports.outline import titled_statement
from ltmm.reports.pdf.lines import TextLine
from ltmm.reports.pdf.wording import names_period

_DEEPEST_HEADER = 6  # Lines: a link, the company, the section, `(continued)`, `(unaudited)`, the units.
_DEEPEST_FOOTER = 3  # A pointer to the notes, the title, the number.
_MOST_PARTS = 3  # Of one line: left, centre and right.
_WHITE = 0.4  # Heights of the font. The lines of a paragraph or a cell are closer.
_WHITE_BY_FIGURES = 1.2  # `Total 58` looks like `Annual report 58`, but stands closer to the rows above it.
_NEARBY_PAGES = 4  # Left and right pages may differ, and a printed web page spills over onto a second sheet.
_FEWEST_REPEATS = 3  # Twice may be chance, or a statement's title on both of its pages.
_PERIOD_REPEATS = 7  # Tables on a few pages running may well open with the same dates.

_PAGE_NUMBER = re.compile(
    r"(?i)(?:page )?[-–—]? ?(?:[A-Z]{1,2} ?[-–] ?)?(?:\d{1,3}|[ivx]{1,5}) ?[-–—]?(?: of \d+)?"
)
_LINK = re.compile(
    r"(?i)(?:(?:back|return) to )?(?:(?:table of )?contents|index(?: to financial statements)?)"
)
_PAGE_COUNT = re.compile(r"(?i)^\d{1,3}\b(?!\.)|(?<![\d,.])\d{1,3}(?:/\d+)?$|(?<=page )\d+")
_CONTINUED = re.compile(r"(?i)(?:^|[(–—-] ?)(?:continued|cont['’]d)\)?$")
_SCALE = re.compile(rf"(?i)\b{PLURAL_SCALE}\b")


class Trimmed(NamedTuple):
    header: list[TextLine]
    """The running header, where it says something: on its first page, and wherever it describes tables."""
    body: list[TextLine]


def _key(line: TextLine) -> str:
    return _PAGE_COUNT.sub("#", line.whole.text)


def _pages_with(edges: list[list[TextLine]]) -> dict[str, set[int]]:
    pages = defaultdict(set)
    for page, lines in enumerate(edges):
        for line in lines:
            pages[_key(line)].add(page)
    return pages


def _is_navigation(line: TextLine) -> bool:
    return bool(_PAGE_NUMBER.fullmatch(line.whole.text) or _LINK.fullmatch(line.whole.text))


def _describes_tables(line: TextLine) -> bool:
    return bool(_SCALE.search(line.whole.text) or titled_statement(line.whole.text))


def _repeated(edge: list[TextLine], page: int, pages_with: dict[str, set[int]]) -> int:
    """How many lines, from the page's edge inwards, the pages around it have too."""
    nearby = range(page - _NEARBY_PAGES, page + _NEARBY_PAGES + 1)
    numbered = False
    for depth, line in enumerate(edge):
        is_number = bool(_PAGE_NUMBER.fullmatch(line.whole.text))
        needed = _PERIOD_REPEATS if names_period(line.whole.text) and depth else _FEWEST_REPEATS
        recurs = len(pages_with[_key(line)].intersection(nearby)) >= needed
        is_running = recurs or _CONTINUED.search(line.whole.text)
        is_tabular = line.figures > 1 or len(line.runs) > _MOST_PARTS
        if (is_number and numbered) or not (_is_navigation(line) or (is_running and not is_tabular)):
            return depth
        numbered |= is_number
    return len(edge)


def _set_apart(lines: list[TextLine], count: int) -> list[TextLine]:
    """Of the first lines, those with white after them. A table's top headers may recur too, but have none."""
    while 0 < count < len(lines) and not _is_navigation(lines[count - 1]):
        outer, inner = lines[count - 1].whole, lines[count].whole
        white = _WHITE_BY_FIGURES if lines[count - 1].figures else _WHITE
        if max(inner.top - outer.bottom, outer.top - inner.bottom) > white * outer.height:
            break
        count -= 1
    return lines[:count]


def trim_margins(pages: list[list[TextLine]]) -> list[Trimmed]:
    tops = [lines[:_DEEPEST_HEADER] for lines in pages]
    bottoms = [lines[::-1][:_DEEPEST_FOOTER] for lines in pages]
    in_tops, in_bottoms = _pages_with(tops), _pages_with(bottoms)
    trimmed = []
    for page, lines in enumerate(pages):
        header = _set_apart(lines, _repeated(tops[page], page, in_tops))
        footer = _set_apart(lines[::-1], _repeated(bottoms[page], page, in_bottoms))
        worded = [line for line in header if not _is_navigation(line)]
        earlier = range(page - _NEARBY_PAGES, page)
        shown = [
            line for line in worded if in_tops[_key(line)].isdisjoint(earlier) or _describes_tables(line)
        ]
        trimmed.append(Trimmed(shown, lines[len(header) : len(lines) - len(footer)]))
    return trimmed
