"""Actual, budget or forecast, and the variance between two of them, in a question about a workbook."""

import re
from dataclasses import dataclass

from ltmm.answering.books.words import SORTS_OF_PARTS
from ltmm.answering.language.words import stem, stems_of
from ltmm.answering.question import cues
from ltmm.answering.question.timing import COUNT
from ltmm.reports.books.scenarios import Scenario

_NAMES = {
    Scenario.ACTUAL: r"actual(?:s|ly)?",
    Scenario.BUDGET: r"budget(?:s|ed|ing)?|plan(?:ned|ning)?|targets?|targeted",
    Scenario.FORECAST: r"(?:re)?forecast(?:s|ed|ing)?|outlook|project(?:ed|ing|ions?)|expect(?:ed|ing)?"
    r"|assum(?:e|ed|ing|ptions?)",
}
_NAMED = re.compile("|".join(rf"\b(?P<{scenario}>{words})\b" for scenario, words in _NAMES.items()))
_EITHER = re.compile(rf"(?:, )?(?:{_NAMES[Scenario.ACTUAL]}) (?:or|and|plus) (?:{_NAMES[Scenario.FORECAST]})")
# As in `the 6+6 forecast`.
_VERSION = re.compile(r"\b\d\d? \+ \d\d? (?=(?:re)?forecast)|(?<=forecast) \d\d? \+ \d\d?\b")
_ABOVE, _BELOW = (
    r"over(?:spen[dt]|r[au]n)?|above|exceed(?:s|ed)?|more than|higher than",
    r"under(?:spen[dt])?|below|within|less than|lower than",
)
_BETTER = (
    r"beat(?:en)?|ahead(?: of)?|hit|me[e]?t|ma[dk]e|reach(?:ed)?|achieved?|outperform(?:ed)?|better(?: than)?"
)
_BETTER += r"|best|favou?rable"
_WORSE = r"miss(?:ed)?|behind|short(?:fall)?(?: of)?|underperform(?:ed)?"
_WORSE += r"|worse(?: than)?|worst|unfavou?rable|adverse"
_DIRECTION = re.compile(
    rf"\b(?:(?P<above>{_ABOVE})|(?P<below>{_BELOW})|(?P<better>{_BETTER})|(?P<worse>{_WORSE}))\b"
    rf"(?! (?:the )?(?:@p|{COUNT} |next |whole |# (?:years|period|months)))"
)
_VARIANCE = re.compile(r"\b(?:variances?|var|deviat\w+|gap|differ(?:ence|ed|s)?)\b")
_AGAINST = re.compile(r"\b(?:versus|against|compared?(?: with| to)?|relative to|off)\b")
_LINK = re.compile(r"\b(?:from|to|than|between|or|and) (?:the |our |its |their )?(?=#)")
_FILLER = re.compile(r"\b(?:far|furthest|farthest|track(?:ing)?|running|doing|perform(?:ed)?|terms|single)\b")
_OF_THE_PLAN = re.compile(r"\b(?:percent|much) of (?:the |our |its )?(?:\S+ ){0,3}?#")
# `What percent of the budget is rent?` sets no actuals against it.
_PART_OF_THE_PLAN = re.compile(
    r"# (?:@p\d+ )?(?:is|was|goes|went)\b"
    r"(?! (?:\S+ ){0,2}(?:spent|used|achieved|reached|left|remaining)\b|.*#)"
)
_SPENT = re.compile(r"\b(over|under)(?:spen[dt]|spending|r[au]n)\b(?!.*\b(?:budget|plan|forecast|target))")
_LEFT = re.compile(r"\b(?:left|remains|remaining|unspent)\b(?! (?:\S+ )?(?:month|quarter)s?\b)(?: to spend)?")
_USED = re.compile(r"\b(?:achieved|used(?: up)?|spent|consumed|reached)\b")
_BETWEEN_SIDES = re.compile(r"\b(?:than|versus|against|compared? (?:with|to)|over|above|below|exceeds?|to)\b")
_HAPPENED = re.compile(r"\b(?:what )?(?:we|was|were) (?:spent|made|earned|did|achieved|had|paid)\b")
_COUNTED = SORTS_OF_PARTS.union(stems_of("month quarter")).difference(stems_of("unit case"))
_FROM = re.compile(r"\bfrom (?:#|(?:its|their|our|the) #(?= @p| ,| in |$))")
_FELL_SHORT = re.compile(r"\b(?:fall|falls|fell|fallen) (?=(?:\S+ )?(?:short|behind|below))")
_IN_MONEY = re.compile(rf"(?:, )?(?:\b(?:in|how many) )?(?:{cues.IN_MONEY.pattern})")


@dataclass(frozen=True)
class Variance:
    against: Scenario
    form: str = "amount"
    """Or the `percent` of what it is against by which it differs, or the `share` of that which it is.

    Or what is `left` of it."""
    is_favourable: bool = False
    """Whether more is better, so that it counts the other way for a cost."""
    is_running: bool = False
    """Whether the actuals so far are set against the whole period's plan."""
    when: int | None = None
    """The mark of the period that it is against, if that is another."""


@dataclass(frozen=True)
class Asked:
    """What a question says of scenarios, and the rest of it as a question about the variance itself."""

    text: str
    scenario: Scenario | None = None
    variance: Variance | None = None


