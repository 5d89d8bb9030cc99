import pandas as pd
import pytest

from ltmm import read_report

TWO_LEVELS = [["North 2024", "North 2023", "South 2024", "South 2023"], ["Sales", "1", "2", "3", "4"]]


def test_two_level_headers(read, tmp_path, plain, workbook):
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
        ("Item,45291,45657\nRent,5,6", [[["December 31, 2023", "December 31, 2024"], ["Rent", "5", "6"]]]),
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
def test_layouts(read, text, tables, plain):
    assert list(map(plain, read("a.csv", text).tables)) == tables
