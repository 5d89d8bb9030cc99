"""Telling a question that only looks up one figure from one that needs arithmetic, and finding the figure."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ltmm.answering.checks import period_faults
from ltmm.answering.excerpt import Excerpt, Figure
from ltmm.answering.wording import CALCULATION, FILLER, Question, stems_of
from ltmm.answering.working import Working
from ltmm.data.facts import Fact, is_day
from ltmm.data.match import Match
from ltmm.data.words import stems
from ltmm.reports.amounts import is_year

# In a sentence, other words of arithmetic describe a change, and not the figure next to them.
_NAMING = stems_of("margin rate return per average minimum maximum ratio remaining growth")
_ROWS_TRIED = 6


class LookUp(NamedTuple):
    working: Working
    probability: float
    rivals: list[Figure]
    """Other figures that the question fits just as well."""


class _Fit(NamedTuple):
    figure: Figure
    fact: int
    covered: frozenset[str]
    """The question's stems that describe the figure."""
    exactness: float
    """1 if the question has the whole of its name."""


def _in_sentence(question: Question, fact: Fact, index: int, figure: Figure) -> tuple[frozenset[str], float]:
    dated = {str(figure.year)} if figure.year else set(filter(is_year, fact.stems))
    own = frozenset(stem for stem in fact.stems - (CALCULATION - _NAMING) if not is_year(stem)) | dated
    beside = question.subject.intersection(stems(fact.words[max(index - 6, 0) : index + 5]))
    unwanted = figure.amount.percent and not (question.wants_percent or question.has("growth"))
    unwanted |= bool(figure.amount.currency) and question.has("how many")
    return own, 0.5 * len(beside) / max(len(question.subject), 1) - 2 * unwanted


def _in_table(excerpt: Excerpt, fact: Fact, column: frozenset[str]) -> tuple[frozenset[str], float]:
    question = excerpt.question
    subject = {stem for stem in question.subject if not is_year(stem)}
    name = max(fact.stems, column, key=lambda name: len(name & subject))
    exactness = 1 - len(name - question.stems - FILLER) / max(len(name), 1)
    # A `Change` column is meant only if it is named.
    exactness -= 0.5 * bool(column & CALCULATION - question.stems)
    return fact.stems | column | stems_of(excerpt.section(fact)), exactness


def _fits(excerpt: Excerpt, match: Match, position: int) -> Iterator[_Fit]:
    fact, question = match.facts[position], excerpt.question
    for index, figure in excerpt.figures(fact).items():
        word = fact.words[index]
        if fact.row is not None:
            own, exactness = _in_table(excerpt, fact, match.page.columns[word.column])
        elif (
            (word.number and word.number.is_year) or is_day(fact.words, index) or word.stem in question.stems
        ):
            continue
        else:
            own, exactness = _in_sentence(question, fact, index, figure)
        yield _Fit(figure, position, question.stems & own, exactness)


def _wants_more(question: Question, best: _Fit, fits: list[_Fit]) -> bool:
    """Whether the words that the figure leaves over ask for arithmetic, or name other figures."""
    missing = question.stems - best.covered - FILLER
    in_table = (fit for fit in fits if fit.figure.item == best.figure.item and fit.figure.row is not None)
    as_share = ("%" in question.text or question.has("share of")) and not best.figure.amount.percent
    several_years = len(question.years) > 1 and any(map(is_year, missing))
    return (
        bool(missing & CALCULATION)
        or as_share
        or several_years
        or any(missing & fit.covered for fit in in_table)
    )


def look_up(excerpt: Excerpt, match: Match, candidates: list[tuple[Working, float]]) -> LookUp | None:
    """The one figure that the question names, if that is all that it asks for."""
    question = excerpt.question
    votes: dict[Figure, float] = defaultdict(float)
    for working, probability in candidates:
        for figure in working.figures:
            votes[figure] += probability / len(working.figures)
    weights = {s: match.weights.get(s, 0) * (0.25 if s in FILLER else 1) for s in sorted(question.stems)}

    def score(fit: _Fit) -> float:
        share = sum(weights[stem] for stem in sorted(fit.covered)) / max(sum(weights.values()), 1e-9)
        is_latest = fit.figure.year == match.page.latest_year
        return share + 0.25 * fit.exactness + 0.2 * votes[fit.figure] + 0.02 * is_latest

    matching = sorted(range(len(match.facts)), key=lambda i: -match.overlap[i])[:_ROWS_TRIED]
    positions = dict.fromkeys([*matching, *(fact for working, _ in candidates for fact in working.facts)])
    fits = sorted(
        (fit for position in positions for fit in _fits(excerpt, match, position)), key=score, reverse=True
    )
    if question.compares or not fits or _wants_more(question, fits[0], fits):
        return None
    best, others = fits[0], [fit for fit in fits if fit.figure.amount != fits[0].figure.amount]
    # With no year in the question, the latest is meant, so another year's figure is no rival.
    alike = (fit.figure for fit in others if fit[2:] == best[2:] and fit.figure.year == best.figure.year)
    rivals = [figure for figure in alike if figure.row is not None]
    missing = question.stems - best.covered - FILLER
    may_be_a_sum = question.has("total") and "total" not in best.covered
    unsure = best.exactness < (0.25 if best.figure.sentence else 1) or (may_be_a_sum and not question.years)
    model_agrees = sum(probability for other, probability in candidates if other.is_look_up) >= 0.3
    if (may_be_a_sum and rivals) or not (
        model_agrees or not (missing or (unsure and question.may_need_arithmetic))
    ):
        return None
    working = Working.look_up(excerpt, best.figure, best.fact)
    if any(period_faults(working)):
        return None
    clear = not missing and (not others or score(others[0]) < score(best) - 0.15)
    return LookUp(working, max(min(votes[best.figure], 1), 0.95 * clear) * (0.4 if missing else 1), rivals)
