"""Small reports with no cover and no statements: budgets, sheets, notes and DataFrames."""

import openpyxl
import pandas as pd
import pytest

import ltmm

pytestmark = pytest.mark.usefixtures("no_generator")

NOTE = """Debt was $1.2 billion. The company bought back 1.5 million shares for $96 million.

(in millions)
                 2024      2023      2022
Sales            $120      $100       $90
Other income     (36)        20         —
Rent                8         8         2
Tax rate        21.5%     19.0%     18.0%
"""
BUDGET = """Department,Budget,Actual
Marketing,"$50,000","$56,000"
Engineering,"$120,000","$114,000"
Travel,"$10,000","$7,500"
Total,"$180,000","$177,500"
"""
MONTHS = """Item,Jan 2025,Feb 2025,Mar 2025,Apr 2025
Sales,1000,1200,1500,1350
Wages,400,420,480,500
Rent,200,200,210,210
"""
QUARTERS = """| £000 | Q1 | Q2 | Q3 | Q4 |
|---|---|---|---|---|
| Turnover | 200 | 250 | 240 | 310 |
| Cost of sales | (120) | (140) | (150) | (170) |
"""
YEARS_DOWN = """Year,Revenue,Costs,Employees
2022,800,640,10
2023,1000,760,12
2024,1300,910,13
"""
LEDGER = """Region,Product,Year,Revenue
North,Chairs,2023,100
North,Desks,2023,250
South,Chairs,2023,80
North,Chairs,2024,130
North,Desks,2024,270
South,Chairs,2024,60
"""
SPENDING = "Category,Amount\nRent,1200\nGroceries,450\nTransport,150\nUtilities,200\n"
PAYMENTS = "Date,Vendor,Amount\n2025-01-05,Inkwell,120.50\n2025-01-20,Cabs,30.00\n2025-02-03,Inkwell,79.50\n"
ACCOUNTS = """Profit and Loss for the year ended 31 March 2025
,2025,2024
,£,£
Turnover,"482,000","410,500"
Administrative expenses,"(391,000)","(420,200)"
Operating profit/(loss),"91,000","(9,700)"
Interest payable,"(4,000)","(5,200)"
Profit/(loss) for the year,"87,000","(14,900)"
"""
PLAN = ",2024 Actual,2025 Budget,2025 Actual\nRevenue,900,1000,1080\nMarketing,80,100,125\n"
FILES = {
    "spending.csv": SPENDING,
    "payments.csv": PAYMENTS,
    "accounts.csv": ACCOUNTS,
    "plan.csv": PLAN,
    "budget.csv": BUDGET,
    "months.csv": MONTHS,
    "quarters.md": QUARTERS,
    "years.csv": YEARS_DOWN,
    "ledger.csv": LEDGER,
}


@pytest.mark.parametrize(
    ("question", "printed", "text"),
    [
        ("What was revenue in 2023?", 100, "$100 million"),
        ("What was the tax rate in 2024?", 0.215, "21.5%"),
        ("What was the change in other income from 2023 to 2024?", -56, "−$56 million"),
        ("What was the change in other income from 2022 to 2023?", 20, "$20 million"),
        ("How did the tax rate change in 2024?", 0.025, "2.5 percentage points"),
        ("What percent of sales was rent in 2023?", 0.08, "8%"),
        ("What was the growth of sales in 2024?", 0.2, "20%"),
        ("What was average rent in 2022 and 2023?", 5, "$5 million"),
        ("What was the ratio of sales to rent in 2024?", 15, "15"),
        ("What was the ratio of debt to sales in 2024?", 10, "10"),
        ("What were the highest sales?", 120, "$120 million"),
        ("Were sales higher in 2024 than in 2022?", "yes", "Yes"),
    ],
)
def test_answer_is_in_the_reports_units_and_text_as_a_person_writes_it(question, printed, text):
    answer = ltmm.ask(None, question, text=NOTE)
    assert (answer.answer, answer.text, answer.is_doubtful) == (printed, text, False), str(answer)


def test_a_sentences_amount_keeps_its_own_scale():
    answer = ltmm.ask(None, "What was debt?", text=NOTE)
    assert (answer.answer, answer.text, answer.value) == (1.2, "$1.2 billion", 1.2e9)


