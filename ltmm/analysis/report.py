"""The error analysis of a run, as one self-contained page and a CSV file."""

from pathlib import Path

import jinja2
from markdown_it import MarkdownIt

from ltmm.analysis.results import Results
from ltmm.analysis.verdict import VERDICTS
from ltmm.evaluation.tables import run_report
from ltmm.pipeline.run import Run


def _as_text(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def report(run: Path | str, split: str = "valid", data: Path | str | None = None) -> tuple[Path, Path]:
    """Write `report/<split>.html` and `.csv` in the run's folder, and return their paths."""
    results = Results(run, split, data)
    environment = jinja2.Environment(loader=jinja2.PackageLoader("ltmm.analysis", "."), autoescape=True)
    shown = {key: value for key, value in results.metrics.items() if key != "test" or split == "test"}
    tables = MarkdownIt("js-default").render(run_report(shown))
    page, rows = f"report/{split}.html", f"report/{split}.csv"
    ledger = Run(results.folder)
    for name in page, rows:
        ledger.check_unedited(name)
    ledger.write(
        page,
        environment.get_template("report.html").render(results=results, tables=tables, meanings=VERDICTS),
    )
    # With a byte-order mark, Excel reads UTF-8.
    ledger.write(rows, "\ufeff" + results.questions.map(_as_text).to_csv(index=False))
    return results.folder / page, results.folder / rows
