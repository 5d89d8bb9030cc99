import json
import os
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

# One member of each family, so that every kind of stage runs once.
FEWER = ["retrievers.prompt", "retrievers.contextual", "generators.numbers_only", "generators.transformer"]


@pytest.mark.parametrize(("fault", "status"), [("SIGKILL", -9), ("SIGINT", 130), ("full", 1)])
def test_finished_work_survives_a_fault_in_any_stage(small, quick, tmp_path, fault, status):
    command = ["submit", *quick, *(f"{name}=null" for name in FEWER), "--profile=demo", f"--data={small}"]
    ended = subprocess.run(
        [sys.executable, Path(__file__).with_name("faulty_runs.py"), fault, tmp_path, *command],
        capture_output=True,
        text=True,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
    )
    statuses, stages = zip(*map(json.loads, ended.stdout.splitlines()), strict=True)
    assert "Traceback" not in ended.stderr
    assert statuses == (status,) * (len(statuses) - 1) + (0,)
    assert all(before.items() <= after.items() for before, after in pairwise(stages))
    if fault == "full":
        assert ended.stderr.count("File too large") == len(statuses) - 1 > 5
    else:
        assert list(map(len, stages[:-1])) == list(range(len(stages[-1]) + 1))
    assert len(json.loads((tmp_path / "predictions.json").read_text())) == 24