@pytest.mark.parametrize(
    ("name", "question", "value"),
    [
        ("budget.csv", "What was the marketing budget?", 50_000),
        ("budget.csv", "What did we actually spend on travel?", 7500),
        ("budget.csv", "Which department had the largest budget?", "Engineering"),
        ("months.csv", "What were sales in February?", 1200),
        ("months.csv", "By what percent did sales grow from February to March?", 0.25),
        ("months.csv", "What were sales in Q1 2025?", 3700),
        ("months.csv", "What were total wages from January to April?", 1800),
        ("months.csv", "What were sales minus wages and rent in January?", 400),
        ("quarters.md", "What was revenue in Q2?", 250e3),
        ("quarters.md", "What was the gross margin in Q1?", 0.4),
        ("quarters.md", "What was turnover for the full year?", 1000e3),
        ("quarters.md", "What was turnover in the first half?", 450e3),
        ("quarters.md", "Which quarter had the highest turnover?", "Fourth quarter (Q4)"),
        ("spending.csv", "How much is spent on groceries?", 450),
        ("spending.csv", "How much more is rent than groceries?", 750),
        ("accounts.csv", "What was the loss in 2024?", -14_900),
        ("accounts.csv", "What was interest cover in 2025?", 22.75),
        ("accounts.csv", "Did we make a profit in 2024?", "no"),
        ("plan.csv", "What was revenue growth in 2025?", 0.2),
        ("plan.csv", "What was the marketing budget for 2025?", 100),
        ("years.csv", "What were costs in 2023?", 760),
        ("years.csv", "By what percent did revenue grow in 2024?", 0.3),
        ("years.csv", "What was revenue per employee in 2024?", 100),
        ("years.csv", "Which year had the highest costs?", "2024"),
        ("ledger.csv", "What was the revenue of chairs in the South in 2023?", 80),
    ],
)
def test_everyday_tables(check, tmp_path, name, question, value):
    (tmp_path / name).write_text(FILES[name], encoding="utf-8")
    check(tmp_path / name, question, value)


@pytest.mark.parametrize(
    ("name", "question", "whole"),
    [
        ("ledger.csv", "What was total revenue in 2024?", 460),
        ("ledger.csv", "What was revenue in the North in 2024?", 400),
        ("payments.csv", "How much did we spend at Inkwell?", 200),
        ("months.csv", "What were total sales?", 5050),
        ("months.csv", "What were sales so far this year?", 5050),
        ("quarters.md", "What was total turnover?", 1000e3),
    ],
)
def test_a_total_is_of_all_the_parts(check, tmp_path, name, question, whole):
    (tmp_path / name).write_text(FILES[name], encoding="utf-8")
    check(tmp_path / name, question, whole)


@pytest.mark.parametrize(
    ("name", "question", "value"),
    [
        ("budget.csv", "How much was marketing over budget?", 6000),
        ("budget.csv", "By what percent did marketing exceed its budget?", 0.12),
        ("budget.csv", "What was the variance for engineering?", -6000),
        ("budget.csv", "Was travel under budget?", "yes"),
        ("budget.csv", "What share of the total budget is engineering?", 2 / 3),
        ("budget.csv", "Which department was most over budget?", "Marketing"),
        ("budget.csv", "How many departments were under budget?", 2),
        ("months.csv", "What was the average monthly rent?", 205),
        ("spending.csv", "What is the total amount?", 2000),
        ("spending.csv", "What percent of the total is rent?", 0.6),
        ("spending.csv", "Which category is smallest?", "Transport"),
        ("plan.csv", "What was the revenue variance against budget in 2025?", 80),
    ],
)
def test_budgets_and_lists_are_compared_and_added_up(check, tmp_path, name, question, value):
    (tmp_path / name).write_text(FILES[name], encoding="utf-8")
    check(tmp_path / name, question, value)


def test_a_year_that_is_not_over_gives_its_months_so_far_and_says_so(tmp_path):
    (tmp_path / "months.csv").write_text(MONTHS, encoding="utf-8")
    answer = ltmm.ask(tmp_path / "months.csv", "What were sales in 2025?")
    assert answer.value == 5050
    assert answer.is_doubtful
    assert "only for January to April 2025" in str(answer)


