"""Whose report a document is, how that company counts its years, and which period it reports on."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache

from ltmm.quantities.periods import Calendar, Period
from ltmm.quantities.phrases import Phrase, phrases
from ltmm.reports.dates import period_phrases
from ltmm.reports.figures import Entity, Figure, Statement, Table
from ltmm.reports.layout import Block, Cover, Grid, Paragraph

_COVER_BLOCKS = 80
_TITLE_LINES = 20
_NAMING_SENTENCES = 300
_LONGEST_NAME = 80
_IS_FILING = re.compile(r"(?i)\b(?:annual|quarterly) report pursuant")
_COMPANY = (
    r"(?:e?[A-Z][\w&.'’-]*,? (?:& |and |of )?){1,6}?"
    r"(?=[A-Z]|plc)(?i:Inc|Incorporated|Corp|Corporation|Company|Co|Ltd|Limited|LLC|plc|N\.V|S\.A|AG|SE|GmbH|Group|Holdings)\b\.?"
    r"(?:,? (?i:Inc|Ltd|plc)\b\.?)?"
)
_EXACT_NAME = re.compile(r"(?i)\(? ?exact name of (?:the )?registrant")
_LISTING = re.compile(r"\((?i:nasdaq|nyse|lse|tsx|asx|amex)[\w ]{0,25}: ?([A-Z]{1,5}(?:\.[A-Z])?)\b")
_TICKER = re.compile(
    r"(?i:common|ordinary|capital) (?i:stock|shares).{0,90}? ([A-Z]{1,5}(?:\.[A-Z])?) "
    r"(?i:the )?(?i:new york|nasdaq|nyse)"
)
_ONLY_A_NAME = re.compile(r"[A-Z][A-Za-z&.,'’-]*(?: [A-Z&][A-Za-z&.,'’-]*){0,5}")
_LEAST_NAMINGS = 3
_FILE_NUMBER = re.compile(r"(?i)^.*file (?:number|no\.?):? ?[\d-]*")
_NOT_THE_FILER = re.compile(
    r"(?i)nasdaq|exchange|^(?:an?|the|our) (?:\w+ )?(?:company|corporation)|reporting|growth|^documents"
)
_REPORTS_ON = re.compile(r"(?i)\bfor the (?:(fiscal year|year)|quarterly period|quarter) ended:? ")
_MOST_SENTENCES = 60
_CELLS_OF_A_TITLE = 3
# Only a year that ends by March can be named after the calendar year before.
_LATEST_NAMED_BY_START = 3
# A year of whole weeks ends between these days, around the turn of a month.
_EARLIEST_END, _LATEST_END = 24, 7
_FISCAL_YEAR = re.compile(r"(?i)\bfiscal (?:year )?(\d{4})\b")
_PLANNED = re.compile(
    r"(?i)\b(?:budget|forecast|plan|outlook|guidance|project\w+|target|maturit\w+)\b|\d\d[efbp]\b"
)


def opening_lines(blocks: list[Block]) -> list[str]:
    lines = []
    for block in blocks[:_COVER_BLOCKS]:
        if isinstance(block, Paragraph):
            lines.append(block.text[:1000])
        elif isinstance(block, Grid):
            # A sheet's header, such as `Mills | Pulp | Group`, is no company's name.
            rows = [
                row
                for row in block.rows[:20]
                if row and not (block.is_sheet and len(row) > _CELLS_OF_A_TITLE)
            ]
            lines += [" ".join(cell.text for cell in row)[:1000] for row in rows]
    return lines


def _name(lines: list[str], texts: list[str]) -> str:
    """By the form's own labels, by a listing, by a title, or else the company that is named most."""
    for above, line, below in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if label := _EXACT_NAME.search(line):
            name = _FILE_NUMBER.sub("", line[: label.start()].strip() or above).strip(" _")
        else:
            name = below if _FILE_NUMBER.fullmatch(line) and _ONLY_A_NAME.fullmatch(below) else ""
        if re.search("[A-Za-z]{2}", name) and len(name) < _LONGEST_NAME:
            return name
    text = " ".join(lines)
    if (listing := _LISTING.search(text)) and (
        listed := re.search(rf"({_COMPANY}),? ?$", text[: listing.start()][-120:])
    ):
        return listed[1]
    titles = (re.match(rf"(?:[\d-]+ )?({_COMPANY})(?=$| [A-Z\d(–—-])", line) for line in lines[:_TITLE_LINES])
    if title := next((match[1] for match in titles if match and not _NOT_THE_FILER.search(match[1])), None):
        return title
    if not _IS_FILING.search(text):
        return ""
    names = Counter(name for text in texts[:_NAMING_SENTENCES] for name in re.findall(rf"\b{_COMPANY}", text))
    common = (name for name, count in names.most_common() if count >= _LEAST_NAMINGS)
    return next((name for name in common if not _NOT_THE_FILER.search(name)), "")


def find_entity(lines: list[str], texts: list[str], cover: Cover | None) -> Entity:
    text = " ".join(lines)
    tickers = tuple(dict.fromkeys(_TICKER.findall(text))) or tuple(_LISTING.findall(text)[:1])
    if cover and cover.name:
        symbols = tuple(symbol for symbol in cover.tickers if re.fullmatch(r"[A-Z]{1,5}(?:\.[A-Z])?", symbol))
        return Entity(cover.name, symbols or tickers)
    return Entity(_name(lines, texts), tickers)


