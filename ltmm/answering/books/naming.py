"""The account, the scenario and the part of each line of a workbook, by its row, column and block."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ltmm.answering.books.parts import SCENARIO_WORDS, parts_of_lines
from ltmm.answering.books.wholes import with_wholes
from ltmm.answering.books.words import COSTS, INCOME, PROFITS, SORTS_OF_ACCOUNTS, SORTS_OF_PARTS, WHOLES
from ltmm.answering.finder.lines import Line, content
from ltmm.answering.language.words import NEUTRAL
from ltmm.reports.books.scenarios import Scenario, is_only_scenarios, split_scenario, without_scenarios
from ltmm.reports.figures import Table

_SCENARIOS = frozenset(Scenario)
_TOTAL, _CASH = content("total"), content("cash")
_BALANCES = {
    "Opening": re.compile(
        r"(?i)\b(?:(?:opening|beginning) balance|balance (?:b/?f(?:wd)?|brought forward))\b"
    ),
    "Closing": re.compile(r"(?i)\b(?:(?:closing|ending) balance|balance (?:c/?f(?:wd)?|carried forward))\b"),
}


_MOVEMENTS = {"receipts": re.compile(r"(?i)\bcash in\b"), "payments": re.compile(r"(?i)\bcash out\b")}


class Naming(NamedTuple):
    label: str
    scenario: Scenario
    part: str


def as_cash(text: str) -> str:
    """In a cash flow, `Balance c/f` is the closing cash."""
    for word, wording in _BALANCES.items():
        text = wording.sub(f"{word} cash", text)
    return text


def as_movement(text: str) -> str:
    """`Total cash in` has no word but `cash` to tell it from the balance."""
    for word, wording in _MOVEMENTS.items():
        text = wording.sub(word, text)
    return text


def _column(line: Line) -> str:
    return " ".join(one for one in line.first.qualifiers if one not in _SCENARIOS)


def _has_parts_down(table: Table, lines: list[Line]) -> bool:
    """As `Project | Revenue | Cost` has."""
    corner, columns = content(table.header[0]), {content(_column(line)) for line in lines}
    measures = [column for column in columns if column & (COSTS | INCOME | PROFITS)]
    return (
        bool(corner & SORTS_OF_PARTS)
        and not corner & SORTS_OF_ACCOUNTS
        and len(columns) < 2 * len(measures) > 2
    )


def _account_and_part(line: Line, has_parts_down: bool) -> tuple[str, str]:
    """Where the rows are accounts, a column that is no period and no scenario is a part."""
    assert line.row
    if has_parts_down and not line.row.is_period:
        return _column(line), line.label
    if line.row.is_period or not (line.name - NEUTRAL or line.row.is_total):
        return _column(line) or line.label, ""
    return line.label, _column(line)


def _with_scenario(line: Line, label: str, accounts: set[str]) -> tuple[str, Scenario]:
    """A row such as `Sales target` is the budget of another."""
    scenario = next((one for one in reversed(Scenario) if one in line.first.qualifiers), None)
    named, rest = split_scenario(label, accounts)
    if named and scenario in (None, named) and rest.lower() in accounts:
        return rest, named
    if scenario and is_only_scenarios(label) and content(label) & _TOTAL:
        label = without_scenarios(label)
    return label, scenario or Scenario.ACTUAL


def _of_table(table: Table, lines: list[Line], of_blocks: dict[Line, str]) -> Iterator[Naming]:
    accounts = {text.lower() for line in lines for text in (line.label, *line.first.qualifiers)}
    # `Revenue budget` and `Revenue actual` are of one account, though no row is plain `Revenue`.
    rests = Counter(split_scenario(label)[1] for label in accounts)
    accounts.update(rest for rest, count in rests.items() if count > 1 and rest)
    has_parts_down = _has_parts_down(table, lines)
    is_of_cash = any((line.title | line.caption) & _CASH for line in lines)
    for line in lines:
        label, own_part = _account_and_part(line, has_parts_down)
        label, scenario = _with_scenario(line, " ".join(label.split()), accounts)
        of_block = of_blocks.get(line, "")
        part = f"{of_block} {own_part}".strip() if content(own_part) - WHOLES or not of_block else of_block
        # As `Total Head Office` is under `900 Head Office`.
        if of_block and content(of_block) <= line.heading and content(label) - content(of_block) == _TOTAL:
            label = "Total"
        if is_of_cash and any(wording.fullmatch(label) for wording in _BALANCES.values()):
            label = as_cash(label)
        if label.lower().endswith((" in", " out")):
            label = as_movement(label)
        yield Naming(label, scenario, part if content(part) - SCENARIO_WORDS else "")


def name_lines(tables: dict[Table, list[Line]]) -> dict[Line, Naming]:
    of_blocks = parts_of_lines(tables)
    named = {
        line: naming
        for table, lines in tables.items()
        for line, naming in zip(lines, _of_table(table, lines, of_blocks), strict=True)
    }
    parts = with_wholes({line: naming.part for line, naming in named.items()})
    return {line: naming._replace(part=parts[line]) for line, naming in named.items()}
