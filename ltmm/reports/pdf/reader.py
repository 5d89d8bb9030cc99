"""From a PDF's pages to blocks, joining the tables and paragraphs that run over from one to the next."""

from pathlib import Path

from ltmm.reports.layout import Block, Paragraph, Problem
from ltmm.reports.pdf.document import DrawnPage, Fault, read_pages
from ltmm.reports.pdf.flow import in_reading_order
from ltmm.reports.pdf.geometry import Span
from ltmm.reports.pdf.lines import TextLine, gather_lines
from ltmm.reports.pdf.margins import trim_margins
from ltmm.reports.pdf.prose import UsualStyle, join_text, paragraphs, runs_over, usual_style
from ltmm.reports.pdf.regions import Region, find_regions
from ltmm.reports.pdf.table import PageTable, read_table

Part = Paragraph | PageTable | Problem


def _column_parts(lines: list[TextLine], page: DrawnPage, style: UsualStyle) -> list[Part]:
    column = Span(min(line.whole.left for line in lines), max(line.whole.right for line in lines))
    parts: list[Part] = []
    for region in find_regions(lines, column):
        if isinstance(region, Region):
            table = read_table(region, page, style)
            if parts and isinstance(parts[-1], PageTable):
                table.inherit(parts[-1])
            parts.append(table)
        else:
            parts += paragraphs(region, column.right, page.frame.page, style)
    return parts


def _join(parts: list[Part], first: Part, style: UsualStyle) -> bool:
    """Add a column's first part to the last one before it, if it goes on from that."""
    last = parts[-1] if parts else None
    if isinstance(last, PageTable) and isinstance(first, PageTable):
        return last.extend(first)
    if isinstance(last, Paragraph) and isinstance(first, Paragraph) and runs_over(last, first):
        parts[-1] = last._replace(text=join_text(last.text, first.text, style))
        return True
    return False


def read_pdf(path: Path) -> list[Block]:
    """The file's paragraphs and tables in reading order, with a `Problem` for each unreadable page."""
    pages = read_pages(path)
    lines = [gather_lines(page.runs) if isinstance(page, DrawnPage) else [] for page in pages]
    style = usual_style(line for page_lines in lines for line in page_lines)
    parts: list[Part] = []
    for number, (page, (header, body)) in enumerate(zip(pages, trim_margins(lines), strict=True), 1):
        if isinstance(page, Fault):
            parts.append(Problem(f"page {number} {page.cause}"))
            continue
        titles = list(paragraphs(header, float("inf"), number, style))
        for column in in_reading_order(body):
            found = _column_parts(column, page, style)
            if _join(parts, found[0], style):
                del found[0]
            if found:
                parts += titles + found
                titles = []
    return [part.grid() if isinstance(part, PageTable) else part for part in parts]
