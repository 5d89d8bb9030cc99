"""What one name of a question asks of a list: which rows, which column, and how they become one number."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ltmm.answering.language.formula import FigureName
from ltmm.answering.language.glossary import Term
from ltmm.answering.plans.plan import NotFound
from ltmm.answering.records.columns import AmountColumn, Labels
from ltmm.answering.records.conditions import Beyond, Condition, OneOf
from ltmm.answering.records.ledger import Ledger
from ltmm.answering.records.legend import MARK, Legend
from ltmm.answering.records.names import is_of_the_balance_sheet
from ltmm.answering.records.senses import Aggregate, Flow, Noun
from ltmm.answering.records.words import HEADERS, IDLE, WORTH, key
from ltmm.quantities.amounts import Amount

_TOTAL = frozenset(["total", "overall", "all", "whole", "entire", "ever"])
# Columns are added only where nothing but these words stand between them.
_ADDED = re.compile(r"\bN\d+(?: [^V]\S*)*? (?:and|or|plus|[+/])(?: [^V]\S*)*? N\d+")
_JOINS = re.compile(r"\b(?:and|or|plus)\b|[,+/]")


class Unread(NotFound):
    """The words make no question in this sense of them, though they may in another."""


class Unknown(Unread):
    """Nothing in the list explains some of the words."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(dict.fromkeys(words))
        super().__init__(f"no column or value of the list explains “{'”, “'.join(self.words)}”")


@dataclass(frozen=True)
class Subject:
    measures: tuple[AmountColumn | Term, ...] = ()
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
    is_total: bool = field(default=False, compare=False)
    """Whether the question says `total` or `overall`."""

    @property
    def chosen(self) -> list[OneOf]:
        return [
            one
            for one in self.conditions
            if isinstance(one, OneOf) and not (one.is_negated or one.is_optional)
        ]

    @property
    def direction(self) -> str | None:
        """A firm word goes before a loose one: `revenue that customers paid`. `Cash sales` are not all."""
        telling = [flow for flow in self.flows if flow.direction != "any"]
        firm = {flow.direction for flow in telling if flow.is_firm}
        # What a customer `bought` is income.
        sided = {flow.direction for flow in telling if key(flow.word) in HEADERS["trading party"]}
        found = firm or sided or {flow.direction for flow in telling}
        is_qualified = firm & {"in", "out"} and Flow("balance", "cash", False) in telling
        if len(found - {"balance"}) > 1 or is_qualified:
            raise Unread(f"the question speaks of both “{telling[0].word}” and “{telling[-1].word}”")
        return min(found, key=lambda direction: direction == "balance", default=None)

    def chosen_of(self, columns: Sequence[Labels]) -> list[OneOf]:
        return [one for one in self.chosen if one.column in columns]

    def how(self, *names: str) -> bool:
        return bool(self.aggregate and self.aggregate.name in names)

    @property
    def has_a_threshold(self) -> bool:
        return any(isinstance(one, Beyond) for one in self.conditions)

    @property
    def term(self) -> Term | None:
        return next((measure for measure in self.measures if isinstance(measure, Term)), None)

    @property
    def is_over_time(self) -> bool:
        """Whether, of a balance, it is the average or the extreme over dates."""
        return bool(self.aggregate and not (self.aggregate.per or self.noun or self.how("count", "weighted")))

    def without(self, column: Labels | None) -> "Subject":
        """Without its conditions on a column."""
        kept = (one for one in self.conditions if not (isinstance(one, OneOf) and one.column is column))
        return replace(self, conditions=tuple(kept))

    def with_conditions(self, *added: Condition) -> "Subject":
        return replace(self, conditions=tuple(dict.fromkeys(self.conditions + added)))


def _measures(
    found: list[AmountColumn | Term], are_added: bool, ledger: Ledger
) -> tuple[AmountColumn | Term, ...]:
    """In `bonus amount`, the main column's name is only a word for money."""
    found = list(dict.fromkeys(found))
    if len(found) > 1 and not are_added:
        # In `net sales before returns`, the last words say which column it is.
        derived = [one for one in found if isinstance(one, AmountColumn) and one.is_derived]
        plain = (one for one in ledger.money if derived and (one.says("gross") or one.says("net")))
        vague = {ledger.main, *plain} - {ledger.running_balance}
        if ledger.main in found and ledger.main and WORTH.within(ledger.main.key):
            vague = {one for one in ledger.amounts if one.is_quantity and one in found} or vague
        # `Scrapped units` are those of the other column.
        if (
            all(isinstance(one, AmountColumn) and one.may_be_counted for one in found)
            and found[-1] is ledger.quantity
        ):
            vague = {ledger.quantity}
        found = [one for one in found if one not in vague]
    if len(found) > 1 and not are_added:
        raise Unread(f"the question names both “{found[0].name}” and “{found[1].name}”")
    return tuple(found)


def _listed(name: FigureName, legend: Legend) -> set[Labels]:
    """The columns between whose values an `and`, an `or` or a comma stands."""
    places = defaultdict(list)
    for mark, value in legend.found(" ".join(name.tokens), OneOf).items():
        places[value.column].append(name.tokens.index(mark))
    return {one for one, own in places.items() if _JOINS.search(" ".join(name.tokens[own[0] : own[-1]]))}


