"""Questions about lists of records, on small synthetic files."""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ltmm
from ltmm.program.execute import execute
from ltmm.program.language import parse
from ltmm.reports.figures import Report

SALES = """Invoice No,Date,Due Date,Type,Customer,Region,Product,Qty,Unit Price,Amount (USD),Status
INV-2024-001,2024-01-10,2024-02-09,Invoice,May Logistics,West,Desk,2,500,1000,Paid
INV-2024-002,2024-01-20,2024-02-19,Invoice,Kestrel Labs,East,Chair,10,50,500,Paid
INV-2024-003,2024-02-05,2024-03-06,Invoice,Kestrel Media,West,Chair,4,50,200,Open
INV-2024-004,2024-02-25,2024-03-26,Invoice,May Logistics,West,Desk,30,500,15000,Void
CN-2024-001,2024-03-01,2024-03-31,Credit Note,May Logistics,West,Desk,1,500,500,Paid
INV-2024-005,2024-03-15,2024-04-14,Invoice,Oakum Ltd,North,Lamp,20,20,400,Open
INV-2024-006,2024-04-02,2024-05-02,Invoice,Kestrel Labs,East,Desk,24,500,12000,Paid
INV-2024-007,2024-04-18,2024-05-18,Invoice,Oakum Ltd,North,Chair,6,50,300,Paid
INV-2024-008,2024-05-09,2024-06-08,Invoice,May Logistics,West,Lamp,5,20,100,Open
INV-2024-009,2024-05-30,2024-06-29,Invoice,Kestrel Labs,East,Lamp,35,20,700,Paid
INV-2024-010,2024-06-11,2024-07-11,Invoice,Oakum Ltd,North,Desk,4,500,2000,Open
INV-2024-011,2024-06-28,2024-07-28,Invoice,May Logistics,West,Chair,16,50,800,Paid
"""


def _journal() -> str:
    entries = [
        ("2025-01-05", "1200,Trade debtors,Asset", "4000,Product sales,Income", 900),
        ("2025-01-20", "6000,Rent,Expense", "1000,Bank,Asset", 200),
        ("2025-02-03", "1000,Bank,Asset", "1200,Trade debtors,Asset", 700),
        ("2025-02-14", "1200,Trade debtors,Asset", "4000,Product sales,Income", 400),
        ("2025-02-20", "6000,Rent,Expense", "1000,Bank,Asset", 200),
        ("2025-03-02", "4000,Product sales,Income", "1200,Trade debtors,Asset", 50),
        ("2025-03-25", "6100,Wages,Expense", "1000,Bank,Asset", 150),
    ]
    lines = ["Date,Journal No,Account Code,Account,Account Type,Debit,Credit"]
    for number, (day, debited, credited, amount) in enumerate(entries, 101):
        lines += [f"{day},J{number},{debited},{amount},", f"{day},J{number},{credited},,{amount}"]
    return "\n".join(lines)


def _long() -> str:
    """Each figure is its base times the quarter's number, from 1 in Q1 2023 to 6 in Q2 2024."""
    lines = ["entity,period,metric,value,unit"]
    for entity, currency, size in ("Kivo Nord", "EUR", 1), ("Kivo Sud", "EUR", 2), ("Kivo UK", "GBP", 3):
        for n in range(1, 7):
            period = f"{2023 + (n - 1) // 4}-Q{(n - 1) % 4 + 1}"
            figures = [("Revenue", 1000 * n, currency), ("COGS", 500 + 100 * n, currency)]
            figures += [("Ending cash", 50 * n, currency), ("Headcount", 10 * n, "employees")]
            lines += [f"{entity},{period},{name},{size * value},{unit}" for name, value, unit in figures]
    return "\n".join(lines)


