"""Months, quarters and weeks of a workbook, and what adds up over them."""

MONTHLY = """Profit and loss 2025;£000
    |Jan|Feb|Mar|Apr|May|Jun
    Revenue|100|120|140|160|180|210
    Cost of sales|60|66|70|80|90|95
    Gross profit|40|54|70|80|90|115
    Gross margin|40%|45%|50%|50%|50%|54.76%
    Rent and rates|7|7|7|8|8|8
    Wages|21|22|23|24|25|26
    Total overheads|28|29|30|32|33|34
    Closing cash|500|510|490|530|560|575
    Headcount|11|12|12|14|15|17"""


def test_flows_add_balances_close_and_ratios_are_recomputed(check):
    check(
        MONTHLY,
        {
            "What was revenue in Q1 2025?": 360e3,
            "Revenue year to date?": 910e3,
            "What were rent and rates in Q2?": 24e3,
            "What was closing cash for Q1?": 490e3,
            "What was headcount at the end of Q2?": 17,
            "What was the gross margin in Q1?": 164 / 360,
            "Which month had the highest wages?": "June 2025",
            "What were wages in P03?": 23e3,
            "What was payroll in March?": 23e3,
            "What was revenue in Q3?": None,
            "What was revenue for the full year 2025?": None,
            "What did we spend on marketing in Q1?": None,
        },
    )


def test_sheets_may_be_named_after_months(check):
    sheets = {
        "Jan 2025": "Account|Amount;Sales|110;Rent|21;Cash at bank|300",
        "Feb 2025": "Account|Amount;Sales|125;Rent|22;Cash at bank|320",
        "Mar 2025": "Account|Amount;Sales|135;Rent|24;Cash at bank|310",
    }
    check(sheets, {"Sales in February?": 125, "Sales in Q1 2025?": 370, "Cash at the end of Q1?": 310})


def test_monthly_sheets_with_month_and_year_to_date_are_not_counted_twice(check):
    header = "|MTD Actual|MTD Budget|YTD Actual|YTD Budget"
    sheets = {
        "Jan 25": f"{header};Sales|110|100|110|100;Rent|21|20|21|20",
        "Feb 25": f"{header};Sales|125|120|235|220;Rent|22|20|43|40",
        "Mar 25": f"{header};Sales|135|130|370|350;Rent|24|20|67|60",
    }
    check(sheets, {"Sales in February?": 125, "Sales in Q1?": 370, "Budgeted rent year to date?": 60})


def test_a_model_with_three_statements_keeps_flows_and_balances_apart(check):
    model = """(US$ 000s)
        |Actual|Actual|Forecast|Forecast|Forecast
        |1Q26|2Q26|3Q26|4Q26|FY2026
        Revenue|900|950|1000|1100|3950
        >People|510|520|530|540|2100
        >Marketing|110|120|130|140|500
        Total opex|620|640|660|680|2600
        Cash|700|1500|1400|1450|1450
        Cash from operations|-50|-40|-30|95|-25
        Equity raised|0|800|0|0|800
        Stores opened|1|2|0|3|6"""
    check(
        model,
        {
            "What is revenue for FY2026?": 3950e3,
            "What is forecast revenue for Q4 2026?": 1100e3,
            "What is cash from operations in FY2026?": -25e3,
            "How much equity did we raise in 2026?": 800e3,
            "What did we spend on people in Q1 2026?": 510e3,
            "How many stores opened in the first half of 2026?": 3,
            "What is cash at the end of 2026?": 1450e3,
        },
    )


def test_a_date_with_its_year_first_and_a_forecast_in_brackets(check):
    check("|2024/06/30|2024/12/31;Cash|150|170;Debt|90|80", {"Cash at June 30, 2024?": 150})
    check(
        "|2024 (A)|2025 (B)|2025 (F);Sales|150|190|170;Rent|20|21|22",
        {"What is the sales forecast for 2025?": 170, "What is the sales budget for 2025?": 190},
    )


def weekly(header, sales="50|60|40|70|55"):
    receipts = [float(amount) for amount in sales.split("|")]
    paid = [30, 90, 35, 30, 95]
    closing = [200 + sum(receipts[: n + 1]) - sum(paid[: n + 1]) for n in range(5)]

    def cells(amounts):
        return "|".join(map(str, amounts))

    return f"""Cash forecast;{header}
        Opening cash|{cells([200, *closing[:-1]])}
        Customer receipts|{sales}|{sum(receipts)}
        Payroll|0|60|0|0|60|120
        Suppliers|30|30|35|30|35|160
        Total payments|{cells(paid)}|280
        Closing cash|{cells(closing)}"""


