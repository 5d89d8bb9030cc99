"""`ltmm blend`: pool runs and outside predictions, say what each adds, and write a submission."""

import hashlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ltmm.data.example import Dataset, Example
from ltmm.data.predictions import predictions_text, programs_of, write_submission
from ltmm.data.scores import Candidate
from ltmm.data.sources import Sources
from ltmm.ensemble.blend import Pool, cross_validated, fit_blend
from ltmm.errors import LtmmError
from ltmm.evaluation.metrics import candidate_accuracy
from ltmm.evaluation.significance import paired_bootstrap
from ltmm.files import versioned_text, write_text
from ltmm.layout import BLEND, LEDGER, METRICS, submission_path
from ltmm.pipeline.contributors import Contributor, answer_all, read_contributor, shared_validation
from ltmm.pipeline.run import Run, Stage, data_of, peak_memory_gb
from ltmm.process import rare_collections
from ltmm.split import page_folds

_FOLDS = 5
NBest = list[list[Candidate]]
"""For each question, its candidates."""


def _pools(by_source: Sequence[NBest]) -> list[Pool]:
    return list(map(Pool.of, zip(*by_source, strict=True)))


def _candidates(sources: list[Contributor], examples: list[Example]) -> list[NBest]:
    return [list(map(source.candidates, examples)) for source in sources]


def _judge(sources: list[Contributor], valid: Dataset) -> tuple[list[float], dict[str, Any]]:
    """The weights, and the figures of the blend and of each source. Those come from cross-validation."""
    by_source, answers = _candidates(sources, valid.examples), [label.answer for label in valid.labels]
    fold_of = {key: fold for fold, ids in enumerate(page_folds(valid.examples, _FOLDS, 0)) for key in ids}
    folds = [fold_of[example.id] for example in valid.examples]

    def hits(ranked: NBest) -> np.ndarray:
        return np.array(
            [found[0].answer == answer for found, answer in zip(ranked, answers, strict=True)], float
        )

    pools = _pools(by_source)
    weights, blended = fit_blend(pools, answers), cross_validated(pools, answers, folds)
    figures = {}
    for position, source in enumerate(sources):
        alone = [Pool.of([found]).ranked([1.0]) if found else [] for found in by_source[position]]
        others = cross_validated(_pools(by_source[:position] + by_source[position + 1 :]), answers, folds)
        figures[str(source.path)] = {
            "weight": weights[position],
            "alone": candidate_accuracy(alone, valid) | {"invalid_reasons": dict(source.faults)},
            "adds": paired_bootstrap(hits(others), hits(blended)),
        }
    return weights, {"valid": candidate_accuracy(blended, valid), "sources": figures}


def _check_output(folder: Path) -> None:
    entries = Run(folder).read().entries
    is_taken = bool(entries) if (folder / LEDGER).exists() else any(folder.glob("[!.]*"))
    if is_taken and BLEND not in entries:
        raise LtmmError(f"{folder}: holds something other than a blend; name another --run")


def _write(folder: Path, description: dict[str, Any], texts: dict[str, str], metrics: dict[str, Any]) -> None:
    """An earlier blend in the folder moves to `superseded/`."""
    stored = versioned_text(description, indent=1)
    content = hashlib.sha256("".join([stored, *texts.values()]).encode()).hexdigest()[:16]
    stages = [Stage(BLEND, partial(write_text, text=stored), (), {"the blend": content})]
    for split, text in texts.items():
        predictions = submission_path(split, "predictions.json")
        archive = partial(write_submission, predictions=folder / predictions)
        stages.append(Stage(predictions, partial(write_text, text=text), [BLEND]))
        stages.append(Stage(submission_path(split, "submission.zip"), archive, [predictions]))
    ledger = Run(folder, redo=True)
    with ledger.locked():
        for stage in stages:
            if ledger.start(stage):
                stage.build(folder / stage.name)
                ledger.finish(stage, {}, peak_memory_gb())
        ledger.write(METRICS, versioned_text(metrics, indent=1))


@rare_collections()
def blend(sources: Sequence[Path | str], run: Path | str, data: Path | str | None = None) -> dict[str, Any]:
    """Each source is a run, or a file or folder of predictions. `data` is by default the first run's."""
    paths, folder = (
        [Path(sources)] if isinstance(sources, str | Path) else list(map(Path, sources)),
        Path(run),
    )
    if len({path.resolve() for path in paths}) < max(len(paths), 2):
        raise LtmmError("a blend needs two or more sources, each given once")
    _check_output(folder)
    contributors = list(map(read_contributor, paths))
    known = Sources(Path(data) if data else data_of(paths))
    for path in paths:
        Run(path).read().check_made_from(known, known.tests)
    valid = shared_validation(contributors, known.labelled)
    if (pages := len({example.page for example in valid.examples})) < _FOLDS:
        raise LtmmError(f"the sources share validation questions on {pages} pages, and weights need {_FOLDS}")
    tests = {name: found for name, found in known.tests.items() if answer_all(contributors, name, found)}
    if known.tests and not tests:
        raise LtmmError("no test set is answered by every source; `ltmm submit` predicts them for a run")

    weights, metrics = _judge(contributors, valid)
    texts = {}
    for name, examples in tests.items():
        ranked = [pool.ranked(weights) for pool in _pools(_candidates(contributors, examples))]
        texts[name] = predictions_text(programs_of(examples, [found[0] for found in ranked]))
        if name == "test" and (labelled := known.test_labels()):
            metrics["test"] = candidate_accuracy(ranked, labelled)
    for contributor in contributors:
        contributor.warn_of_faults()
    description = {
        "weights": {str(path): weight for path, weight in zip(paths, weights, strict=True)},
        "valid": [example.id for example in valid.examples],
    }
    _write(folder, description, texts, metrics)
    return metrics
