"""A run's saved models, and the one path from examples to programs.

Each folder under `models/` has a `member.json` that names its class, its settings and the members whose
outputs it reads. So prediction needs neither the profile nor the network.
"""

import logging
import pkgutil
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ltmm.config import GeneratorSettings, HardwareSettings, RetrieverSettings
from ltmm.data.example import Example
from ltmm.data.finqa import read_examples, read_predictions, write_predictions
from ltmm.data.scores import Candidate
from ltmm.errors import LtmmError, describe
from ltmm.evaluation.tables import describe_counts
from ltmm.files import read_versioned, write_versioned
from ltmm.generators.base import Generator
from ltmm.generators.lstm import LstmGenerator
from ltmm.generators.numbers_only import NumbersOnlyGenerator
from ltmm.generators.reranker import Reranker
from ltmm.generators.transformer import TransformerGenerator
from ltmm.generators.vote import FALLBACK, Vote
from ltmm.pipeline.run import LEDGER, Run
from ltmm.program.language import parse
from ltmm.retrievers.baseline import BaselineRetriever
from ltmm.retrievers.contextual import ContextualRetriever
from ltmm.retrievers.lexical import LexicalRetriever
from ltmm.retrievers.prompt import PromptRetriever
from ltmm.retrievers.stacker import Stacker
from ltmm.training.batching import chunks
from ltmm.training.hardware import Hardware, on_first, rare_collections
from ltmm.training.member import Member
from ltmm.training.quiet import quiet_libraries

log = logging.getLogger(__name__)


class _Kinds(dict[str, Any]):
    def __missing__(self, kind: str) -> Any:
        """The study's generators are imported only if a profile names one."""
        return pkgutil.resolve_name({"pvn": "ltmm.study.pvn:Pvn", "tagop": "ltmm.study.tagop:Tagop"}[kind])


KINDS = _Kinds(
    {
        "lexical": LexicalRetriever,
        "baseline": BaselineRetriever,
        "prompt": PromptRetriever,
        "contextual": ContextualRetriever,
        "stacker": Stacker,
        "lstm": LstmGenerator,
        "numbers_only": NumbersOnlyGenerator,
        "transformer": TransformerGenerator,
        "vote": Vote,
        "reranker": Reranker,
    }
)
MODEL = "model.json"
"""Names the member that has the last word. It is written when all of them are trained."""
MEMBER, CONFIDENCE = "member.json", "confidence.json"
BUNDLED = Path(__file__).parents[1] / "bundled"
CHUNK = 1200
"""Questions predicted at a time, which bounds memory."""


def describe_member(
    folder: Path, kind: str, reads: list[str], settings: dict[str, Any] | None = None
) -> None:
    write_versioned(folder / MEMBER, {"kind": kind, "reads": reads, "settings": settings}, indent=1)


class SavedMember:
    def __init__(self, folder: Path, hardware: Hardware) -> None:
        try:
            description = read_versioned(folder / MEMBER)
            self.reads: list[str] = description["reads"]
            kind = KINDS[description["kind"]]
            if issubclass(kind, Member):
                schema = GeneratorSettings if issubclass(kind, Generator) else RetrieverSettings
                self.model = kind.load(schema(**description["settings"]), folder)
            else:
                self.model = kind.load(folder)
        except (KeyError, TypeError, ValueError) as error:
            raise LtmmError(f"{folder}: is damaged: {describe(error)}") from error
        self.hardware = hardware
        self.counts: Counter[str] = Counter()

    def predict(self, examples: list[Example], outputs: Mapping[str, list[Any]]) -> list[Any]:
        """This member's output for each example, given the outputs of the members that it reads."""
        results: list[Any] = []
        for start in range(0, len(examples), CHUNK):
            chunk = examples[start : start + CHUNK]
            inputs = {name: outputs[name][start : start + CHUNK] for name in self.reads}
            if isinstance(self.model, LexicalRetriever | Reranker):
                results += self.model.predict(chunk, *inputs.values())
            elif isinstance(self.model, Member):
                results += self.model.predict(chunk, inputs[self.reads[0]], self.hardware)
                self.counts += self.model.counts
            else:
                results += self.model.predict(inputs)
        if fallbacks := sum(result == [FALLBACK] for result in results):
            self.counts["fallback_programs"] += fallbacks
        return results


class Ensemble:
    """A finished run or an exported folder, ready to answer questions. By default, the bundled model."""

    def __init__(self, model: Path | str | None = None, hardware: HardwareSettings | None = None) -> None:
        quiet_libraries()
        self.folder = BUNDLED if model is None else Path(model)
        is_run = (self.folder / LEDGER).exists()
        if not (Run(self.folder).read().finished(MODEL) if is_run else (self.folder / MODEL).exists()):
            raise LtmmError(
                f"{self.folder}: is not a finished run or an exported model; "
                f"`ltmm train --run {self.folder}` makes or completes one"
            )
        self.hardware = Hardware(hardware or HardwareSettings())
        self.hardware.launch()
        self.members: dict[str, SavedMember] = {}
        self.final: str = read_versioned(self.folder / MODEL)["final"]
        self._load(self.final)

    def _load(self, name: str) -> None:
        member = SavedMember(self.folder / "models" / name, self.hardware)
        for source in member.reads:
            if source not in self.members:
                self._load(source)
        self.members[name] = member

    @rare_collections()
    def outputs(self, examples: list[Example]) -> dict[str, list[Any]]:
        """Every member's fact scores or candidates."""
        outputs: dict[str, list[Any]] = {}
        for name, member in self.members.items():
            outputs[name] = member.predict(examples, outputs)
        return outputs

    def predict(self, examples: list[Example]) -> list[Candidate]:
        """Each example's winning program, with its answer and its probability."""
        return [found[0] for chunk in chunks(examples, CHUNK) for found in self.outputs(chunk)[self.final]]


def save_predictions(path: Path, examples: list[Example], winners: list[Candidate]) -> None:
    write_predictions(
        path, {e.id: parse(winner.program) for e, winner in zip(examples, winners, strict=True)}
    )


def predict(
    input: Path | str, model: Path | str | None, output: Path | str, hardware: HardwareSettings | None = None
) -> None:
    """Write predictions for a FinQA-format file, labelled or not. None is the bundled model."""
    input, output = Path(input), Path(output)
    examples = read_examples(input)
    if output.is_dir() or (output.exists() and output.samefile(input)):
        raise LtmmError(f"{output}: is a folder or the input itself; name another file for the predictions")
    if output.exists():
        try:
            read_predictions(output)
        except LtmmError as error:
            raise LtmmError(
                f"{output}: exists and holds something other than predictions; name another file"
            ) from error
    ensemble = Ensemble(model, hardware)
    winners = ensemble.predict(examples)
    on_first(lambda: save_predictions(output, examples, winners))
    for name, member in ensemble.members.items():
        if member.counts:
            log.info("%s: %s", name, describe_counts(member.counts))
    log.info("Wrote %d predictions to %s", len(winners), output)
