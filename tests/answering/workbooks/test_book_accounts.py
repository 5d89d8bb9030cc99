"""Which account a question means, and when it means none."""

CLINIC = """Profit and loss 2025;|Jan|Feb|Mar;Income
    Consultations|50|60|75;Employment|10|14|12;Geotechnical|5|7|9;Total income|65|81|96
    Kitchen wages|11|12|14;Front of house wages|6|8|7;Associate fees|4|5|7;Total staff costs|21|25|28
    PI insurance|2|3|5;Vehicle maint|1|4|2;Café supplies|7|6|9;Total overheads|10|13|16
    Profit before drawings|34|43|52;New patients|8|9|13;Lock-up days|40|44|51"""


def test_short_forms_of_names(check):
    check(
        CLINIC,
        {
            "Professional indemnity cost in March?": 5,
            "Geotech fees in February?": 7,
            "Vehicle maintenance in February?": 4,
            "Cafe supplies in March?": 9,
            "Lock-up in February?": 44,
        },
    )


def test_income_and_profit_alone(check):
    check(
        CLINIC,
        {
            "What was income in February?": 81,
            "What was profit in Q1?": 129,
            "What was the most profitable month?": "March 2025",
            "What did we pay associates in March?": 7,
        },
    )


def test_an_account_stands_in_for_no_other(check):
    check(
        CLINIC,
        {
            "Training costs in March?": None,
            "How much were drawings in March?": None,
            "How many patients did we have in March?": None,
            "Consultations profit in March?": None,
        },
    )


def test_totals_that_are_not_printed(check):
    check(CLINIC, {"Total wages in February?": 20, "Total costs in March?": 44})


def test_which_line(check):
    check(
        CLINIC,
        {
            "What is the biggest overhead?": "Café supplies",
            "What is our largest source of income?": "Consultations",
        },
    )


def test_the_lines_of_one_part(check):
    rows = "2025;|Q1|Q2;Rent|{}|{};Wages|{}|{};Total costs|{}|{}"
    check(
        {"Leeds": rows.format(30, 31, 10, 12, 40, 43), "York": rows.format(5, 6, 70, 75, 75, 81)},
        {"Which cost line was highest at Leeds in Q2?": "Rent"},
    )


def test_periods_that_pass_a_threshold(check):
    check(
        CLINIC,
        {
            "In which month did income first exceed 80?": "February 2025",
            "When did income first pass 200?": None,
            "Was income above 70 in every month?": "no",
            "Was income above 90 in any month?": "yes",
            "How much did consultations go up in March?": 15,
        },
    )


def test_a_liability_counts_by_its_size(check):
    check(
        """Balance sheet;|31 Mar 2025|30 Jun 2025|30 Sep 2025;Cash|20|25|30;Debtors|40|50|60
        Total current assets|60|75|90;Creditors|-30|-35|-40;Accruals|-4|-6|-5
        Total current liabilities|-34|-41|-45""",
        {"What was the current ratio at 30 September 2025?": 2},
    )


def test_an_account_named_like_a_scenario(check):
    check(
        "2025;|Q1 Actual|Q1 Budget;Planned maintenance|12|15;Repairs|7|9;Total costs|19|24",
        {"Planned maintenance in Q1?": 12},
    )


def test_the_terms_of_a_roll_forward_add_up(check):
    check(
        """2025;|Jan|Feb|Mar;Opening ARR|100|112|127;New ARR|10|12|9;Expansion ARR|2|3|5
        Closing ARR|112|127|141""",
        {"Expansion ARR in Q1?": 10},
    )


def test_ratios_by_their_everyday_names(check):
    check(
        "2025;|Jan|Feb|Mar;Sales|200|240|300;Food cost|60|66|75;Covers|10|15|12;Orders|4|6|5",
        {
            "Food cost percentage in March?": 0.25,
            "Average spend per cover in March?": 25,
            "Average order value in March?": 60,
        },
    )


def test_measures_with_their_own_units_across(check):
    check(
        """Results, January to March 2025;Scheme|Bed spaces|Occupancy|Move-ons
        Foundry|64|97.2%|7;Canal|48|95.5%|4;Orchard|29|98.1%|9;;
        |Jan 2025|Feb 2025|Mar 2025;Rent|10|11|13""",
        {"Which scheme has the lowest occupancy?": "Canal"},
    )


def test_everyday_words_for_variances(check):
    check(
        """Six months to 30 June 2025;|YTD Actual|YTD Budget|Full year budget;Sales|480|500|1100
        Rent|60|62|124;Travel|45|30|60;Total costs|105|92|184""",
        {
            "What is the travel budget for the whole year?": 60,
            "What percent of the annual travel budget is gone?": 0.75,
            "How much headroom is there in the travel budget?": 15,
            "Are we on budget for rent?": "yes",
            "Where are we overspending most?": "Travel",
        },
    )


def test_an_average_level_is_of_every_month(check):
    check(
        "2025;|Jan|Feb|Mar|Apr|May|Jun;Sales|5|6|7|8|9|11;Headcount|10|11|12|20|23|14",
        {"Average headcount in Q2?": 19},
    )


def test_accounts_across_under_a_band(check):
    check(
        """Takings 2025;|Sales by department|||Statistics;Month|Plants|Gifts|All departments|Footfall
        Jan|30|10|40|500;Feb|35|12|47|520;Mar|50|9|59|610""",
        {"Gift sales in February?": 12, "Which department had the lowest sales in March?": "Gifts"},
    )
    check(
        "Sales 2025;Month|Shop|Web|All channels;Jan|£30|£10|£40;Feb|£35|£12|£47;Mar|£50|£9|£59",
        {"Revenue in February?": 47},
    )
