"""From PDFium's characters to runs of text.

A call into PDFium costs more than the work that it does, so the text is fetched once a page, and boxes only
for the two ends of a word, or of a whole line where that is plainly prose.
"""

import ctypes
import math
import re
from collections import Counter
from functools import lru_cache

import numpy as np
import pypdfium2.raw as pdfium
from pypdfium2 import PdfTextPage

from ltmm.reports.layout import tidy
from ltmm.reports.pdf.geometry import Frame, Run
from ltmm.reports.pdf.marks import MARK

LEFT, TOP, RIGHT, BOTTOM = range(4)

# Gaps are in heights of the font.
_SPACE_RANGE = (0.24, 0.55)  # From a proportional font's space to a typewriter's.
_WIDEST_SPACE = 1.4  # In the page's usual spaces. Tight tables leave little more between their columns.
_TOUCHING = 0.05  # PDFium sees spaces in kerning, and line ends between the letters of turned text.
_OVERPRINT = -0.5  # Further back than kerning goes, so the word is drawn out of order or again.
_SAME_BASELINE = 0.2  # Fonts on one line differ by less, and superscripts by more.
_MARK_HEIGHT = 0.87  # Superscripts are at most five sixths of their text's size.
_LONGEST_MARK = 12  # Characters, as in `(1)(2)(3)(4)`.
_LONGEST_HEADING = 200  # Characters. The font of a longer run is not asked for.
_ANGLE_SAMPLES = 15

_END_HYPHEN = "\ufffe"  # PDFium puts it for a hyphen and the line end after it.
_LINE = re.compile(rf"[^\s{_END_HYPHEN}][^\r\n{_END_HYPHEN}]*(?<!\s){_END_HYPHEN}?")
_WORD = re.compile(rf"[^\s{_END_HYPHEN}]+{_END_HYPHEN}?")
_PLAIN_PROSE = re.compile(r"(?: [a-z]+){5} \D*$")
_LEADERS = re.compile(r"[.·…](?: ?[.·…]){3,}(?<! \.(?=\d))|…{2,}|[-=_]{4,}|[\u200b\ufeff]")
_BEYOND_16_BITS = re.compile("[\U00010000-\U0010ffff]")
# Each with its bit in a font descriptor's flags, and the words for it in fonts' names.
_EMPHASES = {
    "bold": (1 << 18, re.compile(rb"(?i:bold|black|heavy|demi)|Bd")),
    "italic": (1 << 6, re.compile(rb"(?i:ital|oblique)|It\b")),
}

Spans = list[tuple[int, int]]


def page_text(page: PdfTextPage) -> str:
    """One character for each of PDFium's 16-bit units, so that positions in it are PDFium's."""
    return _BEYOND_16_BITS.sub(r"\g<0> ", page.get_text_range(errors="replace"))


