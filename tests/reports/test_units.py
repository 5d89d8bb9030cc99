"""A unit belongs to its figure."""

import openpyxl
import pytest

from ltmm import read_report

WAYS = {
    ("£", 10**3): ["£000", "£'000", "£’000s", "GBP k"],
    ("€", 10**3): ["TEUR", "kEUR", "k€", "T€", "Tsd. €", "000 EUR", "in TEUR", "teur"],
    ("€", 10**6): ["EURm", "M€", "Mio. EUR", "EUR million"],
    ("SEK", 10**3): ["TSEK", "KSEK"],
    ("SEK", 10**6): ["MSEK", "SEK m"],
    ("kr", 10**6): ["Mkr"],
    ("$", 10**3): ["$000s", "USD '000", "usd thousands"],
    ("₹", 10**5): ["₹ in lakh", "Rs. in Lacs"],
    ("₹", 10**7): ["INR crore", "₹ Cr"],
    ("ZAR", 10**3): ["ZAR 000"],
}
BODY = (
    "Revenue,1200,1500\nCosts,700,800\nMargin %,41.7,46.7\nEarnings per share,1.5,2\n"
    "Employees,120,130\nDebtor days,45,48\n"
)
PLACES = [
    "Results\n{0}\n,2023,2024\n" + BODY,
    "Results ({0})\n\n,2023,2024\n" + BODY,
    "{0},2023,2024\n" + BODY,
    ",2023,2024\n,{0},{0}\n" + BODY,
    ",2023 {0},2024 {0}\n" + BODY,
    ",2023,2024\n" + BODY + "\n{0}\n",
    ",2023,2024\n" + BODY + "\nSource: accounts.\nNote: all figures in {0}.\n",
]


def firsts(table):
    return [row.figures[0].value for row in table.rows]


@pytest.mark.parametrize(
    ("way", "currency", "scale"), [(w, *unit) for unit, ways in WAYS.items() for w in ways]
)
def test_a_scale_is_read_wherever_it_stands_and_reaches_only_money(read, way, currency, scale):
    for place in PLACES:
        [table] = read("a.csv", place.format(way)).tables
        assert firsts(table) == [1200 * scale, 700 * scale, 0.417, 1.5, 120, 45], place
        assert (table.figures[0].unit.currency, table.figures[0].qualifiers) == (currency, ()), place


@pytest.mark.parametrize("place", ['"{}"\n,2024\n{}', '"{}",2024\n{}', ',2024\n{1}\n"({0})"'])
@pytest.mark.parametrize("way", ["shares in thousands, $ in millions", "$ in millions, shares in thousands"])
def test_shares_have_a_scale_of_their_own(read, place, way):
    [table] = read("a.csv", place.format(way, "Net income,50\nDiluted shares,400\nDiluted EPS,125\n")).tables
    assert firsts(table) == [50e6, 400e3, 125]


@pytest.mark.parametrize("title", ["KKR results", "Maud's budget", "TRS and MRS", "Loan of 5 million USD"])
def test_what_only_looks_like_a_scale(read, title):
    assert firsts(read("a.csv", f"{title}\n,2024\nRevenue,12\n").tables[0]) == [12]


RESULTS = "Item,2023,2024\nRevenue,$120,$150\nCosts,$70,$80\n"
PAY = 'Role,2023,2024\nDirector,"$275,000","$280,000"\nClerk,"$41,000","$42,000"\n'


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (f"Results\n(in millions)\n{RESULTS}\nPay\n{PAY}", [120e6, 275e3]),
        (f"Results\n(in millions)\n{RESULTS}\n{PAY}", [120e6, 275e3]),
        (f"Results\n{RESULTS}In millions\n\nPay\n{PAY}", [120e6, 275e3]),
        (f"Pay\n{PAY}\nResults\n(in millions)\n{RESULTS}", [275e3, 120e6]),
        (f"Pay\n{PAY}\nIn millions\n{RESULTS}", [275e3, 120e6]),
    ],
)
def test_a_scale_stays_with_its_table(read, text, values):
    assert [table.figures[0].value for table in read("a.csv", text).tables] == values


