"""`ltmm` runs again and again on one folder, with a fault each time."""

import json
from itertools import pairwise

import pytest
from forked import run_script

from ltmm.pipeline.run import Run

# One member of each family, so that every kind of stage runs once.
FEWER = ["retrievers.prompt", "retrievers.contextual", "generators.numbers_only", "generators.transformer"]

# The signal comes when the stage has written a file and not yet moved it into place.
SIGNALLED = """
import os, signal
from pathlib import Path
from ltmm.cli import main
from ltmm.pipeline.run import Run

def replace(partial, target, original=Path.replace):
    if target.name not in ("stages.json", "config.yaml", "origin.json"):
        run = Run(Path("run")).read()
        if sum(map(run.finished, run.entries)) >= {attempt}:
            os.kill(os.getpid(), signal.{fault})
    return original(partial, target)

Path.replace = replace
main()
"""

# Past this size, a write fails as it does on a full disk.
FULL = """
import resource
from ltmm.cli import main

resource.setrlimit(resource.RLIMIT_FSIZE, (1000 * 2**{attempt},) * 2)
main()
"""


def finished_stages(folder):
    run = Run(folder).read()
    return {name: entry["started"] for name, entry in run.entries.items() if run.finished(name)}


@pytest.mark.parametrize(("fault", "status"), [("SIGKILL", -9), ("SIGINT", 130), ("full", 1)])
def test_finished_work_survives_a_fault_in_any_stage(small, quick, tmp_path, fault, status):
    command = ["submit", *quick, *(f"{name}=null" for name in FEWER), "--profile=demo", f"--data={small}"]
    script = FULL if fault == "full" else SIGNALLED
    statuses, stages, errors = [], [], ""
    for attempt in range(100):
        ended = run_script(
            script.format(fault=fault, attempt=attempt), *command, "--run=run", folder=tmp_path
        )
        statuses.append(ended.status)
        stages.append(finished_stages(tmp_path / "run"))
        errors += ended.errors
        if ended.status != status:
            break
    assert "Traceback" not in errors
    assert statuses == [status] * (len(statuses) - 1) + [0]
    assert all(before.items() <= after.items() for before, after in pairwise(stages))
    if fault == "full":
        assert errors.count("File too large") == len(statuses) - 1 > 5
    else:
        assert list(map(len, stages[:-1])) == list(range(len(stages[-1]) + 1))
    assert len(json.loads((tmp_path / "run" / "predictions.json").read_text())) == 24