def test_two_files_that_disagree_and_name_no_company_give_no_sure_answer(tmp_path):
    for name, revenue in ("north.csv", 5), ("south.csv", 8):
        (tmp_path / name).write_text(f"Item,2024\nRevenue,{revenue}\n", encoding="utf-8")
    answer = ltmm.ask(tmp_path, "What was revenue in 2024?")
    assert answer.is_doubtful, str(answer)
    assert {answer.answer, *(fact.value for fact in answer.alternatives)} == {5, 8}


def test_an_amount_below_a_percentage_stays_an_amount(check):
    check(
        None,
        "Other in 2024?",
        -48.3,
        text="Item\t2024\nSales\t$234.5\nMargin\t12.5%\nOther\t(48.3)\nRent\t50",
    )


def test_dataframes_with_and_without_years(check):
    yearly = pd.DataFrame({"2024": [5200, 310], "2023": [4000, 290]}, ["Revenue", "Rent"])
    check(yearly, "By what percent did sales grow in 2024?", 0.3)
    stock = pd.DataFrame({"Product": ["Chairs", "Desks"], "Price": [40.0, 150.0], "Units": [30, 12]})
    check(stock, "What is the price of desks?", 150)
    answer = check([stock, yearly], "What was rent in 2023?", 290e3, text="In thousands.")
    assert (answer.answer, answer.facts[0].table) == (290, 2)


def test_a_month_is_never_given_another_months_figure():
    months = pd.to_datetime(["2024-11-30", "2024-12-31", "2025-01-31"])
    answer = ltmm.ask(pd.DataFrame({"Sales": [10, 12, 15]}, months), "What were sales in December 2024?")
    assert answer.value in (12, None), str(answer)


def test_a_workbook_is_cited_by_sheet_and_cell(check, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Prepared for the board"])
    sheet = book.create_sheet("P&L")
    for row in ["Profit and loss"], ["€ thousands", 2023, 2024], ["Revenue", 400, 500], ["Rent", 30, 35]:
        sheet.append(row)
    book.save(tmp_path / "plan.xlsx")
    answer = check(tmp_path / "plan.xlsx", "What was rent in 2024?", 35e3)
    assert answer.unit == "€"
    assert (
        answer.facts[0].source
        == "plan.xlsx, sheet “P&L”, cell C4, “Profit and loss”, row “Rent”, column “2024”"
    )


def test_every_number_is_traced_to_its_own_cell():
    answer = ltmm.ask(None, "What was the change in rent from 2023 to 2024?", text=NOTE)
    assert {(fact.row, fact.column) for fact in answer.facts} == {("Rent", "2024"), ("Rent", "2023")}
    answer = ltmm.ask(None, "What was the growth of sales in 2024?", text=NOTE)
    assert [(fact.text, fact.column) for fact in answer.facts] == [("$120", "2024"), ("$100", "2023")]
    assert answer.steps == ("120 − 100 = 20", "20 ÷ 100 = 20%")


def test_an_ambiguous_look_up_is_unsure_and_names_the_other_figure():
    text = "Europe\n\nItem\t2024\nRevenue\t12\n\nAsia\n\nItem\t2024\nRevenue\t25"
    answer = ltmm.ask(None, "What was revenue in 2024?", text=text)
    assert answer.is_doubtful, str(answer)
    assert {answer.answer, *(fact.value for fact in answer.alternatives)} == {12, 25}


def test_a_row_is_found_among_many_tables_and_rows(check):
    tables = [f"Note {n}\n\n    2024   2023\nItem number {n}   {n}.5   7\n\nFiller text." for n in range(100)]
    rows = "".join(f"Branch {n}    {n}.25    3\n" for n in range(500))
    text = "\n\n".join([*tables[:50], f"Offices\n\n      2024    2023\n{rows}", *tables[50:]])
    check(None, "What was branch 417 in 2024?", 417.25, text=text)


@pytest.mark.parametrize(
    ("question", "reason"),
    [("What was sales divided by rent in 2024?", "zero"), ("What was sales plus fees in 2024?", "mix")],
)
def test_an_impossible_calculation_is_refused(question, reason):
    answer = ltmm.ask(None, question, text="Item\t2024\nSales\t$12\nRent\t$0\nFees\t€5")
    assert answer.value is None, str(answer)
    assert reason in answer.reason
