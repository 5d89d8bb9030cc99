"""What the titles, headers and unit columns of small invented workbooks say of their figures."""

from datetime import date

import pytest
from synthetic_workbooks import write_workbook

from ltmm import read_report
from ltmm.quantities.periods import Period
from ltmm.quantities.units import Kind, Unit


@pytest.fixture
def read(tmp_path):
    def read(sheets):
        return read_report(write_workbook(tmp_path / "book.xlsx", sheets)).documents[0]

    return read


def meanings(document, figures):
    return "|".join(
        "/".join([document.calendar.name(one.period) if one.period else "?", *one.qualifiers])
        for one in figures
    )


def units(document):
    return {row.name: row.figures[0].unit for table in document.tables for row in table.rows}


@pytest.mark.parametrize(
    ("title", "last_month", "period"),
    [
        ("For the 12 months to 30 June 2024", 6, Period(2024)),
        ("Jul 23 - Jun 24", 6, Period(2024)),
        ("Year to March 2025", 3, Period(2025)),
        ("FYE 30 June 2025", 6, Period(2025)),
        ("Y/E 31.03.25", 3, Period(2025)),
        ("52 weeks to 28 December 2024", 12, Period(2024)),
        ("January through December 2024", 12, Period(2024)),
        ("Financial year 2024-2025", 12, Period(2025)),
        ("Academic year 2024/2025", 12, Period(2025)),
        ("8 months to 30 November 2025", 3, Period(2026, 8, 8)),
        ("Rolling 12 months to 31 May 2025", 12, Period(2025, 5, 12)),
        ("Quarter to 30 June 2025", 12, Period(2025, 6, 3)),
        ("For the period ended 30 June 2025", 12, Period(2025, 6, 6)),
    ],
)
def test_the_span_of_a_title(read, title, last_month, period):
    document = read(f"Shops;{title};;|North|South;Sales|410|380;Wages|120|135")
    assert document.calendar.last_month == last_month
    assert {figure.period for figure in document.tables[0].figures} == {period}


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("|FY24 Act|FY25 Bud|FY26 Plan", "FY2024/Actual|FY2025/Budget|FY2026/Budget"),
        ("|25Q1|25Q2|25Q3", "Q1 FY2025|Q2 FY2025|Q3 FY2025"),
        ("|HY24|HY25|FY24", "H1 FY2024|H1 FY2025|FY2024"),
        ("|6M 2024|6M 2025", "H1 FY2024|H1 FY2025"),
        ("|Autumn 2024|Spring 2025", "FY2024/Autumn|FY2025/Spring"),
        ("|YTD|Prior YTD", "H1 FY2025|H1 FY2024"),
        (
            "|Jun-25|% of sales|YTD|% of sales",
            "June 2025|June 2025/% of sales|H1 FY2025|H1 FY2025/% of sales",
        ),
        ("|Last year actual|This year budget|Next year budget", "FY2024/Actual|FY2025/Budget|FY2026/Budget"),
        ("|Forecast 6+6|Budget", "FY2025/6+6/Forecast|FY2025/Budget"),
        ("|May|Jun|Monthly average", "May 2025|June 2025|?/Monthly average"),
        ("|Jun|Total|Last year", "June 2025|June 2025|June 2024"),
    ],
)
def test_headers_under_the_title_of_a_month(read, header, expected):
    cells = "|".join(str(110 + 17 * n) for n in range(expected.count("|") + 1))
    document = read(f"Accounts for June 2025;;{header};Sales|{cells};Wages|{cells}")
    assert meanings(document, document.tables[0].rows[0].figures) == expected


def test_plain_columns_beside_the_year_to_date_are_the_month(read):
    document = read("Results as at 31 May 2025;;|Actual|YTD actual;Sales|110|540;Wages|40|190")
    assert [figure.period.length for figure in document.tables[0].rows[0].figures] == [1, 5]


