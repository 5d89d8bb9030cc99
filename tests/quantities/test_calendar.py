"""Naming periods in a company's calendar."""

import pytest

from ltmm.quantities.periods import Calendar, Period


@pytest.mark.parametrize(
    ("calendar", "period", "name"),
    [
        (Calendar(), Period(2025, 3, 1), "March 2025"),
        (Calendar(), Period(0, 3, 1), "March"),
        (Calendar(), Period(2025, 6, 3), "Q2 FY2025"),
        (Calendar(), Period(2025, 5, 0), "end of May 2025"),
        (Calendar(3), Period(2026), "FY2026"),
        (Calendar(3), Period(2026, 1, 1), "April 2025"),
        (Calendar(3), Period(2026, 7, 7), "April to October 2025"),
        (Calendar(3), Period(2026, 11, 11), "April 2025 to February 2026"),
        (Calendar(1, named_by_start=True), Period(2025, 12, 1), "January 2026"),
    ],
)
def test_a_period_has_the_name_that_a_user_gives_it(calendar, period, name):
    assert calendar.name(period) == name
