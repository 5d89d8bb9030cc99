import datetime
import gzip
import http.server
import subprocess
import sys
import threading
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from ltmm import LtmmError, read_report
from ltmm.reports.report import MAX_FILES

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
    "stray.csv": (CSV + "\nOwner").encode() + b"\x92s copy",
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
    rows = (
        [": ".join([*row.headings, row.name]), *(a and a.digits + "%" * a.percent for a in row.amounts)]
        for row in table.rows
    )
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
    figure = read_report(path).tables[0].figures[0]
    assert (figure.value, figure.unit.scale, figure.cell) == (1234500, 1000, "B2")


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
    assert [item.text for item in report.documents[0].sentences] == [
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
        ("Amount,Item\n4200,Pay\n185,Rent", [[["Amount"], ["Pay", "4200"], ["Rent", "185"]]]),
        ("Sales,Costs\n120,80", [[[""], ["Sales", "120"], ["Costs", "80"]]]),
        (
            ",2023,2024\nPay,42,43\nCosts:,,\nRent,2000,2000\nFood,4,5",
            [
                [
                    ["2023", "2024"],
                    ["Pay", "42", "43"],
                    ["Costs: Rent", "2000", "2000"],
                    ["Costs: Food", "4", "5"],
                ]
            ],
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


def test_hidden_sheets_are_not_read_and_units_stay_on_their_sheet(tmp_path):
    book = openpyxl.Workbook()
    for title, caption in ("Results", "In millions"), ("Pay", None), ("Old", None):
        sheet = book.create_sheet(title)
        for row in [caption], [None, 2024], ["Total", "$275"]:
            sheet.append(row)
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    tables = read_report(tmp_path / "a.xlsx").tables
    assert [(table.sheet, table.figures[0].value) for table in tables] == [("Results", 275e6), ("Pay", 275)]


def test_what_a_browser_hides_is_no_part_of_a_figure(read):
    cells = "<td>84<span hidden>1</span><td>90<span style='visibility:hidden'>0</span>"
    cells += "<td>15<span style='position:relative;top:-.4em'>1</span>"
    [table] = read("a.html", f"<table><tr><td><td>A<td>B<td>C<tr><td>Rent{cells}").tables
    assert [figure.value for figure in table.figures] == [84, 90, 15]


def test_a_quoted_cell_may_hold_a_tab(read):
    [table] = read("a.tsv", '\t2024\n"Net\tsales"\t5').tables
    assert plain(table) == [["2024"], ["Net sales", "5"]]


def test_a_bad_table_costs_only_itself(read):
    report = read("a.tsv", "\t2024\nSales\t5\n\n\tNorth\tSouth\nRent\t1.234\t12,5\nPay\t3.5\t1")
    assert list(map(plain, report.tables)) == [[["2024"], ["Sales", "5"]]]
    [problem] = report.problems
    assert problem.startswith("a.tsv: the table: 1.234 can be read in two ways")


def test_a_folder_gives_a_document_for_each_report_in_it(tmp_path):
    for name in "b.csv", "a.csv", ".hidden.csv", "~$a.xlsx", "logo.png":
        (tmp_path / name).write_text(CSV, encoding="utf-8")
    assert read_report(tmp_path).name == "a.csv, b.csv"
    assert read_report([tmp_path / "b.csv", tmp_path]).name == "b.csv, a.csv"


def test_a_folder_without_reports_or_with_too_many_is_refused(tmp_path):
    with pytest.raises(LtmmError, match="holds no PDF"):
        read_report(tmp_path)
    for n in range(MAX_FILES + 1):
        (tmp_path / f"{n}.csv").touch()
    with pytest.raises(LtmmError, match="more than 100 files"):
        read_report(tmp_path)


def test_reading_html_loads_no_heavy_library(tmp_path):
    (tmp_path / "a.html").write_text(FILES["filing.htm"], encoding="utf-8")
    script = "import ltmm, sys; ltmm.read_report(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.html"], text=True).split()
    assert not {"torch", "pandas", "openpyxl", "clevercsv", "markdown_it", "pypdfium2"} & set(loaded)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.docx", b"PK", "DOCX files cannot be read"),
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
    assert [item.text for item in report.documents[0].items] == ["Rent was $5."]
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