def _plan() -> str:
    """The year ends in June. Actual figures stop after September 2025, and the budget runs on."""
    lines = ["Version,Fiscal year,Month,Line,Value"]
    for month in pd.period_range("2024-07", "2026-06", freq="M"):
        for version, extra in ("Actual", 10), ("Budget", 0):
            if version == "Budget" or month <= pd.Period("2025-09"):
                start = f"{version},FY{month.year + (month.month > 6)},{month.start_time:%Y-%m-%d}"
                lines += [f"{start},Revenue,{1000 + extra}", f"{start},Fuel,{200 + extra}"]
    return "\n".join(lines)


def _bank() -> str:
    moves = [("STRIPE PAYOUT", 500), ("AWS EMEA", -120), ("Office rent", -300), ("STRIPE PAYOUT", 250)] * 3
    lines, balance = ["Date,Description,Paid out,Paid in,Balance"], 1000
    for n, (text, amount) in enumerate(moves):
        balance += amount
        sides = f",{amount}" if amount > 0 else f"{-amount},"
        lines.append(f"2025-{n // 4 + 1:02}-{5 * (n % 4) + 3:02},{text},{sides},{balance}")
    return "\n".join(lines)


def _claims(is_converted: bool) -> str:
    lines = ["Claim ID,Date,Employee,Category,Currency,Amount,Billable" + ",Amount (GBP)" * is_converted]
    for n in range(12):
        currency, rate = (("GBP", 1), ("EUR", 0.5))[n % 2]
        person, category = (
            ("Mei Tan", "Lars Holm", "Jo Smith")[n % 3],
            ("Travel - Air", "Travel - Rail", "Meals")[n // 4],
        )
        billable = "Yes" if n < 3 else "No"
        line = f"EX{100 + n},2025-01-{n + 10},{person},{category},{currency},{10 * (n + 1)},{billable}"
        lines.append(line + f",{10 * (n + 1) * rate}" * is_converted)
    return "\n".join(lines)


def _orders() -> str:
    """Six orders of two lines each."""
    lines = ["Order ID,Order Date,Product,Quantity,Revenue,Cost"]
    for n in range(6):
        start = f"SO{500 + n},2024-0{n + 1}-12"
        lines += [f"{start},Decaf,2,{100 * (n + 1)},{50 * (n + 1)}", f"{start},Grinder,1,200,150"]
    return "\n".join(lines)


def _staff() -> str:
    lines = ["Emp No,Name,Department,Hire Date,Annual Salary,FTE"]
    for n, name in enumerate(["Ada", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Lea"]):
        department = ("Sales", "IT")[n % 2]
        lines.append(
            f"E{100 + n},{name} Ito,{department},{2015 + n // 2}-03-1{n % 2},{40_000 + 1000 * n},0.5"
        )
    return "\n".join(lines)


FILES = {
    "sales": SALES,
    "journal": _journal(),
    "long": _long(),
    "plan": _plan(),
    "bank": _bank(),
    "claims": _claims(is_converted=False),
    "converted_claims": _claims(is_converted=True),
    "orders": _orders(),
    "staff": _staff(),
}
ANSWERS = {
    "sales": {
        "What were total sales?": 17_500,
        "Sales in the West in Q1 2024": 700,
        "What did we sell to May Logistics in May?": 100,
        "Sales from February through April": 12_400,
        "Sales before March": 1700,
        "Sales between 1 April and 15 April 2024": 12_000,
        "Sales excluding the East and North": 1600,
        "What were sales, including void invoices?": 32_500,
        "How much was INV-2024-004?": 15_000,
        "Who was the customer on INV-2024-005?": "Oakum Ltd",
        "When is INV-2024-005 due?": "14 April 2024",
        "Has INV-2024-005 been paid?": "no",
        "How many invoices are over $1,000?": 2,
        "How many invoices were $1,000 or more?": 3,
        "What percent of invoices were void?": 1 / 11,
        "How many customers bought chairs?": 4,
        "How many customers spent more than $2,000?": 2,
        "How many lamps did we sell?": 60,
        "What was the average invoice?": 1800,
        "What was the largest invoice in Q1?": 1000,
        "Average monthly sales in Q2": 5300,
        "How much does Oakum owe us?": 2400,
        "In the West, what share of sales was chairs?": 1000 / 1600,
        "What share of sales came from the top two customers?": 15_900 / 17_500,
        "By what percent did sales change from Q1 to Q2?": 15_900 / 1600 - 1,
        "Did the North outsell the West?": "yes",
        "Were sales in June above $3,000?": "no",
        "Which region had the lowest sales?": "West",
        "Who is our second largest customer?": "Oakum Ltd",
        "Which month had the highest sales?": "April 2024",
        "Which was bigger, chairs or lamps?": "Chair",
        "Sales of lamps in January": 0,
    },
    "journal": {
        "What was revenue in Q1?": 1250,
        "Total expenses in February": 200,
        "What was net profit?": 700,
        "Total credits to account 4000": 1300,
        "Trade debtors at the end of February": 600,
        "What share of expenses was rent?": 400 / 550,
        "How many journals were posted in February?": 3,
        "Do total debits equal total credits?": "yes",
    },
    "long": {
        "What was Nord's revenue in 2023?": 10_000,
        "What was Nord's cash in 2023?": 200,
        "How many people did we employ at the end of 2023?": 240,
        "Average headcount at Sud in 2023": 50,
        "What was Nord's gross margin in 2023?": 0.7,
        "Revenue of Nord and Sud in Q1 2024": 15_000,
        "How fast did UK revenue grow year over year in Q2 2024?": 2,
        "Which entity had the most employees in Q2 2024?": "Kivo UK",
        "LTM revenue for Nord at Q2 2024": 18_000,
    },
    "plan": {
        "Revenue in Q1 FY2026": 3030,
        "What is year to date revenue?": 3030,
        "FY2026 fuel budget": 2400,
        "How far over budget was fuel in FY2025?": 120,
        "Was revenue under budget in August 2025?": "no",
    },
    "bank": {
        "What was the balance at the end of February?": 1660,
        "What was the opening balance?": 1000,
        "How much came in from Stripe?": 2250,
        "How much did we spend in March?": 420,
        "Net cash flow in January": 330,
    },
    "claims": {"Total of the EUR claims": 420, "How many non-billable claims did Mei submit?": 3},
    "converted_claims": {"What was total spend in GBP?": 570, "How much did we spend on travel?": 260},
    "orders": {
        "How many orders were there?": 6,
        "What was the average order value?": 550,
        "How many orders were over 550?": 3,
        "What was the gross margin on Decaf?": 0.5,
        "Which product has the lowest margin?": "Grinder",
    },
    "staff": {
        "How many employees are in IT?": 4,
        "How many people were hired in 2016?": 2,
        "Who is the highest paid employee?": "Lea Ito",
    },
}
REFUSALS = [
    ("sales", "What were sales in Germany?", "germany"),
    ("sales", "What were sales in 2023?", "covers January 2024 to June 2024"),
    ("sales", "How much was INV-2024-099?", ""),
    ("sales", "What was the gross margin?", "gross margin"),
    ("sales", "What was net income?", "net income"),
    ("sales", "What were our expenses?", "expenses"),
    ("sales", "What were sales by region?", "one for each"),
    ("sales", "What were sales in euros?", "not converted"),
    ("sales", "What was the total unit price?", "does not add up"),
    ("sales", "How much was outstanding at the end of March?", "how this stood"),
    ("sales", "How many invoices are on hold?", "on hold"),
    ("journal", "What was the total in February?", "cancel"),
    ("long", "What was revenue in 2023?", "would mix"),
    ("long", "Which entity had the highest revenue in 2023?", "would mix"),
    ("long", "What was Nord's revenue in 2024?", "not all of 2024"),
    ("long", "What was Nord's revenue in March 2023?", "no row"),
    ("plan", "What was revenue in FY2026?", "actual figures to"),
    ("claims", "How much did Mei claim?", "would mix"),
    ("staff", "What were salaries in 2016?", "Hire Date"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("records")
    for name, text in FILES.items():
        (path / f"{name}.csv").write_text(text)
    return path


@pytest.fixture(scope="module")
def reports(folder: Path) -> dict[str, Report]:
    return {name: ltmm.read_report(folder / f"{name}.csv") for name in FILES}


@pytest.mark.parametrize(
    ("name", "question", "expected"),
    [(name, question, expected) for name, own in ANSWERS.items() for question, expected in own.items()],
)
def test_a_question_is_answered_surely(reports, name, question, expected):
    answer = ltmm.ask(reports[name], question)
    assert answer.value == (expected if isinstance(expected, str) else pytest.approx(expected)), answer
    assert not answer.is_doubtful, answer


@pytest.mark.parametrize(("name", "question", "reason"), REFUSALS)
def test_what_a_list_cannot_say_is_refused(reports, name, question, reason):
    answer = ltmm.ask(reports[name], question)
    assert answer.value is None and reason in answer.reason, answer


@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("sales", "What were sales to Kestrel?"),
        ("sales", "How much did Oakum splurge on desks?"),
        ("claims", "What is the total of all claims in EUR?"),
        ("plan", "What was revenue?"),
    ],
)
def test_a_guess_is_unsure_and_says_why(reports, name, question):
    answer = ltmm.ask(reports[name], question)
    assert answer.is_doubtful and answer.steps[-1].startswith("Unsure, as"), answer


def test_follow_ups_keep_what_they_do_not_change(reports):
    answer = None
    for question, expected in [
        ("What were sales in the West in Q1?", 700),
        ("And in Q2?", 900),
        ("What about the East?", 12_700),
        ("What share of the total is that?", 12_700 / 15_900),
        ("Who was our biggest customer?", "Kestrel Labs"),
        ("How much did they spend?", 13_200),
    ]:
        answer = ltmm.ask(reports["sales"], question, after=answer)
        assert answer.value == (expected if isinstance(expected, str) else pytest.approx(expected)), answer


def test_the_working_shows_the_filter_the_rows_and_what_was_left_out(reports):
    answer = ltmm.ask(reports["sales"], "What were sales in the West in Q1?")
    assert answer.steps == (
        "Sum of Amount (USD), 3 rows where Region is “West” and Status is not “Void”"
        " and Date is in Q1 2024 = $700",
        "Rows whose Status is “Void” are left out, as the question does not ask for them.",
        "Rows whose Type is “Credit Note” count as negative.",
    )
    [fact] = json.loads(json.dumps(answer.to_dict()))["facts"]
    assert (fact["file"], fact["column"], fact["rows"], fact["period"]) == (
        "sales.csv",
        "Amount (USD)",
        3,
        "Q1 2024",
    )


def test_the_program_gives_the_answer(reports):
    answer = ltmm.ask(reports["orders"], "What was the gross margin?")
    assert execute(parse(answer.program), []) == pytest.approx(answer.answer)


def test_the_page_shows_the_rows_that_were_used(reports):
    page = ltmm.ask(reports["sales"], ["Sales of lamps to Oakum"]).to_html()
    assert 'href="#rows-0"' in page and 'id="rows-0"' in page and "<th>7</th>" in page


def test_monthly_sheets_are_one_list_and_a_statement_beside_them_still_answers(folder):
    sales = pd.read_csv(folder / "sales.csv", parse_dates=["Date", "Due Date"])
    with pd.ExcelWriter(path := folder / "book.xlsx") as writer:
        statement = {"Item": ["Revenue", "Cost of sales"], "2023": [900, 500], "2024": [1000, 520]}
        pd.DataFrame(statement).to_excel(writer, sheet_name="Income statement", index=False)
        for name, year in ("Last year", 1), ("This year", 0):
            dated = sales.assign(Date=sales["Date"] - pd.DateOffset(years=year))
            dated.to_excel(writer, sheet_name=name, index=False)
    answers = ltmm.ask(path, ["Total sales of lamps", "What was revenue in 2024?"])
    assert [answer.value for answer in answers] == [2400, 1000]
    assert answers[0].facts[0].sheet == "Last year, This year"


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
