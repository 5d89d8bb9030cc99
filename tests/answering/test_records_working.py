"""How an answer from a list shows its rows."""

import json

import pytest
from synthetic_lists import listed

import ltmm
from ltmm.program.execute import execute
from ltmm.program.language import parse


def test_the_working_shows_the_filter_the_rows_and_what_was_left_out():
    answer = ltmm.ask(listed("sales"), "What were sales in the West in Q1?")
    assert answer.steps == (
        "Sum of Amount (USD), 3 rows where Region is “West” and Status is not “Void”"
        " and Date is in Q1 2024 = $700",
        "Rows whose Status is “Void” are left out, as the question does not ask for them.",
        "Rows whose Type is “Credit Note” count as negative.",
    )
    [fact] = json.loads(json.dumps(answer.to_dict()))["facts"]
    assert (fact["file"], fact["column"], fact["rows"], fact["period"]) == (
        "sales.csv",
        "Amount (USD)",
        3,
        "Q1 2024",
    )


def test_the_program_gives_the_answer():
    answer = ltmm.ask(listed("orders"), "What was the gross margin?")
    assert execute(parse(answer.program), []) == pytest.approx(answer.answer)


def test_the_page_shows_the_rows_that_were_used():
    page = ltmm.ask(listed("sales"), ["Sales of lamps to Oakum"]).to_html()
    assert 'href="#rows-0"' in page and 'id="rows-0"' in page and "<th>7</th>" in page
