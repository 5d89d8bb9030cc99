"""The lists of `words.yaml`, as stems."""

from pathlib import Path

import yaml

from ltmm.answering.language.words import ORDINARY, stems, stems_of

_LISTS = yaml.load(Path(__file__).with_name("words.yaml").read_bytes(), yaml.CSafeLoader)


def _listed(name: str) -> frozenset[str]:
    return frozenset(stems_of(_LISTS[name]))


EVERYDAY = frozenset(stems(ORDINARY))
LEVELS = _listed("levels")
COUNTED_LEVELS = _listed("counted_levels")
BALANCES = _listed("balances")
STOCKS = _listed("stocks")
RECURRING = _listed("recurring")
OPENINGS = _listed("openings")
FLOWS = _listed("flows")
EVENTS = _listed("events")
MOVEMENTS = _listed("movements")
PAYING = _listed("paying")
RATES = _listed("rates")
COSTS = _listed("costs")
SECTIONS_OF_COSTS = _listed("sections_of_costs")
COSTS_OF_A_TEAM = _listed("costs_of_a_team")
UNWELCOME = _listed("unwelcome")
USUAL_COSTS = _listed("usual_costs")
INCOME = _listed("income")
PROFITS = _listed("profits")
NEGATING = _listed("negating")
MEASURING = _listed("measuring")
NO_BUSINESSES = _listed("no_businesses")
HEADS_OF_PARTS = _listed("heads_of_parts")
CHARGES = _listed("charges")
VOLUMES = _listed("volumes")
TITLES_OF_LEVELS = _listed("titles_of_levels")
REVISED = _listed("revised")
SORTS_OF_INCOME = _listed("sorts_of_income")
NOT_ALL_INCOME = _listed("not_all_income")
PLANNING = _listed("planning")
SUBSETS = _listed("subsets")
OWING = _listed("owing")
DEEDS = _listed("deeds")
BUYERS = _listed("buyers")
IDLE = _listed("idle")
WHOLES = _listed("wholes")
GROUPS = _listed("groups")
SUBTOTALS = _listed("subtotals")
ELIMINATIONS = _listed("eliminations")
UNASSIGNED = _listed("unassigned")
CASES = _listed("cases")
VERSIONS = _listed("versions")
SORTS_OF_PARTS = _listed("sorts_of_parts")
RARE_SORTS_OF_PARTS = _listed("rare_sorts_of_parts")
SORTS_OF_ACCOUNTS = _listed("sorts_of_accounts")
PARTICIPLES: dict[str, str] = _LISTS["participles"]
CURRENCY_NAMES: dict[str, str] = _LISTS["currency_names"]
WORDINGS: dict[str, str] = _LISTS["wordings"]
ABBREVIATIONS: dict[str, str] = _LISTS["abbreviations"]
SYNONYMS = [[way.strip() for way in line.split(",")] for line in _LISTS["synonyms"]]
SYNONYMS += [list(pair) for pair in ABBREVIATIONS.items()]


def with_it_spelt_out(name: str) -> str:
    """The department's initials are a pronoun, which no name is matched by."""
    return "Information technology (IT)" if name.strip() == "IT" else name
