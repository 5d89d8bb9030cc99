"""The match features of a word, and the categories of each.

Stored models have an embedding per category, so neither the order nor a number here may change.
The categories are plain integers: numpy turns an enum's members into an array several times slower.
"""

from typing import NamedTuple

from ltmm.data.words import NO_SCALE, SCALES, Role

NOT_APPLICABLE = 0
"""Every feature has this category. The others count from 1."""


class WordFeatures(NamedTuple):
    role: int = NOT_APPLICABLE
    """1 + the word's `Role`."""
    in_question: int = NOT_APPLICABLE
    column_match: int = NOT_APPLICABLE
    column_position: int = NOT_APPLICABLE
    place_in_question: int = NOT_APPLICABLE
    """In which of the question's `QUARTERS` the word, or what describes it, stands."""
    number_kind: int = NOT_APPLICABLE
    magnitude: int = NOT_APPLICABLE
    """Two categories for each power of ten, from 0.1 up."""
    year_to_question: int = NOT_APPLICABLE
    year_rank: int = NOT_APPLICABLE
    """1 + how many of the fact's years are later than the number's."""
    scale: int = NO_SCALE
    total: int = False
    nearby_matches: int = NOT_APPLICABLE
    """1 + how many of the question's stems stand around a number in a sentence."""
    fact_match: int = NOT_APPLICABLE
    row_position: int = NOT_APPLICABLE
    retriever_score: int = NOT_APPLICABLE
    """Between which of the `SCORE_EDGES` the fact's logit lies. Only a generator's input has it."""


QUARTERS = 4
MAGNITUDES = 15
MOST_LATER_YEARS = 3
MOST_NEARBY_MATCHES = 4
SCORE_EDGES = (-4.5, -3, -2, -1, 0, 1.5, 3)


class InQuestion:
    # For a word of a fact: the question has it, perhaps beside the same neighbour.
    ALONE = 1
    IN_A_PAIR = 2
    # For a word of the question: where the page has it.
    ONLY_IN_TEXT = 3
    IN_ROWS = 4
    IN_HEADERS = 5
    IN_ROWS_AND_HEADERS = 6
    NOT_ON_PAGE = 7


class ColumnMatch:
    """How well the header of the word's column matches the question, beside the other headers."""

    NONE = 1
    WEAKER = 2
    TIED_FOR_BEST = 3
    BEST = 4


class ColumnPosition:
    ONLY = 1
    TOTAL = 2
    FIRST = 3
    MIDDLE = 4
    LAST = 5


class NumberKind:
    YEAR = 1
    PERCENT = 2
    MONEY = 3
    WHOLE = 4
    FRACTIONAL = 5


NEGATIVE = NumberKind.FRACTIONAL
"""Added to a negative number's kind, so that those follow the last of the others."""


class YearToQuestion:
    """How the number's year stands to the years that the question names."""

    NONE_ASKED = 1
    THE_ONLY_ONE = 2
    EARLIEST = 3
    LATEST = 4
    AFTER = 5
    BETWEEN = 6
    LONG_BEFORE = 7
    JUST_BEFORE = 8


class FactMatch:
    """The fact's rank by overlap among the rows or the sentences, and how much of it the question has."""

    NONE = 1
    BEST_UNDER_HALF = 2
    BEST_HALF = 3
    BEST_ALL = 4
    SECOND_UNDER_HALF = 5
    SECOND_HALF = 6
    SECOND_ALL = 7
    LOWER_UNDER_HALF = 8
    LOWER_HALF = 9
    LOWER_ALL = 10


class RowPosition:
    LAST = 1
    FIRST = 2
    SECOND = 3
    LATER = 4


def _highest(categories: type) -> int:
    return max(value for name, value in vars(categories).items() if name.isupper())


_HIGHEST = WordFeatures(
    role=1 + max(Role),
    in_question=_highest(InQuestion),
    column_match=_highest(ColumnMatch),
    column_position=_highest(ColumnPosition),
    place_in_question=QUARTERS,
    number_kind=NEGATIVE + _highest(NumberKind),
    magnitude=MAGNITUDES,
    year_to_question=_highest(YearToQuestion),
    year_rank=1 + MOST_LATER_YEARS,
    scale=max(SCALES.values()),
    total=True,
    nearby_matches=1 + MOST_NEARBY_MATCHES,
    fact_match=_highest(FactMatch),
    row_position=_highest(RowPosition),
    retriever_score=1 + len(SCORE_EDGES),
)
SIZES = {name: 1 + highest for name, highest in _HIGHEST._asdict().items()}
"""Each feature's number of categories."""
