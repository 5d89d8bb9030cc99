"""Synthetic filings of two invented companies. Their statements add up, and their notes hold rival rows."""

from html import escape

from reportlab.pdfgen.canvas import Canvas

# Harbor's figures are in millions, for 2024, 2023, 2022 and 2021.
INCOME = """
Net sales | $5,000 | $4,000 | $3,200 | $2,500
Cost of sales | 3,000 | 2,520 | 2,080 | 1,700
Gross profit | 2,000 | 1,480 | 1,120 | 800
Research and development | 400 | 340 | 310 | 250
Selling, general and administrative | 600 | 540 | 490 | 380
Operating income | 1,000 | 600 | 320 | 170
Interest expense | (50) | (40) | (45) | (30)
Other income (expense), net | 10 | (20) | 5 | —
Income before income taxes | 960 | 540 | 280 | 140
Provision for income taxes | 192 | 135 | 56 | 28
Net income | $768 | $405 | $224 | $112
Earnings per share:
Basic | $3.92 | $2.03 | $1.12 | $0.56
Diluted | $3.84 | $1.98 | $1.09 | $0.54
Weighted-average shares outstanding:
Basic | 196 | 200 | 200 | 199
Diluted | 200 | 205 | 206 | 207
"""
BALANCE = """
Current assets:
Cash and cash equivalents | $900 | $610 | $480
Accounts receivable, net | 700 | 560 | 440
Inventories | 800 | 700 | 580
Total current assets | 2,400 | 1,870 | 1,500
Property, plant and equipment, net | 2,100 | 1,930 | 1,850
Goodwill | 1,500 | 1,400 | 1,350
Total assets | $6,000 | $5,200 | $4,700
Current liabilities:
Accounts payable | $650 | $550 | $470
Accrued liabilities | 430 | 370 | 330
Short-term debt | 120 | 180 | 100
Total current liabilities | 1,200 | 1,100 | 900
Long-term debt | 1,380 | 1,120 | 1,060
Total liabilities | 2,580 | 2,220 | 1,960
Total shareholders' equity | 3,420 | 2,980 | 2,740
Total liabilities and shareholders' equity | $6,000 | $5,200 | $4,700
"""
CASH_FLOW = """
Operating activities:
Net income | $768 | $405 | $224 | $112
Depreciation and amortization | 250 | 230 | 210 | 190
Changes in operating assets and liabilities:
Accounts receivable | (140) | (120) | (35) | (25)
Inventories | (100) | (120) | (44) | (37)
Accounts payable | 100 | 80 | 65 | 20
Net cash provided by operating activities | 878 | 475 | 420 | 260
Investing activities:
Purchases of property, plant and equipment | (420) | (310) | (260) | (215)
Net cash used in investing activities | (420) | (310) | (260) | (215)
Financing activities:
Proceeds from borrowings | 200 | 140 | 90 | 75
Dividends paid | (192) | (105) | (85) | (60)
Repurchases of common stock | (176) | (70) | (55) | (15)
Net cash used in financing activities | (168) | (35) | (50) | —
"""
SEGMENTS = """
Net sales:
Sensors | $2,750 | $2,400 | $2,000 | $1,650
Robotics | 1,500 | 900 | 640 | 410
Services | 750 | 700 | 560 | 440
Total net sales | $5,000 | $4,000 | $3,200 | $2,500
Operating income:
Sensors | $550 | $390 | $230 | $125
Robotics | 225 | 72 | 16 | 9
Services | 225 | 138 | 74 | 36
Total operating income | $1,000 | $600 | $320 | $170
"""
REGIONS = """
United States | $3,100 | $2,300 | $1,900 | $1,450
Europe | 1,250 | 1,020 | 830 | 690
Japan | 650 | 680 | 470 | 360
Total net sales | $5,000 | $4,000 | $3,200 | $2,500
"""
INVESTEE = """
Net sales | $310 | $290 | $275 | $240
Gross profit | 93 | 81 | 77 | 62
Net income | 31 | 26 | 22 | 18
"""
ACQUISITION = """
Inventories | $12
Property, plant and equipment | 33
Goodwill | 100
Total assets acquired | $145
"""
# As the filing for 2023 gave that year, before it was restated.
FIRST_REPORTED = {
    "2,520": "2,480",
    "1,480": "1,520",
    "1,000 | 600": "1,000 | 640",
    "960 | 540": "960 | 580",
    "$405": "$445",
}
QUARTER = """
Net sales | $1,300 | $1,040 | $3,600 | $2,900
Cost of sales | 767 | 650 | 2,170 | 1,830
Gross profit | 533 | 390 | 1,430 | 1,070
Operating expenses | 260 | 225 | 740 | 650
Operating income | 273 | 165 | 690 | 420
Provision for income taxes | 63 | 51 | 160 | 140
Net income | $210 | $114 | $530 | $280
"""
HALF = """
Net sales | $1,200 | $960 | $2,300 | $1,860
Cost of sales | 726 | 605 | 1,403 | 1,180
Gross profit | 474 | 355 | 897 | 680
Net income | $175 | $90 | $320 | $166
"""
# Juniper's are in thousands, and its fiscal year ends in January.
RETAIL_INCOME = """
Revenue | $820,000 | $800,000 | $750,000
Cost of goods sold | 574,000 | 568,000 | 540,000
Gross profit | 246,000 | 232,000 | 210,000
Selling, general and administrative expenses | 205,000 | 252,000 | 180,000
Operating income (loss) | 41,000 | (20,000) | 30,000
Income tax expense (benefit) | 11,000 | (5,000) | 7,500
Net income (loss) | $30,000 | $(15,000) | $22,500
"""
RETAIL_BALANCE = """
Cash and cash equivalents | $64,000 | $41,000
Merchandise inventories | 150,000 | 137,000
Total current assets | 214,000 | 178,000
Property and equipment, net | 196,000 | 202,000
Total assets | $410,000 | $380,000
Total current liabilities | $160,000 | $160,000
Total stockholders' equity | 250,000 | 220,000
"""
CONCEPTS = {
    "Net sales": "Revenues",
    "Cost of sales": "CostOfRevenue",
    "Gross profit": "GrossProfit",
    "Research and development": "ResearchAndDevelopmentExpense",
    "Operating income": "OperatingIncomeLoss",
    "Net income": "NetIncomeLoss",
}
HARBOR, JUNIPER = ("Harbor Instruments, Inc.", "HRBR"), ("Juniper Outfitters Corporation", "JNPO")
MILLIONS = "(in millions, except per share amounts)"


