"""Questions that compare: `how much more than`, yes or no, and `which`."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ltmm.answering.language.formula import Constant, FigureName
from ltmm.answering.language.losses import is_a_loss
from ltmm.answering.question import cues
from ltmm.answering.question.arithmetic import lending
from ltmm.answering.question.following import inherit
from ltmm.answering.question.marking import has_content, numbers_of, unjoined
from ltmm.answering.question.requests import (
    CHANGES,
    ChoiceRequest,
    Comparison,
    Count,
    Operation,
    Request,
    RequestReader,
)
from ltmm.answering.question.timing import COUNT, MONTHS_OF, count_of, read_timing
from ltmm.quantities.amounts import SCALE
from ltmm.quantities.units import Kind, scale_of
from ltmm.reports.figures import Statement

_BETWEEN = re.compile(r"\b(?:difference|gap|spread) (?:(?:in|of) (.+?) )?between (.+) and (.+)")
_OF_TWO_COMPANIES = re.compile(r"(?P<first>.*(@c\d+) .*) (?:minus|less) (?P<second>(?!.*\2).*@c\d+.*)")
_SET_AGAINST = re.compile(
    r"(?P<first>@c\d+ [^,]*?) (?:against|versus) (?P<second>@c\d+ [^,]*) , (?P<asked>.* (?:did|was|"
    r"were|is) (?P<who>@c\d+)\b.*)"
)
_THRESHOLD = re.compile(rf"[$€£]? ?(\d[\d,.]*)(?: ?(percent|x|times|{SCALE}))?(?!\w)")
_THRESHOLD_FIRST = re.compile(
    rf"(?P<verb>{cues.EXCEEDS.pattern}|\bmore than|\bless than) (?P<amount>{_THRESHOLD.pattern}) "
    r"(?:of|in|on) (?P<what>[^@]+?)(?= @| in | by | at |$)"
)
_EVER = re.compile(r"\bever\b")
_HOW_MANY_PERIODS = re.compile(r"\bhow many (?:of the )?(?:fiscal )?(?P<unit>year|quarter|month)s\b")
_RANK = re.compile(rf"\b(?:{'|'.join(cues.RANKS)})(?= {cues.HIGHEST.pattern}| {cues.LOWEST.pattern})")
_ENOUGH = re.compile(r"\b(?:enough|sufficient(?:ly)?|fully|comfortably|able)\b")
_SIGNS = re.compile(
    r"\b(?:(?P<above>positive|in the black)|negative|in the red|(?:at )?a loss|lose money|unprofitable"
    r"|an?(?= \w+_loss\b))\b"
)
_IN_PROFIT_OR_LOSS = re.compile(
    r"\b(?:had|made|posted|reported|recorded|ran|turned|was|were)(?: at)? (?:an? \w*(?:loss|profit)|"
    r"(?:un)?profitable|negative)\b|\b(?:lost|made) money\b"
)
# One comparison cannot answer for several things, or say whether one of them ranks first.
_OF_EACH = re.compile(
    rf"^\w+ (?:both|every|each|all (?:of )?(?:the |its )?{COUNT})\b|\bin (?:both|each of|every)\b"
    rf"|\bthe (?:{cues.HIGHEST.pattern}|{cues.LOWEST.pattern})(?! recent| line)(?!.*\bthan\b)"
)
_BETTER_OR_WORSE = re.compile(r"\b(?:improve|worsen|deteriorate)d?\b")
_OF_TWO_MOVES = re.compile(
    r"\bhow much (?:more|less) did .* (?:grow|rise|fall|increase|decline) .*@p.* than "
)
_HOW_FAR = re.compile(r"\bhow far\b|\bby how\b|\bpoints\b|\bhow much (?:more|less|higher|lower)\b")
_ANY = re.compile(r"\bany\b")
_JUDGING = re.compile(r"\b(?:best|worst)\b")
_UNWELCOME = re.compile(r"\b(?:churn|attrition|burn|dso|refunds?|cac|costs?|expenses?)\b")
_PROFIT = re.compile(
    r"\b(?:profitable|(?:make|turn|post) an?(?= (?:\w+ )?\w*profit)|make money|a(?= surplus))\b"
)
_NOUN = re.compile(
    rf"\b(?:which|what) (?:one )?(?:of )?(?:the |its |their |these |single |@c\d+ )*(?:(?P<count>{COUNT}) )?"
    r"(?P<noun>(?:[\w&]+ (?:, )?)*?[\w&]+?)"
    r"(?= (?:had|has|have|was|is|were|did|does|made|saw|posted|earned|grew|shrank|fell|rose|brought|"
    r"generated|reported|contributed|spent|showed|recorded|delivered|produced|actually|declined|"
    r"closed|opened|gave|added|absorbed|dropped|increased|lost|led|ran|accounted|came|took|gained|"
    r"sold|carried|holds?|held|improved|"
    r"spends|gives|makes|earns|grows|ends|in|by|@p\d+)\b|$)"
)
_SORTS = (
    r"(?:reportable |operating |business |geographic |product |revenue |therapeutic |major |end )*"
    r"(?:segment|\w*(?:expense|asset|liability)s?(?: line| item| category)|"
    r"(?:operating_|current_)?(?:expense|asset|liability)|region|geography|market|country|product|"
    r"categor(?:y|ie)|line|business|division|unit|area|brand|stream|source|"
    r"scenario|case|entit(?:y|ie)|site|location|team|department|account|branch|store)(?:s|es)?"
)
_HOW_MANY_PARTS = re.compile(rf"\bhow many (?:of )?(?:the |its |their |@c\d+ )*(?P<noun>{_SORTS})\b")
_SUPERLATIVE_SORT = re.compile(
    rf"(?:{cues.HIGHEST.pattern}|{cues.LOWEST.pattern})(?: growing| selling)? (?P<noun>{_SORTS})\b(?! of)"
)
_ALTERNATIVES = [
    re.compile(r".*: ([^:]+ or [^,:]+)$"),
    re.compile(r", ((?:(?!which|who)[^,:]{1,40} , )*[^,:]+ or [^,:]+)$"),
    re.compile(r"^(?:among|between|of|out of) (.+? (?:and|or) [^,]+?) [,:] (?=wh)"),
    re.compile(
        r"^which of ((?:[^,]+ , )+[^,]+? (?:and|or) [^,]+?)(?= (?:had|has|was|is|grew|fell|rose|\w+ed) )"
    ),
    re.compile(r"^(?!which )([^,:]+ (?:versus|or) [^,:]+) [,:]"),
]


def _is_below(text: str) -> bool:
    return bool(cues.LESS.search(text)) and not cues.MORE.search(text)


def _sides(text: str) -> tuple[str, str, bool] | None:
    """The two things compared, and whether the first is said to be the smaller."""
    if match := _SET_AGAINST.match(text):
        first, second = (" ".join(re.findall(r"@\w+", match[side])) for side in ("first", "second"))
        own, other = (first, second) if match["who"] in first.split() else (second, first)
        asked = cues.without(match["asked"].replace(match["who"], " "), cues.MORE, cues.LESS)
        return f"{asked} {own}", other, _is_below(match["asked"])
    if match := _BETWEEN.search(text):
        return f"{text[: match.start()]} {match[1] or ''} {match[2]}", match[3], False
    if match := _OF_TWO_COMPANIES.match(text):
        return match["first"], match["second"], False
    before, than, after = text.partition(" than ")
    if than and not before.endswith(("rather", "other")):
        return cues.without(before, cues.MORE, cues.LESS), after, _is_below(before)
    exceeding = cues.EXCEEDS.search(text)
    match = exceeding or re.search(
        r"\b(?:ahead of|above|below|under|behind|short of|over(?= budget| [$€£\d]| \w+$))\b", text
    )
    if match and text[match.end() :].strip():
        return text[: match.start()], text[match.end() :], not exceeding and _is_below(match[0])
    return None


def _threshold(text: str) -> Constant | None:
    match = _THRESHOLD.match(text.strip())
    if not match or has_content(text.strip()[match.end() :]):
        return None
    value, unit = float(match[1].replace(",", "").rstrip(".")), match[2]
    if unit == "percent":
        return Constant(value / 100, True)
    scale = scale_of(unit or "")
    return Constant(value * scale, scale=scale)


def _pairs(left: str, right: str, reader: RequestReader) -> Iterator[tuple[Request, Request]]:
    for first in reader.requests(left):
        for second in reader.requests(right):
            completed = inherit(second, first)
            if (
                second.measure
                and reader.names_a_term(second.measure)
                and not isinstance(first.measure, FigureName | None)
            ):
                completed = replace(completed, measure=second.measure, kind=second.kind)
            # The first side may lean on the second too: `Europe larger than Asia revenue in 2024`.
            measure = first.measure or (None if re.search(r"\b(?:they|that)\b", left) else second.measure)
            if measure and not first.measure and first.operation == Operation.VALUE:
                first = replace(first, operation=second.operation, kind=second.kind)
            if isinstance(first.measure, FigureName) and isinstance(second.measure, FigureName):
                measure = lending(first.measure, [second.measure])
            yield replace(first, measure=measure, timing=first.timing or completed.timing), completed


def _names_another(text: str, reader: RequestReader) -> bool:
    """Whether the second side is more than another period."""
    _, untimed = read_timing(text, reader.marks.periods)
    return has_content(cues.without(untimed, cues.IN_PERCENT, cues.IN_POINTS)) or (
        "@c" in text and len(reader.marks.companies) > 1
    )


def differences(text: str, reader: RequestReader) -> Iterator[Comparison]:
    """`How much larger was A than B?`"""
    sides = _sides(text)
    if not sides or re.search(r"\bhow many times\b", text):
        return
    left, right = (cues.without(side, cues.IN_POINTS, cues.HOW_MANY) for side in sides[:2])
    if threshold := _threshold(right):
        if not _HOW_FAR.search(text):
            return
        wanted = [*re.sub(r"\bf[ae]ll\b", "", left).split(), *re.findall(r"@\w+", right)]
        yield from (
            Comparison("subtract", one, threshold, sides[2]) for one in reader.requests(" ".join(wanted))
        )
        return
    if not (_names_another(sides[1], reader) or _OF_TWO_MOVES.search(text)):
        return
    if "in dollars" in right:
        left += " in dollars"
    in_percent = bool(re.search(r"\bpercent\b(?! of| points?)", text))
    if in_percent:
        left, right = (re.sub(r"\bpercent\b(?! of)", " ", side) for side in (left, right))
    for first, second in _pairs(left, right, reader):
        yield Comparison("growth" if in_percent else "subtract", first, second, sides[2])


def _is_a_cost(text: str, reader: RequestReader) -> bool:
    first = next(reader.marks.glossary.occurrences(unjoined(text.split())), None)
    is_an_expense = first and first.term.sign == "cost" and first.term.statement == Statement.INCOME
    return bool(is_an_expense or _UNWELCOME.search(text.replace("_", " ")))


def yes_or_no(text: str, reader: RequestReader) -> Iterator[Comparison]:
    text = cues.without(text, _ENOUGH)
    if cues.NEGATION.search(text) or _OF_EACH.search(text):
        return
    text = _THRESHOLD_FIRST.sub(r"\g<what> \g<verb> \g<amount>", text)
    if _EVER.search(text):
        extreme = "lowest" if _is_below(text) else "highest"
        text = _EVER.sub(f"{extreme} ", cues.without(text, cues.RISE, cues.FALL))
        text = re.sub(r"\b(?:at|in) (?:an?|any) (?:@p\d+|month|quarter)(?: end)?$", "", text)
    sides = _sides(text)
    if sides and (threshold := _threshold(sides[1])):
        marks = " ".join(re.findall(r"@\w+", sides[1]))
        wanted = f"{sides[0]} {marks}"
        if threshold.is_percent and cues.RISE.search(text):
            wanted += " in percent"
        for request in reader.requests(wanted):
            yield Comparison("greater", request, threshold, sides[2])
    elif sides:
        for first, second in _pairs(*sides[:2], reader):
            yield Comparison("greater", first, second, sides[2])
    elif sign := _SIGNS.search(text) or _PROFIT.search(text):
        is_below = sign.re is _SIGNS and not sign["above"]
        rest = cues.without(text, _SIGNS, _PROFIT)
        for request in reader.requests(rest if "_" in rest or sign.re is _SIGNS else f"{rest} profit"):
            yield Comparison("greater", request, Constant(0), is_below)
    elif _ANY.search(text) and not any(cue.search(text) for cue in (cues.RISE, cues.FALL, cues.CHANGE)):
        for request in reader.requests(cues.without(text, _ANY)):
            yield Comparison("greater", request, Constant(0))
    else:
        is_fall = bool(cues.FALL.search(text) or _is_below(text)) and not cues.RISE.search(text)
        is_fall ^= bool(_BETTER_OR_WORSE.search(text)) and _is_a_cost(text, reader)
        is_comparative = cues.MORE.search(text) or cues.LESS.search(text)
        for request in reader.requests(f"{text} change" if is_comparative else text):
            if request.operation in CHANGES:
                yield Comparison(
                    "greater", replace(request, operation=Operation.CHANGE), Constant(0), is_fall
                )


def counts(text: str, reader: RequestReader) -> Iterator[Count]:
    """`In how many years did sales exceed $5 million?`, and the same of segments or products."""
    counted = _HOW_MANY_PERIODS.search(text) or _HOW_MANY_PARTS.search(text)
    sides = _sides(text[counted.end() :]) if counted else None
    if counted and sides and (threshold := _threshold(sides[1])):
        marks = re.findall(r"@\w+", f"{text[: counted.end()]} {sides[1]}")
        named = counted.groupdict()
        length = MONTHS_OF[named.get("unit", "year")]
        for request in reader.requests(" ".join([sides[0], *marks])):
            yield Count(request, threshold, sides[2], length, named.get("noun", ""))


def asks_which(text: str) -> bool:
    ranks = any(cue.search(text) for cue in (cues.HIGHEST, cues.LOWEST, cues.MORE, cues.LESS))
    moves = any(cue.search(text) for cue in (cues.RISE, cues.FALL, cues.GROWTH))
    is_listed = any(pattern.search(text) for pattern in _ALTERNATIVES)
    return bool(
        _SUPERLATIVE_SORT.search(text)
        or (cues.WHICH.search(text) and (ranks or moves or _IN_PROFIT_OR_LOSS.search(text)))
        or (is_listed and ranks and not re.search(r"\bhow (?:much|many)\b", text))
    )


def choices(text: str, reader: RequestReader) -> Iterator[ChoiceRequest]:
    text = re.sub(r"\blost money\b|\b(?:was|were) unprofitable\b", "had an operating_loss", text)
    text = re.sub(r"\bmade money\b|\b(?:was|were) profitable\b", "had an operating_profit", text)
    ordinal = _RANK.search(text)
    rank, text = (cues.RANKS[ordinal[0]], text.replace(ordinal[0], " ", 1)) if ordinal else (1, text)
    lowest = bool(cues.LOWEST.search(text) or _is_below(text))
    # The worst churn is the highest.
    lowest ^= bool(_JUDGING.search(text) and _UNWELCOME.search(text.replace("_", " ")))
    falls = bool(cues.FALL.search(text) or re.search(r"\bnegative\b", text))
    has_a_loss = bool(re.search(r"loss\b", text))
    only_one = not any(cue.search(text) for cue in (cues.HIGHEST, cues.LOWEST, cues.MORE, cues.LESS))
    listed = next(filter(None, (pattern.search(text) for pattern in _ALTERNATIVES)), None)
    # In `which chain closed the most stores`, the stores are what is measured.
    is_counted = re.search(r"\b(?:most|fewest) \w+s\b", text) and _NOUN.search(text)
    sort = is_counted or _SUPERLATIVE_SORT.search(text) or _NOUN.search(text)
    noun, count = sort["noun"] if sort else "", sort and sort.groupdict().get("count")
    # In `which segment's EBITA fell`, the measure follows the noun.
    if own := re.match(rf".*?\b{_SORTS}\b", noun):
        noun = own[0]
    is_timed = re.search(
        r"\bwhen\b|\bwhich (?:\w+ ){0,5}?(?:year|quarter|period|month)s?\b(?! over)|\byears\b.*\bwhich\b",
        text,
    )
    options: tuple[str, ...] = ()
    # `Which quarter of 2023` is marked as one period, with the word `quarter` in it.
    marked = re.search(r"\bwhich (?:of (?:the years )?)?@p(\d+)", text)
    if marked:
        is_quarter = reader.marks.periods[int(marked[1])].length == 3
        among, options = "periods", ("quarter" if is_quarter else "year",)
        text = text.replace("of the years @p", "@p")
    elif len(numbers_of(text, "c")) > 1 or re.search(r"\b(?:who|whose|which (?:company|firm))\b", text):
        among = "companies"
    elif listed and has_content(listed[1]) and not re.search(r"\byears\b", listed[1]):
        among, options = "names", tuple(re.split(r" (?:, and|, or|and|or|versus|,) ", listed[1]))
        text = text.replace(listed[1], " ".join(re.findall(r"@p\d+", listed[1])))
    elif is_timed or not noun or re.fullmatch(r"year|quarter|fiscal year", noun):
        said = is_timed[0] if is_timed else noun
        among, options = "periods", (next((unit for unit in MONTHS_OF if unit in said), "year"),)
        text = re.sub(r"\b(?:month|quarter)s?\b", " ", text)
        text = re.sub(r"\byears\b(?= @p)", " ", text)
    else:
        among, options = "parts", (noun,)
    if sort and among == "parts":
        text = text.replace(f"{count} {noun}" if count else noun, " ", 1)
    as_rate = " in percent" if re.search(r"\b(?:fast|slow|quick)(?:er|est)\b", text) else ""
    text = re.sub(r"\b(?:in )?percent terms\b", "in percent", text)
    rest = cues.without(
        text,
        cues.HIGHEST,
        cues.LOWEST,
        cues.MORE,
        cues.LESS,
        re.compile(r"\b(?:among|between|or|negative)\b"),
    )
    # Among parts, the largest share is the largest amount.
    rest = re.sub(rf"\bby (?:{cues.SHARE}) of\b", "by", rest)
    for request in reader.requests(rest + as_rate):
        if request.kind == Kind.COUNT or request.operation != Operation.SUM or among != "periods":
            # A measure that is itself named as a loss counts by its size.
            is_downward = falls or (has_a_loss and not is_a_loss(request.measure))
            number = count_of(count) if count else 0
            yield ChoiceRequest(request, among, lowest == is_downward, options, number, rank, only_one)