def test_quarters_over_months_give_the_fiscal_year(read):
    assert read("2025;|Q1|||Q2;|Apr|May|Jun|Jul|Aug|Sep;Sales|11|12|13|14|15|16").calendar.last_month == 3


def test_months_by_their_initials(read):
    document = read("Sales 2025;|J|F|M|A|M|J|J|A|S|O|N|D;Tea|" + "|".join(map(str, range(20, 32))))
    assert [figure.period.month for figure in document.tables[0].figures] == list(range(1, 13))


def test_subtotals_between_weeks_have_periods(read):
    weeks = [f"Wk {n}|@2025-01-{7 * n - 2:02}|10|9" for n in range(1, 5)]
    document = read(
        f"Week|W/E|Sales|Sales last year;{';'.join(weeks)};January||40|36;Wk 5|@2025-02-02|12|8;YTD||52|44"
    )
    first, *_, january, _, to_date = document.tables[0].rows
    assert [figure.week.last_day for figure in first.figures] == [date(2025, 1, 5), date(2024, 1, 7)]
    assert [figure.period for figure in january.figures] == [Period(2025, 1, 1), Period(2024, 1, 1)]
    assert to_date.figures[0].period == Period(2025, 2, 2)


def test_iso_weeks_have_days(read):
    document = read("|2025-W01|2025-W02|2025-W03;Sales|11|12|13")
    assert document.tables[0].figures[1].week.last_day == date(2025, 1, 12)


@pytest.mark.parametrize(
    "note",
    ["EUR x 1,000", "x € 1.000", "in 1000 EUR", "€1,000s", "Currency: EUR, Units: thousands", "€000. Draft."],
)
def test_thousands_in_other_words(read, note):
    assert units(read(f"Mill;{note};;|Jan 25|Feb 25;Sales|110|120"))["Sales"] == Unit(Kind.MONEY, "€", 1000)


def test_a_column_of_units(read):
    document = read(
        """Metric|Unit|Jan 25|Feb 25;Revenue|$k|410|420;Cost to acquire|$|950|940;Churn|%|2.1|2.4
        Players|000s|35|37;Installs|#|5100|5300;Payback|x|3.5|3.6"""
    )
    assert list(units(document).values()) == [
        Unit(Kind.MONEY, "$", 1000),
        Unit(Kind.MONEY, "$"),
        Unit(Kind.PERCENT),
        Unit(Kind.COUNT, scale=1000),
        Unit(Kind.COUNT),
        Unit(Kind.RATIO),
    ]
    assert len(document.tables[0].figures) == 12


ACCOUNTS = "Ferries;£000;;|Jan 25|Feb 25;Fares|900|950;Drivers|310|320;Fuel|140|150;Profit|450|480;;"


@pytest.mark.parametrize("above", ["Operating statistics", "Passengers|5200|5100"])
def test_statistics_under_the_accounts_have_no_scale(read, above):
    found = units(read(f"{ACCOUNTS}{above};Sailings|212|190;Debtors|77|81;Average fare|17|18;NPS|41|44"))
    assert found["Drivers"] == found["Debtors"] == Unit(Kind.MONEY, "£", 1000)
    assert (found["Sailings"], found["NPS"]) == (Unit(Kind.COUNT), Unit(Kind.NUMBER))
    assert found["Average fare"] == Unit(Kind.MONEY, "£")


def test_counts_and_prices_beside_the_money_of_branches(read):
    document = read(
        "Branches;£000;;Branch|Revenue|Units sold|Average price;East|410|820|500;West|300|750|400"
    )
    assert [figure.value for figure in document.tables[0].rows[0].figures] == [410_000, 820, 500]


def test_a_stored_number_does_not_continue_the_percentages_above_it(read):
    found = units(read("|Jan 25|Feb 25;Fees|900|950;Utilisation|71.5%|72.5%;Hours per job|41.5|39.5"))
    assert found["Hours per job"].kind is not Kind.PERCENT


