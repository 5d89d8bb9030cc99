"""What speaks for and against a generated calculation, as named features for the chooser."""

import math

from ltmm.answering.calculation import FRACTIONS, Quantity, figures, in_order
from ltmm.answering.chooser import Features, log_odds
from ltmm.answering.finder.lines import Line
from ltmm.answering.generator.excerpt import Excerpt
from ltmm.answering.generator.topic import Topic
from ltmm.answering.generator.translation import Translation
from ltmm.answering.language.words import stems_of
from ltmm.answering.question import cues
from ltmm.reports.figures import Figure, Table


def _words(topic: Topic, lines: list[Line], excerpt: Excerpt) -> Features:
    missing = topic.missing_from(lines)
    other_rows = [line for line in dict.fromkeys(excerpt.lines.values()) if line.row and line not in lines]
    said = set(stems_of(topic.question.text)).union(*(s for word in topic.words for s in word.spellings))
    names = [line.name - topic.indexes[0].own_words for line in lines if line.row]
    return {
        "share of words left over": len(missing) / max(len(topic.words), 1),
        "words that another row has": math.log1p(sum(any(map(word.is_in, other_rows)) for word in missing)),
        "words that the report lacks": math.log1p(sum(not word.is_known(topic.indexes) for word in missing)),
        "row's words not asked for": max(
            (len(name - said) / len(name) for name in names if name), default=0.0
        ),
        "no telling word": not topic.words,
    }


def _periods(topic: Topic, used: list[Figure]) -> Features:
    periods = {figure.period for figure in used if figure.period}
    years = {period.year for period in periods}
    parts = {(named.month, named.length) for named in topic.periods if named.length and named.length < 12}
    return {
        "named year unused": bool(years and topic.years - years),
        "year not named": bool(
            topic.years and any(not min(topic.years) <= year <= max(topic.years) for year in years)
        ),
        "named part of a year unused": any(
            all(period.length not in (0, length) or (month and period.month != month) for period in periods)
            for month, length in parts
        ),
        "spans of unequal length": len({period.length for period in periods} - {0}) > 1,
        "undated": bool(topic.years) and not years,
    }


def _form(topic: Topic, translation: Translation, used: list[Figure]) -> Features:
    result, core = translation.result, topic.question.brief.core
    is_fraction = result.unit.kind in FRACTIONS
    operators = [part.operator for part in in_order(result) if part.operator]
    # An average divides by its count, and a rate of growth adds or takes away 1.
    unexplained = [value for value in translation.constants if value not in (1, len(used))]
    asks_yes_or_no = bool(cues.YES_OR_NO.search(core)) and not cues.ASKS.search(core)
    return {
        "percentage asked, amount given": topic.wants_a_percentage and not is_fraction,
        "percentage not asked": is_fraction and not topic.wants_a_percentage and "ratio" not in core,
        "yes or no mismatched": asks_yes_or_no != (result.operator == "greater"),
        "unexplained constant": bool(unexplained),
        "one figure": len(used) == 1,
        "steps": math.log1p(len(operators)),
        "zero": result.value == 0 and result.operator != "greater",
        "from prose": any(not isinstance(figure.item, Table) for figure in used),
        "several places": len({figure.item for figure in used}) > 1,
    }


def leaves_a_name(topic: Topic, result: Quantity, excerpt: Excerpt) -> bool:
    """Whether the figures are not those of a place, product or company that the question names."""
    return any(
        word.is_name for word in topic.missing_from(excerpt.lines[figure] for figure in figures(result))
    )


def evidence(topic: Topic, translation: Translation, excerpt: Excerpt, probability: float) -> Features:
    used = list(figures(translation.result))
    lines = list(dict.fromkeys(excerpt.lines[figure] for figure in used))
    found = {
        "log odds": log_odds(probability),
        **_words(topic, lines, excerpt),
        **_periods(topic, used),
        **_form(topic, translation, used),
    }
    if not topic.is_page:
        found |= {
            "long report": 1.0,
            "long report: words left over": math.log1p(len(topic.missing_from(lines))),
            "long report: in a statement": all(getattr(figure.item, "statement", None) for figure in used),
        }
    return {name: float(value) for name, value in found.items()}
