from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ltmm
from ltmm.answering.language.formula import (
    Arithmetic,
    Constant,
    FigureName,
    Function,
    InvalidFormula,
    names,
    parse_formula,
)
from ltmm.answering.language.glossary import MAX_BYTES, standard_glossary
from ltmm.answering.language.words import stems_of
from ltmm.cli import main

pytestmark = pytest.mark.usefixtures("no_generator")

TERMS = list(standard_glossary().terms.values())
# These are no terms: `days` is the period's length, and the others are looked up by their own words.
PLAIN_WORDS = {
    "contribution",
    "new customers",
    "days",
    "cost of products",
    "cost of services",
    "medical costs",
    "premiums",
    "orders",
}
SIGNS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}
OWN = """\
items:
  revenue:
    names: takings, Umsätze
metrics:
  overhead: research and development + selling general and administrative
  overhead load:
    names: OHL
    formulas: overhead / revenue
    unit: percent
  free cash flow: operating cash flow - capital expenditures - dividends paid
"""

formulas = st.recursive(
    st.sampled_from(["revenue", "cost of sales", "tier 1 capital"]).map(
        lambda name: FigureName(tuple(name.split()))
    )
    | st.integers(0, 9999).map(lambda number: Constant(number / 4)),
    lambda inner: (
        st.builds(Arithmetic, st.sampled_from(list(SIGNS)), inner, inner)
        | st.builds(Function, st.sampled_from(["average", "prior", "change", "growth", "optional"]), inner)
    ),
    max_leaves=8,
)


def written(formula):
    match formula:
        case FigureName(tokens):
            return " ".join(tokens)
        case Constant(value):
            return str(value)
        case Function("optional", operand):
            return f"[ {written(operand)} ]"
        case Function(name, operand):
            return f"{name} ( {written(operand)} )"
    return f"( {written(formula.left)} {SIGNS[formula.operator]} {written(formula.right)} )"


def test_there_are_60_items_and_50_metrics():
    metrics = [term for term in TERMS if term.is_metric]
    assert len(metrics) >= 50
    assert len(TERMS) - len(metrics) >= 60
    assert all(term.formulas for term in metrics)


def test_formulas_refer_to_known_terms():
    used = {" ".join(name.tokens) for term in TERMS for formula in term.formulas for name in names(formula)}
    assert {name for name in used if not standard_glossary().named(name)} <= PLAIN_WORDS


def test_no_two_terms_share_a_name():
    owners = defaultdict(set)
    for term in TERMS:
        for name in term.name, *term.names:
            owners[stems_of(name)].add(term.name)
    assert {stems: terms for stems, terms in owners.items() if len(terms) > 1} == {}


@given(formulas)
def test_a_written_formula_reads_back(formula):
    assert parse_formula(written(formula)) == formula


@pytest.mark.parametrize(
    ("text", "meaning"),
    [("a - b - c", "( a - b ) - c"), ("a + b * c", "a + ( b * c )"), ("average a / b", "( average a ) / b")],
)
def test_precedence(text, meaning):
    assert parse_formula(text) == parse_formula(meaning)


@given(
    st.text()
    | st.lists(st.sampled_from([*"+-*/()[] \n", "average", "a", "1.5", "٣", "percent"])).map(" ".join)
)
def test_any_text_is_a_formula_or_is_invalid(text):
    try:
        formula = parse_formula(text)
    except InvalidFormula as error:
        assert str(error).startswith(("cannot be read", "is incomplete"))
    else:
        assert isinstance(formula, FigureName | Constant | Arithmetic | Function)


@pytest.mark.parametrize(
    "content",
    [OWN.encode(), OWN.encode("utf-8-sig"), OWN.replace("\n", "\r\n").encode("utf-16")],
    ids=["plain", "BOM", "CRLF in UTF-16"],
)
def test_a_users_glossary_adds_terms_and_overrides_them(check, annual, tmp_path, content):
    (path := tmp_path / "own.yaml").write_bytes(content)
    check(annual, "What were Umsätze in 2023?", 4000e6, glossary=path)
    assert check(annual, "What was OHL in 2024?", 0.2, glossary=path).text == "20%"
    check(annual, "What was FCF in 2024?", 266e6, glossary=path)
    check(annual, "What was FCF in 2024, defined as operating cash flow minus R&D?", 478e6, glossary=path)
    check(annual, "What was FCF in 2024?", 458e6)


def test_the_command_shows_the_users_definition(filings, tmp_path, capsys):
    (path := tmp_path / "own.yaml").write_text(OWN, encoding="utf-8")
    main(["ask", str(filings / "harbor-2024.html"), "Overhead load in 2023?", "--glossary", str(path)])
    out = capsys.readouterr().out
    assert "22%" in out
    assert "overhead load = overhead" in out.lower()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("metrics: [a: {", "not valid YAML"),
        ("burn: revenue - rent", "has `items:` and `metrics:`"),
        ("", "has `items:` and `metrics:`"),
        ("metrics:\n  burn: revenue -", "burn: its formula is incomplete"),
        ("metrics:\n  burn: revenue * / rent", "burn: its formula cannot be read at '/ rent'"),
        ("metrics:\n  burn: {names: spend}", "burn: its formula is missing"),
        ("metrics:\n  burn: {formulas: revenue, unit: furlongs}", "unit"),
        pytest.param("#" * (MAX_BYTES + 1), "larger than the limit", id="too large"),
        (None, "cannot be read"),
    ],
)
def test_a_bad_glossary_is_refused_by_name(tmp_path, content, message):
    if content is not None:
        (tmp_path / "own.yaml").write_text(content)
    with pytest.raises(ltmm.LtmmError, match=rf"own\.yaml: .*{message}"):
        ltmm.Analyst(glossary=tmp_path / "own.yaml")


@pytest.mark.parametrize("metrics", ["{burn: burn + 1}", "{burn: runway * revenue, runway: burn / revenue}"])
def test_a_circular_definition_is_named_as_such(annual, tmp_path, metrics):
    (path := tmp_path / "own.yaml").write_text(f"metrics: {metrics}")
    try:
        reason = ltmm.ask(annual, "What was burn in 2024?", glossary=path).reason
    except ltmm.LtmmError as error:
        reason = str(error)
    assert "burn" in reason
    assert "circle" in reason
