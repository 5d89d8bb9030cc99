"""Which headings a table stands under."""

import pytest

TABLE = "<table><tr><td><td>2024<td>2023<tr><td>Sales<td>$15<td>$12</table>"
TEXT = "<p>Trade was steady.</p>"


def bold(text, size=10):
    return f'<p><b style="font-size:{size}pt">{text}</b></p>'


def italic(text):
    return f"<p><i>{text}</i></p>"


def run_in(name, text="Trade was steady."):
    return f"<p><b>{name}</b> {text}</p>"


@pytest.fixture
def tables(read):
    return lambda *parts: read("a.html", "".join(parts)).tables


@pytest.fixture
def titles(tables):
    return lambda *parts: [table.title for table in tables(*parts)]


def test_a_heading_may_run_into_its_paragraph(titles):
    found = titles(
        bold("Review"), TEXT, run_in("Soap."), TABLE, run_in("Candles –"), TABLE, bold("Debt"), TABLE
    )
    assert found == ["Review: Soap", "Review: Candles", "Debt"]


def test_one_in_capitals_opens_a_section(titles):
    section = run_in("Outlook.") + TABLE
    found = titles(run_in("SOAP – to be sold."), section, run_in("CANDLES."), section)
    assert found == ["SOAP: Outlook", "CANDLES: Outlook"]


@pytest.mark.parametrize(
    "paragraph",
    [run_in("Soap", "sold well."), run_in("Note:"), "<p>We sell <b>Soap.</b> It sold well.</p>"],
)
def test_other_emphasis_is_no_heading(titles, paragraph):
    assert titles(bold("Review"), TEXT, paragraph, TABLE) == ["Review"]


def test_the_last_of_a_list_of_terms_heads_only_its_paragraph(titles):
    assert titles(bold("Policies"), run_in("Rent."), run_in("Postage."), TEXT, TABLE) == ["Policies"]


def test_a_table_with_its_own_title_is_not_of_a_paragraph_with_its_own_amounts(titles):
    table = TABLE.replace("<td>", "<td>RESULTS", 1)
    assert titles(bold("Review"), run_in("Orders.", "They came to $9 million."), table) == ["Review"]


@pytest.mark.parametrize("segment", [bold, italic])
def test_a_heading_that_recurs_stands_under_each_segment(tables, segment):
    names = ["Soap", "Candles", "Polish"]
    found = tables(
        bold("Segments"), TEXT, *(segment(name) + TEXT + bold("Results") + TABLE for name in names)
    )
    assert [table.title for table in found] == [f"{name}: Results" for name in names]
    assert [table.headings[-2:] for table in found] == [(name, "Results") for name in names]


def test_a_name_that_comes_twice_by_chance_keeps_its_rank(titles):
    names = ["Sales", "Taxes", "Cash", "Estimates", "Taxes", "Risks"]
    assert titles(*(bold(name) + TEXT + TABLE for name in names)) == names


def test_a_table_of_all_the_segments_is_not_of_the_last(titles):
    segments = bold("Segments") + TEXT + italic("Soap") + TEXT + italic("Candles") + TEXT
    of_both = "<table><tr><td><td>2024<tr><td>Soap<td>$9<tr><td>Candles<td>6</table>"
    assert titles(segments, of_both, TEXT, TABLE) == ["Segments", "Segments"]
    assert titles(segments, TABLE) == ["Candles"]


def test_a_numbered_note_ends_the_one_before_and_outlasts_its_own_headings(tables):
    notes = [
        bold("Balance Sheets"),
        TABLE,
        italic("8. Loans"),
        TEXT,
        bold("9. Taxes"),
        TEXT,
        bold("Rates"),
        TABLE,
    ]
    assert tables(*notes)[1].headings == ("9. Taxes", "Rates")


@pytest.mark.parametrize("stale", [bold("Small print", 8), bold("Documents Incorporated by Reference", 14)])
def test_a_smaller_heading_and_a_cover_give_way(tables, stale):
    assert tables(stale, TEXT, bold("Review", 12), TABLE)[0].headings == ("Review",)


def test_the_parents_balance_sheet_is_not_the_groups(read):
    titles = "Consolidated balance sheet", "Company balance sheet"
    text = "".join(
        f"## {title}\n\n| | 2024 | 2023 |\n|--|--|--|\n| Debtors | 83 | 90 |\n\n" for title in titles
    )
    assert [bool(table.statement) for table in read("report.md", text).tables] == [True, False]
