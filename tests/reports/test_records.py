"""Lists of records."""

import csv
import datetime
import io
import random
import subprocess
import sys

import pandas as pd
import pytest

from ltmm import LtmmError, read_report

HEADER = ["Date", "Invoice no", "Customer", "Qty", "Amount"]
ROWS = [
    [datetime.date(2024, 1, 5), 1001, "Café Nord", 3, 1234.5],
    [datetime.date(2024, 1, 19), 1002, "Total Tools Ltd", 12, -250.75],
    [datetime.date(2024, 2, 2), 1003, "Café Nord", 7, 18200.0],
]
EXPECTED = [[pd.Timestamp(day), str(number), *rest] for day, number, *rest in ROWS]


def delimited(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def only(report):
    [records] = report.records
    return records.frame


def test_every_format_gives_the_same_records(read, workbook, tmp_path):
    rows = [HEADER, *ROWS]
    markdown = ["|" + "|".join(map(str, row)) + "|" for row in [HEADER, ["-"] * 5, *ROWS]]
    reports = [
        read("a.csv", delimited(rows)),
        read("a.csv", delimited(rows, ";").replace(".", ",").encode("cp1252")),
        read("a.csv", delimited(rows, "|")),
        read("a.tsv", delimited(rows, "\t").encode("utf-16")),
        read("a.md", "\n".join(markdown)),
        read_report(workbook(tmp_path / "a.xlsx", rows)),
        read_report(pd.DataFrame(ROWS, columns=HEADER)),
        read_report(pd.DataFrame(ROWS, columns=HEADER).astype({"Date": "datetime64[ns]"}).set_index("Date")),
    ]
    for report in reports:
        frame = only(report)
        assert (list(frame), frame.to_numpy().tolist(), list(frame.index)) == (HEADER, EXPECTED, [2, 3, 4])
        assert not report.problems


def test_titles_totals_repeated_headers_and_notes_are_no_records(read):
    top = [["Acme Ltd"], ["Printed", "2024-03-01"], [], HEADER]
    body = [*ROWS[:2], ["", "", "January total", 15, 983.75], [], HEADER, ROWS[2]]
    [records] = read("a.csv", delimited([*top, *body, ["Total", "", "", 22, 19183.75], ["In £000"]])).records
    assert list(records.frame.index) == [5, 6, 10]
    assert records.frame["Amount"].tolist() == [1234500, -250750, 18200000]
    assert records.units == {"Qty": ("count", "", 1), "Amount": ("money", "£", 1000)}
    assert records.title.startswith("Acme Ltd")


def test_rows_that_add_up_the_others_are_totals_and_a_metric_named_total_is_not(read):
    rows = [
        [entity, year, metric, value]
        for year in (2023, 2024)
        for metric in ("Total revenue", "Rent")
        for entity, value in zip(
            ["North", "South", "Total"], [9, 8, 17] if metric == "Rent" else [50, 60, 110], strict=True
        )
    ]
    frame = only(read("a.csv", delimited([["entity", "year", "metric", "value"], *rows])))
    assert frame.to_numpy().tolist() == [[e, str(y), m, v] for e, y, m, v in rows if e != "Total"]


def test_group_headings_become_columns(read):
    text = """General Ledger
,Date,Type,Name,Amount,Balance
Travel,,,,,
,Beginning Balance,,,,5
,01/15/2024,Bill,Ash,10,15
   Flights,,,,,
,01/16/2024,Bill,Elm,20,20
   Total for Flights,,,,20,
Total for Travel,,,,30,
Rent,,,,,
,01/17/2024,Bill,Oak,40,40
,02/17/2024,Bill,Oak,40,80
Total for Rent,,,,80,
TOTAL,,,,110,
"""
    frame = only(read("a.csv", text))
    assert frame[["Account", "Parent account", "Amount"]].to_numpy().tolist() == [
        ["Travel", "Travel", 10],
        ["Flights", "Travel", 20],
        *[["Rent", "Rent", 40]] * 2,
    ]


def test_headings_of_two_cells_and_records_without_amounts_do_not_end_a_list(read):
    text = "Date,Name,Memo,Amount\n4000,Sales,,\n" + "2024-01-15,Ash,Desk,10\n" * 5
    text += "\n6000,Rent,,\n2024-01-16,Oak,January,4\n\nPending,Elm,May,\n2024-02-16,Oak,May,4\n"
    sums = only(read("a.csv", text)).groupby("Group")["Amount"].sum()
    assert sums.to_dict() == {"4000 Sales": 50, "6000 Rent": 8}


def test_row_numbers_and_an_opening_balance(read):
    text = ",Date,Text,Paid,Balance\n0,2024-01-01,Opening balance,,9\n"
    text += "".join(f"{n},2024-01-0{n},Shop,2,{9 - 2 * n}\n" for n in (1, 2, 3))
    [records] = read("a.csv", text).records
    assert (list(records.units), len(records.frame)) == (["Paid", "Balance"], 3)


def test_a_journal_prints_its_date_once(read):
    text = (
        "Date,Entry,Account,Debit,Credit\n2024-01-05,J1,Rent,5,\n,,Bank,,5\n2024-02-05,J2,Pay,7,\n,,Bank,,7\n"
    )
    frame = only(read("a.csv", text))
    assert list(zip(frame["Date"].dt.month, frame["Entry"], strict=True)) == [(1, "J1")] * 2 + [(2, "J2")] * 2


@pytest.mark.parametrize(
    "text",
    [
        "Item,2023,2024\nSales,1,2\nRent,3,4\nPay,5,6",
        "Account,Actual,Budget\nSales,1,2\nRent,3,4\nPay,5,6",
        "Code,Account,Actual\n4000,Sales,9\n5000,Materials,4\n5999,Gross profit,5",
        "Line,Actual,Comment\nSales,9,Strong quarter\nRent,4,\nPay,5,",
        "Month,Sales,Costs\n2024-01-31,1,2\n2024-02-29,3,4\n2024-03-31,5,6",
    ],
)
def test_a_statement_is_no_list_and_loads_no_pandas(tmp_path, text):
    (tmp_path / "a.csv").write_text(text, encoding="utf-8")
    script = "import ltmm, sys; assert ltmm.read_report(sys.argv[1]).tables and 'pandas' not in sys.modules"
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.csv"], check=True)


def test_a_short_list_is_a_table_too_and_a_long_one_is_not(read):
    assert read("a.csv", delimited([HEADER, *ROWS])).tables
    summary = [[], ["Summary"], ["Region", "Target"], ["North", 5], ["South", 6]]
    report = read("a.csv", delimited([HEADER, *ROWS * 100, *summary]))
    assert len(only(report)) == 300
    assert [[row.name for row in table.rows] for table in report.tables] == [["North", "South"]]


def test_a_summary_beside_a_list_is_a_table(read):
    beside = [["", "Region", "Target"], ["", "North", 5], ["", "South", 6], *[["", "", ""]] * 298]
    report = read(
        "a.csv", delimited([*row, *more] for row, more in zip([HEADER, *ROWS * 100], beside, strict=True))
    )
    assert (list(only(report)), [figure.value for figure in report.tables[0].figures]) == (HEADER, [5, 6])


def column(read, header, cells, title=""):
    rows = [[title], ["Name", "Team", header], *([f"N{n}", "A", cell] for n, cell in enumerate(cells))]
    return read("a.csv", delimited(rows))


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y", "%d.%m.%Y", "%d-%m-%Y"),
        *(
            "%d-%b-%y",
            "%d %B %Y",
            "%b %d, %Y",
            "%A, %B %d, %Y",
            "%d%b%Y",
            "%Y-%m-%dT09:30:00Z",
            "%m/%d/%Y 9:30 PM",
        ),
    ],
)
def test_dates_in_any_spelling(read, spelling):
    chance = random.Random(spelling)
    days = [datetime.date(1995, 1, 1) + datetime.timedelta(chance.randrange(15_000)) for _ in range(60)]
    for case in str.upper, str.lower:
        frame = only(column(read, "Date", [case(day.strftime(spelling)) for day in days]))
        assert frame["Date"].dt.date.tolist() == days


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (
            ["01/02/2024", "03/04/2024", "05/04/2024"],
            "nothing shows whether 01/02/2024 has the day or the month",
        ),
        (["13/02/2024", "02/13/2024", "05/04/2024"], "13/02/2024 has the day first and 02/13/2024 the month"),
    ],
)
def test_the_order_of_day_and_month_is_not_guessed(read, cells, message):
    report = column(read, "Paid on", cells)
    assert "Paid on" not in only(report)
    assert f"column 'Paid on': {message}" in report.problems[0]


