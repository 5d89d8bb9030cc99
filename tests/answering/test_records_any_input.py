"""Whatever the question and whatever the list, there is an answer or a reason, and never a traceback."""

import contextlib
import math
import random
import re

import pandas as pd
import pytest
from synthetic_lists import FILES, listed

import ltmm
from ltmm.reports.figures import Report

pytestmark = pytest.mark.usefixtures("no_generator")

OPENINGS = (
    "What was", "How much", "How many", "Which", "Who", "When was", "Was", "Did", "What share of", "And", "",
)  # fmt: skip
WORDS = (
    "total", "average", "median", "weighted average", "largest", "lowest", "top 3", "top 0", "second",
    "latest", "most", "per", "by", "and", "or", "than", "versus", "more", "excluding", "not", "before",
    "after", "since", "including", "net of", "no", "over $500", "under 5", "between 1 and 9", "over 10%",
    "over 60 days", "0", "in March", "in 2024", "in Q1 2025", "FY2025", "P3", "on 30 February",
    "at 31 March 2025", "last year", "this month", "the last 30 days", "year to date", "so far", "month",
    "monthly", "week", "day", "quarter", "grow", "change", "CAGR", "percent", "budget", "over budget",
    "balance", "opening balance", "overdue", "owe", "spend", "revenue", "profit", "margin", "paid",
    "in euros", "rows", "invoices", "that", "their", ",", "/",
)  # fmt: skip
HEADERS = (
    "Date", "Due Date", "Paid Date", "Month", "Year", "Period", "Customer", "Account", "Category", "Type",
    "Status", "Currency", "Version", "Metric", "Invoice", "Amount", "Debit", "Credit", "Balance", "Qty",
    "Price", "VAT", "Fee", "Budget", "Current", "1-30", "31-60", "90+", "Jan", "Feb", "Mar", "Sheet", "As at",
    "%", "", "—",
)  # fmt: skip
CELLS = (
    (1.5, -2, 0, 1e15), (0,), (10, 20, None), ("Alder", "Birch", None),
    ("Paid", "Void", "Open"), ("—", "?", "#"), ("Actual", "Budget"), ("Revenue", "Rent", "Cash"),
    ("Income", "Expense"), ("USD", "EUR", None), (2024, 2025), ("2024-01-31", "2024-02-29", "2025-03-31"),
    ("2024-03-05", "1970-01-01", None), ("Q1", "Q2"), ("Jan", "Feb"),
)  # fmt: skip


def _ask_at_random(report: Report, chance: random.Random, count: int) -> None:
    frames = [records.frame for records in report.records]
    own = [str(cell) for frame in frames for cell in (*frame, *frame.iloc[0], *frame.iloc[-1])]
    own = [text for text in own if re.search("[a-zA-Z]", text)] or ["amount"]
    answer = None
    for _ in range(count):
        words = (chance.choice(chance.choice([WORDS, own])) for _ in range(chance.randint(1, 5)))
        question = " ".join([chance.choice(OPENINGS), *words]) + "?"
        with contextlib.suppress(ltmm.LtmmError):
            answer = ltmm.ask(report, question, after=chance.choice([answer, None]))
            assert answer.reason or isinstance(answer.value, str) or math.isfinite(answer.value), question


@pytest.mark.parametrize("name", [*FILES, "aged_sheets"])
def test_any_question(name, seed=0):
    _ask_at_random(listed(name), random.Random(f"{name} {seed}"), 15)


@pytest.mark.parametrize("seed", range(20))
def test_any_list(seed):
    chance = random.Random(seed)
    rows = chance.randint(3, 12)
    headers = chance.sample(HEADERS, chance.randint(2, 7))
    frame = pd.DataFrame({header: chance.choices(chance.choice(CELLS), k=rows) for header in headers})
    with contextlib.suppress(ltmm.LtmmError):
        _ask_at_random(ltmm.read_report(frame), chance, 8)
