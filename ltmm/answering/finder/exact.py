"""The table's figure that a sentence gives only roughly."""

from ltmm.answering.finder.index import Index
from ltmm.answering.finder.model import FigureCandidate
from ltmm.answering.finder.rounding import is_rough, resolution

_LEAST_SHARED_WORDS, _FINER = 2, 10


def exactly(candidate: FigureCandidate, index: Index) -> FigureCandidate:
    """From a row that has the sentence's words and rounds to its amount, if all such rows agree."""
    line, figure, probability = candidate
    if line.row or not figure.period or not is_rough(figure):
        return candidate
    step, words = resolution(figure), line.name - index.own_words
    found = {
        abs(own.value): FigureCandidate(other, own, probability)
        for other in index.lines_between(abs(figure.value) - step / 2, abs(figure.value) + step / 2)
        if (own := other.figures.get(figure.period))
        and abs(abs(own.value) - abs(figure.value)) <= step / 2
        and own.unit.kind == figure.unit.kind
        and _FINER * resolution(own) <= step
        and len(words & other.name) >= _LEAST_SHARED_WORDS
    }
    return found.popitem()[1] if len(found) == 1 else candidate
