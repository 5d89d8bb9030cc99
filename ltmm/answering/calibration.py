"""Fitting the chooser on questions with known answers, by the path that `ask` takes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from ltmm.answering.analyst import Analyst, Attempt
from ltmm.answering.cases import Case
from ltmm.answering.chooser import Chooser, Features, features
from ltmm.answering.plans.plan import Plan
from ltmm.errors import LtmmError

# The inverse of the penalty on the weights.
_FREEDOM = 1.0


class Trial(NamedTuple):
    case: Case
    attempt: Attempt


def trials(cases: Iterable[Case], analyst: Analyst) -> Iterator[Trial]:
    """With the generator's plans wherever it could be asked. Cases whose report is refused are left out."""
    found = []
    for case in cases:
        try:
            report = case.report()
        except LtmmError:
            continue
        after = analyst.answer(analyst.attempt(report, case.after)) if case.after else None
        found.append(Trial(case, analyst.attempt(report, case.question, after)))
    attempts = [attempt for _, attempt in found]
    analyst.generate([attempt for attempt in attempts if attempt.is_page or not analyst.is_settled(attempt)])
    yield from found


def _rows(
    trial: Trial, plans: Sequence[Plan], scored: Sequence[Plan]
) -> Iterator[tuple[Features, bool, float]]:
    for plan in scored:
        own = {name: float(value) for name, value in features(plan, plans, trial.attempt.is_page).items()}
        # A question with many readings counts for more than one with few, but not in proportion.
        yield own, trial.case.is_right(plan.value, plan.printed), len(scored) ** -0.5


def _fitted(rows: list[tuple[Features, bool, float]]) -> Chooser:
    if len({is_right for _, is_right, _ in rows}) < 2:
        raise LtmmError("the questions give no right plan or no wrong one to learn from; add more questions")
    vectorizer = DictVectorizer()
    own, is_right, weights = zip(*rows, strict=True)
    model = LogisticRegression(C=_FREEDOM, fit_intercept=False, max_iter=1000)
    model.fit(vectorizer.fit_transform(own), is_right, weights)
    rounded = zip(vectorizer.feature_names_, model.coef_[0].round(2).tolist(), strict=True)
    return Chooser({name: weight for name, weight in rounded if weight})


def fit_chooser(found: Sequence[Trial]) -> Chooser:
    """First on the formulas alone, then also on the generator's plans where a question stays open."""
    formulas = [[plan for plan in trial.attempt.plans if not plan.is_generated] for trial in found]
    rows = [row for trial, own in zip(found, formulas, strict=True) for row in _rows(trial, own, own)]
    first = _fitted(rows)
    for trial, own in zip(found, formulas, strict=True):
        plans, is_page = trial.attempt.plans, trial.attempt.is_page
        if len(plans) > len(own) and (is_page or not first.is_settled(own, is_page)):
            rows += _rows(trial, plans, plans if is_page else [plan for plan in plans if plan.is_generated])
    return _fitted(rows)
