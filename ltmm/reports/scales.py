"""The scale of a table or sentence that states none, from the rest of its document."""

import math
import re
from collections import Counter

from ltmm.quantities.amounts import Amount
from ltmm.quantities.units import SCALE_WORDS, Kind
from ltmm.reports.figures import Document, Sentence, Table
from ltmm.reports.runs import usual_decimals
from ltmm.reports.tables import Draft
from ltmm.reports.wording import Stated, stated_units

_EVERYWHERE = re.compile(
    r"(?i)\b(?:unless|except (?:as|where|when)) (?:\w+ )?(?:otherwise|noted|indicated|stated)|\btabular\b"
    r"|^\W*all (?:\w+ ){0,2}(?:amounts|figures)\b|\b(?:amounts|dollars) in (?:the )?tables\b"
)
# Shorter numbers recur by chance.
_TELLING_DIGITS = 3
_SHORT_LINE = 100
_LARGEST_MULTIPLE = 3
_LEAST_BARE_AMOUNTS = 30
_ACCOUNT = re.compile(r"(?i)\b(?:revenues?|turnover|profit|ebitda?|assets|liabilities|equity|debt|cash)\b")
_MARKED_NOTE = re.compile(r"\(\w\)")
_INDEXED = re.compile(r"\$100\b(?![.,]\d| [mb]illion)")
LEAST_TABLES_OF_A_FILING = 10
# In a longer document, some sentence has almost any number.
_MOST_ITEMS_OF_AN_EXCERPT = 150
_LEAST_VOTES_OF_PROSE = 3


def telling_numbers(table: Table) -> set[str]:
    amounts = (amount for row in table.rows for amount in row.amounts if amount and not amount.percent)
    numbers = (amount.digits.lstrip("-") for amount in amounts if amount.decimals < 2)
    return {number for number in numbers if len(number.replace(".", "").strip("0")) >= _TELLING_DIGITS}


def printed_currency(table: Table) -> str:
    return next((a.currency for row in table.rows for a in row.amounts if a and a.currency), "")


def _largest(table: Table) -> float:
    """Of the amounts in the columns that show a currency."""
    columns = zip(*(row.amounts for row in table.rows), strict=True)
    money = (column for column in columns if any(amount and amount.currency for amount in column))
    return max((abs(float(amount.digits)) for column in money for amount in column if amount), default=0)


def general_statement(sentences: list[Sentence]) -> Stated:
    """Such as `Amounts are in millions unless otherwise stated`."""
    texts = (sentence.text for sentence in sentences)
    # The first test is only for speed.
    texts = (text for text in texts if len(text) < _SHORT_LINE or "ions" in text or "ands" in text)
    found = (stated_units(text) for text in texts if _EVERYWHERE.search(text))
    return next((stated for stated in found if stated.scale), Stated())


def _usual(drafts: list[Draft], document: Document) -> Stated:
    """What the document says of all its tables, or else what a filing's first statement says."""
    general = general_statement(document.sentences)
    if general.scale or len(drafts) < LEAST_TABLES_OF_A_FILING:
        return general
    return next(
        (d.stated for d in drafts if d.stated.scale and d.table.statement and not d.table.sheet), general
    )


def _scale_in_prose(table: Table, quoted: list[Amount]) -> int:
    """The scale at which the text repeats a table's amounts, as `$73.3 million` does 73,260 thousand."""
    amounts = (amount for row in table.rows for amount in row.amounts if amount and not amount.percent)
    sizes = {abs(float(amount.digits)) for amount in amounts if amount.scale == 1}
    votes: Counter[int] = Counter()
    for amount in quoted:
        size, rounding = abs(amount.times(amount.scale)), amount.scale / 10**amount.decimals / 2
        # An amount of few digits may be there by chance, and so counts for less.
        weight = min(len(amount.digits.replace(".", "").strip("-0")), _TELLING_DIGITS) - 1
        for scale in (1, *SCALE_WORDS):
            votes[scale] += weight * any(abs(printed * scale - size) <= rounding for printed in sizes)
    (scale, most), (_, next_most) = votes.most_common(2) if votes else [(0, 0)] * 2
    return scale if most >= _LEAST_VOTES_OF_PROSE and most > 2 * next_most else 0


