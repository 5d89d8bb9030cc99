"""Mending a grid's cells before its tables are looked for, so that each holds one name, header or figure."""

import re
from itertools import pairwise

from ltmm.quantities.amounts import is_amount, is_year
from ltmm.quantities.phrases import MONTH, MONTHS
from ltmm.quantities.units import CURRENCY
from ltmm.reports.books.preamble import with_one_timeline, with_settings_as_titles
from ltmm.reports.books.unit_column import with_units_in_names
from ltmm.reports.columns import DATED, names_periods
from ltmm.reports.header_words import with_plain_headers
from ltmm.reports.layout import POINTS_PER_SPACE, Cell, GridRow

INDENT = 3 * POINTS_PER_SPACE
"""One level, in points."""
_OPENS = re.compile(rf"(?:{CURRENCY}|\(| ){{1,4}}")
_CLOSES = re.compile(r"[)% ]{1,4}|\)? ?(?:bps?|p?pts?\.?|x|¢)|[*†‡]{1,3}|\([a-z]\)")
_COUNTS_MONTHS = re.compile(r"(?i)(?:fiscal )?(?:month|period)")
_COUNTS_WEEKS = re.compile(r"(?i)(?:week|wk)(?: (?:no\.?|number|#))?")
_LETTERED_PERIOD = re.compile(rf"(.*(?:\d\d|Q[1-4])|(?i:{MONTH})) ?\(([ABEFP])\)")
_SERIAL_TITLE = re.compile(r"(?i)(?:s[rl]?\.? ?)?no\.?|s[rl]\.?|#|ref\.?")
_SERIAL = re.compile(r"\(?(?:\d\d?|[A-Za-z]|[IVXivx]{2,4})[.)]?")
_CODE = re.compile(r"[A-Z]{0,4}[ -]?\d[\d.-]*")
_LEAST_MONTHS = 3
_INITIALS = "".join(month[0] for month in MONTHS).upper()
_BUDGET_YEAR = re.compile(r"20[0-6]\dB")
_DOTTED_MONTH = re.compile(r"(0?[1-9]|1[0-2])\.(20[0-6]\d)")
_SPACED_YEAR = re.compile(r"(?:1 9|2 0) \d \d")


def _closed_up(row: GridRow) -> GridRow:
    """A year that was set with spaced letters comes as `2 0 1 8`."""
    return [
        cell._replace(text=cell.text.replace(" ", "")) if _SPACED_YEAR.fullmatch(cell.text) else cell
        for cell in row
    ]


