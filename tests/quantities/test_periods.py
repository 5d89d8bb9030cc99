import random
from datetime import date, timedelta

import pytest

from ltmm.quantities.periods import YEAR_TO_DATE, Calendar, Period, mentions

DECEMBER = Calendar()
# The year, month and length that each list of phrases names in a calendar that ends in December.
CORPUS = {
    (2024, None, None): [
        *("2024", "FY24", "FY 2024", "FY'24", "fiscal 2024", "fiscal year 2024", "2023/24", "2023-24"),
        *("FY23/24", "23/24", "2023/2024", "FY2023-2024", "2024A", "FY24E", "’24", "in 2024?"),
    ],
    (None, 6, 3): ["Q2", "fiscal Q2", "second quarter", "second-quarter", "2nd quarter", "the June quarter"],
    (2025, 6, 3): [
        *(
            "Q2 25",
            "Q2'25",
            "2Q25",
            "Q2 2025",
            "Q2 FY25",
            "Q2FY25",
            "2025 Q2",
            "FY25Q2",
            "25Q2",
            "Q2 24/25",
            "2025-Q2",
        ),
        *("second quarter of fiscal 2025", "second fiscal quarter of 2025", "June 2025 quarter"),
        *("three months ended June 30, 2025", "13 weeks ended June 28, 2025", "quarter ended 30 June 2025"),
        *("three-month period ended June 30, 2025", "Fiscal Second Quarter Ended July 2, 2025"),
    ],
    (None, 6, 6): ["H1", "first half", "six months", "first six months", "six months ended June 30"],
    (2023, 6, 6): ["1H23", "H1 2023", "first half of 2023", "twenty-six weeks ended July 1, 2023"],
    (2023, 12, 6): ["2H23", "second half of 2023"],
    (2023, 9, 9): [
        *("first nine months of 2023", "nine-month 2023", "9M 2023", "39 weeks ended September 30, 2023"),
        *("first three quarters of 2023", "Q3 2023 YTD", "year to date September 30, 2023"),
    ],
    (2023, 12, 12): [
        *("full year 2023", "year ended December 31, 2023", "twelve months ended Dec. 31, 2023"),
        *("52 weeks ended December 30, 2023", "53 weeks ended January 2, 2024", "year to 31 December 2023"),
        *("Year-ended 31 December 2023", "12 months to 31 December 2023", "year to December 2023"),
        "52 weeks to 30 December 2023",
    ],
    (None, 12, 3): ["final quarter", "the last quarter of the year"],
    (None, None, YEAR_TO_DATE): ["year to date", "YTD", "year-to-date"],
    (None, 12, 0): ["December 31", "year end", "year-end"],
    (None, 6, 0): ["end of June", "June 30th", "end of Q2"],
    (2024, 12, 0): [
        *("December 31, 2024", "31 December 2024", "12/31/24", "31/12/2024", "31.12.2024", "2024-12-31"),
        *("31-Dec-24", "January 1, 2025", "year-end 2024", "end of fiscal 2024", "FY24 year end"),
        *("end of 2024", "end of fiscal year 2024"),
    ],
    (2024, 2, None): ["Feb-24", "February 2024", "Feb '24"],
    (2024, 5, None): ["May 2024"],
}
NOT_PERIODS = [
    *("$2024", "12,024", "2024%", "2.2024", "2000 million", "it may rise", "a quarter of sales", "10-Q"),
    *("the end of the lease", "Q5", "market share", "decrease", "first lien", "12 stores"),
]


def found(text, calendar=DECEMBER):
    return [mention[2:] for mention in mentions(text, calendar)]


@pytest.mark.parametrize(
    ("meaning", "text"), [(key, text) for key, texts in CORPUS.items() for text in texts]
)
def test_each_way_to_write_a_period(meaning, text):
    assert [found(text), found(text.lower()), found(text.upper())] == [[meaning]] * 3


