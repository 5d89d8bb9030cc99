"""The lists of `words.yaml`, as stems."""

from pathlib import Path

import yaml

from ltmm.answering.language.words import stems_of

_LISTS = yaml.load(Path(__file__).with_name("words.yaml").read_bytes(), yaml.CSafeLoader)


def _listed(name: str) -> frozenset[str]:
    return frozenset(stems_of(_LISTS[name]))


LEVELS, OPENINGS, FLOWS, RATES = map(_listed, ("levels", "openings", "flows", "rates"))
COSTS, INCOME, PROFITS = map(_listed, ("costs", "income", "profits"))
IDLE, WHOLES, CASES, RECURRING = map(_listed, ("idle", "wholes", "cases", "recurring"))
SORTS_OF_PARTS, SORTS_OF_ACCOUNTS = map(_listed, ("sorts_of_parts", "sorts_of_accounts"))
BALANCES, SECTIONS_OF_COSTS, RARE_SORTS_OF_PARTS = map(
    _listed, ("balances", "sections_of_costs", "rare_sorts_of_parts")
)
GROUPS, SUBTOTALS, ELIMINATIONS, UNASSIGNED = map(
    _listed, ("groups", "subtotals", "eliminations", "unassigned")
)
STOCKS = _listed("stocks")
SYNONYMS = [[way.strip() for way in line.split(",")] for line in _LISTS["synonyms"]]
COUNTED_LEVELS, COSTS_OF_A_TEAM = map(_listed, ("counted_levels", "costs_of_a_team"))
