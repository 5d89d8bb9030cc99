"""The generator's route. Most tests give it the model's programs, and so need no model."""

import re
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ltmm import Analyst, LtmmError, load_config, read_report
from ltmm.answering.calculation import figures
from ltmm.answering.generator.route import GeneratorRoute, suits_the_generator
from ltmm.data.facts import render
from ltmm.data.scores import Candidate
from ltmm.quantities.units import Kind

PAGE = """
The company repaid $1.2 billion of notes in 2024. Fees from the plant in Lyon were €30 million.

| (in millions) | 2024 | 2023 |
|---|---|---|
| Widgets | $250 | $200 |
| Gadgets | 250 | 100 |
| Total sales | 500 | 300 |
| Net income (loss) | 30 | (20) |
| Yield | 5% | 4% |
"""
FILLER = """
## Plant {n}

| (in millions) | 2024 | 2023 |
|---|---|---|
| Repairs | ${n}1 | ${n}2 |
| Heating | {n}3 | {n}4 |
"""
LONG = (
    """
## Regions

| (in millions) | 2024 | 2023 |
|---|---|---|
| Europe bookings | $820 | $710 |
| Canada bookings | 330 | 305 |

In 2015 Zephyra raised $56 million from outside investors.
"""
    + "".join(FILLER.format(n=n) for n in range(1, 30))
    + """
## Warranties

| (in thousands) | 2022 | 2023 | 2024 |
|---|---|---|---|
| Warranty claims | $39,000 | $40,000 | $41,000 |
| Warranty refunds | 1,700 | 1,800 | 1,900 |
"""
)
SHARE = "What percent of total sales were widgets in 2024?"


@pytest.fixture
def asked(tmp_path):
    def asked(text, report=PAGE, after=None):
        (tmp_path / "report.md").write_text(report, encoding="utf-8")
        read, analyst = read_report(tmp_path / "report.md"), Analyst()
        earlier = analyst.answer(analyst.attempt(read, after)) if after else None
        return analyst.attempt(read, text, earlier).question

    return asked


class Scripted(GeneratorRoute):
    """Gives these programs for every excerpt. `{gadgets 2024}` stands for the number in that cell."""

    def __init__(self, programs):
        super().__init__(None, None)
        self.programs, self.examples = programs, []

    def candidates(self, examples):
        self.examples += examples
        return [list(self._written(example.page.table)) for example in examples]

    def _written(self, table):
        cells = {
            f"{row[0]} {column}": cell.removeprefix("$ ")
            for row in table[1:]
            for column, cell in zip(table[0], row, strict=True)
        }
        for program, probability in self.programs.items():
            if all(map(cells.get, re.findall(r"\{(.*?)\}", program))):
                yield Candidate(re.sub(r"\{(.*?)\}", lambda name: cells[name[1]], program), 0.0, probability)


def plans(question, programs):
    return Scripted({programs: 0.9} if isinstance(programs, str) else programs).plans([question])[0]


def places(plan):
    return [
        (figure.item.rows[figure.position[0]].name, figure.period.year) for figure in figures(plan.result)
    ]


@pytest.mark.parametrize("row", ["Widgets", "Gadgets"])
def test_of_two_equal_figures_the_one_that_the_model_chose_is_cited(asked, row):
    (plan,) = plans(asked(SHARE), f"divide({{{row.lower()} 2024}}, {{total sales 2024}})")
    assert places(plan) == [(row, 2024), ("Total sales", 2024)]
    assert (plan.value, plan.result.unit.kind, plan.is_generated) == (0.5, Kind.PERCENT, True)


def test_a_figure_of_100_is_not_the_constant(asked):
    program = "divide({gadgets 2023}, {total sales 2023}), multiply(#0, const_100)"
    (plan,) = plans(asked(SHARE), program)
    assert places(plan) == [("Gadgets", 2023), ("Total sales", 2023)]
    assert plan.value == pytest.approx(1 / 3)


def test_the_model_reads_every_figure_as_a_different_number(asked):
    report = "It had 31 stores and $31 of debt on December 31, 2024.\n\n| | A | B |\n|---|---|---|\n"
    report += (
        "| Sales | $2,024 | (2,024) |\n| Nil | — | — |\n| Large | 98,765,432,109,876 | 98,765,432,109,876 |"
    )
    route = Scripted({})
    route.plans([asked("What is the ratio of sales?", report)])
    words = [word for fact in render(route.examples[0].page).items for word in fact.words]
    sizes = [abs(word.number.value) for word in words if word.number]
    assert len(sizes) == len(set(sizes)) == 10


