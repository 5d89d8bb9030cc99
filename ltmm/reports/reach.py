"""How far a statement of units reaches in a sheet or a short document: to its own table, and no other."""

import re
from itertools import pairwise, takewhile

from ltmm.reports.figures import Document, Sentence, Table
from ltmm.reports.outline import is_aside
from ltmm.reports.scales import LEAST_TABLES_OF_A_FILING, general_statement, printed_currency, telling_numbers
from ltmm.reports.tables import Draft
from ltmm.reports.wording import Stated, note_on_units, stated_units

_MOST_NOTES = 4
_NAMES_UNITS = re.compile(r"(?i)(?:(?:reporting )?currency|units?|scale):|(?:amounts|figures) (?:are )?in ")
_LOOKS_BACK = re.compile(r"(?i)^\W*notes?\b|\babove\b")
_LEAST_SHARED_NUMBERS = 2
# Amounts in ones under amounts in thousands are mostly larger by more than this.
_LARGEST_MULTIPLE = 30


def _gaps(items: list[Sentence | Table]) -> list[list[Sentence]]:
    """The sentences before each table, and those after the last."""
    gaps: list[list[Sentence]] = [[]]
    for item in items:
        if isinstance(item, Table):
            gaps.append([])
        else:
            gaps[-1].append(item)
    return gaps


def _is_title(sentence: Sentence) -> bool:
    return sentence.heading and note_on_units(sentence.text) == Stated()


def _notes(gap: list[Sentence], is_last: bool) -> list[Sentence]:
    """The lines on units under a table. One that stands right over the next table is that one's."""
    under = list(takewhile(lambda line: not _is_title(line), gap[:_MOST_NOTES]))
    is_closed = is_last or any(map(_is_title, gap))
    return [
        line
        for line in under
        if note_on_units(line.text) != Stated() and (is_closed or _LOOKS_BACK.search(line.text))
    ]


def _says_its_scale(draft: Draft, lead: list[Sentence]) -> bool:
    texts = [
        *draft.table.header,
        *(line.name for line in draft.parts.lines[:2]),
        *(line.text for line in lead),
    ]
    return any(stated_units(text).scale == draft.stated.scale for text in texts)


def _largest(table: Table) -> float:
    return max((abs(float(a.digits)) for row in table.rows for a in row.amounts if a), default=0)


def _goes_with(table: Table, above: Table, lead: list[Sentence]) -> bool:
    """Whether a table is more of the one above, or of the same set of accounts."""
    is_untitled = all(is_aside(line.text) or line.text.isdigit() for line in lead)
    same_columns = table.header[1:] == above.header[1:] or table.header[0] in ("", above.header[0])
    is_continued = is_untitled and same_columns and _largest(table) <= _LARGEST_MULTIPLE * _largest(above)
    shares_numbers = len(telling_numbers(table) & telling_numbers(above)) >= _LEAST_SHARED_NUMBERS
    return bool(is_continued or shares_numbers or table.statement)


def _of_sheet(items: list[Sentence | Table], drafts: dict[Table, Draft], of_book: Stated) -> list[Draft]:
    gaps = _gaps(items)
    tables = [item for item in items if isinstance(item, Table)]
    settled: list[Draft] = []
    notes: list[Sentence] = []
    general = Stated()
    for n, table in enumerate(tables):
        draft = drafts[table]
        lead = [line for line in gaps[n] if line not in notes]
        notes = _notes(gaps[n + 1], is_last=table is tables[-1])
        stated, inherited = draft.stated, Stated()
        if stated.scale and not _says_its_scale(draft, lead):
            stated = Stated(currency=printed_currency(table) or stated.currency)
            if settled and _goes_with(table, settled[-1].table, lead):
                inherited = settled[-1].stated
        if table.sheet:
            general = general.filled_from(general_statement(lead))
        for said in *(note_on_units(line.text) for line in notes), inherited, general:
            stated = stated.filled_from(said)
        # A sheet that names its currency has said how it counts.
        settled.append(draft._replace(stated=of_book if stated == Stated() else stated))
    return settled


def _of_workbook(sheets: list[list[Sentence | Table]]) -> Stated:
    """What a cover or a sheet of notes says, as it has no table of its own to speak of."""
    stated = Stated()
    for items in sheets:
        lines = [item for item in items if isinstance(item, Sentence)]
        if len(lines) == len(items):
            settings = (stated_units(line.text) for line in lines if _NAMES_UNITS.match(line.text))
            for said in general_statement(lines), *settings:
                stated = stated.filled_from(said)
    return stated


def within_reach(drafts: list[Draft], document: Document, sheet_starts: list[int]) -> list[Draft]:
    """`sheet_starts` are positions among the document's items.

    A filing states its units once for many tables, so it is left as it is.
    """
    if not sheet_starts and len(drafts) >= LEAST_TABLES_OF_A_FILING:
        return drafts
    of_tables = {draft.table: draft for draft in drafts}
    # Text that was given with a workbook goes with its first sheet.
    bounds = pairwise([0, *sheet_starts[1:], len(document.items)])
    sheets = [document.items[start:end] for start, end in bounds]
    of_book = _of_workbook(sheets) if len(sheets) > 1 else Stated()
    return [draft for items in sheets for draft in _of_sheet(items, of_tables, of_book)]
