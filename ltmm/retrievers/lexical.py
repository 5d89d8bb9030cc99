"""A LightGBM retriever on word overlap. It shortlists facts for the neural retrievers.

It is cheap enough to cross-validate, so it also gives the training questions scores from a model that
never saw their pages. The other models draw their distractors from those.
"""

from pathlib import Path

import numpy as np
from rapidfuzz import fuzz, process
from sklearn.model_selection import GroupKFold

from ltmm.boosting import Booster, boost, load_booster
from ltmm.config import LexicalSettings
from ltmm.data.example import Dataset, Example, page_groups
from ltmm.data.facts import Fact, render
from ltmm.data.match import Match
from ltmm.data.scores import FactScores
from ltmm.data.words import Role, split_words, stems, years
from ltmm.errors import LtmmError
from ltmm.files import write_text

_PARAMETERS = {
    "objective": "binary",
    "learning_rate": 0.07,
    "num_leaves": 47,
    "min_data_in_leaf": 30,
    "feature_fraction": 0.4,
    "lambda_l2": 10,
    "max_bin": 63,
}


def _cues(text: str) -> list[str]:
    return stems(split_words(text, Role.QUESTION))


_QUESTION_CUES = _cues(
    "percent portion total change average ratio growth increase decrease difference net rate return "
    "million billion per share year between during after due sum compared cumulative margin balance"
)
_FACT_CUES = _cues("total net balance thereafter less other beginning end december january respectively")


def _fact_features(match: Match, fact: Fact, shared: frozenset[str]) -> list[float]:
    numbers = [word.number for word in fact.words if word.number]
    amounts = [number for number in numbers if not number.is_year]
    named_years = {int(number.value) for number in numbers if number.is_year}
    own_years = [year for year in named_years if str(year) in fact.stems]
    asked = match.years
    near = [
        len(shared.intersection(stems(fact.words[max(i - 8, 0) : i + 5])))
        for i, word in enumerate(fact.words)
        if shared and word.number and not word.number.is_year
    ]
    places = [i / len(match.sequence) for i, stem in enumerate(match.sequence) if stem in shared]
    return [
        match.weigh(shared),
        len(shared) / max(len(fact.stems), 1),
        len(fact.bigrams & match.bigrams),
        match.weigh(frozenset(stem for stem in shared if stem.isalpha())),
        max(near, default=0),
        len(amounts),
        sum(number.currency for number in amounts),
        sum(number.percent for number in amounts),
        sum(number.is_total for number in amounts),
        sum(number.year in asked for number in amounts),
        len(named_years.intersection(asked)),
        len(named_years.difference(asked)),
        max(own_years) - asked[-1] if own_years and asked else np.nan,
        min(own_years) - asked[0] if own_years and asked else np.nan,
        max(own_years) - match.page.latest_year if own_years else np.nan,
        len(fact.words),
        len(fact.stems - shared),
        min(places, default=np.nan),
        max(places, default=np.nan),
        np.nan if fact.row is None else fact.row,
        np.nan if fact.row is None else match.page.rows - fact.row,
        *(cue in fact.stems for cue in _FACT_CUES),
    ]


