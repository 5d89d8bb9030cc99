"""Telling a question that only looks up one figure from one that needs arithmetic, and finding the figure."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ltmm.answering.checks import year_faults
from ltmm.answering.excerpt import Excerpt, Figure
from ltmm.answering.wording import CALCULATION, FILLER, stems_of
from ltmm.answering.working import Working
from ltmm.data.facts import Fact
from ltmm.data.match import Match
from ltmm.data.words import stems
from ltmm.reports.amounts import is_year

# In a sentence, other words of arithmetic describe a change, and not the figure next to them.
_NAMING = stems_of("margin rate return per average minimum maximum ratio remaining")


class LookUp(NamedTuple):
    working: Working
    probability: float


class _Fit(NamedTuple):
    score: float
    covered: frozenset[str]
    exactness: float
    figure: Figure
    fact: int


def _fits(excerpt: Excerpt, match: Match, position: int, votes: Counter[Figure]) -> Iterator[_Fit]:
    fact: Fact = match.facts[position]
    question = excerpt.question
    weights = {s: match.weights.get(s, 0) * (0.25 if s in FILLER else 1) for s in sorted(question.stems)}
    for index, figure in excerpt.figures(fact).items():
        word = fact.words[index]
        if fact.row is None:
            amount = figure.amount
            is_date = (
                word.number.is_year
                or (
                    fact.words[index - 1].text.isalpha()
                    and is_year("".join(w.text for w in fact.words[index + 2 : index + 3]))
                )
                if word.number
                else True
            )
            if (is_date and not amount.currency) or word.stem in question.stems:
                continue
            dated = {str(figure.year)} if figure.year else {s for s in fact.stems if is_year(s)}
            own = frozenset(s for s in fact.stems - (CALCULATION - _NAMING) if not is_year(s)) | dated
            beside = question.subject.intersection(stems(fact.words[max(index - 6, 0) : index + 5]))
            exactness = 0.5 * len(beside) / max(len(question.subject), 1)
            exactness -= 2 * (amount.percent and not question.wants_percent) + (
                bool(amount.currency) and question.has("how many")
            )
        else:
            column = match.page.columns[word.column]
            own = fact.stems | column | stems_of(excerpt.section(fact))
            named = max(
                fact.stems,
                column,
                key=lambda name: len(name & question.subject - set(map(str, question.years))),
            )
            exactness = 1 - len(named - question.stems - FILLER) / max(len(named), 1)
            # `Change` and `Total` columns are meant only if they are named, or nothing else is.
            exactness -= bool(column & CALCULATION - question.stems) * 0.5
        covered = question.stems & own
        share = sum(weights[stem] for stem in sorted(covered)) / max(sum(weights.values()), 1e-9)
        latest = 0.02 * (figure.year == match.page.latest_year)
        yield _Fit(
            share + 0.25 * exactness + 0.2 * votes[figure] + latest,
            frozenset(covered),
            exactness,
            figure,
            position,
        )


def asks_for_arithmetic(excerpt: Excerpt) -> bool:
    question = excerpt.question
    several = len(question.years) > 1 or question.has("total|net|and|share of|times")
    return question.yes_or_no or several or "%" in question.text or bool(question.stems & CALCULATION)


def look_up(excerpt: Excerpt, match: Match, candidates: list[tuple[Working, float]]) -> LookUp | None:
    """The one figure that the question names, if that is all that it asks for."""
    question = excerpt.question
    votes: Counter[Figure] = Counter()
    for working, probability in candidates:
        for figure in working.figures:
            votes[figure] += probability / len(working.figures)  # type: ignore[assignment]
    matching = sorted(range(len(match.facts)), key=lambda i: -match.overlap[i])[:6]
    positions = dict.fromkeys([*matching, *(fact for working, _ in candidates for fact in working.facts)])
    fits = sorted(
        (fit for i in positions for fit in _fits(excerpt, match, i, votes)), key=lambda fit: -fit.score
    )
    if question.yes_or_no or not fits:
        return None
    best = fits[0]
    missing = question.stems - best.covered - FILLER
    names_others = any(
        missing & fit.covered and fit.figure.item == best.figure.item and fit.figure.row is not None
        for fit in fits
    )
    if missing & CALCULATION or names_others or (len(question.years) > 1 and any(map(is_year, missing))):
        return None
    if ("%" in question.text or question.has("share of|how many times")) and not best.figure.amount.percent:
        return None
    working = Working.look_up(excerpt, best.figure, best.fact)
    looked_up = sum(probability for other, probability in candidates if other.is_look_up)
    unsure = (
        missing
        or best.exactness < 1
        or (question.has("total") and "total" not in best.covered and not question.years)
    )
    if looked_up < 0.3 and (missing or (unsure and asks_for_arithmetic(excerpt))):
        return None
    if any(year_faults(working, question)):
        return None
    rival = next((fit for fit in fits if fit.figure.amount != best.figure.amount), None)
    clear = not missing and (not rival or rival.score < best.score - 0.15)
    return LookUp(working, max(min(votes[best.figure], 1), 0.95 * clear))
