"""A document's outline: its page furniture, its headings, and which tables are its primary statements."""

import re
from collections import Counter, defaultdict

from ltmm.reports.figures import Statement, Table
from ltmm.reports.layout import Block, Grid, Paragraph
from ltmm.reports.structure import TABLE_TITLE
from ltmm.reports.wording import stated_units

_MOST_HEADINGS = 4
_EDGE_BLOCKS = 5
_LONGEST_FURNITURE = 130
_LEAST_PAGES = 4
_ALWAYS_FURNITURE = re.compile(
    r"(?i)(?:page |[a-z]{1,2} ?-|- )? ?\d{1,3}(?: -|\.)?|(?:table of )?contents|index"
)
_ASIDE = re.compile(r"(?i)\(.*\)|unaudited|\W*continued\W*|(?:see|the) accompanying .*|see notes? .*")
_OF = r"statements? of (?:consolidated |condensed |combined )*"
_STATEMENTS = {
    Statement.CASH_FLOW: rf"{_OF}cash flows?|cash flows? statements?|^cash flows?",
    Statement.BALANCE_SHEET: rf"balance sheets?|{_OF}financial (?:position|condition)",
    Statement.EQUITY: rf"{_OF}(?:changes in )?[\w'’,() -]{{0,70}}(?:equity|deficit|investment)|equity statements?",
    Statement.COMPREHENSIVE_INCOME: rf"{_OF}(?:other )?comprehensive[\w ()/]+|comprehensive income statements?",
    Statement.INCOME: rf"{_OF}(?:net )?\(?(?:income|operations|earnings|loss|profit or loss)[\w ()/]*"
    r"|(?:income|earnings) statements?|(?:consolidated )results of operations|profit (?:and|&) loss(?: account| statement)?|p ?& ?l",
}
_QUALIFIERS = r"(?:(?:condensed|consolidated|combined|interim|unaudited|group|company|u\.s\. gaap|gaap) )*"
_STATEMENT_TITLES = {
    statement: re.compile(
        rf"(?:^|(?<=[.:–—-] )|(?=consolidated |condensed )|(?<=subsidiaries )){_QUALIFIERS}(?:{title})\W*$"
    )
    for statement, title in _STATEMENTS.items()
}
_TITLE_ENDING = re.compile(
    r"\((?!loss|deficit|income|earnings)[^)]*\)?|\b(?:for (?:the|each)|as (?:of|at)|(?:fiscal )?(?:years?|\w+ months) ended|in (?:thousands|millions)|unaudited|continued|usd)\b.*|\b(?:fy ?)?\d{4}\b"
)
_NOT_THE_COMPANYS = re.compile(
    r"(?i)\b(?:parent|guarantor|consolidating|summari[sz]ed|selected|supplementa\w+|pro forma|investee|segment"
    r"|schedule i|registrant|percent\w*|reconciliation|non-gaap|restatement|discontinued|variable interest"
    r"|effects? o[fn]|impact|location|recognized|amounts|included|reported|classification)\b"
)
_FARTHEST_NEIGHBOUR = 4


def titled_statement(text: str) -> Statement | None:
    """The statement that a line is the title of."""
    if len(text) > 200 or not re.search("(?i)statement|sheet|loss|flow|&|results", text):
        return None
    title = " ".join(_TITLE_ENDING.sub("", text.lower()).split())
    found = next(
        (statement for statement, pattern in _STATEMENT_TITLES.items() if pattern.search(title)), None
    )
    is_prose = re.search(r"\b(?:the|our|in)\b(?! (?:\S+ )?(?:\w+holders|share|equity))", title[1:])
    return None if is_prose or _NOT_THE_COMPANYS.search(title) else found


def is_aside(text: str) -> bool:
    """Whether a line under a title only gives its units or its state."""
    return bool(_ASIDE.fullmatch(text)) or (
        len(text) < 100 and bool(stated_units(text).scale) and not titled_statement(text)
    )


