"""Sentences, and the unit and period of each amount in them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ltmm.quantities.amounts import Amount, prose_amounts
from ltmm.quantities.phrases import Phrase, phrases
from ltmm.quantities.units import Kind, Unit
from ltmm.reports.dater import complete
from ltmm.reports.dates import period_phrases
from ltmm.reports.figures import Document, Figure, Sentence
from ltmm.reports.layout import Paragraph
from ltmm.reports.spelled import spelled_amounts
from ltmm.reports.units import value_of

_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\.[a-z]\.)(?<!\b(?:No|Co|vs|Mr|Ms))(?<!\bRs\.)"
    r"(?<!\b(?:Inc|Ltd|Dec|Jan|Mio|Mrd|Tsd)\.) (?=[“\"(]?[A-Z])"
)
# A very long sentence is cut into pieces, as no model input would hold it.
_PIECE = re.compile(r"\S.{0,1000}(?= |$)|\S{1,1000}")
_REFERENCE = re.compile(
    r"(?i)(?:\b(?:notes?|items?|sections?|parts?|pages?|rules?|forms?|exhibits?|topic|asc|asu|no\.|level|tier|phase"
    r"|schedule|article|chapter|series|s&p|ifrs|ias|pillar|table) |[a-z§#]-?|\d[-/:])$"
)
_MORE_REFERENCES = re.compile(
    r"(?i)\b(?:notes|items|sections|articles|exhibits|pages|levels|nos\.) "
    r"(?:\d[\w.]*(?:,? and|,? or|,| through) )+$"
)
_EARLY_YEAR = re.compile(r"(?:(?<=Act of )|(?<=ACT OF )|(?<= in )|(?<=ince ))1[89]\d\d\b(?![.,]\d)")
_PART_OF_A_NAME = re.compile(r"[a-zA-Z]|-[A-Z\d]|[/:]\d|\([a-z]\)")
_PER_SHARE = re.compile(r"(?i),? (?:per|a) (?:[\w-]+ ){0,3}?share\b")
_OF_PER_SHARE = re.compile(r"(?i)\bper (?:\w+ ){0,2}share\b|\beps\b")
_RANGE = re.compile(r" ?(?:to|and|[-–—]) ?")
_NOUN = re.compile(
    r" (?!(?:and|or|to|in|of|for|was|is|as|years|months|weeks|times)\b)"
    r"(?:[\w-]+ ){0,2}?(?:[a-z]+s|people|staff)\b"
)
_COMPARES = re.compile(
    r"(?i)\b(?:compared (?:to|with)|from|versus|vs\.?|over|than)"
    r"(?: the)?(?: same| comparable| prior)?(?: \w+ (?:in|of))? $"
)
_CONTRAST = re.compile(r"(?i)\b(?:compared (?:to|with)|(?:up|down) from|versus|vs)\b")
_NEW_CLAUSE = re.compile(rf"{_CONTRAST.pattern}|;|\band (?:for|in|at|as of|during)\b|\b(?:which|while)\b")
_LEADS_TO_A_PERIOD = re.compile(
    r"(?i)(?:\b(?:in|for|during|at|as of|as at|on)(?: each of| both)?(?: the)?(?: fiscal| years?)* |\()$"
)
_OPENS_SENTENCE = re.compile(r"(?i)\W*(?:\w\))?(?:(?:in|for|during|at|as of|as at|on) )?(?:the )?")
_TO_BRACKET = re.compile(r"(?: [a-z]+){0,3} ?\(")
_IN_A_NAME = re.compile(r"Act of $")
# How many words may part an amount from a period after it, with and without one that opens the sentence.
_NEAR_WORDS = 4
_FAR_WORDS = 12
_LIST_GAP = re.compile(
    r"(?: (?!(?:for|in|at|of|to|from|or|was|were)\b)[a-z]+){0,3}?(?:,| and|, and) (?:the )?"
)

PlacedAmount = tuple[int, int, Amount]


def _is_figure(text: str, found: PlacedAmount, dates: tuple[Phrase, ...]) -> bool:
    start, end, amount = found
    if amount.currency or amount.percent or amount.points or amount.scale > 1:
        return True
    if any(phrase.start <= start < phrase.end for phrase in dates):
        return False
    is_mark = text[start - 1 : start] == "(" and text[end : end + 1] == ")"
    is_number = not start and (text[end : end + 1] in ".*†+#" or text[end + 1 : end + 2].isupper())
    is_name = _REFERENCE.search(text[max(start - 10, 0) : start]) or _PART_OF_A_NAME.match(text, end)
    is_name = is_name or _MORE_REFERENCES.search(text[max(start - 40, 0) : start])
    return not (is_mark or is_number or is_name or _EARLY_YEAR.match(text, start))


def _with_ranges(text: str, found: list[PlacedAmount]) -> list[PlacedAmount]:
    """In `$1.2 to $1.5 billion` and `5 to 7%`, the second amount's unit is also the first's."""
    whole = list(found)
    for n, ((start, end, first), (next_start, _, second)) in enumerate(pairwise(found)):
        is_bare = first.scale == 1 and not first.percent and not first.points
        if is_bare and _RANGE.fullmatch(text, end, next_start):
            in_order = float(first.digits) <= float(second.digits) * 10
            if in_order and (second.scale > 1 or not first.currency):
                whole[n] = (
                    start,
                    end,
                    second._replace(digits=first.digits, currency=first.currency or second.currency),
                )
    return whole


def _unit(text: str, found: PlacedAmount) -> Unit:
    _, end, amount = found
    if amount.points:
        return Unit(Kind.POINTS)
    if amount.percent:
        return Unit(Kind.PERCENT)
    if amount.currency:
        in_cents = amount.scale == 1 and amount.decimals >= 2
        per_share = _PER_SHARE.match(text, end) or (in_cents and _OF_PER_SHARE.search(text))
        return Unit(
            Kind.PER_SHARE if per_share and amount.scale == 1 else Kind.MONEY, amount.currency, amount.scale
        )
    if text.startswith((" days", "-day"), end):
        return Unit(Kind.DAYS)
    if text.startswith(" times", end):
        return Unit(Kind.RATIO)
    return Unit(Kind.COUNT if _NOUN.match(text, end) else Kind.NUMBER, scale=amount.scale)


def _lists(text: str, spans: list[tuple[int, int]]) -> list[list[int]]:
    """The positions of the spans, grouped where only commas and `and` part them."""
    groups: list[list[int]] = []
    for n, (start, _) in enumerate(spans):
        if n and (start <= spans[n - 1][0] or _LIST_GAP.fullmatch(text, spans[n - 1][1], start)):
            groups[-1].append(n)
        else:
            groups.append([n])
    return groups


def _candidates(
    text: str, span: tuple[int, int], limit: int, dates: list[list[Phrase]]
) -> list[list[Phrase]]:
    """The lists of periods that the amounts in a span may be of, the likeliest first.

    `limit` is where the next amounts start.
    """
    start, end = span
    after = next((members for members in dates if end <= members[0].start), None)
    gap = text[end : after[0].start] if after else ""
    # `rose 5% from 2023` is not of 2023.
    following = (
        [after] if after and _LEADS_TO_A_PERIOD.search(gap[-30:]) and not _NEW_CLAUSE.search(gap) else []
    )
    earlier = [members for members in dates if members[0].start < start]
    earlier = [members for members in earlier if not _COMPARES.search(text[: members[0].start][-50:])]
    opening = earlier[:1] if earlier and _OPENS_SENTENCE.fullmatch(text, 0, earlier[0][0].start) else []
    if earlier and _CONTRAST.search(text, earlier[-1][-1].end, start):
        return following
    preceding = earlier[-1:]
    if (
        preceding != opening
        and preceding
        and not _LEADS_TO_A_PERIOD.search(text[: preceding[0][0].start][-30:])
    ):
        preceding = opening or preceding
    is_near = (
        after and after[0].start < limit and len(gap.split()) <= (_NEAR_WORDS if opening else _FAR_WORDS)
    )
    return following + preceding if is_near else preceding + following


def _phrases_of(text: str, found: list[PlacedAmount], dates: list[Phrase]) -> list[Phrase | None]:
    """Which period each amount is of. A list of amounts takes a list of periods in its order."""
    chosen: list[Phrase | None] = [None] * len(found)
    date_lists = [[dates[n] for n in group] for group in _lists(text, [date[:2] for date in dates])]
    for group in _lists(text, [amount[:2] for amount in found]):
        span = found[group[0]][0], found[group[-1]][1]
        limit = found[group[-1] + 1][0] if group[-1] + 1 < len(found) else len(text)
        fitting = (m for m in _candidates(text, span, limit, date_lists) if len(m) in (1, len(group)))
        if members := next(fitting, None):
            for position, n in enumerate(group):
                chosen[n] = members[position % len(members)]
    return chosen


def _is_label(text: str, date: Phrase) -> bool:
    """As in `£13m (2018: £12m)`."""
    is_in_brackets = text.rfind("(", 0, date.start) > text.rfind(")", 0, date.start)
    return is_in_brackets and text.startswith(":", date.end)


def _with_comparatives(text: str, found: list[PlacedAmount], dates: list[Phrase]) -> list[Phrase | None]:
    """A label dates only the amounts in its brackets, and the one before them is of the year after."""
    labels = [date for date in dates if _is_label(text, date)]
    chosen = _phrases_of(text, found, [date for date in dates if date not in labels])
    for n, (start, end, _) in enumerate(found):
        own = [label for label in labels if label.end < start and ")" not in text[label.end : start]]
        following = next((label for label in labels if _TO_BRACKET.fullmatch(text, end, label.start)), None)
        if own:
            chosen[n] = own[-1]
        elif following and following.year and following.is_bare_year and not chosen[n]:
            chosen[n] = following._replace(year=following.year + 1)
    return chosen


def _dates(text: str) -> list[Phrase]:
    """`the three months` has its end from a later `six months ended June 30, 2024`."""
    dates: list[Phrase] = []
    for phrase in reversed(period_phrases(text)):
        if dates and not phrase.year and phrase.length and not phrase.month:
            later = dates[-1]
            phrase = phrase.filled_from(later) if later.length or phrase.fiscal_month else phrase
        if phrase.year and not _IN_A_NAME.search(text[: phrase.start][-10:]):
            dates.append(phrase)
    return dates[::-1]


def read_sentences(paragraph: Paragraph, mark: str, document: Document) -> Iterator[Sentence]:
    """Without their figures, which need the document's period."""
    texts = (text for sentence in _SENTENCE_END.split(paragraph.text) for text in _PIECE.findall(sentence))
    for n, text in enumerate(texts):
        amounts = prose_amounts(text, mark) if re.search(r"\d", text) else []
        yield Sentence(
            text, document, heading=paragraph.heading, opens=not n, page=paragraph.page, amounts=amounts
        )


def prose_figures(sentence: Sentence) -> list[Figure]:
    text, document = sentence.text, sentence.document
    candidates = [found for found in sentence.amounts if _is_figure(text, found, ())]
    spelled = spelled_amounts(text)
    if not candidates and not spelled:
        return []
    printed = [one for one in candidates if _is_figure(text, one, phrases(text))]
    found = _with_ranges(text, sorted(printed + spelled))
    dates = _dates(text)
    figures = []
    for one, phrase in zip(found, _with_comparatives(text, found, dates), strict=True):
        start, end, amount = one
        unit = _unit(text, one)
        period = complete(phrase, document.calendar, document.period) if phrase else None
        figures.append(
            Figure(
                text[start:end],
                value_of(amount, unit),
                unit,
                period,
                sentence,
                (start, end),
                page=sentence.page,
            )
        )
    return figures
