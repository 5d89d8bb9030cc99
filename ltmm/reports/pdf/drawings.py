"""What a page draws besides text: the rules under a table's headers, and the picture of a scan."""

import ctypes
from collections.abc import Iterator
from itertools import repeat

import numpy as np
import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix, PdfPage

from ltmm.reports.pdf.geometry import Frame, Rule

_THICKEST_RULE = 3.0  # Points. Thicker shapes are shading.
_NARROWEST_SHADING = 50.0  # Points. Only that behind the row names is of use.
_DEEPEST_FORM = 4  # Tools that stamp or merge pages each wrap them in one more form.
_SCAN_SHARE = 0.5  # Of the page. Logos and charts cover less.
_OUTLINED_LETTERS = 500  # So many shapes on a page without text are letters drawn as outlines.

Bounds = tuple[float, float, float, float]


def _bounds(page: PdfPage, kind: int) -> list[Bounds]:
    """Left, bottom, right and top of each object of a kind. Raw calls, as each letter may be an object."""
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))

    def walk(objects: Iterator[object], depth: int) -> Iterator[Bounds]:
        for handle in objects:
            found = pdfium.FPDFPageObj_GetType(handle)
            if found == kind and pdfium.FPDFPageObj_GetBounds(handle, left, bottom, right, top):
                yield left.value, bottom.value, right.value, top.value
            elif found == pdfium.FPDF_PAGEOBJ_FORM and depth < _DEEPEST_FORM:
                matrix = pdfium.FS_MATRIX()
                pdfium.FPDFPageObj_GetMatrix(handle, matrix)
                place = PdfMatrix.from_raw(matrix)
                count = pdfium.FPDFFormObj_CountObjects(handle)
                inner = map(pdfium.FPDFFormObj_GetObject, repeat(handle), range(count))
                yield from (place.on_rect(*bounds) for bounds in walk(inner, depth + 1))

    count = pdfium.FPDFPage_CountObjects(page)
    return list(walk(map(pdfium.FPDFPage_GetObject, repeat(page.raw), range(count)), 0))


def read_rules(page: PdfPage, frame: Frame) -> list[Rule]:
    """From the top of the page down."""
    bounds = np.array(_bounds(page, pdfium.FPDF_PAGEOBJ_PATH)).reshape(-1, 4)
    rules = []
    for left, top, right, bottom in frame.upright(bounds[:, [0, 3, 2, 1]]).tolist():
        if bottom - top <= _THICKEST_RULE:
            rules.append(Rule((top + bottom) / 2, left, right))
        elif right - left > _NARROWEST_SHADING:
            rules += Rule(top, left, right, shading=True), Rule(bottom, left, right, shading=True)
    return sorted(rules)


def is_picture(page: PdfPage) -> bool:
    """Whether a page with next to no text shows something all the same."""
    images = _bounds(page, pdfium.FPDF_PAGEOBJ_IMAGE)
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in images)
    width, height = page.get_size()
    return (
        covered > _SCAN_SHARE * width * height
        or len(_bounds(page, pdfium.FPDF_PAGEOBJ_PATH)) > _OUTLINED_LETTERS
    )
