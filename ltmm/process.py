"""Settings that reach the whole process. ltmm holds them while it works, and then gives the user's back."""

import gc
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from typing import Any


def while_working(change: Callable[[], Iterator[None]]) -> Callable[[], Any]:
    """Like `contextmanager`, for uses that overlap: the first to begin sets, and the last to end restores.

    Otherwise a second thread would take the first one's setting for the user's, and restore that.
    """
    lock, held, users = threading.Lock(), ExitStack(), 0

    @contextmanager
    @wraps(change)
    def shared() -> Iterator[None]:
        nonlocal users
        with lock:
            if not users:
                held.enter_context(contextmanager(change)())
            users += 1
        try:
            yield
        finally:
            with lock:
                users -= 1
                if not users:
                    held.close()

    return shared


@while_working
def rare_collections() -> Iterator[None]:
    """Pages are millions of small objects that stay. Scanning them takes longer than making them."""
    before = gc.get_threshold()
    gc.set_threshold(200_000, 50, 100)
    try:
        yield
    finally:
        gc.set_threshold(*before)


def skip_last_collections() -> None:
    """For the process's exit, where Python would take a second to scan torch's objects again and again."""
    gc.collect()  # A file that only garbage holds is still flushed.
    gc.freeze()
