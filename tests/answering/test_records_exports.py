"""Exports of several trades, asked about in words that they do not print."""

import pandas as pd
import pytest

import ltmm

pytestmark = pytest.mark.usefixtures("no_generator")

EXPORTS = {
    "haulage_jobs": """\
Job,Date,Shipper,Driver,Mode,Weight (kg),Billed EUR,Fuel cost EUR,On time,Promo code
J101,2025-03-01,Alder,Ann Bell,Road,1000,500,300,Y,
J102,2025-03-03,Alder,Ann Bell,Sea,4000,900,1000,N,SPRING
J103,2025-03-03,Birch,Cy Dunn,Road,2000,700,200,N,
J104,2025-04-15,Birch,Ann Bell,Road,500,300,100,N,
J105,2025-05-20,Cedar,Cy Dunn,Sea,2500,1600,400,Y,SPRING
""",
    "repairs": """\
WO,Raised,Promised,Completed,Building,Minutes,Quoted,Labour cost,Parts cost
W1,2025-01-13,2025-01-20,2025-01-17,Mill,30,100,80,10
W2,2025-01-14,2025-01-21,2025-01-24,Mill,90,200,250,20
W3,2025-02-17,2025-02-24,2025-02-18,Wharf,45,300,310,30
W4,2025-02-18,2025-02-25,,Wharf,60,400,100,40
""",
    "grain_intake": """\
Ticket,Date,Grower,Crop,Tonnes,Bags,Net,VAT,Gross,Status
T1,2025-08-13,Hill Farm,Wheat,10.5,100,1000,200,1200,Paid
T2,2025-08-14,Hill Farm,Barley,20,300,3000,600,3600,Open
T3,2025-08-15,Oak Farm,Wheat,4.5,50,500,100,600,Open
T4,2025-08-16,Oak Farm,Barley,5,50,600,120,720,Open
T5,2025-08-17,Oak Farm,Wheat,8,80,800,160,960,Rejected
""",
    "extract": """\
Date,Journal,Account,Contact,Debit,Credit
2025-07-13,J1,Sales - Export,Nordic Imports,,900
2025-07-14,J2,Sales - Domestic,Town Cellars,,300
2025-07-15,J3,Packaging,Clear Glass,200,
2025-07-16,J4,Packaging,Clear Glass,100,
2025-07-17,J5,Repairs,Fixit,250,
""",
    "trips": """\
Trip no,Date,Freight revenue,Trip cost
T1,2025-03-13,500,300
T2,2025-03-14,900,100
T3,2025-03-15,700,200
""",
    "contracts": """\
Contract,Region,Start date,Gross,Discount,Net,Status,Churn date
C1,East,2023-03-13,110,10,100,Active,
C2,East,2023-05-14,220,20,200,Churned,2024-02-15
C3,West,2023-07-15,330,30,300,Churned,2025-01-20
C4,West,2024-07-16,440,40,400,Active,
""",
    "adverts": """\
Date,Platform,Impressions,Clicks,Conversions,Spend,Revenue
2025-03-13,Search,1000,100,10,50.5,400.5
2025-03-14,Social,3000,60,3,30,90.5
2025-03-15,Search,1000,100,30,49.5,300.5
""",
    "projects": """\
Project,Client,Contract value,Budget cost,Cost to date,Billed to date,kWh
K1,Alder,1000,600,700,800,10
K2,Alder,2000,1500,900,500,20
K3,Birch,500,300,100,100,40
""",
    "energy": """\
Bill date,Site,kWh,Unit rate (p),Total ex VAT
2025-03-13,Mill,1000,20.5,230.5
2025-04-14,Mill,2000,20.5,435.5
2025-04-15,Wharf,500,21.5,132.5
""",
    "plan": """\
Month,Version,Line,Amount
2025-01,Actual,Revenue,110
2025-01,Budget,Revenue,100
2025-01,Actual,Rent,30
2025-01,Budget,Rent,20
2025-02,Actual,Revenue,70
2025-02,Budget,Revenue,100
2025-02,Actual,Rent,15
2025-02,Budget,Rent,20
""",
}
SURE = {
    "haulage_jobs": {
        "How much did we bill for sea freight?": 2500,
        "How many shipments were heavier than 1,500 kg?": 3,
        "What was the heaviest load?": 4000,
        "Which customer had the most late jobs?": "Birch",
        "What is the on-time rate?": 0.4,
        "What percentage of all jobs were on time?": 0.4,
        "What percentage of all jobs, by count, used SPRING?": 0.4,
        "How many kg did we move for Alder in March?": 5000,
        "How much did we make on Birch after fuel costs?": 700,
        "How many jobs were there between 2 and 9 March inclusive?": 2,
        "What margin did we make on Birch after fuel costs?": 0.7,
        "How many jobs lost money?": 1,
        "What proportion of our jobs go by sea?": 0.4,
        "Out of all the road jobs, how many were late?": 2,
        "Which mode type is most popular?": "Road",
        "How many jobs had a fuel cost higher than the amount billed?": 1,
        "How many jobs used a promo code?": 2,
        "How many jobs were on weekends?": 1,
        "On how many days did Ann Bell drive?": 3,
        "Who handled the most jobs?": "Ann Bell",
    },
    "repairs": {
        "How many jobs were completed late?": 1,
        "How many jobs have not been completed?": 1,
        "How many jobs were completed?": 3,
        "What is the average turnaround at Mill?": 7,
        "How many days late was W2?": 3,
        "How many minutes were spent at Wharf?": 105,
        "Was the parts cost more than 50% of the labour cost?": "no",
    },
    "grain_intake": {
        "How many tonnes of barley came in?": 25,
        "How much barley did Hill Farm deliver?": 20,
        "What is the VAT rate?": 0.2,
        "What is the rejection rate?": 0.2,
        "Which farmer has the most unpaid tickets?": "Oak Farm",
        "How many loads were more than nine tonnes?": 2,
    },
    "extract": {
        "What were export sales?": 900,
        "What were domestic sales?": 300,
        "What share of sales was export?": 0.75,
        "What was the average entry for Clear Glass?": 150,
        "Which customer bought the most?": "Nordic Imports",
    },
    "trips": {"What did we bill for trip T2?": 900},
    "contracts": {
        "What were net sales on active contracts?": 500,
        "How many contracts churned in 2024?": 1,
        "What was the average discount per active contract?": 25,
        "What was the total discount, counting churned contracts only?": 50,
        "Which region has lost the most to churn?": "West",
    },
    "adverts": {
        "What was the cost per click on Search?": 0.5,
        "What was the conversion rate on Search?": 0.2,
    },
    "projects": {
        "How much have we billed Alder?": 1300,
        "What have we spent on K2?": 900,
        "How many projects are over budget?": 1,
        "How many kWh did Alder use?": 30,
    },
    "energy": {"What was the highest bill?": 435.5},
    "plan": {
        "Did revenue hit budget in February?": "no",
        "Was rent within budget in January?": "no",
        "Did rent beat budget in February?": "yes",
        "By what percent did revenue beat or miss budget in January?": 0.1,
        "What percentage of budgeted revenue did we achieve?": 0.9,
        "Which month had the worst rent variance?": "January 2025",
        "Which month had the worst revenue variance?": "February 2025",
    },
}
UNSURE = [
    ("extract", "Which supplier billed us the most?", "Clear Glass"),
    ("haulage_jobs", "How much did we bill for road movers?", 1500),
    ("repairs", "What was the total cost at Mill?", 360),
]
REFUSED = [
    ("haulage_jobs", "How much did we bill for rail freight?"),
    ("haulage_jobs", "How much freight insurance did we pay?"),
    ("haulage_jobs", "How many shipments were damaged?"),
    ("haulage_jobs", "How many tonnes went by sea?"),
    ("haulage_jobs", "How many Alder complaints were there?"),
    ("haulage_jobs", "How many patients were there?"),
    ("repairs", "How many hours were spent at Wharf?"),
    ("plan", "Was there rent in January?"),
]


