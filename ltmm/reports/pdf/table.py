"""A region's headers and body as a grid, in which the cells of a column cover the same positions."""

import re
from dataclasses import dataclass

from ltmm.reports.layout import Cell, Grid
from ltmm.reports.pdf.body import read_body
from ltmm.reports.pdf.document import DrawnPage
from ltmm.reports.pdf.geometry import Span, WordRun, overlap
from ltmm.reports.pdf.headers import read_headers
from ltmm.reports.pdf.prose import UsualStyle
from ltmm.reports.pdf.regions import Region
from ltmm.reports.pdf.wording import is_figure, names_period

_DEEPEST_INDENT = 100  # Points. A heading further in is centred, and outranks the rest.
_SAME_INDENT = 2  # Points. Letters and fonts differ by less at a line's start.
_SPACE_AT_SIGN = re.compile(r"(?<=[$€£¥(]) | (?=[%)])")


@dataclass
class PageTable:
    page: int
    columns: list[Span]
    """The row names' first."""
    headers: list[list[Cell]]
    rows: list[list[Cell]]
    """Until `grid`, a cell's `start` and `end` count columns."""

    def _column_map(self, other: "PageTable") -> list[int] | None:
        """Which of these columns each of the other's is, if they line up."""
        if len(other.columns) == len(self.columns):
            return list(range(len(self.columns)))
        found = [0]
        for column in other.columns[1:]:
            met = [i for i, own in enumerate(self.columns) if i > found[-1] and overlap(own, column) > 0]
            if not met:
                return None
            found.append(met[0])
        return found

    def extend(self, other: "PageTable") -> bool:
        """Take the other's rows if it goes on from this table, under no headers or the same again."""
        repeated = _texts(other.headers) == _texts(self.headers)
        starts_over = other.rows[0][0].text == self.rows[0][0].text
        columns = self._column_map(other)
        if not columns or (other.headers and (starts_over or not repeated)):
            return False
        self.rows += [
            [cell._replace(start=columns[cell.start], end=columns[cell.start] + 1) for cell in row]
            for row in other.rows
        ]
        return True

    def inherit(self, above: "PageTable") -> None:
        """Under nothing but a new period, the columns keep the headers of the table just above."""
        own = [cell for row in self.headers for cell in row]
        if len(own) != 1 or not names_period(own[0].text) or len(self.columns) != len(above.columns):
            return
        kept = [[cell for cell in row if not names_period(cell.text)] for row in above.headers]
        if any(cell.start for row in kept for cell in row):
            self.headers = [[own[0]._replace(start=1, end=len(self.columns))], *filter(None, kept)]

    def grid(self) -> Grid:
        edges: list[tuple[int, int]] = []
        for column in self.columns:
            start = max(round(column.left), edges[-1][1] + 1 if edges else 0)
            edges.append((start, max(round(column.right), start + 1)))
        rows = [
            [cell._replace(start=edges[cell.start][0], end=edges[cell.end - 1][1]) for cell in row]
            for row in self.headers + self.rows
        ]
        return Grid(rows, f"page {self.page}", page=self.page)


def _texts(rows: list[list[Cell]]) -> list[str]:
    return [cell.text for row in rows for cell in row]


def _indents(lefts: list[float]) -> dict[float, float]:
    """Each left edge's distance from the first, with edges that nearly agree made equal."""
    indents: dict[float, float] = {}
    level = margin = min(lefts, default=0.0)
    for left in sorted(lefts):
        if left - level > _SAME_INDENT:
            level = left
        indents[left] = float(round(level - margin))
    return indents


def read_table(region: Region, page: DrawnPage, style: UsualStyle) -> PageTable:
    columns, body = read_body(region.body, page.rules, style)
    lefts = [row.name.left for row in body if row.name]
    rights = [row.name.right for row in body if row.name and row.values]
    left = min(lefts, default=0.0)
    names = Span(left, min(max(rights, default=left), columns[0].left - 1))
    corner, levels = read_headers(region.headers, columns, names, page.rules, style)

    def cell(run: WordRun, start: int, stop: int, indent: float = 0.0) -> Cell:
        text = _SPACE_AT_SIGN.sub("", run.text) if is_figure(run.text) else run.text
        return Cell(text, start, stop, indent=indent, box=page.frame.box(run))

    headers = [[cell(run, over.start + 1, over.stop + 1) for run, over in level] for level in levels]
    if corner:
        headers = headers or [[]]
        headers[-1].insert(0, cell(corner, 0, 1))
    indents = _indents(lefts)
    rows = []
    for name, values in body:
        indent = indents[name.left] if name else 0.0
        is_centred = not values and indent > _DEEPEST_INDENT
        cells = [cell(name, 0, 1, 0.0 if is_centred else indent)] if name else []
        rows.append(cells + [cell(run, i + 1, i + 2) for i, run in sorted(values.items())])
    return PageTable(page.frame.page, [names, *columns], headers, rows)
