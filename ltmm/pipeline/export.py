"""A finished run's models alone, in a folder to keep or to hand on."""

import shutil
import tempfile
from pathlib import Path

from ltmm.errors import LtmmError
from ltmm.models.member import Member
from ltmm.pipeline import probes
from ltmm.pipeline.models import CONFIDENCE, MEMBER, MODEL, Ensemble, probe_member
from ltmm.quiet import quiet_libraries


@quiet_libraries()
def export(model: Path | str | None, output: Path | str, compact: bool = False) -> None:
    """Write a folder that needs no network. A `compact` one leaves the pretrained encoders to the hub."""
    output = Path(output)
    if output.exists() and not (output.is_dir() and not any(output.iterdir())):
        raise LtmmError(f"{output}: exists already; name a new folder")
    ensemble = Ensemble(model)
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{output.name}.", dir=output.parent) as scratch:
        partial = Path(scratch, "model")
        for name, member in ensemble.members.items():
            folder = partial / "models" / name
            if compact and isinstance(member.model, Member):
                member.model.save_compact(folder)
            else:
                member.model.save(folder)
            shutil.copyfile(ensemble.folder / "models" / name / MEMBER, folder / MEMBER)
            probes.record(folder, probe_member(folder))  # Rounded weights answer a little differently.
        for name in CONFIDENCE, MODEL:
            shutil.copyfile(ensemble.folder / name, partial / name)
        partial.replace(output)