def text_turns(page: PdfTextPage) -> int:
    """The clockwise quarter turns that make most of the text upright."""
    count = page.count_chars()
    samples = range(0, count, count // _ANGLE_SAMPLES + 1)
    drawn = [i for i in samples if not pdfium.FPDFText_IsGenerated(page, i)]
    clockwise = Counter(round(pdfium.FPDFText_GetCharAngle(page, i) / (math.pi / 2)) for i in drawn)
    return -clockwise.most_common(1)[0][0] % 4 if drawn else 0


@lru_cache(maxsize=256)
def _font_emphasis(name: bytes, flags: int) -> str:
    return " ".join(kind for kind, (flag, words) in _EMPHASES.items() if flags & flag or words.search(name))


class _Characters:
    """What PDFium knows of the characters at positions in the page's text."""

    def __init__(self, page: PdfTextPage, text: str, frame: Frame) -> None:
        self._page, self._frame = page.raw, frame
        self._shifted = page.count_chars() != len(text)  # The text leaves out some control characters.
        self._font_name = ctypes.create_string_buffer(256)
        self._font_flags = ctypes.c_int()

    def _index(self, position: int) -> int:
        return pdfium.FPDFText_GetCharIndexFromTextIndex(self._page, position) if self._shifted else position

    def boxes(self, positions: list[int]) -> np.ndarray:
        rectangles = (pdfium.FS_RECTF * len(positions))()
        indices = map(self._index, positions) if self._shifted else positions
        for index, rectangle in zip(indices, rectangles, strict=True):
            pdfium.FPDFText_GetLooseCharBox(self._page, index, rectangle)
        return self._frame.upright(np.frombuffer(rectangles, np.float32).reshape(-1, 4))

    def in_one_piece(self, start: int, end: int) -> bool:
        return pdfium.FPDFText_CountRects(self._page, self._index(start), end - start) == 1

    def is_guessed(self, position: int) -> bool:
        """Whether it is a space or line end that PDFium added."""
        return pdfium.FPDFText_IsGenerated(self._page, self._index(position)) == 1

    def emphasis(self, position: int) -> str:
        name, flags = self._font_name, self._font_flags
        length = pdfium.FPDFText_GetFontInfo(self._page, self._index(position), name, len(name), flags)
        return _font_emphasis(name.value, flags.value) if 0 < length <= len(name) else ""


def _word_spans(text: str, characters: _Characters) -> Spans:
    spans: Spans = []
    for line in _LINE.finditer(text):
        start, end = line.span()
        if _PLAIN_PROSE.search(text, start, end) and characters.in_one_piece(start, end):
            spans.append((start, end))
        else:
            spans += map(re.Match.span, _WORD.finditer(text, start, end))
    return spans


def _ends_raised(first: np.ndarray, last: np.ndarray) -> np.ndarray:
    height = first[:, BOTTOM] - first[:, TOP]
    smaller = last[:, BOTTOM] - last[:, TOP] < _MARK_HEIGHT * height
    return smaller & (first[:, BOTTOM] - last[:, BOTTOM] > _SAME_BASELINE * height)


def _without_mark(text: str, span: tuple[int, int], characters: _Characters) -> tuple[int, int]:
    """A word that ends in a superscript, less that: `120` and a raised `1` must not be read as 1201."""
    start, end = span
    tail = list(range(max(start, end - _LONGEST_MARK), end))
    boxes = characters.boxes([start, *tail])
    raised = _ends_raised(boxes[:1], boxes[1:])
    mark = tail[int(raised.argmax())]
    return (start, mark) if MARK.fullmatch(text, mark, end) else span


def _widest_space(gaps: np.ndarray) -> float:
    """The narrower gaps between a page's words are its spaces, even where it is mostly a table."""
    spaces = np.sort(gaps[gaps > _TOUCHING])
    usual = float(spaces[len(spaces) // 10]) if len(spaces) else 0.0
    return _WIDEST_SPACE * min(max(usual, _SPACE_RANGE[0]), _SPACE_RANGE[1])


def read_runs(page: PdfTextPage, text: str, frame: Frame) -> list[Run]:
    """The page's runs, in the order in which they are drawn."""
    characters = _Characters(page, text, frame)
    text = _LEADERS.sub(lambda leader: " " * len(leader[0]), text)
    spans = _word_spans(text, characters)
    if not spans:
        return []
    first = characters.boxes([start for start, _ in spans])
    last = characters.boxes([end - 1 for _, end in spans])
    for i in np.flatnonzero(_ends_raised(first, last)):
        spans[i] = _without_mark(text, spans[i], characters)
        last[i] = characters.boxes([spans[i][1] - 1])[0]

    heights = np.maximum(first[:, BOTTOM] - first[:, TOP], 1.0)
    gaps = (first[1:, LEFT] - last[:-1, RIGHT]) / heights[:-1]
    level = np.abs(first[1:, BOTTOM] - first[:-1, BOTTOM]) < _SAME_BASELINE * heights[:-1]
    continues = level & (gaps > _OVERPRINT) & (gaps < _widest_space(gaps[level]))
    words = [text[start:end] for start, end in spans]
    for i in np.flatnonzero(continues & (gaps < _TOUCHING)):
        if characters.is_guessed(spans[i][1]):
            words[i] += "\0"  # Marks a space that is none.

    starts = np.flatnonzero(np.append(True, ~continues))
    ends = np.append(starts[1:], len(spans))
    boxes = first[starts]
    boxes[:, RIGHT] = np.maximum(last[ends - 1, RIGHT], boxes[:, RIGHT])
    width, height = frame.size(frame.text_turns)
    runs = []
    for start, end, (left, top, right, bottom) in zip(
        starts.tolist(), ends.tolist(), boxes.tolist(), strict=True
    ):
        run = " ".join(words[start:end]).replace("\0 ", "").replace(_END_HYPHEN, "-")
        if not (run.isascii() and run.isprintable()):
            run = tidy(run)
        if run and bottom > top and right > 0 and left < width and bottom > 0 and top < height:
            emphasis = characters.emphasis(spans[start][0]) if len(run) <= _LONGEST_HEADING else ""
            if emphasis and not characters.emphasis(spans[end - 1][0]):
                emphasis = ""
            runs.append(Run(run, left, top, right, bottom, emphasis))
    return runs