@pytest.mark.parametrize(
    ("program", "value", "printed"),
    [
        ("table_sum(widgets, none)", 450e6, 450),
        ("table_average(widgets, none)", 225e6, 225),
        ("table_min(gadgets, none)", 100e6, 100),
        ("add({widgets 2024}, {widgets 2023}), divide(#0, const_1000)", 450e6, 0.45),
        ("add({widgets 2024}, {widgets 2023}), multiply(#0, const_1000000)", 450e6, 450e6),
        # The executor converts billions whether or not the model does.
        ("multiply(1.2, const_1000), add(#0, {widgets 2024})", 1450e6, 1450),
        ("add(1.2, {widgets 2024})", 1450e6, 1450),
        # The model has dropped a `%`, and a sign.
        ("multiply({widgets 2023}, 5.0000001), divide(#0, const_100)", 10e6, 10),
        ("subtract({net income loss 2024}, 20)", 50e6, 50),
        ("subtract(const_100, 5.0000001)", 0.95, 0.95),
        ("subtract({net income loss 2024}, -20), divide(#0, -20)", 2.5, 2.5),
    ],
)
def test_programs_are_worked_out_with_units(asked, program, value, printed):
    (plan,) = plans(asked("What is the sum?"), program)
    assert (plan.value, plan.result.printed) == pytest.approx((value, printed))


def test_a_change_from_an_index_base_is_a_percentage(asked):
    question = asked("What was the return?", "| | 2024 |\n|---|---|\n| Index | $152 |\n| Peers | $131 |")
    (plan,) = plans(question, "subtract(152, const_100), divide(#0, const_100)")
    assert (plan.value, plan.result.unit.kind, plan.result.unit.currency) == (0.52, Kind.PERCENT, "")


def test_the_numbers_of_the_question_keep_their_units_and_are_explained(asked):
    question = asked("What would widgets be with $0.7 billion more, or 15% of them?")
    added, share, other = plans(
        question, {"add({widgets 2024}, 0.7)": 0.5, "multiply(250, 15)": 0.3, "multiply(250, const_7)": 0.1}
    )
    assert (added.value, share.value) == pytest.approx((950e6, 37.5e6))
    assert [plan.features["unexplained constant"] for plan in (added, share, other)] == [0, 0, 1]


@pytest.mark.parametrize(
    "program",
    [
        "add({widgets 2024}, {yield 2024})",
        "add({widgets 2024}, 30.0000001)",  # Dollars and euros.
        "subtract(2024, 2023)",
        "subtract(const_1, const_1)",
        "table_sum(no such row, none)",
    ],
)
def test_a_program_that_mixes_units_or_has_no_figure_is_dropped(asked, program):
    assert plans(asked("What is the sum?"), program) == []


@pytest.mark.parametrize(("columns", "values"), [(12, [600]), (13, [])])
def test_a_row_is_not_summed_unless_the_model_saw_all_of_it(asked, columns, values):
    header = "".join(f" Plant {letter} |" for letter in "ABCDEFGHIJKLM"[:columns])
    report = f"| |{header}\n|---|{'---|' * columns}\n| Sales |{' $50 |' * columns}"
    found = plans(asked("What is the sum of sales?", report), "table_sum(sales, none)")
    assert [plan.value for plan in found] == values


def test_programs_with_one_value_share_a_plan(asked):
    programs = {
        "subtract({widgets 2024}, {widgets 2023})": 0.4,
        "table_sum(widgets, none)": 0.3,
        "add({widgets 2024}, {widgets 2023}), multiply(#0, const_1000)": 0.25,
    }
    found = plans(asked("What is the sum of widgets?"), programs)
    assert [(plan.value, plan.support.weakest) for plan in found] == [(450e6, 0.55), (50e6, 0.4)]


