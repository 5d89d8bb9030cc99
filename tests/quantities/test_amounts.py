from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ltmm.quantities.amounts import prose_amounts, read_amount
from ltmm.reports.model_form import for_model


@pytest.mark.parametrize(
    ("printed", "plain"),
    [
        ("$1,234.5", "$ 1234.5"),
        ("(48.3)", "-48.3"),
        ("$ (1,200)*", "$ -1200"),
        ("($48.3)", "$ -48.3"),
        ("-$48.3", "$ -48.3"),
        ("−7", "-7"),
        ("48.3-", "-48.3"),
        ("12.5 %", "12.5%"),
        ("(3.1)%", "-3.1%"),
        ("+4%", "4%"),
        (".5", "0.5"),
        ("—", "0"),
        ("$ -", "$ 0"),
        ("1,234 (1)", "1234"),
        ("1,234(a)", "1234"),
        ("1,234 (1,2)", "1234"),
        ("154.9¹", "154.9"),
        ("88[2]", "88"),
        ("(1)", "-1"),
        ("1.234,5 €", "$ 1234.5"),
        ("1 234 567,89", "1234567.89"),
        ("1'234.50", "1234.50"),
        ("12,34,567", "1234567"),
        ("0,125", "0.125"),
        ("$1.2bn", "$ 1.2 billion"),
        ("3.5x", "3.5"),
        ("1.5E+06", "1500000"),
    ],
)
def test_cells(printed, plain):
    assert read_amount(printed).for_model() == plain


@pytest.mark.parametrize(
    "text",
    [
        "n/a",
        "12/31/2020",
        "31.12.2020",
        "10-K",
        "3% – 6%",
        "Q1",
        "",
        "$",
        "1.2.3",
        "£000",
        "2019 €m",
        "2019 %",
    ],
)
def test_what_is_not_an_amount(text):
    assert read_amount(text) is None


@given(
    st.decimals(-(10**10), 10**10, places=2),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from(["({})", "-{}", "−{}", "{}-", "$({})"]),
    st.sampled_from(["", "*", " (a)", "²"]),
)
def test_any_printed_amount_reads_back(value, marks, negative, note):
    digits = f"{abs(value):,}".translate(str.maketrans(",.", marks))
    printed = (negative.format(digits) if value < 0 else digits) + note
    assert Decimal(read_amount(printed, marks[1]).digits) == value


@given(st.text("0123456789$€(),.%- —mk*e", max_size=30))
def test_any_text_gives_numbers_or_nothing(text):
    for amount in filter(None, [read_amount(text), *(found for *_, found in prose_amounts(text))]):
        assert Decimal(amount.digits).is_finite()


@pytest.mark.parametrize(
    ("printed", "currency"),
    [("US$5", "$"), ("USD 5", "$"), ("5 EUR", "€"), ("£5", "£"), ("C$5", "CAD"), ("RMB 5", "CNY"), ("5", "")],
)
def test_each_currency_has_one_name(printed, currency):
    assert read_amount(printed).currency == currency


@pytest.mark.parametrize(
    ("printed", "digits", "points"),
    [("(72) bps", "-72", 10_000), ("(72 bps)", "-72", 10_000), ("1.5 pts", "1.5", 100), ("72", "72", 0)],
)
def test_points(printed, digits, points):
    amount = read_amount(printed)
    assert (amount.digits, amount.points) == (digits, points)


def test_sentences():
    text = "A loss of $(1,204.5) million in FY24, down 3.2 percent (see note (4)), or (1.5)% and £2m."
    assert for_model(text) == (
        "a loss of $ -1204.5 million in fy 2024, down 3.2% (see note (4)), or -1.5% and $ 2 million."
    )
    assert (
        for_model("From -$4.2m or $-5 to −3.5%, in 2019-2020 and 5 -6")
        == "from $ -4.2 million or $ -5 to -3.5%, in 2019-2020 and 5 -6"
    )
    assert for_model("2023/24, Feb-24, Q1'25, 2011-12-31") == "2024, february 2024, q1 2025, 2011-12-31"
    assert for_model("A loss of ($38) million") == "a loss of $ -38 million"
    assert for_model("Sales rose (5%) to ($3 million).") == "sales rose (5%) to ($ 3 million)."
