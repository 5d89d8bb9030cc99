"""The periods, scenarios and nesting of small invented workbooks."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from synthetic_workbooks import write_workbook

from ltmm import LtmmError, ask, read_report
from ltmm.quantities.periods import FOUR_WEEKS, Calendar, Period
from ltmm.reports.document import assemble
from ltmm.reports.layout import Grid, cells_of


@pytest.fixture
def read(tmp_path):
    def read(sheets, name="book"):
        return read_report(write_workbook(tmp_path / f"{name}.xlsx", sheets)).documents[0]

    return read


def meanings(document):
    """Of each figure: its period, and its qualifiers after a slash."""
    return [
        "/".join([document.calendar.name(figure.period) if figure.period else "?", *figure.qualifiers])
        for table in document.tables
        for figure in table.figures
    ]


SPELLINGS = [
    "@2024-11-01|@2024-12-01|@2025-01-01",
    "@2024-11-30|@2024-12-31|@2025-01-31",
    "Nov-24|Dec-24|Jan-25",
    "Nov 24|DEC 24|january 25",
    "Nov24|Dec24|Jan25",
    "Nov'24|Dec '24|Jan. 2025",
    "24-Nov|24-Dec|25-Jan",
    "Nov 24|Dez 24|Jän 25",
    "2024-11|2024-12|2025-01",
    "2024M11|2024M12|2025M01",
    "202411|202412|202501",
    "11/2024|12/2024|1/2025",
    "01/11/2024|01/12/2024|01/01/2025",
    "11/1/2024|12/1/2024|1/1/2025",
    "30.11.2024|31.12.2024|31.01.2025",
    "2024-11-01 00:00:00|2024-12-01 00:00:00|2025-01-01 00:00:00",
    "Nov 1-30, 2024|Dec 1-31, 2024|Jan 1-31, 2025",
    "P11 2024|P12 2024|P01 2025",
    "FY24 M11|FY24 M12|FY25 M01",
    "Nov 2024|Dec|Jan",
]
WINTER = ["November 2024", "December 2024", "January 2025"]


@pytest.mark.parametrize("months", SPELLINGS)
def test_months_across(read, months):
    assert meanings(read(f"|{months};Sales|5|6|7")) == WINTER


@pytest.mark.parametrize("months", SPELLINGS)
def test_months_down(read, months):
    rows = ";".join(f"{month}|{n}" for n, month in enumerate(months.split("|"), 5))
    assert meanings(read(f"Month|Sales;{rows}")) == [f"{month}/Sales" for month in WINTER]


@pytest.mark.parametrize(
    ("sheets", "name"),
    [
        ("Sales from 2024;|Nov|Dec|Jan;Sales|5|6|7", "book"),
        ("Three months to January 2025;|Nov|Dec|Jan;Sales|5|6|7", "book"),
        ("|2024||2025;|Nov|Dec|Jan;Sales|5|6|7", "book"),
        ("2024|Nov|Dec|Jan;Sales|5|6|7", "book"),
        ({"2024": "|Nov|Dec|Jan;Sales|5|6|7"}, "book"),
        ("|Nov|Dec|Jan;Sales|5|6|7", "sales_2024"),
        ("|Nov|Dec|Jan;Sales|5|6|7", "sales2024"),
        (dict.fromkeys(("Nov", "Dec", "Jan"), "Item|;Sales|5"), "pack 2024"),
        (dict.fromkeys(("Nov 24", "Dec 24", "Jan 25"), "Sales|5"), "book"),
        ("November 2024;Sales|5;;December 2024;Sales|6;;January 2025;Sales|7", "book"),
    ],
)
def test_where_months_get_their_year(read, sheets, name):
    assert meanings(read(sheets, name)) == WINTER


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("|Jan - Mar, 2024|Apr - Jun, 2024|Total;Sales|5|6|11", "Q1 FY2024|Q2 FY2024|H1 FY2024"),
        ("|@2024-01-01|@2024-04-01|@2024-07-01;Sales|5|6|7", "Q1 FY2024|Q2 FY2024|Q3 FY2024"),
        (
            "2025;|Jan|Feb|Mar|Q1|Apr|YTD;Sales|1|2|3|6|4|10",
            "January 2025|February 2025|March 2025|Q1 FY2025|April 2025|January to April 2025",
        ),
        (
            "2025;|Jan|Feb|Mar|YTD;Sales|1|2|4|3",
            "January 2025|February 2025|March 2025|January to February 2025",
        ),
        ("2025;|Jan|Feb|Mar|FY;Sales|1|2||3", "January 2025|February 2025|January to February 2025"),
        ("2025;|Jan|Feb|Full year;Sales|1|2|40", "January 2025|February 2025|FY2025"),
        ("2025;|Total|Apr|May;Sales|3|1|2", "April to May 2025|April 2025|May 2025"),
        ("2025;|Q1|Q2|Q3|Q4|FY;Sales|1|2|3|4|10", "Q1 FY2025|Q2 FY2025|Q3 FY2025|Q4 FY2025|FY2025"),
        (
            "|2024|2025;Jan|1|2;Feb|3|4;Total|4|6",
            "January 2024|January 2025|February 2024|February 2025|January to February 2024|"
            "January to February 2025",
        ),
        ("|Jan|Feb;2024|1|2;2025|3|4", "January 2024|February 2024|January 2025|February 2025"),
        ("2025;Month|1|2|3;Sales|5|6|7", "January 2025|February 2025|March 2025"),
        (
            "Year|Month|Sales;2024|12|5;2025|1|6;2025|2|7",
            "December 2024/Sales|January 2025/Sales|February 2025/Sales",
        ),
        ("Balance sheet;|@2025-01-31|@2025-02-28;Cash|5|6", "end of January 2025|end of February 2025"),
        ("March 2025;|2025|2024;Sales|5|6", "March 2025|March 2024"),
        (
            "May 2025;|Month|YTD|Full year|Prior month;Sales|100|5|12|2",
            "May 2025|January to May 2025|FY2025|April 2025",
        ),
        ("|Jan-25|Feb-25;Sales|5|6;Prior year|3|4", "January 2025|February 2025|January 2024|February 2024"),
        ("|Mar-25|Jun-25|Sep-25;Sales|5|6|7", "Q1 FY2025|Q2 FY2025|Q3 FY2025"),
        ("|Mar-23|Mar-24|Mar-25;Sales|5|6|7", "FY2023|FY2024|FY2025"),
        ("Year ended 31 March;|Mar-25|Mar-24;Sales|5|6", "FY2025|FY2024"),
        ("|Jan - Dec 24;Sales|5", "FY2024"),
        (
            "|3 Months Ended||6 Months Ended;|Dec 31, 2024|Mar 31, 2025|Jun 30, 2025;Sales|5|6|7",
            "Q4 FY2024|Q1 FY2025|H1 FY2025",
        ),
        ("|Q1|Q1|Q2;2025|Feb|Mar|Apr;Sales|5|6|7", "February 2025|March 2025|April 2025"),
        (
            {"Sales": "|Jan-25|Feb-25;Sales|5|6", "YTD": "Sales|11"},
            "January 2025|February 2025|January to February 2025",
        ),
        (
            {"Sales": "|Jan-25|Feb-25;Sales|5|6", "Summary": "|YTD;Sales|11"},
            "January 2025|February 2025|January to February 2025",
        ),
        ({"Sales": "2025;|Jan;Sales|5", "Costs": "|Jan;Rent|2"}, "January 2025|January 2025"),
        ("|Dec 28|Dec 30;|2024|2023;Cash|5|6", "end of FY2024|end of FY2023"),
    ],
)
def test_spans(read, rows, expected):
    assert meanings(read(rows)) == expected.split("|")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            "2025;|Act|Bud|Fcst|Var|PY;Sales|5|4|6|1|3",
            "FY2025/Actual|FY2025/Budget|FY2025/Forecast|FY2025/Variance|FY2024/Actual",
        ),
        (
            "2025;|Actual|Target|Act vs Bud|vs PY;Sales|5|4|1|2",
            "FY2025/Actual|FY2025/Budget|FY2025/Variance|FY2025/vs PY/Variance",
        ),
        ("|FY24A|FY25E|2026B;Sales|5|6|7", "FY2024/Actual|FY2025/Forecast|FY2026/Budget"),
        (
            "|Jan-25A|Feb-25F|Total;Sales|5|6|11",
            "January 2025/Actual|February 2025/Forecast|January to February 2025/Forecast",
        ),
        ("|Apr-25|May-25;|A|F;Sales|5|6", "April 2025/Actual|May 2025/Forecast"),
        (
            "2025;|Apr Act|Apr Plan|May Act|May Plan;Sales|1|2|3|4",
            "April 2025/Actual|April 2025/Budget|May 2025/Actual|May 2025/Budget",
        ),
        (
            "2025;|Actual||Budget|;|Nov|Dec|Nov|Dec;Sales|1|2|3|4",
            "November 2025/Actual|December 2025/Actual|November 2025/Budget|December 2025/Budget",
        ),
        (
            "|Mar-25||Apr-25|;|Act|PY|Act|PY;Sales|1|2|3|4",
            "March 2025/Actual|March 2024/Actual|April 2025/Actual|April 2024/Actual",
        ),
        (
            "May 2025;|Month||YTD|;|Actual|Budget|Actual|Budget;Sales|1|2|3|4",
            "May 2025/Actual|May 2025/Budget|January to May 2025/Actual|January to May 2025/Budget",
        ),
        ("|Jan-25;Sales;>Actual|5;>Budget|6", "January 2025/Actual|January 2025/Budget"),
        ("Month|Sales|Sales target;Jan-25|5|6", "January 2025/Sales|January 2025/Sales/Budget"),
        (
            "Month|Wages|Spend|Plan;Jan-25|1|5|6",
            "January 2025/Wages|January 2025/Spend|January 2025/Spend/Budget",
        ),
        (
            "Actuals to January, forecast after;|Jan-25|Feb-25;Sales|5|6",
            "January 2025/Actual|February 2025/Forecast",
        ),
        (
            "May 2025;|Act|Var|YTD Act|Var;Sales|1|2|3|4",
            "May 2025/Actual|May 2025/Variance|January to May 2025/Actual|January to May 2025/Variance",
        ),
        ("Item|Case|Jan-25;Sales|Actual|5;|Budget|6", "January 2025/Actual|January 2025/Budget"),
        ("Budget;|Jan-25|FY Budget;Sales|5|60", "January 2025/Budget|FY2025/Budget"),
        ("Budget report 2025;|Spent|Budget;Rent|5|6", "FY2025/Actual|FY2025/Budget"),
        ("Budget 2026;|2025|2026;Sales|5|6", "FY2025|FY2026/Budget"),
        ("|Current year 2025|Prior year 2024;Sales|5|6", "FY2025|FY2024"),
        (
            "Pension plan costs 2025;|Basic plan|Over 90 days;Fees|5|6",
            "FY2025/Basic plan|FY2025/Over 90 days",
        ),
        ("2025;|P1|P2;Sales|5|6", "FY2025/P1|FY2025/P2"),
    ],
)
def test_scenarios(read, rows, expected):
    assert meanings(read(rows)) == expected.split("|")


YEAR = "|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Jan|Feb|Mar"


@pytest.mark.parametrize(
    ("rows", "calendar", "first"),
    [
        (f"{YEAR}|FY26;Sales{'|1' * 12}|12", Calendar(3), "April 2025"),
        (f"FY 2025-26;{YEAR};Sales{'|1' * 12}", Calendar(3), "April 2025"),
        (f"2025;{YEAR}|Total;Sales{'|1' * 12}|12", Calendar(), "April 2025"),
        ("Year ending 30 June 2026;|Jul|Aug;Sales|1|2", Calendar(6), "July 2025"),
        ("FY26. The fiscal year starts in October.;|Oct|Nov;Sales|1|2", Calendar(9), "October 2025"),
        ("FY25 runs February 2025 to January 2026;|Feb|Mar;Sales|1|2", Calendar(1, True), "February 2025"),
        ("FY26;|P01|P02;|Jul|Aug;Sales|1|2", Calendar(6), "July 2025"),
        ("|Apr-25|May-25|Jun-25|Q1;Sales|1|2|3|6", Calendar(3), "April 2025"),
    ],
)
def test_the_fiscal_year(read, rows, calendar, first):
    document = read(rows)
    assert (document.calendar, meanings(document)[0]) == (calendar, first)


def test_months_to_come_have_no_actuals(read):
    header = "|Jan-25|Feb-25|Mar-25"
    document = read(
        {
            "Actuals": f"{header};Sales|5|6|0;Costs|2|3|0;Cash|8|9|9",
            "Plan": f"{header};Sales|5|6|7;Costs|2|3|4",
        }
    )
    assert document.period == Period(2025, 2, 1)
    assert [len(table.figures) for table in document.tables] == [6, 6]
    assert meanings(document)[-1] == "March 2025/Budget"


def test_a_year_that_runs_on_is_not_the_workbooks_period(read):
    assert read("|Jan-25|Feb-25|FY25;Sales|5|6|70").period == Period(2025, 2, 1)


def test_a_sheets_name_and_a_blocks_corner_head_their_tables(read):
    block = "|Jan-25|Feb-25;Sales|5|6;Costs|2|3"
    document = read({"North": f"Acme;Report;Draft;Internal;Monthly;Leeds{block};;York{block}"})
    assert [(table.headings[0], table.headings[-1]) for table in document.tables] == [
        ("North", "Leeds"),
        ("North", "York"),
    ]


def test_other_formats_have_months_too(tmp_path):
    months = pd.date_range("2025-01-01", periods=4, freq="MS")
    frame = pd.DataFrame([[5, 6, 7, 8]], index=["Sales"], columns=months)
    frame.to_csv(tmp_path / "a.csv")
    frame.to_html(tmp_path / "a.html")
    for source in frame, frame.to_period(axis=1), tmp_path / "a.csv", tmp_path / "a.html":
        [table] = read_report(source).tables
        assert [figure.period for figure in table.figures] == [Period(2025, n, 1) for n in range(1, 5)]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            "Expenses;6100 Payroll|10;6110 Wages|400;6120 Taxes|40;Total 6100 Payroll|450;"
            "6200 Rent|120;Total Expenses|570",
            "Expenses>6100 Payroll>6100 Payroll|Expenses>6100 Payroll>6110 Wages|"
            "Expenses>6100 Payroll>6120 Taxes|=Expenses>6100 Payroll>Total 6100 Payroll|"
            "Expenses>6200 Rent|=Expenses>Total Expenses",
        ),
        (
            "Costs;>Car|10;>>Fuel|400;>Total for Car|410;>Rent|120;Total for Costs|530",
            "Costs>Car>Car|Costs>Car>Fuel|=Costs>Car>Total for Car|Costs>Rent|=Costs>Total for Costs",
        ),
        (
            "6100 Payroll|440;6110 Wages|400;6120 Taxes|40;6200 Rent|120;Total|560",
            "6100 Payroll|6100 Payroll>6110 Wages|6100 Payroll>6120 Taxes|6200 Rent|=Total",
        ),
        (
            "Cost of goods sold;Beans|400.25;Bags|40.5;Total COGS|440.75",
            "Cost of goods sold>Beans|Cost of goods sold>Bags|=Cost of goods sold>Total COGS",
        ),
        ("Sales|400;Returns|-40;Total sales|360", "Sales|Returns|=Total sales"),
    ],
)
def test_accounts(read, rows, expected):
    assert outline(read(f"|2025;{rows}")) == expected.split("|")


def outline(document):
    return ["=" * row.is_total + ">".join([*row.headings, row.name]) for row in document.tables[0].rows]


def test_accounts_indented_by_columns(read):
    rows = "Costs;|Car;||Fuel|400;||Tolls|10;|Total Car||410;|Rent||120;Total Costs|||530;Net income|||70"
    assert outline(read(f"|||Jan - Dec 24;{rows}")) == [
        *("Costs>Car>Fuel", "Costs>Car>Tolls", "=Costs>Car>Total Car"),
        *("Costs>Rent", "=Costs>Total Costs", "Net income"),
    ]


WORDS = (
    "|5|0|1|2025|Jan|May|Dec-25|Mar 24|Q1|H2|FY25E|P01|P13|YTD|Total|FY|PY|Act|Plan|Var|Month|Jul - Sep"
    "|2025-02|01/02/2025|Feb 30|Sales|6100 Pay|Total Sales|Total 6100 Pay|Year ended June|through May"
    "|QTD|Balance sheet"
)


words = st.sampled_from(WORDS.split("|"))


@settings(deadline=None, max_examples=200)
@given(st.lists(st.lists(words, max_size=5), max_size=6), words)
def test_any_sheet_gives_periods_that_exist(rows, name):
    grid = Grid(
        [*map(cells_of, rows), cells_of(["Rent", "3", "4", "7"])],
        "a sheet",
        sheet=name or "Sheet1",
        is_sheet=True,
    )
    try:
        document = assemble("book.xlsx", [grid])
    except LtmmError:
        return
    for period in {figure.period for table in document.tables for figure in table.figures} - {None}:
        assert period.year >= 0 and 1 <= period.month <= 12
        assert period.length >= 0 or period.length == FOUR_WEEKS
        assert document.calendar.name(period)


def periods(title, count, total=False):
    sales = range(101, 101 + count)
    header = "|".join(f"P{n}" for n in range(1, count + 1)) + "|Total" * total
    return f"{title};Item|{header};Sales|{'|'.join(map(str, sales))}" + f"|{sum(sales)}" * total


@pytest.mark.parametrize(
    ("sheets", "of_year"),
    [
        (periods("FY2024", 13, total=True), 1391),
        (periods("FY2024", 13), None),
        (periods("FY2024, four-week periods", 7), None),
        ("FY2024;Period|Sales;" + ";".join(f"P{n}|{100 + n}" for n in range(1, 14)), None),
        ({f"P{n}": f"Period {n} FY2024;Item|Actual;Sales|{100 + n}" for n in range(1, 14)}, None),
    ],
    ids=["total", "across", "so far", "down", "sheets"],
)
def test_thirteen_periods_are_no_months(tmp_path, sheets, of_year):
    path = write_workbook(tmp_path / "book.xlsx", sheets)
    answers = [
        ask(path, f"What were sales in {when}?").value for when in ("March 2024", "Q1 2024", "P3", "2024")
    ]
    assert answers == [None, None, 103, of_year]


def test_a_period_of_adjustments_leaves_twelve_months(read):
    assert meanings(read(periods("FY2024", 13).replace("P13", "P13 Adj")))[2] == "March 2024"
