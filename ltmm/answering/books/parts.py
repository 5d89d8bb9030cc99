"""The entities, departments or cases for which a workbook repeats the same accounts."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence, Set
from typing import NamedTuple

from ltmm.answering.books.words import COSTS, COSTS_OF_A_TEAM, INCOME, PROFITS, with_it_spelt_out
from ltmm.answering.finder.lines import Line, Stems, content
from ltmm.quantities.periods import Period
from ltmm.quantities.phrases import without_periods
from ltmm.reports.books.scenarios import Scenario, split_scenario
from ltmm.reports.figures import Table

SCENARIO_WORDS = content(" ".join(Scenario))
_COST_CENTRE = re.compile(r"(?i)\b(?:cost|profit) cent(?:re|er)\b:? ?")
_TOTAL = content("total")
# Blocks that share so much of their accounts and of their periods are the same statement of two parts.
_SHARED, _LEAST_ACCOUNTS = 0.5, 2
_LEAST_ACCOUNTS_UNDER_A_HEADING = 2
# Two cases of one plan may differ in only a few accounts.
_REPEATED = 0.85


class _Block(NamedTuple):
    """A table, or the rows under one of its outermost headings."""

    lines: list[Line]
    labels: tuple[str, ...]
    """What may be its name, the likeliest first."""
    accounts: set[Stems]
    slots: set[tuple[Period | None, Stems]]
    """The periods and scenarios that it has figures for."""
    values: dict[Hashable, float]


def _plain(label: str) -> str:
    return with_it_spelt_out(_COST_CENTRE.sub("", without_periods(split_scenario(label)[1])).strip(" -–:,_"))


def _account(line: Line) -> Stems:
    """`Total Marketing` under its heading is the same account as `Total Sales` under its own."""
    if line.row and line.row.is_period:
        return line.column
    return (line.name - line.heading if line.name >= _TOTAL else line.name) | line.column


def _block(lines: list[Line], labels: Sequence[str]) -> _Block:
    return _Block(
        lines,
        tuple(map(_plain, labels)),
        {_account(line) - SCENARIO_WORDS for line in lines},
        {(period, line.column & SCENARIO_WORDS) for line in lines for period in line.figures},
        {
            (_account(line) - SCENARIO_WORDS, period, one.week): one.value
            for line in lines
            for period, one in line.figures.items()
            if one.value
        },
    )


def _overlap(one: Set[Hashable], other: Set[Hashable]) -> float:
    return len(one & other) / max(len(one), len(other))


def _are_parallel(one: _Block, other: _Block, least: int) -> bool:
    """A summary or a copy has the same accounts too, but it repeats their values."""
    is_alike = (
        _overlap(one.accounts, other.accounts) >= _SHARED and len(one.accounts & other.accounts) >= least
    )
    common = one.values.keys() & other.values.keys()
    is_a_copy = sum(one.values[key] == other.values[key] for key in common) > _REPEATED * len(common)
    return is_alike and _overlap(one.slots, other.slots) >= _SHARED and not is_a_copy


def _names(blocks: list[_Block], least: int) -> set[str]:
    """For each two blocks of the same accounts and periods, the first labels in which they differ."""
    found: set[str] = set()
    for number, one in enumerate(blocks):
        other = next((other for other in blocks[:number] if _are_parallel(one, other, least)), None)
        pairs = zip(one.labels, other.labels, strict=True) if other else ()
        found.update(next((pair for pair in pairs if len(set(map(content, pair)) - {frozenset()}) > 1), ()))
    return found


def _named(blocks: list[_Block], least: int) -> dict[Line, str]:
    """A budget's sheet is of the same part as the actuals' sheet of that name."""
    names = {content(name): name for name in sorted(_names(blocks, least))}
    parts: dict[Line, str] = {}
    for block in blocks:
        if own := next((names[words] for words in map(content, block.labels) if words in names), None):
            parts |= dict.fromkeys(block.lines, own)
    return parts


def parts_of_lines(tables: dict[Table, list[Line]]) -> dict[Line, str]:
    """The name of each line's part, if its sheet, its table or its heading is one of several alike."""
    blocks = [
        _block(lines, [table.sheet, table.header[0], "".join(table.headings[-1:]), table.title])
        for table, lines in tables.items()
    ]
    parts = _named(blocks, _LEAST_ACCOUNTS)
    for lines in tables.values():
        by_heading = defaultdict(list)
        for line in lines:
            if line.row and line.row.headings:
                by_heading[line.row.headings[0]].append(line)
        headed = [
            _block(own, [heading]) for heading, own in by_heading.items() if not _is_a_section(heading, own)
        ]
        parts |= _named(headed, _LEAST_ACCOUNTS_UNDER_A_HEADING)
    return parts


def _is_a_section(heading: str, lines: list[Line]) -> bool:
    """`Revenue` and `Cost of sales` may both list the products. A cost centre or a team is no section."""
    words = content(heading)
    is_a_team = words.isdisjoint(COSTS | PROFITS) and any(line.name & COSTS_OF_A_TEAM for line in lines)
    return bool(words & (COSTS | INCOME | PROFITS)) and not (is_a_team or _COST_CENTRE.search(heading))
