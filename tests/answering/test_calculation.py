"""The executor: its units, and the programs that it writes."""

from functools import reduce

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from ltmm.answering.calculation import (
    CannotCalculate,
    apply,
    compound_growth,
    constant,
    growth,
    of_figure,
    program,
)
from ltmm.program.execute import execute
from ltmm.program.language import parse, unparse
from ltmm.quantities.units import Kind, Unit
from ltmm.reports.figures import Figure


def figure(printed, kind=Kind.MONEY, scale=1, currency="$"):
    unit = Unit(kind, currency if kind in (Kind.MONEY, Kind.PER_SHARE) else "", scale)
    return of_figure(Figure(str(printed), printed * scale, unit, None, None, (0, 0)))


digits = st.integers(-9999, 9999).map(lambda number: number / 4)
scales = st.sampled_from([1, 10**3, 10**6, 10**9])
operands = (
    st.builds(figure, digits, st.sampled_from([Kind.MONEY, Kind.COUNT, Kind.NUMBER]), scales)
    | st.builds(figure, digits, st.sampled_from([Kind.PERCENT, Kind.PER_SHARE, Kind.RATIO, Kind.DAYS]))
    | st.sampled_from([1, 2, 100, 365]).map(constant)
)
steps = st.tuples(st.sampled_from(["add", "subtract", "multiply", "divide"]), operands, st.booleans())


def with_step(so_far, step):
    operator, operand, is_first = step
    return apply(operator, operand, so_far) if is_first else apply(operator, so_far, operand)


@given(operands, st.lists(steps, max_size=3))
def test_the_program_gives_the_value_that_is_shown(first, rest):
    try:
        quantity = reduce(with_step, rest, first)
    except CannotCalculate:
        reject()
    executed = execute(parse(unparse(program(quantity))), ())
    assert executed == pytest.approx(quantity.printed, rel=1e-9, abs=1e-5)


@given(digits, scales, digits, scales)
def test_scales_convert(left, left_scale, right, right_scale):
    result = apply("add", figure(left, scale=left_scale), figure(right, scale=right_scale))
    assert result.value == left * left_scale + right * right_scale
    assert result.unit == Unit(Kind.MONEY, "$", min(left_scale, right_scale))
    assert execute(program(result), ()) == pytest.approx(result.printed)


@pytest.mark.parametrize("operator", ["add", "subtract", "multiply", "divide", "greater"])
def test_currencies_do_not_convert(operator):
    with pytest.raises(CannotCalculate, match="mix € with ¥"):
        apply(operator, figure(5, currency="€"), figure(3, currency="¥"))


@pytest.mark.parametrize(
    ("operator", "left", "right", "kind"),
    [
        ("subtract", Kind.PERCENT, Kind.PERCENT, Kind.POINTS),
        ("divide", Kind.MONEY, Kind.MONEY, Kind.RATIO),
        ("divide", Kind.MONEY, Kind.PER_SHARE, Kind.COUNT),
        ("multiply", Kind.PER_SHARE, Kind.COUNT, Kind.MONEY),
        ("multiply", Kind.PERCENT, Kind.MONEY, Kind.MONEY),
    ],
)
def test_the_kind_of_a_result(operator, left, right, kind):
    assert apply(operator, figure(6, left), figure(3, right)).unit.kind == kind


@pytest.mark.parametrize(
    ("operator", "left", "right", "message"),
    [
        ("add", figure(1), figure(0.1, Kind.PERCENT), "mix money with percent"),
        ("divide", figure(1), figure(0), "divide by zero"),
        ("exp", figure(-8), constant(0.5), "not a real number"),
        ("exp", figure(1e9), constant(1e9), "not a real number"),
        ("add", apply("greater", figure(2), figure(1)), figure(1), "yes or no is not a number"),
    ],
)
def test_refusals(operator, left, right, message):
    with pytest.raises(CannotCalculate, match=message):
        apply(operator, left, right)


def test_growth_from_a_loss_is_against_its_size_and_does_not_compound():
    assert growth(figure(-20), figure(50)).value == 3.5
    with pytest.raises(CannotCalculate, match="two positive values"):
        compound_growth(figure(-20), figure(50), 2)
