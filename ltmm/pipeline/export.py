"""A finished run's models alone, in a folder to keep or to hand on."""

import shutil
import tempfile
from collections.abc import Collection
from pathlib import Path

from ltmm.ensemble import probes
from ltmm.ensemble.predictor import Ensemble
from ltmm.ensemble.saved import FoldedMember, SavedMember, describe_folds, fold_folder, probe_member
from ltmm.errors import LtmmError
from ltmm.layout import CONFIDENCE, MEMBER, MODEL, model_path
from ltmm.models.member import Member
from ltmm.quiet import quiet_libraries


def _copy(member: SavedMember, folder: Path, compact: bool, trust: Collection[str]) -> None:
    if compact and isinstance(member.model, Member):
        member.model.save_compact(folder)
    else:
        member.model.save(folder)
    shutil.copyfile(member.folder / MEMBER, folder / MEMBER)
    probes.record(folder, probe_member(folder, trust))  # Rounded weights answer a little differently.


@quiet_libraries()
def export(
    model: Path | str | None, output: Path | str, compact: bool = False, trust: Collection[str] = ()
) -> None:
    """Write a folder that needs no network. A `compact` one leaves the pretrained encoders to the hub."""
    output = Path(output)
    if output.exists() and not (output.is_dir() and not any(output.iterdir())):
        raise LtmmError(f"{output}: exists already; name a new folder")
    ensemble = Ensemble(model, trust=trust)
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{output.name}.", dir=output.parent) as scratch:
        partial = Path(scratch, "model")
        for name, member in ensemble.members.items():
            folder = partial / model_path(name)
            if isinstance(member, FoldedMember):
                for fold, part in enumerate(member.folds):
                    _copy(part, fold_folder(folder, fold), compact, trust)
                describe_folds(folder, member.reads, len(member.folds))
            else:
                _copy(member, folder, compact, trust)
        for name in CONFIDENCE, MODEL:
            shutil.copyfile(ensemble.folder / name, partial / name)
        partial.replace(output)
