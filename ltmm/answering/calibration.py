"""Fitting the chooser on questions with known answers, by the path that `ask` takes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from ltmm.answering.analyst import Analyst, Attempt
from ltmm.answering.cases import Case
from ltmm.answering.chooser import Chooser, contenders, features
from ltmm.answering.expectation import FORMS, UNITS, Classifier, Expectations
from ltmm.answering.network import NamedFeatures
from ltmm.answering.plans.plan import Plan
from ltmm.errors import LtmmError

# The inverse of the penalty on the weights: of the chooser, and of the classifiers of wordings.
_FREEDOM, _FREEDOM_OF_WORDS = 0.5, 3.0
_LEAST_QUESTIONS_OF_A_GRAM, _FOLDS = 5, 4
# The readers were mended until they got the studied questions right, and so do better on those than on a
# user's. This feature takes that difference up, and is then dropped. The other questions also count for more.
_STUDIED, _WEIGHT_OF_UNSEEN = "studied", 2.0
# Leaving a part of the question out never speaks for a plan, whatever a few questions suggest. This binds the
# weights that all formulas share, and not those with a prefix such as `page:`.
_OMISSION = re.compile(r"(?:records: )?[^:]*\b(?:left over|passed over|left in|unused|ignored)\b[^:]*")


class Trial(NamedTuple):
    case: Case
    attempt: Attempt
    is_studied: bool


class _Row(NamedTuple):
    features: NamedFeatures
    is_right: bool
    weight: float


def trials(cases: Iterable[Case], analyst: Analyst, are_studied: bool = True) -> Iterator[Trial]:
    """With the generator's plans wherever it could be asked. Cases whose report is refused are left out."""
    found = []
    for case in cases:
        try:
            report = case.report()
        except LtmmError:
            continue
        after = analyst.answer(analyst.attempt(report, case.after)) if case.after else None
        found.append(Trial(case, analyst.attempt(report, case.question, after), are_studied))
    attempts = [trial.attempt for trial in found]
    analyst.generate([attempt for attempt in attempts if attempt.is_page or not analyst.is_settled(attempt)])
    yield from found


def _classifier(labelled: list[tuple[frozenset[str], str]]) -> Classifier:
    classes = sorted({label for _, label in labelled})
    counts = Counter(gram for grams, _ in labelled for gram in grams)
    common = {gram for gram, count in counts.items() if count >= _LEAST_QUESTIONS_OF_A_GRAM}
    # With two classes, scikit-learn has one set of weights for both. So few tell a plan nothing anyway.
    if len(classes) < 3 or not common:
        return Classifier([], {})
    vectorizer = DictVectorizer()
    rows = vectorizer.fit_transform(dict.fromkeys(grams & common, 1) for grams, _ in labelled)
    model = LogisticRegression(C=_FREEDOM_OF_WORDS, max_iter=1000).fit(rows, [label for _, label in labelled])
    weights = zip(["", *vectorizer.feature_names_], [model.intercept_, *model.coef_.T], strict=True)
    return Classifier(classes, {gram: own.round(1).tolist() for gram, own in weights if own.round(1).any()})


def _expectations(found: Sequence[Trial]) -> Expectations:
    whole = [(case, attempt.question.wording) for case, attempt, _ in found if not case.after]
    return Expectations(
        _classifier([(wording, UNITS[case.unit]) for case, wording in whole if case.unit in UNITS]),
        _classifier([(wording, FORMS[case.kind]) for case, wording in whole if case.kind in FORMS]),
    )


def _out_of_fold(found: Sequence[Trial]) -> list[Expectations]:
    """For each trial, those that did not learn from it, as they will not have from a user's question."""
    others = ([trial for n, trial in enumerate(found) if n % _FOLDS != fold] for fold in range(_FOLDS))
    folds = list(map(_expectations, others))
    return [folds[n % _FOLDS] for n in range(len(found))]


def _rows(trial: Trial, expected: Expectations, plans: Sequence[Plan], scored: Sequence[Plan]) -> list[_Row]:
    # A question with many readings counts for more than one with few, but not in proportion.
    weight = (1.0 if trial.is_studied else _WEIGHT_OF_UNSEEN) / max(len(scored), 1) ** 0.5
    return [
        _Row(
            features(plan, plans, trial.attempt.is_page, expected),
            trial.case.is_right(plan.value, plan.printed),
            weight,
        )
        for plan in scored
    ]


def _weights(rows: list[_Row]) -> dict[str, float]:
    if len({row.is_right for row in rows}) < 2:
        raise LtmmError("the questions give no right plan or no wrong one to learn from; add more questions")
    vectorizer = DictVectorizer()
    inputs = vectorizer.fit_transform({name: float(x) for name, x in row.features.items()} for row in rows)
    model = LogisticRegression(C=_FREEDOM, fit_intercept=False, max_iter=2000)
    columns = {name: column for column, name in enumerate(vectorizer.feature_names_)}
    while True:
        kept = inputs[:, list(columns.values())]
        model.fit(kept, [row.is_right for row in rows], [row.weight for row in rows])
        weights = dict(zip(columns, model.coef_[0].round(2).tolist(), strict=True))
        perverse = {name for name, weight in weights.items() if weight > 0 and _OMISSION.fullmatch(name)}
        if not perverse:
            return {name: weight for name, weight in weights.items() if weight and name != _STUDIED}
        columns = {name: column for name, column in columns.items() if name not in perverse}


def fit_chooser(found: Sequence[Trial]) -> Chooser:
    """First on the formulas alone, then also on the generator's plans where a question stays open."""
    has_unseen = not all(trial.is_studied for trial in found)
    expectations, expected = _expectations(found), _out_of_fold(found)
    rows: list[_Row] = []

    def add(number: int, plans: Sequence[Plan], scored: Sequence[Plan]) -> None:
        trial = found[number]
        for plan, row in zip(scored, _rows(trial, expected[number], plans, scored), strict=True):
            is_studied = trial.is_studied and has_unseen and not plan.is_generated
            rows.append(row._replace(features=row.features | {_STUDIED: is_studied}))

    formulas = [[plan for plan in trial.attempt.plans if not plan.is_generated] for trial in found]
    for number, own in enumerate(formulas):
        add(number, own, contenders(own))
    first = Chooser(_weights(rows), expectations)
    for number, own in enumerate(formulas):
        plans, is_page = found[number].attempt.plans, found[number].attempt.is_page
        if len(plans) > len(own) and (is_page or not first.is_settled(own, is_page)):
            add(
                number, plans, contenders(plans) if is_page else [plan for plan in plans if plan.is_generated]
            )
    return Chooser(_weights(rows), expectations)
