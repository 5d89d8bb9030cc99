"""Which rows of a table are totals, and which headings each row stands under."""

import re
from dataclasses import dataclass

from ltmm.quantities.amounts import Amount
from ltmm.reports.columns import Line

# Indents that differ by less, in points, are the same.
_SAME_INDENT = 1.6
_MOST_TERMS = 40
_COLUMNS_CHECKED = 3
# Rounding can only excuse a difference in a number of at least this many printed units.
_ROUNDED_FROM = 200
_TOTAL = re.compile(r"(?i)(?:sub-?)?totals?\b|$")
_WORD = re.compile(r"[a-z]{3,}")
_COMMON_WORDS = {"total", "subtotal", "and", "the", "net", "from", "for", "other", "cash"}

Amounts = list[Amount | None]


def _adds_up(total: Amounts, above: list[list[float]], least: int) -> int:
    """How many of the rows just above give the total, as a sum or as the first less the rest. 0 if none do."""
    checked = [
        (column, float(amount.digits), 10.0**-amount.decimals)
        for column, amount in enumerate(total)
        if amount and float(amount.digits)
    ]
    # A column of changes in percent does not add up.
    plain = [entry for entry in checked if (amount := total[entry[0]]) and not amount.percent]
    checked = (plain or checked)[:_COLUMNS_CHECKED]
    sums = [0.0] * len(checked)
    for count, row in enumerate(reversed(above[-_MOST_TERMS:]) if checked else (), 1):
        added = subtracted = count >= least
        for n, (column, value, last_digit) in enumerate(checked):
            rounding = (count + 1) // 2 if abs(value) >= _ROUNDED_FROM * last_digit else 0
            slack = (rounding + 0.01) * last_digit
            added = added and abs(row[column] + sums[n] - value) <= slack
            subtracted = subtracted and abs(row[column] - sums[n] - value) <= slack
            sums[n] += row[column]
        if added or subtracted:
            return count
    return 0


def find_totals(names: list[str], rows: list[Amounts]) -> list[bool]:
    """A subtotal takes the place of its terms in the sums that follow."""
    open_terms: list[list[float]] = []
    totals = []
    for name, amounts in zip(names, rows, strict=True):
        count = _adds_up(amounts, open_terms, least=2)
        if not count and _TOTAL.match(name):
            count = _adds_up(amounts, open_terms, least=1)
        if count:
            del open_terms[-count:]
        totals.append(bool(count))
        open_terms.append([float(amount.digits) if amount else 0.0 for amount in amounts])
    return totals


@dataclass
class _Parent:
    name: str
    indent: float
    has_figures: bool = False
    outer: bool = False
    """Whether another heading follows it at once, as `Current assets` does `Assets`."""
    indents_children: bool = False


def _words(name: str) -> set[str]:
    return {word.removesuffix("s") for word in _WORD.findall(name.lower()) if word not in _COMMON_WORDS}


def _closed_by(total: str, parents: list[_Parent]) -> int:
    """The position of the parent whose section a total ends, or one past the last if it ends none."""
    words = _words(total)
    if not words:
        return max(len(parents) - 1, 0)
    shared = [len(words & _words(parent.name)) for parent in parents]
    return max(range(len(parents)), key=lambda i: (shared[i], i)) if any(shared) else len(parents)


def _holds(parent: _Parent, indent: float) -> bool:
    """Whether a row of figures at an indent stands under a parent."""
    if indent > parent.indent + _SAME_INDENT:
        return True
    level = indent > parent.indent - _SAME_INDENT
    return level and not parent.has_figures and not parent.indents_children


def _holds_heading(parent: _Parent, heading: _Parent, follows: bool) -> bool:
    if heading.indent > parent.indent + _SAME_INDENT:
        return not parent.has_figures or follows or parent.indents_children
    return parent.outer and (follows or not heading.outer) and not parent.indents_children


def find_headings(lines: list[Line], totals: list[bool]) -> list[tuple[str, ...]]:
    """For each line with cells, the names that it stands under. `totals` has one entry for each of them."""
    parents: list[_Parent] = []
    found: list[tuple[str, ...]] = []
    previous: _Parent | None = None
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        own = _Parent(line.name.rstrip(": "), line.indent, has_figures=any(line.cells))
        closed = None
        if not own.has_figures:
            own.outer = following is not None and not any(following.cells)
            while parents and not _holds_heading(parents[-1], own, follows=parents[-1] is previous):
                parents.pop()
        else:
            if is_total := totals[len(found)] or bool(_TOTAL.match(line.name)):
                # A total is often indented further than the row above it.
                if parents and parents[-1].has_figures and not parents[-1].indents_children:
                    parents.pop()
                closed = _closed_by(line.name, parents)
            kept = closed + 1 if closed is not None and closed < len(parents) else 0
            while len(parents) > kept and (kept or not _holds(parents[-1], line.indent)):
                parents.pop()
            found.append(tuple(parent.name for parent in parents))
            if is_total:
                del parents[closed:]
        if parents and line.indent > parents[-1].indent + _SAME_INDENT and closed is None:
            parents[-1].indents_children = True
        if own.name and closed is None:
            parents.append(own)
        previous = own
    return found
