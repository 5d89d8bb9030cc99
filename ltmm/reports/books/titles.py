"""What a table's titles, its sheet's name and its file's name say of all its figures."""

import re
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from ltmm.quantities.phrases import YEAR_TO_DATE, Phrase
from ltmm.reports.books.labels import names_last_year
from ltmm.reports.books.months import numbers_months, respelled, sheet_phrases
from ltmm.reports.books.scenarios import Scenario, named_scenarios
from ltmm.reports.figures import Sentence
from ltmm.reports.layout import LONGEST_LABEL
from ltmm.reports.tables import Draft

_MOST_TITLES, _LONGEST_TITLE = 8, 80
_DATES_THE_FIGURES = re.compile(r"(?i)(?:\b(?:as of|as at|at|ended|ending|to|y/e)\W*|^\W*)$")
_SO_FAR = re.compile(r"(?i)\b(?:through|thru|(?:actuals?|up) to)\W*$")
_OF_THE_FILE = re.compile(
    r"(?i)\b(?:updated|printed|prepared|approved|exported|created|run|issued)\W+(?:\w+ )?$"
)
_CLAUSE_END = re.compile(r"[;:()|]|,(?! \d)| [-–—+/] (?![A-Z][a-z]{2}\b)|\b(?:and|then)\b")
_GLUED_NUMBER = re.compile(r"(?<=[a-z]{3})(?=\d)")


class Titles(NamedTuple):
    own: tuple[str, ...]
    """Those just above the table, the nearest first. Empty for the first table of a sheet."""
    sheet: str
    of_sheet: tuple[str, ...]
    """Those at the top of its sheet, the nearest first."""
    file: str
    cover: tuple[str, ...] = ()
    """The lines of the sheets before the first that has a table."""

    @property
    def all(self) -> tuple[str, ...]:
        return (*self.own, self.sheet, *self.of_sheet, *self.cover, self.file)

    @property
    def ranks(self) -> tuple[tuple[str, ...], ...]:
        return self.own, (self.sheet,), self.of_sheet, (self.file,)


def _cover(first: Draft) -> tuple[str, ...]:
    before = takewhile(lambda item: item is not first.table, first.table.document.items)
    lines = [item.text for item in before if isinstance(item, Sentence)]
    lines = lines[: len(lines) - len(first.lead)] if first.table.sheet else []
    return tuple(line for line in lines[: 2 * _MOST_TITLES] if len(line) <= _LONGEST_TITLE)


def find_titles(drafts: list[Draft]) -> list[Titles]:
    tops: dict[str, tuple[str, ...]] = {}
    found = []
    cover = _cover(drafts[0]) if drafts else ()
    for draft in drafts:
        sheet = draft.table.sheet
        lead = tuple(text[:LONGEST_LABEL] for text in reversed(draft.lead[-_MOST_TITLES:]) if text != sheet)
        corner = draft.table.header[0][:LONGEST_LABEL]
        own, top = ((corner, *lead), tops[sheet]) if sheet in tops else ((), (corner, *lead))
        tops.setdefault(sheet, lead)
        file = _GLUED_NUMBER.sub(" ", draft.table.document.name.rpartition(".")[0].replace("_", " "))
        found.append(Titles(own, sheet.replace("_", " "), top, file, cover))
    return found


@lru_cache(maxsize=2**10)
def title_phrases(title: str, four_weekly: bool = False) -> tuple[Phrase, ...]:
    """Without the day on which a file was made. `closed through May` is the year to that month."""
    [text] = respelled([title])
    found = []
    for phrase in sheet_phrases(text, not four_weekly and numbers_months([text])):
        before = text[: phrase.start]
        is_event = phrase.day and not phrase.length and not _DATES_THE_FIGURES.search(before)
        if _SO_FAR.search(before) and phrase.month and not phrase.length:
            found.append(phrase._replace(length=YEAR_TO_DATE))
        elif not is_event and not _OF_THE_FILE.search(before):
            found.append(phrase)
    return tuple(found)


def title_year(titles: Titles) -> Phrase | None:
    """What gives a year to months that have none. Of several, one that says more than a bare year."""
    for rank in *titles.ranks, titles.cover:
        found = [phrase for text in rank for phrase in title_phrases(text) if phrase.year]
        if found:
            best = max(found, key=lambda phrase: (phrase.fiscal, bool(phrase.month)))
            return best if best.month else Phrase(year=best.year, fiscal=best.fiscal or not best.is_bare_year)
    return None


def title_scenario(titles: Titles) -> Scenario | None:
    """Titles that name several, as `Budget vs Actuals` does, leave it to the columns."""
    for rank in titles.ranks:
        if named := {scenario for text in rank for scenario in named_scenarios(text)}:
            return named.pop() if len(named) == 1 else None
    return None


def actuals_until(titles: Titles) -> Phrase | None:
    """The month in a title such as `Actuals to December, forecast after` or `Jan-May actual`."""
    both = {Scenario.ACTUAL, Scenario.FORECAST}
    clauses = (one for text in titles.all if named_scenarios(text) == both for one in _CLAUSE_END.split(text))
    found = (p for one in clauses if Scenario.ACTUAL in named_scenarios(one) for p in title_phrases(one))
    return next((phrase for phrase in found if phrase.length and phrase.month), None)


def is_of_last_year(titles: Titles) -> bool:
    """Whether a title such as `Prior year` is nearer than any that gives a year."""
    for rank in titles.ranks:
        if any(phrase.year for text in rank for phrase in title_phrases(text)):
            return False
        if any(names_last_year(clause) for text in rank for clause in _CLAUSE_END.split(text)):
            return True
    return False