def rows_of(text, first=0, count=4):
    lines = [[cell.strip() for cell in line.split("|")] for line in text.strip().splitlines()]
    return [[name, *cells[first : first + count]] for name, *cells in lines]


def table(title, units, spans, columns, rows):
    width = len(columns) // len(spans)
    top = "".join(f'<th colspan="{width}">{span}</th>' for span in spans)
    head = f"<tr><th></th>{top}</tr><tr><th></th>{''.join(f'<th>{name}</th>' for name in columns)}</tr>"
    padded = (row + [""] * (len(columns) + 1 - len(row)) for row in rows)
    body = "\n".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in padded)
    return f"<h3>{title}</h3><p>{units}</p><table>{head}{body}</table>"


def filing(company, form, ended, *parts):
    name, ticker = company
    kind, period = ("ANNUAL", "fiscal year") if form == "10-K" else ("QUARTERLY", "quarterly period")
    return f"""<html><body>
<p>UNITED STATES SECURITIES AND EXCHANGE COMMISSION</p><h1>FORM {form}</h1>
<p>{kind} REPORT PURSUANT TO SECTION 13 OR 15(d) OF THE SECURITIES EXCHANGE ACT OF 1934</p>
<p>For the {period} ended {ended}</p>
<p><b>{escape(name)}</b></p><p>(Exact name of registrant as specified in its charter)</p>
<table><tr><td>Title of each class</td><td>Trading Symbol(s)</td>
<td>Name of each exchange on which registered</td></tr>
<tr><td>Common Stock</td><td>{ticker}</td><td>New York Stock Exchange</td></tr></table>
{"".join(parts)}</body></html>"""