def _as_plain_question(text: str, direction: str | None) -> str:
    """`Are we under budget on rent?` asks whether its variance is below zero."""
    is_low = direction in ("below", "worse")
    if cues.WHICH.search(text):
        return f"{cues.without(text, cues.HIGHEST, cues.LOWEST)} {'lowest' if is_low else 'highest'}"
    counted = re.search(r"\bhow many (?:of (?:the|our) )?(\w+s)\b", text)
    counts = counted and stem(counted[1]) in _COUNTED and not re.search(r"\bby how many\b", text)
    if counts or (cues.YES_OR_NO.search(text) and not cues.ASKS.search(text)):
        return f"{text} {'below' if is_low else 'above'} 0"
    return text


def _running(text: str) -> Asked | None:
    """`How much of the budget is left?`, and `What percent of it have we used?`"""
    marked = _NAMED.sub(lambda match: "#" if match.lastgroup == Scenario.BUDGET else match[0], text)
    is_left, in_percent = _LEFT.search(marked), cues.IN_PERCENT.search(text)
    if (
        marked.count("#") != 1
        or _NAMED.search(marked)
        or not (is_left or (in_percent and _USED.search(marked)))
    ):
        return None
    if is_left and in_percent:
        return Asked("")  # No reading gives that, and the share that is used would pass for it.
    rest = cues.without(marked, _LEFT, _USED, cues.IN_PERCENT, _IN_MONEY, re.compile(r"#|\bmuch of\b"))
    variance = Variance(Scenario.BUDGET, "left" if is_left else "share", is_running=True)
    return Asked(rest, Scenario.ACTUAL, variance)


def _across_periods(text: str) -> Asked | None:
    """`How much higher is the 2026 budget than 2025 actuals?`"""
    marks = list(re.finditer(r"@p(\d+)", text))
    if len(marks) != 2 or cues.WHICH.search(text):
        return None
    link = _BETWEEN_SIDES.search(text, marks[0].end(), marks[1].start())
    if not link:
        return None
    sides = text[: link.start()], text[link.end() :]
    first, second = ({match.lastgroup for match in _NAMED.finditer(side)} for side in sides)
    second = second or ({Scenario.ACTUAL} if _HAPPENED.search(sides[1]) else second)
    if len(first) != 1 or len(second) != 1 or first == second:
        return None
    own, base = (Scenario(str(side.pop())) for side in (first, second))
    if link[0] == "to" and re.search(r"\bfrom\b", sides[0]):
        own, base, marks = base, own, marks[::-1]
    is_rate = cues.IN_PERCENT.search(text) or (cues.GROWTH.search(text) and not cues.IN_MONEY.search(text))
    is_low = cues.LESS.search(text) or cues.FALL.search(text)
    rest = re.sub(rf"{marks[1][0]}\b", " ", " ".join(sides))
    moves = cues.RISE, cues.FALL, cues.CHANGE, cues.GROWTH, cues.MORE, cues.LESS
    rest = cues.without(rest, _NAMED, _HAPPENED, _AGAINST, *moves, cues.IN_PERCENT, _IN_MONEY)
    variance = Variance(base, "percent" if is_rate else "amount", when=int(marks[1][1]))
    return Asked(_as_plain_question(rest, "below" if is_low else "above"), own, variance)


def read_scenarios(text: str, shown: set[Scenario]) -> Asked:
    """`shown` are the scenarios that the workbook has."""
    text, is_either = _EITHER.subn(" ", _FELL_SHORT.sub("", _VERSION.sub("", text)))
    if Scenario.BUDGET in shown and Scenario.ACTUAL in shown and (running := _running(text)):
        return running
    if across := _across_periods(text):
        return across
    if Scenario.BUDGET in shown:
        text = _SPENT.sub(r"\1 budget", text)
    named = list(dict.fromkeys(Scenario(str(match.lastgroup)) for match in _NAMED.finditer(text)))
    marked = _NAMED.sub("#", text)
    # The word that compares stands before a scenario's name: `over budget`, `beat the sales target`.
    before = " ".join(marked[: marked.rfind("#") + 1].split()[-5:])
    direction = _DIRECTION.search(before) or (_VARIANCE.search(marked) and _DIRECTION.search(marked))
    plans = [scenario for scenario in named if scenario != Scenario.ACTUAL]
    compares = direction or _AGAINST.search(before) or _VARIANCE.search(marked) or _FROM.search(marked)
    is_share = _OF_THE_PLAN.search(marked) and not _PART_OF_THE_PLAN.search(marked)
    wants_variance = (plans and (compares or is_share)) or (not plans and re.search(r"\bvariance\b", text))
    if not wants_variance or len(shown) < 2:
        scenario = None if is_either else next(iter(plans or named), None)
        return Asked(" ".join(marked.replace("#", " ").split()), scenario)
    against = Scenario.BUDGET if Scenario.BUDGET in plans or not plans else Scenario.FORECAST
    scenario = next((one for one in plans if one != against), Scenario.ACTUAL)
    is_two_way = len({match.lastgroup for match in _DIRECTION.finditer(marked)}) > 1
    way = str(direction.lastgroup) if direction and not is_two_way else None
    form = "share" if is_share and not compares else "percent" if cues.IN_PERCENT.search(text) else "amount"
    rest = cues.without(marked, _DIRECTION, _AGAINST, _VARIANCE)
    rest = cues.without(
        _LINK.sub("", rest), _FILLER, cues.IN_PERCENT, _IN_MONEY, re.compile(r"#|\bor\b|\bmuch of\b")
    )
    plain = _as_plain_question(rest, way)
    return Asked(plain, scenario, Variance(against, form, way in ("better", "worse") and plain != rest))
