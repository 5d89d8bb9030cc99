import math
import re

import numpy as np
import pytest

from ltmm.data.example import Dataset, Example, Label, Page
from ltmm.data.match import Match
from ltmm.data.scores import Candidate
from ltmm.data.words import SCALES
from ltmm.ensemble import evidence
from ltmm.ensemble.confidence import Confidence, bearing
from ltmm.models.categories import (
    NEGATIVE,
    NOT_APPLICABLE,
    SIZES,
    ColumnMatch,
    ColumnPosition,
    FactMatch,
    InQuestion,
    NumberKind,
    RowPosition,
    YearToQuestion,
)
from ltmm.models.features import Features
from ltmm.program.language import OPERATORS, parse
from ltmm.retrievers import lexical_features

PAGE = Page(
    ("rent was $ 41.5 million in 2012 .",),
    (
        ("( in millions )", "2012", "2011", "2010"),
        ("net sales", "$ 640", "$ 512", "$ 400"),
        ("payroll", "-40 ( 40 )", "25", "20"),
        ("total", "600", "537", "420"),
    ),
    (),
)
EXAMPLE = Example("a", "what was the change in net sales from 2011 to 2012 ?", PAGE)
SCORES = {"text_0": 0.5, "table_0": -2.0, "table_1": 3.0, "table_2": 1.0, "table_3": -1.0}


def assert_has(found, **expected):
    assert {name: found[name] for name in expected} == pytest.approx(expected, nan_ok=True)


def lexical(key):
    row = lexical_features.features(EXAMPLE)[Match(EXAMPLE).positions[key]]
    return dict(zip(lexical_features.FEATURE_NAMES, row.tolist(), strict=True))


def described(program, answer):
    _, row = evidence.Evidence(EXAMPLE, SCORES).describe(Candidate(program, answer, 1.0))
    return dict(zip(evidence.FEATURE_NAMES, map(float, row), strict=True))


def of_word(key, text):
    match = Match(EXAMPLE)
    position = match.positions[key]
    texts = [word.text for word in match.facts[position].words]
    return Features(match).of_fact(position)[texts.index(text)]._asdict()


@pytest.mark.parametrize("names", [lexical_features.FEATURE_NAMES, evidence.FEATURE_NAMES])
def test_lightgbm_can_take_the_names(names):
    assert len(set(names)) == len(names)
    assert all(re.fullmatch("[a-z0-9_]+", name) for name in names)


def test_lexical_features_of_a_fact():
    sales, total, rent = lexical("table_1"), lexical("table_3"), lexical("text_0")
    assert_has(sales, shared_fraction=1, shared_bigrams=1, amounts=3, money_amounts=3, fact_says_net=1)
    assert_has(sales, amounts_of_asked_years=2, asked_years=2, unasked_years=1, row=1, rows_from_end=3)
    assert_has(total, shared_weight=0, total_amounts=3, fact_says_total=1, fact_says_net=0)
    assert_has(rent, row=np.nan, latest_year_to_question=0, earliest_year_to_question=1)


def test_lexical_features_compare_a_fact_with_its_page():
    sales, payroll = lexical("table_1"), lexical("table_2")
    assert_has(sales, is_row=1, facts_after_best=0, overlap_rank=0, overlap_above_best_row=0)
    assert_has(payroll, facts_after_best=1, facts_after_table_start=2, previous_overlap=sales["overlap"])
    assert_has(payroll, overlap_rank=1, shared_bigrams_above_best_row=-1)
    assert_has(payroll, amounts_of_asked_years_above_best_sentence=1)


def test_lexical_features_of_the_question():
    found = lexical("text_0")
    assert_has(found, question_years=2, header_years=3, question_year_span=1, facts_with_amounts=4)
    assert_has(found, question_says_change=1, question_says_percent=0)


def test_a_word_of_the_question_is_told_where_the_page_has_it():
    match = Match(Example("a", "did rent or payroll grow in 2011 ?", PAGE))
    rows = zip(match.words, Features(match).of_question(), strict=True)
    found = {word.text: row.in_question for word, row in rows}
    assert_has(found, did=NOT_APPLICABLE, rent=InQuestion.ONLY_IN_TEXT, payroll=InQuestion.IN_ROWS)
    assert found["2011"] == InQuestion.IN_HEADERS
    assert found["grow"] == InQuestion.NOT_ON_PAGE


