"""What some words of a question may mean in a list, and how readily."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ltmm.answering.language.formula import Arithmetic, Constant, FigureName, Formula, Function
from ltmm.answering.language.glossary import Glossary, Term
from ltmm.answering.language.words import STOP
from ltmm.answering.records.columns import AmountColumn, Labels, ListColumn, currency_named, squashed
from ltmm.answering.records.conditions import Beyond, Condition, OneOf
from ltmm.answering.records.derived import combined, converted
from ltmm.answering.records.ledger import Ledger
from ltmm.answering.records.names import term_of
from ltmm.answering.records.timeline import TimeColumn
from ltmm.answering.records.words import (
    DAYS,
    EQUIVALENTS,
    FLOWS,
    HEADERS,
    IDLE,
    JOINING,
    NOUNS,
    PEOPLE,
    SPANS,
    STAND_INS,
    SYNONYMS,
    TELLING,
    WordKey,
    alike,
    codes_of,
    holds,
    key,
    key_of,
    narrower,
    opposites,
)
from ltmm.quantities.amounts import Amount
from ltmm.quantities.units import Kind

# Definitions may refer to others only so deep.
_DEEPEST = 4
_CHILD = re.compile(r" ?[:>/] ?| [-–] ")
# How readily some words mean each thing. Within a tenth of the best, a sense is its rival.
_SPAN = 1.1
_HEADER = 1.0
_TERM = 0.88
_VALUE = 0.85
_NOUN = 0.8
_PART_OF_A_HEADER = 0.74
_SYNONYM = 0.72
_FLOW = 0.62
_PART_OF_A_VALUE = 0.6
_IN_A_DESCRIPTION = 0.45
# Factors that just settle a tie between senses of one sort.
_GREATER, _LESSER = 1.15, 0.8


@dataclass(frozen=True)
class Flow:
    """A word for money that names no column: `spend`, `sales`, `owe`."""

    direction: str
    word: str
    is_firm: bool = True


@dataclass(frozen=True)
class Noun:
    """What a row is called, or a document of several rows."""

    column: Labels | None = None
    is_row: bool = False


@dataclass(frozen=True)
class TimeUnit:
    name: str


@dataclass(frozen=True)
class Aggregate:
    name: str
    """`count`, `mean`, `weighted`, `median`, `max` or `min`; or `variance`, `shortfall` or `usage`."""
    per: Labels | TimeUnit | None = None
    against: OneOf | AmountColumn | None = None
    is_in_percent: bool = False
    admits_a_tie: bool = False
    """Whether what equals its budget passes, as it does in `within budget`."""


Sense = ListColumn | Condition | Term | Flow | Noun | TimeUnit | Aggregate | Amount | str
"""A text is words that stay for the reader of questions."""


class Meaning(NamedTuple):
    sense: Sense
    prior: float
    doubt: str = ""
    is_passed_over: bool = False
    """Whether it is a verb or a filler that may, seldom, have meant something."""


def _is_a_verb_for(word: str, sense: Sense) -> bool:
    """`Invoiced` and `funding` have the stems of `Invoice` and `Fund`, and name neither."""
    if isinstance(sense, Labels):
        return (
            word.endswith(("ing", "ed")) and word not in sense.name.lower() and key(word)[0] in sense.full_key
        )
    return isinstance(sense, Noun) and (word.endswith("ed") or word == "billings")


def _one_noun(options: list[Meaning]) -> list[Meaning]:
    """`Invoices` are a type of row before they are documents, and those before any `Invoice type`."""
    senses = [option.sense for option in options]
    is_type = any(isinstance(sense, OneOf) and sense.column.says("type") for sense in senses)
    is_document = any(isinstance(sense, Noun) and sense.column for sense in senses)
    # A `trip` is no `Trip cost`.
    options = [
        one
        for one in options
        if not (
            is_document and isinstance(one.sense, AmountColumn) and one.prior < _TERM and one.sense.is_money
        )
    ]
    lesser = ((Noun,) if is_type else ()) + ((Labels, AmountColumn) if is_document else ())
    return [
        one._replace(prior=one.prior * _LESSER) if isinstance(one.sense, lesser) else one for one in options
    ]


class Lexicon:
    def __init__(self, ledger: Ledger, glossary: Glossary) -> None:
        self.ledger, self.glossary = ledger, glossary
        self.printed: dict[Term, AmountColumn | OneOf] = {}
        """The columns, and the values that say what a row is, by the glossary's terms for them."""
        for column in reversed(ledger.amounts):
            # Where each row is a person, people are counted, whatever their `FTE`.
            if (term := term_of(column.name, glossary)) and not (term.kind == Kind.COUNT and ledger.people):
                self.printed[term] = column
        for labels in filter(None, [*ledger.saying("category"), ledger.kinds, ledger.metric]):
            for code, value in enumerate(labels.values if labels.is_indexed else []):
                if (term := term_of(value, glossary)) and (labels is ledger.metric or glossary.named(value)):
                    self.printed[term] = OneOf(labels, frozenset([code]))
        costs = ledger.flowing("out")
        if len(costs) == 1 and ledger.main not in costs and not term_of(costs[0].name, glossary):
            self.printed.setdefault(glossary.terms["cost of sales"], costs[0])

    def of_term(self, term: Term, depth: int = 0) -> AmountColumn | OneOf | Flow | Term | None:
        """A ratio is worked out where it can be, since the list's own cannot be added up."""
        printed = self.printed.get(term)
        is_ratio = term.kind in (Kind.PERCENT, Kind.RATIO)
        if (printed is None or is_ratio or term.is_users) and self.formula(term, depth) is not None:
            return term
        has_both_sides = self.ledger.kinds or self.ledger.accounts
        direction = {"revenue": "in", "net income": "net" if has_both_sides else None}.get(term.name)
        return printed or (Flow(direction, term.name) if direction else None)

    def formula(self, term: Term, depth: int = 0) -> int | None:
        """The position of the first of a term's formulas whose figures the list has."""
        fitting = (n for n, formula in enumerate(term.formulas) if self.has(formula, depth + 1))
        return next(fitting, None) if depth < _DEEPEST else None

    def of_name(self, name: FigureName, depth: int = 0) -> Sense | None:
        """A name in a formula."""
        if term := self.glossary.named(" ".join(name.tokens)):
            return self.of_term(term, depth)
        found = (option.sense for option in self.options(name.tokens) if option.prior >= _VALUE)
        return next((sense for sense in found if isinstance(sense, AmountColumn | OneOf)), None)

    def has(self, formula: Formula, depth: int = 0) -> bool:
        match formula:
            case Arithmetic(_, left, Function("optional", _)):
                return self.has(left, depth)
            case Arithmetic(_, left, right):
                return self.has(left, depth) and self.has(right, depth)
            case FigureName():
                return self.of_name(formula, depth) is not None
        return isinstance(formula, Constant)

    def _as_named(self, sense: AmountColumn | OneOf, name: str) -> Sense:
        term = term_of(name, self.glossary)
        is_ratio = term and term.kind in (Kind.PERCENT, Kind.RATIO)
        is_money = isinstance(sense, AmountColumn) and sense.unit.kind == Kind.MONEY
        return term if term and is_ratio and not is_money and self.formula(term) is not None else sense

    def _of_column(self, column: ListColumn, prior: float, is_whole: bool) -> Iterator[Meaning]:
        ledger = self.ledger
        if isinstance(column, AmountColumn):
            is_original = ledger.takes_row_units(column) and not all(
                map(ledger.takes_row_units, ledger.money)
            )
            weight = _GREATER if column is ledger.main and not is_whole else _LESSER if is_original else 1
            yield Meaning(self._as_named(column, column.name), prior * weight)
        elif isinstance(column, TimeColumn):
            yield Meaning(column, prior * (1 if is_whole or column is not ledger.timeline else _LESSER**2))
        elif isinstance(column, Labels) and column is ledger.document and not column.says("person"):
            yield Meaning(Noun(column), max(prior, _NOUN) if is_whole else _NOUN)
        elif isinstance(column, Labels):
            yield Meaning(column, prior * (1 / _GREATER if column.is_identifier else 1))
            if (yes := column.meaning("affirmative")) and len(column.values) <= 2:
                yield Meaning(OneOf(column, yes), prior * _GREATER)

    def _is_part(self, found: WordKey, column: ListColumn) -> bool:
        """Whether some of a header's words stand for it."""
        ledger = self.ledger
        # The `number of bills` is no `Bill number`.
        if (
            not set(found) <= set(column.full_key)
            or STOP.intersection(found)
            or found[0] in ("number", "per")
        ):
            return False
        directions = [name for name, lists in FLOWS.items() if found in lists["firm"]]
        if isinstance(column, TimeColumn):
            return found != key("date") or column is ledger.timeline
        if isinstance(column, Labels):
            return not {"in", "out"}.intersection(directions) or bool(column.meaning("affirmative"))
        assert isinstance(column, AmountColumn)
        term, own = self.glossary.named(" ".join(found)), term_of(column.name, self.glossary)
        if (term and own and term is not own) or currency_named(found):
            return False
        # `Pay` is no `Days to pay`.
        if column.unit.kind == Kind.DAYS and not HEADERS["days"].within(found) and len(found) == 1:
            return False
        # With `Labour cost` and `Parts cost`, `cost` is neither.
        if any(column in ledger.parts_of(side) for side in directions):
            return False
        # `Sales` are no `Sales tax`, and `amount` is no `Discount amount`.
        is_its_noun = column.key[-1:] == found[-1:] and "any" not in directions
        is_its_verb = found in map(key, re.findall(r"(?i)[a-z]+ed\b", column.name)) and "any" in directions
        return not directions or is_its_noun or is_its_verb or column is ledger.main or column.says("owed")

    def _columns(self, found: WordKey) -> Iterator[Meaning]:
        others = alike(found, SYNONYMS) + narrower(found)
        # The `time to fill` is in `Days to fill`.
        others += [unit + found[1:] for unit in narrower(key("duration")) if found[:2] == key("time to")]
        two_ways = {column.name for column in self.ledger.directions.values()}
        for column in self.ledger.columns:
            # `Units` are no `Unit price`, `overdue` is no number of days, and `paid` is in or out.
            is_rate = isinstance(column, AmountColumn) and column.is_rate
            is_vague = column.name in two_ways or (
                is_rate and (found in HEADERS["quantity"] or found in HEADERS["late"])
            )
            is_no_party = column in self.ledger.accounts and found in HEADERS["trading party"]
            if is_no_party or (isinstance(column, TimeColumn) and found in HEADERS["span"]):
                continue
            unsaid = (own for own in HEADERS["qualifier"].keys if not holds(found, own))
            fit = _LESSER ** sum(holds(column.full_key, own) for own in unsaid)
            if found in (column.key, column.full_key):
                yield from self._of_column(column, _HEADER, True)
            elif not is_vague and self._is_part(found, column):
                yield from self._of_column(column, _PART_OF_A_HEADER * fit, False)
            elif not is_vague and any(holds(column.full_key, other) for other in others):
                fit *= 1 if column.key in others else _LESSER
                yield from self._of_column(column, _SYNONYM * fit, False)
            elif isinstance(column, Labels):
                yield from self._by_implication(found, column)

    def _by_implication(self, found: WordKey, column: Labels) -> Iterator[Meaning]:
        """`Unreconciled` and `late` deny a column of yes and no. A `supplier` may be any `Contact`."""
        is_prefixed = any(
            found == (f"{prefix}{stem}",) for prefix in ("un", "non") for stem in column.key[:1]
        )
        is_opposite = is_prefixed or any(holds(column.key, other) for other in opposites(found))
        if is_opposite and (yes := column.meaning("affirmative")):
            no = column.meaning("negative")
            is_answered = no and not is_prefixed
            yield Meaning(
                OneOf(column, no) if is_answered else OneOf(column, yes, True), _HEADER * _GREATER**2
            )
        if column.key in HEADERS["any party"] and found in HEADERS["trading party"]:
            yield Meaning(column, _SYNONYM * _LESSER)

    def _values(self, column: Labels, words: Sequence[str], is_telling: bool) -> Iterator[Meaning]:
        found, ledger = key_of(words), self.ledger
        if column is ledger.unit_column:
            wanted = currency_named(words) or "".join(words).upper()
            codes = frozenset(n for n, unit in enumerate(ledger.row_units) if unit.currency == wanted)
            if codes and len({unit.currency for unit in ledger.row_units} - {""}) > 1:
                yield Meaning(OneOf(column, codes), _VALUE)
            return
        if not column.is_indexed and not is_telling:
            return
        if coded := [one for one in codes_of(found, column.key) if one in column.by_letters]:
            named_too = column.where(found.__eq__)
            yield Meaning(OneOf(column, named_too | {column.by_letters[one] for one in coded}), _VALUE)
            return
        for wanted_key in (found, *(alike(found, EQUIVALENTS) if column.is_indexed else ())):
            near = column.containing(wanted_key)
            keys = {code: key(column.values[code]) for code in near} if column.is_indexed else {}
            exact = frozenset(
                code for code, own in keys.items() if wanted_key in (own, own[own[0].isdigit() :])
            )
            if exact and not column.says("description"):
                # `Travel` takes in `Travel: Air`.
                family = {code for code in near if key(_CHILD.split(column.values[code])[0]) == wanted_key}
                sense = OneOf(column, exact | family)
                is_metric = column is ledger.metric
                named = self._as_named(sense, column.values[min(exact)]) if is_metric else sense
                # `Engineering` is a department before it is the role `Engineer`.
                is_literal = (
                    squashed(column.values[min(exact)]).rstrip("s").endswith("".join(words).rstrip("s"))
                )
                yield Meaning(named, _HEADER if is_metric else _VALUE * (1 if is_literal else _LESSER))
                return
            # An everyday word tells too if it is all of one part of a name: `Sales - Export`.
            parts = (key(part) for code in keys for part in _CHILD.split(column.values[code])[1:])
            is_a_part = found in parts and found != key("us")
            if near and (is_telling or is_a_part) and wanted_key == found:
                yield self._partly(column, near)
                # `Spring Appeal` and `Winter Appeal` are appeals.
                if sum(own[-len(found) :] == found for own in keys.values()) > 1 and not column.says(
                    "description"
                ):
                    fits_only_some = len(near) < len(column.values)
                    doubt = f"“{' '.join(words)}” is taken as any {column.name}" if fits_only_some else ""
                    yield Meaning(column, _IN_A_DESCRIPTION, doubt)
                return

    def _partly(self, column: Labels, near: frozenset[int]) -> Meaning:
        sense = OneOf(column, near)
        fits_every_value = len(near) > 1 and len(near) == len(column.values)
        if fits_every_value and column is not self.ledger.metric:
            return Meaning("", _PART_OF_A_VALUE)
        if column.says("description"):
            return Meaning(sense, _IN_A_DESCRIPTION)
        is_one_thing = column.says("party") or column.is_identifier or column is self.ledger.metric
        doubt = f"the question fits {sense.listed}" if len(near) > 1 and is_one_thing else ""
        return Meaning(self._as_named(sense, column.values[min(near)]), _PART_OF_A_VALUE, doubt)

    def _terms(self, words: Sequence[str]) -> Iterator[Meaning]:
        for one in self.glossary.occurrences(words):
            if one.end - one.start == len(words) and (sense := self.of_term(one.term)):
                # `Net sales` are the column `Net`, if there is one.
                is_qualified = len(words) > 1 and any(own.key == key(words[0]) for own in self.ledger.money)
                is_loose = is_qualified or (one.is_verb and sense != self.printed.get(one.term))
                if not (is_loose and isinstance(sense, Flow)):
                    yield Meaning(sense, _FLOW if isinstance(sense, Flow) or one.is_verb else _TERM)
                    return
        has_overheads = self.glossary.terms["operating expenses"] in self.printed
        if (name := STAND_INS.get(key_of(words))) and not has_overheads:
            if (self.ledger.kinds or self.ledger.accounts) and name == "gross profit":
                yield Meaning(Flow("net", " ".join(words)), _FLOW)
            elif sense := self.of_term(self.glossary.terms[name]):
                yield Meaning(sense, _FLOW)

    def _flows(self, words: Sequence[str]) -> Iterator[Meaning]:
        found, said = key_of(words), " ".join(words)
        for direction, lists in FLOWS.items():
            # `Billed` is an amount, and `bills` are rows.
            is_noun = direction == "any" and not words[0].endswith(("ed", "ing", "ings"))
            is_noun &= found in NOUNS["out"]
            for firmness, listed in lists.items():
                if found in listed and not is_noun:
                    yield Meaning(Flow(direction, said, firmness == "firm"), _FLOW)
        for side in self.ledger.directions:
            if found in HEADERS[f"money {side}"] and found[0] not in STOP:
                yield Meaning(Flow(side, said, found in FLOWS[side]["firm"]), _NOUN)

    def _classes_of(self, found: WordKey) -> Iterator[Labels]:
        """A `customer type` is the column, such as `Sector`, of which each customer has one value."""
        labels = self.ledger.labels
        if any(holds(one.key, found) and (one.says("type") or one.says("class")) for one in labels):
            return
        for named in (one for one in labels if one.key == found and not one.is_unique):
            coarser = (one for one in labels if len(one.values) < len(named.values) and not one.says("place"))
            yield from filter(named.determines, coarser)

    def _implied(self, words: Sequence[str]) -> Iterator[Meaning]:
        """Conditions that no value spells out."""
        found, ledger = key_of(words), self.ledger
        if found in HEADERS["late"] and found != key("late"):
            days = [column for column in ledger.amounts if column.says("late") and column.is_rate]
            yield from (Meaning(Beyond(column, ">", 0), _FLOW) for column in days)
            if not days and any(timeline.says("due") for timeline in ledger.timelines):
                yield Meaning("overdue", _IN_A_DESCRIPTION)
        if found == key("gross") and ledger.reversals:
            yield Meaning(OneOf(*ledger.reversals, is_negated=True), _FLOW)
        if ledger.side and found in HEADERS[f"tax {ledger.side}"] and (tax := ledger.amount_saying("tax")):
            yield Meaning(tax, _SYNONYM)
        for side, amounts in zip(("debit", "credit"), ledger.sides or (), strict=False):
            if found in HEADERS[side]:
                yield Meaning(amounts, _NOUN)
        if found[1:] in HEADERS["tax"] and found[:1] == key("excluding") and ledger.is_before_tax:
            yield Meaning("", _HEADER)
        if found[1:] in HEADERS["class"] or found[1:] in HEADERS["type"]:
            yield from (Meaning(column, _SYNONYM) for column in self._classes_of(found[:1]))
        # In `filled within 30 days`, the verb is that of `Days to fill`.
        if not any(self._flows(words)) and any(one.key[1:] == ("to", *found) for one in ledger.amounts):
            yield Meaning("took", _IN_A_DESCRIPTION)
        if found == key("volume") and ledger.quantity:
            yield Meaning(ledger.quantity, _PART_OF_A_VALUE * _LESSER)
        if found == key("rate"):
            yield Meaning("rate", _IN_A_DESCRIPTION)
            percentages = (column for column in ledger.amounts if column.unit.kind == Kind.PERCENT)
            yield from (Meaning(column, _IN_A_DESCRIPTION * _LESSER) for column in percentages)
        yield from (Meaning(column, _SYNONYM * _LESSER**2) for column in converted(ledger, found))
        is_priced = ledger.quantity and ledger.main and not any(one.is_price for one in ledger.amounts)
        if is_priced and found in HEADERS["unit price"]:
            yield Meaning("price", _IN_A_DESCRIPTION)
        chance = next((column for column in ledger.amounts if column.says("probability")), None)
        if found == key("weighted") and chance and chance.unit.kind == Kind.PERCENT and ledger.main:
            yield Meaning(combined(chance, "×", ledger.main), _HEADER)
        if found == key("days late") and ledger.days_late:
            yield Meaning(ledger.days_late, _FLOW)
        if found in DAYS and (weekdays := ledger.weekdays):
            yield Meaning(OneOf(weekdays, DAYS[found]) if DAYS[found] else weekdays, _FLOW)
        # `Outside the US` is spelt `international` by now.
        for column in ledger.labels if found == key("international") else []:
            if codes := column.containing(key("us")):
                yield Meaning(OneOf(column, codes, is_negated=True), _IN_A_DESCRIPTION)

    def _nouns(self, words: Sequence[str]) -> Iterator[Meaning]:
        found, ledger = key_of(words), self.ledger
        yield from (Meaning(TimeUnit(name), _SPAN) for name, listed in SPANS.items() if found in listed)
        if ledger.running_balance and found in NOUNS["account"]:
            yield Meaning("", _SYNONYM)
        if found in PEOPLE and (people := ledger.people or next(iter(ledger.saying("staff")), None)):
            yield Meaning(people, _NOUN if ledger.people else _FLOW)
        if found in NOUNS["row"] or found in NOUNS["any"]:
            yield Meaning(Noun(is_row=found in NOUNS["row"]), _FLOW)
        elif any(found in NOUNS[side] for side in ("in", "out") if ledger.side in (side, None)):
            is_document = ledger.document and not ledger.document.says("person")
            yield Meaning(Noun(ledger.document if is_document else None), _FLOW)
        elif found in ledger.jargon and found not in HEADERS["party"] and found not in HEADERS["quantity"]:
            yield Meaning(Noun(), _IN_A_DESCRIPTION * _LESSER)

    def lacks(self, words: Sequence[str]) -> bool:
        """Whether they name a profit or a metric, so that `net income` is not taken for any `income`."""
        if len(words) < 2 or words[0] in JOINING or words[-1] in JOINING or {"for", "by", "we"} & set(words):
            return False
        term = None if STOP & {words[0], words[-1]} else self.glossary.named(" ".join(words))
        is_telling = key_of(words) in TELLING and not re.search("[^s]s$", words[-1])
        return is_telling or bool(term and (term.is_metric or term.sign == "profit"))

    def options(self, words: Sequence[str], is_name: bool = False) -> list[Meaning]:
        """All that these words mean, taken together."""
        found = key_of(words)
        if not found:
            column = self.ledger.unit_column
            return list(self._values(column, words, False)) if column and currency_named(words) else []
        edges = {words[0], words[-1]}
        is_telling = (is_name or not edges <= IDLE) and not edges & STOP
        options = [*self._columns(found), *self._terms(words), *self._flows(words), *self._nouns(words)]
        options += self._implied(words)
        # Where a column is called `Account`, that word is no part of `Accounts payable`.
        is_telling &= is_name or not any(isinstance(option.sense, Labels) for option in options)
        for column in self.ledger.labels:
            options += self._values(column, words, is_telling)
        return _one_noun([one for one in options if not _is_a_verb_for(words[-1], one.sense)])
