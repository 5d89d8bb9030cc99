"""Adversarial validation: find the labelled pages that look most like the test set, and validate on them.

Several questions share a page. With random folds the classifier recognises pages that it has seen, and
reports a gap that is not there; so folds are grouped by page, and the new split keeps pages whole.
"""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from ltmm.boosting import boost
from ltmm.config import SplitSettings
from ltmm.data.example import Dataset, Example, Label, page_groups
from ltmm.errors import LtmmError
from ltmm.program.language import prune

_PARAMETERS = {"objective": "binary", "num_leaves": 15, "feature_fraction": 0.3, "max_bin": 31}


def _features(examples: list[Example]) -> pd.DataFrame:
    groups = page_groups(examples)
    pages = dict.fromkeys(example.page for example in examples)
    page_texts = [
        " ".join((*p.pre_text, *(cell for row in p.table for cell in row), *p.post_text)) for p in pages
    ]
    frames = [
        pd.DataFrame(
            {
                "question length": len(example.question.split()),
                "sentences": len(example.page.pre_text + example.page.post_text),
                "table rows": len(example.page.table),
                "table columns": max(map(len, example.page.table), default=0),
            }
            for example in examples
        )
    ]
    questions = [example.question for example in examples]
    for name, texts, rows in ("question", questions, slice(None)), ("page", page_texts, groups):
        words = TfidfVectorizer(max_features=400, token_pattern=r"\w+|^$", dtype=np.float32)
        matrix = words.fit_transform(texts).toarray()[rows]
        frames.append(pd.DataFrame(matrix, columns=[f"{name}: {w}" for w in words.get_feature_names_out()]))
    return pd.concat(frames, axis=1)


def _cross_validate(
    features: pd.DataFrame, is_test: np.ndarray, folds: Any, seed: int
) -> tuple[np.ndarray, pd.Series]:
    """Each example's out-of-fold probability of being from the test set, and each feature's gain."""
    matrix = features.to_numpy(np.float32)
    scores, gain = np.zeros(len(matrix)), np.zeros(matrix.shape[1])
    for fit, held_out in folds:
        model = boost(matrix[fit], is_test[fit], 60, seed, _PARAMETERS)
        scores[held_out] = model.predict(matrix[held_out])
        gain += model.feature_importance("gain")
    return scores, pd.Series(gain / max(gain.sum(), 1e-9), features.columns)


def _sequence(label: Label) -> str:
    return " ".join(step.operator for step in prune(label.program))


def permitted(data: Dataset, split: dict[str, Any]) -> Dataset:
    """Of further training questions, those without an operator sequence that the split holds out."""
    pairs = zip(data.examples, data.labels, strict=True)
    return data.select([e.id for e, label in pairs if _sequence(label) not in split.get("held_out", ())])


def _unseen_compositions(labels: list[Label], wanted: int, seed: int) -> tuple[np.ndarray, list[str]]:
    """Which questions have a held-out operator sequence, and those sequences.

    Sequences of several steps are drawn at random, up to half of their questions, as long as training keeps
    each operator. One with more questions than are wanted is not drawn.
    """
    sequences = list(map(_sequence, labels))
    counts = Counter(sequences)
    eligible = sorted(found for found, count in counts.items() if " " in found and count <= wanted)
    room = min(wanted, sum(counts[found] for found in eligible) / 2)
    held_out: list[str] = []
    for found in np.random.default_rng(seed).permutation(eligible).tolist():
        left = {name for other in counts if other not in (*held_out, found) for name in other.split()}
        if room > 0 and left.issuperset(found.split()):
            held_out.append(found)
            room -= counts[found]
    if not held_out:
        raise LtmmError("no operator sequence can be held out of these questions; set split.method=official")
    return np.isin(sequences, held_out), sorted(held_out)


def make_split(
    train: Dataset, dev: Dataset, test: list[Example], settings: SplitSettings, seed: int
) -> dict[str, Any]:
    """The `train` and `valid` ids, and the classifier's findings if the method is adversarial."""
    if settings.method == "official":
        return {"train": [e.id for e in train.examples], "valid": [e.id for e in dev.examples]}
    labelled = train.examples + dev.examples
    ids = np.array([example.id for example in labelled], dtype=object)
    wanted = min(settings.valid_size, len(labelled) // 4)
    if settings.method == "compositional":
        is_valid, held_out = _unseen_compositions(train.labels + dev.labels, wanted, seed)
        return {"held_out": held_out, "train": ids[~is_valid].tolist(), "valid": ids[is_valid].tolist()}
    groups = np.array(page_groups(labelled + test))
    is_test = np.arange(len(groups)) >= len(labelled)
    if min(len(set(groups[is_test])), len(set(groups[~is_test]))) < settings.folds:
        raise LtmmError(
            f"adversarial validation needs {settings.folds} labelled and {settings.folds} test pages; "
            "with fewer, set split.method=official"
        )
    features = _features(labelled + test)
    grouped = StratifiedGroupKFold(settings.folds, shuffle=True, random_state=seed)
    scores, gain = _cross_validate(features, is_test, grouped.split(features, is_test, groups), seed)
    random = StratifiedKFold(settings.folds, shuffle=True, random_state=seed)
    leaky_scores, _ = _cross_validate(features, is_test, random.split(features, is_test), seed)

    pages = pd.Series(scores[~is_test]).groupby(groups[~is_test]).agg(["mean", "size"])
    sizes = pages.sort_values("mean", ascending=False, kind="stable")["size"]
    is_valid = np.isin(groups[~is_test], sizes.index[sizes.cumsum() - sizes < wanted])
    return {
        "adversarial": {
            "auc": roc_auc_score(is_test, scores),
            "auc_ungrouped": roc_auc_score(is_test, leaky_scores),
            "top_features": gain[gain > 0].nlargest(10).round(4).to_dict(),
        },
        "train": ids[~is_valid].tolist(),
        "valid": ids[is_valid].tolist(),
    }