def test_a_balance_sheet_alone_does_not_date_a_workbook(read):
    sheets = {
        "Trading": "|Apr 25|May 25;Sales|110|120;Wages|40|45",
        "Balance sheet": "Mill B.V.;Position at month end;|31 May 2025;Stock|70;Cash|95",
    }
    document = read(sheets)
    assert document.period == Period(2025, 5, 1)
    assert document.tables[1].figures[0].period == Period(2025, 5, 0)


MONTH_AND_TO_DATE = "|Month||YTD|;|Actual|Budget|Actual|Budget;Sales|100|90|310|280;Rent|10|9|31|27"
SETTINGS = "Company:|Mill Ltd;Period:|June 2025;Units:|£000;Year end:|31 March"


@pytest.mark.parametrize(
    "sheets", [f"{SETTINGS};;{MONTH_AND_TO_DATE}", {"Cover": SETTINGS, "Trading": MONTH_AND_TO_DATE}]
)
def test_settings_over_a_table_or_on_a_cover(read, sheets):
    [table] = read(sheets).tables
    month, _, to_date, _ = table.rows[0].figures
    assert (month.period, to_date.period, month.value) == (Period(2026, 3, 1), Period(2026, 3, 3), 100_000)


def test_a_sheet_of_notes_scales_only_the_sheets_that_say_nothing(read):
    rows = "|Jan 25|Feb 25;Sales|110|120"
    document = read({"North": rows, "South": f"In £;{rows}", "Notes": "All figures in £000"})
    assert [table.figures[0].value for table in document.tables] == [110_000, 110]


@pytest.mark.parametrize(
    "header",
    [
        "|1|2|3;|Jan-25|Feb-25|Mar-25;|Actual|Actual|Forecast",
        """Period start|@2025-01-01|@2025-02-01|@2025-03-01;Period end|@2025-01-31|@2025-02-28|@2025-03-31
        Financial year|2025|2025|2025;Actual/Forecast|Actual|Actual|Forecast""",
    ],
)
def test_the_timeline_of_a_model(read, header):
    document = read(f"Model;;{header};;Sales|100|120|170")
    expected = "January 2025/Actual|February 2025/Actual|March 2025/Forecast"
    assert meanings(document, document.tables[0].figures) == expected


@pytest.mark.parametrize(
    ("sheet", "last_month"),
    [
        ("2025;|Jul|Aug|Sep|YTD;Sales|10|20|30|60", 6),
        ("2025;|Jul|Aug|Sep|YTD;Sales|10|20|30|150", 12),
        ("Trading 2025-26;|Apr|May|Jun;Sales|10|20|30", 3),
        ("Trading FY26;|Apr-25|May-25|Jun-25;Sales|10|20|30", 3),
        ("Trading FY25;|Apr-25|May-25|Jun-25;Sales|10|20|30", 12),
        ("Trading 2025/26;September 2025;|Month|YTD;Sales|10|70", 3),
    ],
)
def test_a_fiscal_year_that_is_only_implied(read, sheet, last_month):
    assert read(sheet).calendar.last_month == last_month


def test_a_sheet_or_a_block_of_last_year(read):
    this, last = "|Jan|Feb;Sales|130|140;Rent|10|11", "|Jan|Feb;Sales|100|110;Rent|8|9"
    for sheets in {"TY": f"Mill 2025;{this}", "LY": last}, f"Mill 2025;;{this};;Prior year{last}":
        assert [table.figures[0].period.year for table in read(sheets).tables] == [2025, 2024]


@pytest.mark.parametrize(
    "header",
    [
        "2025;|Apr A|May A|Jun F",
        "2025;|Apr (A)|May (A)|Jun (F)",
        "2025;Jan-May actual, then forecast;|Apr|May|Jun",
    ],
)
def test_where_the_actuals_end(read, header):
    document = read(f"{header};Sales|100|120|170")
    assert (
        meanings(document, document.tables[0].figures)
        == "April 2025/Actual|May 2025/Actual|June 2025/Forecast"
    )
