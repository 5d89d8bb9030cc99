"""A request's value from a list: its names as subjects, and the rest by the one executor."""

from collections.abc import Iterable
from dataclasses import replace

from ltmm.answering import calculation
from ltmm.answering.calculation import FRACTIONS, Quantity, apply, as_result
from ltmm.answering.language.formula import Arithmetic, Constant, FigureName, Formula, names
from ltmm.answering.plans.operations import contribution
from ltmm.answering.plans.plan import NotFound
from ltmm.answering.plans.resolver import of_number
from ltmm.answering.question.requests import CHANGES, Operation, Request
from ltmm.answering.question.timing import Timing
from ltmm.answering.records.columns import AmountColumn
from ltmm.answering.records.legend import Legend
from ltmm.answering.records.subject import Subject, Unread, measure_of, shared, subject_of
from ltmm.answering.records.tally import Tally
from ltmm.answering.records.timeline import Window
from ltmm.answering.records.valuer import GroupMember, Valuer
from ltmm.answering.records.windows import Almanac, When
from ltmm.quantities.units import Kind

Subjects = dict[FigureName, Subject]


def check_different(first: Quantity, second: Quantity) -> None:
    """Two names that lead to the same rows were not told apart."""
    tallies = [side.figure for side in (first, second) if isinstance(side.figure, Tally)]
    if len(tallies) == 2 and len({(tally.what, frozenset(tally.filters)) for tally in tallies}) == 1:
        raise Unread("the question's two names lead to the same rows")


def _are_unlike(part: Subject, whole: Subject) -> bool:
    own, other = (next(iter(one.measures), None) for one in (part, whole))
    return (
        isinstance(own, AmountColumn)
        and isinstance(other, AmountColumn)
        and own.is_quantity
        and other.names_money
        and not other.is_quantity
    )


class ListEvaluator:
    def __init__(self, valuer: Valuer, legend: Legend, is_sequential: bool, is_yearly: bool) -> None:
        """A change may be said to be on the period before, or on the year before."""
        self.valuer, self.legend, self.ledger, self.timeline = valuer, legend, valuer.ledger, valuer.timeline
        self.is_sequential, self.is_yearly = is_sequential, is_yearly
        self.notes: list[str] = []
        self.doubts: set[str] = set()

    def when(self, timing: Timing) -> When:
        is_dated = timing.phrases or timing.months_back or timing.shift or (timing and self.timeline)
        return Almanac.of(self.timeline).single(timing) if is_dated else ()

    def subjects(self, request: Request) -> Subjects:
        """For each name of the request, completed by the name that it is set against."""
        assert request.measure
        found = {name: subject_of(name, self.legend, self.ledger) for name in names(request.measure)}
        if not found:
            raise Unread("the question names no column and no rows")
        first, *others = found
        is_share = any(flag.startswith("share") for flag in request.flags)
        is_per = any(flag.startswith("ratio by") for flag in request.flags)
        # What the last name lends to the first reaches those between them on a second round.
        for other in others + others[:-1]:
            # An `amount per hour` is money.
            if is_per and found[first].flows and not any(measure_of(found[first], self.ledger)):
                found[first] = replace(found[first], measures=tuple(filter(None, [self.ledger.main])))
            sides = found[first], found[other]
            if is_per and not all(one.aggregate or any(measure_of(one, self.ledger)) for one in sides):
                raise Unread("the question does not say what is to be divided by")
            if is_share and _are_unlike(*sides):
                raise Unread("a quantity is no share of an amount of money")
            differ = not is_share and first.marks != other.marks
            found[first], found[other] = shared(found[first], found[other], self.ledger, is_share, differ)
        return found

    def periods(self, request: Request) -> list[When]:
        """One, or the two that a change is between. A balance changes from its opening value."""
        if request.operation not in CHANGES:
            return [self.when(request.timing)]
        from_opening = not self.is_yearly and all(map(self.valuer.is_level, self.subjects(request).values()))
        pair = Almanac.of(self.timeline).pair(request.timing, self.is_sequential, from_opening)
        is_mixed = pair[0].is_instant != pair[1].is_instant
        if is_mixed and not all(map(self.valuer.is_level, self.subjects(request).values())):
            raise NotFound("the question sets a period against a day")
        return [(window,) for window in pair]

    def check_covered(self, windows: Iterable[Window]) -> None:
        """Half a year against a whole one is no change."""
        if self.timeline and self.timeline.is_dense and not all(map(self.timeline.covers, windows)):
            self.doubts.add("the list has only a part of one of the periods")

    def _share_of_all_time(self, subject: Subject, when: When, part: GroupMember | None) -> Quantity:
        """`What share of sales came in March?`"""
        if self.valuer.is_level(subject):
            raise Unread("the question does not say what the percentage is of")
        if Almanac.of(self.timeline).timeline.whole.months > 12:
            self.doubts.add("the question does not say of which period the share is")
        return apply("divide", self.valuer.value(subject, when, part), self.valuer.value(subject, (), part))

    def _formula(
        self, formula: Formula, subjects: Subjects, when: When, part: GroupMember | None
    ) -> Quantity:
        match formula:
            case Constant():
                return of_number(formula)
            case FigureName():
                own = tuple(self.legend[mark] for mark in formula.marks)
                return self.valuer.value(subjects[formula], self.when(Timing(own)) if own else when, part)
            case Arithmetic("divide", FigureName() as top, FigureName() as bottom) if (
                when and subjects[top] == subjects[bottom] and not top.marks
            ):
                return self._share_of_all_time(subjects[top], when, part)
            case Arithmetic(operator, left, right) if operator != "exclude":
                sides = [self._formula(side, subjects, when, part) for side in (left, right)]
                check_different(*sides)
                return apply(operator, *sides)
        raise Unread("the question's arithmetic was not understood")

    def over(
        self, request: Request, subjects: Subjects, periods: list[When], part: GroupMember | None = None
    ) -> Quantity:
        """In one period, or as the change from the first to the last."""
        assert request.measure
        operation = request.operation
        values = [
            as_result(self._formula(request.measure, subjects, when, part), request.kind) for when in periods
        ]
        if request.kind == Kind.PERCENT and values[-1].unit.kind not in FRACTIONS:
            raise Unread("the question does not say what the percentage is of")
        if operation not in CHANGES:
            return values[0]
        (earlier,), (later,) = periods
        self.check_covered((earlier, later))
        if operation == Operation.COMPOUND_GROWTH:
            years = Window(earlier.last and earlier.last + 1, later.last, "").months / 12
            return calculation.compound_growth(values[0], values[1], years)
        if operation == Operation.CONTRIBUTION:
            return contribution(*values)
        is_flow = operation == Operation.GROWN and not any(map(self.valuer.is_level, subjects.values()))
        if (operation == Operation.GROWTH or is_flow) and values[1].unit.kind != Kind.PERCENT:
            return calculation.growth(*values)
        return apply("subtract", values[1], values[0])
