from pathlib import Path

import pytest
from synthetic_pdfs import Sheet


@pytest.fixture
def sheet(tmp_path: Path) -> Sheet:
    return Sheet(tmp_path / "report.pdf")