def _united(conditions: list[Condition], listed: set[Labels]) -> tuple[Condition, ...]:
    """Values of one column are alternatives if they are listed, and else narrow one another."""
    others: list[Condition] = []
    chosen: dict[Labels, OneOf] = {}
    for one in conditions:
        if not isinstance(one, OneOf) or one.is_negated or one.is_optional:
            others.append(one)
        elif (earlier := chosen.get(one.column)) is None:
            chosen[one.column] = one
        elif one.column in listed:
            chosen[one.column] = OneOf(one.column, earlier.codes | one.codes)
        elif earlier.codes & one.codes:
            chosen[one.column] = OneOf(one.column, earlier.codes & one.codes)
        else:
            raise Unread(f"no row's {one.column.name} is both {earlier.listed} and {one.listed}")
    # `Invoices net of credit notes` are rows of both types.
    for one in others:
        if isinstance(one, OneOf) and one.is_optional and (own := chosen.get(one.column)):
            chosen[one.column] = OneOf(one.column, own.codes | one.codes)
    return tuple(dict.fromkeys([*chosen.values(), *others]))


def _is_a_balance(subject: Subject, ledger: Ledger) -> bool:
    """In a journal, `receivables` with no other word are what the account stands at."""
    names = [one.column.values[code] for one in subject.chosen_of(ledger.accounts) for code in one.codes]
    is_bare = not (subject.measures or subject.flows or subject.aggregate or subject.noun)
    return is_bare and bool(names) and all(map(is_of_the_balance_sheet, names))


def subject_of(name: FigureName, legend: Legend, ledger: Ledger) -> Subject:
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
    are_added = bool(_ADDED.search(" ".join(name.tokens)))
    nouns = [sense for sense in found if isinstance(sense, Noun)]
    subject = Subject(
        _measures([sense for sense in found if isinstance(sense, AmountColumn | Term)], are_added, ledger),
        tuple(dict.fromkeys(sense for sense in found if isinstance(sense, Flow))),
        _united([sense for sense in found if isinstance(sense, Condition)], _listed(name, legend)),
        next(iter(aggregates), None),
        max(nouns, key=lambda noun: (noun.is_row, bool(noun.column)), default=None),
        tuple(sense for sense in found if isinstance(sense, Labels)),
        next((sense.currency for sense in found if isinstance(sense, Amount)), ""),
        not _TOTAL.isdisjoint(name.tokens),
    )
    return (
        replace(subject, flows=(Flow("balance", "balance"),)) if _is_a_balance(subject, ledger) else subject
    )


def measure_of(subject: Subject, ledger: Ledger) -> tuple[object, ...]:
    return subject.measures, subject.direction, tuple(subject.chosen_of(ledger.subjects))


def _with_measure(subject: Subject, lender: Subject, ledger: Ledger) -> Subject:
    subject = replace(
        subject, aggregate=subject.aggregate or lender.aggregate, noun=subject.noun or lender.noun
    )
    if any(measure_of(subject, ledger)):
        return subject
    subject = replace(subject, measures=lender.measures, flows=lender.flows or subject.flows)
    return subject.with_conditions(*lender.chosen_of(ledger.subjects))


def _slot(condition: Condition) -> object:
    return getattr(condition, "column", None) or type(condition)


def _lent(subject: Subject, lender: Subject, ledger: Ledger) -> Subject:
    """With the lender's conditions on the columns of which it says nothing itself."""
    own = {*map(_slot, subject.conditions), *ledger.subjects, ledger.scenario}
    return subject.with_conditions(*(one for one in lender.conditions if _slot(one) not in own))


def _are_actual(scenarios: list[list[OneOf]]) -> bool:
    return all(one.codes == one.column.meaning("actual") for own in scenarios for one in own)


def shared(
    first: Subject, second: Subject, ledger: Ledger, is_share: bool, differ: bool
) -> tuple[Subject, Subject]:
    """Each completed by the other. A part has all that is said of its whole.

    Two sides share their other conditions only if something sets them against each other: two values of one
    column, two measures, or what the caller knows to `differ`.
    """
    # `Rent as a share of budget` is actual rent, and `North's share of budgeted rent` is North's budget.
    scenarios = [side.chosen_of([ledger.scenario] if ledger.scenario else []) for side in (first, second)]
    is_a_part = (
        is_share
        and not scenarios[0]
        and any(measure_of(second, ledger))
        and not any(measure_of(first, ledger))
    )
    differ |= scenarios[0] != scenarios[1] and not is_a_part and not (is_share and _are_actual(scenarios))
    # In `what share of bills are unpaid`, the part's measure is all that sets it apart.
    is_set_apart = not first.conditions and (second.aggregate or second.flows)
    keeps_its_own = is_share and (is_set_apart or (ledger.ageing and ledger.ageing.is_an_age(first.measures)))
    # What was sold of a capacity is a number of things.
    is_of_things = any(isinstance(one, AmountColumn) and one.may_be_counted for one in second.measures)
    if is_share and is_of_things and first.direction and not first.measures and ledger.quantity:
        first = replace(first, measures=(ledger.quantity,))
    first = _with_measure(first, second, ledger)
    second = second if keeps_its_own else _with_measure(second, first, ledger)
    differ |= measure_of(first, ledger) != measure_of(second, ledger) or first.aggregate != second.aggregate
    if is_share and not differ:
        # The share of invoices that are void is of a whole that has them.
        statuses = (replace(one, is_optional=True) for one in first.chosen_of(ledger.statuses))
        # `Credit notes as a share of invoices` are no invoices.
        apart = [
            one for one in second.chosen for own in first.chosen_of([one.column]) if not one.codes & own.codes
        ]
        return first.with_conditions(
            *(one for one in second.conditions if one not in apart)
        ), second.with_conditions(*statuses)
    if differ or {one.column for one in first.chosen} & {one.column for one in second.chosen}:
        return _lent(first, second, ledger), _lent(second, first, ledger)
    return first, second