def read_sheets(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return [table.figures[0].value for table in read_report(path).tables]


@pytest.mark.parametrize("second", ["Pay", "Sheet2"])
def test_a_scale_stays_on_its_sheet(tmp_path, second):
    table = [[None, 2024], ["Wages", 12]]
    assert read_sheets(tmp_path / "a.xlsx", Results=[*table, ["In TEUR"]], **{second: table}) == [12000, 12]
    assert read_sheets(tmp_path / "b.xlsx", Results=table, **{second: [["In TEUR"], *table]}) == [12, 12000]


def test_a_general_statement_holds_for_its_whole_sheet(tmp_path):
    rows = [["All amounts in MSEK unless otherwise stated"], ["Sales"], [None, 2024], ["Goods", 12], []]
    rows += [["Debt"], [None, 2024], ["Loans", 5]]
    assert read_sheets(tmp_path / "a.xlsx", Notes=rows, Pay=[[None, 2024], ["Wages", 7]]) == [12e6, 5e6, 7]


@pytest.mark.parametrize(
    ("text", "value", "currency"),
    [
        ("MSEK 120", 120e6, "SEK"),
        ("120.5 MSEK", 120.5e6, "SEK"),
        ("TEUR 450", 450e3, "€"),
        ("450 k€", 450e3, "€"),
        ("Rs. 12 lakh", 12e5, "₹"),
        ("₹1,200 crore", 1200e7, "₹"),
    ],
)
def test_an_amount_with_its_own_scale(read, text, value, currency):
    in_cell = read("a.tsv", f"\t2024\nSales\t{text}").tables[0].figures
    in_prose = read("a.txt", f"Sales were {text} in 2024.").documents[0].sentences[0].figures
    assert [(figure.value, figure.unit.currency) for figure in in_cell + in_prose] == [(value, currency)] * 2


@pytest.mark.parametrize("name", ["a.txt", "a.tsv"])
@pytest.mark.parametrize(
    ("rows", "value", "kind"),
    [
        ("Sales per average gross square foot\t$1,609\t$1,580", 1609, "money"),
        ("Average fee per card\t$92\t$82", 92, "money"),
        ("Average fee per card (dollars)\t1,092\t982", 1092, "money"),
        ("Connections (‘000):\t\t\nRetail\t114,520\t113,400", 114_520_000, "count"),
        ("Net additions (‘000):\t\t\nRetail\t1,520\t1,400", 1_520_000, "count"),
        ("Backlog (‘000):\t\t\nRetail\t$1,520\t$1,400", 1_520_000, "money"),
        ("Selling square footage (in millions)\t7.9\t7.5", 7_900_000, "count"),
    ],
)
def test_statistics_are_not_in_the_money_of_their_table(read, name, rows, value, kind):
    [table] = read(name, f"($ in millions)\n\n\t2024\t2023\nRevenue\t$5,200\t$4,900\n{rows}").tables
    figure = table.rows[-1].figures[0]
    assert (figure.value, figure.unit.kind) == (value, kind)


def test_a_note_on_all_amounts_reaches_each_table_of_accounts(read):
    tables = {
        "Consolidated income statement": "Revenue | 2,450 | 2,210",
        "Consolidated balance sheet": "Total assets | 1,700 | 1,530",
        "Marine segment": "Revenue | 1,500 | 1,400",
        "Fleet": "Tugs | 14 | 12",
    }
    text = "".join(
        f"## {title}\n\n| | 2024 | 2023 |\n|--|--|--|\n| {row} |\n\n" for title, row in tables.items()
    )
    report = read("report.md", f"All amounts in EUR million unless otherwise stated.\n\n{text}")
    assert [table.rows[0].figures[0].value for table in report.tables] == [2450e6, 1700e6, 1500e6, 14]


@pytest.mark.parametrize("row", ["Earnings per share (p),17.5,(8.8)", "Earnings per share,17.5p,(8.8)p"])
def test_pence_are_not_pounds(read, row):
    [table] = read("results.csv", f"£m,2023,2024\nRevenue,220,250\n{row}").tables
    assert [(one.value, one.unit.currency) for one in table.rows[1].figures] == [(17.5, ""), (-8.8, "")]
