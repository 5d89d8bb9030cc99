"""Which rows of a table are totals, and which headings each row stands under."""

import re
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from ltmm.quantities.amounts import Amount
from ltmm.reports.columns import AlignedRow
from ltmm.reports.dates import BALANCE

# Indents that differ by less, in points, are the same.
_SAME_INDENT = 1.6
_MOST_HEADINGS = 6
_SHORT_TABLE = 8
_LONGEST_STATEMENT = 500
_TELLING_DIGITS = 3
_MOST_TERMS = 40
_COLUMNS_CHECKED = 2
# Rounding can only excuse a difference in a number of at least this many printed units.
_ROUNDED_FROM = 200
# The share of a last digit that is allowed for the errors of binary fractions.
_FLOAT_ERROR = 0.01
_TOTAL = re.compile(r"(?i)(?:sub-?)?totals?\b|consolidated\b|$")
_EMPTY_ITEM = re.compile(r"(?i)(?:commitments|contingencies)(?:,| and) ")
_WORD = re.compile(r"[a-z]{3,}")
_COMMON_WORDS = {"total", "subtotal", "and", "the", "net", "from", "for", "other", "cash"}

RowAmounts = list[Amount | None]


class _Sum(NamedTuple):
    terms: int
    subtracts: bool


def _sum_for(total: RowAmounts, above: list[RowAmounts], least: int) -> _Sum | None:
    """The rows just above that give a total, when added or as the first less the rest."""
    filled = [(column, amount) for column, amount in enumerate(total) if amount and float(amount.digits)]
    # A column of changes in percent does not add up.
    alike = [
        (c, a) for c, a in filled if (a.percent, a.decimals) == (filled[0][1].percent, filled[0][1].decimals)
    ]
    checked = alike[:_COLUMNS_CHECKED]
    rests = [0.0] * len(checked)
    for count, row in enumerate(reversed(above[-_MOST_TERMS:]) if checked else (), 1):
        adds = subtracts = count >= least
        for n, (column, amount) in enumerate(checked):
            term = row[column]
            if term and term.decimals > amount.decimals + 1:
                return None  # An amount per share.
            value, first, last_digit = (
                float(amount.digits),
                float(term.digits) if term else 0.0,
                10.0**-amount.decimals,
            )
            rounding = (count + 1) // 2 if abs(value) >= _ROUNDED_FROM * last_digit else 0
            slack = (rounding + _FLOAT_ERROR) * last_digit
            adds = adds and abs(first + rests[n] - value) <= slack
            subtracts = subtracts and abs(first - rests[n] - value) <= slack
            rests[n] += first
        if adds or subtracts:
            return _Sum(count, not adds)
    return None


def _is_telling(amounts: RowAmounts, table_length: int) -> bool:
    """In a long list, one small number is soon the sum of some above it by chance."""
    if table_length <= _SHORT_TABLE:
        return True
    digits = sum(len(amount.digits) for amount in amounts if amount)
    return digits >= _TELLING_DIGITS and table_length <= _LONGEST_STATEMENT


def _indented_after(lines: list[AlignedRow], position: int) -> int:
    """How many of the next lines are indented further than one."""
    following = lines[position + 1 : position + 1 + _MOST_TERMS]
    return len(list(takewhile(lambda line: line.indent > lines[position].indent + _SAME_INDENT, following)))


