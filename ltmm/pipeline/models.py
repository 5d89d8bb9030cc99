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
from ltmm.data.finqa import predictions_text, read_examples, read_predictions, write_predictions
from ltmm.data.scores import Candidate
from ltmm.ensemble.reranker import Reranker
from ltmm.ensemble.stacker import Stacker
from ltmm.ensemble.vote import FALLBACK, Vote
from ltmm.errors import LtmmError, describe
from ltmm.evaluation.tables import describe_counts
from ltmm.files import check_replaceable, read_versioned, receipt_of, write_output, write_versioned
from ltmm.generators.base import Generator
from ltmm.generators.lstm import LstmGenerator
from ltmm.generators.numbers_only import NumbersOnlyGenerator
from ltmm.generators.transformer import TransformerGenerator
from ltmm.hardware import Hardware, on_first
from ltmm.models import probe
from ltmm.models.batching import chunks
from ltmm.models.member import Member
from ltmm.pipeline.probes import recorded
from ltmm.pipeline.run import LEDGER, Run
from ltmm.process import rare_collections
from ltmm.program.language import Program, parse
from ltmm.quiet import quiet_libraries
from ltmm.retrievers.baseline import BaselineRetriever
from ltmm.retrievers.contextual import ContextualRetriever
from ltmm.retrievers.lexical import LexicalRetriever
from ltmm.retrievers.prompt import PromptRetriever

log = logging.getLogger(__name__)


class _Kinds(dict[str, Any]):
    def __missing__(self, kind: str) -> Any:
        """The study's generators are imported only if a profile names one."""
        return pkgutil.resolve_name(
            {"pvn": "ltmm.generators.baselines.pvn:Pvn", "tagop": "ltmm.generators.baselines.tagop:Tagop"}[
                kind
            ]
        )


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
_PREDICT = "ltmm predict"


def describe_member(
    folder: Path, kind: str, reads: list[str], settings: dict[str, Any] | None = None
) -> None:
    write_versioned(folder / MEMBER, {"kind": kind, "reads": reads, "settings": settings}, indent=1)


class SavedMember:
    def __init__(self, folder: Path, hardware: Hardware) -> None:
        try:
            description = read_versioned(folder / MEMBER, "kind", "reads", "settings")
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

    def answer_probe(self) -> dict[str, float]:
        if isinstance(self.model, Member):
            return self.model.answer_probe()
        inputs: list[Any]
        if isinstance(self.model, Reranker):
            inputs = [probe.SCORES, probe.CANDIDATES]
        else:
            inputs = [probe.CANDIDATES if isinstance(self.model, Vote) else probe.SCORES] * len(self.reads)
        outputs = {name: [given] for name, given in zip(self.reads, inputs, strict=True)}
        return probe.numbers(self.predict([probe.EXAMPLE], outputs)[0])


def probe_member(folder: Path) -> dict[str, float]:
    return SavedMember(folder, probe.exact_hardware()).answer_probe()


class Ensemble:
    """A finished run or an exported folder, ready to answer questions. By default, the bundled model."""

    @quiet_libraries()
    def __init__(self, model: Path | str | None = None, hardware: HardwareSettings | None = None) -> None:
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
        self.final: str = read_versioned(self.folder / MODEL, "final")["final"]
        self._load(self.final)

    def _load(self, name: str) -> None:
        folder = self.folder / "models" / name
        member = SavedMember(folder, self.hardware)
        # The bundled model ships with its code, so `ask` does not pay for the check.
        then = None if self.folder == BUNDLED else recorded(folder)
        if then is not None and not probe.agree(then, member.answer_probe()):
            raise LtmmError(
                f"{folder}: {probe.OTHER_CODE}; restore the code, or run `ltmm train --retrain {name}` "
                "with the run's settings"
            )
        for source in member.reads:
            if source not in self.members:
                self._load(source)
        self.members[name] = member

    @quiet_libraries()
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


def _programs(examples: list[Example], winners: list[Candidate]) -> dict[str, Program]:
    return {example.id: parse(winner.program) for example, winner in zip(examples, winners, strict=True)}


def save_predictions(path: Path, examples: list[Example], winners: list[Candidate]) -> None:
    write_predictions(path, _programs(examples, winners))


def _may_come_out_the_same(output: Path, examples: list[Example]) -> bool:
    """A run's predictions and those of ltmm 0.1.0 have no receipt. Making them again is no error."""
    if not output.is_file() or receipt_of(output).exists():
        return False
    try:
        return list(read_predictions(output)) == [example.id for example in examples]
    except LtmmError:
        return False


def predict(
    input: Path | str, model: Path | str | None, output: Path | str, hardware: HardwareSettings | None = None
) -> None:
    """Write predictions for a FinQA-format file, labelled or not. None is the bundled model."""
    input, output = Path(input), Path(output)
    examples = read_examples(input)
    if not _may_come_out_the_same(output, examples):
        check_replaceable(output, _PREDICT)
    ensemble = Ensemble(model, hardware)
    winners = ensemble.predict(examples)
    on_first(lambda: write_output(output, predictions_text(_programs(examples, winners)), _PREDICT))
    for name, member in ensemble.members.items():
        if member.counts:
            log.info("%s: %s", name, describe_counts(member.counts))
    log.info("Wrote %d predictions to %s", len(winners), output)
