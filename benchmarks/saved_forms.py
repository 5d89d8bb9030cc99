"""FinQA pages written out as people would save them: ordinary case, separators, brackets and dashes.

As a script, it counts the pages whose table gives the same values in each format as in HTML.
"""

import csv
import html
import re
import tempfile
from argparse import ArgumentParser
from collections import Counter
from functools import partial
from pathlib import Path

import openpyxl

from ltmm import LtmmError, read_report
from ltmm.data.example import Page
from ltmm.data.finqa import read_examples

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


def _with_text(page: Page, table: list[list[str]]) -> list[list[str]]:
    before, after = ([[text] for text in _paragraphs(part)] for part in (page.pre_text, page.post_text))
    return [*before, [], *table, [], *after]


def write_xlsx(pages: list[Page], path: Path) -> None:
    """Figures are stored as numbers with formats, and percentages as fractions."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for page in pages:
        sheet = book.create_sheet()
        for r, row in enumerate(_with_text(page, _table(page)), 1):
            for c, text in enumerate(row, 1):
                cell = sheet.cell(r, c, text or None)
                if number := re.fullmatch(r"(\$?)(\(?)(\d[\d,]*(?:\.\d+)?)\)?(%?)", text):
                    value = float(number[3].replace(",", "")) * (-1 if number[2] else 1)
                    cell.value = value / 100 if number[4] else value
                    cell.number_format = "0.0%" if number[4] else f"{number[1]}#,##0.00;({number[1]}#,##0.00)"
                elif text.startswith("="):
                    cell.data_type = "s"
    book.save(path)


def write_delimited(pages: list[Page], path: Path, delimiter: str, encoding: str) -> None:
    """With semicolons go decimal commas."""
    marks = str.maketrans(",.", ".,") if delimiter == ";" else {}
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        for page in pages:
            table = [
                [text if re.search("[A-Za-z]", text) else text.translate(marks) for text in row]
                for row in _table(page)
            ]
            csv.writer(file, delimiter=delimiter).writerows(_with_text(page, table))


WRITERS = {
    "page.md": write_markdown,
    "page.xlsx": write_xlsx,
    "page.csv": partial(write_delimited, delimiter=",", encoding="utf-8"),
    "semicolons.csv": partial(write_delimited, delimiter=";", encoding="cp1252"),
    "page.tsv": partial(write_delimited, delimiter="\t", encoding="utf-16"),
}


def _values(path: Path) -> list[str] | None:
    """None if the file or its table was refused."""
    try:
        report = read_report(path)
    except LtmmError:
        return None
    values = [f"{figure.value:.9g}" for table in report.tables for figure in table.figures]
    return None if report.problems else values


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="FinQA examples")
    parser.add_argument("--show", action="store_true", help="list the pages that differ")
    arguments = parser.parse_args()
    pages = list(dict.fromkeys(example.page for example in read_examples(arguments.file)))
    counts = {name: Counter[str]() for name in WRITERS}
    with tempfile.TemporaryDirectory() as folder:
        for number, page in enumerate(pages):
            write_html([page], reference := Path(folder, "page.html"))
            expected = _values(reference)
            for name, write in WRITERS.items():
                write([page], path := Path(folder, name))
                found = _values(path)
                outcome = "the same" if found == expected else "refused" if found is None else "different"
                counts[name][outcome] += 1
                if arguments.show and outcome != "the same":
                    print(number, name, outcome, (expected or [])[:4], (found or [])[:4])
    for name, outcomes in counts.items():
        print(f"{name}:", ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))


if __name__ == "__main__":
    main()
