"""Which tables are taken for lists, how sheets are joined, and what a long list costs."""

import io
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest
from synthetic_lists import SALES

import ltmm

pytestmark = pytest.mark.usefixtures("no_generator")


def test_monthly_sheets_are_one_list_and_a_statement_beside_them_still_answers(tmp_path):
    sales = pd.read_csv(io.StringIO(SALES), parse_dates=["Date", "Due Date"])
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as writer:
        statement = {"Item": ["Revenue", "Cost of sales"], "2023": [900, 500], "2024": [1000, 520]}
        pd.DataFrame(statement).to_excel(writer, sheet_name="Income statement", index=False)
        for name, year in ("Last year", 1), ("This year", 0):
            dated = sales.assign(Date=sales["Date"] - pd.DateOffset(years=year))
            dated.to_excel(writer, sheet_name=name, index=False)
    answers = ltmm.ask(path, ["Total sales of lamps", "What was revenue in 2024?"])
    assert [answer.value for answer in answers] == [2400, 1000]
    assert answers[0].facts[0].sheet == "Last year, This year"


@pytest.mark.parametrize(("second", "value"), [("Beech", 300), ("Alder", None)])
def test_a_list_in_a_document_is_a_table_too_unless_it_repeats_its_names(tmp_path, second, value):
    rows = f"| Alder | 300 | 5 |\n| {second} | 200 | 4 |\n| Cedar | 100 | 3 |\n"
    (path := tmp_path / "note.md").write_text(
        f"Figures for 2024.\n\n| Customer | Sales | Seats |\n|---|---|---|\n{rows}"
    )
    report = ltmm.read_report(path)
    attempt = ltmm.Analyst().attempt(report, "What were Alder's sales in 2024?")
    assert report.records and not attempt.verdict.plans
    assert next((plan.value for plan in attempt.plans), None) == value


def test_a_roll_forward_is_no_list(tmp_path):
    moves = ["Additions,5,1", "Payments,-3,-1", "Exchange,1,0"]
    rows = ["Provision,Staff,Leases", "Opening balance,10,4", *moves, *moves, "Closing balance,16,4"]
    (path := tmp_path / "provisions.csv").write_text("\n".join(rows))
    assert not ltmm.read_report(path).records


def test_a_table_under_years_is_no_list(tmp_path):
    rows = [
        ",2024,,2023,",
        "Product,Units,Sales,Units,Sales",
        "Bolts,1,10,2,20",
        "Nuts,3,30,4,40",
        "Pins,5,50,6,60",
    ]
    (path := tmp_path / "sales.csv").write_text("\n".join(rows))
    assert not ltmm.read_report(path).records


def test_a_whole_that_is_not_called_a_total_is_not_added(tmp_path):
    (path := tmp_path / "sales.csv").write_text("Region,Sales\nWorldwide,75\nNorth,10\nSouth,25\nEast,40\n")
    answers = ltmm.ask(path, ["What were total sales?", "Which region had the highest sales?"])
    assert [answer.value for answer in answers] == [75, "East"]


def test_a_record_under_the_total_is_kept_and_a_note_is_not(tmp_path):
    rows = [f"2025-01-1{n},Shop {n},100" for n in range(5)]
    under = [",Total,500", ",Reserve,50", "2025-01-20,Shop 9,7"]
    (path := tmp_path / "sales.csv").write_text("\n".join(["Date,Customer,Amount", *rows, *under]))
    assert ltmm.ask(path, "What was the total amount?").value == 507


def test_open_invoices_on_two_dates_are_not_added(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "debts.xlsx") as writer:
        for sheet, first in ("Open 30 Apr 2025", 1), ("Open 31 May 2025", 2):
            numbers = range(first, first + 4)
            rows = [(f"INV-{n}", pd.Timestamp(2025, 4, 5 * n), "Alder", 100 * n) for n in numbers]
            frame = pd.DataFrame(rows, columns=["Invoice", "Date", "Customer", "Outstanding"])
            frame.to_excel(writer, sheet_name=sheet, index=False)
    answers = ltmm.ask(path, ["How much does Alder owe?", "How much was owed at 30 April 2025?"])
    assert [answer.value for answer in answers] == [1400, 1000]


