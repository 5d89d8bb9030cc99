"""Plain text, whose tables are lined up with spaces, tabs or bars."""

import re
from itertools import groupby

from ltmm.quantities.amounts import is_amount
from ltmm.reports.layout import POINTS_PER_SPACE, Block, Cell, Grid, Paragraph, cells_of, tidy

_RULE = re.compile(r"[-=_+|:\s]*")
_ALIGNED = re.compile(r"\S+(?: \S+)*")


def _cells(line: str) -> list[Cell]:
    if "|" in line:
        return cells_of(line.strip().removeprefix("|").split("|"))
    if "\t" in line:
        return cells_of(line.split("\t"))
    # Dot leaders count as spaces.
    line = re.sub(r"(?:\. ?){3,}", lambda dots: " " * len(dots[0]), line)
    return [
        Cell(tidy(match[0]), *match.span(), indent=POINTS_PER_SPACE * match.start())
        for match in _ALIGNED.finditer(line)
    ]


def _is_row(cells: list[Cell]) -> bool:
    """Two spaces after a full stop do not make a sentence a row."""
    return len(cells) > 1 and (any(is_amount(c.text) for c in cells) or not cells[0].text.endswith("."))


def read_text(text: str) -> list[Block]:
    lines = text.splitlines()
    kept = (
        (n, _cells(line)) for n, line in enumerate(lines, 1) if not line.strip() or not _RULE.fullmatch(line)
    )
    stanzas = [list(found) for filled, found in groupby(kept, key=lambda line: bool(line[1])) if filled]
    blocks: list[Block] = []
    for stanza in stanzas:
        rows = [cells for _, cells in stanza]
        if not any(map(_is_row, rows)):
            blocks.append(Paragraph(tidy(" ".join(cell.text for row in rows for cell in row))))
        elif blocks and isinstance(blocks[-1], Grid):
            blocks[-1].rows.extend([[], *rows])
        else:
            by_characters = any(cell.end - cell.start > 1 for row in rows for cell in row)
            blocks.append(Grid(rows, f"the table at line {stanza[0][0]}", by_characters=by_characters))
    return blocks