@pytest.mark.parametrize(
    ("key", "text", "expected"),
    [
        ("table_1", "sales", {"in_question": InQuestion.IN_A_PAIR, "fact_match": FactMatch.BEST_ALL}),
        ("table_1", "sales", {"number_kind": NOT_APPLICABLE, "row_position": RowPosition.SECOND}),
        ("table_1", "640", {"number_kind": NumberKind.MONEY, "year_to_question": YearToQuestion.LATEST}),
        ("table_1", "640", {"column_match": ColumnMatch.TIED_FOR_BEST, "scale": SCALES["million"]}),
        ("table_1", "512", {"column_position": ColumnPosition.MIDDLE, "year_rank": 2}),
        (
            "table_1",
            "400",
            {"column_match": ColumnMatch.NONE, "year_to_question": YearToQuestion.JUST_BEFORE},
        ),
        ("table_2", "-40", {"number_kind": NEGATIVE + NumberKind.WHOLE, "magnitude": 6, "total": False}),
        ("table_3", "600", {"total": True, "row_position": RowPosition.LAST, "fact_match": FactMatch.NONE}),
        ("text_0", "41.5", {"nearby_matches": 2, "place_in_question": 4, "row_position": NOT_APPLICABLE}),
        ("text_0", "2012", {"in_question": InQuestion.ALONE, "number_kind": NumberKind.YEAR}),
    ],
)
def test_the_categories_of_a_facts_word(key, text, expected):
    assert_has(of_word(key, text), **expected)


def test_the_categories_fit_the_embeddings_of_stored_models():
    assert list(SIZES.values()) == [7, 8, 5, 6, 5, 11, 16, 9, 5, 4, 2, 6, 11, 5, 9]


def test_evidence_of_a_change_along_a_row():
    found = described("subtract(640, 512), divide(#0, 512)", 0.25)
    assert_has(found, steps=2, operands=2, facts=1, last_operator=OPERATORS.index("divide"))
    assert_has(found, covered_share=1, asked_years_unused=0, lowest_used_score=3, highest_unused_score=1)
    assert_has(found, first_says_net=1, first_larger_amounts_in_fact=0, second_year_to_page=-1)
    assert_has(found, second_year_to_question=YearToQuestion.EARLIEST, last_score=np.nan)
    assert_has(found, first_to_second_year_gap=1, first_to_second_log_size_gap=math.log10(640 / 512))
    assert_has(found, first_to_second_gap_in_question=1, first_to_last_fact_gap=np.nan)


def test_evidence_of_operands_from_all_over_the_page():
    found = described("add(41.5, 999), add(#0, 400)", 1440.5)
    assert_has(found, operands=3, facts=2, asked_years_unused=1, unasked_years_used=1)
    assert_has(found, first_is_whole=0, first_score_above_top=-2.5, second_score=np.nan, last_score=3)
    assert_has(found, first_to_second_year_gap=np.nan, first_to_last_year_gap=2)
    assert_has(found, first_to_last_both_rows_or_both_sentences=0, last_operand_is_largest=1)


def test_evidence_counts_the_digits_of_an_answer_that_the_page_prints():
    assert described("add(512, 25)", 537.0)["answer_digits_on_page"] == 3
    assert described("subtract(512, 25)", 487.0)["answer_digits_on_page"] == 0


ITEMS = ["rent", "payroll", "goodwill", "freight", "royalties", "inventory", "dividends", "insurance"]


def about(item, page_item):
    page = Page((), (("", "2012", "2011"), (page_item, "640", "512")), ())
    return Example(item, f"what was the observed change in {item} ?", page)


@pytest.fixture(scope="module")
def confidence():
    """Fitted where likely programs are right, and where pages have the item but never `observed`."""
    examples = [about(item, item) for item in ITEMS] * 6
    label = Label(parse("subtract(640, 512)"), 128.0, frozenset({"table_1"}))
    data = Dataset(examples, [label] * len(examples))
    right, wrong = Candidate("subtract(640, 512)", 128.0, 0.9), Candidate("add(640, 512)", 1152.0, 0.2)
    winners = [right, right, wrong] * (len(examples) // 3)
    return Confidence.fit(data, data, [{"table_1": 1.0}] * len(examples), winners, seed=0)


def test_confidence_learns_which_words_a_page_should_have(confidence):
    assert confidence.rates["rent"].on_page > 0.9
    assert confidence.rates["observ"].on_page < 0.1
    assert confidence.weight("rent") > 10 * confidence.weight("observ")


def test_confidence_follows_the_program_and_the_page(confidence):
    own, other = (bearing(Match(about("rent", page_item)), [1]) for page_item in ("rent", "payroll"))
    assert confidence(own, 0.9) > 0.8
    assert confidence(own, 0.2) < 0.3
    assert confidence(other, 0.9) < 0.2


def test_a_saved_confidence_gives_the_same_probability(confidence, tmp_path):
    confidence.save(tmp_path / "confidence.json")
    found = bearing(Match(about("rent", "rent")), [1])
    assert Confidence.load(tmp_path / "confidence.json")(found, 0.5) == confidence(found, 0.5)