def _as_printed(rows: list[RowAmounts]) -> list[RowAmounts]:
    """Stored numbers have any number of decimals, so all get the usual one. A margin is no term."""
    plain = [amount for row in rows for amount in row if amount and not amount.percent]
    if not plain:
        return rows
    decimals = min(sorted(amount.decimals for amount in plain)[3 * len(plain) // 4], 2)

    def rounded(amount: Amount | None) -> Amount | None:
        if not amount or amount.percent:
            return None
        return amount._replace(digits=f"{float(amount.digits):.{decimals}f}")

    return [list(map(rounded, row)) for row in rows]


def find_totals(lines: list[AlignedRow], rows: list[RowAmounts]) -> list[list[int]]:
    """For each line with cells, the positions of those that add up to it.

    A subtotal takes the place of its terms in the sums that follow.
    """
    if any(cell.stored for line in lines for cell in line.cells if cell):
        rows = _as_printed(rows)
    open_terms: list[RowAmounts] = []
    open_positions: list[int] = []
    totals = []
    parts_end = 0
    for position, (line, amounts) in enumerate(zip(lines, rows, strict=True)):
        is_named = bool(_TOTAL.match(line.name))
        found = _sum_for(amounts, open_terms, 2) if is_named or _is_telling(amounts, len(lines)) else None
        if is_named and not found:
            found = _sum_for(amounts, open_terms, 1)
        before_named = position + 1 < len(lines) and _TOTAL.match(lines[position + 1].name)
        if found and found.subtracts and before_named and not is_named:
            found = None  # The last item of equity is also the assets less all the others.
        totals.append(open_positions[-found.terms :] if found else [])
        if position < parts_end or not any(amounts):
            continue
        if found:
            del open_terms[-found.terms :], open_positions[-found.terms :]
        open_terms.append(amounts)
        open_positions.append(position)
        indented = _indented_after(lines, position)
        parts = _sum_for(amounts, rows[position + 1 : position + 1 + indented], 2) if indented else None
        if parts and parts.terms == indented:
            parts_end = position + 1 + indented  # They only break this row down.
    return totals


def _may_have_parts(lines: list[AlignedRow], totals: list[bool], position: int) -> bool:
    """Indented rows do not belong to the row above if a total below counts them beside it."""
    after = position + 1 + _indented_after(lines, position)
    is_rate = all(cell.text.endswith("%") for cell in lines[position].cells if cell)
    is_balance = BALANCE.search(lines[position].name)
    return not is_rate and not is_balance and not any(totals[position + 1 : after + 1])


@dataclass
class Parent:
    """A row that others stand under."""

    name: str
    indent: float
    has_figures: bool = False
    outer: bool = False
    """Whether another heading follows it at once, as `Current assets` does `Assets`."""
    indents_children: bool = False
    lasts_until: int = -1
    """The position of its own last total, which holds it open whatever the indents."""


def _words(name: str) -> set[str]:
    return {word.removesuffix("s") for word in _WORD.findall(name.lower()) if word not in _COMMON_WORDS}


def _abbreviates(total: str, name: str) -> bool:
    """As `Total COGS` and `Total opex` do, with the first letters of each word."""
    words = re.findall("[a-z]+", name.lower())
    starts = "".join(f"{word[0]}{word[1:2] and word[1] + '?'}" for word in words)
    return len(words) > 1 and bool(re.fullmatch(f"total {starts}", total.lower()))


def _closed_by(total: str, parents: list[Parent]) -> int | None:
    """The position of the parent that a total is of."""
    words = _words(total)
    if not words:
        return len(parents) - 1 if parents else None
    shared = [len(words & _words(parent.name)) or _abbreviates(total, parent.name) for parent in parents]
    return max(range(len(parents)), key=lambda i: (shared[i], i)) if any(shared) else None


def _holds(parent: Parent, indent: float) -> bool:
    """Whether a row of figures at an indent stands under a parent."""
    if indent > parent.indent + _SAME_INDENT:
        return True
    level = indent > parent.indent - _SAME_INDENT
    return level and not parent.has_figures and not parent.indents_children


def _holds_heading(parent: Parent, heading: Parent, follows: bool) -> bool:
    if heading.indent > parent.indent + _SAME_INDENT:
        return not parent.has_figures or follows or parent.indents_children
    return parent.outer and (follows or not heading.outer) and not parent.indents_children


def _last_own_total(heading: int, lines: list[AlignedRow], is_total: list[bool]) -> int:
    """The position of the last total before the next heading that repeats a heading's words, or -1."""
    words = _words(lines[heading].name)
    run = takewhile(lambda position: any(lines[position].cells), range(heading + 1, len(lines)))
    own = (n for n in run if words and is_total[n] and words <= _words(lines[n].name))
    # `Total liabilities and equity` is of more than `Equity`.
    return max(
        (n for n in own if " and " in lines[heading].name.lower() or " and " not in lines[n].name.lower()),
        default=-1,
    )


def _enter_total(name: str, indent: float, position: int, parents: list[Parent]) -> tuple[str, ...]:
    """The headings of a total. It closes the one that it is the total of."""
    # A total is often indented further than the row above it.
    if parents and parents[-1].has_figures and not parents[-1].indents_children:
        parents.pop()
    closed = _closed_by(name, parents)
    if closed is None:
        _leave(parents, indent, position)
        return tuple(parent.name for parent in parents)
    headings = tuple(parent.name for parent in parents[: closed + 1])
    is_subtotal = position < parents[closed].lasts_until
    del parents[closed + 1 if is_subtotal else closed :]
    return headings


def _leave(parents: list[Parent], indent: float, position: int) -> None:
    """Close the parents that a row of figures does not stand under."""
    while parents and position > parents[-1].lasts_until and not _holds(parents[-1], indent):
        parents.pop()


def _open(parent: Parent, parents: list[Parent], may_head: bool) -> None:
    if parents and parent.indent > parents[-1].indent + _SAME_INDENT:
        parents[-1].indents_children = True
    if may_head:
        parents.append(parent)
        del parents[:-_MOST_HEADINGS]


def find_headings(
    lines: list[AlignedRow], totals: list[bool], parents: list[Parent]
) -> list[tuple[str, ...]]:
    """For each line with cells, the names that it stands under. `totals` has one entry for each of them.

    `parents` are open at the first line, and are left as they stand after the last.
    """
    lines = [line for line in lines if any(line.cells) or not _EMPTY_ITEM.match(line.name)]
    filled = [line for line in lines if any(line.cells)]
    adds_up = iter(totals)
    is_total = [any(line.cells) and (next(adds_up) or bool(_TOTAL.match(line.name))) for line in lines]
    found: list[tuple[str, ...]] = []
    for parent in parents:
        parent.lasts_until = -1  # A position in the table before.
    for position, line in enumerate(lines):
        own = Parent(line.name.rstrip(": "), line.indent, has_figures=any(line.cells))
        if is_total[position]:
            found.append(_enter_total(line.name, line.indent, position, parents))
        elif own.has_figures:
            _leave(parents, line.indent, position)
            found.append(tuple(parent.name for parent in parents))
            _open(own, parents, _may_have_parts(filled, totals, len(found) - 1))
        else:
            own.outer = position + 1 < len(lines) and not any(lines[position + 1].cells)
            own.lasts_until = _last_own_total(position, lines, is_total)
            above = lines[position - 1].name.rstrip(": ") if position else None
            while parents and not _holds_heading(parents[-1], own, follows=parents[-1].name == above):
                parents.pop()
            _open(own, parents, may_head=True)
    return found
