"""Whatever is typed gets an answer or a refusal."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ltmm
from ltmm.answering.answer import Answers
from ltmm.answering.question.reader import MAX_QUESTION_CHARACTERS
from ltmm.program.execute import execute
from ltmm.program.language import parse

PIECES = """
what was|which segment|which year|which company|how many years|how much|did|was|by what percent|and|or|of|
to|from|in|the|than|per|as a percentage of|revenue|net income|gross margin|ROE|capex|DSO|EPS|Robotics|
Europe|Harbor|Juniper's|it|2024|2023|FY22|Q3|Q4 2024|H1|0000|9999|February 30, 2024|a year ago|
year to date|last 3 years|last 0 years|99-year|growth|CAGR|average|total|change in|ratio|
difference between|highest|second largest|exceed|higher|minus|plus|times|divided by|excluding|defined as|
where|if|grows by|in billions|round to 2 decimals|basis points|0|5%|$1 billion|1e999|(|)|[|]|+|-|*|/|=|,|
.|?|:|"|²
"""
phrases = st.lists(st.sampled_from(PIECES.replace("\n", "").split("|")), min_size=1, max_size=12).map(
    " ".join
)
texts = st.text(min_size=1, max_size=MAX_QUESTION_CHARACTERS).filter(str.strip)


@pytest.fixture(scope="module")
def reports(annual, filings):
    return annual, ltmm.read_report(filings)


def assert_is_sound(answer):
    assert (answer.value is None) == (answer.reason is not None)
    assert 0 <= answer.confidence <= 1
    assert json.loads(json.dumps(answer.to_dict(), allow_nan=False))["question"] == answer.question
    assert answer.text in str(answer)
    assert Answers([answer])._repr_html_().count("<article>") == 1
    if isinstance(answer.value, float):
        assert execute(parse(answer.program), ()) == pytest.approx(answer.answer, rel=1e-6, abs=1e-5)


def test_any_text(reports, no_generator):
    @settings(max_examples=300)
    @given(st.sampled_from(reports), phrases | texts, phrases)
    def run(report, question, follow_up):
        answer = ltmm.ask(report, question)
        assert_is_sound(answer)
        assert_is_sound(ltmm.ask(report, follow_up, after=answer))

    run()


@pytest.mark.parametrize(
    "piece",
    [
        "(",
        "9",
        " ",
        ", revenue",
        " and Europe",
        " + capex",
        " / ROE",
        " 2023,",
        " growth of",
        " average",
        " minus (",
    ],
)
def test_a_piece_repeated_up_to_the_limit(annual, no_generator, piece):
    question = ("What was revenue " + piece * MAX_QUESTION_CHARACTERS)[:MAX_QUESTION_CHARACTERS]
    assert_is_sound(ltmm.ask(annual, question))
