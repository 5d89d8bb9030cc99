"""Whether less of a figure is better, so that its worst month or site is its highest."""

from ltmm.answering.books.series import Book
from ltmm.answering.calculation import Quantity


def is_unwelcome(quantity: Quantity, book: Book) -> bool:
    """A ratio goes by what is divided. A difference, such as a profit, is never so."""
    if quantity.operator in ("add", "multiply", "divide"):
        return is_unwelcome(quantity.operands[0], book)
    return not quantity.operator and any(
        quantity.figure in figures.values()
        for series in book.series
        if series.is_unwelcome
        for figures in (*series.figures.values(), *series.weeks.values())
    )