def ask(folder, name, question):
    (path := folder / f"{name}.csv").write_text(EXPORTS[name])
    return ltmm.ask(path, question)


@pytest.mark.parametrize(
    ("name", "question", "value"), [(name, *case) for name, cases in SURE.items() for case in cases.items()]
)
def test_a_question_is_answered_surely(tmp_path, name, question, value):
    answer = ask(tmp_path, name, question)
    assert answer.value == (value if isinstance(value, str) else pytest.approx(value))
    assert answer.confidence >= 0.5


@pytest.mark.parametrize(("name", "question", "value"), UNSURE)
def test_a_guess_is_unsure(tmp_path, name, question, value):
    answer = ask(tmp_path, name, question)
    assert answer.value == value and answer.confidence < 0.5


@pytest.mark.parametrize(("name", "question"), REFUSED)
def test_an_unknown_measure_filter_or_unit_is_refused(tmp_path, name, question):
    assert ask(tmp_path, name, question).value is None


def test_a_last_row_that_adds_up_the_others_is_no_record_whatever_its_name():
    rows = [("Mill", 10, 1), ("Wharf", 25, 2), ("Arcade", 40, 4), ("Estate", 75, 7)]
    [records] = ltmm.read_report(pd.DataFrame(rows, columns=["Property", "Rent", "Arrears"])).records
    assert records.frame["Property"].tolist() == ["Mill", "Wharf", "Arcade"]


def test_numbered_weeks_down_the_side_are_no_list(tmp_path):
    rows = [f"Wk {n},2025-10-{6 + 7 * n},{'Actual' if n < 3 else 'Forecast'},{10 * n},{n}" for n in (1, 2, 3)]
    (path := tmp_path / "cash.csv").write_text("\n".join(["Week,Week ending,Basis,Receipts,Payments", *rows]))
    assert not ltmm.read_report(path).records


def test_twelve_months_from_april_are_the_fiscal_year_that_a_question_names():
    days = pd.date_range("2024-04-01", "2025-03-31")
    payments = pd.DataFrame({"Date": days, "Supplier": "Alder", "Amount": 2.0})
    assert ltmm.ask(payments, "How much was spent in the 2024/25 financial year?").value == 2 * len(days)
