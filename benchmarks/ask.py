"""How right and how quick `ltmm ask` is, by the path that users call. Prints Markdown."""

import gzip
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

import pypdfium2

from ltmm import Analyst, Answer, LtmmError, read_report
from ltmm.answering.cases import Case, read_cases
from ltmm.evaluation.metrics import wilson_interval
from ltmm.reports.figures import Report

SMALL_REPORT = Path(__file__).parent / "reports" / "bakery.md"
BANDS = (0.0, 0.3, 0.5, 0.7, 0.9, 0.97, 1.0)
USUAL_PAGES, TIMES_LARGER, MANY_FILINGS = 160, 10, 20
LOOK_UPS = (
    "revenue", "cost of sales", "net income", "income tax", "diluted EPS", "interest expense", "total assets",
    "goodwill", "cash and cash equivalents", "accounts payable", "operating cash flow", "capex",
)  # fmt: skip
FORMULAS = (
    "gross margin", "operating margin", "net margin", "effective tax rate", "current ratio", "free cash flow",
    "debt to equity", "working capital", "interest coverage", "EBITDA", "revenue growth", "net income growth",
)  # fmt: skip

_ASK = "import sys; from ltmm.cli import main; main(sys.argv[1:]); print('torch' in sys.modules)"
# A small process in between, as Linux starts a child's peak memory at its parent's.
_MEASURE = """
import json, resource, subprocess, sys, time
started = time.perf_counter()
output = subprocess.check_output(sys.argv[1:], text=True)
seconds = time.perf_counter() - started
print(json.dumps([seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, output]))
"""


class Outcome(NamedTuple):
    case: Case
    answer: Answer
    is_right: bool

    @property
    def is_answered(self) -> bool:
        return self.answer.value is not None

    @property
    def is_sure(self) -> bool:
        return self.is_answered and not self.answer.is_doubtful


class Start(NamedTuple):
    """One call of the command."""

    seconds: float
    megabytes: float
    imports_torch: bool
    is_answered: bool


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    row(*names)
    print("|---" * len(names) + "|")


def share(hits: Sequence[bool], with_interval: bool = True) -> str:
    if not hits:
        return "none"
    low, high = wilson_interval(fmean(hits), len(hits))
    interval = f" ({100 * max(low, 0):.1f} to {100 * high:.1f})" if with_interval else ""
    return f"{sum(hits)} of {len(hits)}, {fmean(hits):.1%}{interval}"


def _about_one_report(cases: list[Case], analyst: Analyst) -> Iterator[Outcome]:
    try:
        report = cases[0].report()
    except LtmmError as error:
        yield from (Outcome(case, Answer(case.question, str(error)), not case.accept) for case in cases)
        return
    # A follow-up needs the answer before it. All other questions share the generator's batches.
    opening = list(dict.fromkeys(case.after or case.question for case in cases))
    answers = dict(zip(opening, analyst.ask(report, opening), strict=True))
    for case in cases:
        answer = answers[case.after or case.question]
        if case.after:
            [answer] = analyst.ask(report, [case.question], after=answer)
        yield Outcome(case, answer, case.is_right(answer.value, answer.answer))


def outcomes(file: Path, folders: Sequence[Path], analyst: Analyst) -> Iterator[Outcome]:
    by_report: dict[tuple[Path, ...], list[Case]] = defaultdict(list)
    for case in read_cases(file, folders):
        by_report[tuple(case.files)].append(case)
    for cases in by_report.values():
        for outcome in _about_one_report(cases, analyst):
            # An answer would keep its whole report in memory.
            yield outcome._replace(answer=replace(outcome.answer, report=None, figures=(), context=None))


def _accuracy(name: object, found: Sequence[Outcome]) -> None:
    unanswered = [not outcome.is_answered for outcome in found]
    wrong = [not outcome.is_right for outcome in found if outcome.is_sure]
    row(name, share([outcome.is_right for outcome in found]), share(unanswered, False), share(wrong))


def _calibration(found: Sequence[Outcome]) -> None:
    header("Confidence", "Its mean", "Right (95% interval)")
    by_band: dict[int, list[Outcome]] = defaultdict(list)
    for outcome in found:
        if outcome.is_answered:
            by_band[bisect(BANDS[1:-1], outcome.answer.confidence)].append(outcome)
    for band, (low, high) in enumerate(pairwise(BANDS)):
        if within := by_band[band]:
            mean = fmean(outcome.answer.confidence for outcome in within)
            row(f"{low:.0%} to {high:.0%}", f"{mean:.1%}", share([outcome.is_right for outcome in within]))


def score(files: list[Path], folders: list[Path], show: bool, model: Path | None) -> None:
    """Score questions with known answers. A report that is refused counts as no answer."""
    analyst, everything = Analyst(model), []
    header("Questions", "Right (95% interval)", "No answer", "Sure answers that are wrong (95% interval)")
    for file in files:
        found = list(outcomes(file, folders, analyst))
        _accuracy(Path(*file.parts[-2:]), found)
        everything += found
    if len(files) > 1:
        _accuracy("All", everything)
    print()
    _calibration(everything)
    for case, answer, is_right in everything if show else ():
        if not is_right:
            names = ", ".join(file.name for file in case.files)
            print(f"\n{names}: expected {case.accept or 'no answer'}\n\n```\n{answer}\n```")


