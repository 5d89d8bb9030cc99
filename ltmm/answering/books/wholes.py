"""Which of a workbook's parts already hold the others, and so are neither added to them nor ranked."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from ltmm.answering.books.words import CASES, ELIMINATIONS, GROUPS, SUBTOTALS, VERSIONS, WHOLES
from ltmm.answering.finder.lines import Line, content
from ltmm.answering.language.words import NEUTRAL
from ltmm.quantities.units import PERCENTAGES

BEFORE_ELIMINATIONS = "Uneliminated"
"""The name that the plain sum of the parts gets, whatever its column is called."""
_VERSION = re.compile(r"v\d+|\d")
_ROUNDING = 0.005
# What a group keeps of the sum of its parts, after they have traded with each other.
_LEAST_KEPT, _USUALLY_KEPT, _MOST_KEPT = 0.6, 0.85, 1.02
AmountByPart = dict[str, float]
"""One account in one period, for each part."""


def is_elimination(part: str) -> bool:
    return not content(part).isdisjoint(ELIMINATIONS)


def is_a_case(part: str) -> bool:
    """An alternative to the others: `Downside`, `High`, `v2`."""
    words = content(part)
    return bool(words & CASES) or all(word in VERSIONS or _VERSION.fullmatch(word) for word in words)


def is_subtotal(part: str) -> bool:
    return part == BEFORE_ELIMINATIONS or not content(part).isdisjoint(SUBTOTALS)


def _accounts(parts: dict[Line, str]) -> list[list[AmountByPart]]:
    """Each in the periods that three parts or more have, as one of two may well be as large as the other."""
    found: dict[object, dict[object, AmountByPart]] = defaultdict(lambda: defaultdict(dict))
    for line, part in parts.items():
        name = frozenset() if line.row and line.row.is_period else line.name
        account = name, (line.heading | line.column) - content(part)
        for period, figure in line.figures.items():
            if part and figure.value and figure.unit.kind not in PERCENTAGES:
                found[account][period, figure.week].setdefault(part, figure.value)
    accounts = ([amounts for amounts in own.values() if len(amounts) > 2] for own in found.values())
    return list(filter(None, accounts))


def _share_kept(part: str, amounts: AmountByPart, with_eliminations: bool) -> float:
    """The part over the sum of the others."""
    others = (one for one in amounts if one != part and not is_subtotal(one))
    summed = sum(amounts[one] for one in others if with_eliminations or not is_elimination(one))
    return amounts[part] / summed if summed else math.inf


def _is_called_the_group(part: str, parts: dict[Line, str]) -> bool:
    """By its name, by its titles, or by a row of eliminations that no other part has."""

    def tells(line: Line) -> bool:
        return bool(line.name & ELIMINATIONS or (line.title | line.caption) & content("consolidated"))

    return bool(content(part) & GROUPS) or {own for line, own in parts.items() if tells(line)} == {part}


def _summed_accounts(part: str, accounts: list[list[AmountByPart]], with_eliminations: bool) -> int:
    """In how many the part is always the sum of the others. One round number may be so by chance."""
    summed = [
        own
        for own in accounts
        if all(part in one and abs(_share_kept(part, one, with_eliminations) - 1) < _ROUNDING for one in own)
    ]
    return len(summed) if len({one[part] for own in summed for one in own}) > 1 else 0


def _by_amounts(parts: dict[Line, str], has_a_whole: bool) -> dict[str, str]:
    """Trade within a group touches only some accounts, so the others still add up."""
    accounts = _accounts(parts)
    amounts = [one for own in accounts for one in own]
    largest = Counter(max(one, key=lambda part: abs(one[part])) for one in amounts)
    for part, count in largest.most_common(2):
        own = [one for one in amounts if part in one]
        if is_a_case(part) or part == BEFORE_ELIMINATIONS or 2 * count < len(own):
            continue
        after, before = (_summed_accounts(part, accounts, flag) for flag in (True, False))
        if before > after and 2 * before > len(accounts):
            return {part: BEFORE_ELIMINATIONS}
        is_near = 2 * sum(_LEAST_KEPT < _share_kept(part, one, True) < _MOST_KEPT for one in own) > len(own)
        is_the_group = is_near and (4 * after >= len(accounts) or _is_called_the_group(part, parts))
        if after == len(accounts) or (is_the_group and not has_a_whole):
            return {part: ""}
    return {}


def _by_names(names: Iterable[str]) -> dict[str, str]:
    """In `Total | Eliminations | Group`, only the last is the whole."""
    names = list(names)
    wholes = [name for name in names if name and not content(name) - WHOLES - NEUTRAL - SUBTOTALS]
    last = max((n for n, name in enumerate(names) if is_elimination(name)), default=-1)
    whole = next((name for name in wholes if content(name) & GROUPS), None)
    return {
        name: BEFORE_ELIMINATIONS if names.index(name) < last and whole not in (None, name) else ""
        for name in wholes
    }


def with_wholes(parts: dict[Line, str]) -> dict[Line, str]:
    """The whole has no name, whatever its sheet or its column is called."""
    renamed = _by_names(dict.fromkeys(parts.values()))
    parts = {line: renamed.get(part, part) for line, part in parts.items()}
    renamed = _by_amounts(parts, has_a_whole="" in renamed.values())
    return {line: renamed.get(part, part) for line, part in parts.items()}


def are_alternatives(accounts: list[AmountByPart]) -> bool:
    """Two businesses seldom have the same figure, and two versions of one often do."""
    compared = [list(filter(None, amounts.values())) for amounts in accounts]
    return 2 * sum(len(set(values)) < len(values) for values in compared) > len(compared)


def may_hold_the_others(values: list[float]) -> bool:
    """Whether the largest of some parts' values is about what the others would come to as a group."""
    *others, largest = sorted(map(abs, values))
    return len(others) > 1 and _USUALLY_KEPT * sum(others) < largest < _MOST_KEPT * sum(others)