def _quoted_money(document: Document) -> list[Amount]:
    """The amounts of money that a short document's sentences give with a scale."""
    if len(document.items) > _MOST_ITEMS_OF_AN_EXCERPT:
        return []
    amounts = (amount for sentence in document.sentences for *_, amount in sentence.amounts)
    return list(dict.fromkeys(amount for amount in amounts if amount.currency and amount.scale > 1))


def with_scales(drafts: list[Draft], document: Document) -> list[Draft]:
    """Sheets are left alone, as each may be somebody else's work."""
    scaled = [draft for draft in drafts if draft.stated.scale and not draft.table.sheet]
    scaled.sort(key=lambda draft: bool(draft.table.statement))  # So that the statements have the last word.
    scale_of_number = {
        number: draft.stated.scale for draft in scaled for number in telling_numbers(draft.table)
    }
    usual = _usual(drafts, document)
    sizes = [_largest(draft.table) * draft.stated.scale for draft in scaled if draft.table.statement]
    # Salaries in dollars would be far more than anything in the statements.
    too_large = _LARGEST_MULTIPLE * max(filter(None, sizes), default=math.inf)
    quoted = _quoted_money(document)

    def settled(draft: Draft) -> Draft:
        table, stated = draft.table, draft.stated
        if stated.scale or table.sheet or usual_decimals(table) >= 2 or _INDEXED.search(table.caption):
            return draft
        numbers = telling_numbers(table)
        votes = Counter(scale_of_number[number] for number in numbers if number in scale_of_number)
        scale, count = votes.most_common(1)[0] if votes else (0, 0)
        if count >= 2 and scale == usual.scale and (printed_currency(table) or 3 * count >= len(numbers)):
            return draft._replace(stated=stated.filled_from(usual))
        if count >= 2 and 2 * count > len(numbers) and not (usual.scale and printed_currency(table)):
            return draft._replace(stated=stated.filled_from(Stated(scale)))
        if not usual.scale and (scale := _scale_in_prose(table, quoted)) > 1:
            return draft._replace(stated=stated.filled_from(Stated(scale)), borrowed=True)
        has_accounts = len(drafts) < LEAST_TABLES_OF_A_FILING and any(
            _ACCOUNT.search(row.name) for row in table.rows
        )
        is_money = printed_currency(table) or table.statement or has_accounts
        if is_money and _largest(table) * usual.scale < too_large:
            return draft._replace(stated=stated.filled_from(usual), borrowed=True)
        return draft

    return list(map(settled, drafts))


def scale_prose(drafts: list[Draft], document: Document) -> None:
    """`$3,381` is millions in a table's footnotes, and all through a filing that never writes `million`."""
    money = [
        figure
        for sentence in document.sentences
        for figure in sentence.figures
        if figure.unit.kind is Kind.MONEY
    ]
    bare = sum(figure.unit.scale == 1 for figure in money)
    everywhere = _usual(drafts, document).scale if bare >= max(_LEAST_BARE_AMOUNTS, len(money) / 2) else 0
    table_scales = {draft.table: draft.stated.scale for draft in drafts}
    of_table = 0
    for item in document.items:
        if isinstance(item, Table):
            of_table = table_scales[item]
            continue
        if item.opens and not _MARKED_NOTE.match(item.text):
            of_table = 0
        scale = of_table or everywhere
        if scale and not any(amount.scale > 1 for *_, amount in item.amounts):
            for figure in item.figures:
                if figure.unit.kind is Kind.MONEY and not re.search(r"\.\d\d", figure.text):
                    figure.value = round(figure.value * scale, 2)
                    figure.unit = figure.unit._replace(scale=scale)
