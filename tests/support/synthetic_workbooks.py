"""Small invented workbooks, written as text."""

from datetime import date

import openpyxl
from openpyxl.styles import Alignment


def _value(text):
    if text.lstrip("-").replace(".", "", 1).isdigit():
        return float(text)
    if text.endswith("%") and text[:-1].replace(".", "", 1).isdigit():
        return float(text[:-1]) / 100
    return date.fromisoformat(text[1:]) if text.startswith("@") else text or None


def write_workbook(path, sheets, edit=None):
    """Rows are parted by semicolons or lines, and cells by bars. `@` marks a real date, and `>` an indent."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in (sheets if isinstance(sheets, dict) else {"Sheet1": sheets}).items():
        sheet = book.create_sheet(title)
        for r, row in enumerate(rows.strip().replace("\n", ";").split(";"), 1):
            for c, text in enumerate(row.strip().split("|"), 1):
                cell = sheet.cell(r, c, _value(text.lstrip(">")))
                cell.alignment = Alignment(indent=len(text) - len(text.lstrip(">")))
                if text.endswith("%") and isinstance(cell.value, float):
                    cell.number_format = "0.0%"
    if edit:
        edit(book)
    book.save(path)
    return path