@pytest.mark.parametrize("text", NOT_PERIODS)
def test_what_is_no_period(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("text", "meanings"),
    [
        ("2022-2024", [(2022, None, None), (2024, None, None)]),
        ("2023-2024", [(2023, None, None), (2024, None, None)]),
        ("FY22 to FY24", [(2022, None, None), (2024, None, None)]),
        ("2022, 2023 and 2024", [(2022, None, None), (2023, None, None), (2024, None, None)]),
        ("Q1 and Q2 2024", [(2024, 3, 3), (2024, 6, 3)]),
        ("first and second quarters of 2024", [(2024, 3, 3), (2024, 6, 3)]),
        ("Q2 2024 vs Q2 2023", [(2024, 6, 3), (2023, 6, 3)]),
        ("June 30, 2024 and 2023", [(2024, 6, 0), (2023, 6, 0)]),
        ("June 30, 2024 and December 31, 2023", [(2024, 6, 0), (2023, 12, 0)]),
        ("three and six months ended June 30, 2024", [(2024, 6, 3), (2024, 6, 6)]),
        ("quarters ended July 1, 2024 and June 25, 2023", [(2024, 6, 3), (2023, 6, 3)]),
    ],
)
def test_several_periods(text, meanings):
    assert found(text) == meanings


@pytest.mark.parametrize(
    ("calendar", "text", "meaning"),
    [
        (Calendar(9), "three months ended December 30, 2023", (2024, 3, 3)),
        (Calendar(9), "June 2025 quarter", (2025, 9, 3)),
        (Calendar(1), "Jan 31, 2025", (2025, 12, 0)),
        (Calendar(1, named_by_start=True), "February 2, 2025", (2024, 12, 0)),
        (Calendar(1, named_by_start=True), "13 weeks ended July 30, 2023", (2023, 6, 3)),
        (Calendar(1, named_by_start=True), "Q3 FY25", (2025, 9, 3)),
        (Calendar(12), "12 weeks ended September 7, 2024", (2024, 9, 3)),
    ],
)
def test_dates_are_read_in_the_companys_calendar(calendar, text, meaning):
    assert found(text, calendar) == [meaning]


def test_a_mention_covers_its_words():
    text = "What were sales in the second quarter of fiscal 2023, in dollars?"
    [mention] = mentions(text, Calendar())
    assert text[mention.start : mention.end] == "second quarter of fiscal 2023"


@pytest.mark.parametrize(
    ("period", "name"),
    [
        (Period(2024), "FY2024"),
        (Period(2025, 6, 3), "Q2 FY2025"),
        (Period(2025, 6, 6), "H1 FY2025"),
        (Period(2025, 9, 9), "9M FY2025"),
        (Period(2024, 12, 0), "end of FY2024"),
        (Period(2025, 6, 0), "end of Q2 FY2025"),
    ],
)
def test_a_periods_name_reads_back(period, name):
    assert str(period) == name
    [(year, month, length)] = found(name)
    assert Period(year, month or 12, 12 if length is None else length) == period


def test_any_quarters_end_reads_as_that_quarter():
    """In every calendar and date format, and also where weeks move the end by some days."""
    chance = random.Random(0)
    for _ in range(500):
        last_month = chance.randint(1, 12)
        calendar = Calendar(last_month, named_by_start=last_month <= 3 and chance.random() < 0.5)
        period = Period(
            chance.randint(1995, 2035), chance.choice([3, 6, 9, 12]), chance.choice([3, 6, 9, 12])
        )
        months = 12 * (period.year - 1 + calendar.named_by_start) + last_month + period.month
        end = date(months // 12, months % 12 + 1, 1) + timedelta(days=chance.randint(-7, 5))
        written = end.strftime(chance.choice(["%B %d, %Y", "%b. %d, %Y", "%d %B %Y", "%m/%d/%Y", "%Y-%m-%d"]))
        assert calendar.period(end, period.length) == period
        assert found(f"{period.length} months ended {written}", calendar) == [period]
