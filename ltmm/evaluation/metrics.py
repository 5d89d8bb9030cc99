"""FinQA's execution and program accuracy, and the retrievers' recall and precision."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from ltmm.data.example import Dataset, Label
from ltmm.data.finqa import read_dataset
from ltmm.data.predictions import read_predictions
from ltmm.data.scores import Candidate, FactScores, top_facts
from ltmm.errors import LtmmError
from ltmm.program.compare import equivalent
from ltmm.program.execute import TableText, execute
from ltmm.program.language import InvalidProgram, Result, parse, to_tokens
from ltmm.program.written import read_program

log = logging.getLogger(__name__)


class Verdict(NamedTuple):
    result: Result | None
    """None for an invalid program."""
    execution_correct: bool
    program_correct: bool
    fault: str | None = None
    """Why the program is invalid."""


def judge(written: Any, table: TableText, label: Label) -> Verdict:
    try:
        program = read_program(written)
        result = execute(program, table)
    except InvalidProgram as error:
        return Verdict(None, False, False, str(error))
    return Verdict(result, result == label.answer, equivalent(program, label.program))


def wilson_interval(share: float, count: int) -> list[float]:
    """The 95% interval of a share of `count` questions."""
    z2 = 1.96**2 / count
    spread = math.sqrt(z2 * share * (1 - share) + z2**2 / 4)
    return [(share + z2 / 2 + sign * spread) / (1 + z2) for sign in (-1, 1)]


def _summary(verdicts: list[Verdict]) -> dict[str, Any]:
    execution = fmean(verdict.execution_correct for verdict in verdicts)
    program = fmean(verdict.program_correct for verdict in verdicts)
    return {
        "questions": len(verdicts),
        "execution_accuracy": execution,
        "program_accuracy": program,
        "execution_interval": wilson_interval(execution, len(verdicts)),
        "program_interval": wilson_interval(program, len(verdicts)),
        "invalid": sum(verdict.result is None for verdict in verdicts),
    }


def step_groups(gold: Dataset) -> dict[str, list[int]]:
    """The positions of the questions whose gold programs have 1, 2, and 3 or more steps."""
    groups: dict[str, list[int]] = {"1": [], "2": [], "3+": []}
    for position, label in enumerate(gold.labels):
        groups["3+" if len(label.program) > 2 else str(len(label.program))].append(position)
    return {name: positions for name, positions in groups.items() if positions}


def judge_all(predictions: Sequence[Any], gold: Dataset) -> list[Verdict]:
    rows = zip(predictions, gold.examples, gold.labels, strict=True)
    return [judge(written, example.page.table, label) for written, example, label in rows]


def _faults(verdicts: list[Verdict], gold: Dataset) -> dict[str, str]:
    return {e.id: verdict.fault for e, verdict in zip(gold.examples, verdicts, strict=True) if verdict.fault}


def accuracy(verdicts: list[Verdict], gold: Dataset) -> dict[str, Any]:
    """Accuracies as fractions of all gold questions, overall and by the gold program's step count."""
    by_steps = {name: _summary([verdicts[i] for i in chosen]) for name, chosen in step_groups(gold).items()}
    return _summary(verdicts) | {"by_steps": by_steps, "invalid_reasons": _faults(verdicts, gold)}


def candidate_accuracy(candidates: Sequence[Sequence[Candidate]], gold: Dataset) -> dict[str, Any]:
    """The accuracy of each list's first program, and how often any of its programs gives the answer."""
    best = [to_tokens(parse(found[0].program)) if found else [] for found in candidates]
    pairs = zip(candidates, gold.labels, strict=True)
    oracle = fmean(any(c.answer == label.answer for c in found) for found, label in pairs)
    return accuracy(judge_all(best, gold), gold) | {"oracle_accuracy": oracle}


def warn_of_invalid(source: Path, faults: dict[str, str]) -> None:
    for key, fault in list(faults.items())[:1]:
        log.warning(
            "%s: %d invalid program(s) count as wrong; the first is id %r: %s",
            source,
            len(faults),
            key,
            fault,
        )


def verdicts_of(predictions: Path, gold: Dataset) -> list[Verdict]:
    """The file must answer every gold question, once, and no other."""
    predicted, ids = read_predictions(predictions), [example.id for example in gold.examples]
    if unknown := sorted(predicted.keys() - ids):
        raise LtmmError(
            f"{predictions}: {len(unknown)} unknown id(s), not in the gold file; the first is {unknown[0]!r}"
        )
    if missing := [key for key in ids if key not in predicted]:
        raise LtmmError(
            f"{predictions}: {len(missing)} id(s) of the gold file missing; the first is {missing[0]!r}"
        )
    verdicts = judge_all([predicted[key][0].written for key in ids], gold)
    warn_of_invalid(predictions, _faults(verdicts, gold))
    return verdicts


def evaluate(predictions: Path | str, gold: Path | str) -> dict[str, Any]:
    """Score a predictions file."""
    dataset = read_dataset(Path(gold), need_facts=False)
    return accuracy(verdicts_of(Path(predictions), dataset), dataset)


def retrieval(
    scores: Sequence[FactScores], labels: list[Label], positive_only: bool = False
) -> dict[str, float]:
    """Recall and precision at 3 and 5, averaged over the questions that have gold facts."""
    pairs = [(found, label.facts) for found, label in zip(scores, labels, strict=True) if label.facts]
    metrics = {}
    for k in 3, 5:
        chosen = [(set(top_facts(found, k, positive_only)), gold) for found, gold in pairs]
        recall = sum(len(top & gold) / len(gold) for top, gold in chosen)
        precision = sum(len(top & gold) / len(top) for top, gold in chosen if top)
        metrics[f"recall@{k}"] = recall / max(len(pairs), 1)
        metrics[f"precision@{k}"] = precision / max(len(pairs), 1)
    return metrics
