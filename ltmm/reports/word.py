"""Word documents, by way of HTML."""

import io
import zipfile
from pathlib import Path

from lxml import etree

from ltmm.reports.html import read_html
from ltmm.reports.layout import Block, check_limit
from ltmm.reports.packed import unpacking

MAX_WORD_BYTES = 32 * 2**20
"""Of its XML. Pictures do not count."""
MAX_WORD_ELEMENTS = 1_000_000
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
        texts = {
            part.filename: part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))
        }
        check_limit(sum(part.file_size for part in texts.values()), MAX_WORD_BYTES, "bytes when unpacked")
        elements = 0
        for name, part in texts.items():
            content = archive.read(part)
            elements += content.count(b"<") - content.count(b"</")
            check_limit(elements, MAX_WORD_ELEMENTS, "XML elements")
            parts.writestr(name, _as_seen(content) if name.startswith("word/document") else content)
    return copy


def read_docx(path: Path) -> list[Block]:
    import mammoth

    with unpacking(path, "a Word document"):
        page = mammoth.convert_to_html(
            _text_parts(path), style_map=_STYLES, convert_image=lambda image: [], external_file_access=False
        )
    return read_html(page.value)
