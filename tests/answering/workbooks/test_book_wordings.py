"""Questions in other words than the workbook's own."""

from calendar import month_abbr

MONTHS = month_abbr[1:]


def sheet(title, year, first, months):
    """Licences start at `first` and rise by 10 a month."""
    rows = {
        "Licences": [first + 10 * n for n in range(months)],
        "Training": [20 + n * n for n in range(months)],
    }
    rows["Total revenue"] = [sum(pair) for pair in zip(*rows.values(), strict=True)]
    rows["Cash at bank"] = [first * 3 - 7 * n for n in range(months)]
    lines = (f"{name}|{'|'.join(map(str, values))}" for name, values in rows.items())
    return ";".join([title, "|" + "|".join(f"{month} {year}" for month in MONTHS[:months]), *lines])


YEARS = {
    "Actual 2026": sheet("Actuals", 2026, 200, 8),
    "Budget 2026": sheet("Budget", 2026, 250, 12),
    "Actual 2025": sheet("Actuals", 2025, 100, 12),
}


def test_spans_in_words(check):
    check(
        YEARS,
        {
            "Licences from February through May?": 900,
            "Licences between May and July?": 750,
            "Licences for January to March last year?": 330,
            "Licences in the first five months?": 1100,
            "Licences in the last two months of 2025?": 410,
            "Licences in the three months to July?": 750,
            "Licences since June?": 780,
            "Licences quarter to date?": 530,
            "Licences for July and August?": 530,
            "What were licences last year?": 1860,
            "Licences last December?": 210,
            "Rolling 12-month licences as of January 2026?": 1960,
            "Cumulative licences to the end of May?": 1100,
            "What is the run rate of August licences?": 3240,
            "What was cash at the start of Q2?": 586,
            "What was the lowest cash balance in 2025?": 223,
            "When did licences peak this year?": "August 2026",
        },
    )


def test_comparisons_in_words(check):
    check(
        YEARS,
        {
            "What was the month-on-month change in licences for August?": 10,
            "How much are we up on last year in licences YTD?": 800,
            "Are we ahead of last year on licences year to date?": "yes",
            "Change in licences for January to March 2026 against the same three months of 2025?": 300,
            "How much higher is the 2026 licences budget than 2025 actuals?": 1800,
            "YTD licences as a percentage of the full-year budget?": 1880 / 3660,
            "What do we need in licences over the remaining months to hit the full-year budget?": 1780,
            "What was our best month for licences in 2025?": "December 2025",
            "Non-training revenue in July?": 260,
        },
    )


def test_calendar_spans_in_a_fiscal_year(check):
    months = "|".join(MONTHS[3:] + MONTHS[:3])
    check(
        f"FY 2025-26;|{months};Sales|{'|'.join(map(str, range(101, 113)))}",
        {
            "Sales in calendar Q3 2025?": 315,
            "Sales in calendar 2025?": None,
            "Sales from February through May?": None,
        },
    )


def test_other_names_for_accounts(check):
    check(
        """Harbour Inn & Spa Ltd;Results 2025;|Jan|Feb|Mar
        Room nights available|900|840|930;Room nights sold|610|640|720;Occupancy|67.8%|76.2%|77.4%
        Rooms|61|66|75;Spa|11|12|14;Total revenue|72|78|89
        Salaries - kitchen|21|22|23;Salaries - non-kitchen|8|9|11
        Legal and professional|2|3|5;Total costs|31|34|39
        Gross operating profit (GOP)|41|44|50;Inventory, end of period|17|18|16""",
        {
            "Spa revenue in February?": 12,
            "How many room nights did we sell in March?": 720,
            "Were we more than 70% occupied in February?": "yes",
            "GOP in Q1?": 135,
            "How much stock did we hold at the end of February?": 18,
            "Legal fees in March?": 5,
            "Total salaries, kitchen plus non-kitchen, in January?": 29,
            "What was the laundry bill in March?": None,
        },
    )


def test_a_cost_is_no_revenue(check):
    questions = {"Revenue in 2025?": None, "Sales in 2025?": None}
    check("|2024|2025;Cost of sales|11|12;Rent|4|5", questions)
    check("2025;|Q1|Q2|Q3|Q4;Cost of sales|11|12|13|15;Sales commission|4|5|7|8", questions)


def test_a_row_goes_before_the_total_of_a_part(check):
    rows = "2025;|Q1|Q2;Store sales|{}|{};Web sales|5|7;Net sales|{}|{}"
    check(
        {"North": rows.format(20, 30, 25, 37), "South": rows.format(41, 52, 46, 59)},
        {"North store sales in Q2?": 30, "How much stock did North hold in Q2?": None},
    )


def test_measures_across_and_parts_down(check):
    check(
        """2025;|Q1||Q2|;Product|Units|Revenue|Units|Revenue
        Chairs|10|1000|12|1320;Desks|5|2000|4|1700;Lamps|30|600|35|770;Total|45|3600|51|3790""",
        {"How many desks did we sell in Q2?": 4, "Which product had the most revenue in Q2?": "Desks"},
    )


def test_a_block_for_each_measure(check):
    check(
        """Net sales|Q1 2025|Q2 2025;Road|600|640;Rail|200|210;Group|800|850;;
        EBIT|Q1 2025|Q2 2025;Road|30|35;Rail|20|22;Group|50|57""",
        {"Which segment had the highest EBIT margin in Q1 2025?": "Rail", "Net sales in H1 2025?": 1650},
    )


def test_a_rate_is_not_added_over_months(check):
    check(
        "2025;|Apr|May|Jun;Takings|100|200|100;Wages|40|50|30;Wage %|40%|25%|30%",
        {"What was the wage percentage for April to June combined?": 0.3},
    )
