import re

import pytest

from ltmm.quantities.periods import Period
from ltmm.quantities.phrases import MONTH_START, MONTHS, YEAR, YEARS, month_number
from ltmm.quantities.units import header_scale


def test_the_pattern_and_the_range_of_years_agree() -> None:
    assert [number for number in range(10_000) if re.fullmatch(YEAR, str(number))] == list(YEARS)


def test_a_month_is_known_by_its_first_letters() -> None:
    for number, name in enumerate(MONTHS, 1):
        assert re.match(MONTH_START, name)
        assert month_number(name.title()) == month_number(name[:3].upper()) == number


@pytest.mark.parametrize(("month", "year"), [(3, 2025), (6, 2025), (7, 2024), (12, 2024)])
def test_a_month_that_is_still_to_come_was_last_reached_the_year_before(month: int, year: int) -> None:
    assert Period(2025, 6, 3).last_year_to_reach(month) == year


@pytest.mark.parametrize(("text", "scale"), [("'000s", 10**3), ("Millions", 10**6), ("tonnes", 1)])
def test_a_header_may_write_thousands_as_zeros(text: str, scale: int) -> None:
    assert header_scale(text) == scale
