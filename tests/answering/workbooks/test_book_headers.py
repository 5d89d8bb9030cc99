"""The ways in which finance teams head their columns."""

import pytest

ROWS = ";Revenue|100|120|150|190;Wages|31|32|34|37"


@pytest.mark.parametrize(
    "header",
    [
        "Q1 (Apr–Jun)|Q2 (Jul–Sep)|Q3 (Oct–Dec)|Q4 (Jan–Mar)",
        "Q1 Apr-Jun|Q2 Jul-Sep|Q3 Oct-Dec|Q4 Jan-Mar",
        "Apr/Jun|Jul/Sep|Oct/Dec|Jan/Mar",
        "QE Jun-25|QE Sep-25|QE Dec-25|QE Mar-26",
        "Qtr to 30 Jun 25|Qtr to 30 Sep 25|Qtr to 31 Dec 25|Qtr to 31 Mar 26",
        "Jun Qtr|Sep Qtr|Dec Qtr|Mar Qtr",
    ],
)
def test_quarters_with_their_months_give_the_fiscal_year(check, header):
    check(
        f"Accounts FY 2025-26;|{header}{ROWS}",
        {"Revenue in Q2?": 120, "Revenue in FY26?": 560, "Revenue for October to December 2025?": 150},
    )


@pytest.mark.parametrize(
    "header",
    [
        "1T25|2T25|3T25|4T25",
        "Q1/2025|Q2/2025|Q3/2025|Q4/2025",
        "Q1_2025|Q2_2025|Q3_2025|Q4_2025",
        "I|II|III|IV",
        "1. Quartal|2. Quartal|3. Quartal|4. Quartal",
        "Q1|Q2|Q3 (restated)|Q4 provisional",
    ],
)
def test_numbered_quarters(check, header):
    check(
        f"Results 2025;|{header}{ROWS}",
        {
            "Revenue in H2 2025?": 340,
            "Which quarter of 2025 had the lowest wages?": "First quarter of 2025 (Q1)",
        },
    )


@pytest.mark.parametrize(
    "header",
    [
        "3/25|4/25|5/25|6/25",
        "2025M3|2025M4|2025M5|2025M6",
        "3月|4月|5月|6月",
        "03 Mar|04 Apr|05 May|06 Jun",
        "Mth 3|Mth 4|Mth 5|Mth 6",
        "Mar (5 wks)|Apr (4 wks)|May (4 wks)|Jun (5 wks)",
    ],
)
def test_numbered_months(check, header):
    check(f"Results 2025;|{header}{ROWS}", {"Revenue in March 2025?": 100, "Revenue in Q2 2025?": 460})


@pytest.mark.parametrize(
    "header", ["22/23|23/24|24/25|25/26", "FY22-23|FY23-24|FY24-25|FY25-26", "F2023|F2024|F2025|F2026"]
)
def test_years_have_no_quarters(check, header):
    check(f"Results;|{header}{ROWS}", {"Revenue in FY2024?": 120, "Revenue last quarter?": None})


@pytest.mark.parametrize(
    "header",
    [
        "Mth Act|Mth Bud|YTD Act|YTD Bud",
        "Act_MTD|Bud_MTD|Act_YTD|Bud_YTD",
        "In month||To date|;|Actual|Budget|Actual|Budget",
        "Monat||Kumuliert|;|Ist|Plan|Ist|Plan",
        "P6 Act|P6 Bud|P1-P6 Act|P1-P6 Bud",
    ],
)
def test_the_month_and_the_year_to_date(check, header):
    check(
        f"Report for June 2025;|{header}{ROWS}", {"Revenue in June?": 100, "Revenue against budget YTD?": -40}
    )


@pytest.mark.parametrize(
    "header",
    [
        "Achieved|Target|Gap|SPLY",
        "AC|BU|Δ|PY",
        "Act|Plan|Act - Plan|N-1",
        "Actual|Flexed budget|Var|Year ago",
    ],
)
def test_scenarios(check, header):
    check(
        f"Report for June 2025;|{header}{ROWS}",
        {"Revenue against budget in June?": -20, "Revenue in June last year?": 190},
    )


def test_columns_that_were_not_understood_are_neither_added_nor_picked(check):
    check(f"Results 2025;|Tranche A1|Tranche A2|Tranche A3|Tranche A4{ROWS}", {"Revenue in 2025?": None})
    periods = "|".join(f"P{number}" for number in range(1, 14))
    values = "|".join(map(str, range(101, 114)))
    check(
        f"FY2025;|{periods};Sales|{values}",
        {"Sales?": None, "Sales last quarter?": None, "Sales in P3?": 103},
    )


def test_accounts_down_the_middle(check):
    check(
        """May 2026;;Actual|Budget|Variance||YTD Actual|YTD Budget|Variance
        100|90|10|Sales|520|500|20;40|38|-2|Materials|210|200|-10;20|21|1|Wages|101|105|4""",
        {"Sales in May?": 100, "Wages against budget year to date?": -4},
    )


def test_a_budget_monitor(check):
    check(
        """Monitoring for Q2 2025/26;Position at 30 September 2025
        Service|2024/25 Outturn|Original Budget|Revised Budget|Budget to Date|Actual to Date|Forecast Outturn
        Parks|190|200|210|104|110|240;Libraries|290|300|320|161|150|325;Total|480|500|530|265|260|565""",
        {
            "What is the forecast outturn for parks?": 240,
            "What was the original budget for libraries?": 300,
            "How far are libraries from their budget to date?": -11,
            "Which service is forecasting the largest overspend?": "Parks",
            "What did we spend on parks last year?": 190,
        },
    )


def test_the_later_years_of_a_plan(check):
    check(
        "Years ending 31 December;|2025 Act|2026 Plan|2027 Plan|2028 Plan" + ROWS,
        {"What is revenue in 2027?": 150, "What was actual revenue in 2027?": None},
    )


def test_the_only_forecast_needs_no_version(check):
    check(
        "Report for August 2026;|YTD||Full year|;|Actual|Plan|Plan|Forecast 8+4" + ROWS,
        {"What is the full-year revenue forecast?": 190, "Forecast revenue for September to December?": 90},
    )


@pytest.mark.parametrize(("note", "scale"), [("R'000", 1e3), ("Rm", 1e6), ("Millions of yen", 1e6)])
def test_scales_in_other_currencies(check, note, scale):
    check(f"Results 2025;{note}|Q1|Q2|Q3|Q4{ROWS}", {"Revenue in Q2?": 120 * scale})


def test_a_currency_in_a_number_format_and_in_a_question(check):
    def in_rand(book):
        for row in book.active["B3:E4"]:
            for cell in row:
                cell.number_format = '"R "#,##0"k"'

    check(
        f"Results 2025;|Q1|Q2|Q3|Q4{ROWS}",
        {"Did revenue top R130k in Q3?": "yes", "By how many rand did wages rise from Q1 to Q4?": 6e3},
        in_rand,
    )