def test_another_column_may_settle_the_order(read):
    text = "Bill,Date,Due\nA,01/02/2024,15/02/2024\nB,03/04/2024,17/04/2024\nC,05/04/2024,19/04/2024"
    assert only(read("a.csv", text))["Date"].dt.month.tolist() == [2, 4, 4]


@pytest.mark.parametrize(
    "write",
    [
        "{:.2f}".format,
        "{:.9e}".format,
        lambda value: f"${value:,.2f}" if value >= 0 else f"(${-value:,.2f})",
        lambda value: f"{value:,.2f} €".translate(str.maketrans(",.", ".,")),
        lambda value: f"{abs(value):,.2f}{'-' if value < 0 else ''}".replace(",", "\xa0"),
        "{:,.2f} (1)".format,
    ],
)
def test_amounts_in_any_spelling(read, write):
    chance = random.Random(0)
    values = [round(chance.uniform(-1, 1) * 10 ** chance.randrange(7), 2) for _ in range(300)]
    assert only(column(read, "Amount", map(write, values)))["Amount"].tolist() == values


@pytest.mark.parametrize(
    ("header", "cells", "first", "kind"),
    [
        ("Cost", [12, 5, 6], 12000, "money"),
        ("Cost (MSEK)", [12, 5, 6], 12e6, "money"),
        ("Unit price", [12, 5, 6], 12, "money"),
        ("Dividend per share", [12, 5, 6], 12, "per share"),
        ("Headcount", [12, 5, 6], 12, "count"),
        ("Days overdue", [12, 5, 6], 12, "days"),
        ("Discount", ["12%", "5%", "6%"], 0.12, "percent"),
        ("Discount %", [12, 5, 6], 0.12, "percent"),
        ("discount_pct", [0.12, 0.05, 0.06], 0.12, "percent"),
    ],
)
def test_a_lists_scale_reaches_only_its_money(read, header, cells, first, kind):
    [records] = column(read, header, cells, "In TEUR").records
    assert (records.frame[header].iloc[0], records.units[header].kind) == (first, kind)