def test_stock_levels_are_counts_and_grouped_invoice_numbers_are_no_amounts(tmp_path):
    rows = [f'"1,00{n}",{50 * n},{20 * n},{n}.50' for n in range(1, 5)]
    (path := tmp_path / "list.csv").write_text(
        "\n".join(["In USD", "Invoice,Reorder level,Reorder point,Cost", *rows])
    )
    [records] = ltmm.read_report(path).records
    kinds = {name: unit.kind for name, unit in records.units.items()}
    assert kinds == {"Reorder level": "count", "Reorder point": "count", "Cost": "money"}
    assert ltmm.ask(path, "What was the cost of invoice 1003?").value == 3.5


def test_a_long_ledger_is_quick():
    random, size = np.random.default_rng(0), 200_000
    ledger = pd.DataFrame(
        {
            "Invoice": [f"INV-{n:06}" for n in range(size)],
            "Date": random.choice(pd.date_range("2023-01-01", "2024-12-31"), size),
            "Customer": [f"Firm{n} Ltd" for n in random.integers(0, 10_000, size)],
            "Amount": random.uniform(1, 1000, size).round(2),
        }
    )
    report = ltmm.read_report(ledger)
    assert ltmm.ask(report, "How much was INV-123456?").value == ledger["Amount"][123_456]
    started = time.process_time()
    answer = ltmm.ask(report, "Who was the biggest customer in 2024?")
    assert time.process_time() - started < 1
    assert answer.value == ledger[ledger["Date"] >= "2024"].groupby("Customer")["Amount"].sum().idxmax()


@pytest.mark.parametrize(
    ("text", "unloaded"),
    [(SALES, "torch"), ("Item,2023,2024\nRevenue,10,12\nRent,3,4\n", "pandas")],
    ids=["a list", "a statement"],
)
def test_only_what_is_needed_is_imported(tmp_path, text, unloaded):
    (path := tmp_path / "report.csv").write_text(text)
    question = (
        "What was the ratio of widgets to gadgets?" if unloaded == "torch" else "What was rent in 2024?"
    )
    code = f"import sys, ltmm; ltmm.ask({str(path)!r}, {question!r}); assert {unloaded!r} not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How far over target is Legal?", 50),
        ("Did Audit hit its target?", "no"),
        ("Fees per adviser on the Audit desk?", 125),
        ("What percent of its target has Audit reached?", 0.5),
        ("How far over target was Legal in March?", None),
        ("How far over target is Legal with Alder?", None),
    ],
)
def test_a_list_is_set_against_a_table_of_its_values(tmp_path, question, value):
    fees = pd.DataFrame(
        {
            "Date": pd.to_datetime(["2025-03-13", "2025-04-14", "2025-04-15", "2025-05-16", "2025-05-17"]),
            "Client": ["Alder", "Birch", "Alder", "Birch", "Birch"],
            "Desk": ["Legal", "Legal", "Audit", "Audit", "Tax"],
            "Fee": [100, 250, 200, 300, 80],
        }
    )
    targets = pd.DataFrame(
        {"Desk": ["Audit", "Legal", "Tax"], "Advisers": [4, 2, 1], "Target": [1000, 300, 90]}
    )
    with pd.ExcelWriter(path := tmp_path / "desks.xlsx") as writer:
        fees.to_excel(writer, sheet_name="Fees", index=False)
        targets.to_excel(writer, sheet_name="Desks", index=False)
    answer = ltmm.ask(path, question)
    assert (None if answer.is_doubtful else answer.value) == value


def test_only_a_list_answers_for_its_rows_and_names(tmp_path):
    bills = pd.DataFrame(
        {
            "Date": pd.to_datetime(["2025-01-13", "2025-02-14", "2025-02-15", "2025-03-16"]),
            "Vendor": ["Alder", "Birch", "Alder", "Birch"],
            "Amount": [100, 250, 200, 300],
        }
    )
    lines = {"Revenue": [900, 950, 990], "Wages": [400, 410, 420], "Total expenses": [500, 860, 720]}
    accounts = pd.DataFrame.from_dict(lines, orient="index", columns=["Jan 2025", "Feb 2025", "Mar 2025"])
    with pd.ExcelWriter(path := tmp_path / "books.xlsx") as writer:
        accounts.to_excel(writer, sheet_name="Profit and loss")
        bills.to_excel(writer, sheet_name="Bills", index=False)
    questions = [
        "How many bills were over $150?",
        "What is the total of all bills?",
        "Which vendor cost the most?",
    ]
    assert [answer.value for answer in ltmm.ask(path, questions)] == [3, 850, "Birch"]
