"""Which headings each paragraph and table stands under."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, TypeVar

from ltmm.reports.layout import Paragraph
from ltmm.reports.outline import PART
from ltmm.reports.statements import titled_statement
from ltmm.reports.structure import TABLE_TITLE

_MOST_NAMES = 4
_MOST_OPEN = 6
# In headings. Further apart, two of one name are of different sections.
_RECURS_WITHIN = 10
_NUMBERED = re.compile(r"(?:(?i:note) |\()?(\d\d?)(?:[.)]|(?<=[eE] \d)|(?<=[eE] \d\d))[ .:–—-]+[A-Z]")
_LAST_OF_A_COVER = re.compile(r"(?i)documents incorporated by reference\W*")
_REMARK = re.compile(r" [–—-] [a-z].*")
_ASIDE_OF_A_NAME = re.compile(rf"{_REMARK.pattern}| ?\(.*")
_MONEY = re.compile(r"[$€£]\d")
_POINTS = re.compile(r"(?<!\S)[\d.]+$")
_GENERAL_WORDS = re.compile(r"\b(?:total|segment|the)\b|\W")

Other = TypeVar("Other")


class Rank(NamedTuple):
    """Headings that look alike are of one rank."""

    style: str
    in_capitals: bool = False
    runs_in: bool = False
    is_lowered: bool = False


_OF_A_NOTE = Rank("numbered")


@dataclass(eq=False)
class _Heading:
    text: str
    rank: Rank
    look: Rank
    """Its rank, were it not numbered."""
    size: float
    """0 if its format does not say."""
    recurs: bool
    is_self_contained: bool
    """Whether it runs in to a paragraph that gives amounts of its own."""
    sibling: str = ""
    """The one of its rank before it, unless that had a table under it."""
    paragraphs: int = 0
    has_table: bool = False
    is_in_a_list: bool = False
    """Whether it runs in, after another that had just its own paragraph."""


def _name(paragraph: Paragraph) -> str:
    return paragraph.text if paragraph.heading else paragraph.run_in


def _heading(paragraph: Paragraph) -> _Heading:
    text = _name(paragraph)
    in_capitals = _ASIDE_OF_A_NAME.sub("", text).isupper()
    # In capitals, a heading that runs in opens a whole section.
    is_minor = not paragraph.heading and not (in_capitals and len(text) > len("GAAP"))
    rank = look = Rank(paragraph.style, in_capitals, is_minor, paragraph.is_lowered)
    if paragraph.heading and paragraph.style != TABLE_TITLE and _NUMBERED.match(text):
        rank = _OF_A_NOTE
    if not paragraph.heading:
        text = _REMARK.sub("", text)
    size = _POINTS.search(paragraph.style)
    is_self_contained = not paragraph.heading and bool(_MONEY.search(paragraph.text))
    return _Heading(text, rank, look, float(size[0]) if size else 0.0, paragraph.recurs, is_self_contained)


def _is_part(heading: _Heading) -> bool:
    return heading.rank == _OF_A_NOTE or bool(PART.match(heading.text))


def _key(name: str) -> str:
    return _GENERAL_WORDS.sub("", _ASIDE_OF_A_NAME.sub("", name).lower())


class Headings:
    """The headings that are in force. One that looks like an earlier one takes its place."""

    def __init__(self) -> None:
        self._open: list[_Heading] = []
        self._fresh = 0
        """How many of them have no text under them yet."""
        self.names: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        """The nearest. One that runs in, or recurs under each segment, says little without its parent."""
        if not self._open:
            return ""
        *outer, nearest = self._open
        above = next((heading for heading in reversed(outer) if not heading.recurs), None)
        if above and (nearest.rank.runs_in or (nearest.recurs and not _is_part(above))):
            return f"{above.text.rstrip('.:')}: {nearest.text}"
        return nearest.text

    def start_paragraph(self, paragraph: Paragraph) -> None:
        if paragraph.heading:
            return
        if paragraph.run_in:
            self.add(paragraph)
        elif self._open and self._open[-1].is_in_a_list:
            self._keep(self._open[:-1])

    def add(self, paragraph: Paragraph) -> None:
        heading = _heading(paragraph)
        if PART.match(heading.text) or any(_LAST_OF_A_COVER.fullmatch(name) for name in self.names[-1:]):
            self._open, self._fresh = [], 0
        older = self._open[: len(self._open) - self._fresh]
        staying = _staying(older, heading)
        before = next((other for other in older[staying:] if other.rank == heading.rank), None)
        if before and not before.has_table:
            heading.sibling = before.text
            heading.is_in_a_list = heading.rank.runs_in and before.paragraphs == 1
        self._keep([*older[:staying], *self._open[len(older) :], heading][-_MOST_OPEN:])
        self._fresh = min(self._fresh + 1, _MOST_OPEN)

    def end_paragraph(self) -> None:
        self._fresh = 0
        if self._open:
            self._open[-1].paragraphs += 1

    def start_table(self, corner: str, labels: Iterable[str]) -> None:
        """A table that lists a heading beside the one before it is of them both, and not of the last."""
        if self._fresh or not self._open:
            return
        last = self._open[-1]
        listed = set(map(_key, labels)) - {""} if last.sibling else set()
        has_own_title = last.is_self_contained and corner.isupper()
        if has_own_title or {_key(last.text), _key(last.sibling)} <= listed:
            self._keep(self._open[:-1])

    def end_table(self) -> None:
        self._fresh = 0
        for heading in self._open:
            heading.has_table = True
        self._keep([heading for heading in self._open if heading.rank.style != TABLE_TITLE])

    def _keep(self, headings: list[_Heading]) -> None:
        self._open = headings
        self.names = tuple(heading.text for heading in headings[-_MOST_NAMES:])


def _staying(older: list[_Heading], new: _Heading) -> int:
    """How many of the open headings a new one stands under."""
    alike = [n for n, heading in enumerate(older) if heading.rank == new.rank]
    if not alike and new.rank == _OF_A_NOTE:
        alike = [n for n, old in enumerate(older) if old.rank == new.look or titled_statement(old.text)]
    if alike and new.rank.style:
        return alike[-1]
    count = len(older)
    while count and _gives_way(older[count - 1], new):
        count -= 1
    return count


def _gives_way(heading: _Heading, new: _Heading) -> bool:
    if new.rank.style == TABLE_TITLE or PART.match(heading.text):
        return False
    if heading.rank.runs_in:
        return not new.rank.runs_in or (new.recurs and not heading.recurs)
    return 0 < heading.size < new.size and not (new.rank.runs_in or new.rank.is_lowered)


def _repeats(paragraphs: list[Paragraph]) -> list[list[int]]:
    """The positions of the headings that have one name and look, and stand near each other in one part."""
    groups: dict[tuple[int, str, str], list[list[int]]] = defaultdict(list)
    part = 0
    for n, paragraph in enumerate(paragraphs):
        part += _is_part(_heading(paragraph))
        runs = groups[part, _name(paragraph).lower(), paragraph.style]
        if runs and n - runs[-1][-1] <= _RECURS_WITHIN:
            runs[-1].append(n)
        else:
            runs.append([n])
    return [run for runs in groups.values() for run in runs if len(run) > 1]


def with_repeats_marked(pieces: list[Paragraph | Other]) -> list[Paragraph | Other]:
    """A heading that would stand twice under one parent is under the one before it, whatever its look."""
    headings, places, found, parents = Headings(), [], [], []
    for place, piece in enumerate(pieces):
        if isinstance(piece, Paragraph) and _name(piece):
            headings.add(piece)
            places.append(place)
            found.append(piece)
            parents.append(headings.names[-2:-1])
        if not isinstance(piece, Paragraph):
            headings.end_table()
        elif not piece.heading:
            headings.end_paragraph()
    repeats = [run for run in _repeats(found) if all(later > n + 1 for n, later in pairwise(run))]
    repeated = {n for run in repeats for n in run}
    marked = list(pieces)
    for run in repeats:
        first, second, *more = run
        # Two alone may be chance, unless their neighbours repeat too or look alike.
        before = {found[n - 1].style for n in run}
        is_pattern = (
            more
            or {first - 1, second - 1} <= repeated
            or {first + 1, second + 1} <= repeated
            or (len(before) == 1 and found[first].style not in before)
        )
        has_one_parent = len({parents[n] for n in run}) == 1
        if is_pattern or not has_one_parent:
            for n in run:
                marked[places[n]] = found[n]._replace(recurs=True, is_lowered=has_one_parent)
    return marked
