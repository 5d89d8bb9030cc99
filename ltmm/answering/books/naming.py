"""The account, the scenario and the part of each line of a workbook, by its row, column and block."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ltmm.answering.books.parts import SCENARIO_WORDS, parts_of_lines
from ltmm.answering.books.wholes import with_wholes
from ltmm.answering.books.words import (
    BALANCES,
    COSTS,
    COSTS_OF_A_TEAM,
    HEADS_OF_PARTS,
    INCOME,
    MEASURING,
    PROFITS,
    REVISED,
    SORTS_OF_ACCOUNTS,
    SORTS_OF_PARTS,
    VOLUMES,
    WHOLES,
    with_it_spelt_out,
)
from ltmm.answering.finder.lines import Line, content
from ltmm.answering.language.glossary import standard_glossary
from ltmm.answering.language.words import NEUTRAL
from ltmm.quantities.periods import Period
from ltmm.reports.books.labels import without_earlier_time
from ltmm.reports.books.scenarios import Scenario, is_only_scenarios, split_scenario, without_scenarios
from ltmm.reports.figures import Table
from ltmm.reports.wording import without_units

_SCENARIOS = frozenset(Scenario)
_ANY_ROW = content("description particulars details metric measure kpi code name")
_TOTAL, _ALL, _CASH = content("total"), content("all"), content("cash")
_BALANCES = {
    "Opening": re.compile(
        r"(?i)\b(?:(?:opening|beginning) balance|balance (?:b/?f(?:wd)?|brought forward))\b"
    ),
    "Closing": re.compile(r"(?i)\b(?:(?:closing|ending) balance|balance (?:c/?f(?:wd)?|carried forward))\b"),
}

_ASIDE = re.compile(r" ?\([^()]*\)")
# `Stock at cost` is no cost.
_AT_COST = re.compile(r"(?i),? at cost$")
_ENUMERATOR = re.compile(r"^\(?(?:[A-Za-z]|[IVX]+|\d+)[.)] +")
_MOVEMENTS = {"receipts": re.compile(r"(?i)\bcash in\b"), "payments": re.compile(r"(?i)\bcash out\b")}


class Naming(NamedTuple):
    label: str
    scenario: Scenario
    part: str
    band: str = ""


def as_balance(text: str, of_cash: bool) -> str:
    """`Balance c/f` is the closing balance, and in a cash flow the closing cash."""
    for word, wording in _BALANCES.items():
        text = wording.sub(f"{word} {'cash' if of_cash else 'balance'}", text)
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
    measures = [column for column in columns if column & (COSTS | INCOME | PROFITS | VOLUMES)]
    has_accounts_down = any(line.name & (COSTS | INCOME | PROFITS | BALANCES) for line in lines)
    if corner & SORTS_OF_ACCOUNTS:
        sorts = (any(column & sort for column in columns) for sort in (COSTS, INCOME, PROFITS))
        return sum(sorts) > 1 and not (
            has_accounts_down or any(line.name & COSTS_OF_A_TEAM for line in lines)
        )
    are_mostly_measures = len(measures) > 1 and 2 * len(measures) > len(columns)
    if corner & SORTS_OF_PARTS and are_mostly_measures:
        return True
    if has_accounts_down:
        return False
    if len(measures) > 1 and corner & (SORTS_OF_PARTS | HEADS_OF_PARTS):
        return True
    is_a_sort = corner - NEUTRAL and not corner & (COSTS | INCOME | _ANY_ROW)
    return (
        bool(is_a_sort)
        and not any(standard_glossary().named(line.label) for line in lines)
        and _has_measures_across(lines)
    )


def _has_measures_across(lines: list[Line]) -> bool:
    """Businesses side by side share their units, and their sum is no `Total cost`."""
    named = [line for line in lines if _column(line) and Scenario.VARIANCE not in line.first.qualifiers]
    columns = {content(_column(line)): line.first.unit.kind for line in named}
    units = {kind for column, kind in columns.items() if not column & MEASURING}
    has_a_total = any(column > _TOTAL and column - _TOTAL <= COSTS | INCOME for column in columns)
    return len(columns) > 2 and (has_a_total or len(units) > 1)


def _remarks(lines: list[Line]) -> set[str]:
    """The words over columns that periods and scenarios tell apart anyway: `Q4 (draft)`, `Forecast 8+4`."""
    slots: dict[str, set[tuple[Period | None, frozenset[str]]]] = defaultdict(set)
    for line in lines:
        scenario = _SCENARIOS.intersection(line.first.qualifiers)
        if (
            Scenario.VARIANCE not in scenario
            and not line.first.week
            and not content(_column(line)) & MEASURING
        ):
            slots[_column(line)].update((period, scenario) for period in line.figures)
    counts = Counter(slot for own in slots.values() for slot in own)
    # Of an original budget and a revised one, the later is the budget.
    revised = [column for column in slots if content(column) and content(column) <= REVISED]
    in_force = revised if len(revised) == 1 and slots[revised[0]].isdisjoint(slots.get("", ())) else []
    return {
        column
        for column, own in slots.items()
        if len(slots) > 1 and (column in in_force or all(counts[slot] == 1 and any(slot) for slot in own))
    }


def _account_and_part(line: Line, has_parts_down: bool, remarks: set[str]) -> tuple[str, str]:
    """Where the rows are accounts, a column that is no period and no scenario is a part."""
    assert line.row
    if has_parts_down and not line.row.is_period:
        return _column(line), line.label
    if line.row.is_period or not (
        content(with_it_spelt_out(line.label)) - NEUTRAL or line.name - NEUTRAL or line.row.is_total
    ):
        return _column(line) or line.label, ""
    return line.label, "" if _column(line) in remarks else _column(line)


def _bands(lines: list[Line]) -> dict[str, tuple[str, str]]:
    """For a column whose own header tells it from all the others: that header, and those above it."""
    stacks = {tuple(one for one in line.first.qualifiers if one not in _SCENARIOS) for line in lines}
    counts = Counter(content(stack[-1]) for stack in stacks if stack)
    general = NEUTRAL | MEASURING | VOLUMES | WHOLES
    return {
        " ".join(stack): (stack[-1], " ".join(stack[:-1]))
        for stack in stacks
        if len(stack) > 1 and counts[content(stack[-1])] == 1 and content(stack[-1]) - general
    }


def _with_scenario(line: Line, label: str, accounts: set[str]) -> tuple[str, Scenario]:
    """A row such as `Sales target` is the budget of another."""
    scenario = next((one for one in reversed(Scenario) if one in line.first.qualifiers), None)
    named, rest = split_scenario(label, accounts)
    if named and scenario in (None, named) and rest.lower() in accounts:
        return rest, named
    if (earlier := without_earlier_time(label)) != label and earlier.lower() in accounts:
        return earlier, scenario or Scenario.ACTUAL
    if scenario and is_only_scenarios(label) and content(label) & _TOTAL:
        label = without_scenarios(label)
    return label, scenario or Scenario.ACTUAL


def _of_table(table: Table, lines: list[Line], of_blocks: dict[Line, str]) -> Iterator[Naming]:
    accounts = {text.lower() for line in lines for text in (line.label, *line.first.qualifiers)}
    # `Revenue budget` and `Revenue actual` are of one account, though no row is plain `Revenue`.
    rests = Counter(split_scenario(label)[1] for label in accounts)
    accounts.update(rest for rest, count in rests.items() if count > 1 and rest)
    has_parts_down, remarks = _has_parts_down(table, lines), _remarks(lines)
    bands = _bands(lines)
    is_of_cash = any((line.title | line.caption) & _CASH for line in lines)
    for line in lines:
        label, own_part = map(with_it_spelt_out, _account_and_part(line, has_parts_down, remarks))
        label = _AT_COST.sub("", label)
        label, band = bands.get(label, (label, ""))
        label, scenario = _with_scenario(line, " ".join(label.split()), accounts)
        of_block = of_blocks.get(line, "")
        part = f"{of_block} {own_part}".strip() if content(own_part) - WHOLES or not of_block else of_block
        # As `Total Head Office` is under `900 Head Office`.
        if of_block and content(of_block) <= line.heading and content(label) - content(of_block) == _TOTAL:
            label = "Total"
        if content(label) > _ALL and content(label) - _ALL <= SORTS_OF_PARTS | HEADS_OF_PARTS:
            label = "Total"
        if content(label) == _TOTAL and not of_block and line.heading & (COSTS | INCOME) and line.row:
            label = f"Total {_ENUMERATOR.sub('', line.row.headings[-1])}"
        if any(wording.fullmatch(label) for wording in _BALANCES.values()):
            label = as_balance(label, is_of_cash)
        if label.lower().endswith((" in", " out")):
            label = as_movement(label)
        yield Naming(label, scenario, part if content(part) - SCENARIO_WORDS else "", band)


def _are_measures(of_blocks: dict[Line, str]) -> bool:
    """Whether the blocks are `Net sales` and `EBIT`, each with a row for every part."""
    measures = [name for name in set(of_blocks.values()) if content(name) & (COSTS | INCOME | PROFITS)]
    accounts = INCOME | PROFITS | COSTS_OF_A_TEAM
    has_accounts = any(
        line.name & accounts or line.row.is_period or _column(line) for line in of_blocks if line.row
    )
    return (
        len(measures) > 1
        and any(content(name) & (INCOME | PROFITS) for name in measures)
        and not has_accounts
    )


def name_lines(tables: dict[Table, list[Line]]) -> dict[Line, Naming]:
    of_blocks = parts_of_lines(tables)
    named = {
        line: naming
        for table, lines in tables.items()
        for line, naming in zip(lines, _of_table(table, lines, of_blocks), strict=True)
    }
    if _are_measures(of_blocks):
        for line, measure in of_blocks.items():
            named[line] = Naming(
                _ASIDE.sub("", without_units(measure)).strip(" ,"), named[line].scenario, line.label
            )
    parts = with_wholes({line: naming.part for line, naming in named.items()})
    return {line: naming._replace(part=parts[line]) for line, naming in named.items()}
