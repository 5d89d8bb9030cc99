"""What a workbook's indents, formats and hidden parts do to its answers, and what its scale may reach."""

import pytest

ACCOUNTS = """|Jan-25|Feb-25|Mar-25
    Expenses
    >Payroll
    >>Wages|100|110|120
    >>Pensions|10|11|12
    >Total Payroll|110|121|132
    >Rent|30|30|31
    Total Expenses|140|151|163"""


def test_indented_accounts_are_never_counted_twice(check):
    check(
        ACCOUNTS,
        {
            "What were total expenses in Q1?": 454,
            "What was payroll in February?": 121,
            "Which expense was the largest in March?": "Wages",
        },
    )


def test_a_number_format_gives_the_unit(check):
    def in_euros(book):
        for row in book.active["B2:D3"]:
            for cell in row:
                cell.number_format = '"€"#,##0,"k"'

    rows = "|Jan-25|Feb-25|Mar-25;Sales|110000|120000|135000;Rent|21000|22000|26000"
    [answer] = check(rows, {"Sales in Q1?": 365e3}, in_euros)
    assert answer.unit == "€"


def test_what_is_hidden_is_left_out_and_said_to_be(check):
    def hide(book):
        book["Draft"].sheet_state = "hidden"
        book["Final"].row_dimensions[3].hidden = True
        book["Final"].column_dimensions["E"].hidden = True

    sheets = {
        "Draft": "|Jan-25|Feb-25|Mar-25;Sales|1|2|3",
        "Final": "|Jan-25|Feb-25|Mar-25|Apr-25;Sales|110|120|135|999;Bonus|7|8|9|9;Rent|21|22|26|99",
    }
    answers = check(sheets, {"Sales in Q1?": 365, "Bonus in March?": None, "Sales in April?": None}, hide)
    assert "Hidden" in answers[1].reason


@pytest.mark.parametrize(
    ("note", "row", "question"),
    [
        ("", "Tickets sold", "How many tickets were sold in March?"),
        (", except tickets", "Tickets", "How many tickets were there in March?"),
        ("", "Staff, period end", "How many FTEs did we have at the end of March?"),
        ("", "Despatches (MT)", "What were despatches in March?"),
        ("", "Tonnes shipped", "How many tonnes were shipped in March?"),
        ("", "Billable hours", "What were billable hours in March?"),
        ("", "Visitors", "How many visitors did we have in March?"),
    ],
)
def test_a_scale_never_reaches_a_count(check, note, row, question):
    rows = f"£000{note};|Jan-25|Feb-25|Mar-25;Sales|110|120|135;Rent|21|22|26;{row}|71|75|83"
    check(rows, {question: 83, "Sales in March?": 135e3})


def test_a_total_and_its_terms_measure_the_same_thing(check):
    rows = """£000;|Jan-25|Feb-25|Mar-25
        Tickets|310|320|335;Bar|41|42|46;Total revenue|351|362|381
        Front of house|11|12|14;Kitchen|5|6|8;Total headcount|16|18|22"""
    check(
        rows,
        {
            "What was tickets revenue in March?": 335e3,
            "How many tickets did we sell in March?": None,
            "What was kitchen headcount in March?": 8,
            "What was kitchen headcount for Q1?": 8,
        },
    )


def test_a_count_in_a_column_beside_money(check):
    rows = """C$ '000;Month|Box office|Net result|Tickets sold
        Jan-25|310.5|41.5|6200;Feb-25|320.5|42.5|6410;Mar-25|335.5|46.5|6100"""
    check(
        rows, {"How many tickets did we sell in Q1?": 18710, "Box office income per ticket in February?": 50}
    )


def test_a_column_that_numbers_the_lines_is_no_part_of_their_names(check):
    rows = "Sr.|Particulars|Apr-24|May-24|Jun-24;A|Revenue|110|120|135;|Power|21|22|26;B|EBITDA|89|98|109"
    [answer] = check(rows, {"What was power in May?": 22})
    assert answer.facts[0].row == "Power"


def test_a_price_in_its_own_currency_is_neither_scaled_nor_added(check):
    rows = "Rs lakh|Apr-25|May-25|Jun-25;Net sales|575.5|650.2|663.1;Realisation (Rs/MT)|50043|50403|51000"
    check(rows, {"Realisation in June?": 51000, "Realisation in Q2?": None, "Net sales in May?": 650.2e5})


def test_an_accounts_code_is_not_that_of_the_total_under_it(check):
    rows = """Code|Account|Jan-25|Feb-25
        4000|Sales|510|560;6000|Wages|-140|-150;6300|Rent|-30|-31;|Net result|340|379"""
    check(rows, {"What is on account 6300 for February?": 31})


def test_a_cost_is_no_count_and_no_balance_and_prices_do_not_add_up(check):
    rows = """|Jan-25|Feb-25|Mar-25
        Expenses;>Bank charges|90|85|110;>Staff training|20|120|35;Total expenses|110|205|145
        Price;>Widget|10|10|11"""
    check(
        rows,
        {
            "Bank charges in Q1?": 285,
            "What was the bank balance in March?": None,
            "How many staff did we have in March?": None,
            "Widget price in Q1?": None,
        },
    )
