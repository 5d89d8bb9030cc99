"""A request's value from a list: its names as summaries of rows, and the rest by the one executor."""

import re
from dataclasses import dataclass, replace

from ltmm.answering import calculation
from ltmm.answering.calculation import FRACTIONS, Quantity, apply, constant
from ltmm.answering.language.formula import Arithmetic, Formula, Function, Name, Number, names
from ltmm.answering.language.glossary import Term
from ltmm.answering.plans.plan import NotFound
from ltmm.answering.plans.resolver import as_result, of_number
from ltmm.answering.question.requests import CHANGES, Operation, Request
from ltmm.answering.question.timing import Timing
from ltmm.answering.records.columns import Amounts, Labels
from ltmm.answering.records.conditions import During, OneOf, Top
from ltmm.answering.records.ledger import is_stock
from ltmm.answering.records.legend import Legend
from ltmm.answering.records.senses import Aggregate, Flow, Lexicon, Span
from ltmm.answering.records.subject import Subject, Unread, shared, subject_of
from ltmm.answering.records.summary import Summary
from ltmm.answering.records.tally import Tally
from ltmm.answering.records.timeline import Timeline, Window
from ltmm.answering.records.windows import Almanac, When
from ltmm.quantities.units import Kind

Subjects = dict[Name, Subject]
_STEPS = {3: "quarter", 6: "quarter", 12: "year"}
_DAYS_IN_A_YEAR = 365.25


@dataclass(frozen=True)
class Part:
    """One value of the column that rows are grouped by."""

    column: Labels
    code: int


def check_different(first: Quantity, second: Quantity) -> None:
    """Two names that lead to the same rows were not told apart."""
    one, other = first.figure, second.figure
    if isinstance(one, Tally) and isinstance(other, Tally):
        if (one.what, set(one.filters)) == (other.what, set(other.filters)):
            raise Unread("the question's two names lead to the same rows")


