"""Small invented lists of records, as the text of CSV files."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import openpyxl
import pandas as pd

import ltmm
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


def _aged(day: str, rows: list[str]) -> str:
    head = [
        f"Aged receivables as at {day}",
        "Customer,Current,1-30 days,31-60 days,61-90 days,90+ days,Total,Credit limit",
    ]
    numbers = [[float(cell) for cell in row.split(",")[1:7]] for row in rows]
    totals = [sum(column) for column in zip(*numbers, strict=True)]
    under = [
        ",".join(["Total", *(f"{one:g}" for one in totals)]),
        ",".join(["Allowance", *(f"{one / 10:g}" for one in totals)]),
        ",".join(["Net receivables", *(f"{one * 0.9:g}" for one in totals)]),
    ]
    return "\n".join([*head, *rows, *under])


AGED = {
    "May": _aged(
        "31 May 2025",
        [
            "Alder,100,0,0,0,0,100,500",
            "Birch,200,50,0,0,0,250,200",
            "Cedar,0,0,70,0,0,70,100",
            "Dogwood,10,0,0,0,0,10,100",
        ],
    ),
    "June": _aged(
        "30 June 2025",
        ["Alder,300,100,0,0,0,400,500", "Birch,0,200,50,0,40,290,200", "Cedar,0,0,0,70,0,70,100"],
    ),
}
ASSETS = """Fixed asset register at 30 June 2025
Tag,Class,Site,Acquired,Cost,Acc dep b/f,Depn charge,Acc dep c/f,NBV
A1,Vehicles,Quay,2019-08-14,5000,5000,0,5000,0
A2,Vehicles,Mill,2022-09-15,9000,3000,1500,4500,4500
A3,Computers,Quay,2023-10-16,1200,400,400,800,400
A4,Computers,Quay,2024-11-17,600,0,100,100,500
A5,Computers,Mill,2025-02-18,2400,0,200,200,2200
"""
PAYOUTS = """id,created,category,customer,gross,fee,net
t1,2025-01-04,charge,Alder,100,3,97
t2,2025-01-19,charge,Birch,200,6,194
t3,2025-01-25,refund,Alder,-40,0,-40
t4,2025-02-06,charge,Alder,300,9,291
t5,2025-02-17,charge,Cedar,500,15,485
"""
SHOP = """Day,Order,Region,Gross sales,Discounts,Returns,Net sales
2025-03-01,#1201,Ohio,100,-10,0,90
2025-03-02,#1202,Utah,200,0,-50,150
2025-03-02,#1202,Utah,30,0,0,30
2025-03-14,#1203,Ohio,400,-40,-60,300
2025-03-29,#1204,Iowa,50,0,0,50
"""
BILLS = """Bill No,Bill Date,Due Date,Paid Date,Vendor,Net,VAT,Gross,Status
B1,2025-01-06,2025-02-05,2025-01-26,Inkwell,100,20,120,Paid
B2,2025-01-15,2025-02-14,2025-02-24,Cabs,200,40,240,Paid
B3,2025-02-10,2025-03-12,,Inkwell,300,60,360,Open
B4,2025-02-21,2025-03-23,,Cabs,50,10,60,Disputed
B5,2025-03-03,2025-04-02,2025-03-13,Inkwell,400,80,480,Paid
B6,2025-03-28,2025-04-27,,Tiles,1000,200,1200,Open
"""
STOCK = """Stock valuation at 31 March 2025 ($)
SKU,Product,Warehouse,Qty on hand,Reorder level,Unit cost
K1,Bolt,Leeds,40,50,2
K2,Nut,Leeds,500,100,0.5
K3,Hinge,York,0,200,4
K4,Latch,York,300,100,3
"""
BY_MONTH = "Sales by customer 2025\nCustomer,Jan,Feb,Mar,Total\n" + "".join(
    f"Shop {n:03}x,{n},{2 * n},{n % 2},{3 * n + n % 2}\n" for n in range(1, 301)
)
SPENDING = "Category,Amount\nRent,1200\nGroceries,450\nTransport,150\nUtilities,200\n"
LINES = "Category,Amount\nRevenue,5000\nRent,1200\nWages,2000\nInsurance,300\n"
CARD = """Date,Description,Amount,Reconciled,Project
2025-01-03,Client receipt,900,Yes,Atlas
2025-01-09,Fuel stop,-60,Yes,
2025-01-21,Hotel night,-1200,No,Atlas
2025-02-04,Client receipt,400,Yes,Borealis
2025-02-17,Fuel stop,-40,No,
"""
MARKED = """Date,Entry,Account Code,Account,Amount,Dr/Cr
2025-01-07,E1,1500,Equipment,800,Dr
2025-01-07,E1,1000,Bank,800,Cr
2025-01-19,E2,6200,Postage,30,Dr
2025-01-19,E2,1000,Bank,30,Cr
2025-02-11,E3,1000,Bank,500,Dr
2025-02-11,E3,4000,Sales,500,Cr
"""
CASH_BOOK = """Date,Type,Category,Amount
2025-01-04,Income,Workshops,700
2025-01-12,Expense,Hall hire,200
2025-02-08,Income,Grants,1000
2025-02-15,Expense,Hall hire,250
2025-02-23,Expense,Printing,50
"""
OPEN_ITEMS = """Invoice,Date,Customer,Amount,Amount paid,Days overdue
S1,2025-01-08,Alder,500,500,0
S2,2025-01-22,Birch,300,100,45
S3,2025-02-13,Birch,200,0,20
S4,2025-02-26,Cedar,400,0,5
"""
XERO = """Aged Payables Summary
As at 15 July 2025
Contact name,Current,< 1 Month,1 Month,2 Months,Older
Inkwell,10,20,30,0,0
Cabs,5,0,0,40,50
Tiles,0,0,0,0,7
"""
UNHEADED = """A/R Aging Summary
As of March 31, 2025
,Current,1 - 30,31 - 60,61 - 90,91 and over,Total
Alder,100,50,,,,150
Birch,,,70,,30,100
Cedar,200,,,10,,210
TOTAL,300,50,70,10,30,460
"""
SUBSCRIPTIONS = """MRR by customer
Customer,Plan,Jan-25,Feb-25,Mar-25
Alder,Pro,100,100,150
Birch,Basic,50,50,0
Cedar,Pro,0,200,200
"""
DEPARTMENTS = "Department,Budget,Actual\nSales,500,550\nMarketing,300,280\nEngineering,900,1000\n"
YEARLY = "Year,Region,Metric,Value\n" + "".join(
    f"{year},{region},{metric},{value}\n"
    for year, growth in ((2022, 100), (2023, 110), (2024, 121))
    for region, size in (("North", 1), ("South", 3), ("Total", 4))
    for metric, value in (("Revenue", size * growth), ("Cost of sales", size * 60), ("Churn %", 2 + size))
)
NUMBERED = "Year,Month,Team,Spend\n" + "".join(
    f"{year},{month},{team},{month * size + year - 2024}\n"
    for year, months in ((2024, 12), (2025, 5))
    for month in range(1, months + 1)
    for team, size in (("Design", 10), ("Legal", 1))
)
MEMBERS = """Member ID,Name,Country,Status,Annual fee
M1,Ada Ito,US,Active,100
M2,Ben Ito,Peru,Active,200
M3,Cleo Ito,US,Churned,400
M4,Dev Ito,Chile,Active,800
"""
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
    "aged": AGED["June"],
    "assets": ASSETS,
    "payouts": PAYOUTS,
    "shop": SHOP,
    "bills": BILLS,
    "stock": STOCK,
    "customers": BY_MONTH,
    "spending": SPENDING,
    "lines": LINES,
    "card": CARD,
    "unheaded": UNHEADED,
    "subscriptions": SUBSCRIPTIONS,
    "departments": DEPARTMENTS,
    "marked": MARKED,
    "cash_book": CASH_BOOK,
    "open_items": OPEN_ITEMS,
    "aged_by_month": XERO,
    "yearly": YEARLY,
    "numbered": NUMBERED,
    "members": MEMBERS,
}


@cache
def listed(name: str) -> Report:
    """One of `FILES`, or `aged_sheets`, a workbook with a sheet for each of `AGED`."""
    with TemporaryDirectory() as folder:
        if name in FILES:
            (path := Path(folder, f"{name}.csv")).write_text(FILES[name], encoding="utf-8")
            return ltmm.read_report(path)
        book = openpyxl.Workbook(write_only=True)
        for month, text in AGED.items():
            sheet = book.create_sheet(month)
            for line in text.splitlines():
                sheet.append(line.split(","))
        book.save(path := Path(folder, "debts.xlsx"))
        return ltmm.read_report(path)
