"""What a number measures, and the scale that it is printed in."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    MONEY = "money"
    PER_SHARE = "per share"
    PERCENT = "percent"
    POINTS = "points"
    """A difference between percentages."""
    RATIO = "ratio"
    DAYS = "days"
    COUNT = "count"
    """Of shares, people, stores or barrels."""
    NUMBER = "number"
    """Nothing says what it measures."""


class Unit(NamedTuple):
    kind: Kind = Kind.NUMBER
    currency: str = ""
    """A symbol such as `$` or `€` where the currency has a usual one, and else its code."""
    scale: int = 1
    """What a printed 1 stands for: 1,000,000 in a table in millions."""