class Evaluator:
    def __init__(
        self,
        lexicon: Lexicon,
        legend: Legend,
        timeline: Timeline | None,
        is_sequential: bool,
        is_yearly: bool,
    ) -> None:
        self.lexicon, self.ledger, self.legend = lexicon, lexicon.ledger, legend
        self.timeline, self.is_sequential, self.is_yearly = timeline, is_sequential, is_yearly
        self.summaries: dict[tuple[Subject, When, Labels | None], Summary] = {}
        self.definitions: list[str] = []
        self.notes: list[str] = []
        self.doubts: list[str] = []

    @property
    def almanac(self) -> Almanac:
        if self.timeline is None:
            raise NotFound("the list has no dates or periods")
        return Almanac(self.timeline)

    def when(self, timing: Timing) -> When:
        return self.almanac.single(timing) if timing.phrases or (timing and self.timeline) else ()

    def summary(self, subject: Subject, when: When, by: Labels | None = None) -> Summary:
        if (subject, when, by) not in self.summaries:
            ranked = self._with_tops(subject, when)
            self.summaries[subject, when, by] = Summary(ranked, when, by, self.ledger, self.timeline)
        return self.summaries[subject, when, by]

    def _with_tops(self, subject: Subject, when: When) -> Subject:
        """With `the top three` as the three that they are."""
        top = next((one for one in subject.conditions if isinstance(one, Top)), None)
        if top is None:
            return subject
        rest = replace(subject, conditions=tuple(one for one in subject.conditions if one is not top))
        summary = self.summary(replace(rest, aggregate=None), when, top.column)
        if len(summary.units) > 1:
            raise NotFound("it would rank amounts in different currencies")
        table = summary.table.drop(-1, errors="ignore")
        chosen = (table.nlargest if top.wants_largest else table.nsmallest)(top.count)
        if len(chosen) < top.count:
            raise NotFound(f"the list has only {len(chosen)} of them")
        return rest.with_conditions(OneOf(top.column, frozenset(chosen.index.tolist())))

    def _as_measure(self, subject: Subject, sense: object) -> Subject:
        """The subject's rows, for another column, metric or flow."""
        metric = self.ledger.metric
        kept = tuple(
            one for one in subject.conditions if not (isinstance(one, OneOf) and one.column is metric)
        )
        bare = replace(subject, measures=(), flows=(), conditions=kept)
        if isinstance(sense, Amounts | Term):
            return replace(bare, measures=(sense,))
        if isinstance(sense, OneOf):
            return replace(bare, flows=(Flow("any", "amount"),)).with_conditions(sense)
        assert isinstance(sense, Flow)
        return replace(bare, flows=(sense,))

    def _defined(self, formula: Formula, subject: Subject, when: When, part: Part | None) -> Quantity:
        """A glossary's formula, each of whose names is for the subject's rows."""
        match formula:
            case Number():
                return of_number(formula)
            case Name():
                return self.value(self._as_measure(subject, self.lexicon.of_name(formula)), when, part)
            case Arithmetic(_, left, Function("optional", right)) if not self.lexicon.has(right):
                return self._defined(left, subject, when, part)
            case Arithmetic(operator, left, right):
                return apply(operator, *(self._defined(side, subject, when, part) for side in (left, right)))
        return self._defined(formula.operand, subject, when, part)

    def _term(self, term: Term, subject: Subject, when: When, part: Part | None) -> Quantity:
        position = self.lexicon.formula(term) or 0
        if subject.aggregate and not (subject.aggregate == Aggregate("mean") and term.kind in FRACTIONS):
            raise Unread(f"{term.name} is worked out from totals, and not row by row")
        self.definitions.append(f"{term.name} = {term.definitions[position]}")
        return as_result(
            self._defined(term.formulas[position], replace(subject, aggregate=None), when, part), term.kind
        )

    def _variance(self, subject: Subject, when: When, part: Part | None) -> Quantity:
        assert subject.aggregate
        name, against = subject.aggregate.name, subject.aggregate.against
        actual = replace(subject, aggregate=None)
        if isinstance(against, OneOf):
            kept = tuple(
                one for one in actual.conditions if getattr(one, "column", None) is not against.column
            )
            budget = replace(actual, conditions=kept).with_conditions(against)
        else:
            budget = replace(actual, measures=(against,) if against else ())
            if not actual.measures and (column := self.ledger.amount_saying("actual")):
                actual = replace(actual, measures=(column,))
        planned, done = self.value(budget, when, part), self.value(actual, when, part)
        if name == "usage":
            return calculation.as_kind(apply("divide", done, planned), Kind.PERCENT)
        gap = apply("subtract", *((planned, done) if name.startswith("shortfall") else (done, planned)))
        if name.endswith("percent") and planned.unit.kind not in FRACTIONS:
            return calculation.as_kind(apply("divide", gap, calculation.size(planned)), Kind.PERCENT)
        return gap

    def windows(self, span: Span, when: When, subject: Subject, are_whole: bool = True) -> list[Window]:
        """Each month, quarter or year that the question takes in. One that the list has only a part of may stay out."""
        almanac = self.almanac
        for window in when:
            if not almanac.timeline.overlaps(window):
                raise NotFound(f"the list covers {almanac.timeline.whole.name}, and not {window.name}")
        found = almanac.each(span.name, when)
        for bound in (one for one in subject.conditions if isinstance(one, During)):
            inside = almanac.each(span.name, (bound.window,))
            found = [window for window in found if (window in inside) != bound.is_negated]
        return [window for window in found if almanac.timeline.covers(window) or not are_whole]

    def _is_level(self, subject: Subject) -> bool:
        named = [one.name for one in subject.measures]
        named += [
            one.column.values[min(one.codes)] for one in subject.chosen if one.column is self.ledger.metric
        ]
        is_series = self.ledger.is_periodic or self.ledger.has_snapshots
        return is_series and any(is_stock(name, self.ledger.glossary) for name in named)

    def _per_period(self, span: Span, subject: Subject, when: When, part: Part | None) -> Quantity:
        windows, plain = self.windows(span, when, subject), replace(subject, aggregate=None)
        if not windows:
            raise NotFound(f"the list has no whole {span.name} for this")
        if subject.how("count"):
            return constant(len(windows), Kind.COUNT)
        whole = (Window(windows[0].first, windows[-1].last, f"{windows[0].name} to {windows[-1].name}"),)
        is_formula = any(isinstance(one, Term) or one.is_rate for one in subject.measures)
        if subject.how("mean") and not (
            is_formula or self._is_level(subject) or self.summary(plain, (windows[-1],)).is_rate
        ):
            is_run = len(when) < 2
            return apply("divide", self.value(plain, whole if is_run else when, part), constant(len(windows)))
        values = [self.value(plain, (window,), part) for window in windows]
        if subject.how("median"):
            values.sort(key=lambda quantity: quantity.value)
            values = values[(len(values) - 1) // 2 : len(values) // 2 + 1]
        return calculation.mean(values) if len(values) > 1 else values[0]

    def is_simple(self, subject: Subject) -> bool:
        """Whether it is one summary of rows."""
        aggregate = subject.aggregate
        is_timed = aggregate and (
            isinstance(aggregate.per, Span) or (subject.how("mean") and self.ledger.is_periodic)
        )
        is_one_column = len(subject.measures) < 2 and not any(
            isinstance(one, Term) for one in subject.measures
        )
        return is_one_column and not (
            is_timed or (aggregate and aggregate.against) or subject.direction == "net"
        )

    def value(self, subject: Subject, when: When, part: Part | None = None) -> Quantity:
        ledger, aggregate = self.ledger, subject.aggregate
        if aggregate and aggregate.against:
            return self._variance(subject, when, part)
        if aggregate and isinstance(aggregate.per, Span):
            return self._per_period(aggregate.per, subject, when, part)
        is_term = any(isinstance(one, Term) for one in subject.measures)
        if aggregate == Aggregate("mean") and self.timeline and ledger.is_periodic and not is_term:
            if ledger.metric or self._is_level(subject):
                is_yearly = (
                    len(when) == 1
                    and when[0].months > 12
                    and not when[0].months % 12
                    and not self._is_level(subject)
                )
                span = Span(
                    "year"
                    if is_yearly or len(when) > 1 and when[0].months == 12
                    else _STEPS.get(self.timeline.step, "month")
                )
                return self._per_period(span, subject, when, part)
        if len(subject.measures) > 1:
            if aggregate and not subject.how("mean"):
                raise Unread("the question names more than one column")
            return calculation.total(
                [self.value(replace(subject, measures=(one,)), when, part) for one in subject.measures]
            )
        if subject.measures and isinstance(term := subject.measures[0], Term):
            return self._term(term, subject, when, part)
        if (
            subject.direction == "net"
            and (ledger.kinds or ledger.accounts)
            and not subject.chosen_of(ledger.accounts)
        ):
            sides = (
                replace(subject, flows=(Flow(side, word),))
                for side, word in (("in", "income"), ("out", "expenses"))
            )
            return apply("subtract", *(self.value(side, when, part) for side in sides))
        return self.summary(subject, when, part.column if part else None).quantity(part.code if part else 0)

    def subjects(self, request: Request) -> Subjects:
        """For each name of the request, completed by the name that it is set against."""
        assert request.measure
        found = {name: subject_of(name, self.legend, self.ledger) for name in names(request.measure)}
        if len(found) > 1:
            first, *others = found
            is_share = any(flag.startswith("share") for flag in request.flags)
            for other in others:
                are_dated = any(token[0] == "@" for token in first.tokens + other.tokens)
                found[first], found[other] = shared(
                    found[first], found[other], self.ledger, is_share, are_dated and not is_share
                )
        return found

    def _formula(self, formula: Formula, subjects: Subjects, when: When, part: Part | None) -> Quantity:
        match formula:
            case Number():
                return of_number(formula)
            case Name():
                numbers = re.findall(r"@p(\d+)", " ".join(formula.tokens))
                own = Timing(tuple(self.legend.periods[int(number)] for number in numbers))
                return self.value(subjects[formula], self.when(own) or when, part)
            case Arithmetic(operator, Name() as left, Name() as right) if subjects[left] == subjects[
                right
            ] and "@" not in "".join(left.tokens + right.tokens):
                if operator != "divide" or not when:
                    raise Unread("the question's two names lead to the same rows")
                # `What share of sales came in March?`
                if self.almanac.timeline.whole.months > 12:
                    self.doubts.append("the question does not say of which period the share is")
                return apply(
                    operator, self.value(subjects[left], when, part), self.value(subjects[right], (), part)
                )
            case Arithmetic(operator, left, right) if operator != "exclude":
                sides = [self._formula(side, subjects, when, part) for side in (left, right)]
                check_different(*sides)
                return apply(operator, *sides)
        raise Unread("the question's arithmetic was not understood")

    def over(
        self, request: Request, subjects: Subjects, periods: list[When], part: Part | None = None
    ) -> Quantity:
        """In one period, or as the change from the first to the last."""
        assert request.measure
        values = [
            as_result(self._formula(request.measure, subjects, when, part), request.kind) for when in periods
        ]
        if request.kind == Kind.PERCENT and values[-1].unit.kind not in FRACTIONS:
            raise Unread("the question does not say what the percentage is of")
        if request.operation not in CHANGES:
            return values[0]
        (earlier,), (later,) = periods
        if self.timeline and self.timeline.is_dense and not all(map(self.timeline.covers, (earlier, later))):
            self.doubts.append("the list has only a part of one of the periods")
        if (
            request.operation == Operation.COMPOUND_GROWTH
            and earlier.last is not None
            and later.last is not None
        ):
            years = round(12 * (later.last - earlier.last).item().days / _DAYS_IN_A_YEAR) / 12
            return calculation.compound_growth(values[0], values[1], years)
        if request.operation == Operation.CONTRIBUTION:
            if not all(value.operator == "divide" for value in values):
                raise Unread("the question does not name both a part and its whole")
            moves = (
                apply("subtract", *pair) for pair in zip(values[1].operands, values[0].operands, strict=True)
            )
            return calculation.as_kind(apply("divide", *moves), Kind.PERCENT)
        is_level = any(map(self._is_level, subjects.values()))
        is_rate = request.operation == Operation.GROWTH or (
            request.operation == Operation.GROWN and not is_level
        )
        if is_rate and values[1].unit.kind != Kind.PERCENT:
            return calculation.growth(*values)
        return apply("subtract", values[1], values[0])

    def periods(self, request: Request) -> list[When]:
        if request.operation in CHANGES:
            is_level = all(map(self._is_level, self.subjects(request).values()))
            return [
                (window,)
                for window in self.almanac.pair(
                    request.timing, self.is_sequential, is_level and not self.is_yearly
                )
            ]
        return [self.when(request.timing)]
