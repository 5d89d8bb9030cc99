import re

from ltmm.data.drills import make_drills
from ltmm.data.example import Example, Page

TABLE = (("", "2019", "2018", "2017"), ("sales", "$ 120", "$ 80", "$ 50"), ("costs", "30", "40", "45"))
PAGE = Page(("rent was $ 7 million and $ 5 million in 2019 and 2018 , respectively .",), TABLE, ())


def answers(page, pattern):
    drills = make_drills([Example("a", "", page)], 3000, seed=0)
    pairs = zip(drills.examples, drills.labels, strict=True)
    return {label.answer for example, label in pairs if re.fullmatch(pattern, example.question)}


def test_the_programs_answer_the_questions():
    assert answers(PAGE, r"what was (the )?sales in 2018\?") == {80}
    assert answers(PAGE, r".*percent.* sales .*2018 (to|and) 2019\?") == {0.5}
    assert answers(PAGE, r".*how much .* costs (decrease|fall|drop|decline) .*2017 (to|and) 2019\?") == {15}
    assert answers(PAGE, r".*how much did costs (increase|grow|rise) from.*") == set()
    assert answers(PAGE, r"what \w+ of sales \w+ costs \w+ 2019\?") == {0.25}
    assert answers(PAGE, r"what \w+ the (net )?change in rent .*") == {2}


def test_years_may_run_down_the_table():
    turned = Page((), tuple(zip(*TABLE, strict=True)), ())
    assert answers(turned, r"what \w+ the (net )?change in sales from 2017 to 2018\?") == {30}


def test_they_are_seeded_and_need_figures():
    examples = [Example("a", "", PAGE)]
    assert make_drills(examples, 20, 1) == make_drills(examples, 20, 1) != make_drills(examples, 20, 2)
    assert make_drills([Example("a", "", Page(("no figures .",), (), ()))], 20, 0).labels == []