@pytest.mark.parametrize(
    ("feature", "program"),
    [
        ("words that another row has", "divide({gadgets 2023}, {total sales 2023})"),
        ("named year unused", "divide({widgets 2023}, {total sales 2023})"),
        ("percentage asked, amount given", "subtract({total sales 2024}, {widgets 2024})"),
        ("yes or no mismatched", "greater({widgets 2024}, {total sales 2024})"),
        ("unusual fraction", "divide({total sales 2024}, {net income loss 2024})"),
        ("share outside the whole", "divide({total sales 2024}, {widgets 2024})"),
        ("quotient of equals", "divide({widgets 2024}, {gadgets 2024})"),
        ("earlier less later", "subtract({widgets 2023}, {widgets 2024})"),
    ],
)
def test_features_tell_a_wrong_plan_from_the_right_one(asked, feature, program):
    right, wrong = plans(asked(SHARE), {"divide({widgets 2024}, {total sales 2024})": 0.5, program: 0.4})
    assert right.features[feature] == 0 < wrong.features[feature]


def test_rows_of_distant_tables_meet_in_the_columns_of_their_periods(asked):
    question = asked("What was the ratio of warranty claims to Europe bookings in 2024?", LONG)
    (plan,) = plans(question, "divide({warranty claims 2024}, {europe bookings 2024})")
    assert places(plan) == [("Warranty claims", 2024), ("Europe bookings", 2024)]
    assert plan.value == pytest.approx(0.05)
    assert plan.features["long report"] == 1


def test_a_name_that_is_left_over_means_no_plan(asked):
    question = asked("What was the change in Europe bookings?", LONG)
    assert plans(question, "subtract({europe bookings 2024}, {europe bookings 2023})")
    assert not plans(question, "subtract({canada bookings 2024}, {canada bookings 2023})")


@pytest.mark.parametrize(
    ("text", "program"),
    [
        ("What was the change in fees?", "subtract({widgets 2024}, {widgets 2023})"),
        ("What percent of total assets were widgets?", "divide({widgets 2024}, {total sales 2024})"),
        ("What percent of total assets were widgets?", "divide({widgets 2024}, {widgets 2023})"),
        ("What was the value of widgets, net, in 2024?", "subtract({widgets 2024}, {widgets 2023})"),
        ("What was the total of widgets in 2024?", "add({widgets 2024}, {widgets 2023})"),
    ],
)
def test_a_calculation_that_answers_another_question_is_no_plan(asked, text, program):
    assert plans(asked(text), program) == []


def test_a_year_may_be_the_sum_of_its_quarters(asked):
    report = "| | Q1 2024 | Q2 2024 |\n|---|---|---|\n| Widgets | $250 | $200 |"
    assert plans(asked("What was the total of widgets in 2024?", report), "table_sum(widgets, none)")


def test_a_term_that_the_report_lacks_may_be_a_turn_of_phrase(asked):
    question = asked("How was operating cash flow affected by the change in widgets?")
    assert plans(question, "subtract({widgets 2024}, {widgets 2023})")


@pytest.mark.parametrize(
    ("program", "operation"),
    [
        ("subtract({widgets 2024}, {widgets 2023}), divide(#0, {widgets 2023})", "growth"),
        ("divide({widgets 2024}, {widgets 2023}), subtract(#0, const_1)", "growth"),
        ("subtract({widgets 2024}, {widgets 2023}), divide(#0, const_1000)", "a difference"),
        ("table_average(widgets, none)", "an average"),
        ("divide({widgets 2024}, {widgets 2023})", "a quotient"),
        ("table_max(widgets, none)", "nothing"),
    ],
)
def test_a_feature_pairs_the_operation_asked_for_with_the_one_given(asked, program, operation):
    (plan,) = plans(asked("What was the increase / (decrease) in widgets?"), program)
    assert plan.features[f"a difference asked, {operation} given"] == 1


@pytest.mark.parametrize(
    ("text", "program", "value"),
    [
        ("Reserve after settlements?", "add({reserve 2024}, {settlements 2024})", 870),
        ("Reserve after settlements?", "subtract({reserve 2024}, {settlements 2024})", 870),
        ("What is the sum of settlements?", "add({settlements 2024}, {settlements 2023})", 70),
        ("Growth of the net loss?", "subtract({net loss 2024}, -20), divide(#0, -20)", 1.5),
        ("Growth of net income?", "subtract({net loss 2024}, -20), divide(#0, -20)", -1.5),
    ],
)
def test_deductions_and_losses_count_as_the_question_means_them(asked, text, program, value):
    report = "| | 2024 | 2023 |\n|---|---|---|\n| Reserve | $900 | $800 |\n| Settlements | (30) | (40) |\n"
    (plan,) = plans(asked(text, report + "| Net loss | (50) | (20) |"), program)
    assert plan.value == pytest.approx(value)


