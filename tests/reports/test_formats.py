import gzip
import http.server
import subprocess
import sys
import threading
from pathlib import Path

import pandas as pd
import pytest

from ltmm import read_report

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
    "unmarked.csv": CSV.encode("utf-16-le"),
    "mac.csv": CSV.replace("\n", "\r"),
    "titled.csv": "Results,,\n,,\n(in millions),,\n\n" + CSV + ",,\nSource: accounts,,\n",
    "ragged.csv": "Results, unaudited\n\n" + CSV,
    "margins.csv": "".join(f",{line},,\n" for line in CSV.splitlines()),
    "semicolons.csv": "A\n;2024;2023\nCafé sales;1.234,5;1.100\nOther, net;-48,3;-\nMargin;12,5 %;11 %\n",
    "padded.csv": CSV.replace(',"', ', "').replace(",20", ", 20").replace(",(", ", ("),
    "prose.csv": "Sales rose, as did costs, in 2024.\n" * 5
    + "\n;2024;2023\nCafé sales;1234,5;1100\nOther, net;-48,3;-\nMargin;12,5 %;11 %\n",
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


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same_table(read, name, plain):
    assert list(map(plain, read(name, FILES[name]).tables)) == [EXPECTED]


@pytest.mark.parametrize("index", [True, False])
def test_dataframes(index, plain):
    frame = pd.DataFrame({"Item": ["Café sales", "Other, net", "Margin"], 2024: [1234.5, -48.3, "12.5%"]})
    frame[2023] = ["1,100", 0, "11%"]
    report = read_report(frame.set_index("Item") if index else frame, "In millions. Rent was $5.")
    assert plain(report.tables[0]) == EXPECTED
    assert [item.text for item in report.documents[0].sentences] == [
        "In millions.",
        "Rent was $5.",
    ]


def test_what_a_browser_hides_is_no_part_of_a_figure(read):
    cells = "<td>84<span hidden>1</span><td>90<span style='visibility:hidden'>0</span>"
    cells += "<td>15<span style='position:relative;top:-.4em'>1</span>"
    [table] = read("a.html", f"<table><tr><td><td>A<td>B<td>C<tr><td>Rent{cells}").tables
    assert [figure.value for figure in table.figures] == [84, 90, 15]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("sign", "£€")
def test_a_currency_sign_survives_every_encoding(read, encoding, sign):
    """Also where it is the only character outside ASCII, and far into the file."""
    text = "A line of plain words.\n\n" * 10_000 + f"Rent was {sign}5."
    [figure] = read("a.txt", text.encode(encoding)).documents[0].sentences[-1].figures
    assert (figure.value, figure.unit.currency) == (5, sign)


def test_a_quoted_cell_may_hold_a_tab(read, plain):
    [table] = read("a.tsv", '\t2024\n"Net\tsales"\t5').tables
    assert plain(table) == [["2024"], ["Net sales", "5"]]


def test_a_folder_gives_a_document_for_each_report_in_it(tmp_path):
    for name in "b.csv", "a.csv", ".hidden.csv", "~$a.xlsx", "logo.png":
        (tmp_path / name).write_text(CSV, encoding="utf-8")
    assert read_report(tmp_path).name == "a.csv, b.csv"
    assert read_report([tmp_path / "b.csv", tmp_path]).name == "b.csv, a.csv"


def test_reading_html_loads_no_heavy_library(tmp_path):
    (tmp_path / "a.html").write_text(FILES["filing.htm"], encoding="utf-8")
    script = "import ltmm, sys; ltmm.read_report(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.html"], text=True).split()
    assert not {"torch", "pandas", "openpyxl", "clevercsv", "markdown_it", "pypdfium2"} & set(loaded)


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


@pytest.mark.parametrize("delimiter", ",;")
def test_a_tsv_file_without_tabs_is_read_by_its_own_delimiter(read, plain, delimiter):
    [table] = read("a.tsv", "Item|2023|2024\nSales|5|6\n".replace("|", delimiter)).tables
    assert plain(table) == [["2023", "2024"], ["Sales", "5", "6"]]


def test_an_accent_written_apart_joins_its_letter(read):
    assert read("a.csv", ",2024\nCafe\u0301,5").tables[0].rows[0].name == "Caf\xe9"


def test_a_list_lined_up_with_spaces_is_records(read):
    rows = [("Customer", "Region", "Sales"), ("Ash Ltd", "North", 5), ("Elm", "", 1600), ("Oak", "South", 70)]
    [records] = read("a.txt", "".join("{:<12}{:<9}{:>7}\n".format(*row) for row in rows)).records
    assert records.frame["Sales"].tolist() == [5, 1600, 70]
    assert records.frame["Customer"].tolist() == ["Ash Ltd", "Elm", "Oak"]
