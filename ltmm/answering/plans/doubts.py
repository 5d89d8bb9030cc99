"""Results that are seldom right, or are not of the sort that was asked for."""

import math
import re

from ltmm.answering.calculation import FRACTIONS, figures, in_order
from ltmm.answering.language.losses import names_a_loss
from ltmm.answering.plans.left_over import PER, left_over, names_a_rate
from ltmm.answering.plans.plan import FROM_A_BOOK, Plan
from ltmm.answering.plans.signs import is_a_profit
from ltmm.answering.plans.unasked import unasked
from ltmm.answering.question import cues
from ltmm.answering.question.marking import unjoined
from ltmm.answering.question.reader import Question
from ltmm.quantities.units import MONEY, PERCENTAGES, Kind, is_same_currency

_SMALLEST_FRACTION, _LARGEST_PERCENTAGE, _LARGEST_RATIO = 0.0005, 5, 500
# A share this small comes from figures whose scales were mixed up.
_NO_PERCENTAGE = 1e-7
# A question's length is measured in units of so many characters, up to so many units.
_LONG_QUESTION, _LONGEST_COUNTED = 300, 1.5
_IN_POINTS = re.compile(r"\b(?:percent|basis|in) points\b")
MISREAD = "a grave sign of a misreading"
# Each is nearly always right, and too rare to be given a fair weight of its own.
_GRAVE = (
    "a change of a change",
    "an unasked sum of companies",
    "an unasked average over time",
    "a pure ratio for `per`",
    "no money for a price",
    "money for a count",
    "a metric's basis left over",
    "another set fits",
    "the sentence that asks left over",
    "a balance for a deed",
    "a span of years left over",
    "a plural left over",
    "`not` left over",
    "`per` left over",
    "names left in a caption",
    "negative revenue",
)
_OF_THE_WINNER = re.compile(
    r"(?:what (?:was|were|is|are) (?!the name).+ (?:of|for)|how (?:much|many) .*) the "
    rf"(?:{cues.HIGHEST.pattern}|{cues.LOWEST.pattern})"
)
_A_RATE = re.compile(
    r"what (?:was|is) (?:the |its |@\w+ |implied |average )*(?:interest|tax|growth|discount)[ _]rate"
    r"(?= on| of| for| in| at| @|$)"
)
_A_PRICE = re.compile(r"\b(?:price|salary|wage|fee|cost) (?:per|of an?)\b")
_PER_SHARE = re.compile(r"\bper (?:ordinary |common |diluted |basic )?share\b")
_WANTS_A_FRACTION = re.compile(
    rf"\b(?:{cues.SHARE}|points|times|multiple)\b(?! of @p)|(?:margin|ratio|rate)\b"
)


def _is_money_for_shares(plan: Plan, core: str) -> bool:
    """Share capital is no number of shares to divide by."""
    result = plan.result
    if result.operator != "divide" or "ratio by `to` or `per`" not in plan.support.flags:
        return False
    return bool(_PER_SHARE.search(core)) and result.operands[1].unit.kind == Kind.MONEY


def _is_a_term_for_its_ratio(plan: Plan, question: Question) -> bool:
    """One amount of money is no `debt to equity`, and a workbook's `Fees` are not its `fees per visit`."""
    result, core = plan.result, question.brief.core
    if result.unit.kind != Kind.MONEY or isinstance(plan.value, str) or cues.IN_MONEY.search(core):
        return False
    if any(step.operator == "divide" for step in in_order(result)):
        return False
    named = list(question.marks.glossary.occurrences(unjoined(core.split())))
    if named and named[-1].term.kind in (Kind.RATIO, Kind.DAYS):
        return True
    return FROM_A_BOOK in plan.support.flags and bool(PER.search(core)) and not names_a_rate(plan)


def is_a_profit_for_a_loss(plan: Plan, question: Question) -> bool:
    """`What was the net loss?`, of a period that had none."""
    words = unjoined(question.brief.core.split())
    terms = [one for one in question.marks.glossary.occurrences(words) if not one.is_verb]
    is_asked = len(terms) == 1 and terms[0].term.sign == "profit" and names_a_loss(question.brief.core)
    is_one_value = plan.result.figure and ("operation value" in plan.support.flags or plan.is_searched)
    if not (is_asked and is_one_value) or plan.compared:
        return False
    return "loss" in words[terms[0].start : terms[0].end] and is_a_profit(plan.result)


