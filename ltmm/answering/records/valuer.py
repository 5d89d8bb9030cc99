"""A subject's value: a summary of rows, or a glossary's formula, a variance or an average over summaries."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

from ltmm.answering import calculation
from ltmm.answering.calculation import FRACTIONS, Quantity, apply, as_result, constant
from ltmm.answering.language.formula import Arithmetic, Constant, FigureName, Formula, Function
from ltmm.answering.language.glossary import Term
from ltmm.answering.plans.plan import NotFound
from ltmm.answering.plans.resolver import of_number
from ltmm.answering.records.columns import AmountColumn, Labels
from ltmm.answering.records.conditions import During, OneOf, Top
from ltmm.answering.records.senses import Aggregate, Flow, Lexicon, TimeUnit
from ltmm.answering.records.subject import Subject, Unread
from ltmm.answering.records.summary import Summary
from ltmm.answering.records.timeline import TimeColumn, Window
from ltmm.answering.records.windows import Almanac, When, joined
from ltmm.quantities.units import Kind

_SIDES = Flow("in", "income"), Flow("out", "expenses")
# Each is a step of the working.
_MOST_AVERAGED = 200


class GroupMember(NamedTuple):
    """One value of the column that rows are grouped by."""

    column: Labels
    code: int


class Valuer:
    def __init__(self, lexicon: Lexicon, timeline: TimeColumn | None) -> None:
        self.lexicon, self.ledger, self.timeline = lexicon, lexicon.ledger, timeline
        self.summaries: dict[tuple[Subject, When, Labels | None], Summary] = {}
        self.definitions: dict[str, None] = {}
        # A `which` asks these again for each of thousands of groups.
        self.is_level, self._named = cache(self._is_level), cache(self._for_a_name)
        self._formula_of = cache(lexicon.formula)

    def summary(self, subject: Subject, when: When, by: Labels | None = None) -> Summary:
        found = self.summaries.get((subject, when, by))
        if found is None:
            found = Summary(self._with_top(subject, when), when, by, self.ledger, self.timeline)
            self.summaries[subject, when, by] = found
        return found

    def _with_top(self, subject: Subject, when: When) -> Subject:
        """With `the top three` as the three that they are."""
        top = next((one for one in subject.conditions if isinstance(one, Top)), None)
        if top is None:
            return subject
        rest = replace(subject, conditions=tuple(one for one in subject.conditions if one is not top))
        # A running balance is ranked as it stands in each row, and not as it ends.
        is_running = (
            self.ledger.running_balance and top.column is self.ledger.each_row and self.is_level(rest)
        )
        summary = self.summary(
            replace(rest, aggregate=Aggregate("max") if is_running else None), when, top.column
        )
        if len(summary.units) > 1:
            raise NotFound("it would rank amounts in different currencies")
        table = summary.table.drop(-1, errors="ignore")
        chosen = (table.nlargest if top.wants_largest else table.nsmallest)(top.count)
        if not 0 < top.count <= len(chosen):
            raise NotFound(f"the list has {len(table):,} of them")
        return rest.with_conditions(OneOf(top.column, frozenset(chosen.index.tolist())))

    def _for_a_name(self, subject: Subject, name: FigureName) -> Subject:
        """The subject's rows, for the column, metric or flow that a name in a formula stands for."""
        sense = self.lexicon.of_name(name)
        bare = replace(subject.without(self.ledger.metric), measures=(), flows=(), aggregate=None)
        if isinstance(sense, AmountColumn | Term):
            return replace(bare, measures=(sense,))
        if isinstance(sense, OneOf):
            return bare.with_conditions(sense)
        assert isinstance(sense, Flow)
        return replace(bare, flows=(sense,))

    def _defined(self, formula: Formula, subject: Subject, when: When, part: GroupMember | None) -> Quantity:
        match formula:
            case Constant():
                return of_number(formula)
            case FigureName():
                return self.value(self._named(subject, formula), when, part)
            case Arithmetic(_, left, Function("optional", right)) if not self.lexicon.has(right):
                return self._defined(left, subject, when, part)
            case Arithmetic(operator, left, right):
                return apply(operator, *(self._defined(side, subject, when, part) for side in (left, right)))
        return self._defined(formula.operand, subject, when, part)

    def _term(self, term: Term, subject: Subject, when: When, part: GroupMember | None) -> Quantity:
        if subject.aggregate and not (subject.aggregate == Aggregate("mean") and term.kind in FRACTIONS):
            raise Unread(f"{term.name} is worked out from totals, and not row by row")
        position = self._formula_of(term) or 0
        self.definitions[f"{term.name} = {term.definitions[position]}"] = None
        return as_result(self._defined(term.formulas[position], subject, when, part), term.kind)

    def _against_a_budget(self, subject: Subject, against: OneOf | AmountColumn) -> tuple[Subject, Subject]:
        """What was done, and what was planned."""
        actual = replace(subject, aggregate=None)
        if isinstance(against, OneOf):
            return actual, actual.without(against.column).with_conditions(against)
        column = self.ledger.owed if against.says("ceiling") else self.ledger.amount_saying("actual")
        # `Budget cost` is set against `Cost to date`.
        alike = (one for one in self.ledger.money if one is not against and set(one.key) & set(against.key))
        column = column or next((one for one in alike if not one.says("budget")), None)
        measures = actual.measures or ((column,) if column else ())
        return replace(actual, measures=measures), replace(actual, measures=(against,))

    def _variance(self, asked: Aggregate, done: Quantity, planned: Quantity) -> Quantity:
        if asked.name == "usage":
            return calculation.as_kind(apply("divide", done, planned), Kind.PERCENT)
        gap = apply("subtract", *((planned, done) if asked.name == "shortfall" else (done, planned)))
        if asked.is_in_percent and planned.unit.kind not in FRACTIONS:
            return calculation.as_kind(apply("divide", gap, calculation.size(planned)), Kind.PERCENT)
        return gap

    def windows(self, span: TimeUnit, when: When, subject: Subject, are_whole: bool = True) -> list[Window]:
        """Each month, quarter or year that the question takes in, or only those that the list has in full."""
        almanac = Almanac.of(self.timeline)
        for window in when:
            almanac.timeline.check(window)
        found = almanac.each(span.name, when)
        if not when and (scenario := self.ledger.scenario):
            is_actual = all(one.codes == scenario.meaning("actual") for one in subject.chosen_of([scenario]))
            happened = Window(None, almanac.timeline.latest, "")
            found = almanac.each(span.name, (happened,)) if is_actual else found
        for bound in (one for one in subject.conditions if isinstance(one, During)):
            inside = set(almanac.each(span.name, (bound.window,)))
            found = [window for window in found if (window in inside) != bound.is_negated]
        return [window for window in found if almanac.timeline.covers(window) or not are_whole]

    def _is_level(self, subject: Subject) -> bool:
        ledger = self.ledger
        metrics = (one.column.values[min(one.codes)] for one in subject.chosen if one.column is ledger.metric)
        names = [*(measure.name for measure in subject.measures), *metrics]
        is_running = subject.direction == "balance" or ledger.running_balance in subject.measures
        is_level = ledger.is_position or any(map(ledger.is_level, names))
        return is_level or (is_running and not ledger.is_open_items)

    def _span_of(self, subject: Subject, when: When) -> TimeUnit | None:
        """The periods that are averaged or counted, if periods are. In long-format data, rows seldom are."""
        aggregate, ledger = subject.aggregate, self.ledger
        if aggregate and isinstance(aggregate.per, TimeUnit):
            return aggregate.per
        is_series = ledger.is_periodic and not ledger.is_position
        if aggregate != Aggregate("mean") or not (is_series and self.timeline) or subject.term:
            return None
        if self.is_level(subject):
            return TimeUnit(self.timeline.span)
        months = [window.months for window in when]
        are_years = sum(months) > 12 and not any(length % 12 for length in months)
        return TimeUnit("year" if are_years else self.timeline.span) if ledger.metric else None

    def _per_period(self, span: TimeUnit, subject: Subject, when: When, part: GroupMember | None) -> Quantity:
        windows, plain = self.windows(span, when, subject), replace(subject, aggregate=None)
        if not windows:
            raise NotFound(f"the list has no whole {span.name} for this")
        if subject.how("count"):
            return constant(len(windows), Kind.COUNT)
        adds_up = not (subject.term or self.is_level(subject) or self.summary(plain, (windows[0],)).is_rate)
        if subject.how("mean") and adds_up:
            whole = when if len(when) > 1 else (joined(windows[0], windows[-1]),)
            return apply("divide", self.value(plain, whole, part), constant(len(windows)))
        if len(windows) > _MOST_AVERAGED:
            raise NotFound(f"it would average more than {_MOST_AVERAGED} periods")
        values = [self.value(plain, (window,), part) for window in windows]
        if subject.how("median"):
            values.sort(key=lambda quantity: quantity.value)
            values = values[(len(values) - 1) // 2 : len(values) // 2 + 1]
        return calculation.mean(values) if len(values) > 1 else values[0]

    def _is_net(self, subject: Subject) -> bool:
        """Whether it is income less expenses."""
        ledger = self.ledger
        has_sides = bool(ledger.kinds or ledger.accounts)
        return has_sides and subject.direction == "net" and not subject.chosen_of(ledger.accounts)

    def is_simple(self, subject: Subject, when: When) -> bool:
        """Whether it is one summary of rows."""
        has_parts = subject.term or len(subject.measures) > 1 or self._is_net(subject)
        return not (
            has_parts or self._span_of(subject, when) or (subject.aggregate and subject.aggregate.against)
        )

    def value(self, subject: Subject, when: When, part: GroupMember | None = None) -> Quantity:
        aggregate = subject.aggregate
        if aggregate and aggregate.against:
            sides = self._against_a_budget(subject, aggregate.against)
            return self._variance(aggregate, *(self.value(side, when, part) for side in sides))
        if span := self._span_of(subject, when):
            return self._per_period(span, subject, when, part)
        if len(subject.measures) > 1:
            if aggregate and not subject.how("mean"):
                raise Unread("the question names more than one column")
            each = (replace(subject, measures=(measure,)) for measure in subject.measures)
            return calculation.total([self.value(one, when, part) for one in each])
        if term := subject.term:
            return self._term(term, subject, when, part)
        if self._is_net(subject):
            return apply(
                "subtract", *(self.value(replace(subject, flows=(side,)), when, part) for side in _SIDES)
            )
        return self.summary(subject, when, part.column if part else None).quantity(part.code if part else 0)
