"""How likely an answer is to be right: that the page bears on the question, and then that the program does.

Training questions show how often each word of a question is also on its page: nearly always for `goodwill`,
seldom for `observed`. A missing word counts against the page by that measure. Two logistic regressions on
validation questions turn this, and the program's probability, into probabilities.
"""

import math
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from ltmm.data.example import Dataset
from ltmm.data.match import Match
from ltmm.data.scores import Candidate, FactScores
from ltmm.data.words import Role, split_words, stems
from ltmm.ensemble.evidence import Evidence, shape
from ltmm.files import read_versioned, write_versioned
from ltmm.program.language import parse


class WordRates(NamedTuple):
    """How often a word of a question is on its page, in its supporting facts, and on any page at all."""

    on_page: float
    in_facts: float
    anywhere: float


class BearingFeatures(NamedTuple):
    """Stored weights depend on the order."""

    worst_absence: float
    """The surprise of the most telling word that the page lacks."""
    unused_share: float
    """The share of the question's weight that the answer's facts lack."""
    support: float
    """Grows with how much likelier the words in those facts are there than by chance."""


# For a word that no training question has. A rare word's rates are drawn to it as by this many questions.
_UNSEEN = WordRates(on_page=0.9, in_facts=0.7, anywhere=0.005)
_PRIOR_COUNT = 2
# No single word may settle the matter, and no program is certain.
_LOWEST_RATE, _HIGHEST_RATE = 0.005, 0.98
_LEAST_DOUBT = 1e-3
# Takes about one question in four to be one that the report cannot answer.
_UNRELATED_WEIGHT = 0.15
# Keeps the coefficients finite where a few validation questions can be told apart without error.
_PENALTY = 0.2
# The sentences before a table that may say what it is about.
_LEAD_IN = 2
# The facts that an answer on the wrong page is taken to use: most programs have two operands.
_FACTS_USED = 2


class Bearing(NamedTuple):
    """A question's words, and those of them that are on the page and in the facts that the answer uses."""

    asked: frozenset[str]
    on_page: frozenset[str]
    in_facts: frozenset[str]


def bearing(match: Match, facts: Iterable[int], headings: Iterable[str] = ()) -> Bearing:
    """`facts` are positions. A row comes with the table's header and the two sentences that lead up to it."""
    positions = set(facts)
    rows = [i for i, fact in enumerate(match.facts) if fact.row is not None]
    if positions.intersection(rows):
        positions.update(range(max(rows[0] - _LEAD_IN, 0), rows[0]))
        if match.page.header is not None:
            positions.add(match.page.header)
    asked = frozenset(filter(str.isalpha, match.stems))
    in_facts = asked.intersection(stem for i in positions for stem in stems(match.facts[i].words))
    in_facts |= asked.intersection(stems(split_words(" ".join(headings), Role.SENTENCE)))
    return Bearing(asked, in_facts | (asked & frozenset().union(*match.shared)), in_facts)


def _word_rates(train: Dataset) -> dict[str, WordRates]:
    asked, on_page, in_facts, anywhere = (Counter[str]() for _ in range(4))
    pages = set()
    for example, label in zip(train.examples, train.labels, strict=True):
        match = Match(example)
        found = bearing(match, (i for i, fact in enumerate(match.facts) if fact.key in label.facts))
        asked.update(found.asked)
        on_page.update(found.on_page)
        in_facts.update(found.in_facts)
        if example.page not in pages:
            pages.add(example.page)
            anywhere.update(frozenset().union(*(fact.stems for fact in match.facts)))

    def rate(count: int, total: int, prior: float) -> float:
        smoothed = (count + _PRIOR_COUNT * prior) / (total + _PRIOR_COUNT)
        return round(min(max(smoothed, _LOWEST_RATE), _HIGHEST_RATE), 3)

    return {
        word: WordRates(
            on_page=rate(on_page[word], asked[word], _UNSEEN.on_page),
            in_facts=rate(in_facts[word], asked[word], _UNSEEN.in_facts),
            anywhere=rate(anywhere[word], len(pages), _UNSEEN.anywhere),
        )
        for word in sorted(asked)
    }


