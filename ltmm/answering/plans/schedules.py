"""What falls due in a later year, from a schedule whose rows or columns are named only by their years."""

from ltmm.answering.companies import Company
from ltmm.answering.finder.lines import Line, Stems
from ltmm.answering.language.words import stems_of
from ltmm.answering.plans.plan import Found, Support
from ltmm.answering.plans.scope import AskedPeriods
from ltmm.answering.plans.signs import counted

_FALLING_DUE = frozenset(stems_of("due mature maturing payable fall scheduled"))
_DEBT = frozenset(stems_of("debt borrowings bonds notes principal loans"))
_WHOLE = frozenset(stems_of("total"))
_FOUND_IN_A_SCHEDULE = 0.85


def _has(line: Line, word: str) -> bool:
    """A schedule may call its debt by any name."""
    return any(map(line.has, _DEBT if word in _DEBT else [word]))


def falling_due(words: Stems, periods: AskedPeriods, company: Company) -> Found | None:
    """None unless the words ask what is due in one later year, and one schedule says."""
    [period, *others], index, asked = periods, company.indexes[0], words - _FALLING_DUE
    if others or asked == words or not (period and company.latest and period.year > company.latest.year):
        return None
    lines = [
        line for line in index.rows if period in line.figures and all(_has(line, word) for word in asked)
    ]

    def distance(line: Line) -> int:
        return len((line.name | line.column) - asked - _DEBT - _WHOLE - _FALLING_DUE - index.own_words)

    nearest = [line for line in lines if not distance(line)]
    if not asked or len({line.figures[period].value for line in nearest}) != 1:
        return None
    support = Support((_FOUND_IN_A_SCHEDULE,), frozenset(["from a schedule"]), explained=words)
    return Found([counted(nearest[0], nearest[0].figures[period])], support)
