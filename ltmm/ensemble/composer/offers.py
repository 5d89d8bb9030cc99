"""The numbers and rows that a question's best facts offer, described for the trees that pick the operands.

Stored trees take the columns by position, so their order may not change. NaN means `does not apply`.
"""

from itertools import islice
from typing import NamedTuple

import numpy as np

from ltmm.data.match import Match
from ltmm.data.operands import CONSTANT_OF, Key, operand_key
from ltmm.data.scores import FactScores, top_facts
from ltmm.data.shapes import operators, slots
from ltmm.data.words import Role, readings
from ltmm.ensemble.evidence import NO_OPERAND, OPERAND_NAMES, Evidence, Source
from ltmm.program.language import OPERATORS

_FACTS, _LEAST_LOGIT = 8, -6
# Each offer is compared with every other, and one sentence may hold thousands of numbers.
_MOST_OFFERS = 100
_MOST_SLOTS, _COMMONEST = 4, 3


class AmongOffers(NamedTuple):
    """An offer's place against the others' places. Its siblings are of its kind, and in its fact."""

    fit_above_best: float = np.nan
    cover_above_best: float = np.nan
    better_fits: float = np.nan
    cover_above_siblings: float = np.nan
    siblings_that_cover_as_much: float = np.nan
    siblings_before: float = np.nan
    siblings_after: float = np.nan
    better_facts_in_column: float = np.nan
    larger_in_column: float = np.nan
    year_to_latest_asked: float = np.nan
    better_facts: float = np.nan


class OfferAndQuestion(NamedTuple):
    places: int
    is_asked: bool
    is_asked_year: bool
    is_asked_percent: bool
    is_constant: bool
    question_years: int
    question_year_span: float
    likely_facts: int


FEATURE_NAMES: tuple[str, ...] = (
    *OPERAND_NAMES,
    *AmongOffers._fields,
    *OfferAndQuestion._fields,
    *(f"expects_{count}_operands" for count in range(1, _MOST_SLOTS + 1)),
    *(f"expects_{operator}_first" for operator in OPERATORS),
    *(f"expects_common_shape_{rank}" for rank in range(_COMMONEST)),
)


class Offers(NamedTuple):
    texts: dict[Key, str]
    """Each operand as a program writes it, in the order of the page."""
    features: np.ndarray
    """[operands, FEATURE_NAMES]"""


def _texts(match: Match, scores: FactScores) -> dict[Key, str]:
    of_question = [text for word in match.words if word.number for _, text in readings(word)]
    found: dict[Key, tuple[int, str]] = {operand_key(text): (len(match.facts), text) for text in of_question}
    best = [key for key in top_facts(scores, _FACTS) if scores[key] > _LEAST_LOGIT]
    for position in map(match.positions.__getitem__, best):
        fact = match.facts[position]
        if fact.name is not None:
            found.setdefault(fact.name, (position, fact.name))
        for word in fact.words:
            if word.number and word.role != Role.COLUMN_LABEL:
                for _, text in readings(word):
                    found.setdefault(operand_key(text), (position, text))
    kept = dict(islice(found.items(), _MOST_OFFERS))
    return {key: kept[key][1] for key in sorted(kept, key=lambda key: kept[key][0])}


def _among(own: Source, sources: list[Source], match: Match, scores: FactScores) -> AmongOffers:
    alike = [other for other in sources if other.kind == own.kind]
    siblings = [other for other in alike if other.fact == own.fact]
    column = [other for other in alike if own.column and other.column == own.column]
    return AmongOffers(
        fit_above_best=own.fit - max(other.fit for other in sources),
        cover_above_best=own.cover - max(other.cover for other in sources),
        better_fits=sum(other.fit > own.fit for other in sources),
        cover_above_siblings=own.cover - max(other.cover for other in siblings),
        siblings_that_cover_as_much=sum(other.cover >= own.cover for other in siblings),
        siblings_before=sum(other.word < own.word for other in siblings),
        siblings_after=sum(other.word > own.word for other in siblings),
        better_facts_in_column=sum(other.score > own.score for other in column),
        larger_in_column=sum(other.size > own.size for other in column),
        year_to_latest_asked=own.year - match.years[-1] if own.year and match.years else np.nan,
        better_facts=sum(score > own.score for score in scores.values()),
    )


def _expectations(shapes: dict[str, float]) -> list[float]:
    """The shapes' probabilities, summed by their number of operands and by their first operator."""
    by_count, by_operator = dict.fromkeys(range(1, _MOST_SLOTS + 1), 0.0), dict.fromkeys(OPERATORS, 0.0)
    for name, probability in shapes.items():
        by_count[min(len(slots(name)), _MOST_SLOTS)] += probability
        by_operator[operators(name)[0]] += probability
    commonest = [*shapes.values(), *[0.0] * _COMMONEST][:_COMMONEST]
    return [*by_count.values(), *by_operator.values(), *commonest]


def offers(evidence: Evidence, scores: FactScores, shapes: dict[str, float]) -> Offers:
    """`shapes` holds the probabilities of the program's shapes, commonest first."""
    match = evidence.match
    texts, expected = _texts(match, scores), _expectations(shapes)
    asked = {operand_key(text): w.number for w in match.words if w.number for _, text in readings(w)}
    best_places = {key: places[0] for key in texts if (places := evidence.places(key))}
    sources, likely_facts = list(best_places.values()), sum(score > 0 for score in scores.values())
    rows = []
    for key in texts:
        source, number = best_places.get(key), asked.get(key)
        to_question = OfferAndQuestion(
            places=evidence.times_printed(key),
            is_asked=number is not None,
            is_asked_year=number is not None and number.is_year,
            is_asked_percent=number is not None and number.percent,
            is_constant=key in CONSTANT_OF,
            question_years=len(match.years),
            question_year_span=match.years[-1] - match.years[0] if match.years else np.nan,
            likely_facts=likely_facts,
        )
        among = _among(source, sources, match, scores) if source else AmongOffers()
        rows.append([*(source.features if source else NO_OPERAND), *among, *to_question, *expected])
    return Offers(texts, np.array(rows, np.float32).reshape(len(texts), len(FEATURE_NAMES)))
