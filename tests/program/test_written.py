from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ltmm.data.finqa import read_dataset
from ltmm.program.compare import signature
from ltmm.program.language import ARITHMETIC, InvalidProgram, Step, parse, to_tokens, unparse
from ltmm.program.written import read_program

NUMBERS = st.sampled_from(["5", "-0.25", "120", "300", "1200.5", "12%", "const_100", "const_m1"])
TREES = st.recursive(
    st.tuples(st.sampled_from(list(ARITHMETIC)), NUMBERS, NUMBERS),
    lambda tree: st.tuples(st.sampled_from(list(ARITHMETIC)), tree | NUMBERS, tree | NUMBERS),
    max_leaves=8,
)


def nested(tree, comma):
    return (
        tree
        if isinstance(tree, str)
        else f"{tree[0]}({nested(tree[1], comma)}{comma}{nested(tree[2], comma)})"
    )


def flattened(tree, steps):
    if isinstance(tree, str):
        return tree
    steps.append(Step(tree[0], flattened(tree[1], steps), flattened(tree[2], steps)))
    return f"#{len(steps) - 1}"


@given(TREES, st.sampled_from([", ", ",", " , "]))
def test_every_form_gives_the_same_program(tree, comma):
    flattened(tree, steps := [])
    program = tuple(steps)
    whole_steps = [unparse((step,)) for step in program]
    tokens = to_tokens(program)
    for written in nested(tree, comma), unparse(program), whole_steps, tokens, " ".join(tokens):
        assert read_program(written) == program


@given(
    st.lists(
        st.sampled_from(["add", "table_sum", "(", ")", ",", " ", "#0", "1", "000", "$", "%", "none", "EOF"])
    )
)
def test_any_text_is_a_program_or_invalid(parts):
    with suppress(InvalidProgram):
        assert read_program("".join(parts))


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("subtract(1,200, 800)", "subtract(1200, 800)"),
        ("subtract(800, 1,200.5)", "subtract(800, 1200.5)"),
        ("subtract($ 1,200,000, -$5)", "subtract(1200000, -5)"),
        ("divide(120,300)", "divide(120, 300)"),
        ("multiply(80, 12.5 %)", "multiply(80, 12.5%)"),
        (
            "divide(table_sum(sales, net, None), table_max(cost))",
            "table_sum(sales, net, none), table_max(cost, none), divide(#0, #1)",
        ),
        ("add(add(1, 2), 3); divide(#0, 3)", "add(1, 2), add(#0, 3), divide(#1, 3)"),
    ],
)
def test_as_people_type_them(written, plain):
    assert read_program(written) == parse(plain)


def test_finqas_own_programs_are_read_unchanged(finqa):
    for label in read_dataset(finqa / "dev.json.gz").labels:
        assert signature(read_program(unparse(label.program))) == signature(label.program)
