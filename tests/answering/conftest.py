import pytest
from synthetic_filings import (
    CONCEPTS,
    HALF,
    HARBOR,
    INCOME,
    INVESTEE,
    JUNIPER,
    MILLIONS,
    QUARTER,
    draw_pdf,
    filing,
    harbor_annual,
    harbor_quarterly,
    juniper_annual,
    rows_of,
    table,
)

import ltmm
from ltmm.answering.generator.route import GeneratorRoute


@pytest.fixture(scope="session")
def filings(tmp_path_factory):
    """A folder with a file for each filing."""
    folder = tmp_path_factory.mktemp("filings")
    pages = {
        "harbor-2024.html": harbor_annual(2024),
        "harbor-2023.html": harbor_annual(2023),
        "harbor-q3.html": harbor_quarterly("September 30", "Nine", QUARTER),
        "harbor-q2.html": harbor_quarterly("June 30", "Six", HALF),
        "juniper.html": juniper_annual(),
    }
    for name, page in pages.items():
        (folder / name).write_text(page, encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def annual(filings):
    return ltmm.read_report(filings / "harbor-2024.html")


@pytest.fixture(scope="session")
def annual_pdf(tmp_path_factory):
    path = tmp_path_factory.mktemp("pdf") / "harbor.pdf"
    draw_pdf(path)
    return path


@pytest.fixture
def tagged_filings(tmp_path):
    """A folder with two companies' income statements in inline XBRL."""
    years = 2024, 2023, 2022
    contexts = "".join(
        f'<xbrli:context id="y{year}"><xbrli:period><xbrli:startDate>{year}-01-01</xbrli:startDate>'
        f"<xbrli:endDate>{year}-12-31</xbrli:endDate></xbrli:period></xbrli:context>"
        for year in years
    )
    unit = '<xbrli:unit id="usd"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit>'

    def tagged(name, cell, year):
        attributes = f'name="us-gaap:{CONCEPTS.get(name)}" contextRef="y{year}" unitRef="usd" scale="6"'
        return (
            f"<ix:nonFraction {attributes}>{cell.lstrip('$')}</ix:nonFraction>" if name in CONCEPTS else cell
        )

    rows = [
        [name, *(tagged(name, cell, year) for cell, year in zip(cells, years, strict=False))]
        for name, *cells in rows_of(INCOME)
    ]
    parts = (
        f"<ix:header>{contexts}{unit}</ix:header>",
        table(
            "Equity method investee",
            "(in millions)",
            ["Year Ended December 31,"],
            years,
            rows_of(INVESTEE, 0, 3),
        ),
        table("CONSOLIDATED STATEMENTS OF INCOME", MILLIONS, ["Year Ended December 31,"], years, rows),
    )
    (folder := tmp_path / "tagged").mkdir()
    for company in HARBOR, JUNIPER:
        (folder / f"{company[1]}.html").write_text(
            filing(company, "10-K", "December 31, 2024", *parts), encoding="utf-8"
        )
    return folder


@pytest.fixture
def no_generator(monkeypatch):
    """The generator proposes nothing, so no model is loaded and the formulas must do the work."""
    monkeypatch.setattr(GeneratorRoute, "candidates", lambda self, examples: [[] for _ in examples])


@pytest.fixture
def check(no_generator):
    """Asserts that a question is answered with this value, and not marked unsure."""

    def check(report, question, value, **options):
        answer = ltmm.ask(report, question, **options)
        assert answer.value == (value if isinstance(value, str) else pytest.approx(value, rel=1e-6)), str(
            answer
        )
        assert not answer.is_doubtful, str(answer)
        return answer

    return check
