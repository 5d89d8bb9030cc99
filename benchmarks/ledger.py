"""How quick `ltmm ask` is on a synthetic ledger, as CSV and as XLSX. Prints Markdown.

Each answer is checked against pandas, so a quick wrong one fails the run.
"""

import math
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from ask import first_answer, header, row
from jsonargparse import auto_cli

import ltmm

REGIONS = ("North", "South", "East", "West")
PRODUCTS = ("Chairs", "Desks", "Lamps", "Shelves", "Cabinets")
CUSTOMERS, DAYS = 2000, 730


def ledger(rows: int, seed: int) -> pd.DataFrame:
    dice = np.random.default_rng(seed)
    quantity, price = dice.integers(1, 40, rows), dice.uniform(5, 900, rows).round(2)
    return pd.DataFrame(
        {
            "Date": pd.Timestamp("2023-01-01") + pd.to_timedelta(np.sort(dice.integers(0, DAYS, rows)), "D"),
            "Invoice": [f"INV-{number}" for number in range(100_000, 100_000 + rows)],
            "Customer": [f"C{number:04}" for number in dice.integers(0, CUSTOMERS, rows)],
            "Region": dice.choice(REGIONS, rows),
            "Product": dice.choice(PRODUCTS, rows),
            "Channel": dice.choice(["Online", "Trade", "Retail"], rows),
            "Status": dice.choice(["Paid", "Open"], rows),
            "Quantity": quantity,
            "Unit price": price,
            "Amount": (quantity * price).round(2),
        }
    )


def known_answers(frame: pd.DataFrame) -> dict[str, float | str]:
    latest = frame[frame["Date"].dt.year == 2024]
    return {
        "What were sales of desks in the West in 2024?": latest.query(
            "Product == 'Desks' and Region == 'West'"
        )["Amount"].sum(),
        "How many invoices were over $10,000?": (frame["Amount"] > 10_000).sum(),
        "What was the average amount of online invoices?": frame.query("Channel == 'Online'")[
            "Amount"
        ].mean(),
        "Which customer had the highest sales in 2024?": str(
            latest.groupby("Customer")["Amount"].sum().idxmax()
        ),
    }


def _later_answers(path: Path, known: dict[str, float | str]) -> float:
    """The seconds of the slowest, once the file is read and one question has been asked."""
    report, seconds = ltmm.read_report(path), []
    for question, expected in known.items():
        started = time.perf_counter()
        value = ltmm.ask(report, question).value
        seconds.append(time.perf_counter() - started)
        is_number = isinstance(value, float) and not isinstance(expected, str)
        if not (math.isclose(value, expected) if is_number else value == expected):
            raise SystemExit(f"{question} gave {value}, and not {expected}")
    return max(seconds[1:])


def main(rows: tuple[int, ...] = (20_000, 200_000), repeats: int = 3, seed: int = 0) -> None:
    """Time the command from its start to its first answer, and later questions in Python.

    Args:
        rows: The ledgers' lengths.
        repeats: How often the command is started.
        seed: Of the ledger's values.
    """
    header("Ledger", "Seconds", "Peak MB", "Slowest later answer, seconds")
    with tempfile.TemporaryDirectory() as folder:
        for count in rows:
            frame = ledger(count, seed)
            known, as_csv, as_xlsx = (
                known_answers(frame),
                Path(folder, "sales.csv"),
                Path(folder, "sales.xlsx"),
            )
            frame.to_csv(as_csv, index=False)
            frame.to_excel(as_xlsx, index=False)
            for path in as_csv, as_xlsx:
                starts = [first_answer([path], next(iter(known))) for _ in range(repeats)]
                row(
                    f"{count:,} rows of {frame.shape[1]} columns, {path.suffix[1:].upper()}",
                    f"{median(start.seconds for start in starts):.1f}",
                    f"{median(start.megabytes for start in starts):.0f}",
                    f"{_later_answers(path, known):.2f}",
                )


if __name__ == "__main__":
    auto_cli(main)
