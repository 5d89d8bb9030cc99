"""Which questions validate: the most test-like pages by adversarial validation, other choices, or folds.

Several questions share a page. With random folds the classifier recognises pages that it has seen, and
reports a gap that is not there; so folds are grouped by page, and the new split keeps pages whole.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import compress
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field, TypeAdapter
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from ltmm.boosting import boost
from ltmm.config import SplitSettings
from ltmm.data.drills import make_drills
from ltmm.data.example import Dataset, Example, Label, page_groups
from ltmm.data.sources import Sources
from ltmm.errors import LtmmError, describe
from ltmm.files import read_versioned
from ltmm.layout import SPLIT
from ltmm.program.language import prune

_PARAMETERS = {"objective": "binary", "num_leaves": 15, "feature_fraction": 0.3, "max_bin": 31}
_WORDS = 400


def commonest_words(texts: list[str]) -> pd.DataFrame:
    """Their TF-IDF weights. Of equally common words, `max_features` keeps others on another CPU."""
    words = CountVectorizer(token_pattern=r"\w+|^$", dtype=np.float32)
    counts = words.fit_transform(texts)
    kept = np.sort(np.argsort(-np.asarray(counts.sum(axis=0)).ravel(), kind="stable")[:_WORDS])
    weights = TfidfTransformer().fit_transform(counts[:, kept])
    return pd.DataFrame(weights.toarray(), columns=words.get_feature_names_out()[kept])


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
        frames.append(commonest_words(texts).iloc[rows].add_prefix(f"{name}: ").reset_index(drop=True))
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


def _shuffled_pages(examples: list[Example], least: int, seed: int) -> list[list[str]]:
    """Each page's ids. They are ordered by a hash, so that every machine and library draws the same."""
    pages = defaultdict(list)
    for example in examples:
        pages[example.page].append(example.id)
    if len(pages) < least:
        raise LtmmError(f"the split needs questions about at least {least} pages, and has {len(pages)}")
    return sorted(pages.values(), key=lambda ids: hashlib.sha256(ascii((seed, ids[0])).encode()).digest())


def page_folds(examples: list[Example], count: int, seed: int) -> list[list[str]]:
    """Ids in folds of whole pages, and of nearly equal size."""
    folds: list[list[str]] = [[] for _ in range(count)]
    for ids in _shuffled_pages(examples, count, seed):
        min(folds, key=len).extend(ids)
    return folds


def holding_out(valid: Collection[str], examples: list[Example]) -> dict[str, Any]:
    held = set(valid)
    return {
        "train": [example.id for example in examples if example.id not in held],
        "valid": [example.id for example in examples if example.id in held],
    }


def _random_pages(examples: list[Example], wanted: int, seed: int) -> list[str]:
    chosen: list[str] = []
    for ids in _shuffled_pages(examples, 2, seed)[:-1]:
        if len(chosen) < max(wanted, 1):
            chosen += ids
    return chosen


def _compositional(labelled: Dataset, wanted: int, settings: SplitSettings) -> dict[str, Any]:
    """Validate on operator sequences that training sees on only `shots` pages each.

    Sequences of several steps are drawn at random, up to half of their questions, as long as the others keep
    each operator. One is not drawn if it has more questions than are wanted, or would keep half its pages.
    """
    by_sequence: dict[str, list[Example]] = defaultdict(list)
    for example, label in zip(labelled.examples, labelled.labels, strict=True):
        by_sequence[_sequence(label)].append(example)
    held_questions = {}
    for sequence, examples in by_sequence.items():
        pages = _shuffled_pages(examples, 1, settings.seed)
        if " " in sequence and len(examples) <= wanted and len(pages) > 2 * settings.shots:
            held_questions[sequence] = [key for ids in pages[settings.shots :] for key in ids]
    room = min(wanted, sum(map(len, held_questions.values())) / 2)
    held_out: list[str] = []
    for sequence in np.random.default_rng(settings.seed).permutation(sorted(held_questions)).tolist():
        left = {name for other in by_sequence if other not in (*held_out, sequence) for name in other.split()}
        if room > 0 and left.issuperset(sequence.split()):
            held_out.append(sequence)
            room -= len(held_questions[sequence])
    if not held_out:
        raise LtmmError(
            "no operator sequence can be held out of these questions; "
            "lower split.shots, or set split.method=official"
        )
    valid = [key for sequence in held_out for key in held_questions[sequence]]
    return {"held_out": sorted(held_out)} | holding_out(valid, labelled.examples)


def read_split(path: Path) -> dict[str, Any]:
    """A stored split. With `folds`, every question is trained on by some and validated on by one."""
    if "folds" not in (split := read_versioned(path)):
        return read_versioned(path, "train", "valid")
    try:
        folds = TypeAdapter(list[Annotated[list[str], Field(min_length=1)]]).validate_python(split["folds"])
    except ValueError as error:
        raise LtmmError(f"{path}: is damaged: folds: {describe(error)}") from error
    ids = [key for fold in folds for key in fold]
    if repeated := [key for key, count in Counter(ids).items() if count > 1]:
        raise LtmmError(f"{path}: the id {repeated[0]!r} is in its folds twice")
    return split | {"train": ids, "valid": ids}


def make_split(sources: Sources, settings: SplitSettings) -> dict[str, Any]:
    """The `train` and `valid` ids, or the `folds`. Without a test set to resemble, pages are random."""
    labelled, test, seed = sources.labelled.examples, sources.tests.get("test"), settings.seed
    wanted = min(settings.valid_size, len(labelled) // 4)
    if settings.method == "kfold":
        folds = page_folds(labelled, settings.folds, seed)
        return {"folds": folds} if settings.fold is None else holding_out(folds[settings.fold], labelled)
    if settings.method == "official":
        if not sources.dev.examples:
            raise LtmmError(f"{sources.folder}: has no dev.json to validate on; set split.method=random")
        return holding_out([example.id for example in sources.dev.examples], labelled)
    if settings.method == "compositional":
        return _compositional(sources.labelled, wanted, settings)
    if settings.method == "random" or test is None:
        return holding_out(_random_pages(labelled, wanted, seed), labelled)
    return _adversarial(labelled, test, wanted, settings)


def _adversarial(
    labelled: list[Example], test: list[Example], wanted: int, settings: SplitSettings
) -> dict[str, Any]:
    seed = settings.seed
    groups = np.array(page_groups(labelled + test))
    is_test = np.arange(len(groups)) >= len(labelled)
    if min(len(set(groups[is_test])), len(set(groups[~is_test]))) < settings.folds:
        raise LtmmError(
            f"adversarial validation needs {settings.folds} labelled and {settings.folds} test pages; "
            "with fewer, set split.method=official or random"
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
        **holding_out([example.id for example in compress(labelled, is_valid)], labelled),
    }


def select(sources: Sources, ids: list[str]) -> Dataset:
    try:
        return sources.labelled.select(ids)
    except KeyError as error:
        raise LtmmError(f"{SPLIT}: the id {error} is in neither train nor dev") from error


def training_data(sources: Sources, split: dict[str, Any], drills: int, seed: int) -> Dataset:
    """The split's training questions, then those of `extra_train` and the drills."""
    own, valid = select(sources, split["train"]), select(sources, split["valid"])
    return own + permitted(sources.extra(valid.examples) + make_drills(own.examples, drills, seed), split)
