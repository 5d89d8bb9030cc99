"""Whether less of a figure is better, so that its worst month or site is its highest."""

from ltmm.answering.books.series import Book
from ltmm.answering.calculation import Quantity


def is_unwelcome(quantity: Quantity, book: Book) -> bool:
    """A ratio goes by what is divided. A difference, such as a profit, is never so."""
    if quantity.operator in ("add", "multiply", "divide"):
        return is_unwelcome(quantity.operands[0], book)
    if quantity.operator:
        return False
    unwelcome = [series for series in book.series if series.is_unwelcome]
    dated = (figures.values() for series in unwelcome for figures in series.figures.values())
    weekly = (figures.values() for series in unwelcome for figures in series.weeks.values())
    return any(quantity.figure in figures for figures in (*dated, *weekly))
