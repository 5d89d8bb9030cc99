import pytest
from hypothesis import given
from hypothesis import strategies as st

from ltmm.data.shapes import fill, operators, orders, shape, slots, standard
from ltmm.program.execute import execute
from ltmm.program.language import InvalidProgram, Step, parse, unparse

TABLE = [["", "a", "b"], ["sales", "4", "6"], ["2019", "1", "2"]]


@st.composite
def programs(draw):
    steps = []
    for index in range(draw(st.integers(1, 4))):
        numbers = st.sampled_from(["7", "100", "2.5%", "-3", "const_1000", *(f"#{n}" for n in range(index))])
        operator = draw(st.sampled_from(["add", "subtract", "multiply", "divide", "table_sum"]))
        if operator == "table_sum":
            steps.append(Step(operator, draw(st.sampled_from(["sales", "2019"])), "none"))
        else:
            steps.append(Step(operator, draw(numbers), draw(numbers)))
    return tuple(steps)


@given(programs())
def test_a_standard_program_has_the_same_result_and_is_its_shape_filled(program):
    try:
        result = execute(program, TABLE)
    except InvalidProgram:
        return
    written = standard(program)
    assert execute(written, TABLE) == result
    name, keys = shape(written)
    texts = {(7, False): "7", (0.025, True): "2.5%", (-3, False): "-3", "sales": "sales", "2019": "2019"}
    assert fill(name, [texts[key] for key in keys]) == written
    assert slots(name) == tuple(isinstance(key, str) for key in keys)
    assert operators(name) == tuple(step.operator for step in written)


def test_shapes_number_the_operands():
    program = parse("subtract(7, 5), divide(#0, 5.0), multiply(#1, const_100)")
    assert shape(program) == ("subtract 0 1 divide #0 1 multiply #1 const_100", [(7, False), (5, False)])


def test_usual_variants_are_written_alike():
    assert (
        unparse(standard(parse("divide(7, 5), multiply(100, #0)"))) == "divide(7, 5), multiply(#0, const_100)"
    )


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("add 0 1", 1),
        ("divide 0 1", 2),
        ("add 0 1 add #0 2", 1),
        ("add 0 1 divide #0 2", 3),
        ("table_max 0", 1),
    ],
)
def test_only_orders_that_change_the_calculation_are_tried(name, count):
    assert len(orders(name)) == count


def test_a_constant_with_a_space_stays_one_part():
    name, _ = shape(parse("multiply(7, const_ 5)"))
    assert unparse(fill(name, ["8"])) == "multiply(8, const_5)"
