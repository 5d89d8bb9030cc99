"""What the lexical retriever knows of a fact: its words in common with the question, and its place.

Stored trees take the columns by position, so their order may not change. NaN means `does not apply`.
A weight is `Match.weigh` of some stems: the rarer they are on the page, the higher.
"""

from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from ltmm.data.example import Example
from ltmm.data.facts import Fact
from ltmm.data.match import Match
from ltmm.data.words import Role, around, split_words, stems, stems_by_word, years

_QUESTION_CUES = stems_by_word(
    "percent portion total change average ratio growth increase decrease difference net rate return "
    "million billion per share year between during after due sum compared cumulative margin balance"
)
_FACT_CUES = stems_by_word(
    "total net balance thereafter less other beginning end december january respectively"
)
# What an amount is mostly stands before it.
_WORDS_BEFORE, _WORDS_AFTER = 8, 4
# Bounds the time that comparing characters takes on a very long sentence.
_MOST_FUZZY_STEMS = 40


class FactFeatures(NamedTuple):
    """Of a fact by itself. `shared` are the stems that it has in common with the question."""

    shared_weight: float
    shared_fraction: float
    shared_bigrams: int
    shared_weight_without_numbers: float
    most_shared_near_an_amount: int
    amounts: int
    money_amounts: int
    percent_amounts: int
    total_amounts: int
    amounts_of_asked_years: int
    asked_years: int
    unasked_years: int
    latest_year_to_question: float
    earliest_year_to_question: float
    latest_year_to_page: float
    words: int
    unshared_stems: int
    first_place_in_question: float
    last_place_in_question: float
    row: float
    rows_from_end: float


class FeaturesOnPage(NamedTuple):
    """Of the facts in their places, each with a value per fact. The `best` has an amount and most overlap."""

    coverage: np.ndarray
    """The share of the question's weight that the fact has. A row also has the headers' stems."""
    overlap: np.ndarray
    fuzzy_overlap: np.ndarray
    is_row: np.ndarray
    place_on_page: np.ndarray
    facts_after_best: np.ndarray
    facts_after_table_start: np.ndarray
    previous_overlap: np.ndarray
    next_overlap: np.ndarray
    weight_that_best_lacks: np.ndarray


class Standing(NamedTuple):
    """One feature of each fact, against the same feature of the facts that have an amount."""

    above_best_row: np.ndarray
    above_best_sentence: np.ndarray
    rank: np.ndarray
    """For a row, the number of better rows. For a sentence, of better sentences."""


class QuestionFeatures(NamedTuple):
    """The same for every fact of a question."""

    question_stems: int
    question_years: int
    question_years_in_header: int
    header_years: int
    question_year_span: float
    header_weight: float
    caption_weight: float
    most_shared_with_a_column: int
    table_rows: int
    table_columns: int
    facts_with_amounts: int


_OWN_NAMES = (*FactFeatures._fields, *(f"fact_says_{word}" for word in _FACT_CUES))
# The features that also get a `Standing`.
_COMPARED = (
    "overlap",
    "coverage",
    "fuzzy_overlap",
    "shared_fraction",
    "shared_bigrams",
    "shared_weight_without_numbers",
    "most_shared_near_an_amount",
    "amounts_of_asked_years",
)
FEATURE_NAMES: tuple[str, ...] = (
    *_OWN_NAMES,
    *FeaturesOnPage._fields,
    *(f"{name}_{standing}" for name in _COMPARED for standing in Standing._fields),
    *QuestionFeatures._fields,
    *(f"question_says_{word}" for word in _QUESTION_CUES),
)


def _of_fact(match: Match, fact: Fact, shared: frozenset[str]) -> list[float]:
    """The values of `_OWN_NAMES`."""
    numbers = [word.number for word in fact.words if word.number]
    amounts = [number for number in numbers if not number.is_year]
    named_years = {int(number.value) for number in numbers if number.is_year}
    # A row's words also hold its columns' years, which say nothing of the row.
    own_years = [year for year in named_years if str(year) in fact.stems]
    asked = match.years
    near_amounts, places = [], []
    if shared:
        near_amounts = [
            len(shared.intersection(stems(around(fact.words, i, _WORDS_BEFORE, _WORDS_AFTER))))
            for i, word in enumerate(fact.words)
            if word.number and not word.number.is_year
        ]
        places = [i / len(match.sequence) for i, stem in enumerate(match.sequence) if stem in shared]
    own = FactFeatures(
        shared_weight=match.weigh(shared),
        shared_fraction=len(shared) / max(len(fact.stems), 1),
        shared_bigrams=len(fact.bigrams & match.bigrams),
        shared_weight_without_numbers=match.weigh(frozenset(filter(str.isalpha, shared))),
        most_shared_near_an_amount=max(near_amounts, default=0),
        amounts=len(amounts),
        money_amounts=sum([number.currency for number in amounts]),
        percent_amounts=sum([number.percent for number in amounts]),
        total_amounts=sum([number.is_total for number in amounts]),
        amounts_of_asked_years=sum([number.year in asked for number in amounts]),
        asked_years=len(named_years.intersection(asked)),
        unasked_years=len(named_years.difference(asked)),
        latest_year_to_question=max(own_years) - asked[-1] if own_years and asked else np.nan,
        earliest_year_to_question=min(own_years) - asked[0] if own_years and asked else np.nan,
        latest_year_to_page=max(own_years) - match.page.latest_year if own_years else np.nan,
        words=len(fact.words),
        unshared_stems=len(fact.stems - shared),
        first_place_in_question=min(places, default=np.nan),
        last_place_in_question=max(places, default=np.nan),
        row=np.nan if fact.row is None else fact.row,
        rows_from_end=np.nan if fact.row is None else match.page.rows - fact.row,
    )
    return [*own, *[stem in fact.stems for stem in _FACT_CUES.values()]]


