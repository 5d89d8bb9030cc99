"""Lines of text joined into paragraphs, and headings told from them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ltmm.reports.layout import Paragraph
from ltmm.reports.pdf.geometry import WordRun, overlap
from ltmm.reports.pdf.lines import TextLine, is_close_set
from ltmm.reports.pdf.wording import starts_mid_sentence, starts_with_bullet

_PARAGRAPH_GAP = 0.45  # In heights of the font. Leading leaves less between a paragraph's lines.
_DOUBLE_SPACING = 1.3  # The most that is left between two lines where the second plainly continues the first.
_LONGEST_NUMBER = 8  # Characters, as in `Item 1A.`
_LARGER = 1.12  # A point more than the usual ten is not yet another size.
_WORD_SLACK = 3  # Characters. Widths are estimated, and a ragged margin is not known exactly.
_LONGEST_HEADING = 160  # Characters. Bold sentences, such as risk factors, are longer.
_OPEN_SENTENCE = 60  # Characters. Something shorter that lacks a full stop is a label or a title.

_LAST_WORD = re.compile(r"([^\W\d]+)-$")
_FIRST_WORD = re.compile(r"[^\W\d]+")
_WORD = re.compile(r"[^\W\d]{3}")
_TITLE_CASE = re.compile(r"[A-Z][\w’'/-]*(?: (?:[A-Z][\w’'/-]*|[a-z]{2,3}|&)){0,7}")


class UsualStyle(NamedTuple):
    """What is usual in a document."""

    height: float
    words: frozenset[str]
    """In lower case. They tell a word that was broken at a line's end from one that has a hyphen."""


def usual_style(lines: Iterable[TextLine]) -> UsualStyle:
    heights: Counter[float] = Counter()
    words: set[str] = set()
    for line in lines:
        if not line.figures:
            heights[round(line.whole.height, 1)] += len(line.whole.text)
            words.update(line.whole.text.lower().split())
    height = max(heights, key=heights.__getitem__, default=0.0)
    return UsualStyle(height, frozenset(word.strip(".,;:()") for word in words))


def join_text(first: str, second: str, style: UsualStyle) -> str:
    """Two lines as one. Reports have more compounds than broken words, so a hyphen stays if in doubt."""
    if not first.endswith("-") or first.endswith(" -"):
        return f"{first} {second}"
    start, end = _LAST_WORD.search(first.rpartition(" ")[2]), _FIRST_WORD.match(second)
    if not (start and end and end[0].islower()):
        return first + second
    if end[0] in ("and", "or"):  # As in `short- and long-term`.
        return f"{first} {second}"
    head, tail = start[1].lower(), end[0]
    if f"{head}-{tail}" not in style.words and head + tail in style.words:
        return first[:-1] + second
    return first + second


def would_have_fitted(first: WordRun, second: WordRun, margin: float) -> bool:
    """Whether the second line's first word had room on the first, so that its break was meant."""
    character = (second.right - second.left) / len(second.text)
    word = second.text.partition(" ")[0]
    return first.right + character * (len(word) + _WORD_SLACK) < margin


def _ends_sentence(text: str) -> bool:
    return text.rstrip('"”’)').endswith(tuple(".:;!?"))


def _has_cells(line: TextLine) -> bool:
    """As a row of a table of words has. A list's number is no cell."""
    is_numbered = len(line.runs[0].text) <= _LONGEST_NUMBER
    return not is_close_set(line.runs[1:] if is_numbered else line.runs)


def _continues(above: TextLine, below: TextLine, margin: float) -> bool:
    first, second = above.whole, below.whole
    gap = (second.top - first.bottom) / first.height
    if starts_with_bullet(second.text) or gap > _DOUBLE_SPACING:
        return False
    ended = _ends_sentence(first.text)
    if starts_mid_sentence(second.text) and not ended:
        return True
    if gap > _PARAGRAPH_GAP or overlap(first, second) < 0 or _has_cells(below):
        return False
    resized = max(first.height, second.height) > _LARGER * min(first.height, second.height)
    restyled = bool(first.emphasis) != bool(second.emphasis) and (first.emphasis or ended)
    return not (resized and restyled) and not would_have_fitted(first, second, margin)


def _is_heading(text: str, lines: list[TextLine], style: UsualStyle) -> bool:
    if len(text) > _LONGEST_HEADING or not _WORD.search(text) or starts_with_bullet(text):
        return False
    if text.isupper():
        return True
    if starts_mid_sentence(text) or text.endswith((",", ";")):
        return False
    if all(line.whole.emphasis or line.whole.height > _LARGER * style.height for line in lines):
        return True
    # It may be only underlined or coloured, which the text does not show.
    return len(lines) == len(lines[0].runs) == 1 and bool(_TITLE_CASE.fullmatch(text))


def paragraphs(lines: list[TextLine], margin: float, page: int, style: UsualStyle) -> Iterator[Paragraph]:
    """`margin` is the right edge of their column."""
    groups: list[list[TextLine]] = []
    for line in lines:
        if groups and _continues(groups[-1][-1], line, margin):
            groups[-1].append(line)
        else:
            groups.append([line])
    for group in groups:
        runs = [line.whole for line in group]
        text = runs[0].text
        for run in runs[1:]:
            text = join_text(text, run.text, style)
        look = f"{runs[0].emphasis} {round(runs[0].height)}".strip()
        yield Paragraph(text, _is_heading(text, group, style), page, look)


def runs_over(first: Paragraph, second: Paragraph) -> bool:
    """Whether a column's last paragraph goes on in the next one's first."""
    if first.heading or second.heading or starts_with_bullet(second.text) or _ends_sentence(first.text):
        return False
    return starts_mid_sentence(second.text) or (len(first.text) > _OPEN_SENTENCE and first.text[-1] != ")")
