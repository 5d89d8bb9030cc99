"""A part of a whole, from the tables that break that whole down.

`R&D` is a line of the income statement, but the R&D share of stock compensation is a row of the one table
whose total is stock compensation.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ltmm.answering.calculation import CannotCalculate, Quantity, apply, figures
from ltmm.answering.finder.features import TOTAL
from ltmm.answering.finder.index import Index
from ltmm.answering.finder.lines import Line, Stems
from ltmm.answering.finder.rounding import resolution
from ltmm.answering.language.formula import Arithmetic, FigureName
from ltmm.answering.plans.plan import Found, NotFound, Support, best_of, flagged
from ltmm.answering.plans.queries import telling_words
from ltmm.answering.plans.scope import AskedPeriods, Resolve, Scope
from ltmm.answering.plans.signs import counted
from ltmm.quantities.units import Kind
from ltmm.reports.figures import Figure, Table

# A whole of fewer digits recurs by chance in tables that have nothing to do with it.
_TELLING_SIZE = 100
_FOUND_BESIDE = 0.9
# A row that adds more words than this to the asked ones is something else.
_MOST_EXTRA_WORDS = 1


def _places(whole: Figure, index: Index) -> Iterator[Line]:
    """The lines that print the whole."""
    is_telling = abs(whole.value) >= _TELLING_SIZE * resolution(whole)
    for line in index.lines_with_value.get(abs(whole.value), ()):
        if whole.period in line.figures and (is_telling or line.item is whole.item):
            yield line


def _own_words(line: Line, whole: Line) -> Stems | None:
    """What sets a line apart from the whole in its column or its row, or None if it is in neither."""
    if line.row is whole.row:
        return line.column - whole.column
    return line.name | (line.heading - whole.heading) if line.column == whole.column else None


def _parts(words: Stems, whole: Figure, index: Index) -> Iterator[tuple[int, Line]]:
    """The smaller figures beside the whole that have the words, each with how many more it has."""
    for total in _places(whole, index):
        for line in index.by_table[total.item]:
            own, figure = _own_words(line, total), line.figures.get(whole.period)
            if not (own and figure and own & words and all(map(line.names, words))):
                continue
            if figure.unit.kind == whole.unit.kind and abs(figure.value) < abs(whole.value):
                yield len(own - words - total.name - index.own_words), line


def _part_beside(words: Stems, wholes: Sequence[Quantity], indexes: Sequence[Index]) -> Found | None:
    """For each period's whole, the one figure beside it that the words name."""
    quantities = []
    for whole in (quantity.figure for quantity in wholes):
        index = next((one for one in indexes if whole and one.document is whole.item.document), None)
        if not (whole and index and words):
            return None
        found = list(_parts(words, whole, index))
        fewest = min((extra for extra, _ in found), default=0)
        nearest = [line for extra, line in found if extra == fewest and extra <= _MOST_EXTRA_WORDS]
        if len({abs(line.figures[whole.period].value) for line in nearest}) != 1:
            return None
        quantities.append(counted(nearest[0], nearest[0].figures[whole.period]))
    flags = frozenset(["part found beside its whole"])
    return Found(quantities, Support((_FOUND_BESIDE,), flags, explained=words))


def _stand_together(part: Figure, whole: Figure, indexes: Sequence[Index]) -> bool:
    """Whether one table or sentence prints both."""
    return part.item is whole.item or any(
        not {line.item for line in _places(whole, index)}.isdisjoint(
            line.item for line in _places(part, index)
        )
        for index in indexes
    )


def _totals_of(part: Line, index: Index) -> Iterator[Line]:
    """The total in a line's row, and then those below it in its column."""
    lines = index.by_table[part.item]
    yield from (line for line in lines if line.row is part.row and line.column & TOTAL and line is not part)
    below = (line for line in lines[lines.index(part) + 1 :] if line.column == part.column)
    yield from (line for line in below if line.row and (line.row.is_total or line.name & TOTAL))


def _whole_beside(words: Stems, parts: Sequence[Quantity], indexes: Sequence[Index]) -> Found | None:
    """For each period's part, the nearest larger total of its table that has the words."""
    quantities = []
    for part in (quantity.figure for quantity in parts):
        index = next((one for one in indexes if part and one.document is part.item.document), None)
        if not (part and index and isinstance(part.item, Table)):
            return None
        own = next(line for line in index.by_table[part.item] if part in line.figures.values())
        totals = (
            counted(line, figure)
            for line in _totals_of(own, index)
            if (figure := line.figures.get(part.period)) and all(map(line.has, words))
            if figure.unit.kind == part.unit.kind and abs(figure.value) > abs(part.value)
        )
        if (total := next(totals, None)) is None:
            return None
        quantities.append(total)
    flags = frozenset(["whole found beside its part"])
    return Found(quantities, Support((_FOUND_BESIDE,), flags, explained=words))


def _quotient(part: Found | None, whole: Found | None) -> Found:
    if not (part and whole):
        raise NotFound("no table has both the part and its whole")
    pairs = zip(part.quantities, whole.quantities, strict=True)
    return Found([apply("divide", *pair) for pair in pairs], part.support + whole.support)


def _by_its_whole(quotient: Arithmetic, periods: AskedPeriods, scope: Scope, resolve: Resolve) -> Found:
    """The whole first, which then borrows no word from the part."""
    named = quotient.right
    alone = replace(named, borrowed=()) if isinstance(named, FigureName) and telling_words(named) else named
    whole = resolve(alone, periods, scope, Kind.NUMBER)
    return _quotient(
        _part_beside(telling_words(quotient.left), whole.quantities, scope.company.indexes), whole
    )


def _by_its_part(quotient: Arithmetic, periods: AskedPeriods, scope: Scope, resolve: Resolve) -> Found:
    if not (words := telling_words(quotient.right)):
        raise NotFound("the question names no whole")
    part = resolve(quotient.left, periods, scope, Kind.NUMBER)
    return _quotient(part, _whole_beside(words, part.quantities, scope.company.indexes))


def share(
    quotient: Arithmetic,
    periods: AskedPeriods,
    scope: Scope,
    resolve: Resolve,
    each_alone: Callable[[], Found],
) -> Found:
    """`each_alone` finds part and whole wherever they are likeliest. That stands if one table has both."""
    ways = [(partial(way, quotient, periods, scope, resolve), 1.0) for way in (_by_its_whole, _by_its_part)]
    try:
        found = each_alone()
    except (NotFound, CannotCalculate):
        with suppress(NotFound, CannotCalculate):
            return best_of(ways)
        raise
    top, bottom = (list(figures(side)) for side in found.quantities[-1].operands)
    if all(any(_stand_together(one, other, scope.company.indexes) for other in bottom) for one in top):
        return found.given(flagged("part printed with its whole"))
    if "revenue" in found.support.terms and len(found.support.terms) > 1:
        return found.given(flagged("an item against revenue"))
    is_of_the_company = all(isinstance(one.item, Table) and one.item.statement for one in bottom)
    with suppress(NotFound, CannotCalculate):
        return best_of(ways[:1] if is_of_the_company else ways)
    return found.given(flagged("part far from its whole"))
