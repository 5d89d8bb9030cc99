"""Scripts in processes of their own, forked from a server that has spent the seconds that imports take."""

import gc
import multiprocessing
import os
import runpy
import signal
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

SERVER = multiprocessing.get_context("forkserver")
SERVER.set_forkserver_preload(
    [
        "ltmm.cli",
        "ltmm.pipeline.runner",
        "transformers.models.auto.modeling_auto",
        "transformers.models.auto.tokenization_auto",
        "transformers.models.bert.modeling_bert",
    ]
)
ONE_THREAD_ON_LOOPBACK = {
    "OMP_NUM_THREADS": "1",
    "GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo",
}


class Ended(NamedTuple):
    status: int
    errors: str


def _as_python_would(argv, folder, environment, errors):
    gc.freeze()  # Or this process would copy all the server's memory by scanning it.
    os.setsid()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # Background jobs inherit it ignored.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(errors.fileno(), 2)
    sys.argv = argv
    runpy.run_path(argv[0], run_name="__main__")


def run_script(code, *arguments, folder=".", timeout=300):
    """Returns once the script, and every process that it started, has ended."""
    with tempfile.TemporaryDirectory() as scratch:
        script = Path(scratch, "script.py")
        script.write_text(code)
        reader, writer = SERVER.Pipe(duplex=False)
        argv, environment = [str(script), *map(str, arguments)], os.environ | ONE_THREAD_ON_LOOPBACK
        process = SERVER.Process(
            target=_as_python_would, args=(argv, Path(folder).resolve(), environment, writer)
        )
        process.start()
        writer.close()
        errors = b""
        while reader.poll(timeout):
            if not (more := os.read(reader.fileno(), 2**16)):  # The last process has closed the pipe.
                process.join()
                return Ended(process.exitcode, errors.decode())
            errors += more
        os.killpg(process.pid, signal.SIGKILL)
        raise TimeoutError(errors.decode())
