"""A plan as a person would write it down."""

from ltmm.answering.answer import Answer, fact_of
from ltmm.answering.calculation import Quantity, figures, in_order, of_figure, program
from ltmm.answering.plans.plan import Plan
from ltmm.answering.question.reader import Question
from ltmm.answering.records.tally import RecordsPlan, Tally
from ltmm.program.language import unparse
from ltmm.quantities.units import PERCENTAGES, SCALE_WORDS, Kind
from ltmm.reports.figures import Figure

_SIGNS = {"add": "+", "subtract": "−", "multiply": "×", "divide": "÷", "exp": "^", "greater": ">"}


def _digits(value: float, decimals: int | None = None) -> str:
    """Exact if that is short, and else to two places, or to four digits for a small number."""
    if decimals is not None:
        return f"{value:,.{decimals}f}".replace("-", "−")
    exact = f"{round(value, 8) + 0.0:,.8f}".rstrip("0").rstrip(".")
    if len(exact.partition(".")[2]) > 4:
        exact = f"{value:,.2f}" if abs(value) >= 1 else f"{value:.4g}"
    return exact.replace("-", "−")


def written(quantity: Quantity, scale: int | None = None, decimals: int | None = None) -> str:
    """With its unit. `scale` and `decimals` are the question's wishes."""
    kind, currency, own_scale = quantity.unit
    if quantity.operator == "greater":
        return "Yes" if quantity.value else "No"
    if kind in PERCENTAGES:
        return _digits(100 * quantity.value, decimals) + (
            "%" if kind == Kind.PERCENT else " percentage points"
        )
    is_amount = kind in (Kind.MONEY, Kind.COUNT, Kind.NUMBER)
    scale = scale if scale and is_amount and own_scale > 1 else own_scale if own_scale in SCALE_WORDS else 1
    has_cents = (
        currency
        and kind == Kind.MONEY
        and scale == 1
        and abs(quantity.value) >= 1
        and round(quantity.value, 6) % 1
    )
    is_tallied = any(isinstance(figure, Tally) for figure in figures(quantity))
    digits = _digits(
        abs(quantity.value) / scale, 2 if decimals is None and has_cents and is_tallied else decimals
    )
    suffix = "days" if kind == Kind.DAYS else SCALE_WORDS.get(scale, "") if quantity.value else ""
    sign = "−" if quantity.value < 0 else ""
    gap = " " if currency.isalpha() else ""
    return f"{sign}{currency}{gap}{digits} {suffix}".strip()


def _number(quantity: Quantity) -> str:
    if quantity.operator == "greater":
        return written(quantity)
    if quantity.unit.kind in PERCENTAGES:
        return _digits(100 * quantity.value) + ("%" if quantity.unit.kind == Kind.PERCENT else " points")
    return _digits(quantity.printed)


def _step(quantity: Quantity) -> str:
    left, right = map(_number, quantity.operands)
    right = f"({right})" if right.startswith("−") else right
    equals = "?" if quantity.operator == "greater" else " ="
    return f"{left} {_SIGNS[str(quantity.operator)]} {right}{equals} {_number(quantity)}"


def unit_name(plan: Plan) -> str:
    kind, currency, _ = plan.result.unit
    if isinstance(plan.value, str):
        return "name" if plan.name else "yes or no"
    return f"{currency} per share" if currency and kind == Kind.PER_SHARE else currency or str(kind)


def used_figures(plan: Plan) -> tuple[Figure, ...]:
    quantities = [plan.result, *(quantity for _, quantity in plan.compared)]
    return tuple(dict.fromkeys(figure for quantity in quantities for figure in figures(quantity)))


def _steps(plan: Plan) -> list[str]:
    tallies = (figure for figure in figures(plan.result) if isinstance(figure, Tally))
    steps = [f"{tally.what[0].upper()}{tally.what[1:]}, {tally.rows} = {tally.text}" for tally in tallies]
    steps += [_step(part) for part in in_order(plan.result) if part.operator]
    steps += [f"{name}: {written(quantity)}" for name, quantity in plan.compared]
    return steps + (plan.notes if isinstance(plan, RecordsPlan) else [])


def explain(question: Question, plan: Plan, confidence: float) -> Answer:
    result, brief = plan.result, question.brief
    shown = written(result, brief.instructions.scale, brief.instructions.decimals)
    if "basis points" in brief.core and result.unit.kind == Kind.POINTS:
        shown = f"{_digits(10_000 * result.value, brief.instructions.decimals or 0)} basis points"
    used = used_figures(plan)
    # Of the thousands that a `which` may compare, only those that are shown are written out.
    for tally in (*used, *plan.support.rivals):
        if isinstance(tally, Tally):
            tally.text = written(of_figure(tally))
    if plan.name:
        shown = f"{plan.name} ({shown})" if plan.compared else plan.name
    return Answer(
        question.text,
        shown,
        plan.printed,
        unparse(program(result)),
        tuple(_steps(plan)),
        tuple(map(fact_of, used)),
        round(confidence, 3),
        tuple(fact_of(figure) for figure in plan.support.rivals if figure not in used),
        plan.value if isinstance(plan.value, str) else float(f"{plan.value:.14g}"),
        unit_name(plan),
        None,
        plan.support.definitions,
        figures=used,
    )
