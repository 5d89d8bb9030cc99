"""Word documents, by way of HTML."""

from pathlib import Path

from ltmm.errors import LtmmError, describe
from ltmm.reports.html import read_html
from ltmm.reports.layout import Block
from ltmm.reports.packed import check_unpacked

MAX_WORD_BYTES = 64 * 2**20
_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='Subtitle'] => h2:fresh
p[style-name='Caption'] => h6:fresh
"""


def read_docx(path: Path) -> list[Block]:
    import mammoth

    check_unpacked(path, MAX_WORD_BYTES)
    try:
        with path.open("rb") as file:
            page = mammoth.convert_to_html(
                file, style_map=_STYLES, convert_image=lambda image: [], external_file_access=False
            )
    except Exception as error:  # A damaged document raises whatever its first bad part does.
        raise LtmmError(
            f"is not a Word document, or is damaged or has a password: {describe(error)}"
        ) from error
    return read_html(page.value)
