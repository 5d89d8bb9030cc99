"""The search: a network chooses among the figures that share words with a question, and `none of them`."""

from collections.abc import Iterator
from functools import cache
from heapq import nlargest
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary, proxy

from ltmm.answering.companies import Company
from ltmm.answering.finder.exact import exactly
from ltmm.answering.finder.index import Index
from ltmm.answering.finder.lines import Line
from ltmm.answering.finder.model import FigureCandidate
from ltmm.answering.finder.rounding import agree, resolution
from ltmm.answering.network import NamedFeatures, Network
from ltmm.answering.question.reader import Question, request_of
from ltmm.answering.question.requests import CHANGES, Request
from ltmm.answering.question.timing import Clock
from ltmm.answering.search.concordance import Concordance
from ltmm.answering.search.features import search_features
from ltmm.answering.search.sought import Sought, sought_by
from ltmm.files import read_versioned
from ltmm.quantities.periods import Period
from ltmm.reports.figures import Figure

BUNDLED = Path(__file__).with_name("search.json")
_MOST_CANDIDATES, _MOST_RANKED = 60, 15
# Of the places that print one value, those with less than this share of the likeliest's are chance.
_ALSO_MEANT = 0.1
_CONCORDANCES: "WeakKeyDictionary[Index, Concordance]" = WeakKeyDictionary()


class Hit(NamedTuple):
    line: Line
    figure: Figure
    features: NamedFeatures
    source: Index
    sought: Sought


def _company(question: Question, request: Request) -> Company | None:
    """The one that is meant, unless its figures are a workbook's."""
    known = question.marks.companies
    meant = [known[number] for number in request.companies] or [one for one in known if not one.is_a_file]
    return meant[0] if len(meant) == 1 and not meant[0].book else None


def _period(request: Request, company: Company) -> Period | None:
    """For a change, the later one, under which a report would print it."""
    clock = Clock(company.calendar, company.latest)
    if request.operation in CHANGES:
        return next((pair[-1] for pair in clock.pairs(request.timing, False)), None)
    return next(iter(clock.single(request.timing)), None)


def _figure(line: Line, period: Period | None, is_named: bool, index: Index) -> Figure | None:
    """That of the period, or else one that nothing dates, or one of a day within the period."""
    if period and (figure := line.at(period)):
        return figure
    own = index.document.period
    if None in line.figures and (not (period and own) or period[:2] == own[:2]):
        return line.figures[None]
    days = [one for one in line.figures if one and not one.length]
    if period and is_named:
        days = [day for day in days if 0 < period.months_after(day) < period.length]
    return line.figures[days[0]] if len(line.figures) == len(days) == 1 else None


def concordance_for(company: Company, period: Period | None) -> Concordance:
    """Of the latest document that reaches up to the period without being a year beyond it."""
    ends = ((index, index.document.period) for index in company.indexes)
    reaching = (index for index, end in ends if not (period and end) or 0 <= end.months_after(period) < 12)
    index = next(reaching, company.indexes[0])
    if index not in _CONCORDANCES:
        _CONCORDANCES[index] = Concordance(proxy(index))
    return _CONCORDANCES[index]


def hits(sought: Sought, period: Period | None, is_named: bool, concordance: Concordance) -> list[Hit]:
    """`is_named` says whether the question gave the period, and did not leave it to the report."""
    lines = concordance.lines((word.forms, word.weight) for word in sought.words)
    dated = [(line, one) for line in lines if (one := _figure(line, period, is_named, concordance.index))]
    rows, prose = ([pair for pair in dated if bool(pair[0].row) == is_row] for is_row in (True, False))
    return [
        Hit(
            line,
            figure,
            search_features(sought, line, figure, period, concordance),
            concordance.index,
            sought,
        )
        for line, figure in rows[:_MOST_CANDIDATES] + prose[:_MOST_CANDIDATES]
    ]


def hits_for(question: Question) -> list[Hit]:
    """Empty unless the question may ask for one printed figure."""
    if not question.readings or not all(isinstance(reading, Request) for reading in question.readings):
        return []
    request = request_of(question.readings[0])
    if "follow-up" in request.flags or not (company := _company(question, request)):
        return []
    period = _period(request, company)
    if request.timing and not period:
        return []
    concordance = concordance_for(company, period)
    return hits(sought_by(question, concordance), period, bool(request.timing), concordance)


def _values(candidates: list[FigureCandidate]) -> Iterator[FigureCandidate]:
    """Each value where it is printed most exactly, with the probability of all its places."""
    while candidates:
        first = candidates[0]
        same = [other for other in candidates if agree(first.figure, other.figure)]
        meant = (other for other in same if other.probability >= _ALSO_MEANT * first.probability)
        finest = min(meant, key=lambda one: resolution(one.figure))
        yield finest._replace(probability=sum(one.probability for one in same))
        candidates = [other for other in candidates if other not in same]


def ranked(found: list[Hit], network: Network) -> list[FigureCandidate]:
    """The likeliest values first. What their probabilities leave of 1 is that none is meant."""
    probabilities = network.probabilities(network.inputs([hit.features for hit in found]))
    candidates = [
        FigureCandidate(hit.line, hit.figure, p) for hit, p in zip(found, probabilities, strict=True)
    ]
    values = _values(nlargest(_MOST_RANKED, candidates, key=attrgetter("probability")))
    values = (exactly(value, found[0].source) for value in values)
    return sorted(values, key=attrgetter("probability"), reverse=True)


@cache
def bundled_search() -> Network:
    return Network.from_stored(read_versioned(BUNDLED))