def _on_page(
    match: Match, in_headers: frozenset[str], shared_weight: np.ndarray, has_amount: np.ndarray
) -> FeaturesOnPage:
    positions = np.arange(len(match.facts))
    is_row = np.array([fact.row is not None for fact in match.facts])
    overlap = np.array(match.overlap)
    best = int(np.argmax(np.where(has_amount, overlap, 0)))
    table_start = np.argmax(is_row) if is_row.any() else np.nan
    with_headers = np.array([match.weigh(shared | in_headers) for shared in match.shared])
    # Character overlap catches misspelt questions, and words that the PDF conversion ran together.
    subjects = [" ".join(fact.subject[:_MOST_FUZZY_STEMS]) for fact in match.facts]
    [fuzzy_overlap] = process.cdist([" ".join(match.sequence)], subjects, scorer=fuzz.partial_ratio)
    return FeaturesOnPage(
        coverage=np.where(is_row, with_headers, shared_weight) / max(match.weigh(match.stems), 1e-6),
        overlap=overlap,
        fuzzy_overlap=fuzzy_overlap,
        is_row=is_row,
        place_on_page=positions / len(positions),
        facts_after_best=positions - best,
        facts_after_table_start=positions - table_start,
        previous_overlap=np.append(0, overlap[:-1]),
        next_overlap=np.append(overlap[1:], 0),
        weight_that_best_lacks=np.array(
            [match.weigh(shared - match.shared[best]) for shared in match.shared]
        ),
    )


def _standing(values: np.ndarray, is_row: np.ndarray, has_amount: np.ndarray) -> Standing:
    of_rows = np.sort(values[has_amount & is_row])
    of_sentences = np.sort(values[has_amount & ~is_row])
    better_rows = len(of_rows) - np.searchsorted(of_rows, values, "right")
    better_sentences = len(of_sentences) - np.searchsorted(of_sentences, values, "right")
    return Standing(
        above_best_row=values - of_rows.max(initial=0),
        above_best_sentence=values - of_sentences.max(initial=0),
        rank=np.where(is_row, better_rows, better_sentences),
    )


def _of_question(match: Match, in_headers: frozenset[str], has_amount: np.ndarray) -> list[float]:
    """The `QuestionFeatures`, then the question's cues."""
    caption = stems(split_words(" ".join(match.example.page.pre_text[-1:]), Role.SENTENCE))
    header_years = years(match.facts[match.page.header].words) if match.page.header is not None else []
    question = QuestionFeatures(
        question_stems=len(match.sequence),
        question_years=len(match.years),
        question_years_in_header=len(set(header_years) & set(match.years)),
        header_years=len(header_years),
        question_year_span=match.years[-1] - match.years[0] if match.years else np.nan,
        header_weight=match.weigh(in_headers),
        caption_weight=match.weigh(match.stems.intersection(caption)),
        most_shared_with_a_column=max(map(len, match.column_shared)),
        table_rows=match.page.rows,
        table_columns=len(match.page.columns),
        facts_with_amounts=has_amount.sum(),
    )
    return [*question, *(stem in match.stems for stem in _QUESTION_CUES.values())]


def features(example: Example) -> np.ndarray:
    """One row of `FEATURE_NAMES` per fact: the fact, how it compares with the others, and the question."""
    match = Match(example)
    if not match.facts:
        return np.zeros((0, 0), np.float32)
    own = np.array([_of_fact(match, *pair) for pair in zip(match.facts, match.shared, strict=True)])
    columns = dict(zip(_OWN_NAMES, own.T, strict=True))
    has_amount = columns["amounts"] > 0
    in_headers = frozenset().union(*match.page.columns) & match.stems
    on_page = _on_page(match, in_headers, columns["shared_weight"], has_amount)
    columns |= on_page._asdict()
    standings = [part for name in _COMPARED for part in _standing(columns[name], on_page.is_row, has_amount)]
    question = np.tile(_of_question(match, in_headers, has_amount), (len(match.facts), 1))
    return np.column_stack([own, *on_page, *standings, question]).astype(np.float32)
