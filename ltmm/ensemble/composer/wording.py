"""From a question's wording to the probabilities of the commonest program shapes: a linear model."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import SGDClassifier

from ltmm.data.match import Match
from ltmm.data.scores import FactScores, top_facts
from ltmm.data.shapes import operators, slots
from ltmm.data.words import Word
from ltmm.errors import LtmmError, describe
from ltmm.files import atomic, read_versioned, write_versioned
from ltmm.program.grammar import MAX_STEPS

_SHAPES, _TERMS = 120, 20_000
_PENALTY, _EPOCHS = 6e-6, 8
# The question's words that these best facts have are its subject, and not its calculation.
_SUBJECT_FACTS = 3
# Above this, counts of years, facts and amounts are all alike.
_MANY = 5
_ROW_STEMS = 6
_NAMES, _WEIGHTS = "shapes.json", "shapes.safetensors"


def _general(word: Word) -> str:
    if not word.number:
        return word.text
    if word.number.is_year:
        return "YEAR"
    return "PERCENT" if word.number.percent else "AMOUNT"


def phrases(match: Match) -> frozenset[str]:
    """The question's words and pairs of words, with numbers by their kind."""
    words = [text for text in map(_general, match.words) if text.isalpha() and text.isascii()]
    return frozenset([*words, *map("_".join, pairwise(words))])


def _runs(words: Sequence[str], longest: int) -> Iterator[str]:
    marked = ["START", *words]
    for length in range(1, longest + 1):
        yield from (" ".join(marked[i : i + length]) for i in range(len(marked) - length + 1))


def terms(match: Match, scores: FactScores) -> list[str]:
    """Runs of the question's words, the same without its subject, and a little about the best fact."""
    best = [match.facts[match.positions[key]] for key in top_facts(scores, _SUBJECT_FACTS)]
    subject = frozenset().union(*(fact.stems for fact in best))
    frame = ("SUBJECT" if w.stem in subject and not w.number else _general(w) for w in match.words)
    found = [
        *_runs(list(map(_general, match.words)), longest=3),
        *(f"frame: {run}" for run in _runs([word for word, _ in groupby(frame)], longest=4)),
        *(f"stem: {stem}" for stem in sorted(match.stems) if stem.isalpha()),
    ]
    span = match.years[-1] - match.years[0] if match.years else -1
    likely = sum(score > 0 for score in scores.values())
    setting = [f"years: {len(match.years)}", f"span: {min(span, _MANY)}", f"facts: {min(likely, _MANY)}"]
    for fact in best[:1]:
        amounts = [word.number for word in fact.words if word.number and not word.number.is_year]
        setting += [
            f"{'sentence' if fact.row is None else 'row'} of amounts: {min(len(amounts), _MANY)}",
            f"percentages: {any(amount.percent for amount in amounts)}",
            f"table operations: {fact.name is not None}",
        ]
        if fact.row is not None:
            found += [f"row: {stem}" for stem in fact.subject[:_ROW_STEMS] if stem.isalpha()]
    # Twice, or the many runs would drown them.
    return found + setting + setting


def common_shapes(shapes: Sequence[str]) -> list[str]:
    """The commonest of those that are not too long, and take only numbers from the page, or only rows."""
    usable = (name for name in shapes if len(set(slots(name))) == 1 and len(operators(name)) <= MAX_STEPS)
    return [name for name, _ in Counter(usable).most_common(_SHAPES)]


def _vectorizer(vocabulary: list[str]) -> TfidfVectorizer:
    return TfidfVectorizer(analyzer=list, lowercase=False, vocabulary=vocabulary, sublinear_tf=True)


@dataclass
class ShapeModel:
    shapes: list[str]
    words: TfidfVectorizer
    weights: np.ndarray
    """[terms, shapes + 1]. The last column is for every other shape."""
    biases: np.ndarray

    @classmethod
    def fit(cls, questions: list[list[str]], gold: list[str], shapes: list[str], seed: int) -> "ShapeModel":
        """From each question's `terms` and the shape of its program."""
        counts = Counter(term for question in questions for term in dict.fromkeys(question))
        words = _vectorizer([term for term, _ in counts.most_common(_TERMS)]).fit(questions)
        number = {name: n for n, name in enumerate(shapes)}
        classes = range(len(shapes) + 1)
        # An empty question for each class, since a fold may have no example of a rare shape.
        matrix = words.transform(questions + [[] for _ in classes])
        targets = [*(number.get(name, len(shapes)) for name in gold), *classes]
        model = SGDClassifier("log_loss", alpha=_PENALTY, max_iter=_EPOCHS, tol=None, random_state=seed)
        model.fit(matrix, targets)
        weights, biases = model.coef_, model.intercept_
        if len(classes) == 2:  # It then keeps the second class's weights alone.
            weights, biases = np.vstack([-weights, weights]), np.concatenate([-biases, biases])
        return cls(shapes, words, weights.T.astype(np.float16).astype(np.float32), biases.astype(np.float32))

    def predict(self, questions: list[list[str]]) -> list[dict[str, float]]:
        each_alone = expit((self.words.transform(questions) @ self.weights + self.biases).astype(float))
        shares = each_alone / each_alone.sum(axis=1, keepdims=True)
        return [dict(zip(self.shapes, row, strict=True)) for row in shares[:, :-1].tolist()]

    def save(self, folder: Path) -> None:
        write_versioned(folder / _NAMES, {"shapes": self.shapes, "terms": self.words.vocabulary})
        weights = np.ascontiguousarray(self.weights, np.float16)
        with atomic(folder / _WEIGHTS) as partial:
            partial.write_bytes(save({"weights": weights, "biases": self.biases, "rarity": self.words.idf_}))

    @classmethod
    def load(cls, folder: Path) -> "ShapeModel":
        names = read_versioned(folder / _NAMES, "shapes", "terms")
        try:
            arrays = load((folder / _WEIGHTS).read_bytes())
        except SafetensorError as error:
            raise LtmmError(f"{folder / _WEIGHTS}: cannot be loaded: {describe(error)}") from error
        words = _vectorizer(names["terms"])
        words.idf_ = arrays["rarity"]
        return cls(names["shapes"], words, arrays["weights"].astype(np.float32), arrays["biases"])
