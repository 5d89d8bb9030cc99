import json
import os
import shutil
import signal
import time

import pytest
from forked import run_script

from ltmm import LtmmError, Pipeline, load_config
from ltmm.pipeline.run import Run, Stage, busy_seconds
from ltmm.pipeline.schedule import run_stages


def test_workers_make_what_one_process_does(run, finished, small, quick):
    for name in "lstm", "numbers_only":
        shutil.rmtree(run / "models" / name)
    for path in run.glob("outputs/test/*.json"):
        path.unlink()
    Pipeline(load_config("demo", [*quick, "hardware.workers=2"]), small, run).run()

    first, second = (Run(run).read().entries[f"models/{name}"] for name in ("lstm", "numbers_only"))
    assert second["started"] < first["started"] + first["seconds"]
    ours, alone = (json.loads((f / "outputs/test/lstm.json").read_text())["outputs"] for f in (run, finished))
    # Fewer threads round differently, which may swap two nearly equal programs.
    assert sum(ours[key][0][0] == alone[key][0][0] for key in alone) >= 0.9 * len(alone)


def test_a_killed_worker_is_named_and_finished_work_stays(tmp_path):
    plan = [
        Stage("first", lambda path: {"length": path.write_text("done")}),
        Stage("second", lambda path: os.kill(os.getpid(), signal.SIGKILL), ["first"]),
    ]
    with pytest.raises(LtmmError, match="a worker was killed while making second"):
        run_stages(plan, Run(tmp_path), workers=2)
    assert Run(tmp_path).read().finished("first")


def test_a_failed_stage_lets_the_running_ones_finish(tmp_path):
    def fail(path):
        path.touch()
        raise LtmmError("diverged")

    def outlast(path):
        while not path.with_name("failing").exists():
            time.sleep(0.05)
        time.sleep(0.5)
        return {"length": path.write_text("done")}

    with pytest.raises(LtmmError, match="diverged"):
        run_stages([Stage("slow", outlast), Stage("failing", fail), Stage("next", outlast)], Run(tmp_path), 2)
    assert [Run(tmp_path).read().finished(name) for name in ("slow", "failing", "next")] == [
        True,
        False,
        False,
    ]


ORPHANING = """
import os, signal, sys, time
from pathlib import Path
from ltmm.pipeline.run import Run, Stage
from ltmm.pipeline.schedule import run_stages

def build(path):
    os.kill(os.getppid(), signal.SIGKILL)
    time.sleep(5)
    path.write_text("written without the lock")

run_stages([Stage("first", build), Stage("second", build, ["first"])], Run(Path(sys.argv[1])), 2)
"""


def test_workers_stop_with_their_parent(tmp_path):
    assert run_script(ORPHANING, tmp_path).status == -signal.SIGKILL
    assert not (tmp_path / "first").exists()


def test_overlapping_stages_are_timed_once():
    spans = [(100, 10), (105, 10), (106, 1), (200, 2)]
    assert busy_seconds({"started": started, "seconds": seconds} for started, seconds in spans) == 17
