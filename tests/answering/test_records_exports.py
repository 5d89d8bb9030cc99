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
    "placements": """\
Placements register. USD ex GST

Ref,Start date,Client,Sector,Desk,Base salary,Fee %,Fee,Days to fill
P101,2025-01-13,Alder,Retail,Technology,100000,20%,20000,30
P102,2025-03-14,Birch,Mining,Technology,80000,25%,20000,50
P103,2025-03-17,Cedar,Retail,Legal,50000,20%,10000,70
P104,2025-04-18,Alder,Retail,Legal,60000,10%,6000,60
""",
    "box_office": """\
Date,Production,Slot,Capacity,Paid tickets,Box office ($)
2025-03-13,Tides,Matinee,100,40,400
2025-03-13,Tides,Evening,100,80,1400
2025-03-14,Embers,Evening,200,100,1500
""",
    "timesheet": """\
Entry,Date,Consultant,Client,Hours,Billable,Value ($),Receipt attached
E101,2025-03-13,Ann Bell,Alder,6,Yes,600,Y
E102,2025-03-14,Ann Bell,Birch,2,No,0,N
E103,2025-03-17,Cy Dunn,Birch,5,Yes,700,Y
""",
    "sales_ledger": """\
Doc no,Date,Doc type,Customer,Product,Net,VAT,Gross
S101,2025-03-13,Invoice,Alder,Milk,100,20,120
S102,2025-03-14,Invoice,Birch,Eggs,200,40,240
S103,2025-03-15,Invoice,Birch,Rice,400,80,480
S104,2025-03-16,Invoice,Alder,Rice,800,160,960
C105,2025-03-17,Credit note,Alder,Milk,-10,-2,-12
""",
    "tills": """\
Date,Store,Transactions,Net sales,Labour hours,Labour cost
2025-05-13,Mill,10,200.5,4,50.5
2025-05-19,Mill,30,399.5,6,69.5
2025-05-20,Wharf,20,100.5,5,70.5
2025-05-26,Wharf,20,300,5,80
""",
    "lessons": """\
Lesson,Date,Student,Fee,Paid?
L101,2025-03-13,Ann Bell,40,Yes
L102,2025-03-14,Ann Bell,50,No
L103,2025-03-15,Cy Dunn,60,No
""",
    "coded": """\
Date,GL code,Vendor,Amount
2025-03-13,6210,Alder,10
2025-03-14,6220,Alder,20
2025-03-15,6230,Birch,40
2025-03-16,6310,Birch,80
""",
    "by_year": """\
Customer,Segment,FY24 Sales,FY25 Sales,Credit limit
Alder,Retail,100,150,50
Birch,Retail,200,180,60
Cedar,Trade,400,440,70
""",
    "categories": """\
"Category results, H1 2025. Stock as at 28 June 2025"

Category,Net sales $k,COGS $k,Stock at cost $k
Coats,100,40,25
Hats,200,120,30
Boots,300,150,35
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
        "How much have we billed since the start of April?": 1900,
        "How much had we billed to the end of April?": 2400,
        "How much did we bill in the last three weeks of April?": 300,
        "How much do we bill Cedar a month?": 1600 / 3,
        "What proportion of our jobs go by sea?": 0.4,
        "Out of all the road jobs, how many were late?": 2,
        "Which mode type is most popular?": "Road",
        "How many jobs had a fuel cost higher than the amount billed?": 1,
        "How many jobs used a promo code?": 2,
        "How many jobs were on weekends?": 1,
        "On how many days did Ann Bell drive?": 3,
        "Who handled the most jobs?": "Ann Bell",
        "How many tonnes went by sea?": 6.5,
        "What was the rate per kg for Cedar?": 0.64,
        "What was the weight of job J102?": 4000,
        "What was the total weight we moved for Birch?": 2500,
    },
    "repairs": {
        "How many jobs were completed late?": 1,
        "How many jobs have not been completed?": 1,
        "How many jobs were completed?": 3,
        "What is the average turnaround at Mill?": 7,
        "How many days late was W2?": 3,
        "How many minutes were spent at Wharf?": 105,
        "How many hours were spent at Wharf?": 1.75,
        "Was the parts cost more than 50% of the labour cost?": "no",
    },
    "grain_intake": {
        "How many tonnes of barley came in?": 25,
        "How much barley did Hill Farm deliver?": 20,
        "What is the VAT rate?": 0.2,
        "How much of the net for barley is still unpaid?": 3600,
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
    "placements": {
        "What did we bill in March?": 30000,
        "How many placements started in March?": 2,
        "How long did P103 take to fill?": 70,
        "What is the time to fill for the Technology team?": 40,
        "Which desk is slowest to fill?": "Legal",
        "Which desk fills roles fastest?": "Technology",
        "How many roles were filled within 50 days?": 2,
        "What were fees from Alder, ex GST?": 26000,
        "What rate did we charge on P102?": 0.25,
        "Which client type paid the most fees?": "Retail",
        "By value, what share of fees is from Birch?": 20 / 56,
    },
    "box_office": {
        "How many tickets did we sell for evening shows?": 180,
        "How many matinees were there?": 1,
        "What was the average ticket price for Tides?": 15,
        "What percentage of capacity did we sell for Embers?": 0.5,
        "Which production had the highest occupancy?": "Tides",
    },
    "timesheet": {
        "What is Ann's utilisation?": 0.75,
        "Who put in the most hours?": "Ann Bell",
        "How many people worked on Birch?": 2,
        "What was the effective hourly rate on Birch?": 100,
        "How many entries are missing a receipt?": 1,
    },
    "sales_ledger": {
        "How many credit notes were raised against Alder?": 1,
        "What were total sales inc VAT?": 1788,
        "Net sales of eggs plus rice plus milk to Birch?": 600,
        "Which customer bought the most in dollar terms?": "Alder",
        "What is the gap in net sales between our best and worst customer?": 290,
        "Did any customer have net sales over 850?": "yes",
        "Did any customer have net sales over 900?": "no",
        "How many times bigger are net sales of rice than eggs?": 6,
        "What were net sales in the first half of March?": 700,
        "What were net sales in the second half of March?": 790,
        "What were net sales up to and including 14 March?": 300,
        "How far ahead of Birch is Alder on net sales?": 290,
    },
    "tills": {
        "What is the average transaction value at Mill?": 15,
        "Average spend per transaction at Mill?": 15,
        "What is the hourly labour cost at Mill?": 12,
        "Labour as a percent of net sales at Mill?": 0.2,
        "What were net sales in the week commencing 19 May?": 500,
        "What were net sales in the week ending 19 May?": 600,
    },
    "lessons": {"How much does Ann owe?": 50},
    "coded": {"What did we spend on 6210 to 6230?": 70},
    "by_year": {
        "What were Retail sales in FY24?": 300,
        "What were Retail sales?": 330,
        "By what percent did Retail sales grow from FY24 to FY25?": 0.1,
        "What is the total credit limit for Retail?": 110,
    },
    "categories": {
        "What is the gross margin on coats?": 0.6,
        "How many categories had net sales over $150,000 in H1 2025?": 2,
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
    ("placements", "What were tech fees?", 40000),
    ("sales_ledger", "Net sales of staples, eggs plus rice, to Birch?", 600),
    ("extract", "Which supplier billed us the most?", "Clear Glass"),
    ("haulage_jobs", "How much did we bill for road movers?", 1500),
    ("repairs", "What was the total cost at Mill?", 360),
]
REFUSED = [
    ("sales_ledger", "Which customer type is the biggest?"),
    ("haulage_jobs", "How much did billing change from March to the end of May?"),
    ("placements", "What were salaries in March?"),
    ("placements", "How many Legal teams are there?"),
    ("categories", "How many categories had net sales over $150,000 in 2024?"),
    ("haulage_jobs", "How much did we bill for rail freight?"),
    ("haulage_jobs", "How much freight insurance did we pay?"),
    ("haulage_jobs", "How many shipments were damaged?"),
    ("haulage_jobs", "How many litres went by sea?"),
    ("haulage_jobs", "How many Alder complaints were there?"),
    ("haulage_jobs", "How many patients were there?"),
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


def test_headers_that_repeat_under_bands_are_no_list(tmp_path):
    rows = [f"Site {n},2025-10-1{n},{10 * n},{n},{20 * n},{2 * n}" for n in (1, 2, 3)]
    (path := tmp_path / "trade.csv").write_text("\n".join(["Site,Date,Shop,,Web,", ",,TY,LY,TY,LY", *rows]))
    assert not any("TY" in one.frame for one in ltmm.read_report(path).records)


def test_twelve_months_from_april_are_the_fiscal_year_that_a_question_names():
    days = pd.date_range("2024-04-01", "2025-03-31")
    payments = pd.DataFrame({"Date": days, "Supplier": "Alder", "Amount": 2.0})
    assert ltmm.ask(payments, "How much was spent in the 2024/25 financial year?").value == 2 * len(days)
