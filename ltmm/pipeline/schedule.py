"""Running a plan's stages: one after another, or several at once in worker processes."""

import gc
import logging
import os
import signal
import sys
import threading
import time
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from pathlib import Path
from typing import Any

import loky
import torch

from ltmm.ensemble import probes
from ltmm.errors import LtmmError
from ltmm.hardware import on_first
from ltmm.pipeline.run import Run, Stage, peak_memory_gb
from ltmm.process import rare_collections
from ltmm.quiet import quiet_libraries

log = logging.getLogger(__name__)


@quiet_libraries()
@rare_collections()
def _build(stage: Stage, folder: Path) -> tuple[dict[str, Any], float]:
    """The stage's details, and this process's peak memory."""
    path = folder / stage.name
    details = stage.build(path)
    if probe := stage.probe:
        on_first(lambda: probes.record(path, probe(path)))
    # By now the stage may have freed everything, so only the peak tells that it used the GPU.
    if torch.cuda.is_initialized() and torch.cuda.max_memory_allocated():
        details["peak_gpu_memory_gb"] = round(torch.cuda.max_memory_reserved() / 1e9, 1)
        gc.collect()  # A trainer and its model refer to each other.
        torch.cuda.empty_cache()
        torch.cuda.reset_peak_memory_stats()
    return details, peak_memory_gb()


def _start_worker(parent: int, level: int) -> None:
    def follow_parent() -> None:
        # The run's lock goes with the parent, so nothing may write on after it.
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = Path(os.devnull).open("w")  # noqa: SIM115  (Progress bars would overwrite each other.)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ltmm").setLevel(level)


def _run_in_workers(plan: list[Stage], ledger: Run, workers: int) -> None:
    threads = str(max(loky.cpu_count() // workers, 1))
    pool = loky.ProcessPoolExecutor(
        workers,
        initializer=_start_worker,
        initargs=(os.getpid(), log.getEffectiveLevel()),
        # Loky would take a worker's cached pages for a leak, and restart it after each stage.
        env={"OMP_NUM_THREADS": threads, "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"},
    )
    waiting, done = list(plan), set[str]()
    failures: list[BaseException] = []
    running: dict[Future[Any], Stage] = {}
    try:
        while waiting or running:
            stage = next((stage for stage in waiting if done.issuperset(stage.needs)), None)
            if stage and len(running) < workers:
                waiting.remove(stage)
                if ledger.start(stage):
                    running[pool.submit(_build, stage, ledger.folder)] = stage
                else:
                    done.add(stage.name)
                continue
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                if error := future.exception():
                    if isinstance(error, loky.BrokenProcessPool):
                        raise error
                    # The others' training is worth finishing, but nothing new is begun.
                    failures.append(error)
                    waiting.clear()
                else:
                    ledger.finish(running[future], *future.result())
                done.add(running.pop(future).name)
        if failures:
            raise failures[0]
    except loky.BrokenProcessPool as error:
        names = ", ".join(stage.name for stage in running.values())
        raise LtmmError(
            f"a worker was killed while making {names}; if memory ran out, set hardware.workers=1"
        ) from error
    finally:
        pool.shutdown(kill_workers=bool(running))


def run_stages(plan: list[Stage], ledger: Run, workers: int) -> None:
    """Make each stage that is not finished, after those that it needs."""
    if workers > 1 and len(plan) > 1:
        _run_in_workers(plan, ledger, workers)
        return
    for stage in plan:
        if on_first(partial(ledger.start, stage)):
            on_first(partial(ledger.finish, stage, *_build(stage, ledger.folder)))
