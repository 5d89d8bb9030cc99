"""Runs `ltmm` again and again on one folder, with a fault each time. Forking spares the imports.

Prints each attempt's exit status and finished stages as a line of JSON.
"""

import gc
import json
import os
import resource
import signal
import sys
from pathlib import Path

from transformers import AutoModel, AutoTokenizer, BertModel, BertTokenizer  # noqa: F401

import ltmm.pipeline.runner  # noqa: F401
from ltmm.cli import main
from ltmm.pipeline.run import Run

gc.freeze()  # Or each fork would copy all its memory by scanning it.
fault, folder, *command = sys.argv[1:]
signal.signal(signal.SIGINT, signal.default_int_handler)  # Background jobs inherit it ignored.


def die_in_the_stage_after(survivors):
    """The signal comes when the stage has written a file and not yet moved it into place."""
    replace = Path.replace

    def dying(partial, target):
        if target.name not in ("stages.json", "config.yaml", "origin.json") and len(finished()) >= survivors:
            os.kill(os.getpid(), getattr(signal, fault))
        return replace(partial, target)

    Path.replace = dying


def finished():
    run = Run(Path(folder)).read()
    return {name: entry["started"] for name, entry in run.entries.items() if run.finished(name)}


def attempt(prepare):
    if not (child := os.fork()):
        prepare()
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        try:
            main([*command, f"--run={folder}"])
        except SystemExit as error:  # Python's own way out takes a second.
            print(error.code, file=sys.stderr, flush=True)
            os._exit(error.code if isinstance(error.code, int) else 1)
        os._exit(0)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    print(json.dumps([status, finished()]), flush=True)
    return status


for n in range(100):
    if fault == "full":  # Past this size, a write fails as it does on a full disk.
        status = attempt(lambda n=n: resource.setrlimit(resource.RLIMIT_FSIZE, (1000 * 2**n,) * 2))
    else:
        status = attempt(lambda n=n: die_in_the_stage_after(n))
    if not status:
        break