DATES = "@2026-10-16|@2026-10-23|@2026-10-30|@2026-11-06|@2026-11-13"
NUMBERED_AND_DATED = f"Week|1|2|3|4|5|Total;Week ending|{DATES}"


def test_weeks_by_number_or_date(check):
    check(
        weekly(NUMBERED_AND_DATED),
        {
            "What are customer receipts in week 2?": 60,
            "What are customer receipts for the week ending October 30?": 40,
            "What is closing cash on 6 November?": 235,
            "Total payments over the first three weeks?": 155,
            "How much payroll goes out over the 5 weeks?": 120,
            "What are customer receipts in weeks 2 to 4?": 170,
            "What are customer receipts in October?": 150,
            "What is the lowest closing cash?": 190,
            "Which week has the highest customer receipts?": "Week 4 (November 6)",
            "What are average weekly customer receipts?": 55,
            "In how many weeks is closing cash below 200?": 3,
            "How much does closing cash change from week 1 to week 4?": 15,
            "Are customer receipts higher in week 4 than in week 2?": "yes",
            "Does closing cash ever fall below 150?": "no",
            "How much cash do we start with?": 200,
            "What is closing cash in week 9?": None,
            "What are customer receipts on October 28?": None,
            "What are customer receipts in Q4?": None,
            "What were customer receipts last year?": None,
            "What are customer receipts over the 13 weeks?": None,
            "What are customer receipts next week?": None,
        },
    )


def test_weeks_with_only_dates_or_only_numbers(check):
    asked = {"What are customer receipts in week 3?": 40, "What is the lowest closing cash?": 190}
    check(weekly(f"w/c|{DATES}|Total"), asked | {"Payroll in the week commencing 23 October?": 60})
    check(weekly("|Wk 1|Wk 2|Wk 3|Wk 4|Wk 5|Total"), asked | {"Payroll in October?": None})


def test_weeks_that_run_down(check):
    rows = "Week|Takings|Wages;Week 1|510|200;Week 2|640|210;Week 3|580|190;Week 4|600|205;Total|2330|805"
    check(
        rows,
        {
            "Takings in week 2?": 640,
            "Wages in the first three weeks?": 600,
            "Which week had the lowest wages?": "Week 3",
        },
    )


def test_weekly_cases_are_never_added(check):
    sheets = {"Base": weekly(NUMBERED_AND_DATED), "Downside": weekly(NUMBERED_AND_DATED, "45|50|30|60|40")}
    check(
        sheets,
        {
            "What is closing cash in week 5 in the downside?": 145,
            "Customer receipts over the 5 weeks in the base case?": 275,
            "What is closing cash in week 5 in the upside case?": None,
        },
    )


def test_months_that_are_running_totals_are_not_added(check):
    asked = {"Sales in Q1?": 360, "Sales in March?": 140, "Rent in April?": 11}
    figures = "Sales|100|220|360|520;Rent|10|20|30|41"
    check(f"2025|Jan YTD|Feb YTD|Mar YTD|Apr YTD;{figures}", asked)
    check(f"Cumulative results 2025;|Jan|Feb|Mar|Apr;{figures}", asked)


def test_debtors_and_loans_are_movements_in_a_cash_flow(check):
    rows = """Cash flow;W/E|07/03/2025|14/03/2025|21/03/2025|28/03/2025
        Balance b/f|420|475|390|440
        Cash in;>Debtors|180|95|210|120;>Refunds|0|0|0|40;Total cash in|180|95|210|160
        Cash out;>Creditors|125|180|160|210;>Loan|0|0|0|180;Total cash out|125|180|160|390
        Balance c/f|475|390|440|210"""
    check(
        rows,
        {
            "How much do we pay creditors over the four weeks?": 675,
            "How much comes in from debtors in the first two weeks?": 275,
            "What is total cash in for March?": 645,
            "What is the closing balance for the week ending 14 March?": 390,
            "What is the opening balance in week 3?": 390,
        },
    )