def _cover_phrase(lines: list[str]) -> Phrase | None:
    """The period on the cover of a 10-K or 10-Q."""
    text = " ".join(lines)
    if not _IS_FILING.search(text) or not (match := _REPORTS_ON.search(text)):
        return None
    found = phrases(text[match.end() : match.end() + 30].replace(" ,", ","))
    if not found or not (found[0].month and found[0].year):
        return None
    return found[0]._replace(length=12 if match[1] else 3)


def _month_closed(phrase: Phrase) -> int:
    assert phrase.month
    return (phrase.month - 2) % 12 + 1 if phrase.day and phrase.day <= _LATEST_END else phrase.month


def _last_month(dated: Iterable[Phrase]) -> int | None:
    """Spans of six, nine and twelve months start with the fiscal year."""
    votes: Counter[int] = Counter()
    for phrase in dated:
        into_year = phrase.fiscal_month or (phrase.length if phrase.length in (6, 9, 12) else None)
        if phrase.month and into_year and not phrase.trailing:
            votes[(_month_closed(phrase) - into_year - 1) % 12 + 1] += 1
    return votes.most_common(1)[0][0] if votes else None


def _closing_dates(found: Iterable[Phrase]) -> list[Phrase]:
    return [phrase for phrase in found if phrase.day and not _LATEST_END < phrase.day < _EARLIEST_END]


def _month_of_balances(in_headers: list[Phrase], captions: list[str], texts: list[str]) -> int | None:
    """A balance is set beside that of the last year end, so the same date in two years ends the year."""
    in_prose = [phrase for text in texts[:_MOST_SENTENCES] for phrase in period_phrases(text)]
    in_tables = in_headers + [phrase for caption in captions for phrase in period_phrases(caption)]
    nearest = _closing_dates(in_headers) or _closing_dates(in_tables) or _closing_dates(in_prose)
    months = {_month_closed(date) for date in nearest}
    if len(months) != 1:
        return None
    dates = [date for date in _closing_dates(in_tables + in_prose) if _month_closed(date) in months]
    # A caption's date holds for each of the years under it.
    dates += [phrase for phrase in in_headers if phrase.is_bare_year and _closing_dates(in_tables)]
    is_interim = any(0 < (phrase.length or 0) < 12 for phrase in in_headers + dates)
    return months.pop() if len({date.year for date in dates} - {None}) > 1 and not is_interim else None


def find_calendar(
    lines: list[str], tables: list[Table], texts: list[str], cover: Cover | None
) -> tuple[Calendar, Period | None]:
    """The calendar, and the period if a cover names it."""
    own = _cover_phrase(lines)
    if cover and cover.end and cover.fiscal_month:
        length = 12 if cover.fiscal_month == 12 else 3
        own = Phrase(0, 0, cover.end.year, cover.end.month, cover.end.day, cover.fiscal_month, length)
    headers = [f"{table.header[0]} {header}" for table in tables for header in table.header[1:]]
    in_headers = [phrase for header in headers for phrase in phrases(header)]
    last_month = _last_month([own] if own else [])
    if not last_month:
        telling = [text for text in texts if "ended" in text or "Ended" in text or "ENDED" in text][
            :_MOST_SENTENCES
        ]
        last_month = _last_month(in_headers + [phrase for text in telling for phrase in phrases(text)])
    captions = [table.caption for table in tables]
    calendar = Calendar(last_month or _month_of_balances(in_headers, captions, texts) or 12)
    dates = [phrase for phrase in in_headers if phrase.year and phrase.day]
    dated = [own] if own else [phrase for phrase in dates if phrase.length] or dates
    year = max((calendar.mention(phrase).year or 0 for phrase in dated), default=0)
    if year and calendar.last_month <= _LATEST_NAMED_BY_START:
        # A report speaks most of its own year and the one before, whatever it calls them.
        names = Counter(int(name) for text in texts for name in _FISCAL_YEAR.findall(text))
        names.update(phrase.year for phrase in in_headers if phrase.year and not phrase.month)
        calendar = calendar._replace(named_by_start=names[year - 2] > names[year])
    if not own:
        return calendar, None
    named = calendar.mention(own)
    return calendar, Period(named.year or 0, named.month or 12, named.length or 12)


def is_reported(figure: Figure) -> bool:
    """Whether a figure of a table is of something that has happened, by its title and header."""
    assert isinstance(figure.item, Table)
    return not _is_forecast(figure.item.title, figure.item.header[figure.position[1] + 1])


@lru_cache(maxsize=2**10)
def _is_forecast(title: str, header: str) -> bool:
    return bool(_PLANNED.search(f"{title} {header}")) and "actual" not in header.lower()


def _main_tables(tables: list[Table]) -> list[Table]:
    """A workbook's trading accounts seldom have a statement's title, though its balance sheet does."""
    statements = [table for table in tables if table.statement]
    only_balances = all(table.is_sheet and table.statement is Statement.BALANCE_SHEET for table in statements)
    return tables if only_balances else statements


def latest_period(tables: list[Table], counts_in: Callable[[Figure], bool] = is_reported) -> Period | None:
    """The latest that the main tables have many figures of, other than budgets and forecasts."""
    counts = Counter(
        figure.period
        for table in _main_tables(tables)
        for row in table.rows
        for figure in row.figures
        if figure and figure.period and figure.period.year and counts_in(figure)
    )
    most = max(counts.values(), default=0)
    common = [period for period, count in counts.items() if 4 * count >= most]
    spans = [period for period in common if period.length] or common
    # Where a quarter and a year end together, the report is on the year.
    return max(spans, key=lambda p: (p.year, p.month, p.length == p.month == 12, -p.length), default=None)
