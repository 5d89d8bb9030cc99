"""The groups of columns that merged header cells stood over, in a table that was saved without its merges."""

import re

from ltmm.quantities.phrases import phrases
from ltmm.reports.dates import CHANGE, header_phrase
from ltmm.reports.wording import stated_units, without_units

_OF_ONE_COLUMN = re.compile(
    r"(?i)\W*(?:as )?(?:restated|re-?presented|revised|recast|adjusted|reclassified"
    r"|previously reported)\b.{0,20}"
)
_COUNT = re.compile(r"(?i)(?:number(?: of shares)?|shares)")
_AMOUNT = re.compile(r"(?i)amounts?|(?:par )?value|cost")


def heads_one_column(text: str, below: list[str]) -> bool:
    """`Restated` is said of one year and not of those beside it, and `Number` not of the money beside it."""
    if _COUNT.fullmatch(text):
        return any(stated_units(header).currency for header in below)
    return bool(_OF_ONE_COLUMN.fullmatch(text))


def _form(header: str) -> str:
    phrase = header_phrase(header)
    if not (phrase and phrase.year) or CHANGE.search(header):
        return "other"
    return "day" if phrase.day else "span"


def _is_dated(header: str) -> bool:
    return _form(header) != "other"


def _is_pair(headers: list[str]) -> bool:
    return len(headers) == 2 and bool(_COUNT.fullmatch(headers[0]) and _AMOUNT.fullmatch(headers[1]))


def _groups(headers: list[str]) -> list[range]:
    """A group ends where the headers start over, after a total, and where periods give way to words."""
    starts = [0]
    for n, header in enumerate(headers[1:], 1):
        above, own = headers[n - 1], headers[starts[-1] : n]
        starts_over = header in own if _is_dated(header) else header == own[0]
        is_other = _form(header) != _form(above) or not header or not above
        if (
            starts_over
            or is_other
            or above.lower() == "total"
            or _is_pair(own)
            or _is_pair(headers[n : n + 2])
        ):
            starts.append(n)
    return [range(start, end) for start, end in zip(starts, [*starts[1:], len(headers)], strict=True)]


def over_groups(texts: list[str], below: list[str]) -> list[str] | None:
    """Each text over the whole group that it stands in. None if the headers `below` show no groups."""
    headers = list(map(without_units, below))
    groups = _groups(headers)
    filled = [text for text in texts if text]
    is_lone = len(filled) == 1
    if len(groups) == 1 or (is_lone and phrases(filled[0]) and not CHANGE.search(filled[0])):
        return None
    spread = list(texts)
    for group in groups:
        own = [texts[n] for n in group if texts[n]]
        is_dated, is_pair = _is_dated(headers[group.start]), _is_pair(headers[group.start : group.stop])
        is_change = bool(own and CHANGE.search(own[0]))
        if len(own) > 1 and is_dated:
            return None
        if is_lone and own and not (is_pair or is_change):
            return None
        if not is_lone and not own and is_dated and not all(map(CHANGE.search, filled)):
            return None
        if len(own) == 1 and not heads_one_column(own[0], below):
            is_repeated = [headers[other.start] for other in groups].count(headers[group.start]) > 1
            if is_dated or is_pair or is_change or is_repeated or phrases(own[0]):
                spread[group.start : group.stop] = own * len(group)
            elif len(group) > 1 and own[0] not in (below[n] for n in group):
                return None
    for n, header in enumerate(headers[1:], 1):
        if (
            not spread[n]
            and not is_lone
            and CHANGE.search(header)
            and not heads_one_column(spread[n - 1], below)
        ):
            spread[n] = spread[n - 1]
    is_closed = all(spread) or is_lone or not any(phrases(text) for text in filled)
    return spread if is_closed else None
