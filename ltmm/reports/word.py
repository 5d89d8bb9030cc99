"""Word documents, by way of HTML."""

import io
import zipfile
from pathlib import Path

from lxml import etree

from ltmm.errors import LtmmError, describe
from ltmm.reports.html import read_html
from ltmm.reports.layout import Block
from ltmm.reports.packed import check_unpacked

MAX_WORD_BYTES = 32 * 2**20
_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='Subtitle'] => h2:fresh
p[style-name='Caption'] => h6:fresh
"""
_OFF = ("0", "false", "off")


def _as_seen(xml: bytes) -> bytes:
    """The converter would join hidden digits, and footnote marks that are only raised, to a figure."""
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False))
    names = f"{{{etree.QName(root).namespace}}}"
    for setting in root.findall(f".//{names}r/{names}rPr/*"):
        value = setting.get(f"{names}val", "")
        if setting.tag == f"{names}vanish" and value not in _OFF:
            del setting.getparent().getparent()[:]
        elif setting.tag == f"{names}position" and value.isdecimal() and int(value):
            setting.tag = f"{names}vertAlign"
            setting.set(f"{names}val", "superscript")
    return bytes(etree.tostring(root))


def _text_parts(path: Path) -> io.BytesIO:
    """A copy without pictures."""
    copy = io.BytesIO()
    with zipfile.ZipFile(path) as archive, zipfile.ZipFile(copy, "w") as parts:
        for name in (name for name in dict.fromkeys(archive.namelist()) if name.endswith((".xml", ".rels"))):
            content = archive.read(name)
            parts.writestr(name, _as_seen(content) if name.startswith("word/document") else content)
    return copy


def read_docx(path: Path) -> list[Block]:
    import mammoth

    check_unpacked(path, MAX_WORD_BYTES)
    try:
        page = mammoth.convert_to_html(
            _text_parts(path), style_map=_STYLES, convert_image=lambda image: [], external_file_access=False
        )
    except Exception as error:  # A damaged document raises whatever its first bad part does.
        raise LtmmError(
            f"is not a Word document, or is damaged or has a password: {describe(error)}"
        ) from error
    return read_html(page.value)
