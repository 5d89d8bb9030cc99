"""Units, periods and context, on small invented filings."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ltmm import LtmmError, read_report
from ltmm.quantities.periods import Calendar, Period
from ltmm.quantities.units import Kind, Unit
from ltmm.reports.figures import Entity, Statement
from ltmm.reports.report import read_document

BREAK = '<hr style="page-break-after:always">'
PREFACE = "<p>We make soap.<p>Our figures follow.</p>"
QUARTERLY = f"<p>Quarterly report pursuant to law<p>For the quarterly period ended June 30, 2025{PREFACE}"
ANNUAL = f"<p>Annual report pursuant to Section 13<p>For the fiscal year ended December 31, 2025{PREFACE}"


def table(*rows):
    """Cells are parted by bars. `2*` before one spans two columns, and spaces before a name indent it."""

    def cell(text):
        span, _, content = text.partition("*") if text[1:2] == "*" else (1, "", text)
        indent = len(content) - len(content.lstrip())
        return f'<td colspan={span} style="padding-left:{5 * indent}pt">{content}'

    return f"<table>{''.join('<tr>' + ''.join(map(cell, row.split('|'))) for row in rows)}</table>"


def heading(text, size=10):
    return f'<div><span style="font-weight:700;font-size:{size}pt">{text}</span></div>'


@pytest.fixture
def read(tmp_path):
    def read(*parts, trust_tags=True):
        (tmp_path / "a.html").write_text("".join(parts), encoding="utf-8")
        return read_document(tmp_path / "a.html", trust_tags=trust_tags)

    return read


def periods(found):
    return [str(figure.period) for figure in found.figures]


def values(found):
    return [figure.value for figure in found.figures]


MILLIONS = "(In millions, except per share data)"


@pytest.mark.parametrize(
    ("caption", "row", "value", "kind"),
    [
        (MILLIONS, "Cash from operations|(20)", -20e6, Kind.MONEY),
        (MILLIONS, "Diluted earnings per share|$3.10", 3.1, Kind.PER_SHARE),
        (MILLIONS, "Dividends ($0.24 per share)|$50", 50e6, Kind.MONEY),
        (MILLIONS, "Shares used in computing earnings per share|100", 100e6, Kind.COUNT),
        (MILLIONS, "Shares repurchased|(70)", -70e6, Kind.MONEY),
        (MILLIONS, "Treasury stock, 385,810 shares|(70)", -70e6, Kind.MONEY),
        (MILLIONS, "Number of options|25,981,429", 25_981_429, Kind.COUNT),
        (MILLIONS, "Gross margin (%)|44.0", 0.44, Kind.PERCENT),
        (MILLIONS, "4.5 percent senior notes|105", 105e6, Kind.MONEY),
        (MILLIONS, "Change in margin|(72) bps", -0.0072, Kind.POINTS),
        (MILLIONS, "Current ratio|1.4", 1.4, Kind.RATIO),
        (MILLIONS, "Days sales outstanding|45", 45, Kind.DAYS),
        (MILLIONS, "Employees at year end|5,200", 5200, Kind.COUNT),
        (MILLIONS, "New store openings, net|12", 12, Kind.COUNT),
        (MILLIONS, "Number of stores|310", 310, Kind.COUNT),
        (MILLIONS, "Debt (in billions)|2", 2e9, Kind.MONEY),
        ("(In thousands, except share data)", "Weighted average shares|900", 900, Kind.COUNT),
        ("Shares in thousands, $ in millions", "Weighted average shares|900", 900e3, Kind.COUNT),
        ("Shares in thousands, $ in millions", "Rent|9", 9e6, Kind.MONEY),
        ("(Millions of dollars)", "Rent|9", 9e6, Kind.MONEY),
        ("in Mio. EUR", "Rent|2", 2e6, Kind.MONEY),
        ("USD '000", "Rent|2", 2e3, Kind.MONEY),
        ("Results", "Rent|2", 2, Kind.MONEY),
    ],
)
def test_a_tables_scale_reaches_only_money_and_shares(read, caption, row, value, kind):
    [found] = read(f"<p>{caption}</p>", table("|2024", "Sales|$500", "Costs|400", row)).tables
    assert (found.figures[-1].value, found.figures[-1].unit.kind) == (value, kind)


@pytest.mark.parametrize(
    "parts",
    [
        [table("|2024", "|£000", "Sales|1,500")],
        [table("($ in thousands)|2024", "Sales|1,500")],
        [table("|2024", "Sales|$1,500"), "<p>All amounts are in thousands."],
        [
            "<p>Amounts are in thousands unless otherwise stated.<p>Sales were:",
            table("|2024", "Sales|$1,500"),
        ],
        [
            table("(in thousands)|2024|2023", "Sales|1,234|1,111"),
            "<p>By region:",
            table("|2024|2023", "Total|1,234|1,111", "North|1,500|900"),
        ],
    ],
)
def test_places_where_a_scale_is_stated(read, parts):
    assert 1.5e6 in values(read(*parts).tables[-1])


def test_tables_of_counts_and_salaries_borrow_no_scale(read):
    document = read(
        "<p>Amounts are in millions unless otherwise stated.</p>",
        heading("Income Statement") + table("(in millions)|2024", "Sales|$500"),
        heading("Staff") + table("|2024", "London|120"),
        "<p>We paid:" + table("|2024", "Chief executive|$950,000"),
    )
    assert list(map(values, document.tables)) == [[500e6], [120], [950_000]]


def test_a_percent_sign_holds_for_the_rows_that_follow_it(read):
    rows = ["Sales|$500|$400", "Costs|300|250", "Tax rates:", "Statutory|21.0%|21.0", "State|1.5|2.0"]
    [found] = read(table("(in millions)|2024|2023", *rows)).tables
    assert values(found)[4:] == [0.21, 0.21, 0.015, 0.02]


def test_stores_are_money_where_they_add_up_to_money(read):
    [found] = read(table("(in millions)|2024", "Online|$3", "Stores|4", "Total|$7", "Stores|310")).tables
    assert values(found) == [3e6, 4e6, 7e6, 310]


def test_a_percent_sign_does_not_reach_the_amounts_below_it(read):
    [found] = read(table("|2024", "Growth|5%", "Sales|800", "Rent|40")).tables
    assert values(found) == [0.05, 800, 40]


def test_a_change_with_more_decimals_than_its_amounts_is_in_percent(read):
    [found] = read(table("(in millions)|2024|2023|’24 vs. ’23", "Sales|$110|$100|10.0")).tables
    assert values(found) == [110e6, 100e6, 0.1]


def test_a_price_column_needs_no_cents(read):
    [found] = read(table("(in millions)|Shares|Weighted average exercise price", "Granted|2|$75")).tables
    assert values(found) == [2e6, 75]


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (
            [
                table(
                    "|2*Three Months Ended June 30,|Six Months Ended June 30,",
                    "|2025|2024|2025",
                    "Sales|3|2|5",
                )
            ],
            ["Q2 FY2025", "Q2 FY2024", "H1 FY2025"],
        ),
        (
            [QUARTERLY, table("|Three Months|Year-to-date", "|2025|2025", "Sales|3|5")],
            ["Q2 FY2025", "H1 FY2025"],
        ),
        (
            [QUARTERLY, "<p>For the six months ended June 30:", table("|2025|2024", "Sales|3|2")],
            ["H1 FY2025", "H1 FY2024"],
        ),
        ([QUARTERLY, "<p>Sales were:", table("|2025|2024", "Sales|3|2")], ["None", "None"]),
        (["<p>Results for 2024", table("|Q1|Q2", "Sales|3|2")], ["Q1 FY2024", "Q2 FY2024"]),
        ([heading("Balance Sheet"), table("|2024", "Cash|3")], ["end of FY2024"]),
        ([table("|2025|2024|% change", "Sales|3|2|50%")], ["FY2025", "FY2024", "FY2025"]),
        ([table("|2025|2024|Change vs. 2024", "Sales|3|2|50%")], ["FY2025", "FY2024", "FY2025"]),
        (
            [table("|2025|% of sales|2024|% of sales|Growth", "Rent|3|9%|2|8%|50%")],
            ["FY2025"] * 2 + ["FY2024"] * 2 + ["FY2025"],
        ),
        ([table("|2025|Prior year|Plan to date", "Rent|3|2|9")], ["FY2025", "FY2024", "None"]),
        (["<p>At March 31, 2025 and June 30, 2025:", table("|Total", "Bonds|3")], ["None"]),
        ([table("|June 30, 2025|Level 1|Level 2", "Bonds|3|2|1")], ["end of Q2 FY2025"] * 3),
        (
            [table("|Total", "Balance at December 31, 2024|5", "Profit|2", "Balance at June 30, 2025|7")],
            ["end of FY2024", "H1 FY2025", "end of Q2 FY2025"],
        ),
        (
            [table("|2025", "Beginning balance|5", "Profit|2", "Balance at December 31|7")],
            ["end of FY2024", "FY2025", "end of FY2025"],
        ),
        (
            [table("|December 31, 2024|Additions|June 30, 2025", "Goodwill|5|2|7")],
            ["end of FY2024", "H1 FY2025", "end of Q2 FY2025"],
        ),
        (
            [
                table(
                    "|North|South",
                    "Year ended December 31, 2025",
                    "Sales|1|2",
                    "Year ended December 31, 2024",
                    "Sales|3|4",
                )
            ],
            ["FY2025", "FY2025", "FY2024", "FY2024"],
        ),
        ([table("||Sales", "Soap|2025|3", "|2024|2")], ["FY2025", "FY2024"]),
        ([ANNUAL, table("|Leases", "2026|3", "2027|2", "Total|5")], ["FY2026", "FY2027", "end of FY2025"]),
        ([ANNUAL, table("|2025|2024", "Notes due 2030|3|2", "May 2031|5|4")], ["FY2025", "FY2024"] * 2),
        ([ANNUAL, table("|Fair value", "Goodwill|3")], ["None"]),
    ],
)
def test_periods_of_tables(read, parts, expected):
    assert [period for found in read(*parts).tables for period in periods(found)] == expected


def test_qualifiers_are_what_a_header_says_besides_period_and_unit(read):
    header = (
        "|North 2024|2024 (restated)|Budget 2025 (in millions)|2025E|2025 vs. 2024|Year ended June 30, 2024"
    )
    [found] = read(table(header, "Sales|1|2|3|4|5|6")).tables
    expected = [("North",), ("restated",), ("Budget",), ("Estimate",), ("Change",), ()]
    assert [figure.qualifiers for figure in found.figures] == expected


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            [
                "Assets",
                "Current assets:",
                "Cash|1",
                "Stock|2",
                "Total current assets|3",
                "Land|4",
                "Total assets|7",
            ],
            [
                *("Assets > Current assets > Cash", "Assets > Current assets > Stock"),
                *(
                    "Assets > Current assets > Total current assets =",
                    "Assets > Land",
                    "Assets > Total assets =",
                ),
            ],
        ),
        (
            ["Soap", "U.S.|1", "Abroad|2", "Worldwide|3", "Tea", "U.S.|8"],
            ["Soap > U.S.", "Soap > Abroad", "Soap > Worldwide =", "Tea > U.S."],
        ),
        (
            ["Europe|5", " France|2", " Spain|3", "Asia|6", "Total|11"],
            ["Europe", "Europe > France", "Europe > Spain", "Asia", "Total ="],
        ),
        (["Sales|9", " Costs|4", " Rent|2", "Profit|3"], ["Sales", "Costs", "Rent", "Profit ="]),
        (
            ["Sales:", " Soap|1", " Tea|2", "Total goods sales|3", "Repairs|4", "Total sales|7", "Rent|9"],
            [
                *("Sales > Soap", "Sales > Tea", "Sales > Total goods sales =", "Sales > Repairs"),
                *("Sales > Total sales =", "Rent"),
            ],
        ),
        (["Commitments and contingencies (Note 4)", "Capital (Note 5)|9"], ["Capital"]),
    ],
)
def test_headings_and_totals_of_rows(read, rows, expected):
    [found] = read(table("|2024", *rows)).tables
    assert [" > ".join([*row.headings, row.name]) + " =" * row.is_total for row in found.rows] == expected


def test_a_table_goes_on_after_a_page_break(read):
    first = table("|2025|2024", "Cash|$12|$9")
    document = read(
        heading("Balance Sheets"), "<p>(in thousands)", first, "<p>41", BREAK, table("Debt|23|25")
    )
    rest = document.tables[1]
    assert (rest.title, rest.statement, rest.page) == ("Balance Sheets", Statement.BALANCE_SHEET, 2)
    assert (rest.figures[1].unit, periods(rest)[1]) == (Unit(Kind.MONEY, "$", 1000), "end of FY2024")


def test_a_heading_replaces_its_like_and_running_headers_are_dropped(read):
    names = ["Soap", "Tea", "Rice", "Salt"]
    top = "<p>Table of Contents</p>" + heading("Brindle Inc. Annual Report", 8)
    pages = [
        f"{top}{heading(name)}<p>{name} grew.{table('|2024', 'Sales|5')}<p>{n}{BREAK}"
        for n, name in enumerate(names)
    ]
    document = read(heading("Segments", 14), *pages)
    assert [found.headings for found in document.tables] == [("Segments", name) for name in names]
    assert {sentence.text for sentence in document.sentences} == {
        "Segments",
        *names,
        *(f"{name} grew." for name in names),
    }


def test_only_the_companys_own_statements_are_marked(read):
    body = table("|2024", "Sales|$5")
    titles = [
        "Consolidated Statements of Operations",
        "Consolidated Balance Sheets",
        "Statements of Cash Flows",
    ]
    others = [
        "Summarized Balance Sheet",
        "Cash Flows",
        "Note 3",
        "Note 4",
        "Note 5",
        "Condensed Balance Sheets",
    ]
    document = read(*(heading(title) + body for title in titles + others))
    own = [Statement.INCOME, Statement.BALANCE_SHEET, Statement.CASH_FLOW]
    assert [found.statement for found in document.tables] == own + [None] * len(others)


@pytest.mark.parametrize(
    ("opening", "entity"),
    [
        (
            "<p>Brindle Works<p>(Exact name of registrant as specified in its charter)</p>"
            + table("Class|Symbol|Exchange", "Common Stock|BRW|New York Stock Exchange"),
            Entity("Brindle Works", ("BRW",)),
        ),
        ("<p>OSLO - Brindle Works, Inc. (NASDAQ: BRW) grew.", Entity("Brindle Works, Inc.", ("BRW",))),
        ("<p>Sales rose.", Entity()),
    ],
)
def test_entity(read, opening, entity):
    assert read(opening).entity == entity


@pytest.mark.parametrize(("year", "named_by_start"), [(2024, True), (2025, False)])
def test_a_year_that_ends_in_january_has_the_name_that_its_company_gives_it(read, year, named_by_start):
    cover = ANNUAL.replace("December 31", "February 2")
    document = read(cover, f"<p>Fiscal {year} beat fiscal {year - 1}.", table("|February 2, 2025", "Cash|5"))
    assert (document.calendar, document.period) == (Calendar(1, named_by_start), Period(year))
    assert periods(document.tables[0]) == [f"end of FY{year}"]


def test_a_quarterly_report_shows_its_calendar_by_its_year_to_date(read):
    document = read(QUARTERLY, table("|Nine months ended June 30, 2025", "Sales|5"))
    assert (document.calendar, document.period) == (Calendar(9), Period(2025, 9, 3))


def test_a_reports_period_is_not_a_forecast(read):
    assert read(table("|2023|2024|Budget 2025|2026E", "Sales|1|2|3|4")).period == Period(2024)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rent was $9.2 billion in 2025, $9.6 billion in 2024.", [(9.2e9, "FY2025"), (9.6e9, "FY2024")]),
        ("Rent was $3 and $2 for 2024 and 2023, respectively.", [(3, "FY2024"), (2, "FY2023")]),
        (
            "Rent was $3 and $5 for the three and six months ended June 30, 2023, respectively.",
            [(3, "Q2 FY2023"), (5, "H1 FY2023")],
        ),
        (
            "Rent was $3 for the three months and $5 for the six months ended June 30, 2023.",
            [(3, "Q2 FY2023"), (5, "H1 FY2023")],
        ),
        ("As of December 31, 2025, we had 6,453 employees (see Note 4).", [(6453, "end of FY2025")]),
        ("In 2025, rent rose 5% from 2024.", [(0.05, "FY2025")]),
        ("In 2025, rent was $3, compared with $2 a year earlier.", [(3, "FY2025"), (2, "None")]),
        ("We expect $1.2 to $1.5 billion.", [(1.2e9, "None"), (1.5e9, "None")]),
        ("Margin rose 120 basis points.", [(0.012, "None")]),
        ("We issued $5 million of notes due 2030.", [(5e6, "None")]),
        ("Rent was €1.500 million, or 12,5% of sales.", [(1.5e9, "None"), (0.125, "None")]),
    ],
)
def test_figures_of_sentences(text, expected):
    [sentence] = read_report(text=text).documents[0].sentences
    assert list(zip(values(sentence), periods(sentence), strict=True)) == expected


def test_kinds_in_a_sentence():
    [sentence] = (
        read_report(text="We paid $0.99 per share, or $4 million, to 120 holders in 30 days.")
        .documents[0]
        .items
    )
    kinds = [Kind.PER_SHARE, Kind.MONEY, Kind.COUNT, Kind.DAYS]
    assert [figure.unit.kind for figure in sentence.figures] == kinds


def test_a_footnote_has_its_tables_scale(read):
    document = read(
        table("(in thousands)|2024", "Sales|$500"), "<p>(1) Of which $38 is rent.<p>A seat costs $40."
    )
    assert list(map(values, document.sentences)) == [[38_000], [40]]


def test_bullets_in_a_table_are_sentences(read):
    document = read(table("•|Rent was $5.", "•|Pay was $7."))
    assert list(map(values, document.items)) == [[5], [7]]


TAGS = """<div style="display:none"><ix:header><xbrli:context id="q"><xbrli:segment><xbrldi:explicitMember>
x:SoapMember</xbrldi:explicitMember></xbrli:segment><xbrli:startDate>2025-04-01</xbrli:startDate>
<xbrli:endDate>2025-06-30</xbrli:endDate></xbrli:context>
<xbrli:unit id="u"><xbrli:measure>iso4217:EUR</xbrli:measure></xbrli:unit></ix:header></div>"""


def tagged(number):
    return f'<ix:nonFraction name="x:Loss" contextRef="q" unitRef="u" scale="3">{number}</ix:nonFraction>'


def test_tags_overrule_the_page_and_lend_to_their_column(read):
    document = read(
        TAGS, table("|Soap", f"Loss|({tagged(12)})", "Rent|5"), f"<p>It was. We lost {tagged(7)} in all."
    )
    figures = document.tables[0].figures + document.sentences[-1].figures
    assert [figure.value for figure in figures] == [-12_000, 5000, 7000]
    assert {(figure.unit, figure.period) for figure in figures} == {
        (Unit(Kind.MONEY, "€", 1000), Period(2025, 6, 3))
    }
    assert (figures[0].tag.concept, figures[0].tag.members) == ("x:Loss", ("x:SoapMember",))


def test_tags_can_be_attached_without_being_used(read):
    [figure] = read(TAGS, table("|Soap", f"Loss|{tagged(12)}"), trust_tags=False).tables[0].figures
    assert (figure.value, figure.period, figure.tag.value) == (12, None, 12_000)


CELLS = [
    *("", "", "5", "$1,200", "(3)", "4.25", "7%", "—", "$", "2024", "2023", "Q1", "Total", "Sales", "Costs:"),
    *("June 30, 2024", "Balance at January 1", "(in millions)", "Change", "Six months", "Year", "n/a", "YTD"),
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=5), min_size=1, max_size=8))
def test_any_grid_gives_figures_that_know_their_place_or_a_clear_error(rows):
    try:
        report = read_report(text="\n".join(map("\t".join, rows)))
    except LtmmError:
        return
    for found in report.tables:
        assert all(len(row.figures) == len(found.header) - 1 for row in found.rows)
        for figure in found.figures:
            row, column = figure.position
            assert found.rows[row].figures[column] is figure
            assert math.isfinite(figure.value)


@pytest.mark.parametrize(
    ("caption", "header", "last_month"),
    [
        ("", "|June 30, 2019|June 30, 2018", 6),
        ("", "|April 26, 2019|April 27, 2018", 4),
        ("", "|February 2, 2019|February 3, 2018", 1),
        ("Land was as follows as of March 31:", "|2019|2018", 3),
        ("", "|June 30, 2019|December 31, 2018", 12),
        ("", "Three months ended|June 30, 2019|June 30, 2018", 12),
        ("It was sold on March 31, 2020.<p>Land was as follows:", "|2019|2018", 12),
    ],
)
def test_balances_of_one_date_in_two_years_show_the_year_end(read, caption, header, last_month):
    assert read(f"<p>{caption}</p>", table(header, "Land|$5|$4")).calendar.last_month == last_month


@pytest.mark.parametrize(
    ("header", "scale"),
    [
        (["|2019 €m|2018 €m"], 1e6),
        (["|2019|2 0 1 8", "|U.S. $ in thousands|"], 1e3),
        (["|2019|2018", "|RMB’Million|RMB’Million"], 1e6),
        (["|2019|2018", "||(inthousands)"], 1e3),
    ],
)
def test_headers_with_units_in_unusual_forms(read, header, scale):
    (found,) = read(table(*header, "Fees|5|4")).tables
    assert (values(found), periods(found)) == ([5 * scale, 4 * scale], ["FY2019", "FY2018"])


def test_amounts_under_the_word_quarter_are_no_row_names(read):
    (found,) = read(
        table("|2*Fiscal 2019", "|First|Second", "|Quarter|Quarter", "Sales|$4,888|$6,037")
    ).tables
    assert (values(found), periods(found)) == ([4888, 6037], ["Q1 FY2019", "Q2 FY2019"])


def test_names_lose_the_numbers_of_footnotes_and_their_dot_leaders(read):
    names = ["Order intake1", "Costs2 (net)", "Windows7", "Region1", "Region2", "Sales . ."]
    rows = table("|2019|2018", *(f"{name}|5|4" for name in names))
    (found,) = read(rows, "<p>Notes: 1 Orders are firm.<p>2. Before tax.").tables
    assert [row.name for row in found.rows] == ["Order intake", "Costs (net)", *names[2:5], "Sales"]


def test_one_mistyped_decimal_mark_costs_only_its_cell(read):
    document = read(table("|2019|2018", "Opening|3,104,563|2,682,738", "Closing|2.978,478|1,721,269"))
    assert values(document.tables[0]) == [3_104_563, 2_682_738, 1_721_269]
    assert "2.978,478 was left out" in document.problems[0]


@pytest.mark.parametrize(
    ("sentence", "scale"),
    [("Fees rose from $57.8 million to $73.3 million.", 1e3), ("A fine was $73 million.", 1)],
)
def test_a_table_has_the_scale_at_which_the_text_repeats_it(read, sentence, scale):
    (found,) = read(table("|2019|2018", "Fees|$73,260|$57,768"), f"<p>{sentence}").tables
    assert values(found) == [73_260 * scale, 57_768 * scale]


def test_the_units_of_a_group_of_columns_are_not_the_others(read):
    rows = ["|||2*Variance due to", "|2025|2024|Volume|Price", "|||2*(in billions)"]
    general = "<p>Amounts are in millions unless otherwise stated.</p>"
    (found,) = read(general, table(*rows, "Sales|$5,949|$5,420|$0.2|$0.3")).tables
    assert values(found) == [5949e6, 5420e6, 0.2e9, 0.3e9]


def test_a_table_in_units_borrows_no_scale(read):
    general = "<p>Amounts are in millions unless otherwise stated.</p>"
    rows = ["Sales in units, except where noted|2025|2024", "Engines|1,570|1,136", "Spare parts|$36|$27"]
    engines, _, parts, _ = read(general, table(*rows)).tables[0].figures
    assert (engines.value, engines.unit, parts.value) == (1570, Unit(Kind.COUNT), 36e6)


@pytest.mark.parametrize(
    ("header", "years"),
    [
        ("|2016|Percent change|2015|Percent change|2014", [2016, 2016, 2015, 2015, 2014]),
        ("|2016|2015|Difference|%|Rate", [2016, 2015, 2016, 2016, None]),
    ],
)
def test_a_change_is_of_the_later_period(read, header, years):
    (found,) = read(table(header, "Sales|5|6|7|8|9")).tables
    assert [figure.period and figure.period.year for figure in found.figures] == years


def test_a_year_does_not_spread_over_a_column_with_its_own_header(read):
    (found,) = read(table("|2023|2022|", "|||Effective rate", "Notes|$500|$400|3.1%")).tables
    assert found.header[1:] == ["2023", "2022", "Effective rate"]


def test_columns_are_cited_without_their_units(read):
    (found,) = read(table("|2025|2024", "|2*(Dollars in millions)", "|(Unaudited)|", "Sales|$5|$4")).tables
    assert found.column_names == ["2025", "2024"]


def test_the_title_of_a_note_is_a_heading_in_any_style(read):
    rows = table("|2025|2024", "Metal|5|4")
    document = read(
        heading("Contracts"), "<p>Note 7 — Inventories</p>", rows, "<p>Note 8 has more:</p>", rows
    )
    assert [found.title for found in document.tables] == ["Note 7 — Inventories"] * 2


def test_a_dotted_abbreviation_in_lower_case_ends_no_sentence(read):
    assert len(read("<p>We held u.s. Treasuries of $5 million.").sentences) == 1


@pytest.mark.parametrize(
    ("sentence", "years"),
    [
        ("The exposure at 31 December 2019 was £59m (2018: £56m).", [2019, 2018]),
        (
            "Fees were £5m (2018: £4m; 2017: £3m) and rent was £2m (2018: £1m).",
            [2019, 2018, 2017, 2019, 2018],
        ),
    ],
)
def test_a_year_in_brackets_dates_only_the_comparative(read, sentence, years):
    assert [figure.period.year for figure in read(f"<p>{sentence}").sentences[0].figures] == years


def test_earnings_keep_their_scale_in_a_row_named_after_the_amount_per_share(read):
    rows = "|Net income|Shares|Per share", "Basic EPS|$502|829.4|$0.61", "Diluted EPS|$502|830.8|$0.60"
    [found] = read(f"<p>{MILLIONS}</p>", table(*rows)).tables
    assert (found.figures[0].value, found.figures[2].value) == (502e6, 0.61)
