"""FinQA pages written out as people would save them: ordinary case, separators, brackets and dashes."""

import html
import re
from pathlib import Path

import openpyxl

from ltmm.data.example import Page

_NUMBER = re.compile(r"(\$ ?)?(-?)(\d+)(\.\d+)?(%?)")
_REWRITES = [
    (r"\( ([0-9.]+) \) % \( % \)", r"-\1%"),
    (r" \( % \)", ""),
    (r"(?<![0-9.])([0-9.]+)(%?) \( -?\1 (?:% )?\)", r"\1\2"),
    (r" 2019s\b", "’s"),
    (r" 201[cd]", ' "'),
]


def _printed(number: re.Match[str], in_cell: bool) -> str:
    currency, minus, whole, fraction, percent = (part or "" for part in number.groups())
    is_year = len(whole) == 4 and "1950" <= whole <= "2060" and not (currency or fraction or in_cell)
    digits = (whole if is_year or whole[0] == "0" else f"{int(whole):,}") + fraction
    digits = (f"({digits})" if in_cell or currency else f"-{digits}") if minus else digits
    return currency.strip() + digits + percent


def prose(text: str, in_cell: bool = False) -> str:
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    if in_cell and re.fullmatch(r"(\$ )?201[34]", text):
        return "—"
    text = _NUMBER.sub(lambda number: _printed(number, in_cell and number[0] == text), text)
    text = re.sub(r"(?<=\() | (?=[,.;:)?](?: |$))", "", text)
    return text[:1].upper() + text[1:]


def _table(page: Page) -> list[list[str]]:
    return [[prose(cell, bool(r and c)) for c, cell in enumerate(row)] for r, row in enumerate(page.table)]


def _paragraphs(sentences: tuple[str, ...]) -> list[str]:
    texts = [prose(sentence) for sentence in sentences if sentence.strip(". ")]
    return [" ".join(texts[start : start + 4]) for start in range(0, len(texts), 4)]


def html_page(before: list[str], table: list[list[str]], after: list[str]) -> str:
    """A table between paragraphs."""
    rows = ("".join(f"<td>{html.escape(cell)}</td>" for cell in row) for row in table)
    parts = [f"<p>{html.escape(text)}</p>" for text in before]
    parts += ["<table>", *(f"<tr>{row}</tr>" for row in rows), "</table>"]
    parts += [f"<p>{html.escape(text)}</p>" for text in after]
    return "\n".join(parts)


def write_html(pages: list[Page], path: Path) -> None:
    parts = (
        html_page(_paragraphs(page.pre_text), _table(page), _paragraphs(page.post_text)) for page in pages
    )
    path.write_text("\n".join(parts), encoding="utf-8")


def write_markdown(pages: list[Page], path: Path) -> None:
    parts = []
    for page in pages:
        rows = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in _table(page)]
        table = "\n".join([rows[0], "|---" * len(page.table[0]) + "|", *rows[1:]])
        parts += [*_paragraphs(page.pre_text), table, *_paragraphs(page.post_text)]
    path.write_text("\n\n".join(parts), encoding="utf-8")


def write_xlsx(pages: list[Page], path: Path) -> None:
    """Figures are stored as numbers with formats, and percentages as fractions."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for page in pages:
        sheet = book.create_sheet()
        before, after = ([[text] for text in _paragraphs(part)] for part in (page.pre_text, page.post_text))
        for r, row in enumerate([*before, [], *_table(page), [], *after], 1):
            for c, text in enumerate(row, 1):
                cell = sheet.cell(r, c, text or None)
                if number := re.fullmatch(r"(\$?)(\(?)(\d[\d,]*(?:\.\d+)?)\)?(%?)", text):
                    value = float(number[3].replace(",", "")) * (-1 if number[2] else 1)
                    cell.value = value / 100 if number[4] else value
                    cell.number_format = "0.0%" if number[4] else f"{number[1]}#,##0.00;({number[1]}#,##0.00)"
                elif text.startswith("="):
                    cell.data_type = "s"
    book.save(path)


WRITERS = {"html": write_html, "md": write_markdown, "xlsx": write_xlsx}
