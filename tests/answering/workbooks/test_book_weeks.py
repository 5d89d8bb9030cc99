"""Weeks among quarters, and the same weeks of two years."""

from datetime import date, timedelta


def weekly(first_day, start):
    """Sales rise by one a week, and each quarter has a total."""
    rows = [f"Weekly sales {first_day.year}", "Week|Week ending|Sales|Visitors"]
    for quarter in 0, 1:
        weeks = range(13 * quarter, 13 * quarter + 13)
        rows += [f"Wk {n + 1}|{first_day + timedelta(7 * n)}|{start + n}|{500 - 3 * n}" for n in weeks]
        rows.append(
            f"Q{quarter + 1} total||{sum(start + n for n in weeks)}|{sum(500 - 3 * n for n in weeks)}"
        )
    return ";".join(rows)


def test_weeks_of_a_year_or_a_quarter(check):
    check(
        {"2024": weekly(date(2024, 1, 7), 100), "2025": weekly(date(2025, 1, 5), 130)},
        {
            "Sales in week 3?": 132,
            "Sales last week?": 155,
            "Week-on-week change in visitors in week 5?": -3,
            "Sales in week 3 of 2024?": 102,
            "Sales in week 3 of 2023?": None,
            "Sales in the week ending 14 January 2024?": 101,
            "How much did sales in week 3 change versus last year?": 30,
            "Average weekly sales in Q2 2025?": 149,
            "Which week had the highest sales in Q1 2025?": "Week 13 (March 30)",
        },
    )
