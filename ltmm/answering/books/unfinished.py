"""Years that a spreadsheet has only to date, without saying to which month."""

from collections.abc import Iterator

from ltmm.quantities.periods import YEAR_TO_DATE
from ltmm.quantities.phrases import phrases
from ltmm.reports.books.scenarios import NOT_ACTUAL
from ltmm.reports.figures import Document, Figure, Table


def _is_to_date(figure: Figure, table: Table) -> bool:
    """By its column, or else by its table's title."""
    own = phrases(table.header[figure.position[1] + 1])
    said = own or phrases(f"{table.title} {table.caption}")
    return any(phrase.length == YEAR_TO_DATE for phrase in said)


def _texts(document: Document) -> Iterator[str]:
    for table in document.tables:
        yield from (table.title, table.caption, table.sheet, *table.header)
    yield from (sentence.text for sentence in document.sentences)


def unfinished_years(document: Document) -> set[int]:
    """Their figures have the period of the whole year, for want of any other."""
    to_date: set[int] = set()
    known: set[int] = set()
    for table in document.tables:
        if not table.is_sheet:
            return set()
        for figure in {(one.period, one.position[1]): one for one in table.figures}.values():
            if figure.period and figure.period.length and NOT_ACTUAL.isdisjoint(figure.qualifiers):
                is_open = figure.period.length == 12 and _is_to_date(figure, table)
                (to_date if is_open else known).add(figure.period.year)
    years = to_date - known
    months = (phrase.month for text in _texts(document) for phrase in phrases(text))
    return set() if not years or document.calendar.last_month in months else years
