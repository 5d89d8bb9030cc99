"""The PDF reader on real filings, where they are at hand."""

from pathlib import Path

import pytest
from synthetic_pdfs import rows_of

from ltmm.errors import LtmmError
from ltmm.reports.layout import Grid, Problem
from ltmm.reports.pdf import read_pdf

FILINGS = Path(__file__).parents[4] / "shared/data/filings/dev"

needs_filings = pytest.mark.skipif(not FILINGS.exists(), reason="the filings are not beside the checkout")


@needs_filings
def test_a_real_garbled_release_is_refused() -> None:
    with pytest.raises(LtmmError, match="garbled text layer"):
        read_pdf(FILINGS / "mcdonalds_2022q4_earnings.pdf")


@needs_filings
@pytest.mark.parametrize("name", ["ebay_2020_10k", "oracle_2016_10k", "ultabeauty_2023q2_earnings"])
def test_a_real_balance_sheet_is_one_grid_that_balances(name: str) -> None:
    blocks = read_pdf(FILINGS / f"{name}.pdf")
    assert not any(isinstance(block, Problem) for block in blocks)
    grids = ({row[0].lower(): row[1:] for row in rows_of(b)} for b in blocks if isinstance(b, Grid))
    totals = [
        (rows["total assets"], figures)
        for rows in grids
        for row, figures in rows.items()
        if row.startswith("total liabilities and") and "total assets" in rows
    ]
    assert totals and all(assets == claims for assets, claims in totals)
