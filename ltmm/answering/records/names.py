"""What the name of a column, an account or a metric says of its numbers."""

from ltmm.answering.language.glossary import Glossary, Term
from ltmm.answering.language.words import tokens
from ltmm.answering.records.columns import currency_in, without_unit
from ltmm.answering.records.words import FLOWS, HEADERS, VALUES, key
from ltmm.quantities.units import Kind, Unit, scale_of
from ltmm.reports.figures import Statement


def term_of(name: str, glossary: Glossary) -> Term | None:
    """What a header or a value names: `Ending cash` is cash."""
    found = [token for token in without_unit(name) if token[0].isalnum()]
    plain = [token for token in found if key(token) not in HEADERS["closing"] and token != "percent"]
    for words in found, plain:
        if whole := [one for one in glossary.occurrences(words) if one.end - one.start == len(words)]:
            return whole[0].term
    return None


def is_stock(name: str, glossary: Glossary) -> bool:
    """Whether it is a level at a date, which does not add up over time."""
    term = term_of(name, glossary)
    is_named = HEADERS["stock"].within(key(name)) and not HEADERS["movement"].within(key(name))
    return is_named or bool(term and (term.statement == Statement.BALANCE_SHEET or term.kind == Kind.COUNT))


def is_of_the_balance_sheet(account: str) -> bool:
    """`Bank` is, and `Bank charges` are not."""
    found = key(account)
    return VALUES["balance sheet"].within(found) and not VALUES["charge"].within(found)


def is_of_side(name: str, direction: str, glossary: Glossary) -> bool:
    """Whether an account or a line, by its name, is income, or else an expense."""
    found, term = key(name), term_of(name, glossary)
    if is_of_the_balance_sheet(name) or is_stock(name, glossary):
        return False
    if term and (term.is_metric or term.sign == "profit"):
        return False
    is_cost = FLOWS["out"]["firm"].within(found) or HEADERS["tax"].within(found)
    is_income = FLOWS["in"]["firm"].within(found) and not is_cost and not (term and term.sign == "cost")
    return is_income == (direction == "in") and "total" not in found


def unit_named(text: str) -> Unit:
    """A value of a column of units: `EUR m`, `%`, `employees`."""
    found = tokens(text)
    scale = 1000 if "000" in text else max((scale_of(token) for token in found), default=1)
    if "percent" in found:
        return Unit(Kind.PERCENT)
    currency = currency_in(text) or (text if len(text) == 3 and text.isupper() and text != "FTE" else "")
    return Unit(Kind.MONEY, currency, scale) if currency else Unit(Kind.COUNT, scale=scale)
