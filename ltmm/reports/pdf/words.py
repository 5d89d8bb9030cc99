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
from ltmm.reports.pdf.geometry import Frame, WordRun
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
_STEEPEST_SLANT = math.radians(25)  # PDFium gives the slant of imitated italics as an angle.
_ANGLE_SAMPLES = 15  # Characters, spread over the page.

_END_HYPHEN = "\ufffe"  # PDFium puts it for a hyphen and the line end after it.
_LINE = re.compile(rf"[^\s{_END_HYPHEN}][^\r\n{_END_HYPHEN}]*(?<!\s){_END_HYPHEN}?")
_WORD = re.compile(rf"[^\s{_END_HYPHEN}]+{_END_HYPHEN}?")
_PLAIN_PROSE = re.compile(r"(?: [a-z]+){5} \D*[a-z][.,;:\ufffe]?$")  # No row of figures or headers ends so.
_LETTER = re.compile(r"[^\W\d]")
_LEADERS = re.compile(r"[.·…](?: ?[.·…]){3,}(?<! \.(?=\d))|…{2,}|[-=_]{4,}|[\u200b\ufeff]")
_BEYOND_16_BITS = re.compile("[\U00010000-\U0010ffff]")
# Each with its bit in a font descriptor's flags, and the words for it in fonts' names.
_EMPHASES = {
    "bold": (1 << 18, re.compile(rb"(?i:bold|black|heavy|demi)|Bd")),
    "italic": (1 << 6, re.compile(rb"(?i:ital|oblique)|It\b")),
}

WordRanges = list[tuple[int, int]]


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

    def is_upright(self, position: int) -> bool:
        angle = pdfium.FPDFText_GetCharAngle(self._page, self._index(position))
        return math.cos(angle + self._frame.text_turns * math.pi / 2) > math.cos(_STEEPEST_SLANT)

    def emphasis(self, position: int) -> str:
        name, flags = self._font_name, self._font_flags
        length = pdfium.FPDFText_GetFontInfo(self._page, self._index(position), name, len(name), flags)
        return _font_emphasis(name.value, flags.value) if 0 < length <= len(name) else ""


def _word_spans(text: str, characters: _Characters) -> WordRanges:
    spans: WordRanges = []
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


def _word_boxes(text: str, characters: _Characters) -> tuple[WordRanges, np.ndarray]:
    """Each word's place in the text, and its box, whose height is that of its first letter."""
    spans = _word_spans(text, characters)
    boxes = characters.boxes([start for start, _ in spans])
    last = characters.boxes([end - 1 for _, end in spans])
    for i in np.flatnonzero(_ends_raised(boxes, last)):
        spans[i] = _without_mark(text, spans[i], characters)
        last[i] = characters.boxes([spans[i][1] - 1])[0]
    boxes[:, RIGHT] = np.maximum(boxes[:, RIGHT], last[:, RIGHT])
    return spans, boxes


def _joints(boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each word but the last: whether the next one is in its run, and whether it even touches it."""
    heights = np.maximum(boxes[:-1, BOTTOM] - boxes[:-1, TOP], 1.0)
    gaps = (boxes[1:, LEFT] - boxes[:-1, RIGHT]) / heights
    level = np.abs(boxes[1:, BOTTOM] - boxes[:-1, BOTTOM]) < _SAME_BASELINE * heights
    continues = level & (gaps > _OVERPRINT) & (gaps < _widest_space(gaps[level]))
    return continues, continues & (gaps < _TOUCHING)


def _emphasis(text: str, start: int, end: int, characters: _Characters) -> str:
    """Only what could be a heading is asked about."""
    if end - start > _LONGEST_HEADING or not _LETTER.search(text, start, end):
        return ""
    emphasis = characters.emphasis(start)
    return emphasis if emphasis and characters.emphasis(end - 1) else ""


def read_runs(page: PdfTextPage, text: str, frame: Frame) -> list[WordRun]:
    """The page's runs, other than those off the page, and watermarks or tabs at an angle to the rest."""
    characters = _Characters(page, text, frame)
    text = _LEADERS.sub(lambda leader: " " * len(leader[0]), text)
    spans, boxes = _word_boxes(text, characters)
    if not spans:
        return []
    continues, touches = _joints(boxes)
    words = [text[start:end] + " " for start, end in spans]
    for i in np.flatnonzero(touches):
        if characters.is_guessed(spans[i][1]):
            words[i] = words[i].rstrip()
    firsts = np.flatnonzero(np.append(True, ~continues))
    lasts = np.append(firsts[1:], len(spans)) - 1
    extents = boxes[firsts]
    extents[:, RIGHT] = boxes[lasts, RIGHT]
    width, height = frame.size(frame.text_turns)
    runs = []
    for first, last, extent in zip(firsts.tolist(), lasts.tolist(), extents.tolist(), strict=True):
        left, top, right, bottom = extent
        start, end = spans[first][0], spans[last][1]
        run = "".join(words[first : last + 1]).rstrip().replace(_END_HYPHEN, "-")
        if not (run.isascii() and run.isprintable()):
            run = tidy(run)
        is_shown = bottom > max(top, 0) and right > max(left, 0) and left < width and top < height
        if run and is_shown and characters.is_upright(start):
            runs.append(WordRun(run, left, top, right, bottom, _emphasis(text, start, end, characters)))
    return runs
