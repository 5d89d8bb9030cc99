"""A saved run or an export as one predictor: the one path from examples to programs."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from ltmm.config import HardwareSettings
from ltmm.data.example import Example
from ltmm.data.scores import Candidate
from ltmm.ensemble import saved
from ltmm.ensemble.probes import recorded
from ltmm.errors import LtmmError
from ltmm.files import read_versioned
from ltmm.hardware import Hardware
from ltmm.layout import BUNDLED, MODEL, check_finished, model_path
from ltmm.models import probe
from ltmm.models.batching import chunks
from ltmm.process import rare_collections
from ltmm.quiet import quiet_libraries


class Ensemble:
    """A finished run or an exported folder, ready to answer questions. By default, the bundled model."""

    @quiet_libraries()
    def __init__(
        self,
        model: Path | str | None = None,
        hardware: HardwareSettings | None = None,
        trust: Collection[str] = (),
    ) -> None:
        """`trust` names the classes, other than ltmm's, that the folder may import."""
        self.folder = check_finished(BUNDLED if model is None else Path(model))
        self.hardware, self.trust = Hardware(hardware or HardwareSettings()), trust
        self.hardware.launch()
        self.members: dict[str, saved.SavedMember | saved.FoldedMember] = {}
        self.final: str = read_versioned(self.folder / MODEL, "final")["final"]
        self._load(self.final)

    def _check_code(self, member: saved.SavedMember) -> None:
        # The bundled model ships with its code, so `ask` does not pay for the check.
        then = None if self.folder == BUNDLED else recorded(member.folder)
        if then is not None and not probe.agree(then, member.answer_probe()):
            raise LtmmError(
                f"{member.folder}: {probe.OTHER_CODE}; restore the code, or run "
                f"`ltmm train --retrain {member.folder.name}` with the run's settings"
            )

    def _load(self, name: str) -> None:
        member = saved.load_member(self.folder / model_path(name), self.hardware, self.trust)
        for part in member.folds if isinstance(member, saved.FoldedMember) else [member]:
            self._check_code(part)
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
        parts = chunks(examples, saved.CHUNK)
        return [found[0] for chunk in parts for found in self.outputs(chunk)[self.final]]
