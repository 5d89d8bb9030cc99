"""How many of a filing's table figures are read right without the help of its tags.

    python benchmarks/figures.py FOLDER [--pdf] [--show]

FOLDER holds filings with inline XBRL. Each is read by `ltmm.read_report` with its tags stripped, or with
`--pdf` after headless Chromium has printed it. The tags are the truth, even where the filer got one wrong.

What counts:
- Every visible tagged number that is all of a table cell, but for its signs and footnote marks, whether or
  not the reader found it. A dash is a number. Numbers in words, and those in a cell of prose, are left out.
- Source cells and read figures are aligned by order and printed digits alone.
- The value is right if its size in ones is the tag's, so the scale is part of it. The sign is not compared,
  as a tag's sign is the concept's and not the printed one. A zero is right at any scale.
- The period is right if it ends in the same month of the same fiscal year, and if two spans have one length.
  A bare `2024` does not say whether it heads balances or flows, so an instant matches a span with the same
  end. The `strict` figure does not allow that. Whether a year that ends early in 2025 is called 2024 or 2025
  is left to the reader, and not scored.
- A payment in a schedule of maturities is tagged with the balance sheet's date, and read as of the year in
  which it falls due. For such concepts, a year that is not before the tag's is right.

The interval is Wilson's at 95%. It takes figures as independent, though a whole table fails at once, so it is
too narrow.
"""

import argparse
import gzip
import math
import os
import re
import subprocess
import tempfile
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from lxml import etree
from scipy.stats import binomtest

import ltmm
from ltmm.quantities.periods import Calendar, Period
from ltmm.reports.figures import Figure, Table
from ltmm.reports.layout import Tag
from ltmm.reports.styles import read_style
from ltmm.reports.tagged import tag_period
from ltmm.reports.xbrl import NUMBER, Tags

CHROMIUM = [
    *("chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--no-pdf-header-footer"),
]
FALLS_DUE = re.compile(
    r"Year(?:One|Two|Three|Four|Five)|(?:Two|Three|Four|Five)Years|Next(?:Rolling)?TwelveMonths|RemainderOfFiscalYear"
    r"|DueCurrent|NextFiscalYear|(?:Second|Third|Fourth|Fifth)Year|Anniversary|FiscalYearsThereafter"
)
NUMERIC_CELL = re.compile(
    r"[\s$€£¥(+−–-]*(\d[\d,.]*|\.\d+|[—–-])[\s)%*x]*(?:\(\w\)[\s,]*)*(?:[mb]illion|bps|years)?\s*"
)


class Printed(NamedTuple):
    digits: str
    tag: Tag | None


def digits_of(text: str) -> str:
    match = re.search(r"\.?\d[\d,.]*", text)
    return match[0] if match else "-"


def source_cells(root: etree._Element, tags: Tags) -> list[Printed]:
    """Every table cell that is a number, in order. The untagged ones only help to align the others."""
    cells = []
    for cell in root.iter("td", "th"):
        if any(read_style(e.get("style", "")).hidden for e in [cell, *cell.iterancestors()]):
            continue
        numbers = list(cell.iter(NUMBER))
        text = "".join(cell.itertext())
        if numbers:
            own = "".join(numbers[0].itertext())
            rest = text.replace(own, "", 1)
            if len(re.findall(r"[^\W\d]", rest)) <= len("million") and not re.search(r"\d[\d.]", rest):
                cells.append(Printed(digits_of(own), tags.tag(numbers[0])))
        elif NUMERIC_CELL.fullmatch(text):
            cells.append(Printed(digits_of(text), None))
    return cells


def true_calendar(tags: Tags, named_by_start: bool) -> Calendar:
    """Companies' tags do not always name the year as their text does, so the name is left to the reader."""
    cover = tags.cover()
    if not (cover and cover.end and cover.fiscal_month):
        raise SystemExit("a filing has no dei tags for its period")
    month = cover.end.month - 1 if cover.end.day <= 7 else cover.end.month
    return Calendar((month - cover.fiscal_month - 1) % 12 + 1, named_by_start)


def stripped(html: str) -> str:
    html = re.sub(r"(?is)<ix:header>.*?</ix:header>", "", html)
    return re.sub(r"(?i)</?ix:[^>]*>", "", html)


