"""Footnote numbers that have lost their superscript, as in `Order intake1`."""

import re
from collections import Counter
from collections.abc import Iterable

from ltmm.reports.columns import AlignedTable

_OPENS_A_NOTE = re.compile(r"(?:Notes?:? )?\(?([1-9])[.)]?(?: ?[A-Z]| [“\"'‘a-z])")
_GLUED = re.compile(r"(?:(?<=[a-z]{3})|(?<=[a-z]\))|(?<=[A-Z]{5}))[1-9](?:, ?[1-9])*(?=:?$| \()")


def note_numbers(paragraphs: Iterable[str]) -> set[str]:
    return {match[1] for match in map(_OPENS_A_NOTE.match, paragraphs) if match}


def _unmarked(names: list[str], notes: set[str]) -> list[str]:
    """`Region1` keeps its number if there is no such note, or if only that tells it from `Region2`."""

    def bare(name: str) -> str:
        return _GLUED.sub(lambda mark: "" if mark[0][0] in notes else mark[0], name)

    spellings = Counter(_GLUED.sub("", name) for name in set(names) if _GLUED.search(name))
    return [bare(name) if spellings[_GLUED.sub("", name)] == 1 else name for name in names]


def without_marks(parts: AlignedTable, notes: set[str]) -> AlignedTable:
    """`notes` are the numbers that the document's paragraphs open with."""
    names = _unmarked([line.name for line in parts.lines], notes)
    lines = [line._replace(name=name) for line, name in zip(parts.lines, names, strict=True)]
    return parts._replace(lines=lines)
