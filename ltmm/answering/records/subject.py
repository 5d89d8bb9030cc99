"""What one name of a question asks of a list: which rows, which column, and how they become one number."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ltmm.answering.language.formula import Name
from ltmm.answering.language.glossary import Term
from ltmm.answering.plans.plan import NotFound
from ltmm.answering.records.columns import Amounts, Labels
from ltmm.answering.records.conditions import Condition, OneOf
from ltmm.answering.records.ledger import Ledger
from ltmm.answering.records.marking import MARK, Legend
from ltmm.answering.records.senses import Aggregate, Flow, Noun
from ltmm.answering.records.words import IDLE
from ltmm.quantities.amounts import Amount

_JOINS = re.compile(r"\b(?:and|or|plus)\b|[,+/]")


class Unread(NotFound):
    """The words make no question in this sense of them, though they may in another."""


@dataclass(frozen=True)
class Subject:
    measures: tuple[Amounts | Term, ...] = ()
    """Several are added."""
    flows: tuple[Flow, ...] = ()
    conditions: tuple[Condition, ...] = ()
    aggregate: Aggregate | None = None
    """None for a sum."""
    noun: Noun | None = None
    mentions: tuple[Labels, ...] = ()
    """Columns that are named without a value, as in `owed to vendors`."""
    currency: str = ""
    """That in which the answer is wanted."""

    @property
    def chosen(self) -> list[OneOf]:
        return [one for one in self.conditions if isinstance(one, OneOf) and not (one.is_negated or one.is_optional)]

    @property
    def direction(self) -> str | None:
        """A firm word goes before a loose one: `what we paid for sales` has no sense, and is refused later."""
        telling = [flow for flow in self.flows if flow.direction != "any"]
        found = {flow.direction for flow in [flow for flow in telling if flow.is_firm] or telling}
        if len(found - {"balance"}) > 1:
            raise Unread(f"the question speaks of both “{telling[0].word}” and “{telling[-1].word}”")
        return min(found, key=lambda direction: direction == "balance", default=None)

    def chosen_of(self, columns: Sequence[Labels]) -> list[OneOf]:
        return [one for one in self.chosen if one.column in columns]

    def how(self, *names: str) -> bool:
        return bool(self.aggregate and self.aggregate.name in names)

    def with_conditions(self, *added: Condition) -> "Subject":
        return replace(self, conditions=tuple(dict.fromkeys(self.conditions + added)))


def _measures(found: list[Amounts | Term], is_listed: bool, ledger: Ledger) -> tuple[Amounts | Term, ...]:
    """In `bonus amount`, the main column's name is only a word for money."""
    found = list(dict.fromkeys(found))
    if len(found) > 1 and not is_listed:
        found = [one for one in found if one is not ledger.main]
    if len(found) > 1 and not is_listed:
        raise Unread(f"the question names both “{found[0].name}” and “{found[1].name}”")
    return tuple(found)


def _united(conditions: list[Condition], is_listed: bool) -> tuple[Condition, ...]:
    """Several values of one column are alternatives."""
    others: list[Condition] = []
    chosen: dict[Labels, OneOf] = {}
    for one in conditions:
        if not isinstance(one, OneOf) or one.is_negated or one.is_optional:
            others.append(one)
        elif (earlier := chosen.get(one.column)) is None:
            chosen[one.column] = one
        elif is_listed or earlier.codes & one.codes:
            codes = earlier.codes | one.codes if is_listed else earlier.codes & one.codes
            chosen[one.column] = OneOf(one.column, codes)
        else:
            raise Unread(f"no row's {one.column.name} is both {earlier.listed} and {one.listed}")
    return tuple(dict.fromkeys([*chosen.values(), *others]))


def subject_of(name: Name, legend: Legend, ledger: Ledger) -> Subject:
    """Raises Unread if a word is left that nothing explains."""
    senses = []
    for token in name.tokens:
        sense = legend[token] if MARK.fullmatch(token) else None
        if sense is not None and not (isinstance(sense, Amount) and sense.digits):
            senses.append((token, sense))
        elif token[0].isalnum() and token not in IDLE:
            raise Unread(f"“{legend.said(token)}” was not understood here")
    if stray := [token for token, _ in senses if token[0] in "SD"]:
        raise Unread(f"“{legend.said(stray[0])}” was not understood here")
    found = [sense for _, sense in senses]
    aggregates = list(dict.fromkeys(sense for sense in found if isinstance(sense, Aggregate)))
    if len(aggregates) > 1:
        raise Unread("the question asks for more than one thing at once")
    marked = [position for position, token in enumerate(name.tokens) if MARK.fullmatch(token)]
    is_listed = bool(marked and _JOINS.search(" ".join(name.tokens[marked[0] : marked[-1]])))
    nouns = [sense for sense in found if isinstance(sense, Noun)]
    return Subject(
        _measures([sense for sense in found if isinstance(sense, Amounts | Term)], is_listed, ledger),
        tuple(dict.fromkeys(sense for sense in found if isinstance(sense, Flow))),
        _united([sense for sense in found if isinstance(sense, Condition)], is_listed),
        next(iter(aggregates), None),
        max(nouns, key=lambda noun: (noun.is_row, bool(noun.column)), default=None),
        tuple(sense for sense in found if isinstance(sense, Labels)),
        next((sense.currency for sense in found if isinstance(sense, Amount)), ""),
    )


def names_a_measure(subject: Subject, ledger: Ledger) -> bool:
    is_metric = any(one.column is ledger.metric for one in subject.chosen)
    return bool(subject.measures or is_metric or any(flow.direction != "any" for flow in subject.flows))


def _with_measure(subject: Subject, lender: Subject, ledger: Ledger) -> Subject:
    subject = replace(subject, aggregate=subject.aggregate or lender.aggregate, noun=subject.noun or lender.noun)
    if names_a_measure(subject, ledger):
        return subject
    metrics = (one for one in lender.chosen if one.column is ledger.metric)
    return replace(subject, measures=lender.measures, flows=lender.flows or subject.flows).with_conditions(*metrics)


def _lent(subject: Subject, lender: Subject, ledger: Ledger) -> Subject:
    """With the lender's conditions on the columns of which it says nothing itself."""
    own = {getattr(one, "column", None) or type(one) for one in subject.conditions} | {ledger.metric, ledger.scenario}
    lent = (one for one in lender.conditions if (getattr(one, "column", None) or type(one)) not in own)
    return subject.with_conditions(*lent)


def _measure_of(subject: Subject, ledger: Ledger) -> tuple[object, ...]:
    metrics = [one for one in subject.chosen if one.column is ledger.metric or one.column in ledger.accounts]
    return subject.measures, subject.direction, metrics


def shared(first: Subject, second: Subject, ledger: Ledger, is_share: bool, differ: bool = False) -> Sequence[Subject]:
    """Each completed by the other. A part has all that is said of its whole.

    Two sides share their other conditions only if something sets them against each other: two values of one
    column, two measures, or what the caller knows to `differ`.
    """
    first, second = _with_measure(first, second, ledger), _with_measure(second, first, ledger)
    differ |= _measure_of(first, ledger) != _measure_of(second, ledger) or first.aggregate != second.aggregate
    differ |= any(one.column is ledger.scenario for one in (*first.chosen, *second.chosen))
    if is_share and not differ:
        return first.with_conditions(*second.conditions), second
    if differ or {one.column for one in first.chosen} & {one.column for one in second.chosen}:
        return _lent(first, second, ledger), _lent(second, first, ledger)
    return first, second
