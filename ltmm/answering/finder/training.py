"""Learning the finder from a folder of filings with inline XBRL: `make finder FILINGS=...`."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from ltmm.answering.finder.examples import Example, Examples, Fact, facts_of, read_facts
from ltmm.answering.finder.features import Features, line_features
from ltmm.answering.finder.index import Index
from ltmm.answering.finder.lines import Stems
from ltmm.answering.finder.model import agree, candidate_lines, dated_features, mode
from ltmm.answering.language.glossary import standard_glossary
from ltmm.answering.language.words import NEUTRAL, stem, tokens
from ltmm.errors import LtmmError
from ltmm.reports.figures import Sentence
from ltmm.reports.report import read_document

log = logging.getLogger(__name__)
_FOLDS = 3
# Of the weights that all modes share, and of each mode's departure from them.
_SHARED_PENALTY, _MODE_PENALTY = 0.5, 2.0
# A word is everyday if so large a share of companies have it in their prose, and at most so many in a row's name.
_IN_PROSE, _IN_NAMES = 0.15, 0.2
_LOWER_CASE = re.compile(r"\b[a-z]{2,}\b")


class Filing(NamedTuple):
    company: str
    index: Index
    facts: list[Fact]


class Choice(NamedTuple):
    """An example's candidates."""

    sort: str
    company: str
    candidates: list[tuple[str, Features]]
    """Each with its mode."""
    right: list[bool]
    is_absent: bool


def _words(filings: list[Filing]) -> tuple[set[str], set[str]]:
    """The everyday words, and the common ones."""
    in_prose: dict[str, set[str]] = defaultdict(set)
    in_names: dict[str, set[str]] = defaultdict(set)
    for company, index, _ in filings:
        prose = " ".join(item.text for item in index.document.items if isinstance(item, Sentence))
        for word in set(_LOWER_CASE.findall(prose)):
            in_prose[word].add(company)
        for word in {token for label in index.labels if len(label) < 60 for token in tokens(label)}:
            in_names[stem(word)].add(company)
    count = len({filing.company for filing in filings})
    common = {word for word, companies in in_prose.items() if len(companies) >= _IN_PROSE * count}
    return {word for word in common if len(in_names[stem(word)]) <= _IN_NAMES * count}, common


def _row_names(filings: list[Filing]) -> dict[str, dict[Stems, set[str]]]:
    """For each term, the names of the rows that were tagged as it, and by which companies."""
    found: dict[str, dict[Stems, set[str]]] = defaultdict(lambda: defaultdict(set))
    for company, index, facts in filings:
        for term in standard_glossary().terms.values():
            for fact in facts_of(term, facts):
                name = fact.line.name - index.own_words
                # Other rows owe their meaning to a heading, a column or a caption.
                is_own = fact.line.row and fact.line.item.statement and not fact.line.column  # type: ignore[union-attr]
                if is_own and name - NEUTRAL and (len(name) > 1 or any(name & own for own in term.stem_sets)):
                    found[term.name][name].add(company)
    return found


def _choice(example: Example, filing: Filing, row_names: dict[str, dict[Stems, set[str]]]) -> Choice:
    """The filing's own row names are left out, as they would be for a new company."""
    query, index = example.query, filing.index
    names = row_names.get(query.term.name, {}) if query.term else {}
    known = {name: count for name, companies in names.items() if (count := len(companies - {filing.company}))}
    dated = dated_features(query, candidate_lines(query, index, known), example.period, index)
    return Choice(
        example.sort,
        filing.company,
        [(mode(query, line), line_features(query, line, index, known) | own) for line, _, own in dated],
        [any(agree(answer, figure) for answer in example.answers) for _, figure, _ in dated],
        not example.answers,
    )