def first_answer(paths: Sequence[Path], question: str) -> Start:
    others = [f"--with={path}" for path in paths[1:]]
    command = [sys.executable, "-c", _ASK, "ask", str(paths[0]), question, *others]
    seconds, peak, output = json.loads(subprocess.check_output([sys.executable, "-c", _MEASURE, *command]))
    megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Start(seconds, megabytes, output.endswith("True\n"), "No answer:" not in output)


def _questions(report: Report, subjects: Sequence[str]) -> list[str]:
    """All different, and about the first file's company and last two years."""
    document = report.documents[0]
    year = document.period.year if document.period else max(_years(report))
    whose = f"{document.entity.name}'s " if len(report.documents) > 1 else ""
    return [f"What was {whose}{subject} in {asked}?" for asked in (year, year - 1) for subject in subjects]


def _years(report: Report) -> set[int]:
    rows = (row for table in report.tables for row in table.rows)
    return {figure.period.year for row in rows for figure in row.figures if figure and figure.period}


def _rate(analyst: Analyst, report: Report, questions: Sequence[str]) -> str:
    """One question a call, as at the prompt."""
    started = time.perf_counter()
    answers = [analyst.ask(report, [question])[0] for question in questions]
    rate = len(questions) / (time.perf_counter() - started)
    return f"{rate:.0f} ({sum(answer.value is not None for answer in answers)} of {len(answers)} answered)"


def _speed(name: str, paths: Sequence[Path], repeats: int) -> None:
    analyst, report = Analyst(), read_report(list(paths))
    first, *look_ups = _questions(report, LOOK_UPS)
    starts = [first_answer(paths, first) for _ in range(repeats)]
    if not all(start.is_answered for start in starts):
        name += " (the first question has no answer)"
    analyst.ask(report, [first])
    row(
        name,
        f"{median(start.seconds for start in starts):.2f}",
        f"{median(start.megabytes for start in starts):.0f}",
        "yes" if any(start.imports_torch for start in starts) else "no",
        _rate(analyst, report, look_ups),
        _rate(analyst, report, _questions(report, FORMULAS)),
    )


def _megabytes(filing: Path) -> float:
    content = filing.read_bytes()
    return len(gzip.decompress(content) if filing.suffix == ".gz" else content) / 1e6


def _pages(path: Path) -> int:
    return len(pypdfium2.PdfDocument(path))


def _repeat_pdf(source: Path, copies: int, path: Path) -> None:
    whole, part = pypdfium2.PdfDocument.new(), pypdfium2.PdfDocument(source)
    for _ in range(copies):
        whole.import_pages(part)
    whole.save(path)


def speed(filings: Path, repeats: int) -> None:
    """Time the command from its start to its first answer, and then questions once the report is loaded."""
    sizes = {path: _megabytes(path) for path in filings.glob("*.htm*")}
    pages = {path: _pages(path) for path in filings.glob("*.pdf")}
    if not sizes or not pages:
        raise LtmmError(f"{filings}: must hold at least one HTML filing and one PDF")
    # Annual reports first, as the questions are about whole years.
    largest = sorted(sizes, key=lambda path: ("10-K" not in path.name, -sizes[path]))[:MANY_FILINGS]
    pdf = min(pages, key=lambda path: abs(pages[path] - USUAL_PAGES))

    print(f"{platform.machine()}, {os.cpu_count()} cores. To the first answer, the median of {repeats}.\n")
    header("Report", "Seconds", "Peak MB", "Imports torch", "Look-ups a second", "Formulas a second")
    _speed(f"{SMALL_REPORT.name}, one table", [SMALL_REPORT], repeats)
    _speed(f"{largest[0].name}, {sizes[largest[0]]:.1f} MB", largest[:1], repeats)
    _speed(f"{pdf.name}, {pages[pdf]} pages", [pdf], repeats)
    _speed(f"{len(largest)} filings, {sum(map(sizes.__getitem__, largest)):.0f} MB", largest, repeats)
    with tempfile.TemporaryDirectory() as folder:
        _repeat_pdf(pdf, TIMES_LARGER, long := Path(folder, "long.pdf"))
        _speed(f"That PDF {TIMES_LARGER} times, {_pages(long):,} pages", [long], repeats)


def _parser() -> ArgumentParser:
    parser = ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    scoring = commands.add_parser("score", help=score.__doc__)
    scoring.add_argument("files", nargs="+", type=Path, help="question files")
    scoring.add_argument("--folders", nargs="+", type=Path, default=[], help="where else their reports are")
    scoring.add_argument("--show", action="store_true", help="print the answers that miss")
    scoring.add_argument("--model", type=Path, help="a run or an export; by default the bundled generator")
    scoring.set_defaults(command=score)
    timing = commands.add_parser("speed", help=speed.__doc__)
    timing.add_argument("filings", type=Path, help="a folder of filings, as HTML and as PDF")
    timing.add_argument("--repeats", type=int, default=3, help="how often the command is started")
    timing.set_defaults(command=speed)
    return parser


if __name__ == "__main__":
    options = vars(_parser().parse_args())
    try:
        options.pop("command")(**options)
    except (LtmmError, OSError) as error:
        sys.exit(f"error: {error}")
