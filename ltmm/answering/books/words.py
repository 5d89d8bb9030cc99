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