def harbor_annual(year):
    first, years = 2024 - year, [year, year - 1, year - 2]

    def yearly(title, text, units=MILLIONS):
        for restated, reported in FIRST_REPORTED.items() if year == 2023 else ():
            text = text.replace(restated, reported)
        return table(title, units, ["Year Ended December 31,"], years, rows_of(text, first, 3))

    employees, advertising = {2024: ("12,400", 85), 2023: ("11,300", 72)}[year]
    acquired = table(
        "Note 4. Acquisition of Pelican Optics",
        "(in millions)",
        ["Fair value"],
        ["March 1, 2024"],
        rows_of(ACQUISITION),
    )
    return filing(
        HARBOR,
        "10-K",
        f"December 31, {year}",
        "<h2>Item 1. Business</h2><p>We make sensors and robots, and we compete with firms in China.</p>",
        f"<p>As of December 31, {year}, we had approximately {employees} employees.</p>",
        "<h2>Item 7. Management's Discussion and Analysis</h2>",
        # A rival stands before the statements, so that taking the first match is wrong.
        yearly("Summarized financial information of our equity method investee", INVESTEE, "(in millions)"),
        "<h2>Item 8. Financial Statements</h2>",
        yearly("CONSOLIDATED STATEMENTS OF INCOME", INCOME),
        table(
            "CONSOLIDATED BALANCE SHEETS",
            "(in millions)",
            ["December 31,"],
            years[:2],
            rows_of(BALANCE, first, 2),
        ),
        yearly("CONSOLIDATED STATEMENTS OF CASH FLOWS", CASH_FLOW, "(in millions)"),
        "<h2>Notes to Consolidated Financial Statements</h2><h3>Note 1. Accounting Policies</h3>",
        f"<p>Advertising expense was ${advertising} million in {year}.</p>",
        yearly("Note 2. Segment Information", SEGMENTS, "(in millions)"),
        yearly("Note 3. Net Sales by Geographic Area", REGIONS, "(in millions)"),
        acquired if year == 2024 else "",
    )


def harbor_quarterly(ended, so_far, text):
    spans = [f"{months} Months Ended {ended}," for months in ("Three", so_far)]
    title = "CONDENSED CONSOLIDATED STATEMENTS OF INCOME"
    return filing(
        HARBOR,
        "10-Q",
        f"{ended}, 2024",
        table(title, "(in millions)", spans, [2024, 2023] * 2, rows_of(text)),
    )


def juniper_annual():
    ends = ["January 31, 2025", "January 31, 2024", "January 31, 2023"]
    return filing(
        JUNIPER,
        "10-K",
        ends[0],
        "<p>Our fiscal year ends on January 31. Fiscal 2025 is the year ended January 31, 2025.</p>",
        table(
            "Consolidated Statements of Operations",
            "(in thousands)",
            ["Fiscal Year Ended"],
            ends,
            rows_of(RETAIL_INCOME),
        ),
        table("Consolidated Balance Sheets", "(in thousands)", ["As of"], ends[:2], rows_of(RETAIL_BALANCE)),
    )


def draw_pdf(path):
    """Harbor's 2024 statements, one to a page after the cover."""
    canvas = Canvas(str(path))
    cover = [
        "FORM 10-K",
        "For the fiscal year ended December 31, 2024",
        HARBOR[0],
        "(Exact name of registrant as specified in its charter)",
    ]
    for number, line in enumerate(cover):
        canvas.drawCentredString(300, 760 - 30 * number, line)
    for title, span, text, count in (
        ("CONSOLIDATED STATEMENTS OF INCOME", "Year Ended December 31,", INCOME, 3),
        ("CONSOLIDATED BALANCE SHEETS", "December 31,", BALANCE, 2),
        ("CONSOLIDATED STATEMENTS OF CASH FLOWS", "Year Ended December 31,", CASH_FLOW, 3),
    ):
        canvas.showPage()
        canvas.setFont("Helvetica-Bold", 11)
        canvas.drawCentredString(300, 780, title)
        canvas.setFont("Helvetica", 9)
        canvas.drawCentredString(300, 765, MILLIONS)
        canvas.drawCentredString(335 + 35 * count, 735, span)
        rows = [["", "2024", "2023", "2022"][: count + 1], *rows_of(text, 0, count)]
        for number, (name, *cells) in enumerate(rows):
            canvas.drawString(60, 720 - 14 * number, name)
            for column, cell in enumerate(cells):
                canvas.drawRightString(380 + 70 * column, 720 - 14 * number, cell)
    canvas.save()
