"""A finished run's saved outputs on one labelled split, as tables. No model is loaded."""

from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from ltmm.analysis.verdict import VERDICTS, verdict
from ltmm.config import read_config
from ltmm.data.scores import completed, read_outputs, top_facts
from ltmm.data.sources import Sources
from ltmm.ensemble.confidence import Confidence, winner_bearing
from ltmm.ensemble.evidence import Evidence
from ltmm.ensemble.vote import Vote
from ltmm.errors import LtmmError
from ltmm.evaluation.metrics import judge
from ltmm.files import read_versioned
from ltmm.generators.context import choose_facts
from ltmm.layout import CONFIDENCE, CONFIG, METRICS, MODEL, SPLIT, model_path, output_path
from ltmm.pipeline.run import Run, data_of
from ltmm.program.language import parse, to_tokens, unparse
from ltmm.split import read_split, select


class Results:
    def __init__(self, run: Path | str, split: str = "valid", data: Path | str | None = None) -> None:
        """`data` is needed only if the run's data have moved."""
        self.folder, self.split = Path(run), split
        ledger = Run(self.folder).read()
        if split not in ("valid", "test"):
            raise LtmmError(f"no labelled split {split!r}: give valid or test")
        # A published run, such as `results/cpu`, has outputs and no ledger.
        last = MODEL if split == "valid" else "predictions.json"
        is_finished = ledger.finished(last) if ledger.entries else (self.folder / last).exists()
        if not (is_finished and (self.folder / METRICS).exists()):
            raise LtmmError(f"{run}: has no results for {split}; `ltmm submit --run {run}` makes them")
        self.config = read_config(self.folder / CONFIG)
        self.metrics = read_versioned(self.folder / METRICS, "valid", "stages")
        sources = Sources(Path(data) if data else data_of([self.folder]))
        ledger.check_made_from(sources, tests=["test"] if split == "test" else [])
        found = (
            select(sources, read_split(self.folder / SPLIT)["valid"])
            if split == "valid"
            else sources.test_labels()
        )
        if not found:
            raise LtmmError(f"{sources.path('test')}: has no labels; report on valid instead")
        self.data = found
        self.outputs = {
            name: read_outputs(self.folder / output_path(split, name), found.examples)
            for name in self.config.reads()
        }
        self.final = list(self.outputs)[-1]
        self.programs = [*self.config.generators, *list(self.outputs)[list(self.outputs).index("vote") :]]
        """The members that write programs."""

    def _row(self, i: int, confidence: Confidence) -> dict[str, Any]:
        example, label = self.data.examples[i], self.data.labels[i]
        evidence, winner = Evidence(example, self.outputs["lexical"][i]), self.outputs[self.final][i][0]
        match, scores = evidence.match, self.outputs["stacker"][i]
        chosen = {
            key
            for settings in self.config.generators.values()
            for key in choose_facts(match, scores, settings)
        }
        read = [fact for fact in match.facts if fact.key in chosen]
        gold = [fact for fact in match.facts if fact.key in label.facts]
        kinds = {"text" if fact.row is None else "table" for fact in gold}
        return {
            "id": example.id,
            "question": example.question,
            "verdict": verdict(winner, label, match, read),
            "answer": winner.answer,
            "gold answer": label.answer,
            "confidence": round(confidence(winner_bearing(evidence, winner), winner.probability), 3),
            "program is right": judge(
                to_tokens(parse(winner.program)), example.page.table, label
            ).program_correct,
            **{name: found[0].program if (found := self.outputs[name][i]) else "" for name in self.programs},
            "gold program": unparse(label.program),
            "steps": "3+" if len(label.program) > 2 else str(len(label.program)),
            "source": " and ".join(sorted(kinds)) or "unknown",
            "facts": "\n".join(f"{fact.key}: {fact.text}" for fact in read),
            "gold facts": "\n".join(f"{fact.key}: {fact.text}" for fact in gold),
        }

    @cached_property
    def questions(self) -> pd.DataFrame:
        """One row per question: its facts, each member's program, the gold program, and the verdict."""
        confidence = Confidence.load(self.folder / CONFIDENCE)
        return pd.DataFrame(self._row(i, confidence) for i in range(len(self.data.labels)))

    @property
    def errors(self) -> pd.DataFrame:
        return self.questions[self.questions["verdict"] != "right"]

    def accuracy_by(self, grouping: Any) -> pd.DataFrame:
        """In percent, by a column of `questions` such as `steps` or `source`."""
        frame = self.questions.assign(right=self.questions["verdict"] == "right")
        means = {"execution": "right", "program": "program is right", "confidence": "confidence"}
        groups = frame.groupby(grouping, observed=True)
        return pd.DataFrame(
            {"questions": groups.size()} | {name: 100 * groups[c].mean() for name, c in means.items()}
        )

    def calibration(self) -> pd.DataFrame:
        labels = [f"{low} to {low + 20}%" for low in range(0, 100, 20)]
        return self.accuracy_by(
            pd.cut(self.questions["confidence"], [-1, 0.2, 0.4, 0.6, 0.8, 1], labels=labels).rename("band")
        )

    def verdicts(self) -> pd.Series:
        return self.questions["verdict"].value_counts().reindex(list(VERDICTS), fill_value=0)

    def vote_weights(self) -> pd.Series:
        weights = pd.Series(Vote.load(self.folder / model_path("vote")).weights)
        return weights / weights.sum()

    def solved(self, name: str) -> set[int]:
        """The questions that a generator gets right, or whose gold facts are in a retriever's top three."""
        rows = enumerate(zip(self.outputs[name], self.outputs["lexical"], self.data.labels, strict=True))
        if name in self.programs:
            return {i for i, (found, _, label) in rows if found and found[0].answer == label.answer}
        return {
            i
            for i, (found, lexical, label) in rows
            if label.facts <= set(top_facts(completed(found, lexical), 3))
        }

    def learning_curves(self) -> dict[str, list[float]]:
        """Each generator's validation accuracy after each epoch, in each fold if there are folds."""
        return {
            stage.replace(model_path(""), ""): details["valid_execution_accuracy"]
            for stage, details in self.metrics["stages"].items()
            if "valid_execution_accuracy" in details
        }
