"""`Is every site above 75%?` and `Did any site pass it?` are read as a count of the parts that do."""

import re
from collections.abc import Sequence

from ltmm.answering.books.judging import PLAN
from ltmm.answering.books.series import Book
from ltmm.answering.books.words import HEADS_OF_PARTS, SORTS_OF_ACCOUNTS, SORTS_OF_PARTS
from ltmm.answering.finder.lines import content

_PARTS = SORTS_OF_PARTS | HEADS_OF_PARTS

_QUANTIFIED = re.compile(
    r"(?i)^(?:is|are|was|were|do|does|did|has|have) (?P<how>any|every|each|all)(?: of)?(?: the| our)? "
    r"(?P<sort>(?:(?:cost|expense|revenue|income) (?=cent|line|categor|account))?[a-z]+) "
    rf"(?P<rest>.*(?:\d|\b{PLAN}).*?)\W*$"
)
_LINKING = re.compile(r"(?i)^(?:have|had|stay(?:ed)?|remain(?:ed)?|ke(?:ep|pt)|c[ao]me in|go(?:ne)?) ")
_TEST_FIRST = re.compile(
    r"(?i)^((?:above|over|below|under) [$€£]?[\d,.]+\w*%?) (?:on )?(?!in |for |at )(.+?)(?= in |$)"
)


def _match(text: str) -> re.Match[str] | None:
    match = _QUANTIFIED.match(text)
    return match if match and content(match["sort"]) & (_PARTS | SORTS_OF_ACCOUNTS) else None


def as_a_count_of_parts(text: str, book: Book) -> str:
    if not (match := _match(text)):
        return text
    sort = (
        "sites"
        if len(book.businesses) > 1 and content(match["sort"]) & _PARTS
        else f"{match['sort'].removesuffix('s')}s"
    )
    rest = _TEST_FIRST.sub(r"\2 \1", _LINKING.sub("", match["rest"]))
    return f"how many {sort} had {rest}?"


def least_passing(text: str, passes: Sequence[bool]) -> int | None:
    """How many must pass for a yes. None if the question asks for their number."""
    match = _match(text)
    return match and (1 if match["how"].lower() == "any" else len(passes))