def features(example: Example) -> np.ndarray:
    """One row per fact: the fact itself, how it compares with the page's others, and the question."""
    match = Match(example)
    facts, count = match.facts, len(match.facts)
    if not facts:
        return np.zeros((0, 0), np.float32)
    own = np.array([_fact_features(match, *pair) for pair in zip(facts, match.shared, strict=True)])
    is_row = np.array([fact.row is not None for fact in facts])
    has_amount = own[:, 5] > 0
    # Character overlap catches misspelt questions, and words that the PDF conversion ran together.
    subjects = [" ".join(fact.subject[:40]) for fact in facts]
    fuzzy = process.cdist([" ".join(match.sequence)], subjects, scorer=fuzz.partial_ratio)[0]
    overlap = np.array(match.overlap)
    best = int(np.argmax(overlap * has_amount))
    in_headers = frozenset().union(*match.page.columns) & match.stems
    columns = [
        overlap,
        fuzzy,
        is_row,
        np.arange(count) / count,
        np.arange(count) - best,
        np.arange(count) - (np.argmax(is_row) if is_row.any() else np.nan),
        np.r_[0, overlap[:-1]],
        np.r_[overlap[1:], 0],
        np.array([match.weigh(shared - match.shared[best]) for shared in match.shared]),
    ]
    with_headers = np.array([match.weigh(shared | in_headers) for shared in match.shared])
    coverage = np.where(is_row, with_headers, own[:, 0]) / max(match.weigh(match.stems), 1e-6)
    for values in overlap, coverage, fuzzy, own[:, 1], own[:, 2], own[:, 3], own[:, 4], own[:, 9]:
        in_rows, in_text = (np.sort(values[has_amount & (is_row == kind)]) for kind in (True, False))
        top_row, top_text = in_rows.max(initial=0), in_text.max(initial=0)
        better = [len(side) - np.searchsorted(side, values, "right") for side in (in_rows, in_text)]
        columns += [values - top_row, values - top_text, np.where(is_row, *better)]
    caption = stems(split_words(" ".join(example.page.pre_text[-1:]), Role.SENTENCE))
    header_years = years(facts[match.page.header].words) if match.page.header is not None else []
    question = [
        len(match.sequence),
        len(match.years),
        len(set(header_years) & set(match.years)),
        len(header_years),
        match.years[-1] - match.years[0] if match.years else np.nan,
        match.weigh(in_headers),
        match.weigh(match.stems.intersection(caption)),
        max(map(len, match.column_shared)),
        match.page.rows,
        len(match.page.columns),
        has_amount.sum(),
        *(cue in match.stems for cue in _QUESTION_CUES),
    ]
    return np.column_stack([own, coverage, *columns, np.tile(question, (count, 1))]).astype(np.float32)


def _score(model: Booster, examples: list[Example], rows: list[np.ndarray]) -> list[FactScores]:
    filled = [matrix for matrix in rows if len(matrix)]
    logits = iter(np.asarray(model.predict(np.vstack(filled), raw_score=True)).tolist() if filled else [])
    return [{fact.key: round(next(logits), 4) for fact in render(e.page).items} for e in examples]


class LexicalRetriever:
    def __init__(self, model: Booster) -> None:
        self.model = model

    @classmethod
    def fit(
        cls, data: Dataset, settings: LexicalSettings, seed: int
    ) -> tuple["LexicalRetriever", list[FactScores]]:
        """The retriever, and out-of-fold scores for the questions that it was fitted on."""
        rows = [features(example) for example in data.examples]
        gold = [
            np.array([fact.key in label.facts for fact in render(example.page).items], bool)
            for example, label in zip(data.examples, data.labels, strict=True)
        ]
        groups = page_groups(data.examples)
        if len({group for group, marks in zip(groups, gold, strict=True) if marks.any()}) < settings.folds:
            raise LtmmError(f"training needs at least {settings.folds} pages with facts named in gold_inds")

        def train(chosen: list[int]) -> Booster:
            matrix = np.vstack([rows[i] for i in chosen if len(rows[i])])
            return boost(matrix, np.concatenate([gold[i] for i in chosen]), settings.trees, seed, _PARAMETERS)

        scores: dict[int, FactScores] = {}
        for fit, held in GroupKFold(settings.folds).split(groups, groups=groups):
            found = _score(train(fit), [data.examples[i] for i in held], [rows[i] for i in held])
            scores.update(zip(held, found, strict=True))
        everything = list(range(len(rows)))
        return cls(train(everything)), [scores[i] for i in everything]

    def predict(self, examples: list[Example]) -> list[FactScores]:
        return _score(self.model, examples, [features(example) for example in examples])

    def save(self, folder: Path) -> None:
        write_text(folder / "model.txt", self.model.model_to_string())

    @classmethod
    def load(cls, folder: Path) -> "LexicalRetriever":
        return cls(load_booster(folder / "model.txt"))
