import pytest
from hypothesis import given
from hypothesis import strategies as st

from ltmm.data.example import Page
from ltmm.data.facts import render
from ltmm.data.words import Role, readings, split_words
from ltmm.program.execute import number

TABLE = (
    ("( in millions )", "year ended 2019", "year ended 2018"),
    ("goods", "$ 30", "-5 ( 5 )"),
    ("services", "12", "9"),
    ("total", "42", "5"),
)


def texts(page, style="compact"):
    return {fact.key: " ".join(word.text for word in fact.words) for fact in render(page, style).items}


@pytest.mark.parametrize(
    ("cell", "offered"),
    [
        ("51.2% ( 51.2 % )", ["51.2%", "51.2"]),
        ("$ -36 ( 36 )", ["-36", "36"]),
        ("( 5 ) % (  % )", ["-5%", "-5", "5%", "5"]),
        ("$1,234.5", ["1234.5"]),
        ("(48.3)", ["-48.3", "48.3"]),
        ("−7", ["-7", "7"]),
        ("12.5 %", ["12.5%", "12.5"]),
        (".25", [".25"]),
        ("2008-2009", ["2008", "2009"]),
        ("–36", ["-36", "36"]),
        ("12/31/09", ["2009"]),
        ("15 ( 5 )", ["15", "5"]),
    ],
)
def test_readings(cell, offered):
    assert [
        text for word in split_words(cell, Role.CELL) if word.number for _, text in readings(word)
    ] == offered


@given(st.text("0123456789.,-$%() a−²٣", max_size=30) | st.text(max_size=20))
def test_every_reading_is_an_operand(text):
    for word in split_words(text, Role.CELL):
        if word.number:
            assert all(abs(number(reading)) <= abs(word.number.value) for _, reading in readings(word))


def test_compact_rows_say_shared_words_once():
    facts = texts(Page(("Before.",), TABLE, ("after",)))
    assert list(facts) == ["text_0", "table_0", "table_1", "table_2", "table_3", "text_1"]
    assert facts["table_0"] == "( in millions ) ; year ended 2019 ; 2018 ;"
    assert facts["table_1"] == "goods : 2019 30 ; 2018 -5 ;"


def test_words_that_ran_together_are_parted_if_the_page_knows_them():
    table = (("", "unitedstates", "othercountries"), ("owned", "1", "2"))
    assert texts(Page(("the united states",), table, ()))["table_0"] == "united states ; othercountries ;"


def test_finqanet_rows():
    row = texts(Page((), TABLE, ()), "finqanet")["table_2"]
    assert (
        row
        == "( in millions ) the services of year ended 2019 is 12 ; the services of year ended 2018 is 9 ;"
    )


def test_a_table_may_start_with_its_data():
    assert texts(Page((), (("2003", "$ 83"), ("2004", "78")), ())) == {
        "table_0": "2003 : 83 ;",
        "table_1": "2004 : 78 ;",
    }


def test_ragged_and_empty_rows_keep_their_keys():
    table = ((), ("", "2019"), ("a",), ("", ""), ("b", "1", "2"))
    assert texts(Page(("",), table, ())) == {
        "table_1": "2019 ;",
        "table_2": "a :",
        "table_4": "b : 2019 1 ; 2 ;",
    }


def test_cells_know_their_year_scale_and_whether_they_are_totals():
    cells = [word.number for word in render(Page((), TABLE, ())).items[3].words if word.role == Role.CELL]
    assert [(cell.year, cell.scale, cell.is_total) for cell in cells] == [(2019, 2, True), (2018, 2, False)]


@pytest.mark.parametrize(
    "sentence",
    [
        "at december 31 , 2019 and 2018 , rent was $ 7 million and $ 5 million , respectively .",
        "rent was $ 7 million in 2019 and $ 5 million in 2018 .",
        "in 2019 rent was $ 7 million , well above what the company had paid in 2018 , at $ 5 million .",
    ],
)
def test_amounts_in_sentences_know_their_year(sentence):
    [fact] = render(Page((sentence,), (), ())).items
    assert [word.number.year for word in fact.words if word.number and word.number.currency] == [2019, 2018]
