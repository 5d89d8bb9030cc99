"""Small invented PDFs, drawn line by line."""

from collections.abc import Iterable
from pathlib import Path

from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from ltmm.reports.layout import Block, Grid, Paragraph
from ltmm.reports.pdf import read_pdf

WIDTH, HEIGHT = 612, 792
MARGIN = 60
RIGHTS = (330, 400, 470, 540)
SENTENCE = "Orders for pumps rose in every region, and the new plant reached its planned output early."


class Sheet:
    """Draws lines from the top of a page down."""

    def __init__(self, path: Path, **options: object) -> None:
        self.path = path
        self.canvas = Canvas(str(path), pagesize=(WIDTH, HEIGHT), **options)
        self.y = 720.0

    def put(self, x: float, text: str, font: str = "Helvetica", size: float = 9, rise: float = 0) -> float:
        """Returns where the text ends."""
        self.canvas.setFont(font, size)
        self.canvas.drawString(x, self.y + rise, text)
        return x + self.canvas.stringWidth(text, font, size)

    def centred(self, x: float, text: str) -> None:
        self.put(x - self.canvas.stringWidth(text, "Helvetica", 9) / 2, text)

    def right(self, x: float, text: str) -> None:
        self.put(x - self.canvas.stringWidth(text, "Helvetica", 9), text)

    def down(self, points: float = 13) -> None:
        self.y -= points

    def lines(self, *texts: str, x: float = MARGIN, font: str = "Helvetica", size: float = 9) -> None:
        for text in texts:
            self.put(x, text, font, size)
            self.down(size + 2)

    def row(self, name: str, *values: str, x: float = MARGIN, rights: Iterable[float] = RIGHTS) -> None:
        self.put(x, name)
        for right, value in zip(rights, values, strict=False):
            self.right(right, value)
        self.down()

    def table(self) -> None:
        for row in TABLE:
            self.row(*row) if row is not TABLE[0] else self.row("", *row)

    def scan(self) -> None:
        picture = self.path.with_suffix(".png")
        Image.new("L", (20, 20), 200).save(picture)
        self.canvas.drawImage(str(picture), 0, 0, WIDTH, HEIGHT)

    def turn_page(self, footer: str = "") -> None:
        self.y = 40
        self.centred(WIDTH / 2, footer)
        self.canvas.showPage()
        self.y = 720

    def read(self) -> list[Block]:
        self.canvas.save()
        return read_pdf(self.path)

    def grid(self) -> Grid:
        [grid] = [block for block in self.read() if isinstance(block, Grid)]
        return grid

    def texts(self) -> list[str]:
        return [block.text for block in self.read() if isinstance(block, Paragraph)]


TABLE = [["2024", "2023"], ["Sales", "1,200", "1,100"], ["Costs", "(700)", "(650)"], ["Profit", "500", "450"]]


def headers_of(grid: Grid) -> list[str]:
    """All that stands over each figure of the last row, from the top down."""
    return [
        " / ".join(
            cell.text
            for row in grid.rows[:-1]
            for cell in row
            if cell.start < figure.end and figure.start < cell.end
        )
        for figure in grid.rows[-1][1:]
    ]


def rows_of(grid: Grid) -> list[list[str]]:
    return [[cell.text for cell in row] for row in grid.rows]
