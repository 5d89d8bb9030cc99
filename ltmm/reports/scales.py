"""The scale of a table that states none, from the rest of its document."""

import re
from collections import Counter

from ltmm.reports.figures import Document, Sentence, Table
from ltmm.reports.tables import Draft, usual_decimals
from ltmm.reports.wording import Stated, stated_units

_EVERYWHERE = re.compile(
    r"(?i)\b(?:unless|except (?:as|where|when)) (?:\w+ )?(?:otherwise|noted|indicated|stated)|\btabular\b"
    r"|^\W*all (?:\w+ ){0,2}(?:amounts|figures)\b|\b(?:amounts|dollars) in (?:the )?tables\b"
)
# Shorter numbers recur by chance.
_TELLING_DIGITS = 3
_TOO_LONG = 10**8
_LEAST_TABLES_OF_A_FILING = 10


def _telling(table: Table) -> set[str]:
    amounts = (amount for row in table.rows for amount in row.amounts if amount and not amount.percent)
    numbers = (amount.digits.lstrip("-") for amount in amounts if amount.decimals < 2)
    return {number for number in numbers if len(number.replace(".", "").strip("0")) >= _TELLING_DIGITS}


def shows_money(table: Table) -> bool:
    return any(amount and amount.currency for row in table.rows for amount in row.amounts)


def _could_be_scaled(table: Table) -> bool:
    """A table of prices has cents, and one of salaries has too many digits."""
    amounts = [amount for row in table.rows for amount in row.amounts if amount and amount.currency]
    return usual_decimals(table) < 2 and not (
        amounts and all(abs(float(a.digits)) >= _TOO_LONG for a in amounts)
    )


def _general_statement(document: Document) -> Stated:
    """Such as `Amounts are in millions unless otherwise stated`."""
    texts = (item.text for item in document.items if isinstance(item, Sentence))
    found = (
        stated_units(text) for text in texts if "ions" in text or "ands" in text if _EVERYWHERE.search(text)
    )
    return next((stated for stated in found if stated.scale), Stated())


def with_scales(drafts: list[Draft], document: Document) -> list[Draft]:
    """Sheets are left alone, as each may be somebody else's work."""
    scaled = [draft for draft in drafts if draft.stated.scale and not draft.table.sheet]
    scale_of_number = {number: draft.stated.scale for draft in scaled for number in _telling(draft.table)}
    general = _general_statement(document)
    statements = [draft.stated for draft in scaled if draft.table.statement]
    if not general.scale and statements and len(drafts) >= _LEAST_TABLES_OF_A_FILING:
        usual = statements[0]
    else:
        usual = general

    def settled(draft: Draft) -> Draft:
        table, stated = draft.table, draft.stated
        if stated.scale or table.sheet or not _could_be_scaled(table):
            return draft
        numbers = _telling(table)
        votes = Counter(scale_of_number[number] for number in numbers if number in scale_of_number)
        scale, count = votes.most_common(1)[0] if votes else (0, 0)
        if count >= 2 and 3 * count >= len(numbers) and not general.scale:
            return draft._replace(stated=stated.filled_from(usual if scale == usual.scale else Stated(scale)))
        if shows_money(table) or (general.scale and count >= 2):
            return draft._replace(stated=stated.filled_from(usual), borrowed=not count)
        return draft

    return list(map(settled, drafts))
