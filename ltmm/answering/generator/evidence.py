"""What speaks for and against a generated calculation, as named features for the chooser."""

import math
from collections.abc import Sequence

from ltmm.answering.calculation import FRACTIONS, Quantity, in_order
from ltmm.answering.chooser import log_odds
from ltmm.answering.generator.excerpt import Excerpt
from ltmm.answering.generator.operations import BroadOperation, performed_operation
from ltmm.answering.generator.topic import Topic
from ltmm.answering.generator.translation import Translation
from ltmm.answering.language.words import stems_of
from ltmm.answering.network import NamedFeatures
from ltmm.answering.question import cues
from ltmm.quantities.periods import Period, PeriodMention
from ltmm.quantities.units import Kind
from ltmm.reports.figures import Table

# A share or a rate of growth outside these sizes mostly comes of unrelated figures, or of a misread scale.
_USUAL_FRACTIONS = 1e-3, 10
_YEAR = 12


def _words(topic: Topic, translation: Translation) -> NamedFeatures:
    lines, missing = translation.lines, topic.missing_from(translation.lines)
    other_rows = {line for line in translation.excerpt.lines.values() if line.row and line not in lines}
    elsewhere = [word for word in missing if any(map(word.is_in, other_rows))]
    spellings = (stems for word in topic.words for stems in word.spellings)
    asked = set(stems_of(topic.question.text)).union(*spellings)
    row_names = filter(None, (line.name - topic.indexes[0].own_words for line in lines if line.row))
    return {
        "share of words left over": len(missing) / max(len(topic.words), 1),
        "words that another row has": math.log1p(len(elsewhere)),
        "words that the report lacks": math.log1p(sum(not word.is_known(topic.indexes) for word in missing)),
        "row's words not asked for": max((len(name - asked) / len(name) for name in row_names), default=0.0),
        "no telling word": not topic.words,
    }


def _is_of(period: Period, named: PeriodMention) -> bool:
    return period.length in (0, named.length) and named.month in (None, period.month)


def _periods(topic: Topic, translation: Translation) -> NamedFeatures:
    periods = {figure.period for figure in translation.figures if figure.period}
    years, named = {period.year for period in periods}, topic.years
    parts = [part for part in topic.periods if 0 < (part.length or 0) < _YEAR]
    return {
        "named year unused": bool(years and named - years),
        "year not named": bool(named) and any(not min(named) <= year <= max(named) for year in years),
        "named part of a year unused": any(not any(_is_of(p, part) for p in periods) for part in parts),
        "spans of unequal length": len({period.length for period in periods} - {0}) > 1,
        "undated": bool(named) and not years,
    }


def _runs_backwards(step: Quantity) -> bool:
    """Whether it takes a later figure from an earlier one."""
    periods = [operand.figure.period for operand in step.operands if operand.figure and operand.figure.period]
    return step.operator == "subtract" and len(periods) == 2 and periods[0].months_after(periods[1]) < 0


def _against_the_question(topic: Topic, result: Quantity) -> NamedFeatures:
    core, steps = topic.question.brief.core, in_order(result)
    operators = {step.operator for step in steps}
    is_fraction = result.unit.kind in FRACTIONS
    is_unasked_rate = is_fraction and "divide" in operators and not topic.wants_a_percentage
    asks_a_change = any(cue.search(core) for cue in (cues.CHANGE, cues.RISE, cues.FALL))
    asks_yes_or_no = bool(cues.YES_OR_NO.search(core)) and not cues.ASKS.search(core)
    backwards, falls = any(map(_runs_backwards, steps)), bool(cues.FALL.search(core))
    return {
        "percentage asked, amount given": topic.wants_a_percentage and not is_fraction,
        "rate not asked for": is_unasked_rate and "ratio" not in core.split(),
        "change asked, rate given": is_unasked_rate and asks_a_change,
        "change asked, nothing subtracted": asks_a_change and "subtract" not in operators,
        "yes or no mismatched": asks_yes_or_no != (result.operator == "greater"),
        "earlier less later": backwards and not falls,
        "question has its own formula": bool(topic.question.brief.definitions),
    }


def _operations(topic: Topic, translation: Translation) -> NamedFeatures:
    asked, performed = topic.operation, performed_operation(translation.result)
    is_quotient, value = performed is BroadOperation.QUOTIENT, translation.result.value
    return {
        f"{asked} asked, {performed} given": 1.0,
        "quotient of equals": is_quotient and math.isclose(value, 1),
        "share outside the whole": is_quotient and topic.wants_a_percentage and not 0 < value < 1,
    }


def _digits_too_many(result: Quantity) -> float:
    """By how many powers of ten a fraction is smaller or larger than is usual."""
    if result.unit.kind not in FRACTIONS or not result.value:
        return 0.0
    smallest, largest = _USUAL_FRACTIONS
    return math.log10(max(smallest / abs(result.value), abs(result.value) / largest, 1))


def _form(translation: Translation) -> NamedFeatures:
    result, used = translation.result, translation.figures
    steps = [step for step in in_order(result) if step.operator]
    amounts = [figure for figure in used if figure.unit.kind in (Kind.MONEY, Kind.NUMBER)]
    return {
        # An average divides by its count, and a rate of growth adds or takes away 1.
        "unexplained constant": any(value not in (1, len(used)) for value in translation.constants),
        "one figure": len(used) == 1,
        "steps": math.log1p(len(steps)),
        "zero": result.value == 0 and result.operator != "greater",
        "unusual fraction": _digits_too_many(result),
        "scaled with unscaled": len({figure.unit.scale == 1 for figure in amounts}) > 1,
        "from prose": any(not isinstance(figure.item, Table) for figure in used),
        "several places": len({figure.item for figure in used}) > 1,
    }


def _in_a_long_report(topic: Topic, translation: Translation, rivals: Sequence[Excerpt]) -> NamedFeatures:
    """The model's probability takes it for granted that its page is the right one."""
    items = [figure.item for figure in translation.figures]
    return {
        "long report": 1.0,
        "long report: words left over": math.log1p(len(topic.missing_from(translation.lines))),
        "long report: in a statement": all(isinstance(item, Table) and item.statement for item in items),
        "long report: has a rival excerpt": bool(rivals),
        "long report: a rival fits better": any(rival.fit > translation.excerpt.fit for rival in rivals),
    }


def evidence(
    topic: Topic, translation: Translation, probability: float, rivals: Sequence[Excerpt]
) -> NamedFeatures:
    """`probability` is that of all programs with this value. `rivals` are the other excerpts."""
    found = {
        "log odds": log_odds(probability),
        **_words(topic, translation),
        **_periods(topic, translation),
        **_against_the_question(topic, translation.result),
        **_operations(topic, translation),
        **_form(translation),
        **({} if topic.is_page else _in_a_long_report(topic, translation, rivals)),
    }
    return {name: float(value) for name, value in found.items()}