def _logistic(
    rows: Sequence[Sequence[float]], outcomes: list[bool], weights: Any = 1.0, ceiling: Any = 1.0
) -> list[float]:
    """Coefficients and an intercept for the probabilities `ceiling * sigmoid(...)`, with a small penalty."""
    matrix = np.column_stack([rows, np.ones(len(rows))])

    def loss(coefficients: np.ndarray) -> float:
        likely = ceiling * expit(matrix @ coefficients)
        log_likelihoods = np.log(np.where(outcomes, likely, 1 - likely) + 1e-9)
        return _PENALTY * coefficients @ coefficients - (weights * log_likelihoods).sum()

    return minimize(loss, np.zeros(matrix.shape[1])).x.round(4).tolist()


@dataclass
class Confidence:
    rates: dict[str, WordRates]
    related_weights: list[float]
    """Of the `BearingFeatures`, then the intercept."""
    right_weights: list[float]
    """Of the program's log-odds and the `BearingFeatures`, then the intercept."""

    def weight(self, word: str) -> float:
        """How much it tells when the supporting facts lack this word of a question."""
        return -math.log(1 - self.rates.get(word, _UNSEEN).in_facts)

    def _evidence(self, found: Bearing) -> BearingFeatures:
        rates = {word: self.rates.get(word, _UNSEEN) for word in sorted(found.asked)}
        absent = [-math.log(1 - rate.on_page) for word, rate in rates.items() if word not in found.on_page]
        unused = sum(self.weight(word) for word in rates if word not in found.in_facts)
        used = sum(
            max(math.log(rate.in_facts / rate.anywhere), 0)
            for word, rate in rates.items()
            if word in found.in_facts
        )
        return BearingFeatures(
            worst_absence=max(absent, default=0),
            unused_share=unused / max(sum(map(self.weight, rates)), 1e-6),
            support=math.log1p(used),
        )

    def _odds(self, found: Bearing, probability: float) -> list[float]:
        return [logit(min(max(probability, _LEAST_DOUBT), 1 - _LEAST_DOUBT)), *self._evidence(found)]

    def related(self, found: Bearing) -> float:
        return float(expit(np.dot(self.related_weights, [*self._evidence(found), 1])))

    def __call__(self, found: Bearing, probability: float) -> float:
        right_if_related = float(expit(np.dot(self.right_weights, [*self._odds(found, probability), 1])))
        return self.related(found) * right_if_related

    @classmethod
    def fit(
        cls, train: Dataset, valid: Dataset, scores: list[FactScores], winners: list[Candidate], seed: int
    ) -> "Confidence":
        model, rng = cls(_word_rates(train), [], []), random.Random(seed)
        real = list(map(winner_bearing, map(Evidence, valid.examples, scores), winners))
        # Unrelated questions: each on another's page, and each without the word that tells most.
        unrelated = []
        for example, found in zip(valid.examples, real, strict=True):
            other = Match(replace(example, page=rng.choice(valid.examples).page))
            if other.example.page != example.page:
                unrelated.append(bearing(other, np.argsort(other.overlap)[-_FACTS_USED:].tolist()))
            if found.in_facts:
                lost = {max(sorted(found.in_facts), key=model.weight)}
                unrelated.append(Bearing(found.asked, found.on_page - lost, found.in_facts - lost))
        model.related_weights = _logistic(
            list(map(model._evidence, real + unrelated)),
            [True] * len(real) + [False] * len(unrelated),
            np.repeat([1.0, _UNRELATED_WEIGHT], [len(real), len(unrelated)]),
        )
        right = [winner.answer == label.answer for winner, label in zip(winners, valid.labels, strict=True)]
        odds = [model._odds(found, winner.probability) for found, winner in zip(real, winners, strict=True)]
        # The product of the two parts is what must match the share of right answers.
        model.right_weights = _logistic(odds, right, ceiling=np.array(list(map(model.related, real))))
        return model

    def save(self, path: Path) -> None:
        write_versioned(path, asdict(self))

    @classmethod
    def load(cls, path: Path) -> "Confidence":
        stored = read_versioned(path, "rates", "related_weights", "right_weights")
        rates = {word: WordRates(*values) for word, values in stored["rates"].items()}
        return cls(rates, stored["related_weights"], stored["right_weights"])


def winner_bearing(evidence: Evidence, winner: Candidate) -> Bearing:
    _, operands = shape(parse(winner.program))
    sources = evidence.sources(operands)
    return bearing(evidence.match, (source.fact for source in sources if source))
