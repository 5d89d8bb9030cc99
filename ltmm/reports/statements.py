"""Which tables are the company's own primary statements."""

import re
from functools import lru_cache

from ltmm.reports.figures import Statement, Table

_OF = r"statements? of (?:consolidated |condensed |combined )*"
_NAMES = {
    Statement.CASH_FLOW: rf"{_OF}cash flows?|cash flows? statements?|^cash flows?",
    Statement.BALANCE_SHEET: rf"balance sheets?|{_OF}financial (?:position|condition)",
    Statement.EQUITY: rf"{_OF}[\w'’,() -]{{0,90}}(?:equity|deficit|investment)|equity statements?",
    Statement.COMPREHENSIVE_INCOME: rf"{_OF}(?:other )?comprehensive[\w ()/]+"
    r"|comprehensive income statements?",
    Statement.INCOME: rf"{_OF}(?:net |results of )?\(?(?:income|operations|earnings|loss|profit or loss)"
    r"[\w ()/]*|(?:income|earnings) statements?|consolidated results of operations"
    r"|profit (?:and|&) loss(?: account| statement)?|p ?& ?l",
}
# A company's name may stand before a title and after it.
_START = r"(?:^|(?<=[.:–—-] )|(?=consolidated |condensed )|(?<=subsidiaries ))"
_QUALIFIERS = r"(?:(?:condensed|consolidated|combined|interim|unaudited|group|company|u\.s\.|gaap) )*"
_END = r"(?: [\w&., ]{1,60}(?:subsidiaries|\binc|corporation|\bplc))?\W*$"
_TITLES = {kind: re.compile(rf"{_START}{_QUALIFIERS}(?:{name}){_END}") for kind, name in _NAMES.items()}
_SHEET_NAMES = dict.fromkeys(("IS", "PL", "PNL"), Statement.INCOME)
_SHEET_NAMES |= {"BS": Statement.BALANCE_SHEET, "CF": Statement.CASH_FLOW, "CFS": Statement.CASH_FLOW}
_SHEET_NAMES |= dict.fromkeys(("SOFP", "FINANCIALPOSITION", "BALSHEET"), Statement.BALANCE_SHEET)
_MIGHT_BE_TITLE = re.compile(r"(?i)statement|sheet|loss|flow|&|results")
_LONGEST_TITLE = 200
_ADDITIONS = re.compile(
    r"\((?!loss|deficit|income|earnings|parent)[^)]*\)?|\b(?:fy ?)?\d{4}\b|\b(?:for (?:the|each)|as (?:of|at)"
    r"|at \w+ \d+|(?:fiscal )?(?:years?|\w+ months) ended"
    r"|in (?:thousands|millions)|unaudited$|continued|usd)\b.*"
)
_PROSE = re.compile(r".\b(?:the|our|in|to|on)\b(?! (?:\S+ )?(?:\w+holders|share|equity|redeemable))")
_NOT_THE_COMPANYS = re.compile(
    r"(?i)\b(?:parent|guarantor|consolidating|summari[sz]ed|selected|supplementa\w+|pro forma|investee"
    r"|segment|schedule i|registrant|percent\w*|reconciliation|non-gaap|restatement|discontinued"
    r"|information|data"
    r"|variable interest|effects? o[fn]|impact|location|recognized|included|reported|classification)\b"
)
_FORMAL = re.compile(r"(?i)statement|sheet")
_OF_THE_GROUP, _OF_THE_PARENT = re.compile(r"(?i)consolidated|group"), re.compile(r"(?i)company (?:bal|stat)")
_REVENUE = re.compile(r"(?i)\b(?:revenues?|sales|turnover)\b")
# How far apart two of a filing's statements may be.
_MOST_TABLES_APART = 4
_MOST_PAGES_APART = 2
_ENOUGH_KINDS = 4


@lru_cache(maxsize=2**12)
def titled_statement(text: str) -> Statement | None:
    """The statement that a line is the title of."""
    if len(text) > _LONGEST_TITLE or not _MIGHT_BE_TITLE.search(text):
        return None
    title = " ".join(_ADDITIONS.sub("", text.lower()).split())
    if _PROSE.search(title) or _NOT_THE_COMPANYS.search(title):
        return None
    return next((statement for statement, pattern in _TITLES.items() if pattern.search(title)), None)


def sheet_statement(name: str, is_first: bool) -> Statement | None:
    """The statement that a sheet's name abbreviates or, for its first table, spells out."""
    abbreviated = _SHEET_NAMES.get(re.sub(r"[\W\d_]", "", name.upper()))
    return abbreviated or (titled_statement(name) if is_first else None)


def _is_common_size(table: Table) -> bool:
    amounts = [amount for amount in table.rows[0].amounts if amount]
    return bool(amounts) and all(amount.percent for amount in amounts)


def _runs(tables: list[Table]) -> list[list[Table]]:
    """Neighbouring statements. One that comes again for the same periods starts another company's."""
    runs: list[list[Table]] = []
    seen: set[tuple[str, ...]] = set()
    for table in tables:
        last = runs[-1][-1] if runs else None
        is_near = (
            last
            and table.number - last.number <= _MOST_TABLES_APART
            and (table.page or 0) - (last.page or 0) <= _MOST_PAGES_APART
        )
        identity = (str(table.statement), table.rows[0].name, *table.header[1:])
        if not is_near or (identity in seen and last and last.statement is not table.statement):
            runs.append([])
            seen = set()
        runs[-1].append(table)
        seen.add(identity)
    return runs


def settle_statements(tables: list[Table]) -> None:
    """Of the tables that have a statement's title, keep the mark only on the company's own.

    A filing prints its statements together. So where titles recur, the first run of neighbours with most
    kinds of statement is the real one, and the others are summaries, or those of a parent or an investee.
    """
    formal = {table.statement for table in tables if _FORMAL.search(table.title)}
    of_the_group = {table.statement for table in tables if _OF_THE_GROUP.search(table.title)}
    for table in tables:
        if table.statement in of_the_group and _OF_THE_PARENT.match(table.title):
            table.statement = None
        only_discusses = table.statement in formal and not _FORMAL.search(table.title) and not table.sheet
        if table.statement and (only_discusses or _is_common_size(table)):
            table.statement = None
    titled = [table for table in tables if table.statement]
    if not titled or titled[0].sheet:
        return
    runs = _runs(titled)
    best = max(runs, key=lambda run: min(len({table.statement for table in run}), _ENOUGH_KINDS))
    for table in best:
        # One statement may run from revenue to comprehensive income.
        if table.statement is Statement.COMPREHENSIVE_INCOME and _REVENUE.search(table.rows[0].name):
            table.statement = Statement.INCOME
        if len(best) > 1:
            table.headings = (table.title,)  # Not those of the auditor's report before it.
    kinds = {table.statement for table in best}
    for table in titled:
        if table.statement in kinds and table not in best:
            table.statement = None
