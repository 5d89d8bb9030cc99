"""Whether a report, and then a calculation, is about what a question asks. The model never declines."""

from ltmm.answering.finder.lines import Line
from ltmm.answering.generator.operations import BroadOperation, performed_operation
from ltmm.answering.generator.topic import Topic, TopicWord
from ltmm.answering.generator.translation import Translation
from ltmm.answering.language.formula import names
from ltmm.answering.language.glossary import Term
from ltmm.answering.language.words import NEUTRAL
from ltmm.quantities.amounts import prose_amounts
from ltmm.reports.figures import Table

# A metric's formula may name another metric, and two terms may each be defined by the other.
_FORMULA_DEPTH = 2


def _has_term(topic: Topic, term: Term, depth: int = _FORMULA_DEPTH) -> bool:
    """By one of its names, or by all that one of its formulas needs."""
    if any(all(map(index.knows, stems - NEUTRAL)) for index in topic.indexes for stems in term.stem_sets):
        return True
    glossary = topic.question.marks.glossary
    for formula in term.formulas if depth else ():
        parts = (glossary.named(" ".join(name.tokens)) for name in names(formula))
        if all(_has_term(topic, part, depth - 1) for part in parts if part):
            return True
    return False


def absent_terms(topic: Topic) -> set[Term]:
    return {word.term for word in topic.words if word.term and not _has_term(topic, word.term)}


def _subject(topic: Topic) -> list[TopicWord]:
    """Without the words of absent terms: `expense` does not make interest expense a kind of depreciation."""
    absent = absent_terms(topic)
    return [word for word in topic.words if word.term not in absent]


def lacks_the_subject(topic: Topic) -> bool:
    return bool(topic.words) and not any(word.is_known(topic.indexes) for word in _subject(topic))


def _is_about_itself(caption: str) -> bool:
    """A sentence with amounts of its own may stand before a table without introducing it."""
    has_amounts = any(amount.currency or amount.percent for *_, amount in prose_amounts(caption))
    return has_amounts and ":" not in caption


def _speaks_of(line: Line, word: TopicWord) -> bool:
    """A sentence may leave its subject to the one before."""
    if isinstance(line.item, Table) and line.name - NEUTRAL and _is_about_itself(line.item.caption):
        return any(all(map(line.names, stems)) for stems in word.spellings)
    return word.is_in(line) or any(stems <= line.outer for stems in word.spellings)


def _is_asked_for(line: Line, subject: list[TopicWord]) -> bool:
    """A row with a name of its own must be asked for by that name, or by its column's."""
    own = line.name - NEUTRAL
    if line.row:
        return not own or any(stems & (own | line.column) for word in subject for stems in word.spellings)
    return any(_speaks_of(line, word) for word in subject)


def _replaces_an_absent_term(topic: Topic, translation: Translation) -> bool:
    """Such a term may only be a turn of phrase, if the calculation is complete without it."""
    if not absent_terms(topic):
        return False
    lines, subject = translation.lines, _subject(topic)
    lacks_a_side = topic.operation is BroadOperation.QUOTIENT and len(lines) < 2
    return lacks_a_side or not all(_is_asked_for(line, subject) for line in lines)


def _joins_periods_unasked(topic: Topic, translation: Translation) -> bool:
    """`X, net, in 2019` is never X's change since 2018, nor is `total X in 2019` the sum of both years."""
    named = len(topic.periods)
    is_look_up = topic.operation is BroadOperation.NONE or (
        topic.operation is BroadOperation.SUM and named == 1
    )
    if not is_look_up or topic.has_several_periods or len(translation.lines) > 1:
        return False
    periods = {figure.period for figure in translation.figures if figure.period}
    is_one_year = len({period.year for period in periods}) == 1
    sums_quarters = is_one_year and performed_operation(translation.result) is BroadOperation.SUM
    return len(periods) > 1 and not sums_quarters


def answers_another_question(topic: Topic, translation: Translation) -> bool:
    lines = translation.lines
    is_unrelated = not any(_speaks_of(line, word) for line in lines for word in topic.words)
    return (
        (bool(topic.words) and is_unrelated)
        or any(word.is_name for word in topic.missing_from(lines))
        or _replaces_an_absent_term(topic, translation)
        or _joins_periods_unasked(topic, translation)
    )
