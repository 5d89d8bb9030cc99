"""The sources of a blend: runs and outside predictions, and the questions on which all can be judged."""

import logging
from dataclasses import dataclass, field
from itertools import permutations
from pathlib import Path
from typing import Any

from ltmm.config import read_config
from ltmm.data.copies import question_mark
from ltmm.data.example import Dataset, Example
from ltmm.data.finqa import SUFFIXES
from ltmm.data.predictions import Guess, read_predictions
from ltmm.data.scores import Candidate
from ltmm.errors import LtmmError
from ltmm.evaluation.metrics import warn_of_invalid
from ltmm.files import read_json, read_versioned
from ltmm.layout import BLEND, CONFIG, LEDGER, MODEL, SPLIT, check_finished, output_path
from ltmm.program.execute import execute
from ltmm.program.language import NONE, InvalidProgram, Program, Step, prune, unparse
from ltmm.program.written import read_program
from ltmm.split import read_split

log = logging.getLogger(__name__)


def _plain(program: Program) -> Program:
    """Without what the official scorer would trip over: unused steps, and commas in numbers."""
    return tuple(
        Step(step.operator, *(operand.replace(",", "") for operand in step.operands))
        if step.operands
        else step._replace(right=NONE)
        for step in prune(program)
    )


@dataclass
class Contributor:
    path: Path
    guesses: dict[str, list[Guess]]
    """By id, for validation and test questions alike."""
    trained_ids: set[str] = field(default_factory=set)
    trained_marks: set[str] = field(default_factory=set)
    is_run: bool = False
    faults: dict[str, str] = field(default_factory=dict)
    """By id, why a question has no program that runs."""

    def has_trained_on(self, example: Example) -> bool:
        if example.id in self.trained_ids:
            return True
        return example.id not in self.guesses and question_mark(example) in self.trained_marks

    def candidates(self, example: Example) -> list[Candidate]:
        """The programs that run. Without probabilities, the nth is taken to be 1/n as likely as the first."""
        guesses, found, faults = self.guesses[example.id], [], []
        by_rank = [1 / rank for rank in range(1, len(guesses) + 1)]
        total = sum(by_rank)
        for guess, weight in zip(guesses, by_rank, strict=True):
            try:
                program = read_program(guess.written)
                answer = execute(program, example.page.table)
            except InvalidProgram as error:
                faults.append(str(error))
                continue
            probability = weight / total if guess.probability is None else guess.probability
            found.append(Candidate(unparse(_plain(program)), answer, probability))
        if faults and not found:
            self.faults[example.id] = faults[0]
        return found

    def warn_of_faults(self) -> None:
        warn_of_invalid(self.path, self.faults)


def is_run(path: Path) -> bool:
    return (path / CONFIG).is_file() and (path / SPLIT).is_file()


def _read_run(folder: Path) -> Contributor:
    if (folder / LEDGER).exists():
        check_finished(folder)
    model = read_versioned(folder / MODEL) if (folder / MODEL).exists() else {}
    if seen := model.get("seen_in_validation"):
        raise LtmmError(
            f"{folder}: it started from a model that trained on {seen} of its validation questions"
        )
    final, split = list(read_config(folder / CONFIG).reads())[-1], read_split(folder / SPLIT)
    guesses = {}
    for part in "valid", "test", "private_test":
        if part == "valid" or (folder / output_path(part, final)).exists():
            for key, rows in read_versioned(folder / output_path(part, final), "outputs")["outputs"].items():
                guesses[key] = [Guess(program, probability) for program, _, probability in rows]
    # With folds, each question was answered by models that had not seen it.
    trained = set() if "folds" in split else set(split["train"])
    return Contributor(folder, guesses, trained, set(model.get("trained_on", ())), is_run=True)


def _declared_training(path: Path) -> set[str]:
    content: Any = read_json(path) if path.exists() else {"train": []}
    if not (isinstance(content, dict) and isinstance(content.get("train"), list)):
        raise LtmmError(f'{path}: expected {{"train": [the ids that the system trained on]}}')
    return set(map(str, content["train"]))


def _read_outside(path: Path) -> Contributor:
    files = [path]
    if path.is_dir():
        files = [
            file for file in sorted(path.glob("[!.]*")) if file.name.endswith(SUFFIXES) and file.name != SPLIT
        ]
        if not files:
            raise LtmmError(f"{path}: is not a run, and holds no .json or .jsonl file of predictions")
    guesses: dict[str, list[Guess]] = {}
    for file in files:
        found = read_predictions(file)
        if repeated := found.keys() & guesses.keys():
            raise LtmmError(f"{file}: the id {min(repeated)!r} is in another file of {path} too")
        guesses |= found
    trained = _declared_training(path / SPLIT)
    return Contributor(path, {key: own for key, own in guesses.items() if key not in trained}, trained)


def read_contributor(path: Path) -> Contributor:
    if (path / BLEND).exists():
        raise LtmmError(
            f"{path}: is a blend; give its sources instead, so that all weights are fitted together"
        )
    if is_run(path):
        return _read_run(path)
    if (path / MODEL).exists():
        raise LtmmError(
            f"{path}: is an export, with no predictions; give its run, or those of `ltmm predict`"
        )
    return _read_outside(path)


def _check_unseen(source: Contributor, other: Contributor, labelled: list[Example]) -> None:
    own = [example for example in labelled if example.id in source.guesses]
    if not (source.is_run and source.trained_ids):
        # Folds and language models may answer every labelled question. Then the other's validation counts.
        theirs = [example for example in labelled if example.id in other.guesses]
        if 2 * sum(example.id in source.guesses for example in theirs) > len(theirs):
            return
    if seen := [example.id for example in own if other.has_trained_on(example)]:
        raise LtmmError(
            f"{other.path} has trained on {len(seen)} of the validation questions of {source.path}; "
            f"the first is {seen[0]!r}. Sources must share their split, or have folds"
        )


def shared_validation(sources: list[Contributor], labelled: Dataset) -> Dataset:
    """The labelled questions that every source answers. None of them has trained on those."""
    for source in sources:
        if not any(example.id in source.guesses for example in labelled.examples):
            raise LtmmError(
                f"{source.path}: answers no question of train or dev, so its weight cannot be fitted"
            )
        if source.trained_ids and source.trained_ids.isdisjoint(e.id for e in labelled.examples):
            raise LtmmError(f"{source.path / SPLIT}: none of its ids is a question of train or dev")
    for source, other in permutations(sources, 2):
        _check_unseen(source, other, labelled.examples)
    shared = [e.id for e in labelled.examples if all(e.id in source.guesses for source in sources)]
    return labelled.select(shared)


def answer_all(sources: list[Contributor], split: str, examples: list[Example]) -> bool:
    """False if a source leaves this test set out. One that answers only a part of it is an error."""
    for source in sources:
        missing = [example.id for example in examples if example.id not in source.guesses]
        if len(missing) == len(examples):
            log.warning("%s: has no predictions for %s, so there is no submission for it", source.path, split)
            return False
        if missing:
            raise LtmmError(
                f"{source.path}: {len(missing)} id(s) of {split} missing; the first is {missing[0]!r}"
            )
    return True
