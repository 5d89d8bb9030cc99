"""`ltmm ask REPORT` with no question: a prompt that keeps the report loaded."""

import sys
from collections.abc import Iterator

from ltmm.answering.analyst import Analyst
from ltmm.answering.answer import Answer
from ltmm.errors import LtmmError
from ltmm.reports.figures import Report


def _typed() -> Iterator[str]:
    """The questions, up to the end of the input or `quit`."""
    is_terminal = sys.stdin.isatty()
    if is_terminal:
        import readline  # noqa: F401  (Gives `input` its history and line editing.)

        print("Ask a question, or follow up the last one. Ctrl-D ends.", file=sys.stderr)
    while True:
        try:
            line = input("? " if is_terminal else "").strip()
        except (EOFError, KeyboardInterrupt):
            return
        if line.lower() in ("quit", "exit"):
            return
        if line:
            yield line


def converse(analyst: Analyst, report: Report) -> Iterator[Answer]:
    """An answer to each line of the standard input. A bad question costs only itself."""
    last = None
    for question in _typed():
        try:
            [last] = analyst.ask(report, [question], after=last)
        except LtmmError as error:
            print(f"ltmm: error: {error}", file=sys.stderr)
        else:
            yield last