def is_other_sort(plan: Plan, question: Question) -> bool:
    """An amount never answers `what percentage`, a number `which`, or a sum `what were A and B`."""
    core, is_amount = question.brief.core, plan.result.unit.kind in (Kind.MONEY, Kind.COUNT)
    if cues.WHICH.match(core) and not core.startswith("when") and not isinstance(plan.value, str):
        return True
    if plan.result.unit.kind == Kind.MONEY and _A_RATE.search(core):
        return True
    if plan.name and _OF_THE_WINNER.match(core):
        return True
    if plan.result.unit.kind == Kind.PERCENT and 0 < abs(plan.result.value) < _NO_PERCENTAGE:
        return True
    if _IN_POINTS.search(core) and plan.result.operator and plan.result.unit.kind == Kind.MONEY:
        return True
    currency = question.brief.instructions.currency
    if currency and not is_same_currency(currency, plan.result.unit.currency):
        return True
    if _is_a_term_for_its_ratio(plan, question) or is_a_profit_for_a_loss(plan, question):
        return True
    if _is_money_for_shares(plan, core):
        return True
    is_a_list = re.search(r"^what (?:were|are)\b", core) and not (
        cues.SUM.search(core) or cues.TOTAL.search(core)
    )
    if (
        is_a_list
        and "list as a sum" in plan.support.flags
        and len(plan.support.terms) > 1
        and plan.result.operator == "add"
    ):
        return True
    wants_share = re.search(r"\b(?:what|as an?|as) (?:percent|share|portion|proportion|fraction)\b", core)
    return bool(wants_share) and is_amount and not isinstance(plan.value, str)


def _signs(plan: Plan, question: Question) -> dict[str, float]:
    brief, result, flags = question.brief, plan.result, plan.support.flags
    kind, is_number = result.unit.kind, not isinstance(plan.value, str)
    is_share = any(flag.startswith("share") for flag in flags) and "operation value" in flags
    largest = _LARGEST_PERCENTAGE if kind in PERCENTAGES else _LARGEST_RATIO
    scales = {figure.unit.scale for figure in figures(result) if figure.unit.kind == Kind.MONEY}
    uses_definition = flags & {"own definition", "own formula", "pointer"}
    has_formula = any(not one.is_pointer for one in brief.definitions)
    asked = " ".join([brief.core, *brief.after])
    wants_money = brief.instructions.scale is not None or bool(cues.IN_MONEY.search(brief.core))
    wants_fraction = bool(_WANTS_A_FRACTION.search(asked))
    steps = sum(bool(part.operator) for part in in_order(result))
    return {
        "share outside the whole": is_share and not 0 < result.value < 1,
        "extreme fraction": kind in FRACTIONS and not _SMALLEST_FRACTION < abs(result.value) < largest,
        "hardly any days": kind == Kind.DAYS and "operation value" in flags and abs(result.value) < 1,
        "mixed scales": len(scales) > 1,
        "unused definition": has_formula and not uses_definition,
        "unused pointer": bool(brief.definitions) and not has_formula and not uses_definition,
        "amount for a fraction": is_number
        and wants_fraction
        and not wants_money
        and kind in (Kind.MONEY, Kind.COUNT, Kind.NUMBER),
        "fraction for an amount": is_number and wants_money and not wants_fraction and kind in FRACTIONS,
        "money for a count": is_number
        and bool(re.search(r"\bhow many\b", brief.core))
        and not wants_money
        and kind == Kind.MONEY,
        "number for a name": is_number and bool(cues.WHICH.search(brief.core)),
        "change with no unit asked for": "operation change" in flags
        and kind not in FRACTIONS
        and not wants_money,
        "negative ratio": kind in (Kind.RATIO, Kind.DAYS) and result.value < 0 and "operation value" in flags,
        "beyond a whole": kind == Kind.PERCENT and abs(result.value) > 1 and "operation value" in flags,
        "a quotient with no unit": kind == Kind.RATIO
        and "metric" not in flags
        and bool(cues.IN_PERCENT.search(asked)),
        "figures of unlike periods": len({figure.period[:2] for figure in figures(result) if figure.period})
        > 1
        and flags >= {"operation value", "own formula"},
        "steps left over": min(max(brief.operators - steps, 0), 3),
        "formula in the question unused": brief.operators > 0
        and bool(brief.background)
        and not uses_definition,
        "many figures": math.log(max(len(list(figures(result))), 1)),
        "bare number": is_number and kind == Kind.NUMBER,
        "long question": min(len(question.text) / _LONG_QUESTION, _LONGEST_COUNTED),
        **dict.fromkeys(brief.flags, 1.0),
        "a pure ratio for `per`": bool(PER.search(asked))
        and kind == Kind.RATIO
        and "dollar" not in question.text,
        "no money for a price": is_number and bool(_A_PRICE.search(brief.core)) and kind not in MONEY,
        **left_over(plan, question),
        **unasked(plan, question),
    }


def doubts(plan: Plan, question: Question) -> dict[str, float]:
    signs = _signs(plan, question)
    return signs | {MISREAD: any(signs.get(name) or name in plan.support.flags for name in _GRAVE)}
