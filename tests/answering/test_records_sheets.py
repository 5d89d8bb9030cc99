"""Footers, currencies and sheets that could make a list's total wrong."""

import pandas as pd
import pytest

import ltmm

pytestmark = pytest.mark.usefixtures("no_generator")

DAYS = pd.to_datetime(["2025-01-15", "2025-02-15", "2025-03-15", "2025-03-19"])
SALES = pd.DataFrame({"Date": DAYS, "Customer": ["Ash", "Elm", "Ash", "Fir"], "Amount": [10, 20, 40, 80]})
MORE = SALES.assign(Amount=SALES["Amount"] + 1)
LINES = SALES.to_csv(index=False).splitlines()


def book(tmp_path, **sheets):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return path


def csv(tmp_path, lines):
    (path := tmp_path / "list.csv").write_text("\n".join(lines))
    return path


@pytest.mark.parametrize("position", [1, len(LINES)])
@pytest.mark.parametrize(
    ("row", "total"),
    [("4 records,,150", 150), (",4 items,150", 150), ("End,Report,150", 150), ("2025-04-02,Oak,150", 300)],
)
def test_a_row_at_an_end_that_adds_up_the_others_and_lacks_a_field_is_a_total(tmp_path, position, row, total):
    path = csv(tmp_path, [*LINES[:position], row, *LINES[position:]])
    assert ltmm.ask(path, "Total amount?").value == total


@pytest.mark.parametrize("second", [MORE, MORE.rename(columns=str.upper), MORE.iloc[:, ::-1]])
def test_sheets_of_regions_are_one_list_whatever_the_case_or_order_of_their_headers(tmp_path, second):
    answers = ltmm.ask(book(tmp_path, North=SALES, South=second), ["Total amount?", "Total for South?"])
    assert [answer.value for answer in answers] == [304, 154]


@pytest.mark.parametrize("extra", [{"Note": "Checked"}, {"Discount": 1.5}])
def test_a_column_that_only_one_sheet_fills_does_not_part_them(tmp_path, extra):
    path = book(tmp_path, North=SALES, South=MORE.assign(**extra))
    assert ltmm.ask(path, "Total amount for Ash?").value == 102


def test_a_region_is_not_added_to_one_that_has_its_rows(tmp_path):
    path = book(tmp_path, Europe=pd.concat([SALES, MORE]), Spain=SALES)
    assert ltmm.ask(path, "Total amount?").is_doubtful


def test_equal_numbers_in_two_currencies_are_two_answers(tmp_path):
    euros, yen = (SALES.rename(columns={"Amount": f"Amount ({code})"}) for code in ("EUR", "JPY"))
    assert ltmm.ask(book(tmp_path, Spain=euros, Japan=yen), "Total amount?").is_doubtful


def test_currencies_are_not_added_whatever_their_header():
    sales = SALES.assign(Devise=["EUR", "JPY", "eur", "EUR"])
    assert [one.value for one in ltmm.ask(sales, ["Total amount?", "Total for Ash?"])] == [None, 50]


@pytest.mark.parametrize(("cell", "is_named"), [("TBC", True), ("t.b.d.", True), ("?", True), ("n/a", False)])
def test_an_amount_that_is_not_yet_known_is_named(tmp_path, cell, is_named):
    report = ltmm.read_report(csv(tmp_path, [*LINES, f"2025-04-02,Oak,{cell}"]))
    assert any(cell in problem for problem in report.problems) == is_named


def test_measures_with_their_units_are_no_list(tmp_path):
    rows = ["Measure,Unit,Hull,Bath", "Takings,£,900,700", "Visits,no.,30,20", "Wait,days,4,6"]
    assert not ltmm.read_report(csv(tmp_path, rows)).records


@pytest.mark.parametrize(
    ("header", "place", "total"),
    [
        ("Country", "Germany", 50),
        ("State", "Delaware", 50),
        ("Country", "India", 20),
        ("Team", "India", None),
    ],
)
def test_a_place_is_found_by_its_code(header, place, total):
    sales = SALES.assign(**{header: ["DE", "IN", "DE", "CA"]})
    assert ltmm.ask(sales, f"What were sales in {place}?").value == total


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How much did Alder charge us?", 30),
        ("Did lamps outnumber desks, by units?", "yes"),
        ("Did we sell more lamps than desks by number?", "yes"),
        ("What was our slowest month for revenue?", "January 2025"),
        ("What percent of revenue ran on Alder?", 0.2),
        ("How many days does Ash take on average?", None),
        ("What is the payment time for Ash?", None),
        ("What is the net book value of the lamps?", None),
        ("How many days does Ash take to pay on average?", None),
    ],
)
def test_wordings_that_name_another_column_than_the_main_one(question, value):
    sales = SALES.rename(columns={"Amount": "Net revenue"}).assign(
        Carrier=["Alder", "Alder", "Beech", "Beech"],
        Product=["Lamps", "Desks", "Desks", "Desks"],
        Status=["Paid", "Paid", "Paid", "Open"],
        Units=[9, 1, 2, 3],
        Cost=[12, 18, 25, 50],
    )
    assert ltmm.ask(sales, question).value == value


@pytest.mark.parametrize("question", ["Amount all time to February?", "Cumulative amount to February 2025?"])
def test_all_time_to_a_month_is_every_month_up_to_it(question):
    assert ltmm.ask(SALES, question).value == 30


def test_the_order_book_is_not_all_orders():
    orders = SALES.assign(Order=["O1", "O2", "O3", "O4"])
    assert ltmm.ask(orders, "What is the order book?").confidence < 0.5
    answer = ltmm.ask(orders.assign(Status=["Shipped", "Shipped", "Open", "Open"]), "What is the order book?")
    assert answer.value == 120


def test_each_row_is_set_against_its_budget_and_meets_it_by_equalling_it(tmp_path):
    lines = ["Department,Actual,Budget", "Legal,120,100", "Design,90,80", "Stores,50,100", "Payroll,40,40"]
    expected = {
        "Are all departments within budget?": "no",
        "How many departments are within budget?": 2,
        "Is Payroll on budget?": "yes",
        "Is Legal on budget?": "no",
    }
    assert [one.value for one in ltmm.ask(csv(tmp_path, lines), list(expected))] == list(expected.values())