def printed(html: str, pdf: Path) -> Path:
    if not pdf.exists():
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder, "filing.html")
            page.write_text(html, encoding="utf-8")
            options = [f"--user-data-dir={folder}/profile", f"--print-to-pdf={pdf}"]
            options += ["--no-sandbox"] if os.geteuid() == 0 else []
            subprocess.run([*CHROMIUM, *options, page.as_uri()], check=True, capture_output=True)
    return pdf


def aligned(cells: list[Printed], figures: list[Figure]) -> dict[int, Figure]:
    """The figure that was read for each position in `cells`."""
    matcher = SequenceMatcher(
        None, [c.digits for c in cells], [digits_of(f.text) for f in figures], autojunk=False
    )
    return {i + n: figures[j + n] for i, j, size in matcher.get_matching_blocks() for n in range(size)}


def verdict(figure: Figure | None, tag: Tag, truth: Period) -> str:
    if not figure:
        return "not found"
    if not math.isclose(abs(figure.value), abs(tag.value), rel_tol=1e-9):
        return "value"
    period = figure.period
    if not period:
        return "no period"
    if period == truth or (FALLS_DUE.search(tag.concept) and period.year >= truth.year):
        return "right"
    return "same end" if period[:2] == truth[:2] and 0 in (period.length, truth.length) else "period"


def describe(figure: Figure | None) -> str:
    if not figure or not isinstance(table := figure.item, Table):
        return ""
    row, column = figure.position
    place = (
        f"table {table.number} p{figure.page} | {table.rows[row].name[:60]} | {table.header[column + 1][:70]}"
    )
    return f"read {figure.value:g} {figure.period} | {place}"


def score(path: Path, as_pdf: bool, cache: Path, show: bool) -> Counter[str]:
    name = path.name.removesuffix(".gz").removesuffix(".html")
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    html = content.decode("utf-8", errors="replace")
    root = etree.fromstring(html.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    tags = Tags(root)
    cells = source_cells(root, tags)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, f"{name}.html")
        copy.write_text(stripped(html), encoding="utf-8")
        [document] = ltmm.read_report(printed(html, cache / f"{name}.pdf") if as_pdf else copy).documents
    figures = [figure for table in document.tables for figure in table.figures]
    found = aligned(cells, figures)
    calendar = true_calendar(tags, document.calendar.named_by_start)
    counts: Counter[str] = Counter()
    for position, (digits, tag) in enumerate(cells):
        if tag:
            truth = tag_period(tag, calendar)
            outcome = verdict(found.get(position), tag, truth)
            counts[outcome] += 1
            if show and outcome not in ("right", "same end"):
                wanted = f"{digits} is {tag.value:g} {truth} {tag.concept.partition(':')[2][:40]}"
                print(f"  {name} | {outcome} | {wanted} | {describe(found.get(position))}")
    return counts


def summary(name: str, counts: Counter[str]) -> str:
    total, right = max(counts.total(), 1), counts["right"] + counts["same end"]
    low, high = binomtest(right, total).proportion_ci(method="wilson")
    misses = ", ".join(f"{kind} {counts[kind]}" for kind in ("not found", "value", "no period", "period"))
    return (
        f"{name:24} {right / total:6.1%} of {counts.total():,} ({low:.1%} to {high:.1%}), "
        f"strict {counts['right'] / total:.1%}; {misses}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="*", help="a pattern for the files' names, such as '*10-K*'")
    parser.add_argument("--pdf", action="store_true", help="read each filing as Chromium prints it")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the printed PDFs")
    parser.add_argument("--show", action="store_true", help="list the misses")
    arguments = parser.parse_args()
    paths = sorted(path for path in arguments.folder.glob(arguments.only) if ".htm" in path.name)
    if not paths:
        parser.error(f"{arguments.folder} holds no such HTML filing")
    totals: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as temporary:
        cache = arguments.cache or Path(temporary)
        cache.mkdir(parents=True, exist_ok=True)
        for path in paths:
            counts = score(path, arguments.pdf, cache.resolve(), arguments.show)
            print(summary(path.name.partition(".")[0], counts), flush=True)
            totals += counts
    print(summary("all", totals))


if __name__ == "__main__":
    main()