def without_furniture(blocks: list[Block]) -> list[Block]:
    """Drop page numbers, and the lines that recur at the top or bottom of many pages."""
    pages: dict[int, list[int]] = defaultdict(list)
    for position, block in enumerate(blocks):
        if isinstance(block, Paragraph | Grid) and block.page:
            pages[block.page].append(position)
    texts = {}
    for positions in pages.values():
        for edge in positions[:_EDGE_BLOCKS], positions[:-_EDGE_BLOCKS:-1]:
            for position in edge:
                if not (text := _line(blocks[position])):
                    break
                texts[position] = text
    patterns = {position: re.sub(r"\d+", "0", text) for position, text in texts.items()}
    counts = Counter(patterns.values())
    dropped = {
        position
        for position, text in texts.items()
        if _ALWAYS_FURNITURE.fullmatch(text)
        or (counts[patterns[position]] >= _LEAST_PAGES and not _says_something(text))
    }
    return [block for position, block in enumerate(blocks) if position not in dropped]


def _line(block: Block) -> str:
    """The text of a block that is short enough to be furniture."""
    text = block.text if isinstance(block, Paragraph) else ""
    if isinstance(block, Grid) and sum(map(bool, block.rows)) == 1:
        text = " ".join(cell.text for row in block.rows for cell in row)
    return text if len(text) <= _LONGEST_FURNITURE else ""


def _says_something(text: str) -> bool:
    return bool(
        stated_units(text).scale
        or titled_statement(text)
        or text.endswith(":")
        or re.search(r"(?i)\bended\b", text)
    )


class Headings:
    """The headings that are in force. One that looks like an earlier one takes its place."""

    def __init__(self) -> None:
        self._open: list[Paragraph] = []
        self._fresh = 0
        """How many of them have no text under them yet."""
        self.names: tuple[str, ...] = ()

    def add(self, heading: Paragraph) -> None:
        older = self._open[: len(self._open) - self._fresh]
        ranks = [_rank(other) for other in older]
        if heading.style and _rank(heading) in ranks:
            start = len(ranks) - 1 - ranks[::-1].index(_rank(heading))
            del self._open[start : len(older)]
        self._keep([*self._open, heading][-_MOST_HEADINGS:])
        self._fresh = min(self._fresh + 1, _MOST_HEADINGS)

    def end_paragraph(self) -> None:
        self._fresh = 0

    def end_table(self) -> None:
        self._fresh = 0
        self._keep([heading for heading in self._open if heading.style != TABLE_TITLE])

    def _keep(self, headings: list[Paragraph]) -> None:
        self._open = headings
        self.names = tuple(heading.text for heading in headings)


def _rank(heading: Paragraph) -> tuple[str, bool]:
    return heading.style, heading.text.isupper()


def _is_common_size(table: Table) -> bool:
    amounts = [amount for row in table.rows[:3] for amount in row.amounts if amount]
    return bool(amounts) and all(amount.percent for amount in amounts[: len(table.header) - 1])


def settle_statements(tables: list[Table]) -> None:
    """Of the tables that have a statement's title, keep the mark only on the company's own.

    A filing prints its statements together. So where titles recur, the run of neighbouring tables with most kinds
    of statement is the real one, and the others are summaries, or those of a parent or an investee.
    """
    runs: list[list[Table]] = []
    for table in tables:
        if table.statement and _is_common_size(table):
            table.statement = None
        elif table.statement and runs and table.number - runs[-1][-1].number <= _FARTHEST_NEIGHBOUR:
            runs[-1].append(table)
        elif table.statement:
            runs.append([table])
    kinds = [{table.statement for table in run} for run in runs]
    if not runs or any(table.sheet for table in tables):
        return
    best = max(range(len(runs)), key=lambda i: (min(len(kinds[i]), 4), sum(len(t.rows) for t in runs[i])))
    for run in runs[:best] + runs[best + 1 :]:
        for table in run:
            if table.statement in kinds[best]:
                table.statement = None
