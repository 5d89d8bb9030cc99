"""The sign with which a figure counts."""

import pytest

from ltmm import read_report
from ltmm.answering.calculation import constant
from ltmm.answering.finder.lines import read_lines
from ltmm.answering.language.glossary import standard_glossary
from ltmm.answering.plans.signs import as_named, counted


@pytest.mark.parametrize(
    ("heading", "name", "value"),
    [
        ("Results:", "Operating loss", -183),
        ("Results:", "Net operating loss carry forward", 183),
        ("Deferred tax assets:", "Net operating losses and credits", 183),
    ],
)
def test_a_loss_is_negative_unless_it_is_a_tax_asset(tmp_path, heading, name, value):
    text = f"| | 2024 | 2023 |\n|---|---|---|\n| {heading} | | |\n| {name} | $183 | $120 |"
    (tmp_path / "a.md").write_text(text, encoding="utf-8")
    (line,) = read_lines(read_report(tmp_path / "a.md").tables[0], None)
    assert counted(line, line.first, standard_glossary().named("operating income")).value == value


@pytest.mark.parametrize(
    ("question", "series", "meant"),
    [
        ("How fast did the net_loss grow?", [-2, -5], [2, 5]),
        ("Growth of cash used in investing activities?", [-2, -5], [2, 5]),
        ("Growth of net income?", [-2, -5], [-2, -5]),
        ("Growth of net income (loss)?", [-2, -5], [-2, -5]),
        ("Growth of cash provided by (used in) investing activities?", [-2, -5], [-2, -5]),
        ("How did the net loss change?", [-2, 5], [-2, 5]),
    ],
)
def test_what_is_asked_for_as_a_loss_grows_by_its_size(question, series, meant):
    assert [quantity.value for quantity in as_named(list(map(constant, series)), question)] == meant