@pytest.mark.parametrize(
    ("report", "text", "suits"),
    [
        (PAGE, SHARE, True),
        (PAGE, "what is the average of gadgets from 2023 to 2024?", True),
        (PAGE, "If widgets grow as they did, what would they be in 2025?", True),
        (PAGE, "What will total sales be in 2030?", False),
        (PAGE, "What was the change in goodwill from 2023 to 2024?", False),
        (PAGE, "What was the change in fuel costs?", False),
        (PAGE, "What was the share price at the end of 2024?", False),
        (PAGE, "What was the average interest income?", False),
        (PAGE, "What was the return on an investment in widgets?", True),
        (PAGE, "What were total sales for the two years?", True),
        (PAGE, "What were widgets in 2024?", False),
        (PAGE, "What were total sales in 2024?", False),
        (PAGE, "Which year had the highest widgets?", False),
        (PAGE, "Why did widgets increase?", False),
        (PAGE, "How many years did widgets exceed $210 million?", False),
        (PAGE, "Waymo's sales growth in 2024?", False),
        (PAGE, "What was the growth of sales in China?", False),
        (PAGE, "What was the change in widgets from 2015 to 2024?", False),
        (LONG, "What was the change in Europe bookings from 2023 to 2024?", True),
        (LONG, "What was the change in Europe bookings from 2015 to 2024?", False),
        (LONG, "What was the growth of Zephyra's bookings?", False),
    ],
    ids=lambda value: {PAGE: "page", LONG: "long"}.get(value),
)
def test_what_suits_the_generator(asked, report, text, suits):
    assert suits_the_generator(asked(text, report)) is suits


def test_a_follow_up_does_not_suit_it(asked):
    text = "And the change from 2023 to 2024?"
    assert suits_the_generator(asked(text))
    assert not suits_the_generator(asked(text, after="What were widgets in 2024?"))


def test_nothing_heavy_is_imported_before_the_model_is_needed(tmp_path):
    (tmp_path / "model.json").write_text("{}")
    script = (
        "import sys; from ltmm.answering.generator.route import GeneratorRoute;"
        f"GeneratorRoute({str(tmp_path)!r}, None).plans([]);"
        "print(*{'torch', 'lightgbm', 'pandas'} & set(sys.modules), end='')"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout == b""


def test_a_folder_that_is_no_model_is_refused_at_once(tmp_path):
    with pytest.raises(LtmmError, match="is not a finished run or an exported model"):
        GeneratorRoute(tmp_path, None)


def test_a_failure_to_load_reaches_the_caller_each_time(asked, monkeypatch):
    def offline(*_):
        raise LtmmError("encoder x: cannot be fetched")

    monkeypatch.setattr("ltmm.ensemble.predictor.Ensemble", offline)
    route = GeneratorRoute(None, None)
    for _ in range(2):
        with pytest.raises(LtmmError, match="cannot be fetched"):
            route.plans([asked(SHARE)])


def test_threads_share_one_load_of_a_finished_run(asked, finished, monkeypatch):
    from ltmm.ensemble.predictor import Ensemble

    loads, together = [], threading.Barrier(4)
    monkeypatch.setattr(
        "ltmm.ensemble.predictor.Ensemble", lambda *given: loads.append(1) or Ensemble(*given)
    )
    route, question = GeneratorRoute(finished, load_config("demo").hardware), asked(SHARE)

    def ask(_):
        together.wait()
        return [(plan.value, plan.features) for plan in route.plans([question])[0]]

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(ask, range(4))
    assert first and others == [first] * 3
    assert len(loads) == 1


@pytest.mark.parametrize("model", ["run", "exported", "compact"])
def test_stored_models_give_plans_on_the_figures_of_the_report(asked, tmp_path, monkeypatch, model):
    with zipfile.ZipFile(Path(__file__).parents[1] / "stored" / "version-1.zip") as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    question = asked("What was the change in widgets from 2023 to 2024?")
    (found,) = GeneratorRoute(model, load_config("run/config.yaml").hardware).plans([question])
    assert found and all(list(figures(plan.result)) for plan in found)
