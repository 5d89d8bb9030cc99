import datetime
import gzip
import http.server
import threading
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from ltmm import LtmmError, read_report
from ltmm.reports.report import Sentence

EXPECTED = [
    ["2024", "2023"],
    ["Café sales", "1234.5", "1100"],
    ["Other, net", "-48.3", "0"],
    ["Margin", "12.5%", "11%"],
]
CSV = ',2024,2023\nCafé sales,"$1,234.5","$1,100"\n"Other, net",(48.3),—\nMargin,12.5 %,11%\n'
FILES = {
    "plain.csv": CSV,
    "bom.CSV": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "windows.csv": CSV.encode("cp1252"),
    "mac.csv": CSV.replace("\n", "\r"),
    "titled.csv": "Results,,\n,,\n(in millions),,\n\n" + CSV + ",,\nSource: accounts,,\n",
    "ragged.csv": "Results, unaudited\n\n" + CSV,
    "margins.csv": "".join(f",{line},,\n" for line in CSV.splitlines()),
    "semicolons.csv": "A\n;2024;2023\nCafé sales;1.234,5;1.100\nOther, net;-48,3;-\nMargin;12,5 %;11 %\n",
    "declared.csv": "sep=;\n;2024;2023\nCafé sales;1234.5;1100\nOther, net;-48.3;0\nMargin;12.5%;11%\n",
    "excel.tsv": "\t2024\t2023\nCafé sales\t1,234.5\t1,100\nOther, net\t(48.3)\t–\nMargin\t12.5%\t11%".encode(
        "utf-16"
    ),
    "notes.md": "# Results\n\n| |2024|2023|\n|-|-:|-:|\n|**Café sales**[^1]|$1,234.5|1,100|\n"
    "|Other, net (a)|(48.3)*|-|\n|Margin|12.5%|11%|",
    "aligned.txt": "Results\n\n                  2024      2023\n                ------    ----\n"
    "Café sales   $  1,234.5   $ 1,100\nOther, net       (48.3)         —\n"
    "Margin           12.5%       11%\n",
    "bars.txt": "| | 2024 | 2023 |\n+--+--+\n| Café sales | 1,234.5 | 1,100 |\n| Other, net | -48.3 | - |\n"
    "| Margin | 12.5% | 11% |",
    "filing.htm": "<table><tr><td><table><tr><td><td colspan=3>2024<td><td colspan=3>2023"
    "<tr><td>Caf&eacute;<br>sales<sup>(1)</sup><td>$<td>1,234.5<sup>2</sup><td><td>&nbsp;<td>$<td>1,100<td>"
    "<tr style='display: none'><td>Hidden<td>1<td>2"
    "<tr><td>Other, net<td colspan=2>(48.3<td>)<td><td colspan=2>&#8212;<td>"
    "<tr><td>Margin<td><td>12.5<td>%<td><td><td>11<td>%</table></table>",
    "last.tsv": "2024\t2023\tItem\n１２３４.5\t1100\tCafé sales\n-48.3\t0\tOther, net\n12.5%\t11%\tMargin",
    "cornerless.csv": CSV[1:],
    "zipped.csv.gz": gzip.compress(CSV.encode()),
}


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_report(tmp_path / name)

    return read


def plain(table):
    rows = ([row.name, *(a and a.digits + "%" * a.percent for a in row.amounts)] for row in table.rows)
    return [table.header[1:], *rows]