def _with_month_numbers(row: GridRow) -> GridRow:
    """A header of months may look like figures: `202501 | 202502`, `01.2025`, or `Month | 1 | 2 | 3`."""
    if sum(bool(_DOTTED_MONTH.fullmatch(cell.text)) for cell in row) >= max(_LEAST_MONTHS, len(row) / 2):
        return [cell._replace(text=_DOTTED_MONTH.sub(r"\1/\2", cell.text)) for cell in row]
    numbers = [int(cell.text) for cell in row if cell.text.isdecimal() and len(cell.text) <= len("202501")]
    if len(numbers) < _LEAST_MONTHS:
        return row
    if _COUNTS_MONTHS.fullmatch(row[0].text) and numbers == list(range(1, len(numbers) + 1)):
        return [cell._replace(text=f"Month {cell.text}") if cell.text.isdecimal() else cell for cell in row]
    if _COUNTS_WEEKS.fullmatch(row[0].text):
        return [cell._replace(text=f"Week {cell.text}") if cell.text.isdecimal() else cell for cell in row]
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    if steps <= {1, 202501 - 202412} and all(is_year(str(n // 100)) and 1 <= n % 100 <= 12 for n in numbers):
        return [c._replace(text=f"{c.text[:4]}-{c.text[4:]}") if c.text.isdecimal() else c for c in row]
    return row


def _with_month_names(row: GridRow) -> GridRow:
    """A narrow header has only their initials: `J | F | M`."""
    initials = "".join(cell.text for cell in row if len(cell.text) == 1)
    first = (_INITIALS * 2).find(initials) if len(initials) == len(MONTHS) else -1
    if first < 0:
        return row
    names = iter(MONTHS[first:] + MONTHS[:first])
    return [cell._replace(text=next(names).title()) if len(cell.text) == 1 else cell for cell in row]


def _with_budget_years(row: GridRow) -> GridRow:
    """Beside other years, `2026B` is a budget and not so many billions."""
    if not any(_BUDGET_YEAR.fullmatch(cell.text) for cell in row) or not names_periods(row[1:] or row):
        return row
    return [
        cell._replace(text=f"FY{cell.text}") if _BUDGET_YEAR.fullmatch(cell.text) else cell for cell in row
    ]


def _with_scenario_letters(rows: list[GridRow]) -> list[GridRow]:
    """`2025 (F)` is a forecast. `(A)` and `(B)` may be footnotes, unless they stand beside one."""

    def lettered(row: GridRow) -> GridRow:
        matches = [_LETTERED_PERIOD.fullmatch(cell.text) for cell in row]
        if not any(match and match[2] in "EFP" for match in matches) or any(
            not match and is_figure(cell) for match, cell in zip(matches, row, strict=True)
        ):
            return row
        return [
            cell._replace(text=f"{match[1]}{' ' if match[1].isalpha() else ''}{match[2]}")
            if match and (DATED.search(match[1]) or re.match(MONTH, match[1].lower()))
            else cell
            for match, cell in zip(matches, row, strict=True)
        ]

    return list(map(lettered, rows))


def _glued(row: GridRow) -> GridRow:
    """Filings give `$`, `)` and `%` cells of their own."""
    glued: GridRow = []
    for cell in row:
        last = glued[-1] if glued else None
        closes = last and _CLOSES.fullmatch(cell.text) and is_amount(last.text) and not is_year(last.text)
        if last and (closes or (_OPENS.fullmatch(last.text) and is_amount(last.text + cell.text))):
            number = last if closes else cell
            glued[-1] = number._replace(text=last.text + cell.text, start=last.start, end=cell.end)
        else:
            glued.append(cell)
    return glued


def is_figure(cell: Cell) -> bool:
    return is_amount(cell.text) and not is_year(cell.text)


def has_figures(row: GridRow) -> bool:
    return any(map(is_figure, row[1:]))


def _with_names_in_one_column(rows: list[GridRow]) -> list[GridRow]:
    """Accounting programs indent a name by putting it a column further right."""
    body = [row for row in rows if has_figures(row)]
    if not body or any(cell.end - cell.start > 1 for row in body for cell in row):
        return rows
    edge = min(next(filter(is_figure, row)).start for row in body)
    if any(row[1].start < edge for row in rows if len(row) > 1):
        return rows
    return [
        [row[0]._replace(start=0, end=1, indent=row[0].indent + INDENT * row[0].start), *row[1:]]
        if row and row[0].end <= edge
        else row
        for row in rows
    ]


def _without_serials(rows: list[GridRow]) -> list[GridRow]:
    """A first column headed `Sr.` or `#` only numbers the lines."""
    top = next((n for n, row in enumerate(rows) if len(row) > 2), 0)
    if not rows[top:] or len(rows[top]) < 3 or not _SERIAL_TITLE.fullmatch(rows[top][0].text):
        return rows
    end = rows[top][0].end
    if not all(
        _SERIAL.fullmatch(row[0].text) for row in rows[top + 1 :] if len(row) > 1 and row[0].end <= end
    ):
        return rows
    return rows[:top] + [row[1:] if len(row) > 1 and row[0].end <= end else row for row in rows[top:]]


def _with_coded_headings(rows: list[GridRow]) -> list[GridRow]:
    """`110 | Home support` over rows that leave the column of codes empty is one heading, and no header."""
    joined = list(rows)
    for n, (row, below) in enumerate(pairwise(rows)):
        is_coded = len(row) == 2 and _CODE.fullmatch(row[0].text) and not is_amount(row[1].text)
        if is_coded and has_figures(below) and below[0].start == row[1].start:
            joined[n] = [row[1]._replace(text=f"{row[0].text} {row[1].text}")]
    return joined


def mended(rows: list[GridRow], is_sheet: bool) -> list[GridRow]:
    if is_sheet:
        rows = with_units_in_names(_with_coded_headings(_without_serials(rows)))
        rows = with_one_timeline(with_settings_as_titles(list(map(_with_month_names, rows))))
    else:
        rows = with_plain_headers(rows)
    rows = _with_scenario_letters(rows)
    return _with_names_in_one_column(
        [_glued(_with_budget_years(_with_month_numbers(_closed_up(row)))) for row in rows]
    )
