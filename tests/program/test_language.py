import contextlib
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ltmm.program.compare import equivalent
from ltmm.program.execute import execute, usable_rows
from ltmm.program.language import (
    OPERATORS,
    InvalidProgram,
    Step,
    from_tokens,
    parse,
    prune,
    to_tokens,
    unparse,
)

TABLE = [
    ["", "2019", "2018"],
    ["sales", "1", "1"],
    ["sales", "$ 10", "-4 ( 4 )"],
    ["margin", "5% ( 5 % )", "15% ( 15 % )"],
    ["notes", "n/a", "3"],
    ["cost ( a )", "1", "2"],
]


@st.composite
def programs(draw):
    steps = []
    for index in range(draw(st.integers(1, 6))):
        operands = st.sampled_from(["3", "7.5", "-2", "11", *(f"#{n}" for n in range(index))])
        steps.append(
            Step(draw(st.sampled_from(["add", "subtract", "multiply"])), draw(operands), draw(operands))
        )
    return tuple(steps)


@pytest.mark.parametrize(
    ("program", "answer"),
    [
        ("add(1.5, 2)", 3.5),
        ("subtract(5, 4), divide(#0, 3)", 0.33333),
        ("multiply(5%, const_m1)", -0.05),
        ("exp(2, const_10)", 1024),
        ("greater(2, 1)", "yes"),
        ("greater(2, 2)", "no"),
        ("table_sum(sales, none)", 6),
        ("table_average(margin, none)", 0.1),
        ("table_max(sales, none)", 10),
        ("table_min(sales, none), multiply(#0, const_1000)", -4000),
    ],
)
def test_operations(program, answer):
    assert execute(parse(program), TABLE) == answer


@pytest.mark.parametrize(
    "program",
    [
        "",
        "add(1)",
        "add(1, 2) add(#0, 1)",
        "modulo(1, 2)",
        "add(#0, 1)",
        "add(nan, 1)",
        "divide(1, 0)",
        "exp(-8, 0.5)",
        "exp(1e200, 1e200)",
        "multiply(1e200, 1e200)",
        "greater(1, 2), add(#0, 1)",
        "table_sum(notes, none)",
        "table_sum(absent, none)",
    ],
)
def test_invalid_programs(program):
    with pytest.raises(InvalidProgram):
        execute(parse(program), TABLE)


def test_usable_rows_are_numeric_last_of_their_name_and_without_brackets():
    assert usable_rows(TABLE) == {"sales": 2, "margin": 3}


def test_the_last_step_survives_a_missing_eof():
    assert len(from_tokens(["add(", "1", "2", ")", "add(", "#0", "3", ")"])) == 2


def test_prune_renumbers():
    assert unparse(prune(parse("divide(1, 0), add(1, 2), add(#1, 3)"))) == "add(1, 2), add(#0, 3)"


@pytest.mark.parametrize(
    ("predicted", "gold", "same"),
    [
        ("add(2, 1)", "add(1, 2)", True),
        ("subtract(2, 1)", "subtract(1, 2)", False),
        ("divide(5, 4), divide(4, 4), subtract(#0, #1)", "subtract(5, 4), divide(#0, 4)", True),
        ("divide(5, 4), subtract(#0, const_1)", "subtract(5, 4), divide(#0, 4)", False),
        ("divide(5, 100)", "divide(5, const_100)", False),
        ("greater(2, 1)", "greater(1, 2)", False),
        ("table_max(sales, none)", "table_min(sales, none)", False),
    ],
)
def test_equivalence(predicted, gold, same):
    assert equivalent(parse(predicted), parse(gold)) == same


@given(programs())
def test_both_written_forms_round_trip(program):
    assert parse(unparse(program)) == from_tokens(to_tokens(program)) == program


@given(programs())
def test_execution_agrees_with_exact_arithmetic_and_survives_pruning(program):
    results = []
    for step in program:
        a, b = (results[int(o[1:])] if o[0] == "#" else Fraction(o) for o in step.operands)
        results.append({"add": a + b, "subtract": a - b, "multiply": a * b}[step.operator])
    assert execute(program, []) == pytest.approx(float(results[-1]), abs=1e-4)
    assert execute(prune(program), []) == execute(program, [])
    assert equivalent(prune(program), program)


@given(
    st.lists(
        st.sampled_from([*(f"{o}(" for o in OPERATORS), ")", "#0", "0", "9e99", "EOF"]) | st.text(max_size=4)
    )
)
def test_any_tokens_give_an_answer_or_the_one_error(tokens):
    for read, source in (from_tokens, tokens), (parse, " ".join(tokens)):
        with contextlib.suppress(InvalidProgram):
            assert isinstance(execute(read(source), TABLE), float | str)
