"""The nesting of a sheet's accounts where no indent shows it: by their totals, or by their codes."""

import math
import re

from ltmm.quantities.amounts import SUM_TOLERANCE, read_amount
from ltmm.reports.books.stacked import with_accounts_named
from ltmm.reports.cells import INDENT
from ltmm.reports.columns import AlignedRow

_TOTAL_OF = re.compile(r"(?i)(?:sub-?)?total(?: for)?[ :–-]+(.+)|(.+?)[ :–-]+(?:sub-?)?total")
_CODE = re.compile(r"(\d[\d.-]*)\W+[^\W\d]")
_MOST_ACCOUNTS = 2000


def _key(name: str) -> str:
    return name.rstrip(": ").lower()


def _named_groups(lines: list[AlignedRow]) -> dict[int, int]:
    """From the position of `Payroll` to that of `Total Payroll`, where rows stand between them."""
    groups = {}
    open_names: list[tuple[str, int]] = []
    for position, line in enumerate(lines):
        total = _TOTAL_OF.fullmatch(line.name)
        name = _key(total[1] or total[2]) if total else None
        found = [n for n, (other, _) in enumerate(open_names) if other == name]
        # Under the heading `Sales` there may be an account of that name.
        headings = [n for n in found if not any(lines[open_names[n][1]].cells)]
        if found:
            opening = (headings or found)[-1]
            if open_names[opening][1] + 1 < position:
                groups[open_names[opening][1]] = position
            del open_names[opening:]
        elif not total:
            open_names.append((_key(line.name), position))
    return groups


def _value(line: AlignedRow, column: int, mark: str) -> float:
    cell = line.cells[column]
    amount = read_amount(cell.text, "." if cell.stored else mark) if cell else None
    return float(amount.digits) if amount else 0.0


def _adds_up(total: AlignedRow, terms: list[AlignedRow], mark: str) -> bool:
    column = next((c for c in range(len(total.cells)) if _value(total, c, mark)), 0)
    summed = sum(_value(line, column, mark) for line in terms)
    return math.isclose(summed, _value(total, column, mark), rel_tol=SUM_TOLERANCE)


def _coded_groups(lines: list[AlignedRow], mark: str) -> dict[int, int]:
    """`6100` heads `6110` and `6120` if it has no figures, or if theirs add up to its own."""
    codes = [match[1].rstrip(".-") if (match := _CODE.match(line.name)) else "" for line in lines]
    groups: dict[int, int] = {}
    for position in reversed(range(len(lines))):
        stem, end, children = codes[position].rstrip("0.-"), position + 1, []
        while stem and end < len(lines) and codes[end].startswith(stem) and codes[end] != codes[position]:
            children.append(lines[end])
            end = groups.get(end, end + 1)
        parent = lines[position]
        if children and (not any(parent.cells) or (len(children) > 1 and _adds_up(parent, children, mark))):
            groups[position] = end
    return groups


def nested(lines: list[AlignedRow], mark: str) -> list[AlignedRow]:
    """With each group's rows indented. A parent's own postings become the first row under its name."""
    if len(lines) > _MOST_ACCOUNTS:
        return lines
    lines = with_accounts_named(lines)
    named = {
        start: end
        for start, end in _named_groups(lines).items()
        # `Sales`, `Returns`, `Total sales` is a sum and no group, unless codes or indents say otherwise.
        if not any(lines[start].cells)
        or _CODE.match(lines[start].name)
        or lines[start + 1].indent > lines[start].indent
    }
    depths = [0] * len(lines)
    for start, end in (_coded_groups(lines, mark) | named).items():
        if lines[start + 1].indent <= lines[start].indent:
            depths[start + 1 : end] = [depth + 1 for depth in depths[start + 1 : end]]
    found = [
        line._replace(indent=line.indent + INDENT * depth) for line, depth in zip(lines, depths, strict=True)
    ]
    for start in sorted(named, reverse=True):
        parent = found[start]
        if any(parent.cells) and not _adds_up(parent, [lines[named[start]]], mark):
            heading = parent._replace(cells=[None] * len(parent.cells))
            found[start : start + 1] = [heading, parent._replace(indent=found[start + 1].indent)]
    return found
