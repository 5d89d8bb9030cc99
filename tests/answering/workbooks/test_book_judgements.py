"""Questions of when, of best and worst, and of all that a workbook shows."""

from synthetic_workbooks import write_workbook

import ltmm

LOAN = (
    "|Jan 25|Feb 25|Mar 25|Apr 25|May 25|Jun 25;Loan repayment|0|100|100|100|0|0;"
    "Loan balance|0|200|100|0|0|0;Cash|5|6|7|8|9|10"
)
TWO_YEARS = "|Nov 24|Dec 24|Jan 25|Feb 25;Revenue|10|20|30|40;Cash|5|6|7|9"
SITES = {
    "Leeds": "£;|Jan 25|Feb 25|Mar 25;Sales|100|110|120;Wages|40|45|42;Rent|10|10|10;Total costs|50|55|52;"
    "Operating profit|50|55|68;Complaints|3|9|2",
    "York": "£;|Jan 25|Feb 25|Mar 25;Sales|200|230|210;Wages|60|61|63;Rent|20|20|20;Total costs|80|81|83;"
    "Operating profit|120|149|127;Complaints|1|2|4",
}


def test_when_is_answered_by_a_period_or_not_at_all(check):
    check(
        LOAN,
        {
            "When is the loan paid off?": "April 2025",
            "When was the first loan repayment?": "February 2025",
            "When is the last loan repayment?": "April 2025",
            "When did cash run out?": None,
            "When is the loan due?": None,
        },
    )


def test_all_time_is_every_month_and_not_the_year_to_date(check):
    check(TWO_YEARS, {"Revenue since inception?": 100, "All-time revenue?": 100})
    check(SITES, {"Sales since we started?": None, "Leeds sales over the whole period?": 330})


def test_months_are_not_set_against_the_forecast_for_others(check):
    check(
        "2025;|Actual|Actual|Forecast|Forecast;|Jan|Feb|Mar|Apr;Revenue|10|20|30|45;Rent|1|2|3|4",
        {"Revenue actual vs forecast?": None, "Revenue in April?": 45},
    )


def test_the_worst_of_what_is_unwelcome_is_its_highest(check):
    check(
        SITES,
        {
            "Worst month for complaints at Leeds?": "February 2025",
            "Which site had the best wages to sales ratio in March?": "York",
            "Which site had the worst operating profit?": "Leeds",
        },
    )


def test_any_and_every_part_are_tested_one_by_one(check):
    check(
        SITES,
        {
            "Did any site have sales over 250 in March?": "no",
            "Did any site have sales over 200 in March?": "yes",
            "Did every site have sales over 150 in March?": "no",
        },
    )


def test_a_part_holds_for_all_that_is_asked_of_it(check):
    check(
        SITES,
        {
            "What were Leeds costs other than wages in March?": 10,
            "How much of operating profit does York contribute, as a percentage?": 396 / 569,
            "In March, did Leeds spend more on wages than on rent?": "yes",
            "In March, did Leeds have more complaints than York?": "no",
            "Does Leeds still make an operating profit?": "yes",
        },
    )


def test_a_day_within_a_month_has_no_figures(check):
    check(SITES, {"What were Leeds sales on 3 March?": None})


def test_a_rate_is_its_own_average_and_no_amount(check):
    check(
        "|Q1 2025|Q2 2025;Tuition fees|500|660;Exam fees|20|30;Turnover|520|690;Student weeks|50|60;"
        "Tuition per student week|10|11;Net take rate|2%|3%",
        {
            "Average tuition per student week in Q2?": 11,
            "Tuition income in Q2?": 660,
            "Student weeks in H1?": 110,
            "Net take rate in Q2?": 0.03,
        },
    )


def test_an_account_is_not_passed_over_for_a_row_of_another_table(check):
    check(
        {
            "Months": "2025;|Jan|Feb|Mar;Commission earned|1|2|3;Bookings|5|6|7",
            "Mix": "Value by product 2025;Product|Q1;Cruise|60;Flights|80",
        },
        {"How much commission did we earn on cruises in Q1?": None},
    )


def test_a_plan_is_asked_by_its_years_places(check):
    check(
        "|FY25A|FY26F|FY27F|FY28F;Revenue|100|120|150|190;EBITDA|-10|-5|10|30",
        {
            "What is revenue in the final year?": 190,
            "What is next year's revenue?": 120,
            "Total revenue over the plan?": 460,
            "What is cumulative EBITDA to FY27?": -5,
            "First year with positive EBITDA?": "2027",
        },
    )


def test_a_rates_one_target_holds_for_each_month(check):
    check(
        "KPIs 2025;|Target|Jan|Feb|Mar;Punctuality|95%|93%|96%|97%;Revenue|100|90|105|110",
        {"Did we hit the punctuality target in January?": "no", "Revenue target in January?": None},
    )


DEPARTMENTS = (
    "Department costs, March 2025 ($);|Actual|Budget;Legal|120|100;Marketing|90|80;IT|50|100;HR|40|40;"
    "Total costs|300|320"
)


def test_which_is_over_budget_has_no_one_answer_if_several_are(check):
    check(
        DEPARTMENTS,
        {
            "Which departments are over budget?": None,
            "Which departments are within budget?": None,
            "Which department is furthest over budget?": "Legal",
            "Which departments are under budget?": "Information technology (IT)",
        },
    )


def test_all_are_within_budget_only_if_each_is(check, tmp_path):
    check(DEPARTMENTS, {"How many departments are within budget?": 2})
    path = write_workbook(tmp_path / "departments.xlsx", DEPARTMENTS, None)
    assert ltmm.ask(path, "Are all departments within budget?").value == "no"


def test_what_equals_its_budget_is_not_said_to_miss_it(check):
    answers = check(
        DEPARTMENTS,
        {"Is HR on budget?": None, "Did HR beat budget?": "no", "Is IT within budget?": "yes"},
    )
    assert "exactly on budget" in answers[0].text


def test_a_year_to_date_of_no_month_is_no_full_year(check):
    check(
        "$;|2025 YTD|2024;Revenue|500|950;Rent|100|210",
        {
            "Revenue for the full year 2025?": None,
            "Revenue growth in 2025?": None,
            "YTD revenue?": 500,
            "Revenue in 2024?": 950,
        },
    )
    check("December 2025;|YTD actual|YTD budget;Revenue|500|450;Rent|9|8", {"Full year revenue?": 500})


def test_a_cost_is_known_by_the_name_over_its_years(check):
    years = "2025|100|110|120;2025 Budget|105|120|130"
    check(
        f"Sales tracker;|Jan|Feb|Mar;Sales;{years};Wages;{years}",
        {"Did wages beat budget in February?": "yes", "Did sales beat budget in February?": "no"},
    )


def test_a_row_that_is_named_like_a_movement_is_ranked_itself(check):
    check(
        "|Jan 25|Feb 25|Mar 25;Fee income|100|120|90;Falls recorded|9|2|3",
        {"Worst month for falls?": "January 2025", "Which month had the fewest falls?": "February 2025"},
    )