def workbook(path, rows, formats=None, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell, number_format in (formats or {}).items():
        book.active[cell].number_format = number_format
    for area in merged:
        book.active.merge_cells(area)
    book.save(path)
    return path


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same_table(read, name):
    assert list(map(plain, read(name, FILES[name]).tables)) == [EXPECTED]


def test_a_workbooks_stored_values(tmp_path):
    rows = [
        [None, datetime.date(2024, 12, 31), 2023],
        ["Café sales", 1234500, 1100],
        ["Other, net", -48.3, "-"],
    ]
    formats = {"B1": "yyyy", "B2": "#,##0.0,", "B4": "0.0%", "C4": "0%"}
    path = workbook(tmp_path / "a.xlsx", [*rows, ["Margin", 0.125, 0.11]], formats)
    [header, sales, *rest] = plain(read_report(path).tables[0])
    assert [header, *rest] == [EXPECTED[0], *EXPECTED[2:]]
    assert float(sales[1]) == 1234.5


def test_every_sheet_is_read_and_its_name_kept(tmp_path):
    book = openpyxl.Workbook()
    for title, value in ("North", 1.234), ("South", 5):
        sheet = book.create_sheet(title)
        sheet.append([None, datetime.datetime(2024, 3, 31)])
        sheet.append(["Sales", value])
    book.save(tmp_path / "a.xlsx")
    assert [(t.caption, plain(t)) for t in read_report(tmp_path / "a.xlsx").tables] == [
        ("North", [["March 31, 2024"], ["Sales", "1.234"]]),
        ("South", [["March 31, 2024"], ["Sales", "5"]]),
    ]


@pytest.mark.parametrize("index", [True, False])
def test_dataframes(index):
    frame = pd.DataFrame({"Item": ["Café sales", "Other, net", "Margin"], 2024: [1234.5, -48.3, "12.5%"]})
    frame[2023] = ["1,100", 0, "11%"]
    report = read_report(frame.set_index("Item") if index else frame, "In millions. Rent was $5.")
    assert plain(report.tables[0]) == EXPECTED
    assert [item.text for item in report.items if isinstance(item, Sentence)] == [
        "In millions.",
        "Rent was $5.",
    ]


TWO_LEVELS = [["North 2024", "North 2023", "South 2024", "South 2023"], ["Sales", "1", "2", "3", "4"]]


def test_two_level_headers(read, tmp_path):
    rows = [[None, "North", None, "South"], ["Item", 2024, 2023, 2024, 2023], ["Sales", 1, 2, 3, 4]]
    columns = pd.MultiIndex.from_product([["North", "South"], [2024, 2023]])
    html = "<table><tr><th rowspan=2>Item<th colspan=2>North<th colspan=2>South"
    reports = [
        read("a.csv", ",North,,South,\nItem,2024,2023,2024,2023\nSales,1,2,3,4"),
        read("a.html", html + "<tr><th>2024<th>2023<th>2024<th>2023<tr><td>Sales<td>1<td>2<td>3<td>4"),
        read_report(workbook(tmp_path / "a.xlsx", rows, merged=["B1:C1", "D1:E1"])),
        read_report(pd.DataFrame([[1, 2, 3, 4]], ["Sales"], columns)),
    ]
    assert [plain(report.tables[0]) for report in reports] == [TWO_LEVELS] * 4


@pytest.mark.parametrize(
    ("text", "tables"),
    [
        (
            "Income\n,2024,2023\nSales,5,4\n\nStaff\n,North,South\nClerks,7,8",
            [[["2024", "2023"], ["Sales", "5", "4"]], [["North", "South"], ["Clerks", "7", "8"]]],
        ),
        (
            "Item,2024,,Item,2023\nSales,5,,Rent,7\nCosts,3,,Wages,8",
            [[["2024"], ["Sales", "5"], ["Costs", "3"]], [["2023"], ["Rent", "7"], ["Wages", "8"]]],
        ),
        (
            ",2024\nNorth:,\nSales,5\n\nSouth:,\nSales,6",
            [[["2024"], ["North: Sales", "5"], ["South: Sales", "6"]]],
        ),
        (
            ",2024,2023\nStores,2010,1998\nStaff,5,2023",
            [[["2024", "2023"], ["Stores", "2010", "1998"], ["Staff", "5", "2023"]]],
        ),
        ("Year,Sales\n2023,2000\n2024,2050", [[["Sales"], ["2023", "2000"], ["2024", "2050"]]]),
        (
            "Year,Region,Sales\n2023,North,5\n2023,South,6",
            [[["Sales"], ["2023 North", "5"], ["2023 South", "6"]]],
        ),
        (",2024,2023\nStores,2010,5", [[["2024", "2023"], ["Stores", "2010", "5"]]]),
        (
            ",Debit,Credit\nCash,5,\nLoan,,4",
            [[["Debit", "Credit"], ["Cash", "5", None], ["Loan", None, "4"]]],
        ),
        (
            "Ticker,Shares,Price\nA,2000,1.5\nB,2010,4",
            [[["Shares", "Price"], ["A", "2000", "1.5"], ["B", "2010", "4"]]],
        ),
        (
            "Year,Quarter,Sales\n2024,1,14\n2024,2,17",
            [[["Sales"], ["2024 Quarter 1", "14"], ["2024 Quarter 2", "17"]]],
        ),
        (",2024\nReceivables net,\nof allowances,R$ 5", [[["2024"], ["Receivables net of allowances", "5"]]]),
        ("2025,10\n2026,12\nTotal,22", [[[""], ["2025", "10"], ["2026", "12"], ["Total", "22"]]]),
        (",2024,2023\nSales,,4\nRent,n/a,2", [[["2024", "2023"], ["Sales", None, "4"], ["Rent", None, "2"]]]),
        (",2024,2023\nSales,,4\nRent,,2", [[["2023"], ["Sales", "4"], ["Rent", "2"]]]),
    ],
)
def test_layouts(read, text, tables):
    assert list(map(plain, read("a.csv", text).tables)) == tables


@pytest.mark.parametrize(
    ("caption", "row", "unit"),
    [
        ("(In thousands, except per share data)", "Cash from operations", (1, "$")),
        ("(In thousands, except per share data)", "Dividend per share", (0, "")),
        ("(In thousands, except per share data)", "Headcount", (0, "")),
        ("(In thousands)", "Debt (in billions)", (3, "$")),
        ("(In thousands)", "Diluted shares", (1, "")),
        ("in Mio. EUR", "Rent (€)", (2, "€")),
        ("USD '000", "Rent", (1, "$")),
        ("Results", "Rent", (0, "")),
    ],
)
def test_units(read, caption, row, unit):
    [table] = read("a.tsv", f"{caption}\n\t2024\nSales\t$5\n{row}\t2").tables
    assert table.unit(1, 0) == unit


def test_a_table_of_counts_does_not_take_the_units_of_the_one_before(read):
    report = read("a.csv", "Sales (in millions)\n,2024\nNorth,$5\n\nStaff\n,2024\nLondon,120")
    assert [table.unit(0, 0) for table in report.tables] == [(2, "$"), (0, "")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", b"%PDF-1.7", "PDF files cannot be read"),
        ("a.csv", b"%PDF-1.7", "is not text"),
        ("a.xlsx", "a,b", "is not an Excel workbook"),
        ("a.csv", "", "holds no text or table"),
        ("a.csv.gz", b"\x1f\x8b\x08", "a.csv.gz: "),
        ("a.csv", ";2024;2023\nSales;1.234;1.100", r"1\.100 can be read in two ways: files with semicolons"),
        ("a.tsv", "\t2024\t2023\nSales\t1.234\t12,5\nRent\t3.5\t1", "some numbers have a decimal point"),
        ("a.csv", ',2024\nSales,"5\nRent,4\n', "line 3: a quotation mark"),
        ("a.csv", "Item,2024,2023\nSales,1,234,1,100\nRent,5,4", "line 2: has more cells than the header"),
        ("a.csv", "a," * 600 + "\n" + "1," * 600, "more than 500 columns"),
        ("a.csv", "a,1\n" * 250_001, "more than 500,000 cells"),
        ("a.txt", "word " * 2_000_001, "more than 10,000,000 characters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_file_and_the_cause(read, name, content, message):
    with pytest.raises(LtmmError, match=message) as error:
        read(name, content)
    assert name in str(error.value)


def test_a_formula_without_a_value_is_not_an_empty_cell(tmp_path):
    path = workbook(tmp_path / "a.xlsx", [[None, 2024], ["Sales", 5], ["Total", "=SUM(B2)"]])
    with pytest.raises(LtmmError, match="cell B3: its formula has no saved value"):
        read_report(path)


def test_a_far_formatted_cell_costs_nothing(tmp_path):
    path = workbook(tmp_path / "a.xlsx", [[None, 2024], ["Sales", 5]], {"XFD1048576": "0%"})
    assert plain(read_report(path).tables[0]) == [["2024"], ["Sales", "5"]]


def test_nothing_is_fetched(read):
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/x"
        links = (
            f'<link href="{url}"><img src="{url}"><iframe src="{url}"></iframe><script src="{url}"></script>'
        )
        report = read("a.html", f'<!DOCTYPE html SYSTEM "{url}">{links}<p>Rent was $5.')
        server.shutdown()
    assert [item.text for item in report.items] == ["Rent was $5."]
    assert requests == []


@pytest.mark.parametrize(("name", "count"), [("apple_10-K", 39), ("buckle_earnings_release", 2)])
def test_real_filings(name, count):
    path = Path(__file__).parents[3] / "shared" / "data" / "filings" / f"{name}.html.gz"
    if not path.exists():
        pytest.skip("the filings are not in ../shared/data/filings")
    tables = [
        table for table in read_report(path).tables if any("$" in t for row in table.rows for t in row.texts)
    ]
    assert len(tables) == count
    for table in tables:
        assert all(table.header[1:]) or table.rows[0].name == "2025"  # Two schedules have no header.
        for row in table.rows:
            for text, amount in zip(row.texts, row.amounts, strict=True):
                assert not text or " – " in text or amount.digits.startswith("-") == ("(" in text)