def test_a_row_of_units_under_the_header(read):
    frame = only(read("a.csv", delimited([HEADER, ["", "-", "", "pcs", "£000"], *ROWS * 2])))
    assert frame[["Qty", "Amount"]].iloc[0].tolist() == [3, 1234500]


def test_codes_are_text(read):
    text = "Acct,Year,Zip,Rent\n4000.0,2023,01234,2000\n4010.0,2024,99501,2000\n4010.0,2024,99501,2010"
    assert only(read("a.csv", text)).iloc[0].tolist() == ["4000", "2023", "01234", 2000]


def test_mixed_currencies_are_kept_apart(read, workbook, tmp_path):
    rows = [["Name", "Team", "Cost"], ["N0", "A", 5], ["N1", "A", 6], ["N2", "A", 7]]
    formats = {"C2": "[$€]0", "C3": '"£"0', "C4": '"£"0'}
    for report in (
        column(read, "Cost", ["€5", "£6", "£7"]),
        read_report(workbook(tmp_path / "a.xlsx", rows, formats)),
    ):
        assert only(report)["Currency"].tolist() == ["€", "£", "£"]
        assert report.records[0].units["Cost"] == ("money", "", 1)


def test_a_cell_that_is_no_amount_is_named(read):
    report = column(read, "Cost", [1, 2, "about 3", 4, "n/a", 6])
    assert only(report)["Cost"].sum() == 13
    assert report.problems == [
        "a.csv: the table, row 5: 'about 3' in column 'Cost' is not an amount, and counts as empty"
    ]


def test_debit_and_credit_marks_are_not_guessed(read):
    [problem] = column(read, "Amount", ["1,200.00 CR", "5.00 DR"] * 150).problems
    assert "column 'Amount': banks and ledgers give '1,200.00 CR' opposite signs" in problem


def test_a_doubtful_decimal_mark_is_refused(read):
    with pytest.raises(LtmmError, match=r"1\.234 can be read in two ways"):
        read("a.csv", "Name;Team;Cost\n" + "Ash;A;1.234\n" * 300)


def test_any_mixture_of_cells_is_read_or_refused(read):
    cells = [
        "",
        "",
        "",
        "Total",
        "Ash",
        "Elm",
        "5",
        "1.234",
        "2024",
        "-",
        "1/2/2024",
        "€5",
        "7%",
        " ",
        "1e99",
    ]
    chance = random.Random(0)
    for _ in range(300):
        rows = [[chance.choice(cells) if chance.random() < 0.3 else cell for cell in row] for row in ROWS * 2]
        rows.insert(chance.randrange(3), chance.choices(cells, k=chance.randrange(7)))
        try:
            report = read("a.csv", delimited([HEADER, *rows]))
        except LtmmError:
            continue
        for records in report.records:
            assert list(records.frame.select_dtypes(float)) == list(records.units)