class _Matrix:
    """All choices' candidates as rows, with an empty row for `absent` first in each."""

    def __init__(self, choices: list[Choice], columns: dict[tuple[str, str], int]) -> None:
        places, values, ends, right, self.starts = [], [], [0], [], []
        for choice in choices:
            self.starts.append(len(right))
            right += [choice.is_absent, *choice.right]
            ends.append(len(values))
            for own_mode, features in choice.candidates:
                for name, value in features.items():
                    for key in (("", name), (own_mode, name)) if value else ():
                        places.append(columns[key])
                        values.append(float(value))
                ends.append(len(values))
        self.rows = sparse.csr_array((values, places, ends), (len(right), len(columns)))
        self.right, self.sizes = np.array(right), np.diff([*self.starts, len(right)])

    def probabilities(self, weights: np.ndarray) -> np.ndarray:
        scores = self.rows @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, self.starts).repeat(self.sizes))
        return odds / np.add.reduceat(odds, self.starts).repeat(self.sizes)

    def of_right(self, probabilities: np.ndarray) -> np.ndarray:
        return np.add.reduceat(probabilities * self.right, self.starts)


def _fit(choices: list[Choice], columns: dict[tuple[str, str], int]) -> np.ndarray:
    """Maximise the summed probability of the right candidates."""
    matrix = _Matrix([choice for choice in choices if choice.is_absent or any(choice.right)], columns)
    penalty = np.array([_MODE_PENALTY if own_mode else _SHARED_PENALTY for own_mode, _ in columns])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        probabilities = matrix.probabilities(weights)
        right = matrix.of_right(probabilities) + 1e-12
        surplus = probabilities - probabilities * matrix.right / right.repeat(matrix.sizes)
        return penalty @ weights**2 / 2 - np.log(right).sum(), matrix.rows.T @ surplus + penalty * weights

    return minimize(loss, np.zeros(len(columns)), jac=True, method="L-BFGS-B", options={"maxiter": 200}).x


def _cross_validate(choices: list[Choice], columns: dict[tuple[str, str], int]) -> dict[str, list[int]]:
    """By sort of example: how many get over half of the probability on unseen companies, and of how many."""
    companies = sorted({choice.company for choice in choices})
    right, total = Counter[str](), Counter(choice.sort for choice in choices)
    for fold in range(_FOLDS if len(companies) >= _FOLDS else 0):
        held_out = [choice for choice in choices if choice.company in companies[fold::_FOLDS]]
        weights = _fit([choice for choice in choices if choice.company not in companies[fold::_FOLDS]], columns)
        matrix = _Matrix(held_out, columns)
        shares = matrix.of_right(matrix.probabilities(weights))
        right.update(choice.sort for choice, share in zip(held_out, shares, strict=True) if share > 0.5)
    return {sort: [right[sort], total[sort]] for sort in sorted(total)}


def _read(files: Iterable[Path]) -> list[Filing]:
    filings = []
    for file in files:
        index = Index(read_document(file, trust_tags=False))
        if facts := read_facts(index):
            filings.append(Filing(index.document.entity.name.lower() or file.name, index, facts))
    return filings


def train_finder(folder: Path) -> dict[str, Any]:
    """The content of a finder's file."""
    filings = _read(sorted(folder.glob("*.htm*")))
    if not filings:
        raise LtmmError(f"{folder}: holds no HTML filing with inline XBRL")
    (everyday, common), row_names = _words(filings), _row_names(filings)
    choices = [
        _choice(example, filing, row_names)
        for filing in filings
        for example in Examples(filing.index, filing.facts, everyday)
    ]
    log.info("Learning from %d queries on %d filings", len(choices), len(filings))
    used = {(own_mode, name) for choice in choices for own_mode, features in choice.candidates for name in features}
    keys = sorted(used | {("", name) for _, name in used})
    columns = {key: column for column, key in enumerate(keys)}
    fitted = _fit(choices, columns)
    weights: dict[str, dict[str, float]] = defaultdict(dict)
    for own_mode, name in sorted(used):
        weights[own_mode][name] = round(fitted[columns["", name]] + fitted[columns[own_mode, name]], 2)
    return {
        "filings": len(filings),
        "right on unseen companies": _cross_validate(choices, columns),
        "weights": weights,
        "row_names": {
            term: dict(sorted((" ".join(sorted(name)), len(companies)) for name, companies in names.items()))
            for term, names in sorted(row_names.items())
        },
        "everyday": " ".join(sorted(everyday)),
        "common": " ".join(sorted(common)),
    }
